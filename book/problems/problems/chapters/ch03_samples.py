"""Chapter 3: samples and their means."""

import math

import numpy as np

from ..distributions import compute_normal_cdf, look_up_normal_cdf
from ..draws import draw_claims, draw_integer, draw_item, draw_number, draw_sign
from ..formatting import Fixed
from ..models import ChoiceProblem, NumericProblem, build_options
from ..registry import register
from ..settings import describe_normal_model, describe_summary, draw_population

# An organisation, its members, and the groups that they fall into.
SURVEYS = (
    ("university", "students", "halls of residence"),
    ("hospital trust", "nurses", "wards"),
    ("supermarket chain", "employees", "branches"),
    ("sports federation", "members", "clubs"),
)


@register("sampling-method", "sampling-design", is_judgement=True)
def draw_sampling_method(rng: np.random.Generator) -> ChoiceProblem:
    """Simple random, stratified, cluster or convenience sample."""
    organisation, members, groups = draw_item(rng, SURVEYS)
    group_count, size = draw_integer(rng, 18, 45), draw_integer(rng, 4, 12)
    index = draw_integer(rng, 0, 3)
    method = [
        f"numbers all its {members} and lets a computer draw {20 * size} at random",
        f"draws {size} {members} at random from each of the {groups}",
        f"draws {size} of the {groups} at random and asks all the {members} in them",
        f"asks the first {20 * size} {members} who walk past its main office",
    ][index]
    options = build_options(
        {
            "A simple random sample": (
                "In a simple random sample, every set of individuals of that size is "
                "equally likely to be chosen."
            ),
            "A stratified sample": (
                "A stratified sample takes some individuals at random from every group."
            ),
            "A cluster sample": (
                "A cluster sample takes some whole groups at random, and nobody from "
                "the others."
            ),
            "A convenience sample": (
                "A convenience sample takes whoever is easy to reach, with no random "
                "selection."
            ),
        },
        index,
    )
    return ChoiceProblem(
        statement=f"An invented {organisation} has {group_count} {groups}. For a "
        f"survey, it {method}. What kind of sample is this?",
        options=options,
        hint="What is drawn at random, if anything: individuals or groups?",
        solution=f"The {organisation} {method}. {options[index].explanation}",
    )


@register("source-of-error", "sampling-design", is_judgement=True)
def draw_source_of_error(rng: np.random.Generator) -> ChoiceProblem:
    """Selection bias, non-response bias or sampling error."""
    organisation, members, _ = draw_item(rng, SURVEYS)
    index = draw_integer(rng, 0, 2)
    large, small = 10 * draw_integer(rng, 60, 150), draw_integer(rng, 8, 20)
    method = [
        f"draws {large} at random from those who hold a parking permit, and all reply",
        f"draws {large} at random from a complete list, and "
        f"{round(large * rng.uniform(0.15, 0.3))} reply",
        f"draws {small} at random from a complete list, and all reply",
    ][index]
    return ChoiceProblem(
        statement=f"An invented {organisation} wants the mean distance that its "
        f"{100 * draw_integer(rng, 40, 99)} {members} travel each day. It {method}. "
        "What is the main threat to the estimate?",
        options=build_options(
            {
                "Selection bias": (
                    "This arises when part of the population has less chance of being "
                    "chosen, or none."
                ),
                "Non-response bias": (
                    "This arises when many of those chosen do not reply, since they "
                    "may differ from those who do."
                ),
                "Sampling error": (
                    "This is the main threat when a sample is well chosen and "
                    "complete, but small."
                ),
                "The size of the population": (
                    "Precision depends on the size of the sample. A large population "
                    "does no harm."
                ),
            },
            index,
        ),
        hint="Who could be chosen, who replied, and how many were there?",
        solution=[
            "Those without a permit had no chance of being chosen, and they probably "
            "travel less far. That is selection bias, which a large sample does not "
            "cure.",
            "The selection was fair, but most did not reply, and those who travel far "
            "may be keener to. That is non-response bias.",
            "The sample is random and complete, so the estimate is unbiased. With only "
            f"{small} values, it will vary a good deal from sample to sample.",
        ][index],
    )


