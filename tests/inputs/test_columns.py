from collections import deque
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from companion.inputs.columns import as_column

NUMPY_TYPES = ["uint8", "int8", "int64", "uint64", "float16", "float32", "longdouble"]
PANDAS_TYPES = ["UInt8", "Int64", "Float32", "Float64", "float64", "object", "category"]


@pytest.mark.parametrize("dtype", NUMPY_TYPES)
def test_numbers_keep_their_dtype(dtype):
    column = as_column(np.array([1, 2, 100], dtype))
    assert column.numbers.dtype == dtype
    assert column.numbers.tolist() == [1, 2, 100]


@pytest.mark.parametrize(
    "x",
    [
        [1, None, 4],
        (1, np.nan, 4),
        deque([1, None, 4]),
        [Decimal(1), pd.NA, Fraction(4)],
        np.ma.masked_equal([1, -999, 4], -999),
        np.ma.masked_invalid([1, np.inf, 4]),
        pd.Index([1, None, 4]),
        pd.array([1, None, 4]),
        *(pd.Series([1, None, 4], dtype=dtype) for dtype in PANDAS_TYPES),
    ],
)
def test_missing_value_markers_are_detected(x):
    numbers, missing, _ = as_column(x)
    assert missing.tolist() == [False, True, False]
    assert numbers.tolist() == [1, 4]


def test_masked_and_nan_values_are_missing_and_input_is_not_mutated():
    x = np.ma.masked_equal([1, -999, np.nan, 4], -999)
    numbers, missing, _ = as_column(x)
    assert (numbers.tolist(), missing.tolist()) == ([1, 4], [False, True, True, False])
    assert x.mask.tolist() == [False, True, False, False]


@pytest.mark.parametrize("x", [range(10**12), np.broadcast_to(np.int8(1), 10**9 + 1)])
def test_oversized_column_raises_before_allocation(x):
    with pytest.raises(ValueError, match="more than 1,000,000,000 values"):
        as_column(x)


def test_nullable_integers_keep_every_digit():
    column = as_column(pd.Series([2**62 + 1, None], dtype="Int64"))
    assert int(column.numbers[0]) == 2**62 + 1


def test_a_groupby_result_is_a_column():
    groups = pd.DataFrame({"id": list("aabb"), "x": [1, 3, 5, 9]}).groupby("id")
    for means in groups["x"].mean(), groups.mean(), groups.agg(x=("x", "mean")):
        numbers, _, name = as_column(means)
        assert (numbers.tolist(), name) == ([2, 7], "x")


def test_non_numeric_cell_error_names_its_line():
    lines = pd.Index([2, 3, 5, 6], name="line")
    x = pd.Series([1.5, np.nan, "2.5", "about 3"], lines, name="mass")
    with pytest.raises(ValueError, match=r"Column 'mass'.*'about 3' at line 6"):
        as_column(x)


@pytest.mark.parametrize(
    ("x", "message"),
    [
        ([1, "two", "three"], r"'two' at position 1 \(one of 2"),
        (["42%", "7%", 0.3], "Only some values are percentages"),
        (["1.5", "2"], "stored as text.*to_numeric"),
        (pd.Series(["1.5", None], dtype="string"), "stored as text"),
        (np.array(["a", "b"]), "'a' at position 0"),
        ([1.5, True, 2.5], "not a number: True at position 1"),
        (pd.Series([1.5, True, 2.5]), "not a number: True at row 1"),
        (pd.DataFrame({"a": [1], "b": [2]}).groupby("a")["b"], r"Add \.mean\(\)"),
        (np.array([1j, 2]), "complex"),
        (pd.Series(pd.date_range("2020", periods=2)), "dates"),
        (pd.Series(pd.date_range("2020", periods=2, tz="UTC")), "not a number"),
        (np.array([1, 2], "m8[s]"), "durations"),
        ([1, None, -np.inf], "infinite.*position 2"),
        ([1, 1e301], "limit is 1e"),
        ([1, 10**400], "enormous"),
        ([[1, 2], [3, 4]], r"one-dimensional.*\(2, 2\)"),
        (pd.DataFrame({"a": [1, 2], "b": 3}), "one-dimensional"),
        ([[1, 2], [3]], "not a number"),
        ("height", "list, array or Series"),
        ({1, 2}, "list, array or Series"),
        ({"a": 1}, "list, array or Series"),
        (iter([1, 2]), "list, array or Series"),
        (None, "list, array or Series"),
    ],
)
def test_non_numeric_input_raises(x, message):
    with pytest.raises(ValueError, match=message):
        as_column(x)


@pytest.mark.parametrize("cell", ["<0.5", "> 40", "≤ 2", "Undetermined", "n.d.", "BDL"])
def test_censored_value_is_not_reported_as_missing(cell):
    with pytest.raises(ValueError, match=r"position 2.*censored.*biases") as error:
        as_column([1.5, "lost", cell, 2.5])
    assert "leave it empty" not in str(error.value)


def test_text_ratings_error_suggests_map_without_order():
    with pytest.raises(ValueError) as error:
        as_column(pd.Series(["agree", "neutral", None, "disagree", "agree"]))
    assert ".map({'agree': ..., 'disagree': ..., 'neutral': ...})" in str(error.value)


@pytest.mark.parametrize(
    "durations",
    [
        pd.to_timedelta([83, 3600.5], "s"),
        ["0:01:23", "01:00:00.5"],
        ["1:23", "60:00.5"],
    ],
)
def test_duration_error_suggests_conversion_to_seconds(durations):
    x = pd.Series(durations)
    with pytest.raises(ValueError, match="to seconds") as error:
        as_column(x)
    advice = str(error.value).rpartition(" with ")[2].removesuffix(".")
    assert eval(advice).tolist() == [83, 3600.5]
