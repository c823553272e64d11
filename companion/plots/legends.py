"""A legend below one or more panels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.transforms import ScaledTranslation

from .fonts import replace_missing_glyphs, select_font
from .layout import TextFitter, get_text_width
from .text import MIN_FONT_SIZE, fit_text, measure_text

MAX_KEY_HEIGHT = 36  # points, for each entry


def add_bottom_legend(
    frame: Axes,
    panels: Sequence[Axes],
    entries: Sequence[tuple[Any, str]] = (),
    key: Sequence[str] = (),
) -> None:
    """Add a legend to ``frame``, below the x labels of the ``panels`` that it spans.

    The last of the (handle, label) ``entries`` has its own column. ``key`` is lines of
    literal text to show above them.
    """
    if not entries and not key:
        return
    # One entry for each line aligns the rows of the two columns.
    blank = Line2D([], [], ls="")
    left, right = (
        [
            (blank if index else handle, line)
            for handle, label in column
            for index, line in enumerate(label.split("\n"))
        ]
        for column in (entries[:-1], entries[-1:])
    )
    columns = [column for column in (left, right) if column]
    row_count = max(len(left), len(right))
    padded = [e for c in columns for e in c + [(blank, "")] * (row_count - len(c))]
    legend = frame.legend(
        [handle for handle, _ in padded],
        [label for _, label in padded],
        loc="upper center",
        ncols=2 if left else 1,
        frameon=False,
        fontsize="small",
        labelspacing=0.3,
        handlelength=1.2,
        handletextpad=0.4,
        columnspacing=1,
        borderpad=0,
    )
    _BottomLegendFitter(frame, legend, panels, key).attach()


class _BottomLegendFitter(TextFitter):
    def __init__(
        self, frame: Axes, legend: Legend, panels: Sequence[Axes], key: Sequence[str]
    ) -> None:
        super().__init__(frame)
        self.legend, self.panels = legend, panels
        self.font = select_font("".join(key), FontProperties(size="small"))
        self.key = [replace_missing_glyphs(line, self.font, frame) for line in key]
        self.labels = self.legend.get_texts()
        widths = [measure_text(t.get_text(), self.font)[0] for t in self.labels]
        self.text_width = max(widths[: len(widths) // 2], default=0)
        self.text_width += max(widths[len(widths) // 2 :], default=1)

    def fit_to_axes(self) -> object:
        width, size = get_text_width(self.ax), self.font.get_size_in_points()
        label_size = size * np.clip((width - 4.2 * size) / self.text_width, 0, 1)
        for label in self.labels:
            label.set_fontsize(max(round(label_size, 1), min(MIN_FONT_SIZE, size)))
        font = self.font.copy()
        for _ in range(2):  # the second pass uses the smallest size of the first
            lines = [fit_text(line, font, width, MAX_KEY_HEIGHT) for line in self.key]
            font.set_size(min((line.size for line in lines), default=size))
        self.legend.set_title("\n".join(line.text for line in lines), prop=font)
        depth = max(map(_measure_x_labels, self.panels))
        offset = ScaledTranslation(0, -depth / 72, self.ax.figure.dpi_scale_trans)
        self.legend.set_bbox_to_anchor((0.5, 0), self.ax.transAxes + offset)
        return lines, depth


def _measure_x_labels(ax: Axes) -> float:
    """Return how far the x tick labels and axis label extend below ``ax``."""
    depth = 0.0
    for label in ax.get_xticklabels():
        width, height = measure_text(label.get_text(), label.get_fontproperties())
        angle = np.radians(label.get_rotation())
        depth = max(depth, width * abs(np.sin(angle)) + height * abs(np.cos(angle)))
    if text := ax.get_xlabel():
        font = ax.xaxis.label.get_fontproperties()
        depth += ax.xaxis.labelpad + measure_text(text, font)[1]
    return depth + 9  # the default tick length and padding, and a gap
