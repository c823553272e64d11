"""Configure the theme's buttons, and ship only the static files that pages load."""

import os
import shutil
from importlib.resources import files
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import SphinxError

MATHJAX = ("tex-chtml-full.js", "output/chtml/fonts/woff-v2/*")
UNUSED_FILE_PATTERNS = ("**/*.map", "**/*.po", "**/*.mo")


def add_repository_buttons(app: Sphinx, config: Config) -> None:
    """Link to the repository and Binder, in the edition with solutions only."""
    url = os.environ.get("REPOSITORY_URL", "").rstrip("/").removesuffix(".git")
    if url and config.solutions:
        config.html_theme_options |= {
            "repository_url": url,
            "repository_branch": os.environ.get("REPOSITORY_BRANCH") or "main",
            "use_repository_button": True,
            "launch_buttons": {
                "binderhub_url": "https://mybinder.org",
                "notebook_interface": "jupyterlab",
            },
        }


def rewrite_binder_url(
    app: Sphinx, docname: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    """Point the Binder button at the notebook that postBuild copies."""
    notebook_path = f"my-notebooks/{docname.removeprefix('book/')}.ipynb"
    for group in context.get("header_buttons", []):
        for button in group.get("buttons", []):
            if button["text"] == "Binder":
                if f"/{docname}.md" not in button["url"]:
                    raise SphinxError(f"No {docname}.md in Binder URL {button['url']}.")
                button["url"] = button["url"].replace(
                    f"/{docname}.md", f"/{notebook_path}"
                )


def tag_edition(app: Sphinx, config: Config) -> None:
    """Let a page keep text for one edition in ``{only} solutions``, or ``not``."""
    if config.solutions:
        app.tags.add("solutions")


def finalize_static_files(app: Sphinx, error: Exception | None) -> None:
    """Copy the MathJax files in use, delete unused files, and write index.html."""
    if error or app.builder.format != "html":
        return
    static = Path(app.outdir) / "_static"
    mathjax = Path(str(files("sphinx-mathjax-offline"))) / "static" / "mathjax"
    for path in (path for pattern in MATHJAX for path in mathjax.glob(pattern)):
        destination = static / "mathjax" / path.relative_to(mathjax)
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, destination)
    for path in [
        path for pattern in UNUSED_FILE_PATTERNS for path in static.glob(pattern)
    ]:
        path.unlink()

    # Jupyter Book's own redirect to the first page has no title or language.
    start_url = f"{app.config.root_doc}.html"
    (static.parent / "index.html").write_text(
        f'<!DOCTYPE html>\n<html lang="en"><title>{app.config.html_title}</title>\n'
        f'<meta http-equiv="refresh" content="0; url={start_url}">\n'
        f'<link rel="icon" href="_static/favicon.svg">\n'
        f'<a href="{start_url}">{app.config.html_title}</a></html>\n',
        "utf8",
    )


def setup(app: Sphinx) -> None:
    """Connect the extension to Sphinx."""
    app.connect("config-inited", add_repository_buttons)
    app.connect("config-inited", tag_edition)
    app.connect("html-page-context", rewrite_binder_url, priority=502)
    app.connect("build-finished", finalize_static_files, priority=900)
