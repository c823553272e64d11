"""Saved work survives reloads, storage failures and invalid files."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect

from booktools.grading.work_files import WorkFileError, read_work
from tests.support.live_page import (
    Cell,
    get_chapter_url,
    open_live_page,
    route_external_requests,
    wait_until_ready,
)

UPHILL = get_chapter_url("uphill")
VERSION_1 = Path(__file__).with_name("work-version-1.json")
WORK = json.loads(VERSION_1.read_text("utf8"))
QUESTION_ID = "q-uphill-4"  # WORK has the text of this question and of its right option
SIMULATE_FULL_STORAGE = """Storage.prototype.setItem = function (key, value) {
  if (key.startsWith("one-sample") && !window.hasQuota)
    throw new DOMException("", "QuotaExceededError");
  this[key] = value;
}"""
RECORD_WORKER_ACTIONS = """() => {
  window.workerActions = [];
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (message) {
    workerActions.push(message.request.action);
    postMessage.call(this, message);
  };
}"""
SIMULATE_BLOCKED_STORAGE = """Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("", "SecurityError"); },
})"""


@pytest.fixture
def tab(page):
    open_live_page(page, UPHILL)
    return page


def get_answer_box(tab, label):
    return tab.locator(f'[data-exercise="{label}"] .companion-ask')


def enter_answer(tab, label, value):
    get_answer_box(tab, label).locator("input").fill(value)
    get_answer_box(tab, label).locator("input").press("Enter")


def get_quiz_option(tab):
    return tab.locator(f'[data-question="{QUESTION_ID}"] button[data-verdict=right]')


def get_migrated_work(tab):
    """Return WORK as version 2 saves it."""
    quizzes = {QUESTION_ID: get_quiz_option(tab).get_attribute("value")}
    return WORK | {"version": 2, "name": "", "quizzes": quizzes}


def get_writing_area(tab):
    return tab.locator(
        '[data-exercise="ex-read-quantile-plots"] .live-writing textarea'
    )


def reload_page(tab):
    tab.reload()
    wait_until_ready(tab)


def get_work_panel(tab):
    return tab.locator('[role=group][aria-label="Your work"]')  # get_by_role is slow


def export_work(tab):
    with tab.expect_download() as download:
        get_work_panel(tab).get_by_role("button", name="Save work").click()
    work = json.loads(download.value.path().read_text("utf8"))
    saved_at = datetime.fromisoformat(work.pop("saved"))
    assert abs(datetime.now(UTC) - saved_at) < timedelta(days=7)
    return work


def import_work(tab, content):
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    file = {"name": "work.json", "mimeType": "application/json", "buffer": content}
    status = get_work_panel(tab).get_by_role("status")
    status.evaluate("element => element.replaceChildren()")
    with tab.expect_file_chooser() as chooser:
        get_work_panel(tab).get_by_role("button", name="Load work").click()
    chooser.value.set_files(file)
    expect(status).not_to_be_empty()
    return status


def expect_restored_work(tab):
    for label in ("ex-ninety-nine", "fig-shifts"):
        assert Cell.from_label(tab, label).code == WORK["code"][label]
    for label, verdict in [("ex-d-from-t", "right"), ("ex-ninety-nine", "wrong")]:
        expect(get_answer_box(tab, label).locator("input")).to_have_value(
            WORK["answers"][label]
        )
        expect(
            get_answer_box(tab, label).locator(f"[data-verdict={verdict}]")
        ).to_be_visible()
    expect(get_quiz_option(tab)).to_have_attribute("aria-pressed", "true")
    expect(get_work_panel(tab)).to_contain_text("1 of ")


def test_work_survives_reload_and_back_and_is_saved_in_the_stored_format(tab):
    code = {label: WORK["code"][label] for label in ("ex-ninety-nine", "fig-shifts")}
    for label, text in code.items():
        Cell.from_label(tab, label).type(text)
    for label, value in WORK["answers"].items():
        enter_answer(tab, label, value)
    get_quiz_option(tab).click()
    reload_page(tab)
    expect_restored_work(tab)
    open_live_page(tab, "/book/index.html")
    expect(tab.locator(".live-count")).to_contain_text(["1/"])
    tab.go_back()
    wait_until_ready(tab)
    expect_restored_work(tab)
    assert export_work(tab) == get_migrated_work(tab) | {"code": code}


def test_version_1_file_loads_runs_nothing_and_can_be_cleared(tab):
    tab.evaluate(RECORD_WORKER_ACTIONS)
    expect(import_work(tab, VERSION_1.read_bytes())).to_contain_text("Loaded 6 pieces")
    expect_restored_work(tab)
    expect(get_work_panel(tab)).to_contain_text(
        "<b>a cell that the book no longer has</b>"
    )
    assert set(tab.evaluate("workerActions")) <= {"start", "prepare"}  # background ones
    assert export_work(tab) == get_migrated_work(tab)

    clear = get_work_panel(tab).get_by_role("button", name="Clear work")
    clear.click()  # and the question is dismissed
    assert export_work(tab) == get_migrated_work(tab)
    tab.once("dialog", lambda dialog: dialog.accept())
    clear.click()
    expect(get_work_panel(tab)).to_contain_text("0 of ")
    expect(get_answer_box(tab, "ex-d-from-t").locator("input")).to_be_empty()
    expect(get_quiz_option(tab)).to_have_attribute("aria-pressed", "false")
    assert Cell.from_label(tab, "ex-ninety-nine").code == ""
    assert "one-sample" not in tab.evaluate("JSON.stringify(localStorage)")


def test_complete_version_1_file_migrates_as_in_the_grader(tab):
    path = VERSION_1.with_name("work-version-1-complete.json")
    expect(import_work(tab, path.read_bytes())).to_contain_text("Loaded")
    changes = {"version": 2, "name": "", "quizzes": read_work(path).work.quizzes}
    assert export_work(tab) == json.loads(path.read_bytes()) | changes


def test_version_1_storage_is_migrated_and_unmatched_entries_are_kept(tab):
    unmatched = {"A question that the book no longer has?": "Its option"}
    work = WORK | {"quizzes": WORK["quizzes"] | unmatched}
    entries = {
        f"one-sample/1/{kind}/{label}": value
        for kind in ("code", "answers", "quizzes", "solved")
        for label, value in work[kind].items()
    }
    tab.evaluate("entries => Object.assign(localStorage, entries)", entries)
    reload_page(tab)
    expect_restored_work(tab)
    expected = get_migrated_work(tab)
    expected["quizzes"] |= unmatched
    assert export_work(tab) == expected


def test_name_and_writing_are_persisted_exported_and_printed(tab):
    name, text = "Stüdent  A/<b>", "Two lines,\n<i>as typed</i>"
    import_work(tab, WORK)
    tab.get_by_label("Your name").fill(name)
    get_writing_area(tab).fill(text)
    reload_page(tab)
    expect(tab.get_by_label("Your name")).to_have_value(name)
    expect(get_writing_area(tab)).to_have_value(text)
    with tab.expect_download() as download:
        get_work_panel(tab).get_by_role("button", name="Save work").click()
    assert download.value.suggested_filename == "one-sample-work-stüdent-a-b.json"
    saved_name, work, _ = read_work(download.value.path())
    assert (saved_name, [*work.writing.values()]) == ("Stüdent A/<b>", [text])

    with tab.expect_popup() as popup:
        get_work_panel(tab).get_by_role("button", name="Print work").click()
    view = popup.value
    expect(view.locator("h1")).to_have_text("Work of Stüdent A/<b>")
    assert view.locator("blockquote").text_content() == text
    block = tab.locator('[data-exercise="ex-ninety-nine"]')
    caption = block.locator(".caption-number").first.inner_text().strip()
    entry = view.locator("article", has_text=f"{caption} ")
    expect(entry.locator("b")).to_have_text("28.1")
    assert entry.locator("pre").text_content() == WORK["code"]["ex-ninety-nine"]
    option = get_quiz_option(tab).locator("span").inner_text()
    expect(view.locator("article", has_text="Question ")).to_contain_text(option)


def test_file_with_another_name_is_loaded_only_after_a_choice(tab):
    other_work = get_migrated_work(tab) | {"name": "Student B"}
    tab.get_by_label("Your name").fill("Student A")
    get_writing_area(tab).fill("My words")
    own_work = export_work(tab)
    status = import_work(tab, other_work)
    expect(status).to_contain_text("The file has the name Student B")
    status.get_by_role("button", name="Cancel").click()
    assert export_work(tab) == own_work

    get_writing_area(tab).fill("Words in no file")
    with tab.expect_download() as download:
        import_work(tab, other_work).get_by_role("button", name="replace").click()
    assert "Words in no file" in download.value.path().read_text("utf8")
    assert export_work(tab) == other_work

    import_work(tab, own_work).get_by_role("button", name="merge").click()
    assert export_work(tab) == other_work | {"writing": own_work["writing"]}
    expect(import_work(tab, other_work | {"name": "student b "})).to_contain_text(
        "Loaded"
    )


def test_loaded_code_is_not_run_for_another_cell(live_tab):
    open_live_page(live_tab, UPHILL)
    first_label = live_tab.locator(".live-cell").first.get_attribute("data-label")
    import_work(live_tab, WORK | {"code": {first_label: "ranges = 1 / 0"}})
    reload_page(live_tab)
    work = Cell.from_label(live_tab, "ex-ninety-nine")
    assert work.run("len(ranges)") == "31"
    expect(work.status).to_contain_text("Does not use the loaded code in Cell 1")


def test_import_preserves_conflicting_entries(tab):
    Cell.from_label(tab, "ex-ninety-nine").type("mine = 1")
    enter_answer(tab, "ex-ninety-nine", "24.2")
    get_answer_box(tab, "ex-d-from-t").locator("input").fill("0.987")
    get_writing_area(tab).fill("My words")
    work = WORK | {"version": 2, "writing": {"ex-read-quantile-plots": "Other words"}}
    expect(import_work(tab, work)).to_contain_text("set aside")
    expect(get_writing_area(tab)).to_have_value("Other words")
    for label, expected in [("ex-d-from-t", "0.21"), ("ex-ninety-nine", "24.2")]:
        expect(get_answer_box(tab, label).locator("input")).to_have_value(expected)
    for text in ("mine = 1", "0.987", "My words", "2 of "):
        expect(get_work_panel(tab)).to_contain_text(text)


def test_invalid_file_is_rejected_by_page_and_grader(tab, tmp_path):
    enter_answer(tab, "ex-ninety-nine", "5")
    before = export_work(tab)
    for content, message in [
        (VERSION_1.read_bytes()[:200], "is damaged"),
        (b"\xff\xfe\x00", "is damaged"),
        (b"null", "not a file of work"),
        (WORK | {"version": 3}, "newer edition"),
        (WORK | {"version": 2, "name": 1}, "is damaged"),
        (WORK | {"solved": {"ex-d-from-t": 1}}, "is damaged"),
        (WORK | {"quizzes": None}, "is damaged"),
        (WORK | {"answers": ["1"]}, "is damaged"),
        (WORK | {"drafts": "1"}, "is damaged"),
    ]:
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        expect(import_work(tab, data)).to_contain_text(message)
        (path := tmp_path / "work.json").write_bytes(data)
        with pytest.raises(WorkFileError, match=message):
            read_work(path)
    assert export_work(tab) == before


def test_file_over_storage_quota_is_loaded_and_exported_whole(tab):
    tab.evaluate("localStorage.filler = 'x'.repeat(5_200_000)")
    work = get_migrated_work(tab) | {
        "code": {f"ex-{i}": "x" * 200 for i in range(1000)}
    }
    import_work(tab, work)
    expect(tab.locator(".live-warning")).to_contain_text("storage is full")
    assert export_work(tab) == work


def test_new_edition_restores_by_label_and_marks_again(tab):
    import_work(tab, WORK)

    def serve_revised_page(route):
        """Move the chapter, and give a solved exercise's label to another."""
        url = route.request.url.replace("/book/09-moved.html", UPHILL)
        html = route.fetch(url=url).text().replace("ex-d-from-t", "ex-new")
        html = html.replace("ex-fifty-metres", "ex-d-from-t")
        route.fulfill(body=html, content_type="text/html")

    tab.route("**/09-moved.html", serve_revised_page)
    open_live_page(tab, "/book/09-moved.html")
    assert Cell.from_label(tab, "ex-ninety-nine").code == WORK["code"]["ex-ninety-nine"]
    expect(get_answer_box(tab, "ex-new").locator("input")).to_be_empty()
    expect(get_answer_box(tab, "ex-d-from-t").locator("input")).to_have_value("0.21")
    expect(get_work_panel(tab)).to_contain_text("0 of ")


