"""Conversion of a table from a user's file to the inputs and targets of a network."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nnclone.core.arrays import Array
from nnclone.io.cell_types import MISSING_LABELS, format_cell
from nnclone.io.tables import Table

from .settings import format_setting

MAX_CATEGORIES = 50
MIN_SAMPLES = 7  # so that the validation and test sets get one each
HINT_COMPLETE_FRACTION = 0.8  # with fewer complete rows, the note has a hint


class ColumnEncoding(NamedTuple):
    """The encoding of a table column: one numeric row, or a one-hot row for each category."""

    name: str
    categories: tuple[str, ...] = ()

    def list_row_names(self) -> list[str]:
        return [f"{self.name}={label}" for label in self.categories] or [self.name]


class Schema(NamedTuple):
    inputs: list[ColumnEncoding]
    targets: list[ColumnEncoding]
    column_count: int  # of the whole table


class Dataset(NamedTuple):
    p: Array
    t: Array
    is_classification: bool
    notes: list[str]  # how the table was read, for the user to check
    schema: Schema


def create_dataset(
    table: Table,
    target: str | Sequence[str],
    inputs: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    classes: bool = False,
) -> Dataset:
    """Convert a table with a sample in each row to inputs and targets, as ``nnclone compare`` does.

    Text is one-hot encoded, and rows with missing values are dropped.

    Parameters
    ----------
    table : Table
        The result of `read_table`.
    target : str or list of str
        The columns to predict.
    inputs : str or list of str, optional
        The columns to predict from. The default is all others, except row counters, and columns
        that are constant, mostly empty, or text with too many different values.
    ignore : str or list of str, optional
        Columns to exclude.
    classes : bool, default False
        Whether a numeric target holds class labels. A text target always does.

    Returns
    -------
    Dataset
        Its `p` (R x Q) and `t` (S x Q) are the matrices, and `notes` says what was excluded.
    """
    target_indices, input_indices, ignored_indices = (
        _find_columns(table, names) for names in (target, inputs, ignore)
    )
    if not target_indices:
        raise ValueError(f"target is empty; expected one of {', '.join(table.names)}.")
    if conflicts := set(target_indices) & {*input_indices, *ignored_indices}:
        raise ValueError(
            f"{table.names[min(conflicts)]!r} is a target. Do not list it elsewhere too."
        )
    table, notes = _normalize_table(table)
    for k in target_indices:
        if reason := _get_exclusion_reason(table.columns[k]):
            raise ValueError(f"{table.names[k]!r} cannot be a target: {reason}.")
    is_labeled = _find_complete_rows(table, target_indices)
    candidates = [
        k
        for k in input_indices or range(len(table.names))
        if k not in target_indices and k not in ignored_indices
    ]
    reasons = _find_excluded_inputs(table, candidates, None if input_indices else is_labeled)
    for k, reason in reasons.items():
        if input_indices:
            raise ValueError(f"{table.names[k]!r} cannot be an input: {reason}.")
        notes.append(f"Excluded {table.names[k]!r}: {reason}.")
    if not (input_indices := [k for k in candidates if k not in reasons]):
        raise ValueError(" ".join(["No column is left to be an input.", *notes]))
    classes = classes or any(_is_text(table.columns[k]) for k in target_indices)
    if classes and len(target_indices) > 1:
        raise ValueError(f"Classes come from one target column, but got {len(target_indices)}.")
    is_complete = is_labeled & _find_complete_rows(table, input_indices)
    if not is_complete.all():
        notes.append(_describe_incomplete_rows(table, input_indices + target_indices, is_complete))
    if is_complete.sum() < MIN_SAMPLES:
        message = f"There are {is_complete.sum()} usable rows; expected {MIN_SAMPLES} or more."
        raise ValueError(" ".join([message, *notes]))
    p, input_encodings = _encode_columns(table, input_indices, is_complete, False)
    t, target_encodings = _encode_columns(table, target_indices, is_complete, classes)
    input_names, target_names = (
        ", ".join(table.names[k] for k in indices) for indices in (input_indices, target_indices)
    )
    class_note = f" ({len(t)} classes)" if classes else ""
    notes.insert(0, f"{p.shape[1]} samples: {input_names} -> {target_names}{class_note}.")
    if classes:
        counts = Counter(table.columns[target_indices[0]][is_complete].tolist())
        notes.append(
            f"Classes: {', '.join(f'{format_setting(x)} ({n})' for x, n in counts.items())}."
        )
    schema = Schema(input_encodings, target_encodings, len(table.names))
    return Dataset(p, t, classes, notes, schema)


def _normalize_table(table: Table) -> tuple[Table, list[str]]:
    """Return a copy of `table` with one spelling for each label, and notes on the changes."""
    columns, notes = list(table.columns), []
    for k, name in enumerate(table.names):
        if _is_text(columns[k]):
            columns[k], changes = _normalize_labels(columns[k])
            if changes and not _get_exclusion_reason(columns[k]):
                notes.append(f"In {name!r}, read {', '.join(changes)}.")
    return Table(table.names, columns), notes


def _find_complete_rows(table: Table, column_indices: list[int]) -> np.ndarray:
    return ~np.any([find_missing(table.columns[k]) for k in column_indices], axis=0)


def _describe_incomplete_rows(
    table: Table, column_indices: list[int], is_complete: np.ndarray
) -> str:
    missing_counts = {table.names[k]: find_missing(table.columns[k]).sum() for k in column_indices}
    details = ", ".join(f"{name!r} ({count})" for name, count in missing_counts.items() if count)
    hint = (
        " Ignoring an input keeps its rows." if is_complete.mean() < HINT_COMPLETE_FRACTION else ""
    )
    return (
        f"Excluded {np.sum(~is_complete)} of {len(is_complete)} rows, "
        f"for missing values in {details}.{hint}"
    )


def _find_excluded_inputs(
    table: Table, candidates: list[int], is_labeled: np.ndarray | None
) -> dict[int, str]:
    """Return the reason to exclude each unusable column among `candidates`.

    With `is_labeled`, the mask of the rows that have targets, mostly empty columns and row
    counters are excluded too, unless no other input remains.
    """
    reasons = {k: _get_exclusion_reason(table.columns[k]) for k in candidates}
    if is_labeled is not None:
        default_reasons = {
            k: _get_default_exclusion_reason(table.columns[k], is_labeled) or reasons[k]
            for k in candidates
        }
        if not all(default_reasons.values()):
            reasons = default_reasons
    return {k: reason for k, reason in reasons.items() if reason}


def _get_default_exclusion_reason(column: np.ndarray, is_labeled: np.ndarray) -> str:
    missing_count, row_count = find_missing(column)[is_labeled].sum(), is_labeled.sum()
    if row_count / 2 < missing_count < row_count:
        return f"it is empty in {missing_count} of {row_count} rows"
    if not _is_text(column) and _is_row_counter(column):
        return "it is a row counter; to use it, name it among the inputs"
    return ""


def _find_columns(table: Table, names: str | Sequence[str]) -> list[int]:
    """Return the column indices of `names`. An item that matches no column is split at commas."""
    column_names = {name.casefold() for name in table.names}
    name_lists = (
        [argument] if argument.strip().casefold() in column_names else argument.split(",")
        for argument in ([names] if isinstance(names, str) else names)
    )
    return list(
        dict.fromkeys(
            table.find_column_index(name) for name_list in name_lists for name in name_list
        )
    )


def _is_text(column: np.ndarray) -> bool:
    return column.dtype.kind != "f"


def get_label_key(text: str) -> str:
    """Return a normalized key for `text`, which is equal for all spellings of a label."""
    key = unicodedata.normalize("NFKC", text).rstrip(".")
    # In a short code, such as the genotypes Aa and aa, letter case is significant.
    is_code = len(key) <= 2 and key.lower() != "no"
    return key if is_code else key.casefold()


def _normalize_labels(column: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Replace each label in `column` by its most common spelling, and describe each change."""
    spellings: dict[str, str] = {}
    replacements = {}
    for text, _ in Counter(column.tolist()).most_common():
        replacements[text] = spellings.setdefault(get_label_key(text), text)
    changes = [
        f"{text!r} as {canonical!r}"
        for text, canonical in replacements.items()
        if text != canonical
    ]
    return np.array([replacements[text] for text in column.tolist()]), changes


