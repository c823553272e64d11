"""Mark an answer that is typed in a notebook cell, where it is saved."""

import json
from html import escape
from string import ascii_lowercase
from typing import Any

from .output import display_widget


class AnswerChecker:
    """The ``check_answer`` of the book's notebooks.

    `keys` is a JSON object that maps each caption to a `Box` or a `Question`.
    """

    def __init__(self, keys: str) -> None:
        self._prompts = json.loads(keys)

    def __call__(self, caption: str, answer: object) -> None:
        """Display the feedback for `answer`, a number or an option's letter."""
        if caption not in self._prompts:
            raise ValueError(
                f"caption must be one of {list(self._prompts)}; got {caption!r}."
            )
        if not (text := str(answer).strip()):
            return
        prompt = self._prompts[caption]
        render = _render_choice if "options" in prompt else _render_number
        display_widget("check", render(prompt, text), f"{caption}: {text}")


def _render_number(box: dict[str, Any], answer: str) -> str:
    """Return the element that check.js fills with its feedback."""
    return (
        f'<div class="companion-feedback" data-box="{escape(json.dumps(box))}">'
        f"{escape(answer)}</div>"
    )


def _render_choice(question: dict[str, Any], answer: str) -> str:
    options = dict(zip(ascii_lowercase, question["options"], strict=False))
    option = options.get(answer.strip("(). ").lower())
    if option is None:
        verdict, headline, advice = "", "Type just a letter:", ", ".join(options) + "."
    elif option["is_correct"]:
        verdict, headline, advice = "right", "Right.", option["explanation"]
    else:
        verdict, headline, advice = "wrong", "Not this one.", option["explanation"]
    return (
        f'<div class="companion-feedback" data-verdict="{verdict}">'
        f"<strong>{headline}</strong> {escape(advice)}</div>"
    )
