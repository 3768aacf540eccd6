"""What a split tries to lower. A criterion gives each row a few statistics, and prices any group by their sums.

    gain of a split = cost(node) − Σ cost(branch)

Statistics, and their sums, are a sequence of arrays: one for each statistic.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..base import Array
from .rows import Level

# A branch lighter than this share of its node is lost in rounding. Adding it keeps 0 / 0 away.
LIGHTEST = 1e-16

Sums = Sequence[Array] | Array


class Summary(NamedTuple):
    """Each node's total weight, its prediction, and its impurity, which is 0 when nothing is left to learn."""

    weight: Array
    value: Array
    impurity: Array

    def only(self, nodes: Array) -> "Summary":
        if len(nodes) == len(self.weight):
            return self
        return Summary(self.weight[nodes], self.value[nodes], self.impurity[nodes])


class Criterion(ABC):
    min_child_weight: float = 0.0  # the least sum of the first statistic that a branch may have

    @abstractmethod
    def summarise(self, level: Level) -> Summary: ...

    @abstractmethod
    def statistics(self, level: Level, nodes: Summary) -> Sums:
        """(statistics, entries)"""

    @abstractmethod
    def cost(self, sums: Sums) -> Array:
        """A group's share of the node times its impurity, give or take a term that no split changes."""


@dataclass(frozen=True)
class ClassImpurity(Criterion):
    """y holds class numbers. The sums are each class's share of the node's weight."""

    n_classes: int

    def summarise(self, level: Level) -> Summary:
        cells = level.y * level.n_nodes + level.node
        counts = np.bincount(cells, level.weight, self.n_classes * level.n_nodes).reshape(self.n_classes, -1)
        weight = counts.sum(axis=0)
        p = counts / weight
        return Summary(weight, p.T, self.cost(p))

    def statistics(self, level: Level, nodes: Summary) -> Sums:
        share = level.weight / nodes.weight.take(level.node)
        if self.n_classes == 2:
            second = share * level.y
            return share - second, second
        return (level.y == np.arange(self.n_classes)[:, None]) * share


class Gini(ClassImpurity):
    """1 − Σ p²"""

    def cost(self, sums: Sums) -> Array:
        # 1 − Σ p² is 2 Σ p_j p_k over the pairs j < k, which needs no subtraction and so keeps its digits.
        if self.n_classes == 1:
            return np.zeros_like(sums[0])
        share, pairs = sums[0] + sums[1], sums[0] * sums[1]
        for of_class in sums[2:]:
            pairs += share * of_class
            share += of_class
        share += LIGHTEST
        pairs /= share
        return pairs + pairs


class Entropy(ClassImpurity):
    """−Σ p log₂ p"""

    def cost(self, sums: Sums) -> Array:
        shares = np.asarray(sums)
        return information(shares).sum(axis=0) - information(shares.sum(axis=0))


class Misclassification(ClassImpurity):
    """1 − max p: the weighted error of predicting the majority."""

    def cost(self, sums: Sums) -> Array:
        shares = np.asarray(sums)
        return shares.sum(axis=0) - shares.max(axis=0)


CLASS_CRITERIA: dict[str, type[ClassImpurity]] = {"gini": Gini, "entropy": Entropy, "error": Misclassification}


def information(p: Array) -> Array:
    """−p log₂ p, which is 0 at p = 0."""
    return -p * np.log2(np.maximum(p, 1e-300))


class SquaredError(Criterion):
    """The mean of (y − ȳ)². With residuals r = y − ȳ, a group's squared error is Σ wr² − (Σ wr)² / Σ w."""

    def summarise(self, level: Level) -> Summary:
        node, y, w = level.node, level.y, level.weight
        weight = level.total(w)
        # Measuring from one of the node's own rows keeps digits, and makes the impurity of equal values exactly 0.
        origin = np.empty(len(weight))
        origin[node] = y
        offset = y - origin.take(node)
        mean = level.total(w * offset) / weight
        offset -= mean.take(node)
        return Summary(weight, origin + mean, level.total(w * np.square(offset)) / weight)

    def statistics(self, level: Level, nodes: Summary) -> Sums:
        share = level.weight / nodes.weight.take(level.node)
        return share, share * (level.y - nodes.value.take(level.node))

    def cost(self, sums: Sums) -> Array:
        cost = np.square(sums[1])
        cost /= -LIGHTEST - sums[0]
        return cost


@dataclass(frozen=True)
class SecondOrder(Criterion):
    """XGBoost's: y holds the gradients g, and the weights are the hessians h. A leaf predicts −G / (H + λ).

    The gain is G_L²/(H_L + λ) + G_R²/(H_R + λ) − G²/(H + λ), as in the library. The paper has half of it.
    """

    reg_lambda: float = 1.0
    min_child_weight: float = 1.0

    def summarise(self, level: Level) -> Summary:
        H, G = level.total(level.weight), level.total(level.y)
        return Summary(H, -G / (H + self.reg_lambda), level.total(level.y * level.y))

    def statistics(self, level: Level, nodes: Summary) -> Sums:
        return level.weight, level.y

    def cost(self, sums: Sums) -> Array:
        H, G = sums[0], sums[1]
        return np.square(G) / (-self.reg_lambda - LIGHTEST - H)
