"""The data beside their estimate: the figure for a paper."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ..inputs.floats import Floats
from ..inputs.option_checks import check_level
from ..inputs.pairing import Paired
from ..inputs.sample import Data, Sample, as_sample
from ..methods.mean import estimate_mean
from ..methods.proportion_estimate import ProportionEstimate
from ..reports.outcomes import OutcomeComparison
from ..results.formatting import format_exact, format_number, format_range
from ..results.result import Result, WithInterval
from ..strings import format_count
from .axes import draw_interval, get_or_create_axes
from .labels import add_margin_labels, set_axis_labels, set_category_labels
from .layout import enable_layout
from .legends import add_bottom_legend
from .names import get_pair_labels, get_sample_label
from .points import draw_pair_lines, draw_swarm
from .scales import NULL_STYLE, draw_reference_line, is_near, set_value_scale
from .style import BLUE, INK, SKY
from .text import use_minus_signs

MAX_LEGEND_LINE_LENGTH = 24
_TICK_LABELS = {
    "geometric mean": "Geom. mean",
    "pseudomedian": "Pseudo-\nmedian",
}


def estimate(
    x: Data | Result,
    *,
    null: float | None = None,
    label: str | None = None,
    confidence_level: float | None = None,
    legend: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw the data beside an estimate and its interval: the figure for a paper.

    Given a result, it draws that result's interval, and its null or equivalence bounds
    if it has any. Given data, it draws their t interval, at 95% unless
    ``confidence_level`` is set. A null or bound so far away that it would flatten the
    data is marked as off scale.

    For pairs, ``ax`` shows both conditions, and gives half of its room to a panel of
    the differences. Words that two long column names share move to the axis label;
    names that are still long become A and B, with a key. The figure is legible down to
    one journal column, 3.4 inches.

    Examples
    --------
    >>> from companion import datasets, plots, sign_test
    >>> ax = plots.estimate(sign_test(datasets.darwin()["difference"]))
    >>> ax.figure.set_size_inches(3.4, 3)
    """
    result = _get_result(x, confidence_level)
    sample, is_yes_no = result.sample, isinstance(result, ProportionEstimate)
    null = getattr(result, "null", None) if null is None else null
    has_null = null is not None
    if has_null or isinstance(sample, Paired):  # pairs always mark a zero difference
        null = sample.check_null(null)
    ax = panel = frame = enable_layout(get_or_create_axes(ax))
    name, key = get_sample_label(sample, label), list[str]()
    if isinstance(sample, Paired):
        panel, frame = _split_axes(ax)
        measurement, name, conditions, key = get_pair_labels(sample, label)
        if is_yes_no:
            _draw_proportion_bars(ax, result)
            if label is None:
                measurement = _format_proportion_label(
                    get_pair_labels(sample, default="").measurement
                )
            name = " − ".join(conditions)
        else:
            draw_pair_lines(ax, sample, sample.check_null(null))
            ax.set_xlim(-0.3, 1.3)
        set_category_labels(ax, ax.xaxis, [0, 1], conditions[::-1])
        _format_value_axis(ax, measurement, sample)
    elif is_yes_no and label is None:
        name = _format_proportion_label(sample.name)
    _format_value_axis(panel, name, sample)

    ends = np.array([result.estimate, *getattr(result, "interval", ())])
    data = np.r_[sample.inverse_transform_values(sample.values), ends]
    data = np.r_[0.0, ends] if is_yes_no else data
    references, margin_labels = _draw_references(panel, result, null, has_null, data)
    ticks = {1: _TICK_LABELS.get(result.quantity, result.quantity.capitalize())}
    if sample.values.size and not is_yes_no:
        marks = sample.transform_values(np.r_[ends, references])
        ticks[0] = draw_swarm(panel, sample, null, marks)
    elif is_yes_no and not sample.is_paired:
        ticks[1] = f"{round(result.estimate * result.n):,} of {result.n:,}"
        # Show the whole scale, unless that would flatten a rare outcome's interval.
        top = 1 if ends.max() > 0.25 else data.max()
        panel.update_datalim([(1, 0), (1, top)])
    elif is_yes_no:
        ticks[1] = format_count(result.n, "pair")
    panel.set_xlim(min(ticks) - (0.7 if 0 in ticks else 0.5), 1.5)
    set_category_labels(panel, panel.xaxis, ticks, ticks.values())
    _draw_estimate(panel, result)
    if margin_labels:
        add_margin_labels(panel, margin_labels)
    entries = list(zip(*panel.get_legend_handles_labels(), strict=True))
    add_bottom_legend(frame, [ax, panel], entries if legend else [], key)
    return ax


