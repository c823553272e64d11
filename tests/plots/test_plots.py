import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from scipy.spatial import distance

from companion import (
    compare_outcomes,
    datasets,
    estimate_agreement,
    grid_posterior,
    paired,
    plots,
    prediction_interval,
    sample_posterior,
    sign_flip_test,
    sign_test,
    t_test,
)
from companion.plots.axes import select_downsample_indices

pytestmark = pytest.mark.filterwarnings("error")

SLEEP = datasets.sleep()
PAIRS = paired(SLEEP["drug_2"], SLEEP["drug_1"])
DARWIN = datasets.darwin()["difference"]
SAMPLE_PLOTS = [
    plots.boxes,
    plots.histogram,
    plots.smooth_density,
    plots.quantiles,
    plots.ecdf,
    plots.estimate,
]
METHODS = pd.DataFrame(
    {
        "estimates": ["mean", "mean", "median"],
        "estimate": [2, 2, 3],
        "low": [1, None, 0.5],
        "high": [3, None, 4],
    },
    index=["t", "sign flips", "sign test"],
)


def get_legend_labels(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def get_bar_heights(ax):
    return [bar.get_height() for bar in ax.patches]


def get_x_extent(area):
    x = area.get_paths()[0].vertices[:, 0]
    return x.min(), x.max()


def compute_area(area):
    x, y = area.get_paths()[0].vertices.T
    return abs(np.trapezoid(y, x))


def test_only_use_style_changes_matplotlibs_settings():
    script = """
import matplotlib.pyplot as plt
plt.switch_backend("agg")
before = dict(plt.rcParams)
from companion import plots
plots.checks([1, 2, 4]), plots.estimate([1, 2, 4])
assert dict(plt.rcParams) == before
plots.use_style()
assert plt.subplots()[1].plot([1])[0].get_color() == plots.BLUE
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("plot", SAMPLE_PLOTS)
@pytest.mark.parametrize(
    "x",
    [[3], [0, 0], [1, None, 4], [1] * 9 + [2], DARWIN * 1e-200, DARWIN / 8 + 1e9],
    ids=["one", "constant", "missing", "tied", "minute", "offset"],
)
def test_degenerate_samples_are_drawn_within_view(plot, x):
    _, ax = plt.subplots()
    assert plot(x, ax=ax) is ax
    is_vertical = plot in (plots.boxes, plots.quantiles, plots.estimate)
    low, high = ax.get_ylim() if is_vertical else ax.get_xlim()
    assert low <= pd.Series(x).min() <= pd.Series(x).max() <= high


@pytest.mark.parametrize("plot", [*SAMPLE_PLOTS, plots.checks])
def test_bad_data_is_refused_before_a_figure_opens(plot):
    with pytest.raises(ValueError, match="'absent'"):
        plot([1, "absent", 3])
    assert not plt.get_fignums()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plots.estimate(DARWIN, confidence_level=95), "write 0.95"),
        (lambda: plots.estimate(PAIRS, ax=plt.axes((0, 0, 1, 1))), "two panels"),
        (lambda: plots.histogram(DARWIN, bins=[3, 2]), "increasing"),
        (lambda: plots.histogram(DARWIN, bins=10**9), "1 to 1,000"),
        (lambda: plots.histogram(DARWIN, bins=range(10**30)), "1 to 1,000"),
        (lambda: plots.boxes(DARWIN, by=["a", "b"]), "row for row"),
        (lambda: plots.boxes(DARWIN, by=DARWIN[::-1]), "row for row"),
        (lambda: plots.boxes(range(61), by=range(61)), "limit is 60"),
        (lambda: plots.checks(DARWIN, axes=plt.subplots(2)[1]), "four Axes"),
        (lambda: plots.estimate(t_test(DARWIN), confidence_level=0.9), "in the method"),
        (lambda: plots.agreement(DARWIN), "needs pairs"),
        (lambda: plots.agreement(prediction_interval(PAIRS)), r"agreement\(pairs\)"),
        (lambda: plots.agreement(estimate_agreement(DARWIN)), "needs pairs"),
        (lambda: plots.forest([sign_flip_test(DARWIN)]), "has an interval"),
        (lambda: plots.estimate(compare_outcomes({"a": t_test(DARWIN)})), "forest"),
        (lambda: plots.forest([DARWIN]), "list of results"),
        (lambda: plots.shade(stats.norm(), 2, 1), "low end first"),
        (lambda: plots.intervals([2], [1], 0), "in order"),
        (lambda: plots.trace(np.zeros((2, 2, 2))), "row of draws"),
    ],
)
def test_invalid_options_raise(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_labels_come_from_the_caller_or_else_the_data():
    assert plots.ecdf(DARWIN).get_xlabel() == "difference"
    assert plots.ecdf(DARWIN, label="").get_xlabel() == ""
    assert plots.checks(PAIRS)[0, 0].get_xlabel() == "drug_2 − drug_1"


def test_bins_are_closed_on_the_right_in_any_unit():
    x, edges = np.array([135, 140, 145, 145, 165, 170, 171]), np.arange(135, 180, 5)
    counts = [2, 2, 0, 0, 0, 1, 1, 1]  # R's hist()
    assert get_bar_heights(plots.histogram(x, bins=edges)) == counts
    in_metres = plots.histogram(x * 0.01, bins=edges / 100, density=True)
    assert get_bar_heights(in_metres) == approx(np.divide(counts, 7 * 0.05))


def test_values_outside_the_bins_are_marked_and_counted():
    ax = plots.histogram([-9, 0.5, 1.5, 9], bins=[0, 1, 2], density=True)
    assert get_bar_heights(ax) == [0.25, 0.25]
    assert ax.lines[0].get_xdata().tolist() == [-9, 9]


def test_small_integers_have_one_bin_each():
    assert get_bar_heights(plots.histogram([1, 1, 2, 4])) == [2, 1, 0, 1]


def test_boxes_keep_group_order_and_every_group():
    ax = plots.boxes([10, 1, 3, None, 20, 7], by=["b", "a", "a", "c", "b", None])
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["a", "b", "(missing)"]
    medians = [
        line.get_ydata()[0] for line in ax.lines if line.get_color() == plots.INK
    ]
    assert medians == [2, 15, 7]


def test_the_smooth_density_is_a_kernel_estimate():
    x, density = plots.smooth_density(DARWIN).lines[0].get_data()
    bandwidth = 0.9 * stats.iqr(DARWIN) / 1.34 * 15**-0.2  # R's bw.nrd0
    exact = stats.norm.pdf(x[:, None], DARWIN, bandwidth).mean(axis=1)
    assert density == approx(exact, abs=exact.max() / 200)


def test_normal_values_lie_on_the_quantile_line():
    x = stats.norm(10, 2).ppf((np.arange(501) + 0.5) / 501)
    for line in plots.quantiles(x[::-1]).lines:
        assert line.get_ydata() == approx(10 + 2 * line.get_xdata(), abs=0.03)


def test_the_ecdf_counts_ties():
    steps = plots.ecdf([2, 1, 2, 5]).lines[0].get_xydata()[1:-1]
    assert steps.tolist() == [[1, 0.25], [2, 0.75], [5, 1]]


def test_shading_has_the_tails_area_and_ends_with_the_curve():
    ax = plots.curve(stats.t(9), span=(-12, 12))
    plots.shade(stats.t(9), -np.inf, -1.5, ax=ax)
    plots.shade(stats.t(9), 1.5, np.inf, ax=ax)
    assert [get_x_extent(area) for area in ax.collections] == [(-12, -1.5), (1.5, 12)]
    assert sum(map(compute_area, ax.collections)) == approx(0.1678507, abs=1e-4)  # R
    assert ax.get_ylim()[0] == 0


def test_stem_heights_equal_densities():
    stems = plots.densities_at([1, 0], stats.norm()).collections[0].get_segments()
    expected = [[[0, 0], [0, 0.3989423]], [[1, 0], [1, 0.2419707]]]
    np.testing.assert_allclose(stems, expected, atol=1e-7)


def test_paired_estimate_draws_each_pair_and_t_interval():
    lines, differences, frame = plots.estimate(PAIRS, label="Sleep (h)").figure.axes
    drawn = {tuple(line.get_ydata()): line.get_linestyle() for line in lines.lines}
    pairs = zip(SLEEP["drug_1"], SLEEP["drug_2"], strict=True)
    assert drawn == {(a, b): "-" if b > a else ":" for a, b in pairs}
    assert differences.get_ylabel() == "drug_2 − drug_1 (h)"
    assert get_legend_labels(frame)[:2] == ["9 above 0", "1 at 0"]
    interval, mean = (line.get_ydata() for line in differences.lines[-2:])
    assert [*interval, *mean] == approx([0.700114, 2.459886, 1.58], abs=1e-6)


def test_tie_with_null_is_drawn_at_null_despite_rounding():
    pairs = paired([37.1, 36.7, 38.5], [37.0, 36.6, 38.2])
    ax = plots.estimate(pairs, null=0.1).figure.axes[-1]
    assert get_legend_labels(ax)[:2] == ["1 above 0.1", "2 at 0.1"]


def test_jitter_depends_on_the_values_alone():
    first, second = (plots.estimate(x).lines[0] for x in (DARWIN, DARWIN[::-1]))
    assert first.get_xydata() == approx(second.get_xydata())


def test_tied_values_and_pairs_do_not_overlap():
    ratings = [3] * 12 + [4] * 7 + [5]
    assert len({*map(tuple, plots.estimate(ratings).lines[0].get_xydata())}) == 20
    lines = plots.estimate(paired(ratings, [3] * 20)).lines
    assert len({line.get_xydata().tobytes() for line in lines}) == 20


def test_a_result_is_drawn_with_its_own_interval_and_null():
    ax = plots.estimate(sign_test(DARWIN, 5, confidence_level=0.9))
    assert get_legend_labels(ax)[2:] == [
        "Median 24",
        "90% CI 8 to 49",
    ]  # the 4th from each end
    assert get_legend_labels(ax)[0] == "13 above 5"
    assert plots.estimate(DARWIN, legend=False).get_legend() is None


def test_unbounded_interval_is_drawn_with_arrow():
    ax = plots.estimate(t_test(DARWIN, alternative="greater"))
    assert [arrow.xyann for arrow in ax.texts] == [(1, 1)]


def test_agreement_is_the_difference_against_the_mean():
    ax = plots.agreement(paired([5, 7, 7, 10], [3, 7, 7, 6]), label="Mass (g)")
    dots = ax.collections[0]
    assert dots.get_offsets().tolist() == [[4, 2], [7, 0], [8, 4]]
    assert dots.get_sizes().tolist() == [16, 32, 16]
    assert (ax.get_xlabel(), ax.get_ylabel()) == (
        "Mean of Mass (g)",
        "first − second (g)",
    )


def test_forest_rows_are_named_by_distinguishing_attribute():
    def get_row_labels(results):
        return [tick.get_text() for tick in plots.forest(results).get_yticklabels()]

    assert get_row_labels([t_test(SLEEP[name]) for name in ("drug_1", "drug_2")]) == [
        "drug_1",
        "drug_2",
    ]
    methods = [t_test(DARWIN), sign_flip_test(DARWIN), sign_test(DARWIN)]
    assert get_row_labels(methods) == ["One-sample t test", "Sign test"]
    levels = [t_test(DARWIN, confidence_level=level) for level in (0.9, 0.99)]
    assert [name[-5:] for name in get_row_labels(levels)] == ["(90%)", "(99%)"]
    assert get_row_labels({"maize": t_test(DARWIN)}) == ["maize"]


@pytest.mark.parametrize("sd_prior", [None, stats.t(3, 0, 40)])
def test_a_sampled_posterior_and_its_priors_are_drawn(sd_prior):
    fit = sample_posterior(DARWIN, stats.norm(0, 30), sd_prior, rng=1)
    assert compute_area(plots.posterior(fit).collections[0]) == approx(0.95, abs=0.01)
    x, density = plots.curve(fit.sd_prior).lines[0].get_data()
    assert (x > 0).all() and (np.diff(density) < 0).all()


def test_labels_of_any_kind_stay_text():
    ax = plots.curve(stats.norm(), label="$5 to $10")
    plots.shade(stats.norm(), 0, 1, ax=ax, label="$^$")
    ax.legend()
    ax.figure.draw_without_rendering()
    assert get_legend_labels(ax) == [r"\$5 to \$10", r"\$^\$"]
    assert plots.histogram(DARWIN, label=2020).get_xlabel() == "2020"
    assert plots.estimate(PAIRS, label=2020).get_ylabel() == "2020"


def test_intervals_count_every_miss_and_mark_those_drawn():
    lows = np.r_[-1, 0, 0.5, -3, [-1] * 300, 1]
    ax = plots.intervals(lows, lows + 2, 0)
    assert get_legend_labels(ax)[:2] == ["Covered: 302", "Missed: 3"]
    assert ax.lines[0].get_xydata().tolist() == [[1.5, 3], [-2, 4]]
    assert "first 200" in ax.get_ylabel()


def test_the_forest_has_a_row_for_each_interval():
    ax = plots.forest(METHODS)
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["t", "sign test"]
    bars = [line.get_xydata().tolist() for line in ax.lines[::2]]
    assert bars == [[[1, 0], [3, 0]], [[0.5, 1], [4, 1]]]
    assert len({line.get_marker() for line in ax.lines[1::2]}) == 2


@pytest.mark.parametrize("prior", [stats.norm(0, 3), stats.cauchy(0, 1e4)])
def test_posterior_shaded_area_equals_its_probability(prior):
    result = grid_posterior(DARWIN, prior, confidence_level=0.9)
    ax = plots.posterior(result)
    assert get_x_extent(ax.collections[0]) == result.interval
    assert compute_area(ax.collections[0]) == approx(0.9, abs=1e-3)
    assert np.ptp(ax.get_xlim()) < 15 * np.ptp(result.interval)


def test_the_posterior_plot_takes_scipys_newer_distributions():
    ax = plots.posterior(grid_posterior(DARWIN, stats.Normal(mu=0, sigma=30)))
    means, heights = ax.lines[0].get_data()
    assert heights == approx(stats.norm(0, 30).pdf(means))


def test_a_curve_takes_scipys_newer_distributions():
    x, _ = plots.curve(stats.Normal(mu=0, sigma=30)).lines[0].get_data()
    assert x[[0, -1]] == approx(stats.norm(0, 30).ppf([0.0005, 0.9995]))


def test_trace_downsampling_keeps_short_chains_and_extremes():
    assert plots.trace([5, 5, 2]).lines[0].get_ydata().tolist() == [5, 5, 2]
    chain = np.zeros(100_000)
    chain[[4321, 54_321]] = 9, -9
    path = plots.trace([chain]).lines[0].get_xydata().tolist()
    assert [4322, 9] in path and [54_322, -9] in path and len(path) <= 2000


@pytest.mark.parametrize("plot", SAMPLE_PLOTS)
def test_million_values_are_downsampled_with_outlier_kept(plot):
    x = np.r_[np.random.default_rng(1).normal(size=999_999), 40]
    points = np.vstack([line.get_xydata() for line in plot(x).lines])
    assert 40 in points
    assert len(points) < 10_000


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=300))
def test_downsampling_keeps_extremes_and_bounds_gaps(values):
    values = np.array(values)
    drawn = values[select_downsample_indices(values, max_count=80)]
    assert len(drawn) <= 80
    assert (drawn[0], drawn[-1]) == (values.min(), values.max())
    assert abs(values[:, None] - drawn).min(axis=1).max() <= np.ptp(values) / 8


@pytest.mark.parametrize("null", [None, 0, -40])
@pytest.mark.parametrize("n", [3, 12, 30])
def test_swarm_markers_do_not_overlap(n, null):
    x = np.random.default_rng(n).normal(30, 20, n).round(1)
    ax = plots.estimate(np.r_[x, x[:2] + 0.3, x[0]], null=null)
    ax.figure.set_size_inches(3.4, 3)
    ax.figure.draw_without_rendering()
    drawn = [line for line in ax.lines if line.get_marker() in ("o", "^", "v")]
    centers = np.vstack([ax.transData.transform(line.get_xydata()) for line in drawn])
    assert len(centers) == n + 3
    points = 72 / ax.figure.dpi * distance.pdist(centers)
    assert points.min() > 0.9 * drawn[0].get_markersize()


def test_column_name_starting_with_value_is_not_replaced():
    names = ["Value of the house, by agent", "Value of the house, by bank"]
    table = pd.DataFrame(dict(zip(names, [[3, 5, 9, 4], [2, 5, 7, 5]], strict=True)))
    ax = plots.agreement(paired(*names, data=table))
    assert "Value of the house" in " ".join(ax.get_xlabel().split())
