import csv
import io
import re
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from companion import datasets, paired, paired_by, read_table, t_test
from companion.reading import files
from companion.reading.errors import AmbiguousFileError

pytestmark = pytest.mark.filterwarnings("error")
quick = settings(derandomize=True, deadline=None, max_examples=150)
NAN = float("nan")


def test_semicolons_and_decimal_commas_agree_with_r(read):
    table = read("id;before;after\n1;4,2;5,1\n2;3,8;4,4\n3;5,5;6,9\n4;4,9;5,2\n")
    result = t_test(paired(table["after"], table["before"]))
    assert result.statistic == approx(3.4112114616897666)
    assert result.interval == approx((0.05365018474527253, 1.5463498152547275))
    assert table.dtypes.tolist() == [np.int64, np.float64, np.float64]


def test_one_column_of_decimal_commas_agrees_with_r(read):
    result = t_test(read("change\n1,4\n-0,7\n2,1\n-1,9\n0,3\n")["change"])
    assert result.statistic == approx(0.33488734331156855)


def test_the_simulated_file_has_22_complete_pairs():
    table = read_table(datasets.reaction_times_file())
    pairs = paired_by(
        table,
        value="reaction time (ms)",
        subject="participant",
        condition="drink",
        first="coffee",
        second="decaf",
    )
    assert (pairs.n, set(pairs.dropped)) == (22, {"P07", "P18"})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x\n1.234\n2.345", [1.234, 2.345]),
        ("x\n1,234\n2,5", [1.234, 2.5]),
        ("x\n1,234\n0,345", [1.234, 0.345]),
        ("y;x\n0,5;1,234\n1,5;2,345", [1.234, 2.345]),
        ("y\tx\na\t1.234\nb\t2.345", [1.234, 2.345]),
        ('y,x\na,"1,234"\nb,"2,345.5"', [1234, 2345.5]),
        ("y;x\na;1.234\nb;2.345,5", [1234, 2345.5]),
        ("y;x\na;1\u00a0234,5\nb;2'000", [1234.5, 2000]),
        ('y,x\na,"1,5"\nb,"2,25"', [1.5, 2.25]),
        ("x\n−1.5\n+2\n.5\n1E-3\n05", [-1.5, 2, 0.5, 0.001, 5]),
        ("x\n0.1234567890123456789\n1e20", [0.1234567890123456789, 1e20]),
        ("x\n1\nNA\nn/a\nnan\n#N/A\n-\n.\n?\nNULL\nNone\n2", [1, *[NAN] * 9, 2]),
        ("y,x\na,\nb,NA", [NAN, NAN]),
        ("Heights\n\nx\n1\n2", [1, 2]),
        ("Heights, in May\n\ny,x\na,1\nb,2", [1, 2]),
        ("Heights\nYear:,2020\ny,z,x\na,b,1\nc,d,2", [1, 2]),
        ("y, cm;x\n2,9;43,7\n55,5;5,6", [43.7, 5.6]),
        ("Study, 2020\n\nx\n1,5\n2,5;\n3", [1.5, 2.5, 3]),
        ("y,x\na;b,1\nc;d,2", [1, 2]),
        ("sep=;\ny;x\na;1\nb;2", [1, 2]),
        ("Study, 2020\n\ny, cm;x\n0;21,6\n1;71,2\n2;47,5", [21.6, 71.2, 47.5]),
        ('"","x"\n"1",5\n"2",6', [5, 6]),
        (",,\n,y,x\n,a,1\n,b,2", [1, 2]),
        ('"y" , "x" \n"a, b" , 1\n"c" , 2', [1, 2]),
        ("x,2019,2020\n1,5,6\n2,7,8", [1, 2]),
        ("y,x\r\r\na,1\r\r\nb,2\r\r\n", [1, 2]),
    ],
)
def test_number_formats_are_parsed(read, text, expected):
    np.testing.assert_array_equal(read(text)["x"].to_numpy(float), expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x\n12\n1,234\n2,345", "Line 3 has '1,234' in column 'x', which could mean"),
        ('y,x\na,1.5\nb,"1,234"', "Line 3 has '1,234'"),
        ("x\n987\n1.234", "Line 3 has '1.234'"),
        ("y;x\na;987\nb;1.234", "Line 3 has '1.234'"),
        ("y\tx\n0,5\t987\n1,5\t1.234", "Line 3 has '1.234'"),
        ("y,x\n1,2\n3,4,5\n6,7", "Line 3 has '5' in a column that has no name"),
        ("y,x\na,1,5\nb,2,5", "Line 2 has '5' in a column that has no name on line 1"),
        ("y,,x\na,1,5\nb,2,5", "Line 2 has '1' in a column that has no name"),
        ("z,y,x\n1,2,3\n4,5\n6,7,8", "Line 3 has 2 cells but the table has 3"),
        ("1.5\n2.5\n3.5", "Line 1 starts rows of numbers, with no"),
        ("1,5\n2,5\n3,5", "Line 1 starts rows of numbers, with no"),
        ("a,1.5\nb,2.5", "Line 1 starts rows of numbers, with no"),
        ("a,NA\nb,2.5\nc,3.5", "Line 1 starts rows of numbers, with no"),
        ("Heights\nx\n1\n2\n3", "names are on line 2, set skiprows=1"),
        ("x, x\n1, 2", "Line 1 has more than one column called 'x'"),
        ('x,y\n1,a\n2,"b\n3,c\n4,d', "Cannot read line 3"),
        ('x,y\n1,a\n2,"\n3,c\n4,"\n5,e', "Cannot read line 3"),
        ("y,x\na,1\nb,2\nTotal,3", "Line 4 looks like a summary"),
        ("", "needs a row of column names with data below"),
        ("y,x\n\n", "needs a row of column names with data below"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is not text"),
        (b"PK\x03\x04 cut off", "Cannot read data.csv as a workbook"),
    ],
)
def test_ambiguous_number_error_names_line_and_cause(read, text, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        read(text)


@pytest.mark.parametrize("stray", ["absent", "<0.1", "12 kg", "1_000", "inf", "3,5"])
def test_non_numeric_cell_raises_only_when_its_column_is_used(read, stray):
    table = read(f'Title\n\nnote;x;y\n"a\nb";1.5;1\n\nc;{stray};2\nd;2.5;4\ne;;5')
    assert table.index.tolist() == [4, 7, 8, 9]
    assert table["x"].tolist()[:3] == [1.5, stray, 2.5]
    assert t_test(table["y"]).estimate == 3
    with pytest.raises(ValueError, match=re.escape(f"{stray!r} at line 7")):
        t_test(table["x"])


@pytest.mark.parametrize(
    "ids",
    [
        ["007", "7", "8"],
        ["007", "7", "8", "A9"],
        ["12345678901234567890", "12345678901234567891"],
        ["9007199254740992", "9007199254740993"],
        ["None", "Na", "-", "low"],
    ],
)
def test_labels_are_not_converted(read, ids):
    table = read("id,x\n" + "".join(f"{label},1\n" for label in ids))
    assert table["id"].tolist() == ids


@pytest.mark.parametrize("name", ["Größe", "café", "µg", "°C", "€", "año", "± m²"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_accents_are_decoded_in_short_files(read, name, encoding):
    assert read(f"{name}\n1\n2\n".encode(encoding)).to_dict("list") == {name: [1, 2]}


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_each_western_european_letter_is_decoded_alone(read, end):
    for letter in bytes(range(0xA1, 0x100)).decode("cp1252") + "€‰–’œŠž":
        content = f"id,x{end}a{letter}o,1{end}b,2".encode("cp1252")
        assert read(content)["id"].tolist() == [f"a{letter}o", "b"]


@pytest.mark.parametrize("blank", [" ", "\t", "\n", "\u00a0", "\u2009", "\u3000"])
@pytest.mark.parametrize("sep", ",\t")
def test_label_whitespace_is_stripped(read, blank, sep):
    for cell in f'"low{blank}"', f'"{blank}low"':
        table = read(f"dose{sep}x\n{cell}{sep}1\nhigh{sep}2")
        assert table["dose"].tolist() == ["low", "high"]


def test_numbers_after_many_text_cells_are_parsed(read):
    table = read("g;x\n" + "1;absent\n" * 300 + "2;1,5\n" * 400)
    assert table["x"].iloc[[1, -1]].tolist() == ["absent", 1.5]


def test_combining_accents_are_normalized_to_nfc(read):
    assert list(read("cafe\u0301\n1")) == ["caf\u00e9"]


def test_late_non_ascii_byte_determines_encoding(read):
    text = "name,x\n" + f"{'a' * 60},1\n" * 5000 + "Zoë,2\n"
    assert read(text.encode("cp1252"))["name"].iloc[-1] == "Zoë"


@pytest.mark.parametrize(
    ("encoding", "name", "labels"),
    [
        ("cp1251", "рост", ["Ира", "Ян"]),
        ("cp1250", "długość", ["Łukasz", "Małgorzata"]),
        ("cp1253", "ύψος", ["Μαρία", "Νίκος"]),
        ("cp932", "身長", ["たなか", "すずき"]),
    ],
)
def test_other_alphabets_need_their_encoding_but_their_numbers_do_not(
    read, encoding, name, labels
):
    content = f"id;{name}\n{labels[0]};1,5\n{labels[1]};2,5".encode(encoding)
    assert read(content).iloc[:, 1].tolist() == [1.5, 2.5]
    table = read(content, encoding=encoding)
    assert table.to_dict("list") == {"id": labels, name: [1.5, 2.5]}


def test_missing_file_error_names_the_path(tmp_path):
    with pytest.raises(ValueError, match=r"no file at .*absent\.csv"):
        read_table(tmp_path / "absent.csv")


def test_oversized_file_raises(read, make_xlsx, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 40_000)
    monkeypatch.setattr(files, "MAX_CELLS", 100)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 50_000)
    for content, unit in [
        ("x" * 40_001, "bytes"),
        (packed.getvalue(), "bytes unzipped"),
        ("x,y\n" + "1,2\n" * 50, "cells"),
        ("x,y\n" + "1,2\n" * 10 + "1,2" + "," * 20, "cells"),
        (make_xlsx(data=[["x"]] + [[1]] * 100), "cells"),
    ]:
        with pytest.raises(ValueError, match=f"{unit}, which is the limit"):
            read(content)


@st.composite
def untidy_files(draw):
    """A clean table, and the bytes that someone might save it as."""

    def pick(*choices):
        return draw(st.sampled_from(choices))

    separator, decimal = pick(",.", ";,", ";.", "\t.", "\t,")
    n = draw(st.integers(3, 12))
    hundredths = st.lists(st.integers(-99_999, 99_999), min_size=n, max_size=n)
    unit = pick("", " (µg)", ", cm")
    clean = pd.DataFrame(
        {f"{name}{unit}": draw(hundredths) for name in pick("xy", "xyz")}
    ).div(100)
    clean.iloc[draw(st.integers(0, n - 1)), 0] = NAN
    if draw(st.booleans()):
        clean.insert(0, "id", [f"Zoë {i}" for i in range(n)])

    def written(value):
        if isinstance(value, float):
            missing = pick("", "NA", "n/a", "-")
            value = missing if np.isnan(value) else str(value).replace(".", decimal)
        return pick("", "", " ") + value + pick("", "", " ")

    end = pick("\n", "\r\n", "\r")
    text = io.StringIO()
    text.write(pick("", "", f"Results{end}", f"Trial 2, May; final{end}{end}"))
    quoting = pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    writer = csv.writer(text, delimiter=separator, lineterminator=end, quoting=quoting)
    for row in [clean.columns, *clean.to_numpy(object)]:
        writer.writerow([*map(written, row), *pick([], [], [""])])
        text.write(pick("", "", "", "", end, separator + end))
    return clean, text.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16", "cp1252"))


@quick
@given(untidy_files())
def test_file_variants_parse_to_the_same_table(read, case):
    clean, content = case
    pd.testing.assert_frame_equal(
        read(content).reset_index(drop=True), clean, check_exact=True
    )


NOTES = st.text('ab ,;"\n', max_size=6).map(lambda note: f"a{note}z")


@quick
@given(st.lists(NOTES, min_size=2, max_size=8), st.sampled_from(",;\t"), st.booleans())
def test_quoted_notes_keep_their_text_and_their_lines(read, notes, sep, quote_all):
    text = io.StringIO()
    quoting = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    writer = csv.writer(text, delimiter=sep, quoting=quoting, lineterminator="\n")
    writer.writerow(["id", "note", "x"])
    starts = []
    for i, note in enumerate(notes):
        starts.append(text.getvalue().count("\n") + 1)
        writer.writerow([f"S{i}", note, i])
    table = read(text.getvalue())
    assert table["note"].to_dict() == dict(zip(starts, notes, strict=True))
    assert table["x"].tolist() == [*range(len(notes))]


PIECES = [*",;\t\n\n\r\"' .-e0179xé\\", "NA", "1,234", "1.5", "\n\n", "1e999", "total"]


@st.composite
def corrupted_files(draw, originals):
    content = draw(originals)
    start = draw(st.integers(0, len(content)))
    stop = start + draw(st.integers(0, 4))
    return content[:start] + draw(st.binary(max_size=4)) + content[stop:]


@settings(quick, max_examples=400)
@given(
    st.binary()
    | st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
    | corrupted_files(untidy_files().map(lambda case: case[1]))
)
def test_arbitrary_file_returns_table_or_raises_documented_error(read, content):
    try:
        table = read(content)
    except ValueError as error:
        assert re.match(
            r"Line \d|Cannot read|The (file|column)|There is no|data\.csv", str(error)
        )
    else:
        assert table.size > 0
        assert table.index.is_monotonic_increasing and table.columns.is_unique


def test_a_name_with_a_comma_over_decimal_commas_is_not_split_silently(read):
    with pytest.raises(ValueError, match="one column or 2"):
        read("length, cm\n1,4\n2,7\n3,1\n")
    assert read("a, b\n1, 4\n2, 7\n")["b"].tolist() == [4, 7]
    assert read("a,b\n1,4\n2,7\n")["b"].tolist() == [4, 7]


AB = {"a": [1.5, 3.0], "b": [20, 40]}
KG = {"kg": [70.5, 68.2, 80.4]}
LEAD = {"sample": ["A", "B", "C"], "lead": [0.41, 0.38, 0.52]}
NAMED = {"id": ["A", "B", "C"], **KG}
YEARS = {"2019": [4.1, 3.2], "2020": [4.6, 3.9]}
PICKED = {"picked": [4, "2,3", 1], **KG}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # separators
        ("a b/1.5 20/3 40", AB),
        ("    a    b/  1.5   20  /  3.0   40", AB),
        ("a b/1,5 20/3 40", AB),
        ("a|b/1.5|20/3|40", AB),
        ("| a | b |/|---|--:|/| 1.5 | 20 |/| 3 | 40 |", AB),
        ("a    b/---- ---/1.5  20/3    40", AB),
        ('"a" "b"/"1" 1.5 20/"2" 3 40', {"row": [1, 2], **AB}),
        ('"a"\t"b"/"x"\t1.5\t20/"y"\t3\t40', {"row": ["x", "y"], **AB}),
        ('"a","b"/"1",1.5,20/"2",3,40', {"row": [1, 2], **AB}),
        ("     a   b/0  1.5  20/1  3.0  40", {"row": [0, 1], **AB}),
        (
            "city name   mass (g)/New York    4/Rome        5",
            {"city name": ["New York", "Rome"], "mass (g)": [4, 5]},
        ),
        ("annual income/12 500/34 000", {"annual income": [12500, 34000]}),
        ("price (EUR)/120 118/135 129", {"price (EUR)": [120118, 135129]}),
        ("body mass/70/68", {"body mass": [70, 68]}),
        (
            "site name,n/North 1,5/North 2,7",
            {"site name": ["North 1", "North 2"], "n": [5, 7]},
        ),
        # one decimal mark to a file
        ('picked,kg/4,71.5/"2,3",68.2/1,80.4', PICKED | {"kg": [71.5, 68.2, 80.4]}),
        ("picked;kg/4;70.5/2,3;68.2/1;80.4", PICKED),
        (
            'picked,kg/"1,2",70.5/"2,3",68.2/"1,3",80.4',
            {"picked": ["1,2", "2,3", "1,3"], **KG},
        ),
        ('id,x/1,4/2,"2,3"/3,1', {"id": [1, 2, 3], "x": [4, "2,3", 1]}),
        ('id,x/1,4/2,"7,5"/3,1', {"id": [1, 2, 3], "x": [4, 7.5, 1]}),
        ('y,x/"0,5",4/"1,5","2,3"/3,1', {"y": [0.5, 1.5, 3], "x": [4, 2.3, 1]}),
        ("x/1/#NULL!/2", {"x": [1, NAN, 2]}),
        ("x/1.234/2/3.456", {"x": [1.234, 2, 3.456]}),
        ("x/42%/7.5 %/NA", {"x": [42, 7.5, NAN]}),
        ("x/42%/0.5/0.25", {"x": ["42%", 0.5, 0.25]}),
        ("x/4.931,/1.871,/6.113", {"x": [4.931, 1.871, 6.113]}),
        # above the names
        ("Client,Acme/Batch,2291//sample,lead/A,0.41/B,0.38/C,0.52", LEAD),
        ("Batch;2291/Client;Acme/;/sample;lead/A;0,41/B;0,38/C;0,52", LEAD),
        ("Weights in March/kg/70.5/68.2/80.4", KG),
        ("Reaction times/RT (ms)/310/295", {"RT (ms)": [310, 295]}),
        ("sample,Na/A,140/B,138", {"sample": ["A", "B"], "Na": [140, 138]}),
        ("Weights, in March/kg/70,5/68,2/80,4", KG),
        (
            "region,2019,2020/North,4.1,4.6/South,3.2,3.9",
            {"region": ["North", "South"], **YEARS},
        ),
        ("Rain/2019,2020/4.1,4.6/3.2,3.9", YEARS),
        ("id,x/A,1//B,dead/C,3/D,4", {"id": [*"ABCD"], "x": [1, "dead", 3, 4]}),
        ('"","a"/"1","x"/"2","y"/"3","z"', {"row": [1, 2, 3], "a": [*"xyz"]}),
        (
            "Gain: 3/Rate: 100/By: JS/On: Monday//t,x/1,2/2,5",
            {"t": [1, 2], "x": [2, 5]},
        ),
        ("id,x/Ann,ND/Bob,3/Cy,4", {"id": ["Ann", "Bob", "Cy"], "x": ["ND", 3, 4]}),
        # below the data
        ("id,kg/A,70.5/B,68.2/C,80.4//Weighed before breakfast,", NAMED),
        (
            "id,a,b//P1,1987,1850/P2,2412,2500",
            {"id": ["P1", "P2"], "a": [1987, 2412], "b": [1850, 2500]},
        ),
        ("Rain, mm//2019,2020/4.1,4.6/3.2,3.9", YEARS),
        (
            "id,g,x/Ann,a,//Cy,b,lost/Di,b,3/Ed,b,5/Flo,b,4",
            {
                "id": ["Ann", "Cy", "Di", "Ed", "Flo"],
                "g": [*"abbbb"],
                "x": [NAN, "lost", 3, 5, 4],
            },
        ),
        (
            "id,x/Ann,yes/Ward: B,no/Ward: C,yes",
            {"id": ["Ann", "Ward: B", "Ward: C"], "x": ["yes", "no", "yes"]},
        ),
        ("id,kg/A,70.5/B,68.2/C,80.4//Two scales, both new, were used", NAMED),
        ("id,kg/A,70.5/B,68.2/C,80.4/* fasted/see the log", NAMED),
        ("kg/70.5/68.2/80.4/Source: clinic", KG),
        ("id,kg/A,70.5/B,68.2/C,", NAMED | {"kg": [70.5, 68.2, NAN]}),
        ("kg/70.5/68.2//80 kg", {"kg": [70.5, 68.2, "80 kg"]}),
        # notes
        (
            "id,kg,note/1,70.5/2,68.2,tired/3,80.4",
            {"id": [1, 2, 3], **KG, "note": [NAN, "tired", NAN]},
        ),
        (
            'kg,note/70.5,"a, b/c, d/e, f"/68.2,g/80.4,h',
            KG | {"note": ["a, b\nc, d\ne, f", "g", "h"]},
        ),
        (
            """feet,kg,note/5'9",70.5,"a, b"/6'1",68.2, "c,"/5'4",80.4,d""",
            {"feet": ["5'9\"", "6'1\"", "5'4\""], **KG, "note": ["a, b", "c,", "d"]},
        ),
        ('id,kg/A,70.5/\u00a0,\t/B,68.2/" ",""/C,80.4," "', NAMED),
        (
            "dose,x/None,1/-,-/low,3",
            {"dose": ["None", "-", "low"], "x": [1, NAN, 3]},
        ),
        ("ok,x/TRUE,1/,2/FALSE,3", {"ok": ["TRUE", NAN, "FALSE"], "x": [1, 2, 3]}),
    ],
)
def test_separator_and_header_are_inferred(read_lines, text, expected):
    table = read_lines(text).reset_index(drop=True)
    pd.testing.assert_frame_equal(
        table, pd.DataFrame(expected), check_dtype=False, check_exact=True
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('"pre,post"/"35,41"/"29,38"/"44,49"', "names one column, 'pre,post'"),
        ('"id;kg"/"1;70"/"2;68"', "names one column, 'id;kg'"),
        ("before after/120 118/135/142 140", "one column or 2"),
        ("a  b  c/1  2  3/4     6  /7  8  9", "Line 3 has 2 cells"),
        ("y,x,z/a,1,5,NA/b,2,5,NA", "in a column that has no name"),
        ('a,b,c/1,",70/2,",68/3,x,80', "Cannot read line 2"),
        ("mass (kg)/absent/70.5/68.2", "are data, set skiprows=0"),
        ("Reaction time/timeout/310/295", "are data, set skiprows=0"),
        ("Ann,1990,1995/Bob,1985,1999", "Line 1 starts rows of numbers"),
        ("id,mass/a,2291/b,2020/c,2100//id,lead/a,0.4/b,0.3", "set skiprows=5"),
        ("id,kg/A,70.5/B,68.2/Source: ONS, 2020", "skipfooter=1"),
    ],
)
def test_malformed_table_raises(read_lines, text, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        read_lines(text)


@pytest.mark.parametrize(
    ("text", "option", "expected"),
    [
        ("day count/1 234/2 345", {"sep": " "}, {"day": [1, 2], "count": [234, 345]}),
        ("day count/1 234/2 345", {"sep": "\t"}, {"day count": [1234, 2345]}),
        (
            "annual salary/120 118/135 129/250 300",
            {"sep": "\t"},
            {"annual salary": [120118, 135129, 250300]},
        ),
        ("a b/120 118/135 129", {"sep": " "}, {"a": [120, 135], "b": [118, 129]}),
        (
            "4.1 5.2/3.9 4.8/4.4 5.0",
            {"header": None},
            {0: [4.1, 3.9, 4.4], 1: [5.2, 4.8, 5]},
        ),
        (
            "Results/4.1 5.2/3.9 4.8",
            {"header": None, "skiprows": 1},
            {0: [4.1, 3.9], 1: [5.2, 4.8]},
        ),
        ("a,1.5/b,2.5", {"header": None}, {0: ["a", "b"], 1: [1.5, 2.5]}),
        (
            "S1,<0.5/S2,4/S3,7",
            {"header": None},
            {0: ["S1", "S2", "S3"], 1: ["<0.5", 4, 7]},
        ),
        ("7/9/4", {"header": None}, {0: [7, 9, 4]}),
        ("yes/no/yes", {"header": None}, {0: ["yes", "no", "yes"]}),
        ("id,x/,kg/a,4/b,7", {"skiprows": [1]}, {"id": ["a", "b"], "x": [4, 7]}),
        (
            "Trial//id,x/name,kg/a,4/b,7",
            {"skiprows": [3]},
            {"id": ["a", "b"], "x": [4, 7]},
        ),
        (
            'id,q/Who?,"How/many?"/{id},{q}/a,4/b,7',
            {"skiprows": [1, 2]},
            {"id": ["a", "b"], "q": [4, 7]},
        ),
        (
            "id,x/a,4/b,-999/c,7",
            {"na_values": {"x": [-999]}},
            {"id": [*"abc"], "x": [4, NAN, 7]},
        ),
        (
            "id,x/a,4/b,999/c,7",
            {"na_values": {"x": []}},
            {"id": [*"abc"], "x": [4, 999, 7]},
        ),
        ("x, cm/1,5/2,5", {"sep": ","}, {"x": [1, 2], "cm": [5, 5]}),
        ("x/987/1.234", {"decimal": "."}, {"x": [987, 1.234]}),
        ("x/987/1.234", {"decimal": ","}, {"x": [987, 1234]}),
        ("Heights/x/1/2", {"skiprows": 1}, {"x": [1, 2]}),
        ("10,20/1,2/3,4", {"skiprows": 0}, {"10": [1, 3], "20": [2, 4]}),
        (
            "Client,Acme/Batch,17//id,n/A,12/B,30",
            {"skiprows": 3},
            {"id": ["A", "B"], "n": [12, 30]},
        ),
        (
            "id,x/A,1/B,2//Avg,1.5/SD,0.71//",
            {"skipfooter": 3},
            {"id": ["A", "B"], "x": [1, 2]},
        ),
        ("id,x/A,1/Total,2", {"skipfooter": 0}, {"id": ["A", "Total"], "x": [1, 2]}),
    ],
)
def test_error_names_the_option_that_resolves_it(read_lines, text, option, expected):
    with pytest.raises(AmbiguousFileError) as refusal:
        read_lines(text)
    assert option in refusal.value.choices.values()
    for name, value in option.items():
        assert f"{name}={value!r}" in str(refusal.value).replace('"', "'")
    np.testing.assert_equal(read_lines(text, **option).to_dict("list"), expected)


def test_options_match_pandas(read):
    content = 'a "title\n\naño\tx  y\n1 2,5\t3\n4 5,5 6\nend 1 1\n\n'.encode("cp1252")
    options = dict(sep=r"\s+", decimal=",", encoding="cp1252", skiprows=2, skipfooter=2)
    table = read(content, **options)
    expected = pd.read_csv(io.BytesIO(content), engine="python", **options)
    assert table.to_dict("list") == expected.to_dict("list")
    assert table.index.tolist() == [4, 5]


@pytest.mark.parametrize(
    "option",
    [
        {"sep": "tab"},
        {"decimal": ";"},
        {"encoding": "excel"},
        {"skiprows": -1},
        {"skiprows": [1.5]},
        {"skipfooter": "1"},
        {"header": False},
        {"include_hidden": "yes"},
        {"na_values": {"y": 9}},
    ],
)
def test_invalid_option_error_names_the_option(read, option):
    with pytest.raises(ValueError, match=f"`{min(option)}`"):
        read("x\n1\n2", **option)


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        ("007", "007"),
        ("inf", "inf"),
        ("dead", "dead"),
        ("-", NAN),
        ("2,5", 2.5),
        ("1e-3", 0.001),
        ("0.000000000000000012345", 1.2345e-17),
        ("9007199254740993", "9007199254740993"),
    ],
)
def test_cell_parsing_is_independent_of_row_index(read, last, expected):
    table = read("g;x\n" + "a;1\n" * 12_000 + f"\n;\n b ;{last}")
    assert table.index[-1] == 12_004
    assert table.iloc[-1].tolist() == approx(["b", expected], abs=0, nan_ok=True)


