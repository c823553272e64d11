"""Intervals from repeated samples, against the true value."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .axes import add_side_legend, get_or_create_axes
from .labels import set_axis_labels
from .scales import space_x_ticks
from .style import BLUE, INK, RED

MAX_INTERVALS = 200


def intervals(
    lows: ArrayLike,
    highs: ArrayLike,
    truth: float,
    *,
    label: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Stack the intervals from many samples, and mark those that miss the truth.

    The first 200 are drawn; the legend counts them all.

    Examples
    --------
    >>> from companion import plots
    >>> ax = plots.intervals([-1.2, 0.3, -0.8], [0.9, 2.1, 1.4], truth=0)
    """
    low, high = np.asarray(lows, dtype=float), np.asarray(highs, dtype=float)
    if low.ndim != 1 or low.shape != high.shape or not (low <= high).all():
        raise ValueError(
            "`lows` and `highs` must hold the two ends of each interval, in order; got "
            f"shapes {low.shape} and {high.shape}. Check that no low exceeds its high."
        )
    is_miss = (truth < low) | (high < truth)
    drawn_count = min(len(low), MAX_INTERVALS)
    hits = np.flatnonzero(~is_miss[:drawn_count])
    misses = np.flatnonzero(is_miss[:drawn_count])
    width = min(1.6, 90 / max(drawn_count, 1))

    ax = get_or_create_axes(ax)
    hit_label = f"Covered: {np.sum(~is_miss):,}"
    ax.hlines(
        hits + 1, low[hits], high[hits], BLUE, lw=width, alpha=0.75, label=hit_label
    )
    ax.hlines(misses + 1, low[misses], high[misses], RED, lw=1.6)
    centers = (low[misses] + high[misses]) / 2
    miss_label = f"Missed: {is_miss.sum():,}"
    ax.plot(
        centers, misses + 1, "X", color=RED, mec="w", mew=0.5, ms=7.5, label=miss_label
    )
    ax.axvline(truth, color=INK, linestyle="--", linewidth=1, label="True value")
    ax.locator_params("y", integer=True)
    space_x_ticks(ax)
    ax.set_ymargin(0.02)
    y_label = (
        "Sample" if drawn_count == len(low) else f"Sample (the first {drawn_count})"
    )
    set_axis_labels(ax, "Interval" if label is None else label, y_label)
    add_side_legend(ax)
    return ax
