"""Forest plots: several estimates and their intervals."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..inputs.pairing import Paired
from ..methods.equivalence import EquivalenceResult
from ..reports.outcomes import OutcomeComparison
from ..results.formatting import (
    format_exact,
    format_journal_p,
    format_level,
    format_range,
)
from ..results.result import GEOMETRIC_MEAN, Estimand, Result, WithInterval
from .axes import create_figure, draw_interval
from .labels import add_margin_labels, set_axis_labels, set_category_labels
from .layout import enable_layout
from .names import find_unit, get_quantity_label, get_sample_label
from .scales import NULL_STYLE, is_near, set_value_scale
from .style import COLOR_CYCLE, LIGHT_GREY
from .text import escape_math, use_minus_signs

Results = Sequence[Result] | Mapping[str, Result]

MAX_WIDTH_RATIO = 10  # between intervals that share an axis


def forest(
    table: pd.DataFrame | Results | OutcomeComparison,
    *,
    null: float | None = None,
    label: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the estimates and intervals of several results, one beneath another.

    ``table`` is a list of results, a dict of them by name, or the table of
    ``compare_methods``. Results that have no interval are left out. The axis is
    logarithmic if every result is on the log scale.

    Given ``compare_outcomes``, it also draws their null, and prints each estimate,
    interval and adjusted p-value. Outcomes on different scales get an axis each, and
    the first is returned.

    Examples
    --------
    >>> from companion import datasets, plots, t_test
    >>> sleep = datasets.sleep()
    >>> ax = plots.forest([t_test(sleep["drug_1"]), t_test(sleep["drug_2"])], null=0)
    """
    if isinstance(table, OutcomeComparison):
        return _draw_outcomes(table, null, label, ax)
    rows = table if isinstance(table, pd.DataFrame) else _tabulate_results(table)
    if "is_log" not in rows:
        has_logs = (rows["estimates"] == GEOMETRIC_MEAN).any()
        rows = rows.assign(is_log=bool(has_logs and not (rows["low"] < 0).any()))
    rows = rows.dropna(subset=["low", "high"])
    if rows.empty:
        raise ValueError("No result in `table` has an interval. Use plots.estimate.")
    if ax is None:
        ax = create_figure(0.9 + len(rows) * _get_row_height(rows.index)).add_subplot()
    _draw_rows(enable_layout(ax), rows, null, "Estimate" if label is None else label)
    if rows["estimates"].nunique() > 1:
        ax.legend(
            loc="lower right",
            bbox_to_anchor=(1, 1),
            ncols=3 if sum(map(len, set(rows["estimates"]))) <= 24 else 1,
            frameon=False,
            handlelength=1.4,
            handletextpad=0,
            columnspacing=0.5,
            borderpad=0,
        )
    return ax


def _get_row_height(names: Iterable[object], min_line_count: int = 1) -> float:
    """Return the height of a row in inches, at about 28 characters to a line."""
    line_count = max(math.ceil(len(str(name)) / 28) for name in names)
    return 0.15 + 0.17 * min(max(line_count, min_line_count), 5)


def _draw_rows(ax: Axes, rows: pd.DataFrame, null: float | None, label: str) -> None:
    is_log = bool(rows["is_log"].all()) and (null is None or null > 0)
    set_value_scale(ax, "x", is_log)
    groups = rows.assign(y=range(len(rows))).groupby("estimates", sort=False)
    styles = cycle(zip("osD^vP", COLOR_CYCLE, strict=True))
    for (quantity, group), (marker, color) in zip(groups, styles, strict=False):
        for y, low, center, high in group[["y", "low", "estimate", "high"]].to_numpy():
            draw_interval(ax, center, (low, high), y, color, is_vertical=False)
        name = escape_math(quantity)
        ax.plot(group["estimate"], group["y"], marker, color=color, ms=6, label=name)
    if null is not None:
        if is_near(null, rows[["low", "estimate", "high"]], is_log, min_fraction=0.1):
            ax.axvline(null, **NULL_STYLE)
        else:
            label = f"{label}; null {use_minus_signs(format_exact(null))} is off scale"
    ax.set_ylim(len(rows) - 0.4, -0.6)
    ax.tick_params("y", length=0)
    ax.spines[["left", "top", "right"]].set_visible(False)
    ax.grid(axis="x", color=LIGHT_GREY)
    ax.set_axisbelow(True)
    set_category_labels(ax, ax.yaxis, range(len(rows)), rows.index)
    set_axis_labels(ax, label, None)


