"""A run's data, and the numbers of its steps, as CSV."""

import re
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

from ..kit.numerals import SUPERSCRIPTS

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
    lines = [line for line in panel.layers if isinstance(line, Line) and line.ahead and isinstance(line.count, PerStep)]
    names = [_name(line, panel) or up for line in lines]
    columns: list[tuple[str, Array]] = []
    for line, name in zip(lines, names, strict=True):
        if names.count(name) > 1:  # Nobody could tell which column is which curve.
            continue
        x, y = np.transpose([_tip(line, step) if at_step(panel.shown, step) else NOWHERE for step in range(steps)])
        # Along an axis of names, x is only a position.
        if panel.x.ticks is None and not (columns and np.array_equal(x, columns[0][1], equal_nan=True)):
            columns.append((f"{title}: {across}", x))
        columns.append((f"{title}: {name}", y))
    return columns


def _name(line: Any, plot: Plot) -> str:
    """Its own, or else what the legend calls its colour and its dashes."""
    entries: list[Any] = [*plot.legend, *plot.layers]
    alike = [entry.name for entry in entries if entry.name and np.array_equal(entry.color, line.color)]
    dashed = [key.name for key in plot.legend if line.dash and key.mark == "dash"]
    return line.name or ", ".join(dict.fromkeys(alike[:1] + dashed[:1]))


def _tip(line: Any, step: int) -> tuple[float, float]:
    x, y, count, since, until = (at_step(getattr(line, name), step) for name in ("x", "y", "count", "since", "until"))
    count = min(int(count), len(x), len(y))
    return (
        (x[count - 1], y[count - 1]) if count > 0 and since <= step < (np.inf if until is None else until) else NOWHERE
    )


def _slots(caption: Caption) -> dict[tuple[str, str, int], object]:
    """By name, formula and which use of that formula it is: one name may mean different things in two of them."""
    found = {(name, "", 0): value for name, value in _result(caption.title).items()}
    uses: Counter[str] = Counter()
    for formula in caption.formulas:
        uses[formula.latex] += 1
        for name in SLOT.findall(formula.latex):
            for column, value in _read(name, str(formula.values[name])).items():
                found[column, formula.latex, uses[formula.latex]] = value
    return found


def _read(name: str, shown: str) -> dict[str, object]:
    """A number, a column for each number of a vector, or else the text."""
    numbers = [_number(part) for part in shown.removeprefix("(").removesuffix(")").removesuffix(", …").split(", ")]
    if None in numbers:
        return {name: None if shown == "–" else shown, **_result(shown)}
    return {name: numbers[0]} if len(numbers) == 1 else {f"{name}[{i}]": n for i, n in enumerate(numbers, 1)}


def _result(shown: str) -> dict[str, object]:
    """Of a line such as "gain = 0.5 − 0.2 = 0.3", what it works out."""
    name, *sides = shown.split(" = ")
    number = _number(sides[-1]) if sides and "," not in "".join(sides) else None
    return {} if number is None else {name: number}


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
