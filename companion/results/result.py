"""The base classes of every method's result."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from ..inputs.option_checks import Alternative
from ..inputs.sample import Sample
from ..inputs.summaries import Summary
from ..strings import format_block
from .formatting import (
    MIN_PVALUE,
    format_exact,
    format_level,
    format_number,
    format_published,
    format_range,
    format_with_interval,
    get_precision_scale,
)

if TYPE_CHECKING:
    import pandas as pd

GEOMETRIC_MEAN = "geometric mean"


class Estimand(Enum):
    """The kind of parameter that a result estimates.

    Code branches on this, and never on the display name ``Result.quantity``.
    """

    MEAN = auto()
    MEDIAN = auto()
    PSEUDOMEDIAN = auto()
    PROPORTION = auto()

    @property
    def is_rank_based(self) -> bool:
        return self in (Estimand.MEDIAN, Estimand.PSEUDOMEDIAN)


class Interval(NamedTuple):
    """The two ends of an interval. The open end of a one-sided one has no limit."""

    low: float
    high: float

    @classmethod
    def from_transformed(cls, sample: Sample, low: float, high: float) -> Interval:
        """Convert bounds from the scale of ``sample.values`` to the original units."""
        return cls(
            sample.inverse_transform_values(low), sample.inverse_transform_values(high)
        )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result:
    """Unrounded numbers that print as a short, rounded block.

    Attributes
    ----------
    estimate : float
        The best single value, in the data's own units.
    quantity, title : str
        What that estimates, such as "mean", and the method's name.
    n, n_missing : int
        How many values, or pairs, were used, and how many dropped.
    """

    sample: Sample
    estimate: float
    alternative: Alternative = "two-sided"
    estimand: ClassVar[Estimand] = Estimand.MEAN
    derived_attributes: ClassVar[
        tuple[str, ...]
    ] = ()  # properties that to_frame includes

    @property
    def n(self) -> int:
        return self.sample.n

    @property
    def n_missing(self) -> int:
        return self.sample.n_missing

    @property
    def is_paired(self) -> bool:
        return self.sample.is_paired

    @property
    def quantity(self) -> str:
        return get_mean_name(self.sample)

    @property
    def parameter_name(self) -> str:
        """``quantity``, qualified for pairs: "mean difference" instead of "mean"."""
        if self.is_paired and self.estimand is not Estimand.PROPORTION:
            return f"{self.quantity} {self.sample.value_label}"
        return self.quantity

    @property
    def title(self) -> str:
        raise NotImplementedError

    @property
    def assumptions(self) -> str:
        """The method's assumptions about the population, besides independence."""
        return "normal"

    def format_rows(self) -> dict[str, str]:
        """Return the labelled rows to print."""
        raise NotImplementedError

    def format_sentences(self, formatter: Any) -> list[str]:
        """Return the sentences of ``write_up``, given a ``ReportFormatter``."""
        raise NotImplementedError

    def describe_estimate(self, formatter: Any, *details: str) -> str:
        """Describe the data and the estimate, with ``details`` after its interval."""
        return str(formatter.describe_estimate(self, *details))

    def describe_test(self, formatter: Any) -> str:
        """Name the test and its null hypothesis, if the result has a p-value."""
        raise NotImplementedError

    def list_statistics(self) -> list[str]:
        """Return what precedes the p-value in a paragraph, such as ``t(9) = 4.06``."""
        return []

    def list_effect_sizes(self) -> list[str]:
        """Return the effect sizes for a short report, such as ``d_z = 1.28``."""
        return []

    def format_like_estimate(self, value: float) -> str:
        """Round ``value`` to the decimals of the estimate and its interval."""
        return format_number(value, get_precision_scale(self.format_numbers()))

    def format_numbers(self) -> list[str]:
        """Return the rounded estimate, followed by its interval's bounds if any."""
        if not self.sample.varies:
            return [f"{self.estimate:z.10g}"]
        slope = self.estimate if self.sample.is_log else 1
        return [format_number(self.estimate, 4 * self.sample.standard_error * slope)]

    def to_frame(self) -> pd.DataFrame:
        """Return the numbers as a table of one row."""
        import pandas as pd

        row: dict[str, object] = {"n": self.n, "n_missing": self.n_missing}
        for name in [*(field.name for field in fields(self)), *self.derived_attributes]:
            value = getattr(self, name)
            if isinstance(value, Interval):
                prefix = name.removesuffix("interval")
                row[f"{prefix}low"], row[f"{prefix}high"] = value
            elif isinstance(value, int | float | str):
                row[name] = value
        return pd.DataFrame([row])

    def __repr__(self) -> str:
        return format_block(
            self.title, {"data": self.sample.describe(), **self.format_rows()}
        )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class WithInterval(Result):
    """A result that has an ``interval``, at its ``confidence_level``."""

    interval: Interval
    confidence_level: float
    table_interval_kind: ClassVar[str] = "interval"  # in compare_outcomes' header

    @property
    def interval_kind(self) -> str:
        return "CI"

    @property
    def limits(self) -> Interval:
        """The lowest and highest values that the estimate could ever take."""
        return Interval.from_transformed(self.sample, -math.inf, math.inf)

    def format_interval_name(self, kind: str | None = None) -> str:
        sides = "" if self.alternative == "two-sided" else "one-sided "
        level = format_level(self.confidence_level)
        return f"{sides}{level} {kind or self.interval_kind}"

    def format_numbers(self) -> list[str]:
        (low, high), max_scale = self.interval, math.inf
        if isinstance(self.sample, Summary) and not self.sample.is_yes_no:
            _, mean, sd = self.sample.statistics
            if self.estimate == mean:
                return format_published(mean, sd, self.interval)
        if self.sample.is_log and low == 0:
            low = -math.inf  # an open end
        elif self.sample.is_log and math.inf > high > 1000 * low:
            return [format_number(value) for value in (self.estimate, low, high)]
        if self.estimand.is_rank_based:  # outlying bounds must not coarsen the rounding
            distances = abs(
                self.sample.inverse_transform_values(self.sample.values) - self.estimate
            )
            is_tied = np.median(distances) <= 1e-9 * abs(self.estimate)
            typical = abs(self.estimate) if is_tied else 10 * np.median(distances)
            max_scale = float(typical) or math.inf
        return format_with_interval(self.estimate, (low, high), max_scale)

    def format_estimate_rows(self, kind: str = "interval") -> dict[str, str]:
        centre, low, high = self.format_numbers()
        ends = format_range(low, high) + self.format_interval_note()
        return {self.quantity: centre, self.format_interval_name(kind): ends}

    def format_interval_note(self) -> str:
        """Return a note on an unbounded or zero-width interval, or an empty string."""
        if self.interval == self.limits and self.limits.high == math.inf:
            return ", as there are too few values for this level"
        return ", as so many values tie" if len(set(self.interval)) == 1 else ""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class WithPValue(Result):
    """A result that has a ``pvalue``, for its ``null`` and ``alternative``."""

    pvalue: float
    null: float

    @property
    def test_name(self) -> str:
        """The name of the test within a sentence."""
        return self.title[0].lower() + self.title[1:]

    @property
    def sidedness(self) -> str:
        return "two-sided" if self.alternative == "two-sided" else "one-sided"

    def describe_test(self, formatter: Any) -> str:
        relation = {"less": "for a value below", "greater": "for a value above"}
        null = f"{relation.get(self.alternative, 'against')} {format_exact(self.null)}"
        return f"{self.sidedness} {self.test_name} {null}"

    def format_hypotheses(self, parameter: str | None = None) -> str:
        prefix = "" if self.alternative == "two-sided" else "alternative: "
        null = format_exact(self.null)
        return f"{parameter or self.quantity} = {null} ({prefix}{self.alternative})"


def get_mean_name(sample: Sample) -> str:
    """Return the display name of the mean of ``sample`` in its original units."""
    return GEOMETRIC_MEAN if sample.is_log else "mean"


def select_pvalue(less: float, greater: float, alternative: Alternative) -> float:
    """Choose the p-value from the two one-sided ones.

    A p-value that underflows is returned as its upper bound, 1e-300, and never as 0.
    """
    tails = {"less": less, "greater": greater, "two-sided": 2 * min(less, greater)}
    return min(max(float(tails[alternative]), MIN_PVALUE), 1.0)
