"""Print versions of an exam paper with the formula sheet, and a key to each."""

import itertools
import random
import shlex
from dataclasses import replace
from pathlib import Path

from booktools.config import get_build_directory, read_book_title
from booktools.export.output_files import check_files_are_new, write_new_files
from booktools.export.pdf import extract_article
from booktools.export.printing import open_document, print_page, replace_content
from booktools.problem_sets.rendering import (
    format_key,
    make_question,
)
from booktools.problem_sets.selection import (
    format_chapters,
    generate_distinct_variants,
    sample_generators,
    select_generators,
)
from booktools.problem_sets.templates import render_template
from booktools.questions import format_key_range
from companion.teaching.answers import format_precision
from problems import Generator, NumericProblem, Problem

DEFAULT_QUESTION_COUNT = 12
FORMULA_SHEET = "book/reference/formulas"
# It has the seed, so it is kept apart from the keys, which may be handed out.
COMMAND_FILE = "secret-command.txt"
TEMPLATES = {
    "papers/version-{}.pdf": "exam-paper.html",
    "keys/key-{}.pdf": "exam-key.html",
}

type Paper = list[tuple[Generator, Problem]]


def generate_papers(
    seed: str, version_count: int, chapters: list[int], question_count: int | None
) -> list[Paper]:
    """Return papers with the same generators in the same order, in other variants."""
    available = select_generators(chapters)
    if question_count is None:
        question_count = min(DEFAULT_QUESTION_COUNT, len(available))
    if question_count > len(available):
        raise ValueError(
            f"--questions must be at most {len(available)}, the number of generators "
            f"in --chapters {format_chapters(chapters)}; got {question_count}."
        )
    # One seed then gives independent problems for a bank, a midterm and a final.
    exam_seed = f"exam/{format_chapters(chapters)}/{seed}"
    generators = sample_generators(available, question_count, random.Random(exam_seed))
    papers: list[Paper] = [[] for _ in range(version_count)]
    for generator in generators:
        variants = generate_distinct_variants(generator, exam_seed, version_count)
        for paper, problem in zip(papers, itertools.cycle(variants.values())):
            paper.append((generator, problem))
    return papers


def format_decimals(problem: NumericProblem) -> str:
    """Return the precision to ask for on paper, which leaves out the tolerance."""
    return format_precision(replace(problem.box, within=None))


def format_answer(problem: Problem) -> str:
    """Return what belongs on the answer line: a number, or an option's letter."""
    if isinstance(problem, NumericProblem):
        return format_key(problem)
    return f"({make_question(problem).correct_letter})"


def format_accepted_range(problem: Problem) -> str:
    """Return the range of right answers, or "" if `problem` has no tolerance."""
    if not isinstance(problem, NumericProblem) or problem.within is None:
        return ""
    return format_key_range(problem.box)


def render_version(template: str, version: int, paper: Paper, **context: str) -> str:
    """Return the HTML of `paper` or of its key, as `template` selects."""
    helpers = (format_accepted_range, format_answer, format_decimals, format_key)
    return render_template(
        template,
        version=version,
        questions=paper,
        **context,
        **{helper.__name__: helper for helper in helpers},
    )


def make_exam(
    output_directory: Path,
    *,
    seed: str,
    version_count: int,
    chapters: list[int],
    question_count: int | None,
) -> None:
    """Write ``papers/version-N.pdf`` and ``keys/key-N.pdf`` in `output_directory`."""
    site = get_build_directory().resolve() / "html"
    if not (site / f"{FORMULA_SHEET}.html").exists():
        raise ValueError(f"The formula sheet is not built in {site}. Run: make book")
    versions = range(1, version_count + 1)
    names = [name.format(version) for version in versions for name in TEMPLATES]
    check_files_are_new(output_directory, [*names, COMMAND_FILE])

    papers = generate_papers(seed, version_count, chapters, question_count)
    title, chapter_list = read_book_title(), format_chapters(chapters)
    context = {
        "title": title,
        "subtitle": f"Exam on chapter{'s' * (len(chapters) > 1)} "
        + chapter_list.replace("-", " to ").replace(",", ", "),
    }
    css = Path(__file__).with_suffix(".css").read_text("utf8")
    body = f"<main></main>{extract_article(site, FORMULA_SHEET)}"
    command = (
        f"booktools make-exam --seed={shlex.quote(seed)} --versions {version_count} "
        f"--chapters {chapter_list} --questions {len(papers[0])}\n"
    )
    contents = {COMMAND_FILE: command.encode()}
    with open_document(site, title=title, css=css, body=body) as page:
        for version, paper in zip(versions, papers, strict=True):
            for name, template in TEMPLATES.items():
                html = render_version(template, version, paper, **context)
                replace_content(page, "main", html)
                contents[name.format(version)] = print_page(page)
    write_new_files(output_directory, contents)
    print(f"Wrote the papers to {output_directory / 'papers'}")
    print(f"Wrote the keys to {output_directory / 'keys'}")
