"""Chapter 10: planning a study, and showing no effect."""

import math

import numpy as np
from scipy.special import ndtri

from ..distributions import (
    CONFIDENCE_LEVELS,
    MAX_TABLE_DF,
    compute_t_critical,
    compute_z_critical,
    list_table_z_values,
)
from ..draws import draw_claims, draw_integer, draw_item, draw_number, draw_sign
from ..formatting import Fixed, format_values
from ..models import ChoiceProblem, NumericProblem, build_options, require
from ..registry import register
from ..settings import (
    BINARY_OUTCOMES,
    PAIRED_MEASUREMENTS,
    describe_pairs,
    describe_sample,
    describe_summary,
    draw_population,
)

SAMPLE_SIZE_LABEL = "Sample size, rounded up"
ROUNDED_DOWN = "Round up: that sample would be slightly too small."


def round_up_sample_size(size: float) -> int:
    """Return the ceiling of `size`, rejecting one that rounding error could change."""
    require(0.05 < size % 1 < 0.95)
    return math.ceil(size)


@register("sample-size-for-mean", "sample-size")
def draw_sample_size_for_mean(rng: np.random.Generator) -> NumericProblem:
    """Sample size for the margin of error of a mean."""
    setting, _, sd = draw_population(rng)
    level, margin = draw_item(rng, CONFIDENCE_LEVELS), Fixed(sd / rng.uniform(3, 8), 1)
    z = Fixed(compute_z_critical(level), 3)
    size = (z * sd / margin) ** 2
    key = round_up_sample_size(size)
    return NumericProblem(
        statement=f"An invented study will estimate the mean {setting.variable} of "
        f"{setting.population}. Take the standard deviation to be {sd} {setting.unit}. "
        f"How large a sample gives a margin of error of at most {margin} "
        f"{setting.unit}, with {level}% confidence? Use z\\* = {z}.",
        label=SAMPLE_SIZE_LABEL,
        key=key,
        decimals=0,
        table_keys=[math.ceil((compute_z_critical(level) * sd / margin) ** 2)],
        mistakes={
            ROUNDED_DOWN: key - 1,
            "That is √n. Square it before rounding.": math.ceil(math.sqrt(size)),
        },
        hint="Write down the formula for the margin of error, and solve it for n.",
        solution=f"n = (z\\* × σ/margin)² = ({z} × {sd}/{margin})² = {size:.2f}, which "
        f"rounds up to **{key}**.",
    )


@register("sample-size-for-proportion", "sample-size")
def draw_sample_size_for_proportion(rng: np.random.Generator) -> NumericProblem:
    """Sample size for the margin of error of a proportion."""
    setting = draw_item(rng, BINARY_OUTCOMES)
    p = draw_number(rng, setting.low, setting.high, 2)
    level, points = draw_item(rng, CONFIDENCE_LEVELS), draw_integer(rng, 4, 16) / 2
    z, margin = Fixed(compute_z_critical(level), 3), points / 100
    size = p * (1 - p) * (z / margin) ** 2
    key = round_up_sample_size(size)
    return NumericProblem(
        statement=f"In an invented pilot study, {p:.0%} of the {setting.individuals} "
        f"{setting.outcome}. Taking this as a guide, how large a sample would estimate "
        f"the proportion to within {points:g} percentage points, with {level}% "
        f"confidence? Use z\\* = {z}.",
        label=SAMPLE_SIZE_LABEL,
        key=key,
        decimals=0,
        table_keys=[math.ceil(size * (compute_z_critical(level) / z) ** 2)],
        mistakes={
            ROUNDED_DOWN: key - 1,
            "That uses θ = 0.5, the cautious choice when there is no guide.": math.ceil(
                0.25 * (z / margin) ** 2
            ),
        },
        hint="Solve margin = z\\* × √(θ(1 − θ)/n) for n, with the margin as a "
        "proportion.",
        solution=f"n = θ(1 − θ)(z\\*/margin)² = {p} × {1 - p:.2f} × ({z}/{margin:g})² "
        f"= {size:.2f}, which rounds up to **{key}**.",
    )


