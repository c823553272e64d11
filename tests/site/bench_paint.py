"""Time each chapter's first paint on a slow phone. Run by `make bench-page`."""

import functools
import gzip
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support.browser import (
    LAYOUT_SHIFT,
    PHONE,
    launch_chromium,
    wait_until_typeset,
)
from tests.support.live_page import (
    TIMEOUT_MS,
    StaticFileHandler,
    serve_directory,
    wait_until_ready,
)
from tests.support.site import CHAPTERS, SITE

# What Lighthouse sets in the browser for "slow 4G": milliseconds, and bytes a second.
SLOW_4G = {
    "offline": False,
    "latency": 562.5,
    "downloadThroughput": 1474.56 * 1024 / 8,
    "uploadThroughput": 675 * 1024 / 8,
}
CPU_SLOWDOWN = 4
FIRST_PAINT_TIME = "performance.getEntriesByName('first-contentful-paint')[0].startTime"


@functools.cache
def read_compressed(path):
    return gzip.compress(Path(path).read_bytes(), 6)


class GzipHandler(StaticFileHandler):
    """Compresses what it sends, as GitHub Pages does."""

    def do_GET(self):
        path = self.translate_path(self.path)
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        self.wfile.write(read_compressed(path))


def measure_first_visit(browser, url):
    """Return the milliseconds to first paint and to idle, and the layout shift."""
    with browser.new_context(**PHONE) as context:
        context.set_default_timeout(TIMEOUT_MS)
        tab = context.new_page()
        cdp_session = context.new_cdp_session(tab)
        cdp_session.send("Network.enable")
        cdp_session.send("Network.emulateNetworkConditions", SLOW_4G)
        cdp_session.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
        tab.goto(url)
        wait_until_ready(tab)
        wait_until_typeset(tab)
        return [
            tab.evaluate(js)
            for js in (FIRST_PAINT_TIME, "performance.now()", LAYOUT_SHIFT)
        ]


def main(name_filter=""):
    print("On a slow phone, with nothing cached")
    with serve_directory(SITE, GzipHandler) as url, sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for name in (name for name in CHAPTERS if name_filter in name):
            paint, end, shift = measure_first_visit(browser, f"{url}/{name}.html")
            print(
                f"{Path(name).name:24} first paint {paint / 1000:.2f} s, "
                f"complete {end / 1000:4.1f} s, layout shift {shift:.4f}"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
