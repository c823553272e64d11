"""Checks on the subject and condition labels of a long table."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ..strings import format_list

if TYPE_CHECKING:
    import pandas as pd


def check_no_blank_labels(labels: pd.Series[Any], values: pd.Series[Any]) -> None:
    """Raise if a row has a value and no label."""
    blanks = [label for label in labels.dropna().unique() if not _normalize(label)]
    is_unlabelled = (labels.isna() | labels.isin(blanks)) & values.notna()
    if rows := labels.index[is_unlabelled].tolist():
        raise ValueError(
            f"Column {labels.name!r} is empty at {labels.index.name or 'row'} "
            f"{format_list(rows)}, so the values there cannot be paired. Fill it in, "
            "or remove those rows. If an empty cell means the same as the one above, "
            f"write table[{labels.name!r}] = table[{labels.name!r}].ffill()."
        )


def check_spellings(labels: pd.Series[Any], references: Iterable[object]) -> None:
    """Raise if a label differs from one of `references` only in case or spaces."""
    spellings = {_normalize(label): label for label in references}
    for label in labels.dropna().unique().tolist():
        reference = spellings.get(_normalize(label), label)
        if reference != label:
            row = labels.index[labels.isin([label])][0]
            column = f"table[{labels.name!r}]"
            raise ValueError(
                f"Column {labels.name!r} has both {reference!r} and {label!r} "
                f"({labels.index.name or 'row'} {row}). If they mean the same, write "
                f"{column} = {column}.replace({label!r}, {reference!r}). If they do "
                "not, give one a clearly different label in the same way."
            )


def check_no_decimal_subjects(subjects: pd.Series[Any]) -> None:
    """Raise if labels such as 1.1 and 1.10 may have been read as one number."""
    for label in subjects.dropna().unique().tolist():
        if isinstance(label, float) and not label.is_integer():
            column = f"table[{subjects.name!r}]"
            raise ValueError(
                f"Column {subjects.name!r} has repeated decimal numbers, so subjects "
                f"such as {label} and {label}0 would count as one. If the file has "
                "both, put a letter before each label there. If no two labels differ "
                f"only by a final zero, write {column} = {column}.astype('string')."
            )


def _normalize(label: object) -> str:
    return "".join(str(label).split()).casefold()
