"""Formatting of values in the style of MATLAB's command window."""

import itertools

import numpy as np

from nnclone.core.text_width import get_display_width, pad_text

from .number_display import LINE_WIDTH, format_number_rows, format_short_number
from .session import get_session
from .values import (
    OBJECTS,
    AnyArray,
    Handle,
    MatlabObject,
    Value,
    as_array,
    get_class,
    get_elements,
    get_field_names,
    get_shape,
    is_cell,
    is_text,
    to_text,
    to_texts,
)


def _format_size(x: Value) -> str:
    return "×".join(map(str, get_shape(x)))


def _get_blank_line() -> str:
    return "" if get_session().compact else "\n"


def _format_brief(x: Value, max_length: int) -> str:
    """Format `x`, an element of a cell array or struct, without its brackets."""
    kind, count = get_class(x), int(np.prod(get_shape(x)))
    if isinstance(x, Handle):
        return x.describe().strip()
    if is_text(x) and count and len(to_text(x)) < LINE_WIDTH - 20:
        return f"'{x}'" if kind == "char" else f'"{to_text(x)}"'
    numbers = not isinstance(x, MatlabObject) and as_array(x).dtype.kind in "fciub"
    if numbers and 0 < count <= max_length and get_shape(x) == (1, count):
        return " ".join(map(format_short_number, as_array(x).ravel().tolist()))
    return f"{_format_size(x)} {kind}"


def _format_cell_item(x: Value) -> str:
    text = _format_brief(x, 4)
    return text if text[0] in "'@" or "×" in text else f"[{text}]"


def _format_field_value(x: Value) -> str:
    if is_cell(x):
        items = (
            [_format_cell_item(item) for item in get_elements(x)] if x.shape == (1, x.size) else []
        )
        text = "  ".join(f"[{item}]" if "×" in item else item for item in items)
        return "{" + (text if 0 < len(text) < 60 else f"{_format_size(x)} cell") + "}"
    if get_shape(x) == (0, 0) and get_class(x) in ("double", "char"):
        return "''" if is_text(x) else "[]"
    text = _format_brief(x, 10)
    return (
        text
        if text[0] in "'\"@" or (" " not in text or np.iscomplexobj(x) and x.size == 1)
        else f"[{text}]"
    )


def format_cell_column(cells: AnyArray) -> list[str]:
    """Format the elements of the 1-D cell array `cells` in braces of equal width."""
    texts = [_format_cell_item(item) for item in cells]
    width = max(map(get_display_width, texts), default=0)
    return [
        f"{{[{text[1:-1]:>{width - 2}}]}}" if text[0] == "[" else f"{{{pad_text(text, width)}}}"
        for text in texts
    ]


def _format_grid(x: AnyArray) -> list[list[str]]:
    """Return the formatted rows of the cell or string matrix `x`, with aligned columns."""
    columns = []
    for column in x.T:
        texts = format_cell_column(column) if is_cell(x) else [f'"{item}"' for item in column]
        width = max(map(get_display_width, texts))
        columns.append([f"    {pad_text(text, width)}" for text in texts])
    return [list(row) for row in zip(*columns, strict=True)]


def _wrap_columns(rows: list[list[str]]) -> str:
    """Join `rows`, split into groups of columns that fit the line width."""
    bounds, line_length = [0], 0
    for column, cell_text in enumerate(rows[0]):
        line_length += len(cell_text)
        if line_length > LINE_WIDTH and column > bounds[-1]:
            bounds.append(column)
            line_length = len(cell_text)
    blocks = []
    for first, stop in itertools.pairwise([*bounds, len(rows[0])]):
        title = f"Columns {first + 1} through {stop}" if stop > first + 1 else f"Column {stop}"
        heading = f"  {title}\n{_get_blank_line()}" if len(bounds) > 1 else ""
        blocks.append(heading + "".join("".join(row[first:stop]) + "\n" for row in rows))
    return _get_blank_line().join(blocks)


