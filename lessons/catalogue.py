"""Every lesson, by topic, in the suggested order."""

from importlib import import_module
from typing import Any

from locales import later

from .kit import Lesson

_MODULES = {
    later("Linear"): ["linear_regression", "gradient_descent", "logistic_regression"],
    later("Geometry"): ["perceptron", "svm", "kernel_trick", "knn"],
    later("Probability"): ["maximum_likelihood", "naive_bayes"],
    later("Trees"): ["decision_tree", "regression_tree"],
    later("Ensembles"): ["voting", "random_forest", "adaboost", "gradient_boosting"],
    later("Unsupervised"): ["k_means", "pca"],
    later("Judging"): ["metrics", "cross_validation", "grid_search", "feature_selection", "workflow"],
}

TOPICS: dict[str, list[Lesson[Any]]] = {
    topic: [import_module(f".{name}", __package__).LESSON for name in names] for topic, names in _MODULES.items()
}
LESSONS = {lesson.id: lesson for lessons in TOPICS.values() for lesson in lessons}
