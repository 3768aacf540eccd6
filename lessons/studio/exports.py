"""A run as files to take away: its data, its numbers, and code that repeats it. Pictures are in `player.picture`."""

import json
import re
import textwrap
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from algorithms.base import Array
from datasets import Dataset, to_csv
from locales import say
from player import Caption, Film, Formula, Line, Panel, PerStep, Plot
from player.encoding import SLOT
from player.stills import at_step

from ..kit import Problem, Twin
from ..kit.numerals import SUPERSCRIPTS
from .filming import run_of
from .take import Take

# What `num` and `percent` write, and plain Python numbers.
NUMBER = re.compile(r"(-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[-+]?\d+)?)(%?)")
PLAIN = {raised: plain for plain, raised in SUPERSCRIPTS.items()} | {ord("−"): ord("-")}
NOWHERE = (np.nan, np.nan)


def data_csv(data: Dataset) -> bytes:
    """The rows as the lesson has them, in their own units, with names in place of codes."""
    columns: list[tuple[str, Any]] = [(say("row"), data.rows)]
    for index, name in enumerate(data.features):
        columns.append((name, _decoded(data.X[:, index], data.categories.get(index, ()))))
    if data.y is not None:
        columns.append((data.target or "", _decoded(data.y, data.classes)))
        held_out = np.isin(np.arange(len(data.X)), data.test)
        columns.append((say("part"), np.where(held_out, say("test"), say("training"))))
    return _csv(columns)


def _decoded(codes: Array, names: tuple[str, ...]) -> Any:
    return pd.Series(codes).map(dict(enumerate(names))) if names else codes


def steps_csv(film: Film) -> bytes:
    """A row for each step: its words, its scores and curves in full, and its formulas' numbers as they are shown."""
    captions = film.captions
    columns: list[tuple[str, Any]] = [(say("step"), range(len(captions))), (say("title"), [c.title for c in captions])]
    if scores := film.scores:
        columns.append((say("{score} (training)", score=scores.name), scores.train))
        if scores.test is not None:
            columns.append((say("{score} (test)", score=scores.name), scores.test))
    columns += [column for panel in [*film.main, *film.side, *film.more] for column in _curves(panel, len(captions))]
    slots = [_slots(caption) for caption in captions]
    for key in dict.fromkeys(key for filled in slots for key in filled):
        columns.append((key[0], [filled.get(key) for filled in slots]))
    columns.append((say("sentence"), [caption.sentence for caption in captions]))
    columns.append((say("formulas"), ["; ".join(map(_filled, caption.formulas)) for caption in captions]))
    return _csv(columns)


def _curves(panel: Panel, steps: int) -> list[tuple[str, Array]]:
    """Where the tip of each growing curve stands at each step, such as the update's number and its loss."""
    if not isinstance(panel, Plot):
        return []
    title, across, up = (at_step(words, steps - 1) for words in (panel.title, panel.x.title, panel.y.title))
    columns: list[tuple[str, Array]] = []
    for line in panel.layers:
        if isinstance(line, Line) and line.ahead and isinstance(line.count, PerStep):
            x, y = np.transpose([_tip(line, step) if at_step(panel.shown, step) else NOWHERE for step in range(steps)])
            if not any(np.array_equal(x, other, equal_nan=True) for _, other in columns[:1]):
                columns.append((f"{title}: {across}", x))
            columns.append((f"{title}: {line.name or up}", y))
    return columns


def _tip(line: Any, step: int) -> tuple[float, float]:
    x, y, count, since, until = (at_step(getattr(line, name), step) for name in ("x", "y", "count", "since", "until"))
    count = min(int(count), len(x), len(y))
    return (
        (x[count - 1], y[count - 1]) if count > 0 and since <= step < (np.inf if until is None else until) else NOWHERE
    )


def _slots(caption: Caption) -> dict[tuple[str, str, int], object]:
    """By name, formula and which use of that formula it is: one name may mean different things in two of them."""
    found: dict[tuple[str, str, int], object] = {}
    uses: Counter[str] = Counter()
    for formula in caption.formulas:
        uses[formula.latex] += 1
        for name in SLOT.findall(formula.latex):
            for column, value in _read(name, str(formula.values[name])).items():
                found[column, formula.latex, uses[formula.latex]] = value
    return found


def _read(name: str, shown: str) -> dict[str, object]:
    """A number, a column for each number of a vector, or else the text."""
    bracketed = shown.startswith("(") and shown.endswith(")")
    parts = shown[1:-1].removesuffix(", …").split(", ") if bracketed else [shown]
    numbers = [_number(part) for part in parts]
    if None in numbers:
        return {name: None if shown == "–" else shown}
    return {name: numbers[0]} if len(numbers) == 1 else {f"{name}[{i}]": n for i, n in enumerate(numbers, 1)}


