import csv
import re
from functools import partial

import numpy as np
import pandas as pd
import pytest

from companion.reading.errors import AmbiguousFileError

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    "foot",
    [
        "Avg,73.0,70.9",
        "SD,5.3,4.1/Mean,73.0,70.9",
        "Mean (s),73.025,70.9",
        "Summe,292.1,283.6",
        "Écart-type,5.29,4.15",
        "n,4,4",
        "Min,68.2,66.9/Max,80.4,76.5",
        ",292.1,283.6",
        ",Total,283.6",
        "/Promedio,73,",
    ],
)
def test_a_summary_row_is_refused_in_text_and_in_a_sheet(read, make_xlsx, foot):
    text = f"id,a,b/S1,70.5,68.8/S2,68.2,66.9/S3,80.4,76.5/S4,73,71.4/{foot}"
    text = text.replace("/", "\n")
    line = 7 if foot[0] == "/" else 6
    for content in text, make_xlsx(data=csv.reader(text.split("\n"))):
        with pytest.raises(ValueError, match=f"Line {line} looks like a summary"):
            read(content)


@pytest.mark.parametrize(
    "text",
    [
        "kg/70.5/68.2/80.4/219.1",
        "kg/70.5/68.2/80.4/73.03",
        "id,kg/Ann,70.5/Bob,68.2/Cy,80.4/Итого,219.1",
    ],
)
def test_summary_row_is_detected_from_its_values(read_lines, text):
    with pytest.raises(ValueError, match="Line 5 looks like a summary"):
        read_lines(text)


SIX = "id,a,b/S1,120,118/S2,135,129/S3,142,140/S4,128,121/S5,150,149/S6,131,125"


@pytest.mark.parametrize(
    "foot",
    [
        "Varianz,112.3,142.3",
        "Standard error,4.3,4.9",
        "Range,30,31",
        "Highest,150,149/Lowest,120,118/Average,134.3,130.3",
        "CV%,7.9,9.2",
        "Mediana,133,127",
        "/95% CI,11.1,12.5",
        "/p-value,0.0127,",
        "/,t,3.7/,df,5/,p,0.013",
        "/Temperature,21.5,/Humidity,40,",
        "/Data from the survey of, 2019,",
    ],
)
def test_footer_with_statistics_or_metadata_raises(read_lines, foot):
    line = 9 if foot[0] == "/" else 8
    with pytest.raises(ValueError, match=f"Line {line}.* summary"):
        read_lines(f"{SIX}/{foot}")


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ("A1,70/A2,68/A3,81/Total,219//B1,60/B2,64/B3,67/Total,191", 5),
        ("Ann,70/Bob,68/Cy,81/Mean,73/Dee,60/Eve,64/Flo,68/Mean,64", 5),
        ("A1,70/A2,68/A3,81/Summe,219" + "/B1,60/B2,64/B3,67" * 4, 5),
        ("A1,70/A2,68/A3,80/,72.67" + "/B1,60/B2,64/B3,67" * 4, 5),
        ("Mean,73/A1,70/A2,68/A3,81", 2),
        ("Mean,73/SD,7//1,70/2,68/3,81", 2),
        ("Ann,70/Bob,68/Cy,81/Girls total,219//Dee,60/Eve,64/Flo,68/Gus,61", 5),
        ("1,70/2,68/3,81/Mean A,73/4,60/5,64/6,68/7,61", 5),
    ],
)
def test_summary_row_before_the_last_row_raises(read_lines, rows, line):
    with pytest.raises(ValueError, match=f"Line {line} looks like a .* skiprows"):
        read_lines(text := f"id,kg/{rows}")
    assert len(read_lines(text, skipfooter=0)) == len(re.findall("/[^/]", text))


def test_a_subtotal_may_be_named_in_another_column_but_a_category_is_data(read_lines):
    with pytest.raises(ValueError, match="Line 5 looks like a summary"):
        read_lines("g,id,x/A,1,72/A,2,85/A,3,64/A,Total,221/B,4,60/B,5,71/B,6,66")
    scales = "id,scale,x/1,a,3/1,b,4/1,Total,7/2,a,5/2,b,1/2,Total,6"
    assert len(read_lines(scales)) == 6


