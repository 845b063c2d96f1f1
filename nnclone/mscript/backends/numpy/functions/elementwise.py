"""Rules for constants, conversions and elementwise functions."""

from dataclasses import replace

from ....analysis import ir
from ..code import PRODUCT, Code, DType, Form, format_call, split_constant
from ..conversion import to_argument, to_arithmetic, to_float
from ..names import mark_matlab
from ..operators import FUNCTION_NAMES, align_operands, create_binary, to_logical
from .calls import Call, register

_CONSTANTS = {"pi": "np.pi", "eps": "np.finfo(float).eps", "i": "1j", "j": "1j"}
_RENAMED = {"asin": "arcsin", "acos": "arccos", "atan": "arctan", "asinh": "arcsinh"}
_RENAMED |= {"atanh": "arctanh", "atan2": "arctan2", "fix": "trunc", "rem": "fmod"}
_RECIPROCALS = {"cot": "tan", "sec": "cos", "csc": "sin", "coth": "tanh", "sech": "cosh"}
_OPERATORS = {name: operator for operator, name in FUNCTION_NAMES.items()}
_UNARY_OPERATORS = {"transpose": ".'", "ctranspose": "'", "not": "~", "uminus": "-"}


def _get_only_number(call: Call) -> Code | None:
    is_simple = len(call.arguments) == 1 and call.result_count <= 1
    return call.arguments[0] if is_simple and call.arguments[0].is_number else None


def _apply_function(call: Call, function: str, x: Code, dtype: DType = DType.FLOAT) -> Code:
    return call.create(format_call(function, x), x.form, dtype)


@register("pi eps i j")
def emit_constant(call: Call) -> Code | None:
    if call.arguments:
        return None
    return call.create(_CONSTANTS[call.name], Form.SCALAR, is_numpy=False)


@register("sin cos tan atan sinh cosh tanh asinh exp expm1 deg2rad rad2deg real imag conj angle")
def emit_total_function(call: Call) -> Code | None:
    x = _get_only_number(call)
    if x is None:
        return None
    is_identity = call.name in ("real", "imag", "conj")
    code = _apply_function(call, f"np.{_RENAMED.get(call.name, call.name)}", to_arithmetic(x))
    if is_identity:
        return replace(code, dtype=to_arithmetic(x).dtype, aliases=x.aliases, is_numpy=x.is_numpy)
    return code


@register("sinc")
def emit_sinc(call: Call) -> Code | None:
    x = _get_only_number(call)
    return x and _apply_function(call, "np.sinc", to_arithmetic(x))


@register("sqrt log log2 log10 asin acos atanh")
def emit_partial_function(call: Call) -> Code | None:
    """Return the code of `call`, using `np.emath` unless the result is known to be real.

    Like MATLAB, `np.emath` returns complex values outside the function's real domain.
    """
    x = _get_only_number(call)
    module = "np" if call.type.is_real else "np.emath"
    return x and _apply_function(
        call, f"{module}.{_RENAMED.get(call.name, call.name)}", to_arithmetic(x)
    )


@register("abs sign")
def emit_sign_function(call: Call) -> Code | None:
    if (x := _get_only_number(call)) is None:
        return None
    x = to_arithmetic(x)
    if call.name == "abs" and x.form is Form.SCALAR:
        return call.create(f"abs({x})", x.form, x.dtype, is_numpy=x.is_numpy)
    return _apply_function(call, f"np.{call.name}", x, x.dtype)


@register("isnan isinf isfinite")
def emit_classification(call: Call) -> Code | None:
    x = _get_only_number(call)
    return x and _apply_function(call, f"np.{call.name}", x, DType.BOOL)


@register("floor ceil fix round")
def emit_rounding(call: Call) -> Code | None:
    x = _get_only_number(call)
    if x is None or not x.type.is_real:
        return None
    x = to_arithmetic(x)
    if x.dtype == DType.INT:
        return x
    is_count = x.form is Form.SCALAR and call.prove(lambda value: value.is_finite)
    if call.name == "round":  # Python and NumPy round halves to even
        if is_count:
            text = format_call(mark_matlab("round_to_int"), x)
            return call.create(text, x.form, DType.INT, is_numpy=False)
        return _apply_function(call, mark_matlab("round_half_away"), x)
    if is_count:
        function = "int" if call.name == "fix" else f"math.{call.name}"
        return call.create(format_call(function, x), x.form, DType.INT, is_numpy=False)
    return _apply_function(
        call, f"np.{_RENAMED.get(call.name, call.name)}", x, x.dtype & DType.INT | DType.FLOAT
    )


