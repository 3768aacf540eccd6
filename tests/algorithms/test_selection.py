import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import linear_model
from sklearn.datasets import load_diabetes, load_wine
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.model_selection import ShuffleSplit, train_test_split
from sklearn.preprocessing import StandardScaler, scale

from algorithms.backward_selection import SequentialBackwardSelection
from algorithms.l1_path import L1Path, LassoPath
from algorithms.linear_regression import LinearRegression
from algorithms.logistic_regression import LogisticRegression
from algorithms.neighbors import KNeighborsClassifier

X, X_test, y, y_test = train_test_split(*load_wine(return_X_y=True), test_size=0.3, random_state=0)
X, X_test = map(StandardScaler().fit(X).transform, (X, X_test))


@pytest.mark.parametrize(
    "learner",
    [
        LogisticRegression(l1_ratio=1, C=0.1, multi_class="ovr", penalize_intercept=True),
        L1Path(Cs=(0.01, 0.1), penalize_intercept=True),
    ],
)
def test_wine_with_an_l1_penalty(learner):
    model = learner.fit(X, y)
    assert (model.score(X, y), model.score(X_test, y_test)) == pytest.approx((0.9839, 0.9815), abs=5e-5)


def test_wine_with_a_free_intercept():
    assert L1Path(Cs=(0.1,)).fit(X, y).score(X, y) == pytest.approx(0.9677, abs=5e-5)


def test_wine_backward_selection():
    learner = KNeighborsClassifier(2)
    steps = list(SequentialBackwardSelection(learner).steps(X, y))
    kept = {len(step.model.features_): step.model for step in steps}
    assert [size for size, subset in kept.items() if subset.score_ == 1] == [11, 10, 9, 8, 7, 6, 5]
    assert kept[5].features_ == (0, 1, 3, 10, 12)
    for size, expected in (5, 0.963), (13, 0.944):
        cut = kept[size].transform
        assert learner.fit(cut(X), y).score(cut(X_test), y_test) == pytest.approx(expected, abs=5e-4)
    assert sum(step.phase == "try" for step in steps) == sum(range(2, 14))
    assert [step for step in steps if step.stopped] == steps[-1:]


@pytest.mark.parametrize("size", [2, 6])
def test_backward_selection_equals_scikit_learns(size):
    X, y = load_diabetes(return_X_y=True)
    split = ShuffleSplit(1, test_size=0.25, random_state=1)
    theirs = SequentialFeatureSelector(
        linear_model.LinearRegression(), n_features_to_select=size, direction="backward", cv=split
    )
    ours = SequentialBackwardSelection(LinearRegression(solver="normal"), size)
    assert ours.fit(X, y).support_.tolist() == theirs.fit(X, y).support_.tolist()


def test_ties_drop_the_last_feature():
    steps = SequentialBackwardSelection(KNeighborsClassifier(1)).steps(np.ones((8, 4)), [0, 1] * 4)
    assert [step.feature for step in steps if step.phase == "drop"] == [3, 2, 1]


def test_thirty_features_are_the_limit():
    selection = SequentialBackwardSelection(KNeighborsClassifier(1), 30)
    assert next(selection.steps(np.eye(30), range(30))).stopped
    with pytest.raises(ValueError, match="at most 30 features, not 31"):
        selection.fit(np.eye(31), range(31))


def test_the_path_equals_liblinear():
    for step in L1Path(Cs=(1e-4, 0.03, 0.1, 1, 10), penalize_intercept=True).steps(X, y):
        for label, weights in enumerate(step.model.coef_):
            theirs = linear_model.LogisticRegression(l1_ratio=1, C=step.C, solver="liblinear", tol=1e-8, random_state=0)
            expected = theirs.set_params(max_iter=10_000).fit(X, y == label).coef_[0]
            assert_allclose(weights, expected, atol=1e-4)
            assert ((weights == 0) == (expected == 0)).all()


def test_the_path_for_numbers_equals_the_lasso():
    X, y = load_diabetes(return_X_y=True)
    for step in LassoPath(Cs=(1e-4, 0.01, 0.1, 10)).steps(scale(X), y):
        theirs = linear_model.Lasso(y.std() / (step.C * len(y)), tol=1e-12, max_iter=100_000).fit(scale(X), y)
        assert_allclose([step.model.intercept_, *step.model.coef_], [theirs.intercept_, *theirs.coef_], atol=1e-4)


@given(st.integers(2, 40), st.integers(1, 30), st.integers(2, 4), st.integers(0, 999))
def test_every_point_is_optimal_with_repeated_constant_and_unscaled_columns(rows, columns, classes, seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, columns)) * 10.0 ** random.integers(-2, 3, columns)
    X, y = np.column_stack([X, X[:, 0], np.ones(rows)]), np.arange(rows) % classes
    for step in L1Path(Cs=tuple(np.logspace(-4, 5, 10))).steps(X, y):
        weights, labels = step.model.coef_, step.model.classes_[-len(step.model.coef_) :]
        p = np.exp(-np.logaddexp(0, -(X @ weights.T + step.model.intercept_)))
        tug = step.C * ((y[:, None] == labels) - p).T @ (X - X.mean(axis=0))
        assert step.converged
        assert np.abs(tug).max() < 1 + 1e-4
        assert_allclose(tug[weights != 0], np.sign(weights[weights != 0]), atol=1e-4)


def test_a_point_cut_short_says_so():
    assert [step.converged for step in L1Path(Cs=(1e-4, 1e5), max_iter=5).steps(X, y)] == [True, False]


@pytest.mark.parametrize(
    ("algorithm", "rows", "problem"),
    [
        (L1Path(), 1, "single class"),
        (L1Path(Cs=(0,)), 20, "above 0"),
        (SequentialBackwardSelection(KNeighborsClassifier(1)), 1, "some to score on"),
        (SequentialBackwardSelection(KNeighborsClassifier(1), 14), 20, "from 1 to 13"),
    ],
)
def test_bad_input_is_refused(algorithm, rows, problem):
    with pytest.raises(ValueError, match=problem):
        algorithm.fit(X[:rows], y[:rows])
