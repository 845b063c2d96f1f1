"""Static cost estimates, in seconds, that determine which loops are compiled.

They use no clock. Compiled code may round a matrix product differently from NumPy, so a seeded
script is reproducible only if it switches to compiled code at the same iteration in every run.
"""

from contextlib import suppress

from ...analysis import ir
from ...errors import ScriptError
from ...semantics.session import get_session

NODE = 2e-7  # Python's overhead for a variable, a number or an operator
CONTAINER_NODE = 8e-7  # for a builtin, a range, a concatenation, a field or a cell
USER_CALL = 1e-5
LOAD_COMPILER = 0.1
COMPILE_LOOP, COMPILE_NODE = 0.01, 3e-4
ACTIVATION = 6e-5  # entering and leaving compiled code
CALLBACK = 1e-5  # from compiled code to Python
RETURN_DRAWS = 3e-5  # to the random stream
CONVERT_VALUE, COPY_ELEMENT = 5e-6, 1e-9
MAX_CALL_DEPTH = 2  # of the functions whose bodies count in an estimate
MAX_LOSS = 0.05  # against Python, before a compiled loop is disabled


def _find_callees(node: ir.Node) -> list[ir.UserFunction]:
    """Return the user-defined function that `node` calls, or the loaded methods of its name."""
    match node:
        case ir.Call(callee=ir.UserFunction() as callee):
            return [callee]
        case ir.Call(callee=ir.LateBound(name=name)) | ir.Field(name=str(name)):
            classes = filter(None, get_session().state.get("classes", {}).values())
            handles = (x.methods[name].function for x in classes if name in x.methods)
            return [x.definition.callee for x in handles if x.definition]
    return []


def _estimate_call(callee: ir.UserFunction, depth: int) -> float:
    if depth:
        with suppress(ScriptError):
            return USER_CALL + estimate_overhead(
                [*callee.get_function().block.statements], depth - 1
            )
    return USER_CALL


def _estimate_node(node: ir.Node, depth: int) -> float:
    if callees := _find_callees(node):
        return sum(_estimate_call(callee, depth) for callee in callees) / len(callees)
    is_costly = isinstance(node, ir.Call | ir.Range | ir.Colon | ir.Concatenation | ir.Field)
    return CONTAINER_NODE if is_costly or getattr(node, "has_braces", False) else NODE


def estimate_overhead(statements: list[ir.Node], depth: int = MAX_CALL_DEPTH) -> float:
    """Return Python's overhead for executing `statements` once.

    It includes the bodies of called functions to `depth` levels. It excludes loop bodies, which
    their monitors count.
    """
    nodes = list(ir.walk(statements))
    loops = [x for x in nodes if isinstance(x, ir.For | ir.While)]
    nested = set(ir.walk([loop.body for loop in loops]))
    return sum(_estimate_node(x, depth) for x in nodes if x not in nested) + NODE


def estimate_compilation(loop: ir.Statement) -> float:
    """Return the time to compile `loop` with the functions that it calls."""
    nodes, functions = list(ir.walk(loop)), set()
    for node in nodes:
        for callee in _find_callees(node):
            with suppress(ScriptError):
                if (function := callee.get_function()) not in functions:
                    functions.add(function)
                    nodes += ir.walk(function.block.statements)
    return COMPILE_LOOP + COMPILE_NODE * len(nodes)
