"""What a row's label says about whether it is a summary."""

import re
from collections import Counter
from collections.abc import Iterator

from .cells import Row, have_serial_labels

_STATISTICS = (
    r"(grand |sub-?)?totals?|sums?|means?|averages?|avg|overall|median|variance"
    r"|std?\w*\.? ?(dev|err)\w*|standard (deviation|error)|minimum|maximum"
    r"|p[- ]?value|t[- .]?test|\d\d ?% ci|cohen['’]?s d|effect size"
    r"|summe|gesamt|mittelwert|anzahl|varianz"
    r"|somme|moyenne|écart-type|promedio|mediana|итого"
)
# These may be a person, a state or a group, unless they are the last rows.
_SHORT_STATISTICS = r"s\.?d\.?|std|sem?|n|count|range|mode|iqr|var|cv ?%?|rsd|min|max"
COMMON_LABELS = [
    change_case(label)
    for label in ("total", "subtotal", "sum", "mean", "average", "median")
    for change_case in (str.lower, str.title, str.upper)
]
_IS_STATISTIC = re.compile(rf"(?i)({_STATISTICS})( ?\(.*\))?:?")
_IS_SHORT_STATISTIC = re.compile(rf"(?i)({_SHORT_STATISTICS})( ?\(.*\))?:?")
_MENTIONS_FULL_NAME = re.compile(rf"(?i)\b({_STATISTICS})\b")
_MENTIONS_STATISTIC = re.compile(rf"(?i)\b({_STATISTICS}|{_SHORT_STATISTICS})\b")


# A match is refused if its probability by chance is below the threshold for its label.
DEFAULT_THRESHOLD = 1.5e-4
UNUSUAL_LABEL_THRESHOLD = 0.005
SUMMARY_LABEL_THRESHOLD = 1.0


def find_statistic_labels(rows: list[Row]) -> Iterator[Row]:
    """Yield the rows whose label is the name of a statistic."""
    for index, row in enumerate(rows):
        if not row.words:
            continue
        if _IS_STATISTIC.fullmatch(row.label):
            if not _is_category(rows, row.label, min(row.filled)):
                yield row
        elif index and _MENTIONS_FULL_NAME.search(row.label):  # "Mean difference,,0.8"
            if all(row.numbers < other.numbers for other in rows[:2]):
                yield row
        elif index and _IS_SHORT_STATISTIC.fullmatch(row.label):
            labels = [other.label for other in rows[index:]]
            is_last = all(map(_MENTIONS_STATISTIC.search, labels))
            is_person = labels in (["Min"], ["Max"])
            is_unique = row.pattern not in {other.pattern for other in rows[:index]}
            if is_last and is_unique and not is_person and labels.count(row.label) == 1:
                yield row


def _is_category(rows: list[Row], word: str, column: int) -> bool:
    """Whether `word` is one level of a factor, as "average" is among ratings."""
    entries = [row.cells[column] for row in rows if column in row.words]
    index = entries.index(word)
    before, after = entries[:index], entries[index + 1 :]
    repeated = {entry for entry, count in Counter(after).items() if count > 1}
    recurs = set(before) & set(after) if before else repeated - {word}
    # Recurring labels with digits, such as S1, are subjects and not levels.
    return word in after[:1] or any(not re.search(r"\d", entry) for entry in recurs)


def list_thresholds(rows: list[Row]) -> list[float]:
    """Return a threshold for each row, which is higher if its label is unusual."""
    thresholds, patterns, first_columns = [], set(), set()
    is_serial = have_serial_labels(rows)
    for index, row in enumerate(rows):
        is_named = any(_names_summary(rows, index, i) for i in row.words if i < 4)
        lacks_label = index > 1 and min(row.filled) not in first_columns
        if is_named or (lacks_label and _has_identifiers(rows[:index])):
            thresholds.append(SUMMARY_LABEL_THRESHOLD)
        elif row.pattern not in patterns and (is_serial or row.follows_blank):
            is_alone = all(other.pattern != row.pattern for other in rows[index + 1 :])
            thresholds.append(
                UNUSUAL_LABEL_THRESHOLD if is_alone else DEFAULT_THRESHOLD
            )
        else:
            thresholds.append(DEFAULT_THRESHOLD)
        patterns.add(row.pattern)
        first_columns.add(min(row.filled))
    return thresholds


def _names_summary(rows: list[Row], index: int, column: int) -> bool:
    """Whether a cell such as "Girls total" names a statistic and not a category."""
    word = rows[index].cells[column]
    if not _MENTIONS_STATISTIC.search(word) or _IS_SHORT_STATISTIC.fullmatch(word):
        return False
    return not _is_category(rows, word, column)


def _has_identifiers(rows: list[Row]) -> bool:
    """Whether `rows` start with labels, or with numbers that count up."""
    numbers = [(len(row.label), row.label) for row in rows]
    are_words = all(min(row.filled) in row.words for row in rows)
    return are_words or numbers == sorted(set(numbers))
