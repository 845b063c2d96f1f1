"""Classification of a file's rows as titles, comments, header and data, for all table readers."""

import math
from collections import Counter
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from .cell_types import MISSING_LABELS, classify_cell, is_numeric_column, parse_candidates
from .delimited import COMMENT_PREFIXES

type Row = list[Any]
type Rows = dict[int, Row]  # by line number


class Layout(NamedTuple):
    header: Row  # [] if there is none
    data: Rows
    header_line: int | None = None


def count_filled_cells(row: Row) -> int:
    return len(row) - row.count("")


def get_first_cell(row: Row) -> Any:
    return next((cell for cell in row if cell != ""), "")


def estimate_value(cell: Any) -> float:
    """Return the approximate value of the numeric `cell`, whose decimal mark is not yet known."""
    return min(x.real for x in parse_candidates(cell).values()) if isinstance(cell, str) else cell


def _has_comment_mark(row: Row) -> bool:
    cell = get_first_cell(row)
    return (
        isinstance(cell, str)
        and cell.startswith(COMMENT_PREFIXES)
        and classify_cell(cell) == "text"
    )


def _sample_body(rows: list[Row]) -> list[Row]:
    return rows[len(rows) // 2 :][:30]


def _find_numeric_columns(rows: list[Row]) -> list[int]:
    type_counts = Counter((k, classify_cell(cell)) for row in rows for k, cell in enumerate(row))
    return [
        k
        for k, cell_type in type_counts
        if cell_type == "number" and type_counts[k, cell_type] >= type_counts[k, "text"]
    ]


def _find_comments(rows: Rows) -> set[int]:
    """Return the line numbers of the comments in `rows`, excluding records such as ``#A1,2,3``."""
    marked_rows = {line_number: row for line_number, row in rows.items() if _has_comment_mark(row)}
    if not marked_rows:
        return set()
    unmarked_rows = [
        row
        for line_number, row in rows.items()
        if line_number not in marked_rows and count_filled_cells(row)
    ]
    body = _sample_body(unmarked_rows if len(unmarked_rows) > 1 else list(rows.values()))
    numeric_columns = _find_numeric_columns(body)
    widths = set(map(len, body))

    def is_record(row: Row) -> bool:
        label_index = row.index(get_first_cell(row))
        types = [classify_cell(row[k]) for k in numeric_columns if k < len(row)]
        is_complete = (
            count_filled_cells(row) >= min(map(count_filled_cells, body)) or "number" in types
        )
        fits_columns = len(row) in widths and is_complete and "text" not in types
        return fits_columns and label_index not in numeric_columns

    return {line_number for line_number, row in marked_rows.items() if not is_record(row)}


def _find_first_numeric_row(rows: Rows) -> int | None:
    """Return the line number of the first of `rows` with only numbers in the numeric columns."""
    body = _sample_body([row for row in rows.values() if count_filled_cells(row)])
    numeric_columns = _find_numeric_columns(body)
    if not numeric_columns:
        return None
    width = Counter(map(len, body)).most_common(1)[0][0]

    def is_header(row: Row) -> bool:
        return all(k < len(row) and classify_cell(row[k]) == "text" for k in numeric_columns)

    for line_number, row in rows.items():
        types = [classify_cell(row[k]) for k in numeric_columns if k < len(row)]
        if "number" in types and "text" not in types:
            next_rows = [rows.get(line_number + offset, []) for offset in (1, 2, 3)]
            # A title such as "Year, 2024" has a number too, but the header is still to come.
            if count_filled_cells(row) >= width or not any(map(is_header, next_rows)):
                return line_number
    return None


def _collect_columns(row: Row, data: Rows) -> list[list[Any]]:
    """Return a column for each cell of `row`, taken from the first 1000 records of `data`."""
    records = [record for record in islice(data.values(), 1000) if record != row]
    return [[record[k] for record in records if k < len(record)] for k in range(len(row))]


def _is_incomplete_record(row: Row, data: Rows) -> bool:
    """Return whether `row` has a missing value in every numeric column of `data`.

    A dash does not count as missing, because it can denote a unit.
    """
    pairs = zip(row, _collect_columns(row, data), strict=True)
    cells = [str(cell).lower() for cell, column in pairs if is_numeric_column(column)]
    return set(cells) <= MISSING_LABELS


def _resembles_data(row: Row, data: Rows) -> bool:
    """Return whether `row`, which precedes `data`, is a record and not a numeric header."""
    columns = _collect_columns(row, data)
    if len(row) > 1 and all(cell in column for cell, column in zip(row, columns, strict=True)):
        return True
    types = list(map(classify_cell, row))
    if "number" not in types:
        return "missing" in types and "" not in row and _is_incomplete_record(row, data)
    numbers = {k: estimate_value(cell) for k, cell in enumerate(row) if types[k] == "number"}
    is_sequence = len(numbers) > 1 and all(np.diff(list(numbers.values())) == 1)
    if 2 * len(numbers) < len(row) or is_sequence:
        return False
    for k, number in numbers.items():
        values = [estimate_value(c) for c in columns[k][:100] if classify_cell(c) == "number"]
        values = list(filter(math.isfinite, values))
        if not values or abs(number - np.mean(values)) > 3 * np.ptp(values):
            return False
    return True


def is_header_ambiguous(header: Row, data: Rows) -> bool:
    """Return whether `header` could also be the first record of a file without numbers."""
    columns = _collect_columns(header, data)
    if not header or "" in header or any(map(is_numeric_column, columns)):
        return False
    if any(name in column for name, column in zip(header, columns, strict=True)):
        return True
    # A label that occurs nowhere else in a column of repeating labels is its name.
    return not any(2 * len(set(column)) <= len(column) for column in columns)


def _strip_comment_mark(row: Row, width: int) -> Row:
    """Return the `width` names in the header comment `row` (see ``numpy.savetxt``), or []."""
    if row[0] == "":
        return row
    first_name = row[0].lstrip("#%/ ")
    names = [first_name, *row[1:]] if first_name else row[1:] if len(row) > width else row
    return names if len(names) == width else []


def detect_layout(rows: Rows, has_header: bool | None = None) -> Layout:
    """Separate the header and the data in `rows` from titles and comments.

    `has_header` is detected if None. Empty rows below the first record are kept.
    """
    comment_lines = _find_comments(rows)
    content_rows = {
        line_number: row for line_number, row in rows.items() if line_number not in comment_lines
    }
    if not any(map(count_filled_cells, content_rows.values())):
        return Layout([], {})
    data_start = _find_first_numeric_row(content_rows)
    if data_start is None:
        max_cell_count = max(map(count_filled_cells, content_rows.values()))
        data_start = next(
            line_number
            for line_number, row in content_rows.items()
            if count_filled_cells(row) == max_cell_count
        )
        if has_header is not False:
            data_start += 1
    data = {
        line_number: row for line_number, row in content_rows.items() if line_number >= data_start
    }
    first_records = list(islice(data.values(), 30))
    width = max(map(count_filled_cells, first_records), default=0)
    preamble_rows = {
        line_number: _strip_comment_mark(row, width) if line_number in comment_lines else row
        for line_number, row in rows.items()
        if line_number < data_start and count_filled_cells(row)
    }
    has_index_column = any(row[:1] != [""] for row in first_records)

    def is_header_candidate(row: Row) -> bool:
        """Return whether `row` names the columns, allowing unnamed index or merged cells."""
        name_count = count_filled_cells(row)
        if has_index_column and row[:1] == [""]:
            name_count += 1
        spans_data = (
            len(row) >= width and name_count > 1 and "number" not in map(classify_cell, row)
        )
        return spans_data or name_count >= max(width - 1, min(width, 2))

    def rank_header(line_number: int) -> tuple[int, bool, int]:
        names = [cell for cell in preamble_rows[line_number] if classify_cell(cell) == "text"]
        is_units = all(name.startswith(("(", "[")) for name in names)
        return (
            0 if is_units else min(len(set(names)), width),
            line_number not in comment_lines,
            line_number,
        )

    header_candidates = [
        line_number for line_number, row in preamble_rows.items() if is_header_candidate(row)
    ]
    record_lines = {
        n
        for n in preamble_rows
        if n not in comment_lines and _resembles_data(preamble_rows[n], data)
    }
    if not has_header:
        header_candidates = [
            line_number for line_number in header_candidates if line_number not in record_lines
        ]
    if not header_candidates or has_header is False:
        last_title_line = max(header_candidates, default=-1)
        data = {n: rows[n] for n in sorted(record_lines) if n > last_title_line} | data
        return Layout(data.pop(min(data)) if has_header and data else [], data)
    header_line = max(header_candidates, key=rank_header)
    # Under the header, a row with a number is data whatever else it holds; units have none.
    leading_records = {
        line_number: row
        for line_number, row in content_rows.items()
        if header_line < line_number < data_start and count_filled_cells(row)
        if line_number in record_lines
        or "number" in map(classify_cell, row)
        or _is_incomplete_record(row, data)
    }
    return Layout(preamble_rows[header_line], leading_records | data, header_line)
