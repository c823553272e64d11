"""The exercises and quiz questions of a page, with their numbers and keys.

The site, the notebooks, the printed work and the grader all take them from here.
"""

import hashlib
import json
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from docutils import nodes
from nbformat import NotebookNode
from sphinx.errors import SphinxError

from booktools.config import ROOT
from booktools.directives import find_directives
from booktools.problem_sets.reviews import expand_review
from booktools.recording.notebooks import load_with_outputs
from booktools.toc import list_docnames
from companion.teaching.answers import Box, Key, Mistake
from companion.teaching.quizzes import Option, Question

# In the source the right option has index 0, so an option's published id is a salted
# hash of its index. The salt is in no built file. Saved choices depend on its value.
OPTION_SALT = "5d1c7e0b94a3f268"
WIDGET_MARKUP = re.compile(r'class="companion companion-(ask|quiz)\b')

type Prompt = Box | Question


@dataclass(frozen=True)
class Item:
    """An exercise or a quiz question; `prompts` are keyed by saved-work label."""

    label: str
    caption: str
    title: str
    is_exercise: bool
    prompts: dict[str, Prompt] = field(default_factory=dict)


@dataclass(frozen=True)
class Outline:
    """The title of a page, after its chapter number if any, and its items."""

    title: str
    items: list[Item]


def load_source(page: Path) -> tuple[str, NotebookNode]:
    """Return the MyST text of `page`, and its cells with their outputs."""
    return expand_review(page) or (page.read_text("utf8"), load_with_outputs(page))


def get_chapter_number(page: Path) -> int | None:
    """Return the number that starts the file name of `page`, if any."""
    match = re.match(r"(\d+)-", page.name)
    return int(match[1]) if match else None


def compute_option_id(question_id: str, index: int) -> str:
    """Return the id of the option at source position `index`, whatever its wording."""
    digest = hashlib.sha256(f"{OPTION_SALT}/{question_id}/{index}".encode())
    return digest.hexdigest()[:8]


def parse_prompts(output: NotebookNode) -> list[Prompt]:
    """Return the box or the questions that a cell's `output` shows, if any."""
    html = output.get("data", {}).get("text/html", "")
    if not WIDGET_MARKUP.search(html):
        return []
    card = BeautifulSoup(html, "html.parser")
    return [
        *map(_parse_box, card.select("form")),
        *map(_parse_question, card.select("fieldset")),
    ]


def _parse_box(form: Tag) -> Box:
    data = {name: json.loads(str(value)) for name, value in form.attrs.items()}
    key = None
    if "data-key" in data:
        low, high = data["data-key"]
        mistakes = tuple(Mistake(*mistake) for mistake in data["data-mistakes"])
        key = Key(low, high, data["data-value"], mistakes)
    label = form.select("strong")[0].text
    return Box(label, data["data-decimals"], data["data-within"] or None, key)


def _parse_question(fieldset: Tag) -> Question:
    options = tuple(
        Option(
            str(button["value"]),
            button.select("span")[0].text,
            str(button.get("data-why", "")),
            is_correct=button.get("data-verdict") == "right",
        )
        for button in fieldset.select("button")
    )
    caption = "".join(tag.extract().text for tag in fieldset.select(".caption-number"))
    text = fieldset.select("legend")[0].text.strip()
    return Question(str(fieldset["data-question"]), text, options, caption)


def _hash_option_ids(question: Question) -> Question:
    options = tuple(
        replace(option, id=compute_option_id(question.id, int(option.id)))
        for option in question.options
    )
    return replace(question, options=options)


def extract_outline(page: Path, notebook: NotebookNode) -> Outline:
    """Return the outline of `notebook`, as `load_source` returns it for `page`.

    A box belongs to the exercise above it. So does a question whose id is that
    exercise's label; any other question is an item of its own.
    """
    chapter = get_chapter_number(page)
    counts: Counter[str] = Counter()

    def make_caption(kind: str) -> str:
        counts[kind] += 1
        return f"{kind} {f'{chapter}.' if chapter else ''}{counts[kind]}"

    items: list[Item] = []
    exercise = None
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            for directive in find_directives(cell.source):
                if directive.name == "exercise":
                    label = nodes.make_id(directive.options["label"])
                    caption = make_caption("Exercise")
                    exercise = Item(label, caption, directive.argument, True)
                    items.append(exercise)
                elif directive.name in ("solution", "solution-start"):
                    exercise = None
            continue
        for prompt in [p for output in cell.outputs for p in parse_prompts(output)]:
            if isinstance(prompt, Box):
                if not exercise:
                    raise SphinxError(
                        f"{page.name}: the box {prompt.label!r} must stand between an "
                        "exercise and its solution, or its answer cannot be saved."
                    )
                number = len(exercise.prompts) + 1
                suffix = f"/{number}" if number > 1 else ""
                exercise.prompts[exercise.label + suffix] = prompt
            elif exercise and prompt.id == exercise.label:
                exercise.prompts[prompt.id] = _hash_option_ids(prompt)
            else:
                caption = make_caption("Question")
                question = replace(_hash_option_ids(prompt), caption=caption)
                items.append(Item(prompt.id, caption, "", False, {prompt.id: question}))
    if duplicates := [k for k, n in Counter(i.label for i in items).items() if n > 1]:
        raise SphinxError(f"{page.name} uses these labels or ids twice: {duplicates}.")
    heading = "".join(re.findall(r"(?m)^# (.+)", notebook.cells[0].source)[:1])
    return Outline(f"{chapter}. {heading}" if chapter else heading, items)


def load_outlines() -> dict[str, Outline]:
    """Return the outline of each page that has items, by file stem, in book order."""
    pages = [ROOT / f"{docname}.md" for docname in list_docnames()]
    outlines = {p.stem: extract_outline(p, load_source(p)[1]) for p in pages}
    return {stem: outline for stem, outline in outlines.items() if outline.items}


def remove_key(prompt: Prompt) -> Prompt:
    """Return an unmarked copy of `prompt`, built only from the fields shown."""
    if isinstance(prompt, Box):
        return Box(prompt.label, prompt.decimals, prompt.within, key=None)
    options = tuple(Option(option.id, option.text) for option in prompt.options)
    return Question(prompt.id, prompt.text, options, prompt.caption)


def format_key_range(box: Box) -> str:
    """Return the lowest and highest right answers that have the decimals asked for."""
    assert box.key
    unit = Decimal(10) ** -box.decimals
    low = Decimal(str(box.key.low)).quantize(unit, ROUND_CEILING)
    high = Decimal(str(box.key.high)).quantize(unit, ROUND_FLOOR)
    return f"{low:zf} to {high:zf}"
