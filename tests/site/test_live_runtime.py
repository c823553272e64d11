"""Downloading, caching and starting Python in the page."""

import json
import re
import shutil
from urllib.parse import urlparse

import pytest
from playwright.sync_api import expect

from booktools import runtime
from booktools.sphinx_ext import live
from tests.support.answer_box import submit_answer
from tests.support.browser import PHONE, find_chromium
from tests.support.live_page import (
    CDN,
    TIMEOUT_MS,
    Cell,
    StaticFileHandler,
    get_chapter_url,
    get_last_exercise,
    open_checked_tab,
    open_live_page,
    route_external_requests,
    serve_directory,
    wait_until_ready,
)
from tests.support.shared_python import EMPTY_PAGE

UPHILL = get_chapter_url("uphill")
PRINT_MEAN = """from companion import datasets
print(f"{datasets.range_shifts()['shift'].mean():.2f}")"""
PRINT_IS_BYTECODE_CACHED = """import os, js, pandas as pd
start_time = js.performance.timeOrigin / 1000
all(os.stat(module.__cached__).st_mtime < start_time for module in [pd, pd.core])"""
CSV_NAME = "chap11q01RangeShiftsWithClimateChange.csv"
ORIGIN_URL, MIRROR_URL = runtime.DATASETS[CSV_NAME]["urls"]
CORS = {"Access-Control-Allow-Origin": "*"}

# Records each request to a worker with its reply, and counts the running workers.
RECORD_WORKERS = """
window.exchanges = [];
window.workerCount = 0;
window.loadingCount = 0;
window.Worker = class extends Worker {
  constructor(...args) {
    super(...args);
    workerCount += 1;
    this.addEventListener("message", ({ data }) => {
      if (data.type === "reply") exchanges.at(-1).reply = data.reply;
      if (data.type === "loading") loadingCount += 1;
    });
  }
  postMessage(message) {
    exchanges.push({ ...message.request });
    super.postMessage(message);
  }
  terminate() {
    workerCount -= 1;
    super.terminate();
  }
};"""
LIST_ACTIONS = "exchanges.map(({ action }) => action)"
STUB_WORKER = "onmessage = () => {};"
BLOCK_INDEXED_DB = """\
indexedDB.open = () => { throw new DOMException("", "SecurityError"); };
"""
RECORD_STATUS = """(cell) => {
  window.statusTexts = [];
  new MutationObserver(() => statusTexts.push(cell.textContent))
    .observe(cell.querySelector(".live-bar"), { childList: true, subtree: true });
}"""
SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
WAIT_FOR_REPAIRED_ENTRY = """async ({ sha256 }) => {
  const cache = await caches.open("one-sample-python");
  const key = (await cache.keys()).find(({ url }) => url.endsWith(sha256));
  const signal = AbortSignal.timeout(60_000);
  while (true) {
    signal.throwIfAborted();
    const content = await (await cache.match(key)).arrayBuffer();
    const digest = await crypto.subtle.digest("SHA-256", content);
    if (new Uint8Array(digest).toHex() === sha256) return;
  }
}"""
CORRUPT_CACHE_ENTRY = """async ({ sha256, size }) => {
  const cache = await caches.open("one-sample-python");
  const key = (await cache.keys()).find(({ url }) => url.endsWith(sha256));
  await cache.put(key, new Response(new Uint8Array(size)));
}"""


def create_context(browser, site_url, mirror_urls, **options):
    context = browser.new_context(base_url=site_url, **options)
    context.external_requests = route_external_requests(context, mirror_urls)
    context.add_init_script(RECORD_WORKERS)
    context.set_default_timeout(TIMEOUT_MS)
    return context


def get_first_cell(tab):
    return Cell(tab.locator(".live-cell").first)


def wait_for_reply(tab, field):
    """Wait until the worker's latest reply has a true `field`."""
    tab.wait_for_function(f"exchanges.at(-1)?.reply?.{field}", polling=100)


@pytest.fixture
def new_tab(browser, site_url, mirror_urls):
    """A tab in a browser with empty caches."""
    with create_context(browser, site_url, mirror_urls) as context:
        yield context.new_page()


