"""What each stage took from the training rows, as a table and as bars."""

from typing import Any

import numpy as np

from algorithms.base import Array
from algorithms.naive_bayes import Counts, Gaussians
from locales import say
from player import ACCENT, Axis, Field, Key, PerStep, Plot, Rects, Table

from ..kit import num, shorten
from .query import Product

LISTED_VALUES = 40


def listed(product: Product, stage: int, counts: Counts) -> tuple[list[str], Array, Array]:
    """A category's first values and the query's: their names, and (values, classes) of counts and of shares."""
    names, value = product.data.categories[stage - 1], product.query[stage - 1]
    levels = np.array([*range(min(len(names), LISTED_VALUES)), *([int(value)] if value >= LISTED_VALUES else [])])
    padded = np.pad(counts.counts, [(0, 0), (0, len(names))])
    return [shorten(names[level]) for level in levels], padded.T[levels], np.exp(counts.log_likelihood(levels)).T


def asked_place(product: Product) -> Array:
    """By step: where the query's value is in that list, or −1 when none is being looked up."""
    counted = np.array([isinstance(product.likelihood(stage), Counts) for stage in product.stage])
    places = np.nan_to_num(np.minimum(product.query[product.stage - 1], LISTED_VALUES), nan=-1)
    return np.where(counted & (product.steps >= product.stages), places, -1).astype(int)


def learnt_table(product: Product, shown: Array) -> Table:
    rows = [learnt_rows(product, stage) for stage in range(product.stages)]
    titles = [
        say("Count → share: {name}", name=shorten(product.name(stage)))
        if isinstance(product.likelihood(stage), Counts)
        else say("Learnt: {name}", name=shorten(product.name(stage)))
        for stage in range(product.stages)
    ]
    return Table(
        PerStep(titles, product.stage),
        ["", *map(shorten, product.classes)],
        PerStep(rows, product.stage),
        lit=PerStep(asked_place(product)),
        shown=PerStep(shown),
    )


def learnt_rows(product: Product, stage: int) -> list[list[str]]:
    likelihood, model = product.likelihood(stage), product.run.model
    if isinstance(likelihood, Gaussians):
        return [[say("mean μ"), *map(num, likelihood.mean)], [say("standard deviation σ"), *map(num, likelihood.std)]]
    if likelihood is None:
        return [[say("training rows"), *map(str, model.class_count_)], [say("prior"), *map(num, model.class_prior_)]]
    return [
        [name, *(f"{count} → {num(share, 3)}" for count, share in zip(counts, shares, strict=True))]
        for name, counts, shares in zip(*listed(product, stage, likelihood), strict=True)
    ] + [[say("all values"), *map(str, likelihood.counts.sum(axis=1))]]


def share_bars(product: Product, shown: Array) -> Plot:
    """For the priors and for each category: a group of bars for each value, with a bar for each class."""
    codes = product.run.model.classes_
    groups = {0: ([say("prior")], product.run.model.class_prior_[None])}
    for stage in range(product.stages):
        if isinstance(counts := product.likelihood(stage), Counts):
            groups[stage] = listed(product, stage, counts)[::2]
    at = np.digitize(product.stage, list(groups)) - 1
    names, shares = zip(*groups.values(), strict=True)

    def each(values: Any) -> PerStep:
        return PerStep(list(values), at, tween=False)

    edges = np.linspace(-0.4, 0.4, len(codes) + 1)
    tops, bottoms = (
        each(np.add.outer(range(len(group)), ends).ravel() for group in names) for ends in (edges[:-1], edges[1:])
    )
    lengths, colors = each(map(np.ravel, shares)), each(np.tile(codes, len(group)) for group in names)
    hover = [Field(product.data.target or "", colors, product.data.classes), Field(say("share"), lengths)]
    asked = np.where(asked_place(product) < 0, -9, asked_place(product))
    layers = [
        Rects(0, PerStep(asked - 0.48, tween=False), 1, PerStep(asked + 0.48, tween=False), color=ACCENT, fill=0.12),
        Rects(0, tops, lengths, bottoms, color=colors, hover=hover),
    ]
    ticks = each(
        [(place, shorten(name, 14)) for place, name in enumerate(group)][:: 1 + len(group) // 20] for group in names
    )
    return Plot(
        say("Shares"),
        Axis(say("probability"), (0, 1)),
        Axis("", each((len(group) - 0.4, -0.6) for group in names), ticks=ticks),
        layers,
        legend=[Key(shorten(product.data.classes[code], 12), code, "area") for code in codes],
        shown=PerStep(shown & np.isin(product.stage, list(groups))),
    )
