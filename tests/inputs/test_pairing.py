import numpy as np
import pandas as pd
import pytest
from pytest import approx

from companion import paired, paired_by, read_table, t_test, write_up

ROLES = {"value": "score", "subject": "id", "condition": "time"}
COMPLETE = [("a", "pre", 1), ("b", "pre", 10), ("b", "post", 13), ("a", "post", 2)]


def pair_by_subject(rows, **overrides):
    table = pd.DataFrame(rows, columns=["id", "time", "score"])
    return paired_by(table, **ROLES | {"first": "post", "second": "pre"} | overrides)


def test_missing_value_in_either_column_drops_pair():
    pairs = paired([5, None, 7, 9], [1, 2, np.nan, 4])
    assert (pairs.first.tolist(), pairs.second.tolist()) == ([5, 9], [1, 4])
    assert pairs.differences.tolist() == [4, 5]
    assert (pairs.n, pairs.n_missing, pairs.dropped) == (2, 2, (1, 2))


def test_the_same_labels_in_another_order_are_aligned():
    after = pd.Series({"a": 2, "b": 13, "c": None}, name="after")
    before = pd.Series({"c": 5, "b": 10, "a": 1}, name="before")
    pairs = paired(after, before)
    assert pairs.differences.tolist() == [1, 3]
    assert (pairs.name, pairs.dropped) == ("after - before", ("c",))


@pytest.mark.parametrize(
    ("first", "second"), [("abc", "abd"), ("abc", "ab"), ("aab", "aba")]
)
def test_mismatched_labels_error_suggests_paired_by(first, second):
    with pytest.raises(ValueError, match=r"labels.*paired_by"):
        paired(pd.Series(1.0, list(first)), pd.Series(2.0, list(second)))


def test_columns_of_one_table_may_have_repeated_labels():
    table = pd.DataFrame({"x": [3, 5], "y": [1, 1]}, index=["a", "a"])
    assert paired(table["x"], table["y"]).differences.tolist() == [2, 4]


@pytest.mark.parametrize("dtype", ["int8", "uint8", "uint64", "Int64", "UInt64"])
def test_integers_neither_wrap_nor_lose_digits(dtype):
    limits = np.iinfo(dtype.lower())
    first = pd.Series([limits.max - 1, limits.min], dtype=dtype)
    second = pd.Series([limits.max, limits.max], first.index, dtype=dtype)
    expected = [-1, float(limits.min - limits.max)]
    assert paired(first, second).differences.tolist() == expected


def test_pair_tolerance_includes_subtraction_error():
    assert not paired([1000, 1000.3, 1001], [0.1, 0.4, 1.1]).varies


def test_subjects_without_both_conditions_are_named():
    extra = [("c", "pre", 4), ("d", "pre", 1), ("d", "post", None), ("e", "late", 2)]
    pairs = pair_by_subject(COMPLETE + extra)
    assert pairs.differences.tolist() == [1, 3]
    assert pairs.dropped == ("c", "d", "e")
    assert "3 incomplete pairs (id c, d, e)" in repr(pairs)
    assert (pairs.name, pairs.measurement) == ("post - pre", "score")


def test_other_conditions_and_blank_rows_are_ignored():
    extra = [("a", "later", "absent"), ("a", "later", 7), (None, "pre", None)]
    pairs = pair_by_subject(COMPLETE + extra)
    assert (pairs.differences.tolist(), pairs.dropped) == ([1, 3], ())


@pytest.mark.parametrize("dtype", ["uint8", "float16", "float32", "Int64", "object"])
def test_paired_by_accepts_any_dtype_and_categorical_labels(dtype):
    table = pd.DataFrame(
        {
            "id": pd.Categorical([7, 8, 9, 8, 7], categories=[6, 7, 8, 9]),
            "time": pd.Categorical([0, 0, 0, 1, 1]),
            "score": pd.Series([5, 9, 1, 6, 4], dtype=dtype),
        }
    ).set_axis([0, 0, 1, 1, 2])
    pairs = paired_by(table, **ROLES, first=1, second=0)
    assert pairs.differences == approx([-1, -3])
    assert pairs.dropped == (9,)