@register("standard-error", "standard-error")
def draw_standard_error(rng: np.random.Generator) -> NumericProblem:
    """Standard error of a mean."""
    setting, mean, sd = draw_population(rng)
    n = draw_integer(rng, 8, 90)
    key = sd / math.sqrt(n)
    return NumericProblem(
        statement=f"{describe_summary(setting, n, mean, sd)} Find the standard error "
        "of the mean.",
        label=f"Standard error ({setting.unit})",
        key=key,
        decimals=2,
        mistakes={
            "That is the SD, which describes individuals, not the mean.": sd,
            "Divide by √n, not by n.": sd / n,
            "That is the variance of the mean. Take its square root.": key**2,
        },
        hint="The standard error needs the standard deviation and the sample size.",
        solution=f"SE = s/√n = {sd}/√{n} = **{key:.2f}**.",
    )


@register("sd-or-se", "standard-error", is_judgement=True)
def draw_sd_or_se(rng: np.random.Generator) -> ChoiceProblem:
    """Standard deviation or standard error."""
    setting, mean, sd = draw_population(rng)
    n = draw_integer(rng, 16, 90)
    se, unit = Fixed(sd / math.sqrt(n), 2), setting.unit
    individual = f"One {setting.individual} typically differs from the mean by about"
    means = "Means of such samples typically differ from μ by about"
    larger = f"A sample of {4 * n} would have a standard"
    return ChoiceProblem(
        statement=f"{describe_summary(setting, n, mean, sd)} Which statement is true?",
        options=draw_claims(
            rng,
            {
                f"{individual} {sd} {unit}.": "The SD describes individuals.",
                f"{means} {se} {unit}.": "The standard error, s/√n, describes means.",
                f"{larger} error of about {sd / math.sqrt(4 * n):.2f} {unit}.": (
                    "Four times the sample size halves the standard error."
                ),
                f"{larger} deviation of about {sd} {unit}.": (
                    "The sample SD estimates the population's, whatever the sample "
                    "size."
                ),
            },
            {
                f"{individual} {se} {unit}.": (
                    "That number is the standard error. Individuals vary by the SD."
                ),
                f"{means} {sd} {unit}.": "That number is the SD. Means vary less.",
                f"{larger} error of about {se / 4:.2f} {unit}.": (
                    "The standard error falls with √n, so it would only halve."
                ),
                f"{larger} deviation of about {sd / 2:.1f} {unit}.": (
                    "Individuals do not become more alike when more are measured."
                ),
            },
        ),
        hint="Is each statement about individuals, or about the sample mean?",
        solution=f"Individuals vary by the standard deviation, about {sd} at any "
        f"sample size. Sample means vary by the standard error, {sd}/√{n} = {se}, "
        f"which four times the sample size would halve.",
    )


@register("sample-mean-probability", "sampling-distribution")
def draw_sample_mean_probability(rng: np.random.Generator) -> NumericProblem:
    """Probability for a sample mean."""
    setting, mean, sd = draw_population(rng)
    n = draw_integer(rng, 5, 50)
    se = sd / math.sqrt(n)
    limit = Fixed(mean + se * draw_sign(rng) * rng.uniform(0.5, 2), 1)
    z = (limit - mean) / se
    side, sign = draw_item(rng, [("below", 1), ("above", -1)])
    key, table_key = compute_normal_cdf(sign * z), look_up_normal_cdf(sign * z)
    return NumericProblem(
        statement=f"{describe_normal_model(setting, mean, sd)} What is the probability "
        f"that a random sample of {n} has a mean {side} {limit} {setting.unit}?",
        label="Probability",
        key=key,
        decimals=3,
        table_keys=[table_key, look_up_normal_cdf(sign * z * se / round(se, 3))],
        mistakes={
            "That is the area on the other side of the value.": 1 - key,
            "That is for one individual. A mean varies by σ/√n.": compute_normal_cdf(
                sign * (limit - mean) / sd
            ),
        },
        hint="What is the standard deviation of the sample mean?",
        solution=f"The standard error is {sd}/√{n} = {se:.4f}, so z = ({limit} − "
        f"{mean})/{se:.4f} = {Fixed(z, 2)}. By the normal table, the area {side} this "
        f"is {table_key}. Without rounding z, it is **{key:.3f}**.",
    )


