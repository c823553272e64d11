"""Load what an xlsx or xls file stores about its sheets."""

import io
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any
from xml.etree.ElementTree import Element, iterparse

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import is_timedelta_format
from openpyxl.utils import range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel
from openpyxl.utils.escape import unescape

from ..progress import track_progress
from . import files

type Selector = Callable[[int, str, bool], bool]  # of index, name and visibility

# A cell or a range, with the name of any other sheet that it is on.
_REFERENCE = re.compile(
    r"(!?)\$?\b([A-Z]{1,3})\$?(\d+)(?::\$?([A-Z]{1,3})\$?\d+)?(?![\d(])"
)


@dataclass
class StoredSheet:
    """Lines count from 1, as the sheet's rows do, and columns from 0."""

    # By line and column: each value, and its number format.
    cells: dict[int, dict[int, tuple[Any, str]]] = field(default_factory=dict)
    merged_ranges: list[tuple[range, range]] = field(default_factory=list)
    hidden_lines: set[int] = field(default_factory=set)
    formula_lines: set[int] = field(default_factory=set)  # that summarize or derive
    uncalculated_cells: dict[int, str] = field(default_factory=dict)  # by line


def load_xlsx(
    path: Path, is_selected: Selector
) -> tuple[list[str], dict[str, StoredSheet]]:
    """Return the names of all the sheets, and the selected sheets by name."""
    with path.open("rb") as file:
        reader: Any = ExcelReader(file, read_only=True, data_only=True)
        size = sum(part.file_size for part in reader.archive.infolist())
        files.check_size(size, files.MAX_BYTES, "bytes unzipped")
        reader.read()
        parts = {sheet.name: part.target for sheet, part in reader.parser.find_sheets()}
        sheets = {}
        for index, worksheet in enumerate(reader.wb.worksheets):
            name = worksheet.title
            if is_selected(index, name, worksheet.sheet_state == "visible"):
                sheets[name] = _load_values(worksheet)
                _load_structure(reader.archive.open(parts[name]), sheets[name])
        return list(parts), sheets


def _load_values(worksheet: Any) -> StoredSheet:
    sheet, cell_count = StoredSheet(), 0
    worksheet.reset_dimensions()  # or one far-off cell would pad every row out to it
    for line, row in enumerate(track_progress(worksheet.rows), start=1):
        cell_count += max(len(row), 1)
        files.check_size(cell_count, files.MAX_CELLS, "cells")
        for column, cell in enumerate(row):
            if (value := cell.value) is not None:
                value = unescape(value) if isinstance(value, str) else value
                sheet.cells.setdefault(line, {})[column] = value, cell.number_format
    return sheet


def _load_structure(xml: IO[bytes], sheet: StoredSheet) -> None:
    """Add what openpyxl omits in read-only mode, which is used to bound memory."""
    line = 0
    for _, element in iterparse(xml):
        if element.tag.endswith("}mergeCell"):
            bounds: Any = range_boundaries(element.attrib["ref"])
            left, top, right, bottom = bounds
            sheet.merged_ranges.append((range(top, bottom + 1), range(left - 1, right)))
        elif element.tag.endswith("}row"):
            line = int(element.get("r", line + 1))
            if element.get("hidden") in ("1", "true"):
                sheet.hidden_lines.add(line)
            _load_formulas(element, line, sheet)
            element.clear()


def _load_formulas(row: Element, line: int, sheet: StoredSheet) -> None:
    cells = [cell for cell in row if len(cell)]
    formula_cells = [cell for cell in cells if cell[0].tag.endswith("}f")]
    for cell in formula_cells:
        formula, address = cell[0].text or "", cell.get("r", f"A{line}")
        if _summarizes_own_column(formula, address):
            sheet.formula_lines.add(line)
        # A formula whose result is empty text has the type "str".
        if not cell.findtext("{*}v") and cell.get("t") != "str":
            sheet.uncalculated_cells[line] = address
    # A formula that was filled down past the data creates a row without values.
    formulas = [cell[0].text or "A1" for cell in formula_cells]  # shared ones are empty
    refer_here = all(_REFERENCE.search(f) and "!" not in f for f in formulas)
    if cells and len(formulas) == len(cells) and refer_here:
        sheet.formula_lines.add(line)


def _summarizes_own_column(formula: str, address: str) -> bool:
    """Whether `formula` takes several cells of its own column, as =A2+1 does not."""
    column = address.rstrip("0123456789")
    cell_count = sum(
        2 if last else 1
        for other_sheet, first, _, last in set(_REFERENCE.findall(formula))
        if first == column and last in ("", column) and not other_sheet
    )
    return cell_count > 1 or bool(re.match(r"SUBTOTAL\(.*\[", formula))  # of a table


def load_xls(
    path: Path, is_selected: Selector
) -> tuple[list[str], dict[str, StoredSheet]]:
    """As load_xlsx, but xlrd gives only the stored value of a formula."""
    import xlrd

    book = xlrd.open_workbook(
        path, logfile=io.StringIO(), formatting_info=True, ragged_rows=True
    )
    epoch = MAC_EPOCH if book.datemode else WINDOWS_EPOCH

    def load_cell(cell: Any) -> tuple[Any, str]:
        style = book.format_map[book.xf_list[cell.xf_index].format_key].format_str or ""
        if cell.ctype == xlrd.XL_CELL_DATE:
            return from_excel(cell.value, epoch, is_timedelta_format(style)), style
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value], style
        is_boolean = cell.ctype == xlrd.XL_CELL_BOOLEAN
        return bool(cell.value) if is_boolean else cell.value, style

    sheets = {}
    for index, worksheet in enumerate(book.sheets()):
        if not is_selected(index, worksheet.name, worksheet.visibility == 0):
            continue
        sheet = sheets[worksheet.name] = StoredSheet()
        for line, row in enumerate(worksheet.get_rows(), start=1):
            if cells := {i: load_cell(c) for i, c in enumerate(row) if c.value != ""}:
                sheet.cells[line] = cells
        for top, bottom, left, right in worksheet.merged_cells:
            sheet.merged_ranges.append((range(top + 1, bottom + 1), range(left, right)))
        rows = worksheet.rowinfo_map
        sheet.hidden_lines = {row + 1 for row in rows if rows[row].hidden}
    return book.sheet_names(), sheets
