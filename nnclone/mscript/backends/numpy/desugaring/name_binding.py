"""Binding of the names that only the run resolves, to variables or to functions."""

import inspect
from collections.abc import Callable, Iterator

import nnclone

from ....analysis import ir
from ....analysis.project import find_source_path
from ....analysis.type_table import TypeTable
from ....semantics.registry import get_builtin
from ....signatures.index import get_signatures, has_effect
from ....signatures.traits import Effect
from ....typesystem.types import HANDLE
from ..code import Unsupported
from ..context import format_location
from ..planning.rewriting import replace_nodes


def _iterate_own_nodes(statement: ir.Statement) -> Iterator[ir.Node]:
    """Yield the expressions of `statement`, excluding its nested statements."""
    tests = [branch.test for branch in getattr(statement, "branches", ())]
    parts = [
        x for name, x in vars(statement).items() if name not in ("body", "branches", "handler")
    ]
    return ir.walk([*parts, *tests])


def _is_valid_call(call: ir.Call, callee: ir.Callee) -> bool:
    """Return whether `call` may succeed as a call of `callee` that has a result."""
    if isinstance(callee, ir.LateBound) or not ir.get_default_result_count(callee):
        return False
    if isinstance(callee, ir.UserFunction):
        function = callee.get_function()
        return function.name == callee.name  # else it differs in letter case
    if any(isinstance(x, ir.Colon) for x in call.arguments):
        return False
    implementation = getattr(nnclone, callee.name, None) or get_builtin(callee.name).call
    parameters = inspect.signature(implementation).parameters.values()
    positional = (x for x in parameters if x.kind in (x.POSITIONAL_ONLY, x.POSITIONAL_OR_KEYWORD))
    return bool(call.arguments) or all(x.default is not x.empty for x in positional)


def bind_names(
    module: ir.Module, block: ir.Block, types: TypeTable, get_exact_types: Callable[[], TypeTable]
) -> None:
    """Resolve each ambiguous name in `block` to either a variable or a function.

    If only the exact types show that a variable is set, an edit that unsets it raises NameError.
    """
    replacements: dict[ir.Node, ir.Node] = {}
    for statement in (x for x in ir.walk(block.statements) if isinstance(x, ir.Statement)):
        for call in _iterate_own_nodes(statement):
            if not (isinstance(call, ir.Call) and isinstance(call.callee, ir.VariableOrFunction)):
                continue
            name, function = call.callee.name, call.callee.function
            stored = types.environments.get(statement, {}).get(name)
            is_assigned = name in statement.assigned.possible
            if stored and stored.may_be_unset and is_assigned and _is_valid_call(call, function):
                exact = get_exact_types().environments.get(statement, {}).get(name)
                if not exact or exact.may_be_unset:
                    error = Unsupported(f"{name} may be a variable or the function of that name.")
                    error.location = format_location(module, call.offset)
                    raise error
            if (stored and not stored.may_be_unset) or (
                is_assigned and (stored or statement not in types.environments)
            ):
                variable = ir.Variable(call.offset, name)
                replacements[call] = (
                    ir.Subscript(call.offset, variable, call.arguments)
                    if call.arguments
                    else variable
                )
            else:
                call.callee = function
    replace_nodes(block.statements, replacements)


def rewrite_feval(block: ir.Block, types: TypeTable) -> None:
    """Replace ``feval(f, x)`` in `block` by ``f(x)``, where `f` is a function handle."""
    replacements: dict[ir.Node, ir.Node] = {}
    for node in ir.walk(block.statements):
        match node:
            case ir.Call(callee=ir.Builtin(name="feval"), arguments=[handle, *arguments]):
                if isinstance(handle, ir.FunctionHandle):
                    node.callee, node.arguments = handle.callee, arguments
                elif isinstance(handle, ir.Variable) and types[handle].classes == HANDLE:
                    replacements[node] = ir.Subscript(node.offset, handle, arguments)
    replace_nodes(block.statements, replacements)


def defer_undefined_calls(
    modules: list[ir.Module], module: ir.Module, block: ir.Block
) -> list[str]:
    """Replace each call of an undefined function in `block` by ``feval``, which raises an error.

    Return a warning for each call. Nothing is replaced if `modules` may define a function later.
    """
    if any(
        x.file.syntax.class_name
        or any(has_effect(name, Effect.CHANGES_PATH) for name in x.mentioned_names)
        for x in modules
    ):
        return []
    warnings = []
    for node in ir.walk(block.statements):
        match node:
            case ir.Call(callee=ir.LateBound(name=name)):
                if find_source_path(name, module.file) or find_source_path(f"+{name}"):
                    continue
                node.callee = ir.Builtin("feval", get_signatures()["feval"])
                node.arguments.insert(0, ir.Text(node.offset, name))
                warnings.append(
                    f"Warning: {format_location(module, node.offset)}: {name} is neither a "
                    "variable nor a function that was found. The port raises an error there."
                )
    return warnings