def _get_result(x: Data | Result, level: float | None) -> Result:
    if isinstance(x, Result):
        if level is not None:
            raise ValueError("Set confidence_level in the method, not in its figure.")
        return x
    if isinstance(x, OutcomeComparison):
        raise ValueError("`x` has several outcomes. Draw them with plots.forest(x).")
    level = check_level(0.95 if level is None else level)
    sample = as_sample(x, min_size=1, must_vary=False)
    if sample.varies:
        return estimate_mean(sample, confidence_level=level)
    return Result(sample=sample, estimate=sample.inverse_transform_values(sample.mean))


def _split_axes(ax: Axes) -> tuple[Axes, Axes]:
    """Shrink ``ax`` to the left half; return the right half and a frame of both."""
    spec = ax.get_subplotspec()
    if spec is None:
        raise ValueError("Pairs need two panels: pass an Axes made by plt.subplots.")
    halves = spec.subgridspec(1, 2)
    ax.set_subplotspec(halves[0])
    panel, frame = ax.figure.add_subplot(halves[1]), ax.figure.add_subplot(halves[:])
    frame.set_axis_off()
    return panel, frame


def _format_value_axis(ax: Axes, name: str, sample: Sample) -> None:
    set_axis_labels(ax, None, name)
    set_value_scale(ax, "y", sample.is_log)
    if not sample.is_log:
        ax.locator_params("y", nbins=6)  # the same ticks at every figure size


def _format_proportion_label(name: str | None) -> str:
    return f"Proportion yes for {name.strip()}" if name else "Proportion yes"


def _draw_proportion_bars(ax: Axes, result: Any) -> None:
    proportions = result.second_proportion, result.first_proportion
    bars = ax.bar([0, 1], proportions, 0.6, color=SKY)
    labels = [f"{format_number(100 * proportion, 10)}%" for proportion in proportions]
    ax.bar_label(bars, labels, padding=2, fontsize="small")
    ax.set(xlim=(-0.5, 1.5), ylim=(0, 1.12))  # with room for a label above 100%


def _draw_references(
    ax: Axes, result: Result, null: float | None, has_null: bool, data: Floats
) -> tuple[list[float], list[tuple[float, str]]]:
    """Draw the null and bounds; return the values in view, and margin labels."""
    is_log, labels = result.sample.is_log, []
    in_view: list[float] = []
    bounds = getattr(result, "bounds", ())
    finite_bounds = [
        b for b in bounds if np.isfinite(result.sample.transform_values(b))
    ]
    for bound in finite_bounds:
        if is_near(bound, np.r_[data, in_view], is_log, min_fraction=0.15):
            in_view.append(bound)
        draw_reference_line(ax, bound, bound in in_view, color=BLUE, lw=0.8, zorder=0.9)
        labels.append((bound, f"Bound\n{format_exact(bound)}"))
    if null is not None:
        # A ratio is read against 1, so that stays in view from further away.
        min_fraction = 0.1 if result.sample.is_ratio else 0.25
        if is_near(null, np.r_[data, in_view], is_log, min_fraction):
            in_view.append(null)
        draw_reference_line(ax, null, null in in_view, **NULL_STYLE)
        if null not in in_view and has_null:
            labels.append((null, f"Null {format_exact(null)}"))
    if bounds:
        _shade_bounds(ax, bounds, result.sample.transform_values(data), result.sample)
    return in_view, [(y, use_minus_signs(text)) for y, text in labels]


def _shade_bounds(
    ax: Axes, bounds: Sequence[float], data: Floats, sample: Sample
) -> None:
    """Shade between the bounds, without extending the y limits."""
    ends, finite = sample.transform_values(np.array(bounds)), data[np.isfinite(data)]
    name = "Equivalence bounds" if np.isfinite(ends).all() else "Non-inferiority region"
    padding = 10 * np.ptp(finite)  # past any default y limit
    low, high = sample.inverse_transform_values(
        ends.clip(finite.min() - padding, finite.max() + padding)
    )
    style: dict[str, Any] = {"color": SKY, "alpha": 0.2, "lw": 0, "zorder": 0}
    transform = ax.get_yaxis_transform()
    ax.add_artist(Rectangle((0, low), 1, high - low, transform=transform, **style))
    ax.plot([], [], "s", color=SKY, alpha=0.4, mec=BLUE, ms=7, label=name)


def _draw_estimate(ax: Axes, result: Result) -> None:
    center, *ends = result.format_numbers()
    label = fill(f"{result.quantity.capitalize()} {center}", 32)
    if isinstance(result, WithInterval):
        draw_interval(ax, result.estimate, result.interval, 1)
        name, limits = result.format_interval_name(), format_range(*ends)
        separator = " " if len(name + limits) < MAX_LEGEND_LINE_LENGTH else "\n"
        label += f"\n{fill(name, MAX_LEGEND_LINE_LENGTH)}{separator}{limits}"
    ax.plot(1, result.estimate, "D", c=INK, mew=0, ms=6, label=use_minus_signs(label))
