from decimal import Decimal

import pytest

from tests.support.prose import find_unsupported_in_text

VALUES = {Decimal(text) for text in ("0.0437", "6.06e-8", "1234.56", "2147483648")}


@pytest.mark.parametrize(
    "text",
    [
        "0.04, 0.044 and −0.0437.",
        r"4.4%, $4.37\%$, 4.4 per cent, from 4.4 to 9%",
        r"6.1e-08, $6.1 \times 10^{-8}$, 6.06 × 10⁻⁸",
        "1,234.6, $1{,}234.56$, 2.1 billion",
        "Figure 3.1, version 1.2.3, [a link](a-1.5.md), doi:10.1126/science.1206432",
    ],
)
def test_rounded_values_are_supported(text):
    assert list(find_unsupported_in_text(text, VALUES)) == []


@pytest.mark.parametrize(
    "text",
    ["0.043", "0.04371", "4.4", "4.3%", "6.1", r"6.1 \times 10^{-7}", "2.1 million"],
)
def test_other_values_are_reported_with_their_line(text):
    assert [
        line for line, _ in find_unsupported_in_text(f"One.\nIt is {text}.", VALUES)
    ] == [2]
