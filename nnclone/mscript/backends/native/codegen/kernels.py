"""Generates a kernel: an optimized copy of an innermost scalar loop.

Its subscripts are checked once for a whole chunk of iterations, invariant expressions are computed
once, and its variables stay in registers. When a check fails, the ordinary version of the loop
takes over at the start of the same iteration.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from nnclone.jit.llvm.builder import Term

from ....analysis import ir
from ..support import assignment, memory
from ..support.layout import DOUBLE
from .assignments import is_same_expression
from .base import is_unique, to_float
from .elementwise import LOGICAL_RULES, RULES
from .expressions import ExpressionLowering
from .operands import Boxed, Operand, Scalar, Unsupported
from .variables import BOXED

CHUNK_SIZE = 2**16  # iterations between polls
MAX_SLOPE = 2**31  # so that a subscript cannot wrap around within a chunk
_REPEATABLE = {*RULES, *LOGICAL_RULES, "pi", "eps", "true", "false", "size", "numel", "length"}


class Affine(NamedTuple):
    """The integer ``start + k * slope`` at the k-th iteration of a chunk."""

    start: Term
    slope: Term | None


def is_kernel_body(body: list[ir.Statement]) -> bool:
    """Return whether `body` has only assignments and branches, as a kernel requires."""
    kinds = ir.Assign, ir.If, ir.Break, ir.Continue, ir.Comment, ir.Section
    return all(
        (isinstance(x, kinds) and not getattr(x, "echo", False))
        if isinstance(x, ir.Statement)
        else not isinstance(x, ir.Colon | ir.Range | ir.Concatenation | ir.Lambda)
        for x in ir.walk(body)
    )


class KernelLowering(ExpressionLowering):
    """The code generator for the kernel of `loop`, in the function and variables of `outer`."""

    def __init__(self, outer: ExpressionLowering, loop: ir.For) -> None:
        super().__init__(outer.unit, outer.builder, outer.hints)
        self._outer, self._loop = outer, loop
        targets = [x for node in ir.walk(loop.body) for x in ir.get_targets(node)]
        self._elements = [x for x in targets if not isinstance(x, ir.Variable)]
        self._scalars = {
            loop.variable.name,
            *(x.name for x in targets if isinstance(x, ir.Variable)),
        }
        self._arrays = set(map(ir.get_target_name, self._elements))
        if any(outer.get_hint(name).has_handle_objects for name in sorted(self._arrays)):
            # Any other variable may refer to the same object.
            roots = (ir.get_root(x) for x in ir.walk(loop.body) if isinstance(x, ir.Field))
            self._arrays |= {x.name for x in roots if isinstance(x, ir.Variable)}
        self._preheader: list[str] = []
        self._shadows: dict[str, Term] = {}
        self._progressions: dict[ir.Subscript, tuple[Term, Term]] = {}  # first addresses and steps
        self._has_stored = False  # an element, after which the iteration cannot be restarted
        self.definitely_assigned = set(outer.definitely_assigned)

    @contextmanager
    def _write_preheader(self) -> Iterator[ExpressionLowering]:
        body, self.builder.lines = self.builder.lines, self._preheader
        try:
            yield self._outer
        finally:
            self.builder.lines = body

    def require(self, condition: Term) -> None:
        if self._has_stored:
            raise Unsupported("a guard after a store")
        super().require(condition)

    def call(self, function: object, *arguments: object) -> Term:
        raise Unsupported("an operation on arrays")

    def call_user_function(self, *_: object) -> list[Operand]:
        raise Unsupported("a call")

    def is_variable(self, callee: ir.Callee) -> bool:
        return self._outer.is_variable(callee)

    def _is_invariant(self, node: ir.Expression, changing: set[str]) -> bool:
        for x in ir.walk(node):
            if isinstance(x, ir.Variable) and x.name in changing:
                return False
            if isinstance(x, ir.Call) and (
                x.callee.name in changing
                or not (self.is_variable(x.callee) or ir.get_builtin_name(x) in _REPEATABLE)
            ):
                return False
        return True

    def _hoist(self, node: ir.Expression) -> Scalar:
        with self._write_preheader() as outer:
            call_count = outer.unit.call_count
            operand = outer.narrow(outer.evaluate(node))
            operand = operand if operand.hint.is_known else outer.unbox(operand)
        if not isinstance(operand, Scalar) or outer.unit.call_count != call_count:
            raise Unsupported("an invariant that is not a scalar")
        return operand

    def _analyze_subscript(self, node: ir.Expression) -> Affine | None:
        """Return `node` as an affine function of the iteration index, or None if it is not affine.

        Call this method only while writing the preheader.
        """
        if self._is_invariant(node, self._scalars | self._arrays):
            if any(isinstance(x, ir.End) for x in ir.walk(node)):
                return None
            return Affine(self._outer.to_integer(self._hoist(node)), None)
        if isinstance(node, ir.Variable):
            return self._counter if node.name == self._loop.variable.name else None
        if not isinstance(node, ir.Binary) or node.operator not in ("+", "-", "*"):
            return None
        a, b = self._analyze_subscript(node.left), self._analyze_subscript(node.right)
        if not (a and b):
            return None
        if node.operator == "*":
            if a.slope and b.slope:
                return None
            varying, factor = (a, b.start) if a.slope else (b, a.start)
            result = Affine(varying.start * factor, varying.slope and varying.slope * factor)
        else:
            sign = 1 if node.operator == "+" else -1
            slope = b.slope and b.slope * sign
            slope = a.slope + slope if a.slope and slope else a.slope or slope
            result = Affine(a.start + b.start * sign, slope)
        if result.slope:
            self._outer.require((result.slope + MAX_SLOPE).is_index_below(2 * MAX_SLOPE))
        return result

    def _locate_element(self, node: ir.Subscript) -> Term:
        """Return the address of the element `node`, hoisting its bounds check if possible."""
        for other, (first, step) in self._progressions.items():
            if is_same_expression(node, other):
                return first.offset(self._step * step)
        if not 1 <= len(node.arguments) <= 3 or not self._is_array_path(node.base):
            raise Unsupported("an array that the loop replaces")
        base = self._hoist_array(node.base)
        with self._write_preheader() as outer:
            subscripts = list(map(self._analyze_subscript, node.arguments))
            affine = list(filter(None, subscripts))
            if len(affine) == len(subscripts):
                label, starts = outer.failure_label, [x.start - 1 for x in affine]
                first = outer.locate_number(base.term, starts, label)
                if not any(x.slope for x in affine):
                    return first
                sizes = ["linear_limit"] if len(affine) == 1 else ["rows", "columns", "pages"]
                step, scale = self.builder.wrap(0), self.builder.wrap(1)
                for axis, (x, start) in enumerate(zip(affine, starts, strict=True)):
                    if x.slope:
                        last = start + x.slope * self._last_step
                        outer.require(last.is_index_below(base.term[sizes[axis]]))
                        step = step + x.slope * scale
                    scale = base.term["stride"] if not axis else scale * base.term["columns"]
        if len(affine) == len(subscripts):
            self._progressions[node] = first, step
            return first.offset(self._step * step)
        if self._has_stored:
            raise Unsupported("a guard after a store")
        indices = self.to_indices(self.evaluate_subscripts(node, base))
        return self.locate_number(base.term, indices, self.failure_label)

    def _is_array_path(self, node: ir.Expression) -> bool:
        """Return whether `node` is a variable, field or cell item that the loop never replaces."""
        match node:
            case ir.Variable():
                return node.name not in self._scalars
            case ir.Field(base=ir.Subscript(has_braces=False) as step) | (
                ir.Subscript(has_braces=True) as step
            ):
                changing = self._scalars | self._arrays
                are_fixed = all(self._is_invariant(x, changing) for x in step.arguments)
                return are_fixed and self._is_array_path(step.base)
        return isinstance(node, ir.Field) and self._is_array_path(node.base)

    def _hoist_array(self, node: ir.Expression) -> Boxed:
        with self._write_preheader() as outer:
            call_count, base = outer.unit.call_count, outer.evaluate(node)
        if (
            not isinstance(base, Boxed)
            or (base.hint.is_known and base.hint.kind != DOUBLE)
            or outer.unit.call_count != call_count
        ):
            raise Unsupported("an array that is not double")
        return base

    def evaluate(self, node: ir.Expression) -> Operand:
        if isinstance(node, ir.Number | ir.End):
            return super().evaluate(node)
        has_end = any(isinstance(x, ir.End) for x in ir.walk(node))
        if not has_end and self._is_invariant(node, self._scalars | self._arrays):
            return self._hoist(node)
        if isinstance(node, ir.Subscript) and not node.has_braces:
            return Scalar(self._locate_element(node)[0])
        if isinstance(node, ir.Field | ir.Subscript) and self._is_array_path(node):
            value = self._hoist_array(node).term  # such as net.rate, where net.W changes
            with self._write_preheader() as outer:
                outer.require(value["linear_limit"] == 1)
                data = value["data"]
            return Scalar(data[0])
        if not isinstance(node, ir.Variable | ir.Unary | ir.Binary | ir.ShortCircuit | ir.Call):
            raise Unsupported("an operation on containers")
        return super().evaluate(node)

    def locate_variable(self, name: str) -> Term:
        if name not in self._shadows:
            raise Unsupported("a whole array that the loop changes")
        return self._shadows[name]

    def _write_block(self, statements: list[ir.Statement], following: str, end: str) -> None:
        builder = self.builder
        for node in statements:
            self._outer.record_line(node)
            match node:
                case ir.Assign(target=ir.Variable(name=name)):
                    value = self.evaluate(node.value)
                    if not isinstance(value, Scalar) or value.hint.kind != self.storage[name]:
                        raise Unsupported("a change of type")
                    self.store_number(self._shadows[name], to_float(value.term))
                    self.definitely_assigned.add(name)
                case ir.Assign(target=ir.Subscript(has_braces=False) as target):
                    number = self.to_number(self.evaluate(node.value)).term
                    self._locate_element(target)[0] = number
                    self._has_stored = True
                case ir.Assign():
                    raise Unsupported("assignment to a field or cell")
                case ir.If():
                    join, definitely_assigned = (
                        builder.create_label(),
                        set(self.definitely_assigned),
                    )
                    had_stored = has_stored = self._has_stored
                    for branch in node.branches:
                        self._has_stored = had_stored
                        test = self.evaluate_condition(branch.test) if branch.test else True
                        with builder.write_if(builder.wrap(test)):
                            self._write_block(branch.body, following, end)
                            builder.jump(join)
                        self.definitely_assigned = set(definitely_assigned)
                        has_stored |= self._has_stored
                    builder.start_block(join)
                    self._has_stored = has_stored
                case ir.Break() | ir.Continue():
                    builder.jump(end if isinstance(node, ir.Break) else following)

    def _prepare_variables(self) -> None:
        """Load the scalars into registers, and unshare each array that the loop modifies."""
        outer = self._outer
        for target in self._elements:
            if isinstance(target, ir.Subscript) and self._is_array_path(target.base):
                if isinstance(target.base, ir.Variable):
                    slot = outer.locate_container(target.base.name)
                    with self.builder.write_if(~is_unique(slot[0])):
                        self.builder.call(assignment.unshare, self.context, slot)
                        outer.require(is_unique(slot[0]))
                else:
                    name, steps = ir.get_target_name(target), outer.evaluate_steps(target.base)
                    slot = outer.locate_target(name, steps, outer.create_number(0.0), False)
                    outer.call(assignment.unshare, slot)
        for name in sorted(self._scalars):
            address = outer.locate_variable(name)
            self.storage[name] = outer.storage[name]
            if self.storage[name] == BOXED:
                raise Unsupported("a variable that is not a scalar")
            self._shadows[name] = self.builder.allocate(float)
            self.store_number(self._shadows[name], self.load_number(address))

    def _store_variables(self, numbers: dict[str, Term]) -> None:
        for name, number in numbers.items():
            self.store_number(self._outer.addresses[name], number)

    def _load_variables(self) -> dict[str, Term]:
        return {name: self.load_number(shadow) for name, shadow in self._shadows.items()}

    def write_kernel(self, counter: Term, length: Term, values: Affine, end: str) -> None:
        """Write a kernel that runs the iterations from ``counter[0]`` up to `length`.

        It jumps to the label `end` if it completes them, and otherwise falls through.
        """
        builder, outer, name = self.builder, self._outer, self._loop.variable.name
        head, fallback, restart, leave, done = (builder.create_label() for _ in range(5))
        outer.failure_label, self.failure_label = fallback, restart
        builder.start_block(head)
        start = counter[0]
        builder.jump_unless(start < length, end)
        step_count = (length - start < CHUNK_SIZE).select(length - start, CHUNK_SIZE)
        outer.write_poll(step_count)
        assert values.slope
        self._counter = Affine(values.start + start * values.slope, values.slope)
        self._last_step = step_count - 1
        self._prepare_variables()
        preheader_index = len(builder.lines)
        with builder.write_loop(0, step_count) as (self._step, following, _):
            initial = self._load_variables()
            self.counters = {
                name: self.create_count(self._counter.start + self._step * values.slope)
            }
            self.store_number(self._shadows[name], self.counters[name].term)
            self._write_block(self._loop.body, following, leave)
            builder.jump(following)
            builder.start_block(restart)
            self._store_variables(initial)
            counter[0] = start + self._step
            builder.jump(done)
        self._store_variables(self._load_variables())
        counter[0] = start + step_count
        builder.jump(head)
        builder.start_block(leave)
        self._store_variables(self._load_variables())
        builder.jump(end)
        with self._write_preheader():
            outer.complete_evaluation()
        builder.lines[preheader_index:preheader_index] = self._preheader
        builder.start_block(fallback)
        builder.call(memory.clear_failure, self.context)
        builder.start_block(done)
