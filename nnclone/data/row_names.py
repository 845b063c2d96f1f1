"""The row names of a data frame. Samples are columns, so each row of ``frame.T`` is a variable."""

from collections.abc import Iterable, Sequence
from typing import Any

MAX_LISTED_ITEMS = 12


def format_items(items: Iterable[Any]) -> str:
    """Join `items` with commas, truncating a long list."""
    texts = list(map(str, items))
    omitted_count = len(texts) - MAX_LISTED_ITEMS
    joined = ", ".join(texts[:MAX_LISTED_ITEMS])
    return f"{joined} and {omitted_count} more" if omitted_count > 0 else joined


def get_row_names(data: Any) -> tuple[str, ...]:
    """Return the row names of `data` if it is a data frame with several rows."""
    is_named = hasattr(data, "iloc") and data.ndim == 2 and len(data) > 1
    return tuple(map(str, data.index)) if is_named else ()


def align_rows(data: Any, expected: Sequence[str], name: str) -> Any:
    """Reorder the rows of `data` to match the names in `expected`.

    `data` is a data frame, or a series that holds one sample. Any other type is returned unchanged,
    as is a frame whose mismatch involves only integer labels.
    """
    if len(expected) < 2 or not hasattr(data, "iloc"):
        return data
    actual = list(map(str, data.index))
    if actual == list(expected):
        return data
    for normalize in (str, lambda label: label.strip().casefold()):
        indices = {normalize(label): index for index, label in enumerate(actual)}
        keys = list(map(normalize, expected))
        if len(indices) == len(actual) and sorted(indices) == sorted(keys):
            return data.iloc[[indices[key] for key in keys]]
    if any(all(map(str.isdecimal, labels)) for labels in (actual, expected)):
        return data
    hint = f"Select or rename the rows, or pass {name}.to_numpy() to match them by index."
    if set(expected) <= set(map(str, getattr(data, "columns", ()))):
        hint = f"Samples are columns, so transpose it: {name}.T."
    actual_names = set(actual)
    missing = [label for label in expected if label not in actual_names]
    raise ValueError(
        f"{name} has the rows {format_items(actual)}; expected {format_items(expected)}"
        + (f" (missing: {format_items(missing)})" if 0 < len(missing) < len(expected) else "")
        + f". {hint}"
    )
