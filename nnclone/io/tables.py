"""Reading a data file as named columns: csv, txt, xls, xlsx, or a .mat file of arrays."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.suggestions import format_suggestion
from .cell_types import (
    AmbiguousNumberError,
    classify_cell,
    detect_decimal_marks,
    find_text_mask,
    format_cell,
    is_numeric_column,
    parse_numbers,
)
from .delimited import Dialect, split_rows
from .encoding import read_text
from .spreadsheets import is_workbook, read_sheets
from .table_footers import find_footer_lines
from .table_layout import (
    Row,
    Rows,
    count_filled_cells,
    detect_layout,
    get_first_cell,
    is_header_ambiguous,
)

MAX_FILE_BYTES = 2**29


class Table(NamedTuple):
    """Columns of equal length: floats (NaN where missing) or text ('' where empty)."""

    names: list[str]
    columns: list[NDArray[Any]]

    def find_column_index(self, name: str | int) -> int:
        """Return the 0-based index for `name`, a case-insensitive name or a 1-based number."""
        requested_name = str(name).strip()
        for names in self.names, [label.casefold() for label in self.names]:
            if requested_name in names:
                return names.index(requested_name)
            requested_name = requested_name.casefold()
        if requested_name.isdecimal() and 1 <= int(requested_name) <= len(self.names):
            return int(requested_name) - 1
        raise LookupError(
            f"There is no column {name!r}. {format_suggestion(requested_name, self.names)}"
        )

    def column(self, name: str | int) -> NDArray[Any]:
        """Return the values of the column `name`.

        Parameters
        ----------
        name : str or int
            The column's name, in any letter case, or its 1-based number.

        Returns
        -------
        ndarray, shape (Q,)
            Floats or strings, one for each sample.
        """
        return self.columns[self.find_column_index(name)]


def read_table(
    path: str | os.PathLike[str],
    *,
    sheet: str | int | None = None,
    variables: Sequence[str] | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    on_skip: Callable[[str], object] | None = None,
    raw: bool = False,
) -> Table:
    """Read a data file that has one sample in each row.

    Titles, comments, empty rows and trailing totals are skipped.

    Parameters
    ----------
    path : str or path-like
        A delimited text file, a workbook or a .mat file.
    sheet : str or int, optional
        The worksheet's name or 1-based number. Default: the first that has numbers.
    variables : sequence of str, optional
        The arrays to read from a .mat file. Default: all.
    encoding, delimiter : str, optional
        The encoding and the field delimiter of a text file. Default: detected.
    decimal : {'.', ','}, optional
        The decimal mark. Default: detected.
    header : bool, optional
        Whether the file has a header row. Default: detected. Unnamed columns become Var1, Var2
        and so on.
    on_skip : callable, optional
        Receives a message about the rows skipped below the first sample.
    raw : bool, default False
        Whether to return the cells unconverted, so that a code such as 007 keeps its zeros.

    Returns
    -------
    Table
        Unpacks as ``names, columns``. Each column is a 1-D array of floats (NaN where missing) or
        strings.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"The decimal mark is {decimal!r}; expected '.' or ','.")
    if delimiter == r"\t":  # as typed in a shell
        delimiter = "\t"
    if delimiter and len(delimiter) != 1:
        raise ValueError(f"The delimiter is {delimiter!r}; expected one character.")
    if Path(path).stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MB for a table.")
    text_options = {"encoding": encoding, "delimiter": delimiter}
    if Path(path).suffix.lower() == ".mat":
        from .mat_tables import read_mat_columns

        _reject_options(
            path, "a .mat file", sheet=sheet, header=header, decimal=decimal, **text_options
        )
        columns = read_mat_columns(path, variables)
        return Table(list(columns), list(columns.values()))
    if is_workbook(path):
        _reject_options(path, "a workbook", variables=variables, **text_options)
        source: Any = _select_sheet(list(read_sheets(path, sheet).values()))
    else:
        _reject_options(path, "plain text", variables=variables, sheet=sheet)
        source = read_text(path, encoding)
    try:
        if isinstance(source, str):
            rows, _ = split_rows(source, Dialect(delimiter or "", decimal_mark=decimal))
        else:
            rows = dict(enumerate(source, 1))
        return _build_table(rows, decimal, header, on_skip, raw)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _reject_options(path: object, file_type: str, **options: Any) -> None:
    if invalid_options := [name for name, value in options.items() if value is not None]:
        raise ValueError(
            f"{path} is {file_type}, which takes no {' or '.join(invalid_options)}. "
            "Omit that option."
        )


