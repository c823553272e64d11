"""Run the book's notebooks and keep their outputs in tests/recorded.

The site is rendered from these recordings and nbval re-runs them, so what is
published is what was tested.
"""

import base64
import io
import os
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image

from booktools.config import ROOT
from booktools.recording.notebooks import (
    RecordingError,
    get_code_cells,
    get_recording_path,
    is_isolated,
    parse_notebook,
)
from booktools.toc import list_notebook_pages

# The kernel's environment and initial code, in recording and under nbval.
KERNEL_ENVIRONMENT = {
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "TQDM_DISABLE": "1",
}
KERNEL_SETUP = """%config InlineBackend.figure_formats = ['retina']
from booktools.recording.isolation import isolate_namespace as _isolate_namespace
"""
# Executed before and after each key and each solution.
ISOLATE_CODE = "_restore = _isolate_namespace(globals())"
RESTORE_CODE = "_restore()"


def get_renderer_version() -> str:
    """Return the Matplotlib and FreeType versions, which set the figure tolerance."""
    # Imported late: pytest loads this module before conftest.py clears MPLBACKEND.
    import matplotlib
    from matplotlib.ft2font import __freetype_version__

    return f"Matplotlib {matplotlib.__version__}, FreeType {__freetype_version__}"


def record_page(page: Path) -> None:
    """Run a page in a fresh kernel and write its code and outputs."""
    cells = get_code_cells(parse_notebook(page.read_text("utf8")))
    executed = new_notebook(cells=[new_code_cell(KERNEL_SETUP)])
    for cell in cells:
        if is_isolated(cell):
            executed.cells += [
                new_code_cell(ISOLATE_CODE),
                cell,
                new_code_cell(RESTORE_CODE),
            ]
        else:
            executed.cells.append(cell)
    with tempfile.TemporaryDirectory() as directory:
        client = NotebookClient(executed, kernel_name="python3", timeout=600)
        try:
            client.execute(cwd=directory, env=os.environ | KERNEL_ENVIRONMENT)
        except CellExecutionError as error:
            raise RecordingError(f"{page.name}: {error}") from None

    # A new notebook, so that the file has no random cell IDs or timestamps.
    recording = new_notebook(metadata={"renderer": get_renderer_version()})
    for execution_number, cell in enumerate(cells, start=1):
        outputs = _join_streams(cell.outputs)
        for output in outputs:
            if output.get("name") == "stderr":
                raise RecordingError(
                    f"{page.name}: this cell wrote to stderr:\n"
                    f"{cell.source}\n\n{output.text}"
                )
            if "execution_count" in output:
                output.execution_count = execution_number
            if "image/png" in output.get("data", {}):
                output.data["image/png"] = _quantize_png(output.data["image/png"])
        recording.cells.append(
            new_code_cell(
                cell.source,
                id=f"cell-{execution_number}",
                metadata={"tags": ["isolated"]} if is_isolated(cell) else {},
                execution_count=execution_number,
                outputs=outputs,
            )
        )
    path = get_recording_path(page)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(nbformat.writes(recording) + "\n", "utf8", newline="\n")


def decode_png(encoded: str) -> Image.Image:
    """Decode a base64 PNG output, and composite it on a white background."""
    image = Image.open(io.BytesIO(base64.b64decode(encoded))).convert("RGBA")
    background = Image.new("RGBA", image.size, "white")
    return Image.alpha_composite(background, image).convert("RGB")


def _quantize_png(encoded: str) -> str:
    """Re-encode a PNG with a 256-colour palette, at about a third of the size."""
    image = decode_png(encoded).quantize(256, Image.Quantize.MAXCOVERAGE)
    stream = io.BytesIO()
    image.save(stream, "png", optimize=True)
    return base64.b64encode(stream.getvalue()).decode()


def _join_streams(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Merge consecutive outputs of one stream, whose boundaries depend on timing."""
    joined: list[NotebookNode] = []
    for output in outputs:
        if joined and "name" in output and joined[-1].get("name") == output.name:
            joined[-1].text += output.text
        else:
            joined.append(output)
    return joined


def main(prefix: str = "") -> None:
    """Record every notebook page whose file name starts with `prefix`."""
    pages = [page for page in list_notebook_pages() if page.name.startswith(prefix)]
    if not pages:
        names = ", ".join(page.stem for page in list_notebook_pages())
        sys.exit(f"No page's name starts with {prefix!r}. The pages are: {names}")
    for page in pages:
        try:
            record_page(page)
        except RecordingError as error:
            sys.exit(str(error))
        print("Recorded", get_recording_path(page).relative_to(ROOT), flush=True)
