"""Render a question bank as Moodle XML, for question/format/xml/format.php."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from html import escape
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from booktools.problem_sets.rendering import (
    render_inline_markdown,
    render_markdown,
    render_standalone_statement,
)
from problems import ChoiceProblem, Generator, NumericProblem, Problem


def add_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    """Add the element `tag`, with `text` in the ``text`` child that Moodle reads."""
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element


def add_category(quiz: Element, names: Sequence[str]) -> None:
    """Start the category with the path `names`, in which "//" is a literal slash."""
    path = "/".join(name.replace("/", "//") for name in ["$course$", "top", *names])
    add_text(SubElement(quiz, "question", type="category"), "category", path)


def add_range(
    question: Element, low: float, high: float, fraction: str, feedback: str
) -> None:
    """Add a numerical answer that matches from `low` to `high`, both included."""
    start, end = Decimal(str(low)), Decimal(str(high))
    midpoint, tolerance = ((x / 2).normalize() for x in (start + end, end - start))
    answer = add_text(question, "answer", f"{midpoint:f}", fraction=fraction)
    add_text(answer, "feedback", escape(feedback), format="html")
    SubElement(answer, "tolerance").text = f"{tolerance:f}"


def add_numerical_answers(question: Element, problem: NumericProblem) -> None:
    """Add the key, then each mistake for no credit. Moodle takes the first match."""
    key = problem.box.key
    assert key
    add_range(question, key.low, key.high, "100", "Right.")
    for mistake in key.mistakes:
        add_range(question, mistake.low, mistake.high, "0", mistake.diagnosis)


def add_options(question: Element, problem: ChoiceProblem) -> None:
    """Add each option with its explanation as feedback."""
    SubElement(question, "single").text = "true"
    SubElement(question, "shuffleanswers").text = "true"
    for option in problem.options:
        text, feedback = map(render_inline_markdown, (option.text, option.explanation))
        fraction = "100" if option.is_correct else "0"
        answer = add_text(question, "answer", text, fraction=fraction, format="html")
        add_text(answer, "feedback", feedback, format="html")


def add_question(quiz: Element, name: str, problem: Problem) -> None:
    """Add `problem`, with its worked solution as the general feedback."""
    question = SubElement(quiz, "question")
    add_text(question, "name", name)
    for tag, html in {
        "questiontext": render_standalone_statement(problem),
        "generalfeedback": render_markdown(problem.solution),
        "hint": render_markdown(problem.hint),
    }.items():
        add_text(question, tag, html, format="html")
    if isinstance(problem, NumericProblem):
        question.set("type", "numerical")
        add_numerical_answers(question, problem)
    else:
        question.set("type", "multichoice")
        add_options(question, problem)


def render_moodle_xml(title: str, bank: Mapping[Generator, Sequence[Problem]]) -> bytes:
    """Return `bank` with a category for each generator, under its chapter's."""
    quiz = Element("quiz")
    for generator, variants in bank.items():
        add_category(quiz, [title, f"Chapter {generator.chapter:02}", generator.title])
        for number, problem in enumerate(variants, start=1):
            add_question(quiz, f"{generator.id} {number:03}", problem)
    indent(quiz)
    return bytes(tostring(quiz, encoding="UTF-8", xml_declaration=True))
