"""The small charts: one pair's move, the two objectives, the hinge loss and the Gaussian's width."""

from typing import Any

import numpy as np

from algorithms.kernels import gaussian_width
from algorithms.smo import FLAT, PairUpdate
from datasets import Dataset
from locales import say
from player import ACCENT, GOOD, MUTED, Axis, Field, Labels, Line, Link, PerStep, Plot, Points, Rects, Segments

from ..kit import at_most, curve_chart, num, shown_rows, span
from .recording import Run

VIEW = 1.6


def allowed(update: PairUpdate, same_class: bool, C: float) -> tuple[float, float]:
    """L and H: the range of αⱼ in which both multipliers stay between 0 and C."""
    other, own = update.before
    if same_class:
        return max(0, own + other - C), min(C, own + other)
    return max(0, own - other), min(C, C + own - other)


def pair_plot(data: Dataset, run: Run) -> Plot:
    """D along the pair's line is a parabola. Measured from its top in units of the best move, it is always 1 − x²."""
    places, texts = np.full((len(run.steps) + 1, 4), np.nan), [["", "", ""] for _ in run.models]
    notices = [""] * len(texts)
    for index, step in enumerate(run.steps):
        update = step.update
        if not update:
            notices[index] = say("No pair has moved yet.")
        elif update.curvature <= FLAT or update.unclipped[1] == update.before[1]:
            notices[index] = say("D has no top along this line.") if update.curvature <= FLAT else ""
        else:
            old, top, new = update.before[1], update.unclipped[1], update.after[1]
            ends = allowed(update, np.ptp(data.y_train[list(update.rows)]) == 0, run.algorithm.C)
            places[index] = np.clip((np.array([old, new, *ends]) - top) / abs(top - old), -VIEW, VIEW)
            texts[index] = [say("from {value}", value=num(old, 3)), say("to {value}", value=num(new, 3)), ""]
            if was_clipped(update):
                texts[index][2] = say("top: {value}", value=num(top, 3))
    old, new, low, high = places.T
    along = np.linspace(-VIEW, VIEW, 61)
    moving: dict[str, Any] = {"opacity": PerStep(np.isfinite(old) * 1.0, tween=False)}

    def jump(values: Any) -> PerStep:
        return PerStep(values, tween=False)

    layers = [
        Rects(jump(low), -2, jump(high), 2, name=say("allowed by 0 ≤ α ≤ C"), color=GOOD, fill=0.15, **moving),
        Line(along, 1 - along**2, name="D", color=MUTED, **moving),
        Segments(jump(old), -0.3, jump(new), -0.3, color=GOOD, width=2.5, arrow=True),
        Points(jump(old), 0, hollow=True, size=10),
        Points(jump(new), jump(1 - new**2), color=GOOD, size=11),
        Labels(jump(old), -0.62, PerStep([text[0] for text in texts])),
        Labels(jump(new), jump(1 - new**2), PerStep([text[1] for text in texts]), shift=(0, -15), bold=True),
        Labels(0, 0.62, PerStep([text[2] for text in texts]), color=MUTED),
        Labels(0, 0.3, PerStep(notices), color=MUTED),
    ]
    axes = Axis("", (-VIEW, VIEW), hidden=True), Axis("", (-0.85, 1.5), hidden=True)
    return Plot(say("The move of αⱼ"), *axes, layers, shown=PerStep(np.arange(len(texts)) < len(run.steps)))


def was_clipped(update: PairUpdate) -> bool:
    return abs(update.unclipped[1] - update.after[1]) > 1e-9 * max(*update.before, *update.after)


def updates_axis(run: Run) -> tuple[str, list[int]]:
    return say("pair update"), [sum(machine.n_iter for machine in model.machines) for model in run.models]


def objective_chart(run: Run) -> Plot:
    dual = np.array([machine.dual for machine in run.machines])
    top = 2.5 * dual.max() or 1
    primal = None if run.hard else np.minimum([machine.primal for machine in run.machines], 20 * top)
    curves = {say("dual D"): dual, say("primal P"): primal}
    title = say("The dual") if run.hard else say("The gap closes")
    return curve_chart(
        title, updates_axis(run), say("objective"), curves, colors=(GOOD, ACCENT), y_range=span(0, top, pad=0.03)
    )


def hinge_plot(data: Dataset, run: Run) -> Plot:
    """Some training rows at their y·f(x), standing on their slack."""
    shown = shown_rows(data)
    some = np.flatnonzero(np.isin(shown, data.train))
    some = some[at_most(200, len(some))]
    labels, rows = np.asarray(data.y)[shown[some]], data.rows[shown[some]]
    pairs = run.model.classes_[run.pairs]
    margins = np.where(labels == pairs[:, 1:], 1, np.where(labels == pairs[:, :1], -1, np.nan)) * run.f[:, some]
    margins = np.clip(margins, -9, 9)
    x, y = PerStep(margins, decimals=2), PerStep(np.maximum(0, 1 - margins), decimals=2)
    layers = [
        Line([-4, 0, 0, 5], [1, 1, 0, 0], name=say("right or wrong"), color=MUTED, dash=True, width=1.5),
        Segments(x, 0, x, y, color=ACCENT, opacity=0.5),
        Line([-4, 1, 5], [5, 0, 0], name=say("hinge"), width=1.5),
        Points(x, y, color=labels, shape=labels, hover=[Field(say("Row"), rows)], link=Link("row", rows)),
    ]
    note = say("Beyond the margin a row costs nothing, so it has no say in the boundary.")
    return Plot(say("Hinge loss"), Axis("y·f(x)", (-2.5, 4)), Axis(say("slack ξ"), (-0.2, 3.6)), layers, note=note)


def bell_plot(gamma: float) -> Plot:
    sigma = gaussian_width(gamma)
    distance = np.linspace(0, max(3, 2 * sigma), 300)
    height = np.exp(-0.5)
    layers = [
        Line(distance, np.exp(-gamma * distance**2), color=ACCENT),
        Segments(0, height, sigma, height, arrow=True, width=1.5),
        Labels(sigma, height, f"σ = {num(sigma, 3)}", align="left", shift=(8, 0), bold=True),
    ]
    note = say("γ = 1/(2σ²) = {gamma}. A larger γ makes a narrower bell.", gamma=num(gamma, 3))
    axes = Axis("‖a − b‖", (0, distance[-1])), Axis("k(a, b)", (0, 1.05))
    return Plot(say("How far one row reaches"), *axes, layers, note=note, gridlines=True)
