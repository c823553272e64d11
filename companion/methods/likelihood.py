"""The normal likelihood, and the interval and test that follow from it."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..inputs.floats import Floats
from ..inputs.logs import check_not_log_scale
from ..inputs.option_checks import Alternative, check_choice, split_alpha
from ..inputs.sample import Data, Sample, as_sample
from ..results.formatting import format_level, format_p, format_statistic
from ..results.report_formatter import ReportFormatter
from ..results.result import Interval, WithInterval, WithPValue, select_pvalue
from .t import t_test

Method = Literal["exact", "asymptotic"]


def log_likelihood(x: Data, mean: ArrayLike, sd: ArrayLike) -> Any:
    """Return the log-likelihood of a normal model: the sum of the log densities.

    It takes one pass over the data, however many candidates there are.

    Parameters
    ----------
    x : list, array, Series, pairs or a summary
    mean, sd : float or array
        The candidates, which broadcast against each other; one result for each.

    Examples
    --------
    >>> from companion import log_likelihood
    >>> log_likelihood([168, 172, 179], mean=[170, 173, 176], sd=8).round(2)
    array([-9.69, -9.48, -9.69])
    """
    check_not_log_scale(x, "the mean")
    sample = as_sample(x, min_size=1, must_vary=False)
    means, sds = _check_candidates("mean", mean), _check_candidates("sd", sd)
    if (sds <= 0).any():
        raise ValueError(
            f"sd must be above zero, not {sds.min():g}. Start a grid of SDs just "
            "above zero."
        )
    total = compute_normal_log_likelihood(sample, means, sds)
    return total if total.ndim else float(total)


def compute_normal_log_likelihood(sample: Sample, means: Floats, sds: Floats) -> Floats:
    """Compute ``log_likelihood`` without validating the arguments."""
    mean_square_z = (_compute_mle_sd(sample, means) / sds) ** 2
    return -sample.n * (np.log(sds) + (math.log(2 * math.pi) + mean_square_z) / 2)


def profile_log_likelihood(x: Data, mean: ArrayLike) -> Any:
    """Return the log-likelihood of each mean, at the SD that suits that mean best.

    Parameters
    ----------
    x : list, array, Series, pairs or a summary
    mean : float or array
        The candidates; one result for each.

    Examples
    --------
    >>> from companion import profile_log_likelihood
    >>> profile_log_likelihood([168, 172, 179], mean=[170, 173, 176]).round(2)
    array([-9.34, -8.8 , -9.34])
    """
    check_not_log_scale(x, "the mean")
    sample = as_sample(x)
    mle_sd = _compute_mle_sd(sample, _check_candidates("mean", mean))
    total = -sample.n * (np.log(mle_sd) + (math.log(2 * math.pi) + 1) / 2)
    return total if total.ndim else float(total)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LikelihoodResult(WithPValue, WithInterval):
    """The mean with the greatest likelihood, its profile interval and the ratio test.

    Attributes
    ----------
    statistic : float
        D, twice the fall in log-likelihood from the peak to the null.
    method : str
        The distribution of D behind both ``pvalue`` and ``interval``.
    coverage : float
        How often ``interval`` really holds the mean of a normal population.
    log_likelihood, null_log_likelihood : float
        The profile log-likelihood at the peak and at the null.
    """

    statistic: float
    method: Method
    coverage: float
    log_likelihood: float
    null_log_likelihood: float

    test_name = "likelihood ratio test"
    interval_kind = table_interval_kind = "profile likelihood interval"

    @property
    def title(self) -> str:
        return f"Likelihood ratio test ({self.method})"

    @property
    def assumptions(self) -> str:
        return "normal" if self.method == "exact" else "normal, and large n"

    def format_rows(self) -> dict[str, str]:
        rows, test = self.format_estimate_rows(), self.list_statistics()
        if self.method == "asymptotic":
            rows["coverage if normal"] = format_level(round(self.coverage, 3))
            test.append("df = 1")
        return rows | {
            "log-likelihood": f"{self.log_likelihood:.2f} at the peak, "
            f"{self.null_log_likelihood:.2f} at the null",
            "null": self.format_hypotheses(),
            "test": ", ".join([*test, format_p(self.pvalue)]),
        }

    def format_sentences(self, formatter: ReportFormatter) -> list[str]:
        source = "exact distribution of D for normal data"
        if self.method == "asymptotic":
            coverage = format_level(round(self.coverage, 3))
            source = (
                "chi-squared approximation to D, with which the interval's real "
                f"coverage at this sample size is {coverage}"
            )
        return [
            formatter.describe_estimate(self, formatter.format_sd(self)),
            formatter.format_null_comparison(self, formatter.format_test(self)),
            f"The interval and the p-value come from the {source}.",
        ]

    def describe_test(self, formatter: ReportFormatter) -> str:
        return f"{self.method} {super().describe_test(formatter)}"

    def list_statistics(self) -> list[str]:
        return [f"D = {format_statistic(self.statistic)}"]


def likelihood_test(
    x: Data,
    null: float | None = None,
    *,
    method: Method = "exact",
    alternative: Alternative = "two-sided",
    confidence_level: float = 0.95,
) -> LikelihoodResult:
    """Estimate a mean and test it from the normal profile likelihood.

    Parameters
    ----------
    x, null, alternative, confidence_level
        As for ``t_test``.
    method : {"exact", "asymptotic"}
        The distribution of the statistic. The exact one gives the t test's p-value
        and interval. The asymptotic one is chi-squared with one degree of freedom,
        which rejects too often in small samples.

    Examples
    --------
    >>> from companion import likelihood_test
    >>> x = [188, 215, 204, 231, 197, 222]
    >>> round(likelihood_test(x, null=200).pvalue, 3)
    0.208
    >>> round(likelihood_test(x, null=200, method="asymptotic").pvalue, 3)
    0.148
    """
    check_choice("method", method, get_args(Method))
    exact = t_test(x, null, alternative=alternative, confidence_level=confidence_level)
    sample, n, df = exact.sample, exact.n, exact.df

    # D = n log(1 + t^2 / df), which can also be solved for t. Its root is about normal.
    statistic = n * math.log1p(exact.statistic**2 / df)
    interval, pvalue, coverage = exact.interval, exact.pvalue, exact.confidence_level
    if method == "asymptotic":
        root = math.copysign(math.sqrt(statistic), exact.statistic)
        less, greater = special.ndtr([root, -root])
        pvalue = select_pvalue(less, greater, alternative)
        cutoffs = special.ndtri(split_alpha(1 - coverage, alternative)) ** 2
        critical = np.sqrt(df * np.expm1(cutoffs / n))
        low, high = sample.mean + critical * [-1, 1] * sample.standard_error
        interval = Interval.from_transformed(sample, low, high)
        coverage = 1 - float(special.stdtr(df, -critical).sum())
    max_log_likelihood = profile_log_likelihood(
        replace(sample, is_log=False), sample.mean
    )
    return LikelihoodResult(
        sample=sample,
        estimate=exact.estimate,
        interval=interval,
        statistic=statistic,
        pvalue=pvalue,
        method=method,
        coverage=coverage,
        log_likelihood=max_log_likelihood,
        null_log_likelihood=max_log_likelihood - statistic / 2,
        null=exact.null,
        alternative=alternative,
        confidence_level=exact.confidence_level,
    )


def _compute_mle_sd(sample: Sample, means: Floats) -> Floats:
    """Return the root mean square distance of the values from each mean."""
    return np.hypot(sample.sd * math.sqrt(1 - 1 / sample.n), means - sample.mean)


def _check_candidates(name: str, values: ArrayLike) -> Floats:
    candidates = np.asarray(values)
    if candidates.dtype.kind not in "iuf" or not np.isfinite(candidates).all():
        raise ValueError(
            f"{name} must be a finite number, or an array of them; got {values!r:.40}."
        )
    return candidates.astype(np.float64)
