"""No text is clipped, overlaps other text or covers data, whatever the names."""

import pickle
import re
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.font_manager import FontEntry, FontProperties, fontManager
from matplotlib.textpath import TextPath
from scipy import stats

import companion
from companion import compare_outcomes, log_scale, paired, plots, t_test
from companion.plots import fonts
from companion.plots.text import fit_text

pytestmark = pytest.mark.filterwarnings("error")

COLUMN_SIZE = (3.4, 3)
X = np.array([128, 141, 135, 152, 119, 144, 138, 131.0])
Y = X + np.array([9, 4, -3, 12, 7, 0, 5, 11])
WORDS = [
    *("a", "of", "BP", "how", "blood", "before", "pressure", "questionnaire", "(mmHg)"),
    *("$5", "or", "$6", r"\tax^", "_id", "<net>", "WWMM", "Größe", "давление", "50%"),
]
QUESTION = (
    "Thinking about the last two weeks, how often were you bothered by trouble "
    "falling asleep ($5 or $6)?"
)


def generate_name(rng, length):
    separator = rng.choice([" ", " ", "_", ""])
    return separator.join(rng.choice(WORDS, 100))[:length].strip().ljust(length, "x")


def create_pairs(names, first=X, second=Y):
    table = pd.DataFrame({names[0]: first, names[1]: second})
    return paired(table[names[0]], table[names[1]])


def create_series(names):
    return pd.Series(X, name=names[0])


def create_results(names):
    return {name: t_test(Y - X + index) for index, name in enumerate(names)}


PLOTS = {
    "estimate": lambda n, **k: plots.estimate(t_test(create_series(n)), **k),
    "pairs": lambda n, **k: plots.estimate(create_pairs(n), **k),
    "ratios": lambda n, **k: plots.estimate(
        log_scale(create_pairs(n)), label=n[2], **k
    ),
    "equivalence": lambda n, **k: plots.estimate(
        companion.equivalence_test(create_pairs(n), -8, 8), **k
    ),
    "yes-no": lambda n, **k: plots.estimate(
        companion.proportion_test(create_pairs(n, X > 100, Y > 145)), **k
    ),
    "agreement": lambda n, **k: plots.agreement(create_pairs(n), **k),
    "forest": lambda n, **k: plots.forest(create_results(n), null=0, label=n[2], **k),
    "outcomes": lambda n, **k: plots.forest(compare_outcomes(create_results(n)), **k),
    "mixed outcomes": lambda n, **k: plots.forest(
        compare_outcomes(create_results(n) | {"ratio": t_test(log_scale(Y / X))}), **k
    ),
    "boxes": lambda n, **k: plots.boxes(
        create_series(n), by=pd.Series((n * 3)[:8], name=n[1]), **k
    ),
    "histogram": lambda n, **k: plots.histogram(create_series(n), **k),
    "density": lambda n, **k: plots.smooth_density(create_pairs(n), **k),
    "quantiles": lambda n, **k: plots.quantiles(create_series(n), **k),
    "ecdf": lambda n, **k: plots.ecdf(create_series(n), **k),
    "checks": lambda n, **k: plots.checks(create_series(n), **k)[0, 0],
    "stems": lambda n, **k: plots.densities_at(X, stats.norm(135, 9), label=n[0], **k),
    "intervals": lambda n, **k: plots.intervals(X, X + 9, 135, label=n[0], **k),
    "posterior": lambda n, **k: plots.posterior(
        companion.grid_posterior(X, stats.norm(130, 20)), label=n[0], **k
    ),
    "trace": lambda n, **k: plots.trace([X, Y], label=n[0], **k),
}


def find_drawn_texts(figure):
    texts = list(figure.texts)
    for ax in figure.axes:
        texts += [*ax.texts, ax.title, ax._left_title]
        if legend := ax.get_legend():
            texts += [*legend.get_texts(), legend.get_title()]
        for axis in (ax.xaxis, ax.yaxis) if ax.axison else ():
            low, high = sorted(axis.get_view_interval())
            ticks = axis.get_major_ticks(len(axis.get_majorticklocs()))
            texts += [t.label1 for t in ticks if low <= t.get_loc() <= high]
            texts += [axis.label, axis.get_offset_text()]
    return [text for text in texts if text.get_visible() and text.get_text()]


