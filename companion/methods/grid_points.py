"""Adaptive grid refinement for a one-dimensional posterior.

The initial grid is log-spaced around the sample mean and the prior's median and
bounds. Its cells are subdivided until linear interpolation is accurate.
"""

from collections.abc import Callable

import numpy as np

from ..inputs.floats import Floats, compute_mean_and_sd
from ..priors import PRIOR_QUANTILE_LEVELS, Prior

MAX_POINTS = 1_000_000
CELL_TOLERANCE = 3e-9  # as a fraction of the total area
MAX_SUBDIVISIONS = 32  # of one cell in one refinement
MAX_REFINEMENTS = 100


def build_adaptive_grid(
    log_posterior: Callable[[Floats], Floats], centre: float, width: float, prior: Prior
) -> Floats:
    """Return a grid for the posterior, given the likelihood's centre and width."""
    grid = _build_initial_grid(centre, width, prior)
    for _ in range(MAX_REFINEMENTS):
        log_densities = log_posterior(grid)
        densities = _weight_by_variance(grid, log_densities)
        subdivisions = _count_subdivisions(grid, log_densities, densities)
        if (subdivisions == 1).all():
            masses = densities * np.gradient(grid)
            prior.check_no_underflow(grid[masses > CELL_TOLERANCE * masses.sum()])
            return _refine_mode(_trim_tails(grid, densities), grid, log_densities)
        if subdivisions.sum() > MAX_POINTS:
            break
        ends = np.concatenate([[0], np.cumsum(subdivisions)])
        grid = np.interp(np.arange(ends[-1] + 1), ends, grid)
    raise ValueError(
        f"The density of {prior.name} is too irregular for a grid to follow. "
        "Use a smoother prior."
    )


def exponentiate_relative(log_densities: Floats) -> Floats:
    """Return exp(log_densities - max(log_densities))."""
    return np.exp(log_densities - float(log_densities.max()))


def compute_grid_moments(grid: Floats, densities: Floats) -> tuple[float, float]:
    """Return the mean and SD of an unnormalized density, at any scale and offset."""
    edges = np.concatenate([grid[:1], grid, grid[-1:]])
    weights = densities * (edges[2:] - edges[:-2])
    return compute_mean_and_sd(grid, weights / weights.sum())


def _build_initial_grid(centre: float, width: float, prior: Prior) -> Floats:
    """Return points that are log-spaced around each anchor."""
    anchors = [(centre, width), (prior.median, prior.spread / 4)]
    anchors += [(end, min(width, prior.spread)) for end in (prior.low, prior.high)]
    # Heavy tails can matter far beyond both the data and the prior's quantiles.
    max_distance = min(
        1e12 * max(abs(centre - prior.median), width, prior.spread), 1e307
    )
    # A narrow component of a scipy.stats.Mixture can lie between those quantiles.
    components = getattr(prior.distribution, "components", [])
    points = [
        prior.quantiles,
        *(component.icdf(PRIOR_QUANTILE_LEVELS) for component in components),
    ]
    for anchor, scale in anchors:
        if np.isfinite(anchor):
            steps = np.exp(np.arange(np.log(scale) - 2, np.log(max_distance), 0.5))
            points.append(anchor + np.concatenate([-steps, [0], steps]))
    grid = np.unique(np.concatenate(points))
    return grid[(prior.low <= grid) & (grid <= prior.high)]


def _weight_by_variance(grid: Floats, log_densities: Floats) -> Floats:
    """Return the density, weighted by each point's contribution to the variance."""
    densities = exponentiate_relative(log_densities)
    mean, sd = compute_grid_moments(grid, densities)
    if sd > 0:
        return exponentiate_relative(
            log_densities + 2 * np.log(np.hypot(sd, grid - mean))
        )
    return densities


def _count_subdivisions(
    grid: Floats, log_densities: Floats, densities: Floats
) -> Floats:
    """Return the number of equal subdivisions that each cell needs."""
    cell_widths = np.diff(grid)
    # How far each point lies off the line between its neighbours bounds the error
    # in the cells either side, and that error falls as the cube of a cell's width.
    fraction = cell_widths[:-1] / (cell_widths[:-1] + cell_widths[1:])
    residuals = abs(
        densities[1:-1] - (1 - fraction) * densities[:-2] - fraction * densities[2:]
    )
    ratio = np.clip(cell_widths[:-1] / cell_widths[1:], 1e-3, 1e3)
    cell_residuals = np.maximum(
        np.append(residuals * ratio, 0), np.append(0, residuals / ratio)
    )
    errors = cell_residuals * cell_widths / 6 / np.trapezoid(densities, grid)
    subdivisions = np.where(
        errors > 4 * CELL_TOLERANCE, np.ceil(np.cbrt(errors / CELL_TOLERANCE)), 1
    )

    # A local maximum, however low, may be next to a narrow mode that the grid misses.
    increments = np.diff(log_densities)
    peaks = np.flatnonzero((increments[:-1] > 0) & (increments[1:] <= 0))
    unresolved = peaks[increments[peaks] - increments[peaks + 1] > 0.5]
    subdivisions[unresolved] = subdivisions[unresolved + 1] = MAX_SUBDIVISIONS

    floats_in_cell = cell_widths / np.spacing(np.maximum(abs(grid[:-1]), abs(grid[1:])))
    return np.clip(
        np.minimum(subdivisions, np.floor(floats_in_cell)), 1, MAX_SUBDIVISIONS
    )


def _trim_tails(grid: Floats, densities: Floats) -> Floats:
    """Drop the leading and trailing cells whose mass is negligible."""
    areas = np.diff(grid) * (densities[:-1] + densities[1:])
    nonzero_cells = np.flatnonzero(areas > 1e-15 * areas.sum())
    return grid[nonzero_cells[0] : nonzero_cells[-1] + 2]


def _refine_mode(trimmed_grid: Floats, grid: Floats, log_densities: Floats) -> Floats:
    """Add points around the maximum, to locate the mode accurately."""
    mode_index = int(log_densities.argmax())
    mode_points = np.linspace(
        grid[max(mode_index - 1, 0)], grid[min(mode_index + 1, len(grid) - 1)], 200
    )
    return np.union1d(trimmed_grid, mode_points)
