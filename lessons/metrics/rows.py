"""The judged rows, as each of the three films draws and names them."""

from collections.abc import Callable, Sequence

import numpy as np

from algorithms.base import Array
from datasets import Dataset
from locales import say
from player import TRAIN, Field, Formula, Points, Scores

from ..kit import at_most, judged_rows, num, point_size
from ..kit.charts import MAX_POINTS


def jitter(count: int) -> Array:
    """Evenly spread offsets between −1 and 1, to keep points apart."""
    return np.arange(count) * 0.618034 % 1 * 2 - 1


def row_points(data: Dataset, x: Array, y: Array, hover: Sequence[tuple[str, Array]]) -> Points:
    """Positions and hover values are given for all the judged rows."""
    assert data.y is not None
    some = at_most(MAX_POINTS, len(x))
    rows = judged_rows(data)[some]
    fields = [Field(say("Row"), data.rows[rows]), Field(data.target or "", data.y[rows], data.classes or None)]
    return Points(
        x[some],
        y[some],
        color=data.y[rows] if data.classes else TRAIN,
        shape=data.y[rows] if data.classes else 0,
        hollow=bool(len(data.test)),
        size=point_size(len(rows)),
        hover=[*fields, *(Field(name, values[some]) for name, values in hover)],
    )


def rows_title(data: Dataset) -> str:
    rows = len(judged_rows(data))
    if rows > MAX_POINTS:
        return say("A sample of the {rows} judged rows", rows=rows)
    if len(data.test):
        return say("The {rows} test rows", rows=rows)
    return say("The {rows} training rows: none are held out", rows=rows)


def ratio(name: str, working: str, value: float, **counts: object) -> Formula:
    """`working` is the LaTeX between the name and the value. An undefined value is said in words."""
    shown = say("undefined") if np.isnan(value) else num(value, 3)
    return Formula(rf"@name@ = {working} = @value@", name=name, value=shown, **counts)


def scores_on_both(data: Dataset, name: str, score: Callable[[Array], Array]) -> Scores:
    """`score` takes some rows, and gives a value for each step."""
    return Scores(name, score(data.train), score(data.test) if len(data.test) else None)