@pytest.mark.parametrize(
    ("last", "message"), [("5", "1 cell"), ("5;6;7", "'7'"), ("5;1.234", "'1.234'")]
)
def test_malformed_row_after_the_head_raises(read, last, message):
    with pytest.raises(ValueError, match=f"Line 12002 has {message}"):
        read("y;x\n" + "1;2\n" * 12_000 + f"{last}\n1;2")


def test_ascii_table_borders_are_not_parsed_as_rows(read):
    rule = "+---+---+\n"
    table = read(rule + "| x | y |\n" + rule + "| 1 | 2 |\n" * 3000 + rule)
    assert table.to_dict("list") == {"x": [1] * 3000, "y": [2] * 3000}


def test_long_boolean_column_stays_text(read):
    table = read("ok,x\n" + "True,1\nFalse,2\n" * 6000)
    assert table["ok"].tolist() == ["True", "False"] * 6000


def test_distant_cell_or_oversized_file_uses_bounded_memory(read, make_xlsx):
    stray = make_xlsx(data=[["x"], [1], [2], *[[]] * 4996, {"XFD": 7}])
    for content, message in [
        (stray, "Line 5000 has"),
        (b"1,2\n" * 16_000_000, "limit"),
        (b"1 2\n" * 16_000_000, "limit"),
    ]:
        tracemalloc.start()
        with pytest.raises(ValueError, match=message):
            read(content)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 50_000_000


