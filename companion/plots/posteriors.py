"""Plots of posteriors and of the chains that sample them."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from ..inputs.floats import Floats
from ..priors import get_quantile_function
from ..results.formatting import format_exact
from ..results.posterior import Posterior
from .axes import add_side_legend, get_or_create_axes
from .labels import set_axis_labels
from .names import get_quantity_label
from .scales import NULL_STYLE, set_value_scale, space_x_ticks
from .style import BLUE, COLOR_CYCLE, ORANGE, SKY
from .text import use_minus_signs


def posterior(
    result: Posterior, *, label: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw the prior and posterior of a mean, from a grid or by MCMC.

    With ``log_scale``, the axis is logarithmic and in the original units, and the
    densities are those of the log, so that areas are still probabilities.

    Examples
    --------
    >>> from scipy import stats
    >>> from companion import grid_posterior, plots
    >>> ax = plots.posterior(grid_posterior([4.2, 5.1, 3.9, 6.3], stats.norm(0, 10)))
    """
    sample = result.sample
    low, high = sample.transform_values(np.array(result.interval))
    # Include the prior's central 98%, up to six interval widths from the interval.
    width = high - low
    left, right = get_quantile_function(result.prior)(np.array([0.01, 0.99]))
    left = np.clip(left, low - 6 * width, low - width / 2)
    right = np.clip(right, high + width / 2, high + 6 * width)
    means = np.union1d(np.linspace(left, right, 400), np.linspace(low, high, 150))
    x, density = sample.inverse_transform_values(means), result.pdf(means)
    is_inside = (low <= means) & (means <= high)

    ax = get_or_create_axes(ax)
    ax.plot(x, result.prior.pdf(means), "--", color=ORANGE, label="Prior")
    (line,) = ax.plot(x, density, color=BLUE, label="Posterior")
    line.sticky_edges.y[:] = [0]
    name = result.format_interval_name("interval")
    ax.fill_between(x, density, where=is_inside, fc=SKY, alpha=0.45, label=name)
    if result.null is not None and x[0] <= result.null <= x[-1]:
        name = use_minus_signs(f"Null {format_exact(result.null)}")
        ax.axvline(result.null, label=name, **NULL_STYLE)
    set_value_scale(ax, "x", sample.is_log)
    set_axis_labels(
        ax,
        get_quantity_label(result) if label is None else label,
        "Density of the log" if sample.is_log else "Density",
    )
    add_side_legend(ax)
    return ax


def trace(
    chains: ArrayLike, *, label: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw the path of each chain in a (chain, draw) array, up to the first four.

    Each has its own colour, and its own marker where it starts.

    Examples
    --------
    >>> from companion import plots
    >>> ax = plots.trace([[0.0, 0.4, 0.4, 0.9], [2.0, 1.3, 1.1, 1.1]], label="Mean")
    """
    paths = np.atleast_2d(np.asarray(chains, dtype=float))
    if paths.ndim != 2 or paths.size == 0:
        raise ValueError(
            "`chains` must have a row of draws for each chain; got shape "
            f"{paths.shape}."
        )
    ax = get_or_create_axes(ax)
    for path, marker, color in zip(paths, "osD^", COLOR_CYCLE, strict=False):
        draws = _select_extreme_indices(path)
        ax.plot(draws + 1, path[draws], lw=0.7, alpha=0.8, color=color)
        ax.plot(1, path[0], marker, mec="w", mew=0.6, ms=6.5, zorder=3, color=color)
    space_x_ticks(ax)
    ax.locator_params("x", integer=True)
    ax.set_xmargin(0.02)
    set_axis_labels(ax, "Draw", "Value" if label is None else label)
    return ax


def _select_extreme_indices(path: Floats) -> NDArray[np.intp]:
    """Return the indices of the minimum and maximum in each of 1,000 chunks."""
    chunks = np.array_split(np.arange(len(path)), min(len(path), 1000))
    return np.unique([c[[path[c].argmin(), path[c].argmax()]] for c in chunks])
