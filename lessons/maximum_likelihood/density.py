"""The distribution over the data, with a stick for each row's likelihood."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.likelihood import Coin
from datasets import Dataset
from locales import say
from player import ACCENT, MUTED, TRAIN, Axis, Field, Formula, Key, Line, PerStep, Plot, Points, Segments

from ..kit import num, point_size, shorten, span
from ..kit.wording import drawn_note
from .recording import Run

DRAWN_ROWS, DRAWN_TOSSES = 300, 60


def density_plot(data: Dataset, run: Run, models: Sequence[Any], at: Sequence[int], seen: Sequence[int] = ()) -> Plot:
    """Step s shows `models[at[s]]`, with the sticks of the first `seen[s]` rows, or of all."""
    coin, name = isinstance(run.best, Coin), data.features[data.plotted[0]]
    drawn = np.arange(len(run.x))[:DRAWN_TOSSES] if coin else np.arange(0, len(run.x), -(-len(run.x) // DRAWN_ROWS))
    x, numbers = run.x[drawn], data.rows[drawn]
    logs = np.array([model.log_density(x) for model in models])
    heights = PerStep(np.exp(logs), at)
    where, color = (drawn + 1, x.astype(int)) if coin else (x, TRAIN)
    since = np.searchsorted(seen, drawn, side="right")
    hover = [
        Field(say("Row"), numbers),
        Field(name, x),
        Field(say("likelihood"), heights),
        Field(say("its logarithm"), PerStep(logs, at)),
    ]
    sticks = [
        Segments(
            where,
            0,
            where,
            heights,
            color=color,
            width=min(300 / len(x), 30) if coin else 1.2,
            opacity=0.6,
            since=since,
        ),
        Points(
            where,
            heights,
            color=color,
            shape=color if coin else 0,
            size=point_size(4 * len(x)),
            hover=hover,
            since=since,
        ),
    ]
    note = drawn_note(len(x), len(run.x))
    if coin:
        legend = [
            Key(say("{name}: 1, with chance p", name=shorten(name)), 1, shape=1),
            Key(say("0, with chance 1 − p"), 0),
        ]
        axes = Axis(say("toss"), (0.3, len(x) + 0.7), whole=True), Axis(say("likelihood"), (0, 1.05))
        return Plot(say("How likely each toss is"), *axes, sticks, legend=legend, note=note, gridlines=True)

    z = np.linspace(-6, 6, 121)
    along = np.array([model.mean + model.std * z for model in models])
    curves = np.exp([model.log_density(xs) for model, xs in zip(models, along, strict=True)])
    top = 1.1 * min(curves.max(), 2 * curves[-1].max())
    layers = [
        Line(PerStep(along, at), PerStep(curves, at), color=ACCENT, width=2.5, fill=0.1),
        *sticks,
        Points(x, np.full(len(x), -0.03 * top), color=MUTED, size=5, hover=hover),
    ]
    axes = (
        Axis(shorten(name, 48), span(run.x, along[-1, [30, -31]], along[0, 60])),
        Axis(say("density"), (-0.06 * top, top)),
    )
    return Plot(say("Each stick is a row's likelihood"), *axes, layers, note=note)


def parameters(model: Any) -> Formula:
    if isinstance(model, Coin):
        return Formula("p = @p@", p=num(model.p))
    return Formula(r"\mu = @mean@, \; \sigma = @std@", mean=num(model.mean), std=num(model.std))
