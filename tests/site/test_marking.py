"""The book's boxes give the same feedback in the page as in the grader's engine."""

import pytest

from booktools.grading.marker import create_marker
from booktools.grading.marks import index_prompts
from booktools.questions import load_outlines
from tests.support.answer_box import submit_answer
from tests.support.live_page import get_chapter_url

SO_FAR, NEAR, TOO_SHORT = (
    "is right so far. Give it to",
    "is near, but not",
    "too few digits",
)
UNDIAGNOSED = "is not it yet. Go through your steps"
CASES = {
    "ex-two-dice": {
        "0.17": SO_FAR,
        "17%": SO_FAR,
        "0.166": NEAR,
        "0.16": NEAR,
        "0.2": TOO_SHORT,
        "1/6": "is right.",
        "16.7%": "is right.",
        "16.7": "add the % sign",
        "1/11": "11 possible totals",
        "0.14": "Unordered pairs",
        "0.1": UNDIAGNOSED,
    },
    "ex-four-rolls": {"0.5": TOO_SHORT, "0.50": UNDIAGNOSED, "0.518": "is right."},
    "ex-z-of-160": {"-1.8": SO_FAR, "-1.78": "is right.", "1.8": "sign is reversed"},
    "ex-back-from-logs": {"1,000": "use e, not 10", "20": SO_FAR},
    "ex-twenty-tests": {
        "0.62": NEAR,
        "0.67": NEAR,
        "0.08": UNDIAGNOSED,
        "0.05": "the rate for one test",
        "1": "the expected number",
        "1,000": f"{UNDIAGNOSED} and try again. (The comma was read as thousands.)",
    },
    "ex-sd-of-differences": {"6.4": NEAR, "6.3": "is right.", "6.32": "is right."},
    "ex-blackbirds": {"0.23": SO_FAR},
    "ex-basketball-interval": {
        "0.28": "steps of 0.01",
        "0.280": "steps of 0.01",
        "0.278": "1.96 standard errors",
    },
    "ex-simulation-error": {"0.015": "That is a proportion", "0": UNDIAGNOSED},
}


@pytest.fixture(scope="module")
def prompts():
    return index_prompts(load_outlines().values())


def format_feedback(prompts, label, answer):
    mark = create_marker(prompts[label][1])(answer)
    return mark["verdict"], f"{mark['headline']} {mark['advice']}".strip()


def test_feedback_on_common_answers(prompts):
    for label, cases in CASES.items():
        for answer, expected in cases.items():
            verdict, feedback = format_feedback(prompts, label, answer)
            assert expected in feedback, label
            assert (verdict == "right") == (expected == "is right."), label


def test_page_and_grader_agree(page, prompts):
    page.goto(get_chapter_url("probability"))
    box = page.locator('[data-exercise="ex-two-dice"] .companion-ask')
    for answer in [*CASES["ex-two-dice"], "0,167", "−1", "<b>5.5</b>"]:
        verdict, feedback = submit_answer(box, answer)
        expected = format_feedback(prompts, "ex-two-dice", answer)
        assert (verdict, feedback.strip()) == expected
