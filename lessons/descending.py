"""What the three lessons on gradient descent share: settings, names for terms, and why a run stopped."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from math import comb, log10
from typing import Any

import numpy as np

from algorithms.base import Array
from algorithms.descent import DescentStep
from algorithms.terms import MAX_TERMS, Terms, count_terms
from datasets import Scaler
from locales import later, say
from player import Ask, Caption, Formula, PerStep, Plot

from .kit import Number, Problem, Tick, bar_chart, ladder, num, shorten, superscript, thin, weighted_sum

RATES = ladder(1e-6, 30, (1, 2, 3, 5))
LEARNING_RATE = Number("learning_rate", later("Learning rate"), later("α: how far each update moves."), 0.1, RATES)
MAX_ITER = Number(
    "max_iter",
    later("Most updates"),
    later("The run stops here at the latest."),
    200,
    (1, 2, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 5000, 10_000, 20_000),
)
TOL = Number(
    "tol",
    later("Tolerance"),
    later("The run stops when an update gains less than this."),
    1e-6,
    (0.0, *ladder(1e-12, 0.1, (1,))),
    folded=True,
)
DEGREE = Number(
    "degree", later("Polynomial degree"), later("Above 1, powers of the features join in."), 1, range(1, 13)
)
L1_RATIO = Number(
    "l1_ratio",
    later("L1 share of the penalty"),
    later("0 is L2, which shrinks weights. 1 is L1, which zeroes some."),
    0.0,
    (0.0, 0.25, 0.5, 0.75, 1.0),
    folded=True,
)
SHRINKING = later(
    "With a penalty, each update ends with “shrink”: L1 moves every weight a fixed distance towards 0 and stops it "
    "there, and L2 divides it by a little more than 1. Adding the penalty to the gradient, as many books do, has the "
    "same minimum, but never lands on an exact 0."
)


def thin_updates(
    steps: Iterator[DescentStep[Any]], tick: Tick, expected: int
) -> tuple[list[DescentStep[Any]], list[DescentStep[Any]]]:
    """The steps to show, and the one that each really followed, so that its update can be worked in numbers."""
    start = next(steps)
    kept = thin(pairwise(chain([start, start], steps)), tick, expected)
    return [step for _before, step in kept], [before for before, _step in kept]


def check_terms(X: Array, degree: int) -> None:
    terms = count_terms(X.shape[1], degree)
    if degree > 1 and terms > MAX_TERMS:
        template = say(
            "Degree {degree} makes {terms} terms, and the limit is {limit}. Lower it, or use fewer features."
        )
        raise Problem(template.format(degree=degree, terms=terms, limit=MAX_TERMS))
    if degree * np.log10(np.abs(X).max() + 1) > 70:
        raise Problem(say("These values are too large to work with as they are. Turn scaling on, or lower the degree."))


def term_names(terms: Terms, features: Sequence[str]) -> list[str]:
    """ "" for the constant, then such as "age", "age²", "age·height"."""
    powers = (Counter(term).items() for term in terms.factors)
    return [
        "",
        *("·".join(shorten(features[j]) + (superscript(n) if n > 1 else "") for j, n in term) for term in powers),
    ]


def in_original_units(terms: Terms, scaler: Scaler, thetas: Array) -> Array:
    """(steps, terms) weights for products of the unscaled features, by expanding each ((x − offset)/scale)ⁿ."""
    weights = terms.unscaled(thetas.T)
    place = {term: index for index, term in enumerate(((), *terms.factors))}
    original = np.zeros_like(weights)
    with np.errstate(over="ignore", invalid="ignore", under="ignore"):
        for term, index in place.items():
            parts: dict[tuple[int, ...], float] = {(): 1.0}
            for j, n in Counter(term).items():
                shift, unit = -scaler.offset[j] / scaler.scale[j], 1 / scaler.scale[j]
                binomial = {(j,) * k: comb(n, k) * shift ** (n - k) * unit**k for k in range(n + 1)}
                parts = {a + b: left * right for a, left in parts.items() for b, right in binomial.items()}
            for part, share in parts.items():
                original[place[part]] += share * weights[index]
    return original.T


def equations(weights: Array, names: Sequence[str], most: int) -> list[str]:
    """Each step's weighted sum, up to `most` of the terms whose weights are not 0."""
    used = (np.flatnonzero(step) for step in weights)
    return [
        weighted_sum(step[terms[:most]].tolist(), [names[j] for j in terms[:most]]) + " + …" * (len(terms) > most)
        for step, terms in zip(weights, used, strict=True)
    ]


def weight_chart(thetas: Array, names: Sequence[str], **panel: Any) -> Plot:
    """The weights that descent works on, without the constant. Of very many, those that end largest."""
    shown = 1 + np.sort(np.argsort(-np.abs(thetas[-1, 1:]), kind="stable")[:20])
    notes = [
        say("{zeros} of {weights} weights are exactly 0.", zeros=zeros, weights=len(names) - 1)
        for zeros in (thetas[:, 1:] == 0).sum(axis=1).tolist()
    ]
    return bar_chart(
        say("Weights"), "θ", [names[i] for i in shown], PerStep(thetas[:, shown]), note=PerStep(notes), **panel
    )


def caption(
    before: DescentStep[Any],
    step: DescentStep[Any],
    formulas: Sequence[Formula],
    lines: Sequence[int],
    plain: bool = True,
) -> Caption:
    title = say("Update {number}", number=step.n_iter)
    return Caption(title, what_happened(before, step, plain), formulas, lines, will_it_fall(before, step))


def what_happened(before: DescentStep[Any], step: DescentStep[Any], plain: bool) -> str:
    """Why the objective changed as it did, or why the run ends here."""
    digits = min(max(int(2 - log10(abs(before.objective - step.objective) or 1)), 4), 9)  # Enough to tell them apart.
    change = {
        "before": num(before.objective, digits),
        "after": num(step.objective, digits),
        "rate": num(step.learning_rate),
    }
    if step.stopped == "diverged":
        return say(
            "It diverged: at a rate of {rate}, each update overshoots by more than the last, and the objective has "
            "reached {after}. Try a smaller learning rate.",
            **change,
        )
    if step.stopped == "converged":
        return say("The objective, {after}, now drops by less than the tolerance, so the run stops.", **change)
    if step.stopped:
        return say(
            "That was the last update allowed. The objective is {after}; at the step before it was {before}.", **change
        )
    if not plain and step.n_iter > 1:
        return say(
            "This step blends the gradient with earlier ones. The objective goes from {before} to {after}.", **change
        )
    if step.objective <= before.objective + 1e-12 * abs(before.objective):
        return say("A step against the gradient takes the objective from {before} down to {after}.", **change)
    if step.rows is not None:
        return say(
            "The step suited its batch but not all rows: the objective rises from {before} to {after}.", **change
        )
    return say("The step overshot the lowest point: the objective rises from {before} to {after}.", **change)


def will_it_fall(before: DescentStep[Any], step: DescentStep[Any]) -> Ask | None:
    if step.n_iter not in (1, 2, 5):
        return None
    question = say("At a rate of {rate}, will the next update lower the objective?", rate=num(step.learning_rate))
    return Ask(question, [say("It falls"), say("It rises")], int(step.objective > before.objective))


def objective_range(*curves: Array) -> tuple[float, float]:
    """From zero to a little above the start, so that a diverging curve leaves the chart instead of flattening it."""
    top = min(max(curve.max() for curve in curves), 3 * max(curve[0] for curve in curves))
    return 0, float(top) * 1.05 or 1
