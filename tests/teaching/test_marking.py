"""marking.js, run without a browser, on answers as people type them."""

from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from booktools.grading.marker import create_marker
from companion.teaching.answers import make_box


def mark_answer(answer, label, key, **options):
    return create_marker(make_box(label, key, **options))(answer)


@pytest.mark.parametrize(
    ("label", "key", "accepted", "rejected"),
    [
        ("x", -1.5, ["-1.5", " −1,5 ", "–1.50", "-15e-1", "- 3 / 2"], ["1.5"]),
        ("p", 0.25, [".25", "1/4", "25%", "25 %", "p = 0.25"], ["25", "0.25%"]),
        ("p", 1 / 6, ["1/6", "6/36", "16.7%", "16,7%"], ["1/7", "16%"]),
        ("p", 22 / 1024, ["22/1,024"], ["22/1.024"]),
        ("Coverage (%)", 95.8, ["95.8", "95.8%"], ["0.958", "9580%"]),
        ("Error (percentage points)", 1.5, ["1.5%"], ["150%"]),
        ("Limit of the 95% interval", 0.5, ["50%"], ["0.5%"]),
        ("Speed (km/s)", 9, ["9 km/s", "9km/s"], ["9.004"]),
        ("SD (s)", 7.5, ["7,5 seconds", "7.5 sec", "7.5s", "7.5."], ["75 seconds"]),
        ("Fare (euros)", 8.5, ["€8.50", "8.5 €", "8.5 euro"], ["€85"]),
        ("Sleep (hours)", 1.5, ["1.5 h", "1.5 hrs."], []),
        ("x", 15, [], ["1,5"]),
        ("x", 250, [], ["0,250"]),
        ("x", 1.25, ["1,250"], []),
        ("x", 1250, ["1,250", "1 250"], ["1.250"]),
        ("x", 1250.5, ["1,250.5", "1 250,5"], []),
        ("Standard error (ms)", 9, ["9", "9 ms"], ["900%", "9%"]),
        ("Standard error (cm)", 0.58, ["0.58"], ["58%"]),
        ("Sample size", 180, ["180"], ["18000%"]),
        ("t", -0.56, ["-0.56", "t = -0.56"], ["-56%"]),
        ("Cohen's d", 0.21, ["0.21"], ["21%"]),
        ("P(disease | positive)", 0.15, ["15%"], ["0.15%"]),
        ("p-value (two-sided)", 0.04, ["4%"], []),
        ("Difference in proportions", -0.12, ["-12%"], ["12%"]),
        (
            "Margin (percentage points)",
            3.0,
            ["±3.0", "+/-3.0", "+/− 3", "+-3", "± 3%", "margin = ±3"],
            ["±3.1", "-3.0"],
        ),
    ],
)
def test_number_notations_are_parsed(label, key, accepted, rejected):
    marker = create_marker(make_box(label, key))
    verdicts = {answer: marker(answer)["verdict"] for answer in accepted + rejected}
    assert [answer for answer in verdicts if verdicts[answer] == "right"] == accepted
    assert "" not in verdicts.values()


@pytest.mark.parametrize(
    "answer",
    [
        *["", ".", "%", "0x10", "1/0", "1/2/3", "1 1/2", "5.5 h", "<b>5.5</b>"],
        *["±5.5", "5 + 0.5", '"); 5.5', "\ud800", "5.5\0"],
    ],
    ids=ascii,
)
def test_non_numeric_answer_has_no_verdict(answer):
    mark = mark_answer(answer, "Time (s)", 5.5)
    assert (mark["verdict"], mark["headline"]) == ("", "Type just a number,")


@pytest.mark.parametrize(
    ("label", "key", "answer", "expected"),
    [
        ("Coverage (%)", 96, "0.96", "This box takes a percentage."),
        ("Time (ms)", 9, "900%", "This quantity is not a percentage."),
        ("Degrees of freedom", 23, "2300", "Go through your steps and try again."),
        ("Number of people (rounded up)", 189, "188", "then round up."),
        ("Sample size", 189, "188.3", "then round up."),
        ("Number of people", 189, "188", "Go through your steps and try again."),
        ("Lower limit (km/s)", 188.7, "188", "then round to the nearest."),
    ],
)
def test_advice_suits_the_quantity(label, key, answer, expected):
    mark = mark_answer(answer, label, key, decimals=0)
    assert mark["verdict"] != "right"
    assert mark["advice"].endswith(expected)


def test_only_a_named_mistake_has_a_diagnosis():
    marker = create_marker(make_box("SE", 0.95, mistakes={"That is the SD.": 3}))
    assert marker("3")["diagnosis"] == "That is the SD."
    assert "diagnosis" not in marker("7")


def test_box_without_key_only_validates_the_number():
    marker = create_marker(replace(make_box("Time (s)", 5.5), key=None))
    verdicts = [marker(answer)["verdict"] for answer in ("5.5", "7 s", "five")]
    assert verdicts == ["unmarked", "unmarked", ""]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.floats(-1e5, 1e5), st.integers(0, 5), st.integers(0, 6))
def test_every_rounding_of_the_key_is_right(key, decimals, extra_decimals):
    assume(abs(key) >= 10**-decimals)
    marker = create_marker(make_box("x", key, decimals=decimals))
    assert marker(f"{key:.{decimals + extra_decimals}f}")["verdict"] == "right"
    assert marker(f"{key + 2 * 10**-decimals:.{decimals}f}")["verdict"] != "right"


@pytest.mark.parametrize("answer", ["9 ms", "9 min", "9 m", "€9"])
def test_another_unit_is_not_accepted(answer):
    assert mark_answer(answer, "Time (s)", 9)["verdict"] == ""


def test_exact_mistake_is_diagnosed_although_it_is_the_rounding_of_another():
    mistakes = {"The sensitivity.": 0.86, "The complement.": 0.8649}
    mark = mark_answer("0.86", "Probability", 0.1351, decimals=3, mistakes=mistakes)
    assert mark["diagnosis"] == "The sensitivity."
