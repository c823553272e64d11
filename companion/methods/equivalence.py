"""Equivalence and non-inferiority tests, by one-sided t tests."""

import math
from dataclasses import dataclass
from numbers import Real

from ..inputs.option_checks import Alternative, check_alpha
from ..inputs.sample import Data, Sample, as_sample
from ..results.formatting import (
    format_exact,
    format_journal_p,
    format_level,
    format_p,
    format_range,
    format_statistic,
)
from ..results.report_formatter import ReportFormatter
from ..results.result import Interval, WithInterval
from .t import t_test


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EquivalenceResult(WithInterval):
    """The sample mean, its t interval at the level 1 - 2 alpha, and the test.

    With one bound, the interval is one-sided at the level 1 - alpha.

    Attributes
    ----------
    statistic, pvalue : float
        t and the p-value of the one-sided test with the larger p-value.
    bounds : Interval
        The limits that were given.
    is_noninferiority : bool
        Whether there is only one bound.
    """

    statistic: float
    pvalue: float
    bounds: Interval
    alpha: float

    assumptions = "normal, or large n"

    @property
    def is_noninferiority(self) -> bool:
        return self.alternative != "two-sided"

    @property
    def title(self) -> str:
        if self.is_noninferiority:
            return "Non-inferiority test (one-sided t test)"
        return "Equivalence test (two one-sided t tests)"

    def format_rows(self) -> dict[str, str]:
        low, high = map(format_exact, self.bounds)
        nulls = {
            "two-sided": f"outside {format_range(low, high)}",
            "greater": f"at or below {low}",
            "less": f"at or above {high}",
        }
        return {
            **self.format_estimate_rows(),
            "null": f"{self.quantity} {nulls[self.alternative]}",
            "test": f"t = {format_statistic(self.statistic)}, df = {self.n - 1}, "
            f"{format_p(self.pvalue)}",
        }

    def format_sentences(self, formatter: ReportFormatter) -> list[str]:
        p = format_journal_p(self.pvalue, self.alpha)
        test = ", ".join([self._test_name, *self.list_statistics(), p])
        finding = f"shown to lie {self._describe_bounds(formatter)} ({test})"
        bounds = "it" if self.is_noninferiority else "them"
        if self.interval.high < self.bounds.low or self.bounds.high < self.interval.low:
            side = "beyond" if self.is_noninferiority else "outside"
            finding = f"not {finding}, and the interval lies wholly {side} {bounds}"
        elif self.pvalue > self.alpha:
            finding = f"not {finding}, since the interval reaches beyond {bounds}"
        return [
            formatter.describe_estimate(self, formatter.format_sd(self)),
            f"At the {format_level(self.alpha)} level, this was {finding}.",
        ]

    def describe_test(self, formatter: ReportFormatter) -> str:
        return f"{self._test_name} for a value {self._describe_bounds(formatter)}"

    def list_statistics(self) -> list[str]:
        return [f"t({self.n - 1}) = {format_statistic(self.statistic)}"]

    @property
    def _test_name(self) -> str:
        return "one-sided t test" if self.is_noninferiority else "two one-sided t tests"

    def _describe_bounds(self, formatter: ReportFormatter) -> str:
        low, high = self.bounds
        if self.alternative == "greater":
            return f"above the non-inferiority margin of {formatter.format_value(low)}"
        if self.alternative == "less":
            return f"below the non-inferiority margin of {formatter.format_value(high)}"
        bounds = format_range(format_exact(low), format_exact(high), formatter.unit)
        return f"within the equivalence bounds of {bounds}"


def equivalence_test(
    x: Data, low: float, high: float, *, alpha: float = 0.05
) -> EquivalenceResult:
    """Test whether a mean lies between two bounds: evidence of no effect that matters.

    It passes at the 5% level when the 90% t interval lies within the bounds, and
    assumes what the t test does.

    Parameters
    ----------
    x : list, array, Series or any other kind of sample
    low, high : float
        The smallest effects that would matter, chosen before seeing the data. For a
        test of non-inferiority, make the other bound ``math.inf`` or ``-math.inf``;
        on the log scale, a ``low`` of 0 is also no bound.
    alpha : float
        The significance level.

    References
    ----------
    Schuirmann (1987), on the two one-sided tests procedure. doi:10.1007/BF01068419.

    Examples
    --------
    >>> from companion import equivalence_test
    >>> x = [0.3, -0.2, 0.1, 0.4, -0.1, 0, 0.2, -0.3, 0.1, 0.2]
    >>> round(equivalence_test(x, -0.25, 0.25).pvalue, 4)
    0.0151
    >>> equivalence_test(x, -0.1, float("inf")).title
    'Non-inferiority test (one-sided t test)'
    """
    sample, alpha = as_sample(x), check_alpha(alpha)
    limits = Interval.from_transformed(sample, -math.inf, math.inf)
    bounds = Interval(
        _check_bound(sample, "low", low, (limits.low, -math.inf)),
        _check_bound(sample, "high", high, (limits.high,)),
    )
    if not bounds.low < bounds.high:
        raise ValueError(f"low must be below high, but they are {low:g} and {high:g}.")
    if bounds == limits:
        raise ValueError(
            f"low={low:g} and high={high:g} leave nothing to test. Give one bound for "
            "non-inferiority, or both for equivalence."
        )
    alternatives: tuple[Alternative, ...] = "greater", "less"
    tests = [
        t_test(sample, bound, alternative=alternative, confidence_level=1 - alpha)
        for bound, limit, alternative in zip(bounds, limits, alternatives, strict=True)
        if bound != limit
    ]
    weaker = max(tests, key=lambda test: test.pvalue)
    return EquivalenceResult(
        sample=sample,
        estimate=weaker.estimate,
        interval=Interval(tests[0].interval.low, tests[-1].interval.high),
        statistic=weaker.statistic,
        pvalue=weaker.pvalue,
        bounds=bounds,
        alpha=alpha,
        alternative="two-sided" if len(tests) == 2 else weaker.alternative,
        confidence_level=round(1 - len(tests) * alpha, 15),
    )


def _check_bound(
    sample: Sample, name: str, value: object, open_ends: tuple[float, ...]
) -> float:
    """Return a finite bound, or ``open_ends[0]`` if ``value`` is among those."""
    if isinstance(value, Real) and value in open_ends:
        return open_ends[0]
    return sample.check_value(name, value)
