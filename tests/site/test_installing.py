"""The wheel and the downloaded notebooks work in a clean virtual environment."""

import sys

import pytest

from booktools.config import ROOT
from tests.support.site import CHAPTERS, run_command, sample_pages

UV = (sys.executable, "-m", "uv", "--quiet")
# Not `ipython notebook.ipynb`, which needs nbformat and hides an error.
RUN_CELLS = """
import json, pathlib, sys
from IPython.core.interactiveshell import InteractiveShell

shell = InteractiveShell.instance()
for cell in json.loads(pathlib.Path(sys.argv[1]).read_bytes())["cells"]:
    if cell["cell_type"] == "code":
        shell.run_cell("".join(cell["source"])).raise_error()
"""


def install_in_new_venv(requirement, directory):
    run_command(
        *UV, "venv", "--python", sys.executable, directory / "env", cwd=directory
    )
    python = directory / "env" / "bin" / "python"
    run_command(*UV, "pip", "install", "--python", python, requirement, cwd=directory)
    return python


@pytest.fixture(scope="module")
def wheel_python(site, tmp_path_factory):
    (wheel,) = site.glob("*.whl")
    return install_in_new_venv(wheel, tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="module")
def git_python(tmp_path_factory):
    return install_in_new_venv(f"git+{ROOT.as_uri()}", tmp_path_factory.mktemp("git"))


@pytest.mark.parametrize("fixture_name", ["wheel_python", "git_python"])
def test_installed_package_runs_readme_example(
    fixture_name, request, readme_example, tmp_path
):
    python = request.getfixturevalue(fixture_name)
    assert run_command(python, "-c", readme_example, cwd=tmp_path, MPLBACKEND="agg")
    (site_packages,) = python.parents[1].glob("lib/*/site-packages")
    assert (site_packages / "companion" / "py.typed").exists()
    assert (site_packages / "companion" / "__init__.pyi").exists()
    assert not (site_packages / "jupyter_book").exists()
    assert not (site_packages / "sphinx").exists()


# Between them these import rdata, the file reader and arviz-stats. Every chapter's
# cells are run by tests/recorded, and compared with its notebook by test_notebooks.py.
@pytest.mark.studies
@pytest.mark.parametrize(
    "name",
    sample_pages(
        "book/01-probability",
        "book/11-your-own-data",
        "book/15-mcmc",
        population=CHAPTERS,
    ),
)
def test_downloaded_notebook_runs(site, name, wheel_python, tmp_path):
    command = (wheel_python, "-c", RUN_CELLS, site / f"{name}.ipynb")
    assert run_command(
        *command, cwd=tmp_path, MPLBACKEND="agg", IPYTHONDIR=str(tmp_path)
    )
