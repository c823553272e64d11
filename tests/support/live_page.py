"""Loopback servers for the site and its runtime, and a page object for live cells."""

import contextlib
import functools
import re
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from booktools import runtime
from booktools.config import ROOT

CDN = runtime.get_cdn_url(runtime.PIN["version"])
POLL_INTERVAL_S = 0.05  # the longest that a server takes to shut down
TIMEOUT_MS = 600_000  # for the slowest simulation on a busy machine


class StaticFileHandler(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def log_message(self, *args):
        pass


@contextlib.contextmanager
def serve_directory(directory, handler_class=StaticFileHandler):
    """Serve `directory` on a free loopback port, and yield its URL."""
    handler = functools.partial(handler_class, directory=directory)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(
            target=server.serve_forever, args=[POLL_INTERVAL_S], daemon=True
        ).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextlib.contextmanager
def serve_mirrors():
    """Serve copies of Pyodide and of the data, and map each URL to its copy's."""
    pyodide, data = runtime.fetch_pyodide_files(), runtime.fetch_data_files()
    with (
        serve_directory(pyodide[0].parent) as cdn,
        serve_directory(data[0].parent) as studies,
    ):
        yield {CDN: f"{cdn}/"} | {
            url: f"{studies}/{name}"
            for name, source in runtime.DATASETS.items()
            for url in source["urls"]
        }


def route_external_requests(context, mirror_urls):
    """Redirect external requests to mirrors or abort them; return the request log."""
    requests = []

    def handle_route(route):
        url = route.request.url
        requests.append(route.request)
        for external_url, mirror_url in mirror_urls.items():
            if url.startswith(external_url):
                headers = {
                    "Location": url.replace(external_url, mirror_url),
                    "Access-Control-Allow-Origin": "*",
                }
                return route.fulfill(status=307, headers=headers)
        return route.abort()

    context.route(re.compile(r"^(?!http://127\.0\.0\.1:)"), handle_route)
    return requests


def get_chapter_url(name):
    """Return the URL path of the chapter `name`, given without its number."""
    (source,) = (ROOT / "book").glob(f"*-{name}.md")
    return f"/book/{source.stem}.html"


@contextlib.contextmanager
def open_checked_tab(context):
    """Yield a new tab. On exit, clear its saved work and fail on any script error."""
    errors = []
    with context.new_page() as tab:
        tab.on("pageerror", lambda error: errors.append(str(error)))
        try:
            yield tab
        finally:
            tab.evaluate("location.protocol === 'http:' && localStorage.clear()")
    assert not errors


def open_live_page(tab, url):
    tab.goto(url)
    wait_until_ready(tab)


def wait_until_ready(tab):
    tab.wait_for_selector("html[data-live]", state="attached")


class Cell:
    """Page object for one live cell."""

    def __init__(self, element):
        self.element = element
        self.output = element.locator(".live-output")
        self.status = element.locator(".live-status [role=status]")

    @classmethod
    def from_label(cls, tab, label):
        return cls(tab.locator(f'[data-label="{label}"]'))

    @classmethod
    def from_code(cls, tab, code):
        return cls(tab.locator(".live-cell", has_text=code).first)

    def get_button(self, name):
        return self.element.get_by_role("button", name=name)

    def unfold(self):
        self.element.evaluate(
            """(cell) => {
                cell.closest("details")?.setAttribute("open", "");
                cell.querySelector("details.hide")?.setAttribute("open", "");
            }"""
        )

    def edit(self):
        """Put the cursor in the editor."""
        self.unfold()
        if self.get_button("Edit").is_visible():
            self.get_button("Edit").click()
        self.element.scroll_into_view_if_needed()
        self.element.locator(".ace_content").click()

    def type(self, code):
        """Replace the code."""
        self.edit()
        self.element.page.keyboard.press("Control+a")
        self.element.page.keyboard.insert_text(code)

    @property
    def code(self):
        return self.element.locator(".cell_input").get_attribute("data-code")

    def start(self):
        self.unfold()
        self.element.locator(".live-run").click()

    def wait(self):
        # Not by `expect`, whose polling interval grows to a second.
        self.element.page.wait_for_function(
            "run => run.ariaDisabled === 'false'",
            arg=self.element.locator(".live-run").element_handle(),
            polling=25,
            timeout=TIMEOUT_MS,
        )
        return self.output.inner_text().strip()

    def run(self, code=None):
        """Run the cell, with `code` if it is given, and return its output text."""
        if code is not None:
            self.type(code)
        self.start()
        return self.wait()


def get_last_exercise(tab):
    return Cell(tab.locator(".live-work").last)
