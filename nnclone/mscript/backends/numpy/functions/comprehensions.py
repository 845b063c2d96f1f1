"""``arrayfun`` and ``cellfun`` of an anonymous function, as list comprehensions."""

import re

from ....analysis import ir
from ....analysis.callbacks import split_map_arguments
from ....typesystem.types import is_plain
from ..code import OR, VECTORS, Code, DType, Form, Unsupported, format_call
from ..conversion import narrow_form, to_stored
from ..names import to_identifier
from .calls import Call, register


def _format_iterable(source: Code) -> str:
    """Return `source` as an iterable without NumPy's ints, which have no negative powers."""
    if source.display or DType.INT not in source.dtype:
        return source.display or source.wrap(OR)
    if source.dtype == DType.INT and re.fullmatch(r"np\.arange\([^()]*\)", source.text):
        return source.text.replace("np.arange", "range")
    return f"{source.wrap()}.tolist()"


def _emit_element(call: Call, function: ir.Lambda, source: Code) -> Code:
    """Return the body of `function`, whose parameter is an element of `source`."""
    cx, outer = call.cx, (call.cx.lambda_parameters, call.cx.emitted)
    (name,) = function.parameters
    cx.lambda_parameters, cx.emitted = [*cx.lambda_parameters, name, ""], dict(cx.emitted)
    nodes = list(ir.walk(function.body))
    if source.dtype == DType.INT:
        for read in (x for x in nodes if isinstance(x, ir.Variable) and x.name == name):
            cx.emitted[read] = Code(
                to_identifier(name), Form.SCALAR, DType.INT, type=cx.types[read]
            )
    element = to_stored(cx.emit(function.body))
    cx.lambda_parameters, cx.emitted = outer
    return element


@register("arrayfun cellfun")
def emit_comprehension(call: Call) -> Code | None:
    if call.result_count > 1 and any(
        isinstance(x, ir.Lambda) and x not in call.cx.program.tuple_handles
        for x in call.node.arguments[:1]
    ):
        raise Unsupported("An anonymous function is asked for several results of a builtin.")
    match call.node.arguments[:1], split_map_arguments(call.node):
        case [ir.Lambda(parameters=[name], reads_nargin=False) as function], ([array], is_uniform):
            pass
        case _:
            return None
    source = narrow_form(call.cx.emit(array))
    forms: tuple[Form, ...] = VECTORS if is_uniform else (Form.ROW,)
    if call.name == "cellfun":  # an empty list may stand for a cell of another shape
        forms = () if source.type.may_be_empty else (Form.LIST,)
    if (
        call.result_count != 1
        or name in ("~", "varargin")
        or source.form not in forms
        or source.may_be_null
        or any(isinstance(x, ir.Lambda) for x in ir.walk(function.body))  # it would bind late
    ):
        return None
    element = _emit_element(call, function, source)
    text = f"[{element.wrap(OR)} for {to_identifier(name)} in {_format_iterable(source)}]"
    is_pure = source.is_pure and element.is_pure
    if not is_uniform:  # items must not share memory with each other
        return (
            None
            if element.aliases
            else Code(text, Form.LIST, aliases=source.aliases, is_pure=is_pure)
        )
    if (
        element.form is not Form.SCALAR
        or not is_plain(call.type)
        or not element.type.is_real
        and DType.INT in element.dtype
    ):
        return None
    text = format_call("np.array", text, dtype="float" if DType.INT in element.dtype else None)
    dtype = DType.BOOL if element.dtype == DType.BOOL else DType.FLOAT
    form = Form.COLUMN if source.form is Form.COLUMN else Form.ROW
    return call.create(text, form, dtype, is_pure=is_pure)
