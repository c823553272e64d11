import datetime
import io
import re
import zipfile

import numpy as np
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from companion import paired_by, t_test
from companion.reading.errors import AmbiguousFileError

pytestmark = pytest.mark.filterwarnings("error")
NAN = float("nan")


def set_formats(**formats):
    def edit(sheet):
        for address, number_format in formats.items():
            sheet[address].number_format = number_format

    return edit


def merge_ranges(*ranges):
    return lambda sheet: [sheet.merge_cells(cells) for cells in ranges]


def store_results(content, result):
    """Give every formula a stored result, as a spreadsheet program would."""
    saved = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(saved, "w") as new,
    ):
        for name in old.namelist():
            replacement = f"</f><v>{result}</v>".encode()
            new.writestr(
                name, re.sub(rb"</f><v ?(/|></v)>", replacement, old.read(name))
            )
    return saved.getvalue()


def test_a_workbook_keeps_its_rows_digits_and_errors(read, make_xlsx):
    day = datetime.date(2020, 5, 17)
    rows = [
        [],
        [None, "A title"],
        [None, " id ", "x", "y", "day"],
        [None, "007", 1.234, 1, day],
        [],
        [None, 7, 1 / 3, "#DIV/0!", day],
        [None, 8, "#N/A", 2.5, day],
    ]
    table = read(make_xlsx(empty=[], hidden=[["a"], [1]], results=rows))
    assert table.index.tolist() == [4, 6, 7]
    assert table["id"].tolist() == ["007", "7", "8"]
    np.testing.assert_array_equal(table["x"], [1.234, 1 / 3, NAN])
    assert table["y"].tolist() == [1, "#DIV/0!", 2.5]
    assert set(table["day"]) == {"2020-05-17"}


def test_a_sheet_must_be_chosen_among_several(read, make_xlsx):
    content = make_xlsx(May=[["x"], [1]], June=[["x"], [2]])
    assert read(content, sheet="June")["x"].item() == 2
    assert read(content, sheet=0)["x"].item() == 1
    with pytest.raises(ValueError, match=r'Several sheets .*sheet="May".*sheet="June"'):
        read(content)
    with pytest.raises(ValueError, match=r"no sheet 'July'.* 'May', 'June'"):
        read(content, sheet="July")
    with pytest.raises(ValueError, match="not a workbook"):
        read("x\n1", sheet="May")


def test_decimal_option_does_not_alter_numeric_sheet_cells(read, make_xlsx):
    content = make_xlsx(data=[["x", "y"], [1.234, "1,234"], [987, "2,345"]])
    assert read(content, decimal=",").to_numpy().tolist() == [
        [1.234, 1.234],
        [987, 2.345],
    ]


def test_merged_condition_cell_is_filled_down(read, make_xlsx):
    rows = [["id", "c", "v"], [1, "A", 10], [None, None, 20], [None, "B", 12]]
    rows += [[None, None, 13]]
    table = read(make_xlsx(merge_ranges("A2:A5", "B2:B3", "B4:B5"), data=rows))
    pairs = paired_by(
        table,
        value="v",
        subject="id",
        condition="c",
        first="B",
        second="A",
        repeats="mean",
    )
    assert pairs.differences.tolist() == [12.5 - 15]


def test_merged_cells_add_no_row_or_column(read, make_xlsx):
    rows = [
        ["A title"],
        ["id", "x", None, "y"],
        ["a", 1, None, 5],
        [],
        ["b", 2, None, 8],
    ]
    rows += [["Note: fasted"]]
    edit = merge_ranges("A1:D1", "B2:C2", "A3:A4", "B3:C4", "D3:D4", "A6:D6")
    table = read(make_xlsx(edit, data=rows))
    assert table.to_dict("list") == {"id": ["a", "b"], "x": [1, 2], "y": [5, 8]}


@pytest.mark.parametrize("decimal", [None, ","])
def test_percentage_cell_is_read_as_displayed(read, make_xlsx, decimal):
    rows = [["x", "y", "z"], [0.42, 42, 0.42], [0.07, 7, 0.5], [0.01234, 9, 0.25]]
    edit = set_formats(A2="0%", A3="0.0%", A4="0%", B2='0"%"', B3=r"0\%", C2="0%")
    table = read(make_xlsx(edit, data=rows), decimal=decimal)
    expected = {"x": [42, 7, 1.234], "y": [42, 7, 9], "z": ["42%", 0.5, 0.25]}
    assert table.to_dict("list") == expected


def test_hidden_rows_are_refused_until_include_hidden_is_set(read, make_xlsx):
    def hide_rows(sheet):
        sheet.row_dimensions[3].hidden = sheet.row_dimensions[5].hidden = True

    content = make_xlsx(hide_rows, data=[["x"], [1], [2], [4], [], [9]])
    with pytest.raises(AmbiguousFileError, match=r"with data: 3\. .*include_hidden"):
        read(content)
    assert read(content, include_hidden=True)["x"].tolist() == [1, 2, 4, 9]
    assert read(content, include_hidden=False)["x"].to_dict() == {2: 1, 4: 4, 6: 9}