def test_two_tabs_stay_synchronized(tab):
    open_live_page(other := tab.context.new_page(), UPHILL)
    cell, other_cell = (
        Cell.from_label(each, "ex-ninety-nine") for each in (tab, other)
    )
    cell.type("here = 1")
    enter_answer(other, "ex-d-from-t", "0.21")
    expect(other_cell.status).to_contain_text("Changed in another tab")
    assert other_cell.code == "here = 1"
    expect(get_work_panel(tab)).to_contain_text("1 of ")

    other_cell.type("there = 2")
    cell.get_button("Bring back what I typed here").click()
    expect(other_cell.get_button("Bring back what I typed here")).to_be_visible()
    assert export_work(other)["code"] == {"ex-ninety-nine": "here = 1"}


@pytest.mark.parametrize(
    "script",
    [SIMULATE_FULL_STORAGE, SIMULATE_BLOCKED_STORAGE],
    ids=["full", "forbidden"],
)
def test_storage_failure_shows_warning_and_allows_export(browser, site_url, script):
    with browser.new_context(base_url=site_url) as context:
        route_external_requests(context, {})
        context.add_init_script(script)
        open_live_page(tab := context.new_page(), UPHILL)
        Cell.from_label(tab, "ex-ninety-nine").type("kept = 1")
        warning = tab.locator(".live-warning")
        expect(warning).to_contain_text("storage is full or forbidden")
        dialog_types = []
        tab.once(
            "dialog",
            lambda dialog: (dialog_types.append(dialog.type), dialog.dismiss()),
        )
        tab.evaluate("location.reload()")
        assert export_work(tab)["code"] == {"ex-ninety-nine": "kept = 1"}
        assert dialog_types == ["beforeunload"]
        if script is SIMULATE_FULL_STORAGE:
            tab.evaluate("window.hasQuota = true")
            enter_answer(tab, "ex-d-from-t", "1")
            expect(warning).to_be_empty()
            assert "kept = 1" in tab.evaluate("JSON.stringify(localStorage)")


