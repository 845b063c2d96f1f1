"""The subscripts of one selection, as zero-based indices, slices and masks."""

from typing import NamedTuple

from ....analysis import ir
from ....typesystem.bounds import Bounds
from ....typesystem.subscripts import get_extents
from ....typesystem.types import Type
from ..code import (
    VECTORS,
    Code,
    DType,
    Form,
    add_constant,
    create_integer,
    format_call,
    map_under_offset,
    split_constant,
)
from ..context import Context
from ..conversion import narrow_form, to_argument, to_array, to_int
from ..names import mark_matlab
from .indices import emit_index
from .ranges import emit_integer_limits


class SubscriptKey(NamedTuple):
    """One subscript in Python."""

    text: str
    kind: str  # "scalar", "slice", "array", or "pair" for the rows and columns of elements
    form: Form = Form.ROW  # of the subscript itself
    is_pure: bool = True

    @property
    def is_colon(self) -> bool:
        """Return whether the key is ``:`` and not ``1:end``, which keeps a vector's orientation."""
        return self.text == ":" and self.form is Form.COLUMN


def get_rank(code: Code) -> int | None:
    return len(code.type.shape) if code.type.shape else None


def create_count(text: str, owner: Code) -> Code:
    return Code(text, Form.SCALAR, DType.INT, is_pure=owner.is_pure)


def emit_extent(code: Code, position: int = 0, count: int = 1) -> Code:
    """Return the code of ``end`` for `code`, in zero-based subscript `position` of `count`."""
    code = split_constant(code)[0] if code.form is not Form.SCALAR else code
    if code.form is Form.SCALAR:
        return create_integer(1)
    if code.form in (*VECTORS, Form.LIST, Form.TEXT):
        is_long_axis = count == 1 or position == (code.form is not Form.COLUMN)
        if code.may_be_null and not is_long_axis and position < 2:
            return create_count(f"min(len({code}), 1)", code)
        return create_count(f"len({code})", code) if is_long_axis else create_integer(1)
    if code.form is Form.STRUCTS and count == 1:
        return create_count(f"len({code})", code)
    if code.form in (Form.MATRIX, Form.CELL):
        if count == 1:
            return create_count(f"{code.wrap()}.size", code)
        if position < min(count - 1, 2) or get_rank(code) == count == 2:
            return create_count(f"{code.wrap()}.shape[{position}]", code)
    text = format_call(mark_matlab("get_extent"), to_argument(code), position, count)
    return create_count(text, code)


def _get_distance_from_end(code: Code, length: Code) -> int | None:
    base, offset = split_constant(code)
    return -offset if base.text == length.text and length.integer is None and offset <= 0 else None


def _format_slice(start: Code | None, stop: Code | None, step: Code | None) -> str:
    parts = [start, stop, *([step] if step else [])]
    texts = ["" if x is None else x.text for x in parts]
    if any(" " in text for text in texts):
        return " : ".join(texts).strip().replace(":  :", "::")
    return ":".join(texts)


def _emit_fractional_slice(cx: Context, node: ir.Range) -> SubscriptKey | None:
    """Return the slice for `node`, such as ``0.8*n + 1:n``, whose elements MATLAB rounds."""
    limits = list(map(cx.emit, node.limits))
    if not all(x.is_number and x.form is Form.SCALAR for x in limits):
        return None
    text = format_call(mark_matlab("to_slice"), *limits)
    return SubscriptKey(text, "slice", is_pure=all(x.is_pure for x in limits))


def _emit_slice(cx: Context, node: ir.Range, length: Code) -> SubscriptKey | None:
    limits = emit_integer_limits(cx, node, is_index=True)
    if limits is None:
        return _emit_fractional_slice(cx, node)
    first, step, last = limits
    start = add_constant(first, -1)
    if step.type.bounds.low < 0:
        if last.integer != 1 or not cx.prove(lambda x: x.bounds.low >= 1, node.first):
            return None
        is_whole = _get_distance_from_end(first, length) == 0
        return SubscriptKey(_format_slice(None if is_whole else start, None, step), "slice")
    stop: Code | None = last
    distance = _get_distance_from_end(last, length)
    if distance is not None:
        stop = create_integer(-distance) if distance else None
    elif not cx.prove(lambda x, y: x.bounds.low >= 0 or not y.may_be_empty, node.last, node):
        stop = last.derive(f"max({last}, 0)")  # a negative stop would count from the end
    if (distance := _get_distance_from_end(first, length)) is not None:
        start = create_integer(-distance - 1)
    text = _format_slice(
        None if start.integer == 0 else start, stop, None if step.integer == 1 else step
    )
    is_pure = all(x.is_pure for x in limits)
    return SubscriptKey(text, "slice", is_pure=is_pure)


def _is_full_mask(cx: Context, owner: ir.Subscript, position: int, mask: ir.Expression) -> bool:
    """Return whether `mask`, at `position` in `owner`, spans its dimension as NumPy requires."""

    def has_equal_length(base: Type, mask: Type) -> bool:
        extent: Bounds = get_extents(base.shape, len(owner.arguments))[position]
        return extent.is_equal_to(mask.element_count)

    if (
        len(owner.arguments) == 1
        and isinstance(mask, ir.Binary)
        and isinstance(mask.left, ir.Variable)
    ):
        is_same = mask.left.name == getattr(owner.base, "name", None)
        if is_same and cx.emit(mask.right).form is Form.SCALAR:
            return True
    return cx.prove(has_equal_length, owner.base, mask)


