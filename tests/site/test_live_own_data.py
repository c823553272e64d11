"""The own-data form: the code that it generates, and its use from file to paragraph.

All the data here are invented.
"""

import io
import json
import re

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect
from scipy import stats

from booktools.config import BOOK
from booktools.recording.notebooks import get_code_cells, parse_notebook
from companion import write_up
from page_kernel.own_data import assign_expressions, describe_columns
from tests.support.browser import wait_for_stable_layout
from tests.support.live_page import (
    TIMEOUT_MS,
    Cell,
    get_chapter_url,
    open_live_page,
    wait_until_ready,
)

OWN_DATA = get_chapter_url("your-own-data")
TEXT = next(BOOK.glob("*-your-own-data.md")).read_text("utf8")
CELLS = get_code_cells(parse_notebook(TEXT))
(TEMPLATE,) = (c.source for c in CELLS if "own-data" in c.metadata.get("tags", []))

WIDE = pd.DataFrame(
    {
        "plant": [f"secret{index}" for index in range(8)],
        "was": list("dddwwddd"),
        "is": list("wwwwdwwd"),
        "height 1": [3.0, 4.5, 2.0, 6.5, 5.0, 3.5, 4.0, 7.0],
        "height 2": [3.5, 4.0, 3.0, 6.0, 6.5, 4.5, 4.25, 7.5],
        "before": [11.0, 14.5, 12.25, 9.5, 13.0, 15.5, 10.0, 12.0],
        "after": [12.5, 14.0, 15.25, 11.75, 13.75, 19.0, 11.0, 14.75],
    }
)
LONG = WIDE.melt("plant", ["before", "after"], var_name="when")
DIFFERENCES = WIDE["after"] - WIDE["before"]
PAIRED_T = stats.ttest_rel(WIDE["after"], WIDE["before"])
IN_ROWS = {"The sample is": "pairs that share a row"}
IN_SEPARATE_ROWS = {"The sample is": "pairs in separate rows"}
YES_NO = IN_ROWS | {"This column": "is", "minus this column": "was"}
GOAL, T_TEST = "You want to", "test the mean (t test)"
MARKUP = '<img src=x onerror="window.injected = 1">\'\\'

MOUNT_FORM = """async (columns) => {
  const { askAnalysis } = await import("/_static/live/ui/own-data-questions.js");
  const { makeForm } = await import("/_static/live/ui/questionnaire.js");
  window.values = null;
  const onSubmit = (values) => { window.values = values; };
  const handlers = { submitText: "Analyse", onSubmit, onChange() {} };
  const form = makeForm((each) => askAnalysis(each, columns), {}, handlers);
  document.body.replaceChildren(form);
}"""


def fill_form(tab, answers):
    """Answer each question by its label; None presses the button of that name."""
    form = tab.locator("form:has(legend)")
    for label, answer in answers.items():
        control = form.locator(f"label:has(> span:text-is('{label}')) > :last-child")
        if answer is None:
            form.get_by_role("button", name=label).click()
        elif control.evaluate("element => element.tagName") == "SELECT":
            control.select_option(label=answer)
        else:
            control.fill(answer)
    form.get_by_role("button", name="Analyse").click()


@pytest.fixture(scope="module")
def blank_tab(browser, site_url):
    with browser.new_page(base_url=site_url) as tab:
        tab.goto("/_static/live/")
        yield tab


def generate_values(tab, table, answers):
    """Use the form alone, without Pyodide, and return the expressions that it gives."""
    tab.evaluate(MOUNT_FORM, describe_columns(table))
    fill_form(tab, answers)
    return tab.evaluate("window.values")


def run_generated_code(tab, table, answers):
    code = assign_expressions(
        TEMPLATE, TEMPLATE, {}, generate_values(tab, table, answers)
    )["code"]
    namespace = {}
    exec(CELLS[0].source.replace("plots.use_style()", ""), namespace)
    namespace["read_table"] = lambda path: table
    exec(code, namespace)
    return namespace["analyse"](namespace["x"]), namespace


