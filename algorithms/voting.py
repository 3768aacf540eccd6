"""Voting: fit different learners to the same rows, and let them vote.

    share of class k at x = Σₘ wₘ(x) · voteₘ(k | x),  with Σₘ wₘ(x) = 1

Weights that are learnt come from validation rows, on which no voter has trained.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import isqrt

import numpy as np
from numpy.typing import ArrayLike

from .base import Algorithm, Array, Classifier, Snapshot, Step, as_classes, as_matrix, require
from .ensemble import say, set_aside, vote
from .nearest import nearest_rows

LEARNT_WEIGHTS = ("best", "skill", "local")


@dataclass(frozen=True)
class VotingClassifier(Algorithm["Committee"]):
    """`estimators` are (name, algorithm) pairs. A "hard" vote goes to one class; a "soft" one is shared out by the
    voter's probabilities, if it has any.

    `weights` is None for one vote each, a number for each voter, or a way to learn them: "best" trusts the most
    accurate voter alone, "skill" weighs each by the log-odds of its being right, and "local" does so near each point.
    Only those three set `validation_fraction` of the rows aside.
    """

    estimators: Sequence[tuple[str, Algorithm[Classifier]]]
    voting: str = "hard"
    weights: Sequence[float] | str | None = None
    validation_fraction: float = 0.25
    random_state: int | None = 0

    def steps(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator["VotingStep"]:
        """A step as each voter joins, with one vote each, and a last step that weighs them."""
        X = as_matrix(X)
        classes, codes = as_classes(y, len(X))
        self._check()
        aside = np.zeros(len(X), dtype=bool)
        if isinstance(self.weights, str):
            aside = set_aside(codes, self.validation_fraction, np.random.default_rng(self.random_state))

        voters: tuple[Classifier, ...] = ()
        for name, learner in self.estimators:
            voters += (learner.fit(X[~aside], classes[codes[~aside]]),)
            require(isinstance(voters[-1], Classifier), f"{name} cannot vote: it is not a classifier.")
            equals = Committee(classes, X.shape[1], voters, self.voting, Fixed(np.ones(len(voters))))
            yield VotingStep(model=equals, validation=aside)

        record, trust = None, equals.trust
        if isinstance(self.weights, str):
            right = np.transpose([voter.predict(X[aside]) == classes[codes[aside]] for voter in voters])
            record = TrackRecord(X[aside], right, len(classes))
            trust = record.trust(self.weights)
        elif self.weights is not None:
            trust = Fixed(np.array(self.weights, dtype=float))
        model = Committee(classes, X.shape[1], voters, self.voting, trust)
        yield VotingStep(model=model, validation=aside, record=record, stopped="weighed")

    def _check(self) -> None:
        require(len(self.estimators), "estimators must hold at least one (name, algorithm) pair.")
        require(self.voting in ("hard", "soft"), 'voting must be "hard" or "soft".')
        if isinstance(self.weights, str):
            require(self.weights in LEARNT_WEIGHTS, f"weights must be None, numbers, or one of {LEARNT_WEIGHTS}.")
        elif self.weights is not None:
            given = np.array(self.weights, dtype=float)
            require(given.shape == (len(self.estimators),), "weights must hold one number for each estimator.")
            require(given.min() >= 0 and 0 < given.sum() < np.inf, "weights must be finite, 0 or more, and not all 0.")


@dataclass(frozen=True, eq=False)
class Fixed(Snapshot):
    """The same weights everywhere."""

    weights: Array

    def __call__(self, X: Array) -> Array:
        return np.broadcast_to(self.weights, (len(X), len(self.weights)))


@dataclass(frozen=True, eq=False)
class TrackRecord(Snapshot):
    """Which voter was right on which validation row."""

    X: Array
    right: Array  # (validation rows, voters)
    n_classes: int

    @property
    def accuracy(self) -> Array:
        return self.right.mean(axis=0)

    @property
    def smoothed_accuracy(self) -> Array:
        """With half a hit and half a miss added, so that a clean record does not earn an infinite weight."""
        return (self.right.sum(axis=0) + 0.5) / (len(self.right) + 1)

    @property
    def n_neighbors(self) -> int:
        return isqrt(len(self.X))

    def trust(self, rule: str) -> Callable[[Array], Array]:
        """From (rows, features) to (rows, voters) weights, by one of `LEARNT_WEIGHTS`."""
        if rule == "best":
            return Fixed(np.eye(len(self.accuracy))[self.accuracy.argmax()])
        return Fixed(self._skill(self.smoothed_accuracy)) if rule == "skill" else self._local_skill

    def _local_skill(self, X: Array) -> Array:
        """Skill on the nearest validation rows. The whole record counts as one more row, and so settles ties."""
        hits = np.empty((len(X), self.right.shape[1]))
        for block, _, nearest in nearest_rows(X, self.X, self.n_neighbors, p=2):
            hits[block] = self.right[nearest].sum(axis=1)
        return self._skill((hits + self.smoothed_accuracy) / (self.n_neighbors + 1))

    def _skill(self, accuracy: Array) -> Array:
        """A voter no better than chance gets no say. Where none is better, all get the same."""
        weights = say(1 - accuracy, max(self.n_classes, 2)).round(12).clip(min=0)
        return np.where(weights.any(axis=-1, keepdims=True), weights, 1)


@dataclass(frozen=True, eq=False)
class Committee(Classifier):
    classes_: Array
    n_features_in_: int
    estimators_: tuple[Classifier, ...]
    voting: str
    trust: Callable[[Array], Array]

    def ballots(self, X: ArrayLike) -> Array:
        """(voters, rows, classes)"""
        return np.array([vote(voter, X, self.classes_, self.voting == "soft") for voter in self.estimators_])

    def weights_at(self, X: ArrayLike) -> Array:
        """(rows, voters), each row summing to 1."""
        weights = self.trust(as_matrix(X))
        return weights / weights.sum(axis=1, keepdims=True)

    def predict_proba(self, X: ArrayLike) -> Array:
        """Each class's share of the vote."""
        return count(self.ballots(X), self.weights_at(X))

    def class_scores(self, X: ArrayLike) -> Array:
        return self.predict_proba(X)


def count(ballots: Array, weights: Array) -> Array:
    """(rows, classes) shares of the vote, rounded so that a tie is not settled by the order of adding."""
    return np.einsum("mrk,rm->rk", ballots, weights).round(12)


@dataclass(frozen=True, kw_only=True, eq=False)
class VotingStep(Step[Committee]):
    validation: Array  # a mask of the rows set aside
    record: TrackRecord | None = None  # on the last step, if weights are learnt
