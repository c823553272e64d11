"""Axis labels, category labels and margin labels that fit their Axes."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.ticker import FixedFormatter

from ..inputs.floats import Floats
from .fonts import replace_missing_glyphs, select_font
from .layout import (
    TextFitter,
    enable_layout,
    get_axes_size,
    get_cell_size,
    get_text_width,
)
from .text import (
    LINE_HEIGHT,
    MIN_FONT_SIZE,
    WrappedText,
    escape_math,
    fit_text,
    measure_text,
)

MIN_LABEL_LENGTH = 42  # points, enough for a word of ten letters
MAX_LABEL_DEPTH = 45  # points, perpendicular to the text


def set_axis_labels(ax: Axes, x: str | None, y: str | None) -> None:
    """Set literal axis labels that wrap to the Axes. None leaves a label unchanged."""
    for dimension, (axis, text) in enumerate([(ax.xaxis, x), (ax.yaxis, y)]):
        if text is not None:
            axis.set_label_text("")
            _LabelFitter(ax, axis.label, str(text), dimension).attach()
            if "\n" in axis.get_label_text():
                enable_layout(ax)


def set_axes_title(ax: Axes, text: str) -> None:
    """Set a literal title that wraps to the Axes."""
    _LabelFitter(ax, ax.set_title(""), text, 0).attach()


def set_figure_title(ax: Axes, text: str) -> None:
    """Set a literal title that wraps to the figure of ``ax``."""
    title = ax.figure.suptitle("", fontsize="medium")
    _FigureTitleFitter(ax, title, text, 0).attach()


def set_category_labels(
    ax: Axes, axis: Axis, positions: Iterable[float], names: Iterable[object]
) -> None:
    """Set literal tick labels, at ``positions`` that are one data unit apart."""
    axis.set_ticks(list(positions))
    fitter = _CategoryLabelFitter(ax, axis, [str(name) for name in names])
    fitter.attach()
    if any(len(name) > 10 for name in fitter.names):
        enable_layout(ax)


def add_margin_labels(ax: Axes, labels: Iterable[tuple[float, str]]) -> None:
    """Write each (y value, text) in the right margin, displaced to avoid overlap.

    The label of a value outside the y limits goes at the edge, marked as off scale.
    """
    _MarginLabelFitter(enable_layout(ax), sorted(labels)).attach()


class _LabelFitter(TextFitter):
    """Fits ``label`` to the width (``dimension`` 0) or height (1) of the Axes."""

    def __init__(self, ax: Axes, label: Text, text: str, dimension: int) -> None:
        super().__init__(ax)
        self.label, self.dimension = label, dimension
        self.font = select_font(text, label.get_fontproperties())
        self.text = replace_missing_glyphs(text, self.font, ax)
        self.fitted = WrappedText("", self.font.get_size_in_points(), True)
        label.set_fontproperties(self.font)

    def get_length(self) -> float:
        if self.label is self.ax.xaxis.label:
            return get_text_width(self.ax)
        return max(get_axes_size(self.ax)[self.dimension], MIN_LABEL_LENGTH)

    def fit_to_axes(self) -> object:
        label = self.label
        if label.get_fontsize() != self.fitted.size:  # the caller has set a size
            self.font.set_size(label.get_fontsize())
        if label.get_text() == self.fitted.text:
            cell_depth = get_cell_size(self.ax)[1 - self.dimension]
            depth = min(cell_depth / 2, MAX_LABEL_DEPTH)
            # Prefer a smaller font to the full depth, which is taken from the data.
            self.fitted = fit_text(
                self.text,
                self.font,
                self.get_length(),
                depth,
                min(0.28 * cell_depth, 36),
            )
            label.set(text=self.fitted.text, fontsize=self.fitted.size)
        else:  # the caller has replaced the label
            label.set_fontsize(self.font.get_size_in_points())
        return label.get_text().count("\n"), label.get_fontsize()


class _FigureTitleFitter(_LabelFitter):
    def get_length(self) -> float:
        return 0.95 * self.ax.figure.bbox.width * 72 / self.ax.figure.dpi


class _CategoryLabelFitter(TextFitter):
    def __init__(self, ax: Axes, axis: Axis, names: list[str]) -> None:
        super().__init__(ax)
        self.axis = axis
        tick_font = axis.get_major_ticks(1)[0].label1.get_fontproperties()
        self.font = select_font("".join(names), tick_font)
        self.names = [replace_missing_glyphs(name, self.font, ax) for name in names]
        self.formatter = FixedFormatter(self.names)
        self.style = self._get_style()
        axis.set_major_formatter(self.formatter)
        axis.set_tick_params(labelfontfamily=self.font.get_family())

    def fit_to_axes(self) -> object:
        is_replaced = self.axis.get_major_formatter() is not self.formatter
        if is_replaced or self._get_style() != self.style or not self.names:
            return None  # the caller has taken over the labels
        width, height = get_axes_size(self.ax)
        cell_width, cell_height = get_cell_size(self.ax)
        unit_count, rotation = np.ptp(self.axis.get_view_interval()), 0
        if self.axis is self.ax.yaxis:
            labels = self._fit_names(0.45 * cell_width, height / unit_count - 1)
        else:
            spacing, depth = width / unit_count, 0.4 * cell_height
            line_height = LINE_HEIGHT * self.font.get_size_in_points()
            labels = self._fit_names(spacing - 3, line_height)
            if not all(label.is_intact for label in labels):
                labels = self._fit_names(spacing - 3, depth)
            if not all(label.is_intact for label in labels) and spacing < depth:
                labels, rotation = self._fit_names(depth, spacing - 1), 90
        self.formatter.seq = [label.text for label in labels]
        if self.style != (labels[0].size, rotation):
            self.style = labels[0].size, rotation
            self.axis.set_tick_params(labelsize=labels[0].size, labelrotation=rotation)
        return labels, rotation

    def _get_style(self) -> tuple[float | str, float]:
        label = self.axis.get_major_ticks(1)[0].label1
        return label.get_fontsize(), label.get_rotation()

    def _fit_names(self, width: float, height: float) -> list[WrappedText]:
        """Fit all the names at one font size."""
        font = self.font.copy()
        font.set_size(min(fit_text(n, font, width, height).size for n in self.names))
        return [fit_text(name, font, width, height) for name in self.names]


class _MarginLabelFitter(TextFitter):
    def __init__(self, ax: Axes, labels: list[tuple[float, str]]) -> None:
        super().__init__(ax)
        self.labels, self.font = labels, FontProperties(size="small")
        self.annotations = [
            ax.annotate(
                "",
                (1, value),
                (4, 0),
                xycoords=ax.get_yaxis_transform(),
                textcoords="offset points",
                va="center",
                fontproperties=self.font,
                annotation_clip=False,
            )
            for value, _ in labels
        ]

    def fit_to_axes(self) -> object:
        ax, (low, high) = self.ax, self.ax.get_ybound()
        for annotation, (value, text) in zip(
            self.annotations, self.labels, strict=True
        ):
            arrow = "↓" if (value < low) != ax.yaxis_inverted() else "↑"
            note = "" if low <= value <= high else f"\n{arrow} off scale"
            annotation.set_text(escape_math(text + note))
            annotation.xy = 1, float(np.clip(value, low, high))
        ordered = self.annotations[:: -1 if ax.yaxis_inverted() else 1]
        pixels = ax.get_yaxis_transform().transform([a.xy for a in ordered])[:, 1]
        targets = (pixels - ax.bbox.y0) * 72 / ax.figure.dpi
        texts = [annotation.get_text() for annotation in ordered]
        widths, heights = np.transpose([measure_text(t, self.font) for t in texts])
        heights += 2  # the gap between labels
        size, axes_height = self.font.get_size_in_points(), get_axes_size(ax)[1]
        scale = max(0.3 * get_cell_size(ax)[0] / widths.max(), MIN_FONT_SIZE / size)
        scale = min(scale, 1, axes_height / heights.sum())
        scale = max(np.floor(50 * scale), 1) / 50  # discrete, so that layout converges
        centers = _separate_centers(targets, scale * heights, axes_height)
        for annotation, offset in zip(ordered, centers - targets, strict=True):
            annotation.set(position=(4, offset), fontsize=scale * size)
        return texts, scale


def _separate_centers(targets: Floats, heights: Floats, limit: float) -> Floats:
    """Return the centers near ``targets`` of disjoint boxes within (0, limit)."""
    stacked = np.cumsum(heights) - heights / 2
    # The boxes are disjoint if their shifts from a tight stack never decrease.
    upward = np.maximum.accumulate(targets - stacked)
    downward = np.minimum.accumulate((targets - stacked)[::-1])[::-1]
    shifts = (upward + downward) / 2
    return np.asarray(stacked + np.clip(shifts, 0, max(limit - heights.sum(), 0)))
