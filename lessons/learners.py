"""The learners that a lesson about any learner can take: for voting, cross-validation, searching and so on."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import algorithms as ours
from algorithms.base import Algorithm
from algorithms.newton import NewtonLogisticRegression
from datasets import Dataset
from locales import later

from .kit import Choice, Number, Settings, ladder


@dataclass(frozen=True, eq=False)
class Learner:
    """`algorithms` has one for "classes", "numbers" or both; all want scaled features with no gaps or categories.

    `tunable` are the settings worth varying, the most telling first. With `logits`, the model's `class_scores` are
    unbounded; otherwise they are shares.
    """

    title: str
    algorithms: Mapping[str, Algorithm[Any]]
    tunable: Sequence[Number]
    logits: bool = False

    def make(self, task: str, settings: Settings) -> Algorithm[Any]:
        """The algorithm for the task, with the seed and those of the tunable settings that are given."""
        algorithm: Any = self.algorithms[task]
        chosen = {setting.name: settings.get(setting.name, setting.default) for setting in self.tunable}
        if "gamma" in chosen:
            chosen["gamma"] = settings.get("gamma", "scale")  # No one number suits both 2 features and 60.
        if any(field.name == "random_state" for field in fields(algorithm)):
            chosen["random_state"] = settings.get("seed", 0)
        return replace(algorithm, **chosen)

    def tunable_for(self, data: Dataset) -> list[Number]:
        """`tunable`, with γ starting near 1 / the number of features."""
        gamma = min(GAMMA.stops, key=lambda stop: abs(math.log(stop * data.X.shape[1])))
        return [replace(setting, default=gamma) if setting is GAMMA else setting for setting in self.tunable]


# fmt: off
C = Number("C", later("C"), later("A smaller C is a stronger penalty."), 1.0, ladder(1e-3, 1e3, (1,)))
ALPHA = Number("alpha", later("Penalty strength"), later("Holds the weights closer to 0."), 0.0,
               (0.0, *ladder(1e-4, 10, (1,))))
DEGREE = Number("degree", later("Polynomial degree"), later("A higher degree can bend more."), 1,
                (1, 2, 3, 4, 6, 9, 12))
DEPTH = Number("max_depth", later("Greatest depth"), later("The most questions on the way to a leaf."), 4,
               (1, 2, 3, 4, 6, 8, 12))
LEAF = Number("min_samples_leaf", later("Fewest rows in a leaf"), later("Larger leaves follow noise less."), 1,
              (1, 2, 5, 10, 20))
NEIGHBORS = Number("n_neighbors", later("Neighbours"), later("How many of the nearest rows vote."), 5,
                   (1, 2, 3, 5, 9, 15, 25, 51))
GAMMA = Number("gamma", later("γ"), later("A larger γ shortens each row's reach."), 0.3,
               ladder(0.001, 100))
SMOOTHING = Number("var_smoothing", later("Added variance"), later("Widens every class's bell curves."), 1e-9,
                   (1e-9, 1e-3, 0.01, 0.1, 1.0, 10.0))
PASSES = Number("max_iter", later("Most passes"), later("How often it may go through the rows."), 20,
                (1, 2, 5, 10, 20, 50))
MEMBERS = Number("n_estimators", later("Members"), later("How many trees are combined."), 30, (1, 3, 10, 30, 100))
RATE = Number("learning_rate", later("Learning rate"), later("How much each new tree counts."), 0.3, ladder(0.01, 1))
# fmt: on

# Each has the id of its own lesson.
LEARNERS = {
    "logistic-regression": Learner(
        later("Logistic regression"), {"classes": NewtonLogisticRegression()}, [C, DEGREE], logits=True
    ),
    "linear-regression": Learner(
        later("Linear regression"),
        {"numbers": ours.LinearRegression(solver="normal", scale_terms=True)},
        [DEGREE, ALPHA],
    ),
    "decision-tree": Learner(
        later("Decision tree"),
        {"classes": ours.DecisionTreeClassifier(), "numbers": ours.DecisionTreeRegressor()},
        [DEPTH, LEAF],
    ),
    "knn": Learner(later("Nearest neighbours"), {"classes": ours.KNeighborsClassifier()}, [NEIGHBORS]),
    "svm": Learner(later("Support vector machine"), {"classes": ours.SVC(max_iter=20_000)}, [GAMMA, C], logits=True),
    "naive-bayes": Learner(later("Naive Bayes"), {"classes": ours.GaussianNB()}, [SMOOTHING], logits=True),
    "perceptron": Learner(later("Perceptron"), {"classes": ours.Perceptron()}, [PASSES], logits=True),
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
    from sklearn import dummy, ensemble, linear_model, naive_bayes, neighbors, svm, tree
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PolynomialFeatures, StandardScaler

    class MeanRidge(linear_model.Ridge):
        """Our alpha is set against the mean squared error, and Ridge's against the sum."""

        def fit(self, X: Any, y: Any) -> Any:
            fitted = linear_model.Ridge(self.alpha * len(X), solver="svd").fit(X, y)
            self.__dict__.update(vars(fitted), alpha=self.alpha)
            return self

    name = type(algorithm).__name__
    if name.endswith("Regression"):
        if name == "LinearRegression":
            last = MeanRidge(algorithm.alpha) if algorithm.alpha else linear_model.LinearRegression(tol=1e-14)
        else:
            last = linear_model.LogisticRegression(C=algorithm.C, solver="newton-cg", tol=1e-8, max_iter=1000)
        return make_pipeline(PolynomialFeatures(algorithm.degree, include_bias=False), StandardScaler(), last)
    homes = dummy, ensemble, linear_model, naive_bayes, neighbors, svm, tree
    estimator = next(getattr(home, name) for home in homes if hasattr(home, name))()
    shared = {key: value for key, value in vars(algorithm).items() if key in estimator.get_params()}
    return estimator.set_params(**shared)
