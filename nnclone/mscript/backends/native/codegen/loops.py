"""Lowers a hot loop. Its variables are in memory, where Python can read and replace them."""

from dataclasses import dataclass, field
from typing import NamedTuple

from nnclone.jit.llvm.builder import FunctionBuilder, Term

from ....analysis import ir
from ....signatures.traits import Effect
from ..support import memory
from ..support.layout import ABANDONED, BREAK, COMPLETED, CONTINUE, RETURN, Context
from .base import CompilationUnit
from .functions import CallLowering
from .operands import Boxed, Operand, Scalar, Unsupported
from .statements import get_values_name
from .variables import VariableHints, find_assigned_names, find_loop_variables

ENTRY_SYMBOL = "run_loop"
REJECTED = ABANDONED + 1  # the outcome when the header of the loop itself fails a guard
STATE_SIZE = 4  # numbers for each ``for`` loop: its first, step, last and index
type Loop = ir.For | ir.While


@dataclass
class Assumptions:
    """The run-time observations for which a loop is specialized."""

    variable_names: frozenset[str]  # of the file; a function with one of them is never hidden
    variables: VariableHints = field(default_factory=VariableHints)
    unspeculated: set[ir.Statement] = field(default_factory=set)  # their guards failed often
    set_at_entry: set[str] = field(default_factory=set)
    seen_unset: set[str] = field(default_factory=set)  # such as omitted arguments
    shared_names: frozenset[str] = frozenset()  # the variables that any function may change
    live_names: set[str] = field(default_factory=set)  # the variables that have been seen set


class StatementSite(NamedTuple):
    statement: ir.Statement
    reason: str | None  # why Python always executes it; None if only after a failure


