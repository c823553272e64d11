"""Fill Sphinx's search index with passages, where it would hold whole pages.

``search-query.js`` parses a query, and ``search.js`` ranks and shows the passages.
Like Sphinx's own search, they need no server.
"""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.environment import BuildEnvironment
from sphinx.search import js_index
from sphinx.search.en import SearchEnglish
from sphinx.util.docutils import new_document

from booktools.sphinx_ext.glossary import list_term_names, load_glossary

EXCLUDED_CLASSES = {"cell_output", "definitions", "toctree-wrapper"}
SYNONYMS = Path(__file__).with_name("search_synonyms.yml")


@dataclass
class Passage:
    """A search result. A match in `names` ranks first, ordered by `kind`."""

    anchor: str
    heading: str
    text: str
    kind: str = "prose"
    names: list[str] = field(default_factory=list)


class English(SearchEnglish):
    """Sphinx's English search language, with a memoized stemmer."""

    def init(self, options: dict[str, Any]) -> None:
        super().init(options)
        self.stemmer.stemWord = functools.cache(self.stemmer.stemWord)


passages: dict[str, list[Passage]] = {}


@functools.cache
def load_synonyms() -> dict[str, list[str]]:
    """Map lowercase glossary terms to the further queries that should find them."""
    synonyms = yaml.safe_load(SYNONYMS.read_text("utf8"))
    return {term.lower(): queries for term, queries in synonyms.items()}


def list_aliases(term: nodes.term, definition: nodes.definition) -> list[str]:
    """List the names in a glossary entry, then its search synonyms."""
    synonyms = load_synonyms().get(term.rawsource.lower(), [])
    return [*list_term_names(term, definition), *synonyms]


def is_excluded(node: nodes.Element) -> bool:
    """Return whether `node` is an output, navigation, a popover or a solution."""
    first_child = node.children[0] if node.children else None
    is_folded = (
        isinstance(first_child, nodes.raw) and "<details" in first_child.astext()
    )
    return is_folded or not EXCLUDED_CLASSES.isdisjoint(node["classes"])


def extract_text(node: nodes.Node) -> str:
    """Read a node as one line, with its maths between MathJax's brackets."""

    def iterate_fragments(node: nodes.Node) -> Iterator[str]:
        if isinstance(node, nodes.math):
            yield rf"\({node.astext()}\)"
        elif not isinstance(node, nodes.Element):
            yield node.astext()
        elif "lesson" not in node["classes"]:
            yield " · " * (isinstance(node, nodes.entry) and node is not node.parent[0])
            for child in node.children:
                yield from iterate_fragments(child)

    return " ".join("".join(iterate_fragments(node)).split())


def extract_first_paragraph(node: nodes.Element) -> str:
    """Read the first paragraph within a node."""
    return extract_text(next(node.findall(nodes.paragraph), nodes.paragraph()))


