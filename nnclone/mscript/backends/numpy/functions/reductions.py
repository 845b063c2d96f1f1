"""Rules for reductions."""

from typing import NamedTuple

from ....analysis import ir
from ....typesystem.subscripts import Index
from ....typesystem.types import UNKNOWN, is_plain
from ..code import SUM, VECTORS, Code, DType, Form, add_constant, format_call
from ..conversion import convert, narrow_form, to_arithmetic, to_array, to_float
from ..literals import is_null_literal
from ..names import mark_matlab
from ..operators import align_operands
from .calls import Call, EmittedCode, register


class Reduction(NamedTuple):
    array: Code
    axis: int | None  # None for a 1-D array
    form: Form  # of the result

    def format(self, function: str, **keywords: object) -> str:
        return format_call(function, self.array, axis=self.axis, **keywords)


def _find_reduction(
    call: Call, options: list[Code], may_transpose: bool = True
) -> Reduction | None:
    """Return the `Reduction` for `call`, ``f(x)`` or ``f(x, dim)``, if its axis is known."""
    if not call.arguments or not call.arguments[0].is_number or len(options) > 1:
        return None
    x, dimension = to_array(call.arguments[0]), options[0].integer if options else None
    if x.form is Form.SCALAR:
        x = convert(x, Form.ROW)
    if options and options[0].string == "all":
        return Reduction(x, None, Form.SCALAR)
    if dimension == 3 and x.type.shape and len(x.type.shape) == 3 and x.type.shape[2].low > 1:
        return Reduction(x, 2, Form.MATRIX)
    if options and (dimension not in (1, 2) or x.may_be_null):
        return None
    if x.form in VECTORS and dimension in (None, 1 if x.form is Form.COLUMN else 2):
        return Reduction(x, None, Form.SCALAR)
    x = convert(x, Form.MATRIX)
    if x.type.matrix_shape is None:
        return None
    if dimension is None:
        if x.type.shape_class in ("scalar", "row", "column"):
            return Reduction(narrow_form(x), None, Form.SCALAR)
        if x.type.matrix_shape[0].low < 2:  # for a row, MATLAB takes the other axis
            return None
    axis, form = (1, Form.COLUMN) if dimension == 2 else (0, Form.ROW)
    match call.node.arguments[0]:
        case ir.Unary(operator="'" | ".'", operand=operand) if x.type.is_real and may_transpose:
            if (original := call.cx.emit(operand)).form is Form.MATRIX:
                return Reduction(original, 1 - axis, form)
    return Reduction(x, axis, form)


def _find_overall_operand(call: Call) -> Code | None:
    """Return the matrix ``A`` if `call` is ``f(f(A))``, which reduces all its elements."""
    match call.node.arguments:
        case [ir.Call(arguments=[operand]) as inner] if ir.get_builtin_name(inner) == call.name:
            x = call.cx.emit(operand)
            is_filled = call.name == "sum" or call.cx.prove(lambda a: not a.may_be_empty, operand)
            if x.is_number and x.type.matrix_shape and is_filled and call.result_count < 2:
                return x
    return None


@register("sum prod mean median any all")
def emit_reduction(call: Call) -> Code | None:
    if call.name in ("sum", "mean", "prod") and call.result_count <= 1:
        match call.arguments:
            case [Code(form=Form.SCALAR) as scalar] if DType.BOOL not in scalar.dtype:
                return scalar
    reduction = _find_reduction(call, call.arguments[1:])
    if call.name != "median" and (matrix := _find_overall_operand(call)):
        reduction = Reduction(matrix, None, Form.SCALAR)
    if reduction is None or call.result_count > 1:
        return None
    x, dtype = reduction.array, DType.FLOAT
    if call.name in ("any", "all"):
        if x.type.may_be_nan and x.dtype != DType.BOOL:
            return None
        dtype = DType.BOOL
    elif call.name == "sum":
        dtype = x.dtype & ~DType.BOOL | DType.INT if DType.BOOL in x.dtype else x.dtype
    elif call.name != "mean":
        if not x.type.is_real:
            return None
        reduction = reduction._replace(array=to_float(x))
    return call.create(reduction.format(f"np.{call.name}"), reduction.form, dtype)


@register("std var")
def emit_deviation(call: Call) -> Code | None:
    weights = call.node.arguments[1:2]
    weight = 0 if not weights or is_null_literal(weights[0]) else call.arguments[1].integer
    reduction = _find_reduction(call, call.arguments[2:])
    if reduction is None or weight not in (0, 1) or call.result_count > 1:
        return None
    shape = reduction.array.type.shape
    length = reduction.array.type.element_count
    if (shape[reduction.axis] if shape and reduction.axis is not None else length).low < 2:
        return None  # MATLAB gives 0 for one value
    text = reduction.format(f"np.{call.name}", ddof=None if weight else 1)
    return call.create(text, reduction.form)


