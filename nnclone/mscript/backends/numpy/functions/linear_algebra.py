"""Rules for linear algebra and for products of vectors."""

from ..code import VECTORS, Code, DType, Form, format_call
from ..conversion import convert, narrow_form, to_arithmetic, to_float
from .calls import Call, register


def _get_numbers(call: Call, count: int) -> list[Code]:
    """Return the arguments of `call` if they are `count` doubles or logicals, for one result."""
    is_simple = len(call.arguments) == count and call.result_count <= 1
    return call.arguments if is_simple and all(x.is_number for x in call.arguments) else []


def _get_real_vectors(call: Call) -> list[Code]:
    vectors = list(map(narrow_form, _get_numbers(call, 2)))
    are_vectors = all(x.form in VECTORS and x.type.is_real for x in vectors)
    return list(map(to_arithmetic, vectors)) if are_vectors else []


def _get_matrix(call: Call) -> Code | None:
    """Return the first argument of `call` as a 2-D array, unless it is a number or a vector."""
    x = call.arguments[0] if call.arguments and call.result_count <= 1 else None
    return convert(x, Form.MATRIX) if x and x.is_number and x.type.shape_class == "matrix" else None


@register("norm")
def emit_norm(call: Call) -> Code | None:
    if len(call.arguments) not in (1, 2) or not call.arguments[0].is_number:
        return None
    x, option = narrow_form(call.arguments[0]), call.arguments[-1]
    order = "2" if len(call.arguments) == 1 else (option.string or option.text).lower()
    order = "np.inf" if order == "inf" else order
    if order not in ("1", "2", "np.inf", "fro"):
        return None
    if x.form is Form.SCALAR:
        return call.create(
            f"abs({to_arithmetic(x)})", x.form, to_arithmetic(x).dtype, is_numpy=x.is_numpy
        )
    if order == "fro" or (order == "2" and x.form in VECTORS):
        return call.create(f"np.linalg.norm({x})", Form.SCALAR)
    # MATLAB gives a 1xN matrix the norm of a vector.
    shape = x.type.matrix_shape if x.form is Form.MATRIX else None
    is_matrix = shape and min(size.low for size in shape) > 1
    if x.form in VECTORS or is_matrix:
        return call.create(format_call("np.linalg.norm", x, order), Form.SCALAR)
    return None


@register("dot")
def emit_dot(call: Call) -> Code | None:
    if not (vectors := _get_real_vectors(call)):
        return None
    a, b = vectors
    return call.create(format_call("np.dot", a, b), Form.SCALAR, a.dtype | b.dtype)


@register("cross conv")
def emit_vector_product(call: Call) -> Code | None:
    vectors = _get_real_vectors(call)
    if not vectors or vectors[0].form is not vectors[1].form:
        return None
    function = "np.cross" if call.name == "cross" else "np.convolve"
    return call.create(format_call(function, to_float(vectors[0]), vectors[1]), vectors[0].form)


@register("trace")
def emit_trace(call: Call) -> Code | None:
    if len(call.arguments) != 1 or call.arguments[0].form is not Form.MATRIX:
        return None
    x = to_arithmetic(call.arguments[0])
    return call.create(f"np.trace({x})", Form.SCALAR, x.dtype)


@register("inv")
def emit_inverse(call: Call) -> Code | None:
    """Return ``np.linalg.inv``, which raises for a singular matrix where MATLAB gives Inf."""
    x = _get_matrix(call) if _get_numbers(call, 1) else None
    return x and call.create(f"np.linalg.inv({x})", Form.MATRIX)


@register("cond")
def emit_condition_number(call: Call) -> Code | None:
    x = _get_matrix(call) if _get_numbers(call, 1) else None
    return x and call.create(f"np.linalg.cond({to_arithmetic(x)})", Form.SCALAR)


@register("tril triu")
def emit_triangle(call: Call) -> Code | None:
    x, offsets = _get_matrix(call), call.arguments[1:]
    if not x or not all(k.form is Form.SCALAR and k.dtype == DType.INT for k in offsets):
        return None
    return call.create(format_call(f"np.{call.name}", x, *offsets), Form.MATRIX, x.dtype)


@register("kron")
def emit_kronecker_product(call: Call) -> Code | None:
    operands = _get_numbers(call, 2)
    if not operands or not all(x.type.matrix_shape and not x.may_be_null for x in operands):
        return None
    a, b = map(to_arithmetic, operands)
    form = a.form if a.form is b.form and a.form in VECTORS else Form.MATRIX
    text = format_call("np.kron", convert(a, form), convert(b, form))
    return call.create(text, form, a.dtype | b.dtype)


@register("cov")
def emit_covariance(call: Call) -> Code | None:
    x = _get_matrix(call) if _get_numbers(call, 1) else None
    if not (x and x.type.is_real and all(size.low > 1 for size in x.type.shape or ())):
        return None
    return call.create(f"np.cov({x}, rowvar=False)", Form.MATRIX)
