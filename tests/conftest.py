"""Skip the tests whose data or optional packages are unavailable, and count them."""

import functools
import importlib.util
import os
import re
from collections import Counter

import pytest

NO_DATA = "the studies' data is neither present nor downloadable"
STUDY_LOADER = re.compile(
    r"\b(apparent_height|mens_heights|us_heights|range_shifts|rats|body_temperature"
    r"|blackbirds|marine_reserves|fetch_all)\(\)"
)
NO_RUNTIME = "Pyodide is neither present nor downloadable"
skip_counts = Counter()


@functools.cache
def get_download_error():
    from companion import datasets

    try:
        datasets.fetch_all()
    except (OSError, ValueError) as error:
        return str(error)
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the doctests and the whole recordings that load a study."""
    for item in items:
        is_doctest = isinstance(item, pytest.DoctestItem)
        if is_doctest and STUDY_LOADER.search(item.dtest.docstring):
            item.add_marker("studies")
    for notebook in {item.parent for item in items if item.path.suffix == ".ipynb"}:
        if any(STUDY_LOADER.search(cell.source) for cell in notebook.nb.cells):
            notebook.add_marker("studies")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if item.get_closest_marker("pymc") and not importlib.util.find_spec("pymc"):
        pytest.skip("PyMC is not installed")
    if item.get_closest_marker("studies") and get_download_error():
        skip_or_fail(NO_DATA, get_download_error())


def skip_or_fail(reason, cause):
    if os.environ.get("CI") == "true":
        pytest.fail(f"CI=true and {reason}: {cause}", pytrace=False)
    pytest.skip(f"{reason}: {cause}")


def pytest_runtest_logreport(report):
    if report.skipped and any(s in str(report.longrepr) for s in (NO_DATA, NO_RUNTIME)):
        skip_counts[report.longrepr[2].removeprefix("Skipped: ")] += 1


def pytest_unconfigure(config):
    """Print the skip counts, after pytest's own summary."""
    if not hasattr(config, "workerinput"):
        for message, count in skip_counts.items():
            reason, _, cause = message.partition(": ")
            print(f"{cause}\n{count} tests were skipped because {reason}.")


@pytest.fixture(scope="session")
def mirror_urls():
    """Map the external URLs of Pyodide and the data to loopback mirrors."""
    from booktools import runtime
    from tests.support.live_page import serve_mirrors

    if get_download_error():
        skip_or_fail(NO_DATA, get_download_error())
    try:
        runtime.fetch_pyodide_files()
    except (OSError, ValueError) as error:
        skip_or_fail(NO_RUNTIME, error)
    with serve_mirrors() as urls:
        yield urls


@pytest.fixture(scope="session")
def readme_example(pytestconfig):
    """The first Python block of the README."""
    readme = (pytestconfig.rootpath / "README.md").read_text("utf8")
    return re.search(r"```python\n(.*?)```", readme, re.DOTALL)[1]
