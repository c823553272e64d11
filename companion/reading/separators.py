"""Try each separator on the top of a text, and keep the one that makes a table."""

import re
from collections import Counter

from .cells import Kind, Row, find_numeric_columns
from .delimited import ALIGNED, DelimitedText
from .errors import AmbiguousFileError
from .header import Layout, split_header
from .options import Options

_MARKS = "\t;|,"  # the likeliest first, since a comma has other uses
_TOP = re.compile(rb"(?:[\n\t,; ]*+.*\n){,400}")


class Candidate:
    """The top of a text as one separator splits it, and how well that fits."""

    def __init__(self, source: DelimitedText, sep: str) -> None:
        self.source, self.sep = source, sep
        self.error: ValueError | None = None  # raised only if this candidate is chosen
        rows = source.head
        try:
            self.layout = split_header(source)
        except ValueError as error:
            if len(rows) < 2:
                raise
            self.error = error
            self.layout = _guess_layout(rows)
        names, data = self.layout.names, self.layout.sample
        self.column_count = len(names)
        self.words = "\n".join(row.cells[i] for row in data for i in row.words)

        fitting = [
            row
            for row in data
            if row.filled <= names.keys() and len(row.cells) > max(names)
        ]
        numeric = find_numeric_columns(data)
        self.numbers = [
            row.cells[i]
            for row in (fitting if self._is_plausible(len(fitting)) else [])
            for i in sorted(row.numbers & numeric)
            # Splitting 12 000 at its space gives 000, which is not a number.
            if not (source.is_spaced and row.kinds[i] == Kind.IDENTIFIER)
        ]
        digit_count = sum(map("".join(self.numbers).count, "0123456789"))
        self.is_clean = self._is_clean("\n".join(map(str, names.values())))
        all_fit = len(fitting) == len(data) and not self.error
        self.score = (self.is_clean, digit_count, all_fit)

    def _is_plausible(self, fitting_count: int) -> bool:
        """Whether spaces make a table, and do not merely occur in the labels."""
        rows = self.layout.sample
        if not self.source.is_spaced:
            return True
        is_headerless = bool(self.source.head[0].numbers) or not rows[-1].words
        return fitting_count >= len(rows) / 2 and (is_headerless or not self.error)

    def _is_clean(self, names: str) -> bool:
        """Whether no likelier separator is left over in the `names` and the words."""
        if not self.source.is_spaced and self.column_count > 1:
            likelier = _MARKS.partition(self.sep)[0]
            return not any(mark in names and mark in self.words for mark in likelier)
        # Almost any text parses as one column or at spaces, so be stricter.
        mark_count = sum(map(self.words.count, _MARKS.replace(self.sep, "")))
        has_mark = re.search(r"[\t;|]|,(?! )|\n[(\[]", names)  # or a unit split off
        return mark_count < len(self.layout.sample) / 2 and not has_mark


def _guess_layout(rows: list[Row]) -> Layout:
    """Return a layout to score, where no header was found."""
    body = rows[len(rows) // 2 :]
    columns = Counter(frozenset(row.filled) for row in body).most_common(1)[0][0]
    numeric = find_numeric_columns(body)
    top = rows[0]
    names = {i: top.cells[i] if i in top.words else "" for i in columns}
    data = [row for row in rows if row.numbers & numeric] or rows
    return Layout(names, data, top.line)


def choose_separator(text: bytes, options: Options) -> tuple[DelimitedText, Layout]:
    """Return the best reading, unless another is as good and gives other numbers."""
    line_count = text.count(b"\n")
    if options.skipfooter:
        text = text.rsplit(b"\n", options.skipfooter + 1)[0] + b"\n"
    if options.title_lines:  # emptied, so that the other lines keep their numbers
        *titles, rest = text.split(b"\n", options.title_lines)
        text = b"\n" * len(titles) + rest
    if options.sep == r"\s+":
        text = text.replace(b"\t", b" ")
    top = next(_TOP.finditer(text))[0]
    separators = [sep for sep in [*_MARKS, " ", ALIGNED] if sep.encode() in top]
    if "\t" not in separators:
        separators.append("\t")  # which then gives one column
    if options.sep:
        separators = [" " if options.sep == r"\s+" else options.sep]

    candidates, errors = [], []
    for sep in separators:
        try:
            source = DelimitedText(
                top if " " in sep else text, sep, options, line_count
            )
            candidates.append(candidate := Candidate(source, sep))
        except ValueError as error:
            errors.append(error)
            continue
        is_table = all(candidate.score) and candidate.column_count > 1
        if is_table and sep in _MARKS and (sep != "," or candidate.column_count > 2):
            break  # no less likely separator could do better
    candidates.sort(
        key=lambda c: (c.score, -c.column_count, c.sep == "\t"), reverse=True
    )
    if errors and not (candidates and candidates[0].is_clean):
        raise errors[0]
    best = candidates[0]
    if best.error:
        raise best.error
    if best.column_count == 1 and options.sep != "\t":
        _check_single_column(best, candidates[1:], options)
    return DelimitedText(text, best.sep, options, line_count), best.layout


def _check_single_column(
    single: Candidate, others: list[Candidate], options: Options
) -> None:
    """Raise if a comma or a space inside its numbers could separate columns."""
    (name,) = map(str, single.layout.names.values())
    rows = single.layout.sample
    mark = re.search(r"[;|]|,(?=\S)", name)
    if mark and mark[0] != options.decimal and all(mark[0] in r.label for r in rows):
        raise ValueError(
            f"The file names one column, {name!r:.60}, but may mean several. If so, "
            "give each its own cell, with no quotation marks around whole lines. If "
            f"not, take the {mark[0]!r} out of the name."
        )
    for other in others:
        has_identifiers = any(
            Kind.IDENTIFIER in row.kinds for row in other.layout.sample
        )
        is_table = other.is_clean and not other.error and other.column_count > 1
        has_other_numbers = other.numbers and single.numbers not in ([], other.numbers)
        if is_table and has_other_numbers and other.sep != options.decimal:
            if other.sep == " " and has_identifiers:  # 12 000 is one number
                continue
            raise AmbiguousFileError(
                f"Line {rows[0].line} has {rows[0].label!r:.60}, and the file could "
                f"have one column or {other.column_count}.",
                {
                    "Each line holds one number": {"sep": "\t"},
                    "Each line holds several": {"sep": other.sep},
                },
            )
