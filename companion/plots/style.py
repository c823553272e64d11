"""The colors and Matplotlib settings of every figure."""

import matplotlib.pyplot as plt

# Okabe and Ito's colours, which colour-blind readers can tell apart, and two neutrals.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
GREY = "#767676"
INK = "#222222"

LIGHT_GREY = "#E6E6E6"
COLOR_CYCLE = (BLUE, RED, GREEN, PURPLE, ORANGE, SKY)
FIGURE_SIZE = (7.0, 3.4)  # inches: the width of a page's text


def use_style() -> None:
    """Give all later figures the book's look.

    Nothing else in the package changes Matplotlib's settings, and
    ``matplotlib.rcdefaults()`` puts them back.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from companion import plots
    >>> with plt.rc_context():  # to keep the style to one block
    ...     plots.use_style()
    ...     fig, ax = plt.subplots()
    """
    plt.rc("figure", figsize=FIGURE_SIZE, dpi=130, facecolor="white")
    plt.rc("figure.constrained_layout", use=True, w_pad=0.06, h_pad=0.06)
    plt.rc("font", family="DejaVu Sans", size=9.5)  # comes with Matplotlib
    plt.rc("text", color=INK)
    plt.rc("axes", facecolor="white", edgecolor=GREY, linewidth=0.8, axisbelow=True)
    plt.rc("axes", labelcolor=INK, labelpad=5)
    plt.rc("axes", prop_cycle=f"cycler(color={COLOR_CYCLE})")
    plt.rc("axes", titlesize=10, titlelocation="left", titlepad=8)
    plt.rc("axes.spines", top=False, right=False)
    plt.rc("axes.formatter", useoffset=False, limits=(-5, 7))
    plt.rc("xtick", color=GREY, labelcolor=INK, labelsize=9)
    plt.rc("ytick", color=GREY, labelcolor=INK, labelsize=9)
    plt.rc("grid", color=LIGHT_GREY, linewidth=0.8)
    plt.rc("lines", linewidth=1.8, markersize=5)
    plt.rc("patch", facecolor=BLUE)
    plt.rc("legend", frameon=False, fontsize=9)
    plt.rc("pdf", fonttype=42)  # journals ask for TrueType fonts
