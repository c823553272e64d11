"""String formatting of counts, lists and tables, for errors and printed results."""

from collections.abc import Sequence


def format_count(n: int, noun: str) -> str:
    """Write ``1 pair`` or ``1,200 pairs``."""
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def format_list(items: Sequence[object], limit: int = 10) -> str:
    """List the first few items, and say how many more there are."""
    more = f" and {len(items) - limit:,} more" if len(items) > limit else ""
    return ", ".join(map(str, items[:limit])) + more


def join_words(words: Sequence[str], conjunction: str = "and") -> str:
    """Write ``a, b and c``."""
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def format_block(title: str, rows: dict[str, str]) -> str:
    """Lay out a title over aligned, labelled rows."""
    width = max(map(len, rows))
    lines = (f"  {label:<{width}}  {text}" for label, text in rows.items())
    return "\n".join([title, *lines])
