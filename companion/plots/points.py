"""Individual observations: a swarm of values, and a line for each pair."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from ..inputs.floats import Floats
from ..inputs.pairing import Paired
from ..inputs.sample import Sample
from ..results.formatting import format_exact
from ..strings import format_count
from .axes import select_downsample_indices
from .style import BLUE, GREY, RED
from .text import use_minus_signs


class _SideStyle(NamedTuple):
    name: str
    color: str
    marker: str
    linestyle: str


_STYLE_BY_SIGN = {
    1: _SideStyle("above", BLUE, "^", "-"),
    0: _SideStyle("at", GREY, "o", ":"),
    -1: _SideStyle("below", RED, "v", "--"),
}


def draw_swarm(ax: Axes, sample: Sample, null: float | None, marks: Floats) -> str:
    """Draw the values around x = 0, and return their tick label.

    ``marks`` are the other y values in view, on the scale of ``sample.values``.
    """
    indices = select_downsample_indices(sample.values)
    y = sample.inverse_transform_values(sample.values)[indices]
    # A marker's height is about 1/25 of the axis.
    span = np.ptp(np.r_[sample.values, marks[np.isfinite(marks)]])
    x = _compute_swarm_offsets(sample.values[indices], span / 25 or 1, 0.18, 1.3)
    column_count = np.unique(x).size * (2 if isinstance(sample, Paired) else 1)
    size = np.interp(column_count, [20, 50], [5, 2])
    style: dict[str, Any] = {"ms": size, "mew": 0, "alpha": 0.85}
    if null is None:
        ax.plot(x, y, "o", color=BLUE, **style)
    else:
        for mask, side in _group_by_sign(sample, null):
            selected = mask[indices]
            ax.plot(x[selected], y[selected], side.marker, color=side.color, **style)
            label = use_minus_signs(f"{mask.sum():,} {side.name} {format_exact(null)}")
            ax.plot([], [], side.marker, color=side.color, ms=6, mew=0, label=label)
    if len(indices) < sample.n:
        return f"{len(indices):,} of {sample.n:,}"
    return format_count(sample.n, sample.count_label)


def draw_pair_lines(ax: Axes, pairs: Paired, null: float) -> None:
    """Join second (x = 0) to first (x = 1), so that a positive difference rises."""
    columns = pairs.second, pairs.first, pairs.differences
    indices = np.unique(np.r_[*(select_downsample_indices(c, 200) for c in columns)])
    ends = np.column_stack([pairs.second, pairs.first])[indices]
    # Offset identical lines horizontally, so that each is visible.
    _, groups = np.unique(ends, axis=0, return_inverse=True)
    offsets = _compute_swarm_offsets(groups.ravel().astype(float), 0.5, 0.06, 0.4)
    alpha = np.interp(len(indices), [20, 200], [0.8, 0.25])
    for mask, side in _group_by_sign(pairs, null):
        style: dict[str, Any] = {"c": side.color, "ls": side.linestyle, "alpha": alpha}
        for index in np.flatnonzero(mask[indices]):
            # Interleave the z-orders, so that no sign is always drawn on top.
            style["zorder"] = 2 + index % 11 / 100
            x = offsets[index] + [0, 1]
            ax.plot(x, ends[index], marker="o", lw=1.1, ms=3.5, mew=0, **style)


def _group_by_sign(
    sample: Sample, null: float
) -> Iterator[tuple[NDArray[np.bool_], _SideStyle]]:
    """Yield the mask and style of each side of ``null`` that has values."""
    signs = np.sign(sample.compute_deviations(null)[0])
    for sign, style in _STYLE_BY_SIGN.items():
        if (signs == sign).any():
            yield signs == sign, style


def _compute_swarm_offsets(
    values: Floats, height: float, step: float, max_width: float
) -> Floats:
    """Return x offsets that separate any values less than ``height`` apart.

    In ascending order, each value takes the free column nearest the center.
    """
    order = np.argsort(values, kind="stable")
    free_from, assigned = np.full(values.size, -np.inf), []
    for value in values[order]:
        assigned.append(np.argmax(free_from <= value))
        free_from[assigned[-1]] = value + height
    ranks = np.array(assigned)
    columns = np.where(ranks % 2, ranks + 1, -ranks) / 2  # 0, 1, -1, 2, -2 and so on
    gaps = np.flatnonzero(np.diff(values[order]) >= height) + 1
    for cluster in np.split(columns, gaps):
        cluster -= (cluster.min() + cluster.max()) / 2
    offsets = np.empty(values.size)
    offsets[order] = columns * min(step, max_width / (ranks.max() + 1))
    return offsets
