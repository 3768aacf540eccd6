"""The film."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.base import Array
from datasets import Dataset
from locales import say
from player import ACCENT, MUTED, TEST, TRAIN, Field, Film, Key, Note, Panel, PerStep, Plot

from ..ensembling import member_strip
from ..kit import Plane, Settings, bar_chart, curve_chart, rounded, steady_span, verdict_panel
from ..kit.scores import held_out
from .recording import REDRAWS, Run, is_noise_free
from .words import caption, pseudocode

FEW_BARS, MOST_BARS = 6, 15


def film(data: Dataset, settings: Settings, run: Run) -> Film:
    plane, timeline = Plane(data), run.timeline
    scores = timeline.scores(data, run.scores[:, :2])
    curves = {
        say("training"): run.scores[:, 0],
        say("test"): held_out(data, run.scores[:, 1]),
        say("out of bag"): run.scores[:, 2],
    }
    colors = [TRAIN, TEST, ACCENT] if len(data.test) else [TRAIN, ACCENT]
    labels = [f"#{member.number}" for member in run.members]
    strip = member_strip(say("The members"), plane, run.each, run.totals, timeline, labels, say("mean"))
    bias, importances = bias_chart(data, settings, run), importance_charts(data, run, MOST_BARS)
    more: list[Panel]
    if run.bias_and_variance is not None:
        first, more = bias, [*importances, strip]
    elif plane.is_slice:  # A slice says little of a member, and with many features the question is which matter.
        first, more = replace(importance_charts(data, run, FEW_BARS)[0], note=""), [*importances, strip, bias]
    else:
        first, more = strip, [*importances, bias]
    return Film(
        [caption(data, run, moment) for moment in timeline.moments],
        main=[main_plot(plane, run)],
        side=[
            first,
            timeline.chart(say("Score by number of members"), say("members"), scores.name, curves, colors=colors),
        ],
        more=[*more, verdict_panel(data, run.predicted)],
        pseudocode=pseudocode(data, run),
        scores=scores,
        pace=2,
    )


def main_plot(plane: Plane, run: Run) -> Plot:
    """While a member is made, the points show its sample and the test rows are put away."""
    data, timeline = plane.data, run.timeline
    newest, joined = np.maximum(timeline.index - 1, 0), np.maximum(timeline.done - 1, 0)
    making = timeline.during("sample", "fit")
    look = np.where(making, timeline.index, 0)
    drawn, own, together, share = (
        np.array([getattr(member, name) for member in run.members]) for name in ("drawn", "own", "together", "share")
    )
    sizes = np.vstack([np.ones(len(plane.rows)), np.where(drawn, np.sqrt(drawn), 0.85) * ~plane.held_out]) * plane.size
    times = np.vstack([np.full(len(plane.rows), np.nan), np.where(plane.held_out, np.nan, drawn)])
    hover = [Field(say("times drawn"), PerStep(times, timeline.index, decimals=0))]
    if data.classes:
        codes = np.vstack([np.full(len(plane.rows), len(data.classes)), together]).astype(np.uint8)
        hover.append(Field(say("the ensemble says"), PerStep(codes, timeline.done), data.classes))
    values = rounded(np.vstack([np.full(len(plane.rows), np.nan), share]), 1.0 if data.classes else plane.target)
    label = say("its share of the vote") if data.classes else say("the ensemble says")
    hover.append(Field(label, replace(values, at=timeline.done)))

    voting, fitting = timeline.only("vote"), timeline.only("fit")
    layers = [run.totals.layer(joined, since=voting), run.each.layer(newest, since=fitting)]
    if plane.flat and not data.classes:  # the mean so far stays in view, to set the member against
        layers = [
            run.each.layer(newest, since=timeline.only("fit", "vote"), color=ACCENT, width=1.2, name=say("member"))
        ]
        layers.insert(0, run.totals.layer(joined, since=3, name=say("mean")))
    hollow = PerStep(np.vstack([plane.held_out, drawn == 0]), look)
    layers.append(plane.points(hover, size=PerStep(sizes, look, decimals=1), hollow=hollow))
    if data.classes:
        layers += plane.mistakes(together, at=joined, since=voting)
        layers += [
            replace(ring, name="")
            for ring in plane.mistakes(np.where(plane.held_out, plane.target, own), at=newest, since=fitting)
        ]
    titles = [say("The ensemble so far"), say("This member's sample")]
    plot = plane.plot(PerStep(titles, making * 1), layers)
    legend = [key for key in plot.legend if key.mark != "hollow"]
    return replace(plot, legend=[*legend, Key(say("not trained on"), MUTED, "hollow")])


def importance_charts(data: Dataset, run: Run, most: int) -> list[Plot]:
    """Only trees have an impurity importance."""

    def bars(title: str, unit: str, by_member: Sequence[Array], note: str) -> Plot:
        order = np.argsort(-by_member[-1], kind="stable")[:most]
        values = PerStep(np.array([0 * by_member[0], *by_member])[:, order], run.timeline.done)
        names = [data.features[feature] for feature in order]
        return bar_chart(title, unit, names, values, note=note, height=300 if len(names) < 10 else 380)

    charts = []
    if impurities := [member.impurity for member in run.members if member.impurity is not None]:
        note = say("Measured on the training rows, so a feature with many values earns some even if it is noise.")
        charts.append(bars(say("Impurity importance"), say("share of the impurity removed"), impurities, note))
    rise = say("rise in the error rate") if data.classes else say("rise in the squared error")
    note = say("How much worse each member does on its out-of-bag rows when the feature is shuffled.")
    return [*charts, bars(say("Permutation importance"), rise, [member.permutation for member in run.members], note)]


def bias_chart(data: Dataset, settings: Settings, run: Run) -> Panel:
    title = say("Bias and variance")
    if run.bias_and_variance is None:
        advice = say("To measure them, choose generated data and switch on “Bias and variance”: it takes fresh rows.")
        return Note(title, [advice])
    bias, variance = run.bias_and_variance
    bias_name = say("bias²") if is_noise_free(data, settings) else say("bias² + noise")
    return curve_chart(
        title,
        (say("members"), np.arange(1, len(bias) + 1)),
        say("squared error"),
        {bias_name: bias, say("variance"): variance},
        colors=[TRAIN, ACCENT],
        count=PerStep(np.array(run.timeline.numbers)[run.timeline.done]),
        y_range=steady_span(0, bias, variance),
        note=say("Measured by fitting the whole ensemble to {count} fresh training sets.", count=REDRAWS),
    )
