"""The contract of every method. The methods are discovered from companion.__all__."""

import inspect
import math
import re
import typing
from dataclasses import FrozenInstanceError
from decimal import Decimal

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

import companion
from companion import from_summary, log_scale, paired, plots, write_up
from companion.results.result import Result, WithInterval, WithPValue

plt.switch_backend("agg")


def get_result_type(function):
    returned = inspect.get_annotations(function).get("return")
    result_class = (
        function.__globals__.get(returned) if isinstance(returned, str) else returned
    )
    is_class = isinstance(result_class, type) and not typing.get_origin(result_class)
    return result_class if is_class and issubclass(result_class, Result) else None


PUBLIC = [getattr(companion, name) for name in companion.__all__]
METHODS = [f for f in PUBLIC if inspect.isfunction(f) and get_result_type(f)]
PROPORTION_METHODS = [companion.proportion_test, companion.estimate_proportion]
MEASUREMENT_METHODS = [f for f in METHODS if f not in PROPORTION_METHODS]
# Every other measurement method, including a new one, must accept from_summary.
RAW_VALUE_METHODS = [
    companion.bootstrap,
    companion.sign_flip_test,
    companion.sign_test,
    companion.signed_rank_test,
]
SUMMARY_METHODS = [f for f in MEASUREMENT_METHODS if f not in RAW_VALUE_METHODS]
X = np.array([1.2, 2.4, 1.3, 0.3, 0.1, 1.0, 1.8, 0.8])
TABLE = pd.DataFrame(
    {
        "after": [5.1, 4.4, 6.9, 5.2, None, 6.1, 4.9, 5.5],
        "before": [4.2, 3.8, 5.5, 4.9, 4.0, 6.3, 4.1, 4.4],
    }
)
SUMMARY = from_summary(n=X.size, mean=X.mean(), sd=X.std(ddof=1))
DEFAULT_OPTIONS = {
    "prior": stats.cauchy(0, 1e3),
    "mean_prior": stats.cauchy(0, 1e3),
    "low": 0.5,
    "high": 2,
    "rng": 1,
    "n_draws": 100,
}


def parametrize_methods(methods, with_parameter=None):
    selected = [
        method
        for method in methods
        if with_parameter is None
        or with_parameter in inspect.signature(method).parameters
    ]
    return pytest.mark.parametrize("method", selected, ids=lambda f: f.__name__)


def run_method(method, x=None, /, **options):
    """Call ``method``, with DEFAULT_OPTIONS for the parameters that it has."""
    if x is None:
        x = X > 1 if method in PROPORTION_METHODS else X
    names = inspect.signature(method).parameters
    return method(
        x, **{k: v for k, v in DEFAULT_OPTIONS.items() if k in names} | options
    )


def create_pairs(method):
    if method in PROPORTION_METHODS:
        return paired("after", "before", data=TABLE.convert_dtypes() > 5)
    return paired(TABLE["after"], TABLE["before"])


def test_method_discovery_finds_public_methods():
    assert {companion.t_test, companion.sample_posterior} < set(METHODS)
    assert len(METHODS) >= 11


@parametrize_methods(METHODS)
def test_paired_result_agrees_across_repr_frame_paragraph_and_plot(method):
    result = run_method(method, create_pairs(method))
    assert "after - before, 7 pairs (1 incomplete pair dropped)" in repr(result)
    text = write_up(result, name="$a_b$ <x>", unit=None)
    assert "$a_b$ <x>" in text and "1 incomplete pair (row label 4)" in text
    assert not re.search(r"np\.|None|nan|\de-\d|  ", text)

    (row,) = result.to_frame().to_dict("records")
    assert (row["n"], row["n_missing"], row["estimate"]) == (7, 1, result.estimate)
    figure = plots.estimate(result).figure
    legend_texts = figure.axes[-1].get_legend().get_texts()
    displayed = " ".join(text.get_text() for text in legend_texts).replace("−", "-")
    plt.close(figure)
    if isinstance(result, WithInterval):
        assert (row["low"], row["high"]) == result.interval
        assert tuple(figure.axes[1].lines[-2].get_ydata()) == result.interval
        assert re.search(r"\S+ to \S+", displayed)[0] in text


