"""Element-wise and unary operators, and conditions."""

import math
from dataclasses import replace

from ...analysis import ir
from ...typesystem.bounds import MAX_SIZE, Bounds
from ...typesystem.operators import COMPARISONS
from ...typesystem.types import Type
from .code import (
    AND,
    BIT_AND,
    BIT_OR,
    COMPARISON,
    NOT,
    OR,
    POWER,
    PRODUCT,
    SIGN,
    SUM,
    VECTORS,
    Code,
    DType,
    Form,
    Unsupported,
    add_constant,
    create_integer,
    create_stored,
    format_call,
    get_narrowest_form,
    map_under_offset,
    split_constant,
)
from .context import Context
from .conversion import (
    convert,
    narrow_form,
    restore_matrix,
    to_argument,
    to_arithmetic,
    to_float,
    to_int,
)
from .names import mark_matlab
from .planning.guards import is_guarded_nonzero

FUNCTION_NAMES = {
    "+": "plus",
    "-": "minus",
    ".*": "times",
    "./": "rdivide",
    ".\\": "ldivide",
    ".^": "power",
    "*": "mtimes",
    "/": "mrdivide",
    "\\": "mldivide",
    "^": "mpower",
    "<": "lt",
    "<=": "le",
    ">": "gt",
    ">=": "ge",
    "==": "eq",
    "~=": "ne",
    "&": "and",
    "|": "or",
}
MAX_INT_EXPONENT = 2  # a higher power of an int array may overflow


def call_matlab(name: str, result_type: Type, *arguments: Code) -> Code:
    """Return a call of the function `name` of `nnclone.matlab`."""
    text = format_call(mark_matlab(name), *map(to_argument, arguments))
    return create_stored(text, result_type, DType.FLOAT, is_pure=all(x.is_pure for x in arguments))


def _get_rank(code: Code) -> int | None:
    return 2 if code.form in VECTORS else len(code.type.shape) if code.type.shape else None


def _may_differ_in_rank(a: Type, b: Type) -> bool:
    """Return whether only one of two N-D arrays may lack its last dimension, which is then 1."""
    sizes = [x.shape[-1] for x in (a, b) if x.shape and len(x.shape) > 2]
    return len(sizes) == 2 and min(x.low for x in sizes) < 2 and not sizes[0].is_equal_to(sizes[1])


def align_operands(a: Code, b: Code) -> tuple[Code, Code, Form] | None:
    """Return `a` and `b` shaped so that NumPy broadcasts as MATLAB does, and the result's form."""
    if not (a.is_number and b.is_number):
        return None
    if {a.form, b.form} == {Form.SCALAR, Form.MATRIX} and _get_rank(a) == _get_rank(b) == 2:
        return restore_matrix(a), restore_matrix(b), Form.MATRIX
    if Form.SCALAR in (a.form, b.form):
        return a, b, b.form if a.form is Form.SCALAR else a.form
    if _get_rank(a) is None or _get_rank(a) != _get_rank(b):
        return None
    if _may_differ_in_rank(a.type, b.type):
        return None
    if Form.COLUMN in (a.form, b.form) and a.form is not b.form:
        if narrow_form(a).form is narrow_form(b).form:
            return narrow_form(a), narrow_form(b), Form.COLUMN
        a, b = (convert(x, Form.MATRIX) if x.form is Form.COLUMN else x for x in (a, b))
    forms = {a.form, b.form}
    return a, b, Form.MATRIX if Form.MATRIX in forms else Form.ANY if Form.ANY in forms else a.form


def create_binary(a: Code, symbol: str, b: Code, precedence: int, form: Form, dtype: DType) -> Code:
    """Return ``a symbol b``, keeping the order of evaluation."""
    if precedence == POWER:
        separator = "" if all(x.text.replace(".", "").isalnum() for x in (a, b)) else " "
        text = separator.join([a.wrap(), symbol, b.wrap(SIGN)])
    else:
        left = a.wrap(precedence + (precedence == COMPARISON))
        text = f"{left} {symbol} {b.wrap(precedence + 1)}"
    is_numpy, is_pure = a.is_numpy or b.is_numpy, a.is_pure and b.is_pure
    operation = a.text, symbol, b.text
    return Code(
        text, form, dtype, precedence, is_numpy=is_numpy, is_pure=is_pure, operation=operation
    )


