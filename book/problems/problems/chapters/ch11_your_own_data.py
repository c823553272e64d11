"""Chapter 11: your own data."""

import math

import numpy as np

from companion import estimate_mean

from ..draws import draw_integer, draw_item, draw_sign
from ..formatting import Fixed, format_output, format_table
from ..models import ChoiceProblem, NumericProblem, build_options
from ..registry import register
from ..settings import (
    PAIRED_MEASUREMENTS,
    describe_pairs,
    draw_population,
    make_summary_sample,
)


@register("check-summary", "check-data", is_judgement=True)
def draw_check_summary(rng: np.random.Generator) -> ChoiceProblem:
    """A fault in a data file, from its summary."""
    setting, mean, sd = draw_population(rng)
    n, index = draw_integer(rng, 25, 80), draw_integer(rng, 0, 3)
    values = rng.normal(mean, sd, 2 * n if index == 2 else n)
    if index == 0:
        values[0] = -99
    elif index == 1:
        values[0] *= 10
    return ChoiceProblem(
        statement=f"An invented file should hold the {setting.variable} "
        f"({setting.unit}) of {n} {setting.population}, once each. This is a summary "
        f"of the column as it was read."
        + format_table(
            ["Summary", "Value"],
            ["Count", len(values)],
            ["Mean", Fixed(values.mean(), 1)],
            ["Minimum", Fixed(values.min(), 1)],
            ["Maximum", Fixed(values.max(), 1)],
        )
        + "Which fault, if any, does it suggest?",
        options=build_options(
            {
                "A code for a missing value was read as data.": (
                    "The sign of this is an impossible round number, such as −99 or "
                    "999."
                ),
                "A decimal point is in the wrong place.": (
                    "The sign of this is a value about ten times too large or too "
                    "small."
                ),
                "Each row was entered twice.": (
                    "The sign of this is twice as many values as individuals."
                ),
                "The summary shows no sign of a fault.": (
                    "This needs the right count, and a plausible minimum and maximum."
                ),
            },
            index,
        ),
        hint="Check the count against the design, and the extremes against the mean.",
        solution=[
            f"No {setting.variable} can be −99. Declare that code as missing, and read "
            "the file again.",
            "The maximum is about ten times a typical value. Check it against the "
            "original record.",
            f"There are {2 * n} values for {n} {setting.individuals}. Look for "
            "duplicate rows.",
            f"The count is {n}, as it should be, and both extremes are plausible.",
        ][index],
    )


@register("complete-pairs", "match-pairs")
def draw_complete_pairs(rng: np.random.Generator) -> NumericProblem:
    """Number of complete pairs."""
    setting = draw_item(rng, PAIRED_MEASUREMENTS)
    n, both = draw_integer(rng, 30, 120), draw_integer(rng, 2, 4)
    first, second = both + draw_integer(rng, 1, 7), both + draw_integer(rng, 1, 7)
    incomplete = first + second - both
    return NumericProblem(
        statement=f"{describe_pairs(setting, n)} The {setting.first} value is missing "
        f"for {first} of them, and the {setting.second} value for {second}. Both "
        f"counts include the {both} with neither value. How many differences can "
        f"be analysed?",
        label="Number of differences",
        key=n - incomplete,
        decimals=0,
        mistakes={
            "Those with neither value have been removed twice.": n - first - second,
            "A difference needs both values, so one missing is enough to lose it.": (
                n - both
            ),
            "That counts values, not pairs.": 2 * n - first - second,
        },
        hint="Count the individuals who lack at least one value.",
        solution=f"{first} + {second} − {both} = {incomplete} lack at least one value, "
        f"which leaves {n} − {incomplete} = **{n - incomplete}** complete pairs. "
        f"Report how many were dropped, and why.",
    )


@register("choose-test", "choose-method", is_judgement=True)
def draw_choose_test(rng: np.random.Generator) -> ChoiceProblem:
    """The test for a design and a type of outcome."""
    individuals, variable, outcome, event = draw_item(
        rng,
        [
            ("patients", "hours of sleep", "sleeps well", "a course of therapy"),
            ("pupils", "reading speed", "passes a reading test", "a summer school"),
            ("drivers", "usual speed", "keeps to the limit", "a safety course"),
            ("dogs", "body mass", "is overweight", "a change of diet"),
        ],
    )
    n, index = draw_integer(rng, 25, 140), draw_integer(rng, 0, 4)
    numerical = f"the {variable} of each of {n} {individuals}"
    binary = f"whether each of {n} {individuals} {outcome}"
    twice = f"before and after {event}, to see if there is a change"
    once = f"after {event}, to compare with a published national figure"
    design = [
        f"{numerical} {once}",
        f"{numerical} {twice}",
        f"{binary} {once}",
        f"{binary} {twice}",
        f"{numerical} after {event}, to compare with {draw_integer(rng, 25, 140)} "
        "others who did not have it",
    ][index]
    options = build_options(
        {
            "A one-sample t test of the raw values": (
                "This compares one numerical value for each individual with a fixed "
                "number."
            ),
            "A paired t test": (
                "This compares two numerical values from each individual."
            ),
            "A binomial test of the raw counts": (
                "This compares one yes-or-no value for each individual with a fixed "
                "proportion."
            ),
            "McNemar's test": (
                "This compares two yes-or-no values from each individual."
            ),
            "Welch's two-sample t test": (
                "This compares numerical values from two separate groups."
            ),
        },
        index,
    )
    return ChoiceProblem(
        statement=f"An invented study records {design}. Which test suits it?",
        options=options,
        hint="Is the outcome numerical or yes-or-no, and what is it compared with?",
        solution=f"{options[index].text} suits it. {options[index].explanation}",
    )


@register("report-difference", "write-up", is_judgement=True)
def draw_report_difference(rng: np.random.Generator) -> ChoiceProblem:
    """A sentence that reports a paired difference."""
    setting = draw_item(rng, PAIRED_MEASUREMENTS)
    n, sd = draw_integer(rng, 12, 40), setting.difference_sd * rng.uniform(0.8, 1.2)
    mean = Fixed(draw_sign(rng) * rng.uniform(3, 6) * sd / math.sqrt(n), 1)
    result = estimate_mean(make_summary_sample(n, mean, sd))
    first, second = draw_item(
        rng, [(setting.first, setting.second), (setting.second, setting.first)]
    )
    higher, lower = (first, second) if mean > 0 else (second, first)
    size = f"{abs(mean):.1f} {setting.unit} higher"
    correct, reverse = (f"{size} in the {name} condition" for name in (higher, lower))
    return ChoiceProblem(
        statement=f"{describe_pairs(setting, n)} This is the analysis of the "
        f"differences, {first} − {second}."
        + format_output(result)
        + "Which sentence belongs in the report, beside the interval?",
        options=build_options(
            {
                f"On average, {setting.variable} was {correct}.": (
                    "This has the right direction, and is about the mean."
                ),
                f"On average, {setting.variable} was {reverse}.": (
                    "The direction is reversed. Check the sign against the order of "
                    "subtraction."
                ),
                f"In 95% of cases, {setting.variable} was about {correct}.": (
                    "The interval is for the mean difference, not for individuals."
                ),
                f"There was no clear difference in {setting.variable}.": (
                    "The interval excludes zero."
                ),
            },
            0,
        ),
        hint="Which condition was subtracted from which, and what is the interval for?",
        solution=f"The mean of {first} − {second} is {mean}, so on average "
        f"{setting.variable} was {correct}. The interval says how precisely that "
        "mean is known, not how many individuals changed in that direction.",
    )
