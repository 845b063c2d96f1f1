"""MATLAB's operators on plain values, with its rules for classes and implicit expansion."""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..errors import MatlabError
from .values import (
    DOUBLE,
    MAX_ELEMENTS,
    OBJECTS,
    AnyArray,
    MatlabObject,
    Value,
    as_array,
    cast,
    create_cell_array,
    create_string_array,
    describe_value,
    drop_zero_imaginary,
    format_size,
    get_class,
    get_elements,
    get_shape,
    is_cell,
    is_string,
    normalize_value,
    to_doubles,
    to_numeric,
    to_texts,
    validate_shape,
)

Operator = Callable[[Value, Value], Value]
SINGLE = np.dtype(np.float32)
EPSILON = math.ulp(1.0)


def align_dimensions(a: AnyArray, b: AnyArray) -> tuple[AnyArray, AnyArray]:
    """Return `a` and `b` with equal ranks, so that NumPy broadcasts them as MATLAB does."""
    if a.shape == b.shape:
        return a, b
    x = a.reshape(a.shape + (1,) * (b.ndim - a.ndim))
    y = b.reshape(b.shape + (1,) * (a.ndim - b.ndim))
    if any(len({1, x.shape[k], y.shape[k]}) > 2 for k in range(x.ndim)):
        raise MatlabError(
            "Arrays have incompatible sizes for this operation: "
            f"{format_size(a)} and {format_size(b)}.",
            "MATLAB:sizeDimensionsMustMatch",
        )
    if a.size > 1 < b.size:
        validate_shape(np.broadcast_shapes(x.shape, y.shape))
    return x, y


def get_result_dtype(a: AnyArray, b: AnyArray) -> np.dtype[Any]:
    """Return the real dtype of arithmetic on `a` and `b`: integer, else single, else double."""
    integers = {x.dtype for x in (a, b) if x.dtype.kind in "iu"}
    if len(integers) > 1:
        raise MatlabError(
            "Integers can only be combined with integers of the same class, or doubles; "
            f"these are {get_class(a)} and {get_class(b)}.",
            "MATLAB:mixedClasses",
        )
    if integers:
        return integers.pop()
    return SINGLE if a.dtype.char in "fF" or b.dtype.char in "fF" else DOUBLE


def _compute_arithmetic(function: Callable[..., AnyArray], a: AnyArray, b: AnyArray) -> Value:
    if function is np.multiply and a.shape == b.shape == (1, 1) and a.dtype == b.dtype == complex:
        # The ufunc uses FMA, so it rounds unlike the scalar product in a port.
        return normalize_value(drop_zero_imaginary(np.array([[a.item() * b.item()]])))
    dtype = get_result_dtype(a, b)
    # Extended precision holds every 64-bit integer exactly.
    working_dtype = dtype if dtype.kind == "f" else np.longdouble if dtype.itemsize == 8 else DOUBLE
    return normalize_value(
        cast(drop_zero_imaginary(function(cast(a, working_dtype), cast(b, working_dtype))), dtype)
    )


def _to_operands(a: Value, b: Value) -> tuple[AnyArray, AnyArray]:
    return to_numeric(a, "The left operand"), to_numeric(b, "The right operand")


def _find_overload(name: str, *operands: Value) -> Callable[..., Value] | None:
    """Return the first overload of the operator `name` among `operands`, or None."""
    for x in operands:
        if isinstance(x, MatlabObject) and (method := x.find_method(name)):
            return partial(method, nargout=1)
    return None


def _has_compatible_broadcast(a: AnyArray, b: AnyArray) -> bool:
    """Return whether NumPy expands `a` and `b` as MATLAB does, to the shape of one of them."""
    if a.shape == b.shape:
        return True
    larger, smaller = (a.shape, b.shape) if a.size > b.size else (b.shape, a.shape)
    return len(larger) == 2 and smaller in ((larger[0], 1), (1, larger[1]))


def _create_arithmetic(name: str, function: np.ufunc, scalar_operator: Operator) -> Operator:
    def operate(a: Value, b: Value) -> Value:
        if type(a) is np.ndarray:
            if a.dtype is DOUBLE and (
                type(b) is float
                or (type(b) is np.ndarray and b.dtype is DOUBLE and _has_compatible_broadcast(a, b))
            ):
                return function(a, b)
        elif type(a) is float:
            if type(b) is float:
                return scalar_operator(a, b)
            if type(b) is np.ndarray and b.dtype is DOUBLE:
                return function(a, b)
        elif type(a) is str and type(b) is str and len(b) == 1 < len(a):  # as in line - '0'
            return function(to_numeric(a), float(ord(b)))
        if function is np.add and (is_string(a) or is_string(b)):
            return np.add(*align_dimensions(to_strings(a), to_strings(b)))
        if overload := _find_overload(name, a, b):
            return overload(a, b)
        return _compute_arithmetic(function, *align_dimensions(*_to_operands(a, b)))

    return operate