@pytest.fixture
def cached_tab(shared_python):
    """A tab that starts its own worker, from the caches that another has filled."""
    shared_python.context.external_requests.clear()
    with open_checked_tab(shared_python.context) as tab:
        tab.add_init_script(RECORD_WORKERS)
        tab.set_default_timeout(TIMEOUT_MS)
        yield tab


def test_reading_and_typing_download_nothing(new_tab):
    new_tab.clock.install()
    urls = []
    new_tab.context.on("request", lambda request: urls.append(request.url))
    open_live_page(new_tab, f"{UPHILL}?run=1&code=print(1)#cell-0")
    wait_for_reply(new_tab, "unavailable")
    assert not [url for url in urls if "/ace/" in url]
    get_last_exercise(new_tab).type("np")
    new_tab.keyboard.type(".mean(")
    new_tab.clock.run_for(10_000)  # fires the editor's debounce timers
    wait_for_reply(new_tab, "unavailable")
    assert set(new_tab.evaluate(LIST_ACTIONS)) == {"start"}
    assert not new_tab.context.external_requests
    assert not [url for url in urls if url.endswith(".zip")]


def test_background_start_uses_caches_and_runs_no_reader_code(cached_tab):
    open_live_page(cached_tab, UPHILL)
    marker_code = "import js; js.postMessage(js.JSON.parse('{\"marker\": true}'))"
    edited_cell = Cell(cached_tab.locator(".live-cell").last)
    for cell in (Cell(cached_tab.locator(".live-work").first), edited_cell):
        cell.type(marker_code)
    cached_tab.add_init_script(
        """window.Worker = class extends Worker {
          constructor(...args) {
            super(...args);
            this.addEventListener("message", ({ data }) => {
              window.markerSeen ||= data.marker;
            });
          }
        };"""
    )
    cached_tab.reload()
    wait_until_ready(cached_tab)
    wait_for_reply(cached_tab, "done")
    actions = cached_tab.evaluate(LIST_ACTIONS)
    assert actions[0] == "start" and set(actions[1:]) == {"prepare"}
    assert len(actions) > 3, "preparation got past the cell that loads the CSV"
    assert not cached_tab.evaluate("window.markerSeen")

    assert get_last_exercise(cached_tab).run(PRINT_MEAN) == "39.33"
    assert cached_tab.evaluate("window.markerSeen"), "Run does execute the marker"
    assert get_last_exercise(cached_tab).run(PRINT_IS_BYTECODE_CACHED) == "True"
    assert not cached_tab.context.external_requests


def open_with_stub_worker(tab):
    """Open a chapter, and return its worker, which answers no request."""
    tab.context.route(
        "**/worker.js",
        lambda route: route.fulfill(body=STUB_WORKER, content_type="text/javascript"),
    )
    with tab.expect_worker() as worker:
        open_live_page(tab, UPHILL)
    return worker.value


def test_run_during_startup_precedes_preparation(new_tab):
    worker = open_with_stub_worker(new_tab)
    get_first_cell(new_tab).start()
    expect(get_first_cell(new_tab).status).to_have_text("Starting Python…")
    worker.evaluate("postMessage({ type: 'reply', reply: {} })")
    new_tab.wait_for_function("exchanges.length > 1")
    assert new_tab.evaluate(LIST_ACTIONS) == ["start", "run"]


def test_run_during_preparation_does_not_report_a_start(new_tab):
    worker = open_with_stub_worker(new_tab)
    worker.evaluate("postMessage({ type: 'reply', reply: {} })")
    new_tab.wait_for_function("exchanges.at(-1).action === 'prepare'")
    get_first_cell(new_tab).start()
    expect(get_first_cell(new_tab).status).to_have_text("Running…")