@register("mod rem")
def emit_remainder(call: Call) -> Code | None:
    """Return a ``mod`` or ``rem`` call as ``%`` or ``np.fmod``, for an integer divisor only.

    MATLAB corrects the remainder of a fractional divisor for rounding error, and NumPy does not.
    """
    if len(call.arguments) != 2 or not (aligned := align_operands(*call.arguments)):
        return None
    a, b, form = aligned
    is_positive = b.type.bounds.low > 0 or (
        b.form is Form.SCALAR and call.prove(lambda divisor: divisor.bounds.low > 0, 1)
    )
    if not (a.type.is_real and b.type.is_integer and is_positive):
        return None
    a = to_arithmetic(a)
    dtype = DType.INT if a.dtype == b.dtype == DType.INT else a.dtype | b.dtype
    if call.name == "mod" or a.type.bounds.low >= 0:
        return create_binary(a, "%", b, PRODUCT, form, dtype)
    return call.create(format_call("np.fmod", a, b), form, dtype)


@register("atan2 hypot xor")
def emit_pair_function(call: Call) -> Code | None:
    if len(call.arguments) != 2 or not (aligned := align_operands(*call.arguments)):
        return None
    a, b, form = aligned
    if call.name == "xor":
        return call.create(format_call("np.logical_xor", a, b), form, DType.BOOL)
    function = f"np.{_RENAMED.get(call.name, call.name)}"
    return call.create(format_call(function, to_arithmetic(a), to_arithmetic(b)), form)


@register(" ".join(_RECIPROCALS))
def emit_reciprocal_function(call: Call) -> Code | None:
    if (x := _get_only_number(call)) is None:
        return None
    text = f"1 / np.{_RECIPROCALS[call.name]}({to_arithmetic(x)})"
    return call.create(text, x.form, precedence=PRODUCT)


@register("atand asind acosd")
def emit_angle_in_degrees(call: Call) -> Code | None:
    if (x := _get_only_number(call)) is None or not call.type.is_real:
        return None
    return call.create(f"np.degrees(np.{_RENAMED[call.name[:-1]]}({to_arithmetic(x)}))", x.form)


@register("sind cosd tand")
def emit_library_elementwise(call: Call) -> Code | None:
    """Return a library call, which is exact at multiples of 90 degrees as NumPy's form is not."""
    x = _get_only_number(call)
    if x is None or not (x.form is Form.SCALAR or split_constant(x)[0].form is Form.ROW):
        return None
    if x.form is Form.ROW and x.type.may_be_scalar:
        return None
    text = format_call(mark_matlab(call.name), to_argument(x))
    return call.create(text, x.form, is_numpy=x.form is Form.ROW)


@register("double full logical")
def emit_conversion(call: Call) -> Code | None:
    x = _get_only_number(call)
    if x is None or (call.name == "logical" and x.type.may_be_nan):
        return None
    if call.name == "logical":
        return to_logical(x)
    return to_float(x) if call.name == "double" and DType.BOOL in x.dtype else x


@register("cast")
def emit_cast(call: Call) -> Code | None:
    match call.arguments:
        case [x, Code(string="double")] if x.is_number:
            return to_float(x) if DType.BOOL in x.dtype else x
    return None


@register(" ".join([*_OPERATORS, *_UNARY_OPERATORS]))
def emit_operator_function(call: Call) -> Code | None:
    operands, offset = call.node.arguments, call.node.offset
    node: ir.Expression
    if call.name in _OPERATORS and len(operands) == 2:
        node = ir.Binary(offset, _OPERATORS[call.name], *operands)
    elif call.name in _UNARY_OPERATORS and len(operands) == 1:
        node = ir.Unary(offset, _UNARY_OPERATORS[call.name], *operands)
    else:
        return None
    return call.cx.emit_equivalent(node, call.node)
