import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import ensemble, tree
from sklearn.datasets import make_classification

from algorithms.adaboost import AdaBoostClassifier, margins
from algorithms.tree import DecisionTreeClassifier, DecisionTreeRegressor

BOOK_STUMP = DecisionTreeClassifier(max_depth=1, criterion="error")


def rows(n_classes, seed=0, n=200):
    X, y = make_classification(n, 5, n_informative=4, n_redundant=0, n_classes=n_classes, flip_y=0.1, random_state=seed)
    return X.astype(np.float32).astype(float), y


def test_the_ten_points_of_li_hang_example_8_1():
    X, y = np.arange(10.0)[:, None], np.array([1, 1, 1, -1, -1, -1, 1, 1, 1, -1])
    steps = list(AdaBoostClassifier(BOOK_STUMP, n_estimators=3).steps(X, y))
    assert [step.phase for step in steps] == ["fit", "mistakes", "alpha", "reweight", "vote"] * 3
    model, groups = steps[-1].model, [3, 3, 3, 1]
    assert [member.tree_.threshold[0] for member in model.estimators_] == [2.5, 8.5, 5.5]
    assert_allclose(model.estimator_errors_, [3 / 10, 3 / 14, 2 / 11])
    assert_allclose(model.alphas_, [0.4236, 0.6496, 0.7520], atol=5e-5)
    after = [[1 / 14, 1 / 14, 1 / 6, 1 / 14], [1 / 22, 1 / 6, 7 / 66, 1 / 22], [1 / 8, 11 / 108, 7 / 108, 1 / 8]]
    assert_allclose([step.weights for step in steps[3::5]], np.repeat(after, groups, axis=1))
    assert [(predicted != y).sum() for predicted in model.staged_predict(X)] == [3, 3, 0]
    score = np.repeat([0.321252, -0.526046, 0.978031, -0.321252], groups)
    assert_allclose(np.diff(model.votes(X))[:, 0], score, atol=1e-6)
    assert_allclose(margins(model.votes(X), (y + 1) // 2), y * score / 1.825329, atol=1e-6)


@pytest.mark.parametrize(("n_classes", "depth", "rate"), [(2, 1, 1.0), (3, 1, 1.0), (4, 1, 0.5), (3, 2, 1.0)])
def test_matches_scikit_learn_round_by_round(n_classes, depth, rate):
    X, y = rows(n_classes)
    y = np.array(list("dcba"))[y]
    ours = AdaBoostClassifier(DecisionTreeClassifier(max_depth=depth), 25, rate).fit(X, y)
    learner = tree.DecisionTreeClassifier(max_depth=depth)
    theirs = ensemble.AdaBoostClassifier(learner, n_estimators=25, learning_rate=rate, random_state=0).fit(X, y)
    assert_allclose(ours.estimator_errors_, theirs.estimator_errors_)
    assert_allclose(ours.estimator_weights_, theirs.estimator_weights_)
    assert_array_equal(list(ours.staged_predict(X)), list(theirs.staged_predict(X)))
    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-9)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))
    if depth == 1:
        assert_allclose(ours.feature_importances_, theirs.feature_importances_)


@given(st.integers(0, 999), st.integers(2, 4))
def test_reweighting_leaves_the_last_member_at_chance(seed, n_classes):
    for step in AdaBoostClassifier(BOOK_STUMP, 5).steps(*rows(n_classes, seed, 40)):
        assert step.weights.sum() == pytest.approx(1)
        if step.phase == "reweight":
            assert step.weights[step.wrong].sum() == pytest.approx(1 - 1 / n_classes)


@given(st.integers(0, 999))
def test_training_error_is_under_the_product_of_the_normalisers(seed):
    X, y = rows(2, seed, 40)
    model = AdaBoostClassifier(BOOK_STUMP, 15).fit(X, y)
    errors = model.estimator_errors_
    assert 1 - model.score(X, y) <= np.prod(2 * np.sqrt(errors * (1 - errors))) + 1e-12


def test_a_perfect_member_ends_the_run_and_outvotes_the_rest():
    X, y = [[3, 2], [2, 2], [2, 3], [1, 3], [2, 0], [1, 3], [2, 0]], [0, 0, 1, 1, 1, 1, 1]
    *_, last = AdaBoostClassifier(DecisionTreeClassifier(max_depth=2)).steps(X, y)
    assert (last.stopped, last.round, last.model.score(X, y)) == ("perfect", 2, 1)
    assert last.model.alphas_[-1] > last.model.alphas_[:-1].sum()


def test_a_member_at_chance_ends_the_run_without_joining():
    X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    *_, last = AdaBoostClassifier().steps(X, [0, 1, 1, 0])
    assert (last.stopped, last.voter.error, last.model.estimators_) == ("chance", 0.5, [])
    assert_allclose(last.model.predict_proba(X), 0.5)


def test_a_huge_learning_rate_keeps_the_weights_finite():
    for step in AdaBoostClassifier(learning_rate=500).steps(*rows(2)):
        assert step.weights.sum() == pytest.approx(1)


@pytest.mark.parametrize("bad", [{"n_estimators": 0}, {"learning_rate": 0}, {"estimator": DecisionTreeRegressor()}])
def test_a_bad_setting_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        AdaBoostClassifier(**bad).fit(*rows(2))
