"""Applying a model file to the rows of a new table."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.suggestions import find_closest_match
from ..data.row_names import format_items
from ..io.cell_types import AmbiguousNumberError, find_text_mask, parse_numbers
from ..io.tables import Table, deduplicate_names, format_label
from .comparison.datasets import ColumnEncoding, Schema, find_missing, get_label_key
from .comparison.exports.model import Model


class Predictions(NamedTuple):
    names: list[str]
    columns: list[list[Any]]  # floats or class labels; None for a row with a missing input
    notes: list[str]


def are_default_names(names: Sequence[str]) -> bool:
    """Return whether `names` are the default column names of `read_table` for a headerless file."""
    return all(re.fullmatch(r"Var\d+", name) for name in names)


def _match_columns(schema: Schema, table: Table) -> list[np.ndarray]:
    """Return the column of `table` for each input of `schema`."""
    names = [column.name for column in schema.inputs]
    if are_default_names(table.names) and are_default_names(names):
        if len(table.names) == len(names):
            return table.columns
        if len(table.names) != schema.column_count:
            raise ValueError(
                f"The file has {len(table.names)} unnamed columns; expected the {len(names)} "
                f"inputs, or all {schema.column_count} columns of the training file."
            )
    indices = {name: k for k, name in enumerate(table.names)}
    # A name that is another input's exact name cannot also match by ignoring letter case.
    others = {name.casefold(): k for name, k in indices.items() if name not in names}
    matches = [indices.get(name, others.get(name.casefold())) for name in names]
    if missing := [name for name, k in zip(names, matches, strict=True) if k is None]:
        closest = find_closest_match(missing[0], [table.names[k] for k in others.values()])
        hint = f" Is {closest!r} meant to be {missing[0]!r}?" if closest else ""
        raise LookupError(
            f"The model needs the missing column(s) {', '.join(map(repr, missing))}. "
            f"The file has {format_items(map(repr, table.names))}.{hint}"
        )
    return [table.columns[k] for k in matches if k is not None]


def _encode_numbers(name: str, cells: np.ndarray, decimal_marks: set[str]) -> Array:
    def describe_cell(index: int) -> str:
        return f"Column {name!r}, data row {index + 1}: {cells[index]!r:.40}"

    if (is_text := find_text_mask(cells)).any():
        raise ValueError(f"{describe_cell(int(is_text.argmax()))} is not a number.")
    try:
        values = parse_numbers(cells, decimal_marks)
    except AmbiguousNumberError as error:
        raise ValueError(f"Column {name!r}: {error} Set --decimal to ',' or '.'.") from None
    if (is_invalid := np.isinf(values) | (values.imag != 0)).any():
        raise ValueError(f"{describe_cell(int(is_invalid.argmax()))} is not finite and real.")
    return values.real[None]


def _encode_categories(encoding: ColumnEncoding, cells: np.ndarray) -> Array:
    indices = {get_label_key(label): k for k, label in enumerate(encoding.categories)}
    labels = np.array([format_label(cell) for cell in cells])
    codes = np.array([indices.get(get_label_key(label), -1) for label in labels.tolist()])
    is_missing = find_missing(labels)
    if (is_unseen := (codes < 0) & ~is_missing).any():
        unseen = format_items(map(repr, dict.fromkeys(labels[is_unseen].tolist())))
        raise ValueError(
            f"Column {encoding.name!r} has {unseen} (first in data row {is_unseen.argmax() + 1}), "
            f"which training did not see. Expected {', '.join(map(repr, encoding.categories))}."
        )
    return np.where(is_missing, np.nan, np.arange(len(encoding.categories))[:, None] == codes)


def predict_rows(model: Model, table: Table, decimal_marks: set[str]) -> Predictions:
    """Predict each row of `table`, whose columns hold the file's unconverted cells."""
    net, schema = model
    blocks = [
        _encode_categories(encoding, cells)
        if encoding.categories
        else _encode_numbers(encoding.name, cells, decimal_marks)
        for encoding, cells in zip(schema.inputs, _match_columns(schema, table), strict=True)
    ]
    p = np.vstack(blocks)
    row_sources = np.repeat([column.name for column in schema.inputs], list(map(len, blocks)))
    is_outside = (p < net.input.range[:, :1]) | (p > net.input.range[:, 1:])
    notes = [
        f"{np.sum(mask.any(axis=0))} of {p.shape[1]} rows {problem} in "
        f"{format_items(map(repr, dict.fromkeys(row_sources[mask.any(axis=1)].tolist())))}."
        for mask, problem in (
            (np.isnan(p), "have no prediction, for missing values"),
            (is_outside, "are extrapolated: they lie outside the training range"),
        )
        if mask.any()
    ]
    is_complete = ~np.isnan(p).any(axis=0)
    y = net(np.nan_to_num(p))
    if labels := schema.targets[0].categories:
        y = np.array(labels, object)[y.argmax(axis=0)][None]
    names = [f"predicted_{column.name}" for column in schema.targets]
    return Predictions(
        deduplicate_names([*table.names, *names])[len(table.names) :],
        np.where(is_complete, y, np.array(None)).tolist(),
        notes,
    )
