"""The cells of a worksheet or a delimited file as a 2-D object array, and ranges of them.

Cells stay unparsed (see `nnclone.io.cell_types`) until a reader knows their column's type.
"""

import math
import re
from pathlib import Path
from typing import Any

import numpy as np

from nnclone.io.cell_types import (
    AmbiguousNumberError,
    detect_decimal_marks,
    find_text_mask,
    parse_numbers,
)
from nnclone.io.delimited import Dialect, split_rows
from nnclone.io.spreadsheets import parse_column_letters, read_sheets
from nnclone.mscript.semantics.options import is_provided, to_integer_list
from nnclone.mscript.semantics.values import (
    AnyArray,
    Value,
    is_text,
    to_integer,
    to_text,
    validate_shape,
)
from nnclone.mscript.semantics.warnings import warn

from ..text.formatting import expand_escapes

CellBounds = tuple[int, int, int | None, int | None]  # top, left, bottom and right, for slicing
_CORNER_PATTERN = r"\$?([A-Z]{0,3})\$?(\d{0,7})"
_DELIMITERS = {"tab": "\t", "comma": ",", "semi": ";", "space": " ", "bar": "|"}


def parse_cell_range(cells: Value) -> CellBounds:
    """Return the bounds of `cells`, such as 'B2:D10' or [2 2 10 4]. An open end is None."""
    if not is_text(cells):
        top, left, *end_corner = to_integer_list(cells, "The range") + (
            [1] if np.size(cells) == 1 else []
        )
        return (top - 1, left - 1, *(end_corner or (None, None)))  # type: ignore[return-value]
    text = to_text(cells).upper().replace(" ", "")
    if not (match := re.fullmatch(rf"{_CORNER_PATTERN}(?:(?::|\.\.){_CORNER_PATTERN})?", text)):
        raise ValueError(f"{text!r} is not a range of cells; expected one like 'B2:D10' or 'A:C'.")
    rows = sorted(int(row) for row in match.group(2, 4) if row)
    columns = sorted(parse_column_letters(letters) for letters in match.group(1, 3) if letters)
    return (
        max(rows[0] - 1, 0) if match[2] else 0,
        columns[0] - 1 if match[1] else 0,
        rows[-1] if match[4] else None,
        columns[-1] if match[3] else None,
    )


def parse_delimiter(name: Value) -> str | None:
    return (
        _DELIMITERS.get(to_text(name), expand_escapes(to_text(name))) if is_provided(name) else None
    )


def parse_sheet(sheet: Value) -> str | int:
    return (
        (to_text(sheet) if is_text(sheet) else to_integer(sheet, "The sheet"))
        if is_provided(sheet)
        else 1
    )


def read_sheet_grid(path: Path, sheet: Value = None) -> AnyArray:
    (rows,) = read_sheets(path, parse_sheet(sheet)).values()
    return pad_rows(rows, "", object)


def split_text_grid(text: str, path: Path, dialect: Dialect) -> tuple[AnyArray, Dialect]:
    """Return a grid with a row for each line of `text`, and the completed dialect."""
    try:
        fields, dialect = split_rows(text, dialect)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    rows = [fields.get(line, []) for line in range(1, max(fields, default=0) + 1)]
    return pad_rows(rows, "", object), dialect


def pad_rows(rows: list[list[Any]], fill_value: Any, dtype: type = float) -> AnyArray:
    shape = validate_shape([len(rows), max(map(len, rows), default=0)])
    matrix: AnyArray = np.full(shape, fill_value, dtype)
    for k, row in enumerate(rows):
        matrix[k, : len(row)] = row
    return matrix


def parse_column(cells: AnyArray, decimal_marks: set[str], path: Path) -> AnyArray:
    try:
        return parse_numbers(cells, decimal_marks)
    except AmbiguousNumberError as error:
        hint = "Use readmatrix or readtable with 'DecimalSeparator'."
        raise ValueError(f"{path}: {error} {hint}") from None


def parse_grid(grid: AnyArray, path: Path, decimal_mark: str | None = None) -> AnyArray:
    """Convert every cell of `grid` to a float, with NaN for missing values and text."""
    decimal_marks = {decimal_mark} if decimal_mark else detect_decimal_marks(grid.T)
    columns = [parse_column(cells, decimal_marks, path) for cells in grid.T]
    return np.column_stack(columns) if columns else np.empty(grid.shape)


def find_text_cells(grid: AnyArray) -> AnyArray:
    return np.array([find_text_mask(cells) for cells in grid.T], bool).reshape(grid.shape[::-1]).T


def to_cell_array(grid: AnyArray, numbers: AnyArray | None = None) -> AnyArray:
    """Convert `grid` to MATLAB's raw cells, with NaN for empty cells and any parsed `numbers`."""
    cells = np.where(grid == "", math.nan, grid)
    if numbers is None:
        return cells
    is_number = ~np.isnan(numbers) | (grid == "NaN") | (grid == "nan")
    values = numbers.real.astype(object)
    for index in zip(*np.nonzero(numbers.imag), strict=True):
        values[index] = np.array([[numbers[index]]])
    return np.where(is_number, values, cells)


def warn_unparsed_text(texts: AnyArray) -> None:
    """Warn that `texts` became NaN. MATLAB converts them silently, which hides typos."""
    if len(texts):
        warn(
            f"{len(texts)} cell(s) of text among the numbers, such as {texts[0]!r:.40}, became NaN."
        )


def crop_to_mask(grid: AnyArray, mask: AnyArray) -> AnyArray:
    """Return the smallest block of `grid` that contains every true cell of `mask`."""
    rows, columns = (np.flatnonzero(mask.any(axis)) for axis in (1, 0))
    return grid[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] if len(rows) else grid[:0, :0]


def drop_trailing_columns(grid: AnyArray, min_width: int = 0) -> AnyArray:
    """Remove the trailing empty columns of `grid`, keeping at least `min_width` columns."""
    width = grid.shape[1]
    while width > min_width and (grid[:, width - 1] == "").all():
        width -= 1
    return grid[:, :width]


def resize_grid(grid: AnyArray, row_count: int, column_count: int) -> AnyArray:
    block = grid[:row_count, :column_count]
    resized_grid = np.full(validate_shape([row_count, column_count]), "", object)
    resized_grid[: len(block), : block.shape[1]] = block
    return resized_grid


def select_range(grid: AnyArray, cell_range: Value) -> AnyArray:
    """Return the `cell_range` of `grid`, padded if needed; by default, the non-empty block."""
    if not is_provided(cell_range):
        return crop_to_mask(grid, grid != "")
    top, left, bottom, right = parse_cell_range(cell_range)
    block = grid[top:bottom, left:right]
    row_count = bottom - top if bottom else len(block)
    return resize_grid(block, row_count, right - left if right else block.shape[1])