# For each route: the answers, an attribute of the result, and its expected value.
ROUTES = {
    "estimate_mean(x": (
        {},
        "interval",
        stats.ttest_1samp(WIDE["after"], 0).confidence_interval(),
    ),
    "bootstrap": (
        {GOAL: "estimate the mean of skewed values (bootstrap)"},
        "estimate",
        14,
    ),
    "estimate_mean(log": (
        {GOAL: "estimate a typical value or ratio (logs)"},
        "estimate",
        stats.gmean(WIDE["after"]),
    ),
    "estimate_proportion": ({"Values": "is", "Count as yes": "d"}, "estimate", 2 / 8),
    "estimate_agreement": (
        IN_ROWS | {GOAL: "see how well two methods agree"},
        "interval",
        [DIFFERENCES.mean() + z * DIFFERENCES.std() for z in (-1.96, 1.96)],
    ),
    "prediction_interval": (
        {GOAL: "predict one more value"},
        "interval",
        stats.t(7, 14, WIDE["after"].std() * (9 / 8) ** 0.5).interval(0.95),
    ),
    "grid_posterior": (
        {
            GOAL: "combine the data with a prior (Bayes)",
            "Prior mean value": "14",
            "Prior SD": "3",
        },
        "estimate",
        14,
    ),
    "t_test(x": (
        {GOAL: T_TEST, "Null value": "12"},
        "pvalue",
        stats.ttest_1samp(WIDE["after"], 12).pvalue,
    ),
    "t_test(log": (IN_ROWS | {GOAL: "test a typical value or ratio (logs)"}, "null", 1),
    "sign_test": (IN_ROWS | {GOAL: "test the median (sign test)"}, "pvalue", 18 / 256),
    "signed_rank_test": (
        IN_ROWS | {GOAL: "test the centre (signed ranks)"},
        "pvalue",
        stats.wilcoxon(DIFFERENCES).pvalue,
    ),
    "proportion_test": (
        YES_NO | {GOAL: "test the proportion of yes", "Count as yes": "w"},
        "estimate",
        6 / 8 - 2 / 8,
    ),
    "sign_flip_test": (
        IN_ROWS | {GOAL: "test for any effect (sign flips)"},
        "pvalue",
        4 / 256,
    ),
    "equivalence_test": (
        IN_ROWS
        | {
            GOAL: "show that the mean is within bounds (equivalence)",
            "Lowest acceptable difference": "-1",
        },
        "pvalue",
        stats.ttest_1samp(DIFFERENCES, -1, alternative="greater").pvalue,
    ),
}


@pytest.mark.parametrize("call", re.findall(r"(?m)^\| .* \| `(\w+\(.*\))` \|$", TEXT))
def test_form_covers_each_row_of_the_guide(blank_tab, call):
    (prefix,) = filter(call.startswith, ROUTES)
    answers, attribute, expected = ROUTES[prefix]
    assert generate_values(blank_tab, WIDE, answers)["analyse"].startswith(prefix)
    result, _ = run_generated_code(blank_tab, WIDE, answers)
    assert getattr(result, attribute) == pytest.approx(expected, rel=1e-4)


def test_several_outcomes_are_adjusted(blank_tab):
    answers = IN_ROWS | {"Add another outcome": None, GOAL: T_TEST}
    result, _ = run_generated_code(
        blank_tab, WIDE, answers | {"Name of outcome 1": "mass"}
    )
    height = stats.ttest_rel(WIDE["height 2"], WIDE["height 1"])
    expected = {"mass": 2 * PAIRED_T.pvalue, "height 2 - height 1": height.pvalue}
    assert result.adjusted_pvalues == pytest.approx(expected)


