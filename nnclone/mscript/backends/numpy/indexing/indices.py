"""Expressions that are used as indices, in a form that is zero-based without a subtraction."""

from dataclasses import replace

from ....analysis import ir
from ..code import VECTORS, Code, DType, Form, add_constant, format_call, map_under_offset
from ..context import Context
from ..conversion import to_int
from ..operators import transpose
from ..planning.index_variables import SET_OPERATIONS, is_whole_number
from .ranges import emit_integer_limits, format_arange


def _increment(zero_based: Code, cx: Context, node: ir.Expression) -> Code:
    return add_constant(replace(zero_based, type=cx.types[node]), 1)


def _emit_range(cx: Context, node: ir.Range) -> Code | None:
    limits = emit_integer_limits(cx, node, is_index=True)
    if limits is None or cx.types[node].is_scalar:
        return None
    first, step, last = limits
    return _increment(
        format_arange(add_constant(first, -1), step, add_constant(last, -1)), cx, node
    )


def _emit_concatenation(cx: Context, node: ir.Concatenation, is_subscript: bool) -> Code | None:
    """Return `node` as a concatenation of zero-based items, plus 1."""
    items = {x: emit_index(cx, x, is_subscript) for row in node.rows for x in row}
    if not items or any(x.dtype != DType.INT or x.list_text for x in items.values()):
        return None
    shifted = {x: ir.Expression(x.offset) for x in items}
    for original, item in shifted.items():
        cx.emitted[item] = replace(add_constant(items[original], -1), type=items[original].type)
        for table in cx.iterate_tables():
            table.expressions[item] = table[original]
    rows = [[shifted[x] for x in row] for row in node.rows]
    code = cx.emit_equivalent(ir.Concatenation(node.offset, rows), node)
    return _increment(code, cx, node) if code.dtype == DType.INT else None


def _emit_set_operation(cx: Context, node: ir.Call) -> Code | None:
    """Return `node`, such as ``setdiff(1:n, k)``, if its operands are int vectors of one form."""
    name = node.callee.name
    if len(node.arguments) != (1 if name in ("sort", "unique") else 2):
        return None
    operands = [emit_index(cx, x) for x in node.arguments]
    form = operands[0].form
    if form not in VECTORS or any(x.dtype != DType.INT or x.may_be_null for x in operands):
        return None
    if any(x.form not in (form, Form.SCALAR) for x in operands):
        return None
    if form is Form.COLUMN and len(operands) > 1 and operands[0].type.may_be_scalar:
        return None
    text = format_call(f"np.{SET_OPERATIONS[name]}", *(add_constant(x, -1) for x in operands))
    is_pure = all(x.is_pure for x in operands)
    return _increment(Code(text, form, DType.INT, is_numpy=True, is_pure=is_pure), cx, node)


def _emit_offset_sum(cx: Context, node: ir.Binary, is_subscript: bool) -> Code | None:
    """Return `node`, such as ``x + 1``, with only ``x`` converted to int."""
    base, offset = ir.split_offset(node)
    if base is None or not offset:
        return None
    code = emit_index(cx, base, is_subscript)
    return add_constant(code, offset) if code.dtype == DType.INT else None


def emit_index(cx: Context, node: ir.Expression, is_subscript: bool = False) -> Code:
    """Return the value of `node`: if possible as ints, from which subtracting 1 adds no text.

    If `is_subscript` is true, MATLAB requires whole numbers, so they need no proof.
    """
    code = None
    match node:
        case ir.Range():
            code = _emit_range(cx, node)
        case ir.Concatenation():
            code = _emit_concatenation(cx, node, is_subscript)
        case ir.Binary():
            code = _emit_offset_sum(cx, node, is_subscript)
        case ir.Call() if ir.get_builtin_name(node) in SET_OPERATIONS:
            code = _emit_set_operation(cx, node)
        case ir.Unary(operator="'" | ".'"):
            operand = emit_index(cx, node.operand)
            if operand.dtype == DType.INT:
                code = map_under_offset(
                    operand, lambda x: replace(transpose(x), type=cx.types[node])
                )
    if code:
        return replace(code, type=cx.types[node])
    code = cx.emit(node)
    is_float = code.is_number and DType.BOOL not in code.dtype and code.form is not Form.ANY
    is_whole = code.type.is_integer and cx.prove(is_whole_number, node)
    is_whole |= is_subscript and code.form is Form.SCALAR
    return to_int(code) if is_float and is_whole and not code.may_be_null else code