@pytest.mark.parametrize(
    ("rows", "overrides", "message"),
    [
        ([], {"value": "Score"}, "no column 'Score'.*'id', 'time', 'score'"),
        ([], {"first": "after"}, "no condition 'after'.*'pre', 'post'"),
        ([], {"repeats": "sum"}, "'mean', 'median'"),
        ([], {"first": "pre"}, "both 'pre'"),
        ([], {"subject": "time"}, "different columns"),
        ([("b", "pre", 3)], {}, "Duplicate.*'pre': 'b'"),
        ([("b", "pre", None)], {}, "Duplicate.*'pre': 'b'"),
        ([(None, "pre", 3)], {}, "'id' is empty at row 4"),
        ([("c", "pre", "lost")], {}, "'score'.*'lost' at row 4"),
        ([("z", "other", 3)], {"first": "other"}, "not paired"),
    ],
)
def test_invalid_paired_by_input_raises(rows, overrides, message):
    with pytest.raises(ValueError, match=message):
        pair_by_subject(COMPLETE + rows, **overrides)


@pytest.mark.parametrize("read", [read_table, pd.read_csv])
def test_columns_of_two_files_are_matched_only_by_subject(read, tmp_path):
    (tmp_path / "a.csv").write_text("id,v\nS1,5.1\nS2,7.9\nS3,12.2\nS4,4.4\nS5,9.6")
    (tmp_path / "b.csv").write_text("id,v\nS3,11.9\nS1,4.9\nS5,9.2\nS2,7.6\nS4,4.2")
    a, b = read(tmp_path / "a.csv"), read(tmp_path / "b.csv")
    with pytest.raises(ValueError, match="two tables") as error:
        paired(a["v"], b["v"])
    with pytest.raises(ValueError, match="two tables"):
        paired(a.sort_values("id")["v"], b.sort_values("id")["v"])
    advice = str(error.value).partition("as in ")[2].removesuffix(".")
    assert t_test(eval(advice)).pvalue == approx(0.0017052, abs=5e-8)  # R
    assert paired(a["v"], np.log(a["v"])).n == 5

    pairs = paired(a.set_index("id")["v"], b[1:].set_index("id")["v"])
    assert "1 incomplete pair (id S3)" in repr(pairs)


@pytest.mark.parametrize("tidy", [lambda t: t, lambda t: t.sort_values("id")])
def test_columns_of_two_tables_are_refused_whatever_their_names(tidy):
    a = pd.DataFrame({"id": ["S1", "S2", "S3"], "pre": [5.1, 7.9, 12.2]})
    b = pd.DataFrame({"id": ["S3", "S1", "S2"], "post": [11.9, 4.9, 7.6]})
    for first, second in [(a, b), (b, a)]:
        with pytest.raises(ValueError, match="two tables"):
            paired(tidy(first).iloc[:, 1], tidy(second).iloc[:, 1])
    assert paired(a["pre"], b["post"].to_numpy()).n == 3


@pytest.mark.parametrize(
    "select",
    [
        lambda t, name: np.log(t[name]).rename(name.title()),
        lambda t, name: t[name] + 2 * t["x"],
        lambda t, name: t[[name, "y"]].mean(axis=1),
        lambda t, name: t[name].map({4: 1, 2: 0, 6: 3, 3: 8, 1: 5}),
    ],
)
def test_series_that_share_an_index_object_are_paired(select):
    table = pd.DataFrame({"x": [4.0, 2.0, 6.0], "y": [3.0, 1.0, 2.0]})
    x, y = select(table, "x"), select(table, "y")
    assert paired(x, y).differences.tolist() == (x - y).tolist()


@pytest.mark.parametrize("read", [read_table, pd.read_csv])
@pytest.mark.parametrize("group", ["x", "y"])
def test_rows_selected_twice_are_refused_with_the_remedy(read, group, tmp_path):
    (tmp_path / "a.csv").write_text("g,a,b\nx,5,1\nx,7,2\ny,4,3\ny,9,1")
    table = read(tmp_path / "a.csv")
    with pytest.raises(ValueError, match=r"paired\('a', 'b', data=table\)"):
        paired(table[table.g == group].a, table[table.g == group].b)
    pairs = paired("a", "b", data=table[table.g == group])
    assert pairs.differences.tolist() == {"x": [4, 5], "y": [1, 8]}[group]
    assert pairs.name == "a - b"


def test_unnamed_scores_of_two_tables_are_paired_only_by_subject():
    a = pd.DataFrame({"id": [1, 2, 3], "q1": [1, 4, 2], "q2": [2, 5, 3]})
    b = pd.DataFrame({"id": [3, 1, 2], "q1": [3, 2, 5], "q2": [4, 2, 7]})
    with pytest.raises(ValueError, match="row numbers"):
        paired(b.q1 + b.q2, a.q1 + a.q2)
    a, b = a.set_index("id"), b.set_index("id")
    assert paired(b.q1 + b.q2, a.q1 + a.q2).differences.tolist() == [2, 1, 3]


