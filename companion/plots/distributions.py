"""Plots of a sample's distribution."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike, NDArray
from scipy.ndimage import gaussian_filter1d
from scipy.special import ndtri

from ..inputs.floats import Floats
from ..inputs.option_checks import exceeds_size
from ..inputs.sample import Data, Sample
from .axes import (
    check_plot_data,
    create_figure,
    draw_rug,
    get_or_create_axes,
    select_downsample_indices,
)
from .labels import (
    set_axes_title,
    set_axis_labels,
    set_category_labels,
    set_figure_title,
)
from .names import find_unit, get_sample_label
from .scales import space_x_ticks
from .style import BLUE, GREY, INK, SKY

MAX_BOXES = 60
MAX_BINS = 1000
MAX_REPEATED_NAME_LENGTH = 32


def boxes(
    x: Data, *, by: Any = None, label: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw a box plot, or one for each level of ``by``, at positions 1, 2, 3 and on.

    A box spans the quartiles and is cut at the median. Whiskers reach the furthest
    values within 1.5 box lengths, and values beyond them are drawn one by one.
    ``by`` holds a group name for each value, up to 60 different names.

    Examples
    --------
    >>> from companion import datasets, plots
    >>> light = datasets.michelson()
    >>> ax = plots.boxes(light["speed"], by=light["experiment"], label="Speed (km/s)")
    """
    sample = check_plot_data(x)
    groups = {"": sample.values} if by is None else _split_groups(x, by)
    ax = get_or_create_axes(ax)
    ax.boxplot(
        list(groups.values()),
        widths=0.55,
        patch_artist=True,
        boxprops={"facecolor": to_rgba(SKY, 0.45), "edgecolor": BLUE},
        whiskerprops={"color": BLUE},
        showcaps=False,
        medianprops={"color": INK, "linewidth": 1.6, "solid_capstyle": "butt"},
        flierprops={"markersize": 3.5, "markeredgecolor": BLUE, "markeredgewidth": 0.8},
    )
    set_category_labels(ax, ax.xaxis, range(1, len(groups) + 1), groups)
    set_axis_labels(
        ax, str(getattr(by, "name", None) or ""), get_sample_label(sample, label)
    )
    return ax


def histogram(
    x: Data,
    *,
    bins: int | ArrayLike | None = None,
    density: bool = False,
    label: str | None = None,
    color: str = SKY,
    ax: Axes | None = None,
) -> Axes:
    """Draw a histogram in which each bin includes its right edge.

    ``bins`` is their number or their edges; by default the edges are round numbers.
    With ``density``, a bar's area is its share of the sample. Values outside the bins,
    or in a bar too low to see, are marked with ticks.

    Examples
    --------
    >>> from companion import plots
    >>> ax = plots.histogram([4.2, 5.1, 3.9, 6.3, 5.0], bins=[3, 5, 7])
    """
    sample = check_plot_data(x)
    edges = _compute_bin_edges(sample, bins)
    # A value within rounding error of an edge counts as equal to it.
    tolerance = 1e-7 * np.diff(edges).min()
    limits = np.r_[np.nextafter(edges[0] - tolerance, -np.inf), edges[1:] + tolerance]
    bin_indices = np.searchsorted(limits, sample.values)  # 0 is below the first bin
    counts = np.bincount(bin_indices, minlength=len(edges) + 1)[1:-1]
    heights = counts / (sample.n * np.diff(edges)) if density else counts

    ax = get_or_create_axes(ax)
    edge_width = 0.5 if len(heights) <= 30 else 0
    ax.bar(
        edges[:-1],
        heights,
        np.diff(edges),
        align="edge",
        fc=color,
        ec="w",
        lw=edge_width,
    )
    is_hidden = np.r_[True, heights < heights.max() / 200, True][bin_indices]
    draw_rug(ax, sample.values[is_hidden])
    space_x_ticks(ax)
    if not density:
        ax.locator_params("y", integer=True)
    set_axis_labels(
        ax, get_sample_label(sample, label), "Density" if density else "Count"
    )
    return ax


