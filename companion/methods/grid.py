"""The posterior of a mean, by grid approximation."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.integrate import cumulative_trapezoid

from ..inputs.floats import Floats
from ..inputs.option_checks import check_level, exceeds_size
from ..inputs.sample import Data, Sample, as_sample
from ..priors import Prior
from ..results.formatting import format_number, format_range
from ..results.posterior import Posterior
from ..results.report_formatter import ReportFormatter
from ..results.result import Interval
from .grid_points import (
    MAX_POINTS,
    build_adaptive_grid,
    compute_grid_moments,
    exponentiate_relative,
)
from .likelihood import profile_log_likelihood


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GridPosterior(Posterior):
    """The posterior of a mean, at many candidate values.

    Attributes
    ----------
    mode : float
        The posterior's highest point.
    grid, density : ndarray
        The candidate means, in order, and the posterior density at each. The
        default grid is uneven, so integrate with ``np.trapezoid``, not a sum.
    """

    mode: float
    grid: Floats
    density: Floats

    @property
    def title(self) -> str:
        return f"Posterior of the {self.quantity}, on a grid"

    def cdf(self, means: ArrayLike) -> Floats:
        cumulative = cumulative_trapezoid(self.density, self.grid, initial=0)
        return np.asarray(
            np.interp(np.asarray(means), self.grid, cumulative / cumulative[-1])
        )

    def pdf(self, means: Floats) -> Floats:
        return np.interp(means, self.grid, self.density, left=0, right=0)

    def format_rows(self) -> dict[str, str]:
        mode = format_number(self.mode, self.interval.high - self.interval.low)
        return {**super().format_rows(), "mode": mode}

    def format_sentences(self, formatter: ReportFormatter) -> list[str]:
        return [
            *super().format_sentences(formatter),
            "The posterior was computed on a grid.",
        ]


def grid_posterior(
    x: Data,
    prior: Any,
    *,
    null: float | None = None,
    grid: ArrayLike | None = None,
    confidence_level: float = 0.95,
) -> GridPosterior:
    """Find the posterior of a normal mean: prior times profile likelihood.

    That equals integrating out the unknown SD, sigma, under a 1 / sigma prior.

    Parameters
    ----------
    x : list, array, Series or any other kind of sample
    prior : SciPy distribution
        Any continuous prior for the mean, such as ``scipy.stats.norm(0, 30)``.
        With ``log_scale``, it and ``grid`` are for the mean of the natural logs.
    null : float, optional
        The result gives the probability of a mean above this. The default is 0, or
        1 on the log scale; but none for unpaired data whose prior puts 99.9% on one
        side of that.
    grid : array, optional
        Up to a million candidate means, evenly spaced or not. A grid that cuts
        the posterior off, or is too coarse, is refused. By default the points
        go wherever the data and the prior put the posterior.
    confidence_level : float
        The probability inside the credible interval.

    Examples
    --------
    >>> from scipy import stats
    >>> from companion import grid_posterior
    >>> result = grid_posterior([188, 215, 204, 231, 197, 222], stats.norm(0, 300))
    >>> round(result.estimate, 1), round(result.probability_above(200), 3)
    (209.3, 0.892)
    """
    level = check_level(confidence_level)
    user_grid = None if grid is None else _check_grid(grid)
    original = as_sample(x)
    null = None if null is None else original.check_null(null)
    sample = replace(original, is_log=False)

    # Densities underflow far out in the tails, where they make no difference.
    with np.errstate(all="ignore"):
        checked_prior = Prior(prior, "prior", resolution=1e-9 * sample.standard_error)

        def log_posterior(means: Floats) -> Floats:
            likelihood: Floats = profile_log_likelihood(sample, means)
            return checked_prior.log_density(means) + likelihood

        points = build_adaptive_grid(
            log_posterior, sample.mean, sample.standard_error, checked_prior
        )
        result = _summarize_posterior(
            sample, prior, points, log_posterior(points), level
        )
        if not result.posterior_sd > 2 * np.spacing(abs(result.estimate)):
            raise ValueError(
                "The posterior is narrower than a float can resolve at this offset. "
                f"Subtract a baseline, such as {result.mode:.15g}, from the data and "
                "from the prior."
            )
        if user_grid is not None:
            reference = result
            result = _summarize_posterior(
                sample, prior, user_grid, log_posterior(user_grid), level
            )
            _check_grid_accuracy(result, reference)
    result = replace(result, mode=original.inverse_transform_values(result.mode))
    return result.convert_to_units(original, null)


def _summarize_posterior(
    sample: Sample, prior: Any, grid: Floats, log_densities: Floats, level: float
) -> GridPosterior:
    """Normalize an unnormalized log posterior on ``grid``, and summarize it."""
    densities = exponentiate_relative(log_densities)
    cumulative = cumulative_trapezoid(densities, grid, initial=0)
    mean, sd = compute_grid_moments(grid, densities)
    low, high = np.interp(
        [(1 - level) / 2, (1 + level) / 2], cumulative / cumulative[-1], grid
    )
    return GridPosterior(
        sample=sample,
        estimate=mean,
        interval=Interval(float(low), float(high)),
        posterior_sd=sd,
        mode=float(grid[log_densities.argmax()]),
        grid=grid,
        density=densities / cumulative[-1],
        prior=prior,
        confidence_level=level,
    )


def _check_grid(grid: ArrayLike) -> Floats:
    if exceeds_size(MAX_POINTS + 1, grid):
        raise ValueError(
            "grid has too many points: the limit is a million. "
            "Use fewer, or omit grid to have it chosen automatically."
        )
    points = np.asarray(grid)
    is_numbers = points.dtype.kind in "iuf" and np.isfinite(points).all()
    if not (is_numbers and points.ndim == 1 and points.size > 2 and np.ptp(points)):
        raise ValueError(
            "grid must be one row of finite candidate means, "
            "such as np.linspace(-100, 200, 3001)."
        )
    return np.unique(points.astype(np.float64))


def _check_grid_accuracy(result: GridPosterior, reference: GridPosterior) -> None:
    """Raise if the user's grid changes a summary by over 2% of the spread."""
    first, last = result.grid[[0, -1]]
    mass_outside = (
        1 - reference.probability_above(first) + reference.probability_above(last)
    )
    is_covered = (first <= reference.grid) & (reference.grid <= last)
    sd, (low, high) = reference.posterior_sd, reference.interval
    tolerance = 0.02 * min(sd, high - low)
    # A thin tail can hold little probability and still much of the SD.
    if mass_outside > 1e-3 or (
        abs(
            compute_grid_moments(reference.grid, reference.density * is_covered)[1] - sd
        )
        > tolerance
    ):
        raise ValueError(
            f"The grid cuts the posterior off: it runs from {first:g} to {last:g}, and "
            f"{100 * mass_outside:.3g}% of the posterior lies beyond that. Widen it, "
            "or omit grid to have it chosen automatically."
        )
    actual = [result.estimate, result.posterior_sd, *result.interval]
    errors = np.subtract(actual, [reference.estimate, sd, low, high])
    if not (abs(errors) <= tolerance).all():
        ends = format_range(*reference.format_numbers()[1:])
        raise ValueError(
            f"The grid is too coarse for a posterior that lies mostly from {ends}. "
            "Use smaller steps, or omit grid to have it chosen automatically."
        )