@pytest.mark.parametrize(
    ("rest", "n"),
    [
        ("/B1,110,111/B2,126,120", 8),
        ("/low,110,111/low,126,120/high,111,102/high,117,119", 10),
        ("Control,110,111", 7),
        ("S7 (dropped out),,", 7),
        ("Mary Jane Smith,,", 7),
        ("Mary van der Berg,,/Dee,,", 8),
        ("/Tap water,<0.1,<0.1/Bottled water,<0.1,ND", 8),
        ("N=50,110,111/N=100,126,120", 8),
        ("*S7,110,111/S8,126,120", 8),
        ("/N=6,,", 6),
        ("¹ fasted,,", 6),
    ],
)
def test_trailing_subjects_are_kept_and_footnotes_dropped(read_lines, rest, n):
    assert len(read_lines(f"{SIX}/{rest}")) == n


def test_summary_row_with_zero_mean_is_detected(read_lines):
    with pytest.raises(ValueError, match="Line 5 looks like a summary"):
        read_lines("name,change/Ann,-1.7/Bob,1.2/Cy,0.5/,0")


def test_total_of_ratings_is_detected_under_any_label(read_lines):
    with pytest.raises(ValueError, match="Line 6 looks like a summary"):
        read_lines("name,rating/Ann,3/Bob,4/Cy,5/Dee,2/Summe,14")


STATISTICS = {
    "Summe": np.sum,
    "Promedio": np.mean,
    "Écart-type": partial(np.std, ddof=1),
    "Anzahl": np.size,
}


@pytest.mark.parametrize("label", STATISTICS)
@pytest.mark.parametrize(
    "ids",
    [
        [*range(1, 9)],
        [*"ABCDEFGH"],
        [f"rat {i}" for i in range(5, 13)],
        ["treated", "control"] * 4,
    ],
)
def test_summary_of_simulated_ratings_is_detected(read, ids, label):
    rng = np.random.default_rng(2)
    for _ in range(5):
        ratings = rng.integers(1, 6, 8)
        text = pd.Series(ratings, ids, name="x").to_csv(index_label="id")
        value = round(STATISTICS[label](ratings), 1)
        for foot in f"{label},{value}", f",{value}", f"\n{label},{value}":
            with pytest.raises(ValueError, match="looks like a summary"):
                read(text + foot)


@pytest.mark.parametrize(
    "text",
    [
        "kg/70.5/68.2/80.4/73.1/4",  # a count, far from the data
        "name,x/Ann,3/Bob,4/Cy,5/Min,3/Max,5",
        "name,x/Ann,3/Bob,4/Cy,5/Mean (s),4",
    ],
)
def test_summary_row_resembling_data_raises(read_lines, text):
    with pytest.raises(ValueError, match="looks like a summary"):
        read_lines(text)


@pytest.mark.parametrize(
    "text",
    [
        "name,x/Ann,3/Bob,4/Cy,5/Max,5",
        "id,x/S1,2/S2,0/S3,6/S7b,3",
        "x,y/0,0/0.3141593,-0.2718282/-0.1414214,0.1732051/0.0577216,0.161803",
        "state,x/NY,1/CA,2/TX,3/SD,1/UT,2",
        "id,x/S1,3/S2,4/S3,5//S4,4/S5,2",
        "x,y/3,3/5,4/4,5/NA,4",
        "name,x/Gus,4/Raj,1/Uma,4//Ann,3/Ben,5/Cy,4",
        "id,x,note/001,3,/002,4,/003,5,/004,4,tired/005,2,",
        "id,x/e4d88d,3/9b982b,5/cb982b,4/588525,4",
        "quality,x/good,5/average,3/poor,2/good,4",
        "quality,x/average,2/good,5/poor,1/good,4",
        "id,x,note/1,3,/2,4,/3,5,/4,4,tired",
    ],
)
def test_rating_equal_to_a_statistic_is_kept(read_lines, text):
    assert len(read_lines(text)) == len(re.findall("/[^/]", text))


