"""Fixtures: the built site on a loopback server, Chromium, and Python in the page."""

import fcntl

import pytest
from playwright.sync_api import sync_playwright

from tests.support.browser import launch_chromium, open_isolated_tab
from tests.support.live_page import route_external_requests, serve_directory
from tests.support.shared_python import SharedPython
from tests.support.site import SITE, build_site

# xdist assigns whole modules in this order, so that the short ones fill the end.
SLOWEST_MODULES = [
    "test_live_chapters",
    "test_pages",
    "test_live_package",
    "test_live_runtime",
    "test_live_own_data",
    "test_live",
    "test_live_work",
    "test_building",
    "test_jupyterlab",
    "test_live_webkit",
    "test_search",
    "test_browser",
    "test_interactive",
    "test_installing",
    "test_pdf",
]


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    ranks = {name: rank for rank, name in enumerate(SLOWEST_MODULES)}
    items.sort(key=lambda item: ranks.get(item.path.stem, len(ranks)))


@pytest.fixture(scope="session")
def site():
    """The output directory of `make book`."""
    if not SITE.is_dir():
        pytest.fail("The site has not been built. Run: make book", pytrace=False)
    return SITE


@pytest.fixture(scope="session")
def site_without_solutions(tmp_path_factory, worker_id):
    """The HTML directory of SOLUTIONS=no, built once for all xdist workers."""
    directory = tmp_path_factory.getbasetemp()
    if worker_id != "master":
        directory = directory.parent
    with (directory / "build.lock").open("w") as lock_file:
        fcntl.flock(lock_file, fcntl.LOCK_EX)
        if not (directory / "_build" / "html").exists():
            build_site(directory, SOLUTIONS="no", REPOSITORY_URL="")
    return directory / "_build" / "html"


@pytest.fixture(scope="session")
def site_url(site):
    """The site's base URL, without a trailing slash."""
    with serve_directory(site) as url:
        yield url


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture
def page(browser, site_url):
    """A tab on the site: `page.goto("/book/06-uphill.html")`.

    The test fails if a request leaves the site or fails, or a script reports an error.
    """
    with open_isolated_tab(browser, site_url) as tab:
        yield tab


@pytest.fixture
def phone(page):
    """The same tab, 375 px wide."""
    page.set_viewport_size({"width": 375, "height": 700})
    return page


@pytest.fixture(scope="session")
def shared_python(browser, site_url, mirror_urls):
    """A running Python. Its context has cached Pyodide, the data and the bytecode."""
    with browser.new_context(base_url=site_url) as context:
        context.external_requests = route_external_requests(context, mirror_urls)
        python = SharedPython(context)
        python.run_code("import scipy.stats; from companion import plots, t_test")
        yield python


@pytest.fixture
def live_tab(shared_python):
    """A tab whose cells run in that Python. The test fails on a script error."""
    with shared_python.open_tab() as tab:
        yield tab