def _format_page(x: AnyArray, full_array: AnyArray, is_quoted: bool) -> str:
    if x.dtype.kind == "U":
        return "".join(f"    '{row}'\n" if is_quoted else f"{row}\n" for row in to_texts(x))
    if x.dtype.kind in "OT":
        return _wrap_columns(_format_grid(x))
    factor, rows = format_number_rows(x, full_array)
    return (f"   {factor} *\n{_get_blank_line()}" if factor else "") + _wrap_columns(rows)


def _format_pages(x: AnyArray, name: str, is_quoted: bool) -> str:
    if x.ndim == 2:
        return _format_page(x, x, is_quoted)
    pages = []
    for reversed_index in np.ndindex(x.shape[:1:-1]):
        page_label = "".join(f",{k + 1}" for k in reversed(reversed_index))
        page = _format_page(x[(..., *reversed(reversed_index))], x, is_quoted)
        pages.append(f"{name}(:,:{page_label}) =\n{_get_blank_line()}{page}")
    return (_get_blank_line() * 2).join(pages)


def format_value(x: Value) -> str:
    if isinstance(x, MatlabObject):
        return x.describe() + "\n"
    if type(x) is dict:
        width = max(map(len, x), default=0)
        return "".join(
            f"    {name:>{width}}: {_format_field_value(item)}\n" for name, item in x.items()
        )
    if is_text(x):
        return to_text(x) + "\n" if 0 not in get_shape(x) else ""
    array = as_array(x)
    if array.dtype == OBJECTS:
        return f"  {_format_size(x)} {get_class(x)} array\n"
    if array.dtype.kind == "V":
        names = "".join(f"    {name}\n" for name in get_field_names(x))
        return (
            f"  {_format_size(x)} {'' if array.size else 'empty '}struct array with "
            f"fields:\n{_get_blank_line()}{names}"
        )
    return _format_pages(array, "", is_quoted=False) if array.size else ""


def format_disp_output(x: Value) -> str:
    """Return the output of ``disp(x)``.

    In the loose format, the output ends with a blank line unless `x` is text.
    """
    text = format_value(x)
    return text if not text or is_text(x) or get_class(x) == "char" else text + _get_blank_line()


def _format_heading(x: Value) -> str:
    """Return the line that names the class and size of `x`, where MATLAB prints one."""
    kind, shape = get_class(x), get_shape(x)
    if kind == "table":
        return f"{_format_size(x)} {'empty table' if 0 in shape else 'table'}"
    if isinstance(x, MatlabObject):
        return "function_handle with value:" if isinstance(x, Handle) else ""
    if as_array(x).dtype.kind == "V":
        return "struct with fields:" if type(x) is dict else ""
    form = "row vector" if shape[0] == 1 else "column vector" if shape[1] == 1 else "matrix"
    if len(shape) > 2 or kind in ("logical", "char", "cell", "string"):
        form = "array"
    if 0 in shape:
        return f"{_format_size(x)} empty {kind} {form}"
    if kind == "double" or is_text(x):
        return ""
    return kind if shape == (1, 1) and kind != "cell" else f"{_format_size(x)} {kind} {form}"


def format_echo(name: str, x: Value) -> str:
    """Return the display of the variable `name` with value `x`, as printed without a semicolon."""
    blank_line, heading = _get_blank_line(), _format_heading(x)
    if isinstance(x, MatlabObject) or as_array(x).dtype.kind == "V":
        body = format_value(x)
    elif get_shape(x) == (0, 0) and get_class(x) == "double":
        heading, body = "", "     []\n"
    else:
        body = _format_pages(as_array(x), name, is_quoted=True) if 0 not in get_shape(x) else ""
        if len(get_shape(x)) > 2 and not heading:
            return f"{blank_line}{body}{blank_line}"
    parts = [f"{name} =\n", f"  {heading}\n" if heading else "", body]
    return blank_line + "".join(part + blank_line for part in parts if part)
