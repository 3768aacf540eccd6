"""The same cut in scikit-learn, from the kernel alone."""

from typing import Any

import numpy as np

from algorithms.base import Array
from datasets import Dataset
from locales import say

from ..kit import Settings, Twin
from .recording import Run, two_by_two


def with_the_lift(algorithm: Any, X: Array, lifted: Array, y: Array, lift: str) -> Array:
    return algorithm.fit(lifted, y).decision_function(lifted)


def with_the_kernel_alone(algorithm: Any, X: Array, lifted: Array, y: Array, lift: str) -> Array:
    from sklearn.svm import SVC

    squares, products = np.square(X).sum(axis=1), X.prod(axis=1)
    gram = {
        "paraboloid": lambda: X @ X.T + np.outer(squares, squares),
        "saddle": lambda: X @ X.T + np.outer(products, products),
        "cone": lambda: (X @ X.T) ** 2,
        "quadratic": lambda: (X @ X.T + algorithm.coef0) ** 2,
        "rbf": lambda: np.exp(-algorithm.gamma * (squares[:, None] - 2 * X @ X.T + squares)),
    }[lift]()
    return SVC(C=algorithm.C, kernel="precomputed", tol=algorithm.tol).fit(gram, y).decision_function(gram)


def twin(data: Dataset, settings: Settings, run: Run) -> Twin:
    data = two_by_two(data, settings)
    X = run.scaler.transform(data.X_train)
    arguments = {"algorithm": run.algorithm, "X": X, "lifted": run.model.X, "y": data.y_train, "lift": run.lift}
    remark = say("scikit-learn is given only the Gram matrix, and never sees a lifted row.")
    return Twin(say("Decision function"), with_the_lift, with_the_kernel_alone, arguments, remark)
