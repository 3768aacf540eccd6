"""The run, as numbers."""

from dataclasses import dataclass

import numpy as np

from algorithms import AdaBoostClassifier, DecisionTreeClassifier
from algorithms.adaboost import Voter, WeightedVote, margins
from algorithms.base import Array
from datasets import Dataset

from ..ensembling import Surfaces, Timeline, leaves_on, rounds_of
from ..kit import Plane, Settings, Tick, configure
from ..kit.scores import score_pair

PHASES = ("fit", "mistakes", "alpha", "reweight", "vote")


@dataclass(frozen=True)
class Round:
    """Arrays are for the drawn rows. A test row has weight 0, and is never wrong."""

    number: int
    voter: Voter
    wrong: Array
    n_wrong: int
    before: Array
    after: Array


@dataclass(frozen=True)
class Run:
    """`scores`, `margins` and `drawn_predictions` have an item for the start and for each of the `rounds` shown."""

    algorithm: AdaBoostClassifier
    model: WeightedVote
    timeline: Timeline
    rounds: list[Round]
    scores: Array
    margins: Array
    drawn_predictions: Array
    predicted: Array
    members: Surfaces
    totals: Surfaces


def record(data: Dataset, settings: Settings, tick: Tick) -> Run:
    algorithm = configure(AdaBoostClassifier, settings, estimator=configure(DecisionTreeClassifier, settings))
    plane, timeline = Plane(data), Timeline(algorithm.n_estimators, PHASES)
    leaves, classes = leaves_on(plane), np.unique(data.y_train)
    members, totals = Surfaces(plane, classes), Surfaces(plane, classes)
    on_cells, on_rows = np.zeros((len(plane.cells), len(classes))), np.zeros((len(data.X), len(classes)))
    rounds, scores, total_alpha = [], [(np.nan, np.nan)], 0.0
    leads, guesses = [np.zeros(len(plane.rows))], [np.full(len(plane.rows), classes[0])]

    for steps in rounds_of(algorithm.steps(data.X_train, data.y_train), "vote", tick, algorithm.n_estimators):
        last = steps[-1]
        tree, votes = last.voter.member.grown, last.voter.votes_by_node()
        added = votes.take(leaves(tree), axis=0)
        on_cells += added
        on_rows += votes.take(tree.apply(data.X), axis=0)
        total_alpha += last.voter.alpha
        if not timeline.admit(last.round, [step.phase for step in steps], last.stopped):
            continue
        wrong, before, after = plane.from_train([last.wrong, steps[0].weights, last.weights])
        rounds.append(Round(last.round, last.voter, wrong > 0, int(last.wrong.sum()), before, after))
        members.add(added / (last.voter.alpha or 1))
        totals.add(on_cells / (total_alpha or 1))
        predicted = classes[(on_rows / (total_alpha or 1)).round(12).argmax(axis=1)]
        scores.append(score_pair(data, predicted))
        guesses.append(predicted[plane.rows])
        leads.append(margins(on_rows[plane.rows] @ np.eye(len(data.classes))[classes], plane.target))
    by_round = np.array(scores), np.array(leads), np.array(guesses, dtype=np.uint8)
    return Run(algorithm, last.model, timeline, rounds, *by_round, predicted, members, totals)