plus = _create_arithmetic("plus", np.add, operator.add)
minus = _create_arithmetic("minus", np.subtract, operator.sub)
times = _create_arithmetic("times", np.multiply, operator.mul)
rdivide = _create_arithmetic(
    "rdivide", np.divide, lambda a, b: a / b if b else float(np.divide(a, b))
)


def to_strings(x: Value) -> AnyArray:
    """Convert `x`, an operand of a string operation, to a string array."""
    if is_string(x):
        return x
    if hasattr(x, "get_labels"):  # categories and dates
        return x.get_labels()
    if is_cell(x) or get_class(x) == "char":
        return create_string_array(to_texts(x), x.shape if is_cell(x) else (-1, 1))
    return create_string_array([_format_number(v) for v in get_elements(x)], as_array(x).shape)


def _format_number(x: Value) -> str:
    if type(x) is bool:
        return str(x).lower()
    number = to_numeric(x).item()
    if isinstance(number, complex):
        return f"{number.real:.5g}{number.imag:+.5g}i"
    if not math.isfinite(number):
        return str(number).replace("inf", "Inf").replace("nan", "NaN")
    digits = 15 if number == int(number) else max(math.floor(math.log10(abs(number))), 0) + 5
    return f"{number + 0:.{min(digits, 16)}g}"


def ldivide(a: Value, b: Value) -> Value:
    return rdivide(b, a)


def _compute_power(a: AnyArray, b: AnyArray) -> AnyArray:
    if a.dtype.kind == b.dtype.kind == "f":
        fractional = (b != np.floor(b)) & ~np.isnan(b)
        if fractional.any() and (is_complex := fractional & (a < 0)).any():
            return np.where(is_complex, np.power(a + 0j, b), np.power(a, b))
    return np.power(a, b)


def power(a: Value, b: Value) -> Value:
    if type(a) is not np.ndarray and (overload := _find_overload("power", a, b)):
        return overload(a, b)
    if type(b) is float and type(a) is np.ndarray and a.dtype is DOUBLE and b.is_integer():
        return a**b
    return _compute_arithmetic(_compute_power, *align_dimensions(*_to_operands(a, b)))


def uminus(a: Value) -> Value:
    if type(a) is float or (type(a) is np.ndarray and a.dtype.kind in "fc"):
        return -a
    overload = _find_overload("uminus", a)
    return overload(a) if overload else times(a, -1.0)


def uplus(a: Value) -> Value:
    return normalize_value(to_numeric(a, "The operand"))


def _multiply_matrices(a: AnyArray, b: AnyArray) -> AnyArray:
    left, right = a.shape, b.shape
    if len(left) + len(right) > 4 or left[1] != right[0]:
        raise MatlabError(
            "Incorrect dimensions for matrix multiplication: "
            f"{format_size(a)} times {format_size(b)}. "
            "To multiply element by element, use '.*'.",
            "MATLAB:innerdim",
        )
    if left[0] * right[1] > MAX_ELEMENTS:
        validate_shape((left[0], right[1]))
    return a.dot(b)


def mtimes(a: Value, b: Value) -> Value:
    if (isinstance(a, MatlabObject) or isinstance(b, MatlabObject)) and (
        overload := _find_overload("mtimes", a, b)
    ):
        return overload(a, b)
    if type(a) is float or type(b) is float:
        return times(a, b)
    if type(a) is np.ndarray is type(b) and a.dtype is DOUBLE is b.dtype:
        product = _multiply_matrices(a, b)
        return product.item() if product.size == 1 else product
    if _find_overload("times", a, b) and (1, 1) in (get_shape(a), get_shape(b)):
        return times(a, b)
    x, y = _to_operands(a, b)
    if x.size == 1 or y.size == 1:
        return times(a, b)
    if get_result_dtype(x, y).kind != "f":
        raise MatlabError("'*' of integer arrays needs one to be a scalar. Convert with double().")
    return _compute_arithmetic(_multiply_matrices, x, y)


