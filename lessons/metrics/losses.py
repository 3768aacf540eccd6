"""The panels on losses: what training lowers, as against what a metric reports."""

import numpy as np

from algorithms import losses
from algorithms.base import Array
from datasets import Dataset
from locales import say
from player import ACCENT, INK, Axis, Formula, Line, Note, Panel, Plot, Table, Words

from ..kit import Settings, judged_rows, num, vector
from .recording import Run


def panels(data: Dataset, settings: Settings, run: Run) -> list[Panel]:
    rows, y, margins = judged_rows(data), np.asarray(data.y), None
    if data.classes:
        positive = int(settings["positive"])
        margins = np.where(y[rows] == positive, 1, -1) * run.evidence[rows, positive]
    if run.probabilities and len(data.classes) <= 10:
        row = rows[np.abs(run.scores[rows, y[rows]] - 0.7).argmin()]  # One whose loss is neither 0 nor huge.
        example = say("Row {row} is “{name}”.", row=data.rows[row], name=data.classes[y[row]])
        labels = cross_entropies(example, y[row], run.scores[row])
    else:
        labels = cross_entropies(say("Take a row of the second of three classes."), 1, np.array([0.2, 0.7, 0.1]))
    return [curves(margins), tasks(), labels]


def curves(margins: Array | None) -> Plot:
    named = {
        say("0-1"): losses.zero_one,
        say("hinge"): losses.hinge,
        say("binary cross-entropy"): losses.binary_cross_entropy,
        say("squared"): losses.squared,
    }
    along = np.sort(np.append(np.linspace(-3, 3, 61), 1e-9))
    lines = [
        Line(along, loss(along), name=name, color=color)
        for (name, loss), color in zip(named.items(), (INK, 2, ACCENT, 3), strict=True)
    ]
    note = say("The 0-1 loss is flat, so it gives no slope to learn from. Squared loss also punishes being very right.")
    if margins is not None:
        means = ", ".join(f"{name} = {num(loss(margins).mean(), 3)}" for name, loss in named.items())
        note += " " + say("This model's means, with f its log-odds or decision value: {means}.", means=means)
    x_axis = Axis(say("margin y·f(x): wrong below 0, right above"), (-3, 3))
    return Plot(
        say("What one row costs"), x_axis, Axis(say("loss"), (-0.1, 4)), lines, gridlines=True, note=note, height=340
    )


def tasks() -> Table:
    rows = [
        [say("a number"), say("none"), say("squared")],
        [say("two classes"), say("sigmoid"), say("binary cross-entropy")],
        [say("two classes, widest margin"), say("none"), say("hinge")],
        [say("several labels at once"), say("a sigmoid each"), say("binary cross-entropy")],
        [say("one of many, one-hot labels"), say("softmax"), say("categorical cross-entropy")],
        [say("one of many, integer labels"), say("softmax"), say("sparse categorical cross-entropy")],
        [say("judging only: 1 − accuracy"), say("hard step"), say("0-1")],
    ]
    return Table(say("Which loss for which task"), [say("task"), say("last activation"), say("loss")], rows, height=340)


def cross_entropies(example: str, code: int, chances: Array) -> Note:
    one_hot = np.eye(len(chances))[code]
    categorical = losses.categorical_cross_entropy([one_hot], [chances])[0]
    sparse = losses.sparse_categorical_cross_entropy([code], [chances])[0]
    words: Words = [
        example,
        Formula(r"p = @p@", p=vector(chances.round(4), 10, 4)),
        say("Categorical cross-entropy takes its label one-hot:"),
        Formula(r"y = @y@, \quad -\sum y_k \ln p_k = @loss@", y=vector(one_hot, 10), loss=num(categorical)),
        say("The sparse one takes it as an integer, counted from 0:"),
        Formula(r"y = @y@, \quad -\ln p_y = @loss@", y=code, loss=num(sparse)),
        say("The value is the same. Some books swap the two names."),
    ]
    return Note(say("Categorical or sparse?"), words)
