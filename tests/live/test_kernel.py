"""The Python that runs a page's cells, tested without a browser."""

from pathlib import Path

import pytest

from page_kernel.shell import MAX_CHARACTERS, MAX_DISPLAYS


@pytest.mark.parametrize(
    ("above", "code", "expected"),
    [
        ("x = np.array([1, 2, 3]); y = x; y[0] = 99", "print(x)", "[99  2  3]"),
        ("np.random.seed(42)", "print(np.random.choice(10, 3))", "[6 3 7]"),
        ("d = dict(a=[])\nfor v in d.values(): v.append(1)", "d", "{'a': [1]}"),
        ("n = 1", "n = n + 1\nn", "2"),
    ],
)
def test_every_run_starts_from_the_cells_above(make_page, above, code, expected):
    page = make_page(above, code)
    assert [page.run(2), page.run(2)] == [expected, expected]


@pytest.mark.parametrize("kind", ["figure", "solution"])
def test_a_skipped_cell_leaves_no_names(make_page, kind):
    page = make_page("size = 5", (kind, "for size in [30]: k = 1"), ("work", "size"))
    page.run(2)
    assert page.run(3) == "5"
    text = page.run(3, "k")
    assert "'k' is not defined" in text
    assert ("k is set in Cell 2, which draws a figure" in text) == (kind == "figure")


@pytest.mark.parametrize(
    ("change", "probe"),
    [
        ("np.seterr(divide='raise')", "np.geterr()"),
        ("np.set_printoptions(formatter={'all': hex})", "np.arange(2)"),
        ("pd.set_option('display.float_format', str)", "pd.Series([1 / 3])"),
        ("plt.rcParams['font.family'].append('x')", "plt.rcParams['font.family']"),
        ("plt.style.use('ggplot')", "plt.rcParams['axes.facecolor']"),
        ("warnings.simplefilter('ignore', UserWarning)", "warnings.filters[0]"),
        ("decimal.getcontext().prec = 2", "decimal.Decimal(1) / 3"),
        ("os.environ['EXAMPLE'] = '1'", "os.getenv('EXAMPLE', '')"),
        ("os.mkdir('a'); os.chdir('a'); open('b', 'w').close()", "os.listdir()"),
        ("sys.path.append('a')", "sys.path[-1]"),
        ("np.pi = 3", "np.pi"),
        ("del np.pi", "hasattr(np, 'pi')"),
        ("np.extra = 3", "hasattr(np, 'extra')"),
        ("pd.Series.extra = 3", "hasattr(pd.Series, 'extra')"),
        ("import builtins; builtins.abs = str", "abs(-1)"),
    ],
)
def test_global_state_reaches_the_cells_below_and_not_those_above(
    make_page, change, probe
):
    imports = (
        "import decimal, os, sys, warnings, pandas as pd, matplotlib.pyplot as plt"
    )
    page = make_page(imports, probe, ("work", change), ("work", probe))
    default, changed = page.run(2), page.run(4)
    assert changed != default
    assert [page.run(2), page.run(4)] == [default, changed]
    page.code[3] = ""
    assert page.run(4) == default


@pytest.mark.parametrize(
    ("above", "draw"),
    [
        ("x = 1", "np.random.random()"),
        ("import random", "random.random()"),
        (("work", "np.random.random()"), "np.random.random()"),
        (("work", "rng = np.random.default_rng()"), "rng.random()"),
    ],
)
def test_unseeded_draws_differ_from_run_to_run(make_page, above, draw):
    page = make_page(above, ("work", draw))
    assert len({float(page.run(2)) for _ in range(3)}) == 3


def test_later_cells_get_the_values_that_the_reader_last_saw(make_page):
    page = make_page("x = 1", "y = x", "y")
    for _ in range(2):
        drawn = page.run(1, "x = np.random.random()\nx")
        page.prepare()
        assert page.run(3) == drawn
    page.code[1] = page.book[1]
    assert page.run(3) == "1"