def _solve_linear_system(a: AnyArray, b: AnyArray) -> AnyArray:
    from .warnings import warn

    if a.shape[0] == a.shape[1]:
        try:
            return np.linalg.solve(a, b)
        except np.linalg.LinAlgError:
            warn("Matrix is singular to working precision.", "MATLAB:singularMatrix")
            return np.full(b.shape, np.inf, a.dtype)
    from scipy.linalg import qr, solve_triangular

    # Pivoted QR gives MATLAB's basic solution, with as many nonzeros as the rank.
    x = np.zeros((a.shape[1], b.shape[1]), np.result_type(a, b))
    if not a.size or not np.isfinite(a).all():
        return x + (np.nan if a.size else 0)
    q, r, order = qr(a, mode="economic", pivoting=True)
    pivots = np.abs(r.diagonal())
    rank = int((pivots > max(a.shape) * np.finfo(a.dtype).eps * pivots[0]).sum())
    if rank < min(a.shape):
        warn(f"Rank deficient, rank = {rank}.", "MATLAB:rankDeficientMatrix")
    right = q[:, :rank].conj().T @ b
    x[order[:rank]] = solve_triangular(r[:rank, :rank], right, check_finite=False)
    return x


def _validate_division(a: AnyArray, b: AnyArray, axis: int, symbol: str) -> None:
    if a.ndim > 2 or b.ndim > 2 or a.shape[axis] != b.shape[axis]:
        raise MatlabError(
            f"Matrix dimensions must agree: {format_size(a)} {symbol} {format_size(b)}. "
            f"To divide element by element, use '.{symbol}'.",
            "MATLAB:dimagree",
        )


def mldivide(a: Value, b: Value) -> Value:
    x, y = _to_operands(a, b)
    if x.size == 1:
        return rdivide(b, a)
    _validate_division(x, y, 0, "\\")
    return _compute_arithmetic(_solve_linear_system, x, y)


def mrdivide(a: Value, b: Value) -> Value:
    if type(a) is float is type(b) and b:
        return a / b
    if overload := _find_overload("mrdivide", a, b):
        return overload(a, b)
    if type(b) is float or get_shape(b) == (1, 1):
        return rdivide(a, b)
    x, y = _to_operands(a, b)
    _validate_division(x, y, 1, "/")
    return transpose(_compute_arithmetic(_solve_linear_system, y.T, x.T))


def _compute_matrix_power(a: AnyArray, b: AnyArray) -> AnyArray:
    if b.size == 1 and not b.item().imag and float(b.item().real).is_integer():
        exponent = int(b.item().real)
        base = a if exponent >= 0 else _solve_linear_system(a, np.eye(len(a), dtype=a.dtype))
        return np.linalg.matrix_power(base, abs(exponent))
    eigenvalues, vectors = np.linalg.eig(a if b.size == 1 else b)
    powers = (
        _compute_power(eigenvalues, b.ravel())
        if b.size == 1
        else _compute_power(a.ravel(), eigenvalues)
    )
    return (vectors * powers) @ np.linalg.inv(vectors)


def mpower(a: Value, b: Value) -> Value:
    if overload := _find_overload("mpower", a, b):
        return overload(a, b)
    x, y = _to_operands(a, b)
    if x.size == 1 == y.size:
        return power(a, b)
    square = x if y.size == 1 else y
    if 1 not in (x.size, y.size) or square.shape != (len(square),) * 2:
        raise MatlabError(
            f"'^' needs a square matrix and a scalar, not {format_size(x)} and {format_size(y)}. "
            "To raise each element to a power, use '.^'.",
            "MATLAB:mpower:notScalarAndSquareMatrix",
        )
    return _compute_arithmetic(_compute_matrix_power, x, y)


def _is_object_array(x: Value) -> bool:
    return type(x) is np.ndarray and x.dtype == OBJECTS


def _create_comparison(name: str, function: np.ufunc, scalar_operator: Operator) -> Operator:
    is_ordering = function not in (np.equal, np.not_equal)

    def compare(a: Value, b: Value) -> Value:
        if type(b) is float:
            if type(a) is float:
                return scalar_operator(a, b)
            if type(a) is np.ndarray and (a.dtype is DOUBLE or a.dtype.kind in "iu"):
                return function(a, b) if a.size != 1 else scalar_operator(a.item(), b)
        if overload := _find_overload(name, a, b):
            return overload(a, b)
        if is_string(a) or is_string(b):
            return normalize_value(function(*align_dimensions(to_strings(a), to_strings(b))))
        if not is_ordering and (_is_object_array(a) or _is_object_array(b)):
            cells = (create_cell_array(get_elements(x), get_shape(x)) for x in (a, b))
            return normalize_value(function(*align_dimensions(*cells)))
        if not is_ordering and (isinstance(a, MatlabObject) or isinstance(b, MatlabObject)):
            return (a == b) == (function is np.equal)
        x, y = align_dimensions(*_to_operands(a, b))
        if x.dtype != y.dtype and SINGLE in (x.dtype, y.dtype) and DOUBLE in (x.dtype, y.dtype):
            x, y = cast(x, SINGLE), cast(y, SINGLE)
        return normalize_value(function(x.real, y.real) if is_ordering else function(x, y))

    return compare


