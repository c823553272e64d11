"""Render the frames of a slider figure as one compact SVG, or one frame as a PNG."""

import base64
import io
import re
import zlib
from typing import Any

import matplotlib as mpl
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

# Narrow for a page, so that the labels can still be read on a phone.
WIDTH, HEIGHT = 6.0, 3.3


def create_figure(panel_count: int) -> tuple[Figure, Any]:
    """Return a figure and its Axes, outside pyplot, which would display the figure."""
    width = WIDTH if panel_count == 1 else WIDTH + 1
    # With any layout engine, even a disabled one, saving would draw it twice.
    figure = Figure(figsize=(width, HEIGHT), layout="none")  # type: ignore[arg-type]
    return figure, figure.subplots(1, panel_count)


def align_frames(figures: list[Figure], start_frame: int) -> None:
    """Give all frames the union of their limits, and the layout of the start frame."""
    if len({len(figure.axes) for figure in figures}) > 1:
        raise ValueError("draw must use the same number of Axes in every frame.")
    panels = list(zip(*(figure.axes for figure in figures), strict=True))
    for panel in panels:
        xlim = _merge_limits([ax.get_xlim() for ax in panel])
        ylim = _merge_limits([ax.get_ylim() for ax in panel])
        for ax in panel:
            ax.set(xlim=xlim, ylim=ylim)

    figures[start_frame].set_layout_engine("constrained")
    figures[start_frame].draw_without_rendering()
    figures[start_frame].set_layout_engine("none")
    for panel in panels:
        position = panel[start_frame].get_position()
        for ax in panel:
            ax.set_position(position)


def _merge_limits(limits: list[tuple[float, float]]) -> tuple[float, float]:
    starts, ends = zip(*limits, strict=True)
    is_inverted = starts[0] > ends[0]
    return (max(starts), min(ends)) if is_inverted else (min(starts), max(ends))


def render_png(figure: Figure) -> str:
    """Return a figure as a PNG in base64."""
    saved = _save_to_bytes(figure, "png", metadata={"Software": None})
    return base64.b64encode(saved).decode()


def render_svg(figures: list[Figure], start_frame: int, salt: str) -> str:
    """Return one SVG with a group for each frame; only `start_frame` is visible.

    `salt` makes its ids distinct from those of other figures on the page.
    """
    _share_axes(figures, start_frame, salt)
    with mpl.rc_context({"svg.hashsalt": salt, "svg.fonttype": "path"}):
        drawings = [_save_to_bytes(figure, "svg").decode() for figure in figures]
    # Letters, markers and clipping paths recur in every frame: define them once.
    definitions: dict[str, None] = {}
    groups = []
    for index, drawing in enumerate(drawings):
        drawing = _minify_svg(drawing[drawing.index('<g id="figure_1">') :])
        for block in re.findall(r"<defs>(.*?)</defs>", drawing):
            shapes = re.findall(
                r"<clipPath.*?</clipPath>|<pattern.*?</pattern>|<.*?/>", block
            )
            definitions |= dict.fromkeys(shapes)
        drawing = re.sub(r"<defs>.*?</defs>|</svg>", "", drawing)
        state = " companion-start companion-shown" if index == start_frame else ""
        groups.append(f'<g class="companion-frame{state}">{drawing}</g>')
    width, height = figures[start_frame].get_size_inches() * 72
    return (
        f'<svg viewBox="0 0 {width:g} {height:g}" stroke-linejoin="round"'
        ' aria-hidden="true">'
        f"<defs>{''.join(definitions)}</defs>{''.join(groups)}</svg>"
    )


def _share_axes(figures: list[Figure], start_frame: int, salt: str) -> None:
    """Render only once each axis that all frames share, since ticks are slow."""
    axes = ([a for ax in each.axes for a in (ax.xaxis, ax.yaxis)] for each in figures)
    for axis_index, axis_by_frame in enumerate(zip(*axes, strict=True)):
        if len(keys := {*map(_get_appearance_key, axis_by_frame)}) == 1:
            name = f"shared-{zlib.crc32(f'{salt}{axis_index}{keys}'.encode()):x}"
            axis_by_frame[start_frame].set_gid(name)
            for axis in axis_by_frame[:start_frame] + axis_by_frame[start_frame + 1 :]:
                axis.set_visible(False)
                placeholder = Line2D([], [], gid=f"use-{name}", zorder=axis.zorder)
                axis.axes.add_artist(placeholder)


def _get_appearance_key(axis: Axis) -> str:
    """Return a key of the axis's appearance, without creating its tick artists."""
    major, minor = axis.get_majorticklocs(), axis.get_minorticklocs()
    texts = axis.get_major_formatter().format_ticks([*major]), axis.get_label_text()
    is_shown = axis.get_visible() and axis.axes.axison
    return f"{major} {minor} {texts} {axis.get_tick_params()} {is_shown}"


def _minify_svg(svg: str) -> str:
    """Remove comments, group ids, white space and all but one decimal."""
    svg = re.sub(r'<g id="use-(shared-\w+)"/>', r'<use href="#\1"/>', svg)
    svg = re.sub(r'(?s)<!--.*?-->|(?<=<g) id="(?!shared-)[^"]*"', "", svg)
    svg = " ".join(svg.split()).replace("> <", "><")
    return re.sub(
        r' [dxy]="[^"]*"|translate\([^)]*\)',
        lambda attribute: re.sub(
            r"\d+\.\d+", lambda x: f"{float(x[0]):.1f}", attribute[0]
        ),
        svg,
    )


def _save_to_bytes(figure: Figure, file_format: str, **options: Any) -> bytes:
    buffer = io.BytesIO()
    # A tight bounding box or another layout pass would give each frame its own size.
    with mpl.rc_context({"savefig.bbox": None, "figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)  # a plot may have added one
        figure.savefig(
            buffer, format=file_format, dpi=100, facecolor="white", **options
        )
    return buffer.getvalue()
