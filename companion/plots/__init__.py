"""The book's figures.

Each function draws on the Axes given as ``ax``, or on a new figure, and returns that
Axes, so that Matplotlib can take it from there. ``x`` is a list, an array, a Series
or pairs. ``label`` names the measurement on its axis, and is shown
exactly as typed; without it, a Series' own name is used.

Names wrap to fit their Axes, again whenever the figure is resized. Only a name that
does not fit at 7 points is shortened, with an ellipsis. Characters that the font lacks
come from another installed font; if none has them, one warning says so.

Of a very large sample, a few thousand points are drawn, always including the
extremes. Every value counts in the bars, curves, boxes and intervals.
"""

from .bland_altman import agreement
from .coverage import intervals
from .curves import curve, densities_at, shade
from .distributions import boxes, checks, ecdf, histogram, quantiles, smooth_density
from .estimates import estimate
from .forests import forest
from .posteriors import posterior, trace
from .style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED, SKY, use_style

__all__ = [
    "BLUE",
    "GREEN",
    "GREY",
    "INK",
    "ORANGE",
    "PURPLE",
    "RED",
    "SKY",
    "agreement",
    "boxes",
    "checks",
    "curve",
    "densities_at",
    "ecdf",
    "estimate",
    "forest",
    "histogram",
    "intervals",
    "posterior",
    "quantiles",
    "shade",
    "smooth_density",
    "trace",
    "use_style",
]
