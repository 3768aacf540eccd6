import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import decomposition
from sklearn.datasets import load_digits, load_wine
from sklearn.preprocessing import scale

from algorithms.pca import PCA

WINE = load_wine().data


def test_smith_tutorial():
    """Lindsay Smith, A Tutorial on Principal Components Analysis (2002). Both axes are printed the other way round."""
    x = [2.5, 0.5, 2.2, 1.9, 3.1, 2.3, 2.0, 1.0, 1.5, 1.1]
    y = [2.4, 0.7, 2.9, 2.2, 3.0, 2.7, 1.6, 1.1, 1.6, 0.9]
    scores = [-0.827970186, 1.77758033, -0.992197494, -0.274210416, -1.67580142]
    scores += [-0.912949103, 0.0991094375, 1.14457216, 0.438046137, 1.22382056]
    steps = {step.phase: step for step in PCA(1).steps(np.transpose([x, y]))}
    assert list(steps) == ["standardize", "covariance", "eigenvectors", "keep", "matrix", "project"]
    assert [bool(step.stopped) for step in steps.values()] == [False] * 5 + [True]
    assert_allclose(steps["standardize"].model.mean_, [1.81, 1.91])
    assert_allclose(steps["covariance"].result, [[0.616555556, 0.615444444], [0.615444444, 0.716555556]])
    assert_allclose(steps["eigenvectors"].result, [1.28402771, 0.0490833989])
    assert_allclose(
        -steps["eigenvectors"].model.components_, [[-0.677873399, -0.735178656], [-0.735178656, 0.677873399]]
    )
    assert_allclose(-steps["project"].result[:, 0], scores, atol=1e-8)


@pytest.mark.parametrize("k", [1, 5, 0.9])
@pytest.mark.parametrize("X", [WINE, load_digits().data, np.random.default_rng(0).normal(size=(40, 1000))])
@pytest.mark.parametrize("standardize", [False, True])
def test_equals_scikit_learn_signs_included(X, k, standardize):
    Z = scale(X) if standardize else X
    ours, theirs = PCA(k, standardize).fit(X), decomposition.PCA(k, svd_solver="full").fit(Z)
    assert_allclose(ours.components_, theirs.components_, atol=1e-8)
    assert_allclose(ours.explained_variance_, theirs.explained_variance_)
    assert_allclose(ours.explained_variance_ratio_, theirs.explained_variance_ratio_)
    assert_allclose(ours.transform(X), theirs.transform(Z), atol=1e-7)


@given(st.integers(2, 12), st.integers(1, 12), st.integers(0, 999), st.booleans())
def test_the_error_of_rebuilding_is_the_variance_dropped(rows, columns, seed, standardize):
    X = np.random.default_rng(seed).normal(size=(rows, columns))
    X = np.column_stack([X, X[:, 0], np.full(rows, 0.1)])
    whole = PCA(standardize=standardize).fit(X)
    assert_allclose(whole.components_ @ whole.components_.T, np.eye(whole.n_components_), atol=1e-9)
    for k in range(1, whole.n_components_ + 1):
        model = whole.top(k)
        misses = (X - model.inverse_transform(model.transform(X))) / model.scale_
        assert np.square(misses).sum() / (rows - 1) == pytest.approx(whole.explained_variance_[k:].sum(), abs=1e-9)


def test_equally_large_entries_take_their_sign_from_the_first():
    for seed in range(10):
        X = np.random.default_rng(seed).normal(size=(30, 2))
        assert_allclose(PCA(standardize=True).fit(X).components_[:, 0], 0.5**0.5)


@pytest.mark.parametrize("unit", [1e300, 1e-300])
def test_extreme_units_are_standardized_or_refused(unit):
    assert_allclose(PCA(3, True).fit(WINE * unit).components_, PCA(3, True).fit(WINE).components_)
    with pytest.raises(ValueError, match="rescale"):
        PCA().fit(WINE * unit)


@pytest.mark.parametrize("X", [[[1, 2]], [[0.1, 0.7]] * 7])
def test_no_variance_is_refused(X):
    with pytest.raises(ValueError, match="rows that differ"):
        PCA().fit(X)


@pytest.mark.parametrize("k", [0, 14, 1.5, -1])
def test_impossible_counts_are_refused(k):
    with pytest.raises(ValueError, match="from 1 to 13"):
        PCA(k).fit(WINE)
