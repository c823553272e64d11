"""Add the downloads to the site: each chapter as an .ipynb, and the package's wheel."""

from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from hatchling.builders.wheel import WheelBuilder
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxRole

from booktools.config import ROOT
from booktools.export.notebook import MarkdownConverter, convert_notebook
from booktools.sphinx_ext.pages import load_outline, load_page


def get_wheel_name() -> str:
    """Return the file name of the package's wheel."""
    return f"{WheelBuilder(str(ROOT)).artifact_project_id}-py3-none-any.whl"


def write_notebook(
    app: Sphinx, docname: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    """Write a notebook page's .ipynb beside it, and add the button."""
    if "kernelspec" not in app.env.metadata.get(docname, {}):
        return
    path = Path(app.outdir) / f"{docname}.ipynb"
    path.parent.mkdir(parents=True, exist_ok=True)
    converter = MarkdownConverter(app, docname, load_outline(app, docname))
    notebook = convert_notebook(load_page(app, docname), converter, get_wheel_name())
    nbformat.write(notebook, path)
    context["header_buttons"].append(
        {
            "type": "link",
            "url": path.name,
            "text": "Notebook",
            "tooltip": "Download this page as a Jupyter notebook",
            "icon": "fas fa-download",
            "label": "download-notebook-button",
        }
    )


class WheelLink(SphinxRole):
    """``{wheel}`text``` is a link to the wheel; "{name}" in the text is its name."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        name = get_wheel_name()
        url = "../" * self.env.docname.count("/") + name
        return [nodes.reference("", self.text.format(name=name), refuri=url)], []


def write_wheel(app: Sphinx, error: Exception | None) -> None:
    """Put the package's wheel at the root of the site."""
    if not error and app.builder.format == "html":
        builder = WheelBuilder(str(ROOT))
        list(builder.build(directory=str(app.outdir), versions=["standard"]))


def setup(app: Sphinx) -> None:
    """Register the extension. Its priority follows the theme's header buttons."""
    app.connect("html-page-context", write_notebook, priority=502)
    app.connect("build-finished", write_wheel)
    app.add_role("wheel", WheelLink())
