import math

import mpmath
import numpy as np
import pytest
from pytest import approx
from scipy import stats

from companion import log_scale, paired, t_test, write_up


def run_test_with_statistic(t, n):
    """Test a sample of size n against the null that gives it this t."""
    x = np.linspace(-1, 1, n)
    return t_test(x, null=-t * stats.sem(x))


def integrate_noncentral_t_sf(t, df, noncentrality):
    """P(noncentrality + Z > t S) for positive t, by mpmath's quadrature over Z."""

    def integrand(z):
        squares = df * ((noncentrality + z) / t) ** 2
        below = mpmath.gammainc(df / 2, 0, squares / 2, regularized=True)
        return mpmath.npdf(z) * below

    return float(mpmath.quad(integrand, np.linspace(max(-noncentrality, -9), 9, 5)))


@pytest.mark.parametrize("n", [2, 5, 200])
@pytest.mark.parametrize("t", [0.5, 40, 1900, 2100, 1e9])
def test_the_interval_for_d_holds_at_any_t(t, n):
    low, high = np.multiply(
        run_test_with_statistic(t, n).cohens_d_interval, math.sqrt(n)
    )
    assert integrate_noncentral_t_sf(t, n - 1, low) == approx(0.025, abs=1e-8)
    assert integrate_noncentral_t_sf(t, n - 1, high) == approx(0.975, abs=1e-8)
    mirrored = np.multiply(
        run_test_with_statistic(-t, n).cohens_d_interval, math.sqrt(n)
    )
    assert mirrored == approx([-high, -low])


@pytest.mark.parametrize("d", [0, 0.01, 1, 3.9, 4.1, 50])
def test_the_interval_for_d_in_a_huge_sample_is_the_normal_one(d):
    n = 1_000_000
    margin = stats.norm.isf(0.025) * math.sqrt((1 + d**2 / 2) / n)
    interval = run_test_with_statistic(d * math.sqrt(n), n).cohens_d_interval
    assert interval == approx((d - margin, d + margin), abs=margin / 500)


def test_a_one_sided_test_prints_open_intervals():
    result = t_test([2.1, 3.4, 2.9, 3.8, 2.6, 3.1], 2, alternative="greater")
    assert result.interval.high == result.cohens_d_interval.high == math.inf
    assert repr(result).count("or more") == 2
    assert "mean = 2 (alternative: greater)" in repr(result)


def test_hedges_g_matches_r():
    sleep = [1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4]
    assert t_test(sleep).hedges_g == approx(1.173925, abs=5e-7)  # R's effectsize
    assert t_test([1, 2]).hedges_g is None
    assert "Hedges" not in write_up(t_test([1, 2]))


def test_correlation_needs_two_varying_conditions():
    first, second = [1.0, 2.5, 4.0, 9.0], [2.0, 1.5, 5.0, 7.0]
    expected = stats.pearsonr(np.log(first), np.log(second)).statistic
    assert t_test(log_scale(paired(first, second))).correlation == approx(expected)
    assert t_test(paired(first, [0.1 + 0.2, 0.3, 0.3, 0.3])).correlation is None
    assert t_test(first).correlation is None
