"""Chapter 14: Bayesian inference on a grid."""

import math

import numpy as np

from ..draws import draw_integer, draw_item, draw_number, draw_sign
from ..formatting import Fixed, format_table, format_values
from ..models import ChoiceProblem, NumericProblem, build_options
from ..registry import register
from ..settings import (
    BINARY_OUTCOMES,
    PAIRED_MEASUREMENTS,
    describe_count,
    describe_pairs,
    describe_sample,
    draw_population,
)


@register("grid-posterior", "posterior")
def draw_grid_posterior(rng: np.random.Generator) -> NumericProblem:
    """Posterior probability on a grid of three values."""
    setting = draw_item(rng, BINARY_OUTCOMES)
    n = draw_integer(rng, 5, 8)
    count = draw_integer(rng, 2, n - 2)
    grid = [draw_number(rng, low, low + 0.1, 1) for low in (0.2, 0.45, 0.7)]
    first, second = draw_integer(rng, 2, 8), draw_integer(rng, 3, 10)
    priors = [Fixed(part / 20, 2) for part in (first, second, 20 - first - second)]
    likelihoods = [p**count * (1 - p) ** (n - count) for p in grid]
    products = [a * b for a, b in zip(priors, likelihoods, strict=True)]
    index = draw_integer(rng, 0, 2)
    key = products[index] / sum(products)
    return NumericProblem(
        statement=f"{describe_count(setting, count, n)} Suppose that the population "
        "proportion θ has one of three values."
        + format_table(["θ", "Prior probability"], *zip(grid, priors, strict=True))
        + f"Find the posterior probability that θ = {grid[index]}.",
        label="Posterior probability",
        key=key,
        decimals=3,
        mistakes={
            "That leaves out the prior.": likelihoods[index] / sum(likelihoods),
            "Divide prior × likelihood by its total over the grid.": (
                products[index] * math.comb(n, count)
            ),
            "That is the prior, which the data have not yet updated.": priors[index],
        },
        hint="Multiply each prior probability by its likelihood, and then normalise.",
        solution=f"The likelihood is proportional to θ^{count} × (1 − θ)^{n - count}. "
        "Multiplied by the priors, this gives "
        f"{format_values(Fixed(product, 7) for product in products)}. So the posterior "
        f"probability is {products[index]:.7f}/{sum(products):.7f} = **{key:.3f}**.",
    )


@register("beta-posterior", "posterior")
def draw_beta_posterior(rng: np.random.Generator) -> NumericProblem:
    """Posterior mean of a proportion, with a beta prior."""
    setting = draw_item(rng, BINARY_OUTCOMES)
    n, a, b = (
        draw_integer(rng, 12, 50),
        draw_integer(rng, 2, 9),
        draw_integer(rng, 2, 9),
    )
    count = round(n * rng.uniform(setting.low, setting.high))
    key = (a + count) / (a + b + n)
    return NumericProblem(
        statement=f"{describe_count(setting, count, n)} The prior for the population "
        f"proportion is Beta({a}, {b}). Find the posterior mean.",
        label="Posterior mean of the proportion",
        key=key,
        decimals=3,
        mistakes={
            "That is the sample proportion, which leaves out the prior.": count / n,
            "That is the prior mean, which leaves out the data.": a / (a + b),
            "Add the failures to the second parameter, not all n trials.": (
                (a + count) / (a + count + b + n)
            ),
        },
        hint="The posterior is a beta distribution too, and Beta(a, b) has mean a/(a + "
        "b).",
        solution=f"Add the successes and the failures: the posterior is Beta({a} + "
        f"{count}, {b} + {n - count}). Its mean is {a + count}/{a + b + n} = "
        f"**{key:.3f}**.",
    )


@register("normal-posterior", "posterior")
def draw_normal_posterior(rng: np.random.Generator) -> NumericProblem:
    """Posterior mean of a normal mean, with a normal prior."""
    setting, mean, sd = draw_population(rng)
    n = draw_integer(rng, 6, 30)
    se = Fixed(sd / math.sqrt(n), 1)
    prior_sd = Fixed(se * rng.uniform(0.6, 3), 1)
    prior_mean = round(mean + draw_sign(rng) * prior_sd * rng.uniform(1, 2))
    w_0, w_1 = 1 / prior_sd**2, 1 / se**2
    weight = w_1 / (w_0 + w_1)
    shift = mean - prior_mean
    key = prior_mean + weight * shift
    return NumericProblem(
        statement=f"{describe_sample(setting, n)} The sample mean is {mean} "
        f"{setting.unit}, with a standard error of {se}, taken as known. Assume a "
        f"normal population. The prior for μ is normal, with mean {prior_mean} and "
        f"standard deviation {prior_sd}. Find the posterior mean.",
        label=f"Posterior mean ({setting.unit})",
        key=key,
        decimals=1,
        mistakes={
            "The two means do not have equal weight.": prior_mean + shift / 2,
            "The smaller variance should get the larger weight.": mean - weight * shift,
        },
        hint="Average the two means, with weights of 1/variance.",
        solution=f"The weights are 1/{prior_sd}² = {w_0:.4g} for the prior and 1/{se}² "
        f"= {w_1:.4g} for the data, whose part of the total is {weight:.4f}. The "
        f"posterior mean is {1 - weight:.4f} × {prior_mean} + {weight:.4f} × {mean} = "
        f"**{key:.1f}**.",
    )


