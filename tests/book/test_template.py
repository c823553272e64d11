"""Each row of "Your own data"'s guide leads from a file to a paragraph and a figure."""

import contextlib
import re

import matplotlib.pyplot as plt
import pytest

from booktools.config import BOOK
from booktools.recording.notebooks import get_code_cells, is_isolated, parse_notebook

(PAGE,) = BOOK.glob("*-your-own-data.md")
TEXT = PAGE.read_text("utf8")
GUIDE = re.findall(r"(?m)^\| .* \| `(\w+\(.*\))` \|$", TEXT)
(SEVERAL_OUTCOMES,) = re.findall(r"(?m)^compare_outcomes\(.*", TEXT)
SHEET = """before;after;was;is
4,2;5,1;no;yes
3,8;4,4;no;yes
5,5;6,9;yes;yes
4,9;5,2;no;yes
4,0;;no;no
3,1;3,0;yes;no
6,2;7,7;no;yes
"""
COLUMN, PAIRS = 'table["after"]', 'paired("after", "before", data=table)'
# The sample and the null for each row, and a pattern with R's results.
ROUTES = {
    "estimate_mean(x": (COLUMN, None, r"was 5.38 g \(95% CI 3.60 to 7.17"),
    "estimate_mean(log": (PAIRS, None, "ratio of pH .* was 1.145"),
    "estimate_proportion": ('table["is"]', None, "5 of 7 .*0.359 to 0.918"),
    "estimate_agreement": (PAIRS, None, "limits of agreement .*-0.46 to 1.99 g"),
    "bootstrap": (PAIRS, None, r"difference in pH \(after minus before\) was 0.77 g"),
    "prediction": (PAIRS, None, "prediction interval .*-0.97 to 2.50 g"),
    "grid_posterior": (COLUMN, None, "was 5.38 g"),
    "t_test(x": (COLUMN, 7, "was 5.38 g .*from 7 g .*p = 0.067"),
    "t_test(log": (PAIRS, 1, r"ratio of pH .* was 1.145 .* above 1 .*p = 0.023"),
    "sign_test": (COLUMN, 4, "median pH was 5.15 g .* from 4 g .*p = 0.219"),
    "signed_rank": (PAIRS, 0.5, "from 0.5 g .*V = 15, p = 0.438"),
    "sign_flip": (PAIRS, 1, "from 1 g .*p = 0.438"),
    "equivalence": (COLUMN, 7, "was shown to lie within .* 2 to 12 g"),
    "proportion": ('paired("is", "was", data=table)', 0, r"71.4%.*p = 0.375"),
}


def test_every_guide_row_has_a_case():
    assert len(GUIDE) == len(ROUTES)


def run_template(call, sample, null, directory, capsys, name="pH"):
    """Return the paragraph and the Axes that the changed cell leads to."""
    (directory / "mine.csv").write_text(SHEET)
    settings = f"""
table = read_table("mine.csv")
x = {sample}
name, unit, null, x_label, figure_file = {name!r}, "g", {null}, "pH", "mine.pdf"
analyse = lambda x: {call}
"""
    namespace = {}
    with plt.rc_context(), contextlib.chdir(directory):
        for cell in get_code_cells(
            parse_notebook(TEXT.partition("## Common errors in a data file")[0])
        ):
            is_own_data = "own-data" in cell.metadata.get("tags", [])
            if not is_isolated(cell):
                capsys.readouterr()
                exec(settings if is_own_data else cell.source, namespace)
                plt.close("all")
    assert (directory / "mine.pdf").read_bytes().startswith(b"%PDF")
    return " ".join(capsys.readouterr().out.split()), namespace["ax"]


@pytest.mark.parametrize("call", GUIDE)
def test_template_runs_each_call_after_editing_one_cell(call, tmp_path, capsys):
    ((sample, null, expected),) = (v for k, v in ROUTES.items() if call.startswith(k))
    paragraph, ax = run_template(call, sample, null, tmp_path, capsys)
    assert re.search(expected, paragraph)
    assert "pH" in ax.get_xlabel() + ax.get_ylabel()
    if null is None:
        assert not re.search(r"\bp =|Cohen", paragraph)


def test_estimate_has_no_null_on_its_axis(tmp_path, capsys):
    _, ax = run_template("estimate_mean(x)", COLUMN, None, tmp_path, capsys)
    assert ax.get_ylim()[0] > 2


def test_several_outcomes_are_adjusted(tmp_path, capsys):
    sample = '{"late": table["after"], "early": table["before"]}'
    paragraph, ax = run_template(SEVERAL_OUTCOMES, sample, 7, tmp_path, capsys, None)
    # R: p.adjust(c(0.06711, 0.000864), "holm")
    assert re.search(r"late.*0\.067.*early.*0\.002", paragraph)
    labels = [label.get_text() for label in ax.get_yticklabels()]
    assert sorted(labels) == ["early", "late"]
