"""The validated sample that every method takes."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..strings import format_count
from .columns import as_column
from .floats import Floats, compute_mean_and_sd, compute_tolerance, convert_to_float64
from .option_checks import check_number, check_positive


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Sample:
    """Finite values and their metadata.

    Attributes
    ----------
    values : ndarray
        What the methods analyse: the values that are not missing, or their logs.
    tolerance : ndarray
        Each value's absolute tolerance for floating-point rounding.
    """

    values: Floats
    tolerance: Floats
    n_missing: int = 0
    name: str | None = None
    is_log: bool = False
    is_yes_no: bool = False

    # The nouns for one observation and one dropped observation, in repr and errors.
    count_label, missing_label = "value", "missing value"

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    def __repr__(self) -> str:
        return f"Sample: {self.describe()}"

    @property
    def n(self) -> int:
        return self.values.size

    @cached_property
    def varies(self) -> bool:
        """Whether the values differ by more than rounding."""
        max_lower_bound = (self.values - self.tolerance).max()
        min_upper_bound = (self.values + self.tolerance).min()
        return bool(max_lower_bound > min_upper_bound)

    @cached_property
    def _moments(self) -> tuple[float, float]:
        return compute_mean_and_sd(self.values)

    @property
    def mean(self) -> float:
        return self._moments[0]

    @property
    def sd(self) -> float:
        return self._moments[1] * math.sqrt(self.n / max(self.n - 1, 1))

    @property
    def standard_error(self) -> float:
        return self.sd / math.sqrt(self.n)

    @property
    def is_paired(self) -> bool:
        return False

    @property
    def is_ratio(self) -> bool:
        """Whether the values are the logs of ratios within pairs."""
        return False

    @property
    def value_label(self) -> str:
        """The noun for one element of ``values``. For display only."""
        return "value"

    def transform_values(self, value: Any) -> Any:
        """Convert from the original units to the scale of ``values``."""
        if not self.is_log:
            return value
        with np.errstate(divide="ignore"):  # the open end of an interval is at zero
            return np.log(value)

    def inverse_transform_values(self, transformed: Any) -> Any:
        """Convert from the scale of ``values`` to the original units."""
        if self.is_log:
            with np.errstate(over="ignore"):
                transformed = np.exp(transformed)
        is_scalar = isinstance(transformed, float) or not np.ndim(transformed)
        return float(transformed) if is_scalar else transformed

    def check_value(self, name: str, value: object) -> float:
        """Validate a reference value, which is in the original units."""
        if self.is_log:
            return check_positive(f"On the log scale, {name}", value)
        return check_number(name, value)

    def check_null(self, null: object) -> float:
        """Return the null value, which by default stands for no effect."""
        check_null_is_scalar(null)
        if null is None:
            null = self.inverse_transform_values(0)
        return self.check_value("null", null)

    def compute_effect_size(self, null: float) -> float:
        """Return how many standard deviations the mean lies above ``null``."""
        size = self._compute_mean_deviation(self.transform_values(null)) / self.sd
        if abs(size) > 1e100:
            raise ValueError(
                f"null = {null:g} is over 1e100 standard deviations from the mean. "
                "Give it in the same units as the values."
            )
        return size

    def _compute_mean_deviation(self, centre: float) -> float:
        if abs(self.mean) < 1000 * self.sd:
            return self.mean - float(centre)
        # Subtract before averaging, to avoid losing precision at a large offset.
        with np.errstate(over="ignore"):
            return float(np.mean(self.values - centre))

    def compute_deviations(self, null: float) -> tuple[Floats, Floats]:
        """Return the values minus ``null``, ties as zero, and their tolerance."""
        centre = float(self.transform_values(null))
        deviations = self.values - centre
        tolerance = self.tolerance + (0 if centre.is_integer() else math.ulp(centre))
        deviations[np.abs(deviations) <= tolerance] = 0
        return deviations, tolerance

    def compute_testable_deviations(self, null: float) -> tuple[Floats, Floats]:
        """Return ``compute_deviations(null)``, or raise if a sign test is invalid."""
        deviations, tolerance = self.compute_deviations(null)
        if not deviations.any():
            raise ValueError(
                f"Every {self.value_label} equals the null value {null:g}, so there "
                "are no signs to test. Check that you chose the right data."
            )
        # At one half, and only there, a test of signs is a test of the proportion.
        is_proportion = 0 < null < 1 and null != 0.5 and not self.is_paired
        if (
            is_proportion
            and np.isin(self.inverse_transform_values(self.values), (0, 1)).all()
        ):
            raise ValueError(
                f"Every value is 0 or 1, so null = {null:g} looks like a "
                "proportion, which a test of signs would ignore. "
                f"Use proportion_test(x, {null:g})."
            )
        return deviations, tolerance

    def describe(self) -> str:
        """Return the name, size and missing count, on one line."""
        text = f"{self.name}, " if self.name else ""
        text += format_count(self.n, self.count_label)
        if self.is_log:
            text += ", on the log scale"
        if self.n_missing:
            text += f" ({format_count(self.n_missing, self.missing_label)} dropped)"
        return text


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Float64Sample(Sample):
    """Values as they were given, whose ``tolerance`` is computed on first use."""

    tolerance: Any = field(
        init=False, default=cached_property(lambda x: compute_tolerance(x.values))
    )

    @cached_property
    def varies(self) -> bool:
        # This SD is beyond any tolerance that float64 values can have.
        return self.sd > 1e-5 + 1e-9 * abs(self.mean) or super().varies


type Data = ArrayLike | Sample


def check_null_is_scalar(null: object) -> None:
    """Raise ValueError if ``null`` is a column, as in ``t_test(after, before)``."""
    if null is not None and np.iterable(null) and not isinstance(null, str):
        raise ValueError(
            "null must be a single number, but a second column was given. If the "
            "two columns are pairs, give paired(first, second) as the sample. Two "
            "separate groups are beyond this package: see scipy.stats.ttest_ind, "
            "with equal_var=False."
        )


def create_sample(x: Data) -> Sample:
    """Return ``x`` as a Sample of any size and type. Missing values are dropped."""
    if isinstance(x, Sample):
        return x
    numbers, missing, name = as_column(x)
    n_missing = missing.size - numbers.size
    if numbers.dtype == np.float64:
        return Float64Sample(values=numbers, n_missing=n_missing, name=name)
    return Sample(
        values=convert_to_float64(numbers),
        tolerance=compute_tolerance(numbers),
        n_missing=n_missing,
        name=name,
        is_yes_no=numbers.dtype == bool,
    )


def as_sample(
    x: Data, *, min_size: int = 2, must_vary: bool = True, needs_values: bool = False
) -> Sample:
    """Return ``x`` as a Sample of measurements that meets a method's requirements."""
    sample = create_sample(x)
    if sample.is_yes_no:
        raise ValueError(
            "The data are yes and no, or True and False, and not measurements. "
            "Use proportion_test or estimate_proportion."
        )
    if needs_values and sample.values.size < sample.n:
        raise ValueError(
            "This needs the values themselves, but x is a from_summary() result. "
            "Pass the raw values, or use a method for normal data, such as t_test."
        )
    if sample.n < min_size:
        raise ValueError(
            f"Too few values: this needs at least {min_size}, and the data are "
            f"{sample.describe()}. Check the selection, or collect more."
        )
    if must_vary and not sample.varies:
        constant = sample.mean if abs(sample.mean) > sample.tolerance.max() else 0
        raise ValueError(
            f"The data have no variation: every {sample.value_label} is "
            f"{sample.inverse_transform_values(constant):.10g}, apart from rounding, "
            "so the uncertainty cannot be estimated. Check that you chose the right "
            "data. If they differ only after ten digits, subtract a baseline first."
        )
    return sample
