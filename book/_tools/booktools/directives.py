"""Find the directives of a MyST page with MyST's own parser."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from myst_parser.config.main import MdParserConfig
from myst_parser.parsers.mdit import create_md_parser

_PARSER = create_md_parser(
    MdParserConfig(enable_extensions={"colon_fence"}), RendererHTML
).disable("inline")
_INFO_STRING = re.compile(r"\s*\{(?P<name>[\w:-]+)\}(?P<argument>.*)")
_OPTION = re.compile(r":(?P<name>[\w-]+): *(?P<value>.*)\n")


@dataclass(frozen=True)
class Directive:
    """A fenced directive. `lines` are the indices of its lines, fences included."""

    name: str
    argument: str
    options: dict[str, str]
    body: str
    lines: range


def _parse_directive(token: Token, first_line: int = 0) -> Directive | None:
    """Return the directive that `token` represents, or None if it is not one."""
    info = _INFO_STRING.match(token.info)
    if token.type not in ("fence", "colon_fence") or not token.map or not info:
        return None
    options, body = {}, token.content
    while option := _OPTION.match(body):
        options[option["name"]] = option["value"]
        body = body[option.end() :]
    start, stop = (first_line + line for line in token.map)
    return Directive(
        info["name"].lower(),
        info["argument"].strip(),
        options,
        body,
        range(start, stop),
    )


def find_directives(text: str, first_line: int = 0) -> Iterator[Directive]:
    """Yield the directives of `text` in order, nested ones included."""
    for token in _PARSER.parse(text):
        if directive := _parse_directive(token, first_line):
            yield directive
            if directive.name not in ("code-cell", "code-block"):
                yield from find_directives(token.content, directive.lines.start + 1)


def find_exercises(text: str) -> list[Directive]:
    """Return the ``exercise`` directives of `text`."""
    return [each for each in find_directives(text) if each.name == "exercise"]


def replace_directives(text: str, convert: Callable[[Directive], str]) -> str:
    """Replace each top-level directive of `text` with ``convert(directive)``."""
    lines = text.split("\n")
    for token in reversed(_PARSER.parse(text)):
        if token.level == 0 and (directive := _parse_directive(token)):
            lines[directive.lines.start : directive.lines.stop] = [convert(directive)]
    return "\n".join(lines)
