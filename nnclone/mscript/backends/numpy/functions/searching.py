"""Functions that find and convert indices."""

from dataclasses import replace

from ..code import VECTORS, Code, DType, Form, add_constant, format_call
from ..context import PLACEHOLDER, MultipleResults
from ..conversion import narrow_form, to_int
from ..indexing.indices import emit_index
from ..operators import transpose
from .calls import Call, EmittedCode, register


def _create_index_pair(text: str, form: Form) -> MultipleResults:
    index = add_constant(Code(PLACEHOLDER, form, DType.INT, is_numpy=True), 1)
    return MultipleResults(text, [index, index])


@register("find")
def emit_find(call: Call) -> EmittedCode | None:
    if not call.arguments or not call.arguments[0].is_number:
        return None
    x, options = narrow_form(call.arguments[0]), call.arguments[1:]
    is_matrix = x.form is Form.MATRIX and x.type.matrix_shape and call.type.shape_class == "column"
    if call.result_count > 1:
        if call.result_count > 2 or options or not is_matrix:
            return None
        return _create_index_pair(f"np.nonzero({transpose(x)})[::-1]", Form.COLUMN)
    x = replace(transpose(x), form=Form.COLUMN) if is_matrix else x
    match options:
        case []:
            key = ""
        case [Code(integer=int(count))] | [Code(integer=int(count)), Code(string="first")] if (
            count > 0
        ):
            key = f"[:{count}]"
        case [Code(integer=int(count)), Code(string="last")] if count > 0:
            key = f"[-{count}:]"
        case _:
            return None
    if x.form not in VECTORS:
        return None
    return add_constant(call.create(f"np.flatnonzero({x}){key}", x.form, DType.INT), 1)


@register("ind2sub")
def emit_subscript_pair(call: Call) -> MultipleResults | None:
    if len(call.arguments) != 2 or call.result_count != 2:
        return None
    shape, index = call.arguments[0], emit_index(call.cx, call.node.arguments[1])
    is_pair = shape.type.element_count.constant == 2 and shape.dtype == DType.INT
    if not (is_pair and shape.form is Form.ROW and index.form in (Form.SCALAR, *VECTORS)):
        return None
    if index.dtype & (DType.BOOL | DType.OTHER) or index.may_be_null:
        return None
    arguments = add_constant(to_int(index), -1), shape.display or shape
    return _create_index_pair(format_call("np.unravel_index", *arguments, order='"F"'), index.form)
