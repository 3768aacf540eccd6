"""The learners that a lesson about any learner can take: for voting, cross-validation, searching and so on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import algorithms as ours
from algorithms.base import Algorithm
from datasets import Dataset
from locales import later

from .kit import (
    Choice,
    Number,
    Settings,
    ladder,
)


@dataclass(frozen=True, eq=False)
class Learner:
    """`algorithms` has one for "classes", "numbers" or both; all want scaled features with no gaps or categories.

    `tunable` are the settings worth varying, the most telling first.
    """

    title: str
    algorithms: Mapping[str, Algorithm[Any]]
    tunable: Sequence[Number]

    def make(self, task: str, settings: Settings) -> Algorithm[Any]:
        """The algorithm for the task, with the seed and those of the tunable settings that are given."""
        algorithm: Any = self.algorithms[task]
        chosen = {setting.name: settings.get(setting.name, setting.default) for setting in self.tunable}
        if any(field.name == "random_state" for field in fields(algorithm)):
            chosen["random_state"] = settings.get("seed", 0)
        return replace(algorithm, **chosen)


def _number(name: str, label: str, default: float, stops: Sequence[float]) -> Number:
    return Number(name, label, "", default, stops)


C = _number("C", later("C"), 1.0, ladder(1e-3, 1e3, (1,)))
DEGREE = _number("degree", later("Polynomial degree"), 1, (1, 2, 3, 4, 6, 9, 12))
DEPTH = _number("max_depth", later("Greatest depth"), 4, (1, 2, 3, 4, 6, 8, 12))
LEAF = _number("min_samples_leaf", later("Fewest rows in a leaf"), 1, (1, 2, 5, 10, 20))
MEMBERS = _number("n_estimators", later("Members"), 30, (1, 3, 10, 30, 100))
RATE = _number("learning_rate", later("Learning rate"), 0.3, ladder(0.01, 1))

# Each has the id of its own lesson.
LEARNERS = {
    "logistic-regression": Learner(
        later("Logistic regression"),
        {"classes": ours.LogisticRegression(max_iter=2000, tol=1e-7, scale_terms=True)},
        [C, DEGREE],
    ),
    "linear-regression": Learner(
        later("Linear regression"),
        {"numbers": ours.LinearRegression(solver="normal", scale_terms=True)},
        [DEGREE, _number("alpha", later("Penalty strength"), 0.0, (0.0, *ladder(1e-4, 10, (1,))))],
    ),
    "decision-tree": Learner(
        later("Decision tree"),
        {"classes": ours.DecisionTreeClassifier(), "numbers": ours.DecisionTreeRegressor()},
        [DEPTH, LEAF],
    ),
    "knn": Learner(
        later("Nearest neighbours"),
        {"classes": ours.KNeighborsClassifier()},
        [_number("n_neighbors", later("Neighbours"), 5, (1, 2, 3, 5, 9, 15, 25, 51))],
    ),
    "svm": Learner(
        later("Support vector machine"),
        {"classes": ours.SVC(max_iter=20_000)},
        [_number("gamma", later("γ"), 0.3, ladder(0.003, 100)), C],
    ),
    "naive-bayes": Learner(
        later("Naive Bayes"),
        {"classes": ours.GaussianNB()},
        [_number("var_smoothing", later("Added variance"), 1e-9, (1e-9, 1e-3, 0.01, 0.1, 1.0, 10.0))],
    ),
    "perceptron": Learner(
        later("Perceptron"),
        {"classes": ours.Perceptron()},
        [_number("max_iter", later("Most passes"), 20, (1, 2, 5, 10, 20, 50))],
    ),
    "random-forest": Learner(
        later("Random forest"),
        {"classes": ours.RandomForestClassifier(), "numbers": ours.RandomForestRegressor()},
        [replace(DEPTH, default=8), MEMBERS],
    ),
    "adaboost": Learner(
        later("AdaBoost"), {"classes": ours.AdaBoostClassifier()}, [MEMBERS, replace(RATE, default=1.0)]
    ),
    "gradient-boosting": Learner(
        later("Gradient boosting"),
        {"classes": ours.GradientBoostingClassifier(), "numbers": ours.GradientBoostingRegressor()},
        [MEMBERS, RATE, replace(DEPTH, default=2)],
    ),
}


def task_of(data: Dataset) -> str:
    return "classes" if data.classes else "numbers"


def fitting(task: str) -> dict[str, Learner]:
    return {id: learner for id, learner in LEARNERS.items() if task in learner.algorithms}


def learner_choice(task: str, preferred: str = "") -> Choice:
    """For `more_settings`, since what fits depends on the target."""
    options = {id: learner.title for id, learner in fitting(task).items()}
    default = preferred if preferred in options else next(iter(options))
    return Choice("learner", later("Learner"), later("The algorithm that is fitted."), default, options)


def as_scikit_learn(algorithm: Any) -> Any:
    """scikit-learn's estimator of the same name and settings. It stands alone, so a twin may take it as an argument."""
    from sklearn.linear_model import LogisticRegression, Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PolynomialFeatures, StandardScaler
    from sklearn.utils import all_estimators

    class MeanRidge(Ridge):
        """Our alpha is set against the mean squared error, and Ridge's against the sum."""

        def fit(self, X: Any, y: Any) -> Any:
            self.__dict__.update(vars(Ridge(self.alpha * len(X), solver="svd").fit(X, y)), alpha=self.alpha)
            return self

    name = type(algorithm).__name__
    if name in ("LinearRegression", "LogisticRegression"):
        last = MeanRidge(algorithm.alpha) if "Linear" in name else LogisticRegression(C=algorithm.C, max_iter=5000)
        return make_pipeline(PolynomialFeatures(algorithm.degree, include_bias=False), StandardScaler(), last)
    estimator = dict(all_estimators())[name]()
    return estimator.set_params(
        **{key: value for key, value in vars(algorithm).items() if key in estimator.get_params()}
    )
