"""Writing spreadsheets and tables to files."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from nnclone.mscript.semantics.options import is_provided, match_keyword, parse_named_options
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    Value,
    as_array,
    describe_value,
    get_class,
    get_shape,
    is_cell,
    is_text,
    is_true,
    to_text,
    to_texts,
)
from nnclone.mscript.semantics.warnings import warn

from ..containers.coded_arrays import EncodedArray
from ..containers.table import require_table
from ..text.formatting import format_values
from .cell_grids import parse_cell_range, parse_delimiter, parse_sheet
from .directories import find_update_path, resolve_output_path
from .text_output import append_text, write_text

type Rows = list[list[Any]]  # of str, bool, int, float, complex, datetime and None

_WORKBOOK_SUFFIXES = (".xls", ".xlsx", ".xlsm", ".xltx", ".xltm")
_UNSUPPORTED_SUFFIXES = (".xlsb", ".ods", ".xml")
_FORMAT_OPTIONS = {
    "text": ("Delimiter", "QuoteStrings", "Encoding"),
    "spreadsheet": ("Sheet", "Range"),
}
_WRITE_MODES = {  # the default first
    "text": ("overwrite", "append"),
    "spreadsheet": ("inplace", "overwritesheet", "append", "replacefile"),
}
_OPTION_NAMES = ("FileType", "WriteMode", *_FORMAT_OPTIONS["text"], *_FORMAT_OPTIONS["spreadsheet"])


def _convert_to_rows(x: Value, keep_dates: bool) -> Rows:
    """Convert `x` to rows of fields. Trailing dimensions and arrays in cells add columns."""
    if get_class(x) == "char":
        return [[text] for text in to_texts(x)]
    if isinstance(x, EncodedArray):
        is_date = keep_dates and get_class(x) == "datetime"
        array = (x.to_python() if is_date else x.get_labels()).astype(object)
        array[x.get_missing_mask()] = None
    else:
        array = as_array(x)
    if array.dtype.kind == "V":
        raise TypeError(
            f"Cannot write a {describe_value(x)}; expected numbers, text, dates or cells."
        )
    if array.dtype in (np.float32, np.complex64):  # the shortest decimal, not binary noise
        array = array.astype(str).astype(np.result_type(array, float))
    array = array.reshape(len(array), math.prod(array.shape[1:]), order="F")
    if not is_cell(x):
        return array.tolist()
    blocks = [[_flatten_cell(item, keep_dates) for item in column] for column in array.T]
    return _join_blocks(blocks, len(array))


def _flatten_cell(item: Value, keep_dates: bool) -> list[Any]:
    if type(item) in (float, str):
        return [item]
    columns = zip(*_convert_to_rows(item, keep_dates), strict=True)
    return [field for column in columns for field in column] or [None]


def _join_blocks(blocks: Sequence[Rows], row_count: int) -> Rows:
    """Concatenate `blocks` horizontally, padding the rows of each to equal length."""
    rows: Rows = [[] for _ in range(row_count)]
    for block in blocks:
        column_count = max(map(len, block), default=0)
        for row, fields in zip(rows, block, strict=True):
            row += [*fields, *[None] * (column_count - len(fields))]
    return rows


def _format_number(x: complex) -> str:
    if isinstance(x, complex):
        return format_values("%.15g%+.15gi", [x.real, x.imag])
    if isinstance(x, int):
        return str(int(x))
    return f"{x:.15g}" if math.isfinite(x) else format_values("%g", [x])


def _format_delimited(function: str, rows: Rows, options: Mapping[str, Value]) -> str:
    delimiter, quoting = (
        parse_delimiter(options.get("Delimiter")) or ",",
        options.get("QuoteStrings"),
    )
    if is_text(quoting):
        quoting = match_keyword(function, quoting, ["minimal", "all", "none"])
    elif quoting is not None:
        quoting = "all" if is_true(quoting) else "none"

    def format_field(x: Any) -> str:
        if not isinstance(x, str):
            return "" if x is None else _format_number(x)
        is_ambiguous = x != x.strip() or any(mark in x for mark in (delimiter, '"', "\n", "\r"))
        if quoting == "all" or (is_ambiguous and quoting != "none"):
            return '"' + x.replace('"', '""') + '"'
        return x

    empty_line = "" if quoting == "none" else '""'  # a reader would skip a blank line
    lines = (delimiter.join(map(format_field, row)) or empty_line for row in rows if row)
    return "".join(line + "\n" for line in lines)


class _Destination:
    """The file that a writer's arguments select, with the options validated for its format."""

    def __init__(self, function: str, name: Value, options: Mapping[str, Value]) -> None:
        self.function = function
        self.options = {key: options[key] for key in _OPTION_NAMES if is_provided(options.get(key))}
        suffix = Path(to_text(name, "The file name")).suffix.lower()
        if suffix in _UNSUPPORTED_SUFFIXES:
            raise ValueError(f"{function} cannot write {suffix} files. Use .xlsx or .csv.")
        is_workbook = suffix in _WORKBOOK_SUFFIXES or (function == "xlswrite" and not suffix)
        file_type = self.options.get("FileType", "spreadsheet" if is_workbook else "text")
        file_type = match_keyword(function, file_type, _FORMAT_OPTIONS)
        for key in self.options.keys() - {"FileType", "WriteMode", *_FORMAT_OPTIONS[file_type]}:
            raise ValueError(f"{function}: {key} does not apply to the {file_type} file {name!r}.")
        modes, self.is_workbook = _WRITE_MODES[file_type], file_type == "spreadsheet"
        self.mode = match_keyword(function, self.options.get("WriteMode", modes[0]), modes)
        if self.mode == "append" and "Range" in self.options:
            raise ValueError(f"{function}: Range cannot be combined with WriteMode 'append'.")
        suffixes = _WORKBOOK_SUFFIXES if self.is_workbook else (".txt",)
        if self.mode in ("overwrite", "replacefile"):
            self.path = resolve_output_path(name, suffixes[0])
        else:
            self.path = find_update_path(name, *suffixes)

    def write_rows(self, rows: Rows) -> None:
        if self.is_workbook:
            self._write_sheet(rows)
            return
        text = _format_delimited(self.function, rows, self.options)
        encoding = to_text(self.options.get("Encoding", ""), "Encoding") or None
        if self.mode == "append":
            append_text(self.path, text, encoding, start_line=True)
        else:
            write_text(self.path, text, encoding)

    def _write_sheet(self, rows: Rows) -> None:
        from nnclone.io.xlsx.worksheet import write_cells

        top, left, bottom, right = parse_cell_range(self.options.get("Range", "A1"))
        values = [
            [_format_number(x) if type(x) is complex else x for x in row[: right and right - left]]
            for row in rows[: bottom and bottom - top]
        ]
        stale_formula = write_cells(
            self.path,
            values,
            parse_sheet(self.options.get("Sheet")),
            (top + 1, left + 1),
            self.mode,
            keep_default_sheet=self.function == "xlswrite",
        )
        if stale_formula:
            warn(
                f"The formula in {stale_formula} of {self.path} refers to the written cells. It "
                "keeps its old value until a spreadsheet program opens and saves the workbook.",
                "nnclone:staleFormula",
            )