def find_missing(column: np.ndarray) -> np.ndarray:
    if _is_text(column):
        return np.isin(np.char.lower(column), list(MISSING_LABELS))
    return np.isnan(column)


def _is_row_counter(column: np.ndarray) -> bool:
    return bool(column[0] in (0, 1) and (np.diff(column) == 1).all())


def _get_exclusion_reason(column: np.ndarray) -> str:
    values = column[~find_missing(column)]
    count = len(np.unique(values))
    if count < 2:
        return "it is constant" if count else "it is empty"
    if _is_text(column) and (count > MAX_CATEGORIES or 2 * count > len(values)):
        return (
            f"it is text with {count} different values in {len(values)} rows, "
            "too many for categories"
        )
    return ""


def _encode_columns(
    table: Table, indices: list[int], is_selected: np.ndarray, is_categorical: bool
) -> tuple[Array, list[ColumnEncoding]]:
    pairs = [
        _encode_column(table.names[k], table.columns[k][is_selected], is_categorical)
        for k in indices
    ]
    return np.vstack([rows for rows, _ in pairs]), [encoding for _, encoding in pairs]


def _encode_column(
    name: str, column: np.ndarray, is_categorical: bool
) -> tuple[Array, ColumnEncoding]:
    if not is_categorical and not _is_text(column):
        if np.isinf(column).any():
            raise ValueError(f"{name!r} holds an infinite value. Correct it or leave it empty.")
        return column[None], ColumnEncoding(name)
    values = np.unique(column)
    if len(values) > MAX_CATEGORIES:
        raise ValueError(
            f"{name!r} has {len(values)} values; expected at most {MAX_CATEGORIES} classes."
        )
    encoding = ColumnEncoding(name, tuple(map(format_cell, values.tolist())))
    return (values[:, None] == column).astype(float), encoding
