"""Editing and running cells in the page: results, errors, staleness and Stop."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browser import wait_for_stable_layout
from tests.support.live_page import (
    TIMEOUT_MS,
    Cell,
    get_chapter_url,
    get_last_exercise,
    open_live_page,
)

UPHILL = get_chapter_url("uphill")
MEAN_CODE = "n, mean, sd = len(shift)"


@pytest.fixture
def tab(live_tab):
    open_live_page(live_tab, UPHILL)
    return live_tab


def get_notice(cell):
    return cell.element.locator(".live-notice")


def test_exercise_sees_chapter_names_through_edit_reset_and_undo(tab):
    work, cell = get_last_exercise(tab), Cell.from_code(tab, MEAN_CODE)
    assert work.run("round(mean, 2)") == "np.float64(39.33)"

    error = work.run("x = 1\nt_test(shfit)")
    assert re.match(r"Exercise \d+\.\d+, line 2\n +t_test\(shfit\)", error)
    assert "Did you mean: 'shift'?" in error
    assert "line 1" in work.run("t_test(['<img src=x>', 2])")
    assert work.output.locator("img").count() == 0
    assert "companion/" in work.output.locator("details").text_content()

    progress_code = "from tqdm import tqdm\ntqdm.monitor_interval = 0\n"
    progress_code += "print(1)\nfor _ in tqdm(range(3), leave=False): pass\nprint(2)"
    assert work.run(progress_code) == "1\n2"

    printed = cell.element.locator(".cell_output").inner_text()
    cell.edit()
    changed = cell.code.replace('["shift"]', '["shift"].head(2)')
    assert "n = 2, mean = 33.35" in cell.run(changed)  # 58.9 and 7.8
    assert "39.33" not in cell.element.inner_text()
    # The chapter's bootstrap refuses two values, which does not block an exercise.
    assert re.fullmatch(r"(?s)Cell \d+ above stopped at an error.*\n2", work.run("n"))
    expect(work.status).to_contain_text("Uses your code in Cell")
    solution = Cell.from_label(tab, "ex-ninety-nine/solution")
    assert "39.3" in solution.run()

    cell.get_button("Reset").click()
    assert cell.element.locator(".cell_output").inner_text() == printed
    assert work.run() == "31"
    cell.get_button("Undo").click()
    assert cell.code == changed

    figure = Cell.from_label(tab, "fig-shifts")
    alt_text = figure.element.locator("img").get_attribute("alt")
    figure.run()
    expect(figure.element.locator("img:visible")).to_have_count(1)
    expect(figure.element.locator("figcaption")).to_be_visible()
    assert figure.output.locator("img").get_attribute("alt") == alt_text


def test_added_population_appears_in_coverage_figures(live_tab):
    open_live_page(live_tab, get_chapter_url("which-interval"))
    cell = Cell.from_code(live_tab, "populations = {")
    cell.edit()
    flat = '"Flat": lambda n: rng.uniform(-1, 1, (repeats, n)),'
    cell.type(cell.code.replace("populations = {", f"populations = {{{flat}"))
    texts = "{text.get_text() for text in plt.gcf().findobj(plt.Text)}"
    for name in ("fig-populations", "fig-coverage", "fig-test-power"):
        figure = Cell.from_label(live_tab, name)
        figure.edit()
        output = figure.run(f"{figure.code}\nprint(any('Flat' in t for t in {texts}))")
        assert output == "True", name
        expect(figure.output.locator("img")).to_be_visible()


def test_edit_and_reset_mark_stale_outputs(tab):
    cell, work = Cell.from_code(tab, MEAN_CODE), get_last_exercise(tab)
    below = Cell.from_code(tab, "t_test(shift")
    published = below.element.locator(".cell_output").inner_text()
    assert work.run("n") == "31"
    expect(tab.locator(".live-stale")).to_have_count(0)

    cell.edit()
    changed = cell.code.replace('["shift"]', '["shift"].head(12)')
    cell.type(changed)
    for each in (cell, below):
        expect(get_notice(each)).to_contain_text("the book's output, from before")
    expect(get_notice(work)).to_contain_text("changed since this ran")
    expect(tab.locator(".solution .live-stale")).to_have_count(0)

    below.get_button("Update").click()
    assert below.wait() != published.strip()
    expect(get_notice(below)).to_be_hidden()
    expect(below.status).to_contain_text("Uses your code")

    cell.type(f"{changed}\n1 / 0")
    expect(get_notice(below)).to_be_visible()
    assert re.search(r"(?s)did not run: Cell \d+ above.*ZeroDivision", below.run())

    cell.type(changed)
    assert work.run() == "12"
    below.run()
    cell.get_button("Reset").click()
    assert below.element.locator(".cell_output").inner_text() == published
    for each in (below, work):
        expect(each.status).to_have_text("")
    expect(tab.locator(".live-stale")).to_have_count(1)
    expect(get_notice(work)).to_be_visible()


def test_exercises_run_in_order_despite_an_error(tab):
    first, second = Cell(tab.locator(".live-work").first), get_last_exercise(tab)
    first.type("x = np.array([1, 2, 3]); y = x; y[0] = 99; n = 5\n1 / 0\nlate = 1")
    assert second.run("print(x, n)") == "[99  2  3] 5"
    expect(second.status).to_contain_text("has an error. n is yours from Exercise")
    assert re.search(r"late is set in Exercise \S+ which stopped", second.run("late"))

    # New random values in one exercise outdate the next, though no code has changed.
    random_value = first.run("x = np.random.random()\nx")
    assert second.run("x") == random_value
    assert first.run() != random_value
    expect(get_notice(second)).to_be_visible()


def test_global_settings_are_restored_under_pyodide(tab):
    work = get_last_exercise(tab)
    probe = """import pandas as pd
