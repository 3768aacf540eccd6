"""The row to classify: where it comes from, and its product factor by factor."""

import math

import numpy as np

from algorithms.base import Array
from algorithms.naive_bayes import Counts, Gaussians
from datasets import Dataset
from locales import later, say

from ..kit import Choice, Entry, Picks, Plane, Setting, Settings, judged_rows, num, shorten, superscript
from ..kit.query import QUERY, placed_query
from .recording import SHOWN_FEATURES, Run

UNKNOWN = "?"
QUERY_ROW = Picks(
    "row",
    later("Query row"),
    later("Click a row of the table below, or type its number."),
    (),
    folded=True,
    view=True,
)


def fits_plane(data: Dataset) -> bool:
    """Whether the plane shows the whole model, so that the query is a spot on it."""
    return not data.categories and len(data.features) <= 2


def query_settings(data: Dataset, settings: Settings) -> list[Setting]:
    """A spot on the plane; or else a row of the table, any of whose cells can be changed."""
    if fits_plane(data):
        return [QUERY]
    made: list[Setting] = []
    row = data.X[chosen_row(data, settings)]
    for j, source in enumerate(data.prepare.sources[:SHOWN_FEATURES]):
        name, label = f"query_{source.name}", say("Query: {name}", name=data.features[j])
        if j in data.categories:
            options = {UNKNOWN: say("unknown")} | dict(zip(source.levels, data.categories[j], strict=True))
            default = UNKNOWN if np.isnan(row[j]) else source.levels[int(row[j])]
            made.append(Choice(name, label, "", default, options, verbatim=True, folded=True, view=True))
        elif not np.isnan(row[j]):
            made.append(Entry(name, label, "", float(row[j]), folded=True, view=True))
    return made


def chosen_row(data: Dataset, settings: Settings) -> int:
    picked = np.flatnonzero(np.isin(data.rows, settings["row"]))
    return int(picked[0] if len(picked) else judged_rows(data).min())


def query_of(plane: Plane, settings: Settings, run: Run) -> Array:
    data = plane.data
    if fits_plane(data):
        # To begin with: the drawn row that the model is least sure of, short of a toss-up.
        sureness = run.model.predict_proba(plane.X).max(axis=1) + np.isnan(plane.X).any(axis=1)
        return placed_query(plane, settings, plane.X[np.abs(sureness - 0.7).argmin()])
    query = data.X[chosen_row(data, settings)].copy()
    for j, source in enumerate(data.prepare.sources):
        value = settings.get(f"query_{source.name}", query[j])
        if isinstance(value, str):
            value = source.levels.index(value) if value in source.levels else np.nan
        query[j] = value
    return query


class Product:
    """A stage is the priors (0), one feature, or all those past SHOWN_FEATURES.

    The film goes through the stages twice, to learn and then to multiply, and ends on the posterior and the regions.
    """

    def __init__(self, data: Dataset, run: Run, query: Array) -> None:
        self.data, self.run, self.query, self.stages = data, run, query, len(run.models)
        self.classes = [data.classes[code] for code in run.model.classes_]
        logs = np.array(list(run.model.log_factors(query[None])))[..., 0]
        self.factors = np.add.reduceat(logs, np.arange(self.stages))  # (stages, classes) of logs
        self.totals = self.factors.cumsum(axis=0)
        self.posteriors = np.array([model.predict_proba(query[None])[0] for model in run.models])
        self.winner = int(self.posteriors[-1].argmax())
        self.others = len(data.features) - SHOWN_FEATURES
        self.stage = np.r_[np.arange(self.stages), np.arange(self.stages), [self.stages - 1] * 2]  # By step.
        self.steps = np.arange(len(self.stage))
        self.learnt = np.minimum(self.steps, self.stages - 1)

    def likeliest(self, most: int) -> list[int]:
        """The classes that end up likeliest for the query, in their own order."""
        return sorted(np.lexsort([-self.totals[-1], -self.posteriors[-1]])[:most].tolist())

    def likelihood(self, stage: int) -> Gaussians | Counts | None:
        """None unless the stage is one feature."""
        single = 0 < stage <= SHOWN_FEATURES or (stage and self.others == 1)
        return self.run.model.likelihoods[stage - 1] if single else None

    def name(self, stage: int) -> str:
        if self.likelihood(stage):
            return self.data.features[stage - 1]
        return say("{count} more features", count=self.others) if stage else say("prior")

    def evidence(self, stage: int) -> str:
        """Such as "colour = green"."""
        if not self.likelihood(stage):
            return self.name(stage)
        return f"{shorten(self.name(stage))} = {cell(self.data, stage - 1, self.query[stage - 1])}"


def cell(data: Dataset, feature: int, value: float) -> str:
    if np.isnan(value):
        return UNKNOWN
    return shorten(data.categories[feature][int(value)]) if feature in data.categories else num(value)


def from_log(log: float) -> str:
    """e^log as text, even where the number itself would underflow."""
    if abs(log) < 700 or log == -np.inf:
        return num(math.exp(log))
    power, rest = divmod(round(log / math.log(10), 6), 1)
    return f"{num(10**rest, 2)}×10{superscript(int(power))}" if abs(power) < 1e6 else f"exp({num(log, 2)})"
