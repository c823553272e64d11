import gc
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from companion import datasets

pytestmark = pytest.mark.filterwarnings("error")

NAME = "chap13e1MarineReserve.csv"
CONTENT = b"ratio\n1.5\n2.5\n"  # made up: these tests are about the download
FAULTS = ["not found", "rate limited", "silent", "stalled", "cut off", "altered"]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        is_mirror = self.path.startswith("/mirror/")
        fault = self.server.mirror_fault if is_mirror else self.server.fault
        if fault in ("not found", "rate limited"):
            return self.send_error(404 if fault == "not found" else 429)
        if fault != "silent":
            self.send_response(200)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            bodies = {None: CONTENT, "altered": CONTENT.replace(b"1", b"7")}
            self.wfile.write(bodies.get(fault, CONTENT[:8]))
        if fault in ("silent", "stalled"):
            self.server.finished.wait(30)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    """A server on this machine, as the origin and the mirror of the only file."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.fault, server.requests, server.finished = None, 0, threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.cache_directory = tmp_path.resolve() / "not yet made"
        server.mirror_fault = None
        urls = [f"{server.url}/{NAME}", f"{server.url}/mirror/{NAME}"]
        files = {NAME: {"urls": urls, "sha256": hashlib.sha256(CONTENT).hexdigest()}}
        monkeypatch.setattr(datasets, "_SOURCES", files)
        monkeypatch.setenv("COMPANION_DATA", str(server.cache_directory))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.finished.set()
        server.shutdown()
    gc.collect()  # so that a socket left open fails this test and not a later one


def test_a_file_is_downloaded_once_and_quietly(server, capfd, caplog, monkeypatch):
    import pooch

    logger = pooch.get_logger()
    level = logger.level
    monkeypatch.setattr(logger, "handlers", [caplog.handler])
    datasets.fetch_all()
    assert datasets.marine_reserves()["biomass_ratio"].tolist() == [1.5, 2.5]
    assert server.requests == 1
    assert capfd.readouterr() == ("", "")
    assert not caplog.records
    assert logger.level == level


@pytest.mark.parametrize("fault", FAULTS)
def test_mirror_is_used_when_origin_fails(server, fault, monkeypatch):
    server.fault = fault
    monkeypatch.setattr(datasets, "_TIMEOUT_SECONDS", 1)
    assert datasets.marine_reserves()["biomass_ratio"].tolist() == [1.5, 2.5]
    assert server.requests == 2


def test_each_mirror_url_names_the_same_commit_and_path():
    for source in datasets._SOURCES.values():
        origin, mirror = source["urls"]
        _, _, _, owner, repository, commit, path = origin.split("/", 6)
        expected = f"https://cdn.jsdelivr.net/gh/{owner}/{repository}@{commit}/{path}"
        assert mirror == expected


def test_custom_downloader_is_verified_and_can_be_removed(server, monkeypatch):
    monkeypatch.setattr(datasets, "_downloader", None)  # restored after the test
    server.cache_directory.mkdir()
    datasets.set_downloader(lambda urls, sha256, path: path.write_bytes(b"ratio\n9"))
    with pytest.raises(OSError, match="no file with SHA-256"):
        datasets.marine_reserves()
    datasets.set_downloader(lambda urls, sha256, path: path.write_bytes(CONTENT))
    assert len(datasets.marine_reserves()) == 2
    assert server.requests == 0

    (server.cache_directory / NAME).unlink()
    datasets.set_downloader()
    assert len(datasets.marine_reserves()) == 2
    assert server.requests == 1


@pytest.mark.parametrize("fault", FAULTS)
def test_failed_download_raises_and_leaves_no_file(server, fault, monkeypatch):
    server.fault = server.mirror_fault = fault
    with monkeypatch.context() as patch, pytest.raises(OSError) as error:
        patch.setattr(datasets, "_TIMEOUT_SECONDS", 0.2)
        datasets.marine_reserves()
    assert f"{NAME} from {server.url}/{NAME}" in str(error.value)
    assert f"{NAME} from {server.url}/mirror/{NAME}" in str(error.value)
    assert f"put it in {server.cache_directory}" in str(error.value)
    assert list(server.cache_directory.iterdir()) == []

    server.fault = None
    assert len(datasets.marine_reserves()) == 2


@pytest.mark.parametrize(("content", "requests"), [(CONTENT, 0), (b"damaged", 1)])
def test_manually_cached_file_is_used_if_hash_matches(server, content, requests):
    server.cache_directory.mkdir()
    (server.cache_directory / NAME).write_bytes(content)
    assert datasets.marine_reserves()["biomass_ratio"].tolist() == [1.5, 2.5]
    assert server.requests == requests


def test_files_go_to_the_users_cache_by_default(server, monkeypatch, tmp_path):
    monkeypatch.setenv("COMPANION_DATA", "")
    monkeypatch.setattr("platformdirs.user_cache_dir", lambda name: tmp_path / name)
    datasets.fetch_all()
    assert (tmp_path / "companion" / NAME).read_bytes() == CONTENT


DOWNLOAD = """
import sys
sys.modules["ipywidgets"] = None  # as if it were not installed
from companion import datasets
datasets._SOURCES = {sources!r}
datasets.fetch_all()
print(sys.modules.pop("pooch", None) is not None)
"""


def test_pooch_is_imported_only_to_download_and_quietly_in_a_notebook(server):
    from nbclient import execute
    from nbformat.v4 import new_code_cell, new_notebook

    cell = new_code_cell(DOWNLOAD.format(sources=datasets._SOURCES))
    first, second = execute(
        new_notebook(cells=[cell, new_code_cell(cell.source)])
    ).cells
    assert "".join(output.text for output in first.outputs) == "True\n"
    assert "".join(output.text for output in second.outputs) == "False\n"


def compute_t_statistic(values, null=0):
    return stats.ttest_1samp(values, null).statistic


# Expected values from here on are R 4.2's.
def test_packaged_datasets_match_r():
    sleep = datasets.sleep()
    assert compute_t_statistic(sleep["drug_2"] - sleep["drug_1"]) == approx(
        4.06213, abs=5e-6
    )
    assert compute_t_statistic(datasets.darwin()["difference"]) == approx(
        2.14799, abs=5e-6
    )
    assert datasets.michelson()["speed"].mean() == approx(299_852.4, abs=1e-6)


@pytest.mark.studies
def test_apparent_height_matches_r():
    trials = datasets.apparent_height()
    assert trials.shape == (4170, 13)
    assert trials.notna().all(axis=None)
    assert trials.index.equals(pd.RangeIndex(4170))
    assert trials["listener"].dtype == trials["speaker"].dtype == np.int64
    actual = trials[trials["resonance"] == "actual"]
    assert actual.groupby("category")["height"].mean().to_dict() == approx(
        {"boy": 146.66025, "girl": 144.09298, "man": 173.78770, "woman": 161.26819},
        abs=5e-6,
    )
    assert (actual["judged_category"] == "man").sum() == 635
    for prefix in ["", "judged_"]:
        category = trials[f"{prefix}category"]
        assert category.isin(["boy", "man"]).equals(trials[f"{prefix}gender"] == "male")
        assert category.isin(["boy", "girl"]).equals(trials[f"{prefix}age"] == "child")


@pytest.mark.studies
def test_mens_heights_keep_the_published_order():
    heights = datasets.mens_heights()["height"]
    assert len(heights) == 675
    ten = heights.loc[[503, 586, 70, 370, 306, 311, 413, 61, 613, 129]]
    assert (ten.mean(), ten.std()) == approx((172.56, 8.912189), abs=5e-7)


@pytest.mark.studies
def test_us_heights_columns_and_value():
    table = datasets.us_heights()
    assert list(table) == ["age", "gender", "height", "standard_error", "sd", "n"]
    assert table.query("age == 20 and gender == 'female'")["height"].item() == 163.1


@pytest.mark.studies
def test_range_shifts_are_split_and_corrected():
    table = datasets.range_shifts()
    assert list(table) == ["shift", "taxon", "region"]
    assert compute_t_statistic(table["shift"]) == approx(7.1413085, abs=5e-8)
    assert (table["region"] == "UK").sum() == 16
    assert "butterfies" not in set(table["taxon"])


@pytest.mark.studies
def test_each_rat_has_its_own_id():
    table = datasets.rats()
    assert table["rat"].is_unique
    assert table["rat"].iloc[-1] == 62
    difference = table["after_help"] - table["after_no_help"]
    assert compute_t_statistic(difference) == approx(2.4179645, abs=5e-8)


@pytest.mark.studies
def test_exercise_datasets_match_r():
    temperature = datasets.body_temperature()["temperature"]
    assert compute_t_statistic(temperature, 98.6) == approx(-0.56065, abs=5e-6)
    birds = datasets.blackbirds()
    assert compute_t_statistic(birds["log_after"] - birds["log_before"]) == approx(
        1.27141, abs=5e-6
    )
    assert np.allclose(np.log(birds["before"]), birds["log_before"], atol=0.005)
    ratios = datasets.marine_reserves()["biomass_ratio"]
    assert compute_t_statistic(np.log(ratios)) == approx(7.39681, abs=5e-6)


@pytest.mark.studies
def test_changing_a_loaded_table_does_not_change_the_next():
    for load in datasets.apparent_height, datasets.us_heights:
        table = load()
        table.loc[:, "height"] = 0
        assert load()["height"].min() > 0
