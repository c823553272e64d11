"""The checks of every page, on one load. For one: pytest tests/site -k 05-"""

import itertools
import json
import re

import pytest
from playwright.sync_api import expect

from booktools.config import ROOT
from tests.support.accessibility import assert_accessible
from tests.support.browser import (
    open_expanded_page,
    open_isolated_tab,
    wait_for_stable_layout,
)
from tests.support.site import CHAPTERS, GLOSSARY_ENTRIES, PAGES, sample_pages
from tests.support.widgets import READ_EXPLORABLE, find_widgets, get_recorded_texts

# One page of each kind. Every page has the same rules checked in the light theme.
DARK_AXE_PAGES = sample_pages(
    *("book/index", "book/01-probability", "book/11-your-own-data", "book/review-1"),
    *("book/reference/practice", "book/reference/formulas", "book/reference/api"),
    *("book/reference/r-to-python", "book/reference/glossary", "search"),
    population=[*PAGES, "search"],
)
# Only code and tables may be too wide, and then they must show a scroll cue.
FIND_OVERFLOW = """article => [...article.querySelectorAll("*")]
  .filter(box => box.clientWidth > 1 && box.scrollWidth > box.clientWidth + 1)
  .filter(box => getComputedStyle(box).overflowX !== "visible")
  .filter(box => {
    if (box.matches("pre:not(.cell_output *, :has(.go))"))
      return getComputedStyle(box).boxShadow === "none";
    if (box.querySelector("table"))
      return !getComputedStyle(box, "::before").content.includes("Scroll");
    return !box.closest(".live");
  })
  .map(box => {
    const [maths] = window.MathJax?.startup.document.getMathItemsWithin(box) ?? [];
    const text = (box.matches(".math") ? maths.math : box.innerText).slice(0, 90);
    return `${box.scrollWidth - box.clientWidth} px too wide: ${text}`;
  })"""
LIST_UNFOCUSABLE_SCROLL_CONTAINERS = """() =>
  [...document.querySelectorAll("article *")]
  .filter(box => box.clientWidth > 1 && box.scrollWidth > box.clientWidth + 1)
  .filter(box => /auto|scroll/.test(getComputedStyle(box).overflowX))
  .filter(box => box.tabIndex < 0)
  .map(box => box.outerHTML.slice(0, 90))"""
OPEN_EVERY_POPOVER = """() => [...document.querySelectorAll("article a:has(.std-term)")]
  .filter(link => link.checkVisibility())
  .map(link => {
    link.scrollIntoView({ block: "center", behavior: "instant" });
    link.click();
    const popover = document.querySelector(".definition:popover-open");
    const { top, left, bottom, right } = popover.getBoundingClientRect();
    const entryLink = [...popover.querySelectorAll("a")]
      .find(candidate => candidate.textContent === "Glossary");
    const state = {
      term: popover.ariaLabel,
      text: popover.innerText,
      isInViewport: Math.min(top, left, innerHeight - bottom, innerWidth - right) >= 0,
      linksToEntry: entryLink.href === link.href,
    };
    popover.hidePopover();
    return state;
  })"""
# By script, since each real key press paints a frame. test_interactive.py uses keys.
SUBMIT_ANSWERS = """(box, values) => values.map((value) => {
  box.querySelector("input").value = value;
  box.querySelector("form").requestSubmit();
  const status = box.querySelector("[role=status]");
  return [status.dataset.verdict, status.textContent];
})"""
CHOOSE_EACH_OPTION = """(quiz) => [...quiz.querySelectorAll("fieldset")].map(
  (question) => [...question.querySelectorAll("button")].map((option) => {
    option.click();
    const [pressed, ...others] = question.querySelectorAll("[aria-pressed=true]");
    return {
      is_selected: option.checkVisibility() && pressed === option && !others.length,
      explanation: option.dataset.why,
      feedback: question.querySelector("[role=status]").textContent,
    };
  }))"""


@pytest.fixture(scope="module", params=[*PAGES, "search"])
def name(request):
    return request.param


@pytest.fixture(scope="module")
def source(name):
    return ROOT / f"{name}.md"


@pytest.fixture(scope="module")
def expanded_tab(browser, site_url, name):
    """A page with everything unfolded. An error in loading it fails the teardown."""
    with open_isolated_tab(browser, site_url) as tab:
        open_expanded_page(tab, name)
        yield tab


def emulate_device(tab, width, color_scheme):
    tab.set_viewport_size({"width": width, "height": 720})
    tab.emulate_media(color_scheme=color_scheme)
    expect(tab.locator("html")).to_have_attribute("data-theme", color_scheme)
    wait_for_stable_layout(tab)
    return tab


@pytest.fixture
def light_desktop(expanded_tab):
    return emulate_device(expanded_tab, 1280, "light")


@pytest.fixture
def dark_phone(expanded_tab):
    return emulate_device(expanded_tab, 375, "dark")


def find_overflow(tab):
    articles = tab.locator("article").all()
    return [text for article in articles for text in article.evaluate(FIND_OVERFLOW)]


def test_maths_is_typeset(expanded_tab):
    untypeset = expanded_tab.locator(".math:not(:has(mjx-container))")
    assert untypeset.all_inner_texts() == []
    # MathJax shows an unknown command in red.
    errors = expanded_tab.locator("mjx-merror, mjx-mtext[style*='color: red']")
    assert errors.count() == 0


