"""``booktools grade``: turn a directory of saved work into a gradebook and a report."""

from collections.abc import Collection
from pathlib import Path

from booktools.export.output_files import back_up_file
from booktools.grading.gradebook import write_gradebook
from booktools.grading.marks import index_prompts, mark_submissions
from booktools.grading.report import write_report
from booktools.grading.submissions import collect_submissions
from booktools.problem_sets.selection import parse_chapters
from booktools.questions import Outline, get_chapter_number
from companion.strings import format_count


def select_pages(selection: str, stems: Collection[str]) -> list[str]:
    """Return the `stems` that `selection` names, as in "1-5,7,review-1"."""
    parts = {part.strip().lower() for part in selection.split(",")}
    try:
        numbers = {n for part in parts - set(stems) for n in parse_chapters(part)}
    except ValueError as error:
        names = [stem for stem in stems if not get_chapter_number(Path(stem))]
        raise ValueError(f"{error} It may also list {', '.join(names)}.") from None
    return [s for s in stems if s in parts or get_chapter_number(Path(s)) in numbers]


def grade_directory(
    directory: Path,
    output_directory: Path,
    outlines: dict[str, Outline],
    selection: str | None = None,
) -> None:
    """Mark the files under `directory` on the pages that `selection` names, or all."""
    if not directory.is_dir():
        raise NotADirectoryError(
            f"{directory} is not a directory. Put the students' files in one, or "
            "extract the course platform's zip archive, and pass its path."
        )
    stems = outlines if selection is None else select_pages(selection, outlines)
    selected = [outlines[stem] for stem in stems]
    gradebook, report = (
        output_directory / "gradebook.csv",
        output_directory / "report.html",
    )
    submissions, skipped = collect_submissions(
        directory, excluded=(gradebook.resolve(), report.resolve())
    )
    file_issues = {file: f"{reason}. Not marked." for file, reason in skipped.items()}
    for each in submissions:
        if each.notes:
            file_issues[each.file] = f"{', and '.join(each.notes)}. Marked."
    for file, issue in file_issues.items():
        # A file name may hold control characters, which a terminal would obey.
        print(*(text if text.isprintable() else ascii(text) for text in (file, issue)))
    if not submissions:
        raise ValueError(f"{directory} has no file of saved work that can be marked.")

    results = mark_submissions(submissions, selected)
    labels = index_prompts(selected)
    book_labels = {
        label
        for outline in outlines.values()
        for item in outline.items
        for label in (item.label, *item.prompts)
    }
    output_directory.mkdir(parents=True, exist_ok=True)
    back_up_file(gradebook)
    back_up_file(report)
    write_gradebook(gradebook, results, labels)
    write_report(report, results, file_issues, selected, book_labels)
    print(f"Marked {format_count(len(results), 'file')}, each out of {len(labels)}.")
    print(f"Gradebook: {gradebook}\nReport: {report.resolve().as_uri()}")
