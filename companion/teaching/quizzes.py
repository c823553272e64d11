"""Multiple-choice questions in which every option explains itself."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from string import ascii_lowercase

from .output import display_widget


@dataclass(frozen=True)
class Option:
    """One option of a question. A choice is reported and saved as its `id`."""

    id: str
    text: str
    explanation: str = ""
    is_correct: bool = False


@dataclass(frozen=True)
class Question:
    """A question with its `options` in display order; unmarked if none is correct."""

    id: str
    text: str
    options: tuple[Option, ...]
    caption: str = ""

    @property
    def options_by_letter(self) -> dict[str, Option]:
        return dict(zip(ascii_lowercase, self.options, strict=False))

    @property
    def correct_letter(self) -> str | None:
        options = self.options_by_letter
        return next((letter for letter in options if options[letter].is_correct), None)


def quiz(
    *questions: tuple[str, Mapping[str, str]], ids: Sequence[str] | None = None
) -> None:
    """Show questions whose options each say why they are right or wrong.

    Parameters
    ----------
    *questions : tuple of (str, mapping of str to str)
        A question, and its options with their explanations. Write the right
        option first: they are shown in a shuffled order that never changes.
    ids : sequence of str, optional
        A stable identifier for each question, under which the reader's choice
        is saved. By default, the question's text.

    Examples
    --------
    >>> from companion.teaching import quiz
    >>> options = {"SE": "It is the SD over the root of n.", "SD": "It settles down."}
    >>> quiz(("Which shrinks as n grows?", options))
    Which shrinks as n grows?
       (a) SD
       (b) SE
    """
    if not questions:
        raise ValueError("A quiz needs at least one question.")
    if ids is None:
        ids = [question for question, _ in questions]
    elif isinstance(ids, str) or len(ids) != len(questions):
        raise ValueError(f"ids must be a list with one id for each question: {ids!r}.")
    shuffled = [
        make_question(question_id, text, options)
        for question_id, (text, options) in zip(ids, questions, strict=True)
    ]
    if len(shuffled) > 1:
        shuffled = [replace(q, caption=f"{i}.") for i, q in enumerate(shuffled, 1)]
    display_widget("quiz", render_quiz(*shuffled), format_quiz(*shuffled))


def make_question(question_id: str, text: str, options: Mapping[str, str]) -> Question:
    """Shuffle `options`, whose first is correct. An option's id is its index there."""
    if not 2 <= len(options) <= len(ascii_lowercase):
        raise ValueError(f"Give {text!r} between 2 and 26 options.")
    ordered = [
        Option(str(index), option, explanation, is_correct=index == 0)
        for index, (option, explanation) in enumerate(options.items())
    ]
    # A hash of the text is the same on every machine, and independent of the key.
    ordered.sort(key=lambda each: hashlib.sha256((text + each.text).encode()).digest())
    return Question(question_id, text, tuple(ordered))


def format_quiz(*questions: Question) -> str:
    """Return `questions` and their lettered options as plain text, with no key."""
    lines = []
    for question in questions:
        lines.append(f"{question.caption} {question.text}".lstrip())
        for letter, option in question.options_by_letter.items():
            lines.append(f"   ({letter}) {option.text}")
    return "\n".join(lines)


def render_quiz(*questions: Question) -> str:
    """Return the HTML of `questions`, as the body of a card of the kind "quiz"."""
    html = "\n".join(map(_render_question, questions))
    answers = ", ".join(
        f"{number if len(questions) > 1 else ''}{question.correct_letter}"
        for number, question in enumerate(questions, start=1)
        if question.correct_letter
    )
    if answers:
        html += f'\n<div class="companion-still" data-answers="{answers}"></div>'
    return html


def _render_question(question: Question) -> str:
    legend = escape(question.text)
    if question.caption:
        legend = (
            f'<span class="caption-number">{escape(question.caption)}</span> {legend}'
        )
    lines = [
        f'<fieldset data-question="{escape(question.id)}"><legend>{legend}</legend>'
    ]
    for letter, option in question.options_by_letter.items():
        attributes = f'type="button" aria-pressed="false" value="{escape(option.id)}"'
        if question.correct_letter:
            verdict = "right" if option.is_correct else "wrong"
            attributes += (
                f' data-verdict="{verdict}" data-why="{escape(option.explanation)}"'
            )
        lines.append(
            f"<button {attributes}><b>{letter}</b>"
            f" <span>{escape(option.text)}</span></button>"
        )
    lines.append('<div class="companion-feedback" role="status"></div></fieldset>')
    return "\n".join(lines)
