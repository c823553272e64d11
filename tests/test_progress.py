import os
import subprocess
import sys

import pytest

from companion.progress import track_progress

SCRIPT_WITHOUT_DELAY = (
    "from companion import progress; progress.DELAY_SECONDS = 0;"
    "print(list(progress.track_progress(range(4))))"
)


def test_short_loop_prints_no_bar(capsys):
    assert list(track_progress(iter("abc"))) == ["a", "b", "c"]
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("is_disabled", [False, True])
def test_long_loop_prints_bar_unless_disabled(is_disabled):
    environment = {k: v for k, v in os.environ.items() if k != "TQDM_DISABLE"}
    if is_disabled:
        environment["TQDM_DISABLE"] = "1"
    process = subprocess.run(
        [sys.executable, "-c", SCRIPT_WITHOUT_DELAY],
        env=environment,
        capture_output=True,
    )
    assert process.stdout.strip() == b"[0, 1, 2, 3]"
    assert process.stderr == b"" if is_disabled else b"1/4" in process.stderr
