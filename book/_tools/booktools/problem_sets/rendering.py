"""Convert a problem's Markdown to HTML, and its key to a box or a quiz."""

import functools
from html import escape

from markdown_it import MarkdownIt

from companion.teaching import answers, quizzes
from problems import ChoiceProblem, NumericProblem, Problem

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")


@functools.cache
def render_markdown(text: str) -> str:
    """Return the Markdown `text` as HTML blocks."""
    return str(_PARSER.render(text)).strip()


@functools.cache
def render_inline_markdown(text: str) -> str:
    """Return the inline Markdown `text` as HTML, so that "1." starts no list."""
    return str(_PARSER.renderInline(text))


@functools.cache
def strip_markdown(text: str) -> str:
    """Return the inline Markdown `text` as plain text."""
    tokens = _PARSER.parseInline(text)[0].children or []
    return "".join(" " if each.type == "softbreak" else each.content for each in tokens)


def make_question(problem: ChoiceProblem, question_id: str = "") -> quizzes.Question:
    """Return the quiz question of `problem`, with the options in the same order."""
    options = tuple(
        quizzes.Option(
            str(index),
            strip_markdown(option.text),
            strip_markdown(option.explanation),
            option.is_correct,
        )
        for index, option in enumerate(problem.options)
    )
    return quizzes.Question(question_id, "Choose one.", options)


def render_card_body(problem: Problem, question_id: str = "") -> tuple[str, str]:
    """Return the `kind` and `body` that ``render_card`` takes for `problem`."""
    if isinstance(problem, NumericProblem):
        return "ask", answers.render_box(problem.box)
    return "quiz", quizzes.render_quiz(make_question(problem, question_id))


def format_key(problem: Problem) -> str:
    """Return the correct option's text, or the key to the decimals asked for."""
    if isinstance(problem, NumericProblem):
        return f"{problem.key:z.{problem.decimals}f}"
    return strip_markdown(problem.options[problem.correct_index].text)


def render_standalone_statement(problem: Problem) -> str:
    """Return the statement as HTML, with the instructions of any answer box."""
    html = render_markdown(problem.statement)
    if isinstance(problem, NumericProblem):
        precision = answers.format_precision(problem.box)
        html += (
            f"\n<p><strong>{escape(problem.label)}</strong>, {precision}. "
            "Enter the number alone, with no unit or % sign.</p>"
        )
    return html