def test_wide_table_has_no_false_summary_row(read):
    rng = np.random.default_rng(3)
    for width in range(15, 25):
        table = pd.DataFrame(rng.normal(70, 9, (8, width)).round(2)).add_prefix("x")
        assert read(table.to_csv(index=False)).shape == (8, width)


def test_simulated_ratings_and_counts_are_not_taken_for_summaries(read):
    rng = np.random.default_rng(1)
    for _ in range(300):
        shape = rng.integers(3, 13), rng.integers(1, 4)
        ratings, counts = rng.integers(1, 6, shape), rng.poisson(2, shape)
        table = pd.DataFrame([ratings, counts][rng.integers(2)]).add_prefix("x")
        table.index = [f"S{i}" for i in range(shape[0])]
        assert len(read(table.to_csv(index=rng.random() < 0.5))) == shape[0]


@pytest.mark.parametrize("between", ["", "\n"])
def test_second_group_of_simulated_ratings_has_no_false_summary(read, between):
    rng = np.random.default_rng(4)
    for n in rng.integers(3, 9, 100):
        groups = (
            "".join(f"{name}{i},{x}\n" for i, x in enumerate(rng.integers(1, 6, n)))
            for name in "AB"
        )
        assert len(read("id,x\n" + between.join(groups))) == 2 * n


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("height/172/168/181/175/169/177/173.6666667/4.966554809/6", range(2, 8)),
        ("name,cm/Anna,175/Ben,175/Carl,159/Dora,179/SD,9", range(2, 6)),
        ("id,a,b/Ann,3.1,4.4/Bob,2.9,3.8/Cy,3.5,4.1/t-test,,0.0201", range(2, 5)),
        ("region,x/EU,210/AT,50/BE,40/DE,70/FR,30/IT,20", range(3, 8)),
        ("region,x/AT,51/BE,42/DE,77/EU,223/FR,30/IT,23", [2, 3, 4, 6, 7]),
        ("id,x/A1,70/A2,68/A3,81/Total,219/B1,60/B2,64/Total,124", [2, 3, 4, 6, 7]),
    ],
)
def test_the_suggested_option_leaves_exactly_the_data(read_lines, text, lines):
    with pytest.raises(AmbiguousFileError, match="looks like a summary") as refusal:
        read_lines(text)
    keep, leave_out = refusal.value.choices.values()
    assert read_lines(text, **leave_out).index.tolist() == list(lines)
    assert len(read_lines(text, **keep)) == text.count("/")


def test_total_in_middle_rows_is_detected_by_label(read):
    with pytest.raises(AmbiguousFileError, match="Line 302 looks like a summary"):
        read("id,x\n" + "a,1\nb,2\n" * 150 + "Total,450\n" + "c,1\nd,2\n" * 150)


def count_refusals(read, texts):
    refusal_count = 0
    for text in texts:
        try:
            read(text)
        except AmbiguousFileError:
            refusal_count += 1
    return refusal_count


def simulate_columns(count):
    rng = np.random.default_rng(5)
    for _ in range(count):
        yield rng.lognormal(4, rng.choice([0.1, 0.5]), rng.integers(5, 20)).round(1)


def test_simulated_totals_and_blocks_are_refused_and_their_data_are_not(read):
    def write(*values):
        return "x\n" + "\n".join(f"{value:.10g}" for value in values)

    columns = list(simulate_columns(100))
    assert count_refusals(read, (write(*x) for x in columns)) == 0
    assert count_refusals(read, (write(*x, x.sum()) for x in columns)) >= 99
    blocks = (write(*x, x.mean(), x.std(ddof=1), x.size) for x in columns)
    assert count_refusals(read, blocks) >= 99


def test_unusual_last_label_has_low_false_positive_rate(read):
    def write(values):
        labels = [*(f"S{i}" for i in range(1, len(values))), "Control"]
        return pd.Series(values, labels, name="x").to_csv(index_label="id")

    assert count_refusals(read, map(write, simulate_columns(200))) < 4
