"""Wilcoxon's signed-rank test, with the estimate of Hodges and Lehmann."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from ..inputs.floats import Floats, sort_with_ties
from ..inputs.option_checks import (
    Alternative,
    check_alternative,
    check_level,
    split_alpha,
)
from ..inputs.sample import Data, as_sample
from ..results.formatting import format_correlation, format_exact, format_p
from ..results.report_formatter import ReportFormatter
from ..results.result import Estimand, Interval, WithInterval, WithPValue, select_pvalue
from ..strings import format_count
from .pseudomedian import MAX_EXACT_RANK_COUNT, estimate_pseudomedian
from .sign_patterns import compute_subset_sum_pmf


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SignedRankResult(WithPValue, WithInterval):
    """The pseudomedian, its interval and the signed-rank test.

    The pseudomedian is the median of the averages of every two values, each value
    with itself included. In a symmetric population it is the centre.

    Attributes
    ----------
    statistic, expected : float
        V, the sum of the ranks of the values above the null, and its mean if the
        null is true.
    exact : bool
        Whether the p-value counts every pattern of signs, as it does for up to 100
        values off the null. Beyond, it is the normal approximation that R uses.
    n_tied : int
        How many values equal the null, and so are not ranked.
    rank_biserial : float
        The effect size, from -1 to 1: the share of the rank sum above the null minus
        the share below it.
    """

    statistic: float
    expected: float
    exact: bool
    n_tied: int
    _deviations: Floats
    # Computed lazily, since the p-value alone is much faster.
    estimate: Any = field(
        init=False, default=property(lambda self: self._estimate_and_interval[0])
    )
    interval: Any = field(
        init=False, default=property(lambda self: self._estimate_and_interval[1])
    )

    title = "Wilcoxon signed-rank test"
    estimand = Estimand.PSEUDOMEDIAN
    quantity = "pseudomedian"
    interval_kind = "Hodges-Lehmann CI"
    assumptions = "symmetric; p leaves out ties"
    derived_attributes = ("rank_biserial",)

    @property
    def rank_biserial(self) -> float:
        return (self.statistic - self.expected) / self.expected

    @property
    def test_name(self) -> str:
        return f"{'exact' if self.exact else 'large-sample'} {self.title}"

    @cached_property
    def _estimate_and_interval(self) -> tuple[float, Interval]:
        tails = split_alpha(1 - self.confidence_level, self.alternative)
        values = estimate_pseudomedian(self._deviations, tails)
        values += self.sample.transform_values(self.null)
        estimate, low, high = self.sample.inverse_transform_values(values).tolist()
        return estimate, Interval(low, high)

    def format_rows(self) -> dict[str, str]:
        kind = "exact" if self.exact else "normal approximation"
        p = f"{format_p(self.pvalue)} ({kind})"
        ties = {"tied with null": f"{self.n_tied:,} (dropped from the test)"}
        return {
            **self.format_estimate_rows(),
            "rank-biserial r": format_correlation(self.rank_biserial),
            **(ties if self.n_tied else {}),
            "null": self.format_hypotheses("centre of symmetry"),
            "test": f"V = {format_exact(self.statistic)}, {p}",
        }

    def format_sentences(self, formatter: ReportFormatter) -> list[str]:
        null = formatter.format_value(self.null)
        ties = f" without the {format_count(self.n_tied, 'tie')} at {null}"
        test = formatter.format_test(self, ties if self.n_tied else "")
        # With ties, one side can outrank the other although the estimate is the null.
        is_above = self.statistic > self.expected
        conclusion = formatter.format_sign_comparison(self, test, is_above, "outrank")
        if np.sign(self.estimate - self.null) == (1 if is_above else -1):
            conclusion = formatter.format_null_comparison(self, test)
        r = format_correlation(self.rank_biserial)
        effect_size = f"The rank-biserial correlation was {r}."
        return [formatter.describe_estimate(self), conclusion, effect_size]

    def list_statistics(self) -> list[str]:
        return [f"V = {format_exact(self.statistic)}"]

    def list_effect_sizes(self) -> list[str]:
        return [f"rank-biserial r = {format_correlation(self.rank_biserial)}"]


def signed_rank_test(
    x: Data,
    null: float | None = None,
    *,
    alternative: Alternative = "two-sided",
    confidence_level: float = 0.95,
) -> SignedRankResult:
    """Test a centre by flipping the signs of ranks, which is robust to outliers.

    Assumes independent values from a symmetric population. Equal distances from the
    null share their ranks. Values that tie with the null are left out of the test,
    but not out of the estimate and its interval, which ties make cautious.

    Parameters
    ----------
    x, null, alternative, confidence_level
        As for ``t_test``.

    References
    ----------
    Kerby (2014). The simple difference formula. *Comprehensive Psychology* 3.

    Examples
    --------
    >>> from companion import signed_rank_test
    >>> x = [2.7, -0.4, 5.1, 3.3, -1.8, 7.6, 0.9, 4.2, 6.05, 11.5]
    >>> result = signed_rank_test(x)
    >>> result.statistic, round(result.pvalue, 4), round(result.estimate, 2)
    (51.0, 0.0137, 3.75)
    """
    level = check_level(confidence_level)
    check_alternative(alternative)
    sample = as_sample(x, must_vary=False, needs_values=True)
    n, null = sample.n, sample.check_null(null)

    deviations, tolerance = sample.compute_testable_deviations(null)
    magnitudes, order = sort_with_ties(abs(deviations), tolerance)
    signs = np.sign(deviations.take(order))
    # Each run of tied magnitudes gets the average of its ranks.
    ends = np.flatnonzero(
        np.diff(magnitudes[signs != 0], prepend=-1, append=np.inf) > 0
    )
    tie_counts = np.diff(ends)
    ranks = np.repeat((ends[:-1] + 1 + ends[1:]) / 2, tie_counts)
    v = float(np.sum(ranks * (signs[signs != 0] > 0)))
    expected = float(ranks.sum()) / 2
    if exact := ranks.size <= MAX_EXACT_RANK_COUNT:
        scale = 2 if (tie_counts > 1).any() else 1  # average ranks can be half-integers
        pmf = compute_subset_sum_pmf(scale * ranks)
        observed_index = round(scale * v)
        less, greater = pmf[: observed_index + 1].sum(), pmf[observed_index:].sum()
    else:
        distances = np.array([v - expected, expected - v]) + 0.5
        less, greater = special.ndtr(distances / math.sqrt(np.sum(ranks**2) / 4))

    return SignedRankResult(
        sample=sample,
        _deviations=signs * magnitudes,
        statistic=v,
        expected=expected,
        pvalue=select_pvalue(less, greater, alternative),
        exact=exact,
        n_tied=n - ranks.size,
        null=null,
        alternative=alternative,
        confidence_level=level,
    )