def test_light_desktop_page_is_accessible(light_desktop):
    assert_accessible(light_desktop)


def test_content_fits_on_desktop(light_desktop):
    assert find_overflow(light_desktop) == []


def test_dark_phone_page_is_accessible(dark_phone, name):
    assert dark_phone.evaluate(LIST_UNFOCUSABLE_SCROLL_CONTAINERS) == []
    if name in DARK_AXE_PAGES:
        assert_accessible(dark_phone)


def test_first_screen_of_chapter_has_no_maths_on_phone(dark_phone, name):
    """Typesetting it would move the text, as test_first_paint.py measures."""
    tops = dark_phone.locator(".math").evaluate_all(
        "all => all.filter(each => each.checkVisibility())"
        ".map(each => each.getBoundingClientRect().top + scrollY)"
    )
    assert name not in CHAPTERS or min(tops, default=700) >= 700


def test_content_fits_on_phone(dark_phone):
    assert find_overflow(dark_phone) == []
    assert dark_phone.evaluate("document.documentElement.scrollWidth") <= 375
    assert dark_phone.locator("article").evaluate_all(
        "all => all.every(article => article.scrollWidth <= article.clientWidth)"
    )


def test_figures_are_unfiltered_on_white_in_dark_mode(dark_phone):
    styles = dark_phone.locator("figure img").evaluate_all(
        """all => all.map(image => getComputedStyle(image))
            .map(style => `${style.backgroundColor} ${style.filter}`)"""
    )
    assert set(styles) <= {"rgb(255, 255, 255) none"}


def test_terms_open_popovers_on_phone(dark_phone, name):
    url, popovers = dark_phone.url, dark_phone.evaluate(OPEN_EVERY_POPOVER)
    assert popovers or name not in CHAPTERS
    for popover in popovers:
        definition = GLOSSARY_ENTRIES[popover["term"].replace("’", "'")]
        longest_phrase = max(re.findall(r"[a-z ]+", definition), key=len).strip()
        assert longest_phrase in popover["text"]
        assert "\\(" not in popover["text"]
        assert popover["isInViewport"], popover["term"]
        assert popover["linksToEntry"], popover["term"]
    assert dark_phone.url == url


def test_every_setting_shows_its_own_frame_and_readout(expanded_tab, source):
    figures = find_widgets(expanded_tab, source, "explore")
    for figure, text in zip(
        figures, get_recorded_texts(source, "explore"), strict=True
    ):
        sliders = figure.locator("input[type=range]").element_handles()
        labels = figure.locator("label span").all_inner_texts()
        steps = [range(int(slider.get_attribute("max")) + 1) for slider in sliders]
        handle, readouts, previous = figure.element_handle(), [], [None] * len(sliders)
        for frame, positions in enumerate(itertools.product(*steps)):
            for slider, new, old in zip(sliders, positions, previous, strict=True):
                if new != old:
                    slider.press("ArrowRight" if new else "Home")
            previous = positions
            state = handle.evaluate(READ_EXPLORABLE)
            assert state["visibleFrames"] == [frame]
            assert state["valueLabels"] == state["valueTexts"]
            pairs = zip(labels, state["valueTexts"], strict=True)
            readouts.append(f"{', '.join(map(' = '.join, pairs))}: {state['readout']}")
        assert "\n".join(readouts) == text
        # The theme binds the arrow keys to the next and previous chapters.
        assert expanded_tab.url.endswith(f"{source.stem}.html")


def test_answer_boxes_return_expected_verdicts(expanded_tab, source):
    for box in find_widgets(expanded_tab, source, "ask"):
        form = box.locator("form").evaluate("form => ({...form.dataset})")
        decimals, mistakes = int(form["decimals"]), json.loads(form["mistakes"])
        low, high = json.loads(form["key"])
        answers = [
            form["value"],
            f"{low - 10**-decimals:.{decimals}f}",
            f"{high + 10**-decimals:.{decimals}f}",
            "-987654321",
            *(f"{value:.{decimals + 6}f}" for *_, value in mistakes),
        ]
        key, below, above, distant, *marks = box.evaluate(SUBMIT_ANSWERS, answers)
        assert key[0] == "right"
        assert {below[0], above[0]} <= {"near", "wrong"}
        assert distant[0] == "wrong" and "try again" in distant[1]
        for (verdict, feedback), (_, _, diagnosis, _) in zip(
            marks, mistakes, strict=True
        ):
            assert verdict == "wrong" and diagnosis in feedback


def test_quiz_options_have_feedback_and_one_is_correct(expanded_tab, source):
    for quiz in find_widgets(expanded_tab, source, "quiz"):
        for options in quiz.evaluate(CHOOSE_EACH_OPTION):
            for option in options:
                assert option["is_selected"]
                assert option["feedback"].endswith(option["explanation"])
            assert sum(each["feedback"].startswith("Right.") for each in options) == 1


def test_overflowing_equation_has_shadow_and_scrolls_by_keyboard(page):
    page.set_viewport_size({"width": 200, "height": 700})
    open_expanded_page(page, CHAPTERS[1])
    assert find_overflow(page)
    equation = page.locator("div.math[tabindex='0']").first
    expect(equation).not_to_have_css("box-shadow", "none")
    equation.press("ArrowRight")
    expect(equation).not_to_have_js_property("scrollLeft", 0)
