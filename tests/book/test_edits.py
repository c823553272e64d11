"""Chapters do not depend on their skipped cells, and survive another sample size."""

import functools
import re
from typing import NamedTuple

import numpy as np
import pytest
from matplotlib.collections import PathCollection
from matplotlib.text import Text
from nbformat.v4 import new_code_cell
from scipy import stats

from booktools.config import BOOK
from booktools.recording.notebooks import (
    get_code_cells,
    is_isolated,
    parse_notebook,
)
from companion import datasets
from tests.support.execution import run_cells

pytestmark = pytest.mark.studies

PAGES = {page.stem[3:]: page for page in sorted(BOOK.glob("[0-9]*.md"))}


class Edit(NamedTuple):
    """A change of sample size, made by replacing text in a chapter's code."""

    replacements: dict[str, str]
    # Sizes that must no longer be printed, drawn or given to a distribution.
    old_sizes: tuple[int, ...]
    # Text that identifies the cells whose sizes are not the sample's.
    fixed_examples: tuple[str, ...] = ()


def keep_rows(loader, selection):
    return {f"datasets.{loader}()": f"datasets.{loader}(){selection}"}


MEN_QUERY = "listener <= 13 and speaker < 85"
FEWER_MEN = keep_rows("mens_heights", f".query({MEN_QUERY!r})")
FEWER_SHIFTS = keep_rows("range_shifts", "[:22]")
FEWER_RATS = keep_rows("rats", "[:12]")
FOUR_PATIENTS = keep_rows("sleep", "[:4]")
EDITS = {
    "probability": Edit(FEWER_MEN | {"size=2000": "size=700"}, (675, 45, 2000)),
    "normal-model": Edit(FEWER_MEN | {"174, 183])": "174, 183, 150, 201])"}, (675,)),
    "likelihood": Edit(
        FEWER_MEN
        | {"[503, 586, 70, 370, 306, 311, 413,": "[70, 306,", "613, ": ""}
        | {"shots = 20, 100": "shots = 7, 30"},
        (675, 100),
    ),
    "samples": Edit({"\nn = 10\n": "\nn = 25\n"}, ()),
    "z-to-t": Edit(FOUR_PATIENTS, (10,), ("Degrees of freedom", "{df} df")),
    "tests": Edit(
        FOUR_PATIENTS | {"807, 789, 795, 791]": "807]", "gain = 1 ": "gain = 0.5 "},
        (10, 8),
        ("other_df", "patients"),
    ),
    "uphill": Edit(FEWER_SHIFTS | {"50, 80])": "50, 80, 130, 20])"}, (31,)),
    "paired": Edit(FEWER_RATS | {"size=(2000, 20)": "size=(900, 6)"}, (19,)),
    "assumptions": Edit(
        FEWER_MEN | FEWER_RATS | keep_rows("marine_reserves", "[:21]"),
        (675, 32, 16),
    ),
    "likelihood-inference": Edit(FEWER_SHIFTS, (31,)),
    "bayes-grid": Edit(FEWER_SHIFTS, (31,)),
    "mcmc": Edit(FEWER_SHIFTS | {"40: 10, 50: 1}": "40: 10, 50: 1, 60: 5}"}, ()),
    "yes-or-no": Edit(
        keep_rows("apparent_height", ".query('listener <= 13 and speaker > 4')")
        | {".head(19)": ".head(13)"},
        (38, 690, 24),
    ),
    "planning": Edit(
        keep_rows("body_temperature", "[:9]")
        | keep_rows("apparent_height", ".query('listener <= 13')")
        | {".head(19)": ".head(12)", "15, size=40": "15, size=7"},
        (25,),
        ("draw_both",),
    ),
    "which-interval": Edit(
        {"[10, 30, 100]": "[8, 22, 41]", "repeats = 1000": "repeats = 150"}
        | {": draw_counts,": ': draw_counts, "Waits": lambda n: draw_skewed(n) / 2,'},
        (1000,),
    ),
}


