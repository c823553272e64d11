"""A figure with sliders, whose frames are rendered in advance."""

import itertools
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from math import prod
from typing import Any

import numpy as np

from . import frames
from .output import display_widget

MAX_SLIDERS = 3
MAX_FRAMES = 60


def explore(
    draw: Callable[..., str],
    sliders: Mapping[str, Iterable[Any]],
    *,
    start: Sequence[Any] | None = None,
    panels: int = 1,
) -> None:
    """Show a figure with sliders, drawn beforehand at every setting.

    All frames share their axis limits, so that only the data move.

    Parameters
    ----------
    draw : callable
        ``draw(ax, *values)`` draws one frame, given a value from each slider,
        and returns a sentence with the numbers that change.
    sliders : mapping of str to iterable
        Each slider's label and values: 1 to 3 sliders, 60 combinations at most.
    start : sequence, optional
        The value at which each slider starts, by default its first. This frame
        is the one that is printed.
    panels : int, default 1
        With more than one, `draw` gets an array of Axes, side by side.

    Examples
    --------
    >>> from companion.teaching import explore
    >>> def draw(ax, n):
    ...     ax.errorbar(0, 0, yerr=n**-0.5)
    ...     return f"The standard error is {n**-0.5:.1f}."
    >>> explore(draw, {"Sample size": [4, 25]})
    Sample size = 4: The standard error is 0.5.
    Sample size = 25: The standard error is 0.2.
    """
    values = {
        # One value past the limit suffices to raise, and bounds the memory used.
        label: list(itertools.islice(steps, MAX_FRAMES + 1))
        for label, steps in sliders.items()
    }
    _check_sliders(values)
    indices = _find_start_indices(values, start)
    names = {label: _format_values(steps) for label, steps in values.items()}
    settings = [
        ", ".join(f"{label} = {name}" for label, name in zip(names, row, strict=True))
        for row in itertools.product(*names.values())
    ]
    start_frame = int(np.ravel_multi_index(indices, [*map(len, values.values())]))

    figures, readouts = [], []
    for row in itertools.product(*values.values()):
        figure, axes = frames.create_figure(panels)
        readout = draw(axes, *row)
        if not isinstance(readout, str):
            raise ValueError("draw must return its readout, as a string.")
        figures.append(figure)
        readouts.append(readout)
    frames.align_frames(figures, start_frame)

    text = "\n".join(map(": ".join, zip(settings, readouts, strict=True)))
    description = escape(f"Figure that changes with: {', '.join(values)}")
    body = [
        f'<div class="companion-picture" role="img" aria-label="{description}">',
        frames.render_svg(figures, start_frame, salt=text),
        "</div>",
        *map(_render_slider, names, names.values(), indices),
        '<div class="companion-readout companion-live" role="status"'
        f' data-readouts="{escape(json.dumps(readouts))}">'
        f"{escape(readouts[start_frame])}</div>",
        f'<div class="companion-readout companion-still">'
        f"{escape(settings[start_frame])}. {escape(readouts[start_frame])}</div>",
    ]
    display_widget(
        "explore", "\n".join(body), text, frames.render_png(figures[start_frame])
    )


def _check_sliders(values: dict[str, list[Any]]) -> None:
    if not 1 <= len(values) <= MAX_SLIDERS:
        raise ValueError(f"Give 1 to {MAX_SLIDERS} sliders, not {len(values)}.")
    for label, steps in values.items():
        if len(steps) < 2:
            raise ValueError(f"Give the slider {label!r} at least two values.")
    n_frames = prod(map(len, values.values()))
    if n_frames > MAX_FRAMES:
        raise ValueError(
            f"These sliders make {n_frames} frames or more, and the limit is "
            f"{MAX_FRAMES}. Give them fewer values."
        )


def _find_start_indices(
    values: dict[str, list[Any]], start: Sequence[Any] | None
) -> list[int]:
    if start is None:
        return [0] * len(values)
    if len(start) != len(values):
        raise ValueError(f"start needs one value for each of {list(values)}.")
    indices = []
    for (label, steps), value in zip(values.items(), start, strict=True):
        # Compare as formatted, so that 0.3 matches np.arange's 0.30000000000000004.
        *names, start_name = _format_values([*steps, value])
        if start_name not in names:
            raise ValueError(f"Start {label!r} at one of {names}, not at {start_name}.")
        indices.append(names.index(start_name))
    return indices


def _format_values(steps: list[Any]) -> list[str]:
    """Format a slider's values without floating-point noise."""
    return [
        f"{round(step, 12) + 0.0:.6g}" if isinstance(step, float) else str(step)
        for step in steps
    ]


def _render_slider(label: str, names: list[str], index: int) -> str:
    name = escape(names[index])
    return (
        f'<label class="companion-live"><span>{escape(label)}</span>'
        f' <b aria-hidden="true">{name}</b>\n'
        f'<input type="range" min="0" max="{len(names) - 1}" value="{index}"'
        f' autocomplete="off" aria-valuetext="{name}"'
        f' data-names="{escape(json.dumps(names))}"></label>'
    )