def assert_text_fits(figure):
    figure.draw_without_rendering()
    boxes = [(t, t.get_window_extent().padded(-0.5)) for t in find_drawn_texts(figure)]
    data_areas = [ax.bbox for ax in figure.axes if ax.axison]
    for text, box in boxes:
        assert all(figure.bbox.contains(*corner) for corner in box.corners()), text
        is_bar_label = re.fullmatch(r"[\d.]+%", text.get_text())
        assert is_bar_label or not box.count_overlaps(data_areas), text
    for (first, first_box), (second, second_box) in combinations(boxes, 2):
        assert not first_box.overlaps(second_box), (first, second)
    assert min(min(area.size) for area in data_areas) > 0.2 * figure.dpi


def get_figure_text(figure):
    """Return all the text as displayed, without white space."""
    text = "".join(text.get_text() for text in find_drawn_texts(figure))
    return "".join(text.replace(r"\$", "$").split())


def generate_names(seed, length):
    rng = np.random.default_rng(seed)
    lengths = [length, *rng.integers(1, length + 1, 2)]
    return [generate_name(rng, n)[:-1] + str(index) for index, n in enumerate(lengths)]


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(PLOTS)))
def test_longest_names_fit_before_and_after_resizing(seed, kind):
    plots.use_style()
    figure = PLOTS[kind](generate_names(seed, 100)).figure
    assert_text_fits(figure)
    assert "…" not in get_figure_text(figure)
    figure.set_size_inches(COLUMN_SIZE)
    assert_text_fits(figure)


@pytest.mark.parametrize(
    ("length", "kind"),
    [
        (1, "agreement"),
        (12, "pairs"),
        (28, "yes-no"),
        (41, "checks"),
        (55, "outcomes"),
        (70, "boxes"),
        (85, "posterior"),
        (100, "histogram"),
    ],
)
def test_names_of_any_length_fit_callers_unstyled_axes(length, kind):
    names = generate_names(length, length)
    if kind == "checks":
        figure, axes = plt.subplots(2, 2, layout="constrained")
        PLOTS[kind](names, axes=axes)
    else:
        figure, axes = plt.subplots(1, 2, figsize=(6.8, 3), layout="constrained")
        for ax in axes:
            PLOTS[kind](names, ax=ax)
    assert_text_fits(figure)


@pytest.mark.parametrize("kind", ["pairs", "forest", "quantiles", "posterior"])
def test_figure_without_layout_engine_gets_one_when_text_needs_it(kind):
    figure, ax = plt.subplots(figsize=COLUMN_SIZE)
    PLOTS[kind]([QUESTION, "b", "c"], ax=ax)
    assert_text_fits(figure)
    assert "".join(QUESTION.split()) in get_figure_text(figure)


def test_short_label_does_not_change_manual_layout():
    figure, ax = plt.subplots()
    plots.histogram(X, label="Mass (g)", ax=ax)
    figure.subplots_adjust(left=0.3)
    figure.draw_without_rendering()
    assert ax.get_position().x0 == pytest.approx(0.3)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.text("iW m_/é$", min_size=1, max_size=100), st.floats(30, 300))
def test_fit_text_keeps_every_character_within_width(text, width):
    fitted = fit_text(text, FontProperties(size=10), width, height=1000)
    assert "".join(fitted.text.replace(r"\$", "$").split()) == "".join(text.split())
    for line in filter(str.strip, fitted.text.split("\n")):
        assert np.ptp(TextPath((0, 0), line, fitted.size).vertices[:, 0]) <= width


def test_text_that_cannot_fit_is_shortened_but_keeps_its_unit():
    fitted = fit_text("word " * 30 + "(mmHg)", FontProperties(size=10), 60, 20)
    first, last = fitted.text.split("\n")
    assert first.endswith("…") and last.endswith("(mmHg)") and fitted.size == 7


