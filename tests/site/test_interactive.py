"""Sliders, answer boxes and quizzes on one chapter. test_pages.py uses all of them."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe

from booktools.config import ROOT
from booktools.toc import list_notebook_pages
from tests.support.accessibility import WCAG
from tests.support.answer_box import submit_answer
from tests.support.browser import wait_until_typeset
from tests.support.widgets import READ_EXPLORABLE, find_widgets, get_recorded_texts

CHAPTERS = [page for page in list_notebook_pages() if page.name[0].isdigit()]


def open_page(tab, source):
    tab.goto(source.relative_to(ROOT).with_suffix(".html").as_posix())
    wait_until_typeset(tab)


def open_widgets(tab, source, kind):
    open_page(tab, source)
    return find_widgets(tab, source, kind)


def get_visible_frames(figure):
    return figure.evaluate(READ_EXPLORABLE)["visibleFrames"]


@pytest.fixture
def chapter_with_all_widgets():
    """The first chapter with a figure, a box and a quiz."""
    kinds = ["explore", "ask", "quiz"]
    return next(
        c for c in CHAPTERS if all(get_recorded_texts(c, kind) for kind in kinds)
    )


def test_quiz_works_by_keyboard(page, chapter_with_all_widgets):
    quiz = open_widgets(page, chapter_with_all_widgets, "quiz")[0]
    options = quiz.locator("fieldset").first.locator("button").all()
    options[0].focus()
    for option in options:
        page.keyboard.press("Space")
        assert option.get_attribute("aria-pressed") == "true"
        page.keyboard.press("Tab")


@pytest.mark.parametrize("mode", ["light", "dark"])
def test_feedback_is_accessible_and_fits_a_phone(phone, chapter_with_all_widgets, mode):
    phone.emulate_media(color_scheme=mode)
    wrong, right, near, *_ = open_widgets(phone, chapter_with_all_widgets, "ask")
    assert phone.locator("html").get_attribute("data-theme") == mode
    submit_answer(wrong, -987654321)
    submit_answer(right, json.loads(right.locator("form").get_attribute("data-key"))[0])
    edge = json.loads(near.locator("form").get_attribute("data-key"))[1]
    assert submit_answer(near, f"{edge * 1.001:.8f}")[0] == "near"
    questions = phone.locator(".companion-quiz fieldset")
    questions.first.locator("button[data-verdict=right]").click()
    questions.last.locator("button[data-verdict=wrong]").first.click()

    results = Axe().run(phone, context=".companion", options=WCAG)
    assert results.violations_count == 0, results.generate_report()
    for widget in phone.locator(".companion").all():
        bounds = widget.bounding_box()
        assert bounds["x"] >= 0 and bounds["x"] + bounds["width"] <= 375
        assert widget.evaluate("card => card.scrollWidth <= card.clientWidth")


def test_print_shows_the_start_frame_and_no_controls(page, chapter_with_all_widgets):
    figure = open_widgets(page, chapter_with_all_widgets, "explore")[0]
    start, readout = (
        get_visible_frames(figure),
        figure.get_by_role("status").inner_text(),
    )
    figure.get_by_role("slider").first.press("End" if start == [0] else "Home")
    assert get_visible_frames(figure) != start
    page.emulate_media(media="print")
    assert get_visible_frames(figure) == start
    assert figure.inner_text().strip().endswith(readout)
    assert figure.get_by_role("slider").count() == 0


def test_static_frame_is_shown_without_javascript(
    browser, site_url, chapter_with_all_widgets
):
    with browser.new_context(base_url=site_url, java_script_enabled=False) as context:
        figure = open_widgets(context.new_page(), chapter_with_all_widgets, "explore")[
            0
        ]
        assert figure.locator(".companion-frame:visible").count() == 1
        assert figure.locator(".companion-still").is_visible()
        assert figure.get_by_role("slider").count() == 0


def test_answer_events_are_dispatched_and_restored(page, chapter_with_all_widgets):
    add_listener = (
        "addEventListener('companion-answer', (e) => answerEvents.push(e.detail))"
    )
    restore = """(card, detail) =>
        card.dispatchEvent(new CustomEvent("companion-restore", { detail }))"""
    page.add_init_script(f"window.answerEvents = []; {add_listener}")
    box = open_widgets(page, chapter_with_all_widgets, "ask")[0]
    quiz = page.locator(".companion-quiz").last
    question = quiz.locator("fieldset").last
    key = box.locator("form").get_attribute("data-value")
    submit_answer(box, key)
    question.locator("button[data-verdict=wrong]").first.click()
    feedback = [part.get_by_role("status").inner_text() for part in (box, question)]
    typed, chosen = page.evaluate("answerEvents")
    assert (typed["value"], typed["verdict"]) == (key, "right")
    assert chosen["question"] == question.get_attribute("data-question")
    assert chosen["verdict"] == "wrong"

    page.reload()
    box.evaluate(restore, typed)
    quiz.evaluate(restore, chosen)
    assert [
        part.get_by_role("status").inner_text() for part in (box, question)
    ] == feedback
    assert quiz.locator("[aria-pressed=true]").get_attribute("value") == chosen["value"]
    assert page.evaluate("answerEvents") == []

    box.evaluate(restore, typed | {"value": ""})
    quiz.evaluate(restore, chosen | {"value": "An option of an earlier edition"})
    assert page.locator(".companion-feedback:not(:empty)").count() == 0
