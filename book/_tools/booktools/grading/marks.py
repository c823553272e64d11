"""Mark submissions against the book's keys, and count the class's mistakes."""

import functools
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from booktools.grading.marker import create_marker
from booktools.grading.submissions import Submission
from booktools.questions import Item, Outline, Prompt
from companion.teaching.answers import Box
from companion.teaching.quizzes import Question

UNREADABLE = "This cannot be read as a number."


class Mark(NamedTuple):
    """An answer as it is displayed, its score of 1 or 0, and any diagnosis."""

    answer: str
    score: int
    diagnosis: str = ""


@dataclass(frozen=True)
class Result:
    """A submission, and its marks by label. An unanswered prompt has no mark."""

    submission: Submission
    marks: dict[str, Mark]

    @property
    def total(self) -> int:
        return sum(mark.score for mark in self.marks.values())


class CommonMistake(NamedTuple):
    """How many files gave one wrong answer to `label`, and its commonest spelling."""

    file_count: int
    label: str
    answer: str
    diagnosis: str


def index_prompts(outlines: Iterable[Outline]) -> dict[str, tuple[Item, Prompt]]:
    """Map the label of each answer that has a key to its item and prompt."""
    return {
        label: (item, prompt)
        for outline in outlines
        for item in outline.items
        for label, prompt in item.prompts.items()
    }


def _create_box_marker(box: Box) -> Callable[[str], Mark]:
    marker = create_marker(box)

    @functools.cache
    def mark_number(answer: str) -> Mark:
        result = marker(answer)
        score = int(result["verdict"] == "right")
        diagnosis = result.get("diagnosis", "")
        if not result["verdict"]:
            diagnosis = UNREADABLE
        elif result["verdict"] == "near":
            diagnosis = (
                f"It{result['headline'].removeprefix(answer)} {result['advice']}"
            )
        return Mark(answer, score, diagnosis)

    return lambda answer: mark_number(answer.strip())


def _create_question_marker(question: Question) -> Callable[[str], Mark]:
    marks = {
        option.id: Mark(
            f"({letter}) {option.text}",
            int(option.is_correct),
            "" if option.is_correct else option.explanation,
        )
        for letter, option in question.options_by_letter.items()
    }
    return lambda choice: marks.get(choice) or Mark(choice, 0, "No such option.")


def mark_submissions(
    submissions: Iterable[Submission], outlines: Iterable[Outline]
) -> list[Result]:
    """Mark each submission's answers to the prompts of `outlines`."""
    results = [Result(submission, {}) for submission in submissions]
    for label, (_, prompt) in index_prompts(outlines).items():
        if isinstance(prompt, Box):
            mark_answer = _create_box_marker(prompt)
        else:
            mark_answer = _create_question_marker(prompt)
        for result in results:
            work = result.submission.work
            entries = work.answers if isinstance(prompt, Box) else work.quizzes
            if label in entries:
                result.marks[label] = mark_answer(entries[label])
    return results


def count_mistakes(results: Iterable[Result]) -> list[CommonMistake]:
    """Group wrong answers by diagnosis, or else by text; the commonest are first."""
    answer_counts = Counter(
        entry
        for result in results
        for entry in result.marks.items()
        if not entry[1].score
    )
    groups: dict[tuple[str, str], CommonMistake] = {}
    for (label, mark), count in answer_counts.most_common():
        key = label, mark.diagnosis or mark.answer
        group = groups.get(key) or CommonMistake(0, label, mark.answer, mark.diagnosis)
        groups[key] = group._replace(file_count=group.file_count + count)
    return sorted(groups.values(), key=lambda group: -group.file_count)
