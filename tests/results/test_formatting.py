import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from companion import from_summary, t_test
from companion.results.formatting import (
    format_exact,
    format_journal_p,
    format_level,
    format_number,
    format_p,
    format_range,
    format_with_interval,
)
from companion.strings import format_list

seeded = settings(derandomize=True, deadline=None)


@pytest.mark.parametrize(
    ("p", "text"),
    [
        (1.0, "1.00"),
        (0.25, "0.250"),
        (0.049996, "0.049996"),
        (0.0500042, "0.0500042"),
        (0.000215145, "0.000215"),
        (2e-55, "2.00e-55"),
        (5e-324, "< 1e-300"),
    ],
)
def test_format_p_keeps_three_digits(p, text):
    assert format_p(p).removeprefix("p ").removeprefix("= ") == text


@seeded
@given(st.floats(0, 1))
def test_no_p_value_prints_as_zero(p):
    assert float(format_p(p)[4:]) > 0


@pytest.mark.parametrize(
    ("value", "scale", "text"),
    [
        (9.996, None, "10.0"),
        (0.0, None, "0"),
        (-0.0001, 1, "-0.0001"),
        (1e-16, 1, "0.00"),
        (15.0, 40_000, "15"),
        (3889587.0, None, "3889587"),
        (1.00000158, 1.7e-6, "1.00000158"),
        (1.58e200, 1.7e200, "1.58e+200"),
        (0.0, 1e-200, "0"),
    ],
)
def test_format_number_rounds_to_scale(value, scale, text):
    assert format_number(value, scale) == text


@seeded
@given(st.integers(-250, 250), st.floats(-1e12, 1e12), st.floats(1, 10))
def test_an_interval_keeps_its_width_at_any_scale_and_offset(power, centre, half_width):
    low, middle, high = (
        (centre + step) * 10.0**power for step in (-half_width, 0, half_width)
    )
    parsed = list(map(float, format_with_interval(middle, (low, high))))
    assert parsed == approx([middle, low, high], rel=0, abs=(high - low) / 100)


def test_format_range_handles_units_and_open_bounds():
    assert format_range("-inf", "7", "kg") == "7 kg or less"
    assert format_range("3", "7", "%") == "3 to 7%"


def test_a_narrow_interval_for_d_keeps_two_different_ends():
    result = t_test(from_summary(n=10**6, mean=0.001, sd=1))
    assert "0.0010 (95% interval -0.0010 to 0.0030)" in repr(result)


@pytest.mark.parametrize(
    ("p", "alpha", "text"),
    [
        (2.09e-08, 0.05, "p < 0.001"),
        (0.02643, 0.05, "p = 0.026"),
        (0.049703, 0.05, "p = 0.0497"),
        (0.05004, 0.05, "p = 0.05004"),
        (0.0005, 0.0001, "p = 0.0005"),
        (0.99999, 0.05, "p > 0.999"),
    ],
)
def test_format_journal_p_preserves_side_of_alpha(p, alpha, text):
    assert format_journal_p(p, alpha) == text


def test_user_supplied_values_are_not_rounded():
    assert [format_exact(v) for v in (98.6, 172.0, -0.0)] == ["98.6", "172", "0"]
    assert [format_level(v) for v in (0.57, 0.999)] == ["57%", "99.9%"]
    assert [format_level(v) for v in (59 / 60, 1 - 1e-7)] == ["98.33%", "99.99999%"]


def test_format_list_truncates_long_lists():
    assert format_list(range(1200), limit=2) == "0, 1 and 1,198 more"
