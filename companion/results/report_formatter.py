"""The sentences that the methods share, with the user's names and units."""

import math
import re
from dataclasses import dataclass

import numpy as np

from ..inputs.floats import Floats
from ..inputs.pairing import Paired
from ..inputs.sample import Sample, create_sample
from ..inputs.summaries import Summary
from ..strings import format_count
from .formatting import (
    append_unit,
    format_exact,
    format_journal_p,
    format_level,
    format_number,
    format_quartiles,
    format_range,
    format_same_decimals,
    get_precision_scale,
)
from .result import Estimand, Result, WithInterval, WithPValue, get_mean_name


@dataclass(frozen=True)
class ReportFormatter:
    """Formats report text for one sample, given the measurement's name and unit."""

    sample: Sample
    name: str
    measurement_unit: str
    heading: str = ""  # the outcome's name, if the paragraph has already given it

    @property
    def unit(self) -> str:
        """The unit of the estimate: none for a ratio, points for a difference of %."""
        if self.sample.is_ratio:
            return ""
        if self.sample.is_paired and self.measurement_unit in ("%", "percent"):
            return "percentage points"
        return self.measurement_unit

    def format_value(self, value: float) -> str:
        """Format a user-supplied value, unrounded, with its unit."""
        return append_unit(format_exact(value), self.unit)

    def format_sd(self, result: Result, sd: float | None = None) -> str:
        """Format ``sd``, by default the sample's; for logs, the geometric SD."""
        sample, sd = self.sample, sd or self.sample.sd
        if sample.is_log:
            return f"geometric SD {format_geometric_sd(sd)}"
        text = result.format_like_estimate(sd)
        if isinstance(sample, Summary) and float(f"{sd:.5g}") == sample.statistics[2]:
            text = format_exact(sample.statistics[2])  # as published
        return f"SD {append_unit(text, self.unit)}"

    def describe_dropped(self, template: str = "We left out {}.") -> str:
        """Fill ``template`` with the dropped observations; "" if there are none."""
        sample = self.sample
        dropped = format_count(sample.n_missing, sample.missing_label)
        if isinstance(sample, Paired):
            dropped = sample.describe_dropped(5)
        return template.format(dropped) if sample.n_missing else ""

    def describe_estimate(self, result: Result, *details: str, prefix: str = "") -> str:
        """Describe the data and the estimate, with its interval and ``details``."""
        sample = self.sample
        estimate, *ends = result.format_numbers()
        if isinstance(result, WithInterval):
            span = (
                format_range(ends[0], ends[1], self.unit)
                + result.format_interval_note()
            )
            details = (f"{result.format_interval_name()} {span}", *details)
        is_rank_based = result.estimand.is_rank_based
        subject = f"The {prefix}{result.parameter_name}"
        preamble, quartiles = [], ""
        if isinstance(sample, Paired):
            link, operation = ("of", "divided by") if sample.is_log else ("in", "minus")
            if self.name:
                subject += f" {link} {self.name}"
            first, second = self.get_condition_names(sample)
            subject += f" ({first} {operation} {second})"
            conditions = self._describe_conditions(sample, is_rank_based)
            preamble = [conditions, self.describe_dropped()]
        else:
            if is_rank_based:
                quartiles = self._describe_quartiles(result)
            subject = f"{subject} {self.name}".strip()
            dropped = self.describe_dropped(", after leaving out {}")
            details = (*details, f"n = {sample.n:,}{dropped}")
        brackets = f" ({'; '.join(details)})" if details else ""
        sentence = f"{subject} was {append_unit(estimate, self.unit)}{brackets}."
        return " ".join(filter(None, [*preamble, sentence, quartiles]))

    def get_condition_names(self, pairs: Paired) -> list[str]:
        """Name the two conditions, without the unit or a heading that both repeat."""
        names = [pairs.first_name, pairs.second_name]
        names = [name.removesuffix(f" ({self.measurement_unit})") for name in names]
        heading = re.escape(self.heading)
        pattern = re.compile(rf"^{heading}[\W_]+(?=\w+$)|[\W_]+{heading}$", re.I)
        short_names = [pattern.sub("", name) for name in names]
        is_clear = all(map(str.isalpha, short_names)) and not set(short_names) & set(
            names
        )
        return (
            short_names
            if self.heading and is_clear and short_names[0] != short_names[1]
            else names
        )

    def _describe_conditions(self, pairs: Paired, is_rank_based: bool) -> str:
        """Describe each condition, and any trials behind it."""
        first, second = self.get_condition_names(pairs)
        average = "median" if is_rank_based else get_mean_name(pairs)
        summarize = self._format_medians if is_rank_based else self._format_means
        first_summary, second_summary = summarize([pairs.first, pairs.second])
        text = (
            f"In {format_count(pairs.n, 'pair')}, the {first} values had a {average} "
            f"of {first_summary} and the {second} values {second_summary}."
        )
        if pairs.trials is not None:
            min_count, max_count = int(pairs.trials.min()), int(pairs.trials.max())
            trial_counts = format_count(max_count, "trial")
            if min_count < max_count:
                trial_counts = f"{min_count:,} to {trial_counts}"
            text += (
                f" Each value was one subject's {pairs.repeats} over {trial_counts} "
                f"({pairs.trials.sum():,} trials in all)."
            )
        return text

    def _format_means(self, columns: list[Floats]) -> list[str]:
        """Write each column's mean and SD, all to the same decimals."""
        samples = [
            create_sample(self.sample.transform_values(column)) for column in columns
        ]
        means = [
            self.sample.inverse_transform_values(sample.mean) for sample in samples
        ]
        sds = [sample.sd if sample.varies else 0 for sample in samples]
        unit, size = self.measurement_unit, len(columns)
        if self.sample.is_log:
            spreads = [f"geometric SD {format_geometric_sd(sd)}" for sd in sds]
            scales = [mean * min(sd, 1) for mean, sd in zip(means, sds, strict=True)]
            texts = _format_at_finest(means, scales)
        else:
            texts = _format_at_finest([*means, *sds], sds)
            spreads = [f"SD {append_unit(text, unit)}" for text in texts[size:]]
        return [f"{append_unit(texts[i], unit)} ({spreads[i]})" for i in range(size)]

    def _describe_quartiles(self, result: Result) -> str:
        values = self.sample.inverse_transform_values(self.sample.values)
        scale = get_precision_scale(result.format_numbers())
        ((median, iqr),) = self._format_quartiles([values], scale)
        if result.estimand is not Estimand.MEDIAN:
            return f"The median was {median} (IQR {iqr})."
        return f"The interquartile range (IQR) was {iqr}."

    def _format_medians(self, columns: list[Floats]) -> list[str]:
        return [f"{m} (IQR {iqr})" for m, iqr in self._format_quartiles(columns)]

    def _format_quartiles(
        self, columns: list[Floats], preferred_scale: float = 0
    ) -> list[tuple[str, str]]:
        """Write each column's median and IQR, all to the same decimals."""
        quartiles = np.percentile(columns, [50, 25, 75], axis=1).T
        sizes, ranges = abs(quartiles[:, 0]), quartiles[:, 2] - quartiles[:, 1]
        # If an IQR is only rounding error, take the scale from the median.
        scales = np.where(ranges > 1e-9 * sizes, ranges, sizes / 100)
        scale, unit = min(scales[scales > 0], default=1), self.measurement_unit
        if scale < preferred_scale <= 10 * scale:  # the IQR keeps two digits
            scale = preferred_scale
        texts = format_quartiles(quartiles.ravel().tolist(), scale)
        return [
            (
                append_unit(texts[i], unit),
                format_range(texts[i + 1], texts[i + 2], unit),
            )
            for i in range(0, len(texts), 3)
        ]

    def format_test(self, result: WithPValue, note: str = "") -> str:
        """Format the test's name, ``note``, its statistics and its p-value."""
        name = f"{result.sidedness} {result.test_name}{note}"
        p = format_journal_p(result.pvalue, get_alpha(result))
        return ", ".join([name, *result.list_statistics(), p])

    def format_null_comparison(
        self, result: WithPValue, test: str, subject: str = "this"
    ) -> str:
        """State whether the estimate is significantly above or below the null."""
        side = {"less": "below", "greater": "above"}.get(result.alternative)
        null = self.format_value(result.null)
        negation = f"was not significantly {side}"
        if side is None:
            negation = "did not differ significantly from"
            side = "above" if result.estimate > result.null else "below"
        return self.format_conclusion(
            result,
            test,
            if_significant=f"{subject} was significantly {side} {null}",
            otherwise=f"{subject} {negation} {null}",
        )

    def format_sign_comparison(
        self, result: WithPValue, test: str, is_above: bool, verb: str
    ) -> str:
        """Compare the values on each side of the null, by a verb such as "outrank"."""
        if result.alternative != "two-sided":
            is_above = result.alternative == "greater"
        side, opposite = ("above", "below") if is_above else ("below", "above")
        subject = f"{self.sample.value_label}s {side} {self.format_value(result.null)}"
        return self.format_conclusion(
            result,
            test,
            if_significant=f"{subject} significantly {verb}ed those {opposite}",
            otherwise=f"{subject} did not significantly {verb} those {opposite}",
        )

    def format_conclusion(
        self, result: WithPValue, test: str, if_significant: str, otherwise: str
    ) -> str:
        """State the test's outcome; if not significant, add the compatible values."""
        alpha = get_alpha(result)
        is_significant = result.pvalue <= alpha
        claim = if_significant if is_significant else otherwise
        text = f"At the {format_level(alpha)} level, {claim} ({test})"
        if not isinstance(result, WithInterval):
            caveat = ". This test does not say what the data are compatible with."
            return text + ("." if is_significant else caveat)
        # With counts or ties, a test and its interval can disagree if p is near alpha.
        is_inside = result.interval.low <= result.null <= result.interval.high
        if is_inside == is_significant:
            verb = "still includes" if is_inside else "just excludes"
            null = self.format_value(result.null)
            return f"{text}, although the interval {verb} {null}."
        ending = "" if is_significant else f"; {self._describe_compatible(result)}"
        return f"{text}{ending}."

    def _describe_compatible(self, result: WithInterval) -> str:
        low, high = result.format_numbers()[1:]
        parameter = result.parameter_name
        values = f"a {parameter} from {format_range(low, high, self.unit)}"
        if result.interval == result.limits:
            values = f"any {parameter}"
        elif low == high:
            values = f"only a {parameter} of {append_unit(low, self.unit)}"
        elif "inf" in low + high:
            values = f"a {parameter} of {format_range(low, high, self.unit)}"
        return f"the interval is compatible with {values}"


def get_alpha(result: Result) -> float:
    """Return a result's ``alpha``, else the level that matches its interval, or 5%."""
    level: float = getattr(result, "confidence_level", 0.95)
    return getattr(result, "alpha", None) or round((1 - level) * 1e15) / 1e15


def _format_at_finest(values: list[float], scales: list[float]) -> list[str]:
    """Round values at the smallest nonzero scale; without one, write them in full."""
    if scale := min(filter(None, scales), default=0):
        return format_same_decimals(values, scale)
    return [f"{value:z.10g}" for value in values]


def format_geometric_sd(log_sd: float) -> str:
    """Format the geometric SD, exp(``log_sd``)."""
    factor = math.exp(min(log_sd, 700))
    return format_number(factor, min(10 * (factor - 1), factor))
