"""Lowers statements and control flow."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from nnclone.jit.llvm.builder import FunctionBuilder, Term

from ....analysis import ir
from ..hints import NUMBER
from ..support import construction, indexing, memory
from ..support.layout import DOUBLE, EMPTY_BITS, LOGICAL, MAX_SAVED_VARIABLES, OPAQUE, TEXT
from .assignments import is_same_expression
from .base import CompilationUnit
from .expressions import ExpressionLowering
from .kernels import Affine, KernelLowering, is_kernel_body
from .objects import find_methods
from .operands import Boxed, Operand, Scalar, Unsupported
from .variables import BOXED, VariableHints, find_assigned_names


class Iteration(NamedTuple):
    """The values of a ``for`` loop."""

    length: Term
    get_value: Callable[[Term], Operand]  # from the zero-based index
    integers: Affine | None = None  # the same values, if they are integers


class LoopLabels(NamedTuple):
    following: str
    end: str


class StatementLowering(ExpressionLowering):
    def __init__(
        self, unit: CompilationUnit, builder: FunctionBuilder, hints: VariableHints
    ) -> None:
        super().__init__(unit, builder, hints)
        self.loops: list[LoopLabels] = []
        self.branch_depth = 0
        self.has_stable_counters = True  # no statement changes variables without naming them

    def write_statement(self, node: ir.Statement) -> None:
        """Call `lower_statement` for `node`, and handle its failures."""
        raise NotImplementedError

    def write_return(self) -> None:
        raise NotImplementedError

    def record_range(self, node: ir.For, limits: tuple[Scalar, Scalar, Scalar]) -> None:
        """Record the range `limits` of the loop `node` before it starts."""

    def record_index(self, node: ir.For, index: Term) -> None:
        """Record the `index` of the next iteration of the loop `node`."""

    def record_while_iteration(self, node: ir.While) -> None:
        """Record the end of an iteration of the loop `node`."""

    def write_block(self, statements: list[ir.Statement]) -> None:
        label, is_speculative = self.failure_label, self.is_speculative
        for statement in statements:
            if not isinstance(statement, ir.Comment | ir.Section):
                self.needs_check = self.needs_cleanup = self.has_property_read = False
                self.write_statement(statement)
        self.failure_label, self.is_speculative = label, is_speculative
        self.needs_check = self.needs_cleanup = self.has_property_read = False

    @contextmanager
    def enter_block(self, statements: list[ir.Statement]) -> Iterator[None]:
        """Enter the block `statements`, which may run any number of times, including zero.

        On exit, discard the hints and definite assignments that the block established.
        """
        definitely_assigned, hints = set(self.definitely_assigned), dict(self.current_hints)
        try:
            yield
        finally:
            self.definitely_assigned, self.current_hints = definitely_assigned, hints
            self.invalidate_hints(find_assigned_names(statements))

    def lower_statement(self, node: ir.Statement) -> None:
        if getattr(node, "echo", False) or getattr(node, "sets_ans", False):
            raise Unsupported("output for lack of a semicolon, or a result in ans")
        match node:
            case ir.Assign():
                self._write_assignment(node)
            case ir.AssignResults(has_list_target=False):
                self._write_results(node)
            case ir.Delete():
                self.write_deletion(node.target)
            case ir.Evaluate(value=ir.Call(callee=ir.UserFunction())):
                self.evaluate_results(node.value, 0)
            case ir.Evaluate(value=ir.Field() | ir.Subscript(base=ir.Field(), has_braces=False)):
                self.evaluate_results(node.value, 0)
            case ir.Evaluate(value=ir.Call() as call) if self._is_method_call(call):
                self.evaluate_results(call, 0)
            case ir.Evaluate(value=ir.Call(callee=callee)):
                raise Unsupported(f"a call of {callee.name}")
            case ir.Evaluate(value=ir.Variable()):
                self.evaluate(node.value)
            case ir.If():
                self._write_branches(node.branches, self.evaluate_condition)
            case ir.Switch():
                self._write_switch(node)
            case ir.For():
                self._write_for(node)
            case ir.While():
                self.write_while(node)
            case ir.Try():  # Python raises any error, and then goes on to the handler
                with self.enter_block([node]):
                    self.write_block(node.body)
            case ir.Break():
                self.builder.jump(self.loops[-1].end)
            case ir.Continue():
                self.builder.jump(self.loops[-1].following)
            case ir.Return():
                self.write_return()
            case ir.Declare():
                raise Unsupported(f"a {node.keyword} declaration")
            case _:
                raise Unsupported("this kind of statement")
        self.complete_evaluation()

    def _is_method_call(self, call: ir.Call) -> bool:
        first = call.arguments[0] if call.arguments else None
        return (
            isinstance(first, ir.Variable)
            and bool(find_methods(self.get_hint(first.name), call.callee.name))
            and not self.is_variable(call.callee)
        )

    def _write_assignment(self, node: ir.Assign) -> None:
        target, value = node.target, node.value
        is_whole = not isinstance(target, ir.Subscript) or target.has_braces
        if is_whole and isinstance(value, ir.Concatenation) and value.rows and all(value.rows):
            (first, *rest), *others = value.rows
            if is_same_expression(target, first) and (len(rest), len(others)) in ((1, 0), (0, 1)):
                # The target is read first, so no call in the addition may change it.
                self.has_property_read = not isinstance(target, ir.Variable)
                addition = self.concatenate(list(map(self.evaluate, rest or others[0])), 1)
                if addition.hint.kind <= LOGICAL or not addition.hint.is_known:
                    self.write_append(target, addition, int(bool(rest)))
                else:
                    operands = [self.evaluate(first), addition]
                    self.write_target(target, self.concatenate(operands, int(bool(rest))))
                return
        self.write_target(target, self.evaluate(value))

    def _write_results(self, node: ir.AssignResults) -> None:
        results = self.evaluate_results(node.value, len(node.targets))
        pairs = [(x, self.hold(y)) for x, y in zip(node.targets, results, strict=False) if x]
        parts = [(x, y) for x, y in pairs if not isinstance(x, ir.Variable)]
        names = [x.name for x, _ in pairs if isinstance(x, ir.Variable)]
        if not self.needs_atomic_assignment:
            for target, result in pairs:
                self.write_target(target, result)
            return
        # Assigning into a part can fail, so it must come first, and be independent of the others.
        mentioned = {x.name for x in ir.walk([x for x, _ in parts]) if isinstance(x, ir.Variable)}
        if mentioned.intersection(names):
            raise Unsupported("a result that a subscript of another result uses")
        self._prepare_partial_results(node, [x for x, _ in parts[:-1]])
        variables = [
            (x.name, self.convert_for_variable(x.name, y))
            for x, y in pairs
            if isinstance(x, ir.Variable)
        ]
        for target, result in parts:
            self.write_target(target, result, is_undoable=len(parts) > 1)
            self.check_failure()
        self.check_failure()
        for name, result in variables:
            self.store_variable(name, result)

    def _prepare_partial_results(self, node: ir.AssignResults, targets: list[ir.Target]) -> None:
        """Save each variable of `targets` that `node` reads, so that a failure can restore it."""
        roots = {ir.get_root(x) for x in ir.get_targets(node)}
        nodes = [x for x in ir.walk(node) if x not in roots]
        read = {x.name for x in nodes if isinstance(x, ir.Variable)} | self.unit.used_globals
        read |= {x.callee.name for x in nodes if isinstance(x, ir.Call)}
        for target in targets:
            name = ir.get_target_name(target)
            if name in read or any(isinstance(x, ir.End) for x in nodes):
                # The saved value is shared, so assigning an element would copy the whole array.
                is_element = isinstance(target, ir.Subscript) and not target.has_braces
                if is_element or len(targets) > MAX_SAVED_VARIABLES:
                    raise Unsupported("several results that change arrays which the call reads")
                self.call(memory.save_variable, self.locate_container(name))

    def _write_branches(
        self, branches: list[ir.Branch], test: Callable[[ir.Expression], Term]
    ) -> None:
        builder, end = self.builder, self.builder.create_label()
        hints = dict(self.current_hints)
        for branch in branches:
            condition = test(branch.test) if branch.test else builder.wrap(True)
            self.check_failure()
            needs_cleanup = self.needs_cleanup
            self.branch_depth += 1
            with builder.write_if(condition), self.enter_block([]):
                self.complete_evaluation()
                self.write_block(branch.body)
                builder.jump(end)
            self.branch_depth -= 1
            self.needs_cleanup = needs_cleanup
        self.complete_evaluation()
        builder.start_block(end)
        self.current_hints = hints
        self.invalidate_hints(find_assigned_names(branches))

    def _write_switch(self, node: ir.Switch) -> None:
        subject = self.evaluate(node.subject)
        subject = self.box(subject) if subject.hint.kind == TEXT else self.to_number(subject)

        def match_label(label: ir.Expression) -> Term:
            options = label.rows[0] if isinstance(label, ir.CellLiteral) and label.rows else [label]
            is_match = self.builder.wrap(False)
            if isinstance(label, ir.CellLiteral) and len(label.rows) != 1:
                raise Unsupported("a case with a cell of several rows")
            for option in map(self.evaluate, options):
                if (option.hint.kind == TEXT) != isinstance(subject, Boxed):
                    raise Unsupported("a switch that mixes text and numbers")
                if isinstance(subject, Boxed):
                    text = self.box(option).term
                    is_match |= self.call(construction.compare_text, subject.term, text)
                else:
                    is_match |= subject.term == self.to_number(option).term
            return is_match

        self._write_branches(node.branches, match_label)

    def _count_unit_range(self, first: Term, limits: list[Term]) -> Term:
        builder = self.builder
        count, last = builder.allocate(int), builder.convert(limits[2], int)
        count[0] = last - first + 1
        is_exact = (builder.convert(last, float) == limits[2]) & (abs(limits[2]) < 1e15)
        with builder.write_if(~is_exact):
            count[0] = builder.call(construction.count_range, *limits)
            self.require(count[0] >= 0)
        return count[0]

    def iterate_range(self, limits: tuple[Scalar, Scalar, Scalar]) -> Iteration:
        first, step, last = limits
        terms = [x.term for x in limits]
        if first.integer is not None and last.integer is not None and step.constant == 1:
            count = last.integer - first.integer + 1
        elif step.constant == 1 and self.is_speculative:
            count = self._count_unit_range(self.to_integer(first), terms)
        else:
            count = self.builder.call(construction.count_range, *terms)
            self.require(count >= 0)
        if step.integer is not None and (self.is_speculative or first.integer is not None):
            start, increment = self.to_integer(first), step.integer
            integers = Affine(start, increment)
            return Iteration(count, lambda k: self.create_count(start + k * increment), integers)
        get_element = construction.get_range_element
        return Iteration(count, lambda k: Scalar(self.builder.call(get_element, *terms, count, k)))

    def iterate_columns(self, node: ir.For, values: Boxed) -> Iteration:
        value, hint = values.term, values.hint
        if hint.kind == OPAQUE:
            raise Unsupported("a loop over an object, or over an integer or complex array")
        if self.is_speculative and hint.kind == DOUBLE and hint.rows == 1:
            self.require((value["kind"] == DOUBLE) & (value["rows"] <= 1))
            return Iteration(value["count"], lambda k: Scalar(value["data"][k]))
        value = self.call(memory.require_array, value)
        count = (value["rows"] == 0).select(0, value["columns"] * value["pages"])
        hint = hint.reshape(hint.rows, 1)
        self.hints.boxed.add(node.variable.name)
        return Iteration(
            count, lambda k: self.create_temporary(hint, indexing.select_column, value, k)
        )

    def _write_for(self, node: ir.For) -> None:
        name = node.variable.name
        if isinstance(node.values, ir.Range):
            limits = self.evaluate_range_limits(node.values)
            iteration = self.iterate_range(limits)
            self.record_range(node, limits)
        else:
            values = self.box(self.evaluate(node.values))
            iteration = self.iterate_columns(node, values)
            self.store_in_slot(self.locate_container(get_values_name(node)), values)
        self.complete_evaluation()
        self.write_iterations(node, iteration, 0)
        if not any(isinstance(x, ir.Variable) and x.name == name for x in ir.walk(node.values)):
            address = self.locate_variable(name)
            with self.builder.write_if(iteration.length <= 0):
                if self.storage[name] == BOXED:
                    self.builder.call(
                        memory.assign_value, self.context, address, self.context["empty"]
                    )
                else:
                    self.store_number(address, self.builder.wrap(EMPTY_BITS))

    def write_iterations(self, node: ir.For, iteration: Iteration, start: Term | int) -> None:
        name, counters = node.variable.name, self.counters
        self.invalidate_hints(find_assigned_names(node))
        counter, exit_label = self.builder.allocate(int), self.builder.create_label()
        counter[0] = start
        is_stable = self.has_stable_counters and name not in find_assigned_names(node.body)
        if iteration.integers and is_stable and self._may_have_kernel(node):
            self._write_kernel(node, counter, iteration.length, iteration.integers, exit_label)
        with (
            self.enter_block([node]),
            self.builder.write_loop(counter[0], iteration.length) as (index, following, end),
        ):
            self.write_poll(len(node.body) + 1)
            self.record_index(node, index)
            value = iteration.get_value(index)
            label, self.failure_label = self.failure_label, self.abort_label  # memory is exhausted
            self.write_variable(name, value)
            self.complete_evaluation()
            self.failure_label = label
            if isinstance(value, Scalar) and is_stable:
                self.counters = counters | {name: value}
            try:
                self._write_loop_body(node.body, LoopLabels(following, end))
            finally:
                self.counters = counters
        self.builder.start_block(exit_label)

    def _may_have_kernel(self, node: ir.For) -> bool:
        return self.is_speculative and is_kernel_body(node.body)

    def _write_kernel(self, node: ir.For, *arguments: Any) -> None:
        line_count, label = len(self.builder.lines), self.failure_label
        self.hints.record(node.variable.name, NUMBER)
        try:
            KernelLowering(self, node).write_kernel(*arguments)
        except Unsupported:
            del self.builder.lines[line_count:]
        self.failure_label, self.needs_check, self.needs_cleanup = label, False, False

    def write_while(self, node: ir.While) -> None:
        head, following, end = (self.builder.create_label() for _ in range(3))
        self.invalidate_hints(find_assigned_names(node))
        self.builder.start_block(head)
        self.write_poll(len(node.body) + 1)
        condition = self.evaluate_condition(node.test)
        self.complete_evaluation()
        self.builder.jump_unless(condition, end)
        with self.enter_block(node.body):
            self._write_loop_body(node.body, LoopLabels(following, end))
        self.builder.start_block(following)
        self.record_while_iteration(node)
        self.builder.jump(head)
        self.builder.start_block(end)

    def _write_loop_body(self, body: list[ir.Statement], labels: LoopLabels) -> None:
        self.loops.append(labels)
        try:
            self.write_block(body)
        finally:
            self.loops.pop()


def get_values_name(node: ir.For) -> str:
    """Return the name of the hidden variable that holds the array over which `node` iterates."""
    return f"values {node.offset}"
