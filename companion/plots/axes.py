"""Figure creation, input checks and drawing steps that several plots share."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from ..inputs.floats import Floats
from ..inputs.sample import Data, Sample, as_sample
from .layout import enable_layout
from .style import FIGURE_SIZE, INK


def check_plot_data(x: Data) -> Sample:
    """Check the data as the methods do, but allow one value, or no variation."""
    sample = as_sample(x, min_size=1, must_vary=False, needs_values=True)
    if sample.is_log:  # plot the distribution on the scale of the analysis
        name = f"log of {sample.name or 'value'}"
        return Sample(values=sample.values, tolerance=sample.tolerance, name=name)
    return sample


def create_figure(height: float = FIGURE_SIZE[1]) -> Figure:
    return plt.figure(figsize=(FIGURE_SIZE[0], height), layout="constrained")


def get_or_create_axes(ax: Axes | None) -> Axes:
    return create_figure().add_subplot() if ax is None else ax


def add_side_legend(ax: Axes) -> None:
    """Add the legend to the right of the Axes, where it cannot cover data."""
    position: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    spacing: dict[str, Any] = {"handlelength": 1.5, "handletextpad": 0.5}
    enable_layout(ax).legend(frameon=False, labelspacing=0.7, **position, **spacing)


def draw_interval(
    ax: Axes,
    center: float,
    interval: tuple[float, float],
    position: float,
    color: str = INK,
    is_vertical: bool = True,
) -> None:
    """Draw an interval at ``position`` on the other axis. An open end is an arrow."""
    is_log = (ax.get_yscale() if is_vertical else ax.get_xscale()) == "log"
    is_open = [not np.isfinite(end) or (is_log and end == 0) for end in interval]
    order, marker = (1, "_") if is_vertical else (-1, "")
    points = (np.full(2, position), np.where(is_open, center, interval))[::order]
    ax.plot(*points, color=color, lw=1.6, marker=marker, ms=9, mew=1.5)
    if sum(is_open) == 1:  # reserve as much length for the arrow as for the other arm
        end = interval[is_open.index(False)]
        mirrored = center * (center / end) if is_log else 2 * center - end
        ax.update_datalim([(position, mirrored)[::order]])
    arrow = {"arrowstyle": "<-", "color": color, "lw": 1.6, "shrinkB": 0}
    tip_coordinates: Any = ("data", "axes fraction")[::order]
    for edge in np.flatnonzero(is_open):
        start: Any = (position, center)[::order]
        tip: Any = (position, edge)[::order]
        ax.annotate("", start, tip, textcoords=tip_coordinates, arrowprops=arrow)


def select_downsample_indices(
    values: Floats, max_count: int = 2000
) -> NDArray[np.intp]:
    """Return the indices of at most ``max_count`` values, in order of value.

    Evenly spaced ranks preserve the distribution. The first value at or above each
    point of an even grid preserves outliers and both extremes.
    """
    order = np.argsort(values, kind="stable" if len(values) <= max_count else None)
    if len(values) <= max_count:
        return order
    ordered = values[order]
    ranks = np.linspace(0, len(values) - 1, max_count * 7 // 8).astype(np.intp)
    grid = np.linspace(ordered[0], ordered[-1], max_count // 8)
    return order[np.union1d(ranks, np.searchsorted(ordered, grid))]


def draw_rug(ax: Axes, values: Floats) -> None:
    """Mark values with ticks along the bottom edge."""
    ticks = np.unique(values[select_downsample_indices(values, max_count=400)])
    edge = ax.get_xaxis_transform()
    ax.plot(ticks, 0 * ticks, marker=2, ls="", ms=5, mew=0.7, c=INK, transform=edge)
