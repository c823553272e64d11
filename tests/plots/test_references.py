"""Nulls, bounds, limits of agreement and ticks are where the results put them."""

import math

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from companion import (
    compare_outcomes,
    compute_bayes_factor,
    equivalence_test,
    estimate_agreement,
    estimate_mean,
    estimate_proportion,
    grid_posterior,
    likelihood_test,
    log_scale,
    paired,
    plots,
    proportion_test,
    sign_flip_test,
    t_test,
)
from companion.plots.scales import set_value_scale, space_x_ticks

pytestmark = pytest.mark.filterwarnings("error")

SLEEP = np.array([1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4])
BASELINE = np.array([6.0, 5, 8, 7, 6, 9, 5, 7, 5, 8])
PAIRS = paired(BASELINE + SLEEP, BASELINE)
HBA1C = [5.1, 5.6, 6.2, 5.9, 6.4, 5.2]


def get_horizontal_levels(ax):
    transform = ax.get_yaxis_transform()
    lines = [line for line in ax.lines if line.get_transform() is transform]
    return [line.get_ydata()[0] for line in lines]


def get_margin_labels(ax):
    return [text.get_text() for text in ax.texts if text.get_text()]


def get_legend_text(ax):
    texts = ax.figure.axes[-1].get_legend().get_texts()
    return " ".join(text.get_text() for text in texts)


def get_visible_ticks(axis):
    low, high = sorted(axis.get_view_interval())
    return [tick for tick in axis.get_majorticklocs() if low <= tick <= high]


@pytest.mark.parametrize(
    ("x", "expected"),
    [
        (HBA1C, [5.179348, 6.287319]),
        (estimate_mean(HBA1C), [5.179348, 6.287319]),
        (estimate_proportion(9, n=10), [0.595850, 0.982124]),
    ],
)
def test_estimate_without_hypothesis_has_no_null_line(x, expected):
    ax = plots.estimate(x)
    assert get_horizontal_levels(ax) == get_margin_labels(ax) == []
    assert ax.lines[-2].get_ydata() == approx(expected, abs=1e-6)


@pytest.mark.parametrize("method", [estimate_proportion, proportion_test])
@pytest.mark.parametrize(
    "x", [[[36, 12], [2, 0]], paired([1] * 48 + [0] * 2, [1] * 36 + [0] * 12 + [1] * 2)]
)
def test_paired_yes_no_shows_difference_in_proportions(method, x):
    bars, panel, _ = plots.estimate(method(x)).figure.axes
    assert [bar.get_height() for bar in bars.patches] == [0.76, 0.96]
    assert get_horizontal_levels(panel) == [0]
    assert panel.lines[-2].get_ydata() == approx([0.056930, 0.340428], abs=1e-6)
    assert "Difference in proportions 0.2" in get_legend_text(panel)


@pytest.mark.parametrize(("null", "arrow"), [(0, "↓"), (1000, "↑")])
def test_far_null_is_labelled_and_does_not_flatten_data(null, arrow):
    ax = plots.estimate(t_test(HBA1C, null))
    assert np.ptp(HBA1C) > 0.8 * np.ptp(ax.get_ylim())
    assert get_margin_labels(ax) == [f"Null {null}\n{arrow} off scale"]
    ax.set_ylim(-1, 1001)
    ax.figure.draw_without_rendering()
    assert get_horizontal_levels(ax) == [null]
    assert get_margin_labels(ax) == [f"Null {null}"]


def test_pairs_without_hypothesis_label_no_null():
    figure = plots.estimate(
        estimate_mean(paired(BASELINE + SLEEP + 90, BASELINE))
    ).figure
    assert figure.axes[1].get_ylim()[0] > 80 and get_margin_labels(figure.axes[1]) == []


def test_one_sided_outcome_has_room_for_its_arrow_and_states_its_bound():
    result = equivalence_test(SLEEP, -1, math.inf)
    ax = plots.forest(compare_outcomes({"sleep": result}))
    assert ax.get_xlim()[1] > 2 * result.estimate - result.interval.low
    assert "bounds −1 or more" in get_margin_labels(ax)[0]


def test_far_null_does_not_flatten_forest():
    ax = plots.forest([t_test(SLEEP + 100)], null=0)
    assert ax.get_xlim()[0] > 100
    assert ax.get_xlabel() == "Estimate; null 0 is off scale"


def test_near_null_is_in_view():
    ax = plots.estimate(compute_bayes_factor(SLEEP, -1))
    assert ax.get_ylim()[0] < -1 and get_horizontal_levels(ax) == [-1]
    assert ax.lines[-2].get_ydata() == approx([0.700114, 2.459886], abs=1e-6)


@pytest.mark.parametrize("method", ["exact", "asymptotic"])
def test_likelihood_plots_show_the_results_interval(method):
    result = likelihood_test([1.2, 2.9, 0.1, 3.8, 0.2], method=method)
    assert tuple(plots.estimate(result).lines[-2].get_ydata()) == result.interval
    assert tuple(plots.forest([result]).lines[0].get_xdata()) == result.interval


@pytest.mark.parametrize(
    ("x", "bounds", "expected"),
    [
        (SLEEP, (-1, 3), ["Bound\n−1", "Bound\n3"]),
        (SLEEP, (-900, 3), ["Bound\n−900\n↓ off scale", "Bound\n3"]),
        (SLEEP, (-1, math.inf), ["Bound\n−1"]),
        (log_scale(SLEEP + 1), (-math.inf, 4), ["Bound\n4"]),
    ],
)
def test_finite_bounds_are_labelled_and_region_is_shaded(x, bounds, expected):
    ax = plots.estimate(equivalence_test(x, *bounds))
    assert get_margin_labels(ax) == expected
    assert ("Equivalence" if len(expected) == 2 else "Non-inf") in get_legend_text(ax)
    low, high = ax.get_ylim()
    assert high - low < 7
    shaded = ax.patches[0].get_bbox().intervaly
    assert np.clip(shaded, low, high) == approx(np.clip(bounds, low, high))


