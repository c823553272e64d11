"""Wilson's interval for a proportion, and Newcombe's for a paired difference."""

import math
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from scipy import special

from ..inputs.counts import Counts, count_outcomes
from ..inputs.option_checks import check_level
from ..inputs.pairing import Paired
from ..inputs.sample import Data
from ..results.formatting import format_number, format_range
from ..results.report_formatter import ReportFormatter
from ..results.result import Estimand, Interval, WithInterval
from ..strings import format_count


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ProportionEstimate(WithInterval):
    """A proportion or, for pairs, the first proportion minus the second.

    Attributes
    ----------
    n_yes, n_no : int
        The counts behind it. For pairs, these count the pairs in which only the
        first, or only the second, was yes.
    first_proportion, second_proportion : float or None
        For pairs, the proportion of yes in each condition.
    """

    n_yes: int
    n_no: int
    first_proportion: float | None = None
    second_proportion: float | None = None

    estimand = Estimand.PROPORTION
    assumptions = "the same chance each time"

    @property
    def quantity(self) -> str:
        return "difference in proportions" if self.is_paired else "proportion"

    @property
    def limits(self) -> Interval:
        return Interval(-1.0 if self.is_paired else 0.0, 1.0)

    @property
    def interval_kind(self) -> str:
        return "Newcombe CI" if self.is_paired else "Wilson CI"

    @property
    def title(self) -> str:
        author = "Newcombe" if self.is_paired else "Wilson"
        return f"Estimate of the {self.quantity} ({author} interval)"

    def format_rows(self) -> dict[str, str]:
        rows = {"counts": f"{self.n_yes:,} yes, {self.n_no:,} no"}
        if isinstance(self.sample, Paired):
            first, second = self.sample.first_name, self.sample.second_name
            first_count, second_count = self._format_condition_counts()
            rows = {
                "yes": f"{first} {first_count}, {second} {second_count}",
                "yes in only one": f"{first} {self.n_yes:,}, {second} {self.n_no:,}",
            }
        return rows | self.format_estimate_rows()

    def format_sentences(self, formatter: ReportFormatter) -> list[str]:
        return [self.describe_estimate(formatter)]

    def describe_estimate(self, formatter: ReportFormatter, *details: str) -> str:
        centre, low, high = self.format_numbers()
        details = (f"{self.format_interval_name()} {format_range(low, high)}", *details)
        estimate = f"{centre} ({'; '.join(details)})"
        outcome = f"outcome for {formatter.name}" if formatter.name else "outcome"
        dropped = formatter.describe_dropped(" We left out {}.")
        if not isinstance(self.sample, Paired):
            return (
                f"The {outcome} was yes in {self.n_yes:,} of "
                f"{format_count(self.n, 'case')}, a proportion of {estimate}.{dropped}"
            )
        first, second = replace(formatter, measurement_unit="").get_condition_names(
            self.sample
        )
        first_count, second_count = self._format_condition_counts()
        discordant = "No pair was discordant."
        if self.n_yes + self.n_no:
            discordant = (
                f"Of the {format_count(self.n_yes + self.n_no, 'discordant pair')}, "
                f"{self.n_yes:,} had yes only in the {first} value and {self.n_no:,} "
                f"only in the {second} value."
            )
        return (
            f"In {format_count(self.n, 'pair')}, the {outcome} was yes in "
            f"{first_count} of the {first} values and {second_count} of the {second} "
            f"values.{dropped} {discordant} The {self.quantity} ({first} minus "
            f"{second}) was {estimate}, or "
            f"{Decimal(centre).scaleb(2):f} percentage points."
        )

    def _format_condition_counts(self) -> list[str]:
        return [
            f"{round(proportion * self.n):,} ({format_number(100 * proportion, 10)}%)"
            for proportion in (self.first_proportion, self.second_proportion)
            if proportion is not None
        ]


