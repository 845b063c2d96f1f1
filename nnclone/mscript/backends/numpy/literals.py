"""Matrix literals, concatenation and cell literals."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from ...analysis import ir
from ...typesystem.concatenation import infer_concatenation
from ...typesystem.types import CHAR, DOUBLE, NULL, STRING, Type
from .code import (
    SUM,
    VECTORS,
    Code,
    DType,
    Form,
    Unsupported,
    create_number,
    format_call,
    format_list,
)
from .context import Context
from .conversion import (
    convert,
    copy_repeated,
    expand_list,
    narrow_form,
    to_argument,
    to_arithmetic,
    to_general,
    to_stored,
)
from .graphics.handles import are_artists, join_artists
from .interpolation import join_texts
from .layout import INDENT, LINE_BREAK
from .names import MAX_LINE_LENGTH, mark_matlab, mark_toolbox
from .operators import call_matlab

EMPTY_MATRIX = Code("np.empty((0, 0))", Form.MATRIX, DType.FLOAT, type=NULL, is_numpy=True)
MIN_LAID_OUT_COUNT = 24  # a vector of more numbers does not fit on one line
_NUMBER = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_AXIS_FORMS = {0: Form.COLUMN, 1: Form.ROW}  # the vectors that concatenation on an axis extends


def is_null_literal(node: ir.Node | None) -> bool:
    return isinstance(node, ir.Concatenation | ir.CellLiteral) and not node.rows


def _join_dtypes(items: Sequence[Code]) -> DType:
    """Return the possible dtypes of an array of `items`, by promoting one dtype from each item."""
    order = [DType.BOOL, DType.INT, DType.FLOAT]
    options = [
        [k for k, x in enumerate(order) if x in item.dtype] + [2] * (DType.RATIO in item.dtype)
        for item in items
    ]
    low, high = max(map(min, options)), max(map(max, options))
    return order[low] | order[high]


def _create_array(text: str, form: Form, items: Sequence[Code], **fields: object) -> Code:
    is_pure = all(x.is_pure for x in items)
    return Code(text, form, _join_dtypes(items), is_numpy=True, is_pure=is_pure, **fields)  # type: ignore[arg-type]


def _create_display(rows: Sequence[Sequence[Code]]) -> Code:
    items = [item for row in rows for item in row]
    nested = format_list(map(format_list, rows)).replace(f"[{LINE_BREAK}", "[")
    matrix = _create_array(f"np.array({nested})", Form.MATRIX, items, display=nested)
    if len(rows) > 1 and len(rows[0]) > 1:
        return matrix
    flat, form = format_list(items), Form.ROW if len(rows) == 1 else Form.COLUMN
    return _create_array(f"np.array({flat})", form, items, display=flat, matrix=matrix)


def _concatenate_vectors(items: Sequence[Code], form: Form) -> Code:
    if all(x.form is Form.SCALAR for x in items):
        return _create_display([items] if form is Form.ROW else [[x] for x in items])
    if len(items) == 2 and items[1].form is Form.SCALAR:
        return _create_array(format_call("np.append", *items), form, items)
    function = "np.hstack" if any(x.form is Form.SCALAR for x in items) else "np.concatenate"
    return _create_array(
        format_call(function, format_list(x.display or x for x in items)), form, items
    )


def _are_conformable(types: Sequence[Type], axis: int) -> bool:
    """Return whether none of `types` is an empty array that MATLAB's concatenation would drop."""
    if not all(x.matrix_shape for x in types):
        return False
    widths = [x.matrix_shape[1 - axis] for x in types if x.matrix_shape]
    is_equal = all(width.is_equal_to(widths[0]) for width in widths)
    return is_equal or not any(x.may_be_empty for x in types)


def _flatten_if_vector(code: Code, axis: int) -> Code:
    """Return `code` as a 1-D array if it is a vector along `axis` or is empty."""
    shape = code.type.matrix_shape
    is_thin = code.form is Form.MATRIX and shape and shape[1 - axis].high <= 1
    return convert(code, _AXIS_FORMS[axis]) if is_thin else code


