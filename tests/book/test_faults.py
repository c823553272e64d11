"""Fault injection: each check of the book must fail on a faulty minimal project."""

import io
import os
import shutil
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image
from sphinx.errors import SphinxError

from booktools.config import ROOT
from booktools.sphinx_ext.exercises import check_exercises
from tests.support.figures import OTHER_RENDERER, SAME_RENDERER, is_same_figure

FRONT_MATTER = "---\nfile_format: mystnb\nkernelspec: {name: python3}\n---\n"
CHAPTER = f"""{FRONT_MATTER}# Four numbers

```{{code-cell}}
import matplotlib.pyplot as plt
import companion

x = [1, 2, 4, 9]
print(f"{{companion.t_test(x).standard_error:.3f}}")
```

```{{code-cell}}
plt.bar(range(4), x);
```

The standard error is 1.78.
"""
COPIED_PATHS = [
    "_toc.yml",
    "companion",
    "pyproject.toml",
    "tests/conftest.py",
    "tests/support",
    "tests/book/test_chapters.py",
]


class MinimalProject:
    """The real package and checks, with one short chapter."""

    def __init__(self, root):
        self.root = root
        self.page = root / "book" / "01-four.md"
        self.recording = root / "tests" / "recorded" / "01-four.ipynb"

    def run(self, *arguments, **environment):
        return subprocess.run(
            [sys.executable, *arguments],
            cwd=self.root,
            env=os.environ | {"PYTHONPATH": str(self.root)} | environment,
            capture_output=True,
            text=True,
        )

    def record(self):
        return self.run("-m", "booktools", "record")

    def run_pytest(self, expression, **environment):
        # Other plugins take longer to load than these tests take to run.
        options = "--disable-plugin-autoload", "-p", "nbval.plugin", "--color=no"
        return self.run(
            "-m", "pytest", *options, "tests", "-k", expression, **environment
        )

    def get_failure_output(self, expression, **environment):
        run = self.run_pytest(expression, **environment)
        assert run.returncode == pytest.ExitCode.TESTS_FAILED, run.stdout
        return run.stdout


def replace_in_file(path, old, new):
    text = path.read_text("utf8")
    assert old in text
    path.write_text(text.replace(old, new), "utf8")


@pytest.fixture(scope="module")
def valid_project(tmp_path_factory):
    project = MinimalProject(tmp_path_factory.mktemp("valid"))
    for name in COPIED_PATHS:
        (project.root / name).parent.mkdir(parents=True, exist_ok=True)
        copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        copy(ROOT / name, project.root / name)
    project.page.parent.mkdir()
    project.page.write_text(CHAPTER, "utf8")
    project.record().check_returncode()
    return project


@pytest.fixture
def project(valid_project, tmp_path):
    return MinimalProject(shutil.copytree(valid_project.root, tmp_path / "copy"))


def test_valid_chapter_passes(project):
    assert "4 passed" in project.run_pytest("Cell or matches_code or decimals").stdout


# Independent faults share a run, as each run starts pytest and a kernel.
def test_changed_output_figure_and_code_are_each_detected(project):
    replace_in_file(project.recording, r"1.780\n", r"1.781\n")
    replace_in_file(
        project.recording, "plt.bar(range(4), x)", "plt.bar(range(4), [1, 2, 4.2, 9])"
    )
    output = project.get_failure_output("Cell or matches_code")
    assert "Cell 0: Cell outputs differ" in output
    assert "Cell 1: The figure differs" in output
    assert "differs from its recording. Run: make record CHAPTER=01-four" in output


def test_changed_formula_and_wrong_decimal_in_prose_are_each_detected(project):
    source = project.root / "companion" / "inputs" / "sample.py"
    replace_in_file(source, "self.n - 1", "self.n")
    replace_in_file(project.page, "is 1.78.", "is 1.79.")
    output = project.get_failure_output("Cell or decimals")
    assert "Cell 0: Cell outputs differ" in output
    assert "book/01-four.md:19: 1.79" in output


