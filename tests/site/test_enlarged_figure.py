"""An enlarged figure has a history entry of its own."""

from playwright.sync_api import expect

from tests.support.site import CHAPTERS


def test_back_closes_enlarged_figure_and_close_leaves_no_history_entry(page):
    page.goto("/book/reference/bibliography.html")
    page.goto(f"/{CHAPTERS[2]}.html")
    button, dialog = (
        page.locator("button.enlarge").first,
        page.locator("dialog.enlarged"),
    )

    button.click()
    expect(dialog).to_be_visible()
    page.go_back()
    expect(dialog).to_have_count(0)
    expect(page).to_have_url(f"/{CHAPTERS[2]}.html")
    expect(button).to_be_in_viewport()

    button.click()
    page.keyboard.press("Escape")
    page.wait_for_function("history.state === null")
    page.go_back()
    expect(page).to_have_url("/book/reference/bibliography.html")
