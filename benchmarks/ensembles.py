"""100 members with every step's surface, against scikit-learn: python -m benchmarks.ensembles"""

from collections.abc import Callable, Iterator
from functools import partial
from time import process_time
from timeit import repeat
from typing import Any

import numpy as np
from sklearn import ensemble
from sklearn.datasets import make_moons

from algorithms.adaboost import AdaBoostClassifier
from algorithms.bagging import BaggingClassifier, RandomForestClassifier, RandomForestRegressor
from algorithms.base import Array
from algorithms.gradient_boosting import GradientBoostingClassifier, GradientBoostingRegressor

XS, YS = np.linspace(-2, 3, 100), np.linspace(-1.5, 2, 100)
GRID = np.stack(np.meshgrid(XS, YS), axis=-1).reshape(-1, 2)
Surfaces = Callable[[Any, Array, Array], Iterator[Array]]


def our_bag(algorithm: Any, X: Array, y: Array) -> Iterator[Array]:
    total = 0
    for size, step in enumerate(algorithm.steps(X, y), 1):
        tree = step.model.estimators_[-1].grown
        total += tree.value.take(tree.leaf_grid(XS, YS), axis=0)
        yield total / size


def their_bag(algorithm: Any, X: Array, y: Array) -> Iterator[Array]:
    total, grid = 0, GRID.astype(np.float32)
    for size, member in enumerate(algorithm.fit(X, y).estimators_, 1):
        total += getattr(member, "predict_proba", member.predict)(grid, check_input=False)
        yield total / size


def our_adaboost(algorithm: Any, X: Array, y: Array) -> Iterator[Array]:
    votes, total = 0, 0
    for step in algorithm.steps(X, y):
        if step.phase == "vote":
            votes += step.voter.votes_by_node().take(step.voter.member.grown.leaf_grid(XS, YS), axis=0)
            total += step.voter.alpha
            yield votes / total


def our_boosting(algorithm: Any, X: Array, y: Array) -> Iterator[Array]:
    for step in algorithm.steps(X, y):
        if step.phase == "start":
            raw = step.model.init_[:, None, None]
        elif step.phase == "sum":
            values = [tree.value.take(tree.leaf_grid(XS, YS)) for tree in step.round.trees]
            raw = raw + algorithm.learning_rate * np.array(values)
            yield raw


def their_stages(algorithm: Any, X: Array, y: Array) -> Iterator[Array]:
    model = algorithm.fit(X, y)
    return getattr(model, "staged_decision_function", model.staged_predict)(GRID)


def seconds(surfaces: Surfaces, algorithm: Any, X: Array, y: Array) -> float:
    run = partial(surfaces, algorithm(n_estimators=100, random_state=0), X, y)
    return min(repeat(lambda: sum(1 for _ in run()), timer=process_time, number=1, repeat=3))


def main() -> None:
    for n_rows in (300, 5000):
        X, two = make_moons(n_rows, noise=0.3, random_state=0)
        numbers = np.sin(2 * X[:, 0]) + X[:, 1] + np.random.default_rng(0).normal(0, 0.3, n_rows)
        targets = {"2 classes": two, "3 classes": np.digitize(numbers, [0, 1]), "numbers": numbers}
        for ours, target, our_surfaces, their_surfaces in (
            (AdaBoostClassifier, "2 classes", our_adaboost, their_stages),
            (BaggingClassifier, "2 classes", our_bag, their_bag),
            (RandomForestClassifier, "2 classes", our_bag, their_bag),
            (RandomForestRegressor, "numbers", our_bag, their_bag),
            (GradientBoostingRegressor, "numbers", our_boosting, their_stages),
            (GradientBoostingClassifier, "2 classes", our_boosting, their_stages),
            (GradientBoostingClassifier, "3 classes", our_boosting, their_stages),
        ):
            theirs, y = getattr(ensemble, ours.__name__), targets[target]
            ratio = seconds(their_surfaces, theirs, X, y) / seconds(our_surfaces, ours, X, y)
            print(f"{ours.__name__:28}{target:11}{n_rows:5} rows  {ratio:5.1f}x scikit-learn's speed")


if __name__ == "__main__":
    main()
