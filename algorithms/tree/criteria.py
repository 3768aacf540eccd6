"""What a split tries to lower. A criterion gives each row a few statistics, and prices any group by their sums.

    gain of a split = cost(node) − Σ cost(branch)

Sums have the statistics along their first axis.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..base import Array
from .rows import ROUNDING, Level

# A branch lighter than this share of its node is lost in rounding. Adding it keeps 0 / 0 away.
LIGHTEST = 1e-16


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
    @abstractmethod
    def summarise(self, level: Level) -> Summary: ...

    @abstractmethod
    def statistics(self, level: Level, nodes: Summary) -> Array:
        """(statistics, entries)"""

    @abstractmethod
    def cost(self, sums: Array) -> Array:
        """A group's share of the node times its impurity, give or take a term that no split changes."""

    def branch_cost(self, sums: Array) -> Array:
        """The cost, or infinity if the group may not be a branch."""
        return self.cost(sums)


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

    def statistics(self, level: Level, nodes: Summary) -> Array:
        return (level.y == np.arange(self.n_classes)[:, None]) * (level.weight / nodes.weight[level.node])


class Gini(ClassImpurity):
    """1 − Σ p²"""

    def cost(self, sums: Array) -> Array:
        # 1 − Σ p² is 2 Σ p_j p_k over the pairs j < k, which needs no subtraction and so keeps its digits.
        share, pairs = sums[0].copy(), np.zeros(sums.shape[1:])
        for k in range(1, self.n_classes):
            pairs += share * sums[k]
            share += sums[k]
        return 2 * pairs / (share + LIGHTEST)


class Entropy(ClassImpurity):
    """−Σ p log₂ p"""

    def cost(self, sums: Array) -> Array:
        return information(sums).sum(axis=0) - information(sums.sum(axis=0))


class Misclassification(ClassImpurity):
    """1 − max p: the weighted error of predicting the majority."""

    def cost(self, sums: Array) -> Array:
        return sums.sum(axis=0) - sums.max(axis=0)


CLASS_CRITERIA: dict[str, type[ClassImpurity]] = {"gini": Gini, "entropy": Entropy, "error": Misclassification}


def information(p: Array) -> Array:
    """−p log₂ p, which is 0 at p = 0."""
    return -p * np.log2(np.maximum(p, 1e-300))


class SquaredError(Criterion):
    """The mean of (y − ȳ)². With residuals r = y − ȳ, a group's squared error is Σ wr² − (Σ wr)² / Σ w."""

    def summarise(self, level: Level) -> Summary:
        weight = level.total(level.weight)
        # Measuring from one of the node's own rows keeps digits, and makes the impurity of equal values exactly 0.
        origin = np.empty(level.n_nodes)
        origin[level.node] = level.y
        offset = level.y - origin[level.node]
        mean = level.total(level.weight * offset) / weight
        return Summary(weight, origin + mean, level.total(level.weight * np.square(offset - mean[level.node])) / weight)

    def statistics(self, level: Level, nodes: Summary) -> Array:
        share = level.weight / nodes.weight[level.node]
        return np.array([share, share * (level.y - nodes.value[level.node])])

    def cost(self, sums: Array) -> Array:
        return np.square(sums[1]) / (-LIGHTEST - sums[0])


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

    def statistics(self, level: Level, nodes: Summary) -> Array:
        return np.array([level.weight, level.y])

    def cost(self, sums: Array) -> Array:
        H, G = sums[0], sums[1]
        return np.square(G) / (-self.reg_lambda - LIGHTEST - H)

    def branch_cost(self, sums: Array) -> Array:
        return np.where(sums[0] < self.min_child_weight * (1 - ROUNDING), np.inf, self.cost(sums))
