"""Chapter 15: Markov chain Monte Carlo."""

import math

import numpy as np

from ..draws import draw_integer, draw_item, draw_number, draw_sign
from ..formatting import Fixed, format_table
from ..models import ChoiceProblem, NumericProblem, build_options
from ..registry import register
from ..settings import describe_sample, draw_population


@register("acceptance-probability", "metropolis")
def draw_acceptance_probability(rng: np.random.Generator) -> NumericProblem:
    """Acceptance probability of a Metropolis step."""
    setting, current, sd = draw_population(rng)
    n = draw_integer(rng, 10, 40)
    proposed = Fixed(
        current + draw_sign(rng) * rng.uniform(1, 2) * sd / math.sqrt(n), 1
    )
    height = Fixed(-n * (1.42 + math.log(sd)) - rng.uniform(3, 6), 2)
    change = draw_number(rng, -3, 0.9, 2)
    proposed_height, ratio = Fixed(height + change, 2), math.exp(change)
    key = min(1, ratio)
    mistakes = (
        {
            "That ratio is upside down: put the proposal on top.": 1 / ratio,
            "Subtract the logarithms; do not divide them.": height / proposed_height,
            "That is the probability of staying.": 1 - ratio,
        }
        if change < 0
        else {
            "That is the ratio. A probability cannot exceed 1.": ratio,
            "That ratio is upside down: put the proposal on top.": 1 / ratio,
        }
    )
    return NumericProblem(
        statement=f"{describe_sample(setting, n)} A Metropolis sampler is at "
        f"μ = {current}, where the natural logarithm of prior × likelihood is "
        f"{height}. It proposes μ = {proposed}, where that logarithm is "
        f"{proposed_height}. What is the probability that it accepts?",
        label="Probability",
        key=key,
        decimals=3,
        mistakes=mistakes,
        hint="A difference of logarithms is the logarithm of a ratio.",
        solution=f"The ratio of the posterior densities is exp({proposed_height} − "
        f"({height})) = exp({change}) = {ratio:.3f}. The acceptance probability is the "
        f"smaller of this and 1: **{key:.3f}**.",
    )


@register("read-diagnostics", "mcmc-diagnostics", is_judgement=True)
def draw_read_diagnostics(rng: np.random.Generator) -> ChoiceProblem:
    """What R-hat and the effective sample size show."""
    setting, _, _ = draw_population(rng)
    index = draw_integer(rng, 0, 1)
    good = [
        [draw_number(rng, 1, 1.004, 3), draw_integer(rng, 3000, 6000)] for _ in "μσ"
    ]
    bad = [draw_number(rng, 1.15, 1.7, 3), draw_integer(rng, 6, 20)]
    name = draw_item(rng, "μσ")
    rows = [
        [parameter, *(bad if index and parameter == name else row)]
        for parameter, row in zip("μσ", good, strict=True)
    ]
    return ChoiceProblem(
        statement=f"{describe_sample(setting, draw_integer(rng, 15, 60))} It fits a "
        f"normal model by MCMC, with four chains of {1000 * draw_integer(rng, 5, 9)} "
        "draws each."
        + format_table(["Parameter", "R-hat", "Effective sample size"], *rows)
        + "What do these diagnostics show?",
        options=build_options(
            {
                "The draws seem fit to summarise the posterior.": (
                    "This needs R-hat below 1.01, and plenty of effective draws, for "
                    "every parameter."
                ),
                "The chains disagree, so the draws cannot be trusted.": (
                    "An R-hat well above 1.01, for any parameter, shows this."
                ),
                "The normal model gives a good description of the data.": (
                    "Diagnostics check the sampler. A wrong model can be sampled "
                    "perfectly."
                ),
                "The study measured too few individuals.": (
                    "The effective sample size counts draws, not individuals."
                ),
            },
            index,
        ),
        hint="Check every row, and remember what these numbers are a check of.",
        solution=[
            "Both values of R-hat are below 1.01, and both effective sample sizes are "
            "ample. That supports the computation, and says nothing about the model.",
            f"For {name}, R-hat is {bad[0]}, far above 1.01, and the draws are worth "
            f"only {bad[1]} independent ones. Look at the trace plots, and run it "
            f"again.",
        ][index],
    )


@register("monte-carlo-error", "posterior-draws")
def draw_monte_carlo_error(rng: np.random.Generator) -> NumericProblem:
    """Monte Carlo standard error of a posterior mean."""
    setting, mean, sd = draw_population(rng)
    n, draw_count = draw_integer(rng, 8, 25), 1000 * draw_integer(rng, 4, 12)
    posterior_sd, ess = Fixed(sd / math.sqrt(n), 2), 10 * draw_integer(rng, 40, 120)
    key = posterior_sd / math.sqrt(ess)
    return NumericProblem(
        statement=f"{describe_sample(setting, n)} An MCMC run gives {draw_count} draws "
        f"of μ, with mean {mean}, standard deviation {posterior_sd} and effective "
        f"sample size {ess}. Find the Monte Carlo standard error of the posterior "
        f"mean.",
        label=f"Monte Carlo standard error ({setting.unit})",
        key=key,
        decimals=3,
        mistakes={
            "The draws are correlated: use the effective sample size.": (
                posterior_sd / math.sqrt(draw_count)
            ),
            "This error depends on the draws, not on the number of individuals.": (
                posterior_sd / math.sqrt(n)
            ),
            "That is the posterior SD, which more draws would not shrink.": (
                posterior_sd
            ),
        },
        hint="It is the standard error of a mean. How many independent values is that "
        "mean worth?",
        solution=f"MCSE = SD/√ESS = {posterior_sd}/√{ess} = **{key:.3f}**.",
    )


@register("predictive-check", "predictive-check", is_judgement=True)
def draw_predictive_check(rng: np.random.Generator) -> ChoiceProblem:
    """Reading a posterior predictive check."""
    setting, _, _ = draw_population(rng)
    index = draw_integer(rng, 0, 2)
    count = draw_integer(rng, *[(500, 1500), (2, 9), (1991, 1998)][index])
    return ChoiceProblem(
        statement=f"{describe_sample(setting, draw_integer(rng, 30, 90))} It fits a "
        "normal model, and simulates 2000 data sets of the same size from the "
        f"posterior predictive distribution. In {count} of them, the maximum is at "
        f"least as large as the real maximum. What does this check show?",
        options=build_options(
            {
                "The model reproduces this feature of the data.": (
                    "This needs the real maximum to lie well within the simulated ones."
                ),
                "The model's upper tail is too short for the data.": (
                    "Then hardly any simulated maximum would reach the real one."
                ),
                "The model's upper tail is too long for the data.": (
                    "Then nearly every simulated maximum would exceed the real one."
                ),
                f"The model is true with probability {count / 2000:.3f}.": (
                    "A predictive check assumes the model, and gives it no probability."
                ),
            },
            index,
        ),
        hint="Would the real data stand out among the simulated data sets?",
        solution=f"The proportion is {count}/2000 = {count / 2000:.4f}. "
        + [
            "The real maximum is typical, though the model could fail other checks.",
            "The model almost never produces a value as large as the real maximum.",
            "The model almost always produces larger values than any that was seen.",
        ][index],
    )