@register("sample-size-for-power", "sample-size")
def draw_sample_size_for_power(rng: np.random.Generator) -> NumericProblem:
    """Sample size for the power of a test."""
    setting = draw_item(rng, PAIRED_MEASUREMENTS)
    sd = draw_number(rng, 0.7 * setting.difference_sd, 1.4 * setting.difference_sd, 1)
    effect = Fixed(sd * rng.uniform(0.22, 0.6), 1)
    power = draw_item(rng, (80, 85, 90, 95))
    z_alpha, z_power = compute_z_critical(95), float(ndtri(power / 100))
    size = ((z_alpha + z_power) * sd / effect) ** 2
    key = round_up_sample_size(size)
    return NumericProblem(
        statement=f"An invented study will measure the {setting.variable} of some "
        f"{setting.individuals} in two conditions. Take the standard deviation of the "
        f"differences to be σ = {sd} {setting.unit}. How many {setting.individuals} "
        f"give {power}% power to detect a mean difference of δ = {effect} "
        f"{setting.unit}, in a two-sided test at α = 0.05? Use the approximation "
        "n = ((z\\* + z)σ/δ)², where z\\* is the critical value, and the area to the "
        "left of z is the power.",
        label=SAMPLE_SIZE_LABEL,
        key=key,
        decimals=0,
        table_keys=[
            math.ceil(round(((1.96 + z) * sd / effect) ** 2, 9))  # 81.000...01 is 81
            for z in list_table_z_values(z_power)
        ],
        mistakes={
            ROUNDED_DOWN: key - 1,
            "That gives only 50% power. Add the z for the power.": math.ceil(
                (z_alpha * sd / effect) ** 2
            ),
            "That is for a one-sided test.": math.ceil(
                ((compute_z_critical(90) + z_power) * sd / effect) ** 2
            ),
        },
        hint="Look up both values in the normal table. A two-sided test has α/2 in "
        "each tail.",
        solution=f"The z with {power}% of the area to its left is {z_power:.4f}. So "
        f"n = ((1.96 + {z_power:.4f}) × {sd}/{effect})² = {size:.1f}, which rounds up "
        f"to **{key}**. A t test needs about two more.",
    )


@register("equivalence-conclusion", "equivalence", is_judgement=True)
def draw_equivalence_conclusion(rng: np.random.Generator) -> ChoiceProblem:
    """Conclusion of an equivalence test."""
    setting = draw_item(rng, PAIRED_MEASUREMENTS)
    bound = Fixed(setting.difference_sd * rng.uniform(0.4, 0.8), 1)
    # The interval's centre and margin, as multiples of the bound.
    centre, margin, index = draw_item(
        rng,
        [(0.1, 0.6, 0), (0.5, 0.3, 0), (0.3, 1.1, 1), (0.9, 0.5, 1), (1.8, 0.5, 2)],
    )
    centre = draw_sign(rng) * (centre + rng.uniform(-0.08, 0.08))
    low, high = Fixed((centre - margin) * bound, 2), Fixed((centre + margin) * bound, 2)
    n = round(2 + (1.7 * setting.difference_sd / (margin * bound)) ** 2)
    return ChoiceProblem(
        statement=f"{describe_pairs(setting, n)} Its plan says that a mean difference "
        f"within ±{bound} is too small to matter. The 90% confidence interval for the "
        f"mean difference is {low} to {high}. What can it conclude, at α = 0.05?",
        options=build_options(
            {
                "The difference is too small to matter.": (
                    "This needs the whole 90% interval inside the bounds, whether or "
                    "not it includes 0."
                ),
                "The difference may or may not matter.": (
                    "This is all that can be said when the interval crosses a bound."
                ),
                "The difference is large enough to matter.": (
                    "This needs the whole interval beyond one of the bounds."
                ),
                "There is no difference between the means.": (
                    "No study can show that a difference is exactly 0."
                ),
            },
            index,
        ),
        hint="Compare the interval with the bounds, not with zero.",
        solution="Two one-sided tests (TOST) at α = 0.05 show equivalence when the 90% "
        f"interval lies within ±{bound}. This one "
        + [
            "does, so the difference is too small to matter.",
            "crosses a bound, so the study cannot say whether the difference matters.",
            "lies wholly beyond a bound, so the difference is large enough to matter.",
        ][index],
    )


@register("prediction-interval", "prediction-interval")
def draw_prediction_interval(rng: np.random.Generator) -> NumericProblem:
    """Limit of a prediction interval."""
    setting, mean, sd = draw_population(rng)
    n = draw_integer(rng, 6, MAX_TABLE_DF)
    side, sign, symbol = draw_item(rng, [("lower", -1, "−"), ("upper", 1, "+")])
    t, spread = compute_t_critical(95, n - 1), sd * math.sqrt(1 + 1 / n)
    key = mean + sign * t * spread
    return NumericProblem(
        statement=f"{describe_summary(setting, n, mean, sd)} Assume a normal "
        f"population. Find the {side} limit of a 95% interval for the "
        f"{setting.variable} of one more {setting.individual}.",
        label=f"{side.capitalize()} limit ({setting.unit})",
        key=key,
        decimals=1,
        table_keys=[mean + sign * round(t, 3) * spread],
        mistakes={
            "That interval is for the mean, not for one more value.": (
                mean + sign * t * sd / math.sqrt(n)
            ),
            "Allow for the uncertainty in the mean too.": mean + sign * t * sd,
            "That treats the mean and SD as known.": mean + sign * 1.96 * sd,
        },
        hint="A new value varies around the mean, and the mean itself is uncertain.",
        solution=f"This is a prediction interval. With {n - 1} degrees of freedom, "
        f"t\\* = {t:.3f}, and the limit is {mean} {symbol} {t:.3f} × {sd} × "
        f"√(1 + 1/{n}) = **{key:.1f}**.",
    )


