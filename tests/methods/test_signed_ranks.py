import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from companion import paired, sign_flip_test, signed_rank_test, write_up
from companion.methods.pseudomedian import _select_walsh_average


def test_untied_sample_matches_r():
    result = signed_rank_test([2.7, -0.4, 5.1, 3.3, -1.8, 7.6, 0.9, 4.2, 6.05, 11.5])
    assert (result.statistic, result.pvalue, result.exact) == (51, 0.013671875, True)
    assert (result.estimate, *result.interval) == approx((3.75, 1.15, 6.825))


def test_ties_survive_rounding_error():
    first = [5.3, 4.7, 6.1, 5.8, 4.4, 5.0, 6.6, 4.9]
    second = [5.0, 4.4, 6.2, 5.3, 4.4, 4.7, 5.9, 5.0]
    result = signed_rank_test(paired(first, second))
    assert (result.pvalue, result.exact, result.n_tied) == (0.0625, True, 1)


@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(-6, 6).filter(bool), min_size=2, max_size=25))
def test_pvalue_equals_sign_flip_test_of_ranks(alternative, x):
    ranks = np.sign(x) * stats.rankdata(np.abs(x))
    expected = sign_flip_test(ranks, alternative=alternative).pvalue
    assert signed_rank_test(x, alternative=alternative).pvalue == approx(expected)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.integers(-9, 9) | st.floats(-1e6, 1e6), min_size=1, max_size=40),
    st.floats(0, 1),
)
def test_walsh_selection_matches_full_sort(x, share):
    halves = np.sort(x) / 20
    averages = np.sort([a + b for i, a in enumerate(halves) for b in halves[i:]])
    index = round(share * (averages.size - 1))
    assert _select_walsh_average(halves, index) == approx(averages[index], abs=1e-9)


@pytest.mark.parametrize("decimals", [0, 2, 12])
def test_walsh_selection_matches_full_sort_in_large_skewed_sample(decimals):
    halves = np.sort(np.random.default_rng(1).lognormal(0, 2, 900).round(decimals)) / 2
    averages = np.sort(np.add.outer(halves, halves)[np.triu_indices(900)])
    for index in [0, 1, *range(7, averages.size, 20_011), averages.size - 1]:
        assert _select_walsh_average(halves, index) == approx(
            averages[index], rel=1e-12
        )
    assert (
        _select_walsh_average(halves, -1),
        _select_walsh_average(halves, averages.size),
    ) == (-np.inf, np.inf)


def test_lazy_estimate_survives_pickling():
    result = pickle.loads(pickle.dumps(signed_rank_test([1, 2, 4, 8, 16, 32])))
    row = result.to_frame().iloc[0]
    assert (row["estimate"], row["low"], row["high"]) == (8.5, 1, 32)


def test_too_few_values_give_no_interval():
    assert signed_rank_test([1, 2, 3, 4, 5]).interval == (-np.inf, np.inf)


def test_significant_result_with_estimate_at_null_compares_ranks():
    result = signed_rank_test([0] * 60 + [1] * 12 + [-1])
    assert result.estimate == 0 and result.pvalue < 0.01
    assert "values above 0 significantly outranked those below" in write_up(result)


@pytest.mark.parametrize("decimals", [1, 12])
def test_memory_grows_with_n_and_not_its_square(decimals):
    x = np.random.default_rng(1).normal(0.3, size=50_000).round(decimals)
    tracemalloc.start()
    result = signed_rank_test(x, 0.3)
    assert result.estimate == approx(0.3, abs=0.02)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 300 * x.size
    expected = stats.wilcoxon((x - 0.3).round(decimals), correction=True).pvalue
    assert (result.exact, result.pvalue) == (False, approx(expected, rel=1e-4))


def test_rank_biserial_correlation():
    x = np.array([2.7, -0.4, 5.1, 3.3, -1.8, 7.6, 0.9, 4.2, 6.05, 11.5])
    assert signed_rank_test(x).rank_biserial == approx((51 - 4) / 55)
    assert signed_rank_test(-x).rank_biserial == approx((4 - 51) / 55)
