"""The run, as numbers."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from algorithms import DecisionTreeClassifier, KNeighborsClassifier, VotingClassifier
from algorithms.base import Array
from algorithms.voting import Committee, Fixed, TrackRecord, count
from datasets import Dataset, Scaler, fit_scaler
from locales import later

from ..ensembling import Surfaces
from ..kit import Plane, Settings, Tick, configure, thin
from ..kit.refusals import refusals_explained
from ..kit.scores import score_pair
from ..learners import Learner, fitting

RULES = {
    "best": later("Trust the best one"),
    "equal": later("One vote each"),
    "skill": later("Weighted by skill"),
    "local": later("Weighted by place"),
}
SEATS = [f"voter{seat}" for seat in range(1, 6)]
NOBODY = "none"
VOTERS = fitting("classes") | {
    "stump": Learner(later("Stump"), {"classes": DecisionTreeClassifier(max_depth=1)}, []),
    "nearest": Learner(later("One nearest neighbour"), {"classes": KNeighborsClassifier(1)}, []),
}


@dataclass(frozen=True)
class Run:
    """The `models` are the voters and then the four rules. Arrays of rows are for the drawn ones."""

    algorithm: VotingClassifier
    model: Committee
    scaler: Scaler
    voters: list[str]
    rules: list[str]  # in the order shown
    record: TrackRecord
    validation: Array
    ballots: Array  # (voters, rows, classes)
    weights: Array  # (rules, rows, voters)
    trust: Array  # (cells, voters): the local weights
    guesses: Array  # (models, rows)
    scores: Array  # (models, 2)
    predicted: Array
    surfaces: Surfaces


def seated(settings: Settings) -> list[str]:
    """The fifth seat is offered only once the fourth is taken."""
    voters = [settings[seat] for seat in SEATS]
    return voters[: voters.index(NOBODY)] if NOBODY in voters else voters


@refusals_explained()
def record(data: Dataset, settings: Settings, tick: Tick) -> Run:
    plane, scaler, voters = Plane(data), fit_scaler(data.X_train, "standard"), seated(settings)
    X, cells = scaler.transform(data.X), scaler.transform(plane.cells)
    learners: Any = tuple((f"{id}-{seat}", VOTERS[id].make("classes", settings)) for seat, id in enumerate(voters, 1))
    algorithm = configure(VotingClassifier, settings, estimators=learners, weights="local")
    *_, last = thin(algorithm.steps(X[data.train], data.y_train), tick, len(voters) + 1)
    assert last.record
    track, local, classes = last.record, last.model, last.model.classes_
    rules = sorted(RULES, key=lambda rule: rule == settings["weights"])
    trusts = [Fixed(np.ones(len(voters))) if rule == "equal" else track.trust(rule) for rule in rules]
    committees = [replace(local, trust=trust) for trust in trusts]

    on_cells, on_rows, surfaces = local.ballots(cells), local.ballots(X), Surfaces(plane, classes)
    cell_weights, row_weights = ([committee.weights_at(rows) for committee in committees] for rows in (cells, X))
    for shares in [*on_cells, *(count(on_cells, weights) for weights in cell_weights)]:
        tick(1)
        surfaces.add(shares)
    predicted = classes[np.argmax([*on_rows, *(count(on_rows, weights) for weights in row_weights)], axis=2)]
    return Run(
        algorithm=algorithm,
        model=committees[-1],
        scaler=scaler,
        voters=voters,
        rules=rules,
        record=track,
        validation=plane.from_train(last.validation) > 0,
        ballots=on_rows[:, plane.rows],
        weights=np.array(row_weights)[:, plane.rows],
        trust=cell_weights[rules.index("local")],
        guesses=predicted[:, plane.rows],
        scores=np.array([score_pair(data, guesses) for guesses in predicted]),
        predicted=predicted[-1],
        surfaces=surfaces,
    )