@register("cumsum cumprod diff")
def emit_cumulative(call: Call) -> Code | None:
    reduction = _find_reduction(call, [], may_transpose=False) if len(call.arguments) == 1 else None
    if reduction is None or (call.name == "diff" and call.arguments[0].type.may_be_scalar):
        return None
    x = to_float(reduction.array) if call.name == "cumprod" else to_arithmetic(reduction.array)
    return call.create(reduction._replace(array=x).format(f"np.{call.name}"), x.form, x.dtype)


def _emit_pairwise_extremum(call: Call) -> Code | None:
    if all(DType.BOOL in x.dtype for x in call.arguments):
        return None
    aligned = align_operands(*map(to_arithmetic, call.arguments))
    if aligned is None or call.result_count > 1:
        return None
    a, b, form = aligned
    if a.type.may_be_nan or b.type.may_be_nan:
        function = f"np.f{call.name}"
    else:
        function = call.name if form is Form.SCALAR else f"np.{call.name}imum"
    is_numpy = function != call.name or (a.is_numpy and b.is_numpy)
    return call.create(format_call(function, a, b), form, a.dtype | b.dtype, is_numpy=is_numpy)


def _emit_overall_extremum(call: Call) -> Code | None:
    """Return ``max(max(A))`` as one reduction, or the argument of `call` if it is a scalar."""
    if (x := _find_overall_operand(call)) and x.type.is_real:
        return call.create(f"np.{'nan' * x.type.may_be_nan}{call.name}({x})", Form.SCALAR, x.dtype)
    return call.arguments[0] if call.arguments[0].form is Form.SCALAR else None


def _is_assigned_to_element(call: Call) -> bool:
    """Return whether a result of `call` is assigned to one element, which fails if it is empty."""
    statement, types = call.cx.statement, call.cx.types
    if not isinstance(statement, ir.Assign | ir.AssignResults) or statement.value is not call.node:
        return False
    return any(
        isinstance(target, ir.Subscript)
        and isinstance(target.base, ir.Variable)
        and is_plain(types.targets.get(target, UNKNOWN))
        and all(Index(types[x]).is_scalar for x in target.arguments)
        for target in (
            [statement.target] if isinstance(statement, ir.Assign) else statement.targets
        )
    )


@register("max min")
def emit_extremum(call: Call) -> EmittedCode | None:
    """Return the code of a ``max`` or ``min`` call with MATLAB's semantics.

    MATLAB ignores NaN, and returns ``[]`` for an empty array.
    """
    if not all(x.type.is_real or x.form is Form.TEXT for x in call.arguments):
        return None
    if len(call.arguments) == 2:
        return _emit_pairwise_extremum(call)
    if (
        len(call.arguments) == 1
        and call.result_count < 2
        and (whole := _emit_overall_extremum(call))
    ):
        return whole
    reduction = _find_reduction(call, call.arguments[2:])
    if reduction is None:
        return None
    x, shape = reduction.array, reduction.array.type.shape
    is_axis_filled = shape and reduction.axis is not None and shape[reduction.axis].low > 0
    is_required = reduction.axis is None and _is_assigned_to_element(call)
    if not (is_axis_filled or is_required or call.prove(lambda x: not x.may_be_empty)):
        return None
    value = reduction.format(f"np.{'nan' * x.type.may_be_nan}{call.name}")
    if call.result_count < 2:
        return call.create(value, reduction.form, x.dtype)
    targets = getattr(call.cx.statement, "targets", [x, x])
    is_index_only = targets[0] is None and isinstance(targets[1], ir.Variable)
    if not (x.is_pure or is_index_only) or any(option.string for option in call.arguments[2:]):
        return None
    function = mark_matlab(f"arg{call.name}") if x.type.may_be_nan else f"np.arg{call.name}"
    index = call.create(reduction.format(function), reduction.form, DType.INT)
    return [call.create(value, reduction.form, x.dtype), add_constant(index, 1)]


def emit_found_count(call: Call) -> Code | None:
    """Return `call` as a count of nonzero elements, if it is ``length(find(x))``."""
    match call.node.arguments:
        case [ir.Call(arguments=[mask]) as inner] if ir.get_builtin_name(inner) == "find":
            if call.name in ("length", "numel") and (x := call.cx.emit(mask)).is_number:
                return call.create(f"np.count_nonzero({x})", Form.SCALAR, DType.INT)
    return None


@register("range")
def emit_spread(call: Call) -> Code | None:
    reduction = _find_reduction(call, call.arguments[1:])
    if reduction is None or not (x := reduction.array).type.is_real or DType.BOOL in x.dtype:
        return None
    if not x.type.may_be_nan:
        return call.create(reduction.format("np.ptp"), reduction.form, x.dtype)
    text = f"{reduction.format('np.nanmax')} - {reduction.format('np.nanmin')}"
    return call.create(text, reduction.form, x.dtype, precedence=SUM) if x.is_pure else None


@register("nnz")
def emit_nonzero_count(call: Call) -> Code | None:
    if len(call.arguments) != 1 or not call.arguments[0].is_number:
        return None
    return call.create(f"np.count_nonzero({call.arguments[0]})", Form.SCALAR, DType.INT)
