"""The Python side of the own-data form: preview the table, and rewrite the cell."""

import ast
from contextlib import suppress
from dataclasses import replace
from math import inf
from textwrap import indent
from typing import Any, NamedTuple

from .cell import Cell
from .chapter import Chapter

MAX_LEVELS = 50
DISPLAY_TABLE = """
import pandas as pd
print(len(table), "rows")
with pd.option_context(
    "display.max_rows", 8, "display.min_rows", 6, "display.show_dimensions", False
):
    display(table)
"""


class Slot(NamedTuple):
    """An expression that the form writes, and the statement that contains it."""

    expression: ast.expr
    statement: ast.stmt


def preview_table(chapter: Chapter, cells: list[Cell], label: str) -> dict[str, Any]:
    """Run a cell up to its assignment of ``x``, then display and describe ``table``.

    On failure, ``choices`` lists each remedy's text, and its options as source code.
    """
    (cell,) = (cell for cell in cells if cell.label == label)
    lines = cell.code.split("\n")
    with suppress(SyntaxError, KeyError):  # running the whole cell reports the error
        lines = lines[: _find_slots(cell.code)["x"].statement.lineno - 1]
    truncated = replace(cell, code="\n".join([*lines, DISPLAY_TABLE]))
    if not chapter.run([truncated if c is cell else c for c in cells], label)["ok"]:
        choices = [
            [text, {name: repr(value) for name, value in options.items()}]
            for text, options in getattr(chapter.error, "choices", {}).items()
        ]
        return {"ok": False, "problem": str(chapter.error), "choices": choices}
    table = chapter.namespace["table"]
    texts = [*table.columns, *table.select_dtypes(exclude="number").to_numpy().ravel()]
    return {
        "ok": True,
        "columns": describe_columns(table),
        "isAscii": all(str(text).isascii() for text in texts),
    }


def describe_columns(table: Any) -> list[dict[str, Any]]:
    """Summarize each column for the form, which chooses its questions from this."""
    return [
        {"name": name, **_describe_values(table.iloc[:, index])}
        for index, name in enumerate(table.columns.tolist())
    ]


def _describe_values(column: Any) -> dict[str, Any]:
    from companion.inputs.columns import as_column

    levels = column.dropna().drop_duplicates().head(MAX_LEVELS)
    try:
        is_yes_no = set(as_column(levels).numbers.tolist()) <= {0, 1}
    except ValueError:
        is_yes_no = False
    return {
        "isNumeric": column.dtype.kind in "iuf",
        "isYesNo": is_yes_no,
        # JSON cannot represent infinity.
        "levels": [level for level in levels.tolist() if level not in (inf, -inf)],
    }


def assign_expressions(
    code: str, book: str, generated: dict[str, str], values: dict[str, str]
) -> dict[str, Any]:
    """Merge the expressions in ``values`` into ``code``, preserving the reader's edits.

    An expression is the reader's if it is neither in ``book`` nor in ``generated``,
    the form's previous output. It stays while the form's value for it is unchanged,
    and otherwise becomes a comment above its replacement.
    """
    if problem := _check_slots(code, list(values)):
        return {"problem": problem}
    slots = _find_slots(code)
    edited = _find_edited_names(slots, book, generated) & values.keys()
    kept = {name for name in edited if values[name] == generated.get(name)}
    commented = {slots[name].statement for name in edited - kept}
    sources = {slots[name].expression: values[name] for name in values.keys() - kept}
    return {
        "code": _apply_edits(code, sources, commented),
        "generated": generated | values,
        "kept": sorted(kept),
        "hasComment": bool(commented),
    }


