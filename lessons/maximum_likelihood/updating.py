"""A prior becomes a posterior, row by row, beside the maximum-likelihood estimate from the same rows."""

from typing import Any

import numpy as np

from algorithms.base import Array
from algorithms.likelihood import Beta, Coin, Gaussian
from datasets import Dataset
from locales import say
from player import (
    ACCENT,
    MUTED,
    Ask,
    Axis,
    Caption,
    Field,
    Film,
    Formula,
    Line,
    PerStep,
    Plot,
    Points,
    Scores,
    Segments,
)

from ..kit import curve_chart, factor, num, percent, shorten, span
from .recording import Run

FREQUENTIST = 1


def film(data: Dataset, run: Run) -> Film:
    seen = np.array([rows for rows, _ in run.steps])
    beliefs = [step.model for _, step in run.steps]
    estimates = np.r_[np.nan, run.x.cumsum()[seen[1:] - 1] / seen[1:]]
    means, stds = np.array([(belief.mean, belief.std) for belief in beliefs]).T
    coin = isinstance(run.best, Coin)
    symbol, limits = ("p", (0, 1)) if coin else ("μ", (-np.inf, np.inf))
    band = np.clip([means - 2 * stds, means + 2 * stds], *limits)
    shading = Line(np.r_[seen, seen[::-1]], np.r_[band[0], band[1, ::-1]], color=ACCENT, width=0, fill=0.12)
    chart = curve_chart(
        say("Two estimates"),
        (say("rows seen"), seen),
        symbol,
        {say("maximum likelihood"): estimates, say("posterior mean"): means},
        colors=(FREQUENTIST, ACCENT),
        y_range=span(band, estimates),
        layers=[shading],
        note=say("The band reaches two of the posterior's standard deviations each way."),
    )
    return Film(
        [caption(run, index, estimates[index]) for index in range(len(seen))],
        main=[belief_plot(data, run, estimates)],
        side=[chart],
        pseudocode=[
            say("belief ← the prior"),
            say("for each row x:"),
            say("  belief(θ) ← belief(θ) · p(x | θ)"),
            say("  rescale it to an area of 1"),
        ],
        scores=Scores(say("posterior mean"), means),
        pace=max(1, len(seen) / 15),
    )


def outlines(beliefs: list[Any]) -> tuple[Array, Array]:
    """(beliefs, vertices) of position and of height as a share of the peak, closed along the axis."""
    z = np.linspace(-6, 6, 161)
    along = np.array([belief.mean + belief.std * z for belief in beliefs])
    if isinstance(beliefs[0], Beta):
        inside = along.clip(1e-4, 1 - 1e-4)
        along = np.linspace(inside[:, 0], inside[:, -1], len(z), axis=1)
    logs = np.array([belief.log_density(xs) for belief, xs in zip(beliefs, along, strict=True)])
    ends = [(0, 0), (1, 1)]
    return np.pad(along, ends, mode="edge"), np.pad(np.exp(logs - logs.max(axis=1, keepdims=True)), ends)


def belief_plot(data: Dataset, run: Run, estimates: Array) -> Plot:
    seen, best = [rows for rows, _ in run.steps], run.best
    along, heights = outlines([step.model for _, step in run.steps])
    # As a curve over the parameter, the likelihood has the shape of the posterior from a flat prior.
    evidence = outlines(
        [
            Beta(1 + rows * mean, 1 + rows * (1 - mean))
            if isinstance(best, Coin)
            else Gaussian(mean, best.std / rows**0.5)
            for rows, mean in zip(seen[1:], estimates[1:], strict=True)
        ]
    )
    at = np.maximum(np.arange(len(seen)) - 1, 0)
    rows = np.array(seen[1:]) - 1
    x, name, steps = run.x[rows], data.features[data.plotted[0]], np.arange(1, len(seen))
    hover = [Field(say("Row"), data.rows[rows]), Field(name, x)]
    layers = [
        Line(along[0], heights[0], name=say("prior"), color=MUTED, dash=True),
        Line(PerStep(evidence[0], at), PerStep(evidence[1], at), name=say("likelihood"), color=FREQUENTIST, since=1),
        Segments(PerStep(estimates[1:], at), 0, PerStep(estimates[1:], at), 1, color=FREQUENTIST, dash=True, since=1),
        Line(PerStep(along), PerStep(heights), name=say("posterior"), color=ACCENT, width=2.5, fill=0.15),
        Points(x, np.full(len(x), -0.05), color=MUTED, size=6, since=steps, hover=hover),
        Points(x, np.full(len(x), -0.05), name=say("latest row"), size=12, hollow=True, since=steps, until=steps + 1),
    ]
    if isinstance(best, Coin):
        axis, note = Axis(say("p, the chance of a 1"), (-0.03, 1.03)), ""
    else:
        axis = Axis(say("μ, the mean of {name}", name=shorten(name)), span(x, along[0, [40, -41]]))
        note = say("σ is taken as known: {std}, from all the rows.", std=num(best.std))
    return Plot(
        say("What to believe"), axis, Axis(say("height, as a share of the peak"), (-0.1, 1.06)), layers, note=note
    )


def caption(run: Run, index: int, estimate: float) -> Caption:
    rows, step = run.steps[index]
    belief, prior = step.model, run.algorithm.prior
    if isinstance(belief, Beta):
        state = Formula(
            r"@label@ = \operatorname{Beta}(@a@, @b@)", label=say("belief"), a=num(belief.a), b=num(belief.b)
        )
        weight = prior.a + prior.b
    else:
        state = Formula(
            r"@label@ = N(@mean@, @std@^2)", label=say("belief"), mean=num(belief.mean), std=f"({num(belief.std)})"
        )
        weight = (run.algorithm.noise_std / prior.std) ** 2
    if not index:
        sentence = say(
            "The Bayesian view starts from a belief about the parameter. Maximum likelihood has nothing to say yet."
        )
        return Caption(say("Prior"), sentence, [state], [0])
    blend = Formula(
        r"@label@ = \frac{@weight@ \cdot @guess@ + @rows@ \cdot @estimate@}{@weight@ + @rows@} = @mean@",
        label=say("posterior mean"),
        weight=num(weight),
        guess=factor(prior.mean),
        rows=rows,
        estimate=factor(estimate),
        mean=num(belief.mean),
    )
    values = {
        "value": num(run.x[rows - 1]),
        "estimate": num(estimate),
        "mean": num(belief.mean),
        "share": percent(weight / (weight + rows)),
    }
    sentence = say(
        "This row is {value}, and the belief is multiplied by its likelihood. Maximum likelihood says {estimate}; the "
        "posterior's mean is {mean}.",
        **values,
    )
    if step.stopped:
        sentence = say(
            "Maximum likelihood gives one number, {estimate}. Bayes gives a whole curve, with mean {mean}, in which "
            "the prior still has {share} of the say.",
            **values,
        )
    ask = None
    if index == 1 and belief.mean != prior.mean:
        ask = Ask(
            say("The first row is {value}. Which way will the belief move?", **values),
            [say("Left"), say("Right")],
            int(belief.mean > prior.mean),
        )
    return Caption(say("Row {number}", number=rows), sentence, [state, blend], [2, 3], ask)
