"""The storage of variables: a double for a scalar, or else a pointer in a slot."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from nnclone.jit.llvm.builder import FunctionBuilder, Term
from nnclone.jit.llvm.primitives import Pointer

from ....analysis import ir
from ..hints import UNKNOWN, Hint, join_hints
from ..support import memory
from ..support.layout import DOUBLE, LOGICAL, UNSET, UNSET_BITS, Value
from .base import CompilationUnit, Lowering, to_float
from .operands import Boxed, Operand, Scalar

BOXED = -1  # the storage class of a variable that is not a DOUBLE or LOGICAL scalar


@dataclass
class VariableHints:
    """The hints of the variables of one scope. An update can only widen a hint."""

    hints: dict[str, Hint] = field(default_factory=dict)
    boxed: set[str] = field(default_factory=set)  # regardless of their hints

    def record(self, name: str, hint: Hint) -> None:
        self.hints[name] = join_hints(self.get_hint(name), hint.limit_depth())

    def get_hint(self, name: str) -> Hint:
        return self.hints.get(name, UNKNOWN)

    def get_storage(self, name: str) -> int:
        hint = self.get_hint(name)
        is_scalar = hint.is_single and hint.kind in (DOUBLE, LOGICAL) and name not in self.boxed
        return hint.kind if is_scalar else BOXED


def find_assigned_names(nodes: object) -> set[str]:
    return {ir.get_target_name(x) for node in ir.walk(nodes) for x in ir.get_targets(node)}


def find_loop_variables(nodes: object) -> set[str]:
    return {node.variable.name for node in ir.walk(nodes) if isinstance(node, ir.For)}


class VariableLowering(Lowering):
    """One lowering pass over a scope. Its code is valid only if `is_stable` holds at the end."""

    def __init__(
        self, unit: CompilationUnit, builder: FunctionBuilder, hints: VariableHints
    ) -> None:
        super().__init__(unit, builder)
        self.hints = hints
        self.storage: dict[str, int] = {}
        self.addresses: dict[str, Term] = {}
        self.written: set[str] = set()
        self.current_hints: dict[str, Hint] = {}  # since the last assignment, which dominates
        self.definitely_assigned: set[str] = set()
        self.possibly_cleared: set[str] = set()  # never in `certainly_set`
        self.counters: dict[str, Scalar] = {}  # the variables of the enclosing loops
        self._used_hints: dict[str, Hint] = {}

    def allocate_variable(self, name: str, is_boxed: bool) -> Term:
        raise NotImplementedError

    @property
    def is_stable(self) -> bool:
        return all(self.hints.get_storage(x) == kind for x, kind in self.storage.items()) and all(
            self.hints.get_hint(name) == hint for name, hint in self._used_hints.items()
        )

    def locate_variable(self, name: str) -> Term:
        if name not in self.addresses:
            self.storage[name] = self.hints.get_storage(name)
            with self.builder.write_prologue():
                self.addresses[name] = self.allocate_variable(name, self.storage[name] == BOXED)
        return self.addresses[name]

    def get_hint(self, name: str) -> Hint:
        if name in self.current_hints:
            return self.current_hints[name]
        self._used_hints.setdefault(name, self.hints.get_hint(name))
        return self.hints.get_hint(name)

    def invalidate_hints(self, names: Iterable[str]) -> None:
        for name in names:
            self.current_hints.pop(name, None)

    def load_number(self, address: Term) -> Term:
        return self.builder.load(address, float, "variable")

    def store_number(self, address: Term, number: Term) -> None:
        self.builder.store(address, number, "variable")

    def read_variable(self, name: str) -> Operand:
        if name in self.counters:
            return self.counters[name]
        address = self.locate_variable(name)
        if self.storage[name] == BOXED:
            value = address[0]
            if name not in self.definitely_assigned:
                self.require(value["kind"] != UNSET)
            return Boxed(value, self.get_hint(name))
        if name not in self.definitely_assigned:
            self.require(self.builder.load(address, int, "variable") >> 1 != UNSET_BITS >> 1)
        number = self.load_number(address)
        return Scalar(number != 0 if self.storage[name] == LOGICAL else number)

    def locate_container(self, name: str) -> Term:
        """Return the slot of the variable `name`, for an assignment to an element or a field."""
        self.hints.boxed.add(name)
        self.written.add(name)
        return self.builder.cast(Pointer[Value], self.locate_variable(name))

    def update_hint(self, name: str, hint: Hint) -> None:
        self.hints.record(name, hint)
        if hint.is_known:
            self.current_hints[name] = hint
        else:
            self.invalidate_hints([name])

    def convert_for_variable(self, name: str, operand: Operand, may_reuse: bool = False) -> Operand:
        """Convert `operand` to the storage form of the variable `name`.

        This is the only step of an assignment that can fail.
        """
        self.hints.record(name, operand.hint)
        address = self.locate_variable(name)
        if self.storage[name] == BOXED:
            if isinstance(operand, Scalar):
                return operand
            return self.box(operand, address[0] if may_reuse else None)
        if isinstance(operand, Scalar):
            return operand
        hint = operand.hint
        if hint.is_known and not hint.is_single:  # such as [], which does not widen a hint
            self.hints.boxed.add(name)
        return self.unbox(operand, self.storage[name])

    def store_variable(self, name: str, operand: Operand) -> None:
        """Assign `operand`, a result of `convert_for_variable`, to the variable `name`."""
        address = self.locate_variable(name)
        self.written.add(name)
        self.update_hint(name, operand.hint)
        if name not in self.possibly_cleared:
            self.definitely_assigned.add(name)
        if isinstance(operand, Scalar) and self.storage[name] != BOXED:
            self.check_failure()
            self.store_number(address, to_float(operand.term))
        else:
            self.store_in_slot(address, operand)

    def store_in_slot(self, slot: Term, operand: Operand) -> None:
        if isinstance(operand, Scalar):
            self.call(memory.assign_number, slot, operand.hint.kind, to_float(operand.term))
        else:
            self.call(memory.assign_value, slot, self.box(operand).term)

    def write_variable(self, name: str, operand: Operand) -> None:
        self.store_variable(name, self.convert_for_variable(name, operand, may_reuse=True))
