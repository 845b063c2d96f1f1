"""Analysis of variable usage, which selects among equally correct representations."""

from collections import Counter

from ....analysis import ir
from ....analysis.type_table import TypeTable
from ....typesystem.bounds import MAX_SIZE, Bounds
from ....typesystem.types import (
    DOUBLE,
    MATRIX_SHAPE,
    NETWORK,
    NULL,
    REAL_SCALAR,
    STRUCT,
    TEXT,
    UNKNOWN,
    Type,
    create_count_type,
    is_vector_or_empty,
)
from ..context import CodeUnit
from ..literals import is_null_literal
from .webs import Web

_SIZED_CONSTRUCTORS = ("zeros", "ones", "rand", "randn", "eye", "randperm", "rands")
_MEASURES = ("size", "length", "numel", "isempty")
_TEXT_CONSUMERS = ("fopen", "load", "xlsread", "imread", "csvread", "importdata", "readmatrix")
_ERROR_MEASURES = ("mse", "sse", "mae", "sae", "sumsqr", "sumabs")
_MATRIX_CONSUMERS = ("display", "disp", "mat2str")


def find_parents(statements: list[ir.Statement]) -> dict[ir.Node, ir.Node]:
    """Return a mapping from each expression in `statements` to its parent node."""
    parents = {}
    for node in ir.walk(statements):
        pending = [] if isinstance(node, ir.End) else list(vars(node).values())
        while pending:
            if isinstance(item := pending.pop(), list):
                pending += item
            elif isinstance(item, ir.Node):
                parents[item] = node
    return parents


def _is_index(node: ir.Node, parents: dict[ir.Node, ir.Node]) -> bool:
    """Return whether `node` is a term of a subscript, or of the first value of a loop."""
    parent = parents.get(node)
    if isinstance(parent, ir.Range) and node is parent.first:
        return _is_index(parent, parents) or isinstance(parents.get(parent), ir.For)
    if isinstance(parent, ir.Binary) and parent.operator in "+-":
        return _is_index(parent, parents)
    return isinstance(parent, ir.Subscript) and node is not parent.base


def _is_toolbox_call(node: ir.Node | None, types: TypeTable) -> bool:
    if isinstance(node, ir.Subscript):
        return types[node.base].classes == NETWORK
    return (
        isinstance(node, ir.Call)
        and isinstance(node.callee, ir.Builtin)
        and node.callee.signature.traits.is_toolbox
    )


def _takes_matrix(node: ir.Node, parents: dict[ir.Node, ir.Node], types: TypeTable) -> bool:
    """Return whether the code that uses `node` is no shorter for a 1-D array than for a matrix."""
    parent = parents.get(node)
    if isinstance(parent, ir.Unary) and "'" in parent.operator:
        return types[parent].shape_class != "row" and _takes_matrix(parent, parents, types)
    if isinstance(parent, ir.Assign):
        return (
            not isinstance(parent.target, ir.Variable)
            and not isinstance(parent.target, ir.Subscript)
            or getattr(parent.target, "has_braces", False)
        )
    is_library_call = parent is not None and ir.get_builtin_name(parent) in _MATRIX_CONSUMERS
    return (
        (_is_toolbox_call(parent, types) and ir.get_builtin_name(parent or node) != "vec2ind")
        or is_library_call
        or isinstance(parent, ir.Evaluate | ir.CellLiteral)
    )


def _uses_unit_axis(
    node: ir.Variable, is_parameter: bool, parents: dict[ir.Node, ir.Node], types: TypeTable
) -> bool:
    """Return whether the vector `node` is measured or traversed along its axis of size 1.

    For a parameter, measuring either axis counts. Such code is written for any matrix,
    and a 1-D array would specialize it.
    """
    axes = {"row": 0, "column": 1}
    if (axis := axes.get(types[node].shape_class)) is None:
        return False
    match parent := parents.get(node):
        case ir.Subscript(arguments=[_, _] as indices) if node is parent.base:
            return isinstance(indices[axis], ir.Variable)
        case ir.Call(callee=ir.Builtin(name="size"), arguments=[_, ir.Number(value=dimension)]):
            return dimension == axis + 1 or is_parameter
        case ir.Call(callee=ir.Builtin(name="size")):
            targets = getattr(parents.get(parent), "targets", ())
            return len(targets) == 2 and targets[axis] is not None
    return False


def _is_shape(web: Web, parents: dict[ir.Node, ir.Node]) -> bool:
    """Return whether `web` is only assigned ``size(x)``, and read as ``s(2)`` or by ``reshape``."""

    def accepts_tuple(node: ir.Variable) -> bool:
        match parents.get(node):
            case ir.Subscript(arguments=[ir.Number()]):
                return True
            case ir.Call(callee=ir.Builtin(name="reshape"), arguments=[_, shape]):
                return node is shape
        return False

    sources = {ir.get_builtin_name(getattr(x, "value", x)) for x in web.definitions}
    is_local = not (web.mutations or web.is_parameter or web.is_output)
    return is_local and sources == {"size"} and all(map(accepts_tuple, web.reads))


def _is_struct_array(web: Web, types: TypeTable) -> bool:
    """Return whether `web` is always a vector of structs or ``[]``, and is subscripted."""
    changed = [target for _, target in web.mutations]
    assigned = [
        x for s in web.definitions for x in ir.get_targets(s) if ir.get_target_name(x) == web.name
    ]
    has_other_source = web.is_parameter or len(assigned) < len(web.definitions)
    values = [types[x] for x in web.reads if has_other_source]
    values += [types.targets.get(x, UNKNOWN) for x in (*changed, *assigned)]
    is_subscripted = any(
        isinstance(x, ir.Subscript) and x.base is ir.get_root(target)
        for target in changed
        for x in ir.walk(target)
    )
    return (
        (is_subscripted or web.is_subscripted)
        and any(x.classes == STRUCT and not x.is_scalar for x in values)
        and all(x == NULL or (x.classes == STRUCT and is_vector_or_empty(x)) for x in values)
    )


