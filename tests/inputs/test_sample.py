import statistics
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx

from companion import paired, t_test
from companion.inputs.sample import as_sample

seeded = settings(derandomize=True, deadline=None)


def test_missing_values_are_dropped_and_counted():
    sample = as_sample(pd.Series([3, None, 5, None], name="mass"))
    assert sample.values.tolist() == [3, 5]
    assert sample.describe() == "mass, 2 values (2 missing values dropped)"


def test_a_sample_is_independent_of_its_source():
    x = np.array([1.0, np.nan, 2.0])
    sample = as_sample(x)
    assert np.isnan(x[1])
    x[0] = 99
    assert sample.values.tolist() == [1, 2]
    with pytest.raises(ValueError, match="read-only"):
        sample.values[0] = 99


@pytest.mark.parametrize("x", [[], [1.0], [None, 2], 7, pd.Series([], dtype=object)])
def test_too_few_values_raise(x):
    with pytest.raises(ValueError, match="Too few values"):
        as_sample(x)


@seeded
@given(
    st.lists(st.integers(-1000, 1000), min_size=2).filter(lambda x: len(set(x)) > 1),
    st.sampled_from([1e-250, 1e-160, 1, 1e160, 1e280]),
    st.sampled_from([0, 1e6, 1e12]),
)
def test_mean_and_sd_match_exact_arithmetic(integers, scale, offset):
    # Values that agree to ten digits and to six decimals count as equal.
    assume(scale >= 1 or max(integers) - min(integers) > offset * 1e-9)
    x = [(value + offset) * scale for value in integers]
    sample, sd = as_sample(x), statistics.stdev(x)
    assert sample.sd == approx(sd, rel=1e-12, abs=0)
    assert sample.mean == approx(statistics.mean(x), rel=1e-15, abs=1e-14 * sd)


@seeded
@given(st.lists(st.integers(0, 99_999), min_size=2), st.integers(-999, 999))
def test_constant_difference_has_no_variation(hundredths, change):
    before = np.array(hundredths) / 100
    after = (np.array(hundredths) + change) / 100
    assert not paired(after, before).varies
    assert not paired(after.astype("float32"), before.astype("float32")).varies


@pytest.mark.parametrize(
    "x",
    [
        [0.3, 0.1 + 0.2, 0.3],
        [0, 0.0, -0.0],
        [2**62] * 3,
        np.subtract([1000.1, 2000.2, 1500.4], [1000.0, 2000.1, 1500.3]),
    ],
)
def test_constant_within_tolerance_raises(x):
    with pytest.raises(ValueError, match="no variation"):
        as_sample(x)


@pytest.mark.parametrize(
    ("offset", "dtype"),
    [(1e15, "float64"), (1e6, "float32"), (100, "float16"), (1e15, "longdouble")],
)
def test_variation_at_dtype_precision_limit_is_detected(offset, dtype):
    steps = np.array([0.25, 0.5, 1, 0.75, 1.5])
    result = t_test((offset + steps).astype(dtype), null=offset)
    assert result.statistic == approx(3.719924439802217, rel=1e-12)  # mpmath


def test_large_integers_raise_only_when_float64_loses_differences():
    steps = np.array([1, 2, 4, 3, 6], np.int64)
    for offset, step in ((2**53 - 6, 1), (2**62, 10**10)):
        result = t_test(offset + step * steps, null=offset)
        assert result.statistic == approx(3.719924439802217)
    with pytest.raises(ValueError, match=f"Subtract a baseline, such as {2**62 + 1}"):
        as_sample(2**62 + steps)


def test_null_too_far_from_data_raises():
    with pytest.raises(ValueError, match="same units"):
        t_test([1e-200, 2e-200], null=1e200)


def test_t_test_does_not_import_pandas_stats_or_matplotlib():
    script = (
        "import sys; from companion import t_test; repr(t_test([1, None, 2, 4]));"
        "print({'pandas', 'scipy.stats', 'matplotlib'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.strip() == "set()"
