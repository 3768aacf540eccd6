import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import ensemble, naive_bayes, neighbors, tree
from sklearn.datasets import make_blobs

from algorithms.naive_bayes import GaussianNB
from algorithms.neighbors import KNeighborsClassifier
from algorithms.tree import DecisionTreeClassifier
from algorithms.voting import TrackRecord, VotingClassifier

X, CODES = make_blobs(200, centers=3, cluster_std=2.0, random_state=0)
Y = np.array(["c", "a", "b"])[CODES]
VOTERS = [("bayes", GaussianNB()), ("knn", KNeighborsClassifier()), ("tree", DecisionTreeClassifier(max_depth=2))]


@pytest.mark.parametrize("weights", [None, (1, 2, 1), (0, 0.3, 5)])
@pytest.mark.parametrize("voting", ["hard", "soft"])
def test_matches_scikit_learn(voting, weights):
    learners = [naive_bayes.GaussianNB(), neighbors.KNeighborsClassifier(), tree.DecisionTreeClassifier(max_depth=2)]
    theirs = ensemble.VotingClassifier(list(zip("abc", learners, strict=True)), voting=voting, weights=weights)
    ours = VotingClassifier(VOTERS, voting, weights).fit(X, Y)
    assert_array_equal(ours.predict(X), theirs.fit(X, Y).predict(X))
    if voting == "soft":
        assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-6)


@pytest.mark.parametrize("weights", [None, "best", "skill", "local"])
def test_identical_voters_gain_nothing(weights):
    model = VotingClassifier([VOTERS[0]] * 3, "soft", weights, random_state=0).fit(X, Y)
    assert_allclose(model.predict_proba(X), model.estimators_[0].predict_proba(X), atol=1e-11)


def test_weights_are_learnt_on_rows_that_no_voter_saw():
    memoriser = ("memoriser", KNeighborsClassifier(1))
    *_, last = VotingClassifier([memoriser, VOTERS[0]], weights="best", random_state=0).steps(X, Y)
    aside = last.validation
    assert np.unique(Y[aside], return_counts=True)[1].tolist() == [17, 17, 17]
    learners = [neighbors.KNeighborsClassifier(1), naive_bayes.GaussianNB()]
    assert_allclose(
        last.record.accuracy, [each.fit(X[~aside], Y[~aside]).score(X[aside], Y[aside]) for each in learners]
    )
    assert_array_equal(last.model.predict(X), learners[last.record.accuracy.argmax()].predict(X))


def test_skill_is_the_log_odds_of_being_right():
    right = np.arange(9)[:, None] < [9, 7, 3]
    weights = TrackRecord(np.zeros((9, 1)), right, 2).trust("skill")(np.zeros((1, 1)))
    assert_allclose(2 * weights, [[np.log(9.5 / 0.5), np.log(7.5 / 2.5), 0]])


def test_local_weights_trust_each_voter_where_it_was_right():
    x = np.linspace(-1, 1, 100)[:, None]
    left, right = TrackRecord(x, np.hstack([x < 0, x > 0]), 2).trust("local")(np.array([[-0.5], [0.5]]))
    assert_allclose([left, right], np.eye(2) * 0.5 * np.log(10.5 / 0.5))


@pytest.mark.parametrize("bad", [{"voting": "loud"}, {"weights": "luck"}, {"weights": (1, 2)}, {"weights": (0, 0, 0)}])
def test_a_bad_setting_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        VotingClassifier(VOTERS, **bad).fit(X, Y)