@pytest.mark.parametrize(
    ("table", "layout"),
    [(WIDE, IN_ROWS), (LONG, IN_SEPARATE_ROWS)],
    ids=["wide", "long"],
)
def test_typed_names_stay_text(blank_tab, table, layout):
    names = {"Short name for “after”": MARKUP, "What was measured": MARKUP, "Unit": '"'}
    result, namespace = run_generated_code(blank_tab, table, layout | names)
    assert result.estimate == pytest.approx(DIFFERENCES.mean())
    assert (result.sample.first_name, result.sample.second_name) == (MARKUP, "before")
    assert namespace["x_label"] == f'{MARKUP} (")'
    assert MARKUP in write_up(result, name=namespace["name"])


def test_repeated_trials_can_be_averaged(blank_tab):
    answers = {"Rows per subject and condition": "several: average them"}
    result, _ = run_generated_code(
        blank_tab, pd.concat([LONG, LONG]), IN_SEPARATE_ROWS | answers
    )
    assert (result.n, result.sample.trials.sum()) == (8, 32)


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (IN_ROWS | {"This column": "before"}, "different column"),
        (IN_ROWS | {"Short name for “after”": "before"}, "already in use"),
        (
            {"Add another outcome": None, "Name of outcome 1": "before"},
            "different name",
        ),
        ({GOAL: "show that the mean is within bounds (equivalence)"}, "at least one"),
    ],
)
def test_inconsistent_answers_are_refused(blank_tab, answers, expected):
    assert generate_values(blank_tab, WIDE, answers) is None
    expect(blank_tab.get_by_role("alert")).to_contain_text(expected)


def test_only_applicable_questions_are_shown(blank_tab):
    generate_values(blank_tab, WIDE, {"Values": "is"})
    goals = blank_tab.locator("[name=route] option").all_inner_texts()
    assert goals == ["estimate the proportion of yes", "test the proportion of yes"]
    assert not blank_tab.get_by_label(re.compile("Null|Unit|Short")).count()
    # One column has no default null, which would test a hypothesis that nobody holds.
    assert generate_values(blank_tab, WIDE, {GOAL: T_TEST}) is None


@pytest.fixture
def tab(live_tab):
    open_live_page(live_tab, OWN_DATA)
    return live_tab


def get_panel(tab):
    return Cell(tab.locator(".live-own-data"))


def wait_for_preview(tab):
    panel, pattern = get_panel(tab), re.compile("Check that this|could not be read")
    expect(panel.status).to_contain_text(pattern, timeout=TIMEOUT_MS)
    return panel


def choose_file(tab, name, content):
    panel = get_panel(tab)
    panel.status.evaluate("element => element.replaceChildren()")
    with tab.expect_file_chooser() as chooser:
        panel.get_button("Choose a file").click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})
    return wait_for_preview(tab)


def get_paragraph(tab):
    return Cell(tab.locator(".tag_own-data-end"))


def submit_analysis(tab, answers):
    fill_form(tab, answers)
    status = Cell.from_label(tab, "own-data").status
    expect(status).to_contain_text(
        re.compile("now show|Stopped|error"), timeout=TIMEOUT_MS
    )
    expect(status).to_contain_text("now show")
    return " ".join(get_paragraph(tab).wait().split())