@parametrize_methods(METHODS)
def test_results_are_frozen_and_hold_plain_floats(method):
    result = run_method(method)
    with pytest.raises(FrozenInstanceError):
        result.estimate = 0
    numbers = [result.estimate, getattr(result, "pvalue", 1.0)]
    assert {type(v) for v in [*numbers, *getattr(result, "interval", ())]} == {float}


@parametrize_methods(METHODS)
def test_sd_attribute_is_sample_sd(method):
    assert getattr(run_method(method), "sd", X.std(ddof=1)) == approx(X.std(ddof=1))


@parametrize_methods(SUMMARY_METHODS)
def test_summary_gives_same_interval_as_values(method):
    result = run_method(method, SUMMARY)
    tolerance = 0.05 if method is companion.sample_posterior else 1e-6
    assert result.interval == approx(run_method(method).interval, abs=tolerance)
    assert "n = 8" in write_up(result)
    plt.close(plots.estimate(result).figure)


@parametrize_methods(RAW_VALUE_METHODS)
def test_raw_value_method_rejects_summary(method):
    with pytest.raises(ValueError, match="needs the values themselves"):
        run_method(method, SUMMARY)


@parametrize_methods(PROPORTION_METHODS)
@pytest.mark.parametrize("x", [SUMMARY, log_scale([1, 1, 1])], ids=["summary", "logs"])
def test_proportion_method_rejects_summary_and_log_scale(method, x):
    with pytest.raises(ValueError, match="needs outcomes"):
        run_method(method, x)


@parametrize_methods(MEASUREMENT_METHODS)
def test_log_scale_result_is_exponential_of_result_on_logs(method):
    result = run_method(method, log_scale(X))
    names = set(inspect.signature(method).parameters)
    logs = run_method(
        method,
        np.log(X),
        **{k: math.log(DEFAULT_OPTIONS[k]) for k in names & {"low", "high"}},
    )
    assert result.estimate == approx(math.exp(logs.estimate))
    assert getattr(result, "interval", []) == approx(
        np.exp(getattr(logs, "interval", []))
    )
    assert getattr(result, "pvalue", 1) == approx(getattr(logs, "pvalue", 1))
    assert getattr(result, "null", 1) == 1
    assert f"was {result.format_numbers()[0]} s" in write_up(result, unit="s")
    ax = plots.estimate(result)
    assert ax.get_yscale() == "log" and ax.lines[-1].get_ydata()[0] == result.estimate
    plt.close(ax.figure)


@parametrize_methods(MEASUREMENT_METHODS)
@pytest.mark.parametrize("x", [X > 1, ["yes", "No", "yes"], paired(X > 1, X > 2)])
def test_yes_no_data_error_suggests_proportion_test(method, x):
    with pytest.raises(ValueError, match="Use proportion_test"):
        run_method(method, x)


@parametrize_methods(
    [*METHODS, companion.compare_methods], with_parameter="confidence_level"
)
@pytest.mark.parametrize(
    ("level", "message"),
    [
        (95, "For 95%, write 0.95"),
        (0.05, "write confidence_level=0.95"),
        (1, "between 0 and 1"),
        (0, "between 0 and 1"),
        (np.nan, "finite"),
        ("95%", "single number"),
    ],
)
def test_invalid_confidence_level_raises(method, level, message):
    with pytest.raises(ValueError, match=message):
        run_method(method, confidence_level=level)


@parametrize_methods([*METHODS, companion.compare_methods], with_parameter="null")
@pytest.mark.parametrize("null", ["0", np.inf, True, list(X), X])
def test_invalid_null_raises(method, null):
    with pytest.raises(ValueError, match="null must be"):
        run_method(method, null=null)


@parametrize_methods(
    [f for f in METHODS if [*inspect.signature(f).parameters][1] == "null"]
)
def test_second_column_error_suggests_paired(method):
    with pytest.raises(
        ValueError, match=r"paired\(first, second\).*beyond this package"
    ):
        method(TABLE["after"], TABLE["before"])


@parametrize_methods(METHODS, with_parameter="alternative")
def test_unknown_alternative_error_lists_choices(method):
    with pytest.raises(ValueError, match="'two-sided', 'less', 'greater'"):
        run_method(method, alternative="two.sided")