class LoopLowering(CallLowering):
    def __init__(
        self,
        unit: CompilationUnit,
        loop: Loop,
        assumptions: Assumptions,
        may_change_workspace: bool,
    ) -> None:
        builder = FunctionBuilder(unit.module, ENTRY_SYMBOL, [Context], int)
        super().__init__(unit, builder, assumptions.variables)
        self._loop, self._assumptions = loop, assumptions
        self._assigned_names = find_assigned_names(loop)
        self.sites: list[StatementSite] = []
        self.indices: dict[str, int] = {}  # among the numbers or the slots
        self.loop_states: dict[Loop, int] = {}
        self.function_names: set[str] = set()  # which no variable may hide
        self.number_count = 0
        self.loop_variables = find_loop_variables(loop)
        self.has_stable_counters = not (
            may_change_workspace or self.loop_variables & assumptions.shared_names
        )
        self.possibly_cleared = set(self.loop_variables)
        if may_change_workspace:
            self.possibly_cleared |= self._assigned_names | assumptions.set_at_entry
        self.definitely_assigned = set(assumptions.set_at_entry) - self.possibly_cleared
        self.required_names = frozenset(self.definitely_assigned)
        with builder.write_prologue():
            self._numbers, self._slots = self.context["numbers"], self.context["slots"]

    def allocate_variable(self, name: str, is_boxed: bool) -> Term:
        if is_boxed:
            self.indices[name] = self.unit.get_slot_index(name)
        else:
            self.indices[name], self.number_count = self.number_count, self.number_count + 1
        return (self._slots if is_boxed else self._numbers).offset(self.indices[name])

    def read_variable(self, name: str) -> Operand:
        operand = super().read_variable(name)
        return self.hold(operand) if name in self.unit.written_globals else operand

    def is_variable(self, callee: ir.Callee) -> bool:
        name, assumptions = callee.name, self._assumptions
        if not isinstance(callee, ir.VariableOrFunction) and name in assumptions.variable_names:
            return False
        if name in assumptions.live_names or name in self._assigned_names:
            return True
        self.function_names.add(name)
        return False

    def _locate_state(self, node: Loop, offset: int) -> Term:
        if node not in self.loop_states:
            self.loop_states[node] = self.number_count
            self.number_count += STATE_SIZE
        return self._numbers.offset(self.loop_states[node] + offset)

    def record_range(self, node: ir.For, limits: tuple[Scalar, Scalar, Scalar]) -> None:
        for offset, limit in enumerate(limits):
            self.store_number(self._locate_state(node, offset), limit.term)

    def record_index(self, node: Loop, index: Term) -> None:
        self.store_number(self._locate_state(node, STATE_SIZE - 1), index)

    def record_while_iteration(self, node: ir.While) -> None:
        if node is self._loop:
            address = self._locate_state(node, STATE_SIZE - 1)
            self.store_number(address, self.builder.load(address, int, "variable") + 1)

    def _may_have_kernel(self, node: ir.For) -> bool:
        has_failed = not self._assumptions.unspeculated.isdisjoint(ir.walk(node))
        return not has_failed and super()._may_have_kernel(node)

    def write_cleanup(self) -> None:
        self.builder.call(memory.finish_statement, self.context)

    def write_return(self) -> None:
        self.builder.return_value(RETURN)

    def _write_python_call(self, node: ir.Statement, reason: str | None) -> None:
        builder = self.builder
        self.sites.append(StatementSite(node, reason))
        outcome = builder.call(memory.execute_in_python, self.context, len(self.sites) - 1)
        kinds = set(map(type, ir.walk(node)))
        if ir.Break in kinds:
            builder.jump_unless(outcome != BREAK, self.loops[-1].end)
        if ir.Continue in kinds:
            builder.jump_unless(outcome != CONTINUE, self.loops[-1].following)
        if ir.Return in kinds:
            with builder.write_if(outcome == RETURN):
                self.write_return()
        builder.jump_unless(outcome == COMPLETED, self.abort_label, is_rare=True)

    def _lower_procedure_call(self, node: ir.Statement) -> bool:
        """Lower `node` if it calls a builtin for its output, and return whether it was lowered.

        For ``fprintf('%g', x(k))``, only ``x(k)`` is then converted to a Python value.
        """
        match node:
            case ir.Evaluate(value=ir.Call(callee=ir.Builtin() as callee) as call, echo=False) if (
                ir.get_effects(call) == Effect.EXTERNAL
                and not node.sets_ans
                and any(isinstance(x, ir.Subscript | ir.Field) for x in ir.walk(call))
                and self.is_speculative
                and not self.is_variable(callee)
            ):
                self.has_property_read = True  # an error in the builtin would undo a method's work
                arguments = list(map(self.evaluate, call.arguments))
                self.call_python(callee.name, arguments, 0, Effect.EXTERNAL)
                self.complete_evaluation()
                return True
        return False

    def write_statement(self, node: ir.Statement) -> None:
        builder = self.builder
        self.record_line(node)
        self.unit.loop_statement = node
        line_count, site_count = len(builder.lines), len(self.sites)
        guard_count, definitely_assigned = self.guard_count, set(self.definitely_assigned)
        self.failure_label = failure_label = builder.create_label()
        self.is_speculative = node not in self._assumptions.unspeculated
        try:
            if not self._lower_procedure_call(node):
                self.lower_statement(node)
        except Unsupported as error:
            del builder.lines[line_count:], self.sites[site_count:]
            self.definitely_assigned = definitely_assigned
            self.invalidate_hints(find_assigned_names(node))
            self._write_python_call(node, str(error))
            return
        if self.guard_count > guard_count:
            end = builder.create_label()
            builder.jump(end)
            builder.start_block(failure_label)
            self._write_python_call(node, None)
            builder.start_block(end)

    def write_loop(self) -> None:
        node, builder = self._loop, self.builder
        self.failure_label = rejection_label = builder.create_label()
        self.is_speculative = node not in self._assumptions.unspeculated
        if isinstance(node, ir.While):
            self.write_while(node)
        else:
            first, step, last = (
                Scalar(self.load_number(self._locate_state(node, k))) for k in range(3)
            )
            if not isinstance(node.values, ir.Range):
                name = get_values_name(node)
                values = Boxed(self.locate_container(name)[0], self.hints.get_hint(name))
                iteration = self.iterate_columns(node, values)
            else:
                literal = node.values.step or ir.Number(node.offset, 1.0)
                if isinstance(literal, ir.Number):
                    step = self.create_number(literal.value)
                iteration = self.iterate_range((first, step, last))
            self.complete_evaluation()
            start = builder.load(self._locate_state(node, STATE_SIZE - 1), int, "variable")
            self.write_iterations(node, iteration, start)
        builder.return_value(COMPLETED)
        for label, outcome in ((self.abort_label, ABANDONED), (rejection_label, REJECTED)):
            builder.start_block(label)
            builder.return_value(outcome)


def lower_loop(
    unit: CompilationUnit, loop: Loop, assumptions: Assumptions, may_change_workspace: bool
) -> LoopLowering:
    """Lower `loop` repeatedly until its hints are stable.

    Raise `Unsupported` if the header of `loop` cannot be compiled.
    """
    while True:
        written_globals = set(unit.written_globals)
        lowering = LoopLowering(unit, loop, assumptions, may_change_workspace)
        lowering.write_loop()
        assumptions.variables.boxed |= unit.used_globals
        for name in sorted(unit.used_globals):
            lowering.locate_variable(name)
        if unit.written_globals != written_globals:
            unit.specializations.clear()
        elif lowering.is_stable:
            lowering.written |= written_globals
            lowering.builder.finish()
            return lowering
