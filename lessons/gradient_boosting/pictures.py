"""The film."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.base import Array
from datasets import Dataset
from locales import say
from player import (
    ACCENT,
    BAD,
    INK,
    MUTED,
    TEST,
    TRAIN,
    Axis,
    Field,
    Film,
    Key,
    Labels,
    Line,
    PerStep,
    Plot,
    Points,
    Rects,
    Segments,
    Table,
)

from ..ensembling import leaf_boxes, shown_when
from ..kit import Plane, Settings, at_most, far_span, num, rounded, shorten, steady_span, verdict_panel
from ..kit.scores import held_out
from .recording import PHASES, Round, Run
from .words import caption, gain, node_formula, pseudocode

MOST_STICKS = 300
TABLE_NODES = 15
LONGEST_STICK = 0.16  # of the plane's height


def film(data: Dataset, _settings: Settings, run: Run) -> Film:
    plane, timeline = Plane(data), run.timeline
    scores = timeline.scores(data, run.scores)
    curves = {say("training"): run.scores[:, 0], say("test"): held_out(data, run.scores[:, 1])}
    return Film(
        [caption(data, plane, run, moment) for moment in timeline.moments],
        main=[main_plot(plane, run)],
        side=[staircase_plot(plane, run) if plane.flat else leaf_plot(plane, run), loss_chart(run)],
        more=[
            node_table(data, run),
            timeline.chart(say("Score by round"), say("round"), scores.name, curves, y_range=score_range(run)),
            verdict_panel(data, run.predicted),
        ],
        pseudocode=pseudocode(run),
        scores=scores,
        split=0.54,
        pace=1.5,
    )


def score_range(run: Run) -> tuple[float, float]:
    return steady_span(run.scores.clip(min=-1))


def newest(run: Run) -> Array:
    """For each step, its place in `run.rounds`."""
    return np.maximum(run.timeline.index - 1, 0)


def stick_rows(plane: Plane, run: Run) -> Array:
    rows = np.flatnonzero(~plane.held_out & ~run.validation)
    return rows[at_most(MOST_STICKS, len(rows))]


def residuals_of(run: Run) -> Array:
    return np.array([this.residuals for this in run.rounds])


def main_plot(plane: Plane, run: Run) -> Plot:
    data, timeline = plane.data, run.timeline
    residuals, scale = residuals_of(run), plane.target if run.subject is None else 1.0

    def field(label: str, values: Array, at: Array) -> Field:
        return Field(label, replace(rounded(values, scale, 3 if run.subject is not None else 4), at=at))

    blank = np.full((1, len(plane.rows)), np.nan)
    hover = [field("F" if run.subject is None else f"P({data.classes[run.subject]})", run.fitted, timeline.done)]
    if run.algorithm.second_order:
        hover.append(field("g", np.vstack([blank, -residuals]), timeline.index))
        hover.append(field("h", np.vstack([blank, *(this.hessians for this in run.rounds)]), timeline.index))
    else:
        hover.append(field(say("residual"), np.vstack([blank, residuals]), timeline.index))

    total = run.totals.layer(timeline.done)
    layers = [total, sticks(plane, run, residuals), plane.points(hover, size=plane.size - 1)]
    if plane.flat and run.subject is None:
        layers.append(layers.pop(0))
    elif plane.flat and len(data.classes) == len(run.model.classes_) == 2:
        name = f"P({data.classes[1]})"
        layers.append(Line(plane.grid.xs, PerStep(run.curves, timeline.done), width=2.5, name=name))
    if run.validation.any():
        layers.append(plane.rings(run.validation, say("validation row"), ACCENT, opacity=0.35))
    if data.classes:
        layers += plane.mistakes(run.guesses, at=timeline.done)
    rows = len(stick_rows(plane, run))
    few = rows < (~plane.held_out & ~run.validation).sum()
    return plane.plot(
        say("The sum so far"), layers, note=say("{count} rows have their stick drawn.", count=rows) * int(few)
    )


def sticks(plane: Plane, run: Run, residuals: Array) -> Segments:
    """Over one feature a stick joins a row to the sum. On the plane it rises or hangs from the row."""
    rows, timeline = stick_rows(plane, run), run.timeline
    x, y, residuals = plane.x[rows], plane.y[rows], residuals[:, rows]
    lengths = np.nan_to_num(residuals)
    if plane.flat and (run.subject is None or len(plane.data.classes) == 2):
        tips = y - lengths
    else:
        reach = 1 if run.subject is not None else np.abs(lengths[0]).max() or 1
        tips = y + (lengths / reach).clip(-3, 3) * LONGEST_STICK * np.ptp(plane.grid.y)
    tips = PerStep(tips.clip(*far_span(plane.grid.y)), newest(run), tween=False)
    return Segments(x, y, x, tips, color=BAD, width=1.5, name=say("residual"), since=timeline.only(*PHASES[:-1]))


def staircase_plot(plane: Plane, run: Run) -> Plot:
    """The residuals over the one feature, and the tree through them, which flattens as it is shrunk."""
    timeline, at, rows = run.timeline, newest(run), stick_rows(plane, run)
    residuals = residuals_of(run)[:, rows]
    xs, ys = [], []
    for this in run.rounds:
        leaves, (left, _, right, _) = leaf_boxes(plane, this.tree)
        order = left.argsort()
        xs.append(np.column_stack([left[order], right[order]]).ravel().tolist())
        ys.append(this.tree.value[leaves[order]].repeat(2))
    reach = 1.08 * max(np.nan_to_num(np.abs(residuals[0])).max(), np.abs(ys[0]).max()) or 1
    whole, shrunk = (
        [(rate * y).clip(-20 * reach, 20 * reach).tolist() for y in ys] for rate in (1, run.algorithm.learning_rate)
    )
    x, tips = PerStep(xs, at, tween=False), PerStep(residuals.clip(-20 * reach, 20 * reach), at)
    taken = PerStep(whole + shrunk, at + len(whole) * ~timeline.during("residuals", "tree"))
    fitted = shown_when(~timeline.during("start", "residuals"))
    layers = [
        Segments(plane.grid.x[0], 0, plane.grid.x[1], 0, color=MUTED),
        Segments(plane.x[rows], 0, plane.x[rows], tips, color=BAD, opacity=0.55, since=1),
        Line(x, PerStep(whole, at, tween=False), color=ACCENT, width=1, dash=True, since=fitted),
        Line(x, taken, color=ACCENT, width=3, since=fitted),
    ]
    x_axis, y_axis = replace(plane.axis(0), title=""), Axis(say("residual"), (-reach, reach))
    return Plot(say("The residuals, and the tree fitted to them"), x_axis, y_axis, layers)


def leaf_plot(plane: Plane, run: Run) -> Plot:
    """The tree's leaves on the plane, tinted by the step that each takes."""
    timeline, at, rows = run.timeline, newest(run), stick_rows(plane, run)
    found = [leaf_boxes(plane, this.tree) for this in run.rounds]
    values = [this.tree.value[leaves] for this, (leaves, _) in zip(run.rounds, found, strict=True)]
    reach = np.abs(values[0]).max() or 1
    values += [run.algorithm.learning_rate * value for value in values]
    taken = at + len(found) * ~timeline.during("residuals", "tree")
    since = shown_when(~timeline.during("start", "residuals"))

    def by_round(of_box: Any) -> PerStep:
        return PerStep([of_box(box).tolist() for _, box in found], at, tween=False)

    x0, y0, x1, y1 = (by_round(lambda box, side=side: box[side]) for side in range(4))
    up, down = sign_colors(run)
    colors = PerStep([np.where(value > 0, up, down).tolist() for value in values], taken)
    fills = PerStep([(0.5 * np.abs(value / reach).clip(max=1)).round(2).tolist() for value in values], taken)
    texts = PerStep([["+" * int(step > 0) + num(step, 2) for step in value] for value in values], taken)
    middle = by_round(lambda box: box[0] / 2 + box[2] / 2), by_round(lambda box: box[1] / 2 + box[3] / 2)
    residuals = np.nan_to_num(residuals_of(run)[:, rows])
    largest = np.abs(residuals[0]).max() or 1
    sizes = PerStep(6 * np.sqrt(np.abs(residuals / largest).clip(max=3)), at, decimals=1)
    layers = [
        Rects(x0, y0, x1, y1, color=colors, fill=fills, width=1, edge=INK, since=since),
        Points(
            plane.x[rows],
            plane.y[rows],
            size=sizes,
            color=PerStep(np.where(residuals > 0, up, down).astype(np.uint8), at),
            since=1,
        ),
        Labels(*middle, texts, bold=True, room=by_round(lambda box: box[2] - box[0]), since=since),
    ]
    axes = [replace(plane.axis(which), title="", hidden=True) for which in (0, 1)]
    keys = [Key(say("raise F"), up, "area"), Key(say("lower F"), down, "area")]
    return Plot(say("The residuals, and the tree fitted to them"), axes[0], axes[1], layers, legend=keys, sync="plane")


