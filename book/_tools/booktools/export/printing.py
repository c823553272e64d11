"""Open an HTML document in Chromium, styled and typeset for printing."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from booktools.config import BOOK

STYLE_SHEETS = (Path(__file__).parent / "pdf.css", BOOK / "_static" / "formulas.css")


@contextmanager
def open_document(site: Path, *, title: str, css: str, body: str) -> Iterator[Page]:
    """Yield a tab that shows `body`, with `site` as the source of MathJax."""
    static_url = (site / "_static").resolve().as_uri()
    style = "".join(path.read_text("utf8") for path in STYLE_SHEETS) + css
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        path = Path(directory) / "document.html"
        path.write_text(
            f'<!DOCTYPE html><html lang="en" data-theme="light"><meta charset="utf-8">'
            f"<title>{escape(title)}</title>"
            f'<link rel="stylesheet" href="{static_url}/pygments.css">'
            f"<style>{style}</style>"
            '<script>MathJax = {options: {processHtmlClass: "math"}}</script>'
            f'<script defer src="{static_url}/mathjax/tex-chtml-full.js"></script>'
            f"{body}",
            "utf8",
        )
        chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page()
        page.goto(path.as_uri(), timeout=120_000)
        page.evaluate("MathJax.startup.promise.then(() => document.fonts.ready)")
        yield page


def replace_content(page: Page, selector: str, html: str) -> None:
    """Replace the content of the element that matches `selector` with `html`."""
    page.locator(selector).evaluate("(element, html) => element.innerHTML = html", html)


def print_page(page: Page) -> bytes:
    """Return `page` as a tagged PDF with an outline."""
    return page.pdf(
        prefer_css_page_size=True, print_background=True, outline=True, tagged=True
    )
