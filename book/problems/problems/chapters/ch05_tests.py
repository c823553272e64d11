"""Chapter 5: tests and p-values."""

import math

import numpy as np

from companion import t_test

from ..distributions import compute_normal_cdf, look_up_normal_cdf
from ..draws import draw_claims, draw_integer, draw_item, draw_number, draw_sign
from ..formatting import Fixed, format_output
from ..models import ChoiceProblem, NumericProblem, build_options, require
from ..registry import register
from ..settings import (
    describe_sample,
    describe_summary,
    draw_population,
    make_summary_sample,
)


@register("state-hypotheses", "hypotheses", is_judgement=True)
def draw_state_hypotheses(rng: np.random.Generator) -> ChoiceProblem:
    """Null and alternative hypotheses."""
    setting, centre, sd = draw_population(rng)
    null, index = round(centre), draw_integer(rng, 0, 2)
    mean = Fixed(null + draw_sign(rng) * sd * rng.uniform(0.1, 0.5), 1)
    question = ["has changed from", "has risen above", "has fallen below"][index]
    observed = ">" if mean > null else "<"
    options = build_options(
        {
            f"H₀: μ = {null}; Hₐ: μ ≠ {null}": (
                "This two-sided alternative suits a question about a change in either "
                "direction."
            ),
            f"H₀: μ = {null}; Hₐ: μ > {null}": (
                "This suits a question, fixed before the data are seen, about an "
                "increase only."
            ),
            f"H₀: μ = {null}; Hₐ: μ < {null}": (
                "This suits a question, fixed before the data are seen, about a "
                "decrease only."
            ),
            f"H₀: x̄ = {null}; Hₐ: x̄ {observed} {null}": (
                "Hypotheses are about the population mean μ. The sample mean x̄ is "
                "known."
            ),
        },
        index,
    )
    return ChoiceProblem(
        statement=f"{describe_sample(setting, draw_integer(rng, 12, 60))} Its plan, "
        "written beforehand, is to ask only whether the population mean "
        f"{question} {null} {setting.unit}. The sample mean turns out to be {mean} "
        f"{setting.unit}. Which hypotheses should be tested?",
        options=options,
        hint="The hypotheses come from the question, not from the data.",
        solution=f"The plan asks whether μ {question} {null}, so test "
        f"{options[index].text}. The sample mean plays no part in this choice.",
    )


@register("t-statistic", "test-statistic")
def draw_t_statistic(rng: np.random.Generator) -> NumericProblem:
    """Test statistic of a one-sample t test."""
    setting, mean, sd = draw_population(rng)
    n = draw_integer(rng, 8, 60)
    se = sd / math.sqrt(n)
    null = round(mean + se * draw_sign(rng) * rng.uniform(0.7, 3.5))
    key = (mean - null) / se
    return NumericProblem(
        statement=f"{describe_summary(setting, n, mean, sd)} Find the test statistic "
        f"for the null hypothesis that the population mean is {null} {setting.unit}.",
        label="Test statistic",
        key=key,
        decimals=2,
        table_keys=[(mean - null) / round(se, 2)],
        mistakes={
            "Divide by the standard error, not the SD.": (mean - null) / sd,
            "Subtract the null value from the sample mean, not the reverse.": -key,
            "The standard error is s/√n, not s/n.": (mean - null) / (sd / n),
        },
        hint="How many standard errors is the sample mean from the null value?",
        solution=f"SE = {sd}/√{n} = {se:.4f}, so t = ({mean} − {null})/{se:.4f} = "
        f"**{Fixed(key, 2)}**, with {n - 1} degrees of freedom.",
    )


