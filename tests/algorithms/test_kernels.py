import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn.metrics.pairwise import pairwise_kernels

from algorithms.kernels import KERNELS, PARABOLOID, SADDLE, Kernel, gaussian, gaussian_width, quadratic

A, B = np.random.default_rng(0).normal(size=(2, 30, 3))


@pytest.mark.parametrize("name", KERNELS)
def test_kernels_match_scikit_learn(name):
    settings = {"gamma": 0.7, "degree": 4, "coef0": -0.5}
    kernel = Kernel(name, **settings)
    np.testing.assert_allclose(kernel(A, B), pairwise_kernels(A, B, name, filter_params=True, **settings))
    np.testing.assert_allclose(
        kernel.diagonal(A), pairwise_kernels(A, A, name, filter_params=True, **settings).diagonal()
    )


@pytest.mark.parametrize("name", KERNELS)
@pytest.mark.parametrize("gamma", [0.3, 500])
def test_the_sum_on_a_grid_is_the_sum_at_its_points(name, gamma):
    grid = np.stack(np.broadcast_arrays(np.linspace(-9, 9, 70), 0.2, np.linspace(-9, 9, 60)[:, None]), axis=-1)
    gram = pairwise_kernels(grid.reshape(-1, 3), A, name, filter_params=True, gamma=gamma, coef0=0)
    found = Kernel(name, gamma).weighted_sum_on_grid(A, B[:, 0], grid)
    np.testing.assert_allclose(found, (gram @ B[:, 0]).reshape(60, 70), atol=1e-9)


@given(st.sampled_from([PARABOLOID, SADDLE, quadratic(0), quadratic(2.5), gaussian(0.2, 25)]), st.integers(1, 3))
def test_a_kernel_is_the_dot_product_of_the_lifted_rows(phi, features):
    a, b = A[:, :features], B[:, :features]
    np.testing.assert_allclose(phi.lift(a) @ phi.lift(b).T, phi.kernel(a, b), atol=1e-12)


def test_the_paraboloid_is_not_the_polynomial_kernel():
    a, b = np.array([[1.0, 2.0]]), np.array([[3.0, -1.0]])
    assert PARABOLOID.lift(a).tolist() == [[1, 2, 5]]
    assert PARABOLOID.kernel(a, b) == 1 + 5 * 10
    assert quadratic(1).kernel(a, b) == (1 + 1) ** 2


def test_gamma_sets_the_width_of_a_gaussian():
    bell = norm(scale=gaussian_width(3.0))
    assert Kernel("rbf", 3.0)(np.array([[0.4]]), np.array([[0.0]])) == pytest.approx(bell.pdf(0.4) / bell.pdf(0))