def test_conditions_share_a_baseline():
    ax = plots.estimate(create_pairs(["BP after", "BP before"]))
    ax.figure.draw_without_rendering()
    left, right = ax.get_xticklabels()
    assert (left.get_text(), right.get_text()) == ("BP before", "BP after")
    assert left.get_window_extent().y0 == pytest.approx(right.get_window_extent().y0)


@pytest.mark.parametrize(
    ("template", "measurement"),
    [
        ("Systolic blood pressure {} (mmHg)", "Systolic blood pressure (mmHg)"),
        ("How well did you sleep? ({})", "How well did you sleep?"),
        ("{}: How well did you sleep?", "How well did you sleep?"),
        ("systolic_pressure_{}", "systolic_pressure"),
    ],
)
def test_words_shared_by_long_conditions_become_the_axis_label(template, measurement):
    ax = plots.estimate(create_pairs([template.format(w) for w in ("after", "before")]))
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["before", "after"]
    assert ax.get_ylabel().replace("\n", " ") == measurement


def test_long_conditions_are_defined_in_a_key_even_without_a_legend():
    figure = plots.estimate(create_pairs([QUESTION, "Baseline"]), legend=False).figure
    assert_text_fits(figure)
    assert [tick.get_text() for tick in figure.axes[0].get_xticklabels()] == ["A", "B"]
    assert figure.axes[1].get_ylabel() == "B − A"
    assert "A:BaselineB:Thinkingabout" in get_figure_text(figure)


def test_labels_set_by_the_caller_survive_layout():
    ax = plots.boxes(X, by=[QUESTION, "b"] * 4, label=QUESTION)
    ax.set_ylabel(r"$\mu$", fontsize=14)
    ax.set_xticks([1, 2], ["one", "two"])
    ax.figure.set_size_inches(COLUMN_SIZE)
    ax.figure.draw_without_rendering()
    assert (ax.get_ylabel(), ax.yaxis.label.get_fontsize()) == (r"$\mu$", 14)
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["one", "two"]


def test_label_is_unwrapped_when_a_copy_of_the_figure_is_enlarged():
    figure = plots.histogram(X, label=QUESTION).figure
    assert "\n" in figure.axes[0].get_xlabel()
    figure = pickle.loads(pickle.dumps(figure))
    figure.set_size_inches(12, 4)
    figure.draw_without_rendering()
    assert figure.axes[0].get_xlabel() == QUESTION.replace("$", r"\$")


@pytest.mark.parametrize("kind", ["pairs", "agreement", "forest", "boxes", "checks"])
def test_missing_glyphs_give_one_warning_and_no_boxes(kind, monkeypatch):
    monkeypatch.setattr(fonts, "_find_fallback_family", lambda character: None)
    with pytest.warns(UserWarning, match="no available font") as caught:
        figure = PLOTS[kind](["治疗后 (mmHg)", "治疗前 (mmHg)", "血压"]).figure
    assert [warning.filename for warning in caught] == [__file__]
    assert_text_fits(figure)  # here Matplotlib would warn of each missing glyph
    assert "?(mmHg)" in get_figure_text(figure)


def test_font_list_may_name_files_that_do_not_exist(monkeypatch):
    entry = FontEntry(fname="absent.ttf", name="Absent Sans", weight=400)
    monkeypatch.setattr(fontManager, "ttflist", [entry, *fontManager.ttflist])
    with pytest.warns(UserWarning, match="no available font"):
        assert plots.histogram(X, label="a \U0002fffd").get_xlabel() == "a ?"


def test_missing_glyph_comes_from_another_installed_font():
    name = "ℊ ⌖"  # in Matplotlib's STIX fonts, and not in DejaVu Sans
    ax = plots.boxes(X, by=[name, "b"] * 4, label=name)
    assert_text_fits(ax.figure)
    assert ax.get_ylabel() == ax.get_xticklabels()[1].get_text() == name
