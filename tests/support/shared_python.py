"""One Pyodide worker for many tabs, since a start costs about 20 s of CPU time.

Each page runs its own scripts against the book's real worker. Only the transport
differs: a BroadcastChannel to a host tab, which outlives the page. The kernel
restores its initial checkpoint for a page whose cells differ, but imported modules
and the reader's files remain.
"""

import contextlib
from pathlib import Path

from tests.support.live_page import TIMEOUT_MS, open_checked_tab

PROXY_SCRIPT = Path(__file__).with_name("shared_python.js")
HOST_SCRIPT = Path(__file__).with_name("shared_python_host.js")
RUN_CODE = """(code) => new Promise((resolve) => {
  const cell = { label: "setup", title: "Setup", kind: "work", code, book: "" };
  const request = { action: "run", cells: [cell], label: cell.label };
  const worker = new Worker();
  const messages = [];
  worker.onmessage = ({ data }) => {
    messages.push(data);
    if (["reply", "failed"].includes(data.type)) resolve(messages);
  };
  worker.postMessage({ request, background: false, files: [] });
})"""
EMPTY_PAGE = "/_static/live/"  # a directory listing, which has no script


class SharedPython:
    """The host tab in `context`, a browser context whose base URL is the site's."""

    def __init__(self, context):
        self.context = context
        self.host_tab = context.new_page()
        self.host_tab.set_default_timeout(TIMEOUT_MS)
        self.host_tab.goto(EMPTY_PAGE)
        self.host_tab.add_script_tag(path=HOST_SCRIPT)

    @contextlib.contextmanager
    def open_tab(self):
        """Yield a tab whose pages use the shared worker."""
        with open_checked_tab(self.context) as tab:
            tab.add_init_script(path=PROXY_SCRIPT)
            try:
                yield tab
            finally:
                self.host_tab.evaluate("sharedPython.cancelAllJobs()")

    def run_code(self, code):
        """Run `code` as the only cell of a page, and assert that it succeeds."""
        with self.open_tab() as tab:
            tab.goto(EMPTY_PAGE)
            messages = tab.evaluate(RUN_CODE, code)
        assert messages[-1].get("reply", {}).get("ok"), messages[-3:]
