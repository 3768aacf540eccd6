import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import metrics as oracle

from algorithms import losses, metrics
from algorithms.base import sigmoid, softmax

RANDOM = np.random.default_rng(0)
CODES, SCORES = RANDOM.integers(20, size=200), RANDOM.normal(size=(200, 20))


@given(st.lists(st.tuples(st.booleans(), st.integers(-3, 3)), max_size=30))
def test_curves_equal_scikit_learns_with_tied_scores(rows):
    truth, scores = np.transpose([(True, 1), (False, 0), *rows])
    sweep = metrics.sweep_threshold(truth, scores)
    roc = oracle.roc_curve(truth, scores, drop_intermediate=False)
    assert_allclose([sweep.false_positive_rate, sweep.recall, sweep.thresholds], roc)
    assert_allclose(sweep.precision[1:], oracle.precision_recall_curve(truth, scores)[0][-2::-1])
    assert sweep.roc_auc == pytest.approx(oracle.roc_auc_score(truth, scores))
    assert sweep.average_precision == pytest.approx(oracle.average_precision_score(truth, scores))


@pytest.mark.parametrize("threshold", [-9, 0, 0.25, 1, 9])
def test_counts_and_ratios_at_any_threshold(threshold):
    truth, scores = CODES < 5, SCORES[:, 0].round(1)
    sweep, called = metrics.sweep_threshold(truth, scores), scores >= threshold
    ours = np.array([sweep.tn, sweep.fp, sweep.fn, sweep.tp, sweep.accuracy, sweep.precision, sweep.recall, sweep.f1])
    ratios = oracle.precision_recall_fscore_support(truth, called, average="binary", zero_division=np.nan)[:3]
    theirs = [*oracle.confusion_matrix(truth, called).ravel(), oracle.accuracy_score(truth, called), *ratios]
    assert_allclose(ours[:, sweep.index(threshold)], theirs)


def test_without_positives_recall_and_the_areas_are_undefined():
    sweep = metrics.sweep_threshold([False], [0.3])
    assert np.isnan([*sweep.recall, sweep.roc_auc, sweep.average_precision, sweep.f1[0]]).all()
    assert sweep.accuracy.tolist() == [1, 0]


def test_top_k():
    theirs = [oracle.top_k_accuracy_score(CODES, SCORES, k=k) for k in range(1, 20)]
    assert_allclose(metrics.top_k_accuracies(CODES, SCORES), [*theirs, 1])


def test_top_one_is_accuracy_even_with_ties():
    tied = SCORES.round()
    assert metrics.top_k_accuracies(CODES, tied)[0] == oracle.accuracy_score(CODES, tied.argmax(axis=1))


@pytest.mark.parametrize("name", ["mean_squared_error", "mean_absolute_error", "r2_score"])
def test_scores_for_numbers(name):
    y, predicted = SCORES.T[:2]
    assert getattr(metrics, name)(y, predicted) == pytest.approx(getattr(oracle, name)(y, predicted))


def test_r2_has_no_unit_and_needs_a_varying_target():
    for unit in 1e300, 1e-300:
        assert metrics.r2_score(np.array([1, 2, 3]) * unit, np.array([1, 2, 4]) * unit) == pytest.approx(0.5)
    assert np.isnan(metrics.r2_score([0.1] * 3, [1, 2, 3]))


def test_margin_losses():
    y, f = np.where(CODES < 8, 1, -1), SCORES[:, 0]
    assert losses.hinge(y * f).mean() == pytest.approx(oracle.hinge_loss(y, f))
    assert losses.zero_one(y * f).mean() == pytest.approx(oracle.zero_one_loss(y, np.sign(f)))
    assert losses.squared(y * f).mean() == pytest.approx(oracle.mean_squared_error(y, f))
    assert losses.binary_cross_entropy(y * f).mean() == pytest.approx(oracle.log_loss(y, sigmoid(f)))


@pytest.mark.parametrize("P", [softmax(SCORES), np.eye(20)[SCORES.argmax(axis=1)]])
def test_categorical_takes_one_hot_rows_and_sparse_takes_integers(P):
    categorical = losses.categorical_cross_entropy(np.eye(20)[CODES], P)
    assert_allclose(categorical, losses.sparse_categorical_cross_entropy(CODES, P))
    assert categorical.mean() == pytest.approx(oracle.log_loss(CODES, P))


@pytest.mark.parametrize(
    ("function", "arguments", "problem"),
    [
        (metrics.sweep_threshold, ([], []), "one prediction"),
        (metrics.sweep_threshold, ([0, 2], [0, 1]), "True or False"),
        (metrics.sweep_threshold, ([0, 1], [0, np.nan]), "missing"),
        (metrics.mean_squared_error, ([1e300], [0]), "rescale"),
        (metrics.top_k_accuracies, ([-1], [[0.2, 0.8]]), "from 0 to 1"),
        (losses.categorical_cross_entropy, ([0, 1], np.eye(2)), "one-hot"),
        (losses.sparse_categorical_cross_entropy, ([0], [[2, -1]]), "between 0 and 1"),
    ],
)
def test_bad_input_is_refused(function, arguments, problem):
    with pytest.raises(ValueError, match=problem):
        function(*arguments)