@pytest.mark.parametrize(
    "above",
    [
        "x = np.arange(6).reshape(2, 3).T; rng = np.random.default_rng(1)",
        "import pandas as pd\nx = pd.DataFrame(dict(a=[1], b=['c'])).set_index('b')",
        "from scipy import stats\nx = stats.norm(1, 2)",
        "from companion import t_test\nx = t_test([1, 2, 4])",
        "import matplotlib.pyplot as plt\nfig, ax = plt.subplots(); x = 1",
        "import dataclasses\n@dataclasses.dataclass\nclass A: b: int = 1\nx = A()",
    ],
)
def test_valid_checkpoint_prevents_rerunning_earlier_cells(make_page, above):
    use = "print(x, rng.random())"
    page = make_page("rng = np.random.default_rng(0)", above, use, ("work", use))
    first = page.run(3)
    assert page.executed == [0, 1, 2, 3]
    assert (page.run(3), page.executed) == (first, [3])
    for code in (use, f"y = 1\n{use}", "1 / 0", use):
        page.run(4, code)
        assert page.executed == [4]
    assert (page.run(3), page.executed) == (first, [3])


def test_a_mutation_reruns_the_cells_from_the_one_that_made_the_object(make_page):
    page = make_page("a = 1", "x = [1]", "b = 2", ("work", "x.append(2)\nx"))
    page.run(4)
    assert (page.run(4), page.executed) == ("[1, 2]", [2, 3, 4])
    page.prepare()
    assert (page.run(4), page.executed) == ("[1, 2]", [4])


def test_prepare_runs_one_published_cell_per_call_and_none_of_the_readers(make_page):
    page = make_page("print(1)", ("figure", "1 / 0"), "x = 2", "y = 3", ("work", "y"))
    page.code[4] = "open('ran', 'w').close(); y = 4"
    page.chapter.shell.send = pytest.fail
    assert page.prepare() == 3
    assert page.prepare() == 1
    assert not Path("ran").exists()
    assert (page.run(5), page.executed) == ("4", [4, 5])


def test_prepare_ends_when_no_checkpoint_is_possible(make_page):
    page = make_page("numbers = (n for n in [1, 2])", "next(numbers)", "next(numbers)")
    assert page.prepare() == 4
    assert page.run(3) == "2"


def test_failed_download_is_retried(make_page, tmp_path):
    flag = tmp_path / "online"
    download = f"import os\nif not os.path.exists({str(flag)!r}): raise OSError('429')"
    page = make_page(download, "x = 1", "x")
    assert page.prepare() == 2
    assert "OSError: 429" in page.run(3)
    flag.touch()
    assert page.run(3) == "1"


def test_the_readers_file_is_kept_and_its_replacement_is_read(make_page):
    read = "from pathlib import Path\npath = Path('a.csv')\ntext = path.read_text()"
    page = make_page(read, "text", ("work", "path.write_text('overwritten');"))
    assert "choose it again" in page.run(2)
    for text in ("1", "2"):
        Path("a.csv").write_text(text)
        page.run(3)
        assert page.report["files"] == [str(Path("a.csv").resolve())]
        page.code[1] += "\n# edited"
        assert page.run(2) == repr(text)
        assert page.report["files"] == []


def test_a_solution_and_the_reader_do_not_see_each_others_names(make_page):
    cells = "n = 31", ("work", "k = 1"), ("solution", "n = n + 1\nn"), ("work", "n")
    page = make_page(*cells)
    page.run(1, "n = 0")
    assert page.run(3) == "32"
    assert page.run(4) == "0"
    assert "'k' is not defined" in page.run(3, "k")


def test_a_chapter_name_that_an_exercise_rebound_is_reported(make_page):
    page = make_page("n = 31", ("work", "n, k = 400, 2"), ("work", "n * k"))
    assert (page.run(3), page.report["rebound"]) == ("800", {"n": "Cell 2"})
    assert (page.run(3, "n = 1\nn * k"), page.report["rebound"]) == ("2", {})


@pytest.mark.parametrize("broken", ["x = (", "return 1\nx = 1", "x = 1 / 0"])
def test_failing_exercise_does_not_block_the_next(make_page, broken):
    page = make_page(("work", broken), ("work", "2"))
    assert (page.run(2), page.report["failed_above"]) == ("2", ["1"])
    assert "x is set in Cell 1, which stopped at an error" in page.run(2, "x")
    assert "may come from Cell 1" in page.run(2, "[][0]")
    assert "Cell 1" not in page.run(2, "misspelt")


