import base64
import gzip
import io
import json
import math
import re
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from PIL import Image

from companion.teaching import ask, explore, quiz

UNSAFE_TEXT = """a<b & "$5 or $6" x_1 </script><img src=x>"""
seeded = settings(derandomize=True, deadline=None, max_examples=60)


def capture_output(widget, *args, **options):
    """Call a teaching aid and return the formats of its one output."""
    outputs = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("IPython.display.display", outputs.append)
        assert widget(*args, **options) is None
    (output,) = outputs
    return {"text/plain": repr(output)} | output._repr_mimebundle_()


def parse_output(widget, *args, **options):
    return BeautifulSoup(
        capture_output(widget, *args, **options)["text/html"], "html.parser"
    )


def is_accepted(answer, key, **options):
    low, high = json.loads(parse_output(ask, "x", key, **options).form["data-key"])
    return low <= answer <= high


def draw_line(ax, slope, intercept=0):
    ax.plot([0, 1], [intercept, intercept + slope], marker="o")
    return f"It ends at {intercept + slope:g}."


@pytest.mark.parametrize(
    ("key", "options", "correct", "incorrect"),
    [
        (2.0423, {}, [2.04, 2.042, 2.0423, 2.044], [2.0, 2.03, 2.046, -2.04]),
        (2.0449, {}, [2.04, 2.045], [2.03, 2.05]),
        (6.3246, {"decimals": 1}, [6.3, 6.32], [6.26, 6.4]),
        (1 / 6, {"decimals": 3}, [0.167, 0.1667], [0.166, 0.17]),
        (9, {"decimals": 1}, [9], [8.96, 9.04]),
        (0.125, {}, [0.12, 0.13], [0.11, 0.14]),
        (-7.1413, {"decimals": 1}, [-7.1, -7.14], [-7, 7.1]),
        (31, {"decimals": 0}, [31], [30, 30.6, 32]),
        (1520.2, {"decimals": 0}, [1520, 1520.2], [1519, 1521]),
        (0.951, {"within": 0.02}, [0.931, 0.95, 0.971], [0.93, 0.972]),
        (0.951, {"within": 0.001, "decimals": 2}, [0.95], [0.94, 0.96]),
        (1e-17, {}, [0], [0.01]),
    ],
)
def test_ask_accepts_only_correct_answers(key, options, correct, incorrect):
    assert [x for x in correct + incorrect if is_accepted(x, key, **options)] == correct


@seeded
@given(st.floats(-1e5, 1e5), st.integers(1, 5), st.integers(0, 6))
def test_valid_roundings_are_accepted_and_distant_values_rejected(key, decimals, extra):
    assume(abs(key) >= 10**-decimals)
    assert is_accepted(float(f"{key:.{decimals + extra}f}"), key, decimals=decimals)
    for miss in (-1.1, 1.1):
        assert not is_accepted(key + miss * 10**-decimals, key, decimals=decimals)


@pytest.mark.parametrize("key", [0.125, 0.12345, 0.0, 2.5])
def test_floating_point_noise_in_the_key_changes_no_byte(key):
    assert capture_output(ask, "x", key - 1e-14) == capture_output(
        ask, "x", key + 1e-14
    )


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        ({}, "to 2 decimal places"),
        ({"decimals": 1}, "to 1 decimal place"),
        ({"decimals": 0}, "as a whole number"),
        ({"within": 0.005}, "to 3 decimal places; within 0.005 counts as right"),
        ({"within": 150}, "as a whole number; within 150 counts as right"),
    ],
)
def test_box_shows_precision_but_not_key(options, hint):
    assert capture_output(ask, "Mean", 7777.77, **options)["text/plain"] == (
        f"Mean ({hint}): ____"
    )
    assert parse_output(ask, "Mean", 7777.77, **options).label.small.text == hint


def test_a_mistake_too_near_the_key_needs_more_decimals():
    mistakes = {"That is z.": 1.95996}
    with pytest.raises(ValueError, match=r"That is z.*too close"):
        ask("t", 1.96349, mistakes=mistakes)
    assert not is_accepted(1.96, 1.96349, decimals=3, mistakes=mistakes)


def test_adjacent_counts_have_distinct_verdicts():
    form = parse_output(
        ask, "df", np.int64(30), decimals=0, mistakes={"That is n.": 31}
    ).form
    assert json.loads(form["data-mistakes"]) == [[31, 31, "That is n.", 31]]