def test_a_named_encoding_decodes_strictly(read):
    with pytest.raises(ValueError, match="not in the `encoding` 'utf-8'"):
        read("año\n1\n2".encode("cp1252"), encoding="utf-8")


def test_a_method_suggests_skiprows_for_a_word_under_the_name(read_lines):
    text = "Trial//id,x/subject,grams/a,4/b,7"
    with pytest.raises(ValueError, match=re.escape("skiprows=[3]")):
        t_test(read_lines(text)["x"])
    assert t_test(read_lines(text, skiprows=[3])["x"]).estimate == 5.5


def test_headerless_decimal_commas_are_not_split_silently(read_lines):
    with pytest.raises(AmbiguousFileError, match="one column or 2"):
        read_lines("1,5/2,7/3,1", header=None)
    assert read_lines("1,5/2,7", header=None, decimal=",")[0].tolist() == [1.5, 2.7]
    assert read_lines("1,5/2,7", header=None, sep=",")[1].tolist() == [5, 7]


@pytest.mark.parametrize(
    "options",
    [
        {"skiprows": [1, 2]},
        {"skiprows": [1, 2, 5]},
        {"skiprows": range(3), "header": None, "sep": ","},
        {"header": 2},
        {"skiprows": [1, 2], "na_values": [7, "lost"]},
        {"skiprows": [1, 2], "na_values": {"b": "7"}},
    ],
)
def test_rows_and_missing_values_are_selected_as_in_pandas(read, options):
    text = 'a,b\n"first\nvalue",second\nkg,cm\n1,7\n\n7,4\n3,9\n'
    expected = pd.read_csv(io.StringIO(text), **options)
    actual = read(text, **options).reset_index(drop=True)
    pd.testing.assert_frame_equal(actual, expected, check_column_type=False)