def sign_colors(run: Run) -> tuple[int, int]:
    """For raising F and for lowering it: each has the colour of the class that it favours, if that is just one."""
    if run.subject is None:
        return 1, 0
    rivals = np.setdiff1d(run.model.classes_, run.subject)
    return run.subject, int(rivals[0]) if len(rivals) == 1 else MUTED


def loss_chart(run: Run) -> Plot:
    named = zip((say("training"), say("test"), say("validation")), run.losses.T, (TRAIN, TEST, ACCENT), strict=True)
    known = [(name, losses, color) for name, losses, color in named if np.isfinite(losses[0])]
    return run.timeline.chart(
        say("Loss"),
        say("round"),
        say("squared error") if run.subject is None else say("log loss"),
        {name: losses for name, losses, _ in known},
        colors=[color for _, _, color in known],
        y_range=steady_span(0, np.minimum(run.losses, 3 * np.nanmax(run.losses[0]))),
    )


def node_table(data: Dataset, run: Run) -> Table:
    second_order, sign = run.algorithm.second_order, -1 if run.algorithm.second_order else 1
    sums = ["G", "H"] if second_order else ["Σr", "n" if run.subject is None else "Σp(1−p)"]

    def row(this: Round, node: int) -> list[str]:
        tree, parent = this.tree, this.tree.parent[node]
        rule = say("all rows")
        if node:
            name, side = shorten(data.features[tree.feature[parent]], 32), ">" if tree.branch[node] else "≤"
            rule = f"{parent + 1}: {name} {side} {num(tree.threshold[parent], 3)}"
        outcome = ["", num(tree.value[node])] if tree.is_leaf[node] else [num(gain(run, this, node), 3), ""]
        return [str(node + 1), rule, num(sign * this.pull[node], 3), num(this.curvature[node], 3), *outcome]

    nodes = [(this, range(min(len(this.tree), TABLE_NODES))) for this in run.rounds]
    return Table(
        say("This round's tree, node by node"),
        [say("node"), say("comes from"), *sums, say("gain"), say("leaf value")],
        PerStep([[row(this, node) for node in shown] for this, shown in nodes], newest(run)),
        details=PerStep([[[node_formula(run, this, node)] for node in shown] for this, shown in nodes], newest(run)),
        note=say("Click a node for its arithmetic. Up to {count} are listed.", count=TABLE_NODES),
        width=12,
        height=340,
    )
