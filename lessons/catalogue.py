"""Every lesson, by topic, in the suggested order."""

from importlib import import_module
from typing import Any

from locales import later

from .kit import Lesson

_MODULES = {
    later("Linear models"): ["linear_regression", "gradient_descent", "logistic_regression"],
    later("Neighbours and Bayes"): ["knn", "maximum_likelihood", "naive_bayes"],
    later("Trees and ensembles"): [
        "decision_tree", "regression_tree", "voting", "random_forest", "adaboost", "gradient_boosting",
    ],
    later("Without labels"): ["k_means", "pca"],
    later("Judging"): ["metrics", "cross_validation", "grid_search", "feature_selection", "workflow"],
}  # fmt: skip

TOPICS: dict[str, list[Lesson[Any]]] = {
    topic: [import_module(f".{name}", __package__).LESSON for name in names] for topic, names in _MODULES.items()
}
LESSONS = {lesson.id: lesson for lessons in TOPICS.values() for lesson in lessons}
