"""Chapter 6: a complete one-sample analysis."""

import math

import numpy as np
from scipy.special import ndtri

from companion import estimate_mean

from ..draws import draw_integer, draw_item, draw_number, draw_sign
from ..formatting import Fixed, format_output, format_table, format_values
from ..models import ChoiceProblem, NumericProblem, Option, build_options, require
from ..registry import register
from ..settings import (
    MEASUREMENTS,
    PAIRED_MEASUREMENTS,
    describe_sample,
    describe_summary,
    draw_population,
    draw_values,
    make_summary_sample,
)


@register("cohens-d", "effect-size")
def draw_cohens_d(rng: np.random.Generator) -> NumericProblem:
    """Cohen's d for one sample."""
    setting, mean, sd = draw_population(rng)
    n = draw_integer(rng, 12, 80)
    null = round(mean + sd * draw_sign(rng) * rng.uniform(0.2, 1.2))
    key = (mean - null) / sd
    return NumericProblem(
        statement=f"{describe_summary(setting, n, mean, sd)} Find Cohen's d for the "
        f"difference from a reference value of {null} {setting.unit}.",
        label="Cohen's d",
        key=key,
        decimals=2,
        mistakes={
            "That is t. Divide by the SD, not the standard error.": key * math.sqrt(n),
            "That is the difference in the original units.": mean - null,
            "Subtract the reference value from the mean, not the reverse.": -key,
        },
        hint="Cohen's d measures a difference in standard deviations.",
        solution=f"d = ({mean} − {null})/{sd} = **{Fixed(key, 2)}**. The sample size "
        "plays no part.",
    )


def format_qq_plot(quantiles: np.ndarray, values: np.ndarray) -> str:
    """Return a text scatter plot of `values` against normal `quantiles`."""
    width, height = 33, 14
    columns = np.rint(np.interp(quantiles, quantiles[[0, -1]], [0, width - 1]))
    rows = np.rint(np.interp(values, [values.min(), values.max()], [height - 1, 0]))
    grid = np.full((height, width), " ")
    grid[rows.astype(int), columns.astype(int)] = "o"
    lines = [f"|{''.join(row)}".rstrip() for row in grid.tolist()]
    return "\n".join(["value", *lines, "+" + "-" * width, f"{'normal quantile':>25}"])


@register("read-qq-plot", "t-assumptions", is_judgement=True)
def draw_read_qq_plot(rng: np.random.Generator) -> ChoiceProblem:
    """Shape of a distribution, from a Q-Q plot."""
    setting = draw_item(rng, MEASUREMENTS)
    n, index = draw_integer(rng, 18, 30), draw_integer(rng, 0, 3)
    quantiles = ndtri((np.arange(n) + 0.5) / n)
    z = np.sort(quantiles + rng.normal(0, 0.06, n))
    values = [z, np.exp(0.65 * z), -np.exp(-0.65 * z), z + 2.5 * np.sign(z)][index]
    options = build_options(
        {
            "It is close to normal.": "The points would follow a straight line.",
            "It is skewed to the right.": (
                "The points would curve upwards, with the largest values spread far "
                "apart."
            ),
            "It is skewed to the left.": (
                "The points would rise steeply and then level off, with the smallest "
                "values spread far apart."
            ),
            "It is bimodal, with a gap.": (
                "The points would jump, leaving a range in the middle with no values."
            ),
        },
        index,
    )
    return ChoiceProblem(
        statement=f"{describe_sample(setting, n)} This is their normal Q-Q plot."
        + format_output(format_qq_plot(quantiles, values))
        + "What does it suggest about the distribution?",
        options=options,
        hint="Where the plot is steep, neighbouring values are far apart.",
        solution=[
            "The points follow a straight line, apart from small wobbles",
            "The plot starts flat and grows steeper, so the upper tail is long",
            "The plot starts steep and flattens, so the lower tail is long",
            "The plot jumps in the middle, where there are no values",
        ][index]
        + f". {options[index].text}",
    )


