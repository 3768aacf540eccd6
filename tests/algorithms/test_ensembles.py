"""What all the ensembles must do alike."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from algorithms.adaboost import AdaBoostClassifier
from algorithms.bagging import RandomForestClassifier, RandomForestRegressor
from algorithms.ensemble import Members
from algorithms.gradient_boosting import GradientBoostingClassifier, GradientBoostingRegressor
from algorithms.tree import DecisionTreeClassifier
from algorithms.voting import VotingClassifier

TREES = [(str(depth), DecisionTreeClassifier(max_depth=depth)) for depth in (1, 2, 3)]
ENSEMBLES = {
    "voting": VotingClassifier(TREES, weights="local", random_state=0),
    "forest": RandomForestClassifier(n_estimators=5, oob_score=True, random_state=0),
    "regression forest": RandomForestRegressor(n_estimators=5, oob_score=True, random_state=0),
    "adaboost": AdaBoostClassifier(n_estimators=5),
    "boosting": GradientBoostingClassifier(n_estimators=5, subsample=0.7, random_state=0),
    "xgboost": GradientBoostingClassifier(n_estimators=5, second_order=True, reg_lambda=0, min_child_weight=0),
    "regression boosting": GradientBoostingRegressor(n_estimators=5),
}
X = np.random.default_rng(0).normal(size=(60, 2))
Y = (X.sum(axis=1) > 0) * 1
AWKWARD = {
    "one row": (X[:1], Y[:1]),
    "one class": (X, 0 * Y),
    "one feature": (X[:, :1], Y),
    "20 classes": (X, np.arange(60) % 20),
    "equal rows": (0 * X, Y),
    "constant and duplicate columns": (np.hstack([X, X, 0 * X]), Y),
}
REFUSED = {("voting", "one row")} | {(name, data) for name in ("boosting", "xgboost") for data in list(AWKWARD)[:2]}


@pytest.mark.parametrize("data", AWKWARD)
@pytest.mark.parametrize("name", ENSEMBLES)
def test_awkward_data_ends_in_a_result_or_a_sentence(name, data):
    rows, y = AWKWARD[data]
    if (name, data) in REFUSED:
        with pytest.raises(ValueError, match=r"too few rows|two classes"):
            ENSEMBLES[name].fit(rows, y)
        return
    *earlier, last = ENSEMBLES[name].steps(rows, y)
    assert last.stopped
    assert not any(step.stopped for step in earlier)
    predicted = last.model.predict(rows)
    assert y.min() <= predicted.min() <= predicted.max() <= y.max()
    if hasattr(last.model, "predict_proba"):
        assert_allclose(last.model.predict_proba(rows).sum(axis=1), 1)


@pytest.mark.parametrize("scale", [1e300, 1e-300])
@pytest.mark.parametrize("name", ENSEMBLES)
def test_the_scale_of_the_features_does_not_matter(name, scale):
    assert_allclose(ENSEMBLES[name].fit(X * scale, Y).predict(X * scale), ENSEMBLES[name].fit(X, Y).predict(X))


@pytest.mark.parametrize("name", ENSEMBLES)
def test_later_steps_leave_earlier_models_alone(name):
    seen = [(step.model, step.model.predict(X)) for step in ENSEMBLES[name].steps(X, Y)]
    for model, predicted in seen:
        assert_array_equal(model.predict(X), predicted)


@pytest.mark.parametrize("name", ENSEMBLES)
def test_missing_cells_are_refused(name):
    with pytest.raises(ValueError, match="missing"):
        ENSEMBLES[name].fit(np.where(X > 1, np.nan, X), Y)


def test_members_can_branch_without_changing_each_other():
    one = Members().plus("a")
    two, other = one.plus("b"), one.plus("c")
    assert (list(one), two[:], list(other), one[-1]) == (["a"], ["a", "b"], ["a", "c"], "a")