def _emit_index_pair(cx: Context, owner: ir.Subscript, base: Code) -> SubscriptKey | None:
    """Return the key ``r, c`` if `owner` is ``A(sub2ind(size(A), r, c))``; `base` is ``A``."""
    match owner.base, owner.arguments:
        case ir.Variable(name=name), [
            ir.Call(
                callee=ir.Builtin(name="sub2ind"),
                arguments=[
                    ir.Call(callee=ir.Builtin(name="size"), arguments=[ir.Variable() as measured]),
                    row,
                    column,
                ],
            )
        ] if measured.name == name and base.form is Form.MATRIX and base.is_number:
            codes = [narrow_form(emit_index(cx, x, is_subscript=True)) for x in (row, column)]
        case _:
            return None
    shape, form = cx.types[measured].matrix_shape, codes[0].form
    if not shape or min(x.low for x in shape) < 2 or form not in (Form.SCALAR, *VECTORS):
        return None
    if any(x.form is not form or x.dtype & (DType.BOOL | DType.OTHER) for x in codes):
        return None
    text = ", ".join(add_constant(to_int(x), -1).text for x in codes)
    return SubscriptKey(text, "pair", form, all(x.is_pure for x in codes))


def _remove_find(cx: Context, owner: ir.Subscript, position: int) -> ir.Expression:
    """Return the subscript at `position` in `owner`, with ``find(mask)`` reduced to ``mask``."""
    match node := owner.arguments[position]:
        case ir.Call(callee=ir.Builtin(name="find"), arguments=[mask]):
            code = cx.emit(mask)
            is_vector_mask = code.dtype == DType.BOOL and code.form in VECTORS
            if is_vector_mask and _is_full_mask(cx, owner, position, mask):
                return mask
    return node


def _is_in_first_column(cx: Context, owner: ir.Subscript, base: Code) -> bool:
    """Return whether `owner` is ``A(k)`` for a matrix ``A`` that has at least ``k`` rows."""

    def is_within_rows(matrix: Type, index: Type) -> bool:
        shape = matrix.matrix_shape
        return shape is not None and shape[1].low > 0 and index.bounds.is_at_most(shape[0])

    is_matrix = base.form is Form.MATRIX and base.is_number and base.type.shape_class == "matrix"
    is_linear = is_matrix and len(owner.arguments) == 1
    return is_linear and cx.prove(is_within_rows, owner.base, owner.arguments[0])


def _emit_key(cx: Context, owner: ir.Subscript, position: int, base: Code) -> SubscriptKey | None:
    node = _remove_find(cx, owner, position)
    if isinstance(node, ir.Colon):
        return SubscriptKey(":", "slice", form=Form.COLUMN)
    if getattr(node, "first", node) in cx.program.invalid_indices:
        return None
    if pair := _emit_index_pair(cx, owner, base):
        return pair
    length = emit_extent(base, position, len(owner.arguments))
    if isinstance(node, ir.Range) and (key := _emit_slice(cx, node, length)):
        return key
    code = emit_index(cx, node, is_subscript=True)
    if not code.is_number or (DType.BOOL in code.dtype and code.dtype != DType.BOOL):
        return None
    code = to_array(code)
    if code.dtype == DType.BOOL:
        if code.form is Form.SCALAR:
            return None
        flat = code.text if code.form in VECTORS else f'{code.wrap()}.ravel(order="F")'
        text = flat if _is_full_mask(cx, owner, position, node) else f"np.flatnonzero({flat})"
        is_column = code.form is Form.MATRIX and cx.prove(has_several_rows, node)
        form = Form.COLUMN if is_column else Form.ANY if code.form is Form.MATRIX else code.form
        return SubscriptKey(text, "array", form=form, is_pure=code.is_pure)
    if code.form is Form.SCALAR:
        distance = _get_distance_from_end(code, length)
        index = add_constant(to_int(code), -1) if distance is None else -distance - 1
        if distance is None and _is_in_first_column(cx, owner, base):
            return SubscriptKey(f"{index}, 0", "pair", Form.SCALAR, code.is_pure)
        return SubscriptKey(str(index), "scalar", Form.SCALAR, code.is_pure)
    index_form = code.form
    if index_form is Form.MATRIX:
        code = map_under_offset(code, lambda x: x.derive(f'{x.wrap()}.ravel(order="F")', Form.ROW))
        index_form = Form.ANY
    indices = add_constant(to_int(code), -1)
    return SubscriptKey(indices.display or indices.text, "array", index_form, code.is_pure)


def has_several_rows(value_type: Type) -> bool:
    return value_type.matrix_shape is not None and value_type.matrix_shape[0].low > 1


def emit_keys(cx: Context, node: ir.Subscript, base: Code) -> list[SubscriptKey] | None:
    """Return the Python subscripts of `node`, or None if any subscript has no direct equivalent."""
    cx.subscripted[node] = base
    keys = [_emit_key(cx, node, position, base) for position in range(len(node.arguments))]
    is_single = all(x not in cx.types.comma_separated_lists for x in node.arguments)
    return [key for key in keys if key] if keys and all(keys) and is_single else None