@pytest.mark.parametrize(
    ("mistake", "expected_range"),
    [(0.05, [0.05, 0.05]), ((0.05, 0.01), [0.04, 0.06]), (0.002, [0.002, 0.002])],
)
def test_mistake_does_not_inherit_key_tolerance(mistake, expected_range):
    form = parse_output(ask, "P", 0.64, within=0.03, mistakes={"No.": mistake}).form
    assert json.loads(form["data-mistakes"])[0][:2] == expected_range


def test_importing_does_not_load_ipython():
    code = "import sys, companion.teaching; sys.exit('IPython' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("key", "options", "message"),
    [
        (math.nan, {}, "finite"),
        (1, {"mistakes": {"No.": math.inf}}, "finite"),
        (0.003, {}, "rounds to 0"),
        (1, {"within": 0}, "positive"),
        (1, {"mistakes": {"No.": (2, -1)}}, "positive"),
        (1, {"decimals": -1}, "0 or more"),
        (0.95, {"within": 0.02, "mistakes": {"No.": 0.94}}, "too close"),
        (0.95, {"within": 0.02, "mistakes": {"No.": (0.92, 0.02)}}, "too close"),
    ],
)
def test_invalid_ask_arguments_raise(key, options, message):
    with pytest.raises(ValueError, match=message):
        ask("x", key, **options)


def test_quiz_marks_first_option_correct_after_shuffling():
    options = {"yes": "It is.", "no": "It is not.", "maybe": "It is known."}
    page = parse_output(quiz, *[(f"Question {i}?", options) for i in range(30)])
    letters = []
    for question in page("fieldset"):
        (correct,) = question("button", attrs={"data-verdict": "right"})
        assert correct.span.text == "yes"
        assert {b.span.text: b["data-why"] for b in question("button")} == options
        letters.append(correct.b.text)
    assert set(letters) == set("abc")
    printed = page.select_one("[data-answers]")["data-answers"]
    assert printed.split(", ") == [f"{i + 1}{x}" for i, x in enumerate(letters)]


def test_the_plain_quiz_does_not_depend_on_which_option_is_right():
    one = capture_output(quiz, ("Which?", {"x": "Because.", "y": "No."}))
    other = capture_output(quiz, ("Which?", {"y": "Indeed.", "x": "Hardly."}))
    assert one["text/plain"] == other["text/plain"]


@pytest.mark.parametrize("questions", [[], [("Which?", {"only": "It is."})]])
def test_invalid_quiz_arguments_raise(questions):
    with pytest.raises(ValueError, match=r"question|options"):
        quiz(*questions)


def test_explore_lists_every_frame_and_starts_where_asked():
    sliders = {"Slope": np.arange(0.1, 0.35, 0.1), "Intercept": [0, 10]}
    formats = capture_output(explore, draw_line, sliders, start=[0.3, 0])
    assert formats["text/plain"].splitlines()[3:] == [
        "Slope = 0.2, Intercept = 10: It ends at 10.2.",
        "Slope = 0.3, Intercept = 0: It ends at 0.3.",
        "Slope = 0.3, Intercept = 10: It ends at 10.3.",
    ]
    page = BeautifulSoup(formats["text/html"], "html.parser")
    frames = page.select(".companion-frame")
    assert [i for i, f in enumerate(frames) if "companion-start" in f["class"]] == [4]
    assert [slider["aria-valuetext"] for slider in page("input")] == ["0.3", "0"]
    assert page.select_one("[role=status]").text == "It ends at 0.3."