@register("z-test-p-value", "test-statistic")
def draw_z_test_p_value(rng: np.random.Generator) -> NumericProblem:
    """P-value of a z test for a mean."""
    setting, centre, sd = draw_population(rng)
    n, null, sign = draw_integer(rng, 10, 60), round(centre), draw_sign(rng)
    se = sd / math.sqrt(n)
    mean = Fixed(null + sign * se * rng.uniform(0.8, 2.5), 1)
    z = (mean - null) / se
    tail, table_tail = compute_normal_cdf(-abs(z)), look_up_normal_cdf(-abs(z))
    if rng.random() < 0.5:
        symbol, tail_count, reason = "≠", 2, "Hₐ is two-sided, so count both tails."
    else:
        symbol, tail_count = ">" if sign > 0 else "<", 1
        reason = "Hₐ is one-sided, so count one tail only."
    key = tail_count * tail
    return NumericProblem(
        statement=f"{describe_sample(setting, n)} The sample mean is {mean} "
        f"{setting.unit}. The population is normal, with a known standard deviation "
        f"of {sd} {setting.unit}. Find the p-value for H₀: μ = {null} against "
        f"Hₐ: μ {symbol} {null}.",
        label="p-value",
        key=key,
        decimals=3,
        table_keys=[
            tail_count * table_tail,
            tail_count * look_up_normal_cdf(-abs(mean - null) / round(se, 3)),
        ],
        mistakes={
            reason: (3 - tail_count) * tail,
            "That is the area outside the tail. A p-value is a tail area.": 1 - tail,
            "Standardise with the standard error, not the SD.": (
                tail_count * compute_normal_cdf(-abs(mean - null) / sd)
            ),
        },
        hint="Standardise the sample mean, then see which tails Hₐ points to.",
        solution=f"SE = {sd}/√{n} = {se:.4f}, so z = ({mean} − {null})/{se:.4f} = "
        f"{Fixed(z, 2)}. By the normal table, the tail beyond it has area "
        f"{table_tail}. {reason} That gives {tail_count * table_tail:.4f} or, without "
        f"rounding z, **{key:.3f}**.",
    )


@register("read-t-test", "p-value", is_judgement=True)
def draw_read_t_test(rng: np.random.Generator) -> ChoiceProblem:
    """Conclusion from the output of a t test."""
    setting, centre, sd = draw_population(rng)
    n, null = draw_integer(rng, 12, 60), round(centre)
    alpha = draw_item(rng, (0.01, 0.05))
    mean = Fixed(null + draw_sign(rng) * rng.uniform(0.6, 4) * sd / math.sqrt(n), 1)
    sample = make_summary_sample(n, mean, sd)
    result = t_test(sample, null, confidence_level=1 - alpha)
    require(abs(result.pvalue / alpha - 1) > 0.1)
    # Neither limit may print as equal to the null value.
    require(all(abs(limit - null) > 0.06 for limit in result.interval))
    index = 2 if result.pvalue > alpha else int(mean < null)
    return ChoiceProblem(
        statement=describe_sample(setting, n)
        + format_output(result)
        + f"At the significance level α = {alpha}, what should be concluded about "
        "the population mean?",
        options=build_options(
            {
                f"There is significant evidence of a mean above {null}.": (
                    "This needs a p-value below α, and a sample mean above the null "
                    "value."
                ),
                f"There is significant evidence of a mean below {null}.": (
                    "This needs a p-value below α, and a sample mean below the null "
                    "value."
                ),
                f"The data are compatible with a population mean of {null}.": (
                    "This is the conclusion when the p-value is above α. Other values "
                    "are compatible too."
                ),
                f"The data show that the population mean is exactly {null}.": (
                    "No test shows that the null hypothesis is true."
                ),
            },
            index,
        ),
        hint="Compare the p-value with α, and then look at the estimate.",
        solution=f"The p-value is above {alpha}, so do not reject H₀. That does not "
        f"show that the mean is {null}: the interval holds other values too."
        if index == 2
        else f"The p-value is below {alpha}, so reject H₀. The sample mean, {mean}, "
        f"gives the direction: {['above', 'below'][index]} {null}.",
    )


