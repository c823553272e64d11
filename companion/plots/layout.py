"""A constrained layout that fits text to its Axes on every draw.

Matplotlib's own ``wrap=True`` wraps at the figure's edge, not the Axes', and never
splits a word, so it cannot keep the labels of adjacent panels apart.
"""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

MAX_LAYOUT_PASSES = 6


class TextFitter(Artist):
    """An invisible child of an Axes that updates some of its text during layout."""

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self.ax = ax
        self.set_visible(False)

    def fit_to_axes(self) -> object:
        """Update the text, and return a value that changes if its extent does."""
        raise NotImplementedError

    def attach(self) -> None:
        """Fit the text now, and on each draw of a figure with constrained layout."""
        self.ax.add_artist(self)
        self.fit_to_axes()
        figure = self.ax.figure.figure
        engine = figure.get_layout_engine()
        if type(engine) is ConstrainedLayoutEngine:
            figure.set_layout_engine(TextFittingLayoutEngine(**engine.get()))


class TextFittingLayoutEngine(ConstrainedLayoutEngine):
    """Alternate between constrained layout and text fitting until both are stable."""

    def execute(self, fig: Figure) -> Any:
        fitters = [
            a for ax in fig.axes for a in ax.artists if isinstance(a, TextFitter)
        ]
        state = [fitter.fit_to_axes() for fitter in fitters]
        for _ in range(MAX_LAYOUT_PASSES):
            layout = super().execute(fig)
            previous_state, state = state, [fitter.fit_to_axes() for fitter in fitters]
            if state == previous_state:
                return layout
        return super().execute(fig)


def enable_layout(ax: Axes) -> Axes:
    """Give the figure a layout engine, unless it has one or ``ax`` is not a subplot."""
    figure = ax.figure.figure
    if figure.get_layout_engine() is None and ax.get_subplotspec() is not None:
        figure.set_layout_engine(TextFittingLayoutEngine())
    return ax


def get_axes_size(ax: Axes) -> tuple[float, float]:
    """Return the current width and height of the data area, in points."""
    width, height = np.multiply(ax.bbox.size, 72 / ax.figure.dpi)
    return width, height


def get_text_width(ax: Axes) -> float:
    """Return the width in points available to text that is centered below ``ax``.

    An Axes much narrower than its cell has wide margins, which the text may overhang.
    """
    return max(get_axes_size(ax)[0], 0.7 * get_cell_size(ax)[0])


def get_cell_size(ax: Axes) -> tuple[float, float]:
    """Return the size of the grid cell in points, which layout does not change."""
    if (spec := ax.get_subplotspec()) is None:
        return get_axes_size(ax)
    cell = spec.get_position(ax.figure.figure)
    width, height = np.multiply(cell.size, ax.figure.bbox.size) * 72 / ax.figure.dpi
    return width, height
