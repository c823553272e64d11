"""Navigation, figures, copying and solutions, each on one page in Chromium."""

import ast
import doctest
from urllib.parse import urlparse

import pytest
from playwright.sync_api import expect

from tests.support.accessibility import assert_accessible
from tests.support.browser import open_expanded_page
from tests.support.site import CHAPTERS, PAGES, read_page


def test_dark_sidebars_are_accessible(page):
    page.emulate_media(color_scheme="dark")
    open_expanded_page(page, "book/06-uphill")
    assert_accessible(page)


@pytest.mark.parametrize("style", ["color: #ccc", "background: #333", "opacity: 0.2"])
def test_low_contrast_in_one_paragraph_is_detected(page, style):
    paragraphs = (
        "<p>Some words</p>" * 9 + f"<div style='{style}'><p>Some words</p></div>"
    )
    page.set_content(f"<html lang=en><title>Page</title>{paragraphs}")
    with pytest.raises(AssertionError, match="color-contrast"):
        assert_accessible(page)


def test_phone_menu_navigates(phone):
    phone.goto("/book/01-probability.html")
    link = phone.locator(".bd-sidebar-primary a[href='07-paired.html']")
    expect(link).not_to_be_in_viewport()
    phone.locator(".primary-toggle:visible").click()
    link.click()
    expect(phone).to_have_url("/book/07-paired.html")


def test_toc_drawer_closes_on_link_click(phone):
    open_expanded_page(phone, CHAPTERS[1])
    phone.locator(".secondary-toggle:visible").click()
    link = phone.locator("dialog[open] .toc-h2 > a").last
    section = phone.locator(link.get_attribute("href"))
    link.click()
    expect(phone.locator("dialog[open]")).to_have_count(0)
    expect(section.locator("h2")).to_be_in_viewport()


@pytest.mark.parametrize("kind", ["img", "div[role=img]"])
def test_figure_enlarges_on_tap(phone, site, kind):
    name = next(
        name for name in CHAPTERS if read_page(site, name).select(f"figure {kind}")
    )
    open_expanded_page(phone, name)
    figure_image = phone.locator(f"figure {kind}").first
    figure_image.click()
    enlarged = phone.get_by_role("dialog").get_by_role("img")
    assert enlarged.bounding_box()["width"] > 2 * figure_image.bounding_box()["width"]
    assert_accessible(phone)
    phone.get_by_role("button", name="Close").click()
    expect(enlarged).to_have_count(0)
    expect(figure_image).to_be_in_viewport()


def test_figure_enlarges_by_keyboard(page):
    page.goto(f"/{CHAPTERS[0]}.html")
    button = page.get_by_role("button", name="Enlarge Figure 1.1", exact=True)
    button.press("Enter")
    expect(page.get_by_role("dialog").get_by_role("img")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    expect(button).to_be_focused()


def test_copy_button_omits_prompts_and_output(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto("/book/reference/api.html")
    example = page.locator("div.highlight:has(.gp:text('...')):has(.go)").first
    examples = doctest.DocTestParser().get_examples(example.locator("pre").inner_text())
    example.hover()
    example.locator(".copybtn").click()
    copied = page.evaluate("navigator.clipboard.readText()")
    code = "".join(line.source for line in examples)
    assert ast.dump(ast.parse(copied)) == ast.dump(ast.parse(code))


def test_solution_opens_by_keyboard(page):
    page.goto("/book/01-probability.html")
    solution = page.locator("details.solution").first
    expect(solution.locator("p").first).to_be_hidden()
    solution.locator("summary").first.press("Enter")
    expect(solution.locator("p").first).to_be_visible()


def test_root_url_redirects_to_first_page(page):
    page.goto("/")
    expect(page).to_have_url(f"/{PAGES[0]}.html")


def test_unused_files_total_under_one_megabyte(page, site):
    """A file is used if a page's HTML names it, or one of a few pages requests it."""
    used = set()
    page.on("request", lambda r: used.add(site / urlparse(r.url).path.lstrip("/")))
    for name in [CHAPTERS[1], "search"]:
        open_expanded_page(page, name)
    for name in PAGES:
        path = site / f"{name}.html"
        tags = read_page(site, name).select("img[src], script[src]")
        used |= {
            path,
            *((path.parent / urlparse(t["src"]).path).resolve() for t in tags),
        }
    on_demand = {
        *site.glob("_static/live/**/*"),
        *site.glob("_static/practice/**/*"),
        *site.glob("*.whl"),
        *site.rglob("*.ipynb"),
    }
    unused = {path for path in site.rglob("*") if path.is_file()} - used - on_demand
    assert sum(path.stat().st_size for path in unused) < 1_000_000
