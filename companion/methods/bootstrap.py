"""Bootstrap intervals for a mean."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from scipy import special

from ..inputs.floats import Floats
from ..inputs.option_checks import (
    Alternative,
    Seed,
    as_generator,
    check_choice,
    check_level,
    check_resamples,
    split_alpha,
)
from ..inputs.sample import Data, as_sample
from ..results.formatting import format_level, format_number
from ..results.report_formatter import ReportFormatter
from ..results.result import Interval, WithInterval
from ..strings import format_count
from .resample_sums import resample_sums
from .t import compute_critical_t

Method = Literal["studentized", "percentile", "bca", "cautious"]

# Each method's display name and assumptions.
METHODS = {
    "studentized": ("studentized", "sample shows population's shape"),
    "percentile": ("percentile", "large n, little skew"),
    "bca": ("BCa", "large n"),
    "cautious": ("cautious", "normal, or sample shows the shape"),
}
N_RESAMPLES = 10_000
MAX_T = 1000  # a bound this many standard errors away is treated as infinite


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BootstrapResult(WithInterval):
    """The sample mean and its bootstrap confidence interval.

    Attributes
    ----------
    draws : ndarray
        The resampled means.
    standard_error : float
        Their standard deviation.
    """

    standard_error: float
    draws: Floats
    method: Method
    n_resamples: int

    @property
    def title(self) -> str:
        return f"Bootstrap of the {self.quantity} ({METHODS[self.method][0]})"

    @property
    def assumptions(self) -> str:
        return METHODS[self.method][1]

    def format_rows(self) -> dict[str, str]:
        rows = self.format_estimate_rows()
        if not self.sample.is_log:
            rows["standard error"] = format_number(self.standard_error)
        return rows | {"resamples": f"{self.n_resamples:,}"}

    def format_sentences(self, formatter: ReportFormatter) -> list[str]:
        resamples = format_count(self.n_resamples, "resample")
        source = f"a {METHODS[self.method][0]} bootstrap with {resamples}"
        if self.method == "studentized":
            source += " (the bootstrap-t method)"
        elif self.method == "cautious":
            source += (
                ", which is not a standard method but that of the book Inference from "
                "One Sample. On each side it takes the wider of the t interval and a "
                "modified bootstrap-t interval, in which each resample's SD is raised "
                "to at least the sample's standard error"
            )
        estimate = formatter.describe_estimate(self, formatter.format_sd(self))
        return [estimate, f"The interval is from {source}."]


def bootstrap(
    x: Data,
    *,
    method: Method = "studentized",
    n_resamples: int = N_RESAMPLES,
    alternative: Alternative = "two-sided",
    confidence_level: float = 0.95,
    rng: Seed = None,
) -> BootstrapResult:
    """Find an interval for a mean by resampling the data with replacement.

    Assumes independent values, and enough of them to show the population's shape.
    A 95% interval needs at least six, and the most is 1.5 million.

    Parameters
    ----------
    x, alternative, confidence_level
        As for ``t_test``.
    method : {"studentized", "percentile", "bca", "cautious"}
        The studentized interval, also called bootstrap-t, resamples t. It does not
        exist when many resamples do not vary. The percentile interval is the middle
        of the resampled means, which BCa corrects for bias and skew. The cautious
        one is this book's own, and has no published source: on each side it is the
        wider of the t interval and a studentized one in which each resample's SD is
        raised to at least the sample's standard error.
    n_resamples : int
        At most a million, and 10^11 values drawn in all.
    rng : int or numpy.random.Generator, optional
        A seed, which gives the same resamples whatever the method.

    References
    ----------
    Efron and Tibshirani (1993). *An Introduction to the Bootstrap*. Chapman & Hall.

    Examples
    --------
    >>> from companion import bootstrap
    >>> result = bootstrap([1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4], rng=1)
    >>> [round(end, 1) for end in result.interval]
    [1.0, 3.1]
    """
    check_choice("method", method, get_args(Method))
    level, generator = check_level(confidence_level), as_generator(rng)
    with_sds = method in ("cautious", "studentized")
    return prepare_bootstrap(x, n_resamples, alternative, level, generator, with_sds)(
        method
    )


def prepare_bootstrap(
    x: Data,
    n_resamples: int,
    alternative: Alternative,
    level: float,
    rng: np.random.Generator,
    with_sds: bool,
) -> Callable[[Method], BootstrapResult]:
    """Draw the resamples once, and return a function that gives any method's result.

    The studentized and cautious methods need ``with_sds``, which is slower.
    """
    below, above = split_alpha(1 - level, alternative)
    sample = as_sample(x, needs_values=True)
    n, tail = sample.n, max(below, above)
    # All n values fall on one side of the median with probability 1 / 2^n.
    if n < (min_size := max(math.ceil(-math.log2(tail)), 5)):
        raise ValueError(
            f"{n} values are too few for a {format_level(level)} bootstrap interval, "
            f"which needs at least {min_size}: resamples never leave the range of the "
            "data, and so short a range too often misses the centre. Use t_test if "
            "the population is roughly normal."
        )
    # Each tail must hold at least one resample.
    n_resamples = check_resamples(n_resamples, n, minimum=max(round(1 / tail) - 1, 9))

    # Standardize around the median, so that no scale or offset overflows and no
    # outlier causes cancellation in the differences between the other values.
    median = np.partition(sample.values, n // 2)[n // 2]
    z = (sample.values - median) / sample.sd
    tie_tolerance = 2 * float(sample.tolerance.max()) / sample.sd + 1e-14
    if with_sds:
        means, sds = _resample_with_sds(z, tie_tolerance, n_resamples, rng)
    else:
        means = resample_sums(z, n_resamples, rng) / n
    mean_deviations, tails = means - z.mean(), np.array([tail, 1 - tail])
    mean_deviations[abs(mean_deviations) <= tie_tolerance] = 0

    def build_result(method: Method) -> BootstrapResult:
        if method == "cautious":
            floored_sds = np.maximum(sds, n**-0.5)
            lower, upper = _compute_quantiles(mean_deviations / floored_sds, tails)
            t_margin = compute_critical_t(n - 1, tail) / math.sqrt(n)
            ends = z.mean() + np.maximum([upper, -lower], t_margin) * [-1, 1]
        elif method == "studentized":
            quantiles = _compute_studentized_quantiles(
                mean_deviations, sds, tails, n, (above, below)
            )
            ends = z.mean() - quantiles[::-1]
        else:
            levels = (
                _compute_bca_levels(z, mean_deviations, tails)
                if method == "bca"
                else tails
            )
            ends = _compute_quantiles(means, levels)
        low, high = median + sample.sd * ends
        return BootstrapResult(
            sample=sample,
            estimate=sample.inverse_transform_values(sample.mean),
            interval=Interval.from_transformed(
                sample, low if below else -math.inf, high if above else math.inf
            ),
            standard_error=sample.sd * float(means.std(ddof=1)),
            draws=sample.inverse_transform_values(median + sample.sd * means),
            method=method,
            n_resamples=n_resamples,
            alternative=alternative,
            confidence_level=level,
        )

    return build_result


def _resample_with_sds(
    z: Floats, tie_tolerance: float, n_resamples: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Return each resample's mean and SD, which is 0 if only rounding varies."""
    n = z.size
    # Pack each value and its square into a complex number, to sum both in one pass.
    packed = z.astype(np.complex128)
    packed.imag = z**2
    sums = resample_sums(packed, n_resamples, rng)
    means, mean_squares = sums.real / n, sums.imag / n
    variances = mean_squares - means**2
    variances[variances <= tie_tolerance**2 + 1e-14 * mean_squares] = 0
    return means, np.sqrt(variances * n / (n - 1))


