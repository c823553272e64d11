"""Read the banks back by the paths and rules of their importers.

Moodle's are in question/format/xml/format.php and question/type/numerical/question.php.
QTI 1.2 marks a number with the conditions ``vargte`` and ``varlte``.
"""

import io
import re
import zipfile
from xml.etree.ElementTree import fromstring

import pytest
from bs4 import BeautifulSoup

from booktools.export.moodle import render_moodle_xml
from booktools.export.qti import render_qti_zip
from booktools.export.question_banks import export_questions
from booktools.problem_sets.selection import CHAPTERS
from problems import GENERATORS

# The index of a numeric problem in `bank`, a response, and whether it is right.
RESPONSES = [
    (0, -1.23, True),
    (0, -1.2346, True),
    (0, -1.24, True),
    (0, -1.22, False),
    (0, -1.25, False),
    (0, 1.23, False),
    (1, 0.00003, True),
    (1, 0.00005, False),
    (1, 0, False),
    (2, 95.4, True),
    (2, 95.6, False),
    (2, 0.954, False),
    (3, 0, True),
    (3, 0.4, False),
]


def parse_html(html):
    return BeautifulSoup(html, "html.parser")


def read_qti_assessment(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    manifest = fromstring(archive.read("imsmanifest.xml"))
    path = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href")
    return fromstring(archive.read(path))


def find_moodle_answer(question, response):
    for answer in question.findall("answer"):
        value = float(answer.findtext("text"))
        tolerance = float(answer.findtext("tolerance")) + 1e-14 * max(1, abs(value))
        if value - tolerance <= response <= value + tolerance:
            return answer
    return None


def assert_statement_is_intact(html):
    statement = parse_html(html)
    assert statement.p.text == "A costs $5 & B $7; is p < 0.05 ]]> a*b?"
    assert statement.pre.text == "mean    \\1\n  t     2\n"
    assert [cell.text for cell in statement("td")] == ["1", "2"]


@pytest.fixture(scope="module")
def moodle(bank):
    return fromstring(render_moodle_xml("Book", bank))


@pytest.fixture(scope="module")
def qti(bank):
    return read_qti_assessment(render_qti_zip("Book", bank))


@pytest.mark.parametrize(("index", "response", "expected"), RESPONSES)
def test_moodle_marks_numeric_response(moodle, index, response, expected):
    question = moodle.findall("question[@type='numerical']")[index]
    answer = find_moodle_answer(question, response)
    assert (answer is not None and answer.get("fraction") == "100") == expected


def test_moodle_diagnoses_mistake_for_no_credit(moodle):
    answer = find_moodle_answer(moodle.find("question[@type='numerical']"), 3.9)
    assert answer.get("fraction") == "0"
    assert parse_html(answer.findtext("feedback/text")).text == "SD < SE & so on."


def test_moodle_category_precedes_its_questions(moodle):
    types = [question.get("type") for question in moodle]
    assert types == ["category", *["numerical"] * 4, "category", "multichoice"]
    names = re.split(r"(?<!/)/(?!/)", moodle[0].findtext("category/text"))
    assert names == ["$course$", "top", "Book", "Chapter 03", 'Limits & "p//q"']


def test_moodle_choice_keeps_text_key_and_feedback(moodle):
    question = moodle.find("question[@type='multichoice']")
    assert_statement_is_intact(question.findtext("questiontext/text"))
    actual = [
        (
            answer.get("fraction"),
            parse_html(answer.findtext("text")).text,
            parse_html(answer.findtext("feedback/text")).text,
        )
        for answer in question.findall("answer")
    ]
    assert actual == [
        ("0", "1. No", "% of <b> is text."),
        ("100", "μ > 0", "Since √n & σ agree."),
        ("0", "GROUP", "... no."),
    ]
    assert question.findtext("generalfeedback/text") == "<p>= 5</p>"
    assert question.findtext("hint/text") == "<p>Compare.</p>"


@pytest.mark.parametrize(("index", "response", "expected"), RESPONSES)
def test_qti_marks_numeric_response(qti, index, response, expected):
    item = qti.findall(".//{*}item")[index]
    low, high = (item.findtext(f".//{{*}}{tag}") for tag in ("vargte", "varlte"))
    assert item.find(".//{*}varequal") is None
    assert (float(low) <= response <= float(high)) == expected


def test_qti_group_picks_one_variant(qti):
    actual = [
        (
            group.get("title"),
            group.findtext(".//{*}selection_number"),
            len(group.findall("{*}item")),
        )
        for group in qti.findall(".//{*}section/{*}section")
    ]
    assert actual == [
        ('Chapter 3: Limits & "p/q"', "1", 4),
        ("Chapter 3: Choice", "1", 1),
    ]


def test_qti_keeps_text_key_and_feedback(qti):
    numeric, *_, choice = qti.findall(".//{*}item")
    feedback = "{*}itemfeedback[@ident='general_incorrect_fb']//{*}mattext"
    mistakes = parse_html(numeric.findtext(feedback))
    assert mistakes.li.text == "If you got 3.90: SD < SE & so on."
    assert_statement_is_intact(choice.findtext("{*}presentation//{*}mattext"))
    key = choice.findtext(".//{*}respcondition[{*}setvar]//{*}varequal")
    option = choice.findtext(f".//{{*}}response_label[@ident='{key}']//{{*}}mattext")
    assert parse_html(option).text == "μ > 0"


def test_export_has_every_generator_and_overwrites_nothing(tmp_path):
    options = {"variant_count": 2, "chapters": CHAPTERS}
    export_questions(tmp_path, seed="a", **options)
    contents = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert len(fromstring(contents["moodle.xml"])) == 3 * len(GENERATORS)
    items = read_qti_assessment(contents["qti.zip"]).findall(".//{*}item")
    assert len(items) == 2 * len(GENERATORS)
    with pytest.raises(ValueError, match=r"moodle\.xml already exists"):
        export_questions(tmp_path, seed="b", **options)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == contents
