"""Small inputs that other tools get wrong; cases.json names each answer's source."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from companion import (
    bootstrap,
    compare_methods,
    likelihood_test,
    paired,
    paired_by,
    sign_flip_test,
    sign_test,
    t_test,
    write_up,
)

CASES = {
    case["id"]: (case["input"], case["expected"])
    for case in json.loads(Path(__file__).with_name("cases.json").read_text())
}


def build_sample(inputs):
    if "rows" in inputs:
        table = pd.DataFrame(inputs["rows"], columns=inputs["columns"])
        roles = {"value": "value", "subject": "id", "condition": "time"}
        return paired_by(table, **roles, first="post", second="pre")
    if "y" in inputs:
        return paired(*(np.array(inputs[side], inputs.get("dtype")) for side in "xy"))
    return inputs["x"]


@pytest.mark.parametrize(
    "case", ["row-order", "n-2", "uint8", "huge-offset", "paired-d"]
)
def test_t_test_matches_reference_values(case):
    inputs, expected = CASES[case]
    result = t_test(build_sample(inputs), inputs.get("mu", 0))
    actual = {
        "t": result.statistic,
        "df": result.df,
        "p": result.pvalue,
        "ci": result.interval,
        "d_z": result.cohens_d,
    }
    for key in expected.keys() - {"bootstrap"}:
        assert actual[key] == approx(expected[key], rel=1e-9), key


@pytest.mark.parametrize(
    "method", [t_test, bootstrap, likelihood_test, compare_methods]
)
@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("duplicate-id", "Duplicate 'id' in condition 'post': 'c'"),
        ("unequal-length", "equal length"),
        ("constant-difference", "no variation: every difference is 0.1,"),
        ("identical-columns", "no variation"),
        ("n-1", "Too few values"),
    ],
)
def test_invalid_case_raises(case, message, method):
    with pytest.raises(ValueError, match=message):
        method(build_sample(CASES[case][0]))


def test_constant_differences_are_refused_when_subtracted_beforehand():
    inputs, _ = CASES["constant-difference"]
    with pytest.raises(ValueError, match="no variation"):
        t_test(np.subtract(inputs["x"], inputs["y"]))


@pytest.mark.parametrize("method", ["studentized", "percentile", "bca"])
def test_two_values_are_too_few_to_bootstrap(method):
    with pytest.raises(ValueError, match="too few"):
        bootstrap(build_sample(CASES["n-2"][0]), method=method)


@pytest.mark.parametrize("combine", [paired, np.subtract])
def test_sign_flip_test_counts_tied_sums(combine):
    inputs, expected = CASES["flip-ties"]
    result = sign_flip_test(combine(inputs["x"], inputs["y"]))
    assert result.pvalue == expected["p"]
    assert Fraction(result.n_extreme, result.n_patterns) == Fraction(
        expected["fraction"]
    )


def test_a_monte_carlo_p_value_is_never_zero():
    inputs, expected = CASES["mc-zero"]
    assert sign_flip_test(inputs["x"]).pvalue == expected["exact_p"]
    result = sign_flip_test(inputs["x"], n_resamples=inputs["draws"], rng=1)
    assert (result.exact, result.pvalue) == (False, 1 / 1000)
    assert "Monte Carlo; no pattern drawn was as extreme" in repr(result)
    assert "no pattern drawn was as extreme" in write_up(result)


def test_cohens_d_interval_matches_reference():
    inputs, expected = CASES["d-interval"]
    result = t_test(inputs["x"])
    assert result.cohens_d == approx(expected["d"], rel=1e-12)
    assert result.cohens_d_interval == approx(expected["ci"], rel=1e-9)


def test_a_p_value_below_the_smallest_float_is_given_as_a_bound():
    inputs, expected = CASES["p-underflow"]
    x = inputs["pattern"] * inputs["repeat"]
    assert t_test(x).statistic == approx(expected["t"], rel=1e-12)
    for result in (t_test(x), likelihood_test(x), sign_test(x * 2)):
        assert result.pvalue > 0
        assert "p < 1e-300" in repr(result)
        assert "p < 0.001" in write_up(result)


def test_sign_test_counts_ties_and_missing_values():
    inputs, expected = CASES["sign-zeros-nan"]
    result = sign_test(inputs["x"])
    assert result.pvalue == approx(expected["p"])
    assert result.n_above + result.n_below == expected["n_used"]
    assert (result.n_tied, result.n_missing) == (expected["zeros"], expected["missing"])


def test_profile_interval_matches_reference():
    inputs, expected = CASES["grid-cutoff"]
    result = likelihood_test(inputs["x"], method="asymptotic")
    assert result.interval == approx(expected["profile_ci"])
