"""booktools grade, on a small invented book and files as platforms deliver them."""

import csv
import json
import re
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from booktools.config import ROOT
from booktools.grading.command import grade_directory
from booktools.grading.gradebook import escape_formulas
from booktools.grading.report import format_key
from booktools.questions import Item, Outline
from companion.teaching.answers import make_box
from companion.teaching.quizzes import make_question

BOX = make_box("Standard error", 3 / 10**0.5, mistakes={"That is the SD.": 3})
QUESTION = make_question("q-1", "Which shrinks?", {"SE": "Yes.", "SD": "It settles."})
OUTLINES = {
    "01-first": Outline(
        "1. First",
        [
            Item("q-1", "Question 1.1", "", False, {"q-1": QUESTION}),
            Item("ex-se", "Exercise 1.1", "How precise?", True, {"ex-se": BOX}),
            Item("ex-why", "Exercise 1.2", "Why?", True),
        ],
    ),
    "02-second": Outline(
        "2. Second",
        [Item("ex-n", "Exercise 2.1", "", True, {"ex-n": make_box("n", 9)})],
    ),
    "review-1": Outline(
        "Review 1", [Item("ex-r", "Exercise 1", "", True, {"ex-r": make_box("r", 4)})]
    ),
}
MARKUP = '</pre><img src=x onerror="alert(1)"> & {{ 7 * 7 }}'


def serialize_work(**fields):
    work = {"format": "inference-from-one-sample/work", "version": 2}
    work |= {"code": {}, "answers": {}, "quizzes": {}, "solved": {}}
    return json.dumps(work | fields)