@pytest.mark.parametrize(
    ("reason", "expected"), [("unread", "loaded from a file"), ("stopped", "stopped")]
)
def test_a_withheld_exercise_does_not_run_and_is_named(make_page, reason, expected):
    page = make_page(("work", "x = 1"), ("work", "2"))
    page.withheld[1] = reason
    assert (page.run(2), page.executed) == ("2", [0, 2])
    assert f"x is set in Cell 1, which was {expected}" in page.run(2, "x")


def test_failing_chapter_cell_blocks_chapter_and_warns_exercise(make_page):
    page = make_page("x = 1", "x = 2", "print(x)", ("work", "x"))
    page.code[2] = "x = 1 / 0"
    for _ in range(2):
        text = page.run(3)
        assert text.startswith("Cell 3 did not run: Cell 2 above failed.Cell 2, line 1")
        assert not page.report["ok"]
        text = page.run(4)
        assert text.startswith("Cell 2 above stopped at an error (ZeroDivisionError")
        assert text.endswith("1")


def test_figure_is_not_drawn_before_it_is_displayed(make_page):
    code = """import matplotlib.pyplot as plt
plt.plot([1, 2])
plt.gcf().canvas.draw_idle = lambda: print("drawn")"""
    assert "drawn" not in make_page(code).run(1)


def test_a_figure_is_shown_once_by_its_own_cell(make_page):
    plot = "import matplotlib.pyplot as plt\nplt.plot([1, 2]);"
    page = make_page(plot, f"{plot}\nplt.show()", "plt.switch_backend('pdf')")
    for index, expected in [(3, 0), (1, 1), (2, 1), (1, 1)]:
        page.run(index)
        assert sum("image/png" in m.get("data", {}) for m in page.messages) == expected


@pytest.mark.parametrize(
    ("above", "code", "expected"),
    [
        ("x = 2", "x;", ""),
        ("x = 2", "x  # a comment;", "2"),
        ("x = 2", "eval('x')", "2"),
        ("from math import *", "floor(pi)", "3"),
        ("k = 2\ndef make(): return lambda: k\nf = make()", "f()", "2"),
        ("k = 2\nclass A:\n    def f(self): return k", "A().f()", "2"),
        ("import os.path", "os.path.basename('a/b')", "'b'"),
        ("x = 2", "print(x, end='')", "2"),
    ],
)
def test_cell_output_matches_ipython(make_page, above, code, expected):
    assert make_page(above, code).run(2) == expected


def test_a_traceback_starts_with_the_readers_lines_and_keeps_the_rest(make_page):
    page = make_page("def parse(s):\n    return json.loads(s)\nimport json", "")
    text = page.run(2, "\n\nparse('{')")
    assert text.startswith("Cell 2, line 3\n    parse('{')")
    assert "Cell 1, line 2, in parse" in text
    assert "decoder.py" not in text
    assert "decoder.py" in page.messages[-1]["full"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("input()", "Put the value in the code"),
        ("import no_such_thing", "can install nothing else"),
        ("open('no such file')", "choose it again"),
        ("from companion import read_table\nread_table('a.csv')", "choose it again"),
        ("exit()", "SystemExit"),
        ("def f(): f()\nf()", "RecursionError"),
    ],
)
def test_fatal_error_is_shown_and_kernel_continues(make_page, code, expected):
    page = make_page(code)
    assert expected in page.run(1)
    assert page.run(1, "1") == "1"


@pytest.mark.parametrize(
    "code",
    [
        "for i in range(50_000): print(i)",
        "for i in range(50_000): print(i, end=' ')",
        "for i in range(50_000): print(f'\\r{i}', end='', flush=True)",
        "print(list(range(50_000)))",
    ],
)
def test_long_output_is_truncated_to_head_and_tail(make_page, code):
    page = make_page(code)
    text = page.run(1)
    assert "0" in text[:2] and "49999" in text[-7:] and "Too much" in text
    assert len(text) < 1.1 * MAX_CHARACTERS and len(page.messages) < 2000


def test_displays_are_limited(make_page):
    page = make_page("for i in range(500): display(i)")
    page.run(1)
    assert sum(m["type"] == "display" for m in page.messages) == MAX_DISPLAYS
