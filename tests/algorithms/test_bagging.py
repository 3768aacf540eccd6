from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import ensemble, metrics, naive_bayes, tree
from sklearn.datasets import load_wine, make_friedman1, make_moons

from algorithms.bagging import BaggingClassifier, BaggingRegressor, RandomForestClassifier, RandomForestRegressor
from algorithms.naive_bayes import GaussianNB
from algorithms.svm import SVC
from algorithms.tree import DecisionTreeClassifier, DecisionTreeRegressor

MOONS = make_moons(200, noise=0.3, random_state=0)
FRIEDMAN = make_friedman1(200, 6, noise=1, random_state=0)


def test_a_bootstrap_sample_leaves_out_about_one_row_in_e():
    drawn = np.array([step.drawn for step in BaggingClassifier(n_estimators=100, random_state=0).steps(*MOONS)])
    assert (drawn.sum(axis=1) == 200).all()
    assert (drawn == 0).mean() == pytest.approx((1 - 1 / 200) ** 200, abs=0.01)


def test_bagged_trees_equal_scikit_learns_on_the_same_samples():
    X, y = FRIEDMAN
    learner = DecisionTreeRegressor(max_depth=2, min_samples_leaf=10)
    steps = list(BaggingRegressor(learner, n_estimators=12, oob_score=True, random_state=0).steps(X, y))
    theirs = tree.DecisionTreeRegressor(max_depth=2, min_samples_leaf=10)
    each = np.array([theirs.fit(X, y, step.drawn).predict(X) for step in steps])
    importances = np.mean([theirs.fit(X, y, step.drawn).feature_importances_ for step in steps], axis=0)
    model, out = steps[-1].model, np.array([step.drawn == 0 for step in steps])
    assert_allclose(steps[4].model.predict(X), each[:5].mean(axis=0))
    assert_allclose(model.feature_importances_, importances)
    judged = out.any(axis=0)
    out_of_bag = (each * out).sum(axis=0)[judged] / out.sum(axis=0)[judged]
    assert_allclose(model.oob_prediction_[judged], out_of_bag)
    assert model.oob_score_ == pytest.approx(metrics.r2_score(y[judged], out_of_bag))


def test_another_learner_equals_scikit_learns_on_the_same_samples():
    X, y = load_wine(return_X_y=True)
    steps = list(BaggingClassifier(GaussianNB(), random_state=0).steps(X, y))
    samples = [np.arange(len(X)).repeat(step.drawn) for step in steps]
    each = [naive_bayes.GaussianNB().fit(X[rows], y[rows]).predict_proba(X) for rows in samples]
    assert_allclose(steps[-1].model.predict_proba(X), np.mean(each, axis=0), atol=1e-6)


def test_members_that_miss_a_class_vote_for_the_right_ones():
    X, y = np.array([[0.0], [10], [20]]), np.array(["a", "b", "c"])
    model = BaggingClassifier(SVC(kernel="linear"), n_estimators=30, random_state=0).fit(X, y)
    assert {len(member.classes_) for member in model.estimators_} == {1, 2, 3}
    votes = [member.predict(X)[:, None] == y for member in model.estimators_]
    assert_allclose(model.predict_proba(X), np.mean(votes, axis=0))


def test_the_wine_forest_agrees_with_scikit_learns():
    X, y = load_wine(return_X_y=True)
    ours = RandomForestClassifier(n_estimators=500, oob_score=True, random_state=0).fit(X, y)
    theirs = ensemble.RandomForestClassifier(300, oob_score=True, random_state=0).fit(X, y)
    assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=0.035)
    assert set(ours.feature_importances_.argsort()[-3:]) == {6, 9, 12}  # flavanoids, colour intensity, proline
    assert ours.oob_score_ == pytest.approx(theirs.oob_score_, abs=0.02)
    assert np.abs(ours.oob_decision_function_ - theirs.oob_decision_function_).mean() < 0.02


def test_shuffling_hurts_only_the_features_that_matter():
    rng = np.random.default_rng(0)
    X = rng.random((400, 3))
    steps = RandomForestRegressor(n_estimators=20, random_state=0).steps(X, 3 * X[:, 2] + X[:, 0])
    rises = np.mean([step.model.permutation_rises(X, step.drawn == 0, rng) for step in steps], axis=0)
    assert_allclose(rises, [2 / 12, 0, 2 * 9 / 12], atol=0.01, rtol=0.1)  # shuffling a·x adds 2a² Var(x)


def test_a_longer_run_begins_with_the_same_members():
    forest = RandomForestClassifier(n_estimators=7, random_state=1)
    longer = list(replace(forest, n_estimators=40).steps(*MOONS))
    assert_array_equal(longer[6].model.predict_proba(MOONS[0]), forest.fit(*MOONS).predict_proba(MOONS[0]))


def test_pasting_draws_each_row_at_most_once():
    (step,) = BaggingClassifier(n_estimators=1, bootstrap=False, max_samples=0.25).steps(*MOONS)
    assert np.bincount(step.drawn).tolist() == [150, 50]


@pytest.mark.parametrize(
    ("algorithm", "problem"),
    [
        (BaggingClassifier(max_samples=201), "max_samples"),
        (BaggingClassifier(bootstrap=False, oob_score=True), "oob_score"),
        (BaggingClassifier(DecisionTreeRegressor()), "classifier"),
        (BaggingRegressor(DecisionTreeClassifier()), "regressor"),
        (BaggingRegressor(GaussianNB()), "regressor"),
        (RandomForestClassifier(max_features=3), "max_features"),
    ],
)
def test_a_bad_setting_is_named(algorithm, problem):
    with pytest.raises(ValueError, match=problem):
        algorithm.fit(*MOONS)


@pytest.mark.parametrize("max_features", [2, 0.5])
def test_each_member_learns_from_its_own_columns(max_features):
    rng = np.random.default_rng(0)
    rows = np.column_stack([rng.normal(size=(80, 3)), rng.integers(3, size=80)])
    y = rows[:, 0] + (rows[:, 3] == 1)
    tree = DecisionTreeRegressor(max_depth=2, categorical_features=[3])
    bagging = BaggingRegressor(tree, max_features=max_features, bootstrap=False)
    bag = bagging.fit(rows, y)
    assert {len(set(features)) for features in bag.estimators_features_} == {2}
    assert len({tuple(features) for features in bag.estimators_features_}) > 2
    alone = [
        DecisionTreeRegressor(max_depth=2, categorical_features=[1] * (3 in features))
        .fit(rows[:, features], y)
        .predict(rows[:, features])
        for features in bag.estimators_features_
    ]
    assert_allclose(bag.predict(rows), np.mean(alone, axis=0))

    singles = replace(bagging, max_features=1).fit(rows, y)  # Each credits all of its gain to its one column.
    assert_allclose(singles.feature_importances_, np.bincount(np.ravel(singles.estimators_features_), minlength=4) / 10)
