import tracemalloc
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from companion import bootstrap, paired, write_up
from companion.methods.bootstrap import prepare_bootstrap

METHODS = ["cautious", "studentized", "percentile", "bca"]
SKEWED = np.random.default_rng(3).exponential(size=25)


@pytest.mark.parametrize("n", [31, 675])
def test_bootstrap_moments_match_theory(n):
    x = np.random.default_rng(n).exponential(size=n)
    result = bootstrap(x, n_resamples=50_000, rng=1)
    error = x.std() / np.sqrt(n)
    assert result.draws.mean() == approx(x.mean(), abs=4 * error / np.sqrt(50_000))
    assert result.standard_error == approx(error, rel=0.012)
    assert stats.skew(result.draws) == approx(stats.skew(x) / np.sqrt(n), abs=0.04)


def test_one_seed_gives_the_same_resamples_to_every_method():
    first, *others = (bootstrap(SKEWED, method=m, rng=5).draws for m in METHODS)
    for draws in others:
        assert draws == approx(first, rel=1e-12)
    assert not np.allclose(bootstrap(SKEWED, rng=6).draws, first)


@pytest.mark.parametrize("method", ["percentile", "bca"])
def test_interval_matches_scipy_on_same_draws(method):
    options = {"method": method, "confidence_level": 0.9}
    actual = bootstrap(SKEWED, **options, rng=1)
    expected = stats.bootstrap((SKEWED,), np.mean, n_resamples=9)
    expected.bootstrap_distribution = actual.draws
    expected = stats.bootstrap(
        (SKEWED,), np.mean, n_resamples=0, bootstrap_result=expected, **options
    )
    assert actual.interval == approx(tuple(expected.confidence_interval), rel=1e-10)
    assert actual.standard_error == approx(expected.standard_error)


def simulate_lognormal_differences(rng, size):
    first, second = np.exp(
        rng.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], size).T
    )
    return (1.5 * first - second).T


@pytest.mark.parametrize(
    ("draw", "mean", "min_coverage"),
    [
        (lambda rng, size: rng.exponential(size=size), 1, 0.935),
        (simulate_lognormal_differences, 0.5 * np.exp(0.5), 0.92),
        (lambda rng, size: rng.poisson(0.5, size), 0.5, 0.935),
    ],
    ids=["skewed", "pairs", "counts"],
)
def test_cautious_interval_coverage_is_near_nominal(draw, mean, min_coverage):
    rng = np.random.default_rng(1)
    samples = [x for x in draw(rng, (1500, 10)) if np.ptp(x)]
    low, high = np.transpose(
        [
            bootstrap(x, method="cautious", n_resamples=999, rng=rng).interval
            for x in samples
        ]
    )
    assert min_coverage < np.mean((low <= mean) & (mean <= high)) < 0.975


@pytest.mark.parametrize("sign", [1, -1])
def test_the_cautious_interval_is_the_wider_on_each_side(sign):
    x = sign * SKEWED
    t = stats.ttest_1samp(x, 0).confidence_interval()
    low, high = bootstrap(x, method="studentized", rng=1).interval
    assert bootstrap(x, method="cautious", rng=1).interval == approx(
        (min(t.low, low), max(t.high, high))
    )


@pytest.mark.parametrize(("level", "min_size"), [(0.5, 5), (0.95, 6), (0.99, 8)])
def test_minimum_sample_size_depends_on_level(level, min_size):
    assert bootstrap(SKEWED[:min_size], confidence_level=level, rng=1).n == min_size
    with pytest.raises(ValueError, match=f"at least {min_size}"):
        bootstrap(SKEWED[: min_size - 1], confidence_level=level)


def test_each_tail_needs_a_resample():
    with pytest.raises(ValueError, match="from 1,999 to"):
        bootstrap(SKEWED, n_resamples=999, confidence_level=0.999)


@pytest.mark.parametrize(
    "x",
    [
        [0] * 9 + [1],
        [0] * 998 + [1, 2],
        [*range(10), 1e12],
        paired(1e8 + np.arange(1, 11) / 10, 1e8 + np.append(-5, np.arange(1, 10) / 10)),
    ],
)
def test_unbounded_studentized_interval_raises(x):
    with pytest.raises(ValueError, match=r"No studentized interval.*estimate_mean"):
        bootstrap(x, method="studentized", rng=1)
    for method in "cautious", "bca":
        low, high = bootstrap(x, method=method, rng=1).interval
        assert -np.inf < low < high < np.inf


def test_constant_resample_at_mean_does_not_raise():
    low, high = bootstrap([-1] + [0] * 8 + [1], method="studentized", rng=1).interval
    assert -1 < low < 0 < high < 1


