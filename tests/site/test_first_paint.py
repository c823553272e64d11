"""A page paints before its subresources load, and has no layout shift."""

import threading

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    LAYOUT_SHIFT,
    PHONE,
    wait_for_stable_layout,
    wait_until_typeset,
)
from tests.support.live_page import StaticFileHandler, serve_directory, wait_until_ready
from tests.support.site import CHAPTERS, PAGES, sample_pages


@pytest.mark.parametrize(
    "name",
    sample_pages(
        "book/index",
        "book/02-normal-model",
        "book/11-your-own-data",
        population=[PAGES[0], *CHAPTERS],
    ),
)
def test_first_paint_needs_only_html_and_has_no_layout_shift(browser, site, name):
    painted = threading.Event()

    class BlockingHandler(StaticFileHandler):
        def do_GET(self):
            if self.path.endswith(".html") or painted.wait(60):
                super().do_GET()

    with (
        serve_directory(site, BlockingHandler) as url,
        browser.new_context(**PHONE, color_scheme="dark") as context,
    ):
        tab = context.new_page()
        tab.goto(f"{url}/{name}.html", wait_until="commit")
        tab.wait_for_function("performance.getEntriesByType('paint').length == 2")
        expect(tab.locator("article h1")).to_be_in_viewport()
        expect(tab.locator("html")).to_have_attribute("data-theme", "dark")
        painted.set()
        wait_until_ready(tab)
        wait_until_typeset(tab)
        wait_for_stable_layout(tab)
        assert tab.evaluate(LAYOUT_SHIFT) == 0, "Is there maths on the first screen?"