print(np.array([np.pi]), pd.Series([1 / 3]), plt.rcParams["lines.linewidth"], shift[0])
"""
    change = """np.set_printoptions(precision=1); pd.options.display.precision = 1
plt.rcParams["lines.linewidth"] = 9; np.pi = 3.5; shift[0] = -1
"""
    default = work.run(probe)
    assert default.startswith("[3.14159265]")
    assert work.run(probe + change + probe).endswith("9.0 -1.0")
    assert work.run(probe) == default


def test_stop_terminates_infinite_loop_which_later_exercises_skip(tab):
    work, waiting = Cell(tab.locator(".live-work").first), get_last_exercise(tab)
    code = "while True: print('again')"
    work.type(code)
    waiting.type("n")
    work.start()
    expect(work.output).to_contain_text("Too much was printed", timeout=TIMEOUT_MS)
    waiting.start()
    expect(waiting.status).to_contain_text("Waiting")
    work.get_button("Stop").click()
    for cell in (work, waiting):
        expect(cell.status).to_have_text("Stopped. Your code is kept.")
    assert work.code == code
    assert len(work.output.inner_text()) < 10_000
    expect(get_notice(work)).to_contain_text("did not finish")
    assert waiting.run() == "31"
    expect(waiting.status).to_contain_text("which was stopped")


def test_editor_works_by_keyboard(tab):
    work = get_last_exercise(tab)
    work.edit()
    tab.keyboard.type("for i in range(2):\nprint(i)")
    assert work.code == "for i in range(2):\n    print(i)"
    keyword, name = (
        work.element.locator(each).first.evaluate("e => getComputedStyle(e).color")
        for each in (".ace_keyword", ".ace_identifier")
    )
    assert keyword != name
    tab.keyboard.press("Shift+Enter")
    assert work.wait() == "0\n1"
    expect(work.status).to_contain_text("0 1")  # for a screen reader

    for key in ("Escape", "Tab"):
        tab.keyboard.press(key)
    expect(work.element.locator(".live-run")).to_be_focused()
    for key in ("Shift+Tab", "Enter", "End", "#", "Escape", "Shift+Tab"):
        tab.keyboard.press(key)
    assert work.code.endswith("print(i)#")
    assert not work.element.evaluate("e => e.contains(document.activeElement)")


def test_completion_and_signatures_by_keyboard(tab):
    work, keyboard = get_last_exercise(tab), tab.keyboard
    popup, signature = tab.locator(".ace_autocomplete"), tab.locator(".live-signature")
    signature = work.element.locator(signature)
    work.run("1")
    work.type("t_te")
    keyboard.press("Control+Space")
    expect(popup).to_contain_text("t_test")
    keyboard.press("Enter")
    keyboard.type("(")
    expect(signature).to_contain_text("t_test(x, null=")

    keyboard.type("shift.cums")
    expect(popup).to_contain_text("cumsum")
    keyboard.press("ArrowDown")
    keyboard.press("Enter")
    assert work.code == "t_test(shift.cumsum)"
    keyboard.press("End")
    expect(signature).to_be_empty()
    work.type("")
    keyboard.type("np.medi")
    expect(popup).to_contain_text("median")
    keyboard.press("Tab")
    keyboard.type("([1, 2, 9])")
    keyboard.press("End")
    assert work.code == "np.median([1, 2, 9])"

    # An open list takes neither Enter nor Shift+Enter, and Escape closes only the list.
    for key, expected in [
        ("Enter", "np.e\n"),
        ("Escape", "np.e"),
        ("Shift+Enter", "np.e"),
    ]:
        work.type("")
        keyboard.type("np.e")
        expect(popup).to_be_visible()
        keyboard.press(key)
        expect(popup).to_be_hidden()
        assert work.code == expected
        expect(work.element.locator("textarea")).to_be_focused()
    assert work.wait().startswith("2.718")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_live_cell_fits_and_is_accessible_on_phone(tab, scheme):
    tab.set_viewport_size({"width": 375, "height": 700})
    tab.emulate_media(color_scheme=scheme)
    work = get_last_exercise(tab)
    table = "display(datasets.sleep())"
    work.run(f"print('{'wide ' * 40}')  # a comment\n{table}\nt_test([True, 1j])")
    work.edit()
    tab.keyboard.press("Control+End")
    tab.keyboard.insert_text("\nt_test(")
    expect(work.element.locator(".live-signature")).to_contain_text("null")
    expect(get_notice(work)).to_be_visible()
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375
    wait_for_stable_layout(tab)
    results = Axe().run(tab, context={"include": [[".live-panel"], [".live-work"]]})
    assert not results.violations_count, results.generate_report()
