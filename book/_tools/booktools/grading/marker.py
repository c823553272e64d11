"""Mark a typed number by running the page's own ``marking.js`` in QuickJS."""

import json
from collections.abc import Callable
from dataclasses import asdict

import quickjs

from companion.teaching.answers import Box
from companion.teaching.output import read_static_file

# Given a box, returns its marker. Every argument is JSON data, never evaluated.
BIND_BOX = """(boxJson) => {
  const box = JSON.parse(boxJson);
  return (inputJson) => JSON.stringify(markAnswer(JSON.parse(inputJson), box));
}"""

_context = quickjs.Context()
_context.eval(read_static_file("marking.js"))


def create_marker(box: Box) -> Callable[[str], dict[str, str]]:
    """Return a function from a typed answer to the result of ``markAnswer``."""
    mark_answer = _context.eval(BIND_BOX)(json.dumps(asdict(box)))
    return lambda answer: dict(json.loads(mark_answer(json.dumps(answer))))
