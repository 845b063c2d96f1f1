"""Binary operators: whether each is a matrix operation or element-wise, and its code."""

from ...analysis import ir
from ...typesystem.types import NETWORK, STRING, Type
from .code import (
    COMPARISON,
    PRODUCT,
    VECTORS,
    Code,
    DType,
    Form,
    format_call,
)
from .context import Context
from .conversion import (
    convert,
    to_arithmetic,
    to_array,
    to_float,
    to_int,
)
from .interpolation import join_texts
from .names import mark_matlab
from .operators import (
    FUNCTION_NAMES,
    call_matlab,
    create_binary,
    emit_elementwise,
    get_result_dtype,
    transpose,
)

_SQUARE_MATRIX_FUNCTIONS = ("inv", "eye", "cov")


def _is_meant_as_matrix(
    cx: Context, node: ir.Expression, visited: set[ir.Node] | None = None
) -> bool:
    """Return whether `node` is no scale factor, even if it has one element in some run.

    `visited` holds the assignments whose values have been examined.
    """
    visited = set() if visited is None else visited
    if cx.prove(lambda x: not x.may_be_scalar, node):
        return True
    match node:
        case ir.Unary(operator="'" | ".'") if cx.types[node].shape_class == "matrix":
            return True
        case ir.Unary(operand=operand):
            return _is_meant_as_matrix(cx, operand, visited)
        case ir.Binary(operator="*" | "/" | "\\", left=left, right=right) if not (
            cx.types[left].is_scalar or cx.types[right].is_scalar
        ):
            return _is_matrix_source(cx, left)  # but a row times a column is a scale factor
        case ir.Binary(left=left, right=right):
            return any(_is_meant_as_matrix(cx, x, visited) for x in (left, right))
        case ir.Variable(name=name) if name not in cx.lambda_parameters:
            definitions = cx.unit.analysis.list_definitions(node)
            assignments = [
                x
                for x in definitions
                if isinstance(x, ir.Assign) and isinstance(x.target, ir.Variable)
            ]
            pending = [x for x in assignments if x not in visited]
            visited.update(pending)
            return 0 < len(assignments) == len(definitions) and all(
                _is_meant_as_matrix(cx, x.value, visited) for x in pending
            )
        case ir.Field(base=ir.Subscript() as element) | (ir.Subscript(has_braces=True) as element):
            if not all(isinstance(x, ir.Number) for x in element.arguments):  # as in a layer loop
                return cx.types[node].element_count.high > 1
    return _is_matrix_source(cx, node)


def _is_matrix_source(cx: Context, node: ir.Expression) -> bool:
    """Return whether `node` is a network's weight matrix, or a call such as ``inv(A)``."""
    match node:
        case ir.Subscript(base=ir.Field(base=network, name=str(name)), has_braces=True):
            return cx.types[network].classes == NETWORK and name.lower() in ("iw", "lw")
    return ir.get_builtin_name(node) in _SQUARE_MATRIX_FUNCTIONS


def _is_matrix_product(a: Type, b: Type) -> bool:
    if not (a.matrix_shape and b.matrix_shape):
        return False
    is_conformable = a.matrix_shape[1].is_equal_to(b.matrix_shape[0])
    return is_conformable or not (a.may_be_scalar or b.may_be_scalar)


def _is_square_matrix(x: Type) -> bool:
    return x.matrix_shape is not None and x.matrix_shape[0].is_equal_to(x.matrix_shape[1])


def _require_scalar(code: Code) -> Code:
    """Return `code` as a scalar; the generated code raises unless the value has one element.

    `code` must be expected to have one element for the script's current constants.
    """
    if code.form is Form.SCALAR:
        return code
    owner = f"np.asarray({code})" if code.form is Form.ANY else code.wrap()
    return code.derive(f"{owner}.item()", Form.SCALAR, is_numpy=False, aliases=frozenset())


def _emit_matrix_product(a: Code, b: Code) -> Code:
    a, b = (to_array(x) if x.form is Form.ANY else x for x in (a, b))
    a = to_arithmetic(a) if DType.BOOL in b.dtype else a
    dtype = get_result_dtype(a, b)
    if (a.form, b.form) == (Form.COLUMN, Form.ROW):
        text = format_call("np.outer", a, b)
        return Code(text, Form.MATRIX, dtype, is_numpy=True, is_pure=a.is_pure and b.is_pure)
    a = a if a.form is Form.ROW else convert(a, Form.MATRIX)
    b = b if b.form is Form.COLUMN else convert(b, Form.MATRIX)
    vectors = [x.form for x in (a, b) if x.form in VECTORS]
    form = Form.SCALAR if len(vectors) == 2 else vectors[0] if vectors else Form.MATRIX
    return create_binary(a, "@", b, PRODUCT, form, dtype)


