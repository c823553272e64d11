"""Ticks and reference lines of a value axis."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, Literal, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cbook import strip_math
from matplotlib.lines import Line2D
from matplotlib.ticker import AutoLocator, LogLocator, NullLocator
from numpy.typing import ArrayLike

from ..inputs.floats import Floats
from .layout import get_axes_size
from .style import GREY
from .text import measure_text

MAX_TICK_COUNT = 8
NULL_STYLE: dict[str, Any] = {"color": GREY, "ls": "--", "lw": 1, "zorder": 0.9}


class SpacedLocator(AutoLocator):
    """Matplotlib's default x ticks, thinned until their labels do not touch."""

    def __call__(self) -> Sequence[float]:
        ticks, axis = np.asarray(super().__call__()), cast(Axis, self.axis)
        labels = axis.get_major_formatter().format_ticks(ticks.tolist())
        step, (low, high) = ticks[1] - ticks[0], sorted(axis.get_view_interval())
        stride = math.ceil((high - low) / step / _count_x_labels(axis, labels))
        if stride <= 1:
            return list(ticks)
        ticks = ticks[(low <= ticks) & (ticks <= high)]
        multiples = ticks[np.rint(ticks / step) % stride == 0]
        return list(multiples if len(multiples) > 1 else ticks[::stride])


class RatioLocator(LogLocator):
    """Round ticks for a logarithmic axis, which include 1 whenever it is in view."""

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        low, high = sorted((vmin, vmax))
        axis = cast(Axis, self.axis)
        selected: list[float] = [1.0] if low <= 1 <= high else []
        for candidates in _generate_tick_candidates(low, high):
            ticks = candidates[(low <= candidates) & (candidates <= high)]
            if not max(len(selected), 1) < len(ticks) <= MAX_TICK_COUNT:
                continue
            capacity = float(axis.get_tick_space())
            if axis is axis.axes.xaxis:
                capacity = _count_x_labels(axis, [f"{tick:.10g}" for tick in ticks])
            span = np.log(high) - np.log(low)
            has_room = np.diff(np.log(ticks)).min() * capacity >= span
            if (has_room or not selected) and (1 in ticks or not low <= 1 <= high):
                selected = ticks.tolist()
        return selected


def _count_x_labels(axis: Axis, labels: Sequence[str]) -> float:
    """Return how many of the widest of ``labels`` fit side by side along ``axis``."""
    font = axis.get_major_ticks(1)[0].label1.get_fontproperties()
    width = measure_text("\n".join(map(strip_math, labels)), font)[0]
    return max(get_axes_size(axis.axes)[0], 1) / (width + font.get_size_in_points() / 3)


def space_x_ticks(ax: Axes) -> None:
    """Keep the default x tick labels apart, however narrow the Axes."""
    if type(ax.xaxis.get_major_locator()) is AutoLocator:
        ax.xaxis.set_major_locator(SpacedLocator())


def _generate_tick_candidates(low: float, high: float) -> Iterator[Floats]:
    """Yield sets of round numbers that cover (low, high), from sparse to dense."""
    first, last = int(np.floor(np.log10(low))), int(np.ceil(np.log10(high)))
    exponents = np.arange(first, min(last, 307) + 1)
    for stride in (100, 50, 20, 10, 5, 3, 2, 1):
        yield 10.0 ** exponents[exponents % stride == 0]
    for mantissas in ((1, 3), (1, 2, 5)):
        yield np.outer(10.0**exponents, mantissas).ravel()
    if high < 6 * low:
        exponent = np.floor(np.log10(high - low))
        for power, mantissa in product((exponent, exponent - 1), (5, 2, 1)):
            step = mantissa * 10**power
            multiples = np.arange(low // step, high // step + 2)
            yield np.round(multiples * step, -int(power))


def set_value_scale(ax: Axes, name: Literal["x", "y"], is_log: bool) -> None:
    """Give an axis plain numbers in the data's own units, with no offset."""
    if not is_log:
        ax.ticklabel_format(axis=name, useOffset=False, scilimits=(-6, 12))
        if name == "x":
            space_x_ticks(ax)
        return
    ax.set(**{f"{name}scale": "log"})
    axis = ax.xaxis if name == "x" else ax.yaxis
    axis.set_major_locator(RatioLocator())
    axis.set_major_formatter("{x:.10g}")
    axis.set_minor_locator(NullLocator())


def is_near(
    reference: float, values: ArrayLike, is_log: bool, min_fraction: float = 0.25
) -> bool:
    """Return whether ``values`` span ``min_fraction`` of an axis with ``reference``."""
    points = np.r_[reference, np.ravel(np.asarray(values, float))]
    with np.errstate(divide="ignore"):
        points = np.log(points) if is_log else points
    finite = points[1:][np.isfinite(points[1:])]
    span = np.ptp(finite) if finite.size else 0
    return bool(span == 0 or span >= min_fraction * np.ptp(np.r_[points[0], finite]))


def draw_reference_line(ax: Axes, y: float, autoscale: bool, **style: Any) -> None:
    """Draw a horizontal line, which extends the y limits only if ``autoscale``."""
    if autoscale:
        ax.axhline(y, **style)
    else:
        transform = ax.get_yaxis_transform()
        ax.add_artist(Line2D([0, 1], [y, y], transform=transform, **style))