def compute_exact_bootstrap_distribution(x, method):
    """Return a pivot's values and probabilities, over every resample of ``x``.

    Each pivot is expressed as the interval bound that it would give. A sample of
    three distinct values has few enough multinomial outcomes to enumerate.
    """
    values, frequencies = np.unique(x, return_counts=True)
    n, mean, sd = len(x), np.mean(x), np.std(x, ddof=1)
    counts = np.indices([n + 1] * (values.size - 1)).reshape(values.size - 1, -1).T
    counts = np.column_stack([counts, n - counts.sum(axis=1)])
    counts = counts[counts[:, -1] >= 0]
    probabilities = stats.multinomial.pmf(counts, n, frequencies / n)
    means = counts @ values / n
    if method in ("percentile", "bca"):
        return means, probabilities
    sds = np.sqrt((counts * (values - means[:, None]) ** 2).sum(axis=1) / (n - 1))
    sds = np.maximum(sds, sd / np.sqrt(n) if method == "cautious" else 1e-12)
    deviations = (means - mean).round(12)
    return mean - sd * deviations / sds, probabilities


def compute_bca_levels(x, means, probabilities):
    """Return Efron's adjusted levels for a 95% interval, with ties counted as half."""
    signs = np.sign((means - np.mean(x)).round(12))
    bias = stats.norm.ppf(probabilities @ (1 - signs) / 2)
    acceleration = stats.skew(x) / (6 * np.sqrt(len(x)))
    z = bias + stats.norm.ppf([0.025, 0.975])
    return stats.norm.cdf(bias + z / (1 - acceleration * z))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", METHODS)
@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([0.1, 0.1, 0.2, 0.7]), min_size=6, max_size=40))
def test_tied_data_interval_matches_exact_bootstrap_distribution(method, x):
    run_bootstrap = partial(bootstrap, x, method=method, n_resamples=9999, rng=1)
    if len(set(x)) == 1:
        with pytest.raises(ValueError, match="The data have no variation"):
            run_bootstrap()
        return
    bounds, probabilities = compute_exact_bootstrap_distribution(x, method)
    levels = np.array([0.025, 0.975])
    if method == "bca":
        levels = compute_bca_levels(x, bounds, probabilities)
    # Four Monte Carlo standard errors in each level, plus BCa's error in the bias.
    margins = (6 if method == "bca" else 4) * np.sqrt(levels * (1 - levels) / 9999)
    minima, maxima = (
        np.quantile(bounds, q.clip(0, 1), weights=probabilities, method="inverted_cdf")
        for q in (levels - margins, levels + margins)
    )
    if method == "cautious":
        t_low, t_high = stats.ttest_1samp(x, 0).confidence_interval()
        minima, maxima = (
            np.array([min(low, t_low), max(high, t_high)])
            for low, high in (minima, maxima)
        )
    try:
        result = run_bootstrap()
    except ValueError as error:
        assert "No studentized interval" in str(error)
        assert max(-minima[0], maxima[1]) > 1e6  # the exact interval is unbounded too
    else:
        assert (minima - 1e-9 <= result.interval).all()
        assert (result.interval <= maxima + 1e-9).all()
        assert result.interval.low < result.estimate < result.interval.high


@pytest.mark.parametrize(
    ("with_sds", "methods"),
    [(True, ["cautious", "studentized"]), (False, ["percentile", "bca"])],
)
@pytest.mark.parametrize(("n", "n_resamples"), [(1_500_000, 9), (26, 1_000_000)])
def test_peak_memory_is_under_100_mb_at_limits(with_sds, methods, n, n_resamples):
    """Methods that draw the same resamples share them, as in compare_methods."""
    rng = np.random.default_rng(1)
    x = rng.normal(size=n)
    tracemalloc.start()
    build_result = prepare_bootstrap(x, n_resamples, "two-sided", 0.8, rng, with_sds)
    for method in methods:
        build_result(method)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100e6


def test_unknown_method_error_lists_choices():
    with pytest.raises(ValueError, match="'studentized', 'percentile', 'bca'"):
        bootstrap(SKEWED, method="basic")


def test_default_method_is_studentized():
    result = bootstrap(SKEWED, rng=1)
    assert result.interval == bootstrap(SKEWED, method="studentized", rng=1).interval
    assert "studentized bootstrap with 10,000 resamples" in write_up(result)
    assert "bootstrap-t" in write_up(result)


def test_cautious_paragraph_describes_the_modified_interval():
    ratings = [5, 5, 4, 5, 5, 5, 3, 5, 4, 5]
    with pytest.raises(ValueError, match="Use estimate_mean"):
        bootstrap(ratings, rng=1)
    result = bootstrap(ratings, method="cautious", rng=1)
    text = write_up(result)
    assert "not a standard method" in text
    assert "SD is raised to at least the sample's standard error" in text

    # Follow that description with independent resamples.
    draws = np.random.default_rng(2).choice(ratings, (100_000, 10))
    error = stats.sem(ratings)
    t = (draws.mean(axis=1) - 4.6) / np.maximum(draws.std(axis=1, ddof=1), error)
    assert result.interval.low == approx(
        4.6 - np.quantile(t, 0.975) * np.std(ratings, ddof=1)
    )
