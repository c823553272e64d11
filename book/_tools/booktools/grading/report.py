"""Write the report: one HTML file with no script, from ``report.html.jinja``."""

from collections import Counter
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from booktools.grading.marks import Result, count_mistakes, index_prompts
from booktools.grading.work_files import Work
from booktools.questions import Item, Outline, Prompt, format_key_range
from companion.teaching.answers import Box

MAX_MISTAKE_COUNT = 25


def format_key(prompt: Prompt) -> str:
    """Return the right answer to `prompt`, which must have its key."""
    if not isinstance(prompt, Box):
        letter = prompt.correct_letter or ""
        return f"({letter}) {prompt.options_by_letter[letter].text}"
    assert prompt.key
    if prompt.within:
        return format_key_range(prompt)
    # key.value is itself rounded, and rounding it again could leave the range.
    return f"{(prompt.key.low + prompt.key.high) / 2:.{prompt.decimals}f}"


def list_attempted_items(outline: Outline, result: Result) -> list[Item]:
    """Return the items of `outline` for which `result` has an answer, code or text."""
    work = result.submission.work
    return [
        item
        for item in outline.items
        if item.label in work.code
        or item.label in work.writing
        or not result.marks.keys().isdisjoint(item.prompts)
    ]


def list_other_entries(work: Work, book_labels: set[str]) -> list[tuple[str, str]]:
    """Return each label and text of `work` whose label is not in `book_labels`."""
    return [
        (label, text)
        for entries in vars(work).values()
        for label, text in entries.items()
        if label not in book_labels
    ]


def write_report(
    path: Path,
    results: list[Result],
    file_issues: dict[str, str],
    outlines: list[Outline],
    book_labels: set[str],
) -> None:
    """Write the report on `outlines` to `path`.

    An entry whose label is not in `book_labels` is listed as the student's other work.
    """
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
    )
    prompts = index_prompts(outlines)
    latest_results = [each for each in results if not each.submission.is_superseded]
    chunks = environment.get_template("report.html.jinja").generate(
        list_attempted_items=list_attempted_items,
        list_other_entries=list_other_entries,
        results=results,
        file_issues=file_issues,
        outlines=outlines,
        book_labels=book_labels,
        items={label: item for label, (item, _) in prompts.items()},
        page_titles={
            label: outline.title
            for outline in outlines
            for label in index_prompts([outline])
        },
        wordings={
            label: prompt.label if isinstance(prompt, Box) else prompt.text
            for label, (_, prompt) in prompts.items()
        },
        keys={label: format_key(prompt) for label, (_, prompt) in prompts.items()},
        mistakes=count_mistakes(latest_results)[:MAX_MISTAKE_COUNT],
        answer_counts=Counter(
            label for result in latest_results for label in result.marks
        ),
        correct_counts=Counter(
            label
            for result in latest_results
            for label, mark in result.marks.items()
            if mark.score
        ),
    )
    with path.open("w", encoding="utf8", errors="replace") as file:
        file.writelines(chunks)
