from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import naive_bayes as reference
from sklearn.datasets import load_breast_cancer, load_digits, load_wine

from algorithms.naive_bayes import CategoricalNB, GaussianNB, NaiveBayes

# Li Hang, Statistical Learning Methods, example 4.1. x1 = 1, 2, 3 and x2 = S, M, L are coded 0, 1, 2.
LI_X = np.transpose([[0] * 5 + [1] * 5 + [2] * 5, ["SML".index(size) for size in "SMMSSSMMLLLMMLL"]])
LI_Y = [-1, -1, 1, 1, -1, -1, -1, 1, 1, 1, 1, 1, 1, 1, -1]


@pytest.mark.parametrize(
    ("settings", "joint"),
    [({"alpha": 0}, [1 / 15, 1 / 45]), ({"alpha": 1, "smooth_prior": True}, [28 / 459, 5 / 153])],
)
def test_li_hang_examples_4_1_and_4_2(settings, joint):
    model = CategoricalNB(**settings).fit(LI_X, LI_Y)
    np.testing.assert_allclose(np.exp(model.predict_joint_log_proba([[1, 0]])), [joint])
    assert model.predict([[1, 0]]) == [-1]


@pytest.mark.parametrize("load", [load_wine, load_breast_cancer, load_digits])
def test_gaussian_matches_scikit_learn(load):
    X, y = load(return_X_y=True)
    ours, theirs = GaussianNB().fit(X[::2], y[::2]), reference.GaussianNB().fit(X[::2], y[::2])
    for name in ("theta_", "var_", "class_prior_", "class_count_"):
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), rtol=1e-9)
    np.testing.assert_allclose(ours.predict_joint_log_proba(X), theirs.predict_joint_log_proba(X), rtol=1e-9)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-6)


@given(st.integers(0, 999), st.floats(0.01, 5), st.integers(1, 20))
def test_categorical_matches_scikit_learn(seed, alpha, classes):
    rng = np.random.default_rng(seed)
    X, y = rng.integers([1, 2, 3, 9], size=(80, 4)), rng.integers(classes, size=80)
    ours, theirs = CategoricalNB(alpha=alpha).fit(X, y), reference.CategoricalNB(alpha=alpha).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-10)
    np.testing.assert_equal(ours.category_count_, theirs.category_count_)


def test_a_mixed_table_multiplies_both_kinds_with_one_prior():
    numbers = np.random.default_rng(0).normal(size=(15, 1))
    X = np.column_stack([LI_X[:, 0], numbers, LI_X[:, 1]])
    expected = (
        reference.GaussianNB().fit(numbers, LI_Y).predict_joint_log_proba(numbers)
        + reference.CategoricalNB().fit(LI_X, LI_Y).predict_joint_log_proba(LI_X)
        - np.log([0.4, 0.6])
    )
    np.testing.assert_allclose(
        NaiveBayes(categorical_features=(0, 2)).fit(X, LI_Y).predict_joint_log_proba(X), expected
    )


def test_the_books_variance_divides_by_n_minus_1():
    model = replace(GaussianNB(), ddof=1).fit([[1], [3], [0], [3], [6]], list("aabbb"))
    np.testing.assert_allclose(model.var_, [[2], [9]])


def test_steps_are_the_priors_and_then_a_feature_each():
    steps = list(CategoricalNB(alpha=0).steps(LI_X, LI_Y))
    assert [step.stopped for step in steps] == [None, None, "all_features"]
    np.testing.assert_allclose([step.model.predict_proba([[1, 0]])[0, 1] for step in steps], [0.6, 0.6, 0.25])


def test_a_thousand_features_do_not_underflow():
    X, y = np.random.default_rng(0).normal(size=(60, 1000)), np.arange(60) % 3
    ours = GaussianNB().fit(X[:30], y[:30])
    assert np.exp(ours.predict_joint_log_proba(X)).max() == 0
    np.testing.assert_allclose(ours.predict_proba(X), reference.GaussianNB().fit(X[:30], y[:30]).predict_proba(X))


def test_zero_counts_veto_and_the_priors_decide_when_all_are_vetoed():
    model = CategoricalNB(alpha=0).fit([[0, 0], [1, 1], [1, 1], [1, 1]], list("abbb"))
    np.testing.assert_allclose(model.predict_proba([[0, 0], [0, 1], [7, 1]]), [[1, 0], [0.25, 0.75], [0.25, 0.75]])


def test_an_unseen_category_has_a_count_of_zero():
    joint = CategoricalNB().fit([[0], [1], [1]], list("abb")).predict_joint_log_proba([[5]])
    np.testing.assert_allclose(np.exp(joint), [[1 / 3 * 1 / 3, 2 / 3 * 1 / 4]])


def test_missing_cells_leave_their_factor_out():
    X = [[1, 0, np.nan], [3, np.nan, np.nan], [np.nan, 0, np.nan], [np.nan, 1, np.nan]]
    model = NaiveBayes(categorical_features=(1,)).fit(X, list("aaab"))
    np.testing.assert_allclose([model.theta_[:, 0], model.var_[:, 0]], [[2, 2], [1, 1]])
    # a: 3/4 × (2 + 1)/(2 + 2) = 9/16.  b: 1/4 × (0 + 1)/(1 + 2) = 1/12.
    np.testing.assert_allclose(model.predict_proba([[np.nan, 0, 4]]), [[27 / 31, 4 / 31]])


@pytest.mark.parametrize("scale", [1e-300, 1e296])
def test_units_do_not_matter(scale):
    X, y = load_wine(return_X_y=True)
    expected = reference.GaussianNB().fit(X, y).predict_proba(X)
    np.testing.assert_allclose(GaussianNB().fit(X * scale, y).predict_proba(X * scale), expected, atol=1e-9)


def test_a_constant_column_says_nothing_however_far_the_query_is():
    X, y = np.array([[0, 0.1], [1, 0.1], [2, 0.1], [3, 0.1], [5, 0.1]]), list("aabbb")
    expected = reference.GaussianNB().fit(X[:, :1], y).predict_proba([[1.5]])
    np.testing.assert_allclose(GaussianNB().fit(X, y).predict_proba([[1.5, 1e300]]), expected)


def test_equal_rows_leave_the_priors_and_one_row_its_class():
    np.testing.assert_allclose(GaussianNB().fit(np.ones((4, 2)), [0, 1, 1, 1]).predict_proba([[1, 5]]), [[0.25, 0.75]])
    assert GaussianNB(ddof=1).fit([[2.0]], ["only"]).predict_proba([[3.0]]).tolist() == [[1]]


@pytest.mark.parametrize(
    ("algorithm", "value", "problem"),
    [
        (CategoricalNB(alpha=-1), 1, "alpha"),
        (CategoricalNB(), 0.5, "codes"),
        (CategoricalNB(), -1, "codes"),
        (CategoricalNB(), 1e300, "codes"),
        (GaussianNB(var_smoothing=0), 1, "no width"),
        (GaussianNB(ddof=2), 1, "ddof"),
        (GaussianNB(), np.inf, "infinite"),
        (NaiveBayes(categorical_features=(1,)), 1, "column numbers"),
    ],
)
def test_problems_are_named(algorithm, value, problem):
    with pytest.raises(ValueError, match=problem):
        algorithm.fit([[0], [value]], [0, 1])
