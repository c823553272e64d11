"""Render the Practice page, and write its variants. The scripts are in _live/practice.

``{practice}`` is the page's directive. ``{practice}`text <1-5>``` links to it.
"""

import json
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import ReferenceRole, SphinxDirective
from sphinx.util.osutil import relative_uri

from booktools.problem_sets.practice_bank import build_practice_files
from booktools.problem_sets.selection import CHAPTERS, parse_chapters
from booktools.problem_sets.templates import render_template
from booktools.toc import get_chapter_docname, read_chapter_title
from problems import GENERATORS

PRACTICE_DOCNAME = "book/reference/practice"


class PracticeDirective(SphinxDirective):
    """The controls of Practice, and a table of progress with a row per objective."""

    def run(self) -> list[nodes.Node]:
        generators = [
            {
                "id": generator.id,
                "title": generator.title,
                "chapter": generator.chapter,
                "objective": generator.objective.id,
                "url": relative_uri(
                    self.env.docname, f"{get_chapter_docname(generator.chapter)}.html"
                ),
            }
            for generator in GENERATORS.values()
        ]
        html = render_template(
            "practice.html",
            generators=json.dumps(generators),
            objectives=dict.fromkeys(each.objective for each in GENERATORS.values()),
            titles={chapter: read_chapter_title(chapter) for chapter in CHAPTERS},
        )
        return [nodes.raw("", html, format="html")]


class PracticeLink(ReferenceRole):
    """A link to Practice that selects the chapters in its target."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        parse_chapters(self.target)
        url = relative_uri(self.env.docname, f"{PRACTICE_DOCNAME}.html")
        link = nodes.reference("", self.title, refuri=f"{url}?chapters={self.target}")
        return [link], []


def add_page_assets(
    app: Sphinx, docname: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    """Load the style and script on the Practice page alone."""
    if docname == PRACTICE_DOCNAME:
        app.add_css_file("live/practice/practice.css", priority=900)
        app.add_js_file("live/practice/start.js", loading_method="defer")


def write_practice_files(app: Sphinx, error: Exception | None) -> None:
    """Write the variants to _static/practice, in either edition."""
    if error or PRACTICE_DOCNAME not in app.env.found_docs:
        return
    directory = Path(app.outdir) / "_static" / "practice"
    directory.mkdir(exist_ok=True)
    for name, text in build_practice_files().items():
        (directory / name).write_text(text, "utf8")


def setup(app: Sphinx) -> None:
    """Connect the extension to Sphinx."""
    app.add_directive("practice", PracticeDirective)
    app.add_role("practice", PracticeLink())
    app.connect("html-page-context", add_page_assets)
    app.connect("build-finished", write_practice_files)