@pytest.mark.parametrize(
    ("formula", "is_summary"),
    [
        ("=AVERAGE(B2:B4)", True),
        ("=ROUND(AVERAGE($B$2:$B$4),0)", True),
        ("=(B2+B3+B4)/3", True),
        ("=SUBTOTAL(101,Table1[x])", True),
        ("=B4+1", False),
        ("=B4+0.1*B4", False),
        ("=LOG10(A5)+LOG10(A4)", False),
        ("=AVERAGE(A2:A4)", False),
        ("=AVERAGE(Trials!B2:B4)", False),
    ],
)
def test_a_formula_over_its_own_column_marks_a_summary(
    read, make_xlsx, formula, is_summary
):
    rows = [["y", "x"], [8, 3], [2, 5], [7, 4], [5, formula]]
    content = store_results(make_xlsx(data=rows), 4)
    if is_summary:
        with pytest.raises(AmbiguousFileError, match=r"Line 5 .* skipfooter=1"):
            read(content)
    table = read(content, skipfooter=1 if is_summary else None)
    assert table["x"].tolist() == ([3, 5, 4] if is_summary else [3, 5, 4, 4])


@pytest.mark.parametrize("formula", ["=B5-A5", "=TTEST(A2:A4,B2:B4,2,1)"])
def test_row_of_only_formulas_raises(read, make_xlsx, formula):
    rows = [["a", "b", "d"], [8, 3, "=B2-A2"], [2, 5, "=B3-A3"], [7, 4, "=B4-A4"]]
    content = store_results(make_xlsx(data=[*rows, [None, None, formula]]), 0)
    with pytest.raises(AmbiguousFileError, match=r"Line 5 .* skipfooter=1"):
        read(content)


def test_row_number_formulas_are_not_a_summary(read, make_xlsx):
    rows = [[f"=MAX(A$1:A{line})+1", x] for line, x in enumerate([8, 2, 7], start=1)]
    table = read(store_results(make_xlsx(data=[["id", "x"], *rows]), 1))
    assert table["x"].tolist() == [8, 2, 7]


def test_a_percentage_format_does_not_hide_a_code_for_missing(read, make_xlsx):
    edit = set_formats(A2="0%", A3="0%", A4="0%")
    with pytest.raises(AmbiguousFileError, match="-99900, far from"):
        read(make_xlsx(edit, data=[["x"], [0.42], [-999], [0.3]]), na_values=-999)


def test_time_cells_are_valid_column_names(read, make_xlsx):
    rows = [["id", datetime.time(8), datetime.time(12)], ["a", 4, 7], ["b", 5, 1]]
    assert list(read(make_xlsx(data=rows))) == ["id", "08:00:00", "12:00:00"]


def test_a_formula_with_no_stored_value_is_refused(read, make_xlsx):
    content = make_xlsx(data=[["y", "x"], [8, 3], [2, "=A3*2"], [7, 4]])
    with pytest.raises(ValueError, match="Cell B3 has a formula with no stored value"):
        read(content)


def test_times_and_durations_become_timedeltas(read, make_xlsx):
    rows = [["id", "t"], ["a", datetime.time(0, 1, 23)], ["b", None]]
    rows += [["c", datetime.timedelta(hours=25, seconds=0.5)]]
    times = read(make_xlsx(data=rows))["t"]
    np.testing.assert_array_equal(times.dt.total_seconds(), [83, NAN, 90000.5])
    with pytest.raises(ValueError, match=r"durations.*total_seconds"):
        t_test(times)


def test_escaped_line_break_is_removed_from_column_name(read, make_xlsx):
    content = make_xlsx(data=[["mass_x000D_\n(kg)", "g"], [1, "a_x000D_"], [2, "b"]])
    assert read(content).to_dict("list") == {"mass (kg)": [1, 2], "g": ["a", "b"]}


def test_an_xls_file_is_read_like_an_xlsx_file(read):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for column, name in enumerate(["g", "share", "time", "day", "x"]):
        sheet.write(0, column, name)
    sheet.write_merge(1, 3, 0, 0, "A")
    for row, share in enumerate([0.42, 0.07, 0.5], start=1):
        sheet.write(row, 1, share, xlwt.easyxf(num_format_str="0%"))
        sheet.write(row, 2, row / 1440, xlwt.easyxf(num_format_str="[h]:mm:ss"))
        day = datetime.date(2020, 5, row)
        sheet.write(row, 3, day, xlwt.easyxf(num_format_str="yyyy-mm-dd"))
        sheet.write(row, 4, row * row)
    sheet.row(2).hidden = True
    book.save(saved := io.BytesIO())
    with pytest.raises(AmbiguousFileError, match="include_hidden"):
        read(saved.getvalue())
    assert read(saved.getvalue(), include_hidden=False).to_dict("list") == {
        "g": ["A", "A"],
        "share": [42, 50],
        "time": [datetime.timedelta(minutes=1), datetime.timedelta(minutes=3)],
        "day": ["2020-05-01", "2020-05-03"],
        "x": [1, 9],
    }


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.floats(0, 1), st.binary(min_size=1, max_size=4))
def test_a_damaged_workbook_is_read_whole_or_refused(read, make_xlsx, fraction, damage):
    content = make_xlsx(data=[["x", "y"], [1, "a"], [2.5, True]])
    start = int(fraction * len(content))
    try:
        table = read(content[:start] + damage + content[start + len(damage) :])
    except ValueError as error:
        assert re.match(r"Cannot read|data\.csv is not text|There is no", str(error))
    else:
        assert table.to_dict("list") == {"x": [1, 2.5], "y": ["a", "True"]}