def estimate_proportion(
    x: Data, *, n: int | None = None, confidence_level: float = 0.95
) -> ProportionEstimate:
    """Estimate a proportion with its Wilson interval, when there is no hypothesis.

    For pairs it estimates the first proportion minus the second, with the interval
    of Newcombe's method 10.

    Parameters
    ----------
    x : list, array, Series, pairs, 2 x 2 table or int
        Independent outcomes as True and False, 1 and 0, or "yes" and "no". With
        ``n``, the number of yeses. A table counts pairs, as ``[[both, first only],
        [second only, neither]]``; ``pd.crosstab(first, second)`` is read by its labels.
        To threshold a Series, write ``heights.convert_dtypes() > 180``: unlike
        ``heights > 180``, it keeps a missing value missing.
    n : int, optional
        The number of outcomes, when ``x`` is a count.
    confidence_level : float
        The level of the interval.

    References
    ----------
    Wilson (1927). *Journal of the American Statistical Association* 22, 209-212.

    Newcombe (1998). *Statistics in Medicine* 17, 2635-2650.

    Examples
    --------
    >>> from companion import estimate_proportion
    >>> [round(end, 3) for end in estimate_proportion(9, n=10).interval]
    [0.596, 0.982]
    >>> result = estimate_proportion([[36, 12], [2, 0]])
    >>> [round(number, 3) for number in (result.estimate, *result.interval)]
    [0.2, 0.057, 0.34]
    """
    level, counts = check_level(confidence_level), count_outcomes(x, n)
    tail = (1 - level) / 2
    if isinstance(counts.sample, Paired):
        interval = compute_newcombe_interval(counts, tail, tail)
    else:
        interval = _compute_wilson_interval(counts.n_yes, counts.sample.n, tail)
    return ProportionEstimate(
        **summarize_counts(counts), interval=interval, confidence_level=level
    )


def summarize_counts(counts: Counts) -> dict[str, Any]:
    """Return the fields of ``ProportionEstimate`` that need no confidence level."""
    sample, n_yes, n_no, n_both = counts
    fields = {"sample": sample, "n_yes": n_yes, "n_no": n_no}
    if not isinstance(sample, Paired):
        return fields | {"estimate": n_yes / sample.n}
    return fields | {
        "estimate": (n_yes - n_no) / sample.n,
        "first_proportion": (n_both + n_yes) / sample.n,
        "second_proportion": (n_both + n_no) / sample.n,
    }


def compute_newcombe_interval(counts: Counts, below: float, above: float) -> Interval:
    """Combine two Wilson intervals, leaving tail areas ``below`` and ``above``."""
    sample, n_first_only, n_second_only, n_both = counts
    n, n_first, n_second = sample.n, n_both + n_first_only, n_both + n_second_only
    # The phi coefficient, with a continuity correction if it is positive.
    determinant: float = n_both * n - n_first * n_second
    if determinant > 0:
        determinant = max(determinant - n / 2, 0)
    margin_product = n_first * (n - n_first) * n_second * (n - n_second)
    phi = determinant / math.sqrt(margin_product) if margin_product else 0

    def compute_lower_limit(n_a: int, n_b: int, tail: float) -> float:
        if not tail:
            return -1.0
        a = n_a / n - _compute_wilson_interval(n_a, n, tail).low
        b = _compute_wilson_interval(n_b, n, tail).high - n_b / n
        return (n_a - n_b) / n - math.sqrt(a * a - 2 * phi * a * b + b * b)

    return Interval(
        compute_lower_limit(n_first, n_second, below),
        -compute_lower_limit(n_second, n_first, above),
    )


def _compute_wilson_interval(n_yes: int, n: int, tail: float) -> Interval:
    z = -float(special.ndtri(tail))
    centre = (n_yes + z**2 / 2) / (n + z**2)
    margin = z * math.sqrt(n_yes * (n - n_yes) / n + z**2 / 4) / (n + z**2)
    return Interval(
        centre - margin if n_yes > 0 else 0.0, centre + margin if n_yes < n else 1.0
    )