def test_exercise_is_withheld_if_stopped_in_the_run_of_a_later_one(new_tab):
    worker = open_with_stub_worker(new_tab)
    first, last = Cell(new_tab.locator(".live-work").first), get_last_exercise(new_tab)
    first.type("while True: pass")
    last.type("n")
    last.start()
    label = first.element.get_attribute("data-label")
    for message in [
        {"type": "reply", "reply": {}},
        {"type": "started", "label": label},
        {"type": "running", "title": "The loop"},
    ]:
        worker.evaluate("message => postMessage(message)", message)
    expect(last.status).to_contain_text("The loop")
    with new_tab.expect_worker() as restarted:
        last.get_button("Stop").click()
    last.start()
    restarted.value.evaluate("postMessage({ type: 'reply', reply: {} })")
    new_tab.wait_for_function("exchanges.at(-1).action === 'run'")
    cells = {cell["label"]: cell for cell in new_tab.evaluate("exchanges.at(-1).cells")}
    assert (cells[label]["code"], cells[label]["withheld_reason"]) == ("", "stopped")


def test_spreadsheets_time_zones_and_extension_modules_load(live_tab):
    open_live_page(live_tab, UPHILL)
    code = """\
import zoneinfo, pandas as pd, openpyxl, xlrd
pd.DataFrame({"a": [1.5]}).to_excel("/tmp/a.xlsx")
print(pd.read_excel("/tmp/a.xlsx")["a"].item(), zoneinfo.ZoneInfo("Asia/Tokyo"))"""
    assert get_last_exercise(live_tab).run(code) == "1.5 Asia/Tokyo"

    import_extensions = """\
import importlib, pathlib, site
directory = pathlib.Path(site.getsitepackages()[0])
paths = [path.relative_to(directory) for path in directory.rglob("*.cpython*.so")]
for path in [path for path in paths if "tk" not in path.name]:
    importlib.import_module(str(path).partition(".")[0].replace("/", "."))
len(paths) > 150"""
    assert get_last_exercise(live_tab).run(import_extensions).endswith("True")


def test_touch_screen_starts_python_at_first_touch_of_a_cell(browser, site_url):
    with create_context(browser, site_url, {}, **PHONE) as context:
        tab = context.new_page()
        open_live_page(tab, UPHILL)
        tab.locator("article h1").tap()
        assert tab.evaluate("workerCount") == 0
        tab.locator(".live-cell pre:visible").first.tap()
        assert tab.evaluate(LIST_ACTIONS) == ["start"]


def test_hidden_tab_terminates_its_worker_until_it_is_shown(new_tab):
    new_tab.clock.install()
    open_live_page(new_tab, UPHILL)
    wait_for_reply(new_tab, "unavailable")
    new_tab.evaluate(SET_HIDDEN, True)
    new_tab.clock.fast_forward("04:00")
    assert new_tab.evaluate("workerCount") == 1
    new_tab.clock.fast_forward("01:30")
    assert new_tab.evaluate("workerCount") == 0
    new_tab.evaluate(SET_HIDDEN, False)
    assert new_tab.evaluate("workerCount") == 1


def test_corrupt_cache_entry_is_downloaded_again_only_on_run(cached_tab):
    cached_tab.goto(EMPTY_PAGE)
    pinned_file = runtime.PIN["files"]["pyodide.asm.wasm"]
    cached_tab.evaluate(CORRUPT_CACHE_ENTRY, pinned_file)
    open_live_page(cached_tab, UPHILL)
    wait_for_reply(cached_tab, "unavailable")
    assert not cached_tab.context.external_requests
    get_first_cell(cached_tab).start()
    cached_tab.evaluate(WAIT_FOR_REPAIRED_ENTRY, pinned_file)
    urls = [request.url for request in cached_tab.context.external_requests]
    assert urls == [f"{CDN}pyodide.asm.wasm"]


def serve_wrong_content(route):
    route.fulfill(body="not the file", headers=CORS)


def serve_rate_limit(route):
    route.fulfill(status=429, headers=CORS)


