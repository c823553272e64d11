"""Chapter 4: confidence intervals for a mean."""

import math

import numpy as np

from companion import estimate_mean

from ..distributions import (
    CONFIDENCE_LEVELS,
    MAX_TABLE_DF,
    compute_t_critical,
    compute_z_critical,
    list_table_z_values,
)
from ..draws import draw_claims, draw_integer, draw_item
from ..formatting import Fixed, format_output
from ..models import ChoiceProblem, NumericProblem, build_options
from ..registry import register
from ..settings import (
    describe_sample,
    describe_summary,
    draw_population,
    make_summary_sample,
)


@register("t-interval", "mean-interval")
def draw_t_interval(rng: np.random.Generator) -> NumericProblem:
    """Limit of a t interval for a mean."""
    setting, mean, sd = draw_population(rng)
    n, level = draw_integer(rng, 6, MAX_TABLE_DF), draw_item(rng, CONFIDENCE_LEVELS)
    side, sign, symbol = draw_item(rng, [("lower", -1, "−"), ("upper", 1, "+")])
    se, t = sd / math.sqrt(n), compute_t_critical(level, n - 1)
    key = mean + sign * t * se
    return NumericProblem(
        statement=f"{describe_summary(setting, n, mean, sd)} The values look roughly "
        f"normal. Find the {side} limit of a {level}% confidence interval for the "
        "population mean.",
        label=f"{side.capitalize()} limit ({setting.unit})",
        key=key,
        decimals=2,
        table_keys=[mean + sign * round(t, 3) * round(se, d) for d in (2, 9)],
        mistakes={
            "That uses z. The SD is estimated from the sample, so use t.": (
                mean + sign * compute_z_critical(level) * se
            ),
            "Multiply t* by the standard error, not the SD.": mean + sign * t * sd,
            "That is the other limit.": mean - sign * t * se,
            "That is the margin of error. The limit is that far from the mean.": t * se,
        },
        hint="Is the standard deviation the population's, or an estimate of it?",
        solution=f"SE = {sd}/√{n} = {se:.4f}. With {n - 1} degrees of freedom, "
        f"t\\* = {t:.3f}. The {side} limit is {mean} {symbol} {t:.3f} × {se:.4f} = "
        f"**{key:.2f}**.",
    )


@register("sd-from-interval", "mean-interval")
def draw_sd_from_interval(rng: np.random.Generator) -> NumericProblem:
    """Standard deviation recovered from a t interval."""
    setting, mean, sd = draw_population(rng)
    n = draw_integer(rng, 6, 20)
    t = compute_t_critical(95, n - 1)
    margin = Fixed(t * sd / math.sqrt(n), 1)
    low, high = Fixed(mean - margin, 1), Fixed(mean + margin, 1)
    key = margin / t * math.sqrt(n)
    return NumericProblem(
        statement=f"{describe_sample(setting, n)} Its 95% t interval for the mean is "
        f"{low} to {high} {setting.unit}. What was the sample standard deviation?",
        label=f"Standard deviation ({setting.unit})",
        key=key,
        decimals=1,
        table_keys=[key * t / round(t, 3)],
        mistakes={
            "That is the standard error. Multiply it by √n.": margin / t,
            "The margin of error is half the interval's width.": 2 * key,
            "The interval used t*, not 1.96.": key * t / 1.96,
        },
        hint="Find the margin of error, and work back through its formula.",
        solution=f"The margin of error is ({high} − {low})/2 = {margin}. With {n - 1} "
        f"degrees of freedom t\\* = {t:.3f}, so SE = {margin}/{t:.3f} = "
        f"{margin / t:.3f}, and s = {margin / t:.3f} × √{n} = **{key:.1f}**.",
    )


@register("margin-of-error", "z-or-t")
def draw_margin_of_error(rng: np.random.Generator) -> NumericProblem:
    """Margin of error, with the population SD known or estimated."""
    setting, _, sd = draw_population(rng)
    n, level = draw_integer(rng, 5, 25), draw_item(rng, CONFIDENCE_LEVELS)
    z, t = compute_z_critical(level), compute_t_critical(level, n - 1)
    se = sd / math.sqrt(n)
    if rng.random() < 0.5:
        source = "Long records show that the population's standard deviation is"
        critical, other, table_values = z, t, list_table_z_values(z)
        reason = "The population SD is known, so use z."
    else:
        source = "The standard deviation of these values is"
        critical, other, table_values = t, z, [round(t, 3)]
        reason = f"The SD is estimated, so use t with {n - 1} degrees of freedom."
    return NumericProblem(
        statement=f"{describe_sample(setting, n)} {source} {sd} {setting.unit}. Assume "
        f"a normal population. Find the margin of error of a {level}% confidence "
        "interval for its mean.",
        label=f"Margin of error ({setting.unit})",
        key=critical * se,
        decimals=2,
        table_keys=[value * round(se, d) for value in table_values for d in (2, 9)],
        mistakes={
            reason: other * se,
            "That is the standard error. Multiply it by the critical value.": se,
            "That is the interval's whole width, twice the margin.": 2 * critical * se,
        },
        hint="Where the standard deviation came from decides the critical value.",
        solution=f"{reason} The critical value is {critical:.3f}, and the margin of "
        f"error is {critical:.3f} × {sd}/√{n} = **{critical * se:.2f}**.",
    )


