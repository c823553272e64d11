"""Run gives what plain `exec` gives after the cells above, whatever ran before."""

import contextlib
import io
import math
import random
import tempfile

import matplotlib
import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

SETUP = """
import functools, math, pathlib, random
import matplotlib, numpy as np, pandas as pd
np.random.seed(0); random.seed(0)
a = b = 1
x = np.arange(4); y = x; view = x[1:]
items = [0]; groups = dict(g=items, h=[])
table = pd.DataFrame(dict(c=[1, 2])); column = table["c"]
rng = np.random.default_rng(0)
def make_counter():
    n = 0
    def count():
        nonlocal n; n += 1; return n
    return count
f = make_counter(); stream = range(0)
class Box:
    count = 0
box = Box()
path = pathlib.Path("log.txt")
"""
# Grouped so that the statements of one example interact.
TOPICS = {
    "names": [
        "a = b + 1",
        "a, b = b, a * 2",
        "if a % 2: b = 7",
        "for a in range(b % 3 + 1): pass",
        "b += 1; 1 / 0; b = 0",
        "a = (",
    ],
    "aliases": [
        "y = x",
        "y = y.copy()",
        "y[0] += 99",
        "view = x[::2]",
        "view = view.copy()",
        "view += 1",
        "np.multiply(x, 2, out=x)",
        "groups['g'] = list(groups['g'])",
        "for key, values in groups.items(): values.append(1)",
        "items.append(a)",
        "table.loc[0, 'c'] += 1",
        "table['d'] = table['c'] * 2",
    ],
    "closures": [
        "f = make_counter()",
        "def f(seen=[]): seen.append(1); return len(seen)",
        "def f():\n global b; b += 1; return b",
        "f = functools.cache(lambda: b)",
        "f = functools.partial(lambda s: s.append(1) or len(s), [])",
        "a = f()",
        "print(f())",
        "b += 1",
        "Box.count += 1",
        "box.count += 1",
    ],
    "generators": [
        "stream = (n * b for n in range(99))",
        "stream = iter(range(50))",
        "stream = enumerate(items)",
        "a = 0; print(next(iter(stream), None))",
        "items.append(b)",
        "b += 1",
    ],
    "seeds": [
        "np.random.seed(a)",
        "a = int(np.random.choice(100))",
        "print(np.random.normal())",
        "random.seed(b)",
        "b = random.randrange(100)",
        "rng = np.random.default_rng(a)",
        "b = int(rng.integers(100))",
        "rng.shuffle(x)",
        "print(rng.spawn(1)[0].integers(100))",
    ],
    "settings": [
        "np.set_printoptions(precision=a % 5)",
        "a += 1",
        "pd.options.display.precision = a % 5",
        "matplotlib.rcParams['lines.linewidth'] += 1",
        "math.tau += 1",
        "setattr(math, 'tau', a)",
        "with path.open('a') as file: file.write('+')\ndel file",
        "path.unlink(missing_ok=True)",
    ],
}
PRINT_STATE = """
print(a, b, x, y, view, items, groups, table.values.tolist(), column.tolist())
print(Box.count, box.count, np.array([1 / 3]), pd.options.display.precision, math.tau)
print(matplotlib.rcParams["lines.linewidth"], path.exists() and path.read_text())"""


def run_with_exec(page, index):
    """Return what cell `index` prints and whether it succeeds, in plain Python."""
    is_solution = page.kinds[index] == "solution"
    above = zip(
        page.kinds[:index], page.book if is_solution else page.code, strict=False
    )
    cells = [(kind, code) for kind, code in above if kind in ("chapter", "work")]
    namespace = {"__name__": "__main__"}
    for position, (kind, code) in enumerate([*cells, ("target", page.code[index])]):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            try:
                exec(code, namespace)
            except (SyntaxError, ZeroDivisionError):
                if position == len(cells):
                    return printed.getvalue(), False
                if kind == "chapter" and page.kinds[index] != "work":
                    return "", False
    return printed.getvalue(), True


@contextlib.contextmanager
def isolate_process_state():
    """Undo the global effects of TOPICS, without the code under test."""
    tau, states = math.tau, (np.random.get_state(), random.getstate())  # noqa: NPY002
    with (
        tempfile.TemporaryDirectory() as directory,
        contextlib.chdir(directory),
        np.printoptions(),
        pd.option_context("display.precision", 6),
        matplotlib.rc_context(),
    ):
        yield
    math.tau = tau
    np.random.set_state(states[0])  # noqa: NPY002
    random.setstate(states[1])


@pytest.mark.parametrize("topic", TOPICS)
@settings(
    derandomize=True,
    deadline=None,
    max_examples=25,
    phases=[Phase.generate],  # shrinking would take minutes
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(data=st.data())
def test_run_matches_exec_after_any_edits_and_runs(make_page, topic, data):
    statements = st.lists(st.sampled_from(TOPICS[topic]), min_size=1, max_size=3)
    sources = statements.map(lambda lines: "\n".join(lines) + PRINT_STATE)
    kinds = st.sampled_from(["chapter", "work", "chapter", "figure", "solution"])
    cells = data.draw(st.lists(st.tuples(kinds, sources), min_size=3, max_size=6))
    indices = st.integers(2, len(cells) + 1)
    edits = st.none() | st.tuples(indices, st.none() | sources)  # None resets the cell
    steps = data.draw(
        st.lists(st.tuples(edits, st.booleans(), indices), min_size=6, max_size=10)
    )

    def iterate_steps(page):
        for edit, prepares, index in steps:
            if edit:
                page.code[edit[0]] = edit[1] or page.book[edit[0]]
            yield prepares, index

    reference, expected = make_page(SETUP, *cells), []
    for _, index in iterate_steps(reference):
        with isolate_process_state():
            expected.append(run_with_exec(reference, index))

    page, actual = make_page(SETUP, *cells), []
    for prepares, index in iterate_steps(page):
        if prepares:
            page.prepare()
        page.run(index)
        printed = "".join(m["text"] for m in page.messages if m["type"] == "stream")
        actual.append((printed, page.report["ok"]))
    assert actual == expected