def test_failed_downloads_are_reported_and_retried(new_tab):
    context = new_tab.context
    open_live_page(new_tab, UPHILL)
    cell = get_last_exercise(new_tab)
    cell.type(PRINT_MEAN)
    start = cell.start
    for handler, expected in [
        (lambda route: route.abort(), "Could not download scipy"),
        (serve_wrong_content, "not that of the published file"),
    ]:
        context.route(f"{CDN}scipy-*", handler, times=1)
        start()
        cell.wait()
        expect(cell.status).to_contain_text(expected)
        start = cell.get_button("Try again").click

    context.route(ORIGIN_URL, serve_rate_limit)
    context.route(MIRROR_URL, serve_wrong_content, times=1)
    cell.element.evaluate(RECORD_STATUS)
    start()
    error = cell.wait()
    assert "raw.githubusercontent.com (HTTP status 429)" in error
    assert "cdn.jsdelivr.net (its SHA-256 hash is not" in error
    status_texts = new_tab.evaluate("statusTexts")
    assert any(re.search(r"\d+ of \d+ MB", text) for text in status_texts)

    context.external_requests.clear()
    assert cell.run() == "39.33"
    assert [request.url for request in context.external_requests] == [MIRROR_URL]


def test_file_url_shows_server_notice(browser, site):
    with browser.new_page() as tab:
        errors = []
        tab.on("console", lambda m: m.type == "error" and errors.append(m.text))
        tab.goto((site / UPHILL.lstrip("/")).as_uri())
        expect(tab.locator(".exercise-work").first).to_contain_text("make serve")
        expect(tab.get_by_role("button", name="Run")).to_have_count(0)
    assert not errors


def test_default_site_contains_neither_the_data_nor_pyodide(site):
    names = {*runtime.DATASETS, *runtime.PIN["files"]}
    assert not names & {path.name for path in site.rglob("*")}


@pytest.fixture
def offline_site(site_without_solutions, mirror_urls, tmp_path):
    """What OFFLINE=yes SOLUTIONS=no builds, with IndexedDB blocked in the worker.

    test_building.py tests the setting. A route would disable the HTTP cache.
    """
    directory = shutil.copytree(site_without_solutions, tmp_path / "html")
    live.write_runtime(directory / "_static/live", offline=True)
    worker = directory / "_static/live/worker/worker.js"
    worker.write_text(BLOCK_INDEXED_DB + worker.read_text("utf8"), "utf8")
    return directory


def test_offline_edition_runs_on_plain_http_without_storage(
    browser, offline_site, tmp_path
):
    wasm_statuses, requested_urls = [], []

    class LoggingHandler(StaticFileHandler):
        def log_request(self, code, size=None):
            if self.path.endswith(".wasm"):
                wasm_statuses.append(code)

    # localhost is a secure context, so use another name. The cache needs a profile.
    with (
        serve_directory(offline_site, LoggingHandler) as url,
        browser.browser_type.launch_persistent_context(
            tmp_path / "profile",
            executable_path=find_chromium(),
            args=[
                "--host-resolver-rules=MAP class.test 127.0.0.1, MAP * ~NOTFOUND",
                "--no-proxy-server",
            ],
            base_url=url.replace("127.0.0.1", "class.test"),
        ) as context,
    ):
        context.on("request", lambda request: requested_urls.append(request.url))
        context.add_init_script(RECORD_WORKERS)
        context.set_default_timeout(TIMEOUT_MS)
        tab = context.new_page()
        open_live_page(tab, UPHILL)
        assert not tab.evaluate("isSecureContext")
        wait_for_reply(tab, "unavailable")
        assert get_last_exercise(tab).run(PRINT_MEAN) == "39.33"
        cells = json.loads(tab.locator("#live-cells").text_content())
        assert {cell["kind"] for cell in cells} == {"chapter"}
        assert not re.search(r"\b(ask|quiz)\(|solution", str(cells), re.IGNORECASE)
        submit_answer(tab.locator("[data-exercise=ex-d-from-t] .companion-ask"), 1)
        expect(tab.locator(".live-solved")).to_contain_text("1 of")

        # The worker reports a second time once it has found every file in a cache.
        open_live_page(tab, UPHILL)
        tab.wait_for_function("loadingCount > 1 || exchanges[0]?.reply", polling=100)
        assert tab.evaluate("loadingCount") > 1
    assert wasm_statuses == [200]
    assert {urlparse(url).hostname for url in requested_urls} <= {"class.test", None}