@register("central-limit-theorem", "sampling-distribution", is_judgement=True)
def draw_central_limit_theorem(rng: np.random.Generator) -> ChoiceProblem:
    """Distribution of a sample, and of its mean."""
    variable, unit = draw_item(
        rng,
        [
            ("wait at a clinic", "minutes"),
            ("amount spent in a shop", "euros"),
            ("length of a call to a helpline", "minutes"),
        ],
    )
    mean = draw_number(rng, 14, 40, 1)
    sd, n = Fixed(mean * rng.uniform(0.7, 1), 1), 10 * draw_integer(rng, 15, 40)
    se = Fixed(sd / math.sqrt(n), 2)
    index = draw_integer(rng, 0, 1)
    subject = [
        f"the means of many random samples of size {n}",
        f"the values in one random sample of size {n}",
    ][index]
    return ChoiceProblem(
        statement=f"In an invented population, the {variable} is skewed to the right, "
        f"with mean {mean} {unit} and standard deviation {sd} {unit}. What would a "
        f"histogram of {subject} look like?",
        options=build_options(
            {
                f"Close to normal, with SD about {se}": (
                    "This describes sample means: they vary by σ/√n, and the central "
                    "limit theorem gives their shape."
                ),
                f"Clearly skewed, with SD about {sd}": (
                    "This describes individual values: a random sample resembles its "
                    "population."
                ),
                f"Close to normal, with SD about {sd}": (
                    "Individual values have this spread, but they stay skewed in a "
                    "sample of any size."
                ),
                f"Clearly skewed, with SD about {se}": (
                    "Sample means have this spread, but averaging so many values "
                    "removes nearly all the skew."
                ),
            },
            index,
        ),
        hint="Is each entry in the histogram an individual value, or a mean?",
        solution=f"The values in a sample resemble the population: skewed, with SD "
        f"about {sd}. The means of such samples are close to normal, with SD {sd}/√{n} "
        f"= {se}. This histogram shows {['means', 'individual values'][index]}.",
    )


@register("study-type", "study-type", is_judgement=True)
def draw_study_type(rng: np.random.Generator) -> ChoiceProblem:
    """What an observational study or an experiment can show."""
    organisation, members, _ = draw_item(rng, SURVEYS)
    habit, outcome = draw_item(
        rng,
        [
            ("walk at lunchtime", "sleep longer"),
            ("use a meditation app", "report less stress"),
            ("stretch every morning", "report less back pain"),
        ],
    )
    n, index = 2 * draw_integer(rng, 40, 200), draw_integer(rng, 0, 3)
    is_experiment, is_random_sample = index < 2, index % 2 == 0
    sample = (
        f"{n} of its {members} at random" if is_random_sample else f"{n} volunteers"
    )
    design = (
        f"assigns half of them, at random, to {habit}"
        if is_experiment
        else f"asks each whether they {habit}"
    )
    causal, association = "Cause and effect", "Association only"
    wide, narrow = f"among all its {members}", "among those who took part"
    return ChoiceProblem(
        statement=f"An invented {organisation} recruits {sample}, and {design}. On "
        f"average, those who {habit} {outcome}, by more than chance would explain. "
        f"What is the most that this design supports?",
        options=build_options(
            {
                f"{causal}, {wide}": (
                    "This needs random assignment and random sampling."
                ),
                f"{causal}, {narrow}": (
                    "This is the most that random assignment supports without random "
                    "sampling."
                ),
                f"{association}, {wide}": (
                    "This is the most that random sampling supports without random "
                    "assignment."
                ),
                f"{association}, {narrow}": (
                    "This is all that a study with neither random sampling nor random "
                    "assignment supports."
                ),
            },
            index,
        ),
        hint="Chance can enter twice: in who is studied, and in who does what.",
        solution=(
            "Chance decided who did what, so this experiment can show a cause. "
            if is_experiment
            else "They chose for themselves, so this observational study may be "
            "confounded. "
        )
        + (
            f"The sample is random, so the result extends to all the {members}."
            if is_random_sample
            else f"Volunteers may differ from the other {members}."
        ),
    )
