"""Find the decimals in a page's prose that its code neither prints nor sets."""

import ast
import re
from decimal import Decimal

from bs4 import BeautifulSoup
from IPython.core.inputtransformer2 import TransformerManager

from booktools.recording.notebooks import get_code_cells, load_with_outputs

PRINTED_NUMBER = re.compile(r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e[-+]?\d+)?")
DECIMAL = re.compile(
    r"""(?<![\d.])(?P<digits>(?:\d{1,3}(?:,\d{3})+|\d*)\.\d+)(?!\.?\d)
    (?: (?:e|\s*(?:\\times|×)\s*10\^?\{?)(?P<exponent>[-+]?\d+)
      | \$?\s(?P<word>million|billion)
      | (?=(?P<percent>(?:\$?\s(?:to|and)\s\$?[\d.]+)?(?:th)?\$?\s?(?:\\?%|per\s?cent)))
    )?""",
    re.VERBOSE,
)
NOT_PROSE = re.compile(
    r"\]\([^)\s]+\)|https?://\S+|\b10\.\d{4,}/\S+"  # URLs and DOIs
    r"|\b(?:Figure|Exercise|Python)\s\d+\.\d+"
    r"|(?s:^```python\n.*?^```$)",
    re.MULTILINE,
)
ASCII_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")
WORD_EXPONENTS = {"million": 6, "billion": 9}


def find_unsupported_decimals(page):
    """List (line, number) for each decimal that no value of the page rounds to.

    Signs are ignored, since a minus in an equation may belong to a subtraction.
    """
    notebook = load_with_outputs(page)
    values = {
        value
        for cell in get_code_cells(notebook)
        for value in extract_cell_numbers(cell)
    }
    return [
        (line, number)
        for first_line, text in iterate_passages(notebook, page.read_text("utf8"))
        for line, number in find_unsupported_in_text(text, values, first_line)
    ]


def iterate_passages(notebook, source):
    """Yield (first line, text) for the prose, the captions and the alt texts."""
    lines = source.splitlines()
    for start, cell in zip(notebook.metadata.source_map, notebook.cells, strict=True):
        if cell.cell_type == "markdown":
            yield lines.index(cell.source.split("\n")[0], start) + 1, cell.source
        options = cell.metadata.get("mystnb", {})
        for part, key in [("figure", "caption"), ("image", "alt")]:
            if text := options.get(part, {}).get(key):
                line = next(
                    i for i in range(start, len(lines)) if f"{key}:" in lines[i]
                )
                yield line + 1, text


def find_unsupported_in_text(text, values, first_line=1):
    text = NOT_PROSE.sub(lambda match: " " + "\n" * match[0].count("\n"), text)
    text = text.translate(ASCII_DIGITS).replace("{,}", ",")
    for match in DECIMAL.finditer(text):
        rounded = Decimal(match["digits"].replace(",", ""))
        exponent = int(match["exponent"] or WORD_EXPONENTS.get(match["word"], 0))
        candidates = [rounded.scaleb(exponent)]
        if match["percent"]:
            candidates.append(rounded.scaleb(-2))
        if not any(rounds_to(value, each) for value in values for each in candidates):
            yield first_line + text.count("\n", 0, match.start()), match[0]


def rounds_to(value, rounded):
    return abs(value - rounded) <= Decimal("0.5").scaleb(rounded.as_tuple().exponent)


def extract_cell_numbers(cell):
    """Yield the numbers that a code cell sets or prints."""
    for node in ast.walk(ast.parse(TransformerManager().transform_cell(cell.source))):
        if isinstance(node, ast.Constant) and type(node.value) in (int, float):
            yield Decimal(repr(node.value))
    if "answer-key" not in cell.metadata.get("tags", []):  # these hold typed prose
        for output in cell.outputs:
            for number in PRINTED_NUMBER.findall(extract_output_text(output)):
                yield Decimal(number.replace(",", ""))


def extract_output_text(output):
    data = output.get("data", {})
    plain = output.get("text") or data.get("text/plain", "")
    # A wide table is cut short in plain text, but not in HTML.
    tables = BeautifulSoup(data.get("text/html", ""), "html.parser")("table")
    texts = [data.get("text/markdown", ""), *(table.get_text(" ") for table in tables)]
    return " ".join(texts if plain.startswith("<Figure") else [plain, *texts])
