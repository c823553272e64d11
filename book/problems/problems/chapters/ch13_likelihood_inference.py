"""Chapter 13: intervals and tests from the likelihood."""

import math
from itertools import pairwise

import numpy as np

from ..distributions import compute_binomial_pmf
from ..draws import draw_integer, draw_item, draw_sign
from ..formatting import Fixed, format_table, format_values
from ..models import ChoiceProblem, NumericProblem, build_options, require
from ..registry import register
from ..settings import (
    BINARY_OUTCOMES,
    describe_count,
    describe_sample,
    draw_population,
    draw_values,
)


@register("profile-sd", "profile-likelihood")
def draw_profile_sd(rng: np.random.Generator) -> NumericProblem:
    """The SD that maximises the likelihood at a given mean."""
    setting, values = draw_values(rng, 4, 6)
    n = len(values)
    mean = sum(values) / n
    null = round(mean + setting.sd * draw_sign(rng) * rng.uniform(0.6, 1.5))
    deviations = [value - null for value in values]
    total = sum(deviation**2 for deviation in deviations)
    key = math.sqrt(total / n)
    return NumericProblem(
        statement=f"{describe_sample(setting, n)} The values, in {setting.unit}, are "
        f"{format_values(values)}. In a normal model with μ fixed at {null}, which "
        f"value of σ maximises the likelihood?",
        label=f"σ ({setting.unit})",
        key=key,
        decimals=2,
        mistakes={
            "Measure the deviations from the fixed μ, not from x̄.": math.sqrt(
                sum((value - mean) ** 2 for value in values) / n
            ),
            "Maximum likelihood divides by n, not n − 1.": math.sqrt(total / (n - 1)),
            "That is the variance. Take its square root.": total / n,
        },
        hint="With μ fixed, from where are the deviations measured?",
        solution=f"The deviations from {null} are {format_values(deviations)}. Their "
        f"squares add up to {total}, so the best σ is √({total}/{n}) = **{key:.2f}**.",
    )


@register("likelihood-ratio-statistic", "likelihood-ratio-test")
def draw_likelihood_ratio_statistic(rng: np.random.Generator) -> NumericProblem:
    """Statistic of a likelihood ratio test."""
    setting, mean, sd = draw_population(rng)
    n = draw_integer(rng, 30, 90)
    null = round(mean + draw_sign(rng) * rng.uniform(1, 3) * sd / math.sqrt(n))
    peak, at_null = (
        Fixed(-n / 2 * (1 + math.log(2 * math.pi * variance)), 2)
        for variance in (sd**2, sd**2 + (mean - null) ** 2)
    )
    key = 2 * (peak - at_null)
    require(abs(key - 3.84) > 0.3)
    return NumericProblem(
        statement=f"{describe_sample(setting, n)} The profile log-likelihood of the "
        f"mean peaks at μ = {mean}, where it is {peak}. At μ = {null} it is {at_null}. "
        f"Find the likelihood ratio statistic D for H₀: μ = {null}.",
        label="D",
        key=key,
        decimals=2,
        mistakes={
            "That is the drop in log-likelihood. D is twice the drop.": key / 2,
            "Subtract the null's value from the peak's: D is never negative.": -key,
            "Subtract log-likelihoods; do not divide them.": at_null / peak,
        },
        hint="D compares the height of the peak with the height at the null value.",
        solution=f"D = 2 × ({peak} − ({at_null})) = **{key:.2f}**. Under H₀, D is "
        f"roughly chi-squared with 1 degree of freedom, whose 5% critical value is "
        f"3.84. So H₀ is {'' if key > 3.84 else 'not '}rejected at that level.",
    )


@register("likelihood-interval", "likelihood-interval", is_judgement=True)
def draw_likelihood_interval(rng: np.random.Generator) -> ChoiceProblem:
    """Which values lie in a likelihood interval."""
    setting = draw_item(rng, BINARY_OUTCOMES)
    n = draw_integer(rng, 50, 160)
    count = round(n * rng.uniform(setting.low, setting.high))
    estimate = count / n
    step = (
        draw_sign(rng)
        * rng.uniform(0.42, 1.3)
        * math.sqrt(estimate * (1 - estimate) / n)
    )
    candidates = [Fixed(estimate + i * step, 3) for i in range(1, 6)]
    require(0.01 < candidates[-1] < 0.99)
    peak, *heights = (
        Fixed(math.log(compute_binomial_pmf(count, n, p)), 2)
        for p in (estimate, *candidates)
    )
    drops = [peak - height for height in heights]
    require(drops[0] < 1.92 < drops[-1] and all(abs(d - 1.92) > 0.1 for d in drops))
    index = sum(drop < 1.92 for drop in drops) - 1
    ranges = map(sorted, pairwise(zip(candidates, drops, strict=True)))
    return ChoiceProblem(
        statement=f"{describe_count(setting, count, n)} The log-likelihood of the "
        f"population proportion has a maximum of {peak}. These are some other values."
        + format_table(
            ["Proportion", "Log-likelihood"], *zip(candidates, heights, strict=True)
        )
        + f"Where is the {'upper' if step > 0 else 'lower'} limit of the 95% "
        f"likelihood interval?",
        options=build_options(
            {
                f"Between {low} and {high}": "Here the drop from the maximum goes from "
                f"{low_drop:.2f} to {high_drop:.2f}."
                for (low, low_drop), (high, high_drop) in ranges
            },
            index,
        ),
        hint="The limit is where twice the drop from the maximum reaches 3.84.",
        solution="The interval holds the values whose log-likelihood is within 3.84/2 "
        f"= 1.92 of the maximum, and so above {Fixed(peak - 1.92, 2)}. That includes "
        f"{candidates[index]} but not {candidates[index + 1]}.",
    )