def get_result_dtype(a: Code, b: Code) -> DType:
    integral = DType.INT | DType.BOOL
    result = DType.INT if a.dtype & integral and b.dtype & integral else DType.NONE
    return result | DType.FLOAT if (a.dtype | b.dtype) & ~integral else result


def _emit_sum(a: Code, symbol: str, b: Code, form: Form) -> Code:
    sign = 1 if symbol == "+" else -1
    if a.dtype == b.dtype == DType.INT:
        (left, left_offset), (right, right_offset) = split_constant(a), split_constant(b)
        if b.integer is not None and a.integer is None:
            return add_constant(a, sign * b.integer)
        if a.integer is not None and sign > 0 and b.integer is None:
            return add_constant(b, a.integer)
        if a.integer is not None and right_offset:
            return create_binary(
                add_constant(a, -right_offset), symbol, right, SUM, form, DType.INT
            )
        if left_offset or right_offset:
            total = create_binary(left, symbol, right, SUM, form, DType.INT)
            return add_constant(total, left_offset + sign * right_offset)
    if a.dtype == DType.RATIO and b.integer is not None:
        floor = to_int(a) if a.quotient or a.type.bounds.low >= 0 else None
        quotient = floor and add_constant(floor, sign * b.integer)
        return replace(create_binary(a, symbol, b, SUM, form, DType.RATIO), quotient=quotient)
    return create_binary(a, symbol, b, SUM, form, get_result_dtype(a, b))


def _emit_quotient(a: Code, b: Code, form: Form, is_nonzero: bool) -> Code:
    is_ratio = all(x.dtype == DType.INT or x.type.is_integer for x in (a, b))
    dtype = DType.RATIO if is_ratio else DType.FLOAT
    result = create_binary(a, "/", b, PRODUCT, form, dtype)
    if a.dtype == b.dtype == DType.INT and min(a.type.bounds.low, b.type.bounds.low) >= 0:
        result = replace(result, quotient=create_binary(a, "//", b, PRODUCT, form, DType.INT))
    if result.is_numpy or is_nonzero:
        return result
    return result.derive(format_call("np.divide", a, b))  # Python's floats raise


def _emit_power(cx: Context, node: ir.Binary, a: Code, b: Code, form: Form) -> Code:
    is_pure = a.is_pure and b.is_pure
    if not cx.types[node].is_real and a.type.is_real and b.type.is_real:
        text = format_call("np.emath.power", to_float(a), b)
        return Code(text, form, DType.FLOAT, is_numpy=True, is_pure=is_pure)
    is_natural, is_numpy = b.type.bounds.low >= 0, a.is_numpy or b.is_numpy
    is_square = b.integer in range(MAX_INT_EXPONENT + 1) and not _outgrows_double(cx, node)
    is_small = is_square or (is_natural and not is_numpy and cx.prove(_fits_double, node))
    may_be_int = DType.INT in a.dtype and DType.INT in b.dtype
    if may_be_int and not is_small:  # NumPy's ints overflow, and have no negative powers
        a, b = (a, to_float(b)) if b.integer is not None else (to_float(a), b)
    exact_base, exact_exponent = (cx.program.exact_types[x].bounds for x in (node.left, node.right))
    is_int = a.dtype == b.dtype == DType.INT
    if b.type.constant == 0.5 and isinstance(node.right, ir.Number) and a.type.is_real:
        return Code(f"np.sqrt({a})", form, DType.FLOAT, is_numpy=True, is_pure=is_pure)
    if not (is_numpy or is_int or _is_finite_power(exact_base, exact_exponent)):
        # The ``**`` of Python's floats raises where MATLAB gives Inf.
        if b.integer == 2 and a.text.isidentifier():
            return create_binary(a, "*", a, PRODUCT, form, a.dtype)
        text = f"np.square({a})" if b.integer == 2 else format_call("np.float_power", a, b)
        dtype = a.dtype | DType.FLOAT if b.integer == 2 else DType.FLOAT
        return Code(text, form, dtype, is_numpy=True, is_pure=is_pure)
    if not (is_numpy or is_natural) and a.type.bounds.contains(0):
        a = a.derive(f"np.float64({a})", dtype=DType.FLOAT)
    dtype = get_result_dtype(a, b)
    return create_binary(a, "**", b, POWER, form, dtype if is_natural else dtype | DType.FLOAT)


