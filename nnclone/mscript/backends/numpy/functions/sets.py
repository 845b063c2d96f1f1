"""Rules for ``unique`` and ``ismember``."""

from ..code import COMPARISON, VECTORS, Code, DType, Form, format_call
from ..conversion import convert, narrow_form
from ..operators import create_binary
from .calls import Call, register


def _get_real_arrays(call: Call, count: int) -> list[Code]:
    """Return the `count` leading arguments of `call`, if they are real and one result is used."""
    arrays = call.arguments[:count]
    are_real = all(x.is_number and x.type.is_real and not x.may_be_null for x in arrays)
    return arrays if are_real and len(arrays) == count and call.result_count <= 1 else []


@register("unique")
def emit_unique(call: Call) -> Code | None:
    if not (arrays := _get_real_arrays(call, 1)):
        return None
    x, options = arrays[0], [option.string for option in call.arguments[1:]]
    if options == ["rows"] and x.type.matrix_shape and not x.type.may_be_empty:
        text = format_call("np.unique", convert(x, Form.MATRIX), axis=0)
        return call.create(text, Form.MATRIX, x.dtype)
    form = {"row": Form.ROW, "column": Form.COLUMN}.get(call.type.shape_class)
    if options or not form:
        return None
    text = format_call("np.unique", x, equal_nan=False if x.type.may_be_nan else None)
    return call.create(text, form, x.dtype)


@register("ismember")
def emit_membership(call: Call) -> Code | None:
    if not (arrays := _get_real_arrays(call, 2)):
        return None
    (x, members), options = arrays, [option.string for option in call.arguments[2:]]
    if options == ["rows"] and narrow_form(members).form is Form.ROW and x.form is Form.MATRIX:
        row = narrow_form(members)
        if not (
            x.type.matrix_shape and min(x.type.matrix_shape[1].low, row.type.element_count.low) > 1
        ):
            return None  # one column would be broadcast
        matches = create_binary(x, "==", row, COMPARISON, Form.MATRIX, DType.BOOL)
        return call.create(f"np.all({matches}, axis=1)", Form.COLUMN, DType.BOOL)
    if options or x.form is Form.ANY:
        return None
    if x.form is not Form.SCALAR:
        return call.create(format_call("np.isin", x, members), x.form, DType.BOOL)
    if members.form not in (*VECTORS, Form.MATRIX):
        return None
    test = create_binary(x, "in", members, COMPARISON, Form.SCALAR, DType.BOOL)
    return test.derive(test.text, precedence=COMPARISON, is_numpy=False)
