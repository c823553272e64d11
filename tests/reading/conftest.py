import io

import openpyxl
import pytest

from companion import read_table


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read text or bytes as a file."""
    path = tmp_path_factory.mktemp("reading") / "data.csv"

    def read_content(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read_content


@pytest.fixture(scope="session")
def read_lines(read):
    """Read a file that is written on one line, with / for each line end."""
    return lambda text, **options: read(text.replace("/", "\n"), **options)


@pytest.fixture(scope="session")
def make_xlsx():
    """Return a workbook's bytes. `edit` is called with its first sheet."""

    def make(edit=None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            sheet.sheet_state = "hidden" if name == "hidden" else "visible"
            for row in rows:
                sheet.append(row)
        if edit:
            edit(book.worksheets[0])
        book.save(saved := io.BytesIO())
        return saved.getvalue()

    return make
