"""Link each glossary entry to its chapter, and add definition popovers to pages.

A page introduces a term by setting it in bold: ``**{term}`bias`**``.
"""

import functools
from collections.abc import Iterator
from html import escape
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging
from sphinx.util.nodes import make_refnode

logger = logging.getLogger(__name__)


def find_term_references(
    page: nodes.Element,
) -> Iterator[tuple[str, addnodes.pending_xref]]:
    """Find a page's uses of the ``term`` role, each with its term in lower case."""
    for reference in page.findall(addnodes.pending_xref):
        if reference["reftype"] == "term":
            yield " ".join(reference["reftarget"].lower().split()), reference


def find_entries(page: nodes.Element) -> Iterator[tuple[nodes.term, nodes.definition]]:
    """Find the glossary entries that a page holds."""
    for glossary in page.findall(addnodes.glossary):
        for term in glossary.findall(nodes.term):
            yield term, next(term.parent.findall(nodes.definition))


def list_term_names(term: nodes.term, definition: nodes.definition) -> list[str]:
    """List a term and its other names, which its definition has in italics."""
    return [name.astext() for name in (term, *definition.findall(nodes.emphasis))]


@functools.cache
def load_glossary(env: BuildEnvironment) -> dict[str, tuple[str, Any, Any]]:
    """Map each lowercase term to its (docname, term node, definition node)."""
    objects = env.domaindata["std"]["objects"]
    pages = {page for (kind, _), (page, _) in objects.items() if kind == "term"}
    return {
        term.rawsource.lower(): (page, term, definition)
        for page in pages
        for term, definition in find_entries(env.get_doctree(page))
    }


def mark_introductions(app: Sphinx, page: nodes.document) -> None:
    """Add an anchor to the first bold use of each term, and store it in metadata."""
    taught = app.env.metadata[app.env.docname]["taught"] = {}
    for term, reference in find_term_references(page):
        bold = reference.parent
        is_introduction = (
            isinstance(bold, nodes.strong) and bold.astext() == reference.astext()
        )
        if is_introduction and term not in taught:
            taught[term] = nodes.make_id(f"taught-{term}")
            bold["ids"].append(taught[term])
            bold["teaches"] = term


def list_introductions(env: BuildEnvironment, term: str) -> list[tuple[int, str, str]]:
    """List the number, page and anchor of each chapter that teaches a term."""
    return sorted(
        (numbers[""][0], page, env.metadata[page]["taught"][term])
        for page, numbers in env.toc_secnumbers.items()
        if numbers.get("") and term in env.metadata[page]["taught"]
    )


class LinkTerms(SphinxPostTransform):
    """Append chapter links to entries, and add the popovers that book.js shows."""

    default_priority = 5  # before cross-references are resolved
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        if page_entries := list(find_entries(self.document)):
            for term, definition in page_entries:
                self.append_chapter_links(term, definition)
        elif used := {term for term, _ in find_term_references(self.document)}:
            glossary = load_glossary(self.env)
            popovers = [
                self.create_popover(*glossary[t])
                for t in sorted(used & glossary.keys())
            ]
            self.document += nodes.container("", *popovers, classes=["definitions"])
            self.env.get_domain("math").process_doc(
                self.env, self.env.docname, self.document
            )

    def create_link(self, text: str, page: str, anchor: str) -> nodes.reference:
        builder, docname = self.app.builder, self.env.docname
        return make_refnode(builder, docname, page, anchor, nodes.Text(text))

    def append_chapter_links(
        self, term: nodes.term, definition: nodes.definition
    ) -> None:
        taught = list_introductions(self.env, term.rawsource.lower())
        if not taught:
            message = "No chapter teaches %r. Write **{term}`%s`** where one does."
            logger.warning(message, term.rawsource, term.rawsource, location=term)
        last = list(definition.findall(nodes.paragraph))[-1]
        for number, page, anchor in taught:
            reference = self.create_link(f"Chapter {number}", page, anchor)
            last += nodes.inline(
                "", "", nodes.Text(" "), reference, nodes.Text("."), classes=["lesson"]
            )

    def create_popover(
        self, page: str, term: nodes.term, definition: nodes.definition
    ) -> nodes.container:
        copy, anchor, name = definition.deepcopy(), term["ids"][0], term.astext()
        for reference in copy.findall(addnodes.pending_xref):
            reference["refdoc"] = self.env.docname
        start_tag = (
            f'<div class="definition" id="definition-{anchor}" popover role="dialog" '
            f'aria-label="{escape(name)}" tabindex="-1">'
        )
        footer = nodes.paragraph("", "", self.create_link("Glossary", page, anchor))
        for number, chapter, chapter_anchor in list_introductions(
            self.env, term.rawsource.lower()
        ):
            if chapter != self.env.docname:
                footer += [nodes.Text(" · ")]
                footer += self.create_link(f"Chapter {number}", chapter, chapter_anchor)
        return nodes.container(
            "",
            nodes.raw("", start_tag, format="html"),
            nodes.paragraph("", "", nodes.strong("", name)),
            *copy.children,
            footer,
            nodes.raw("", "</div>", format="html"),
        )


def setup(app: Sphinx) -> None:
    """Connect the extension to Sphinx."""
    app.connect("doctree-read", mark_introductions)
    app.add_post_transform(LinkTerms)
