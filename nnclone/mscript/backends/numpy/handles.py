"""Function handles that have several results.

In a port, such a handle returns a tuple of all its results, however many the caller requests.
"""

from ...analysis import ir
from ...analysis.callbacks import MAP_FUNCTIONS
from ...typesystem.types import Type
from .planning.usage import find_parents


def count_results(handle: ir.Node | ir.Callee | None) -> int:
    """Return the number of results that `handle`, a lambda, handle or user function, can have."""
    match handle:
        case ir.Lambda(body=ir.Call(callee=ir.Builtin(name="deal"), arguments=arguments)):
            return len(arguments)
        case ir.Lambda(body=ir.Call(callee=callee)) | ir.FunctionHandle(callee=callee):
            return count_results(callee)
        case ir.UserFunction():
            return len(handle.get_function().outputs)
    return 1


def reads_result_count(handle: ir.Node | ir.Callee | None) -> bool:
    """Return whether `handle` calls a user function that reads ``nargout``."""
    callee = getattr(getattr(handle, "body", handle), "callee", handle)
    return (
        isinstance(callee, ir.UserFunction)
        and "nargout" in callee.get_function().implicit_parameters
    )


def get_target(handle_type: Type) -> ir.Lambda | ir.Callee | None:
    """Return the lambda or function that a handle of `handle_type` certainly refers to."""
    return getattr(handle_type.function, "function", handle_type.function)


def _is_single_call(node: ir.Node, parents: dict[ir.Node, ir.Node]) -> bool:
    """Return whether the handle `node` is only called, for one result."""
    call = parents[node]
    is_called = isinstance(call, ir.Subscript) and call.base is node
    is_mapped = ir.get_builtin_name(call) in MAP_FUNCTIONS
    return (is_called or is_mapped) and not isinstance(parents[call], ir.AssignResults | ir.Lambda)


def find_tuple_handles(block: ir.Block) -> set[ir.Node]:
    """Return the handles in `block` that return tuples, as a caller may request several results."""
    parents = find_parents(block.statements)
    handles: set[ir.Node] = {
        x for x in parents if isinstance(x, ir.Lambda | ir.FunctionHandle) and count_results(x) > 1
    }
    for node in [x for x in handles if isinstance(x, ir.Lambda)]:
        uses: list[ir.Node] = [node]
        match parents[node]:
            case ir.Assign(target=ir.Variable(name=name) as target) if (
                name not in block.scope.outputs
            ):
                uses = [x for x in parents if isinstance(x, ir.Variable) and x.name == name]
                uses.remove(target)
        if all(_is_single_call(x, parents) for x in uses):
            handles.remove(node)
    return handles
