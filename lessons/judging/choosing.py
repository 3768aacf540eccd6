"""The settings that choose a learner."""

from dataclasses import replace
from typing import Any

from algorithms.base import Algorithm
from datasets import Dataset

from ..kit import Choice, Setting, Settings
from ..learners import LEARNERS, NEIGHBORS, learner_choice, task_of

# Declared for any target, so that `more_settings` sees it. There, `offered_learners` narrows it to those that fit.
LEARNER = replace(learner_choice("classes"), default="", options={id: each.title for id, each in LEARNERS.items()})


def offered_learners(data: Dataset, settings: Settings, preferred: str) -> Choice:
    choice = learner_choice(task_of(data), preferred)
    return replace(choice, default=settings["learner"]) if settings["learner"] in choice.options else choice


def learner_settings(data: Dataset, preferred: str) -> list[Setting]:
    few = min(NEIGHBORS.default, max(1, len(data.train) // 2))  # So that a tiny table opens on a run.
    neighbors = replace(NEIGHBORS, default=few, folded=True, when=lambda settings: settings["learner"] == "knn")
    return [learner_choice(task_of(data), preferred), neighbors]


def chosen_learner(data: Dataset, settings: Settings) -> Algorithm[Any]:
    """It gets only its own settings, since the lesson's C or n_estimators may belong to another algorithm."""
    own = {name: settings[name] for name in ("seed", "n_neighbors")}
    return LEARNERS[settings["learner"]].make(task_of(data), own)
