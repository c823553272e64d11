"""The exact binomial test of a proportion, and McNemar's for paired yes and no."""

from dataclasses import dataclass, replace

from scipy import special

from ..inputs.counts import count_outcomes
from ..inputs.option_checks import (
    Alternative,
    check_level,
    check_probability,
    split_alpha,
)
from ..inputs.pairing import Paired
from ..inputs.sample import Data, check_null_is_scalar
from ..results.formatting import MIN_PVALUE, format_p
from ..results.report_formatter import ReportFormatter
from ..results.result import Interval, WithPValue, select_pvalue
from .proportion_estimate import (
    ProportionEstimate,
    compute_newcombe_interval,
    summarize_counts,
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ProportionResult(WithPValue, ProportionEstimate):
    """The attributes of ``estimate_proportion``, and the exact test.

    The interval is Clopper and Pearson's or, for pairs, Newcombe's.
    """

    @property
    def interval_kind(self) -> str:
        return "Newcombe CI" if self.is_paired else "CI"

    @property
    def title(self) -> str:
        return f"Exact {'McNemar' if self.is_paired else 'binomial'} test"

    def format_rows(self) -> dict[str, str]:
        test = {"null": self.format_hypotheses(), "test": format_p(self.pvalue)}
        return super().format_rows() | test

    def format_sentences(self, formatter: ReportFormatter) -> list[str]:
        formatter = replace(formatter, measurement_unit="")
        subject = "this" if self.is_paired else "the proportion"
        return [
            self.describe_estimate(formatter),
            formatter.format_null_comparison(
                self, formatter.format_test(self), subject
            ),
        ]


def proportion_test(
    x: Data,
    null: float | None = None,
    *,
    n: int | None = None,
    alternative: Alternative = "two-sided",
    confidence_level: float = 0.95,
) -> ProportionResult:
    """Estimate a proportion and test it exactly, as R's ``binom.test`` does.

    For pairs it estimates the first proportion minus the second, and tests whether
    they are equal by McNemar's exact test. With no discordant pair, p is 1.

    Parameters
    ----------
    x, n
        As for ``estimate_proportion``: outcomes, pairs, a 2 x 2 table or a count.
        ``heights.convert_dtypes() > 180`` keeps a missing height missing.
    null : float, optional
        The proportion under the null hypothesis, by default 0.5. For pairs it is
        the difference, which can only be 0.
    alternative, confidence_level
        As for ``t_test``.

    References
    ----------
    Clopper and Pearson (1934). *Biometrika* 26, 404-413.

    McNemar (1947). *Psychometrika* 12, 153-157.

    Examples
    --------
    >>> from companion import proportion_test
    >>> result = proportion_test(14, n=20)
    >>> [round(number, 3) for number in (result.pvalue, *result.interval)]
    [0.115, 0.457, 0.881]
    >>> result = proportion_test([[36, 12], [2, 0]])
    >>> result.estimate, round(result.pvalue, 3)
    (0.2, 0.013)
    """
    level = check_level(confidence_level)
    below, above = split_alpha(1 - level, alternative)
    check_null_is_scalar(null)
    counts = count_outcomes(x, n)
    sample, n_yes, n_no, _ = counts
    if isinstance(sample, Paired):
        if null := sample.check_null(null):
            raise ValueError(
                "For pairs, null is the difference in proportions, and McNemar's test "
                f"can only test 0; got null={null:g}. Leave null out."
            )
        interval = compute_newcombe_interval(counts, below, above)
        # Under the null, each discordant pair goes either way with probability 1/2.
        less = special.betainc(n_no, n_yes + 1, 0.5) if n_no else 1
        greater = special.betainc(n_yes, n_no + 1, 0.5) if n_yes else 1
        pvalue = select_pvalue(less, greater, alternative)
    else:
        from scipy.stats import binomtest

        null = sample.check_null(0.5 if null is None else null)
        test = binomtest(n_yes, sample.n, check_probability("null", null), alternative)
        pvalue = max(float(test.pvalue), MIN_PVALUE)
        interval = Interval(
            _compute_lower_limit(n_yes, n_no, below),
            1 - _compute_lower_limit(n_no, n_yes, above),
        )
    return ProportionResult(
        **summarize_counts(counts),
        interval=interval,
        pvalue=pvalue,
        null=null,
        alternative=alternative,
        confidence_level=level,
    )


def _compute_lower_limit(n_yes: int, n_no: int, tail: float) -> float:
    """Return the proportion at which ``n_yes`` or more have probability ``tail``."""
    return float(special.betaincinv(n_yes, n_no + 1, tail)) if n_yes else 0.0
