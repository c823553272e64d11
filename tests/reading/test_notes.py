"""Every non-blank line under the header becomes a row, is a note, or raises."""

import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.reading.errors import AmbiguousFileError

pytestmark = pytest.mark.filterwarnings("error")
SITES = "site,count/marsh,4/field,7/pond,2"
PEOPLE = "name,a,b/Ann,70.5,68.8/Bob,68.2,66.9/Cy,80.4,76.5"


@pytest.mark.parametrize(
    ("table", "rest"),
    [
        (SITES, "edge of the wood,"),
        ("site,count/S1,4/S2,7/S3,2", "Edge of the wood,"),
        (PEOPLE, "Control: water,<0.5,<0.5"),
        ("name,answer/Ann,yes/Bob,no/Cy,yes", "*Dee Smith,no"),
        (PEOPLE, "Mean difference,,2.3/Cohen's d,,1.5"),
        ("site,count/S1,4/S2,7/S3,2", "/edge of the wood,"),
        (SITES, "* Fasted,/edge of the wood,"),
        (SITES, "/edge of the wood,"),
        (PEOPLE, ",Weighed before breakfast,"),
        (PEOPLE, ",,neither one nor the other"),
        (PEOPLE, "/Operator,JS,/Instrument,XR2,"),
        (PEOPLE, "/Temperature,21.5,/Humidity,40,"),
        (PEOPLE, "/End of run,,/Status,OK,"),
        (PEOPLE, "/,t,3.7/,df,5/,p,0.013"),
        (PEOPLE, "Source: ONS,2020,"),
    ],
)
def test_ambiguous_footer_error_offers_both_readings(
    read, read_lines, make_xlsx, table, rest
):
    text = f"{table}/{rest}"
    for content in text.replace("/", "\n"), make_xlsx(data=csv.reader(text.split("/"))):
        with pytest.raises(AmbiguousFileError) as refusal:
            read(content)
        keep, leave_out = refusal.value.choices.values()
        assert read(content, **leave_out).index.tolist() == [2, 3, 4]
        assert len(read(content, **keep)) == 3 + len(rest.strip("/").split("/"))


@pytest.mark.parametrize(
    "note", [",* Fasted,", ",Note: two scales,", "/Two scales were used,,"]
)
def test_footnote_is_not_read_as_a_row(read_lines, note):
    assert len(read_lines(f"{PEOPLE}/{note}")) == 3


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("id,mass/a,2291/b,2020", "id,lead/a,0.4/b,0.3"),
        ("site,mass/a,2291/b,2020", "tube,lead/c,0.4/d,0.3"),
        ("id,mass/a,2291", "id,lead/a,0.4/b,0.3"),
        ("site,x/a,1/b,2/c,7", "id,y,z/d,1,2/e,3,4/f,5,7/g,2,2/h,6,1"),
        ("id,x,y/a,1,5/b,2,4/c,7,7/d,3,1/e,5,2", "site,z/f,1/g,3"),
        ("id,x" + "/a,1/b,5" * 150, "site,z/f,1/g,3"),
    ],
)
@pytest.mark.parametrize("between", ["//", "//Second table/"])
def test_second_table_error_offers_each_table(read_lines, first, second, between):
    with pytest.raises(AmbiguousFileError, match="second table") as refusal:
        read_lines(text := first + between + second)
    upper, lower, _ = refusal.value.choices.values()
    for table, options in (first, upper), (second, lower):
        expected = read_lines(table).to_dict("list")
        assert read_lines(text, **options).to_dict("list") == expected


LABELS = ["S1", "S2", "7", "Ann", "Mary Jane", "marsh", "edge of the wood", "*Dee", ""]
ENTRIES = ["4", "7.5", "12", "120", "-3", "5", "8", "", "NA", "dead", "<0.5"]
NOTES = ["* Fasted", "Note: two scales", "Weighed before breakfast", "Source: ONS"]
LINES = st.one_of(
    *[st.tuples(*map(st.sampled_from, [LABELS, ENTRIES, ENTRIES]))] * 3,
    st.just(("",)),
    st.sampled_from(NOTES).map(lambda note: (note, "", "")),
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(LINES, max_size=8), st.sampled_from([",", ";", "\t", "xlsx"]))
def test_every_line_is_a_row_or_a_note_or_raises(read, make_xlsx, rows, sep):
    rows = [("id", "a", "b"), ("S1", "6", "11"), ("S2", "9", "2"), *rows]
    text = "\n".join(map(sep.join, rows))
    try:
        table = read(make_xlsx(data=rows) if sep == "xlsx" else text)
    except AmbiguousFileError as error:
        assert str(error).startswith("Line ") and error.choices
        return
    assert table.columns.tolist() == ["id", "a", "b"]
    for line, row in enumerate(rows[1:], start=2):
        if line not in table.index:
            assert not any(row) or row[0] in NOTES
            continue
        for written, value in zip(row[1:], table.loc[line].iloc[1:], strict=True):
            if written in ("", "NA"):
                assert value != value
            else:
                assert value == written or value == float(written)
