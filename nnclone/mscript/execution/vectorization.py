"""Evaluates a scalar anonymous function for whole arrays at once, for ``arrayfun``.

Each result is bit-identical to that of a scalar call, so functions such as ``exp`` are mapped over
the elements and do not use NumPy's SIMD versions.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import itemgetter
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ..analysis import ir
from ..boxed.calls import get_captures
from ..semantics.registry import load_implementation
from ..semantics.values import DOUBLE, AnyArray, Handle, Value
from ..typesystem.operators import COMPARISONS

type Formula = Callable[[Mapping[str, AnyArray]], AnyArray]  # of 1-D variables, by name

MIN_ELEMENT_COUNT = 4
_BINARY_UFUNCS: dict[str, Any] = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, ".*": np.multiply},
    **{"/": np.divide, "./": np.divide, "==": np.equal, "~=": np.not_equal},
    **{"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal},
    **{"max": np.fmax, "min": np.fmin},
}
_formulas: WeakKeyDictionary[ir.Lambda, Formula | None] = WeakKeyDictionary()


def _map_elements(function: Callable[..., Any], *operands: AnyArray) -> AnyArray:
    arrays = np.broadcast_arrays(*operands) if len(operands) > 1 else operands
    results = list(map(function, *(x.tolist() for x in arrays), strict=True))
    return np.fromiter(results, type(results[0]), len(results))


def _apply(function: Callable[..., AnyArray], *operands: Formula) -> Formula:
    """Return a formula that applies `function` to `operands`, after converting them to double."""
    if len(operands) == 1:
        (only,) = operands
        return lambda variables: function(only(variables).astype(DOUBLE, copy=False))
    left, right = operands
    return lambda variables: function(
        left(variables).astype(DOUBLE, copy=False), right(variables).astype(DOUBLE, copy=False)
    )


def _compile_formula(node: ir.Expression) -> Formula:
    """Compile `node` to a formula. Raise ValueError unless it is a function of real scalars."""
    match node:
        case ir.Variable(name=name):
            return itemgetter(name)
        case ir.Number(is_imaginary=False):
            number = np.array([node.value])
            return lambda _: number
        case ir.Binary(operator=symbol) if symbol in _BINARY_UFUNCS:
            return _apply(_BINARY_UFUNCS[symbol], *map(_compile_formula, (node.left, node.right)))
        case ir.Binary(operator="^" | ".^", right=ir.Number(value=2, is_imaginary=False)):
            return _apply(np.square, _compile_formula(node.left))
        case ir.Binary(operator="^" | ".^", right=ir.Number(is_imaginary=False)):
            operands = map(_compile_formula, (node.left, node.right))
            return _apply(partial(_map_elements, math.pow), *operands)
        case ir.Unary(operator="-"):
            return _apply(np.negative, _compile_formula(node.operand))
        case ir.Call(callee=ir.Builtin(name=name), arguments=[_] | [_, _]) if not any(
            map(_may_be_logical, node.arguments)
        ):
            operands = map(_compile_formula, node.arguments)
            if name in _BINARY_UFUNCS and len(node.arguments) == 2:
                return _apply(_BINARY_UFUNCS[name], *operands)
            if function := getattr(load_implementation(name), "scalar", None):
                return _apply(partial(_map_elements, function), *operands)
    raise ValueError("The expression is not a function of real scalars.")


def _may_be_logical(node: ir.Expression) -> bool:
    """Return whether `node` is a comparison or predicate, whose logical class may propagate."""
    is_comparison = isinstance(node, ir.Binary) and node.operator in COMPARISONS
    return is_comparison or (ir.get_builtin_name(node) or "").startswith("is")


def _find_formula(function: ir.Lambda) -> Formula | None:
    if function not in _formulas:
        try:
            _formulas[function] = _compile_formula(function.body)
        except ValueError:
            _formulas[function] = None
    return _formulas[function]


def apply_vectorized(function: Value, arrays: Sequence[Value]) -> AnyArray | None:
    """Return ``arrayfun(function, *arrays)``, or None if `function` needs a call per element."""
    definition = function.definition if isinstance(function, Handle) else None
    callee = definition and definition.callee
    if not (
        isinstance(callee, ir.Lambda)
        and (formula := _find_formula(callee))
        and 0 < len(arrays) == len(callee.parameters)
        and "varargin" not in callee.parameters
        and all(type(x) is np.ndarray and x.dtype is DOUBLE for x in arrays)
        and all(x.shape == arrays[0].shape for x in arrays)
        and arrays[0].size >= MIN_ELEMENT_COUNT
    ):
        return None
    captures = get_captures(function) if function.captures else {}
    variables = {name: np.array([x]) for name, x in captures.items() if type(x) is float}
    variables.update(zip(callee.parameters, (x.ravel("F") for x in arrays), strict=True))
    try:
        result = formula(variables)
    except ValueError, ArithmeticError, TypeError, KeyError:
        return None  # a complex result, as of sqrt(-1), or a capture that is not a number
    if result.size != arrays[0].size or result.dtype.kind not in "fb":
        return None
    return result.reshape(arrays[0].shape, order="F")
