"""Every row with a value is analysed, dropped, of another condition, or refused."""

import re
from collections import defaultdict
from statistics import mean

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from companion import paired_by, read_table

ROLES = {"value": "v", "subject": "id", "condition": "c"}


@pytest.fixture
def read(tmp_path):
    def read_lines(text):
        (tmp_path / "data.csv").write_text(text.replace("/", "\n"))
        return read_table(tmp_path / "data.csv")

    return read_lines


def run_advice(message, table):
    exec(re.search(r"table\[.*?\] = .*?\)(?=\.( |$))", message)[0], {"table": table})


def test_blank_conditions_are_refused_by_line_and_can_be_filled_down(read):
    table = read(
        "id,c,v/1,A,10/1,,20/1,B,12/1,,13/2,A,10/2,,21/2,B,13/2,,12"
        "/3,A,11/3,,19/3,B,13/3,,13"
    )
    options = ROLES | {"first": "B", "second": "A", "repeats": "mean"}
    with pytest.raises(ValueError, match="'c' is empty at line 3, 5, 7, 9") as error:
        paired_by(table, **options)
    run_advice(str(error.value), table)
    assert paired_by(table, **options).mean == approx(-2.5)


@pytest.mark.parametrize("spelling", ["Pre", "pre ", " PRE"])
def test_two_spellings_of_a_condition_are_named(spelling):
    table = pd.DataFrame({"id": 1, "c": ["pre", spelling, "post"], "v": [1, 3, 7]})
    options = ROLES | {"first": "post", "second": "pre", "repeats": "mean"}
    with pytest.raises(ValueError, match=f"both 'pre' and '{spelling}'") as error:
        paired_by(table, **options)
    run_advice(str(error.value), table)
    assert paired_by(table, **options).differences.tolist() == [5]


def test_two_spellings_of_a_subject_are_named(read):
    table = read("id,c,v/S1,A,1/S1,B,2/s1,A,4/s1,B,9")
    with pytest.raises(ValueError, match=r"'[Ss]1' and '[Ss]1'"):
        paired_by(table, **ROLES, first="B", second="A")


def test_conditions_that_are_both_named_may_differ_only_in_case(read):
    table = read("id,c,v/1,A,1/1,a,3")
    assert paired_by(table, **ROLES, first="a", second="A").mean == 2


@pytest.mark.parametrize("repeats", [None, "mean"])
def test_subjects_that_read_as_one_number_are_refused(read, repeats):
    table = read("id,c,v/1.1,A,1/1.1,B,2/1.10,A,4/1.10,B,9/1.2,A,3/1.2,B,5")
    with pytest.raises(ValueError, match=r"1\.1 and 1\.10 would count as one"):
        paired_by(table, **ROLES, first="B", second="A", repeats=repeats)
    pairs = paired_by(table.drop([4, 5]), **ROLES, first="B", second="A")
    assert pairs.differences.tolist() == [1, 2]


def test_duplicate_error_names_distinguishing_column():
    levels = [["D1", "D2", "D3"], ["A", "B"], [1, 2], ["IL6", "TNF"]]
    table = pd.MultiIndex.from_product(levels, names=["id", "c", "well", "gene"])
    table = table.to_frame(index=False).assign(v=range(24), raw=range(50, 74), sex="F")
    with pytest.raises(ValueError, match=r"'gene' tells .*== 'IL6'\]"):
        paired_by(table, **ROLES, first="B", second="A")


def test_numeric_conditions_are_named_with_their_column(read):
    table = read("id,time,v/a,1,5/a,2,8")
    pairs = paired_by(
        table, value="v", subject="id", condition="time", first=2, second=1
    )
    assert (pairs.name, pairs.first_name) == ("time 2 - time 1", "time 2")


def test_trials_are_kept_in_the_order_of_the_pairs(read):
    table = read("id,c,v/b,A,1/a,A,2/c,A,7/b,A,3/a,B,4/b,B,5/a,B,6/a,B,")
    pairs = paired_by(table, **ROLES, first="B", second="A", repeats="mean")
    assert pairs.trials.tolist() == [[1, 2], [2, 1]]
    assert [side.tolist() for side in pairs.trial_values] == [[5, 4, 6], [1, 3, 2]]


ROWS = st.tuples(
    st.sampled_from([*"abc" * 9, None]),
    st.sampled_from(["pre", "post"] * 12 + ["later", "later", "Pre", " ", None]),
    st.integers(0, 99) | st.none(),
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(ROWS, max_size=10))
def test_every_row_is_paired_or_counted_as_dropped(rows):
    rows = [("z", "pre", 1), ("z", "post", 2), *rows]
    table = pd.DataFrame(rows, columns=["id", "c", "v"])
    options = ROLES | {"first": "post", "second": "pre", "repeats": "mean"}
    trials = defaultdict(list)
    for subject, condition, value in rows:
        if value is not None and condition != "later":
            trials[subject, condition].append(value)
    is_ambiguous = any(s is None or c not in ("pre", "post") for s, c in trials)
    if is_ambiguous or "Pre" in table["c"].tolist():
        with pytest.raises(ValueError, match=r"is empty at|has both"):
            paired_by(table, **options)
        return
    pairs = paired_by(table, **options)
    subjects = [s for s in dict.fromkeys(row[0] for row in rows) if s is not None]
    complete = [s for s in subjects if trials[s, "pre"] and trials[s, "post"]]
    expected = [mean(trials[s, "post"]) - mean(trials[s, "pre"]) for s in complete]
    assert pairs.differences == approx(expected)
    assert set(pairs.dropped) == set(subjects) - set(complete)
