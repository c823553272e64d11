"""Chapter 2: distributions and the normal model."""

import math
import statistics

import numpy as np
from scipy.special import ndtri

from ..distributions import (
    compute_normal_cdf,
    list_table_z_values,
    look_up_normal_cdf,
)
from ..draws import draw_integer, draw_item, draw_number, draw_sign
from ..formatting import Fixed, format_table, format_values
from ..models import ChoiceProblem, NumericProblem, build_options, require
from ..registry import register
from ..settings import (
    describe_normal_model,
    describe_sample,
    draw_population,
    draw_values,
)


@register("density-area", "density")
def draw_density_area(rng: np.random.Generator) -> NumericProblem:
    """Probability as an area under a density."""
    variable, unit = draw_item(
        rng,
        [
            ("the wait for a bus", "minutes"),
            ("the length of a phone call", "minutes"),
            ("the distance that a pupil travels to school", "km"),
            ("the depth of snow on a winter morning", "cm"),
        ],
    )
    width = draw_item(rng, (2, 4, 5))
    counts = rng.multinomial(200 // width, [0.3, 0.35, 0.22, 0.13]).tolist()
    require(min(counts) > 0)
    densities = [Fixed(count / 200, 3) for count in counts]
    start = draw_integer(rng, 0, 2)
    first, second = densities[start : start + 2]
    key = width * (first + second)
    rows = [[f"{i * width} to {(i + 1) * width}", d] for i, d in enumerate(densities)]
    return NumericProblem(
        statement=f"In an invented model of {variable}, the probability density is "
        "constant within each of these ranges, and zero outside them."
        + format_table([f"Range ({unit})", "Density"], *rows)
        + f"What is the probability of a value between {start * width} and "
        f"{(start + 2) * width} {unit}?",
        label="Probability",
        key=key,
        decimals=3,
        mistakes={
            "Densities are heights. Multiply each by its width.": first + second,
            "Each density applies to its own range only.": 2 * key,
        },
        hint="A probability is an area under the density.",
        solution=f"The area is two rectangles: {width} × {first} + {width} × {second} "
        f"= **{key:.3f}**.",
    )


@register("sample-sd", "mean-and-sd")
def draw_sample_sd(rng: np.random.Generator) -> NumericProblem:
    """Standard deviation of a small sample."""
    setting, values = draw_values(rng, 4, 6)
    n = len(values)
    values[-1] -= sum(values) % n  # a whole-number mean keeps the arithmetic short
    mean = sum(values) // n
    deviations = [value - mean for value in values]
    total = sum(deviation**2 for deviation in deviations)
    key = math.sqrt(total / (n - 1))
    return NumericProblem(
        statement=f"{describe_sample(setting, n)} The values, in {setting.unit}, are "
        f"{format_values(values)}. Find the sample standard deviation.",
        label=f"Standard deviation ({setting.unit})",
        key=key,
        decimals=2,
        mistakes={
            "Divide the sum of squares by n − 1, not by n.": statistics.pstdev(values),
            "That is the variance. Take its square root.": key**2,
        },
        hint="Find the mean, then square each deviation from it.",
        solution=f"The mean is {mean}, so the deviations are "
        f"{format_values(deviations)}. Their squares add up to {total}, and "
        f"s = √({total}/{n - 1}) = **{key:.2f}**.",
    )


@register("linear-transformation", "mean-and-sd")
def draw_linear_transformation(rng: np.random.Generator) -> NumericProblem:
    """Standard deviation after shifting and scaling."""
    variable, unit, result, result_unit = draw_item(
        rng,
        [
            ("length of a taxi ride", "km", "fare", "euros"),
            ("mass of a parcel", "kg", "postage", "euros"),
            ("length of a manuscript", "pages", "time to proofread it", "minutes"),
        ],
    )
    mean, sd = draw_number(rng, 8, 16, 1), draw_number(rng, 1.5, 4, 1)
    shift, scale = draw_integer(rng, 2, 9), draw_number(rng, 1.2, 3.5, 1)
    return NumericProblem(
        statement=f"In an invented example, the {variable}, X, has mean {mean} {unit} "
        f"and standard deviation {sd} {unit}. The {result}, in {result_unit}, is "
        f"Y = {shift} + {scale}X. Find the standard deviation of Y.",
        label=f"Standard deviation ({result_unit})",
        key=scale * sd,
        decimals=2,
        mistakes={
            "Adding a constant does not change the spread.": shift + scale * sd,
            "The variance takes the squared factor; the SD does not.": scale**2 * sd,
            "That is the mean of Y.": shift + scale * mean,
        },
        hint="Which of adding and multiplying changes the distances between values?",
        solution=f"Adding {shift} moves every value alike, and leaves the spread as it "
        f"was. Multiplying stretches it: {scale} × {sd} = **{scale * sd:.2f}**.",
    )


@register("sd-of-sum", "mean-and-sd")
def draw_sd_of_sum(rng: np.random.Generator) -> NumericProblem:
    """Standard deviation of a sum of independent variables."""
    first, second, total, unit = draw_item(
        rng,
        [
            ("a bus ride", "the walk that follows", "journey time", "minutes"),
            ("an empty jar", "the jam put into it", "mass", "g"),
            ("a fence post", "the cap fitted on top", "height", "mm"),
        ],
    )
    sd_1, sd_2 = draw_number(rng, 3, 9, 1), draw_number(rng, 1, 4, 1)
    variance = sd_1**2 + sd_2**2
    return NumericProblem(
        statement=f"In an invented example, the total {total} has two independent "
        f"parts: {first}, with standard deviation {sd_1} {unit}, and {second}, with "
        f"standard deviation {sd_2} {unit}. Find the standard deviation of the total.",
        label=f"Standard deviation ({unit})",
        key=math.sqrt(variance),
        decimals=2,
        mistakes={
            "Variances add; standard deviations do not.": sd_1 + sd_2,
            "That is the variance. Take its square root.": variance,
        },
        hint="Which measure of spread adds, for independent variables?",
        solution=f"The variances add: {sd_1}² + {sd_2}² = {variance:.2f}. The standard "
        f"deviation is √{variance:.2f} = **{math.sqrt(variance):.2f}**.",
    )


@register("normal-probability", "normal-probabilities")
def draw_normal_probability(rng: np.random.Generator) -> NumericProblem:
    """Probability in one tail of a normal distribution."""
    setting, mean, sd = draw_population(rng)
    limit = round(mean + sd * draw_sign(rng) * rng.uniform(0.3, 2))
    z = (limit - mean) / sd
    side, sign = draw_item(rng, [("below", 1), ("above", -1)])
    key, table_key = compute_normal_cdf(sign * z), look_up_normal_cdf(sign * z)
    return NumericProblem(
        statement=f"{describe_normal_model(setting, mean, sd)} What is the probability "
        f"that one {setting.individual}, chosen at random, has a {setting.variable} "
        f"{side} {limit} {setting.unit}?",
        label="Probability",
        key=key,
        decimals=3,
        table_keys=[table_key],
        mistakes={
            "That is the area on the other side of the value.": 1 - key,
            "Standardise with the SD, not the variance.": compute_normal_cdf(
                sign * z / sd
            ),
        },
        hint="Standardise the value, and sketch the area that you need.",
        solution=f"z = ({limit} − {mean})/{sd} = {Fixed(z, 2)}. By the normal table, "
        f"the area {side} this is {table_key}. Without rounding z, it is "
        f"**{key:.3f}**.",
    )


@register("normal-percentile", "normal-probabilities")
def draw_normal_percentile(rng: np.random.Generator) -> NumericProblem:
    """Percentile of a normal distribution."""
    setting, mean, sd = draw_population(rng)
    percent = draw_item(rng, (2, 5, 10, 15, 20, 25, 30))
    side, area = draw_item(rng, [("below", percent), ("above", 100 - percent)])
    z = float(ndtri(area / 100))
    key = mean + z * sd
    return NumericProblem(
        statement=f"{describe_normal_model(setting, mean, sd)} Find the "
        f"{setting.variable} {side} which {percent}% of the values lie.",
        label=f"{setting.variable.capitalize()} ({setting.unit})",
        key=key,
        decimals=1,
        table_keys=[mean + value * sd for value in list_table_z_values(z)],
        mistakes={
            "That value is in the opposite tail.": mean - z * sd,
            "That is the distance from the mean, not the value.": abs(z) * sd,
        },
        hint="Find the z with the right area to its left, then undo the standardising.",
        solution=f"The area to the left is {area / 100:.2f}, which gives "
        f"z = {Fixed(z, 3)}. The value is μ + zσ = {mean} + ({Fixed(z, 3)}) × {sd} = "
        f"**{key:.1f}**.",
    )


@register("normal-model-fit", "normal-fit", is_judgement=True)
def draw_normal_model_fit(rng: np.random.Generator) -> ChoiceProblem:
    """Whether summary statistics suit a normal model."""
    variable = draw_item(
        rng,
        [
            "the marks in an examination",
            "the percentage of each field that is covered by clover",
            "the percentage of charge left in phones at noon",
        ],
    )
    index = draw_integer(rng, 0, 2)
    if index == 0:
        mean, sd = draw_number(rng, 42, 60, 1), draw_number(rng, 7, 12, 1)
        median = Fixed(mean + sd * rng.uniform(-0.04, 0.04), 1)
        reason = "Both limits are more than 3 SDs from the mean, and the median is "
        reason += "close to the mean. Nothing here is against a normal model, though "
        reason += "only a plot could show other faults, such as two modes."
    else:
        gap = rng.uniform(11, 19)
        limit, sign = [(0, 1), (100, -1)][index - 1]
        mean, sd = Fixed(limit + sign * gap, 1), Fixed(gap * rng.uniform(0.9, 1.1), 1)
        median = Fixed(limit + sign * gap * rng.uniform(0.6, 0.72), 1)
        z = abs(limit - mean) / sd
        reason = (
            f"The limit of {limit} is only {z:.1f} SDs from the mean, so a normal "
            f"model would put about {compute_normal_cdf(-z):.0%} of the values beyond "
            f"it. The mean lies to the {['right', 'left'][index - 1]} of the median, "
            f"on the side of the long tail."
        )
    return ChoiceProblem(
        statement=f"An invented study records {variable}, on a scale from 0 to 100. "
        f"Its {draw_integer(rng, 200, 600)} values have mean {mean}, median {median} "
        f"and standard deviation {sd}. What do these suggest about a normal model?",
        options=build_options(
            {
                "It may suit: the values seem roughly symmetric.": (
                    "This needs a median near the mean, and room for about 3 SDs on "
                    "each side."
                ),
                "It is unsuitable: the values are skewed to the right.": (
                    "The signs of this are a mean above the median, and a lower limit "
                    "close by."
                ),
                "It is unsuitable: the values are skewed to the left.": (
                    "The signs of this are a mean below the median, and an upper limit "
                    "close by."
                ),
                "It must suit: a sample this large is always normal.": (
                    "A larger sample shows the population's shape more clearly, "
                    "whatever that is."
                ),
            },
            index,
        ),
        hint="How many standard deviations is the mean from each end of the scale?",
        solution=reason,
    )