@pytest.mark.parametrize(
    "text",
    [
        "x/4.1/-999/5.2",
        "x/4,1/-9999,0/5,2",
        "x/310/999/455/289",
        "x/3/5/99/1",
        "x/52000/-999/18000/0",
        "x/4/999/-999/lost/5",
    ],
)
def test_missing_value_code_raises_until_na_values_is_set(read_lines, text):
    with pytest.raises(AmbiguousFileError, match="far from all its other") as refusal:
        read_lines(text)
    as_missing, _ = refusal.value.choices.values()
    assert read_lines(text, **as_missing)["x"].isna().sum() == len(
        re.findall("9{2,}", text)
    )
    assert read_lines(text, na_values=[])["x"].notna().all()


@pytest.mark.parametrize("text", ["x/310/999/850", "x/72/99/85", "x/-700/-999/150"])
def test_nines_within_the_data_range_are_not_missing(read_lines, text):
    assert read_lines(text)["x"].notna().all()


def test_na_values_for_one_code_does_not_suppress_another(read_lines):
    with pytest.raises(AmbiguousFileError, match="'y' has 999") as refusal:
        read_lines("x,y/4,7/-1,6/5,999", na_values=-1)
    as_missing, _ = refusal.value.choices.values()
    assert read_lines("x,y/4,7/-1,6/5,999", **as_missing).count().tolist() == [2, 2]
