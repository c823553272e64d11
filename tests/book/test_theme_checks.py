"""The build fails when the theme's markup no longer matches what it rewrites."""

from pathlib import Path

import pytest
from sphinx.errors import SphinxError

from booktools.sphinx_ext.first_paint import (
    assemble_page,
    check_icons,
    check_rewritten_page,
    collect_used_classes,
    filter_rules,
)
from booktools.sphinx_ext.theme import rewrite_binder_url

HEAD = """<head><script data-cfasync="false">setMode()</script>
<link rel="stylesheet" href="theme.css?v=1" />
<script src="scripts/fontawesome.js?v=1"></script>
<script defer src="theme.js"></script>
"""
BODY = '<main><img src="a.png" style="width: 40px; height: 30px;"></main><footer>'


def test_page_has_inline_style_and_scripts_after_content():
    html = assemble_page(HEAD, BODY, "p{}")
    check_rewritten_page(html, "one.html")
    assert html == (
        '<head><script data-cfasync="false">setMode()</script>\n<style>p{}</style>'
        '<link rel="preload" as="script" href="theme.js"></head>'
        '<main><img src="a.png" width="40" height="30" loading="lazy"></main>'
        '<script defer src="theme.js"></script>\n<footer>'
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('rel="stylesheet"', "rel=stylesheet", "a stylesheet was not inlined"),
        ("<script defer", "<script data-cfasync", "a script was not moved"),
        ('js?v=1"></script>', 'js?v=1"> </script>', "the icon script was not removed"),
        ("main>", "div>", "there is no <main> element"),
    ],
)
def test_changed_theme_markup_raises(old, new, cause):
    html = assemble_page(HEAD.replace(old, new), BODY.replace(old, new), "")
    with pytest.raises(SphinxError, match=f"^one.html: {cause}"):
        check_rewritten_page(html, "one.html")


def test_icon_without_mask_raises():
    html = '<i class="fa-solid fa-list fa-lg"></i> fa-in-prose'
    check_icons(html, "one.html", ".fa-list {}")
    with pytest.raises(SphinxError, match=r"^one.html: add \['fa-list'\]"):
        check_icons(html, "one.html", ".fa-list-ul {}")


@pytest.mark.parametrize(
    ("css", "expected"),
    [
        (".used{a:b}.unused{a:b}p{a:b}", ".used{a:b}p{a:b}"),
        (".used .unused{a:b}", ""),
        (".unused,.used{a:b}", ".unused,.used{a:b}"),
        ("@media print{.unused{a:b}}@media all{p{a:b}}", "@media all{p{a:b}}"),
        ("/*! licence */ /* note */", "/*! licence */"),
        ("@font-face{src:url(fontawesome/a)}", ""),
        ("@font-face{src:url(other/a)}", "@font-face{src:url(other/a)}"),
    ],
)
def test_only_rules_that_can_match_are_kept(css, expected):
    assert "".join(filter_rules(css, Path("theme.css"), {"used"})) == expected


def test_classes_are_collected_from_scripts_in_subdirectories(tmp_path):
    for name in ("ui", "ace"):
        (directory := tmp_path / "_static/live" / name).mkdir(parents=True)
        (directory / "script.js").write_text(f'element.className = "from-{name}"')
    classes = collect_used_classes(tmp_path, {tmp_path: '<p class="from-page">text'})
    assert {"from-page", "from-ui"} <= classes
    assert classes.isdisjoint({"from-ace", "text"})


def test_binder_url_without_source_path_raises():
    button = {"text": "Binder", "url": "https://example.org/tree/book/01-sums.ipynb"}
    context = {"header_buttons": [{"buttons": [button]}]}
    with pytest.raises(SphinxError, match=r"No book/01-sums\.md in Binder URL"):
        rewrite_binder_url(None, "book/01-sums", "page.html", context, None)
