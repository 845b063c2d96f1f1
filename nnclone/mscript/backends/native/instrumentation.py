"""The literal backend's emitter for ``nnclone run``, which attaches a monitor to each loop."""

from collections.abc import Callable
from typing import Any

from ...analysis import ir
from ...boxed import boxes, targets
from ..literal.code import Code, format_call
from ..literal.statements import StatementEmitter, get_steps
from ..literal.translator import Translation
from . import monitor
from .hints import Definition
from .host import HostScope
from .state import get_native_state


def _is_index(node: ir.Number) -> bool:
    return not node.is_imaginary and node.value.is_integer()


def _is_plain_step(step: ir.Subscript | ir.Field) -> bool:
    """Return whether `step` is a literal field name, or subscripts that need no array size."""
    if isinstance(step, ir.Field):
        return isinstance(step.name, str)
    return not any(isinstance(x, ir.Colon | ir.Range | ir.End) for x in ir.walk(step.arguments))


class MonitoringEmitter(StatementEmitter):
    def __init__(self, register: Callable[[Translation], str], *arguments: Any) -> None:
        super().__init__(*arguments)
        self._state, self._host_scope = get_native_state(), HostScope(self, register)
        self._loop_keys: list[int] = []  # of the enclosing loops

    def _call_hook(self, name: str, *arguments: object, is_boxed: bool = False) -> Code:
        hooks = self.names.import_hidden("hooks", monitor.__name__)
        return format_call(f"{hooks}.{name}", map(str, arguments), is_boxed)

    def write_statement(self, node: ir.Statement) -> None:
        # Initializations may be inserted before the top-level statement meanwhile.
        start = len(self.lines) - self._top_line_index
        if isinstance(node, ir.For | ir.While):
            self._write_loop(node)
        else:
            super().write_statement(node)
        if self._loop_keys:
            self._host_scope.lines[node] = self.lines[self._top_line_index + start :]

    def _write_loop(self, node: ir.For | ir.While) -> None:
        loop_monitor = monitor.LoopMonitor(node, self._host_scope, self._state)
        loop_monitor.is_nested = bool(self._loop_keys)
        self._host_scope.monitors[node] = loop_monitor
        self._state.monitors.append(loop_monitor)
        self._loop_keys.append(monitor.hooks.register(loop_monitor))
        if isinstance(node, ir.For):
            super().write_statement(node)
        else:
            self.write(f"for _ in {self._call_hook('iterate_while', self._loop_keys[-1]).text}:")
            self.write_block(node.body, f"if not ({self.emit_condition(node.test).text}): break")
        key = self._loop_keys.pop()
        if any(isinstance(x, ir.Return) for x in ir.walk(node)):
            self.offset, unset_outputs = node.offset, dict(self.unset_outputs)
            self.write(f"if {self._call_hook('has_returned', key).text}:")
            self._depth += 1
            self.write_return(node.assigned)
            self._depth -= 1
            self.unset_outputs = unset_outputs

    def write_part_assignment(self, node: ir.Assign) -> None:
        """Write the nested assignment `node` as one call, without an object for each step."""
        root, steps = ir.get_root(node.target), get_steps(node.target)
        assert isinstance(root, ir.Variable)
        if len(steps) < 2 or not all(map(_is_plain_step, steps)):
            super().write_part_assignment(node)
            return
        assign = self.names.import_hidden("assign_part", targets.__name__)
        value, variable = self.emit_argument(node.value), self.emit_container(root)
        path = "".join(f"({self._emit_step(x)}), " for x in steps)
        self.write(f"{assign}({value}, {variable}, ({path}))")

    def _emit_step(self, step: ir.Subscript | ir.Field) -> str:
        if isinstance(step, ir.Field):
            return f"'.', {step.name!r}"
        numbers = [x.value for x in step.arguments if isinstance(x, ir.Number) and _is_index(x)]
        subscripts = repr(tuple(numbers))  # a constant in the bytecode
        if len(numbers) < len(step.arguments):
            unbox = self.names.import_hidden("unbox_arguments", boxes.__name__)
            subscripts = f"{unbox}([{', '.join(map(self.emit_argument, step.arguments))}])"
        return f"{'{}' if step.has_braces else '()'!r}, {subscripts}"

    def emit_loop_values(self, node: ir.For) -> Code:
        key = self._loop_keys[-1]
        if isinstance(node.values, ir.Range):
            limits = map(self.emit_argument, node.values.limits)
            return self._call_hook("iterate_range", key, *limits)
        return self._call_hook("iterate_columns", key, self.emit_boxed(node.values).text)

    def emit_value(self, node: ir.Expression) -> Code:
        code = super().emit_value(node)
        callee = node.callee if isinstance(node, ir.FunctionHandle) else node
        if not isinstance(callee, ir.Lambda | ir.Builtin | ir.UserFunction):
            return code
        self._state.definitions.append(Definition(callee))
        key = monitor.hooks.register(self._state.definitions[-1])
        return self._call_hook("define_handle", key, code.text, is_boxed=True)
