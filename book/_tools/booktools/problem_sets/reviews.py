"""Expand the ``problem`` directives of a Review page into ordinary exercises.

A directive pins a generator and one of its public variants under a label::

    ```{problem} standard-error
    :label: ex-review-1-a
    :variant: 3
    ```
"""

from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_output
from sphinx.errors import SphinxError

from booktools.directives import Directive, find_directives, replace_directives
from booktools.problem_sets.rendering import make_question, render_card_body
from booktools.recording.notebooks import (
    get_code_cells,
    load_with_outputs,
    parse_notebook,
)
from booktools.toc import get_chapter_docname
from companion.teaching.answers import format_precision
from companion.teaching.output import render_card
from companion.teaching.quizzes import format_quiz
from problems import (
    GENERATORS,
    PUBLIC_SEED,
    Generator,
    NumericProblem,
    Problem,
    generate_variant,
)

EXERCISE_TEMPLATE = """\
`````{{exercise}}
:label: {label}
:class: {classes}

{problem.statement}

````{{hint}}
{problem.hint}
````
`````

```{{code-cell}} ipython3
:tags: [answer-key]
:problem: {label}

# The key of {label}
```

```{{solution-start}} {label}
:class: dropdown
```

{problem.solution}

From [chapter {generator.chapter}]({chapter_page}.md): {generator.title}.

```{{solution-end}}
```"""


@dataclass(frozen=True)
class PinnedProblem:
    """The variant that a ``problem`` directive names."""

    label: str
    generator: Generator
    problem: Problem


def resolve_directive(directive: Directive, page: Path) -> PinnedProblem:
    """Generate the variant that `directive` names, or raise SphinxError."""
    label, index = (directive.options.get(name, "") for name in ("label", "variant"))
    location = f"{page.name}:{directive.lines.start + 1}"
    if directive.argument not in GENERATORS:
        raise SphinxError(f"{location}: no generator has id {directive.argument!r}.")
    if not label or not index.isdecimal():
        raise SphinxError(
            f"{location}: a problem needs a :label: and a whole number as :variant:."
        )
    generator = GENERATORS[directive.argument]
    problem = generate_variant(generator, PUBLIC_SEED, int(index))
    return PinnedProblem(label, generator, problem)


def list_pinned_problems(page: Path) -> list[PinnedProblem]:
    """Return the variants that `page` names, in order."""
    text = page.read_text("utf8")
    directives = find_directives(text) if "{problem}" in text else []
    return [resolve_directive(d, page) for d in directives if d.name == "problem"]


def format_exercise(pinned: PinnedProblem) -> str:
    """Return the MyST of an exercise with its hint, key cell and solution."""
    is_numeric = isinstance(pinned.problem, NumericProblem)
    return EXERCISE_TEMPLATE.format(
        classes="apply" if is_numeric else "check no-code",
        chapter_page=Path(get_chapter_docname(pinned.generator.chapter)).name,
        **vars(pinned),
    )


def create_key_output(pinned: PinnedProblem) -> NotebookNode:
    """Return the output that `ask` or `quiz` would display for the problem."""
    if isinstance(pinned.problem, NumericProblem):
        box = pinned.problem.box
        text = f"{box.label} ({format_precision(box)}): ____"
    else:
        text = format_quiz(make_question(pinned.problem))
    html = render_card(*render_card_body(pinned.problem, pinned.label))
    output: NotebookNode = new_output(
        "display_data", {"text/html": html, "text/plain": text}
    )
    return output


def expand_review(page: Path) -> tuple[str, NotebookNode] | None:
    """Return the expanded MyST of `page`, and its notebook with outputs.

    Return None if `page` has no ``problem`` directive.
    """
    pinned_by_label = {each.label: each for each in list_pinned_problems(page)}
    if not pinned_by_label:
        return None
    source = page.read_text("utf8")

    def expand_directive(directive: Directive) -> str:
        if directive.name == "problem":
            return format_exercise(pinned_by_label[directive.options["label"]])
        return "\n".join(source.split("\n")[index] for index in directive.lines)

    text = replace_directives(source, expand_directive)
    notebook = parse_notebook(text)
    recorded_cells = iter(get_code_cells(load_with_outputs(page)))
    for cell in get_code_cells(notebook):
        if label := cell.metadata.pop("problem", None):
            cell.outputs = [create_key_output(pinned_by_label[label])]
        else:
            cell.outputs = next(recorded_cells).outputs
    return text, notebook
