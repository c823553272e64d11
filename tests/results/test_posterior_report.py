from functools import partial

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from companion import grid_posterior, log_scale, paired, sample_posterior, write_up

SLEEP = np.array([1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4])
HEIGHTS = np.random.default_rng(1).normal(175, 7, 30)
sample_quickly = partial(sample_posterior, n_draws=100, rng=1)
each_method = pytest.mark.parametrize("method", [grid_posterior, sample_quickly])


@each_method
def test_probability_above_null_matches_t_under_a_flat_prior(method):
    expected = 1 - stats.ttest_1samp(SLEEP, 1, alternative="greater").pvalue
    result = method(SLEEP, stats.norm(0, 1000), null=1)
    assert result.probability_above_null == approx(expected, abs=0.01)
    assert f"a mean above 1 was {result.probability_above_null:.3f}" in write_up(result)

    ratios = method(log_scale(np.exp(SLEEP)), stats.norm(0, 1000), null=np.e)
    assert ratios.probability_above_null == approx(expected, abs=0.01)
    assert "for the natural logs" in write_up(ratios)


def test_default_null_needs_pairs_or_a_prior_that_allows_it():
    assert grid_posterior(SLEEP, stats.norm(0, 10)).null == 0
    assert grid_posterior(paired(SLEEP, 0 * SLEEP), stats.norm(2, 0.5)).null == 0
    result = grid_posterior(HEIGHTS, stats.norm(170, 10))
    assert result.probability_above_null is None
    assert "probability" not in write_up(result)


def test_log_scale_mode_and_predictions_are_in_original_units():
    logs, prior = log_scale(HEIGHTS), stats.norm(5, 10)
    assert grid_posterior(logs, prior).mode == approx(stats.gmean(HEIGHTS), rel=1e-4)
    assert sample_quickly(logs, prior).predict(50, rng=1).mean() == approx(175, abs=3)


@pytest.mark.parametrize(
    ("prior", "expected"),
    [
        (stats.norm(1.7, 0.1), True),
        (stats.uniform(0, 100), True),
        (stats.cauchy(0, 0.1), True),
        (stats.norm(170, 10), False),
        (stats.norm(HEIGHTS.mean() + 1, 0.01), False),  # within sampling error
        (stats.uniform(0, 1e6), False),
        (stats.halfnorm(scale=1e6), False),
    ],
)
def test_prior_data_conflict_is_reported(prior, expected):
    result = grid_posterior(HEIGHTS, prior)
    assert result.has_prior_conflict == expected
    assert ("conflict" in write_up(result)) == ("conflict" in repr(result)) == expected


def test_conflict_with_the_sd_prior_is_reported():
    result = sample_quickly(HEIGHTS, stats.norm(170, 10), stats.norm(0, 0.5))
    assert "conflict: the sample SD" in write_up(result)


@pytest.mark.parametrize(
    ("prior", "expected"),
    [
        (stats.norm(scale=30), "a normal distribution with mean 0 and SD 30"),
        (stats.uniform(-2, 10), "a uniform distribution from -2 to 8"),
        (stats.cauchy(1, 2.5), "a Cauchy distribution with location 1 and scale 2.5"),
        (stats.expon(), "an exponential distribution with location 0 and scale 1"),
        (stats.gamma(2, scale=3), "with shape 2, location 0 and scale 3"),
        (stats.beta(2, b=5, scale=9), "with shape a = 2, shape b = 5, location 0"),
    ],
)
def test_priors_are_written_in_words(prior, expected):
    assert expected in write_up(grid_posterior(SLEEP, prior))


@pytest.mark.skipif(not hasattr(stats, "Mixture"), reason="needs SciPy 1.15")
def test_newer_scipy_distributions_are_written_in_words():
    normal = stats.Normal(mu=1, sigma=2)
    assert "with mean 1 and SD 2" in write_up(grid_posterior(SLEEP, normal))
    mixture = stats.Mixture([normal, stats.Normal(mu=1, sigma=9)])
    text = write_up(grid_posterior(SLEEP, mixture))
    assert "a mixture distribution with median 1 and" in text
