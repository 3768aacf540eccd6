"""Read numbers as people write them: 1.234,5  $1,200  (35)  −4  12 %."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..table import Message
from .grid import flags, matches

DECIMALS = {".": Message("Point (1.5)"), ",": Message("Comma (1,5)")}

UNIT = r"(?:(?:US|R|A|C|HK|NZ)?\p{Sc}|%|‰|USD|EUR|GBP|CHF|CNY|RMB|JPY|INR|CAD|AUD|kr\.?|zł|Rs\.?|元)"
_ASCII = str.maketrans("０１２３４５６７８９．，％＋－−–‐‑\xa0\u2009\u202f’", "0123456789.,%+-----   '")


def _digits(mark: str) -> str:
    """The pattern of an unsigned number with this decimal mark."""
    group = "[, ']" if mark == "." else "[. ']"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})"
    return rf"(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[-+]?\d+)?"


def _number(mark: str) -> str:
    amount = rf"(?:{UNIT} ?)?{_digits(mark)}(?: ?{UNIT})?"
    signed = rf"[-+]?{amount}|{UNIT} ?[-+] ?{_digits(mark)}|{amount}-|(?:{UNIT} ?)?\({amount}\)"
    # An apostrophe, or ="...", is how a spreadsheet keeps a number's zeros.
    return rf"""'?(?:{signed})'?|="{amount}"|[-+]?inf(?:inity)?"""


_NUMBER = {mark: _number(mark) for mark in DECIMALS}


def looks_like_number(cells: pa.Array) -> np.ndarray:
    return matches(_in_ascii(cells), "|".join(_NUMBER.values()))


def evident_mark(cells: pa.Array) -> str | None:
    """The decimal mark shown by the cells that can be read only one way, if there are any."""
    cells = _in_ascii(cells)
    lead = matches(cells, _NUMBER["."]).sum() - matches(cells, _NUMBER[","]).sum()
    return "." if lead > 0 else "," if lead < 0 else None


def plain_numbers(cells: pa.Array, mark: str) -> np.ndarray | None:
    """The quick way, for a column with nothing but digits and this mark. Nulls become NaN."""
    if mark == ",":
        if pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        cells = pc.replace_substring(cells, ",", ".")
    with suppress(pa.ArrowInvalid):
        cells[:50].cast(pa.float64())  # A cast that fails is slow, so fail on a few.
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    return None


def parse_numbers(cells: pa.Array, mark: str, *, strict: bool = False) -> np.ndarray:
    """Floats, with NaN where a cell is no number. Unless strict, a cell that needs the other mark gets it."""
    cells = _in_ascii(cells)
    values = np.full(len(cells), np.nan)
    for decimal in [mark] if strict else [mark, *DECIMALS.keys() - {mark}]:
        chosen = np.isnan(values) & matches(cells, _NUMBER[decimal])
        values[chosen] = _values(cells.filter(chosen), decimal)
    return values


def _values(cells: pa.Array, mark: str) -> np.ndarray:
    negative = matches(cells, r"[^\d]*[-(].*|.*-'?")
    digits = pc.replace_substring_regex(cells, rf"(?i){UNIT}", "")
    digits = pc.ascii_trim(digits, "+-()='\" ")
    for group in " ", "'", "," if mark == "." else ".":
        digits = pc.replace_substring(digits, group, "")
    sizes = pc.replace_substring(digits, ",", ".").cast(pa.float64()).to_numpy()
    return np.where(negative, -sizes, sizes)


def units_in(cells: pa.Array) -> list[str]:
    """The currency and percent signs that the cells carry."""
    found = pc.extract_regex(_in_ascii(cells), f"(?i)(?P<unit>{UNIT})").drop_null()
    return sorted(pc.unique(found.field("unit")).to_pylist())


def _in_ascii(cells: pa.Array) -> pa.Array:
    """Replace typographic and full-width signs and digits by their plain forms."""
    unusual = pc.match_substring_regex(cells, f"[{''.join(map(chr, _ASCII))}]").fill_null(False)
    if not flags(unusual).any():
        return cells
    plain = [cell.translate(_ASCII) for cell in cells.filter(unusual).to_pylist()]
    return pc.replace_with_mask(cells, unusual, pa.array(plain, cells.type))
