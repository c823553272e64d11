"""Font coverage of user-supplied text."""

import unicodedata
import warnings
from functools import cache
from itertools import groupby
from pathlib import Path
from weakref import WeakSet

from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font

_warned_figures: WeakSet[object] = WeakSet()


def select_font(text: str, font: FontProperties) -> FontProperties:
    """Return a copy of ``font``, with fallback families for the glyphs it lacks."""
    font, families = font.copy(), list(font.get_family())
    for character in _find_missing_characters(text, font):
        if (family := _find_fallback_family(character)) and family not in families:
            families.append(family)
    font.set_family(families)
    return font


def replace_missing_glyphs(text: str, font: FontProperties, ax: Axes) -> str:
    """Replace each run of characters that ``font`` lacks with "?".

    Warns once for each figure, where Matplotlib would warn for each glyph.
    """
    lines = (" ".join(line.split()) for line in text.splitlines())
    text = "\n".join(lines)
    missing = _find_missing_characters(text, font)
    invisible = {c for c in missing if unicodedata.category(c) in ("Cc", "Cf")}
    text = "".join(c for c in text if c not in invisible)
    if set(missing) - invisible and ax.figure.figure not in _warned_figures:
        _warned_figures.add(ax.figure.figure)
        warnings.warn(
            f"The figure shows '?' for characters of {text!r} that no available font "
            "has. Rename the column or pass label=; or install a font for this script "
            "and add it to matplotlib.rcParams['font.family'].",
            skip_file_prefixes=(str(Path(__file__).parent),),
            stacklevel=2,
        )
    runs = groupby(text, lambda character: character in missing)
    return "".join("?" if is_missing else "".join(run) for is_missing, run in runs)


def can_render(text: str) -> bool:
    """Return whether the installed fonts have a glyph for every character."""
    return not _find_missing_characters(text, select_font(text, FontProperties()))


def _find_missing_characters(text: str, font: FontProperties) -> list[str]:
    missing = sorted({c for c in text if not " " <= c <= "~" and c != "\n"})
    face = font.copy()
    for family in font.get_family() if missing else ():
        face.set_family(family)
        loaded = get_font(findfont(face))
        missing = [c for c in missing if not loaded.get_char_index(ord(c))]
    return missing


@cache
def _find_fallback_family(character: str) -> str | None:
    """Return an installed regular family that has ``character``, sans-serif first."""
    entries = sorted(fontManager.ttflist, key=lambda e: ("Sans" not in e.name, e.name))
    for entry in entries:
        is_regular = entry.style == "normal" and entry.weight == 400
        # The Last Resort font maps every character to a placeholder box.
        is_usable = is_regular and not entry.name.startswith("Last Resort")
        # Pyodide's font list names files that it does not ship.
        is_usable = is_usable and Path(entry.fname).is_file()
        if is_usable and get_font(entry.fname).get_char_index(ord(character)):
            return entry.name
    return None