@pytest.mark.parametrize("labels", [["a", "a", "b"], ["a", None, "b"]])
def test_equal_labels_that_do_not_identify_subjects_are_refused(labels):
    a, b = (pd.Series([4, 2, 7], pd.Index(labels, name="id")) for _ in range(2))
    with pytest.raises(ValueError, match="repeated or missing labels"):
        paired(a, b)


def test_column_names_require_data_argument():
    table = pd.DataFrame({"x": [4, 2], "y": [3, 1]})
    with pytest.raises(ValueError, match="need their table"):
        paired("x", "y")
    with pytest.raises(ValueError, match="first must be the name of a column"):
        paired(table["x"], table["y"], data=table)
    with pytest.raises(ValueError, match=r"no column 'z'.*'x', 'y'"):
        paired("x", "z", data=table)


def test_polars_tables_are_paired_by_column_name():
    polars = pytest.importorskip("polars")
    wide = polars.DataFrame({"x": [4, None, 9], "y": [3, 1, 2]})
    assert paired("x", "y", data=wide).differences.tolist() == [1, 7]
    with pytest.raises(ValueError, match="data=table"):
        paired(wide["x"], wide["y"])
    long = polars.DataFrame(COMPLETE, ["id", "time", "score"], orient="row")
    pairs = paired_by(long, **ROLES, first="post", second="pre")
    assert pairs.differences.tolist() == [1, 3]


@pytest.mark.parametrize("labels", ["ABC", [3, 1, 2]])
def test_subject_column_may_be_named_line(labels):
    table = pd.DataFrame(
        {"line": [*labels] * 2, "t": [*"aaabbb"], "v": [5, 7, 9, 1, 2, 3]}
    )
    pairs = paired_by(
        table, value="v", subject="line", condition="t", first="a", second="b"
    )
    assert pairs.differences.tolist() == [4, 5, 6]


def test_two_sets_of_pairs_are_not_matched_by_position():
    drug, placebo = paired([5, None, 9], [1, 2, 4]), paired([2, 3, None], [1, 1, 1])
    with pytest.raises(ValueError, match="two sets cannot be matched"):
        paired(drug, placebo)


def test_one_based_row_numbers_do_not_identify_subjects():
    a, b = (pd.DataFrame({name: [4, 2, 7]}, [1, 2, 3]) for name in "xy")
    with pytest.raises(ValueError, match="two tables"):
        paired(a["x"], b["y"])


def test_dropped_pair_is_reported_by_line_number(tmp_path):
    (tmp_path / "a.csv").write_text("id,x,y\n7,1,2\n5,2,4\n9,4,3\n8,,1")
    table = read_table(tmp_path / "a.csv")
    for rows in table, table[table["id"] > 0]:
        text = write_up(t_test(paired(rows["x"], rows["y"])))
        assert "We left out 1 incomplete pair (line 5)." in text


def test_pairs_as_an_array_are_their_differences():
    assert np.asarray(paired([5, None, 9], [1, 2, 4])).tolist() == [4, 5]


@pytest.mark.parametrize(
    ("repeats", "differences"), [("mean", [3, 3]), ("median", [2, 3])]
)
def test_repeated_trials_count_once_for_each_subject(repeats, differences):
    trials = [("a", "post", 3), ("a", "post", 7), ("b", "pre", None), ("c", "pre", 4)]
    pairs = pair_by_subject(
        COMPLETE + trials + [("d", "pre", 0), ("d", "post", 9)], repeats=repeats
    )
    assert (pairs.differences.tolist(), pairs.dropped) == ([*differences, 9], ("c",))
    text = write_up(t_test(pairs))
    assert "In 3 pairs" in text
    assert f"subject's {repeats} over 1 to 3 trials (8 trials in all)" in text


def test_paired_by_rejects_non_dataframe_and_duplicate_columns():
    with pytest.raises(ValueError, match="needs a DataFrame"):
        paired_by(COMPLETE, **ROLES, first="post", second="pre")
    duplicated_table = pd.DataFrame(
        [["a", "pre", 1, 2]], columns=["id", "time", "score", "score"]
    )
    with pytest.raises(ValueError, match="Several columns"):
        paired_by(duplicated_table, **ROLES, first="post", second="pre")
