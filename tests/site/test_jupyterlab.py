"""Work through a downloaded notebook in JupyterLab, as a student would."""

import json
import os
import re
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect

from tests.support.site import read_page

pytestmark = pytest.mark.studies

PAGE = "python-primer"  # the quickest to run
NOTEBOOK = f"{PAGE}.ipynb"
POLL_INTERVAL_S = 0.1
TIMEOUT_MS = 120_000  # milliseconds, for a kernel on a busy machine
# Records any line of a solution's code that is visible, even for one frame.
RECORD_VISIBLE_SOLUTIONS = """(lines) => {
    window.revealed = new Set();
    const recordFrame = () => {
        const text = document.querySelector(".jp-Notebook").innerText;
        lines.filter((line) => text.includes(line)).forEach((x) => revealed.add(x));
        requestAnimationFrame(recordFrame);
    };
    recordFrame();
}"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """JupyterLab on the loopback address, with none of the user's settings."""
    home, directory = (
        tmp_path_factory.mktemp("jupyter"),
        tmp_path_factory.mktemp("work"),
    )
    directory_variables = [
        "JUPYTER_CONFIG_DIR",
        "JUPYTER_DATA_DIR",
        "JUPYTER_RUNTIME_DIR",
    ]
    options = [
        "--no-browser",
        "--allow-root",  # containers run tests as root
        "--ip=127.0.0.1",
        "--port=0",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options, directory],
        env=os.environ | dict.fromkeys(directory_variables, str(home)),
    ) as process:
        try:
            # It writes this page after the file that has its URL.
            while not any(home.glob("jpserver-*-open.html")):
                assert process.poll() is None, "JupyterLab did not start."
                time.sleep(POLL_INTERVAL_S)
            yield directory, json.loads(next(home.glob("jpserver-*.json")).read_text())
        finally:
            process.terminate()


@pytest.fixture
def lab(browser, server, site, request):
    """A tab with a fresh copy of the notebook, watched for solutions."""
    directory, server_info = server
    source = site / "book" / getattr(request, "param", NOTEBOOK)
    copy = shutil.copyfile(source, directory / f"{request.node.originalname}.ipynb")
    sources = [cell.source for cell in nbformat.read(copy, 4).cells]
    solutions = "".join(text for text in sources if "<summary>Solution" in text)
    other_text = "".join(text for text in sources if "<summary>Solution" not in text)
    lines = [
        line
        for listing in re.findall(r"(?s)```python\n(.*?)```", solutions)
        for line in listing.splitlines()
        if line.startswith("print(") and line not in other_text
    ]
    with browser.new_context(viewport={"width": 1200, "height": 900}) as context:
        context.set_default_timeout(TIMEOUT_MS)
        tab = context.new_page()
        tab.goto(
            f"{server_info['url']}doc/tree/{copy.name}?reset&token={server_info['token']}"
        )
        tab.get_by_text("| Idle").wait_for()
        tab.evaluate(RECORD_VISIBLE_SOLUTIONS, lines)
        yield tab


def find_cell(lab, text):
    return lab.locator(".jp-Notebook:visible .jp-Cell", has_text=text)


def get_following_cell(cell, steps=1):
    return cell.locator(f"xpath=following-sibling::*[{steps}]")


def get_revealed_lines(lab):
    return lab.evaluate("[...revealed]")


def run_menu_command(lab, menu, command):
    lab.get_by_role("menuitem", name=menu, exact=True).click()
    lab.locator(f".lm-Menu [data-command='{command}']").click()


def fill_cell(cell, text):
    cell.scroll_into_view_if_needed()
    cell.locator(".cm-content").fill(text)


def wait_until_all_cells_ran(lab):
    prompts = lab.locator(".jp-CodeCell .jp-InputPrompt")
    expect(prompts.last).to_have_text(re.compile(r"\[\d+\]"), timeout=TIMEOUT_MS)
    assert lab.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0


def test_answers_are_marked_and_survive_saving(lab, server, site, request):
    block = read_page(site, f"book/{PAGE}").select_one(
        '[data-exercise="ex-primer-ppf"]'
    )
    caption = block.select_one(".caption-number").text.strip()
    statement = find_cell(lab, f"{caption} (")
    work, answer = get_following_cell(statement), get_following_cell(statement, 3)
    choice = find_cell(lab, 'check_answer("Question').first
    entries = [
        (choice, 'check_answer("Question 1", "a")'),
        (work, "population, minutes, ask = 0.76, 5, None"),
        (answer, f'check_answer("{caption}", "178.4")'),
    ]
    for cell, text in entries:
        fill_cell(cell, text)
    run_menu_command(lab, "Run", "runmenu:run-all")
    wait_until_all_cells_ran(lab)
    expect(answer.locator("[data-verdict=right]")).to_have_text("178.4 is right. ")
    expect(choice.locator(".companion-feedback")).to_contain_text(
        re.compile("Right|Not")
    )
    # A field in an output would not be saved.
    assert lab.locator(".jp-OutputArea input[type=text]").count() == 0
    assert get_revealed_lines(lab) == []

    with lab.expect_response(
        lambda response: (
            response.request.method == "PUT" and "api/contents" in response.url
        )
    ):
        run_menu_command(lab, "File", "docmanager:save")
    saved = nbformat.read(server[0] / f"{request.node.originalname}.ipynb", 4)
    assert {text for _, text in entries} <= {cell.source for cell in saved.cells}
    lab.reload()
    answer.scroll_into_view_if_needed()
    expect(answer.locator("[data-verdict=right]")).to_be_visible(timeout=TIMEOUT_MS)


def test_stepping_through_cells_reveals_no_solution(lab, site):
    lab.locator(".jp-Notebook:visible h1").click()
    for _ in nbformat.read(site / "book" / NOTEBOOK, 4).cells[1:]:
        lab.keyboard.press("Shift+Enter")
    wait_until_all_cells_ran(lab)
    assert get_revealed_lines(lab) == []
    lab.locator(
        "details:has(code.language-python) > summary", has_text="Solution"
    ).first.click()
    lab.wait_for_function("revealed.size > 0")


@pytest.mark.parametrize("lab", ["01-probability.ipynb"], indirect=True, ids=["01"])
def test_equation_link_scrolls_to_target(lab):
    exercise = find_cell(lab, "Exercise 1.3 (Apply)")
    equation = lab.locator("p:has([data-jupyter-id=eq-both-ways]) + p + p")
    exercise.scroll_into_view_if_needed()
    assert equation.bounding_box()["y"] < -500
    exercise.get_by_role("link", name="(1.6)").click()
    # JupyterLab then resizes the cells above, which may move it a few lines.
    assert -200 < equation.bounding_box()["y"] < 500
