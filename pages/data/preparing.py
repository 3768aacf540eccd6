"""The tabs that prepare the table: the split first, since all that follows is learnt from the training rows."""

from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pandas as pd
import streamlit as st

from datasets import Choices, Dataset, Needs, Scaler, TableError, fit_scaler, make_dataset, to_csv
from datasets.prepared import filled_frame, prepared_frame
from datasets.scaling import Scaling
from lessons.kit import SCALING, Choice, Entry, factor, num, percent, shorten
from lessons.studio.take import STRATIFY, TEST_SIZE
from locales import later, say
from player import (
    ACCENT,
    TEST,
    TRAIN,
    Formula,
    Table,
)

from ..widgets import widget
from . import examples
from .charts import Groups, bars, scatter, show_panels
from .desk import Desk
from .editing import show_notes
from .grid import MOST_ROWS, numbered, show_grid, side_by_side

AUTO = ""
GAPS = Choice(
    "gaps",
    later("What to do with a gap"),
    later("Text gets its most frequent value in place of a number."),
    AUTO,
    {
        AUTO: later("Median, unless the learner takes gaps"),
        "drop": later("Drop the row"),
        "zero": later("Fill with zero"),
        "mean": later("Fill with the mean"),
        "median": later("Fill with the median"),
        "most_frequent": later("Fill with the most frequent value"),
        "constant": later("Fill with a constant"),
        "neighbour": later("Fill from the neighbouring row"),
    },
)
CONSTANT = Entry("constant", later("Constant"), "", 0.0)
MOST_COLUMNS = 40


def split_tab(desk: Desk) -> None:
    defaults = desk.upload.defaults
    share, stratify = st.columns([1, 2], gap="large", vertical_alignment="center")
    try:
        data = desk.dataset()
    except TableError:
        with share:  # the share may be the cause, so it must stay in reach
            desk.prefer(TEST_SIZE, defaults.get("test_size", 0.25))
        raise
    with share:
        desk.prefer(TEST_SIZE, defaults.get("test_size", 0.25 if len(data.test) else 0.0))
    if data.classes:
        with stratify:
            desk.prefer(STRATIFY, defaults.get("stratify", True))
    part = np.isin(np.arange(len(data.X)), data.test).astype(int)
    parts = [say("training"), say("test")]
    groups = _classes(data) if data.classes else Groups(["", ""], part, [TRAIN, TEST])
    sentence = say(
        "Fill values, one-hot columns and scales are learnt from the training rows alone, so the test rows stay a "
        "fair judge."
    )
    show_panels(
        "split",
        say("Split first"),
        sentence,
        bars(say("The two parts"), parts, part, groups),
        _parts_table(data, parts),
    )
    show_notes(data.notes)


def gaps_tab(desk: Desk) -> None:
    recipe, table = desk.upload.recipe, desk.table
    strategy, constant, _ = st.columns(3)
    with strategy:
        widget(GAPS, recipe.gaps or AUTO, "data", lambda _, gaps: desk.change_recipe(gaps=gaps or None))
    if recipe.gaps == "constant":
        with constant:
            widget(CONSTANT, recipe.constant, "data", lambda _, value: desk.change_recipe(constant=value))
    data = desk.dataset()
    if not table.frame[list(data.sources)].isna().any(axis=None):
        show_notes(data.notes)
        st.info(say("The features of this table have no gaps, so here is a worked example."))
        table = examples.GAPS.load()
        data = make_dataset(table, Needs("none", 0), Choices(recipe=replace(recipe, orders=())))
    frame = table.frame[list(data.sources)]
    gaps = frame.isna()
    if frame.shape[1] > 6:
        frame = frame[gaps.columns[gaps.any()][:MOST_COLUMNS]]
    # The rows with gaps, each below the row that it may take its value from.
    holed = np.flatnonzero(gaps.any(axis=1))[:MOST_ROWS]
    rows = np.arange(len(frame)) if len(frame) <= 12 else np.union1d(holed, np.maximum(holed - 1, 0))
    before = numbered(frame, rows)
    after = filled_frame(data, np.flatnonzero(np.isin(data.rows, before.index)))[before.columns]
    side_by_side(
        {
            say("Before"): (before, before.isna().to_numpy()),
            say("After"): (after, before.loc[after.index].isna().to_numpy()),
        },
        digits=6,
    )
    show_notes(data.notes)


