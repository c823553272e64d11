"""Track earlier cells' failures and name bindings, to explain a cell's errors."""

import re
import symtable
from dataclasses import dataclass, field, replace
from typing import Any

from .cell import Cell

WITHHELD_REASONS = {
    "unread": "was loaded from a file, and is left out until you run it",
    "stopped": "was stopped, and is left out until you edit or run it",
}


@dataclass(frozen=True)
class Failure:
    """A cell that raised an exception."""

    cell: Cell
    message: dict[str, str]  # the error, as the page shows it
    summary: str  # the exception's type and text
    is_transient: bool  # a download or an allocation may succeed the next time


@dataclass(frozen=True)
class History:
    """The record of a sequence of cells that ran."""

    failures: tuple[Failure, ...] = ()
    chapter_names: frozenset[str] = frozenset()
    # For each chapter name that an exercise rebound, the title of that exercise.
    rebound_names: dict[str, str] = field(default_factory=dict)

    def extend(
        self, cell: Cell, bound_names: set[str], failure: Failure | None
    ) -> "History":
        """Return the history after `cell`, which bound `bound_names`."""
        history = replace(self, failures=(*self.failures, failure)) if failure else self
        if cell.kind == "work":
            rebound = dict.fromkeys(bound_names & self.chapter_names, cell.title)
            return replace(history, rebound_names=self.rebound_names | rebound)
        return replace(
            history,
            chapter_names=self.chapter_names | bound_names,
            rebound_names={
                name: title
                for name, title in self.rebound_names.items()
                if name not in bound_names
            },
        )

    def get_chapter_failure(self) -> Failure | None:
        """Return the first failure that is not in an exercise."""
        return next((f for f in self.failures if f.cell.kind == "chapter"), None)

    def find_rebound_inputs(self, cell: Cell) -> dict[str, str]:
        """Return the items of `rebound_names` that `cell` reads and does not bind."""
        return {
            name: title
            for name, title in self.rebound_names.items()
            if (symbol := _find_symbols(cell.code).get(name)) and not symbol.is_local()
        }

    def explain_error(self, error: BaseException, above: list[Cell]) -> list[str]:
        """Name the cells of `above` whose absence may have caused `error`."""
        causes = [
            (f.cell.title, f.cell.code, f"stopped at an error ({f.summary})")
            for f in self.failures
        ]
        causes += [
            (cell.title, cell.withheld_code, WITHHELD_REASONS[cell.withheld_reason])
            for cell in above
            if cell.withheld_reason and not cell.figure
        ]
        if not (isinstance(error, NameError) and error.name):
            return [f"This may come from {t}, which {why}." for t, _, why in causes]
        causes += [
            (cell.title, cell.code, "draws a figure, so its names are not kept")
            for cell in above
            if cell.figure
        ]
        return [
            f"{error.name} is set in {title}, which {reason}."
            for title, code, reason in causes
            if _binds_name(code, error.name)
        ][:1]


def find_bound_names(before: dict[str, Any], after: dict[str, Any]) -> set[str]:
    """Return the names that are new in `after`, or refer to another object."""
    return {n for n in after if n not in before or before[n] is not after[n]}


def _find_symbols(code: str) -> dict[str, symtable.Symbol]:
    """Return the top-level symbols of `code`, or none if it is not valid Python."""
    try:
        table = symtable.symtable(code, "<cell>", "exec")
    except (SyntaxError, ValueError):
        return {}
    return {symbol.get_name(): symbol for symbol in table.get_symbols()}


def _binds_name(code: str, name: str) -> bool:
    if symbols := _find_symbols(code):
        return name in symbols and symbols[name].is_local()
    return name in re.findall(r"\w+", code)
