import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from algorithms.likelihood import BayesianCoin, BayesianMean, Beta, Coin, Gaussian, MaximumLikelihood

HEIGHTS = np.random.default_rng(0).normal(170, 8, size=40)


@pytest.mark.parametrize("scale", [1, 1e300, 1e-300])
def test_the_gaussian_climbs_to_scipys_fit(scale):
    *_, last = MaximumLikelihood(init=Gaussian(150 * scale, 2 * scale)).steps(HEIGHTS * scale)
    mean, std = stats.norm.fit(HEIGHTS)
    assert last.stopped == "converged"
    assert (last.model.mean / scale, last.model.std / scale) == pytest.approx((mean, std))
    assert last.log_likelihood == pytest.approx(stats.norm.logpdf(HEIGHTS, mean, std).sum() - 40 * np.log(scale))


@pytest.mark.parametrize("heads", [0, 7, 10])
def test_the_coin_climbs_to_the_share_of_heads(heads):
    tosses = np.arange(10) < heads
    *_, last = MaximumLikelihood(init=Coin(0.2)).steps(tosses)
    assert last.model.p == pytest.approx(heads / 10, abs=1e-8)
    assert last.log_likelihood == pytest.approx(stats.bernoulli.logpmf(tosses, heads / 10).sum(), abs=1e-7)


def test_a_step_is_the_gradient_over_the_fisher_information():
    def log_likelihood(mean, variance):
        return stats.norm.logpdf(HEIGHTS, mean, np.sqrt(variance)).sum()

    by_mean = (log_likelihood(160.001, 25) - log_likelihood(159.999, 25)) / 0.002
    by_variance = (log_likelihood(160, 25.001) - log_likelihood(160, 24.999)) / 0.002
    *_, step = MaximumLikelihood(init=Gaussian(160, 5), learning_rate=0.1, max_iter=1).steps(HEIGHTS)
    assert step.stopped == "max_iter"
    assert step.model.mean == pytest.approx(160 + 0.1 * by_mean * 25 / 40)
    assert step.model.std**2 == pytest.approx(25 + 0.1 * by_variance * 2 * 25**2 / 40)


@given(st.floats(-1e3, 1e3), st.floats(1e-3, 1e3), st.floats(0.01, 1))
def test_no_step_goes_downhill(mean, std, rate):
    steps = MaximumLikelihood(init=Gaussian(mean, std), learning_rate=rate).steps(HEIGHTS)
    assert np.diff([step.log_likelihood for step in steps]).min() > -1e-9


def test_the_coins_posterior_counts_heads_and_tails():
    beliefs = [step.model for step in BayesianCoin(Beta(2, 3)).steps([1, 1, 0])]
    assert beliefs == [Beta(2, 3), Beta(3, 3), Beta(4, 3), Beta(4, 4)]
    p, expected = np.linspace(0.01, 0.99, 9), stats.beta(4, 3)
    np.testing.assert_allclose(beliefs[2].log_density(p), expected.logpdf(p))
    assert (beliefs[2].mean, beliefs[2].std) == pytest.approx((expected.mean(), expected.std()))


@pytest.mark.parametrize("scale", [1, 1e300, 1e-300])
def test_row_by_row_equals_bayes_rule_on_a_grid(scale):
    means = np.linspace(140, 190, 5001)
    posterior = stats.norm.pdf(means, 150, 3) * stats.norm.pdf(HEIGHTS[:, None], means, 8).prod(axis=0)
    mean = np.average(means, weights=posterior)
    std = np.sqrt(np.average((means - mean) ** 2, weights=posterior))
    belief = BayesianMean(Gaussian(150 * scale, 3 * scale), 8 * scale).fit(HEIGHTS[:, None] * scale)
    assert (belief.mean / scale, belief.std / scale) == pytest.approx((mean, std))


@pytest.mark.parametrize(
    ("algorithm", "X", "problem"),
    [
        (MaximumLikelihood(init=Gaussian(0, 1)), [0.1] * 3, "All values are equal"),
        (MaximumLikelihood(init=Gaussian(0, 1)), [[1, 2]], "2 columns"),
        (MaximumLikelihood(init=Gaussian(0, 0)), [1, 2], "std above 0"),
        (MaximumLikelihood(init=Coin(0.5)), [0, 2], "0 or 1"),
        (MaximumLikelihood(init=Coin(1)), [0, 1], "between 0 and 1"),
        (MaximumLikelihood(init=Coin(0.5), learning_rate=2), [0, 1], "learning_rate"),
        (BayesianCoin(Beta(0, 1)), [1], "above 0"),
        (BayesianCoin(), [0.5], "0 or 1"),
        (BayesianMean(noise_std=0), [1], "noise_std"),
        (BayesianMean(), [np.nan], "missing"),
    ],
)
def test_problems_are_named(algorithm, X, problem):
    with pytest.raises(ValueError, match=problem):
        algorithm.fit(X)
