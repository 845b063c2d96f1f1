"""The arguments that solvers, ``arrayfun`` and ``cellfun`` pass to the function that they call."""

from collections.abc import Sequence

from ..typesystem import subscripts
from ..typesystem.bounds import ONE, Bounds, convert_to_size
from ..typesystem.types import CELL, DOUBLE, LOGICAL, REAL_SCALAR, SCALAR_SHAPE, Type, limit_nesting
from . import ir

MAP_FUNCTIONS = ("arrayfun", "cellfun")
# For each solver, the argument count beyond which it forwards arguments to its objective.
_SOLVERS = {
    "fminunc": 3,
    "fminsearch": 3,
    "fsolve": 3,
    "lsqnonlin": 5,
    "fmincon": 10,
    "fminbnd": 4,
    "fzero": 3,
    "ga": 11,
    "particleswarm": 5,
    **dict.fromkeys(("integral", "quad", "quadl", "ode23", "ode45"), 4),
}
_SCALAR_SOLVERS = ("fminbnd", "fzero", "integral", "quad", "quadl")


def get_callback(node: ir.Node) -> ir.Expression | None:
    """Return the argument that `node` calls and does not retain, if `node` is such a builtin."""
    is_caller = ir.get_builtin_name(node) in (*_SOLVERS, *MAP_FUNCTIONS)
    return node.arguments[0] if is_caller and isinstance(node, ir.Call) and node.arguments else None


def split_map_arguments(call: ir.Call) -> tuple[list[ir.Expression], bool] | None:
    """Return the arrays of `call`, an ``arrayfun`` or ``cellfun``, and whether it is uniform."""
    arrays, is_uniform = call.arguments[1:], True
    match arrays:
        case [*arrays, ir.Text(value=option), value] if option and "uniformoutput".startswith(
            option.lower()
        ):
            if ir.get_builtin_name(value) != "false" and getattr(value, "value", None) != 0:
                return None
            is_uniform = False
        case _:
            arrays = call.arguments[1:]
    return (
        None if not arrays or any(isinstance(x, ir.Text) for x in arrays) else (arrays, is_uniform)
    )


def infer_callback_arguments(call: ir.Call, types: Sequence[Type]) -> list[Type] | None:
    """Return the types that `call`, whose arguments have `types`, passes to its callback."""
    name, types = call.callee.name, [x.map_bounds(Bounds.drop_terms) for x in types]
    if name in MAP_FUNCTIONS:
        arrays = types[1 : 1 + len(split[0])] if (split := split_map_arguments(call)) else []
        if arrays and name == "cellfun" and all(x.classes == CELL for x in arrays):
            return list(map(subscripts.infer_content, arrays))
        is_numeric = name == "arrayfun" and all(x.classes <= DOUBLE | LOGICAL for x in arrays)
        return [x.with_shape(SCALAR_SHAPE) for x in arrays] if arrays and is_numeric else None
    if not 2 <= len(types) <= _SOLVERS[name] or types[1].classes != DOUBLE or not types[1].is_real:
        return None
    if name.startswith("ode"):  # the time and the state
        starts = (x for x in types[2:3] if x.classes == DOUBLE)
        states = [Type(DOUBLE, (x.element_count, ONE), x.is_real) for x in starts]
        return [REAL_SCALAR, *states] if states else None
    shape = SCALAR_SHAPE if name in _SCALAR_SOLVERS else types[1].shape
    if name in ("ga", "particleswarm"):
        shape = ONE, convert_to_size(types[1].bounds)
    return [Type(DOUBLE, shape, is_real=True)]


def infer_map_result(call: ir.Call, array: Type, result: Type) -> list[Type]:
    """Return the result types of `call`, which maps each element of `array` to `result`."""
    split = split_map_arguments(call)
    element = result.map_bounds(Bounds.drop_terms)
    if split and not split[1]:
        return [Type(CELL, array.shape, content=limit_nesting(element))]
    # The result for an empty array is a double.
    is_known = element.classes == DOUBLE or (element.classes == LOGICAL and not array.may_be_empty)
    return [element.with_shape(array.shape)] if split and is_known and element.is_scalar else []