def test_unchecked_answer_is_restored_without_a_verdict(tab):
    solved, untouched = (
        get_answer_box(tab, "ex-d-from-t"),
        get_answer_box(tab, "ex-ninety-nine"),
    )
    enter_answer(tab, "ex-d-from-t", "0.21")
    solved.locator("input").fill("0.9")
    untouched.locator("input").fill("24.2")  # correct, but not checked

    def expect_drafts():
        for element, draft in [(solved, "0.9"), (untouched, "24.2")]:
            expect(element.locator("input")).to_have_value(draft)
            expect(element.locator(".companion-feedback")).to_be_empty()
        expect(get_work_panel(tab)).to_contain_text("1 of ")

    reload_page(tab)
    expect_drafts()
    exported = export_work(tab)
    assert exported["version"] == 2
    assert exported["answers"] == {"ex-d-from-t": "0.21"}
    tab.once("dialog", lambda dialog: dialog.accept())
    get_work_panel(tab).get_by_role("button", name="Clear work").click()
    expect(untouched.locator("input")).to_be_empty()
    import_work(tab, exported)
    expect_drafts()

    untouched.locator("input").press("Enter")
    expect(get_work_panel(tab)).to_contain_text("2 of ")
    assert export_work(tab)["drafts"] == {"ex-d-from-t": "0.9"}