@parametrize_methods(
    [f for f in METHODS if issubclass(get_result_type(f), WithInterval)], "alternative"
)
@pytest.mark.parametrize(("alternative", "end"), [("greater", 0), ("less", 1)])
def test_a_one_sided_interval_is_one_end_of_a_two_sided_one(method, alternative, end):
    result = run_method(method, alternative=alternative)
    assert result.interval[end] == approx(
        run_method(method, confidence_level=0.9).interval[end]
    )
    assert result.interval[1 - end] == result.limits[1 - end]
    for text in repr(result), write_up(result):
        assert text.count("one-sided 95%") == text.count(" 95%") > 0


@parametrize_methods([*METHODS, companion.compare_methods], with_parameter="rng")
@pytest.mark.parametrize("rng", [-1, 1.5, "seed"])
def test_invalid_rng_raises(method, rng):
    with pytest.raises(ValueError, match="rng must be"):
        run_method(method, rng=rng)


def is_rounding_of(text, value, max_error):
    displayed = Decimal(text)
    step = Decimal(1).scaleb(displayed.as_tuple().exponent)
    error = abs(float(displayed) - value)
    return error <= min(float(step) / 2, max_error) * (1 + 1e-9) + 1e-9


@parametrize_methods(
    [f for f in MEASUREMENT_METHODS if f is not companion.sample_posterior]
)
@settings(derandomize=True, deadline=None, max_examples=30)
@given(
    st.lists(st.integers(-30, 60), min_size=6, max_size=20, unique=True),
    st.integers(0, 25),
    st.sampled_from([[], [4e5], [-8e4, 3e7], [-8e4 * np.pi, 3e7 * np.pi]]),
    st.sampled_from([1e-3, 0.1, 10]),
)
def test_printed_numbers_are_roundings_of_stored_values(
    method, integers, tie_count, outliers, step
):
    """Even with ties and outliers, rounding is finer than the data's resolution."""
    # The studentized interval does not exist for some of these samples.
    options = {"method": "cautious"} if method is companion.bootstrap else {}
    result = run_method(
        method,
        np.array(integers + integers[:1] * tie_count + outliers) * step,
        **options,
    )
    interval = getattr(result, "interval", ())
    # An interval many steps wide need not be written to a step.
    half_widths = [abs(end - result.estimate) for end in interval] or [result.sample.sd]
    max_error = min(max(step / 2, min(half_widths) / 50), 0.5)
    number = r"(-?[\d.]+(?:e[-+]\d+)?)"
    patterns = {
        rf"(?m)^  {result.quantity} +{number}$": (repr(result), [result.estimate]),
        rf" was {number} \(": (write_up(result), [result.estimate]),
    }
    if interval:
        patterns[rf"(?m)^  \d+% \D+ {number} to {number}"] = repr(result), interval
        patterns[rf"\(\d+% \D+ {number} to {number}"] = write_up(result), interval
    for pattern, (text, values) in patterns.items():
        for displayed, value in zip(
            re.search(pattern, text).groups(), values, strict=True
        ):
            assert is_rounding_of(displayed, value, max_error), (displayed, value)
            assert float(displayed) != 0 or abs(value) < 1e-9 * min(half_widths) + 1e-12


@parametrize_methods(
    [f for f in MEASUREMENT_METHODS if issubclass(get_result_type(f), WithPValue)]
)
@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.integers(-3, 6), min_size=2, max_size=30).filter(
        lambda x: np.ptp(x) > 1
    ),
    st.integers(-1, 3),
    st.sampled_from(["two-sided", "less", "greater"]),
)
def test_conclusion_follows_pvalue_and_direction(method, x, null, alternative):
    result = run_method(method, x, null=null, alternative=alternative)
    text, p = write_up(result), result.pvalue
    assert ("not " in text.partition("level,")[2].partition("(")[0]) == (p > 0.05)
    assert p <= 0.05 or re.search("compatible with|just excludes", text)
    if side := re.search(r"was significantly (above|below)", text):
        assert np.sign(result.estimate - null) == (1 if side[1] == "above" else -1)