def _tabulate_results(results: Results) -> pd.DataFrame:
    """Name each result by its key, or else by what distinguishes it from the others."""
    listed = list(results.values() if isinstance(results, Mapping) else results)
    if not listed or not all(isinstance(result, Result) for result in listed):
        raise ValueError(
            "`table` must be a list of results, a dict of them, or what "
            "compare_methods or compare_outcomes returns."
        )
    titles = [result.title for result in listed]
    names = [r.sample.name and get_sample_label(r.sample) for r in listed]
    if isinstance(results, Mapping):
        titles = list(results)
    elif len(set(names)) > 1 and all(names):
        both = [f"{name}: {title}" for name, title in zip(names, titles, strict=True)]
        titles = both if len(set(titles)) > 1 else list(map(str, names))
    levels = [getattr(result, "confidence_level", None) for result in listed]
    if len(set(levels) - {None}) > 1:
        pairs = zip(titles, levels, strict=True)
        titles = [f"{name} ({format_level(level or 0)})" for name, level in pairs]
    rows = [
        (r.quantity, r.sample.is_log, r.estimate, *getattr(r, "interval", [np.nan] * 2))
        for r in listed
    ]
    return pd.DataFrame(
        rows, titles, ["estimates", "is_log", "estimate", "low", "high"]
    )


def _draw_outcomes(
    comparison: OutcomeComparison,
    null: float | None,
    label: str | None,
    ax: Axes | None,
) -> Axes:
    results = list(comparison.results.values())
    rows = _tabulate_results(comparison.results)
    rows = rows.fillna({"low": rows["estimate"], "high": rows["estimate"]})
    nulls = [_get_null(result) if null is None else null for result in results]
    quantities = {get_quantity_label(result) for result in results}
    summaries = [
        _summarize_outcome(comparison, name, len(quantities) > 1)
        for name in comparison.results
    ]
    is_shared = len(set(nulls)) == 1 and _have_one_scale(comparison.results)
    if label is None:
        label = quantities.pop() if len(quantities) == 1 else "Estimate"
        kinds = {
            r.format_interval_name() for r in results if isinstance(r, WithInterval)
        }
        label += f" ({kinds.pop()})" if len(kinds) == 1 else ""
    if ax is None:
        height = _get_row_height(rows.index, max(s.count("\n") + 1 for s in summaries))
        height += 0 if is_shared else 0.3
        ax = create_figure(0.7 + len(rows) * height).add_subplot()
    if is_shared:
        _draw_rows(enable_layout(ax), rows, nulls[0], label)
        add_margin_labels(ax, enumerate(summaries))
        return ax
    for index, panel in enumerate(_stack_axes(enable_layout(ax), len(rows))):
        is_last = index == len(rows) - 1
        _draw_rows(panel, rows.iloc[[index]], nulls[index], label if is_last else "")
        _center_on_null(panel, nulls[index])
        add_margin_labels(panel, [(0, summaries[index])])
    return ax


def _get_null(result: Result) -> float | None:
    """Return the null that was tested, or else no difference within pairs."""
    null = getattr(result, "null", None)
    is_default = null is None and isinstance(result.sample, Paired)
    return result.sample.check_null(None) if is_default else null


def _have_one_scale(results: Mapping[str, Result]) -> bool:
    """Return whether the outcomes have one kind of scale and unit, and like widths."""
    kinds = {
        (result.sample.is_log, result.estimand is Estimand.PROPORTION)
        for result in results.values()
    }
    units = {find_unit(str(name)) for name in results} - {""}
    widths = [
        np.ptp(result.sample.transform_values(np.array(result.interval)))
        for result in results.values()
        if isinstance(result, WithInterval)
    ]
    widths = [width for width in widths if 0 < width < math.inf] or [1]
    is_comparable = max(widths) <= MAX_WIDTH_RATIO * min(widths)
    return len(kinds) == 1 and len(units) <= 1 and is_comparable


def _summarize_outcome(
    comparison: OutcomeComparison, name: str, show_quantity: bool
) -> str:
    result = comparison.results[name]
    center, *ends = result.format_numbers()
    lines = [get_quantity_label(result)] if show_quantity else []
    lines.append(f"{center} ({format_range(*ends)})" if ends else center)
    if isinstance(result, EquivalenceResult):
        bounds = np.where(
            np.equal(result.bounds, result.limits), [-np.inf, np.inf], result.bounds
        )
        lines.append(f"bounds {format_range(*map(format_exact, bounds.tolist()))}")
    if name in comparison.adjusted_pvalues:
        pvalue = format_journal_p(comparison.adjusted_pvalues[name], comparison.alpha)
        lines.append(f"adjusted {pvalue}" if comparison.adjustment else pvalue)
    return use_minus_signs("\n".join(lines))


def _stack_axes(ax: Axes, count: int) -> list[Axes]:
    """Divide the cell of ``ax`` into ``count`` rows, of which ``ax`` is the first."""
    if (spec := ax.get_subplotspec()) is None:
        raise ValueError(
            "Outcomes on different scales need a panel each: "
            "pass an Axes made by plt.subplots."
        )
    grid = spec.subgridspec(count, 1)
    ax.set_subplotspec(grid[0])
    return [ax, *(ax.figure.add_subplot(grid[row]) for row in range(1, count))]


def _center_on_null(ax: Axes, null: float | None) -> None:
    """Make the x limits symmetric about ``null``, so that stacked null lines align."""
    low, high = ax.get_xlim()
    if null is None or not low <= null <= high:
        return
    if ax.get_xscale() == "log":
        ratio = max(null / low, high / null)
        ax.set_xlim(null / ratio, null * ratio)
    else:
        distance = max(null - low, high - null)
        ax.set_xlim(null - distance, null + distance)