@pytest.mark.parametrize("x", [PAIRS, estimate_agreement(PAIRS)])
def test_agreement_lines_are_labelled_bland_altman_limits(x):
    ax = plots.agreement(x)
    assert get_horizontal_levels(ax) == approx([1.58, -0.831, 3.991, 0], abs=1e-3)
    lower, bias, upper = get_margin_labels(ax)
    assert lower.startswith("Lower limit −0.83\n(") and "Upper limit 3.99\n(" in upper
    assert bias == "Bias 1.58\n(0.70 to 2.46)"
    assert "Trend" not in get_legend_text(ax)
    bands = [
        (band.get_transform() - ax.get_yaxis_transform()).transform_path(
            band.get_path()
        )
        for band in ax.patches
    ]
    extents = np.array([band.get_extents().intervaly for band in bands])
    assert extents[0] == approx([0.700114, 2.459886], abs=1e-6)
    assert extents[1:].mean(axis=1) == approx([-0.831, 3.991], abs=1e-3)


def test_agreement_trend_is_the_least_squares_line():
    first = 1.5 * BASELINE + SLEEP / 10
    x, y = plots.agreement(paired(first, BASELINE)).lines[-1].get_data()
    fit = stats.linregress((first + BASELINE) / 2, first - BASELINE)
    assert y == approx(fit.intercept + fit.slope * x)


def test_outcomes_on_one_scale_share_an_axis_and_show_adjusted_pvalues():
    results = {"a": t_test(SLEEP), "b": t_test(SLEEP - 1), "c": sign_flip_test(-SLEEP)}
    ax = plots.forest(compare_outcomes(results, adjustment="bonferroni"))
    assert ax.figure.axes == [ax]
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["a", "b", "c"]
    assert ax.lines[-1].get_xdata() == [0, 0]
    first, _, third = get_margin_labels(ax)
    assert first == "1.58 (0.70 to 2.46)\nadjusted p = 0.008"  # 3 * R's 0.002833
    assert third == "−1.58\nadjusted p = 0.012"  # 3 * 4 / 1024


@pytest.mark.parametrize(
    "results",
    [
        {"a": t_test(SLEEP), "b": t_test(log_scale(PAIRS))},
        {"a": t_test(SLEEP), "b": t_test(100 * SLEEP)},
        {"a": t_test(SLEEP), "b": t_test(SLEEP, 1)},
        {"a (h)": t_test(SLEEP), "b (kg)": t_test(SLEEP)},
    ],
)
def test_outcomes_on_different_scales_have_own_axes_with_aligned_nulls(results):
    axes = plots.forest(compare_outcomes(results)).figure.axes
    for ax, result in zip(axes, results.values(), strict=True):
        assert tuple(ax.lines[0].get_xdata()) == result.interval
        position = (ax.transData - ax.transAxes).transform((result.null, 0))
        assert position[0] == approx(0.5)


def test_log_posterior_is_in_original_units_with_area_on_log_axis():
    result = grid_posterior(log_scale(PAIRS), stats.norm(0, 0.5))
    ax = plots.posterior(result)
    x, y = ax.collections[0].get_paths()[0].vertices.T
    assert (x.min(), x.max()) == approx(result.interval)
    assert abs(np.trapezoid(y, np.log(x))) == approx(0.95, abs=1e-3)
    assert ax.get_xscale() == "log" and 1 in get_visible_ticks(ax.xaxis)


@pytest.mark.parametrize("factor", [0.7, 2])
def test_ratio_plots_have_tick_at_one(factor):
    pairs = log_scale(paired(factor * (BASELINE + SLEEP), BASELINE))
    assert 1 in get_visible_ticks(plots.estimate(pairs).figure.axes[1].yaxis)
    assert 1 in get_visible_ticks(plots.agreement(pairs).yaxis)
    table = pd.DataFrame({"estimates": "geometric mean", "estimate": [factor]})
    forest = plots.forest(table.assign(low=factor / 1.2, high=factor * 1.2), null=1)
    assert forest.get_xscale() == "log" and 1 in get_visible_ticks(forest.xaxis)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.floats(-4, 1.5), st.floats(-4, 1.5), st.booleans())
def test_ratio_ticks_are_round_and_include_one_at_any_range(below, above, has_one):
    low, high = 10.0 ** -(10**below), 10.0 ** (10**above)
    _, ax = plt.subplots()
    set_value_scale(ax, "y", is_log=True)
    ax.set_ylim(np.multiply([low, high], 1 if has_one else 37.3 / low))
    ticks = get_visible_ticks(ax.yaxis)
    plt.close(ax.figure)
    assert 2 <= len(ticks) <= 8 and (1 in ticks) == has_one
    assert ticks == approx([float(f"{tick:.6g}") for tick in ticks], rel=1e-12)


def test_wide_x_tick_labels_are_thinned():
    figure, ax = plt.subplots(figsize=(3.4, 3))
    ax.set_xlim(-102_000, -100_000)
    space_x_ticks(ax)
    figure.draw_without_rendering()
    assert get_visible_ticks(ax.xaxis) == [-102_000, -101_000, -100_000]