@register("credible-or-confidence", "credible-interval", is_judgement=True)
def draw_credible_or_confidence(rng: np.random.Generator) -> ChoiceProblem:
    """Credible interval or confidence interval."""
    setting, mean, sd = draw_population(rng)
    n, index = draw_integer(rng, 15, 60), draw_integer(rng, 0, 1)
    low, high = (Fixed(mean + z * sd / math.sqrt(n), 1) for z in (-2, 2))
    options = build_options(
        {
            "Given the model and data, μ is in this range with probability 0.95.": (
                "This is what a credible interval says. It needs a prior."
            ),
            "Whatever μ is, this method covers it in 95% of repeated samples.": (
                "This is what a confidence interval promises. An informative prior "
                "gives it up."
            ),
            "Given the model and data, 95% of individuals are in this range.": (
                "The interval is for the mean. Individuals vary far more."
            ),
            "Whatever μ is, the mean of a new sample is in this range 95% of the "
            "time.": (
                "New means vary around μ, which may be anywhere in the range or "
                "outside it."
            ),
        },
        index,
    )
    analysis = [
        "With an informative prior, its 95% credible interval",
        "Using t, its 95% confidence interval",
    ][index]
    return ChoiceProblem(
        statement=f"{describe_sample(setting, n)} {analysis} for μ is {low} to {high} "
        f"{setting.unit}. Which statement does this analysis justify?",
        options=options,
        hint="Does this analysis give probabilities to μ, or to samples?",
        solution="A credible interval comes from a posterior, and gives a probability "
        "for the parameter. A confidence interval has a rate of coverage over repeated "
        f"samples. This is a {['credible', 'confidence'][index]} interval.",
    )


@register("prior-sensitivity", "prior-sensitivity", is_judgement=True)
def draw_prior_sensitivity(rng: np.random.Generator) -> ChoiceProblem:
    """Whether a conclusion depends on the prior."""
    setting = draw_item(rng, PAIRED_MEASUREMENTS)
    n, index = draw_integer(rng, 10, 40), draw_integer(rng, 0, 2)
    se = setting.difference_sd / math.sqrt(n)
    mean = se * ([4.6, 2.5, 1][index] + rng.uniform(-0.15, 0.15))
    rows = []
    for name, factor in [("Sceptical", 0.8), ("Moderate", 3), ("Wide", 12)]:
        prior_sd = Fixed(factor * se, 1)
        weight = prior_sd**2 / (prior_sd**2 + se**2)
        limits = (Fixed(weight * mean + z * se * weight**0.5, 2) for z in (-1.96, 1.96))
        rows.append([name, prior_sd, format_values(limits, " to ")])
    return ChoiceProblem(
        statement=f"{describe_pairs(setting, n)} It tries three normal priors for the "
        "mean difference, each centred on zero."
        + format_table(["Prior", "Prior SD", "95% credible interval"], *rows)
        + "What should it report about a positive mean difference?",
        options=build_options(
            {
                "It is well supported under all three priors.": (
                    "This needs every interval to lie above zero."
                ),
                "Its support depends on the choice of prior.": (
                    "Say this when some intervals include zero and others do not."
                ),
                "It is in doubt under all three priors.": (
                    "Say this when every interval includes zero."
                ),
                "Only the result from the widest prior counts.": (
                    "A wide prior is a choice too. Report every prior that was tried."
                ),
            },
            index,
        ),
        hint="Would readers with different priors reach the same conclusion?",
        solution=[
            "All three intervals lie above zero. The size of the difference depends on "
            "the prior, but its direction does not.",
            "The sceptical prior's interval includes zero, and the others do not. "
            "These data would not persuade a sceptic, and the report should say so.",
            "All three intervals include zero, so the direction is uncertain under "
            "each.",
        ][index],
    )


@register("bayes-factor-update", "bayes-factor")
def draw_bayes_factor_update(rng: np.random.Generator) -> NumericProblem:
    """Posterior probability of a hypothesis, from a Bayes factor."""
    setting = draw_item(rng, PAIRED_MEASUREMENTS)
    factor, prior = draw_number(rng, 1.5, 15, 1), 5 * draw_integer(rng, 1, 8)
    odds = factor * prior / (100 - prior)
    key = odds / (1 + odds)
    return NumericProblem(
        statement=f"{describe_pairs(setting, draw_integer(rng, 12, 40))} The Bayes "
        f"factor for an effect, against none, is {factor}. Beforehand, you gave an "
        f"effect a probability of {prior}%. What is its posterior probability?",
        label="Posterior probability",
        key=key,
        decimals=3,
        table_keys=[1 - 1 / (1 + factor * round(prior / (100 - prior), 3))],
        mistakes={
            "Those are the posterior odds. Turn them into a probability.": odds,
            "That assumes prior odds of 1 to 1.": factor / (1 + factor),
            "A Bayes factor multiplies odds, not probabilities.": factor * prior / 100,
        },
        hint="Posterior odds are the Bayes factor times the prior odds.",
        solution=f"The posterior odds are {factor} × {prior}/{100 - prior} = "
        f"{odds:.4f}. The probability is {odds:.4f}/(1 + {odds:.4f}) = **{key:.3f}**.",
    )
