"""A pytest plugin that gives nbval the recorder's setup, and compares figures."""

import os
import tempfile

import pytest
from nbval.plugin import IPyNbCell

from booktools.recording.notebooks import is_isolated
from booktools.recording.recorder import (
    ISOLATE_CODE,
    KERNEL_ENVIRONMENT,
    KERNEL_SETUP,
    RESTORE_CODE,
    get_renderer_version,
)
from tests.support.figures import (
    OTHER_RENDERER,
    RENDER_START_FRAME_ONLY,
    SAME_RENDERER,
    extract_images,
    is_same_figure,
)

# An explorable's frames. Its start frame is compared as a figure, its readouts as text.
IMAGE_SANITIZERS = {
    r"(?s)<svg.*?</svg>": "<svg/>",
    r";base64,[A-Za-z0-9+/=]+": ";base64,",
}


def execute_in_kernel(kernel, code):
    kernel.await_reply(kernel.execute_cell_input(code, allow_stdin=False), timeout=60)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    if not isinstance(item, IPyNbCell) or item.parent.kernel is not None:
        return (yield)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "environ", os.environ | KERNEL_ENVIRONMENT)
        yield  # nbval starts the notebook's kernel
    item.parent.sanitize_patterns.update(IMAGE_SANITIZERS)
    kernel = item.parent.kernel
    execute_in_kernel(kernel, KERNEL_SETUP)
    if any("explore(" in cell.source for cell in item.parent.nb.cells):
        execute_in_kernel(kernel, f"exec({RENDER_START_FRAME_ONLY!r}, {{}})")
    # Files that a chapter writes must not end up in tests/recorded.
    directory = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    item.config.add_cleanup(directory.cleanup)
    execute_in_kernel(kernel, f"__import__('os').chdir({directory.name!r})")
    # nbval keeps no history, and without one IPython ignores a final semicolon.
    kernel.execute_cell_input = lambda source, allow_stdin: kernel.kc.execute(
        source, allow_stdin=allow_stdin, stop_on_error=False
    )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    if not isinstance(item, IPyNbCell):
        return (yield)
    if is_isolated(item.cell):
        execute_in_kernel(item.parent.kernel, ISOLATE_CODE)
    try:
        yield
    finally:
        if is_isolated(item.cell):
            execute_in_kernel(item.parent.kernel, RESTORE_CODE)
    actual, expected = (
        extract_images(item.test_outputs),
        extract_images(item.cell.outputs),
    )
    same_renderer = item.parent.nb.metadata.get("renderer") == get_renderer_version()
    tolerance = SAME_RENDERER if same_renderer else OTHER_RENDERER
    if len(actual) != len(expected) or not all(
        is_same_figure(*pair, tolerance) for pair in zip(actual, expected, strict=True)
    ):
        item.raise_cell_error(
            "The figure differs from its recording. If the change is meant, run: "
            f"make record CHAPTER={item.path.stem}"
        )