def smooth_density(
    x: Data, *, label: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw a smooth estimate of the density, above a tick for each value.

    Examples
    --------
    >>> from companion import plots
    >>> ax = plots.smooth_density([4.2, 5.1, 3.9, 6.3, 5.0])
    """
    sample = check_plot_data(x)
    ax = get_or_create_axes(ax)
    if sample.varies:
        points, density = _estimate_density(sample)
        ax.fill_between(points, density, color=SKY, alpha=0.3, linewidth=0)
        (line,) = ax.plot(points, density, color=BLUE)
        line.sticky_edges.y[:] = [0]
    else:
        ax.set_yticks([])  # one value has no density to measure
    space_x_ticks(ax)
    draw_rug(ax, sample.values)
    set_axis_labels(ax, get_sample_label(sample, label), "Density")
    return ax


def quantiles(x: Data, *, label: str | None = None, ax: Axes | None = None) -> Axes:
    """Draw a normal Q-Q plot, with a line through the quartiles.

    Values from a normal distribution fall near the line.

    Examples
    --------
    >>> from companion import plots
    >>> ax = plots.quantiles([4.2, 5.1, 3.9, 6.3, 5.0])
    """
    sample = check_plot_data(x)
    ordered = np.sort(sample.values)
    ranks = np.sort(select_downsample_indices(ordered))
    scores = ndtri((ranks + 0.5) / sample.n)
    lower, upper = np.percentile(ordered, [25, 75])
    line = (lower + upper) / 2 + scores[[0, -1]] * (upper - lower) / (2 * ndtri(0.75))

    ax = get_or_create_axes(ax)
    size = 4 if sample.n <= 200 else 2.5
    ax.plot(scores, ordered[ranks], "o", color=BLUE, markersize=size, mew=0)
    ax.plot(scores[[0, -1]], line, "--", color=GREY, linewidth=1)
    set_axis_labels(ax, "Normal quantile", get_sample_label(sample, label))
    return ax


def ecdf(x: Data, *, label: str | None = None, ax: Axes | None = None) -> Axes:
    """Draw the empirical CDF: the proportion of the sample at or below each value.

    Examples
    --------
    >>> from companion import plots
    >>> ax = plots.ecdf([4.2, 5.1, 3.9, 6.3, 5.0])
    """
    sample = check_plot_data(x)
    ordered = np.sort(sample.values)
    steps = np.unique(ordered[select_downsample_indices(ordered)])
    proportions = np.searchsorted(ordered, steps, side="right") / sample.n
    ax = get_or_create_axes(ax)
    padding = np.ptp(steps) / 20
    steps = np.r_[steps[0] - padding, steps, steps[-1] + padding]
    space_x_ticks(ax)
    ax.step(steps, np.r_[0, proportions, 1], where="post", color=BLUE, linewidth=1.5)
    set_axis_labels(ax, get_sample_label(sample, label), "Proportion at or below")
    return ax


def checks(
    x: Data, *, label: str | None = None, axes: NDArray[Any] | None = None
) -> NDArray[Any]:
    """Draw four views of a sample, or of the differences if the data are paired.

    They are the histogram, smooth density, normal Q-Q plot and empirical CDF.
    Takes and returns an array of four Axes, by default a new 2 x 2 figure, where
    a long name is written once, as the title.

    Examples
    --------
    >>> from companion import plots
    >>> plots.checks([4.2, 5.1, 3.9, 6.3, 5.0], label="Mass (g)").shape
    (2, 2)
    """
    sample = check_plot_data(x)
    panels = np.asarray(create_figure(5).subplots(2, 2) if axes is None else axes)
    if panels.size != 4:
        raise ValueError(f"`axes` must hold four Axes; got {panels.size}.")
    name = get_sample_label(sample, label)
    if axes is None and len(name) > MAX_REPEATED_NAME_LENGTH:
        set_figure_title(panels.flat[0], name)
        name = f"Value{find_unit(name)}"
    plot_functions: dict[str, Any] = {
        "Histogram": histogram,
        "Density plot": smooth_density,
        "Normal Q-Q plot": quantiles,
        "Empirical CDF": ecdf,
    }
    for ax, (title, plot) in zip(panels.flat, plot_functions.items(), strict=True):
        set_axes_title(plot(sample, label=name, ax=ax), title)
    return panels


def _estimate_density(sample: Sample) -> tuple[Floats, Floats]:
    """Return the grid and values of a binned Gaussian kernel density estimate."""
    values = sample.values
    quartile_range = np.ptp(np.percentile(values, [25, 75]))
    spread = min(sample.sd, quartile_range / 1.34) or sample.sd
    bandwidth = 0.9 * spread * len(values) ** -0.2  # Silverman's rule of thumb
    start = values.min() - 3 * bandwidth
    step = (values.max() + 3 * bandwidth - start) / 2000
    bin_indices = np.rint((values - start) / step).astype(np.intp)
    density = np.bincount(bin_indices, minlength=2001) / (len(values) * step)
    sigma = max(bandwidth / step, 1)
    smooth = gaussian_filter1d(density, sigma, mode="constant")
    return start + step * np.arange(2001), smooth


def _split_groups(x: Any, by: Any) -> dict[Any, Floats]:
    values, levels = pd.Series(x.values if isinstance(x, Sample) else x), pd.Series(by)
    is_indexed = isinstance(x, pd.Series) and isinstance(by, pd.Series)
    if len(values) != len(levels) or (is_indexed and not x.index.equals(by.index)):
        raise ValueError(
            "`by` must name a group for each value, row for row. "
            "Take both from the same table."
        )
    table = pd.DataFrame({"value": values.array, "level": levels.array})
    table = table.dropna(subset="value")
    groups = table.groupby("level", dropna=False, observed=True)["value"]
    if groups.ngroups > MAX_BOXES:
        raise ValueError(
            f"`by` has {groups.ngroups:,} levels and the limit is {MAX_BOXES}. "
            "Group by something coarser."
        )
    return {
        "(missing)" if pd.isna(level) else level: check_plot_data(group).values
        for level, group in groups
    }


def _compute_bin_edges(sample: Sample, bins: Any) -> Floats:
    low, high = sample.values.min(), sample.values.max()
    if not sample.varies:
        low, high = low + np.array([-1, 1]) * (abs(low) / 10 or 1)
        bins = 1 if bins is None else bins
    if bins is None:
        max_bin_count = int(np.clip(2.5 * sample.n ** (1 / 3), 9, 80))
        if high - low <= max_bin_count and (sample.values % 1 == 0).all():
            return np.arange(low - 0.5, high + 1)  # a bar on each integer
        locator = MaxNLocator(max_bin_count, steps=[1, 2, 5, 10])
        return np.asarray(locator.tick_values(low, high))
    if isinstance(bins, int | np.integer) and 0 < bins <= MAX_BINS:
        bins = np.linspace(low, high, bins + 1)
    edges = np.asarray([] if exceeds_size(MAX_BINS + 1, bins) else bins, dtype=float)
    if edges.ndim != 1 or edges.size < 2 or not (np.diff(edges) > 0).all():
        raise ValueError(
            f"`bins` must be a number of bins from 1 to {MAX_BINS:,}, "
            "or their edges in increasing order."
        )
    return edges
