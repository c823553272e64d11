"""Playwright helpers: launch Chromium, and load pages."""

import contextlib
import re
import shutil

PHONE = {
    "viewport": {"width": 375, "height": 700},
    "is_mobile": True,
    "has_touch": True,
}
# The sum of all the shifts since the page was opened, as Lighthouse scores each.
LAYOUT_SHIFT = """() => {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type: "layout-shift", buffered: true });
  return observer.takeRecords().reduce((sum, shift) => sum + shift.value, 0);
}"""
# ResizeObserver callbacks run within a frame, and may start transitions.
WAIT_FOR_STABLE_LAYOUT = """async () => {
  const waitForFrame = () => new Promise(requestAnimationFrame);
  const isPending = ({ playState, effect }) =>
    playState === "running" && effect.getComputedTiming().endTime < Infinity;
  do {
    await waitForFrame();
    await waitForFrame();
  } while (document.getAnimations().some(isPending));
}"""


def find_chromium():
    """Return Chromium's path, or None for the headless shell that Playwright installs.

    The headless shell loads a page in half the CPU time of the full browser.
    """
    return shutil.which("chromium-headless-shell") or shutil.which("chromium")


def launch_chromium(playwright):
    return playwright.chromium.launch(executable_path=find_chromium())


@contextlib.contextmanager
def open_isolated_tab(browser, site_url):
    """Yield a tab in a new context, whose base URL is `site_url`.

    On exit, fail if a request left the site or failed, or a script reported an error.
    """
    errors = []

    def abort_request(route):
        errors.append(f"request to {route.request.url}")
        route.abort()

    def check_response(response):
        if response.status >= 400:
            errors.append(f"{response.status} for {response.url}")

    def check_message(message):
        if message.type == "error":
            errors.append(message.text)

    with browser.new_context(base_url=site_url) as context:
        # A pattern is matched by the driver; a function would be called for each URL.
        context.route(re.compile(rf"^(?!{re.escape(site_url)}/)"), abort_request)
        tab = context.new_page()
        tab.on("response", check_response)
        tab.on("console", check_message)
        tab.on("pageerror", lambda error: errors.append(str(error)))
        yield tab
    assert not errors


def wait_for_stable_layout(page):
    """Wait until transitions have ended, and book.js has marked what scrolls."""
    page.evaluate(WAIT_FOR_STABLE_LAYOUT)


def wait_until_typeset(page):
    """Wait until the page is loaded and its maths is typeset."""
    page.wait_for_load_state()
    page.evaluate("window.MathJax?.startup?.promise.then(() => document.fonts.ready)")


def open_expanded_page(page, name):
    """Open a page with its maths typeset and everything unfolded."""
    page.goto(f"/{name}.html")
    wait_until_typeset(page)
    page.evaluate(
        "document.querySelectorAll('article details').forEach(d => d.open = true)"
    )
    wait_for_stable_layout(page)
