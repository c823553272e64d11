"""The permutation test for one sample: flipping signs, or swapping within pairs."""

import math
import sys
from dataclasses import dataclass

import numpy as np

from ..inputs.floats import Floats
from ..inputs.option_checks import (
    Alternative,
    Seed,
    as_generator,
    check_alternative,
    check_resamples,
)
from ..inputs.sample import Data, as_sample
from ..results.formatting import format_p
from ..results.report_formatter import ReportFormatter
from ..results.result import WithPValue
from ..strings import format_count
from .sign_patterns import count_extreme_random_subsets, count_extreme_subsets

MAX_EXACT_FLIP_COUNT = 40
DEFAULT_RESAMPLES = 9_999


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SignFlipResult(WithPValue):
    """The sample mean and the sign-flip test, which has no interval.

    Attributes
    ----------
    exact : bool
        Whether every pattern of signs was counted, and not a random selection.
    n_extreme, n_patterns : int
        How many patterns gave a mean at least as extreme as the sample's, and out
        of how many. The p-value is their ratio. With random patterns the sample
        itself counts as one more, so that it is never zero.
    """

    exact: bool
    n_extreme: int
    n_patterns: int

    title = "Sign-flip test"
    assumptions = "symmetric under the null"

    def format_rows(self) -> dict[str, str]:
        kind = "exact" if self.exact else "Monte Carlo"
        return {
            self.quantity: self.format_numbers()[0],
            "patterns": f"{self.n_extreme:,} of {self.n_patterns:,} "
            f"{'possible' if self.exact else 'random'} are at least as extreme",
            "null": self.format_hypotheses("centre of symmetry"),
            "test": f"{format_p(self.pvalue)} ({kind}{self._describe_zero_count()})",
        }

    @property
    def test_name(self) -> str:
        if self.exact:
            return "exact sign-flip test"
        return f"sign-flip test with {format_count(self.n_patterns, 'random pattern')}"

    def format_sentences(self, formatter: ReportFormatter) -> list[str]:
        test = formatter.format_test(self) + self._describe_zero_count()
        spread = [formatter.format_sd(self)] if self.sample.varies else []
        return [
            formatter.describe_estimate(self, *spread),
            formatter.format_null_comparison(self, test),
        ]

    def _describe_zero_count(self) -> str:
        return "" if self.n_extreme else "; no pattern drawn was as extreme"


def sign_flip_test(
    x: Data,
    null: float | None = None,
    *,
    alternative: Alternative = "two-sided",
    n_resamples: int | None = None,
    rng: Seed = None,
) -> SignFlipResult:
    """Test a mean against the means of the data with their signs flipped.

    Assumes independent values that, under the null hypothesis, are symmetric
    about the null. Assigning treatments at random within pairs ensures that,
    if the treatment affects nobody.

    Parameters
    ----------
    x, null, alternative
        As for ``t_test``. The sample may have up to 1.5 million values.
    n_resamples : int, optional
        How many random patterns of signs to draw, up to a million. By default
        every pattern is counted if at most 40 values differ from the null, and
        9,999 are drawn otherwise.
    rng : int or numpy.random.Generator, optional
        A seed for the random patterns.

    Examples
    --------
    >>> from companion import sign_flip_test
    >>> result = sign_flip_test([1.2, 2.4, -1.3, 1.3, 0.0, 1.0, 1.8, -0.8, 4.6, 1.4])
    >>> result.n_extreme, result.n_patterns, result.pvalue
    (48, 1024, 0.046875)
    """
    check_alternative(alternative)
    generator = as_generator(rng)
    sample = as_sample(x, must_vary=False, needs_values=True)
    null = sample.check_null(null)
    deviations, tolerance = sample.compute_testable_deviations(null)
    if sample.n > MAX_EXACT_FLIP_COUNT:  # zeros do not affect any sum
        deviations, tolerance = deviations[deviations != 0], tolerance[deviations != 0]
    n = deviations.size

    # Negate the data if needed, so that the upper tail is the extreme one. A pattern
    # is then at least as extreme exactly when its flipped values sum to zero or less.
    two_sided = alternative == "two-sided"
    if alternative == "less" or (two_sided and deviations.sum() < 0):
        deviations = -deviations
    adjusted = _subtract_tolerance(deviations, tolerance)

    exact = n_resamples is None and n <= MAX_EXACT_FLIP_COUNT
    if exact:
        n_patterns, n_extreme = 2**n, count_extreme_subsets(adjusted)
        if two_sided:  # the null distribution is symmetric
            n_extreme = min(2 * n_extreme, n_patterns)
        pvalue = n_extreme / n_patterns
    else:
        requested_count = DEFAULT_RESAMPLES if n_resamples is None else n_resamples
        n_patterns = check_resamples(requested_count, n)
        n_extreme = count_extreme_random_subsets(
            adjusted, n_patterns, two_sided, generator
        )
        pvalue = (n_extreme + 1) / (n_patterns + 1)
    return SignFlipResult(
        sample=sample,
        estimate=sample.inverse_transform_values(sample.mean),
        exact=exact,
        n_extreme=n_extreme,
        n_patterns=n_patterns,
        pvalue=pvalue,
        null=null,
        alternative=alternative,
    )


def _subtract_tolerance(values: Floats, tolerance: Floats) -> Floats:
    """Subtract each value's rounding tolerance, so that tied sums compare as tied."""
    magnitudes = np.abs(values)
    allowance = tolerance + values.size * sys.float_info.epsilon * magnitudes
    # At low precision the worst-case errors sum to far more than the actual ones, and
    # would bias the p-value. Cap their total at 1% of a typical random sum.
    max_total = 0.01 * float(magnitudes.sum()) / math.sqrt(values.size)
    return values - allowance * (max_total / max(max_total, float(allowance.sum())))
