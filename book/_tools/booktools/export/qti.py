"""Render a question bank as a QTI 1.2 zip, through text2qti."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from html import escape
from string import ascii_lowercase
from unittest.mock import patch

from text2qti.config import Config
from text2qti.markdown import Markdown
from text2qti.qti import QTI
from text2qti.quiz import GroupStart, Question, Quiz

from booktools.problem_sets.rendering import (
    render_inline_markdown,
    render_markdown,
    render_standalone_statement,
)
from problems import Generator, NumericProblem, Problem


def join_lines(html: str) -> str:
    """Return `html` on one line, since text2qti's syntax depends on indentation."""
    return html.replace("\n", "&#10;")


def parse_quiz(source: str) -> Quiz:
    """Parse text2qti's syntax, with HTML in place of Markdown in every field.

    Its Markdown step would take "$" for maths, and nine tenths of the time.
    """
    with patch.object(Markdown, "md_to_html", lambda self, html, *_: html):
        return Quiz(source, config=Config())


def render_mistakes(problem: NumericProblem) -> str:
    """Return the mistakes as one list: text2qti has no feedback for a wrong range."""
    items = "".join(
        f"<li>If you got {value:z.{problem.decimals}f}: {escape(diagnosis)}</li>"
        for diagnosis, value in problem.mistakes.items()
    )
    return f"<ul>{items}</ul>"


def iterate_question_lines(name: str, problem: Problem) -> Iterator[str]:
    """Yield `problem` in text2qti's syntax."""
    yield f"Title: {name}"
    yield f"1. {join_lines(render_standalone_statement(problem))}"
    yield f"... {join_lines(render_markdown(problem.solution))}"
    if isinstance(problem, NumericProblem):
        if problem.mistakes:
            yield f"- {join_lines(render_mistakes(problem))}"
        yield "= [1, 1]"  # a placeholder; see set_accepted_range
        return
    for letter, option in zip(ascii_lowercase, problem.options, strict=False):
        marker = "*" if option.is_correct else ""
        yield f"{marker}{letter}) {join_lines(render_inline_markdown(option.text))}"
        yield f"... {join_lines(render_inline_markdown(option.explanation))}"


def set_accepted_range(question: Question, problem: NumericProblem) -> None:
    """Set the limits directly: the parser rounds them to 4 decimals, and refuses 0."""
    key = problem.box.key
    assert key
    question.numerical_min_html_xml = f"{Decimal(str(key.low)):f}"
    question.numerical_max_html_xml = f"{Decimal(str(key.high)):f}"


def render_qti_zip(title: str, bank: Mapping[Generator, Sequence[Problem]]) -> bytes:
    """Return a quiz with a question group for each generator, which picks one."""
    lines = [f"Quiz title: {title}", "Shuffle answers: true"]
    for generator, variants in bank.items():
        lines.append("GROUP")
        for number, problem in enumerate(variants, start=1):
            lines += iterate_question_lines(f"{generator.id} {number:03}", problem)
        lines.append("END_GROUP")
    quiz = parse_quiz("\n".join(lines))

    groups = [x.group for x in quiz.questions_and_delims if isinstance(x, GroupStart)]
    for group, (generator, variants) in zip(groups, bank.items(), strict=True):
        group.title_xml = escape(f"Chapter {generator.chapter}: {generator.title}")
        for question, problem in zip(group.questions, variants, strict=True):
            if isinstance(problem, NumericProblem):
                set_accepted_range(question, problem)
    return QTI(quiz).zip_bytes()