def read_outputs(directory):
    with (directory / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    report = (directory / "report.html").read_text("utf8")
    return rows, BeautifulSoup(report, "html.parser")


@pytest.fixture
def grade(tmp_path):
    """Write files, grade them, and return the gradebook's rows and the report."""

    def grade_files(files, selection=None):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            is_text = isinstance(content, str)
            (tmp_path / name).write_bytes(content.encode() if is_text else content)
        grade_directory(tmp_path, tmp_path / "grades", OUTLINES, selection)
        return read_outputs(tmp_path / "grades")

    return grade_files


def list_file_issues(report):
    return [" ".join(item.text.split()) for item in report.select("#files + ul > li")]


def test_gradebook_has_a_score_for_each_label(grade, tmp_path):
    ticks = {"ex-se": "yes", "ex-n": "yes"}
    grade(
        {
            "b.json": serialize_work(
                name="Student Ä", answers={"ex-se": "0,95"}, quizzes={"q-1": "0"}
            ),
            "a.json": serialize_work(
                name="Student B", answers={"ex-se": "3"}, solved=ticks
            ),
        }
    )
    header, *rows = (tmp_path / "grades/gradebook.csv").read_bytes().split(b"\r\n")
    assert header == b"\xef\xbb\xbfname,file,total,out of,q-1,ex-se,ex-n,ex-r,notes"
    assert sorted(row.decode() for row in rows if row) == [
        "Student B,a.json,0,4,0,0,0,0,",
        "Student Ä,b.json,2,4,1,1,0,0,",
    ]


@pytest.mark.parametrize(
    ("answers", "drafts", "expected"),
    [
        ({}, {"ex-se": " 0.95 "}, "1"),
        ({"ex-se": "3"}, {"ex-se": "0.95"}, "1"),
        ({"ex-se": "0.95"}, {"ex-se": "3"}, "0"),
        ({"ex-se": "0.95"}, {"ex-se": ""}, "1"),
        ({"ex-se": "0.9"}, {}, "0"),
    ],
)
def test_last_typed_answer_is_marked(grade, answers, drafts, expected):
    (row,), _ = grade({"a.json": serialize_work(answers=answers, drafts=drafts)})
    assert row["ex-se"] == expected


def test_renamed_nested_and_reencoded_files_are_marked(grade):
    def serialize(answer):
        return serialize_work(answers={"ex-n": answer}, writing={"ex-why": "é"})

    files = {
        "Student A_17_assignsubmission_file/one-sample-work.json": serialize("9"),
        "bom.json.txt": serialize("9.0").encode("utf-8-sig"),
        "no-extension": serialize("9.00").encode("utf-16"),
        "__MACOSX/._bom.json.txt": b"\0\5\26\7",
    }
    grade(files)
    rows, report = grade({})  # again, with the outputs inside the directory
    assert [(row["name"], row["total"]) for row in rows] == [
        ("bom.json.txt", "1"),
        ("no-extension", "1"),
        ("Student A_17_assignsubmission_file/one-sample-work", "1"),
    ]
    assert list_file_issues(report) == []


def test_invalid_files_are_listed_and_skipped(grade, capsys):
    cases = {
        "cut.txt": (serialize_work()[:70], "is damaged"),
        "empty.json": ("", "is damaged"),
        "deep.json": ("[" * 1_000_000, "is damaged"),
        "number.json": (serialize_work(answers={"ex-n": 9}), "is damaged"),
        "name.json": (serialize_work(name=None), "is damaged"),
        "newer.json": (serialize_work(version=3), "was saved by a newer edition"),
        "large.json": (serialize_work(name="x" * 5_000_000), "is over 5 MB"),
        "list.json": ("[]", "is not a file of work"),
        "essay.pdf": (b"%PDF-1.7\xff", "is not a file of work"),
        "all.zip": (b"PK\3\4", "is a zip archive"),
    }
    files = {name: content for name, (content, _) in cases.items()}
    rows, report = grade(files | {"valid.json": serialize_work()})
    assert [row["name"] for row in rows] == ["valid"]
    printed, listed = capsys.readouterr().out, "\n".join(list_file_issues(report))
    for name, (_, reason) in cases.items():
        assert f"{name} {reason}" in printed
        assert f"{name} {reason}" in listed


def test_only_an_exact_duplicate_has_no_row(grade):
    answers = {"ex-n": "9"}
    rows, report = grade(
        {
            "1.json": serialize_work(name="Student A", answers=answers),
            "2.json": serialize_work(name=" student  a", answers=answers),
            "3.json": serialize_work(name="Student A", answers={"ex-n": "8"}),
            "4.json": serialize_work(name="Student B", answers=answers),
        }
    )
    assert {row["file"]: row["notes"] for row in rows} == {
        "1.json": "has the same student's name as 3.json; has the same work as 4.json",
        "3.json": "has the same student's name as 1.json",
        "4.json": "has the same work as 1.json",
    }
    assert list_file_issues(report)[0].startswith("2.json is a duplicate of 1.json")


def test_student_text_is_neither_markup_nor_formula_nor_run(grade, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')\n{MARKUP}"
    work = serialize_work(
        name=f"=1+1 {MARKUP}\ud800",
        answers={"ex-se": MARKUP, MARKUP: "an unknown label"},
        quizzes={"q-1": MARKUP},
        code={"ex-se": code},
        writing={"ex-why": MARKUP},
    )
    (row,), report = grade({"@sum.json": work})
    assert (row["name"], row["file"]) == (f"'=1+1 {MARKUP}?", "'@sum.json")
    assert not report.select("img, script, link")
    section = report.select_one("#student-1")
    assert (section.pre.text.strip(), section.blockquote.text) == (code, MARKUP)
    assert "an unknown label" in section.details.text
    assert not (tmp_path / "ran").exists()


@settings(derandomize=True, deadline=None)
@given(st.text("=+-@ \t\r\n;,a"))
def test_no_cell_starts_a_formula(text):
    escaped = escape_formulas(text)
    assert escaped.replace("'", "") == text
    assert not any(
        cell.lstrip().startswith(tuple("=+-@")) for cell in escaped.split(";")
    )


@pytest.mark.parametrize(
    ("key", "options", "expected"),
    [
        (0.80498, {}, "0.80"),
        (-2.5706, {}, "-2.57"),
        (0.851, {"within": 0.02}, "0.84 to 0.87"),
    ],
)
def test_report_rounds_the_key_once(key, options, expected):
    assert format_key(make_box("x", key, **options)) == expected


def test_mistakes_are_grouped_by_diagnosis(grade):
    entries = [("3", "1"), ("3.00", "1"), ("3", "0"), ("0.95", "0"), ("7", "0")]
    _, report = grade(
        {
            f"{index}.json": serialize_work(
                answers={"ex-se": answer}, quizzes={"q-1": choice}
            )
            for index, (answer, choice) in enumerate(entries)
        }
    )
    rows = report.select("#mistakes + table > tr")
    assert [
        (row.a.text, row("small")[-1].text, row("td")[-1].text) for row in rows
    ] == [
        ("Exercise 1.1", "That is the SD.", "3 of 5"),
        ("Question 1.1", "It settles.", "2 of 5"),
        ("Exercise 1.1", "Not a mistake that the book names.", "1 of 5"),
    ]


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        ("2", ["ex-n"]),
        ("1-2", ["q-1", "ex-se", "ex-n"]),
        ("Review-1, 2", ["ex-n", "ex-r"]),
    ],
)
def test_chapters_restrict_the_columns(grade, selection, expected):
    (row,), _ = grade({"a.json": serialize_work(answers={"ex-n": "9"})}, selection)
    assert list(row)[4:-1] == expected
    assert (row["total"], row["out of"]) == ("1", str(len(expected)))


