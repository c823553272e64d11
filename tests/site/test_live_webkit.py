"""Python in the page in WebKit, Safari's engine. Needs Debian's webkit2gtk-driver."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import time
from http.client import HTTPConnection

import pytest

from booktools.sphinx_ext import live
from tests.support.live_page import TIMEOUT_MS, get_chapter_url, serve_directory

pytestmark = pytest.mark.skipif(
    not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")),
    reason="webkit2gtk-driver and xvfb are not installed",
)

POLL_INTERVAL_SECONDS = 0.3
RUN_CELL = """
const [selector, timeoutMs] = arguments;
const deadline = performance.now() + timeoutMs;
const waitUntil = async (predicate) => {
  while (!predicate()) {
    if (performance.now() > deadline) throw new Error(`Timed out: ${predicate}`);
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
};
return (async () => {
  await waitUntil(() => document.documentElement.dataset.live);
  const cell = document.querySelector(selector);
  const button = cell.querySelector(".live-run");
  button.click();
  await waitUntil(() => button.getAttribute("aria-disabled") === "false");
  return [cell.querySelector(".live-status").textContent,
          cell.querySelector(".live-output").innerHTML];
})();"""


@contextlib.contextmanager
def start_webkit(home_directory):
    """Yield a function that sends a WebDriver command to a new session."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def send_command(path, **body):
        with contextlib.closing(HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("POST", path, json.dumps(body))
            response = connection.getresponse()
            value = json.load(response)["value"]
        assert response.status == 200, value
        return value

    def create_session():
        options = {"alwaysMatch": {"timeouts": {"script": TIMEOUT_MS}}}
        for _ in range(100):
            with contextlib.suppress(ConnectionRefusedError):
                return send_command("/session", capabilities=options)["sessionId"]
            time.sleep(POLL_INTERVAL_SECONDS)
        pytest.fail(f"WebKitWebDriver did not listen on port {port}")

    with subprocess.Popen(
        ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"],
        env=os.environ | {"HOME": str(home_directory)},
        start_new_session=True,
    ) as driver:
        try:
            session = f"/session/{create_session()}"
            yield lambda path, **body: send_command(session + path, **body)
        finally:
            os.killpg(driver.pid, signal.SIGTERM)


def test_figure_is_drawn_from_downloaded_data(site, mirror_urls, tmp_path):
    offline_site = shutil.copytree(site, tmp_path / "site")
    live.write_runtime(offline_site / "_static/live", offline=True)
    with (
        serve_directory(offline_site) as site_url,
        start_webkit(tmp_path) as send_command,
    ):
        send_command("/url", url=site_url + get_chapter_url("uphill"))
        arguments = ['[data-label="fig-shifts"]', TIMEOUT_MS]
        status, output = send_command("/execute/sync", script=RUN_CELL, args=arguments)
    assert "Ran in" in status, output
    assert "data:image/png" in output