@register("interpret-interval", "confidence-level", is_judgement=True)
def draw_interpret_interval(rng: np.random.Generator) -> ChoiceProblem:
    """What a confidence interval means."""
    setting, mean, sd = draw_population(rng)
    n, level = draw_integer(rng, 12, 60), draw_item(rng, CONFIDENCE_LEVELS)
    sample = make_summary_sample(n, mean, sd)
    result = estimate_mean(sample, confidence_level=level / 100)
    individuals = setting.individuals
    return ChoiceProblem(
        statement=describe_sample(setting, n)
        + format_output(result)
        + "Which statement about the interval is true?",
        options=draw_claims(
            rng,
            {
                f"About {level}% of intervals made in this way cover the population "
                "mean.": ("The confidence level is the method's rate of success."),
                f"About {100 - level}% of samples give an interval that misses the "
                "population mean.": ("That is the method's rate of failure."),
                "It gives a range of plausible values for the population mean.": (
                    "These are the values of μ that are compatible with the data."
                ),
            },
            {
                f"About {level}% of the {individuals} in the population have values "
                "inside it.": (
                    "The interval is for the mean. Individuals vary far more."
                ),
                f"About {level}% of the {individuals} in the sample have values inside "
                "it.": (
                    "The interval's width comes from the standard error, not the SD."
                ),
                f"About {level}% of future samples will have a mean inside this "
                "interval.": (
                    "Future means vary around μ, not around this sample's mean."
                ),
                f"About {100 - level}% of intervals made in this way miss their own "
                "sample mean.": ("None does: each is centred on its sample mean."),
                "It gives a range of plausible values for the sample mean.": (
                    "The sample mean is known exactly. It is the population mean that "
                    "is uncertain."
                ),
            },
        ),
        hint="What is unknown here, and what would change in another sample?",
        solution="The interval estimates the population mean, which is fixed. "
        f"Intervals vary from sample to sample, and {level}% of them cover that mean. "
        f"The level is not a percentage of individuals, or of future sample means.",
    )


@register("interval-width", "confidence-level", is_judgement=True)
def draw_interval_width(rng: np.random.Generator) -> ChoiceProblem:
    """What changes the width of a confidence interval."""
    setting, _, sd = draw_population(rng)
    n = 4 * draw_integer(rng, 15, 40)
    margin = compute_t_critical(95, n - 1) * sd / math.sqrt(n)
    change, index, reason = draw_item(
        rng,
        [
            (f"a sample of {4 * n}", 0, "Four times the sample doubles √n."),
            (f"a sample of {2 * n}", 1, "Twice the sample divides the margin by √2."),
            (
                "a 90% confidence level",
                1,
                "The critical value falls from about 2 to 1.7.",
            ),
            (
                "a 99% confidence level",
                2,
                "The critical value rises from about 2 to 2.6.",
            ),
            (
                f"a sample of {n // 2}",
                2,
                "Half the sample multiplies the margin by √2.",
            ),
            (f"a sample of {n // 4}", 3, "A quarter of the sample halves √n."),
        ],
    )
    options = build_options(
        {
            "About half as large": "That takes four times the sample size.",
            "Smaller, but not halved": (
                "That follows from a somewhat lower confidence level, or from twice "
                "the sample size."
            ),
            "Larger, but not doubled": (
                "That follows from a somewhat higher confidence level, or from half "
                "the sample size."
            ),
            "About twice as large": "That takes a quarter of the sample size.",
        },
        index,
    )
    return ChoiceProblem(
        statement=f"{describe_sample(setting, n)} Its 95% confidence interval for the "
        f"mean has a margin of error of {margin:.2f} {setting.unit}. With {change} "
        "instead, and the same standard deviation, what would the margin be?",
        options=options,
        hint="Which part of the formula for the margin of error changes?",
        solution=f"The margin of error is t\\* × s/√n. {reason} The margin would be "
        f"{options[index].text.lower()}.",
    )


@register("error-bars", "error-bars", is_judgement=True)
def draw_error_bars(rng: np.random.Generator) -> ChoiceProblem:
    """Error bars that show the SD, the SE or a confidence interval."""
    setting, mean, sd = draw_population(rng)
    n, index = draw_integer(rng, 12, MAX_TABLE_DF), draw_integer(rng, 0, 3)
    se, t = sd / math.sqrt(n), compute_t_critical(95, n - 1)
    lengths = [sd, se, t * se, 2 * sd]
    low, high = Fixed(mean - lengths[index], 1), Fixed(mean + lengths[index], 1)
    options = build_options(
        {
            "One standard deviation on each side": (
                f"That bar would reach {sd} each way. It describes how individuals "
                f"vary."
            ),
            "One standard error on each side": (
                f"That bar would reach {se:.1f} each way. It describes the precision "
                f"of the mean."
            ),
            "A 95% confidence interval for the mean": (
                f"That bar would reach {t * se:.1f} each way, which is t\\* standard "
                f"errors."
            ),
            "Two standard deviations on each side": (
                f"That bar would reach {2 * sd:.1f} each way, and hold about 95% of "
                f"individuals."
            ),
        },
        index,
    )
    return ChoiceProblem(
        statement=f"{describe_summary(setting, n, mean, sd)} Its figure has an "
        f"unlabelled error bar from {low} to {high} {setting.unit}. What does the bar "
        f"show?",
        options=options,
        hint="Compare the bar's reach from the mean with the SD and the standard "
        "error.",
        solution=f"The bar reaches {lengths[index]:.1f} each way. The SD is {sd}, the "
        f"standard error is {sd}/√{n} = {se:.2f}, and the 95% margin of error is "
        f"{t:.3f} × {se:.2f} = {t * se:.1f}. So it shows "
        f"{options[index].text.lower()}.",
    )
