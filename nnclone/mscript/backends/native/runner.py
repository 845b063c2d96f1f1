"""Runs a hot loop as machine code, recompiling it when its assumptions prove wrong."""

from collections import Counter, defaultdict
from functools import partial
from time import perf_counter
from types import FrameType
from typing import Any

from ...analysis import ir
from . import costs
from .activation import Activation, Interruption
from .codegen.loops import REJECTED, Assumptions, StatementSite
from .codegen.operands import Unsupported
from .compilation import CompiledLoop, observe_variables
from .host import Host
from .state import LoopRecord
from .support.layout import ABANDONED, BREAK, COMPLETED, CONTINUE, RETURN

MAX_COMPILATIONS = 8
MIN_FAILURE_COUNT = 3  # of a statement, before the loop is recompiled for it


def _find_parents(
    loop: ir.Statement,
) -> dict[ir.Statement, tuple[ir.Statement, list[ir.Statement]]]:
    """Return the enclosing statement and block of each statement in `loop`."""
    parents: dict[ir.Statement, tuple[ir.Statement, list[ir.Statement]]] = {}
    for node in ir.walk(loop):
        if isinstance(node, ir.Statement):
            blocks = [getattr(node, name, []) for name in ("body", "handler")]
            for block in blocks + [branch.body for branch in getattr(node, "branches", ())]:
                parents |= dict.fromkeys(block, (node, block))
    return parents