def _emit_solution(a: Code, b: Code) -> Code:
    """Return ``a \\ b``; the generated code raises unless `a` is square and not singular."""
    b = b if b.form is Form.COLUMN else convert(b, Form.MATRIX)
    text = format_call("np.linalg.solve", convert(a, Form.MATRIX), b)
    return Code(text, b.form, DType.FLOAT, is_numpy=True, is_pure=a.is_pure and b.is_pure)


def _emit_matrix_power(a: Code, exponent: Code) -> Code:
    a = to_float(convert(a, Form.MATRIX))
    text = format_call("np.linalg.matrix_power", a, to_int(exponent))
    text = f"np.linalg.inv({a})" if exponent.integer == -1 else text
    # For the exponent 1, NumPy returns the argument itself.
    return a.derive(text, Form.MATRIX, is_pure=a.is_pure and exponent.is_pure)


def _emit_matrix_operation(cx: Context, node: ir.Binary, a: Code, b: Code) -> Code | None:
    """Return the code of the matrix operator `node`, if the sizes show which operation it is."""
    operator, left, right = node.operator, node.left, node.right
    if operator == "*" and cx.prove(_is_matrix_product, left, right):
        return _emit_matrix_product(a, b)
    is_left_scalar, is_right_scalar = (
        cx.prove(lambda x: x.element_count.high == 1, operand) for operand in (left, right)
    )
    if operator == "^" and (cx.types[node].is_scalar or (is_left_scalar and is_right_scalar)):
        return emit_elementwise(cx, node, ".^", _require_scalar(a), _require_scalar(b))
    if operator in ("*", "\\") and is_left_scalar:
        return emit_elementwise(cx, node, f".{operator}", _require_scalar(a), b)
    if operator in ("*", "/") and is_right_scalar:
        return emit_elementwise(cx, node, f".{operator}", a, _require_scalar(b))
    if not (a.type.matrix_shape and b.type.matrix_shape) or a.may_be_null or b.may_be_null:
        return None
    if operator == "*" and _is_meant_as_matrix(cx, left) and _is_meant_as_matrix(cx, right):
        return _emit_matrix_product(a, b)  # it raises for a scale factor, unless that conforms
    if operator == "^" and b.form is Form.SCALAR and b.type.is_integer and b.type.is_finite:
        return _emit_matrix_power(a, b)
    if operator == "\\" and cx.prove(_is_square_matrix, left) and _is_meant_as_matrix(cx, left):
        return _emit_solution(a, b)
    if operator == "/" and cx.prove(_is_square_matrix, right) and _is_meant_as_matrix(cx, right):
        is_reorderable = a.is_pure or b.is_pure
        return transpose(_emit_solution(transpose(b), transpose(a))) if is_reorderable else None
    return None


def emit_binary(cx: Context, node: ir.Binary) -> Code:
    a, b, operator = cx.emit(node.left), cx.emit(node.right), node.operator
    scaling = {"*": (a, b), "/": (b,), "\\": (a,)}.get(operator, ())
    if any(x.form is Form.SCALAR for x in scaling) or (
        operator == "^" and a.form is b.form is Form.SCALAR
    ):
        operator = f".{operator}"
    if operator in ("==", "~=") and a.form is b.form is Form.TEXT and cx.types[node].is_scalar:
        return create_binary(a, operator.replace("~", "!"), b, COMPARISON, Form.SCALAR, DType.BOOL)
    if cx.types[node].classes == STRING and all(x.form in (Form.TEXT, Form.SCALAR) for x in (a, b)):
        return join_texts(
            [
                x
                if x.form is Form.TEXT
                else Code(
                    format_call("str" if x.dtype == DType.INT else mark_matlab("format_number"), x)
                )
                for x in (a, b)
            ]
        )
    result = None
    if operator not in ("*", "/", "\\", "^"):
        result = emit_elementwise(cx, node, operator, a, b)
    elif a.is_number and b.is_number:
        result = _emit_matrix_operation(cx, node, a, b)
    return result or call_matlab(FUNCTION_NAMES[node.operator], cx.types[node], a, b)