def _outgrows_double(cx: Context, node: ir.Binary) -> bool:
    """Return whether the known bounds of the operands of `node` allow a result above 2**53."""
    left, right, result = (cx.program.exact_types[x] for x in (node.left, node.right, node))
    are_bounded = all(max(map(abs, x.bounds[:2])) < MAX_SIZE / 2 for x in (left, right))
    return are_bounded and not _fits_double(result)


def _fits_double(value_type: Type) -> bool:
    """Return whether a double represents every integer in the range of `value_type` exactly."""
    return max(map(abs, value_type.bounds[:2])) <= MAX_SIZE


def _is_finite_power(base: Bounds, exponent: Bounds) -> bool:
    largest = max(1.0, *map(abs, base[:2]))
    smallest = 0.0 if base.contains(0) else min(1.0, *map(abs, base[:2]))
    if exponent.low < 0 and (not smallest or exponent.low * math.log10(smallest) > 300):
        return False
    return largest == 1 or max(exponent.high, 0) * math.log10(largest) < 300


def to_logical(code: Code) -> Code:
    if code.dtype == DType.BOOL:
        return code
    return create_binary(code, "!=", create_integer(0), COMPARISON, code.form, DType.BOOL)


def _emit_comparison(a: Code, operator: str, b: Code, form: Form) -> Code:
    if operator in ("==", "~=") and a.integer is not None and b.integer is None:
        a, b = b, a
    if operator not in ("==", "~="):  # MATLAB orders complex numbers by their real parts
        a, b = (x if x.type.is_real else x.derive(f"np.real({x})") for x in (a, b))
    (left, left_offset), (right, right_offset) = split_constant(a), split_constant(b)
    if left_offset and left_offset == right_offset:
        a, b = left, right
    elif left_offset and b.integer is not None:
        a, b = left, add_constant(b, -left_offset)
    elif left_offset == 1 and b.dtype == DType.INT and operator in ("<=", ">"):
        a, operator = left, "<" if operator == "<=" else ">="
    return create_binary(a, operator.replace("~", "!"), b, COMPARISON, form, DType.BOOL)


def _emit_parity_test(cx: Context, node: ir.Binary) -> Code | None:
    """Return ``mod(k, 2) == 0`` as ``k % 2 == 1``, if ``k`` is zero-based in the port."""
    remainder, expected = sorted((node.left, node.right), key=lambda x: isinstance(x, ir.Number))
    match remainder, expected:
        case ir.Call(arguments=[dividend, ir.Number(value=2)]), ir.Number(value=0 | 1 as parity):
            base, offset = split_constant(cx.emit(dividend))
            is_equality = node.operator in ("==", "~=")
            if (
                offset
                and is_equality
                and ir.get_builtin_name(remainder) == "mod"
                and base.form is Form.SCALAR
            ):
                left = create_binary(base, "%", create_integer(2), PRODUCT, base.form, DType.INT)
                right = create_integer((int(parity) + offset) % 2)
                return _emit_comparison(left, node.operator, right, base.form)
    return None