@register("kind-of-interval", "prediction-interval", is_judgement=True)
def draw_kind_of_interval(rng: np.random.Generator) -> ChoiceProblem:
    """Confidence interval, prediction interval or limits of agreement."""
    setting, _, _ = draw_population(rng)
    index = draw_integer(rng, 0, 2)
    question = [
        f"what the average is over all the {setting.individuals}",
        f"in what range the {setting.variable} of the next {setting.individual} is "
        "likely to lie",
        f"how far a second instrument, also used on each {setting.individual}, may "
        f"differ from the first on any one of them",
    ][index]
    options = build_options(
        {
            "A confidence interval for the mean": (
                "This locates a population mean, and shrinks towards a point as the "
                "sample grows."
            ),
            f"A prediction interval for one {setting.variable}": (
                "This is for one more individual, so it stays as wide as individuals "
                "vary."
            ),
            "The limits of agreement": (
                "These hold about 95% of the differences between two measurements of "
                "the same individual."
            ),
            "A confidence interval for the mean difference": (
                "This locates the average difference within pairs, and says little "
                "about any one pair."
            ),
        },
        index,
    )
    return ChoiceProblem(
        statement=f"{describe_sample(setting, draw_integer(rng, 20, 120))} The "
        f"researchers want to know {question}. Which should they report?",
        options=options,
        hint="Is the question about an average, one value, or one difference?",
        solution=f"Report {options[index].text.lower()}. {options[index].explanation}",
    )


@register("holm-correction", "multiple-comparisons")
def draw_holm_correction(rng: np.random.Generator) -> NumericProblem:
    """Number of rejections under Holm's correction."""
    study = draw_item(
        rng, ("trial of a diet", "study of a teaching method", "trial of a fertiliser")
    )
    m = draw_integer(rng, 4, 7)
    pvalues = [Fixed(10**x, 4) for x in rng.uniform(-2.8, -0.9, m)]
    ordered = sorted(pvalues)
    limits = [0.05 / (m - i) for i in range(m)]
    pairs = list(zip(ordered, limits, strict=True))
    require(all(abs(p - limit) > 0.0003 for p, limit in pairs) and ordered[-1] > 0.05)
    key = next(i for i, (p, limit) in enumerate(pairs) if p > limit)
    steps = [
        f"- {p} is {'below' if p < limit else 'above'} 0.05/{m - i} = {limit:.4f}."
        for i, (p, limit) in enumerate(pairs[: key + 1])
    ]
    return NumericProblem(
        statement=f"An invented {study} tests {m} outcomes. The p-values are "
        f"{format_values(pvalues)}. How many null hypotheses does Holm's correction "
        "reject, at an overall α of 0.05?",
        label="Number rejected",
        key=key,
        decimals=0,
        mistakes={
            "That is the number with no correction.": sum(p < 0.05 for p in pvalues),
            "That is Bonferroni's number. Holm's limit rises at each step.": sum(
                p < limits[0] for p in pvalues
            ),
        },
        hint="Sort the p-values, and start by comparing the smallest with α divided by "
        "the number of tests.",
        solution="Go up from the smallest p-value, and stop at the first failure.\n\n"
        + "\n".join(steps)
        + f"\n\nThe number rejected is **{key}**.",
    )


@register("selected-result", "multiple-comparisons", is_judgement=True)
def draw_selected_result(rng: np.random.Generator) -> ChoiceProblem:
    """What to make of the best of many tests."""
    setting, _, _ = draw_population(rng)
    m, p = draw_integer(rng, 10, 30), draw_number(rng, 0.011, 0.045, 3)
    any_error = 1 - 0.95**m
    return ChoiceProblem(
        statement=f"{describe_sample(setting, m * draw_integer(rng, 10, 25))} It "
        f"splits them into {m} separate subgroups, tests each against a reference "
        f"value at α = 0.05, and reports only the smallest p-value, {p}. Which "
        f"statement is true?",
        options=draw_claims(
            rng,
            {
                "With no real effects, the chance of some significant result is "
                f"{any_error:.0%}.": (f"That is 1 − 0.95^{m}."),
                "The reported subgroup's estimate probably overstates its true "
                "effect.": ("It was selected for being extreme: the winner's curse."),
                "After a Bonferroni correction, the result is no longer significant.": (
                    f"The p-value is above 0.05/{m}."
                ),
            },
            {
                "With no real effects, the chance of some significant result is 5%.": (
                    "That is the chance for one test, chosen in advance."
                ),
                "The reported subgroup's estimate is unbiased for its true effect.": (
                    "Choosing the most extreme result selects for lucky errors."
                ),
                "After a Bonferroni correction, the result is still significant.": (
                    f"The p-value would have to be below 0.05/{m}."
                ),
                "A repeat of the study would very probably single out the same "
                "subgroup.": (
                    "Chance alone often gives such a result, in any subgroup."
                ),
            },
        ),
        hint="How often would so many tests give such a result by chance alone?",
        solution=f"With no real effects, {m} tests give at least one significant "
        f"result with probability 1 − 0.95^{m} = {any_error:.2f}. Bonferroni's limit "
        f"is 0.05/{m} = {0.05 / m:.4f}, which {p} does not meet. The estimate was "
        f"selected for being extreme, so it probably exaggerates.",
    )
