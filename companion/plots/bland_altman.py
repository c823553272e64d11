"""The Bland-Altman plot."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..inputs.floats import Floats
from ..inputs.pairing import Paired
from ..methods.agreement import AgreementResult, estimate_agreement
from ..results.result import Result, get_mean_name
from .axes import get_or_create_axes, select_downsample_indices
from .labels import add_margin_labels, set_axis_labels
from .layout import enable_layout
from .legends import add_bottom_legend
from .names import get_pair_labels
from .scales import is_near, set_value_scale
from .style import BLUE, GREY, INK, RED, SKY
from .text import use_minus_signs


def agreement(
    x: Paired | AgreementResult, *, label: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw Bland and Altman's plot: each pair's difference against its mean.

    ``x`` is pairs, or their ``estimate_agreement``. Lines mark the bias and the limits
    of agreement, each with its confidence interval shaded and in parentheses, and any
    trend that the result reports. A dot's area counts the pairs that coincide. If the
    points fan out to the right, give ``log_scale`` of the pairs.

    With replicates, the dots are subjects' means and the limits are for single
    readings, so the dots scatter less widely than the limits suggest.

    Examples
    --------
    >>> from companion import paired, plots
    >>> ax = plots.agreement(paired([121, 135, 142, 118], [119, 136, 138, 117]))
    """
    if isinstance(x, Result) and not isinstance(x, AgreementResult):
        raise ValueError(
            f"`x` must be pairs or their estimate_agreement; got {x.title!r}. "
            "Call plots.agreement(pairs), or draw this result with plots.estimate."
        )
    result = estimate_agreement(x) if isinstance(x, Paired) else x
    if not isinstance(pairs := getattr(result, "sample", None), Paired):
        raise ValueError("agreement needs pairs, as from paired(first, second).")
    ax = enable_layout(get_or_create_axes(ax))
    labels = get_pair_labels(pairs, label, default="the two methods")
    set_value_scale(ax, "x", pairs.is_log)
    set_value_scale(ax, "y", pairs.is_log)
    means = pairs.transform_values(pairs.first) - pairs.values / 2
    _draw_points(ax, pairs, means)
    ax.set_ymargin(0.03)
    _draw_limits(ax, result)
    if result.has_trend and result.slope is not None:
        ends = np.array([means.min(), means.max()])
        fitted = pairs.mean + result.slope * (ends - means.mean())
        ax.plot(
            pairs.inverse_transform_values(ends),
            pairs.inverse_transform_values(fitted),
            ":",
            c=RED,
            label="Trend",
        )
    x_label = f"{get_mean_name(pairs).capitalize()} of {labels.measurement}"
    set_axis_labels(ax, x_label, labels.difference)
    entries = list(zip(*ax.get_legend_handles_labels(), strict=True))
    add_bottom_legend(ax, [ax], entries, labels.key)
    return ax


def _draw_limits(ax: Axes, result: AgreementResult) -> None:
    """Draw and label the bias and both limits, with their confidence intervals."""
    names = "bias", "lower limit", "upper limit"
    levels = result.estimate, *result.interval
    intervals = (
        result.bias_interval,
        result.lower_limit_interval,
        result.upper_limit_interval,
    )
    styles = ("-", SKY), ("--", GREY), ("--", GREY)
    rows, ci_name, labels = result.format_rows(), result.format_interval_name("CI"), []
    for name, level, text, interval, (linestyle, color) in zip(
        names, levels, result.format_numbers(), intervals, styles, strict=True
    ):
        line = ax.axhline(level, color=INK, linestyle=linestyle, linewidth=1)
        band = ax.axhspan(*interval, color=color, alpha=0.2, lw=0, zorder=0)
        text = f"{name.capitalize()} {text}\n({rows[f'{ci_name} of {name}']})"
        labels.append((level, use_minus_signs(text)))
    line.set_label(result.format_interval_name())
    band.set_label(ci_name)
    no_difference = result.sample.check_null(None)
    if is_near(no_difference, intervals, result.sample.is_log):
        ax.axhline(no_difference, color=GREY, linewidth=0.5, zorder=0.9)
    add_margin_labels(ax, labels)


def _draw_points(ax: Axes, pairs: Paired, means: Floats) -> None:
    """Draw each distinct pair, with an area proportional to its count."""
    indices = np.union1d(*map(select_downsample_indices, (means, pairs.values)))
    points = pairs.inverse_transform_values(
        np.column_stack([means, pairs.values])[indices]
    )
    distinct, counts = np.unique(points, axis=0, return_counts=True)
    style: dict[str, Any] = {"c": BLUE, "alpha": 0.7, "linewidths": 0, "zorder": 2.5}
    if pairs.trials is not None and pairs.trials.max() > 1:
        style["label"] = "Subjects' means"
    ax.scatter(distinct[:, 0], distinct[:, 1], 16 * counts, **style)