@register("doubtful-assumption", "t-assumptions", is_judgement=True)
def draw_doubtful_assumption(rng: np.random.Generator) -> ChoiceProblem:
    """Which assumption of the t test is in doubt."""
    variable, individuals, group, groups, easiest = draw_item(
        rng,
        [
            ("mass", "apples", "tree", "trees", "that hang lowest on each tree"),
            (
                "reading age",
                "pupils",
                "class",
                "classes",
                "who volunteer first in each class",
            ),
            (
                "mass",
                "chicks",
                "nest",
                "nests",
                "that are easiest to catch at each nest",
            ),
        ],
    )
    index = draw_integer(rng, 0, 3)
    n, group_count = draw_integer(rng, 45, 250), draw_integer(rng, 9, 30)
    symmetric = "A histogram is roughly symmetric."
    design = [
        f"{draw_integer(rng, 4, 6)} {individuals} at random from each of {group_count} "
        f"randomly chosen {groups}, and counts each as an observation. {symmetric}",
        f"{n} {individuals}, all from different {groups}, taking those {easiest}. "
        f"{symmetric}",
        f"{draw_integer(rng, 6, 10)} {individuals} at random, all from different "
        f"{groups}. One value, checked and correct, is {draw_number(rng, 3, 5, 1)} "
        "interquartile ranges above the upper quartile.",
        f"{n} {individuals} at random, all from different {groups}. A histogram shows "
        "a slight skew and no outliers.",
    ][index]
    return ChoiceProblem(
        statement=f"An invented study uses a t interval for the mean {variable} of a "
        f"region's {individuals}. It picks {design} Which assumption, if any, is in "
        f"doubt?",
        options=build_options(
            {
                "The observations are independent.": (
                    "Doubt this when several observations come from the same group."
                ),
                "The sample is free of selection bias.": (
                    "Doubt this when something other than chance decides who is "
                    "measured."
                ),
                "The population is close enough to normal.": (
                    "Doubt this when a small sample has an outlier or a strong skew."
                ),
                "None is in serious doubt.": (
                    "This needs a random sample of independent values, large enough "
                    "for the skew that it has."
                ),
            },
            index,
        ),
        hint="Look at how the sample was chosen before you look at its shape.",
        solution=[
            f"{individuals.capitalize()} from the same {group} tend to be "
            "alike, so they are not independent, and the interval will be too narrow.",
            f"Those {easiest} may differ from the rest. No plot can reveal that bias.",
            "The design is sound, but so small a sample cannot absorb an outlier.",
            f"The design is sound, and with {n} values a slight skew does no harm.",
        ][index],
    )


