"""Text measurement and line wrapping. All lengths are in points."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

MIN_FONT_SIZE = 7.0
LINE_HEIGHT = 1.25  # as a multiple of the font size
_WORD = re.compile(r"[^ _/]+[ _/]*|[ _/]+")  # with its trailing separators


class WrappedText(NamedTuple):
    """Escaped text and its font size. ``is_intact`` is False if a word was split."""

    text: str
    size: float
    is_intact: bool


def escape_math(text: object) -> str:
    """Escape dollar signs, so that Matplotlib does not parse the text as mathtext."""
    return str(text).replace("$", r"\$")


def use_minus_signs(text: str) -> str:
    """Replace the hyphen before each number with a typographic minus sign."""
    return re.sub(r"-(?=\d)", "−", text)


def measure_text(text: str, font: FontProperties) -> tuple[float, float]:
    """Return the width and height of ``text``."""
    lines, size = text.split("\n"), font.get_size_in_points()
    widths = _get_character_widths(text, font)
    width = max(sum(widths[c] for c in line) for line in lines)
    return width * size, len(lines) * LINE_HEIGHT * size


def fit_text(
    text: str,
    font: FontProperties,
    width: float,
    height: float,
    preferred_height: float = np.inf,
) -> WrappedText:
    """Wrap ``text`` into a box, at the largest size that splits no word.

    The font shrinks to stay within ``preferred_height`` on more than one line.
    At ``MIN_FONT_SIZE``, long words are split, and lines that exceed ``height`` are
    replaced with an ellipsis. The last line, which may hold the unit, is kept.
    """
    widths = _get_character_widths(text + "…", font)
    max_size = min(font.get_size_in_points(), max(height / LINE_HEIGHT, 1))
    min_size = min(max_size, MIN_FONT_SIZE)
    longest_word = max(
        (sum(widths[c] for c in word.rstrip()) for word in _split_words(text)),
        default=0,
    )
    for size in [*np.arange(max_size, min_size, -0.5).tolist(), min_size]:
        lines = _wrap_lines(text, widths, width / size)
        max_line_count = max(int(height / (LINE_HEIGHT * size) + 1e-6), 1)
        is_intact = len(lines) <= max_line_count and longest_word * size <= width
        is_compact = (
            len(lines) == 1 or len(lines) * LINE_HEIGHT * size <= preferred_height
        )
        if is_intact and is_compact:
            break
    if len(lines) > max_line_count:
        last_lines = lines[-1:] if max_line_count > 1 else []
        lines = lines[: max_line_count - len(last_lines)]
        remaining = width / size - widths["…"]
        lines[-1] = _wrap_lines(lines[-1], widths, remaining)[0] + "…"
        lines += last_lines
    return WrappedText(escape_math("\n".join(lines)), size, is_intact)


def wrap_text(text: str, font: FontProperties, width: float) -> str:
    """Return ``text``, escaped, on as many lines as ``width`` requires."""
    widths = _get_character_widths(text, font)
    lines = _wrap_lines(text, widths, width / font.get_size_in_points())
    return escape_math("\n".join(lines))


def _split_words(text: str) -> list[str]:
    return [word for line in text.split("\n") for word in _WORD.findall(line)]


def _wrap_lines(text: str, widths: dict[str, float], max_width: float) -> list[str]:
    """Wrap greedily. A word wider than ``max_width`` is split between characters."""

    def is_within_width(line: str) -> bool:
        return sum(widths[c] for c in line.rstrip()) <= max_width

    lines = []
    for paragraph in text.split("\n"):
        lines.append("")
        for word in _split_words(paragraph):
            for piece in [word] if is_within_width(word) else list(word):
                if lines[-1] and not is_within_width(lines[-1] + piece):
                    lines.append("")
                lines[-1] += piece if lines[-1] else piece.lstrip()
    return [line.rstrip() for line in lines]


def _get_character_widths(text: str, font: FontProperties) -> dict[str, float]:
    """Return each character's advance width, as a multiple of the font size."""
    key = font.copy()
    key.set_size(10)
    return {c: _measure_character(c, key) / 10 for c in set(text) - {"\n"}}


@lru_cache(maxsize=4096)
def _measure_character(character: str, font: FontProperties) -> float:
    # Enclosing bars make the ink extent include spaces and side bearings.
    enclosed, bars = (
        text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
        for text in (f"|{character}|", "||")
    )
    return 1.04 * float(enclosed - bars)  # 4% allows for hinting
