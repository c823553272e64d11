"""make-exam: the papers' problems, and the printed files."""

import re

import pytest
from pypdf import PdfReader

from booktools.config import ROOT
from booktools.export.exam import format_accepted_range, generate_papers, make_exam
from booktools.problem_sets.selection import generate_distinct_variants
from problems import PUBLIC_SEED, NumericProblem
from tests.support.site import BOOKTOOLS, run_command

CHAPTERS = [3, 4, 5]


def list_statements(paper):
    return [problem.statement for _, problem in paper]


def read_pages(path):
    return [page.extract_text() for page in PdfReader(path).pages]


def test_versions_share_generators_but_no_statement():
    first, second = generate_papers("autumn", 2, CHAPTERS, 6)
    assert [generator for generator, _ in first] == [g for g, _ in second]
    assert len({*list_statements(first), *list_statements(second)}) == 12


def test_more_versions_leave_earlier_ones_unchanged():
    assert (
        generate_papers("autumn", 3, CHAPTERS, 6)[:2]
        == generate_papers("autumn", 2, CHAPTERS, 6)
        != generate_papers("spring", 2, CHAPTERS, 6)
    )


@pytest.mark.parametrize("seed", ["autumn", PUBLIC_SEED])
def test_exam_has_no_public_variant(seed):
    (paper,) = generate_papers(seed, 1, [3], None)
    for generator, problem in paper:
        public = generate_distinct_variants(generator, PUBLIC_SEED, 100).values()
        assert problem.statement not in {each.statement for each in public}


def test_too_many_questions_are_refused():
    with pytest.raises(ValueError, match=r"--questions must be at most \d+.* got 99"):
        generate_papers("autumn", 1, [3], 99)


@pytest.mark.parametrize(
    ("key", "decimals", "expected"),
    [(1.2345, 2, "1.23 to 1.24"), (-0.5, 1, "-0.6 to -0.4"), (7, 0, "")],
)
def test_accepted_range_has_the_requested_decimals(key, decimals, expected):
    texts = dict.fromkeys(["statement", "label", "hint", "solution"], "Text")
    problem = NumericProblem(key=key, decimals=decimals, mistakes={}, **texts)
    assert format_accepted_range(problem) == expected


def test_missing_site_is_reported(monkeypatch, tmp_path):
    monkeypatch.setenv("BOOK_OUT", str(tmp_path))
    with pytest.raises(ValueError, match="Run: make book"):
        make_exam(tmp_path, seed="s", version_count=1, chapters=[3], question_count=1)


def test_papers_have_the_formula_sheet_and_keys_are_separate(site, tmp_path):
    options = ["--seed=autumn", "--chapters=3-5", f"--output-directory={tmp_path}"]
    run_command(*BOOKTOOLS, "make-exam", *options, "--questions=6", cwd=ROOT)
    assert len(list(tmp_path.rglob("*.pdf"))) == 4
    assert "--seed=autumn" in (tmp_path / "secret-command.txt").read_text()
    for version, paper in enumerate(generate_papers("autumn", 2, CHAPTERS, 6), 1):
        *pages, formulas, tables = read_pages(
            tmp_path / f"papers/version-{version}.pdf"
        )
        assert "Which method when" in formulas
        assert all(text in tables for text in (".9998", "63.657", "Bonferroni"))
        assert r"\sqrt" not in formulas
        text = "\n".join(pages)
        key = "\n".join(read_pages(tmp_path / f"keys/key-{version}.pdf"))
        assert "autumn" not in text + key
        for number, (generator, problem) in enumerate(paper, start=1):
            assert set(re.findall(r"\d+\.\d+", problem.statement)) <= set(
                re.findall(r"\d+\.\d+", text)
            )
            if isinstance(problem, NumericProblem):
                answer = f"{problem.key:.{problem.decimals}f}"
            else:
                answer = f"({'abcde'[problem.correct_index]})"
            assert f"\n{number} {answer} " in key
            assert generator.title in " ".join(key.split())

    with pytest.raises(ValueError, match=r"version-1\.pdf already exists"):
        make_exam(tmp_path, seed="s", version_count=1, chapters=[3], question_count=1)