def _number(shown: str) -> float | None:
    power = re.fullmatch(r"(.+)×10([⁻⁰¹²³⁴-⁹]+)", shown)
    match = NUMBER.fullmatch(f"{power[1]}e{power[2]}".translate(PLAIN) if power else shown.replace("−", "-"))
    if not match:
        return None
    return round(float(match[1]) / 100, 12) if match[2] else float(match[1])


def _filled(formula: Formula) -> str:
    return SLOT.sub(lambda slot: str(formula.values[slot[1]]), formula.latex)


def _csv(columns: list[tuple[str, Any]]) -> bytes:
    """A name that is taken gets a number."""
    table: dict[str, Any] = {}
    for name, cells in columns:
        free = (f"{name} ({count})" if count > 1 else name for count in range(1, len(columns) + 1))
        table[next(other for other in free if other not in table)] = cells
    return to_csv(pd.DataFrame(table))


def twin_of(take: Take) -> Twin:
    """Raises Problem if there is no run to repeat."""
    if not take.lesson.twin:
        raise Problem(say("This lesson has no code to export."))
    return take.lesson.twin(take.named_data, take.settings, run_of(take))


def script(take: Take) -> bytes:
    [(_, first), *rest] = _sections(take)
    blocks = [f"{_comment(_introduction(take))}\n\n{first}", *(f"{_comment(title)}\n{code}" for title, code in rest)]
    return ("\n\n\n".join(blocks) + "\n").encode()


def notebook(take: Take) -> bytes:
    cells: list[dict[str, Any]] = [{"cell_type": "markdown", "source": f"# {_introduction(take)}"}]
    for title, code in _sections(take):
        cells.append({"cell_type": "markdown", "source": f"## {title}"})
        cells.append({"cell_type": "code", "source": code, "execution_count": None, "outputs": []})
    book = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
        "cells": [{"id": f"cell-{index}", "metadata": {}, **cell} for index, cell in enumerate(cells)],
    }
    return json.dumps(book, ensure_ascii=False, indent=1).encode()


def _introduction(take: Take) -> str:
    purpose = say("This repeats a run from Fitscope. It needs the fitscope package, which brings scikit-learn.")
    return f"{say(take.lesson.title)}\n\n{purpose}"


def _comment(words: str) -> str:
    return "\n".join(f"# {line}".rstrip() for line in words.splitlines())


def _sections(take: Take) -> list[tuple[str, str]]:
    """Titles and their code. A user's words appear only through `repr`."""
    twin = twin_of(take)
    definitions, _, run = twin.code().rpartition("\n\n\n")
    sections = [(say("How to fit"), definitions)]
    arrays = [f"{name} = {_array(value)}" for name, value in twin.arguments.items() if isinstance(value, np.ndarray)]
    if arrays:
        title = say("The data, as the algorithm gets it: prepared, and scaled if the lesson scales it")
        sections.append((title, "\n".join([*_legend(take.named_data), "from json import loads\n", *arrays])))
    return [*sections, (say("The run"), run), (say("The result"), _report(twin))]


def _legend(data: Dataset | None) -> list[str]:
    if not data:
        return []
    lines = [say("Features: {names}.", names=repr(list(data.features)))]
    lines += [say("Target: {name}.", name=repr(data.target))] if data.target else []
    lines += [say("Classes, from 0: {names}.", names=repr(list(data.classes)))] if data.classes else []
    return list(map(_comment, lines))


def _array(values: Array) -> str:
    """Numbers are JSON, which keeps every digit and, unlike a literal, loads quickly at any size."""
    if not values.size:
        return f"np.empty({values.shape}, {str(values.dtype)!r})"
    if values.dtype.kind not in "biuf":
        return f"np.array({values.tolist()!r}, {str(values.dtype)!r})"
    listed = json.dumps(values.tolist())
    lines = listed.replace("], ", "],\n") if values.ndim > 1 else textwrap.fill(listed, 120, break_on_hyphens=False)
    return f'np.array(loads("""\n{lines}\n"""), {str(values.dtype)!r})'


def _report(twin: Twin) -> str:
    lines = [f"print({twin.compared!r})", 'print("fitscope:", ours, sep="\\n")']
    if twin.theirs:
        lines += [
            'print("scikit-learn:", theirs, sep="\\n")',
            'if np.asarray(ours).dtype.kind == "f":',
            f"    print({say('Largest difference:')!r}, np.abs(np.subtract(ours, theirs)).max())",
            "else:",
            f"    print({say('Share that is the same:')!r}, np.mean(np.equal(ours, theirs)))",
        ]
    return "\n".join(lines + [f"print({twin.remark!r})"] * bool(twin.remark))
