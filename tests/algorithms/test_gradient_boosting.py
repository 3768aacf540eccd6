import numpy as np
import pytest
import xgboost
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import ensemble, metrics

from algorithms.gradient_boosting import GradientBoostingClassifier, GradientBoostingRegressor


def rows(n_classes=None, seed=0, n=300):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 3)).astype(np.float32).astype(float)
    y = np.sin(2 * X[:, 0]) + X[:, 1] * X[:, 2] + rng.normal(0, 0.5, n)
    return X, y if n_classes is None else np.digitize(y, np.linspace(-0.7, 0.8, n_classes - 1))


@pytest.mark.parametrize("settings", [{}, {"max_depth": 1, "learning_rate": 1.0}, {"min_samples_leaf": 20}])
def test_regression_matches_scikit_learn_round_by_round(settings):
    X, y = rows()
    steps = list(GradientBoostingRegressor(n_estimators=20, **settings).steps(X, y))
    theirs = ensemble.GradientBoostingRegressor(n_estimators=20, random_state=0, **settings).fit(X, y)
    assert [step.phase for step in steps] == ["start", *["residuals", "tree", "shrink", "sum"] * 20]
    assert_allclose(list(steps[-1].model.staged_predict(X)), list(theirs.staged_predict(X)), atol=1e-9)
    assert_allclose([step.train_loss for step in steps[4::4]], theirs.train_score_)


@pytest.mark.parametrize("n_classes", [2, 3, 5])
def test_classification_matches_scikit_learn_round_by_round(n_classes):
    X, y = rows(n_classes)
    y, settings = np.array(list("edcba"))[y], {"n_estimators": 12, "max_depth": 2, "min_samples_leaf": 10}
    *_, last = GradientBoostingClassifier(**settings).steps(X, y)
    theirs = ensemble.GradientBoostingClassifier(random_state=0, **settings).fit(X, y)
    assert_allclose(list(last.model.staged_predict_proba(X)), list(theirs.staged_predict_proba(X)), atol=1e-9)
    assert_array_equal(list(last.model.staged_predict(X)), list(theirs.staged_predict(X)))
    assert_allclose(last.model.decision_function(X), theirs.decision_function(X), atol=1e-9)
    assert last.train_loss == pytest.approx(metrics.log_loss(y, theirs.predict_proba(X)))


@pytest.mark.parametrize("n_classes", [None, 2, 3])
@pytest.mark.parametrize("penalties", [{}, {"reg_lambda": 7.0, "gamma": 2.0, "min_child_weight": 3.0}])
def test_the_second_order_mode_matches_xgboost(n_classes, penalties):
    X, y = rows(n_classes, seed=1)
    settings = {"n_estimators": 8, "max_depth": 3, "learning_rate": 0.3, **penalties}
    ours = (GradientBoostingClassifier if n_classes else GradientBoostingRegressor)(second_order=True, **settings)
    theirs = (xgboost.XGBClassifier if n_classes else xgboost.XGBRegressor)(tree_method="exact", n_jobs=1, **settings)
    ours, theirs = ours.fit(X, y), theirs.fit(X, y)
    method = "predict_proba" if n_classes else "predict"
    assert_allclose(getattr(ours, method)(X), getattr(theirs, method)(X), atol=2e-5)
    first = theirs.get_booster().trees_to_dataframe().iloc[0]
    assert ours.estimators_[0][0].gain[0] == pytest.approx(first.Gain, rel=1e-4)
    assert ours.estimators_[0][0].weight[0] == pytest.approx(first.Cover, rel=1e-4)


@given(st.integers(0, 999), st.floats(0.01, 1.99))
def test_squared_loss_never_rises_at_a_rate_under_two(seed, rate):
    steps = GradientBoostingRegressor(n_estimators=5, learning_rate=rate).steps(*rows(seed=seed, n=30))
    assert (np.diff([step.train_loss for step in steps]) <= 1e-12).all()


def test_a_rate_over_two_diverges_and_says_so():
    X, y = rows()
    *_, last = GradientBoostingRegressor(learning_rate=10, n_estimators=1000).steps(X, y)
    assert last.stopped == "diverged"
    assert np.isfinite(last.model.predict(X)).all()


def test_a_subsampled_tree_is_fitted_to_its_sample_alone():
    X, y = rows()
    steps = list(GradientBoostingRegressor(n_estimators=2, subsample=0.4, max_depth=1, random_state=0).steps(X, y))
    first, second = steps[1].round, steps[5].round
    assert first.sample.sum() == second.sample.sum() == 120
    assert (first.sample != second.sample).any()
    left = first.sample & (first.leaves[0] == 1)
    assert first.trees[0].value[1] == pytest.approx((y - y.mean())[left].mean())


def test_early_stopping_judges_by_rows_that_no_tree_saw():
    X, y = rows(2)
    *steps, last = GradientBoostingClassifier(learning_rate=0.5, n_iter_no_change=3, random_state=0).steps(X, y)
    aside = last.validation
    assert last.stopped == "early_stopping"
    without = GradientBoostingClassifier(learning_rate=0.5, n_estimators=last.model.n_estimators_)
    assert_allclose(last.model.predict_proba(X), without.fit(X[~aside], y[~aside]).predict_proba(X))
    losses = [metrics.log_loss(y[aside], shares) for shares in last.model.staged_predict_proba(X[aside])]
    assert_allclose([step.validation_loss for step in [*steps, last][4::4]], losses)
    stalled = [losses[n] + 1e-4 >= max(losses[n - 3 : n]) for n in range(3, len(losses))]
    assert stalled.index(True) == len(stalled) - 1


@pytest.mark.parametrize(
    "bad", [{"subsample": 0}, {"learning_rate": -1}, {"gamma": -1}, {"loss": "huber"}, {"n_iter_no_change": 0}]
)
def test_a_bad_setting_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        GradientBoostingRegressor(**bad).fit(*rows())