def scaling_tab(desk: Desk) -> None:
    data = desk.dataset()
    kind, *places = st.columns(3)
    with kind:
        desk.prefer(SCALING, _scaling(desk))
    scaler, train = _scaler(desk, data), data.X_train
    options, axes = {str(at): name for at, name in enumerate(data.features)}, []
    for place, label, default in zip(places, (later("Across"), later("Up")), _unlike_pair(data), strict=True):
        with place:
            axes.append(int(desk.pick(Choice(label, label, "", str(default), options, verbatim=True))))
    names, X = [data.features[at] for at in axes], data.X[:, axes]
    pair = Scaler(scaler.offset[axes], scaler.scale[axes])
    formulas = [
        Formula(
            r"@name@\colon\; x \to \frac{x - @offset@}{@scale@}",
            name=shorten(name),
            offset=factor(offset),
            scale=num(scale),
        )
        for name, offset, scale in zip(names, pair.offset, pair.scale, strict=True)
    ]
    sentence = say(
        "Each plot has one unit on both axes, as a distance does: unscaled, the wider column decides alone. The "
        "numbers come from the training rows."
    )
    before, after = (
        scatter(say("Before"), names, X, _classes(data)),
        scatter(say("After"), names, pair.transform(X), _classes(data)),
    )
    show_panels("scaling", say(SCALING.options[_scaling(desk)]), sentence, before, after, *formulas, split=0.5)
    side_by_side(
        {
            say("Training rows before"): (_spread(data, train), None),
            say("Training rows after"): (_spread(data, scaler.transform(train)), None),
        },
        digits=4,
    )


def download_tab(desk: Desk) -> None:
    data, frame = desk.dataset(), desk.table.frame
    scaler, stem = _scaler(desk, data), PurePath(desk.table.name).stem
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=220):
            desk.prefer(SCALING, _scaling(desk))
        st.download_button(
            say("Download the prepared table"),
            lambda: to_csv(prepared_frame(data, scaler)),
            f"{stem}-prepared.csv",
            "text/csv",
            type="primary",
            on_click="ignore",
        )
        st.download_button(
            say("Download it as read and edited"),
            lambda: to_csv(frame),
            f"{stem}-clean.csv",
            "text/csv",
            on_click="ignore",
        )
    st.caption(say("Rows in the download: {rows:,}. It begins like this.", rows=len(data.X)))
    show_grid(prepared_frame(data, scaler, slice(MOST_ROWS)), digits=5, hide_index=True)
    show_notes(data.notes)


def _scaling(desk: Desk) -> Scaling:
    return desk.upload.defaults.get("scaling", SCALING.default)


def _scaler(desk: Desk, data: Dataset) -> Scaler:
    return fit_scaler(data.X_train, _scaling(desk))


def _unlike_pair(data: Dataset) -> tuple[int, int]:
    """The widest and the narrowest measurement, which show best what scaling is for."""
    spreads = data.X_train.std(axis=0)
    by_spread = np.argsort(-spreads).tolist()
    measured = [at for at in by_spread if data.transform.outputs[at][1] is None and spreads[at]]
    return (measured[0], measured[-1]) if len(measured) > 1 else (by_spread[0], by_spread[:2][-1])


def _classes(data: Dataset) -> Groups:
    if data.classes and data.y is not None:
        return Groups(data.classes, data.y, range(len(data.classes)))
    return Groups([""], np.zeros(len(data.X), int), [ACCENT])


def _parts_table(data: Dataset, parts: list[str]) -> Table:
    """How alike the two parts are."""
    sides = data.train, data.test
    rows = [[say("rows"), *(f"{len(side):,}" for side in sides)]]
    if data.y is not None:
        measures = {name: data.y == code for code, name in enumerate(data.classes)} or {say("mean target"): data.y}
        written = percent if data.classes else num
        for name, values in measures.items():
            rows.append([name, *(written(values[side].mean()) if len(side) else "–" for side in sides)])
    return Table(say("Are they alike?"), ["", *parts], rows)


def _spread(data: Dataset, X: np.ndarray) -> pd.DataFrame:
    spreads = X.std(axis=0)
    means = np.where(np.abs(X.mean(axis=0)) < 1e-9 * spreads, 0, X.mean(axis=0))  # not 1e-17
    figures = {
        say("mean"): means,
        say("standard deviation"): spreads,
        say("least"): X.min(axis=0),
        say("greatest"): X.max(axis=0),
    }
    return pd.DataFrame(figures, pd.Index(data.features, name=say("feature")))