def _select_sheet(sheets: list[list[Row]]) -> list[Row]:
    """Return the first of `sheets` that has a multi-cell row with a number."""

    def has_data(rows: list[Row]) -> bool:
        return any(
            count_filled_cells(row) > 1 and "number" in map(classify_cell, row) for row in rows
        )

    rows = next(filter(has_data, sheets), None) or next(filter(None, sheets), [])
    return [[cell.strip() if isinstance(cell, str) else cell for cell in row] for row in rows]


def _build_table(
    rows: Rows,
    decimal: str | None,
    has_header: bool | None,
    on_skip: Callable[[str], object] | None,
    raw: bool,
) -> Table:
    rows = {line_number: row for line_number, row in rows.items() if count_filled_cells(row)}
    header, samples, _ = detect_layout(rows, has_header)
    samples = {line_number: row for line_number, row in samples.items() if row != header}
    for line_number in find_footer_lines(samples):
        del samples[line_number]
    if not samples:
        raise ValueError("there are no rows of data.")
    if has_header is None and is_header_ambiguous(header, samples):
        raise ValueError(
            f"no column is numeric, so the row {header!r:.60} could be the header or a sample. "
            "Set header to True or False."
        )
    first_line = min(samples)
    if on_skip and (skipped_lines := [n for n in rows if n > first_line and n not in samples]):
        examples = ", ".join(
            f"line {n} ({get_first_cell(rows[n])!r:.30})" for n in skipped_lines[:5]
        )
        on_skip(f"Skipped {len(skipped_lines)} comment, header or summary row(s): {examples}.")
    _check_field_counts(header, samples)
    width = max(len(header), *map(len, samples.values()))
    if len(header) == width - 1 and all(row[-1] != "" for row in samples.values()):
        header = ["", *header]  # R writes no name for its column of row names
    padded_rows = [row + [""] * (width - len(row)) for row in (header, *samples.values())]
    filled_columns = [
        column for column in zip(*padded_rows, strict=True) if any(cell != "" for cell in column)
    ]
    names = deduplicate_names(
        [format_label(c[0]) or f"Var{k}" for k, c in enumerate(filled_columns, 1)]
    )
    columns = [column[1:] for column in filled_columns]
    if raw:
        return Table(names, [np.array(cells, object) for cells in columns])
    marks = {decimal} if decimal else detect_decimal_marks(columns)
    line_numbers = list(samples)
    pairs = zip(names, columns, strict=True)
    return Table(
        names, [_convert_column(name, cells, line_numbers, marks) for name, cells in pairs]
    )


def _check_field_counts(header: Row, samples: Rows) -> None:
    expected_count = Counter(map(len, samples.values())).most_common(1)[0][0]
    if (
        header
        and min(expected_count, count_filled_cells(next(iter(samples.values())))) > len(header) + 1
    ):
        raise ValueError(
            f"the header has {len(header)} names but the rows have {expected_count} fields."
        )
    for line_number, row in samples.items():
        if len(row) != expected_count and len(row) != len(header):
            is_short = len(row) < expected_count and (not header or len(row) < len(header))
            if is_short or count_filled_cells(row[max(expected_count, len(header)) :]):
                raise ValueError(
                    f"line {line_number} has {len(row)} fields where the others have "
                    f"{expected_count}. "
                    "Look for a missing value or an extra separator."
                )


def format_label(cell: Any) -> str:
    return " ".join(format_cell(cell).split())


def deduplicate_names(names: list[str]) -> list[str]:
    suffix_counts: dict[str, int] = {}
    for name in names:
        unique_name = name
        while unique_name in suffix_counts:
            suffix_counts[name] += 1
            unique_name = f"{name}_{suffix_counts[name]}"
        suffix_counts[unique_name] = 0
    return list(suffix_counts)


def _convert_column(
    name: str, cells: tuple[Any, ...], line_numbers: list[int], decimal_marks: set[str]
) -> NDArray[Any]:
    if not is_numeric_column(cells):
        return np.array([format_label(cell) for cell in cells])
    if (is_text := find_text_mask(cells)).any():
        index = int(is_text.argmax())
        raise ValueError(
            f"line {line_numbers[index]}, column {name!r}: "
            f"{cells[index]!r:.40} is not a number like "
            "the rest. Correct it or leave it empty."
        )
    try:
        numbers = parse_numbers(cells, decimal_marks)
    except AmbiguousNumberError as error:
        location = f"line {line_numbers[error.index]}, column {name!r}"
        raise ValueError(f"{location}: {error} Set decimal to ',' or '.'.") from None
    if np.iscomplexobj(numbers):
        raise ValueError(f"column {name!r} holds complex numbers; expected real numbers.")
    return numbers
