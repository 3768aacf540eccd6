"""Single trees, and ensembles of 100 members with the surface after each."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn import ensemble, tree

import algorithms
from algorithms.base import Array

from .case import POINTS, XS, YS, Case, Race, bands, drain, moons, wave, wide, wide_numbers

DEPTH, MEMBERS = 6, 100
Surfaces = Callable[[Any, Array, Array], Iterator[Array]]


def growing(name: str, X: Array, y: Array) -> Race:
    ours, theirs = getattr(algorithms, name), getattr(tree, name)
    return Race(
        lambda: drain(ours(max_depth=DEPTH).steps(X, y)),
        [lambda: drain(theirs(max_depth=depth).fit(X, y) for depth in range(1, DEPTH + 1))],
    )


def pruning(X: Array, y: Array) -> Race:
    def theirs() -> None:
        alphas = tree.DecisionTreeClassifier(max_depth=DEPTH).cost_complexity_pruning_path(X, y).ccp_alphas.clip(0)
        drain(tree.DecisionTreeClassifier(max_depth=DEPTH, ccp_alpha=alpha).fit(X, y) for alpha in alphas)

    ours = algorithms.DecisionTreeClassifier(max_depth=DEPTH, ccp_alpha=np.inf)
    return Race(lambda: drain(ours.steps(X, y)), [theirs])


def our_bag(algorithm: Any, X: Array, y: Array) -> Iterator[Array]:
    total = 0
    for size, step in enumerate(algorithm.steps(X, y), 1):
        grown = step.model.estimators_[-1].grown
        total += grown.value.take(grown.leaf_grid(XS, YS), axis=0)
        yield total / size


def their_bag(algorithm: Any, X: Array, y: Array) -> Iterator[Array]:
    total, points = 0, POINTS.astype(np.float32)
    for size, member in enumerate(algorithm.fit(X, y).estimators_, 1):
        total += getattr(member, "predict_proba", member.predict)(points, check_input=False)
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
            raw = step.model.init_[:, None].repeat(len(POINTS), axis=1)
        elif step.phase == "sum":
            for output, grown in enumerate(step.round.trees):
                raw[output] += (algorithm.learning_rate * grown.value).take(grown.leaf_grid(XS, YS).ravel())
            yield raw.copy()


def their_stages(algorithm: Any, X: Array, y: Array) -> Iterator[Array]:
    model = algorithm.fit(X, y)
    return getattr(model, "staged_decision_function", model.staged_predict)(POINTS)


def members(name: str, our_surfaces: Surfaces, X: Array, y: Array) -> Race:
    ours, theirs = (getattr(home, name)(n_estimators=MEMBERS) for home in (algorithms, ensemble))
    their_surfaces = their_bag if our_surfaces is our_bag else their_stages
    return Race(lambda: drain(our_surfaces(ours, X, y)), [lambda: drain(their_surfaces(theirs, X, y))])


DEPTHS, EACH, STAGED = "a refit at each depth", "one fit, each tree's surface", "one fit, `staged_*`"
CASES = [
    Case("Decision tree, depth 6", DEPTHS, moons, partial(growing, "DecisionTreeClassifier")),
    Case("Decision tree, 13 features", DEPTHS, wide, partial(growing, "DecisionTreeClassifier")),
    Case("Regression tree, depth 6", DEPTHS, wave, partial(growing, "DecisionTreeRegressor")),
    Case("Regression tree, 13 features", DEPTHS, wide_numbers, partial(growing, "DecisionTreeRegressor")),
    Case("Pruning, every tree of the α path", "a refit at each α", moons, pruning),
    *(
        Case(f"{title}, 100 surfaces", rival, data, partial(members, name, surfaces))
        for title, rival, data, name, surfaces in (
            ("Bagging", EACH, moons, "BaggingClassifier", our_bag),
            ("Random forest", EACH, moons, "RandomForestClassifier", our_bag),
            ("Random forest of numbers", EACH, wave, "RandomForestRegressor", our_bag),
            ("AdaBoost", STAGED, moons, "AdaBoostClassifier", our_adaboost),
            ("Gradient boosting of numbers", STAGED, wave, "GradientBoostingRegressor", our_boosting),
            ("Gradient boosting of 2 classes", STAGED, moons, "GradientBoostingClassifier", our_boosting),
            ("Gradient boosting of 3 classes", STAGED, bands, "GradientBoostingClassifier", our_boosting),
        )
    ),
]
