"""Which panel shows when."""

from dataclasses import replace

import numpy as np

from datasets import Dataset
from locales import say
from player import Film, Panel, PerStep, Scores

from ..kit import Settings, verdict_panel
from ..kit.scores import film_scores
from ..learners import LEARNERS
from . import charts, words
from .cloud import Cloud
from .recording import Run, with_two_columns


def film(given: Dataset, settings: Settings, run: Run) -> Film:
    def during(panel: Panel, *phases: str) -> Panel:
        return replace(panel, shown=PerStep(run.during(*phases)))

    data = with_two_columns(given)
    cloud, scree = Cloud(data, run), charts.scree(run)
    covariance, loadings = charts.covariance(data, run), charts.loadings(data, run)
    pictures = [] if run.pixels is None or cloud.as_is else [charts.digits(data, run)]
    verdict: list[Panel] = []
    if data.target:
        mistakes = verdict_panel(data, run.predict(data.X))
        verdict = [charts.score_by_k(data, run, say(LEARNERS[settings["learner"]].title)), mistakes]

    main = cloud.panels(~run.during("keep", "matrix") if pictures else np.ones(len(run.moments), dtype=bool))
    main += [during(picture, "keep", "matrix") for picture in pictures]
    side = [
        during(charts.turning(run), "turn"),
        during(scree, "eigenvectors", "keep"),
        during(loadings, "matrix"),
    ]
    if cloud.as_is:
        side += [during(charts.spreads(data, run), "data", "standardize"), during(covariance, "covariance")]
    else:
        side.append(during(charts.spreads(data, run), "data", "standardize", "covariance"))
        main.append(during(covariance, "covariance"))
    if len(cloud.centre) == 2 and cloud.as_is:
        ending: Panel = cloud.new_coordinates()
    else:
        ending = [*pictures, *verdict, scree][0]
    side.append(during(ending, "project", "result"))

    return Film(
        [words.caption(data, run, moment) for moment in run.moments],
        main,
        side,
        [scree, loadings, *verdict, covariance, charts.coordinates(data, run)],
        pseudocode=words.pseudocode(run),
        scores=_scores(data, run),
        pace=1.5,
        about=[say("With only one feature, PCA takes the target as its second column.")] * (data is not given),
    )


def _scores(data: Dataset, run: Run) -> Scores:
    """The learner's once the rows are projected, or with no target, the share of the variance that is kept."""
    if run.by_k is None:
        shares = np.append(np.nan, run.whole.explained_variance_ratio_.cumsum())
        return Scores(say("variance kept"), shares[[moment.kept for moment in run.moments]])
    train, test = np.where(run.during("project", "result"), run.by_k[1:, run.by_k[0] == run.k], np.nan)
    return film_scores(data, train, test)