def test_persistence_is_requested_at_the_first_change(page):
    page.add_init_script(
        "window.callCount = 0; navigator.storage.persist = async () => !++callCount"
    )
    open_live_page(page, UPHILL)
    assert page.evaluate("callCount") == 0
    get_quiz_option(page).click()
    enter_answer(page, "ex-d-from-t", "0.21")
    assert page.evaluate("callCount") == 1


def test_export_is_prompted_only_for_work_since_the_last_file(tab):
    notice = get_work_panel(tab).get_by_text("not in a saved file")
    banner = tab.locator(".live-warning")

    def reload_after(**elapsed):
        tab.clock.set_fixed_time(datetime.now() + timedelta(**elapsed))
        reload_page(tab)

    import_work(tab, WORK)
    reload_after(minutes=0)
    expect(notice).to_be_hidden()
    enter_answer(tab, "ex-ninety-nine", "5")
    expect(notice).to_be_visible()
    expect(banner).to_be_empty()

    reload_after(minutes=31)
    banner.get_by_role("button", name="Not now").click()
    reload_after(hours=23)
    expect(banner).to_be_empty()
    reload_after(hours=25)
    with tab.expect_download():
        banner.get_by_role("button", name="Save work").click()
    expect(banner).to_be_empty()
    reload_after(days=9)
    expect(banner).to_be_empty()
    expect(notice).to_be_hidden()
    Cell.from_label(tab, "ex-ninety-nine").type("x = 1")
    expect(notice).to_be_visible()


def test_review_choice_solves_its_exercise(page):
    open_live_page(page, "/book/review-1.html")
    block = page.locator("[data-exercise]:has(fieldset)").first
    block.locator("button[data-verdict=right]").click()
    expect(get_work_panel(page)).to_contain_text("1 of ")
    reload_page(page)
    expect(block.locator("[aria-pressed=true]")).to_have_attribute(
        "data-verdict", "right"
    )
    block.locator("button[data-verdict=wrong]").first.click()
    expect(get_work_panel(page)).to_contain_text("0 of ")
