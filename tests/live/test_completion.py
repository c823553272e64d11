"""Completions and call signatures, from the names of the cells that have run."""

import pytest

from page_kernel.completion import describe_call, find_completions

SETUP = """
import pandas as pd
from scipy import stats
from companion import datasets, t_test
heights = np.array([1.0, 2, 4])
table = pd.DataFrame({"weight": [1], "body mass": [2]})
result = t_test(heights)
rng = np.random.default_rng(0)
calls = []
def scale(values: list, factor=2):
    '''Multiply each value.

    More text.
    '''
    calls.append(1)
    return heights
"""


@pytest.fixture
def page(make_page):
    page = make_page(SETUP, ("work", ""), "later = 1")
    page.prepare()
    return page


def get_names(page):
    return page.chapter.get_names(page.get_cells(), "2")


def complete(page, source):
    completions = find_completions(page.chapter.shell, get_names(page), source)
    return [each["word"] for each in completions]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("hei", "heights"),
        ("pri", "print"),
        ("x = 1\nprint(é, heights.me", "mean"),
        ("heights.", "std"),
        ("scale(heights.cums", "cumsum"),
        ("x = 1 + np.sq", "sqrt"),
        ("scale(2 * hei", "heights"),
        ("np.random.default_", "default_rng"),
        ("stats.t.pp", "ppf"),
        ("datasets.sl", "sleep"),
        ("result.interval.l", "low"),
        ("table['weight'].me", "median"),
        ("table['we", "weight"),
        ("print(1 + table['we", "weight"),
        ("table['body m", "mass"),
        ("scale(heights, fa", "factor="),
        ("from companion import boot", "bootstrap"),
    ],
)
def test_the_last_word_is_completed(page, source, expected):
    assert expected in complete(page, source)


def test_completion_excludes_later_and_private_names(page):
    assert "later" not in complete(page, "lat")
    assert not [word for word in complete(page, "heights.") if word.startswith("_")]
    assert "__len__" in complete(page, "heights.__l")


def test_completion_includes_cells_own_names_after_run(page):
    page.run(2, "mine = 'a'")
    page.code[2] += "\nmine.up"
    assert complete(page, page.code[2]) == ["upper"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("scale(", "scale(values, factor=2)"),
        ("print(1, scale([1, (2", "scale(values, factor=2)"),
        ("scale(\n    len(heights), ')',\n", "scale(values, factor=2)"),
        ("scale('unclosed", "scale(values, factor=2)"),
        ("rng.normal(", "normal(loc=0.0, scale=1.0, size=None)"),
        ("table['weight'].head(", "head(n=5)"),
        ("len(", "len(obj, /)"),
        ("scale(heights)", None),
        ("unknown(", None),
        ("unknown().scale(", None),
        ("heights(", None),
        ("# scale(", None),
    ],
)
def test_signature_is_that_of_the_unclosed_call(page, source, expected):
    assert describe_call(get_names(page), source).get("signature") == expected


def test_a_description_has_the_first_paragraph_of_the_docstring(page):
    assert describe_call(get_names(page), "scale(")["summary"] == "Multiply each value."


def test_completion_calls_no_user_function(page):
    for source in ("scale(1).me", "scale(1).mean(", "heights[scale(1)].mean("):
        complete(page, source)
        describe_call(get_names(page), source)
    assert get_names(page)["calls"] == []
