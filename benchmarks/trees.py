"""Every step of a depth-6 tree against scikit-learn refitted at each depth: python -m benchmarks.trees"""

from collections.abc import Callable
from time import process_time
from timeit import repeat
from typing import Any

import numpy as np
from sklearn import tree as sk
from threadpoolctl import threadpool_limits

from algorithms.base import Array
from algorithms.tree import DecisionTreeClassifier, DecisionTreeRegressor

DEPTH = 6


def ratio(theirs: Callable[[], object], ours: Callable[[], object]) -> float:
    slow, fast = (min(repeat(work, timer=process_time, number=1, repeat=5)) for work in (theirs, ours))
    return slow / fast


def compare(ours: Any, theirs: Any, X: Array, y: Array) -> str:
    steps = ratio(
        lambda: [theirs(max_depth=depth).fit(X, y) for depth in range(1, DEPTH + 1)],
        lambda: list(ours(max_depth=DEPTH).steps(X, y)),
    )
    alphas = theirs(max_depth=DEPTH).cost_complexity_pruning_path(X, y).ccp_alphas.clip(0)
    pruning = ratio(
        lambda: [theirs(max_depth=DEPTH, ccp_alpha=alpha).fit(X, y) for alpha in alphas],
        lambda: list(ours(max_depth=DEPTH, ccp_alpha=np.inf).steps(X, y)),
    )
    return f"growing {steps:4.1f}x, every tree of the α path {pruning:5.1f}x"


def main() -> None:
    rng = np.random.default_rng()
    with threadpool_limits(1):
        for rows in 300, 5000:
            for features in 2, 10:
                X = rng.normal(size=(rows, features))
                y = np.sin(2 * X[:, 0]) + X[:, 1] + rng.normal(0, 0.5, rows)
                size = f"{rows:>5,} rows, {features:>2} features"
                print(
                    f"decision tree,   {size}: {compare(DecisionTreeClassifier, sk.DecisionTreeClassifier, X, y > 0)}"
                )
                print(f"regression tree, {size}: {compare(DecisionTreeRegressor, sk.DecisionTreeRegressor, X, y)}")


if __name__ == "__main__":
    main()
