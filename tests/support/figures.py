"""Compare a re-drawn figure with its recording, which nbval does not do."""

from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from booktools.recording.recorder import decode_png

COLOUR_THRESHOLD = 48  # the smallest channel difference that counts, out of 255
# The comparisons ignore an explorable's SVG, which is slow to render. Every frame is
# still drawn and every readout compared. vars() evades page_kernel's undo of patches.
RENDER_START_FRAME_ONLY = """\
from companion.teaching import frames
def render_start_frame(figures, start_frame, salt, render=frames.render_svg):
    return render([figures[start_frame]], 0, salt)
render_start_frame.original = frames.render_svg
vars(frames)["render_svg"] = render_start_frame"""


class Tolerance(NamedTuple):
    width: int  # both images are scaled to this many pixels
    max_shift: int  # pixels by which a mark may move
    max_changed: int  # pixels that may still differ


# The Matplotlib that made the recording must match it down to a digit in a label.
# Another one shapes letters differently, and may choose other ticks.
SAME_RENDERER = Tolerance(width=900, max_shift=1, max_changed=3)
OTHER_RENDERER = Tolerance(width=200, max_shift=2, max_changed=60)


def extract_images(outputs):
    bundles = [output.get("data", {}) for output in outputs]
    return [decode_png(data["image/png"]) for data in bundles if "image/png" in data]


def is_same_figure(first, second, tolerance):
    aspect_ratio_change = (first.width / first.height) / (second.width / second.height)
    changed = count_changed_pixels(first, second, tolerance)
    return abs(aspect_ratio_change - 1) < 0.05 and changed <= tolerance.max_changed


def count_changed_pixels(first, second, tolerance):
    """Count the pixels of either image with no similar colour nearby in the other."""
    size = (tolerance.width, round(tolerance.width * first.height / first.width))
    a, b = (
        np.asarray(image.resize(size, Image.Resampling.BILINEAR), dtype=np.int16)
        for image in (first, second)
    )
    window = (2 * tolerance.max_shift + 1, 2 * tolerance.max_shift + 1, 1)
    return int(
        (
            _find_unmatched_pixels(a, b, window) | _find_unmatched_pixels(b, a, window)
        ).sum()
    )


def _find_unmatched_pixels(a, b, window):
    too_dark = a < ndimage.minimum_filter(b, window) - COLOUR_THRESHOLD
    too_light = a > ndimage.maximum_filter(b, window) + COLOUR_THRESHOLD
    return (too_dark | too_light).any(axis=2)
