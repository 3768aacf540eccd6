"""What the ensembles share: a growing list of members, their votes, and rows set aside for validation."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .base import Array, Classifier, require

Member = TypeVar("Member")


class Members(Sequence[Member]):
    """The first `count` items of a list that all steps of a run share, so that a step does not copy its members."""

    def __init__(self, shared: list[Member] | None = None, count: int = 0) -> None:
        self._shared, self._count = shared or [], count

    def plus(self, member: Member) -> Self:
        """These members and one more. `self` stays as it is."""
        shared = self._shared if self._count == len(self._shared) else list(self)
        shared.append(member)
        return type(self)(shared, self._count + 1)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Member]:
        return islice(self._shared, self._count)

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index] if isinstance(index, slice) else self._shared[range(self._count)[index]]


def vote(member: Classifier, X: ArrayLike, classes: Array, soft: bool) -> Array:
    """(rows, classes): one whole vote for the member's choice, or with `soft` its probabilities, if it has any.

    The member may have seen only some of the classes.
    """
    if soft and hasattr(member, "predict_proba"):
        shares = member.predict_proba(X)
    else:
        shares = np.eye(len(member.classes_)).take(member.class_scores(X).argmax(axis=1), axis=0)
    if len(member.classes_) == len(classes):
        return shares
    return shares @ (member.classes_[:, None] == classes)


def say(error: Array | float, n_classes: int) -> Any:
    """α = ½[ln((1 − ε)/ε) + ln(K − 1)]: the weight that a voter with error rate ε deserves. It is 0 at chance."""
    return 0.5 * (np.log((1 - error) / error) + np.log(n_classes - 1))


def set_aside(groups: Array, fraction: float, rng: np.random.Generator) -> Array:
    """A mask of validation rows: `fraction` of each group (class), rounded up, but never a group's last row."""
    require(0 < fraction < 1, "validation_fraction must be between 0 and 1.")
    aside = np.zeros(len(groups), dtype=bool)
    for group in np.unique(groups):
        rows = rng.permutation(np.flatnonzero(groups == group))
        aside[rows[: min(int(np.ceil(fraction * len(rows) - 1e-9)), len(rows) - 1)]] = True
    require(aside.any(), "There are too few rows to set some aside for validation.")
    return aside