class PassageExtractor:
    """Split one page into passages, and give each an anchor."""

    def __init__(self, env: BuildEnvironment) -> None:
        self.glossary = load_glossary(env)
        self.anchor_count = 0

    def ensure_anchor(self, node: nodes.Element) -> str:
        if not node["ids"]:
            self.anchor_count += 1
            node["ids"].append(f"passage-{self.anchor_count}")
        return str(node["ids"][0])

    def read(self, node: nodes.Node, heading: str) -> Iterator[Passage]:
        if not isinstance(node, nodes.Element) or is_excluded(node):
            return
        if figures := "cell" in node["classes"] and list(node.findall(nodes.figure)):
            for figure in figures:  # the caption, and not the code that draws it
                yield from self.read(figure, heading)
        elif "tag_hide-input" in node["classes"]:
            return
        elif isinstance(node, nodes.figure):
            for caption in node.findall(nodes.caption):
                yield Passage(self.ensure_anchor(node), heading, extract_text(caption))
        elif isinstance(node, nodes.literal_block | nodes.doctest_block):
            yield Passage(self.ensure_anchor(node), heading, extract_text(node), "code")
        elif isinstance(node, nodes.paragraph | nodes.row):
            yield from self.read_prose(node, heading)
        elif "glossary" in node["classes"]:
            for term in node.findall(nodes.term):
                definition = next(term.parent.findall(nodes.definition))
                name, aliases = term.astext(), list_aliases(term, definition)
                yield Passage(
                    term["ids"][0], name, extract_text(definition), "entry", aliases
                )
        else:
            if title := self.read_title(node):
                heading = title.heading
                yield title
            for child in node.children:
                yield from self.read(child, heading)

    def read_prose(self, node: nodes.Element, heading: str) -> Iterator[Passage]:
        yield Passage(self.ensure_anchor(node), heading, extract_text(node))
        for bold in node.findall(nodes.strong):
            if entry := self.glossary.get(bold.get("teaches")):
                aliases = list_aliases(*entry[1:])
                yield Passage(
                    bold["ids"][0], heading, extract_text(node), "lesson", aliases
                )

    def read_title(self, node: nodes.Element) -> Passage | None:
        if isinstance(node, addnodes.desc):
            signature = next(node.findall(addnodes.desc_signature))
            name = signature["fullname"]
            return Passage(
                self.ensure_anchor(signature),
                name,
                extract_first_paragraph(node),
                "api",
                [name],
            )
        if isinstance(node, nodes.section) and isinstance(node[0], nodes.title):
            name = extract_text(node[0])
            return Passage(
                self.ensure_anchor(node),
                name,
                extract_first_paragraph(node),
                "heading",
                [name],
            )
        return None


def collect_passages(app: Sphinx, page: nodes.document, docname: str) -> None:
    """Store a page's passages, after the other extensions have transformed it."""
    if app.builder.format == "html":
        passages[docname] = list(PassageExtractor(app.env).read(page, ""))


def write_index(app: Sphinx, error: Exception | None) -> None:
    """Index each passage as if it were a page, in place of the index of pages."""
    builder = app.builder
    if error or not isinstance(builder, StandaloneHTMLBuilder) or not builder.indexer:
        return
    for docname in passages:  # prune alone would leave the pages' index entries
        builder.indexer.feed(docname, "", "", new_document(docname))
    builder.indexer.prune([])
    records = []
    for docname in app.env.collect_relations():  # in reading order
        title = extract_text(app.env.titles[docname])
        number = app.env.toc_secnumbers.get(docname, {}).get("")
        page = f"{number[0]}. {title}" if number else title
        for passage in passages[docname]:
            url = f"{builder.get_target_uri(docname)}#{passage.anchor}"
            document = new_document(url)
            own_text = "" if passage.kind == "heading" else passage.text
            document += nodes.Text(f"{passage.heading} {own_text}")
            builder.indexer.feed(url, "", "", document)
            breadcrumb = (
                page if passage.heading == title else f"{page} › {passage.heading}"
            )
            fields = {
                "text": passage.text,
                "kind": passage.kind,
                "names": passage.names,
            }
            records.append({"url": url, "breadcrumb": breadcrumb} | fields)
    index = builder.indexer.freeze() | {"passages": records}
    (Path(app.outdir) / "searchindex.js").write_text(js_index.dumps(index), "utf8")


def rewrite_every_page(app: Sphinx, env: BuildEnvironment) -> set[str]:
    """Write unchanged pages too, since the index needs them all."""
    env.domaindata["math"]["has_equations"]["search"] = True  # for the excerpts
    return env.found_docs


def remove_highlight_script(
    app: Sphinx, docname: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    """Remove sphinx_highlight.js, which is unused and intercepts the Escape key."""
    scripts = context["script_files"]
    scripts[:] = [s for s in scripts if "sphinx_highlight" not in str(s.filename)]


def setup(app: Sphinx) -> None:
    """Connect the extension to Sphinx."""
    app.add_search_language(English)
    app.connect("env-updated", rewrite_every_page)
    app.connect("doctree-resolved", collect_passages, priority=900)
    app.connect("html-page-context", remove_highlight_script)
    app.connect("build-finished", write_index)
