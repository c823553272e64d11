"""Plots of a SciPy distribution."""

from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.cbook import normalize_kwargs
from matplotlib.collections import PolyCollection
from matplotlib.font_manager import FontProperties

from ..inputs.sample import Data
from ..priors import get_quantile_function
from .axes import check_plot_data, get_or_create_axes, select_downsample_indices
from .fonts import replace_missing_glyphs
from .labels import set_axis_labels
from .names import get_sample_label
from .scales import space_x_ticks
from .style import BLUE, GREY, INK, SKY
from .text import wrap_text

MAX_LEGEND_WIDTH = 140  # points


def curve(
    distribution: Any,
    *,
    span: tuple[float, float] | None = None,
    ax: Axes | None = None,
    **line: Any,
) -> Axes:
    """Draw the density of a distribution such as ``scipy.stats.norm(174, 8)``.

    ``span`` is the range to draw, by default the middle 99.9%. Other keywords, such
    as ``color`` or the legend's ``label``, go to ``Axes.plot``.

    Examples
    --------
    >>> from scipy import stats
    >>> from companion import plots
    >>> ax = plots.curve(stats.t(9), span=(-4, 4), label="9 df")
    """
    ax = get_or_create_axes(ax)
    x = np.linspace(*(_get_central_range(distribution) if span is None else span), 401)
    (density_line,) = ax.plot(x, distribution.pdf(x), **_fit_legend_label(line, ax))
    density_line.sticky_edges.y[:] = [0]  # no margin below a density of zero
    space_x_ticks(ax)
    ax.set_ylabel(ax.get_ylabel() or "Density")
    return ax


def shade(
    distribution: Any, low: float, high: float, *, ax: Axes | None = None, **fill: Any
) -> Axes:
    """Shade the area under a distribution's density from ``low`` to ``high``.

    Either may be infinite, and then the shading runs as far as the curves already
    drawn. Other keywords go to ``Axes.fill_between``.

    Examples
    --------
    >>> from scipy import stats
    >>> from companion import plots
    >>> ax = plots.shade(stats.t(9), 1.5, float("inf"), ax=plots.curve(stats.t(9)))
    """
    if not low <= high:
        raise ValueError(f"Cannot shade from {low} to {high}: give the low end first.")
    ax = get_or_create_axes(ax)
    left, right = ax.dataLim.intervalx
    if not left < right:
        left, right = _get_central_range(distribution)
    start = min(left, high) if np.isinf(low) else low
    stop = max(right, low) if np.isinf(high) else high
    x = np.linspace(start, stop, 201)
    defaults: dict[str, Any] = {"facecolor": SKY, "alpha": 0.55, "linewidth": 0}
    fill = defaults | normalize_kwargs(fill, PolyCollection)  # lw means linewidth
    area = ax.fill_between(x, distribution.pdf(x), **_fit_legend_label(fill, ax))
    area.sticky_edges.y[:] = [0]
    return ax


def densities_at(
    x: Data,
    distribution: Any,
    *,
    span: tuple[float, float] | None = None,
    label: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a density curve, with a stem from each observation up to it.

    The likelihood is the product of the stems' heights. ``span`` is the range of the
    curve, by default enough for the distribution and the data.

    Examples
    --------
    >>> from scipy import stats
    >>> from companion import plots
    >>> ax = plots.densities_at([168, 171, 183], stats.norm(174, 8))
    """
    sample = check_plot_data(x)
    values = sample.values[select_downsample_indices(sample.values, max_count=120)]
    if span is None:
        low, high = _get_central_range(distribution)
        span = min(low, values[0]), max(high, values[-1])
    ax = curve(distribution, span=span, color=BLUE, ax=ax)
    heights = distribution.pdf(values)
    ax.vlines(values, 0, heights, color=GREY, linewidth=1, zorder=1)
    ax.plot(values, heights, "o", color=BLUE, mfc="white", mew=1.2, markersize=4.5)
    ax.plot(values, 0 * values, "o", color=INK, markersize=4.5, zorder=3, clip_on=False)
    set_axis_labels(ax, get_sample_label(sample, label), None)
    return ax


def _fit_legend_label(options: dict[str, Any], ax: Axes) -> dict[str, Any]:
    """Make ``options["label"]`` literal text that fits a one-column figure."""
    if options.get("label") is None:
        return options
    font = FontProperties(size=rcParams["legend.fontsize"])
    label = replace_missing_glyphs(str(options["label"]), font, ax)
    return options | {"label": wrap_text(label, font, MAX_LEGEND_WIDTH)}


def _get_central_range(distribution: Any) -> tuple[float, float]:
    low, high = get_quantile_function(distribution)(np.array([0.0005, 0.9995]))
    return low, high
