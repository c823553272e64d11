import tracemalloc
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from companion import paired, sign_flip_test

ALTERNATIVES = ["two-sided", "less", "greater"]


def count_extreme_exactly(integers, alternative):
    sums = np.array(list(product([1, -1], repeat=len(integers)))) @ integers
    extreme = {
        "two-sided": abs(sums) >= abs(sum(integers)),
        "less": sums <= sum(integers),
        "greater": sums >= sum(integers),
    }
    return extreme[alternative].sum()


@pytest.mark.parametrize("alternative", ALTERNATIVES)
@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.integers(-9, 9), min_size=2, max_size=10).filter(any),
    st.sampled_from([0, 3, 370, 1700, 10**9]),
    st.integers(-3, 3),
)
def test_decimal_pairs_equal_exact_integer_counting(alternative, tenths, level, null):
    baseline = level + 7 * np.arange(len(tenths))
    pairs = paired((baseline + tenths + null) / 10, baseline / 10)
    result = sign_flip_test(pairs, null / 10, alternative=alternative)
    assert result.n_extreme == count_extreme_exactly(tenths, alternative)
    assert result.n_patterns == 2 ** len(tenths)


@pytest.mark.parametrize(
    ("offset", "step", "dtype"),
    [(1e15, 0.25, "float64"), (1e6, 0.25, "float32"), (1e4, 0.1, "float32")],
)
def test_ties_are_invariant_to_a_large_offset(offset, step, dtype):
    for integers in np.random.default_rng(1).integers(-6, 10, size=(20, 30)):
        result = sign_flip_test((offset + step * integers).astype(dtype), null=offset)
        assert result.n_extreme == sign_flip_test(integers).n_extreme


def test_differences_subtracted_beforehand_keep_their_ties():
    rng = np.random.default_rng(1)
    for _ in range(300):
        baseline, tenths = rng.integers(1500, 1900, 8), rng.integers(-4, 7, 8)
        result = sign_flip_test((baseline + tenths) / 10 - baseline / 10)
        assert result.n_extreme == count_extreme_exactly(tenths, "two-sided")


@pytest.mark.parametrize("alternative", ALTERNATIVES)
@pytest.mark.parametrize("tenths", [[1, 2, 7], [3, -1, -2, 0, 4, 4, -1, 2, 6, 1, -3]])
def test_random_patterns_estimate_the_exact_p_value(alternative, tenths):
    exact = count_extreme_exactly(tenths, alternative) / 2 ** len(tenths)
    result = sign_flip_test(
        np.divide(tenths, 10), alternative=alternative, n_resamples=100_000, rng=1
    )
    assert not result.exact
    assert result.pvalue == (result.n_extreme + 1) / 100_001
    assert result.pvalue == approx(exact, abs=0.005)


def test_exact_up_to_forty_values_then_monte_carlo():
    forty = sign_flip_test([1] * 27 + [-1] * 13)
    assert forty.exact
    assert forty.pvalue == approx(stats.binomtest(27, 40).pvalue, rel=1e-12)
    more = sign_flip_test([1] * 27 + [-1] * 14, rng=1)
    assert (more.exact, more.n_patterns) == (False, 9999)
    assert more.pvalue == approx(stats.binomtest(27, 41).pvalue, abs=0.008)
    assert "Monte Carlo" in repr(more)


def test_ties_with_null_do_not_count_towards_exact_limit():
    result = sign_flip_test([0] * 100 + [1, 2, 3])
    assert (result.exact, result.n, result.pvalue) == (True, 103, 2 / 8)


def test_outlier_does_not_absorb_other_values():
    assert sign_flip_test([1, 2, 3, 4, 1e20]).n_extreme == 2


def test_the_largest_sample_needs_under_100_mb():
    x = np.random.default_rng(1).normal(size=1_500_000)
    tracemalloc.start()
    sign_flip_test(x, n_resamples=1, rng=1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100e6


def test_memory_does_not_grow_with_values_times_patterns():
    x = np.random.default_rng(1).normal(size=20_000)
    tracemalloc.start()
    result = sign_flip_test(x, rng=1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5e6
    assert result.pvalue == approx(stats.ttest_1samp(x, 0).pvalue, abs=0.015)