@register("bootstrap-resample", "bootstrap", is_judgement=True)
def draw_bootstrap_resample(rng: np.random.Generator) -> ChoiceProblem:
    """What a bootstrap resample can contain."""
    setting, values = draw_values(rng, 5, 7)
    n = len(values)
    require(len(set(values)) == n)
    valid, short, long, altered = (
        sorted(rng.choice(values, size).tolist()) for size in (n, n - 1, n + 1, n)
    )
    require(len(set(valid)) < n)
    altered[n // 2] += 1
    new_value = altered[n // 2]
    require(new_value not in values)
    return ChoiceProblem(
        statement=f"{describe_sample(setting, n)} The values, in {setting.unit}, are "
        f"{format_values(sorted(values))}. Which of these could be a bootstrap "
        f"resample?",
        options=[
            Option(format_values(valid), "Values may repeat, or be left out.", True),
            Option(format_values(short), f"This has {n - 1} values, not {n}."),
            Option(format_values(long), f"This has {n + 1} values, not {n}."),
            Option(
                format_values(sorted(altered)), f"{new_value} is not in the sample."
            ),
        ],
        hint="How large is a resample, and where do its values come from?",
        solution=f"A resample draws {n} values from the sample, with replacement. Only "
        f"{format_values(valid)} has the right size and no new value.",
    )


@register("percentile-interval", "bootstrap")
def draw_percentile_interval(rng: np.random.Generator) -> NumericProblem:
    """Limit of a bootstrap percentile interval."""
    setting, mean, sd = draw_population(rng)
    n = draw_integer(rng, 25, 60)
    percents = [1, 2.5, 5, 10, 20, 80, 90, 95, 97.5, 99]
    z = ndtri(np.array(percents) / 100) + rng.uniform(-0.03, 0.03, len(percents))
    values = [Fixed(value, 2) for value in mean + z * sd / math.sqrt(n)]
    by_percent = dict(zip(percents, values, strict=True))
    level = draw_item(rng, (80, 90, 95))
    tail = (100 - level) / 2
    side, percent, one_tailed = draw_item(
        rng, [("lower", tail, 100 - level), ("upper", 100 - tail, level)]
    )
    return NumericProblem(
        statement=f"{describe_sample(setting, n)} These are percentiles of the means "
        "of many bootstrap resamples."
        + format_table(["Percentile", f"Mean ({setting.unit})"], *by_percent.items())
        + f"Give the {side} limit of the {level}% percentile interval for the mean.",
        label=f"{side.capitalize()} limit ({setting.unit})",
        key=by_percent[percent],
        decimals=2,
        mistakes={
            f"Share the other {100 - level}% between two tails.": (
                by_percent[one_tailed]
            ),
            "That is the other limit.": by_percent[100 - percent],
        },
        hint="The interval holds the middle part of the bootstrap distribution.",
        solution=f"The middle {level}% leaves {tail:g}% in each tail, so the {side} "
        f"limit is at percentile {percent:g}: **{by_percent[percent]}**.",
    )


@register("practical-significance", "reporting", is_judgement=True)
def draw_practical_significance(rng: np.random.Generator) -> ChoiceProblem:
    """Statistical and practical significance."""
    setting = draw_item(rng, PAIRED_MEASUREMENTS)
    sd = draw_number(rng, 0.8 * setting.difference_sd, 1.2 * setting.difference_sd, 1)
    threshold = Fixed(sd * rng.uniform(0.45, 0.55), 1)
    index = draw_integer(rng, 0, 3)
    # The mean as a multiple of the threshold, and a sample size that suits the case.
    ratio, n = [(2, 45), (0.5, 240), (0.5, 12), (0.05, 120)][index]
    mean, n = Fixed(ratio * threshold, 2), round(n * rng.uniform(0.8, 1.2))
    result = estimate_mean(make_summary_sample(n, mean, sd))
    # No limit may be so near a value of interest that it prints as equal to it.
    limits = (result.interval.low, result.interval.high)
    require(all(min(abs(x), abs(abs(x) - threshold)) > 0.1 for x in limits))
    return ChoiceProblem(
        statement=f"An invented study records the change in {setting.variable} "
        f"({setting.unit}) of {n} {setting.individuals}. Only a mean change of "
        f"{threshold} or more, in either direction, would matter in practice."
        + format_output(result)
        + "Which describes the mean change, at the 5% level?",
        options=build_options(
            {
                "Significant, and large enough to matter": (
                    f"The whole interval would lie beyond ±{threshold}."
                ),
                "Significant, but too small to matter": (
                    f"The interval would exclude 0, and lie within ±{threshold}."
                ),
                "Not significant, but possibly large enough to matter": (
                    f"The interval would include 0, and reach beyond ±{threshold}."
                ),
                "Not significant, and too small to matter": (
                    f"The interval would include 0, and lie within ±{threshold}."
                ),
            },
            index,
        ),
        hint="Compare the interval with zero, and then with the change that matters.",
        solution=[
            f"The interval excludes 0, and every value in it is above {threshold}.",
            f"The interval excludes 0, but every value in it is below {threshold}. A "
            "large sample can detect a change that is too small to matter.",
            f"The interval includes both 0 and {threshold}. The study is too small to "
            "tell no change from an important one.",
            f"The interval includes 0 and lies within ±{threshold}, so it rules out an "
            "important change.",
        ][index],
    )