@register("interpret-p-value", "p-value", is_judgement=True)
def draw_interpret_p_value(rng: np.random.Generator) -> ChoiceProblem:
    """What a p-value means."""
    setting, centre, _ = draw_population(rng)
    null, p = round(centre), draw_number(rng, 0.004, 0.2, 3)
    percent, complement = f"{p:.1%}", f"{1 - p:.1%}"
    return ChoiceProblem(
        statement=f"{describe_sample(setting, draw_integer(rng, 12, 60))} A two-sided "
        f"test of H₀: μ = {null} gives p = {p}. Which statement is true?",
        options=draw_claims(
            rng,
            {
                f"If H₀ were true, {percent} of samples would give a result at least "
                "this extreme.": ("This is the definition of a p-value."),
                f"If H₀ were true, {complement} of samples would give a less extreme "
                "result.": ("This is the complement of the event in the definition."),
            },
            {
                f"Given a result as extreme as this, the probability that H₀ is true "
                f"is {percent}.": (
                    "This reverses the condition. A p-value assumes H₀."
                ),
                f"Given these data, the probability that Hₐ is true is {complement}.": (
                    "A p-value gives no probability to either hypothesis."
                ),
                f"If H₀ were false, {percent} of samples would give a result at least "
                "this extreme.": ("A p-value is computed with H₀ true."),
                f"If the study were repeated, {complement} of samples would give a "
                "significant result.": (
                    "That rate is the power, which depends on the true mean."
                ),
                f"If H₀ were true, {percent} of samples would give exactly this "
                "result.": ("A p-value also counts all the more extreme results."),
            },
        ),
        hint="A p-value is a conditional probability. What is the condition?",
        solution=f"Suppose that μ = {null}. Then {percent} of samples would give a "
        f"test statistic at least as far from zero as this one, and {complement} would "
        f"not. The p-value is not the probability of a hypothesis.",
    )


@register("error-type", "error-types", is_judgement=True)
def draw_error_type(rng: np.random.Generator) -> ChoiceProblem:
    """Type I and Type II errors."""
    setting, centre, sd = draw_population(rng)
    null, alpha = round(centre), draw_item(rng, (0.01, 0.05, 0.1))
    index = draw_integer(rng, 0, 3)
    is_null_true, is_rejected = index in (0, 3), index in (0, 2)
    shift = 0 if is_null_true else draw_sign(rng) * math.ceil(0.3 * sd)
    factor = rng.uniform(0.15, 0.85) if is_rejected else rng.uniform(1.3, 5)
    p = Fixed(alpha * factor, 3)
    options = build_options(
        {
            "A Type I error": "This is rejecting a null hypothesis that is true.",
            "A Type II error": "This is failing to reject a false null hypothesis.",
            "A correct rejection of H₀": "This needs p below α, and a false H₀.",
            "A correct decision not to reject H₀": (
                "This needs p above α, and a true H₀."
            ),
        },
        index,
    )
    return ChoiceProblem(
        statement=f"{describe_sample(setting, draw_integer(rng, 12, 40))} It tests "
        f"H₀: μ = {null} at α = {alpha}, and gets p = {p}. Unknown to the researchers, "
        f"the population mean is {null + shift} {setting.unit}. What is the outcome?",
        options=options,
        hint="Settle two things separately: what the test decides, and what is true.",
        solution=f"Since p is {'below' if is_rejected else 'above'} α, H₀ is "
        f"{'rejected' if is_rejected else 'not rejected'}. In fact H₀ is "
        f"{'true' if is_null_true else 'false'}. This is a{options[index].text[1:]}.",
    )


@register("false-positives", "error-types")
def draw_false_positives(rng: np.random.Generator) -> NumericProblem:
    """Proportion of significant results that are Type I errors."""
    tester, candidates = draw_item(
        rng,
        [
            ("laboratory", "compounds"),
            ("online shop", "changes to its website"),
            ("plant breeder", "seed treatments"),
        ],
    )
    real_count, null_count = (
        10 * draw_integer(rng, 3, 25),
        100 * draw_integer(rng, 4, 19),
    )
    alpha, power = draw_item(rng, (0.01, 0.05, 0.1)), 5 * draw_integer(rng, 6, 18)
    false_count, true_count = alpha * null_count, power / 100 * real_count
    key = false_count / (false_count + true_count)
    return NumericProblem(
        statement=f"An invented {tester} tests {real_count + null_count} {candidates}, "
        f"of which {real_count} have a real effect. Each test has α = {alpha}, and "
        f"power {power}% for a real effect. Using expected counts, what proportion of "
        "the significant results are Type I errors?",
        label="Proportion",
        key=key,
        decimals=3,
        mistakes={
            "α is a proportion of the true nulls, not of the significant results.": (
                alpha
            ),
            "That is the proportion of significant results that are real.": 1 - key,
            "Not every real effect is detected: allow for the power.": (
                false_count / (false_count + real_count)
            ),
        },
        hint="Count the significant results among those with and without an effect.",
        solution=f"Expect {alpha} × {null_count} = {false_count:g} Type I errors, and "
        f"{power / 100} × {real_count} = {true_count:g} real effects detected. The "
        f"proportion is {false_count:g}/{false_count + true_count:g} = **{key:.3f}**.",
    )
