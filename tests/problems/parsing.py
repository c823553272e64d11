"""Read numbers and tables back from a statement, as a student sees it."""

import re

NUMBER = re.compile(r"[−-]?\d+(?:\.\d+)?")


def parse_numbers(text):
    """Return every number in `text`, in order; whole numbers as int."""
    tokens = (token.replace("−", "-") for token in NUMBER.findall(text))
    return [float(token) if "." in token else int(token) for token in tokens]


def parse_table(text):
    """Return the cells of the Markdown table in `text`: the header, then each row."""
    lines = [line for line in text.splitlines() if line.startswith("| ")]
    return [line[2:-2].split(" | ") for line in lines if ":--" not in line]


def parse_output_row(text, name):
    """Return the numbers after `name` in a result that `companion` printed."""
    return parse_numbers(re.search(rf"^  \S* ?{name}  (.*)", text, re.MULTILINE)[1])


def find_case(text, cases):
    """Return the value of the one key of `cases`, a pattern, that `text` matches."""
    (value,) = (value for pattern, value in cases.items() if re.search(pattern, text))
    return value