def _compute_studentized_quantiles(
    mean_deviations: Floats,
    sds: Floats,
    tails: Floats,
    n: int,
    is_needed: tuple[float, float],
) -> Floats:
    """Return the quantiles of the resamples' t, over the root of n."""
    # With an SD of 0, t is infinite, unless the resample's mean is the sample's.
    with np.errstate(divide="ignore"):
        ratios = np.divide(
            mean_deviations,
            sds,
            out=np.zeros_like(mean_deviations),
            where=mean_deviations != 0,
        )
    quantiles = np.where(is_needed, _compute_quantiles(ratios, tails), 0)
    if not (abs(quantiles) < (max_ratio := MAX_T / math.sqrt(n))).all():
        raise ValueError(
            f"No studentized interval exists: {(abs(ratios) >= max_ratio).mean():.1%} "
            "of the resamples have next to no variation, because the data are heavily "
            "tied or one value dwarfs the rest. Use estimate_mean for the t interval."
        )
    return quantiles


def _compute_bca_levels(z: Floats, mean_deviations: Floats, tails: Floats) -> Floats:
    """Return the BCa quantile levels: ``tails`` adjusted for bias and skew."""
    # A resample that ties with the sample mean counts as half below it.
    n_resamples = mean_deviations.size
    n_below = np.count_nonzero(mean_deviations < 0)
    n_tied = np.count_nonzero(mean_deviations == 0)
    rank = np.clip(n_below + n_tied / 2, 0.5, n_resamples - 0.5)
    bias = special.ndtri(rank / n_resamples)
    # For a mean, the jackknife's acceleration has this closed form.
    deviations = z - z.mean()
    squares = deviations**2
    acceleration = (squares * deviations).sum() / (6 * squares.sum() ** 1.5)
    shifted = bias + special.ndtri(tails)
    return np.asarray(special.ndtr(bias + shifted / (1 - acceleration * shifted)))


def _compute_quantiles(draws: Floats, levels: Floats) -> Floats:
    """Return the linear quantiles: faster than ``np.quantile``, and allowing inf."""
    ranks = levels * (draws.size - 1)
    ordered, below = np.sort(draws), np.floor(ranks).astype(int)
    low, high = ordered[below], ordered[np.ceil(ranks).astype(int)]
    with np.errstate(invalid="ignore"):
        return np.asarray(low + (ranks - below) * (high - low))
