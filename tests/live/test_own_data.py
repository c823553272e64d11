"""How the own-data form previews a table and rewrites its cell."""

import ast
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from page_kernel.own_data import assign_expressions, preview_table, set_file

BOOK = """\
table = read_table(example())  # or read_table("my_file.xlsx")
x = f(  # pairs
    table,
)
name, unit = "é", "µs"


def analyse(x):
    return t_test(x)  # or another
"""


def select_file(code, path, generated=None, reset=False, **options):
    return set_file(code, BOOK, generated or {}, path, options, reset)


def test_assign_replaces_only_the_named_expressions():
    values = {"x": "2", "unit": '"cm"', "analyse": "g(\n    x,\n)"}
    assert assign_expressions(BOOK, BOOK, {}, values)["code"] == (
        'table = read_table(example())  # or read_table("my_file.xlsx")\n'
        'x = 2\nname, unit = "é", "cm"\n\n\n'
        "def analyse(x):\n    return g(\n        x,\n    )  # or another\n"
    )


@pytest.mark.parametrize(
    ("code", "expected"), [("x = (", "Line 1"), ("y = 1", "where the cell sets x")]
)
def test_assign_reports_a_cell_that_it_cannot_rewrite(code, expected):
    assert expected in assign_expressions(code, BOOK, {}, {"x": "1"})["problem"]


def test_readers_statements_survive_a_second_file():
    template = "table = read_table({}).copy()\ntable = table.dropna()\nx = {}\nx = g(x)"
    code = select_file(template.format('"a.csv"', 1), '"b.csv"')["code"]
    reply = assign_expressions(code, BOOK, {"x": "1"}, {"x": "2"})
    assert reply["code"] == template.format('"b.csv"', 2)


def test_edited_expression_stays_until_the_form_changes_it():
    edited = BOOK.replace("t_test(x)", 't_test(x, alternative="less")')
    generated = {"analyse": "t_test(x)"}
    reply = assign_expressions(edited, BOOK, generated, generated)
    assert (reply["code"], reply["kept"]) == (edited, ["analyse"])

    reply = assign_expressions(edited, BOOK, generated, {"analyse": "sign_test(x)"})
    assert reply["hasComment"]
    assert (
        '    # return t_test(x, alternative="less")\n    return sign' in reply["code"]
    )


def test_options_apply_to_their_own_file():
    first = select_file(BOOK, '"a.csv"', header="None")
    again = select_file(first["code"], '"a.csv"', first["generated"], sep='";"')
    assert again["options"] == ["header=None", 'sep=";"']
    for path, reset in [('"b.csv"', False), ('"a.csv"', True)]:
        reply = select_file(again["code"], path, again["generated"], reset)
        assert reply["code"] == BOOK.replace("example()", path)


def test_readers_options_become_a_comment_for_another_file():
    line = "table = read_table('a.csv', skiprows=3)"
    same = select_file(line, '"a.csv"', header="0")
    assert same["code"] == 'table = read_table("a.csv", skiprows=3, header=0)'
    other = select_file(same["code"], '"b.csv"', same["generated"])
    assert other["code"].endswith(f'# {same["code"]}\ntable = read_table("b.csv")')


@given(st.text(), st.text())
def test_assigned_text_round_trips_as_literal(old, new):
    code = f"name, unit = {old!r}, 'µ'"
    reply = assign_expressions(code, BOOK, {}, {"name": repr(new)})
    (statement,) = ast.parse(reply["code"]).body
    assert ast.literal_eval(statement.value) == (new, "µ")


def run_preview(make_page, code):
    page = make_page("import pandas as pd\nfrom companion import read_table", code)
    page.chapter.shell.send = lambda message: None
    reply = preview_table(page.chapter, page.get_cells(), "2")
    return json.loads(json.dumps(reply, allow_nan=False))


def test_preview_includes_corrections_and_stops_before_the_sample(make_page):
    code = "table = pd.DataFrame([1, np.inf, None])\ntable[1] = [*'yny']\nx = 1 / 0"
    assert run_preview(make_page, code)["columns"] == [
        {"name": 0, "isNumeric": True, "isYesNo": False, "levels": [1]},
        {"name": 1, "isNumeric": False, "isYesNo": True, "levels": ["y", "n"]},
    ]


def test_preview_returns_choices_as_source_code(make_page, tmp_path):
    (path := tmp_path / "a.csv").write_text("68\n71\n999\n80\n74\n")
    reply = run_preview(make_page, f"table = read_table({str(path)!r}, header=None)")
    assert [options for _, options in reply["choices"]] == [
        {"na_values": "{0: [999]}"},
        {"na_values": "{0: []}"},
    ]
