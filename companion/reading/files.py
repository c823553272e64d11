"""A file's format, its size limits and its text."""

import errno
import io
from pathlib import Path
from unicodedata import normalize

import numpy as np

from .errors import MissingFileError

MAX_BYTES = 500_000_000
MAX_CELLS = 30_000_000

_SIGNATURES = {b"PK\x03\x04": "xlsx", b"\xd0\xcf\x11\xe0": "xls"}
# With more candidates, chardet misdetects cp1252's ø or ñ as Cyrillic or Polish.
_ENCODINGS = ["ascii", "cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-16le", "utf-16be"]


class FileTooLargeError(ValueError):
    """The file exceeds MAX_BYTES or MAX_CELLS."""


def check_size(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise FileTooLargeError(
            f"The file has more than {limit:,} {unit}, which is the limit. Save only "
            "the columns that you need, or read it with pandas."
        )


def detect_format(path: Path) -> str:
    """Return "xlsx", "xls" or "text", from the content and not the extension."""
    if not path.is_file():
        raise MissingFileError(
            errno.ENOENT, "There is no file at this path", str(path.resolve())
        )
    check_size(path.stat().st_size, MAX_BYTES, "bytes")
    with path.open("rb") as file:
        return _SIGNATURES.get(file.read(4), "text")


def read_text(path: Path, encoding: str | None) -> bytes:
    """Return the text as UTF-8, with a line feed at the end of every line."""
    if path.stat().st_size > MAX_CELLS:
        with path.open("rb") as file:  # in chunks, so that a refusal takes no memory
            chunks = iter(lambda: file.read(2**20), b"")
            check_size(sum(map(_estimate_cell_count, chunks)), MAX_CELLS, "cells")
    text = _decode(path.read_bytes(), encoding).removeprefix("\ufeff")
    if "\0" in text:
        raise ValueError(f"{path.name} is not text. Save it as CSV or xlsx.")
    ending = "" if text.endswith("\n") else "\n"
    return normalize("NFC", text + ending).encode()  # é has two Unicode forms


def _estimate_cell_count(chunk: bytes) -> int:
    codes = np.frombuffer(chunk, np.uint8)
    if sep := next((mark for mark in b"\t;|," if mark in chunk), None):
        line_count = max(np.count_nonzero(codes == end) for end in b"\r\n")
        return int(np.count_nonzero(codes == sep) + line_count)
    return int(np.count_nonzero(np.diff(codes > ord(" "))) // 2)  # words


def _decode(content: bytes, encoding: str | None) -> str:
    import chardet

    errors = "strict" if encoding else "backslashreplace"
    if not encoding:
        detected = chardet.detect(
            content, include_encodings=_ENCODINGS, max_bytes=MAX_BYTES
        )
        encoding = detected["encoding"] or "utf-8"
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding, errors).read()
    except LookupError:
        raise ValueError(f"There is no `encoding` called {encoding!r}.") from None
    except UnicodeError as error:
        raise ValueError(
            f"The file is not in the `encoding` {encoding!r} ({error}). Name another, "
            'or save the file as "CSV UTF-8".'
        ) from None
