"""Numbers, lists and tables as the problems print them."""

from collections.abc import Iterable, Sequence
from typing import Self


class Fixed(float):
    """A float rounded to `decimals`, which prints with that many and a true minus.

    A key computed from such numbers follows from the statement as printed.

    Examples
    --------
    >>> from problems.formatting import Fixed
    >>> f"{Fixed(2.4961, 2)}", Fixed(2.4961, 2) * 2
    ('2.50', 5.0)
    """

    decimals: int

    def __new__(cls, value: float, decimals: int) -> Self:
        number = super().__new__(cls, round(float(value), decimals))
        number.decimals = decimals
        return number

    def __reduce__(self) -> tuple[type[Self], tuple[float, int]]:  # for copy and pickle
        return type(self), (float(self), self.decimals)

    def __str__(self) -> str:
        return f"{float(self):z.{self.decimals}f}".replace("-", "−")


def format_values(values: Iterable[object], separator: str = ", ") -> str:
    """Return `values` on one line, with a true minus for negative numbers."""
    return separator.join(str(value).replace("-", "−") for value in values)


def format_table(header: Sequence[object], *rows: Sequence[object]) -> str:
    """Return a Markdown table between blank lines, aligned right but for column 0."""
    rule = [":--", *["--:"] * (len(header) - 1)]
    lines = [f"| {' | '.join(map(str, row))} |" for row in (header, rule, *rows)]
    return "\n\n" + "\n".join(lines) + "\n\n"


def format_output(output: object) -> str:
    """Return `output` as a Markdown code block between blank lines."""
    return f"\n\n```text\n{output}\n```\n\n"
