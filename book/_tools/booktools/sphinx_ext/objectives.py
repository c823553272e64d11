"""``{objective-map}``: each chapter's objectives, exercises and generators."""

from textwrap import indent

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from booktools.problem_sets.selection import CHAPTERS
from booktools.toc import get_chapter_docname, read_chapter_title
from problems import GENERATORS, OBJECTIVES, Objective


def format_row(*cells: str) -> str:
    """Return a row of a ``list-table`` whose `cells` are Markdown."""
    items = (indent(cell, "    ").lstrip() for cell in cells)
    return "* - " + "\n  - ".join(items)


def format_objective_row(objective: Objective) -> str:
    """Return a row with `objective`, links to its exercises, and its generators."""
    links = (f"{{numref}}`{{number}} <{label}>`" for label in objective.exercises)
    titles = (each.title for each in GENERATORS.values() if each.objective == objective)
    return format_row(
        objective.text[0].upper() + objective.text[1:],
        ", ".join(links),
        "\n\n".join(titles),
    )


class ObjectiveMap(SphinxDirective):
    """One table, in which a row with a chapter's title precedes its objectives."""

    def run(self) -> list[nodes.Node]:
        rows = [format_row("Objective", "Exercises", "Generators")]
        for chapter in CHAPTERS:
            title = f"{chapter}. {read_chapter_title(chapter)}"
            link = f"**[{title}](/{get_chapter_docname(chapter)}.md)**"
            rows.append(format_row(link, "", ""))
            rows += [
                format_objective_row(objective)
                for objective in OBJECTIVES.values()
                if objective.chapter == chapter
            ]
        lines = ["```{list-table}", ":header-rows: 1", "", *rows, "```"]
        container = nodes.container(classes=["objective-map"])
        self.state.nested_parse(StringList(lines), self.content_offset, container)
        return [container]


def setup(app: Sphinx) -> None:
    """Register the directive."""
    app.add_directive("objective-map", ObjectiveMap)
