"""Detection of a table's footer rows: notes, and summaries such as a total or an average."""

import math
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np

from .cell_types import classify_cell, is_numeric_column, parse_candidates
from .table_layout import Row, Rows, count_filled_cells, estimate_value, get_first_cell

_AGGREGATES: dict[str, list[Callable[[list[float]], Any]]] = {
    "(grand |sub)?totals?|sums?|summe|gesamt|suma|toplam|合计|总计|合計|總計|итого|всего|сумма": [
        sum
    ],
    "averages?|avg|means?|mittelwert|moyenne|media|média|promedio|ortalama|平均值?|均值|среднее": [
        np.mean
    ],
    "median": [np.median],
    "sd|std|st(d|andard)?[. ]*dev(iation)?": [np.std, lambda values: np.std(values, ddof=1)],
    "min(imum)?": [min],
    "max(imum)?": [max],
    "count": [len],
}


def _find_summary_label(row: Row) -> tuple[int, list[Callable[[list[float]], Any]]] | None:
    """Return the index of the first text cell in `row` and the aggregate functions it names.

    Return None if `row` has no summary label.
    """
    index = next((k for k, cell in enumerate(row) if classify_cell(cell) == "text"), None)
    if index is not None:
        for pattern, aggregates in _AGGREGATES.items():
            if re.fullmatch(rf"(?:{pattern})(?: values?)?\W*", row[index], re.I):
                return index, aggregates
    return None


def _equals_rounded(cell: Any, expected: float) -> bool:
    values = parse_candidates(cell).values() if isinstance(cell, str) else [float(cell)]
    for value in filter(math.isfinite, (x.real for x in values)):
        last_digit = 10.0 ** min(int(Decimal(repr(value)).normalize().as_tuple().exponent), 0)
        if math.isclose(value, expected, rel_tol=1e-6, abs_tol=0.51 * last_digit):
            return True
    return False


def _is_summary(line_number: int, row: Row, samples: list[Row]) -> bool:
    """Return whether `row` holds the aggregate of `samples` that its label names."""
    if not (label := _find_summary_label(row)):
        return False
    label_index, aggregates = label
    columns = [[sample[k] for sample in samples if k < len(sample)] for k in range(len(row))]
    labels = columns[label_index]
    if row[label_index] in labels:
        return False  # a class, such as the rating "Average"
    matches = []
    for cell, column in zip(row, columns, strict=True):
        if classify_cell(cell) == "number":
            values = [estimate_value(c) for c in column if classify_cell(c) == "number"]
            if len(values := list(filter(math.isfinite, values))) > 1:
                matches.append(any(_equals_rounded(cell, f(values)) for f in aggregates))
    if any(matches) and 2 * sum(matches) >= len(matches):
        return True
    is_class = not is_numeric_column(labels) and 2 * len(set(labels)) <= len(labels)
    if is_class or aggregates[0] in (min, max):  # Min and Max are also personal names
        return False
    raise ValueError(
        f"line {line_number} ({row[label_index]!r}) looks like a total or an average, "
        "but its values "
        "are not those of the rows above. Delete the row, or rename it if it is a sample."
    )


def _is_note(row: Row, first_sample: Row) -> bool:
    is_one_text = count_filled_cells(row) == 1 and classify_cell(get_first_cell(row)) == "text"
    return is_one_text and count_filled_cells(first_sample) > 1


def find_footer_lines(data: Rows) -> list[int]:
    """Return the line numbers of the trailing notes and summary rows in `data`."""
    rows = list(data.values())
    footer_start = len(rows)
    while footer_start > 1 and (
        _is_note(rows[footer_start - 1], rows[0]) or _find_summary_label(rows[footer_start - 1])
    ):
        footer_start -= 1
    samples, footer_lines = rows[:footer_start], []
    sample_labels: set[tuple[int, str]] = set()  # each label is compared with the samples only once
    for line_number in list(data)[footer_start:]:
        row = data[line_number]
        index, _ = _find_summary_label(row) or (0, None)
        if _is_note(row, rows[0]) or (
            (index, row[index]) not in sample_labels and _is_summary(line_number, row, samples)
        ):
            footer_lines.append(line_number)
        else:
            samples.append(row)
            sample_labels.add((index, row[index]))
    return footer_lines