def emit_elementwise(cx: Context, node: ir.Binary, operator: str, a: Code, b: Code) -> Code | None:
    aligned = align_operands(a, b)
    if aligned is None:
        return None
    result = _apply_operator(cx, node, operator, *aligned)
    flat_form = get_narrowest_form(cx.types[node])
    operands = aligned[:2]
    matrices = [x for x in operands if x.form is Form.MATRIX]
    if (
        flat_form in VECTORS
        and len(matrices) == 1
        and get_narrowest_form(matrices[0].type) is flat_form
        and all(x.form in (Form.SCALAR, Form.MATRIX, flat_form) for x in operands)
    ):
        a, b = (convert(x, flat_form) if x.form is Form.MATRIX else x for x in operands)
        return replace(result, flattened=_apply_operator(cx, node, operator, a, b, flat_form))
    return result


def _apply_operator(
    cx: Context, node: ir.Binary, operator: str, a: Code, b: Code, form: Form
) -> Code:
    """Return the elementwise `operator` of `node` on the aligned `a` and `b`, in `form`."""
    if operator in COMPARISONS:
        return _emit_parity_test(cx, node) or _emit_comparison(a, operator, b, form)
    if operator in ("&", "|"):
        precedence = BIT_AND if operator == "&" else BIT_OR
        return create_binary(to_logical(a), operator, to_logical(b), precedence, form, DType.BOOL)
    if DType.BOOL in a.dtype & b.dtype:
        a = to_arithmetic(a)
    if operator in ("+", "-"):
        return _emit_sum(a, operator, b, form)
    if operator == ".*":
        if DType.INT in a.dtype & b.dtype and _outgrows_double(cx, node):
            a = to_float(a)  # an int would keep digits that a double rounds off, or overflow
        return create_binary(a, "*", b, PRODUCT, form, get_result_dtype(a, b))
    if operator == ".^":
        return _emit_power(cx, node, to_arithmetic(a), to_arithmetic(b), form)
    if operator == ".\\" and not (a.is_pure or b.is_pure):
        raise Unsupported("Both operands of a left division have side effects.")
    a, b, divisor = (a, b, node.right) if operator == "./" else (b, a, node.left)
    is_nonzero = cx.prove(lambda x: not x.bounds.contains(0), divisor)
    is_nonzero = is_nonzero or (not (a.is_numpy or b.is_numpy) and _is_guarded(cx, divisor))
    return _emit_quotient(a, b, form, is_nonzero)


def _is_guarded(cx: Context, node: ir.Expression) -> bool:
    """Return whether `node` is a variable that the enclosing ``if`` excludes from being 0."""
    web = cx.unit.analysis.find_read(node) if isinstance(node, ir.Variable) else None
    if web is None or cx.lambda_parameters or not isinstance(cx.statement, ir.Assign):
        return False
    return is_guarded_nonzero(web, cx.statement, cx.unit.block)


def transpose(code: Code) -> Code:
    if code.form is Form.SCALAR:
        return code
    if code.form in VECTORS:
        form = Form.ROW if code.form is Form.COLUMN else Form.COLUMN
        return replace(
            code, form=form, matrix=None if code.display else code.matrix and transpose(code.matrix)
        )
    matrix = convert(code, Form.MATRIX)
    if matrix.transposed_text:
        return matrix.derive(matrix.transposed_text)
    return matrix.derive(f"{matrix.wrap()}.T")


def emit_unary(cx: Context, node: ir.Unary) -> Code:
    x, operator = cx.emit(node.operand), node.operator
    if not x.is_number:
        names = {"-": "uminus", "+": "uplus", "~": "not", "'": "ctranspose", ".'": "transpose"}
        return call_matlab(names[operator], cx.types[node], x)
    if operator == "~":
        symbol = x.operation and x.operation[1]
        if symbol in ("==", "!=") and x.text.count(f" {symbol} ") == 1:
            text = x.text.replace(f" {symbol} ", " != " if symbol == "==" else " == ")
            return replace(x, text=text, operation=None, flattened=None, matrix=None)
        if x.form is Form.SCALAR:
            return x.derive(f"not {x.wrap(NOT)}", dtype=DType.BOOL, precedence=NOT, is_numpy=False)
        if x.dtype == DType.BOOL and x.form is not Form.ANY:
            return x.derive(f"~{x.wrap(SIGN)}", precedence=SIGN, aliases=frozenset())
        return create_binary(x, "==", create_integer(0), COMPARISON, x.form, DType.BOOL)
    if operator == "+":
        return to_arithmetic(x)
    if operator == "-":
        x = to_arithmetic(x)
        text = f"-{x.wrap(POWER)}"
        return x.derive(text, precedence=SIGN, aliases=frozenset(), is_numpy=x.is_numpy)
    if operator == "'" and not x.type.is_real:
        x = x.derive(f"np.conj({x})", aliases=frozenset())
    return map_under_offset(x, transpose)


