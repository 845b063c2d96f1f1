"""Spreadsheets, and files that mix numbers and text."""

from pathlib import Path

import numpy as np

from nnclone.io.cell_types import classify_cell
from nnclone.io.delimited import Dialect
from nnclone.io.spreadsheets import is_workbook, read_sheets
from nnclone.mscript.semantics.options import is_provided, match_keyword
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.session import resolve_function
from nnclone.mscript.semantics.values import (
    EMPTY,
    AnyArray,
    Value,
    create_cell_array,
    create_string_array,
    is_text,
    normalize_value,
    to_integer,
    to_text,
)
from nnclone.mscript.semantics.warnings import warn

from .cell_grids import (
    crop_to_mask,
    drop_trailing_columns,
    find_text_cells,
    pad_rows,
    parse_delimiter,
    parse_grid,
    read_sheet_grid,
    resize_grid,
    select_range,
    split_text_grid,
    to_cell_array,
    warn_unparsed_text,
)
from .directories import require_file
from .import_options import make_valid_name
from .text_input import read_data_text

WORKBOOK_SUFFIXES = (".xls", ".xlsx", ".xlsm", ".ods")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".pgm")


def _separate_numbers_and_text(cells: AnyArray) -> tuple[AnyArray, AnyArray]:
    is_string = np.array([isinstance(cell, str) for cell in cells.flat], bool).reshape(cells.shape)
    numbers = np.where(is_string, np.nan, cells).astype(float)
    texts = np.where(is_string, cells, "")
    return crop_to_mask(numbers, ~np.isnan(numbers)), crop_to_mask(texts, is_string)


def _warn_numeric_text(texts: AnyArray, function: str) -> None:
    if numeric_texts := [text for text in texts.flat if classify_cell(text) == "number"]:
        warn(
            f"{len(numeric_texts)} number(s), such as {numeric_texts[0]!r}, are stored as text. "
            f"As in MATLAB, {function} returns them as text; readmatrix converts them."
        )


def _validate_text_sheet(path: Path, sheet: Value) -> None:
    """Require `sheet` to be 1, or Excel's title for a text file: its stem, up to 31 characters."""
    title = path.stem[:31]
    requested_sheet = to_text(sheet) if is_text(sheet) else to_integer(sheet, "The sheet")
    if requested_sheet != 1 and str(requested_sheet).lower() != title.lower():
        raise LookupError(
            f"{path} is plain text, so it has no sheet {requested_sheet!r}; "
            f"expected 1 or {title!r}."
        )


@builtin
def xlsread(
    name: Value, sheet: Value = None, cells: Value = None, mode: Value = None, *, nargout: int = 1
) -> Value:
    if cells is None and is_text(sheet) and ":" in to_text(sheet):
        sheet, cells = None, sheet
    if is_provided(mode):
        match_keyword("xlsread", mode, ["basic"])
    if is_provided(cells) and ":" not in to_text(cells, "The range"):
        cells = f"{to_text(cells)}:{to_text(cells)}"
    path = require_file(name, *WORKBOOK_SUFFIXES, ".csv")
    if is_workbook(path):
        raw_cells = to_cell_array(select_range(read_sheet_grid(path, sheet), cells))
    else:
        if is_provided(sheet):
            _validate_text_sheet(path, sheet)
        grid = select_range(split_text_grid(read_data_text(path), path, Dialect())[0], cells)
        raw_cells = to_cell_array(grid, parse_grid(grid, path))
    numbers, texts = _separate_numbers_and_text(raw_cells)
    if nargout <= 1:
        _warn_numeric_text(texts, "xlsread")
    return numbers, texts, raw_cells


@builtin
def sheetnames(name: Value) -> Value:
    return create_string_array([*read_sheets(require_file(name, *WORKBOOK_SUFFIXES))], (-1, 1))


@builtin
def xlsfinfo(name: Value) -> Value:
    return "Microsoft Excel Spreadsheet", create_cell_array(sheetnames(name).flat)


