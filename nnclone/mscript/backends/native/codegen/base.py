"""The base class of lowering, with guards, support calls, conversions and fused loops."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from nnclone.jit.llvm.builder import FunctionBuilder, ModuleBuilder, Term
from nnclone.jit.llvm.primitives import LANE_COUNT, Mask, Pointer

from ....analysis import ir
from ....semantics import values
from ....signatures.traits import Effect
from ..hints import UNKNOWN, Definition, Hint, broadcast_hints, create_hint
from ..support import arithmetic, construction, memory
from ..support.layout import CELL, DOUBLE, LOGICAL, MAX_OPERANDS, STRUCT, TEXT, Value
from .operands import Boxed, Fused, Operand, Scalar, Transposed, Unsupported


@dataclass
class BuiltinSite:
    """A call from compiled code to the Python implementation of a builtin."""

    name: str
    statement: ir.Statement | None  # of the loop
    argument_count: int
    result_count: int
    effects: Effect
    call_count: int = 0


@dataclass
class CompilationUnit:
    """The compilation state that is shared by a loop and the functions that it calls."""

    get_line_index: Callable[[ir.Statement], int] | None  # for the profiler
    resolve_global: Callable[[str], tuple[str, Hint]]  # to the loop's name for it, and its hint
    slot_indices: dict[str, int] = field(default_factory=dict)  # of the loop's variables
    used_globals: set[str] = field(default_factory=set)  # by functions, under the loop's names
    written_globals: set[str] = field(default_factory=set)
    module: ModuleBuilder = field(default_factory=ModuleBuilder)
    constants: list[values.Value] = field(default_factory=list)
    builtin_sites: list[BuiltinSite] = field(default_factory=list)
    specializations: dict[object, Any] = field(default_factory=dict)
    definitions: dict[ir.Lambda, Definition] = field(default_factory=dict)
    loop_statement: ir.Statement | None = None  # the one being lowered
    call_count: int = 0  # of the calls written so far that may draw random numbers
    property_write_count: int = 0  # of the assignments and calls that change handle objects
    call_stack: list[ir.Function | ir.Lambda] = field(default_factory=list)

    def get_slot_index(self, name: str) -> int:
        return self.slot_indices.setdefault(name, len(self.slot_indices))


def to_float(term: Term) -> Term:
    return term.select(1.0, 0.0) if term.type in (bool, Mask) else term


def is_unique(value: Term) -> Term:
    return value["references"] + value["owner"] == 1


class Lowering:
    """The code generator for one LLVM function, whose first parameter is the context."""

    def __init__(self, unit: CompilationUnit, builder: FunctionBuilder) -> None:
        self.unit, self.builder, self.context = unit, builder, builder.parameters[0]
        self.is_speculative = True  # hints may be relied on, behind guards
        self.failure_label = ""  # abandons the statement
        self.abort_label = builder.create_label()  # leaves the function
        self.guard_count = 0
        self.statement: ir.Statement | None = None
        self.element_count: Term | None = None  # of the fused loop that is being written
        self.needs_check = False  # a support function may have failed since the last check
        self.needs_cleanup = False  # the statement may have temporaries or random draws
        self.has_property_read = False  # the statement uses a value that a handle object owns

    def evaluate(self, node: ir.Expression) -> Operand:
        raise NotImplementedError

    def write_cleanup(self) -> None:
        raise NotImplementedError

    def record_line(self, node: ir.Statement) -> None:
        """Record `node` as the current statement, also for the profiler if it is enabled."""
        self.statement = node
        if self.unit.get_line_index:
            self.context["current_line"][0] = self.unit.get_line_index(node)

    def complete_evaluation(self) -> None:
        """End the current statement or statement header, after which it cannot be retried."""
        self.check_failure()
        self.has_property_read = False
        if self.needs_cleanup:
            self.write_cleanup()
            self.needs_cleanup = False

    def write_poll(self, statement_count: Term | int) -> None:
        """Write a periodic poll, in which Python handles Ctrl-C.

        `statement_count` is subtracted from the poll budget, and the poll occurs when that reaches
        0.
        """
        builder, context = self.builder, self.context
        context["poll_budget"] = budget = context["poll_budget"] - statement_count
        poll, end = builder.create_label(), builder.create_label()
        builder.jump_unless(budget > 0, poll, is_rare=True)
        builder.jump(end)
        builder.start_block(poll)
        builder.jump_unless(builder.call(memory.poll_python, context), self.abort_label)
        builder.start_block(end)

    def require(self, condition: Term) -> None:
        """Abandon the statement unless `condition` holds."""
        self.guard_count += 1
        self.builder.jump_unless(condition, self.failure_label, is_rare=True)

    def check_failure(self) -> None:
        if self.needs_check:
            self.require(self.context["has_failed"] == 0)
            self.needs_check = False

    def call(self, function: Callable[..., Any], *arguments: Any) -> Term:
        """Write a call of the support `function` with the context and `arguments`."""
        self.needs_check = self.needs_cleanup = True
        return self.builder.call(function, self.context, *arguments)

    def create_temporary(self, hint: Hint, function: Callable[..., Any], *arguments: Any) -> Boxed:
        return Boxed(self.call(function, *arguments), hint, is_temporary=True)

    def set_operands(self, operands: Sequence[Operand]) -> Term:
        """Pass `operands` to the next variadic support function; return their address."""
        if len(operands) > MAX_OPERANDS:
            raise Unsupported(f"more than {MAX_OPERANDS} operands")
        terms = [self.box(x).term for x in operands]
        address = self.context["operands"]
        for index, term in enumerate(terms):
            address[index] = term
        return address

    def create_constant(self, value: values.Value) -> Boxed:
        self.unit.constants.append(value)
        term = self.context["constants"][len(self.unit.constants) - 1]
        return Boxed(term, create_hint(value), text=value if type(value) is str else None)

    def create_number(self, number: float) -> Scalar:
        is_integer = number.is_integer() and abs(number) < 2**31
        integer = self.builder.wrap(int(number)) if is_integer else None
        return Scalar(self.builder.wrap(number), integer, number)

    def create_count(self, integer: Term) -> Scalar:
        return Scalar(self.builder.convert(integer, float), integer)

    def box(self, operand: Operand, target: Term | None = None) -> Boxed:
        """Return `operand` as a boxed value. A fused loop may reuse the memory of `target`."""
        match operand:
            case Scalar(term=term, hint=hint):
                return self.create_temporary(hint, memory.box_number, hint.kind, to_float(term))
            case Transposed():
                source = operand.operand.term
                return self.create_temporary(operand.hint, construction.transpose, source)
            case Fused():
                return self._write_fused_loop(operand, target)
        return operand

    def unbox(self, operand: Operand, kind: int = DOUBLE) -> Scalar:
        """Return `operand` as a scalar of exactly `kind`, or else abandon the statement."""
        if isinstance(operand, Scalar):
            if operand.hint.kind != kind:
                raise Unsupported("a logical value where a number is expected")
            return operand
        value = self.box(operand).term
        if kind == DOUBLE:
            self.require(value["linear_limit"] == 1)
            return Scalar(value["data"][0])
        self.require((value["kind"] == kind) & (value["count"] == 1))
        return Scalar(value["data"][0] != 0)

    def narrow(self, operand: Operand) -> Operand:
        """Return `operand` as a scalar if its hint predicts a scalar, and otherwise unchanged."""
        hint = operand.hint
        if self.is_speculative and hint.is_single and hint.kind in (DOUBLE, LOGICAL):
            return self.unbox(operand, hint.kind)
        return operand

    def to_number(self, operand: Operand) -> Scalar:
        """Convert `operand` to a double. Abandon the statement unless it is a real scalar.

        The accepted classes are double and logical.
        """
        if isinstance(operand := self.narrow(operand), Scalar):
            return operand if operand.term.type is float else Scalar(to_float(operand.term))
        return Scalar(self.call(arithmetic.unbox_number, self.box(operand).term))

    def to_integer(self, operand: Operand) -> Term:
        """Convert the double scalar `operand` to an integer, or else abandon the statement."""
        scalar = self.unbox(operand)
        if scalar.integer is not None:
            return scalar.integer
        integer = self.builder.convert(scalar.term, int)
        self.require(self.builder.convert(integer, float) == scalar.term)
        return integer

    def to_truth(self, term: Term) -> Term:
        """Convert the number `term` to a boolean. Abandon the statement if it is NaN."""
        if term.type in (bool, Mask):
            return term
        self.require(term == term)
        return term != 0

    def require_array(self, operand: Operand) -> Term:
        """Return `operand` as a boxed value, with a guard that its size fields are valid."""
        value = self.box(operand)
        if not (self.is_speculative and value.hint.kind in (DOUBLE, LOGICAL, CELL, STRUCT)):
            return self.call(memory.require_array, value.term)
        kind = value.term["kind"]
        self.require(kind <= TEXT if value.hint.kind <= TEXT else (kind - CELL).is_index_below(2))
        return value.term

    def apply_elementwise(
        self,
        rule: Callable[..., Term],
        operands: Sequence[Operand],
        kind: int = DOUBLE,
        is_vectorizable: bool = True,
    ) -> Operand:
        """Apply `rule`, a function of terms, to the elements of `operands`.

        Scalars are computed immediately; for arrays, return a deferred `Fused` expression.
        """
        parts: list[Scalar | Fused] = []
        for operand in operands:
            if self.is_speculative and operand.hint.is_number:
                operand = operand if isinstance(operand, Scalar) else self.to_number(operand)
            parts.append(operand if isinstance(operand, Scalar | Fused) else self.fuse(operand))
        arrays = [x for x in parts if isinstance(x, Fused)]

        def compute(elements: Mapping[Boxed, Term]) -> Term:
            return rule(*(x.term if isinstance(x, Scalar) else x.compute(elements) for x in parts))

        if not arrays:
            return Scalar(compute({}))
        return Fused(
            [leaf for x in arrays for leaf in x.leaves],
            compute,
            broadcast_hints(kind, [x.hint for x in arrays]),
            is_vectorizable and all(x.is_vectorizable for x in arrays),
        )

    def fuse(self, operand: Operand, is_logical: bool = False) -> Fused:
        """Return `operand` as the only leaf of an element-wise expression."""
        leaf = self.box(operand)
        if is_logical:
            self.require(leaf.term["kind"] == LOGICAL)
            return Fused([leaf], lambda elements: elements[leaf] != 0, leaf.hint, True)
        return Fused([leaf], lambda elements: elements[leaf], leaf.hint, True)

    def _write_fused_loop(self, fused: Fused, target: Term | None) -> Boxed:
        builder, leaves = self.builder, fused.leaves
        operands = self.set_operands(leaves)
        # A guard inside the loop must not leave the target half written.
        if target is None or not fused.is_vectorizable:
            target = next((x.term for x in leaves if x.is_temporary), None) or self.context["empty"]
        kind = LOGICAL if fused.hint.kind == LOGICAL else DOUBLE
        result = self.call(arithmetic.prepare_elementwise, len(leaves), kind, target)
        sources = [builder.cast(Pointer[float], operands[k]) for k in range(len(leaves))]
        data, step = result["data"], LANE_COUNT if fused.is_vectorizable else 1
        self.element_count = result["count"]
        with builder.write_loop(0, self.element_count, step) as (index, _, _):
            if fused.is_vectorizable:
                elements = [builder.load_vector(x.offset(index)) for x in sources]
                vector = to_float(fused.compute(dict(zip(leaves, elements, strict=True))))
                builder.store_vector(data.offset(index), vector)
            else:
                elements = [x[index] for x in sources]
                data[index] = to_float(fused.compute(dict(zip(leaves, elements, strict=True))))
        return Boxed(result, fused.hint, is_temporary=True)

    def call_python(
        self,
        name: str,
        arguments: Sequence[Operand],
        result_count: int = 1,
        effects: Effect = Effect.NONE,
    ) -> list[Boxed]:
        """Call the builtin `name` in Python, without leaving the statement."""
        operands = self.set_operands(arguments)
        site = BuiltinSite(name, self.unit.loop_statement, len(arguments), result_count, effects)
        self.unit.builtin_sites.append(site)
        self.call(memory.call_builtin, len(self.unit.builtin_sites) - 1)
        self.check_failure()
        return [Boxed(self.builder.cast(Value, operands[k]), UNKNOWN) for k in range(result_count)]
