"""Saved work of version 1 finds its exercises, questions and options in the book."""

import json

import pytest

from booktools.config import ROOT
from booktools.grading.work_files import (
    load_migration_table,
    migrate_quizzes,
    read_work,
)
from booktools.questions import load_outlines

COMPLETE_FILE = ROOT / "tests" / "site" / "work-version-1-complete.json"


@pytest.fixture(scope="module")
def items():
    outlines = load_outlines().values()
    return [item for outline in outlines for item in outline.items]


@pytest.fixture(scope="module")
def prompts(items):
    return {label: prompt for item in items for label, prompt in item.prompts.items()}


def test_labels_are_unique_and_questions_have_ids(items):
    labels = [item.label for item in items]
    assert len(set(labels)) == len(labels)
    assert [label for label in labels if " " in label] == []


def test_table_names_only_existing_questions_and_options(prompts):
    table = load_migration_table()
    assert table
    for text, entry in table.items():
        assert entry["id"] in prompts, text
        option_ids = {option.id for option in prompts[entry["id"]].options}
        assert set(entry["options"].values()) <= option_ids, text
        # The table is in both editions, and source order would give the key away.
        assert list(entry["options"]) == sorted(entry["options"])


def test_complete_file_has_each_entry_at_its_question(items, prompts):
    original = json.loads(COMPLETE_FILE.read_text("utf8"))
    work = read_work(COMPLETE_FILE).work
    assert (work.answers, work.code) == (original["answers"], original["code"])
    assert work.answers.keys() <= prompts.keys()
    assert {*work.code, *original["solved"]} <= {item.label for item in items}
    chosen = [
        option
        for label, option_id in work.quizzes.items()
        for option in prompts[label].options
        if option.id == option_id
    ]
    assert len(chosen) == len(original["quizzes"])
    # Counted from the pages of the last edition that used version 1.
    assert sum(option.is_correct for option in chosen) == 45


def test_entry_that_cannot_be_migrated_is_kept():
    text, entry = next(iter(load_migration_table().items()))
    option_text = next(iter(entry["options"]))
    for quizzes in [
        {"A deleted question?": option_text},
        {text: "A deleted option"},
        {text: option_text, entry["id"]: "a later choice"},
    ]:
        assert migrate_quizzes(quizzes) == quizzes
