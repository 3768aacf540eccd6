"""Bell curves: on the edges of the plane, or for one feature at a time."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.base import Array
from algorithms.naive_bayes import BayesModel, Gaussians
from locales import say
from player import ACCENT, Axis, Choose, Field, Key, Layer, Line, Link, PerStep, Place, Plot, Points, Segments

from ..kit import Plane, at_most, shorten, span
from ..kit.labels import predicted_field
from ..kit.query import query_key, query_spot, query_star
from .query import Product, fits_plane

EDGE = 0.2  # The share of the plot that the tallest curve takes.
TINT = 0.3  # Posteriors are near 1 almost everywhere, and full-strength regions would drown the curves.
Z = np.linspace(-4.5, 4.5, 73)
RUG_ROWS = 300


def bells(gaussians: Gaussians) -> tuple[Array, Array]:
    """(classes, vertices) of x and of density. Each class has its own vertices, so that narrow curves stay smooth."""
    x = gaussians.mean[:, None] + gaussians.std[:, None] * Z
    return x, np.exp(gaussians.log_likelihood(x))


def roomy_plane(plane: Plane) -> Plane:
    """With space for the curves at the left and the bottom."""
    corner = [low - (high - low) * EDGE / 2 for low, high in (plane.grid.x, plane.grid.y)]
    return Plane(plane.data, include=corner) if fits_plane(plane.data) and not plane.flat else plane


def plane_plot(plane: Plane, product: Product) -> Plot:
    data, run, whole = plane.data, product.run, fits_plane(plane.data)
    cells = plane.cells.copy()
    for j, levels in data.categories.items():
        cells[:, j] = np.clip(np.rint(cells[:, j]), 0, len(levels) - 1)
    models, at = (run.models, product.learnt) if whole else ([run.model], 0 * product.steps)
    regions = plane.regions(
        (TINT * model.predict_proba(cells) for model in models), classes=run.model.classes_, at=at, width=1.5
    )
    layers = [regions, *plane.mistakes(run.predicted[plane.rows])]
    points = plane.points(row_fields(plane, models, at))
    gaps = say("Rows with a gap on these axes are not drawn.") * bool(np.isnan(plane.x + plane.y).any())
    if not whole:
        layers.append(replace(points, choose=Choose("row", values=data.rows[plane.rows])))
        if not plane.is_slice:
            layers.append(replace(query_star(plane, product.query, ACCENT), drag=None, hover=(), name=say("query")))
        return plane.plot(say("Regions"), layers, note=gaps, shown=PerStep(product.steps == product.steps[-1]))
    verdict = PerStep(np.where(product.steps < 2 * product.stages, ACCENT, run.model.classes_[product.winner]))
    layers += [
        *outlines(plane, product),
        points,
        *edge_layers(plane, product),
        query_star(plane, product.query, verdict),
    ]
    return plane.plot(
        say("One curve for each class and feature"), layers, keys=[query_key()], place=Place("query"), note=gaps
    )


def row_fields(plane: Plane, models: list[BayesModel], at: Array) -> list[Field]:
    shares = np.array([model.predict_proba(plane.X) for model in models])
    return [
        predicted_field(plane.data, PerStep(models[0].classes_[shares.argmax(axis=2)], at)),
        Field(say("probability of that class"), PerStep(shares.max(axis=2), at, decimals=3)),
    ]


def edge_layers(plane: Plane, product: Product) -> Iterator[Layer]:
    """The first feature's curves stand on the bottom edge, and the second's on the left."""
    codes, spot = product.run.model.classes_, query_spot(plane, product.query)
    for axis, j in enumerate(plane.axes):
        gaussians, way = product.run.model.likelihoods[j], (1, -1)[axis]
        assert isinstance(gaussians, Gaussians)
        along, density = bells(gaussians)
        edge, far = (plane.grid.y, plane.grid.x)[axis]
        scale = (far - edge) * (0.9 if plane.flat else EDGE) / density.max()
        for code, xs, heights in zip(codes, along, edge + scale * density, strict=True):
            yield Line(*(xs, heights)[::way], color=code, fill=0.25, since=j + 1)
        used = product.stages + j + 1
        yield Segments(*spot, *(spot[axis], edge)[::way], color=ACCENT, dash=True, width=1.5, since=used)
        heights = edge + scale * np.exp(product.factors[j + 1])
        hover = [Field(plane.data.target or "", product.classes), Field(say("density"), np.exp(product.factors[j + 1]))]
        yield Points(
            *(np.full(len(codes), spot[axis]), heights)[::way],
            color=codes,
            shape=codes,
            outlined=True,
            since=used,
            hover=hover,
        )


def outlines(plane: Plane, product: Product) -> Iterator[Layer]:
    """What the model takes each class to look like: an ellipse two standard deviations wide that cannot tilt."""
    if plane.flat:
        return
    model, angles = product.run.model, np.linspace(0, 2 * np.pi, 61)
    for code, mean, std in zip(
        model.classes_, model.theta_[:, plane.axes], np.sqrt(model.var_[:, plane.axes]), strict=True
    ):
        yield Line(
            mean[0] + 2 * std[0] * np.cos(angles), mean[1] + 2 * std[1] * np.sin(angles), color=code, width=1.2, since=2
        )


def feature_plot(product: Product, shown: Array) -> Plot:
    """The curves of the numeric feature whose turn it is, over its training rows."""
    data, codes = product.data, product.run.model.classes_
    numeric = {
        stage: bell for stage in range(product.stages) if isinstance(bell := product.likelihood(stage), Gaussians)
    }
    columns, at = (
        np.array(list(numeric)) - 1,
        np.minimum(np.searchsorted(list(numeric), product.stage), len(numeric) - 1),
    )
    along, density = np.stack([bells(bell) for bell in numeric.values()], axis=1)
    rows = data.train[at_most(RUG_ROWS, len(data.train))]
    values, labels = data.X[rows][:, columns].T, data.y_train[at_most(RUG_ROWS, len(data.train))]
    tops, asked = density.max(axis=(1, 2)), product.query[columns]
    heights = np.exp(product.factors[columns + 1])

    def each(values: Any) -> PerStep:
        return PerStep(values, at, tween=False)

    rug = -tops[:, None] * (0.04 + 0.12 * labels / len(data.classes))
    hover = [
        Field(say("Row"), data.rows[rows]),
        Field(say("value"), each(values)),
        Field(data.target or "", labels, data.classes),
    ]
    layers: list[Layer] = [
        *(Line(each(along[:, c]), each(density[:, c]), color=code, fill=0.2) for c, code in enumerate(codes)),
        Points(
            each(values), each(rug), color=labels, shape=labels, size=7, hover=hover, link=Link("row", data.rows[rows])
        ),
        Segments(each(asked), 0, each(asked), each(2 * tops), color=ACCENT, dash=True, width=1.5, since=product.stages),
        Points(
            each(asked[:, None].repeat(len(codes), axis=1)),
            each(heights),
            color=codes,
            shape=codes,
            size=11,
            outlined=True,
            since=product.stages,
            hover=[Field(say("density"), each(heights))],
        ),
    ]
    ranges = [span(x[:, 16:-16], seen, query) for x, seen, query in zip(along, values, asked, strict=True)]
    return Plot(
        say("Likelihood of each value"),
        Axis(each([shorten(data.features[j], 48) for j in columns]), each(ranges)),
        Axis(say("density"), each([(-0.2 * top, 1.08 * top) for top in tops.tolist()])),
        layers,
        legend=[
            *(Key(shorten(data.classes[code]), code, shape=code) for code in codes),
            Key(say("query"), ACCENT, "dash"),
        ],
        shown=PerStep(shown),
    )
