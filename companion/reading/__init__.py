"""Read a table from a file, and account for every line of it.

Every non-blank line under the header becomes a row, is unmistakably a note, or raises.

1. A file becomes a `Source` of rows of `cells`: `separators` and `delimited` make one
   from text, and `workbooks` from a sheet.
2. `header` finds the row of column names.
3. `table` builds the DataFrame. It calls `notes` and `second_tables` for lines that
   are not data, `numbers` and `missing` for each column, and `summary_rows`.
"""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from .files import detect_format, read_text
from .header import split_header
from .options import Options
from .separators import choose_separator
from .source import Source
from .table import build_table


def read_table(
    path: str | os.PathLike[str],
    *,
    sheet: str | int | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: int | Literal["infer"] | None = "infer",
    skiprows: int | Iterable[int] | None = None,
    skipfooter: int | None = None,
    na_values: Any = None,
    include_hidden: bool | None = None,
) -> pd.DataFrame:
    """Read a table from a CSV, text, xlsx or xls file.

    Most files need no option: where one could be read in two ways, the message names
    the option that settles it. The book's Data page has the rules.

    Parameters
    ----------
    path : str or Path
        The file, of up to 500 MB and 30 million cells.
    sheet : str or int, optional
        The sheet's name, or its position from 0.
    sep, decimal, encoding : str, optional
        The character between cells (``" "`` for any run of spaces), the decimal mark
        (``"."`` or ``","``) and the text's encoding, such as ``"cp1250"``.
    header : int or None, optional
        Which non-blank row holds the column names, from 0. With None there are no
        names, and the columns are numbered from 0.
    skiprows : int or list of int, optional
        The number of lines above the table, or the rows to leave out, from 0.
    skipfooter : int, optional
        The number of lines below the data. With 0, no row is a note or a summary.
    na_values : number, str, list or dict, optional
        More codes for a missing value, or a dict of them by column. ``[]`` says that
        a value such as 999 is real.
    include_hidden : bool, optional
        Whether to read a sheet's hidden and filtered rows.

    Returns
    -------
    DataFrame
        Indexed by each row's ``line`` in the file. A stray word among numbers is
        kept, and any method given that column names the word and its line.

    Examples
    --------
    >>> from companion import datasets, read_table
    >>> table = read_table(datasets.reaction_times_file())
    >>> table.loc[4].to_dict()
    {'participant': 'P01', 'drink': 'coffee', 'reaction time (ms)': 289.3}
    """
    options = Options(
        sep, decimal, header, skiprows, skipfooter, na_values, include_hidden
    )
    path = Path(path).expanduser()
    file_format = detect_format(path)
    source: Source
    if file_format != "text":
        from .workbooks import read_sheet  # imports openpyxl, which is slow

        source = read_sheet(path, file_format, sheet, options)
        layout = split_header(source)
    elif sheet is None:
        source, layout = choose_separator(read_text(path, encoding), options)
    else:
        raise ValueError(f"{path.name} is not a workbook, so leave out `sheet`.")
    return build_table(source, layout)