each_chapter = pytest.mark.parametrize("chapter", PAGES, ids=lambda c: PAGES[c].stem)
each_edit = pytest.mark.parametrize("chapter", EDITS, ids=lambda c: PAGES[c].stem)


def run_with_replacements(chapter, replacements):
    """Run a chapter's ordinary and figure cells after replacing text in it."""
    text = PAGES[chapter].read_text("utf8")
    for old, new in replacements.items():
        assert old in text
        text = text.replace(old, new)
    return run_cells(
        cell for cell in get_code_cells(parse_notebook(text)) if not is_isolated(cell)
    )


@functools.cache
def run_edited_chapter(chapter):
    replacements = EDITS[chapter].replacements if chapter in EDITS else {}
    return run_with_replacements(chapter, replacements)


@each_chapter
def test_figure_cells_run_alone_and_change_no_earlier_name(chapter):
    for run in run_edited_chapter(chapter):
        assert run.changed_names == set(), run.source


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("size = 30", {"size"}),
        ("del size", {"size"}),
        ("x.sort()", {"x"}),
        ("rng.random()", {"rng"}),
        ("np.random.rand()", {"np.random"}),
        ("len = 3", {"len"}),
        ("y = np.sort(x)", set()),
    ],
)
def test_changes_by_a_figure_cell_are_detected(code, expected):
    setup = "import numpy as np\nsize, x, rng = 5, [2, 1], np.random.default_rng(1)"
    metadata = {"mystnb": {"figure": {"name": "fig-one"}}}
    runs = run_cells([new_code_cell(setup), new_code_cell(code, metadata=metadata)])
    assert runs[1].changed_names == expected


def test_name_that_only_a_figure_cell_binds_is_undefined_below():
    metadata = {"mystnb": {"figure": {"name": "fig-one"}}}
    with pytest.raises(NameError, match="size"):
        run_cells([new_code_cell("size = 5", metadata=metadata), new_code_cell("size")])


@each_edit
def test_old_sample_size_is_not_shown_or_used(chapter):
    edit = EDITS[chapter]
    for run in run_edited_chapter(chapter):
        if not any(marker in run.source for marker in edit.fixed_examples):
            labels = [x.get_text() for fig in run.figures for x in fig.findobj(Text)]
            # A count is followed by a noun, or preceded by "of" or "n =".
            text = "\n".join([run.text, *labels]).replace(",", "")
            counts = re.findall(
                r"(?<=of |n= | = )\d+\b(?!\.)|(?<![\d.])\d+(?= [a-z]{3})", text
            )
            sizes = run.sample_sizes | set(map(int, counts))
            assert sizes.isdisjoint(edit.old_sizes), run.source


def get_marker_positions(ax):
    """Yield the display coordinates of each set of markers in `ax`."""
    for line in ax.lines:
        if line.get_marker() != "None":
            yield line.get_transform().transform(line.get_xydata())
    for collection in ax.findobj(PathCollection):
        yield collection.get_offset_transform().transform(collection.get_offsets())


@each_edit
def test_axis_limits_contain_every_marker(chapter):
    for run in run_edited_chapter(chapter):
        for ax in (ax for figure in run.figures for ax in figure.axes):
            ax.autoscale_view()
            box = ax.bbox.padded(1)
            for points in get_marker_positions(ax):
                assert all(box.contains(*point) for point in points), run.source


def get_output(chapter):
    return "".join(run.text for run in run_edited_chapter(chapter))


def test_likelihood_parabola_uses_the_edited_sample():
    height = datasets.mens_heights().query(MEN_QUERY)["height"].to_numpy()
    sample = height[[70, 306, 61, 129]]
    expected = stats.norm(170, sample.std(ddof=1)).logpdf(sample).sum()
    assert re.search(rf"drop \S+ = {expected:.4f}", get_output("likelihood"))