eq = _create_comparison("eq", np.equal, operator.eq)
ne = _create_comparison("ne", np.not_equal, operator.ne)
lt = _create_comparison("lt", np.less, operator.lt)
le = _create_comparison("le", np.less_equal, operator.le)
gt = _create_comparison("gt", np.greater, operator.gt)
ge = _create_comparison("ge", np.greater_equal, operator.ge)


def to_logical(x: Value) -> AnyArray:
    return cast(as_array(x), bool)


def and_(a: Value, b: Value) -> Value:
    return normalize_value(np.logical_and(*align_dimensions(to_logical(a), to_logical(b))))


def or_(a: Value, b: Value) -> Value:
    return normalize_value(np.logical_or(*align_dimensions(to_logical(a), to_logical(b))))


def not_(a: Value) -> Value:
    return normalize_value(~to_logical(a))


def transpose(a: Value) -> Value:
    if type(a) is float:
        return a
    if overload := _find_overload("transpose", a):
        return overload(a)
    array = as_array(a)
    if array.ndim > 2:
        raise MatlabError(f"A {describe_value(a)} cannot be transposed. Use permute.")
    return normalize_value(array.T)


def ctranspose(a: Value) -> Value:
    if type(a) is np.ndarray and a.dtype is DOUBLE and a.ndim == 2:
        return a.T
    return transpose(a.conj() if type(a) is np.ndarray and a.dtype.kind == "c" else a)


def count_range_elements(first: float, step: float, last: float) -> float:
    """Return the length of ``first:step:last``, with a tolerance for rounding in the last step."""
    steps = (last - first) / step if step else -1.0
    if not math.isfinite(steps):
        return math.inf if steps > 0 else 0
    tolerance = 2 * EPSILON * max(abs(first), abs(last))
    nearest = round(steps)
    hits_last = abs(first + nearest * step - last) <= tolerance
    return max((nearest if hits_last else math.floor(steps)) + 1, 0)


def colon(first: Value, second: Value, third: Value = None) -> Value:
    limits = (first, 1.0, second) if third is None else (first, second, third)
    if not type(first) is type(second) is type(limits[2]) is float:
        return _create_typed_range(limits)
    start, step, last = limits
    if math.isnan(start) or math.isnan(step) or math.isnan(last):
        return math.nan
    (count,) = validate_shape([count_range_elements(start, step, last)])  # type: ignore[list-item]
    if count == 1:
        return start
    return compute_range(start, step, last, count, np.arange(count)).reshape(1, -1)


def compute_range(
    first: float, step: float, last: float, count: int, indices: AnyArray
) -> AnyArray:
    """Return the elements at the zero-based `indices` of ``first:step:last``, of length `count`."""
    values = first + indices * step
    if count < 2 or (first.is_integer() and step.is_integer()):
        return values
    # MATLAB fills the second half from the far end, so that the range is symmetric.
    end = first + (count - 1) * step
    if abs(end - last) <= 2 * EPSILON * max(abs(first), abs(last)):
        end = last
    remaining = (count - 1.0) - indices
    values = np.where(remaining < indices, end - remaining * step, values)
    values[remaining == indices] = (first + end) / 2
    return values


def _create_typed_range(limits: tuple[Value, ...]) -> Value:
    if overload := _find_overload("colon", *limits):
        return overload(*limits)
    a, step, b = (to_numeric(x, "A limit of ':'") for x in limits)
    text = get_class(limits[0]) == get_class(limits[2]) == "char"
    dtype = "U1" if text else get_result_dtype(np.empty(0, get_result_dtype(a, b)), step)
    if not (a.size and step.size and b.size):
        return np.empty((1, 0), dtype)
    return normalize_value(
        cast(as_array(colon(*(to_doubles(x).item(0).real for x in (a, step, b)))), dtype)
    )
