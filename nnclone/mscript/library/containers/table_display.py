"""The text layout of a table."""

from collections.abc import Mapping, Sequence

from nnclone.core.text_width import get_display_width, pad_text
from nnclone.mscript.semantics.display import format_cell_column
from nnclone.mscript.semantics.number_display import format_table_number
from nnclone.mscript.semantics.values import (
    MatlabObject,
    Value,
    as_array,
    get_class,
    get_shape,
    is_cell,
    to_texts,
)

from ..text.strings import string

COLUMN_SEPARATOR = "    "


def _align_texts(texts: Sequence[str], alignment: str) -> list[str]:
    width = max(map(get_display_width, texts), default=0)
    return [pad_text(text, width, alignment) for text in texts]


def _format_columns(x: Value) -> list[list[str]]:
    """Format each column of the table variable `x` as strings of equal width."""
    class_name, (row_count, *trailing_shape) = get_class(x), get_shape(x)
    has_labels = hasattr(x, "get_labels")
    is_opaque = class_name == "struct" or (isinstance(x, MatlabObject) and not has_labels)
    if is_opaque or len(trailing_shape) > 1 or 0 in trailing_shape:
        return [[f"{'×'.join(map(str, (1, *trailing_shape)))} {class_name}"] * row_count]
    if is_cell(x):
        return [format_cell_column(column) for column in x.T]
    if class_name == "char":
        return [to_texts(x)]
    if class_name in ("double", "single"):
        columns = [
            [format_table_number(number, class_name == "single") for number in column]
            for column in as_array(x).T.tolist()
        ]
    elif class_name == "string":
        columns = [[f'"{text}"' for text in column] for column in x.T]
    elif has_labels or class_name == "logical":
        columns = string(x).T.tolist()
    else:
        columns = [list(map(str, column)) for column in x.T.tolist()]
    alignment = "<" if class_name in ("string", "logical", "categorical") else ">"
    return [_align_texts(column, alignment) for column in columns]


def format_table(variables: Mapping[str, Value], row_names: Sequence[str]) -> str:
    """Format `variables` and `row_names`, with each variable centered under its name."""
    blocks = [_align_texts(["", "", "", *row_names], "<")] if row_names else []
    for name, x in variables.items():
        rows = [COLUMN_SEPARATOR.join(row) for row in zip(*_format_columns(x), strict=True)]
        width = max(map(get_display_width, [name, *rows]))
        blocks.append(_align_texts([name, "_" * width, "", *rows], "^"))
    lines = [COLUMN_SEPARATOR + COLUMN_SEPARATOR.join(row) for row in zip(*blocks, strict=True)]
    return "\n".join([*lines[:2], "", *lines[3:]])
