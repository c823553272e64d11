"""Validate exercises, and render their level, hints, work area and solution."""

from collections.abc import Sequence
from typing import cast

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError
from sphinx_exercise.nodes import exercise_enumerable_node, solution_node

from booktools.directives import find_exercises

LEVELS = ("check", "apply", "explore")
NO_CODE = "no-code"  # the class of an exercise that needs no cell to work in


def check_exercises(text: str, name: str) -> None:
    """Raise SphinxError if an exercise in `text` has no label or no valid level."""
    for exercise in find_exercises(text):
        options, line = exercise.options, exercise.lines.start + 1
        level, *others = options.get("class", "").split() or [""]
        if level not in LEVELS or others not in ([], [NO_CODE]):
            raise SphinxError(
                f"{name}:{line}: this exercise needs a :class: line with one of "
                f"{', '.join(LEVELS)}, which only {NO_CODE} may follow."
            )
        if not options.get("label"):
            raise SphinxError(f"{name}:{line}: this exercise needs a :label: line.")


def create_raw_html(text: str) -> nodes.raw:
    return nodes.raw("", text, format="html")


def create_disclosure(
    class_name: str, title: str, children: Sequence[nodes.Node]
) -> nodes.container:
    """Return a closed ``details`` element that holds `children`."""
    start_tag = f'<details class="{class_name}"><summary>{title}</summary>'
    return nodes.container(
        "", create_raw_html(start_tag), *children, create_raw_html("</details>")
    )


def format_hint_title(number: int, hint_count: int) -> str:
    return "Hint" if hint_count == 1 else f"Hint {number}"


def wrap_exercise(exercise: nodes.Element) -> None:
    """Wrap `exercise`, its work area, answer box and solution in one element."""
    siblings = exercise.parent
    start = siblings.index(exercise)
    end = start + 1
    for node in siblings[end:]:
        if isinstance(node, exercise_enumerable_node | nodes.section):
            break
        end += 1
        if isinstance(node, solution_node):
            break
    siblings.insert(end, create_raw_html("</div>"))
    if NO_CODE not in exercise["classes"]:
        siblings.insert(start + 1, create_raw_html('<div class="exercise-work"></div>'))
    label = nodes.make_id(exercise["label"])
    siblings.insert(
        start, create_raw_html(f'<div class="exercise-block" data-exercise="{label}">')
    )


def remove_parentheses(title: nodes.Element) -> None:
    """Remove the nodes that sphinx-exercise puts around an exercise's name."""
    delimiters = [node.astext().strip() for node in [*title[:1], *title[-1:]]]
    if delimiters not in ([], ["(", ")"]):
        raise SphinxError(
            f"Expected sphinx-exercise to parenthesize the title {title.astext()!r}."
        )
    title[:] = title[1:-1]


def collapse_hints(exercise: nodes.Element) -> None:
    """Replace the ``hint`` directives inside `exercise` with numbered disclosures."""
    hints = list(exercise.findall(nodes.hint))
    for number, hint in enumerate(hints, start=1):
        title = format_hint_title(number, len(hints))
        hint.parent.replace(hint, create_disclosure("hint", title, hint.children))


def transform_exercises(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Rewrite the exercise and solution nodes of sphinx-exercise."""
    for exercise in list(doctree.findall(exercise_enumerable_node)):
        wrap_exercise(exercise)
        collapse_hints(exercise)
        title, content = cast(list[nodes.Element], exercise.children)
        content["ids"] = []  # sphinx-exercise gives every exercise the same ID
        remove_parentheses(title)
        for level in set(LEVELS) & set(exercise["classes"]):
            title += [
                nodes.Text(" "),
                nodes.inline("", level.title(), classes=["level"]),
            ]

    for solution in list(doctree.findall(solution_node)):
        details = create_disclosure(
            "solution", "Solution", solution.children[-1].children
        )
        solution.parent.replace(solution, details)


def restart_numbering(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Number the exercises of each unnumbered page from 1, not across such pages."""
    for numbers_by_kind in env.toc_fignumbers.values():
        numbers = numbers_by_kind.get("exercise", {})
        for number, anchor in enumerate(numbers, start=1):
            if len(numbers[anchor]) == 1:
                numbers[anchor] = (number,)
    return []


def setup(app: Sphinx) -> None:
    """Connect the extension to Sphinx."""
    app.connect("env-get-updated", restart_numbering, priority=600)  # after Sphinx's
    app.connect("doctree-resolved", transform_exercises)