@builtin
def importdata(name: Value, delimiter: Value = None, header_lines: Value = None) -> Value:
    # `delimiter` describes text files only, but it must precede `header_lines` for a workbook.
    path = require_file(name)
    if path.suffix.lower() == ".mat":
        variables = resolve_function("load").call(str(path), workspace={})
        return next(iter(variables.values())) if len(variables) == 1 else variables
    if path.suffix.lower() in IMAGE_SUFFIXES:
        return resolve_function("imread")(str(path))
    header_count = (
        to_integer(header_lines, "The number of header lines")
        if is_provided(header_lines)
        else None
    )
    if is_workbook(path):
        return _import_workbook(path, header_count or 0)
    return _import_text(path, Dialect(parse_delimiter(delimiter) or ""), header_count)


def _import_workbook(path: Path, header_count: int) -> Value:
    """Import the workbook at `path`. Multiple sheets become fields of data and textdata."""
    grids = {name: pad_rows(rows, "", object) for name, rows in read_sheets(path).items() if rows}
    data, textdata = {}, {}
    for name, grid in grids.items():
        cells, field = to_cell_array(grid), make_valid_name(name)
        while field in data or field in textdata:  # such as two names without ASCII letters
            field += "_1"
        numbers, texts = _separate_numbers_and_text(cells)
        if header_count:
            numbers, _ = _separate_numbers_and_text(cells[header_count:])
        _warn_numeric_text(texts, "importdata")
        if numbers.size:
            data[field] = normalize_value(numbers)
        if texts.size:
            textdata[field] = texts
    result: dict[str, Value] = {"data": data, "textdata": textdata}
    if len(grids) <= 1:
        result = {key: next(iter(fields.values()), EMPTY) for key, fields in result.items()}
    return result if textdata else result["data"]


def _import_text(path: Path, dialect: Dialect, header_count: int | None) -> Value:
    """Import the bottom-right numeric block of `path` as data, and the remainder as headers."""
    text = read_data_text(path)
    lines = text.split("\n")
    grid, dialect = split_text_grid(text, path, dialect)
    is_filled, is_word = grid != "", find_text_cells(grid)
    is_value = is_filled & ~is_word
    used_rows, value_rows = (np.flatnonzero(mask.any(axis=1)) for mask in (is_filled, is_value))
    last_rows = value_rows[len(value_rows) // 2 :] if len(value_rows) > 2 else value_rows[-1:]
    left = 1 + np.flatnonzero(2 * is_word[last_rows].sum(axis=0) > len(last_rows)).max(initial=-1)
    numeric_rows = np.flatnonzero(is_value[:, left:].any(axis=1) & ~is_word[:, left:].any(axis=1))
    if not len(numeric_rows):
        return (
            create_cell_array((lines[k] for k in used_rows), (-1, 1)) if len(used_rows) else EMPTY
        )
    top = numeric_rows[0] if header_count is None else header_count
    header_rows = used_rows[used_rows < top]
    body_rows = used_rows[(used_rows >= top) & (used_rows <= value_rows[-1])]
    body = drop_trailing_columns(grid[body_rows])
    width = body.shape[1]
    data = parse_grid(body[:, left:], path)
    warn_unparsed_text(body[:, left:][is_word[body_rows, left:width]])
    if not left and not len(header_rows):
        return data, dialect.delimiters, 0
    names = drop_trailing_columns(grid[header_rows[-1:]])
    has_names = names.shape == (1, width) and (names[:, left:] != "").all()
    row_count = len(header_rows) + (len(body) if left else 0)
    texts = resize_grid(grid[:0], row_count, width if has_names else int(left) or 1)
    texts[: len(header_rows), 0] = [lines[k] for k in header_rows]
    if has_names:
        texts[len(header_rows) - 1] = names[0]
    if left:
        texts[len(header_rows) :, :left] = body[:, :left]
    result: dict[str, Value] = {"data": normalize_value(data), "textdata": texts}
    if has_names and not left:
        result["colheaders"] = texts[-1:]
    elif left == 1 and not len(header_rows):
        result["rowheaders"] = texts
    return result, dialect.delimiters, len(header_rows)


@builtin
def readlines(name: Value) -> Value:
    return create_string_array(read_data_text(require_file(name)).split("\n"), (-1, 1))
