"""The sign test, and the exact interval for a median that goes with it."""

import math
from bisect import bisect_right
from dataclasses import dataclass

import numpy as np
from scipy import special

from ..inputs.floats import sort_with_ties
from ..inputs.option_checks import Alternative, check_level, split_alpha
from ..inputs.sample import Data, as_sample
from ..results.formatting import format_p, format_range, format_with_interval
from ..results.report_formatter import ReportFormatter
from ..results.result import Estimand, Interval, WithInterval, WithPValue
from ..strings import format_count
from .proportion import proportion_test


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SignTestResult(WithPValue, WithInterval):
    """The median of all the values, its exact interval and the sign test.

    The interval covers at least as often as its level, and is unbounded when the
    sample is too small for that.

    Attributes
    ----------
    n_above, n_below, n_tied : int
        How many values lie above, below and at the null.
    proportion, proportion_interval
        The share of the untied values that lie above it, and its exact interval.
    """

    n_above: int
    n_below: int
    n_tied: int
    proportion: float
    proportion_interval: Interval

    title = "Sign test"
    test_name = "exact sign test"
    estimand = Estimand.MEDIAN
    quantity = "median"
    assumptions = "any shape; p leaves out ties"

    def format_rows(self) -> dict[str, str]:
        ties = f", {self.n_tied:,} tied (dropped from the test)" if self.n_tied else ""
        return {
            **self.format_estimate_rows(),
            "signs": f"{self.n_above:,} above, {self.n_below:,} below{ties}",
            "proportion above": self._format_proportion("interval"),
            "null": self.format_hypotheses(
                "median of the untied" if self.n_tied else None
            ),
            "test": f"{format_p(self.pvalue)} (exact)",
        }

    def format_sentences(self, formatter: ReportFormatter) -> list[str]:
        untied = format_count(self.n_above + self.n_below, self.sample.value_label)
        if self.n_tied:
            untied += f" that did not equal {formatter.format_value(self.null)}"
        test = formatter.format_test(self)
        if self.n_tied:  # one sign can be more frequent although the median is the null
            is_above = self.n_above > self.n_below
            conclusion = formatter.format_sign_comparison(
                self, test, is_above, "outnumber"
            )
        else:
            conclusion = formatter.format_null_comparison(
                self, test, f"the {self.parameter_name}"
            )
        return [
            formatter.describe_estimate(self),
            f"Of the {untied}, {self.n_above:,} lay above "
            f"{'it' if self.n_tied else formatter.format_value(self.null)}, a "
            f"proportion of {self._format_proportion('CI')}.",
            conclusion,
        ]

    def _format_proportion(self, kind: str) -> str:
        proportion, low, high = format_with_interval(
            self.proportion, self.proportion_interval
        )
        interval = f"{self.format_interval_name(kind)} {format_range(low, high)}"
        return f"{proportion} ({interval})"


def sign_test(
    x: Data,
    null: float | None = None,
    *,
    alternative: Alternative = "two-sided",
    confidence_level: float = 0.95,
) -> SignTestResult:
    """Test whether values fall above and below the null equally often.

    Assumes only that the values are independent. It concerns the median, which in
    a skewed population is not the mean. Values that tie with the null are left out
    of the test, but not out of the median and its interval.

    Parameters
    ----------
    x, null, alternative, confidence_level
        As for ``t_test``.

    Examples
    --------
    >>> from companion import sign_test
    >>> result = sign_test([1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4])
    >>> result.estimate, result.interval, round(result.pvalue, 4)
    (1.3, Interval(low=0.8, high=2.4), 0.0039)
    """
    level = check_level(confidence_level)
    tails = split_alpha(1 - level, alternative)
    sample = as_sample(x, must_vary=False, needs_values=True)
    n, null = sample.n, sample.check_null(null)

    deviations, _ = sample.compute_testable_deviations(null)
    signs = proportion_test(
        deviations[deviations != 0] > 0, alternative=alternative, confidence_level=level
    )
    ordered, order = sort_with_ties(sample.values, sample.tolerance)
    ordered = np.sort(
        np.where(deviations[order], ordered, sample.transform_values(null))
    )
    padded = np.concatenate([[-math.inf], ordered, [math.inf]])
    low, high = (_find_median_bound_rank(n, tail) for tail in tails)
    return SignTestResult(
        sample=sample,
        estimate=sample.inverse_transform_values(
            (ordered[(n - 1) // 2] + ordered[n // 2]) / 2
        ),
        interval=Interval.from_transformed(sample, padded[low], padded[-1 - high]),
        n_above=signs.n_yes,
        n_below=signs.n_no,
        n_tied=n - signs.n,
        proportion=signs.estimate,
        proportion_interval=signs.interval,
        pvalue=signs.pvalue,
        null=null,
        alternative=alternative,
        confidence_level=level,
    )


def _find_median_bound_rank(n: int, tail: float) -> int:
    """Return the one-based rank of a bound for the median; 0 if it is infinite.

    The median lies beyond the kth value only if fewer than k values lie beyond it.
    """

    def binomial_cdf(success_count: int) -> float:
        return float(special.betainc(n - success_count, success_count + 1, 0.5))

    return bisect_right(range(n), tail, key=binomial_cdf) if tail else 0
