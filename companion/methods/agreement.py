"""Bland and Altman's limits of agreement between two methods of measurement."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from ..inputs.floats import Floats, compute_mean_and_sd
from ..inputs.option_checks import check_level
from ..inputs.pairing import Paired
from ..inputs.sample import Data, Sample, as_sample
from ..results.formatting import (
    append_unit,
    format_number,
    format_range,
    format_same_decimals,
    format_with_interval,
    get_precision_scale,
)
from ..results.report_formatter import ReportFormatter, format_geometric_sd
from ..results.result import Interval, WithInterval
from .correlation import compute_correlation
from .t import compute_critical_t, compute_t_interval


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class AgreementResult(WithInterval):
    """The bias as ``estimate``, and the limits of agreement as ``interval``.

    On the log scale these and their intervals are ratios, while the standard
    deviations and the slope are those of the natural logs.

    Attributes
    ----------
    bias_interval, lower_limit_interval, upper_limit_interval : Interval
        The confidence intervals of the bias and of each limit.
    sd : float
        The standard deviation of the difference between two single readings.
    first_within_sd, second_within_sd : float or None
        For a method with replicates, their standard deviation within a subject.
    slope, slope_interval
        The regression slope of each pair's difference on its mean, and its
        confidence interval. They are None if the means are unknown or constant.
    has_trend : bool
        Whether that interval excludes 0. If so, no one pair of limits suits the
        whole range.
    """

    bias_interval: Interval
    lower_limit_interval: Interval
    upper_limit_interval: Interval
    sd: float
    first_within_sd: float | None
    second_within_sd: float | None
    slope: float | None
    slope_interval: Interval | None

    title = "Bland-Altman agreement"
    interval_kind = table_interval_kind = "limits of agreement"
    derived_attributes = ("has_trend",)

    @property
    def has_trend(self) -> bool:
        low, high = self.slope_interval or (0, 0)
        return low > 0 or high < 0

    def format_rows(self) -> dict[str, str]:
        rows = self.format_estimate_rows(self.interval_kind)
        labels = "bias", "lower limit", "upper limit"
        for label, ends in zip(labels, self._format_intervals(""), strict=True):
            rows[f"{self.format_interval_name('CI')} of {label}"] = ends
        if self._has_replicates:
            rows["replicates"] = "the limits are for single readings"
        if self.slope is not None:
            warning = "; the limits miss this trend" if self.has_trend else ""
            rows["slope on the mean"] = self._format_slope(" ({})") + warning
        return rows

    def format_sentences(self, formatter: ReportFormatter) -> list[str]:
        bias, lower, upper = self._format_intervals(formatter.unit)
        z = -special.ndtri((1 - self.confidence_level) / 2)
        scale = " on the log scale" if self.sample.is_log else ""
        return [
            formatter.describe_estimate(self, formatter.format_sd(self, self.sd)),
            f"The {self.format_interval_name('CI')} was {bias} for this bias, {lower} "
            f"for the lower limit and {upper} for the upper limit.",
            f"The limits are Bland and Altman's, the bias ± {z:.2f} SD{scale}.",
            self._describe_replicates(formatter),
            self._describe_trend(),
        ]

    @property
    def _has_replicates(self) -> bool:
        return (self.first_within_sd, self.second_within_sd) != (None, None)

    def _format_intervals(self, unit: str) -> list[str]:
        low, high = self.bias_interval
        scale = min(get_precision_scale(self.format_numbers()), 10 * (high - low))
        ends = low, high, *self.lower_limit_interval, *self.upper_limit_interval
        if self.sample.is_log and max(ends) > 1000 * min(ends):
            texts = [format_number(end) for end in ends]  # no one precision suits all
        else:
            texts = format_same_decimals(ends, scale)
        return [format_range(texts[i], texts[i + 1], unit) for i in (0, 2, 4)]

    def _format_slope(self, template: str) -> str:
        assert self.slope is not None and self.slope_interval is not None
        slope, low, high = format_with_interval(self.slope, self.slope_interval)
        interval = f"{self.format_interval_name('CI')} {low} to {high}"
        return slope + template.format(interval)

    def _describe_replicates(self, formatter: ReportFormatter) -> str:
        if not (self._has_replicates and isinstance(self.sample, Paired)):
            return ""
        sds, parts = (self.first_within_sd, self.second_within_sd), []
        for name, sd in zip(
            formatter.get_condition_names(self.sample), sds, strict=True
        ):
            if sd is not None:
                text = append_unit(self.format_like_estimate(sd), formatter.unit)
                text = format_geometric_sd(sd) if self.sample.is_log else text
                parts.append(f"{text} for {name}")
        return (
            "They and the SD are for single readings, by the correction for replicates "
            "of Bland and Altman (1999); the within-subject "
            f"{'geometric SD' if self.sample.is_log else 'SD'} was "
            f"{' and '.join(parts)}."
        )

    def _describe_trend(self) -> str:
        if self.slope is None or not self.has_trend:
            return ""
        direction = "an upward" if self.slope > 0 else "a downward"
        return (
            f"The {self.sample.value_label} showed {direction} "
            f"trend with the {self.quantity} of the two (slope "
            f"{self._format_slope(', {}')}), so the bias and limits do not hold across "
            "the whole range."
        )


def estimate_agreement(
    pairs: Data, *, confidence_level: float = 0.95
) -> AgreementResult:
    """Estimate how well two methods agree: the bias and the limits of agreement.

    The limits are the mean difference ± 1.96 SD. They assume normal differences,
    whose mean and SD are the same across the range. If the differences grow with
    the readings, use ``log_scale``. The limits' confidence intervals are Bland and
    Altman's approximation, and run short in small samples.

    Parameters
    ----------
    pairs : pairs, or any sample of their differences
        At least three. With ``paired_by(..., repeats="mean")`` the limits are still
        for single readings. The numbers of replicates may differ, but a subject's
        true value must not change between them.
    confidence_level : float
        The share of differences between the limits, which sets the 1.96, and the
        level of the confidence intervals.

    References
    ----------
    Bland and Altman (1999). Measuring agreement in method comparison studies.
    *Statistical Methods in Medical Research* 8, 135-160.

    Examples
    --------
    >>> from companion import estimate_agreement, paired
    >>> wrist, arm = [124, 133, 149, 121, 131], [120, 135, 142, 118, 128]
    >>> result = estimate_agreement(paired(wrist, arm))
    >>> result.estimate, [round(limit, 1) for limit in result.interval]
    (3.0, [-3.4, 9.4])
    """
    sample, level = as_sample(pairs, min_size=3), check_level(confidence_level)
    tail = (1 - level) / 2
    # The variance of a single difference is a sum of independent components, each
    # stored as (SD, degrees of freedom).
    components: list[tuple[float, int]] = []
    within_sds: list[float | None] = [None, None]
    if isinstance(sample, Paired) and sample.trials is not None:
        sample, within_sds, components = _analyze_replicates(sample)
    components.append((sample.sd, sample.n - 1))
    sd = math.hypot(*(component for component, _ in components))
    sd_error = sd * math.sqrt(sum((s / sd) ** 4 / (2 * df) for s, df in components))

    z = -float(special.ndtri(tail))
    low, high = sample.mean - z * sd, sample.mean + z * sd
    limit_error = math.hypot(sample.standard_error, z * sd_error)
    margin = compute_critical_t(sample.n - 1, tail) * limit_error
    slope, slope_interval = _fit_trend(sample, tail)
    return AgreementResult(
        sample=sample,
        estimate=sample.inverse_transform_values(sample.mean),
        interval=Interval.from_transformed(sample, low, high),
        bias_interval=compute_t_interval(sample, level),
        lower_limit_interval=Interval.from_transformed(
            sample, low - margin, low + margin
        ),
        upper_limit_interval=Interval.from_transformed(
            sample, high - margin, high + margin
        ),
        sd=sd,
        first_within_sd=within_sds[0],
        second_within_sd=within_sds[1],
        slope=slope,
        slope_interval=slope_interval,
        confidence_level=level,
    )


def _analyze_replicates(
    pairs: Paired,
) -> tuple[Paired, list[float | None], list[tuple[float, int]]]:
    """Return subject means, within-subject SDs and the variance that means omit."""
    assert pairs.trials is not None and pairs.trial_values is not None
    if pairs.repeats == "median":
        raise ValueError(
            "The correction for replicates needs each subject's mean; got "
            "repeats='median'. Use paired_by(..., repeats='mean')."
        )
    means: list[Floats] = []
    within_sds: list[float | None] = []
    components = []
    for counts, readings in zip(pairs.trials, pairs.trial_values, strict=True):
        if pairs.is_log and readings.min() <= 0:
            raise ValueError(
                f"log_scale needs replicates above zero; got {readings.min():g}. "
                "Correct the value, or use estimate_agreement without log_scale."
            )
        values = pairs.transform_values(readings)
        subject_index = np.repeat(np.arange(pairs.n), counts.astype(np.intp))
        means.append(np.bincount(subject_index, values) / counts)
        if df := values.size - pairs.n:
            _, spread = compute_mean_and_sd(values - means[-1][subject_index])
            within_sd = spread * math.sqrt(values.size / df)
            components.append((within_sd * math.sqrt(1 - np.mean(1 / counts)), df))
        within_sds.append(within_sd if df else None)
    if pairs.is_log:  # the model is for the mean of the logs, not the log of the mean
        pairs = replace(
            pairs,
            values=means[0] - means[1],
            first=np.exp(means[0]),
            second=np.exp(means[1]),
            repeats="geometric mean",
        )
    return pairs, within_sds, components


def _fit_trend(sample: Sample, tail: float) -> tuple[float | None, Interval | None]:
    """Regress each pair's difference on its mean; return the slope and its interval."""
    if not isinstance(sample, Paired):
        return None, None
    means = Sample(
        values=sample.transform_values(sample.first) - sample.values / 2,
        tolerance=sample.tolerance,
    )
    if (r := compute_correlation(sample, means)) is None:
        return None, None
    df, sd_ratio = sample.n - 2, sample.sd / means.sd
    slope = r * sd_ratio
    margin = compute_critical_t(df, tail) * sd_ratio * math.sqrt((1 - r**2) / df)
    return slope, Interval(slope - margin, slope + margin)
