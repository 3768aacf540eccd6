import numpy as np
import pytest

from algorithms import GradientDescent


def square(theta):
    return float(theta @ theta), 2 * theta


def path(**settings):
    return [step.theta[0] for step in GradientDescent(**settings).steps(square, [1])]


def test_each_optimiser_by_hand():
    assert path(max_iter=2) == pytest.approx([1, 0.8, 0.64])
    assert path(max_iter=2, optimizer="momentum") == pytest.approx([1, 0.8, 0.8 - 0.1 * (0.9 * 2 + 1.6)])
    mean, squares = (0.09 * 2 + 0.1 * 1.8) / 0.19, (0.999 * 4 + 1.8**2) / 1.999
    assert path(max_iter=2, optimizer="adam") == pytest.approx([1, 0.9, 0.9 - 0.1 * mean / squares**0.5])


def test_it_stops_at_the_first_drop_below_tol():
    # Update n drops the cost by 0.36 × 0.64ⁿ⁻¹, which is first below 0.001 at n = 15.
    *_, last = GradientDescent(tol=1e-3).steps(square, [1])
    assert (last.n_iter, last.stopped) == (15, "converged")


def test_bouncing_between_equal_heights_is_not_convergence():
    *_, last = GradientDescent(learning_rate=1, max_iter=20).steps(square, [1])
    assert last.stopped == "max_iter"


def test_coasting_crosses_a_flat_valley_sooner_and_never_climbs():
    bends = np.array([1, 1e-3])

    def valley(theta):
        return bends @ theta**2 / 2, bends * theta

    plain, coasting = (
        list(GradientDescent(learning_rate=1, optimizer=optimizer, max_iter=9000, tol=1e-12).steps(valley, [1, 1]))
        for optimizer in ("plain", "nesterov")
    )
    assert coasting[-1].stopped == "converged"
    assert len(coasting) < len(plain) / 10
    assert (np.diff([step.cost for step in coasting]) <= 0).all()
    np.testing.assert_allclose(coasting[-1].model, 0, atol=2e-3)
