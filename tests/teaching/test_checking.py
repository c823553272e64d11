"""The check_answer of the notebooks. test_jupyterlab.py runs its script."""

import json
from dataclasses import asdict

import pytest
from bs4 import BeautifulSoup

from companion.teaching.answers import make_box
from companion.teaching.checking import AnswerChecker
from companion.teaching.quizzes import make_question

QUESTION = make_question("q", "Which shrinks as n grows?", {"SE": "<b>", "SD": "No."})
PROMPTS = {"Question 1": asdict(QUESTION), "Exercise 1": asdict(make_box("x", 1.5))}


@pytest.fixture
def get_feedback(monkeypatch):
    def check_answer(caption, answer):
        outputs = []
        monkeypatch.setattr("IPython.display.display", outputs.append)
        AnswerChecker(json.dumps(PROMPTS))(caption, answer)
        html = "".join(output.formats["text/html"] for output in outputs)
        return BeautifulSoup(html, "html.parser").select_one(".companion-feedback")

    return check_answer


@pytest.mark.parametrize(
    ("answer", "verdict", "text"),
    [
        ("b", "right", "Right. <b>"),
        (" (B) ", "right", "Right. <b>"),
        ("a", "wrong", "Not this one. No."),
        ("c", "", "Type just a letter: a, b."),
    ],
)
def test_choice_is_marked_by_its_letter(get_feedback, answer, verdict, text):
    feedback = get_feedback("Question 1", answer)
    assert (feedback["data-verdict"], feedback.text) == (verdict, text)


def test_empty_answer_displays_nothing(get_feedback):
    assert get_feedback("Exercise 1", " ") is None


@pytest.mark.parametrize("answer", [1.5, "<img src=x>"])
def test_number_reaches_the_script_as_text(get_feedback, answer):
    assert get_feedback("Exercise 1", answer).text == str(answer)


def test_unknown_caption_raises(get_feedback):
    with pytest.raises(ValueError, match="got 'Exercise 9'"):
        get_feedback("Exercise 9", "1")
