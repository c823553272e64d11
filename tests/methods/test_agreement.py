import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from companion import estimate_agreement, log_scale, paired, paired_by, write_up

SLEEP = [1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4]
ROLES = {"value": "value", "subject": "id", "condition": "device"}


def simulate_replicates(n, max_count, seed=1):
    """Return readings whose single differences have mean 2 and SD 7."""
    rng = np.random.default_rng(seed)
    truth, parts = rng.normal(120, 15, n), []
    for device, bias, sd in ("a", rng.normal(2, 2, n), 6), ("b", np.zeros(n), 3):
        counts = rng.integers(1, max_count, n, dtype=np.intp, endpoint=True)
        ids = np.repeat(np.arange(n), counts)
        values = rng.normal((truth + bias)[ids], sd)
        parts.append(pd.DataFrame({"id": ids, "device": device, "value": values}))
    return pd.concat(parts, ignore_index=True)


def pair_devices(table, repeats="mean"):
    return paired_by(table, **ROLES, first="a", second="b", repeats=repeats)


def test_limits_are_the_mean_plus_or_minus_1_96_sd():
    result = estimate_agreement(SLEEP)
    assert result.interval == approx((-0.831, 3.991), abs=5e-4)
    assert result.bias_interval == approx((0.7001142, 2.4598858), abs=5e-8)  # R
    assert result.slope is None and not result.has_trend


def test_limits_from_replicates_cover_single_readings():
    result = estimate_agreement(pair_devices(simulate_replicates(4000, 6)))
    coverage = np.diff(stats.norm(2, 7).cdf(result.interval)).item()
    assert coverage == approx(0.95, abs=0.004)
    assert (result.first_within_sd, result.second_within_sd) == approx((6, 3), rel=0.02)
    assert "for single readings" in write_up(result)


def test_one_reading_each_needs_no_correction():
    table = simulate_replicates(12, 1)
    result = estimate_agreement(pair_devices(table))
    expected = estimate_agreement(pair_devices(table, repeats=None))
    assert result.upper_limit_interval == approx(expected.upper_limit_interval)
    assert "replicates" not in repr(result) + write_up(result)


def test_log_scale_uses_the_logs_of_the_replicates():
    table = simulate_replicates(15, 4)
    ratios = estimate_agreement(log_scale(pair_devices(table)))
    logs = estimate_agreement(pair_devices(table.assign(value=np.log(table["value"]))))
    for name in "estimate", "interval", "bias_interval", "lower_limit_interval":
        assert getattr(ratios, name) == approx(np.exp(getattr(logs, name)))
    assert ratios.slope == approx(logs.slope)
    assert "one subject's geometric mean" in write_up(ratios)


@pytest.mark.parametrize(
    ("factor", "phrase"), [(1.3, "an upward trend"), (0.7, "a downward trend")]
)
def test_trend_is_reported_only_when_present(factor, phrase):
    first, second = np.linspace(50, 150, 30) + stats.norm.rvs(
        0, 3, (2, 30), random_state=1
    )
    assert phrase in write_up(estimate_agreement(paired(factor * first, second)))
    assert "trend" not in write_up(estimate_agreement(paired(first, second)))


def test_constant_means_have_no_slope():
    result = estimate_agreement(paired([0.1, 0.2, 0.7], [0.7, 0.6, 0.1]))
    assert result.slope is None and "slope" not in repr(result)


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.integers(0, 99), st.sampled_from([1e-200, 2.54, 1e200]))
def test_limits_scale_with_the_readings(seed, scale):
    table = simulate_replicates(6, 3, seed)
    expected = estimate_agreement(pair_devices(table))
    actual = estimate_agreement(
        pair_devices(table.assign(value=scale * table["value"]))
    )
    assert np.divide(actual.lower_limit_interval, scale) == approx(
        expected.lower_limit_interval
    )
    assert actual.slope_interval == approx(expected.slope_interval)
    assert "nan" not in write_up(actual)


def test_invalid_inputs_are_refused():
    table = simulate_replicates(6, 3)
    with pytest.raises(ValueError, match="repeats='mean'"):
        estimate_agreement(pair_devices(table, repeats="median"))
    with pytest.raises(ValueError, match="at least 3"):
        estimate_agreement(paired([1, 2], [2, 5]))
    table.loc[len(table)] = [0, "a", -1.0]
    with pytest.raises(ValueError, match="replicates above zero; got -1"):
        estimate_agreement(log_scale(pair_devices(table)))


def test_small_ratios_do_not_print_as_zero():
    result = estimate_agreement(log_scale(paired([1, 2e3, 3], [2e2, 4, 6])))
    printed = result.format_rows()["95% CI of lower limit"].split(" to ")
    assert list(map(float, printed)) == approx(result.lower_limit_interval, 0.01, 0)
