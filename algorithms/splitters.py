"""Ways to deal rows into training and held-out parts. With the same seed, they deal exactly as scikit-learn's do."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sized
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike

from .base import Array, as_classes, require, require_count

Split = tuple[Array, Array]  # The numbers of the training rows, and of the held-out rows.


class Splitter(ABC):
    @abstractmethod
    def split(self, X: Sized, y: ArrayLike | None = None) -> Iterator[Split]: ...


@dataclass(frozen=True)
class KFold(Splitter):
    """Cut the rows into `n_splits` folds, and hold each out in turn."""

    n_splits: int = 5
    _: KW_ONLY
    shuffle: bool = False
    random_state: int | None = 0

    def split(self, X: Sized, y: ArrayLike | None = None) -> Iterator[Split]:
        return self.turns(len(X), y, RandomState(self.random_state))

    def turns(self, rows: int, y: ArrayLike | None, random: RandomState) -> Iterator[Split]:
        require_count("n_splits", self.n_splits, least=2)
        require(self.n_splits <= rows, f"{rows} rows are too few for {self.n_splits} folds.")
        fold_of = self.deal(rows, y, random)
        for fold in range(self.n_splits):
            yield np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)

    def deal(self, rows: int, y: ArrayLike | None, random: RandomState) -> Array:
        """Each row's fold: blocks of neighbouring rows, unless they are shuffled first."""
        blocks = np.sort(np.arange(rows) % self.n_splits)
        return blocks[np.argsort(random.permutation(rows))] if self.shuffle else blocks


@dataclass(frozen=True)
class StratifiedKFold(KFold):
    """Each fold gets its share of every class. A class with fewer rows than folds is missing from some."""

    def deal(self, rows: int, y: ArrayLike | None, random: RandomState) -> Array:
        codes = as_classes(y, rows)[1]
        require(np.bincount(codes).max() >= self.n_splits, f"No class has a row for each of {self.n_splits} folds.")
        fold_of, dealt = np.empty(rows, dtype=int), 0
        for code in np.argsort(np.unique(codes, return_index=True)[1]):  # Classes in order of first appearance.
            members = np.flatnonzero(codes == code)
            # As with cards, dealing goes on from the fold where the last class ran out.
            blocks = np.sort((dealt + np.arange(len(members))) % self.n_splits)
            fold_of[members] = random.permutation(blocks) if self.shuffle else blocks
            dealt += len(members)
        return fold_of


@dataclass(frozen=True, kw_only=True)
class RepeatedKFold(Splitter):
    """k-fold `n_repeats` times over, shuffled afresh each time."""

    n_splits: int = 5
    n_repeats: int = 10
    random_state: int | None = 0
    once: ClassVar[type[KFold]] = KFold

    def split(self, X: Sized, y: ArrayLike | None = None) -> Iterator[Split]:
        require_count("n_repeats", self.n_repeats)
        random = RandomState(self.random_state)
        for _repeat in range(self.n_repeats):
            yield from self.once(self.n_splits, shuffle=True).turns(len(X), y, random)


@dataclass(frozen=True, kw_only=True)
class RepeatedStratifiedKFold(RepeatedKFold):
    once = StratifiedKFold


@dataclass(frozen=True)
class ShuffleSplit(Splitter):
    """The holdout: a random share of the rows is held out. Each of `n_splits` draws is independent of the others."""

    n_splits: int = 10
    _: KW_ONLY
    test_size: float = 0.1
    random_state: int | None = 0

    def split(self, X: Sized, y: ArrayLike | None = None) -> Iterator[Split]:
        rows, random = len(X), RandomState(self.random_state)
        require_count("n_splits", self.n_splits)
        held = held_out(self.test_size, rows)
        for _draw in range(self.n_splits):
            yield self.draw(rows, held, y, random)

    def draw(self, rows: int, held: int, y: ArrayLike | None, random: RandomState) -> Split:
        order = random.permutation(rows)
        return order[held:], order[:held]


@dataclass(frozen=True)
class StratifiedShuffleSplit(ShuffleSplit):
    """Both parts get their share of every class, as nearly as whole rows allow."""

    def draw(self, rows: int, held: int, y: ArrayLike | None, random: RandomState) -> Split:
        codes = as_classes(y, rows)[1]
        counts = np.bincount(codes)
        trained = _apportion(counts, rows - held, random)
        tested = _apportion(counts - trained, held, random)
        orders = [random.permutation(np.flatnonzero(codes == code)) for code in range(len(counts))]
        train = np.concatenate([order[:count] for order, count in zip(orders, trained, strict=True)])
        test = np.concatenate([order[len(order) - count :] for order, count in zip(orders, tested, strict=True)])
        return random.permutation(train), random.permutation(test)


def _apportion(counts: Array, total: int, random: RandomState) -> Array:
    """Whole numbers in proportion to `counts`. What is left over goes to the largest remainders, by lot if they tie."""
    exact = counts / counts.sum() * total
    whole, remainders = exact.astype(int), exact % 1
    for remainder in np.unique(remainders)[::-1]:
        if left := total - whole.sum():
            tied = np.flatnonzero(remainders == remainder)
            whole[random.choice(tied, min(len(tied), left), replace=False)] += 1
    return whole


def held_out(test_size: float, rows: int) -> int:
    """A share of the rows, rounded up, or a whole count."""
    held = test_size if isinstance(test_size, Integral) else np.ceil(test_size * rows)
    require(0 < held < rows, f"test_size must leave some of the {rows} rows to train on, and some to score on.")
    return int(held)


def as_splits(cv: Any, X: Array, y: Array, stratify: bool) -> list[Split]:
    """From a number of folds, anything with `split`, or (training rows, held-out rows) pairs."""
    if isinstance(cv, Integral):
        cv = (StratifiedKFold if stratify else KFold)(int(cv))
    splits = [(np.array(train), np.array(test)) for train, test in (cv.split(X, y) if hasattr(cv, "split") else cv)]
    require(splits and all(len(train) and len(test) for train, test in splits), "cv must give rows to both parts.")
    return splits
