"""Functions that measure arrays and tables."""

from dataclasses import replace

from ....typesystem.tables import is_table
from ..code import (
    COMPARISON,
    VECTORS,
    Code,
    DType,
    Form,
    create_integer,
    format_list,
    split_constant,
)
from ..context import PLACEHOLDER, MultipleResults
from ..conversion import convert
from ..indexing.keys import create_count, emit_extent
from ..operators import create_binary
from .calls import Call, EmittedCode, register
from .reductions import emit_found_count


def _is_measurable(code: Code) -> bool:
    if code.form in (Form.LIST, Form.TEXT):
        return code.type.classes <= {"cell", "char"}
    return code.form in (Form.SCALAR, *VECTORS, Form.MATRIX, Form.CELL)


def _get_measured(call: Call) -> Code | None:
    code = call.arguments[0] if call.arguments else None
    code = code and split_constant(code)[0]
    if code and is_table(code.type) and call.name == "size":
        return replace(code, form=Form.MATRIX)
    if code and code.form is Form.STRUCTS and call.name != "size":
        return code
    if code and code.form is Form.ANY and code.is_number:
        code = convert(code, Form.MATRIX)
    is_evaluated = code and (code.is_pure or code.form is not Form.SCALAR)
    return code if code and is_evaluated and _is_measurable(code) else None


@register("numel length isempty")
def emit_length(call: Call) -> Code | None:
    if found_count := emit_found_count(call):
        return found_count
    if not (x := _get_measured(call)) or len(call.arguments) > 1:
        return None
    # A literal 1 would turn a test such as ``numel(n) == 2`` into ``1 == 2``.
    count = create_count(f"np.size({x})", x) if x.form is Form.SCALAR else emit_extent(x)
    if call.name == "isempty":
        return create_binary(count, "==", create_integer(0), COMPARISON, Form.SCALAR, DType.BOOL)
    if call.name == "numel" or x.form not in (Form.MATRIX, Form.CELL):
        return count
    if call.arguments[0].type.shape_class in ("scalar", "row", "column"):
        return count
    if call.prove(lambda value: not value.may_be_empty):
        shape = call.arguments[0].type.matrix_shape
        if shape and shape[1].is_at_most(shape[0]):
            return create_count(f"len({x})", x)
        return create_count(f"max({x.wrap()}.shape)", x)
    return None


@register("size")
def emit_size(call: Call) -> EmittedCode | None:
    x = _get_measured(call)
    if x is None or not x.is_pure:
        return None
    is_array = x.form in (Form.MATRIX, Form.CELL)
    shape = call.arguments[0].type.shape
    if not is_array and call.arguments[0].type.shape_class not in ("scalar", "row", "column"):
        return None  # it may be ``[]``
    if len(call.arguments) == 2:
        axis = call.arguments[1].integer
        return emit_extent(x, axis - 1, 3 if is_array else 2) if axis in (1, 2) else None
    if len(call.arguments) > 1 or shape is None or len(shape) != 2 or call.result_count > 2:
        return None
    sizes = [emit_extent(replace(x, type=call.arguments[0].type), axis, 2) for axis in range(2)]
    if call.result_count == 2:
        items = [Code(PLACEHOLDER, Form.SCALAR, DType.INT)] * 2
        return MultipleResults(f"{x.wrap()}.shape", items) if is_array else sizes
    display = f"{x.wrap()}.shape" if is_array else format_list(sizes)
    return call.create(f"np.array({display})", Form.ROW, DType.INT, display=display)


@register("height width")
def emit_table_size(call: Call) -> Code | None:
    if len(call.arguments) != 1 or not is_table((frame := call.arguments[0]).type):
        return None
    return create_count(
        f"len({frame})" if call.name == "height" else f"{frame.wrap()}.shape[1]", frame
    )
