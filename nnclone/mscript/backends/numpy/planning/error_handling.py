"""Decides whether a ``try`` statement takes the same path in NumPy as in MATLAB.

NumPy accepts some subscripts and operand sizes that MATLAB rejects, so an error may be lost.
"""

from collections.abc import Iterator

from ....analysis import ir
from ....analysis.type_table import TypeTable
from ....typesystem.bounds import Bounds
from ....typesystem.types import HANDLE, NETWORK, STRUCT, UNKNOWN, is_plain
from ..code import Unsupported
from ..context import CodeUnit, Program
from .control_flow import has_only_pure_calls

RETHROW_FUNCTIONS = ("rethrow", "throw")


def _list_actions(statements: list[ir.Statement]) -> list[ir.Statement]:
    return [x for x in statements if not isinstance(x, ir.Comment | ir.Section)]


def _always_raises(handler: list[ir.Statement]) -> bool:
    """Return whether `handler` ends the run, so that a successful script never enters it."""
    if any(isinstance(x, ir.Return | ir.Break | ir.Continue) for x in ir.walk(handler)):
        return False
    calls = (x.value for x in handler if isinstance(x, ir.Evaluate))
    return any(
        ir.get_builtin_name(x) in RETHROW_FUNCTIONS
        or (
            ir.get_builtin_name(x) == "error"
            and any(isinstance(text, ir.Text) and text.value for text in ir.walk(x))
        )
        for x in calls
    )


def _guards_only_plots(node: ir.Try) -> bool:
    """Return whether `node` only ignores the failure of a plot, typically one of an empty array."""
    match _list_actions(node.body), _list_actions(node.handler):
        case [ir.Evaluate(value=ir.Call(callee=ir.Builtin(name="plot" | "scatter")) as call)], []:
            subscripts = (x for x in ir.walk(call) if isinstance(x, ir.Subscript))
            return all(map(has_only_pure_calls, call.arguments)) and all(
                isinstance(x, ir.Colon) or (isinstance(x, ir.Number) and x.value >= 1)
                for subscript in subscripts
                for x in subscript.arguments
            )
    return False


def _is_checked_index(index: ir.Expression, extent: Bounds, types: TypeTable) -> bool:
    """Return whether `index` is valid for `extent`, or else raises IndexError in NumPy."""
    match index:
        case ir.Colon() | ir.End():
            return True
        case ir.Range(first=ir.Number(value=first), step=None, last=last) if first >= 1:
            base, offset = ir.split_offset(last)
            if isinstance(base, ir.End) and offset <= 0 and first.is_integer():
                return True
    value = types[index]
    is_axis_checked = value.is_scalar and extent.high > 1  # a slice is clipped instead
    is_positive = value.is_integer and value.bounds.low >= 1 and not value.may_be_nan
    return is_positive and (is_axis_checked or value.bounds.high <= extent.low)


def _has_checked_indices(node: ir.Subscript, types: TypeTable) -> bool:
    base = types[node.base]
    extents = [base.element_count] if len(node.arguments) == 1 else base.shape or ()
    return (
        base.classes.isdisjoint(HANDLE)
        and len(extents) == len(node.arguments)
        and all(_is_checked_index(*x, types) for x in zip(node.arguments, extents, strict=True))
    )


def _preserves_errors(node: ir.Node, program: Program) -> bool:
    """Return whether the port of the operation `node` raises exactly when MATLAB does.

    An operation on a value of unknown type becomes a call that applies MATLAB's rules.
    """
    types = program.types
    match node:
        case ir.Binary(left=left, right=right):
            a, b = types[left], types[right]
            if not (is_plain(a) and is_plain(b)):
                return UNKNOWN in (a, b)
            if node.operator in ("/", "\\", "^"):
                return b.is_scalar and (node.operator == "/" or a.is_scalar)
            return a.is_scalar or b.is_scalar
        case ir.Subscript(base=base):
            is_checked = types[base] == UNKNOWN or types[base].classes == NETWORK
            return is_checked or _has_checked_indices(node, program.exact_types)
        case ir.Field(base=base):
            is_struct = types[base].classes == STRUCT and types[base].is_scalar
            return types[base] == UNKNOWN or (is_struct and node.name in (types[base].fields or ()))
    return True


def _iterate_unsafe_nodes(
    statements: list[ir.Statement], unit: CodeUnit, program: Program, visited: set[CodeUnit]
) -> Iterator[ir.Node]:
    """Yield the nodes in `statements` and their callees whose failure the port may not repeat."""
    exception_names = {
        x.variable.name for x in ir.walk(statements) if isinstance(x, ir.Try) and x.variable
    }
    for node in ir.walk(statements):
        if isinstance(node, ir.Variable) and node.name in exception_names:
            continue
        if not _preserves_errors(node, program):
            yield node
        yield from (x for x in ir.get_targets(node) if isinstance(x, ir.Subscript))
        if isinstance(node, ir.Variable) and unit.analysis.may_be_unset(node):
            yield node
        if isinstance(callee := getattr(node, "callee", None), ir.UserFunction):
            target = program.units[callee.get_function()]
            # A failed call loses its updates of globals, and an unset result is None.
            outputs = (x for x in target.analysis.webs if x.is_output)
            if any(x.may_be_unset or x.name in target.analysis.parameters for x in outputs):
                yield node
            elif target not in visited:
                visited.add(target)
                yield from _iterate_unsafe_nodes(target.block.statements, target, program, visited)


def validate_try(node: ir.Try, unit: CodeUnit, program: Program) -> None:
    """Raise `Unsupported` if a successful run may depend on an error that the port loses."""
    if _always_raises(node.handler) or _guards_only_plots(node):
        return
    if any(_iterate_unsafe_nodes(node.body, unit, program, set())):
        raise Unsupported("try depends on which operations MATLAB rejects.")


def find_exception_uses(node: ir.Try, block: ir.Block) -> set[ir.Node]:
    """Return each ``ME.message`` and ``rethrow(ME)`` in the handler of `node`.

    Raise `Unsupported` if the exception has another use, or shares its name with a variable.
    """
    name = node.variable.name if node.variable else ""
    reads = {x for x in ir.walk(node.handler) if isinstance(x, ir.Variable) and x.name == name}
    uses: dict[ir.Node, ir.Node] = {}
    for x in ir.walk([x for x in ir.walk(node.handler) if isinstance(x, ir.Evaluate)]):
        match x:
            case ir.Field(base=base, name="message") if base in reads:
                uses[base] = x
            case ir.Call(arguments=[base]) if ir.get_builtin_name(x) in RETHROW_FUNCTIONS:
                uses |= {base: x} if base in reads else {}
    nodes = list(ir.walk(block.statements))
    is_shared = (
        any(
            name in map(ir.get_target_name, ir.get_targets(x))
            for x in nodes
            if not isinstance(x, ir.Try)
        )
        or name in block.scope.inherited
    )
    if reads and (is_shared or reads != uses.keys()):
        raise Unsupported("catch reads more of MATLAB's exception than its message.")
    return {*uses.values()}