def _is_recursive_call(node: ir.Node, unit: CodeUnit) -> bool:
    callee = getattr(node, "callee", None)
    return isinstance(callee, ir.UserFunction) and callee.get_function() is unit.function


def _is_recurrence(statement: ir.Statement, unit: CodeUnit) -> bool:
    """Return whether `statement` adds two reassigned variables, as in the Fibonacci recurrence."""
    match statement:
        case ir.Assign(
            value=ir.Binary(operator="+", left=ir.Variable() as a, right=ir.Variable() as b)
        ):
            webs = map(unit.analysis.find_read, (a, b))
            return all(x and sum(isinstance(s, ir.Assign) for s in x.definitions) > 1 for x in webs)
    return False


def _is_measured_difference(web: Web, users: list[ir.Node | None]) -> bool:
    """Return whether `web` is a computed error that one of `users` passes to an error measure.

    An example is ``e`` in ``e = t - y; sse(e)``, whose orientation does not matter.
    """
    is_computed = all(isinstance(getattr(x, "value", None), ir.Binary) for x in web.definitions)
    return is_computed and any(x and ir.get_builtin_name(x) in _ERROR_MEASURES for x in users)


def apply_usage(unit: CodeUnit, types: TypeTable) -> None:
    """Set the preferences of each web of `unit`."""
    parents = find_parents(unit.block.statements)
    for web in unit.analysis.webs:
        users = [parents.get(x) for x in web.reads]
        web.starts_empty = bool(web.resets) or any(
            is_null_literal(getattr(x, "value", None)) for x in web.definitions
        )
        web.is_subscripted = any(isinstance(x, ir.Subscript) and x.base in web.reads for x in users)
        web.is_shape = _is_shape(web, parents)
        web.is_struct_array = _is_struct_array(web, types)
        web.keeps_matrix = not web.starts_empty and any(
            _uses_unit_axis(x, web.is_parameter, parents, types) for x in web.reads
        )
        web.prefers_vector = (
            bool(web.mutations)
            or web.is_output
            or not all(_takes_matrix(x, parents, types) for x in web.reads)
            or _is_measured_difference(web, users)
        )
        web.is_signal = (
            not web.mutations
            and any(
                _is_toolbox_call(x, types) or (x and ir.get_builtin_name(x) == "cell2mat")
                for x in users
            )
            and not any(isinstance(x, ir.Text) for x in ir.walk(web.definitions))
        )
        web.is_compounded = any(_is_recurrence(x, unit) for x in web.definitions) or any(
            isinstance(product, ir.Binary)
            and product.operator.strip(".") in "*^"
            and any(x in web.reads or _is_recursive_call(x, unit) for x in ir.walk(product))
            for statement in web.definitions
            if isinstance(statement, ir.Assign) and len(web.definitions) > 1
            for product in ir.walk(statement.value)
        )


def _classify_use(node: ir.Node, parents: dict[ir.Node, ir.Node]) -> str:
    parent = parents.get(node)
    name = parent and ir.get_builtin_name(parent)
    if isinstance(parent, ir.Binary) and parent.operator == "*" and _is_index(parent, parents):
        return "count"  # a stride, such as the size of a batch
    if isinstance(parent, ir.Range) or name in _SIZED_CONSTRUCTORS:
        is_limit = not isinstance(parent, ir.Range) or (
            node is parent.last and not parent.step and getattr(parent.first, "value", 0) == 1
        )
        return "count" if is_limit else "scalar"
    if isinstance(parent, ir.Subscript | ir.Field) and node is parent.base:
        if (
            isinstance(parent, ir.Field)
            or parent.has_braces
            or isinstance(parents.get(parent), ir.Field)
        ):
            return "other"
        is_sliced = any(isinstance(x, ir.Colon | ir.Range | ir.End) for x in parent.arguments)
        return "array" if is_sliced else "subscripted"  # a function handle looks the same
    if name in _TEXT_CONSUMERS and node is parent.arguments[0]:  # type: ignore[union-attr]
        return "text"
    if isinstance(parent, ir.Binary):
        is_divisor = parent.operator in ("/", "^") and node is parent.right
        return "scalar" if is_divisor else "array" if parent.operator[0] == "." else "number"
    if name in _MEASURES:
        return "subscripted"
    return "array" if isinstance(parent, ir.Unary) and "'" in parent.operator else "unknown"


def guess_parameter_types(function: ir.Function) -> dict[str, Type]:
    """Return the types that the uses of a main function's parameters suggest.

    The port converts each argument at entry, which raises if it is of another kind.
    """
    parents, seeds = find_parents(function.block.statements), {}
    for name in function.parameters:
        reads = (x for x in parents if isinstance(x, ir.Variable) and x.name == name)
        uses = Counter(_classify_use(x, parents) for x in reads)
        is_array = uses["array"] or (uses["subscripted"] and uses["number"])
        if uses["other"] or (uses["subscripted"] and not is_array):
            seeds[name] = UNKNOWN
        elif uses["text"]:
            seeds[name] = TEXT
        elif not is_array and uses["count"]:
            seeds[name] = create_count_type(Bounds(1.0, MAX_SIZE**0.5))
        elif not is_array and (uses["scalar"] or (uses["number"] and not function.outputs)):
            seeds[name] = REAL_SCALAR
        else:
            seeds[name] = (
                Type(DOUBLE, MATRIX_SHAPE, is_real=True) if is_array or uses["number"] else UNKNOWN
            )
    return seeds