def _concatenate_numbers(items: list[Code], exact_types: list[Type], axis: int) -> Code:
    narrowed = [narrow_form(x) for x in items]
    if any(x.form is _AXIS_FORMS[axis] and not x.may_be_null for x in narrowed):
        narrowed = [_flatten_if_vector(x, axis) for x in narrowed]
    if all(x.form in (Form.SCALAR, _AXIS_FORMS[axis]) for x in narrowed):
        return _concatenate_vectors(narrowed, _AXIS_FORMS[axis])
    if not (_are_conformable([x.type for x in items], axis) or _are_conformable(exact_types, axis)):
        function = mark_matlab("hstack" if axis else "vstack")
        items = [replace(x, may_be_null=False) for x in items]  # it skips any empty array
        return _create_array(
            format_call(function, format_list(map(to_argument, items))), Form.MATRIX, items
        )
    if not axis:
        if all(x.form is Form.ROW and x.display for x in items):
            display = format_list(x.display for x in items)
            return _create_array(f"np.array({display})", Form.MATRIX, items, display=display)
        text = format_call("np.vstack", format_list(map(to_argument, items)))
        return _create_array(text, Form.MATRIX, items)
    operands = [
        x if x.form in (Form.COLUMN, Form.MATRIX) else convert(x, Form.MATRIX) for x in items
    ]
    if all(x.form is Form.COLUMN for x in operands):
        vectors = format_list(x.display or x for x in operands)
        return _create_array(
            f"np.column_stack({vectors})",
            Form.MATRIX,
            items,
            transposed_text=f"np.vstack({vectors})",
        )
    function = "np.column_stack" if any(x.form in VECTORS for x in operands) else "np.hstack"
    return _create_array(
        format_call(function, format_list(x.display or x for x in operands)), Form.MATRIX, items
    )


def _concatenate(items: list[Code], exact_types: list[Type], axis: int) -> Code:
    result_type = infer_concatenation([x.type for x in items], axis)
    if len(items) == 1 and not items[0].is_starred:
        return items[0]
    if are_artists(items):
        return join_artists(items)
    if all(x.is_number for x in items):
        result = _concatenate_numbers(items, exact_types, axis)
    elif axis and all(x.form is Form.TEXT and x.type.classes == CHAR for x in items):
        result = join_texts(items)
    elif any(x.type.classes == STRING for x in items) and all(
        x.form in (Form.TEXT, Form.SCALAR) for x in items
    ):
        strings = format_call(mark_matlab("string"), format_list(items))
        result = Code(strings if axis else f"{strings}.T", is_pure=False)
    elif axis and all(x.form is Form.LIST for x in items):
        aliases = frozenset().union(*(x.aliases for x in items))
        text = " + ".join(x.wrap(SUM) for x in copy_repeated(items))
        result = Code(text, Form.LIST, precedence=SUM, aliases=aliases)
    else:
        result = call_matlab("horzcat" if axis else "vertcat", result_type, *items)
    return replace(result, type=result_type)


def _list_line_lengths(cx: Context, node: ir.Expression, count: int) -> list[int]:
    """Return the element count on each source line of `node`, a vector of `count` numbers."""
    text = cx.unit.module.file.source.text
    body = text[node.offset : text.find("]", node.offset)].split("\n")
    lengths = [len(_NUMBER.findall(re.split(r"%|\.\.\.", line)[0])) for line in body]
    is_laid_out = sum(lengths) == count > MIN_LAID_OUT_COUNT and max(lengths) > 1
    return list(filter(None, lengths)) if is_laid_out else []


def _create_literal(cx: Context, node: ir.Expression, rows: list[list[Code]]) -> Code:
    """Return the array literal for `rows`, which contain only scalars.

    A vector keeps the script's line breaks, so that a bitmap stays readable.
    """
    if min(len(rows), len(rows[0])) == 1:
        items = [item for row in rows for item in row]
        ends = list(accumulate(_list_line_lengths(cx, node, len(items))))
        widths = (len(format_list(items[a:b])) for a, b in pairwise([0, *ends]))
        for start in ends[:-1] if max(widths, default=0) <= MAX_LINE_LENGTH - len(INDENT) else ():
            items[start] = replace(items[start], text=f"{LINE_BREAK}{items[start]}")
        rows = [items] if len(rows) == 1 else [[item] for item in items]
    return _create_display(rows)


