"""The t interval and test for a mean, with Cohen's d."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy
from numpy.typing import ArrayLike
from scipy import special  # has the distributions, and loads far faster than stats

from ..inputs.floats import Floats
from ..inputs.option_checks import (
    Alternative,
    check_alternative,
    check_level,
    split_alpha,
)
from ..inputs.pairing import Paired
from ..inputs.sample import Data, Sample, as_sample, create_sample
from ..results.formatting import (
    compute_interval_width,
    format_correlation,
    format_number,
    format_p,
    format_range,
    format_same_decimals,
    format_statistic,
)
from ..results.report_formatter import ReportFormatter, format_geometric_sd
from ..results.result import Interval, WithInterval, WithPValue, select_pvalue
from .correlation import compute_correlation

# In SciPy 1.14, the noncentral distributions of scipy.special have only six digits.
IS_SPECIAL_IMPRECISE = scipy.__version__.startswith("1.14.")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TTestResult(WithPValue, WithInterval):
    """The sample mean, its confidence interval and the t test.

    Attributes
    ----------
    sd, standard_error : float
        The sample's standard deviation, and the mean's standard error.
    statistic, df : float
        t and its degrees of freedom.
    cohens_d : float
        How many standard deviations the mean lies above the null. For pairs they
        are those of the differences, which makes it d_z.
    cohens_d_interval : Interval
        Its confidence interval, from the noncentral t distribution.
    hedges_g : float or None
        d times the exact factor that removes its bias; None for two values.
    correlation : float or None
        Pearson's r between the two measurements of the pairs, if both vary.
    """

    sd: float
    standard_error: float
    statistic: float
    df: int
    cohens_d: float

    assumptions = "normal, or large n"
    derived_attributes = ("cohens_d_interval", "hedges_g", "correlation")

    @property
    def title(self) -> str:
        return "Paired t test" if self.is_paired else "One-sample t test"

    @cached_property
    def cohens_d_interval(self) -> Interval:
        below, above = split_alpha(1 - self.confidence_level, self.alternative)
        low = _solve_noncentrality(self.statistic, self.df, below)
        high = -_solve_noncentrality(-self.statistic, self.df, above)
        return Interval(low / math.sqrt(self.n), high / math.sqrt(self.n))

    @property
    def hedges_g(self) -> float | None:
        if self.df < 2:  # d has no finite expectation
            return None
        gamma_ratio = float(special.poch((self.df - 1) / 2, 0.5))
        return self.cohens_d * gamma_ratio / math.sqrt(self.df / 2)

    @cached_property
    def correlation(self) -> float | None:
        if not isinstance(pairs := self.sample, Paired):
            return None
        columns = map(pairs.transform_values, (pairs.first, pairs.second))
        return compute_correlation(*map(create_sample, columns))

    def format_rows(self) -> dict[str, str]:
        d, interval, g = self._format_effect_sizes("interval")
        rows = self.format_estimate_rows() | format_spread_row(self.sample)
        rows["Cohen's d"] = f"{d} ({interval})"
        if g:
            rows["Hedges' g"] = g
        if self.correlation is not None:
            rows["correlation"] = f"{format_correlation(self.correlation)} within pairs"
        t = format_statistic(self.statistic)
        return rows | {
            "null": self.format_hypotheses(),
            "test": f"t = {t}, df = {self.df}, {format_p(self.pvalue)}",
        }

    def format_sentences(self, formatter: ReportFormatter) -> list[str]:
        _, interval, g = self._format_effect_sizes("CI")
        scale = " on the log scale" if self.sample.is_log else ""
        details = f"{interval}; Hedges' g = {g}" if g else interval
        text = f"The effect size{scale} was {self.list_effect_sizes()[0]} ({details})"
        if self.correlation is not None:
            r = format_correlation(self.correlation)
            text += f", and the correlation within pairs was r = {r}"
        return [
            formatter.describe_estimate(self, formatter.format_sd(self)),
            formatter.format_null_comparison(self, formatter.format_test(self)),
            f"{text}.",
        ]

    def list_statistics(self) -> list[str]:
        return [f"t({self.df}) = {format_statistic(self.statistic)}"]

    def list_effect_sizes(self) -> list[str]:
        name = "d_z" if self.is_paired else "Cohen's d"
        return [f"{name} = {self._format_effect_sizes('CI')[0]}"]

    def _format_effect_sizes(self, kind: str) -> tuple[str, str, str]:
        """Write d, its interval and g to two decimals; more for a narrow interval."""
        d, interval = self.cohens_d, self.cohens_d_interval
        span = compute_interval_width(d, interval)
        scale = min(10 * span, 1) if span < 100 else span
        texts = format_same_decimals([d, *interval, self.hedges_g or 0], scale)
        ends = f"{self.format_interval_name(kind)} {format_range(texts[1], texts[2])}"
        return texts[0], ends, "" if self.hedges_g is None else texts[3]


def t_test(
    x: Data,
    null: float | None = None,
    *,
    alternative: Alternative = "two-sided",
    confidence_level: float = 0.95,
) -> TTestResult:
    """Estimate a mean and test it with the t distribution.

    Assumes independent values from a population that is roughly normal. The more
    skewed it is, the more values are needed to make up for that.

    Parameters
    ----------
    x : list, array, Series or any other kind of sample
        Missing values are dropped and counted.
    null : float, optional
        The value under the null hypothesis: by default 0, or 1 on the log scale.
    alternative : {"two-sided", "less", "greater"}
        Where the truth lies otherwise. A one-sided test has one-sided intervals.
    confidence_level : float
        The level of the intervals, from 0.5 up.

    References
    ----------
    Student (1908). The probable error of a mean. *Biometrika* 6, 1-25.

    Hedges (1981). *Journal of Educational Statistics* 6, 107-128.

    Examples
    --------
    >>> from companion import t_test
    >>> t_test([2.1, 3.4, 2.9, 3.8, 2.6, 3.1], null=2)
    One-sample t test
      data            6 values
      mean            2.98
      95% interval    2.36 to 3.61
      standard error  0.244
      Cohen's d       1.64 (95% interval 0.35 to 2.89)
      Hedges' g       1.38
      null            mean = 2 (two-sided)
      test            t = 4.03, df = 5, p = 0.0100
    """
    level = check_level(confidence_level)
    check_alternative(alternative)
    sample = as_sample(x)
    null = sample.check_null(null)

    df = sample.n - 1
    cohens_d = sample.compute_effect_size(null)
    t = cohens_d * math.sqrt(sample.n)
    less, greater = special.stdtr(df, [t, -t])
    return TTestResult(
        sample=sample,
        estimate=sample.inverse_transform_values(sample.mean),
        interval=compute_t_interval(sample, level, alternative),
        sd=sample.sd,
        standard_error=sample.standard_error,
        statistic=t,
        df=df,
        pvalue=select_pvalue(less, greater, alternative),
        cohens_d=cohens_d,
        null=null,
        alternative=alternative,
        confidence_level=level,
    )


def compute_t_interval(
    sample: Sample, level: float, alternative: Alternative = "two-sided"
) -> Interval:
    """Return the t confidence interval for the mean, in the original units."""
    below, above = split_alpha(1 - level, alternative)
    margin = compute_critical_t(sample.n - 1, max(below, above)) * sample.standard_error
    low = sample.mean - margin if below else -math.inf
    high = sample.mean + margin if above else math.inf
    return Interval.from_transformed(sample, low, high)


def format_spread_row(sample: Sample) -> dict[str, str]:
    """Return the printed row for the standard error or, for logs, the geometric SD."""
    if sample.is_log:
        return {"geometric SD": format_geometric_sd(sample.sd)}
    return {"standard error": format_number(sample.standard_error)}


def compute_critical_t(df: int, tail: float) -> float:
    """Return the value of t that has the area ``tail`` above it."""
    return -float(special.stdtrit(df, tail)) if tail else math.inf


def compute_noncentral_t_sf(
    t: ArrayLike, df: ArrayLike, noncentrality: ArrayLike
) -> Floats:
    """Return the survival function of the noncentral t distribution, elementwise.

    That statistic is (noncentrality + Z) / S, where Z is standard normal and S is
    the sample's standard deviation as a fraction of the population's. The three
    arguments have the same shape; the result is flat.
    """
    ts, dfs, noncentralities = np.array([t, df, noncentrality], float).reshape(3, -1)
    is_huge = (abs(ts) >= 2000 + 2 * np.sqrt(dfs)) & (abs(noncentralities) > 10)
    safe_ts = np.where(is_huge, 0, ts)
    tails: Floats
    if IS_SPECIAL_IMPRECISE:
        tails = scipy.stats.nct.sf(safe_ts, dfs, noncentralities)
    else:
        tails = special.nctdtr(dfs, -noncentralities, -safe_ts)
    # SciPy returns NaN for some probabilities within rounding error of 0 or 1.
    tails = np.where(np.isnan(tails), noncentralities > ts, tails)
    # SciPy's series fails if both are huge. There, average S's distribution over Z.
    for i in is_huge.nonzero()[0]:
        z, weights = np.polynomial.hermite_e.hermegauss(32)
        s = np.maximum((noncentralities[i] + z) / ts[i], 0)
        chi2_tail = special.chdtr if ts[i] > 0 else special.chdtrc
        tails[i] = np.average(chi2_tail(dfs[i], dfs[i] * s**2), weights=weights)
    return tails


def _solve_noncentrality(t: float, df: int, tail: float) -> float:
    """Find the noncentrality at which the area above the observed t is ``tail``."""
    from scipy.optimize import brentq

    if not tail:
        return -math.inf
    # The answer is that quantile of t S + Z, which quantiles of S and Z bracket.
    areas = np.array([tail / 2, (1 + tail) / 2])
    s = np.sqrt(special.chdtri(df, 1 - areas if t > 0 else areas) / df)
    low, high = t * s + special.ndtri(areas)
    return brentq(
        lambda noncentrality: compute_noncentral_t_sf(t, df, noncentrality)[0] - tail,
        low,
        high,
    )