def test_the_png_is_the_start_frame():
    def fill(ax, colour):
        ax.set_facecolor(colour)
        return colour

    formats = capture_output(explore, fill, {"Colour": ["red", "blue"]}, start=["blue"])
    image = Image.open(io.BytesIO(base64.b64decode(formats["image/png"])))
    assert image.getpixel((image.width // 2, image.height // 2))[:3] == (0, 0, 255)


@pytest.mark.parametrize("inverted", [False, True])
def test_frames_share_limits_and_position(inverted):
    drawn = []

    def draw(axes, slope):
        drawn.append(axes[1])
        axes[1].yaxis.set_inverted(inverted)
        return draw_line(axes[1], slope)

    capture_output(explore, draw, {"Slope": [1, -5000, 20]}, panels=2)
    (limits,) = {ax.get_ylim() for ax in drawn}
    assert min(limits) < -5000 and max(limits) > 20
    assert (limits[0] > limits[1]) == inverted
    assert len({ax.get_position().bounds for ax in drawn}) == 1


def test_svg_defines_each_referenced_id_once():
    def draw(ax, slope):
        ax.bar(0, slope, hatch="//")
        ax.scatter([0, 1, 2], [1, 2, 3])
        ax.set_title(rf"$\sqrt{{\mu}}$ = {slope}")
        return draw_line(ax, slope)

    html = capture_output(explore, draw, {"Slope": [1, 2, 3]})["text/html"]
    (svg,) = re.findall(r"<svg.*?</svg>", html, flags=re.DOTALL)
    tree = ElementTree.fromstring(svg.replace("xlink:", ""))
    ids = [element.get("id") for element in tree.iter() if element.get("id")]
    assert sorted(ids) == sorted(set(re.findall(r'(?:href="|url\()#([^")]+)', svg)))


def test_an_axis_is_drawn_once_unless_it_changes():
    def draw(ax, slope):
        ax.set(xlabel="Q", ylabel=f"Z{slope}")
        return draw_line(ax, slope)

    html = capture_output(explore, draw, {"Slope": [1, 2, 3]})["text/html"]
    (x_axis,) = re.findall(r'id="(shared-\w+)"', html)
    assert html.count(f'href="#{x_axis}"') == 2
    frames = BeautifulSoup(html, "html.parser").select(".companion-frame")
    letters = [len(frame.select(r"use[xlink\:href*=DejaVu]")) for frame in frames]
    assert letters[0] > letters[1] == letters[2] > len("Z2")


def test_explore_is_repeatable_and_leaves_matplotlib_as_it_was():
    before = dict(mpl.rcParams), plt.get_fignums()
    first, second = (
        capture_output(explore, draw_line, {"Slope": [1, 2]}) for _ in range(2)
    )
    assert first == second
    assert (dict(mpl.rcParams), plt.get_fignums()) == before


def test_thirty_detailed_frames_are_under_150_kb():
    def draw(ax, seed):
        ax.plot(np.random.default_rng(seed).normal(size=500))
        return f"Simulated with seed {seed}."

    html = capture_output(explore, draw, {"Seed": range(30)})["text/html"]
    assert len(gzip.compress(html.encode())) < 150_000


@pytest.mark.parametrize(
    ("draw", "sliders", "start", "message"),
    [
        (draw_line, {}, None, "1 to 3 sliders"),
        (draw_line, {"a": [1]}, None, "two values"),
        (draw_line, {"a": range(10), "b": range(10)}, None, "100 frames"),
        (draw_line, {"a": range(10**30)}, None, "limit is 60"),
        (draw_line, {"a": [1, 2]}, [3], "not at 3"),
        (draw_line, {"a": [1, 2]}, [1, 2], "one value for each"),
        (lambda ax, a: None, {"a": [1, 2]}, None, "readout"),
        (lambda ax, a: str(a and ax.twinx()), {"a": [0, 1]}, None, "number of Axes"),
    ],
)
def test_invalid_explore_arguments_raise(draw, sliders, start, message):
    with pytest.raises(ValueError, match=message):
        explore(draw, sliders, start=start)


def test_user_text_is_escaped():
    box = parse_output(ask, UNSAFE_TEXT, 1, mistakes={UNSAFE_TEXT: 2})
    assert box.strong.text == json.loads(box.form["data-mistakes"])[0][2] == UNSAFE_TEXT

    questions = parse_output(
        quiz, (UNSAFE_TEXT, {UNSAFE_TEXT: UNSAFE_TEXT, "no": "No."})
    )
    correct = questions.select_one("[data-verdict=right]")
    assert questions.legend.text == UNSAFE_TEXT
    assert correct.span.text == correct["data-why"] == UNSAFE_TEXT

    figure = parse_output(
        explore, lambda ax, value: value, {UNSAFE_TEXT: [UNSAFE_TEXT, "other"]}
    )
    assert figure.label.span.text == figure.input["aria-valuetext"] == UNSAFE_TEXT
    assert figure.select_one("[role=status]").text == UNSAFE_TEXT

    for page in (box, questions, figure):
        assert page.img is None
        assert len(page("script")) == 1


def test_every_control_suppresses_jupyterlab_shortcuts():
    pages = [
        parse_output(ask, "x", 1),
        parse_output(quiz, ("Which?", {"x": "Yes.", "y": "No."})),
        parse_output(explore, draw_line, {"Slope": [1, 2]}),
    ]
    controls = [control for page in pages for control in page(["input", "button"])]
    assert len(controls) == 5
    assert all(control.has_attr("data-lm-suppress-shortcuts") for control in controls)
