"""Equivariance of the methods under shifting, scaling, permutation and negation."""

from functools import partial

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx

from companion import (
    bootstrap,
    likelihood_test,
    paired,
    sign_flip_test,
    sign_test,
    signed_rank_test,
    t_test,
)

asymptotic_test = partial(likelihood_test, method="asymptotic")
seeded = settings(derandomize=True, deadline=None, max_examples=40)
every_test = pytest.mark.parametrize(
    "method", [t_test, sign_test, signed_rank_test, sign_flip_test, asymptotic_test]
)
# Whole numbers from a short range, so that ties are common.
samples = (
    st.lists(st.integers(-20, 20), min_size=2, max_size=25)
    .filter(lambda x: len(set(x)) > 1)
    .map(np.array)
)
nulls = st.integers(-5, 5)
scales = st.sampled_from([1e-200, 1e-9, 0.1, 1 / 3, 2.54, 1e9, 1e200])
offsets = st.sampled_from([-37.1, 0.3, 1e4 + 0.7, 1e9, 1e14])


def get_estimate_and_interval(result):
    return np.array([result.estimate, *getattr(result, "interval", ())])


@every_test
@seeded
@given(samples, nulls, scales)
def test_result_is_scale_equivariant(method, x, null, scale):
    before, after = method(x, null), method(x * scale, null * scale)
    assert after.pvalue == approx(before.pvalue, rel=1e-6)
    assert get_estimate_and_interval(after) / scale == approx(
        get_estimate_and_interval(before), abs=1e-9
    )


@every_test
@seeded
@given(samples, nulls, offsets)
def test_result_is_shift_equivariant(method, x, null, offset):
    before, after = method(x, null), method(x + offset, null + offset)
    assert after.pvalue == approx(before.pvalue, rel=1e-6)
    assert get_estimate_and_interval(after) - offset == approx(
        get_estimate_and_interval(before), abs=1e-12 * abs(offset) + 1e-9
    )


@every_test
@seeded
@given(samples, nulls, st.randoms())
def test_result_is_permutation_invariant(method, x, null, random):
    before, after = method(x, null), method(random.sample(list(x), x.size), null)
    assert after.pvalue == approx(before.pvalue, rel=1e-6)
    assert get_estimate_and_interval(after) == approx(
        get_estimate_and_interval(before), abs=1e-9
    )


@every_test
@seeded
@given(samples, nulls)
def test_result_is_negation_equivariant(method, x, null):
    before, after = method(x, null), method(-x, -null)
    assert after.pvalue == approx(before.pvalue, rel=1e-6)
    assert np.sort(get_estimate_and_interval(after)) == approx(
        np.sort(-get_estimate_and_interval(before)), abs=1e-9
    )


@every_test
@seeded
@given(samples, nulls)
def test_negating_swaps_the_alternatives(method, x, null):
    less = method(x, null, alternative="less")
    assert method(-x, -null, alternative="greater").pvalue == approx(less.pvalue)


@every_test
@pytest.mark.parametrize("dtype", ["float64", "float32"])
@seeded
@given(samples, st.randoms())
def test_paired_pvalue_equals_pvalue_of_differences(method, dtype, tenths, random):
    baseline = np.array([random.randrange(3000) for _ in tenths])
    first, second = ((v / 10).astype(dtype) for v in (baseline + tenths, baseline))
    expected = method(tenths).pvalue
    assert method(paired(first, second)).pvalue == approx(expected, rel=5e-3)


@pytest.mark.parametrize("method", ["cautious", "studentized", "percentile", "bca"])
@seeded
@given(samples, scales, st.sampled_from([0, -37.1, 1e6]), st.sampled_from([1, -1]))
def test_bootstrap_is_affine_equivariant(method, x, scale, offset, sign):
    assume(len(set(x)) > 5)
    resample = partial(bootstrap, method=method, n_resamples=999, rng=1)
    before, after = resample(x), resample(sign * scale * (x + offset))
    restored = np.sort(get_estimate_and_interval(after) / scale * sign - offset)
    assert restored == approx(np.sort(get_estimate_and_interval(before)), abs=1e-6)
    assert after.standard_error / scale == approx(before.standard_error)


@pytest.mark.parametrize("method", [t_test, likelihood_test])
@seeded
@given(samples, st.floats(0.5, 0.999))
def test_pvalue_at_interval_bound_equals_alpha(method, x, level):
    for end in method(x, confidence_level=level).interval:
        assert method(x, end).pvalue == approx(1 - level)


@seeded
@given(samples, nulls, st.sampled_from(["two-sided", "less", "greater"]))
def test_the_t_test_and_both_its_intervals_agree(x, null, alternative):
    result = t_test(x, null, alternative=alternative)
    rejected = result.pvalue < 0.05
    assert (result.interval.low <= null <= result.interval.high) != rejected
    low, high = result.cohens_d_interval
    assert (low <= 0 <= high) != rejected