class LoopRunner:
    def __init__(self, record: LoopRecord) -> None:
        self._record, self._loop = record, record.loop
        variable_names = record.scope.emitter.names.module.variable_names
        self._assumptions = Assumptions(variable_names)
        self._parents = _find_parents(self._loop)
        self.code: CompiledLoop | None = None
        self.compilation_count = self.iteration_count = 0
        self.compile_seconds = 0.0
        self.entry_cost = costs.ACTIVATION
        self.failure_counts: Counter[ir.Statement] = Counter()
        self._failure_costs: defaultdict[ir.Statement, float] = defaultdict(float)
        self._conversion_cost = 0.0

    def is_compiled(self, statement: ir.Statement) -> bool:
        sites = self.code.sites if self.code else []
        return bool(self.code) and not any(x.reason and x.statement is statement for x in sites)

    @property
    def is_ready(self) -> bool:
        return self.code is not None and not self.code.is_stale

    def _compile(self, host: Host, values: Any) -> None:
        record, assumptions, start_time = self._record, self._assumptions, perf_counter()
        if self.compilation_count == MAX_COMPILATIONS:
            record.reason = "the types of its variables keep changing"
            return
        has_new_hints = observe_variables(self._loop, host, assumptions, values)
        if not has_new_hints or self.compilation_count > 1:
            counts = self.failure_counts
            assumptions.unspeculated |= {x for x in counts if counts[x] >= MIN_FAILURE_COUNT}
        self._failure_costs.clear()
        scope, profiler = record.scope.emitter.scope, record.state.profiler
        reporter = None
        if profiler:
            reporter = profiler.line_address, partial(profiler.get_line_index, record)
        try:
            self.code = CompiledLoop(self._loop, scope, host, assumptions, reporter)
        except Unsupported as error:
            record.reason = f"its header has {error}"
        except Exception as error:  # Python can still run the loop
            if record.state.mode == "always":
                raise
            record.reason = f"the compiler failed with {error!r:.200}"
        else:
            body = (x for x in self._loop.body if not isinstance(x, ir.Comment | ir.Section))
            if (
                self.code.sites
                and record.state.mode != "always"
                and not any(map(self.is_compiled, body))
            ):
                record.reason = "all of its statements run in Python"
        self.compilation_count += 1
        self.compile_seconds += perf_counter() - start_time
        record.state.has_compiled = True
        record.total_overhead, record.is_nested = record.compile_cost, False  # it is hot

    def _record_failure(self, statement: ir.Statement, cost: float) -> bool:
        """Record a guard failure of `statement` and its `cost`; return whether to recompile."""
        self.failure_counts[statement] += 1
        self._failure_costs[statement] += cost
        is_costly = self._failure_costs[statement] > self._record.compile_cost / 2
        return (
            self.failure_counts[statement] >= MIN_FAILURE_COUNT
            and (is_costly or self._record.state.mode == "always")
            and statement not in self._assumptions.unspeculated
            and self.compilation_count < MAX_COMPILATIONS - 1
        )

    def _disable_if_slower(self, activation: Activation, iteration_count: int) -> None:
        """Disable the compiled loop if the conversion costs of `activation` exceed its savings."""
        record, entry_cost = self._record, activation.entry_cost
        saving = record.iteration_overhead * (self.iteration_count + iteration_count + 1)
        loss = self._conversion_cost + activation.conversion_cost - saving
        # One entry with large containers can exceed the limit, before any iteration repays it.
        if loss > costs.MAX_LOSS + entry_cost and record.state.mode != "always":
            record.reason = "converting its variables takes longer than compiled code saves"

    def run(self, frame: FrameType, values: Any, index: int) -> int | None:
        """Run the loop from the iteration `index`, with the variables of `frame`.

        Return the index at which Python resumes, or None if the loop has ended.
        """
        host = Host(self._record.scope, frame)
        try:
            if not self.is_ready:
                self._compile(host, values)
            return index if self._record.reason else self._run_code(host, values, index)
        finally:
            host.close()

    def _run_code(self, host: Host, values: Any, index: int) -> int | None:
        record, code = self._record, self.code
        assert code

        def should_stop(site: StatementSite, overhead: float) -> bool:
            if site.reason is None and self._record_failure(site.statement, overhead):
                code.is_stale = True
                return True
            self._disable_if_slower(activation, activation.get_index() - index)
            return bool(record.reason)

        activation = Activation(code, host, record.state, should_stop)
        loop_states = {}
        try:
            outcome = activation.run(values, index)
            statement = activation.interruption.statement if activation.interruption else self._loop
            while statement is not self._loop:
                statement = self._parents[statement][0]
                if isinstance(statement, ir.For) and statement is not self._loop:
                    loop_states[statement] = activation.get_loop_state(statement)
        finally:
            activation.close()
        last_index = activation.get_index()
        self._disable_if_slower(activation, last_index - index)
        self._conversion_cost += activation.conversion_cost
        self.iteration_count += last_index - index + 1
        self.entry_cost = activation.entry_cost
        record.state.overhead += self.entry_cost
        if outcome == REJECTED and self._record_failure(self._loop, record.compile_cost):
            self._assumptions.unspeculated.add(self._loop)
            code.is_stale = True
        if outcome is None or outcome == REJECTED:
            return last_index
        if outcome == ABANDONED:
            if not activation.interruption:
                raise MemoryError("There is no memory for the value of a loop variable.")
            outcome = self._finish_iteration(host, activation.interruption, loop_states)
            if outcome in (COMPLETED, CONTINUE):
                return last_index + 1
        record.has_returned = outcome == RETURN
        return None

    def _finish_iteration(
        self, host: Host, interruption: Interruption, loop_states: dict[ir.For, tuple[Any, int]]
    ) -> int:
        """Execute the remainder of the iteration in Python, starting after `interruption`."""
        statement, outcome, error = interruption

        def execute(node: ir.Statement, form: str = "whole", argument: Any = None) -> None:
            nonlocal outcome, error
            try:
                outcome, error = host.execute(node, form, argument), None
            except Exception as raised:
                outcome, error = ABANDONED, raised

        while statement is not self._loop:
            parent, block = self._parents[statement]
            for following in block[block.index(statement) + 1 :]:
                if outcome == COMPLETED and not isinstance(following, ir.Comment | ir.Section):
                    execute(following)
            if isinstance(parent, ir.Try) and error:
                execute(parent, "handler", error)
            elif isinstance(parent, ir.For | ir.While) and parent is not self._loop:
                if outcome == BREAK:
                    outcome = COMPLETED
                elif outcome in (COMPLETED, CONTINUE) and isinstance(parent, ir.While):
                    execute(parent)
                elif outcome in (COMPLETED, CONTINUE) and isinstance(parent, ir.For):
                    values, index = loop_states[parent]
                    remainder = self._record.scope.monitors[parent].iterate(values, index + 1)
                    execute(parent, "remainder", remainder)
            statement = parent
        if error:
            raise error
        return outcome
