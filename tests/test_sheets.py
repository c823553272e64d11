"""Sheets of invented or simulated data go from a file to a paragraph and a figure.

The expected numbers are R's; studies/simulate.R prints those of its four studies.
"""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from matplotlib.text import Text

from companion import (
    compare_outcomes,
    estimate_agreement,
    estimate_mean,
    log_scale,
    paired,
    paired_by,
    plots,
    proportion_test,
    read_table,
    sign_test,
    t_test,
    write_up,
)

plt.switch_backend("agg")
STUDIES = Path(__file__).with_name("studies")
ROLES = {"value": "time (ms)", "subject": "id", "condition": "cue"}
SHEETS = {
    "ratings": (
        "Survey, May//rating/4/5/3/4/4/2/5/4/3/5/4/4",
        lambda table: sign_test(table["rating"], 3),
        "",
        "median rating was 4 .95% CI 3 to 5; n = 12.*outnumbered.*p = 0.021",
    ),
    "concentrations": (
        "site;lead (µg/L)/A;1,4/B;0,9/C;2,6/D;1,8/E;n.a./F;1,1/G;3,9/H;1,3/I;2,2",
        lambda table: t_test(log_scale(table["lead (µg/L)"]), 1),
        "µg/L",
        "geometric mean lead was 1.71 µg/L .95% CI 1.14 to 2.56.*1 missing.*p = 0.017",
    ),
    "trials": (
        "id,cue,time (ms)/1,on,410/1,on,430/1,off,450/1,off,470/2,on,500/2,off,520"
        "/2,off,540/3,on,380/3,on,400/3,off,440",
        lambda t: t_test(
            paired_by(t, **ROLES, first="on", second="off", repeats="mean")
        ),
        "ms",
        r"1 to 2 trials \(10 trials in all\).* was -40.0 ms.*t\(2\) = -6.93, p = 0.020",
    ),
    "yes and no": (
        "before,after" + "/no,yes" * 11 + "/yes,no" * 3 + "/yes,yes" * 6 + "/no,",
        lambda table: proportion_test(paired(table["after"], table["before"])),
        "",
        r"17 \(85.0%\) of the after .* 9 \(45.0%\).*\(line 22\).*p = 0.057",
    ),
    "instruments": (
        "arm (mmHg)\twrist (mmHg)/120\t124/135\t133/142\t149/118\t121/128\t131",
        lambda t: estimate_agreement(paired(t["wrist (mmHg)"], t["arm (mmHg)"])),
        "mmHg",
        r"\(wrist minus arm\) was 3.0 mmHg \(95% limits of agreement -3.4 to 9.4 mmHg",
    ),
}


@pytest.mark.parametrize("sheet", SHEETS)
def test_sheet_gives_paragraph_and_figure(sheet, tmp_path):
    text, analyse, unit, expected = SHEETS[sheet]
    (tmp_path / "sheet.csv").write_text(re.sub("/(?!L)", "\n", text), "utf8")
    result = analyse(read_table(tmp_path / "sheet.csv"))
    assert re.search(expected, write_up(result, unit=unit))
    draw = plots.agreement if sheet == "instruments" else plots.estimate
    draw(result).figure.savefig(tmp_path / "figure.svg")
    plt.close("all")
    assert (tmp_path / "figure.svg").stat().st_size


def get_figure_text(ax):
    """Render a figure and return its text, with plain minus signs and no wrapping."""
    figure = ax.figure
    figure.canvas.draw()
    text = " ".join(item.get_text() for item in figure.findobj(Text))
    plt.close(figure)
    return " ".join(text.replace("−", "-").split())


def test_questionnaire_with_five_outcomes():
    table = read_table(STUDIES / "questionnaire.csv")
    names = ["anxiety", "depression", "fatigue", "sleep", "pain"]
    comparison = compare_outcomes(
        {n: t_test(paired(f"{n} after", f"{n} before", data=table)) for n in names}
    )
    assert comparison.to_frame()["adjusted_pvalue"].tolist() == pytest.approx(
        [0.01076, 0.16546, 0.22202, 1, 1], abs=5e-6
    )
    text = write_up(comparison, unit="points")
    assert text.startswith(
        "We tested 5 outcomes (two-sided paired t test against 0). The p-values were "
        "adjusted by Holm's method; the intervals were not. For anxiety, in 24 pairs, "
        "the after values had a mean of 10.08 points (SD 3.72 points) and the before "
        "values 11.79 points (SD 2.99 points). The mean difference (after minus "
        "before) was -1.71 points (95% CI -2.73 to -0.69 points; t(23) = -3.45, "
        "p = 0.002, adjusted p = 0.011; d_z = -0.71). For depression, "
    )
    assert "t(23) = -2.16, p = 0.041, adjusted p = 0.165" in text
    assert "We left out 1 incomplete pair (line 8)." in text
    assert text.endswith(
        "At the 5% level, after adjustment, the result was significant for anxiety, "
        "and not for depression, fatigue, sleep or pain."
    )
    figure_text = get_figure_text(plots.forest(comparison))
    assert all(name in figure_text for name in names)


def test_method_comparison_with_replicates():
    pairs = paired_by(
        read_table(STUDIES / "devices.csv"),
        value="systolic pressure (mmHg)",
        subject="patient",
        condition="device",
        first="wrist",
        second="arm",
        repeats="mean",
    )
    result = estimate_agreement(pairs)
    assert write_up(result, unit="mmHg") == (
        "In 20 pairs, the wrist values had a mean of 127.1 mmHg (SD 13.9 mmHg) and the "
        "arm values 126.0 mmHg (SD 13.4 mmHg). Each value was one subject's mean over "
        "3 trials (120 trials in all). The mean difference in systolic pressure (wrist "
        "minus arm) was 1.1 mmHg (95% limits of agreement -13.4 to 15.7 mmHg; SD 7.4 "
        "mmHg). The 95% CI was -1.1 to 3.4 mmHg for this bias, -16.8 to -10.0 mmHg for "
        "the lower limit and 12.2 to 19.1 mmHg for the upper limit. The limits are "
        "Bland and Altman's, the bias ± 1.96 SD. They and the SD are for single "
        "readings, by the correction for replicates of Bland and Altman (1999); the "
        "within-subject SD was 5.5 mmHg for wrist and 4.0 mmHg for arm."
    )
    figure_text = get_figure_text(plots.agreement(result))
    assert "-13.4" in figure_text and "15.7" in figure_text


def test_paired_yes_no_study():
    table = read_table(STUDIES / "smoking.csv")
    result = proportion_test(paired("after", "before", data=table))
    assert write_up(result, name="smoking") == (
        "In 100 pairs, the outcome for smoking was yes in 38 (38.0%) of the after "
        "values and 57 (57.0%) of the before values. We left out 1 incomplete pair "
        "(line 102). Of the 25 discordant pairs, 3 had yes only in the after value and "
        "22 only in the before value. The difference in proportions (after minus "
        "before) was -0.190 (95% Newcombe CI -0.278 to -0.096), or -19.0 percentage "
        "points. At the 5% level, this was significantly below 0 (two-sided exact "
        "McNemar test, p < 0.001)."
    )
    assert "-0.278 to -0.096" in get_figure_text(plots.estimate(result))


def test_single_column_estimate_study():
    result = estimate_mean(read_table(STUDIES / "hba1c.csv"))
    assert write_up(result, unit="%") == (
        "The mean HbA1c was 5.73% (95% CI 5.18 to 6.29%; SD 0.53%; n = 6)."
    )
    figure_text = get_figure_text(plots.estimate(result))
    assert "5.18 to 6.29" in figure_text and "above" not in figure_text