def _to_block_matrix(matrix: Code, rows: list[Code]) -> Code:
    """Return `matrix` as one call of `numpy.block`, if it stacks `rows` that are each joined."""
    lists = [re.fullmatch(r"np\.(?:concatenate|hstack)\((\[.*\])\)", x.text) for x in rows]
    blocks = [x[1] for x in lists if x]
    # `numpy.block` would read the display of a row as another level of blocks.
    is_flat = len(blocks) == len(rows) > 1 and not any(re.search(r"[\[ ]\[", x) for x in blocks)
    is_stacked = is_flat and matrix.text == f"np.vstack({format_list(rows)})"
    return replace(matrix, text=f"np.block({format_list(blocks)})") if is_stacked else matrix


def emit_concatenation(cx: Context, node: ir.Concatenation) -> Code:
    rows = [kept for row in node.rows if (kept := [x for x in row if not is_null_literal(x)])]
    if not rows:
        return EMPTY_MATRIX
    codes = [[expand_list(cx.emit(x)) for x in row] for row in rows]
    is_table = len({len(row) for row in rows}) == 1 and len(rows) * len(rows[0]) > 1
    if is_table and all(x.form is Form.SCALAR for row in codes for x in row):
        result = _create_literal(cx, node, codes)
    else:
        exact_types = [[cx.program.exact_types[x] for x in row] for row in rows]
        joined = [_concatenate(*pair, 1) for pair in zip(codes, exact_types, strict=True)]
        result = _concatenate(joined, [infer_concatenation(row, 1) for row in exact_types], 0)
        result = _to_block_matrix(result, joined)
    return (
        to_arithmetic(result) if rows != node.rows and result.is_number else result
    )  # [] is double


def emit_number_table(cx: Context, node: ir.NumberTable) -> Code:
    lines = node.text.split("\n")
    return _create_literal(
        cx, node, [[create_number(float(x)) for x in line.split()] for line in lines]
    )


def _format_sequence(items: Sequence[Code]) -> str | None:
    """Return the call of ``con2seq`` for `items` that are numbers or columns, or else None."""
    if not all(x.type.classes == DOUBLE and x.type.is_real for x in items):
        return None
    if all(x.form is Form.SCALAR for x in items):
        return format_call(mark_toolbox("con2seq"), format_list(items))
    if len(items) == 1:
        is_column = items[0].type.shape_class == "column" and not items[0].type.may_be_empty
        column = to_argument(convert(items[0], Form.MATRIX))
        return format_call(mark_toolbox("con2seq"), column) if is_column else None
    lengths = {x.type.element_count for x in items}
    if len(lengths) == 1 and all(x.form is Form.COLUMN and x.display for x in items):
        columns = format_call("np.column_stack", format_list(x.display for x in items))
        return format_call(mark_toolbox("con2seq"), columns)
    return None


def emit_cell_literal(cx: Context, node: ir.CellLiteral) -> Code:
    if not node.rows:
        return Code("[]", Form.LIST)
    rows = [[expand_list(cx.emit(x)) for x in row] for row in node.rows]
    items = [item for row in rows for item in row]
    if len({len(row) for row in rows}) > 1:
        raise Unsupported("The rows of this cell literal differ in length.")
    if all(x.form is Form.ARTISTS for x in items):
        return Code(format_list(items), Form.ARTISTS)
    aliases = frozenset().union(*(x.aliases for x in items))
    is_pure = all(x.is_pure for x in items)
    if len(rows) > 1:
        nested = format_list(format_list(map(to_general, row)) for row in rows)
        text = format_call(mark_matlab("cell_matrix"), nested)
        return Code(text, Form.CELL, is_pure=is_pure)
    text = format_list(copy_repeated(to_stored(x, cx.has_exact_types) for x in items))
    return Code(text, Form.LIST, aliases=aliases, is_pure=is_pure, sequence=_format_sequence(items))