def set_file(
    code: str,
    book: str,
    generated: dict[str, str],
    path: str,
    options: dict[str, str],
    reset: bool,
) -> dict[str, Any]:
    """Make the call to ``read_table`` read ``path``, and add ``options`` to it.

    Both hold source code. The call's other options stay, unless ``reset`` is true or
    it read another file; if the reader wrote them, they then stay as a comment.
    """
    if problem := _check_slots(code, ["table"]):
        return {"problem": problem}
    slots = _find_slots(code)
    call: Any = slots["table"].expression
    is_same_file = [*map(ast.unparse, call.args)] == [_normalize_expression(path)]
    keywords = call.keywords if is_same_file and not reset else []
    arguments = {each.arg: str(ast.get_source_segment(code, each)) for each in keywords}
    arguments |= {name: f"{name}={source}" for name, source in options.items()}
    source = f"read_table({', '.join([path, *arguments.values()])})"

    is_edited = "table" in _find_edited_names(slots, book, generated)
    has_comment = is_edited and keywords != call.keywords
    commented = {slots["table"].statement} if has_comment else set()
    return {
        "code": _apply_edits(code, {call: source}, commented),
        "generated": generated | ({} if is_edited and keywords else {"table": source}),
        "options": list(arguments.values()),
    }


def _check_slots(code: str, names: list[str]) -> str | None:
    """Return why the form cannot write ``names`` in ``code``, if it cannot."""
    try:
        slots = _find_slots(code)
    except SyntaxError as error:
        return f"Line {error.lineno} of the cell is not valid Python."
    missing = ", ".join(name for name in names if name not in slots)
    return f"The form cannot find where the cell sets {missing}." if missing else None


def _find_edited_names(
    slots: dict[str, Slot], book: str, generated: dict[str, str]
) -> set[str]:
    """Return the names whose expression is in neither ``book`` nor ``generated``."""
    known = {
        (name, _normalize_expression(source)) for name, source in generated.items()
    }
    known |= {
        (name, ast.unparse(s.expression)) for name, s in _find_slots(book).items()
    }
    return {n for n, s in slots.items() if (n, ast.unparse(s.expression)) not in known}


def _apply_edits(
    code: str, sources: dict[ast.expr, str], commented: set[ast.stmt]
) -> str:
    """Replace each expression in ``sources``, and copy each statement to a comment."""
    encoded = code.encode()  # AST columns are UTF-8 offsets
    lines = encoded.splitlines(keepends=True)

    def get_offset(line_number: Any, column: Any) -> int:
        return sum(map(len, lines[: line_number - 1])) + int(column)

    def get_indentation(node: ast.expr | ast.stmt) -> str:
        line = lines[node.lineno - 1]
        return line[: -len(line.lstrip())].decode()

    edits = []
    for node, source in sources.items():
        start = get_offset(node.lineno, node.col_offset)
        end = get_offset(node.end_lineno, node.end_col_offset)
        edits.append((start, end, source.replace("\n", f"\n{get_indentation(node)}")))
    for statement in commented:
        text = f"Your earlier version:\n{ast.get_source_segment(code, statement)}\n"
        start = get_offset(statement.lineno, 0)
        edits.append((start, start, indent(text, f"{get_indentation(statement)}# ")))
    for start, end, text in sorted(edits, reverse=True):
        encoded = encoded[:start] + text.encode() + encoded[end:]
    return encoded.decode()


def _normalize_expression(source: str) -> str | None:
    """Format an expression canonically. Stored settings may hold invalid code."""
    try:
        return ast.unparse(ast.parse(source, mode="eval"))
    except SyntaxError:
        return None


def _find_slots(code: str) -> dict[str, Slot]:
    """Find the expression that defines each top-level name.

    ``table`` maps to its call to ``read_table``, and a function to its return value.
    An assignment that reads its own target, such as ``x = log_scale(x)``, is skipped.
    """
    slots: dict[str, Slot] = {}
    for statement in ast.parse(code).body:
        match statement:
            case ast.Assign([ast.Name("table")], value):
                for node in ast.walk(value):
                    match node:
                        case ast.Call(ast.Name("read_table")):
                            slots.setdefault("table", Slot(node, statement))
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(elements)):
                for target, element in zip(targets, elements, strict=False):
                    slots[ast.unparse(target)] = Slot(element, statement)
            case ast.Assign([ast.Name(name)], value):
                if not any(getattr(n, "id", None) == name for n in ast.walk(value)):
                    slots[name] = Slot(value, statement)
            case ast.FunctionDef(
                name, body=[*_, ast.Return(ast.expr() as value) as last]
            ):
                slots[name] = Slot(value, last)
    return slots