def _write_array(function: str, x: Value, name: Value, options: Mapping[str, Value]) -> None:
    destination = _Destination(function, name, options)
    destination.write_rows(_convert_to_rows(x, destination.is_workbook))


@builtin
def xlswrite(
    name: Value, x: Value, sheet: Value = None, cells: Value = None, *, nargout: int
) -> Value:
    if cells is None and is_text(sheet) and ":" in to_text(sheet):
        sheet, cells = None, sheet
    if get_class(x) == "char":  # one character in each cell
        x = as_array(x).astype(np.dtypes.StringDType())
    try:
        _write_array("xlswrite", x, name, {"Sheet": sheet, "Range": cells})
    except OSError as error:
        if not nargout:
            raise
        return False, {"message": str(error), "identifier": "MATLAB:xlswrite:WriteFailed"}
    return (True, {"message": "", "identifier": ""}) if nargout else None


@builtin
def writematrix(x: Value, name: Value, *pairs: Value) -> None:
    options = parse_named_options("writematrix", pairs, dict.fromkeys(_OPTION_NAMES))
    _write_array("writematrix", x, name, options)


@builtin
def writecell(x: Value, name: Value, *pairs: Value) -> None:
    _write_array(
        "writecell", x, name, parse_named_options("writecell", pairs, dict.fromkeys(_OPTION_NAMES))
    )


@builtin
def writetable(x: Value, name: Value, *pairs: Value) -> None:
    table = require_table(x, "writetable")
    defaults = dict.fromkeys([*_OPTION_NAMES, "WriteVariableNames"]) | {"WriteRowNames": False}
    options = parse_named_options("writetable", pairs, defaults)
    destination = _Destination("writetable", name, options)
    header, blocks = [], []
    if is_true(options["WriteRowNames"]) and table.row_names:
        header, blocks = ["Row"], [[[row_name] for row_name in table.row_names]]
    for label, values in table.variables.items():
        block = _convert_to_rows(values, destination.is_workbook)[: table.shape[0]]
        column_count = len(block[0]) if block else max(get_shape(values)[1], 1)
        header += (
            [label] if column_count == 1 else [f"{label}_{k + 1}" for k in range(column_count)]
        )
        blocks.append(block)
    rows = _join_blocks(blocks, table.shape[0])
    has_header = options["WriteVariableNames"]
    if has_header is None:
        path = destination.path
        has_header = destination.mode != "append" or not (path.is_file() and path.stat().st_size)
    destination.write_rows([header, *rows] if is_true(has_header) else rows)
