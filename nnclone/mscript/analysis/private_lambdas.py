"""Escape analysis of anonymous functions. Inference sees every call of one that is private."""

from typing import NamedTuple

from . import ir
from .callbacks import get_callback


def _is_variable(node: ir.Node | None, name: str) -> bool:
    return isinstance(node, ir.Variable) and node.name == name


class _EscapeAnalysis(NamedTuple):
    follows_callbacks: bool
    call_stack: tuple[ir.Block, ...] = ()

    def find_receivers(self, call: ir.Call, index: int) -> set[str] | None:
        """Return the variables that receive argument `index` of `call`, or None if it escapes."""
        if not self.follows_callbacks:
            return None
        if get_callback(call) is call.arguments[index]:
            return set()
        if not isinstance(call.callee, ir.UserFunction):
            return None
        function = call.callee.get_function()
        parameters = [name for name in function.parameters if name != "varargin"]
        if index >= len(parameters) or function.block in self.call_stack:
            return None
        callee = self._replace(call_stack=(*self.call_stack, function.block))
        return callee.find_holders(function.block, parameters[index], assignment_count=0)

    def find_holders(self, block: ir.Block, name: str, assignment_count: int) -> set[str] | None:
        """Return `name` and the variables that receive its value, or None if that escapes."""
        if name in block.scope.shared or name in block.scope.outputs:
            return None
        holders, use_count = {name}, 0
        for node in ir.walk(block.statements):
            if _is_variable(node, name):
                use_count += 1
            elif isinstance(node, ir.Subscript) and _is_variable(node.base, name):
                use_count -= 1
            elif isinstance(node, ir.Call):
                indices = [k for k, x in enumerate(node.arguments) if _is_variable(x, name)]
                receivers = [self.find_receivers(node, index) for index in indices]
                if node.callee.name == name or None in receivers:
                    return None
                holders.update(*filter(None, receivers))
                use_count -= len(indices)
        return holders if use_count == assignment_count else None


def find_private_lambdas(block: ir.Block, follows_callbacks: bool) -> dict[ir.Lambda, set[str]]:
    """Return the lambdas in `block` that are only called, with the variables that may hold each.

    If `follows_callbacks` is true, such a lambda may be passed to a function that only calls it.
    """
    analysis = _EscapeAnalysis(follows_callbacks)
    holders: dict[ir.Lambda, set[str] | None] = {}
    for node in ir.walk(block.statements):
        match node:
            case ir.Assign(target=ir.Variable(name=name), value=ir.Lambda() as function):
                holders[function] = analysis.find_holders(block, name, assignment_count=1)
            case ir.Subscript(base=ir.Lambda() as function):
                holders[function] = set()
            case ir.Call():
                for index, argument in enumerate(node.arguments):
                    if isinstance(argument, ir.Lambda):
                        holders[argument] = analysis.find_receivers(node, index)
    return {function: names for function, names in holders.items() if names is not None}