def _to_truth(code: Code, is_value: bool) -> Code:
    if code.form in VECTORS and code.type.bounds.low > 0 and not code.type.may_be_nan:
        length = Code(
            f"len({split_constant(code)[0]})", is_pure=code.is_pure
        )  # as in ``if find(x)``
        return create_binary(length, ">", create_integer(0), COMPARISON, Form.SCALAR, DType.BOOL)
    if code.form is not Form.SCALAR or not code.is_number:
        text = format_call(mark_matlab("is_true"), to_argument(code))
        return Code(text, Form.SCALAR, DType.BOOL, is_pure=code.is_pure)
    return to_logical(code) if is_value else code


def emit_short_circuit(cx: Context, node: ir.ShortCircuit, is_value: bool = True) -> Code:
    a, b = (
        emit_short_circuit(cx, x, is_value) if isinstance(x, ir.ShortCircuit) else cx.emit(x)
        for x in (node.left, node.right)
    )
    is_whole_test = any(
        getattr(x, "test", None) is node for x in getattr(cx.statement, "branches", [cx.statement])
    )
    is_lazy = a.form is Form.SCALAR and (b.form is Form.SCALAR or is_whole_test)
    if len(node.operator) == 1 and not is_lazy:
        binary = ir.Binary(node.offset, node.operator, node.left, node.right)
        return cx.emit_equivalent(binary, node)
    word, precedence = ("and", AND) if node.operator[0] == "&" else ("or", OR)
    a, b = _to_truth(a, is_value), _to_truth(b, is_value)
    match a.operation, b.operation:
        case (_, "<" | "<=", middle), (other, "<" | "<=", _) if (
            word == "and" and middle == other and other.isidentifier()
        ):
            return replace(
                a,
                text=a.text + b.text.removeprefix(other),
                operation=None,
                is_pure=a.is_pure and b.is_pure,
                is_numpy=False,
            )
    if precedence == OR:  # ``a and b or c`` is easier to read with parentheses
        a, b = (x.derive(x.wrap()) if x.precedence == AND else x for x in (a, b))
    return replace(create_binary(a, word, b, precedence, Form.SCALAR, DType.BOOL), is_numpy=False)


def _emit_text_test(cx: Context, node: ir.Expression) -> Code | None:
    """Return the condition ``a == b`` for two rows of characters, true if all of them match."""
    if not (isinstance(node, ir.Binary) and node.operator == "=="):
        return None
    a, b = cx.emit(node.left), cx.emit(node.right)
    if not all(x.form is Form.TEXT and x.type.element_count.low > 1 for x in (a, b)):
        return None
    return create_binary(a, "==", b, COMPARISON, Form.SCALAR, DType.BOOL)


def emit_condition(cx: Context, node: ir.Expression) -> Code:
    if text_test := _emit_text_test(cx, node):
        return text_test
    match node:
        case ir.Call(callee=ir.Builtin(name="find"), arguments=[operand]):
            if (mask := cx.emit(operand)).dtype == DType.BOOL and mask.form is not Form.SCALAR:
                return mask.derive(f"np.any({mask})", Form.SCALAR)
    is_compound = isinstance(node, ir.ShortCircuit)
    code = emit_short_circuit(cx, node, False) if is_compound else cx.emit(node)  # type: ignore[arg-type]
    if (
        code.dtype == DType.BOOL
        and code.form is not Form.SCALAR
        and cx.prove(lambda x: not x.may_be_empty, node)
    ):
        return code.derive(f"np.all({code})", Form.SCALAR)
    return _to_truth(code, False)
