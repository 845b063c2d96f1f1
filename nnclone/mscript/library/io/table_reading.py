"""Reading tables from files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from nnclone.io.cell_types import detect_decimal_marks, format_cell
from nnclone.io.delimited import Dialect
from nnclone.io.spreadsheets import is_workbook
from nnclone.io.table_layout import Row, detect_layout, is_header_ambiguous
from nnclone.io.tables import deduplicate_names
from nnclone.mscript.semantics.options import flatten_array, is_provided, match_keyword
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.session import resolve_function
from nnclone.mscript.semantics.values import (
    EMPTY,
    AnyArray,
    Value,
    create_cell_array,
    get_class,
    is_true,
    to_doubles,
    to_integer,
    to_text,
)
from nnclone.mscript.semantics.warnings import warn

from ..containers.table import Table, resolve_table_subscript
from .cell_grids import (
    drop_trailing_columns,
    parse_delimiter,
    parse_grid,
    read_sheet_grid,
    resize_grid,
    select_range,
    split_text_grid,
    to_cell_array,
)
from .directories import require_file
from .import_options import (
    FILE_OPTIONS,
    TABLE_OPTIONS,
    VALUE_OPTIONS,
    VARIABLE_OPTIONS,
    VARIABLE_TYPES,
    create_options,
    get_texts,
    has_options_object,
    make_valid_name,
    parse_explicit_options,
    parse_options,
    setvartype,
)
from .spreadsheets import WORKBOOK_SUFFIXES
from .table_columns import SourceInfo, TrimmedText, convert_column
from .text_input import blank_leading_lines, read_data_text

_TEXT_ONLY_OPTIONS = ["Delimiter", "Encoding", "ConsecutiveDelimitersRule", "LeadingDelimitersRule"]


def _get_variable_settings(options: dict[str, Any]) -> list[dict[str, Any]]:
    return (
        [*flatten_array(options["VariableOptions"])]
        if is_provided(options.get("VariableOptions"))
        else []
    )


def _create_dialect(options: dict[str, Any]) -> Dialect:
    delimiters = [parse_delimiter(name) or "" for name in get_texts(options["Delimiter"])]
    if long_delimiters := [delimiter for delimiter in delimiters if len(delimiter) != 1]:
        raise ValueError(f"The delimiter is {long_delimiters[0]!r}; expected one character.")
    consecutive_rule, leading_rule = (
        options["ConsecutiveDelimitersRule"],
        options["LeadingDelimitersRule"],
    )
    return Dialect(
        "".join(delimiters),
        join_consecutive=consecutive_rule == "join" if consecutive_rule else None,
        ignore_leading=leading_rule == "ignore" if leading_rule else None,
        trim_fields=not any("WhitespaceRule" in s for s in _get_variable_settings(options)),
        decimal_mark=options["DecimalSeparator"],
    )


def _find_file(name: Value, options: dict[str, Any]) -> Path:
    """Return the path of `name`, and reject the `options` that do not apply to its format."""
    path = require_file(name, ".txt", ".csv", ".dat", *WORKBOOK_SUFFIXES)
    file_type, invalid_options = (
        ("a workbook", _TEXT_ONLY_OPTIONS) if is_workbook(path) else ("plain text", ["Sheet"])
    )
    for option in invalid_options:
        if is_provided(options[option]):
            raise ValueError(f"{path} is {file_type}, so the option {option!r} does not apply.")
    if is_workbook(path) and options["FileType"] in ("text", "delimitedtext"):
        raise ValueError(f"{path} is a workbook, but FileType is {options['FileType']!r}.")
    return path


def _read_cells(path: Path, options: dict[str, Any]) -> AnyArray:
    """Return the cells of `path` that `options` select, without surrounding whitespace."""
    header_count = to_integer(
        options["NumHeaderLines"] or options["HeaderLines"] or 0.0, "NumHeaderLines"
    )
    data_lines: Value = options.get("DataLines")
    cell_range = options.get("DataRange")
    cell_range = cell_range if is_provided(cell_range) else options["Range"]
    is_spreadsheet, dialect = is_workbook(path), _create_dialect(options)
    if is_spreadsheet:
        grid = read_sheet_grid(path, options["Sheet"])
    else:
        text = read_data_text(path, options["Encoding"] and to_text(options["Encoding"]))
        grid, _ = split_text_grid(blank_leading_lines(text, header_count), path, dialect)
    if is_spreadsheet or not dialect.trim_fields:
        grid = np.frompyfunc(_trim_cell, 1, 1)(grid)
    if is_provided(data_lines):
        ranges = to_doubles(data_lines) if np.size(data_lines) > 1 else [[data_lines, np.inf]]
        grid = np.vstack(
            [
                grid[int(first_line) - 1 : int(min(last_line, len(grid)))]
                for first_line, last_line in ranges
            ]
        )
    else:
        grid = grid[header_count:]
    if is_provided(cell_range) or is_spreadsheet:
        grid = select_range(grid, cell_range)
    keeps_empty_rows = (
        options["EmptyLineRule"] == "read" if options["EmptyLineRule"] else is_spreadsheet
    )
    return grid if keeps_empty_rows else grid[(grid != "").any(axis=1)]


def _trim_cell(cell: Any) -> Any:
    return TrimmedText(cell) if isinstance(cell, str) and cell != cell.strip() else cell


def _split_header(grid: AnyArray, has_header: bool | None) -> tuple[Row, AnyArray]:
    rows = grid.tolist()
    for row in rows:
        while row and row[-1] == "":
            row.pop()
    header, data, header_index = detect_layout(dict(enumerate(rows)), has_header)
    if header_index is not None and len(rows[header_index]) == len(header):
        header = rows[header_index]  # MATLAB keeps a comment mark in the name: %fat is x_fat
    return header, grid[list(data)]


def _warn_ambiguous_header(header: Row, grid: AnyArray) -> None:
    if is_header_ambiguous(header, dict(enumerate(grid[:1000].tolist()))):
        warn(
            f"No column is numeric, so the row {header!r:.60} could be data; it is read as the "
            "header. Set 'ReadVariableNames' to true or false."
        )


def _create_source(path: Path, grid: AnyArray) -> SourceInfo:
    return SourceInfo(path, is_workbook(path), detect_decimal_marks(grid.T))


@builtin
def readmatrix(name: Value, *pairs: Value) -> Value:
    if has_options_object(pairs):
        return readtable(name, setvartype(pairs[0], "double"), *pairs[1:]).index_braces([":", ":"])
    options = parse_options(
        "readmatrix", pairs, FILE_OPTIONS | VALUE_OPTIONS | {"OutputType": "double"}
    )
    path = _find_file(name, options)
    grid = _read_cells(path, options)
    header: Row = []
    if not any(is_provided(options[key]) for key in ("NumHeaderLines", "HeaderLines", "Range")):
        header, grid = _split_header(grid, None)
    if not is_provided(options["Range"]):
        grid = drop_trailing_columns(grid, len(header) if is_workbook(path) else 0)
    source, options = _create_source(path, grid), TABLE_OPTIONS | VARIABLE_OPTIONS | options
    columns = [convert_column(c, options["OutputType"], options, source).values for c in grid.T]
    return np.hstack(columns) if columns else EMPTY


@builtin
def readcell(name: Value, *pairs: Value) -> Value:
    if has_options_object(pairs):
        return resolve_function("table2cell")(readtable(name, *pairs))
    options = parse_options("readcell", pairs, FILE_OPTIONS | {"DecimalSeparator": None})
    path = _find_file(name, options)
    grid = _read_cells(path, options)
    if not is_provided(options["Range"]):
        grid = drop_trailing_columns(grid)
    if is_workbook(path):
        return to_cell_array(np.frompyfunc(lambda c: getattr(c, "original", c), 1, 1)(grid))
    return to_cell_array(grid, parse_grid(grid, path, options["DecimalSeparator"]))


def _read_named_columns(path: Path, options: dict[str, Any]) -> tuple[list[str], AnyArray]:
    grid, names = _read_cells(path, options), get_texts(options["VariableNames"])
    has_range = is_provided(options["Range"]) or is_provided(options["DataRange"])
    if is_provided(options["DataLines"]) or is_provided(options["DataRange"]):
        width = (grid if has_range else drop_trailing_columns(grid)).shape[1]
        all_names = names + [f"ExtraVar{k + 1}" for k in range(width - len(names))]
    else:
        has_header = options["ReadVariableNames"]
        header, grid = _split_header(grid, None if has_header is None else is_true(has_header))
        if has_header is None and len(grid):
            _warn_ambiguous_header(header, grid)
        width = (grid if has_range else drop_trailing_columns(grid, len(header))).shape[1]
        labels = [format_cell(cell) for cell in header] + [""] * (width - len(header))
        if options["VariableNamingRule"] == "modify" and not is_true(
            options["PreserveVariableNames"]
        ):
            labels = [label and make_valid_name(label) for label in labels]
        all_names = deduplicate_names(
            [str(label) or f"Var{k}" for k, label in enumerate(labels, 1)]
        )
        if names != get_texts(options["DetectedNames"]):
            all_names[: len(names)] = names
    if names and options["ExtraColumnsRule"] == "ignore":
        all_names = all_names[: len(names)]
    return all_names, resize_grid(grid, len(grid), len(all_names))


def _select_variables(options: dict[str, Any], variable_count: int) -> Sequence[int]:
    selected_names = get_texts(options["SelectedVariableNames"])
    if not selected_names or selected_names == get_texts(options["DetectedNames"]):
        return range(variable_count)
    return resolve_table_subscript(
        create_cell_array(selected_names), get_texts(options["VariableNames"]), 0
    )


@builtin
def readtable(name: Value, *pairs: Value) -> Value:
    options = VARIABLE_OPTIONS | parse_options("readtable", pairs, TABLE_OPTIONS)
    path = _find_file(name, options)
    names, grid = _read_named_columns(path, options)
    types = [
        match_keyword("readtable", t, VARIABLE_TYPES) for t in get_texts(options["VariableTypes"])
    ]
    types += ["auto"] * len(names)
    settings = _get_variable_settings(options) + [{}] * len(names)
    has_row_names, source = is_true(options["ReadRowNames"]), _create_source(path, grid)
    variables = {
        names[k]: convert_column(grid[:, k], types[k], options | settings[k], source)
        for k in _select_variables(options, len(names))
        if k or not has_row_names
    }
    values = {key: variable.values for key, variable in variables.items()}
    table = (
        Table(values, [str(format_cell(c)) for c in grid[:, 0]]) if has_row_names else Table(values)
    )
    is_omitted = np.any([variable.is_omitted for variable in variables.values()], axis=0)
    return table.index_parentheses([~is_omitted[:, None], ":"]) if is_omitted.any() else table


@builtin
def detectImportOptions(name: Value, *pairs: Value) -> Value:
    table = readtable(name, *pairs, "ReadRowNames", False)
    types = [get_class(x).replace("cell", "char") for x in table.variables.values()]
    explicit_options = parse_explicit_options("detectImportOptions", pairs, TABLE_OPTIONS)
    return create_options(table.names, types, explicit_options)