@pytest.mark.parametrize("selection", ["", "0", "5-2", "99", "review-9"])
def test_invalid_chapters_raise(grade, selection):
    with pytest.raises(ValueError, match=r"--chapters must .* review-1\."):
        grade({"a.json": serialize_work()}, selection)


def test_directory_without_work_raises_and_writes_nothing(grade, tmp_path):
    with pytest.raises(ValueError, match="no file of saved work"):
        grade({"notes.txt": "Week 1"})
    assert not (tmp_path / "grades").exists()


def test_command_reports_missing_directory_without_traceback(tmp_path):
    command = [sys.executable, "-m", "booktools", "grade", tmp_path / "work.zip"]
    process = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert process.returncode == 1
    assert re.fullmatch(r".*work\.zip is not a directory\. .*\n", process.stderr)


def test_command_marks_version_1_against_the_book(tmp_path):
    (tmp_path / "old.json").write_bytes(
        (ROOT / "tests/site/work-version-1.json").read_bytes()
    )
    command = [sys.executable, "-m", "booktools", "grade", tmp_path]
    subprocess.run([*command, "--output-directory", tmp_path], cwd=ROOT, check=True)
    (row,), report = read_outputs(tmp_path)
    # d = 4.2 / sqrt(400) = 0.21, and the file's 28.1 is not the lower limit, 24.2.
    scores = [row[label] for label in ("ex-d-from-t", "ex-ninety-nine", "q-uphill-4")]
    assert (row["name"], row["total"], scores) == ("old", "2", ["1", "0", "1"])
    assert "<b>a cell that the book no longer has</b>" in report.text


def test_grading_again_keeps_the_edited_gradebook(grade, tmp_path):
    grade({"1.json": serialize_work(answers={"ex-n": "9"})})
    (tmp_path / "grades" / "gradebook.csv").write_text("Marks for writing")
    rows, _ = grade({})
    assert [row["ex-n"] for row in rows] == ["1"]
    backup = tmp_path / "grades" / "gradebook.old-1.csv"
    assert backup.read_text() == "Marks for writing"


def test_earlier_file_of_a_student_is_noted_and_not_counted_as_a_mistake(grade):
    files = {
        f"{file}.json": serialize_work(name="A", saved=saved, answers={"ex-n": answer})
        for file, saved, answer in [
            ("final", "2027-01-08T09:00:00.000Z", "8"),
            ("work", "2027-01-09T09:00:00.000Z", "9"),
        ]
    }
    rows, report = grade(files)
    assert ["saved before work.json" in row["notes"] for row in rows] == [True, False]
    assert "No answer is wrong." in report.text


def test_unreadable_answer_is_noted_in_gradebook(grade):
    (row,), _ = grade({"1.json": serialize_work(answers={"ex-n": "about nine"})})
    assert row["notes"] == "has an answer to ex-n that is not a number"


def test_skipped_duplicate_keeps_its_time_of_saving(grade):
    files = {
        f"{day}.json": serialize_work(
            name="A", saved=f"2027-01-0{day}T09:00:00.000Z", answers={"ex-n": answer}
        )
        for day, answer in [(1, "9"), (2, "8"), (3, "9")]
    }
    rows, _ = grade(files)
    assert ["saved before" in row["notes"] for row in rows] == [False, True]
