"""Chapter 12: likelihood."""

import math

import numpy as np

from ..distributions import compute_binomial_pmf
from ..draws import draw_claims, draw_integer, draw_item, draw_number, draw_sign
from ..formatting import Fixed
from ..models import ChoiceProblem, NumericProblem, require
from ..registry import register
from ..settings import BINARY_OUTCOMES, describe_count, describe_sample, draw_population


@register("interpret-likelihood", "likelihood-meaning", is_judgement=True)
def draw_interpret_likelihood(rng: np.random.Generator) -> ChoiceProblem:
    """What a likelihood means."""
    setting = draw_item(rng, BINARY_OUTCOMES)
    n, p = draw_integer(rng, 10, 30), draw_number(rng, setting.low, setting.high, 2)
    count = round(n * p) + draw_sign(rng)
    require(1 < count < n)
    likelihood = Fixed(compute_binomial_pmf(count, n, p), 3)
    return ChoiceProblem(
        statement=f"{describe_count(setting, count, n)} Let θ be the population "
        f"proportion. The binomial likelihood at θ = {p} is {likelihood}. Which "
        "statement is true?",
        options=draw_claims(
            rng,
            {
                f"If θ is {p}, the probability of exactly this count is "
                f"{likelihood}.": (
                    "A likelihood is the probability of the data, given a value of the "
                    "parameter."
                ),
                "This likelihood must be judged against those at other values of θ.": (
                    "Ratios of likelihoods measure the evidence."
                ),
            },
            {
                f"Given this count, the probability that θ is {p} is {likelihood}.": (
                    "This reverses the condition."
                ),
                f"If θ is {p}, the probability of this count or more is "
                f"{likelihood}.": (
                    "A likelihood uses the observed count alone, not a tail."
                ),
                "The likelihoods at all the possible values of θ must add up to 1.": (
                    "Probabilities add to 1 over the counts, not over the values of θ."
                ),
                "This likelihood is below 0.5, which is good evidence that θ is not "
                f"{p}.": ("Even the best value of θ can have a small likelihood."),
            },
        ),
        hint="In a likelihood, which is held fixed: the data or the parameter?",
        solution=f"The likelihood is P(count = {count} | θ = {p}). It is not a "
        "probability for θ, and its size means little until it is compared with the "
        "likelihood at another value.",
    )


@register("binomial-likelihood-ratio", "likelihood-ratio")
def draw_binomial_likelihood_ratio(rng: np.random.Generator) -> NumericProblem:
    """Likelihood ratio for two values of a proportion."""
    setting = draw_item(rng, BINARY_OUTCOMES)
    n, p_1 = draw_integer(rng, 8, 24), draw_number(rng, setting.low, setting.high, 2)
    p_2 = Fixed(round(20 * p_1 + draw_sign(rng) * rng.uniform(2, 5)) / 20, 2)
    count = round(n * p_1)
    require(0.1 <= p_2 <= 0.9 and count > 1)
    key = compute_binomial_pmf(count, n, p_1) / compute_binomial_pmf(count, n, p_2)
    require(1.2 < key < 30)
    return NumericProblem(
        statement=f"{describe_count(setting, count, n)} Find the likelihood ratio for "
        f"a population proportion of {p_1} against one of {p_2}.",
        label="Likelihood ratio",
        key=key,
        decimals=2,
        mistakes={
            "That ratio is upside down.": 1 / key,
            "The other outcomes have probabilities too: include 1 − θ.": (
                (p_1 / p_2) ** count
            ),
            "That is the logarithm of the ratio.": math.log(key),
        },
        hint="Write down the binomial probability of the count twice. What cancels?",
        solution="The binomial coefficients cancel, which leaves "
        f"({p_1}/{p_2})^{count} × ({1 - p_1:.2f}/{1 - p_2:.2f})^{n - count} = "
        f"**{key:.2f}**. The data are that many times as probable under {p_1}.",
    )


@register("relative-likelihood", "maximum-likelihood")
def draw_relative_likelihood(rng: np.random.Generator) -> NumericProblem:
    """Likelihood of a normal mean, relative to its maximum."""
    setting, mean, sd = draw_population(rng)
    n = draw_integer(rng, 8, 50)
    se = sd / math.sqrt(n)
    candidate = Fixed(mean + se * draw_sign(rng) * rng.uniform(0.8, 2.3), 1)
    z = (candidate - mean) / se
    key = math.exp(-(z**2) / 2)
    return NumericProblem(
        statement=f"{describe_sample(setting, n)} The sample mean is {mean} "
        f"{setting.unit}. The population is normal, with a known standard deviation of "
        f"{sd} {setting.unit}. Find the likelihood at μ = {candidate}, as a proportion "
        "of the maximum likelihood.",
        label="Relative likelihood",
        key=key,
        decimals=3,
        table_keys=[math.exp(-(round(z, 2) ** 2) / 2)],
        mistakes={
            "That is the drop in log-likelihood. Take exp(−drop).": z**2 / 2,
            "The curve's width is the standard error, not the SD.": key ** (1 / n),
            "The drop is z²/2, not z².": key**2,
        },
        hint="The log-likelihood peaks at x̄, and is z²/2 lower at z standard errors "
        "away.",
        solution=f"The maximum is at μ = {mean}, and SE = {sd}/√{n} = {se:.4f}. So "
        f"z = ({candidate} − {mean})/{se:.4f} = {Fixed(z, 3)}, and the log-likelihood "
        f"is lower by z²/2 = {z**2 / 2:.4f}. The ratio is exp(−{z**2 / 2:.4f}) = "
        f"**{key:.3f}**.",
    )
