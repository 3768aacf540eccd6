"""PCA, thresholds, feature selection, cross-validation and search."""

from functools import partial
from typing import Any

from sklearn import decomposition, linear_model, metrics, model_selection, neighbors
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from algorithms import PCA, GridSearchCV, KNeighborsClassifier, L1Path, SequentialBackwardSelection, cross_validate
from algorithms.base import Array
from algorithms.metrics import sweep_threshold
from algorithms.validation import Transform
from datasets import fit_scaler
from lessons.learners import LEARNERS, as_scikit_learn, fitting

from .case import Case, Race, drain, moons, wide


def pca(X: Array, y: Array) -> Race:
    return Race(lambda: drain(PCA(2).steps(X)), [lambda: decomposition.PCA(2).fit_transform(X)])


def thresholds(X: Array, y: Array) -> Race:
    def ours() -> object:
        sweep = sweep_threshold(y == 1, X[:, 0])
        return sweep.accuracy, sweep.f1, sweep.roc_auc, sweep.average_precision

    return Race(ours, [lambda: metrics.confusion_matrix_at_thresholds(y == 1, X[:, 0])])


def l1_path(X: Array, y: Array) -> Race:
    path, liblinear = L1Path(penalize_intercept=True), linear_model.LogisticRegression(l1_ratio=1, solver="liblinear")
    sampled = path.Cs[2::5]
    return Race(
        lambda: drain(path.steps(X, y)),
        [lambda: drain(liblinear.set_params(C=C).fit(X, y == k) for C in sampled for k in set(y))],
        len(sampled) / len(path.Cs),
    )


def backward_selection(X: Array, y: Array) -> Race:
    ours = SequentialBackwardSelection(KNeighborsClassifier(2))
    cv = model_selection.ShuffleSplit(1, test_size=ours.test_size, random_state=ours.random_state)
    knn = neighbors.KNeighborsClassifier(2)
    theirs = SequentialFeatureSelector(knn, n_features_to_select=1, direction="backward", cv=cv)
    return Race(lambda: drain(ours.steps(X, y)), [lambda: theirs.fit(X, y)])


def standardise(X: Array, _y: Array) -> Transform:
    return fit_scaler(X).transform


def pipeline(algorithm: Any) -> Pipeline:
    estimator = as_scikit_learn(algorithm)
    if isinstance(estimator, Pipeline):  # Logistic regression: the fastest way to it needs no polynomial terms.
        estimator = estimator[-1].set_params(solver="lbfgs", tol=1e-4)
    return Pipeline([("scale", StandardScaler()), ("fit", estimator)])


def cross_validation(id: str, X: Array, y: Array) -> Race:
    """Both sides standardise inside each fold, and score the training rows too, as the lessons show both scores."""
    learner = LEARNERS[id].make("classes", {})
    return Race(
        lambda: cross_validate(learner, X, y, prepare=standardise),
        [lambda: model_selection.cross_validate(pipeline(learner), X, y, return_train_score=True)],
    )


def grid_search(id: str, X: Array, y: Array) -> Race:
    learner, setting = LEARNERS[id].make("classes", {}), LEARNERS[id].tunable[0]
    values = setting.stops[1::2]
    ours = GridSearchCV(learner, {setting.name: values}, cv=3, prepare=standardise)
    grid = {f"fit__{setting.name}": values}
    theirs = model_selection.GridSearchCV(pipeline(learner), grid, cv=3, return_train_score=True)
    return Race(lambda: drain(ours.steps(X, y)), [lambda: theirs.fit(X, y)])


CASES = [
    Case("PCA, 13 features", "`fit_transform`", wide, pca),
    Case("Every threshold's scores", "the counts alone", wide, thresholds),
    Case("L1 path, 61 values of C", "liblinear at each C", wide, l1_path),
    Case("Backward selection, 13 features", "`SequentialFeatureSelector`", wide, backward_selection),
    *(
        Case(f"Cross-validation: {id}", "`cross_validate`", moons, partial(cross_validation, id))
        for id in fitting("classes")
    ),
    *(
        Case(f"Grid search: {id}", "`GridSearchCV`", moons, partial(grid_search, id))
        for id in ("logistic-regression", "decision-tree", "knn")
    ),
]