def test_recording_is_deterministic(project, valid_project):
    project.recording.unlink()
    project.record().check_returncode()
    assert project.recording.read_bytes() == valid_project.recording.read_bytes()


@pytest.mark.parametrize(
    ("code", "message"),
    [("1 / 0", "ZeroDivisionError"), ("import warnings; warnings.warn('!')", "stderr")],
)
def test_errors_and_warnings_are_not_recorded(project, valid_project, code, message):
    project.page.write_text(f"{FRONT_MATTER}```{{code-cell}}\n{code}\n```\n", "utf8")
    run = project.record()
    assert run.returncode == 1
    assert message in run.stderr
    assert project.recording.read_bytes() == valid_project.recording.read_bytes()


ISOLATED_CELLS = """
```{code-cell}
import numpy as np

x, rng = np.array([1, 2]), np.random.default_rng(1)
open("saved.txt", "w").close()
```

```{code-cell}
:tags: [answer-key]
made_by_key = 1
x += 10
```

```{solution-start} ex-one
```

```{code-cell}
print(x, "made_by_key" in globals(), rng.integers(1000))
x = made_by_solution = None
```

```{solution-end}
```

```{code-cell}
print(x, "made_by_solution" in globals(), rng.integers(1000))
```
"""


def test_cells_run_in_isolated_namespaces_and_directory(project):
    project.page.write_text(FRONT_MATTER + ISOLATED_CELLS, "utf8")
    project.record().check_returncode()
    *_, solution, later = nbformat.read(project.recording, as_version=4).cells
    expected = f"[1 2] False {np.random.default_rng(1).integers(1000)}\n"
    assert solution.outputs[0].text == later.outputs[0].text == expected
    assert "4 passed" in project.run_pytest("Cell").stdout
    assert not any(project.root.rglob("saved.txt"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (":label: ex-one", "needs a :class: line with one of check, apply, explore"),
        (":label: ex-one\n:class: aply", "needs a :class: line"),
        (":label: ex-one\n:class: apply nocode", "only no-code may follow"),
        (":class: apply no-code", "needs a :label: line"),
    ],
)
def test_invalid_exercise_error_has_line_number(options, cause):
    text = f"# Title\n\n```{{exercise}} One\n{options}\n\nAdd.\n```\n"
    with pytest.raises(SphinxError, match=f"^01.md:3: .*{cause}"):
        check_exercises(text, "01.md")


def test_missing_data_skips_locally_and_fails_in_ci(project):
    offline = "def fetch_all():\n    raise OSError('no network')\n"
    (project.root / "companion" / "datasets.py").write_text(offline)
    replace_in_file(project.recording, "[1, 2, 4, 9]", "companion.datasets.rats()")

    run = project.run_pytest("Cell", CI="")
    assert run.returncode == 0
    assert run.stdout.splitlines()[-1].startswith("2 tests were skipped because the")
    assert "no network" in project.get_failure_output("Cell", CI="true")


def render_bar_chart(heights=(1, 2, 4, 9), title="Mean 4.0", colour="C0"):
    figure, stream = Figure(), io.BytesIO()
    ax = figure.subplots()
    ax.bar(range(4), heights, color=colour)
    ax.set_title(title)
    figure.savefig(stream, dpi=260)
    return Image.open(stream).convert("RGB")


def test_figure_tolerances():
    assert not is_same_figure(
        render_bar_chart(), render_bar_chart(title="Mean 4.1"), SAME_RENDERER
    )
    assert is_same_figure(
        render_bar_chart(), render_bar_chart(title="Mean 4.1"), OTHER_RENDERER
    )
    assert not is_same_figure(
        render_bar_chart(), render_bar_chart(heights=(1, 2, 4.5, 9)), OTHER_RENDERER
    )
    assert not is_same_figure(
        render_bar_chart(), render_bar_chart(colour="C1"), OTHER_RENDERER
    )
