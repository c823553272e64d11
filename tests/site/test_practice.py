"""The Practice page, and the order in which it chooses problems."""

import itertools
import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from booktools.problem_sets.rendering import render_markdown
from booktools.problem_sets.reviews import list_pinned_problems
from booktools.toc import list_notebook_pages
from problems import GENERATORS, PUBLIC_SEED, NumericProblem, generate_variant
from tests.support.accessibility import assert_accessible

URL = "/book/reference/practice.html"
# Run the scheduler for a student who misses `missed`, with a seeded Math.random.
SIMULATE = """async ([generatorCount, missed, turnCount]) => {
  const schedule = await import("/_static/live/practice/schedule.js");
  let state = 1;
  Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const ids = Array.from({ length: generatorCount }, (_, index) => `${index}`);
  const variants = Array.from({ length: 5 }, (_, index) => ({ index }));
  const attempts = [];
  for (let time = 1; time <= turnCount; time += 1) {
    const generatorId = schedule.chooseGenerator(ids, attempts);
    const { index } = schedule.chooseVariant(generatorId, variants, attempts);
    const result = missed.includes(Number(generatorId)) ? "wrong" : "right";
    attempts.push({ generatorId, variantIndex: index, time, result });
  }
  return attempts.map((each) => [Number(each.generatorId), each.variantIndex]);
}"""


def get_current_problem(page):
    page.wait_for_selector(".practice-problem .companion[data-ready]")
    attempt = page.evaluate("history.state.attempt")
    generator = GENERATORS[attempt["generatorId"]]
    return generator, generate_variant(generator, PUBLIC_SEED, attempt["variantIndex"])


def show_next_problem(page):
    card = page.query_selector(".practice-problem .companion")
    page.get_by_role("button", name="Another problem").press("Enter")
    card.wait_for_element_state("hidden")
    return get_current_problem(page)


def enter_answer(page, problem, *, is_right):
    """Give the key or a named mistake by keyboard, and return the expected feedback."""
    if isinstance(problem, NumericProblem):
        diagnosis, mistake = next(iter(problem.mistakes.items()))
        value = problem.key if is_right else mistake
        page.fill(".practice-problem input", f"{value:.{problem.decimals}f}")
        page.keyboard.press("Enter")
        return "is right" if is_right else diagnosis
    index = problem.correct_index - (not is_right)
    page.locator(".practice-problem fieldset button").nth(index).press("Enter")
    return "Right." if is_right else "Not this one."


def read_results(page):
    return page.evaluate(
        """import("/_static/live/storage/store.js")
        .then((store) => store.entries("practice").map(([, value]) => value).sort())"""
    )


def test_first_attempts_are_counted_kept_and_saved(phone):
    phone.goto(f"{URL}?chapters=4-5")
    feedback = phone.locator(".practice-problem .companion-feedback")

    missed, missed_problem = get_current_problem(phone)
    assert missed.chapter in (4, 5)
    row = phone.locator(f"[data-objective='{missed.objective.id}']")
    expect(feedback).to_contain_text(
        enter_answer(phone, missed_problem, is_right=False)
    )
    expect(feedback).to_contain_text(enter_answer(phone, missed_problem, is_right=True))
    expect(row.locator(".practice-score")).to_have_text("0 of 1")
    expect(row.locator(".practice-missed")).to_be_visible()
    assert_accessible(phone)

    phone.reload()
    assert get_current_problem(phone) == (missed, missed_problem)
    enter_answer(phone, missed_problem, is_right=True)
    assert read_results(phone) == ["wrong"]

    for _ in range(3):
        generator, problem = show_next_problem(phone)
        assert generator != missed
        expect(phone.locator(".practice-problem")).to_be_focused()
        phone.click(".practice-problem .hint > summary")
        enter_answer(phone, problem, is_right=True)
        phone.click(".practice-problem .solution > summary")
        assert phone.evaluate("document.documentElement.scrollWidth") == 375

    generator, problem = show_next_problem(phone)
    assert generator == missed and problem != missed_problem
    phone.click(".practice-problem .solution > summary")
    enter_answer(phone, problem, is_right=True)
    expected = ["right"] * 3 + ["wrong"] * 2
    assert read_results(phone) == expected

    with phone.expect_download() as download:
        phone.get_by_role("button", name="Save work to a file").click()
    work = json.loads(Path(download.value.path()).read_text("utf8"))
    assert sorted(work["practice"].values()) == expected


def test_link_or_menu_selects_chapters(page):
    page.goto(f"{URL}?chapters=2,9")
    assert get_current_problem(page)[0].chapter in (2, 9)
    expect(page.locator(".practice-progress tbody:visible")).to_have_count(2)

    page.goto(f"{URL}?chapters=9-99")
    assert get_current_problem(page)[0].chapter == 1
    expect(page.locator(".practice-error")).to_contain_text("not from 1 to 16")

    page.get_by_label("Problems from").select_option("7")
    expect(page.locator("[data-chapter='7']")).to_be_visible()
    assert get_current_problem(page)[0].chapter == 7
    assert page.url.endswith("?chapters=7")
    expect(page.locator(".practice-fallback")).to_be_hidden()


def test_failed_download_is_reported_and_can_be_retried(page):
    page.route("**/_static/practice/*", lambda route: route.fulfill(body="<html>"))
    page.goto(URL)
    expect(page.locator(".practice-error")).to_contain_text("could not be loaded")
    page.unroute("**/_static/practice/*")
    page.get_by_role("button", name="Another problem").click()
    assert get_current_problem(page)[0].chapter == 1
    expect(page.locator(".practice-error")).to_be_hidden()


def test_schedule_selects_every_generator_and_repeats_incorrect_ones(page):
    page.goto(URL)

    def simulate(generator_count, missed, turn_count):
        turns = page.evaluate(SIMULATE, [generator_count, missed, turn_count])
        return [generator for generator, _ in turns], turns

    assert sorted(simulate(20, [], 20)[0]) == list(range(20))
    # A student who misses everything still meets every generator.
    assert set(simulate(20, list(range(20)), 40)[0]) == set(range(20))
    order, _ = simulate(20, [7], 60)
    indices = [index for index, generator in enumerate(order) if generator == 7]
    assert len(indices) > 5
    assert {end - start for start, end in itertools.pairwise(indices)} <= {4, 5}
    # No variant comes twice until all have come once.
    _, turns = simulate(1, [0], 10)
    assert sorted(index for _, index in turns[:5]) == list(range(5))
    assert turns[5:] == turns[:5]


@pytest.mark.parametrize("is_from_disk", [True, False], ids=["disk", "no-javascript"])
def test_fallback_points_to_the_reviews(browser, site, site_url, is_from_disk):
    with browser.new_context(java_script_enabled=is_from_disk) as context:
        page = context.new_page()
        page.goto((site.resolve().as_uri() if is_from_disk else site_url) + URL)
        expect(page.locator(".practice-fallback a").first).to_be_visible()
        expect(page.locator(".practice")).to_be_hidden()


def test_practice_has_no_review_problem(site):
    pinned = [p for page in list_notebook_pages() for p in list_pinned_problems(page)]
    assert pinned
    for each in pinned:
        path = site / f"_static/practice/{each.generator.id}.json"
        statements = [record["statement"] for record in json.loads(path.read_bytes())]
        assert len(statements) >= 20
        assert render_markdown(each.problem.statement) not in statements