@pytest.mark.parametrize(
    "replacements",
    [{"\nn = 10\n": "\nn = 25\n"}, {"size=n)": "size=25)", "5000, n)": "5000, 25)"}],
)
def test_standard_errors_are_for_samples_of_25(replacements):
    text = "".join(run.text for run in run_with_replacements("samples", replacements))
    pitch = datasets.apparent_height().groupby("speaker")["f0"].first()
    standard_error = pitch.std(ddof=0) / 5
    by_hand, by_scipy = re.findall(r"(?:estimated SE|from SciPy): +(\S+)", text)
    assert by_hand == by_scipy
    assert re.search(rf"true SE: +{standard_error:.1f} Hz", text)
    assert f"within {1.96 * standard_error:.0f} Hz of the truth" in text


def test_interval_by_hand_is_for_four_patients():
    low, high = stats.ttest_1samp([0.7, -1.6, -0.2, -1.2], 0).confidence_interval()
    text = get_output("z-to-t")
    assert text.count(f"interval: {low:.2f} to {high:.2f} hours") == 2
    coverage = re.search(r"contain the true mean: (\S+)%", text)[1]
    assert float(coverage) == pytest.approx(95, abs=1)


def test_pvalues_by_hand_are_for_the_edited_samples():
    text = get_output("tests")
    assert f"p = {stats.ttest_1samp([0.7, -1.6, -0.2, -1.2], 0).pvalue:.3f}\n" in text
    loaves = stats.ttest_1samp([792, 803, 785, 798, 807], 800, alternative="less")
    assert f"left tail:  {loaves.pvalue:.3f}" in text
    assert re.search(r"drug is useless: +5%", text)


def test_manual_range_shift_results_use_edited_sample_size():
    shift = datasets.range_shifts()["shift"][:22]
    low, high = stats.ttest_1samp(shift, 0).confidence_interval()
    assert f"interval {low:.2f} to {high:.2f} m" in get_output("uphill")
    assert f"estimate {np.mean(shift > 0):.2f}," in get_output("likelihood-inference")


def test_rat_results_by_hand_are_for_12_rats():
    first, second = datasets.rats()[["after_help", "after_no_help"]][:12].to_numpy().T
    t, pvalue = stats.ttest_rel(first, second)
    assert f"\nt = {t:.3f}, df = 11, p = {pvalue:.4f}" in get_output("paired")
    signs = stats.binomtest(np.sum(first > second), np.sum(first != second))
    assert f"\np = {signs.pvalue:.3f}\n" in get_output("assumptions")


def test_discrete_posterior_is_normalized_for_four_candidates():
    assert re.search(r"60 m: \S+ of the visits, posterior 0.25", get_output("mcmc"))


def test_manual_binomial_pvalues_use_edited_counts():
    text = get_output("yes-or-no")
    k, n = map(int, re.search(r"(\d+) right out of (\d+)", text).groups())
    assert f"\np = {stats.binomtest(k, n).pvalue:.3f}\n" in text
    k, n = map(int, re.search(r"(\d+) of (\d+), by hand", text).groups())
    assert f"by hand: p = {stats.binomtest(k, n).pvalue:.4f}" in text


def test_simulated_studies_have_as_many_groups_as_the_sample():
    (run,) = (x for x in run_edited_chapter("bayes-grid") if "Everest" in x.source)
    # Each group is one line of markers across the studies.
    assert sum(line.get_marker() == "o" for line in run.figures[0].axes[0].lines) == 22


def test_monte_carlo_error_and_tables_follow_the_edited_trial():
    text = get_output("which-interval")
    assert f"Monte Carlo SE {100 * (0.95 * 0.05 / 150) ** 0.5:.1f} points" in text
    assert re.search(r"Waits +8 ", text)


def test_prediction_interval_and_holm_steps_are_for_the_edited_samples():
    text = get_output("planning")
    x = datasets.body_temperature()["temperature"][:9]
    low, high = stats.t(8, x.mean(), x.std() * np.sqrt(10 / 9)).interval(0.95)
    assert re.search(rf"by hand: +{low:.1f} to {high:.1f}", text)
    assert f"thresholds: [{0.05 / 13:.4f} {0.05 / 12:.4f} {0.05 / 11:.4f}]" in text
