"""Read a column of text as categories."""

import unicodedata

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..table import Message
from .grid import characters, flags, listing, matches
from .kinds import GAPS

MAX_LABELS = 1_000  # With more, the cells are names or ids, in which letter case may matter.


def read_labels(cells: pa.Array, name: str, notes: list[Message]) -> pd.Categorical:
    encoded = cells.dictionary_encode()
    spellings, codes = encoded.dictionary, encoded.indices.to_numpy()
    gap = _gaps(spellings, name, notes)
    labels = pc.if_else(pa.array(gap), None, spellings)
    if characters(spellings).min(initial=0) < 0:  # Beyond ASCII, the same text has several encodings.
        plain = [label and unicodedata.normalize("NFC", label).replace("\xa0", " ") for label in labels.to_pylist()]
        labels = pa.array(plain, pa.string())
    if len(labels) <= MAX_LABELS:
        labels = _unify(labels, np.bincount(codes), name, notes)
    ranks = np.where(gap, -1, pc.rank(labels, tiebreaker="dense").to_numpy().astype(int) - 1)
    members = np.zeros(ranks.max() + 1, int)
    members[ranks[~gap]] = np.flatnonzero(~gap)
    return pd.Categorical.from_codes(ranks[codes], pd.Index(labels.take(members).to_pandas(), dtype="str"))


def note_gap_marks(marks: list[str], notes: list[Message]) -> None:
    notes.extend(Message("Cells that hold “{mark}” are read as gaps.", mark=mark) for mark in marks if mark)


def _gaps(spellings: pa.Array, name: str, notes: list[Message]) -> np.ndarray:
    gap = flags(pc.is_in(spellings, GAPS))
    is_na = flags(pc.equal(spellings, "NA"))
    if is_na.any() and np.sum(~gap) >= 3 and matches(spellings, "(?-i:[A-Z]{2})")[~gap].all():
        notes.append(Message("In “{column}”, NA is kept as a label, like the other two-letter codes.", column=name))
        gap = gap & ~is_na
    note_gap_marks(spellings.filter(gap).to_pylist(), notes)
    return gap


def _unify(labels: pa.Array, counts: np.ndarray, name: str, notes: list[Message]) -> pa.Array:
    """Give labels that differ only in letter case or spaces their most frequent spelling."""
    spellings = labels.to_pylist()
    keys = [label and _key(label) for label in spellings]
    if len(set(keys) - {None}) == 1 and len(set(spellings) - {None}) > 2:
        return labels  # Case is all that the column has to tell, as in the genotypes AA, Aa and aa.
    usual: dict[str | None, str | None] = {}
    for index in np.argsort(-counts, kind="stable"):
        usual.setdefault(keys[index], spellings[index])
    unified = [usual[key] for key in keys]
    if changes := [f"{old} → {new}" for old, new in zip(spellings, unified, strict=True) if old != new]:
        notes.append(
            Message(
                "In “{column}”, labels that differ only in letter case or spaces are joined: {changes}.",
                column=name,
                changes=listing(changes),
            )
        )
    return pa.array(unified, pa.string())


def _key(label: str) -> str:
    # Between digits a space has a meaning: "1 12" is not "11 2".
    return (" " if any(map(str.isdigit, label[:100])) else "").join(
        unicodedata.normalize("NFKC", label).casefold().split()
    )
