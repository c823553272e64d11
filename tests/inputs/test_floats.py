"""The tolerance rule for ties and constant data, against integer arithmetic."""

import statistics

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from companion import paired, sign_flip_test, sign_test, signed_rank_test, t_test
from companion.inputs.floats import compute_mean_and_sd

B = np.array([1.2, 2.3, 3.1, 4.7, 5.2, 6.4, 2.7, 830.7])
A = np.array([1.6, 2.7, 3.5, 5.1, 5.6, 6.8, 3.1, 831.0])


def test_a_difference_of_large_values_ties_with_the_null():
    assert sign_test(A - B, 0.3).pvalue == 2 / 2**7


@pytest.mark.parametrize("method", [sign_test, sign_flip_test, signed_rank_test])
@pytest.mark.parametrize(
    ("compute", "null"),
    [
        (lambda a, b: a - b, 0.3),
        (lambda a, b: (a - b) * 1.8, 0.3 * 1.8),
        (lambda a, b: a - b - 0.3, 0),
        (lambda a, b: (a * 1000 - b * 1000) / 60, 5),
        (lambda a, b: (a - b) * 1e-12, 3e-13),
    ],
)
@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.lists(
        st.tuples(st.integers(0, 9999), st.integers(0, 6)), min_size=2, max_size=15
    )
    .map(np.transpose)
    .filter(lambda columns: np.ptp(columns[1]) > 0)
)
def test_computed_values_tie_as_exact_ones_do(method, compute, null, columns):
    baseline, tenths = columns
    computed = compute((baseline + tenths) / 10, baseline / 10)
    assert method(computed, null).pvalue == approx(method(tenths, 3).pvalue)


@pytest.mark.parametrize(
    "x",
    [
        np.subtract([1.3, 2.4, 3.2, 4.8, 830.8], [1.2, 2.3, 3.1, 4.7, 830.7]),
        100 * ((B * 1.1).round(2) - B) / B,
        (B + 0.1 - B) * 1e5,
    ],
)
def test_computed_constant_raises_no_variation(x):
    assert np.ptp(x) > 0
    with pytest.raises(ValueError, match="no variation"):
        t_test(x)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 99_999), min_size=2, max_size=15), st.integers(1, 99))
def test_cancellation_error_is_treated_as_zero(baseline, tenths):
    x = (np.add(baseline, tenths) / 10 - np.divide(baseline, 10)) - tenths / 10
    with pytest.raises(ValueError, match="every value is 0, apart from rounding"):
        t_test(x)
    with pytest.raises(ValueError, match="Every value equals the null"):
        sign_test(x)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("unit", [1e-12, 1.602e-19, 2.0**-30, 2.0**-100])
def test_measurements_in_tiny_units_are_not_rounding_error(unit, dtype):
    x = (np.array([1, 2, 4, 3, 6]) * unit).astype(dtype)
    assert t_test(x).statistic == approx(3.719924439802217)


def test_exact_readings_with_tiny_steps_vary():
    steps = np.array([1, 2, 4, 3, 6])
    x = 1 + steps / 2**30
    assert t_test(x, 1).statistic == approx(3.719924439802217)  # mpmath
    assert sign_test(x, x[3]).n_tied == 1
    assert signed_rank_test(x, x[1]).statistic == 8.5  # ranks 1.5, 3 and 4


def test_tiny_typed_values_are_not_rounding_error():
    x = [1e-9, 2e-9, 3e-9, 5e-9, 4e-9, 7e-9, 1e-8, 999.0]
    assert sign_test(x).pvalue == signed_rank_test(x).pvalue == approx(2 / 2**8)
    assert sign_test(paired(x, [0] * 8)).n_above == 8


def test_values_of_different_magnitudes_do_not_tie():
    result = sign_test(10.0 ** np.arange(-4, 15) * np.pi, null=0.01)
    assert (result.n_below, result.n_tied) == (2, 0)


@pytest.mark.parametrize("size", [50, 20_000])
@pytest.mark.parametrize("offset", [0, 30, 40, 1e9])
@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_moments_match_exact_arithmetic(size, offset, scale):
    values = np.random.default_rng(1).normal(offset, size=size)
    expected = statistics.fmean(values), statistics.pstdev(values.tolist())
    actual = np.divide(compute_mean_and_sd(values * scale), scale)
    # Multiplying by scale rounds each value, which matters only at a large offset.
    assert actual == pytest.approx(expected, rel=1e-7 if offset > 40 else 1e-11)
