"""The same metrics of the same model's output, by scikit-learn."""

import numpy as np

from algorithms.base import Array
from datasets import Dataset
from locales import say

from ..kit import Problem, Settings, Twin, judged_rows
from .recording import Run


def twin(data: Dataset, settings: Settings, run: Run) -> Twin:
    rows = judged_rows(data)
    y = np.asarray(data.y)[rows]
    if not data.classes:
        arguments = {"y": y, "predicted": run.predicted[rows]}
        return Twin(say("MSE, MAE and R²"), fitscope_errors, scikit_learn_errors, arguments)
    if settings.get("measure") == "top-k":
        arguments = {"y": y, "scores": run.scores[rows]}
        return Twin(say("Top-k accuracy"), fitscope_top_k, scikit_learn_top_k, arguments)
    positive = int(settings["positive"])
    if not 0 < np.sum(y == positive) < len(y):
        raise Problem(say("These metrics need both positive and negative rows to judge by."))
    return Twin(
        say("Accuracy, precision, recall, F1 and both areas"),
        fitscope_ratios,
        scikit_learn_ratios,
        {"y": (y == positive) * 1, "scores": run.scores[rows, positive], "threshold": settings["threshold"]},
        say("An undefined ratio is compared as 0."),
    )


def fitscope_ratios(y: Array, scores: Array, threshold: float) -> Array:
    from algorithms.metrics import sweep_threshold

    sweep = sweep_threshold(y, scores)
    ratios = [ratio[sweep.index(threshold)] for ratio in (sweep.accuracy, sweep.precision, sweep.recall, sweep.f1)]
    return np.nan_to_num(np.array([*ratios, sweep.roc_auc, sweep.average_precision]))


def scikit_learn_ratios(y: Array, scores: Array, threshold: float) -> Array:
    from sklearn import metrics

    called = scores >= threshold
    ratios = metrics.precision_recall_fscore_support(y, called, average="binary", zero_division=0)[:3]
    areas = metrics.roc_auc_score(y, scores), metrics.average_precision_score(y, scores)
    return np.array([metrics.accuracy_score(y, called), *ratios, *areas])


def fitscope_top_k(y: Array, scores: Array) -> Array:
    from algorithms.metrics import top_k_accuracies

    return top_k_accuracies(y, scores)[:-1]


def scikit_learn_top_k(y: Array, scores: Array) -> Array:
    from sklearn.metrics import top_k_accuracy_score

    # It gives a tie to the highest class, and `predict` gives it to the lowest, so the classes are turned round.
    last = scores.shape[1] - 1
    labels = range(last + 1)
    return np.array([top_k_accuracy_score(last - y, scores[:, ::-1], k=k, labels=labels) for k in labels[1:]])


def fitscope_errors(y: Array, predicted: Array) -> Array:
    from algorithms.metrics import mean_absolute_error, mean_squared_error, r2_score

    return np.array([metric(y, predicted) for metric in (mean_squared_error, mean_absolute_error, r2_score)])


def scikit_learn_errors(y: Array, predicted: Array) -> Array:
    from sklearn.metrics import mean_absolute_error, mean_squared_error, r2_score

    return np.array([metric(y, predicted) for metric in (mean_squared_error, mean_absolute_error, r2_score)])