def test_file_analysis_survives_second_file_and_reload(tab):
    requests = []
    tab.context.on("request", lambda request: requests.append(request))
    cell, statistic = (
        Cell.from_label(tab, "own-data"),
        f"t(7) = {PAIRED_T.statistic:.2f}",
    )
    WIDE.rename(columns={"after": MARKUP}).to_excel(
        workbook := io.BytesIO(), index=False
    )
    panel = choose_file(tab, "secret é.xlsx", workbook.getvalue())
    expect(panel.output.locator("table")).to_contain_text(MARKUP)
    assert statistic in submit_analysis(tab, IN_ROWS | {GOAL: T_TEST})
    assert tab.evaluate("window.injected") is None
    with tab.expect_download() as download:
        tab.locator(".live-download").first.click()
    assert Image.open(download.value.path()).width > 500

    # A second file that fails must outdate the paragraph, even under the same name.
    assert "could not" in choose_file(tab, "secret é.xlsx", b"").status.inner_text()
    expect(get_paragraph(tab).element).to_have_class(re.compile("live-stale"))
    expect(tab.get_by_text(statistic).filter(visible=True)).to_have_count(0)

    custom_line = "\ntable = table.dropna()\n"
    cell.type(cell.code.replace("\n", custom_line, 1))
    content = LONG.to_csv(index=False, sep=";")
    transfer = tab.evaluate_handle(
        """(text) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], "secret.csv"));
            return transfer;
        }""",
        content,
    )
    panel.element.dispatch_event("drop", {"dataTransfer": transfer})
    expect(panel.output).to_contain_text("16 rows", timeout=TIMEOUT_MS)
    wait_for_preview(tab)
    paragraph = submit_analysis(tab, IN_SEPARATE_ROWS | {"What was measured": "length"})
    assert statistic in paragraph and "length" in paragraph
    assert cell.code.startswith('table = read_table("secret.csv")')
    assert custom_line in cell.code and "secret é" not in cell.code

    tab.reload()
    wait_until_ready(tab)
    expect(panel.status).to_contain_text("Choose secret.csv again")
    choose_file(tab, "secret.csv", content.encode())
    assert submit_analysis(tab, {}) == paragraph

    assert requests
    for request in requests:
        assert request.method == "GET" and not request.post_data
        assert "secret" not in request.url + str(request.headers)
    assert "secret0" not in tab.evaluate("JSON.stringify(localStorage)")


def test_read_options_paste_and_loaded_code_on_phone(tab):
    tab.set_viewport_size({"width": 375, "height": 700})

    def check_accessibility():
        assert tab.evaluate("document.documentElement.scrollWidth") <= 375
        wait_for_stable_layout(tab)
        report = Axe().run(tab, context={"include": [[".live-own-data"]]})
        assert not report.violations_count, report.generate_report()

    panel = choose_file(tab, "a.csv", "é,kg\nš,1\nb,2\n".encode("cp1250"))
    tab.get_by_label("If letters look wrong").select_option("cp1251")
    panel.get_button("Try it").click()
    expect(panel.output).to_contain_text("љ", timeout=TIMEOUT_MS)
    wait_for_preview(tab).get_button("Undo these options").click()
    expect(panel.output).to_contain_text("2 rows")
    assert "encoding" not in Cell.from_label(tab, "own-data").code

    wait_for_preview(tab).get_button("Paste cells").click()
    tab.get_by_label("paste them here").fill("4,1\t5,2\n3,9\t4,8\n4,4\t5,0\n")
    check_accessibility()
    panel.get_button("Use these cells").click()
    choices = tab.get_by_role("group", name="Which is right?")
    expect(choices).to_be_visible(timeout=TIMEOUT_MS)
    check_accessibility()
    choices.get_by_role("button", name="have no names").click()
    expect(panel.output).to_contain_text("3 rows", timeout=TIMEOUT_MS)
    wait_for_preview(tab)
    assert "0.87" in submit_analysis(tab, IN_ROWS)  # (1.1 + 0.9 + 0.6) / 3
    for scheme in ("light", "dark"):
        tab.emulate_media(color_scheme=scheme)
        check_accessibility()

    # Code from a file of saved work is neither run nor replaced until it is approved.
    code = 'table = read_table("pasted.tsv", header=None)\nprint("loaded", "ran")'
    work = {kind: {} for kind in ("answers", "quizzes", "solved")} | {
        "format": "inference-from-one-sample/work",
        "version": 1,
        "code": {"own-data": code},
        "forms": {"own-data": '{"answers": [null], "generated": {"table": "("}}'},
    }
    file = {
        "name": "w.json",
        "mimeType": "text/plain",
        "buffer": json.dumps(work).encode(),
    }
    tab.locator('input[accept=".json"]').set_input_files(file)
    expect(Cell.from_label(tab, "own-data").status).to_contain_text(
        "Loaded from a file"
    )
    panel.get_button("Read it again").click()
    expect(panel.output).to_be_empty()
    assert Cell.from_label(tab, "own-data").code == code
    panel.get_button("I have read it").click()
    expect(wait_for_preview(tab).output).to_contain_text("loaded ran")
