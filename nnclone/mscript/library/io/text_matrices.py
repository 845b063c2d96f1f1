"""Reading text files of numbers."""

import re
from contextlib import suppress
from pathlib import Path

import numpy as np

from nnclone.io.cell_types import parse_candidates
from nnclone.io.delimited import WHITESPACE, Dialect, expand_matrix_literal, split_rows
from nnclone.mscript.semantics.options import to_integer_list
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import AnyArray, Value, is_text, to_integer

from .cell_grids import pad_rows, parse_cell_range, parse_delimiter, parse_grid
from .directories import require_file
from .text_input import blank_leading_lines, read_data_text


def _parse_rows(rows: dict[int, list[str]], path: Path) -> AnyArray:
    """Convert `rows`, the fields by line number, to a matrix. Missing fields become 0."""
    if not any("_" in "".join(row) for row in rows.values()):  # float() reads 1_2 as 12
        with suppress(ValueError):  # text, or numbers in another format
            return pad_rows([[float(field or 0) for field in row] for row in rows.values()], 0.0)
    for line_number, row in rows.items():
        for field in row:
            if field and not parse_candidates(field):
                raise ValueError(
                    f"{path}, line {line_number}: {field!r:.40} is not a number. "
                    "readmatrix and importdata read files with headers or labels."
                )
    grid = pad_rows(list(rows.values()), "", object)
    return np.where(grid == "", 0.0, parse_grid(grid, path))


def _has_commas_within_numbers(rows: list[list[str]]) -> bool:
    """Return whether the commas in `rows` are decimal or thousands marks, as in ``1,5;2,25``."""
    fields = [field for row in rows for field in row if "," in field]
    return (
        all(len(row) > 1 for row in rows)
        and any(re.search(r"\d,\d", field) for field in fields)
        and all(map(parse_candidates, fields))
    )


def read_matrix(path: Path) -> AnyArray:
    """Read the text file at `path` as ``load`` does: rows of equal length, with ``%`` comments."""
    text = expand_matrix_literal(read_data_text(path), WHITESPACE)
    lines = (line.partition("%")[0] for line in text.split("\n"))
    rows = {
        line_number: fields
        for line_number, line in enumerate(lines, 1)
        if (fields := re.findall(r'"[^"]*"|(?:\d[\xa0\u202f]\d{3}\b|[^\s;"\x1a])+', line))
    }
    keeps_commas = _has_commas_within_numbers(list(rows.values()))

    def split_field(field: str) -> list[str]:
        if field[0] == '"' or keeps_commas:
            return [field.strip('"')]
        return field.replace(",", " ").split()

    rows = {
        n: fields for n, row in rows.items() if (fields := [x for f in row for x in split_field(f)])
    }
    matrix = _parse_rows(rows, path)
    expected_count = len(next(iter(rows.values()), []))
    for line_number, row in rows.items():
        if len(row) != expected_count:
            raise ValueError(
                f"{path}, line {line_number} has {len(row)} numbers, "
                f"but the lines before it have {expected_count}."
            )
    return matrix


def _split_numeric_text(text: str, delimiter: str | None) -> dict[int, list[str]]:
    """Split `text` into fields, merging whitespace runs unless `delimiter` names them."""
    if delimiter and delimiter in text:
        return split_rows(text, Dialect(delimiter, join_consecutive=False))[0]
    rows, dialect = split_rows(text, Dialect())
    return split_rows(text, Dialect(WHITESPACE))[0] if dialect.delimiters == "\t" else rows


@builtin
def dlmread(name: Value, delimiter: Value = "", *corner: Value) -> Value:
    path = require_file(name)
    if len(corner) == 2:
        top, left, bottom, right = to_integer(corner[0]), to_integer(corner[1]), None, None
    elif corner and is_text(corner[-1]):
        top, left, bottom, right = parse_cell_range(corner[-1])
    elif corner:
        top, left, bottom, right = np.add(to_integer_list(corner[-1], "The range"), [0, 0, 1, 1])
    else:
        top, left, bottom, right = 0, 0, None, None
    text = blank_leading_lines(read_data_text(path), int(top))
    fields = _split_numeric_text(text, parse_delimiter(delimiter))
    rows = [(n, row if row[-1] else row[:-1]) for n, row in fields.items() if any(row)]
    return _parse_rows({n: row[left:right] for n, row in rows[: bottom and bottom - top]}, path)


@builtin
def csvread(name: Value, row: Value = 0.0, column: Value = 0.0, *cell_range: Value) -> Value:
    return dlmread(name, ",", row, column, *cell_range)
