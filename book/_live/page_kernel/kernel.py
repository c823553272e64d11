"""The entry point that the worker calls."""

import base64
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import own_data
from .cell import Cell
from .chapter import Chapter
from .completion import describe_call, find_completions
from .shell import Shell


class Kernel:
    """Handles the page's requests. Requests, messages and replies are JSON."""

    def __init__(self, post: Callable[[str], None], directory: str = "/work") -> None:
        shell = Shell.start(lambda message: post(_encode_json(message)))
        self.chapter = Chapter(shell, Path(directory))

    def handle_request(self, request: str) -> str:
        """Call the function that the request's `action` names, with its other fields.

        If the request has `cells`, the function also receives the chapter.
        """
        fields = json.loads(request)
        name = fields.pop("action")
        action = ACTIONS.get(name) or getattr(own_data, name)
        if "cells" not in fields:
            return _encode_json(action(**fields))
        cells = [Cell(**cell) for cell in fields.pop("cells")]
        return _encode_json(action(self.chapter, cells, **fields))


def _prepare_cell(chapter: Chapter, cells: list[Cell]) -> object:
    return {"done": chapter.prepare(cells)}


def _complete_word(
    chapter: Chapter, cells: list[Cell], label: str, source: str
) -> object:
    names = chapter.get_names(cells, label)
    return {"completions": find_completions(chapter.shell, names, source)}


def _describe_call(
    chapter: Chapter, cells: list[Cell], label: str, source: str
) -> object:
    return describe_call(chapter.get_names(cells, label), source)


ACTIONS: dict[str, Callable[..., Any]] = {
    "run": Chapter.run,
    "prepare": _prepare_cell,
    "complete": _complete_word,
    "signature": _describe_call,
}


def _encode_json(message: object) -> str:
    def encode_value(value: object) -> str:
        if isinstance(value, bytes):  # an image
            return base64.b64encode(value).decode()
        return str(value)

    return json.dumps(message, default=encode_value)
