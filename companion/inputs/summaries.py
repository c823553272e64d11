"""A sample of which only the size, the mean and the SD are known."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from .floats import Floats
from .option_checks import check_count, check_number, check_positive
from .sample import Sample


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Summary(Sample):
    """A sample that has summary statistics and no values."""

    values: Floats = field(default_factory=lambda: np.empty(0))
    tolerance: Floats = field(default_factory=lambda: np.empty(0))
    statistics: tuple[int, float, float]  # n, mean and SD

    @property
    def n(self) -> int:
        return self.statistics[0]

    @cached_property
    def varies(self) -> bool:
        return self.statistics[2] > 0

    @cached_property
    def _moments(self) -> tuple[float, float]:
        n, mean, sd = self.statistics
        return mean, sd * math.sqrt(1 - 1 / n)

    def _compute_mean_deviation(self, centre: float) -> float:
        return self.mean - centre


def from_summary(*, n: int, mean: float, sd: float) -> Sample:
    """Stand in for a sample of which only a summary was published.

    It serves every method that assumes normal data. The others need the values.

    Parameters
    ----------
    n, mean, sd : number
        The sample's size, mean and standard deviation; for pairs, those of the
        differences. A standard error times the root of n gives the SD.

    Examples
    --------
    >>> from companion import from_summary, t_test
    >>> result = t_test(from_summary(n=130, mean=98.25, sd=0.73), null=98.6)
    >>> round(result.statistic, 2)
    -5.47
    """
    size = check_count("n", n, 2, 10**9)
    statistics = size, check_number("mean", mean), check_positive("sd", sd)
    return Summary(statistics=statistics)
