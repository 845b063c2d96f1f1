"""Lowers a user-defined function, once for each combination of argument hints.

A compiled function's only effects are random draws and changes to global variables and handle
objects. A failure undoes them, so Python can execute the calling statement from its start.
"""

from collections.abc import Sequence
from typing import NamedTuple

from nnclone.jit.llvm.builder import FunctionBuilder, Term
from nnclone.jit.llvm.primitives import Pointer

from ....analysis import ir
from ....errors import ScriptError
from ..hints import Definition, Hint, get_name_code
from ..support import memory
from ..support.layout import HANDLE, LOGICAL, MAX_SAVED_VARIABLES, UNSET, UNSET_BITS, Context, Value
from .base import CompilationUnit, to_float
from .operands import Boxed, Operand, Scalar, Unsupported
from .statements import StatementLowering
from .variables import VariableHints, find_loop_variables

MAX_CALL_DEPTH = 16


class Form(NamedTuple):
    """The calling convention of an argument or a result: its hint, and whether it is unboxed."""

    hint: Hint
    is_scalar: bool

    def create_operand(self, term: Term) -> Operand:
        if not self.is_scalar:
            return Boxed(term, self.hint)
        return Scalar(term != 0 if self.hint.kind == LOGICAL else term)

    @property
    def type(self) -> type:
        return float if self.is_scalar else Value


class Specialization(NamedTuple):
    symbol: str
    results: list[Form]
    writes_properties: bool  # of handle objects


class CallLowering(StatementLowering):
    def call_user_function(
        self, callee: ir.UserFunction, arguments: Sequence[Operand], result_count: int
    ) -> Sequence[Operand]:
        try:
            function = callee.get_function()
        except ScriptError:
            raise Unsupported(f"the invalid function {callee.name}") from None
        operands = [x if isinstance(x, Scalar) else self.box(x) for x in arguments]
        forms = tuple(Form(x.hint, isinstance(x, Scalar)) for x in operands)
        key = function, forms, result_count, self.is_speculative
        if key not in self.unit.specializations:
            self.unit.specializations[key] = _specialize(self.unit, *key)
        specialization = self.unit.specializations[key]
        if isinstance(specialization, str):
            raise Unsupported(specialization)
        if specialization.writes_properties:
            self.unit.property_write_count += 1
        self.check_failure()
        results = self.builder.allocate(float, max(result_count, 1))
        terms = [self.context, results, *(to_float(x.term) for x in operands)]
        self.require(self.builder.call_symbol(specialization.symbol, bool, terms))
        self.needs_cleanup = True
        if self.statement:
            self.record_line(self.statement)
        return [
            form.create_operand(self.builder.load(results.offset(k), form.type, "element"))
            for k, form in enumerate(specialization.results)
        ]


class _FunctionLowering(CallLowering):
    needs_atomic_assignment = False

    def __init__(
        self,
        unit: CompilationUnit,
        builder: FunctionBuilder,
        hints: VariableHints,
        function: ir.Function,
    ) -> None:
        super().__init__(unit, builder, hints)
        self._function = function
        self._return_label, self.failure_label = builder.create_label(), self.abort_label
        self.possibly_cleared = find_loop_variables(function.block.statements)
        statements = list(ir.walk(function.block.statements))
        loop_count = sum(isinstance(x, ir.For) for x in statements)
        self._slots = builder.allocate(Value, len(function.block.scope.variables) + loop_count + 1)
        self._slot_count = 0
        self._globals: dict[str, tuple[str, Hint]] = {}

    def allocate_variable(self, name: str, is_boxed: bool) -> Term:
        if not is_boxed:
            address = self.builder.emit(Pointer[float], "alloca double")
            self.store_number(address, self.builder.wrap(UNSET_BITS))
            return address
        self._slot_count += 1
        address = self._slots.offset(self._slot_count - 1)
        address[0] = self.context["unset"]
        return address

    def _locate_global(self, name: str) -> Term:
        if name not in self._globals:
            raise Unsupported(f"the shared variable {name}")
        return self.context["slots"].offset(self.unit.get_slot_index(self._globals[name][0]))

    def locate_variable(self, name: str) -> Term:
        if name in self._function.block.scope.shared:
            raise Unsupported(f"this assignment to the shared variable {name}")
        return super().locate_variable(name)

    def read_variable(self, name: str) -> Operand:
        if name not in self._function.block.scope.shared:
            return super().read_variable(name)
        value = self._locate_global(name)[0]
        self.require(value["kind"] != UNSET)
        key, hint = self._globals[name]
        operand = Boxed(value, hint)
        return self.hold(operand) if key in self.unit.written_globals else operand

    def write_variable(self, name: str, operand: Operand) -> None:
        if name not in self._function.block.scope.shared:
            super().write_variable(name, operand)
            return
        slot, value = self._locate_global(name), self.box(operand)
        if len(self.unit.written_globals | {self._globals[name][0]}) > MAX_SAVED_VARIABLES:
            raise Unsupported("too many global variables")
        self.unit.written_globals.add(self._globals[name][0])
        self.require(slot[0]["kind"] != UNSET)  # Python would have to create it
        self.call(memory.save_variable, slot)
        self.store_in_slot(slot, value)

    def lower_statement(self, node: ir.Statement) -> None:
        is_global = isinstance(node, ir.Declare) and node.keyword == "global"
        if isinstance(node, ir.Declare) and is_global and node in self._function.block.statements:
            self._globals |= {name: self.unit.resolve_global(name) for name in node.names}
            self.unit.used_globals.update(key for key, _ in self._globals.values())
        elif isinstance(node, ir.Assign) and (closure := self._create_closure(node)):
            self.write_target(node.target, closure)
            self.complete_evaluation()
        else:
            super().lower_statement(node)

    def _create_closure(self, node: ir.Assign) -> Boxed | None:
        """Return the closure for the assignment `node`, ``f = @(x) ...``, or None if it escapes.

        A closure that is only called never has to be converted to a Python value.
        """
        function, block = node.value, self._function.block
        if not isinstance(function, ir.Lambda) or not isinstance(node.target, ir.Variable):
            return None
        name, nodes = node.target.name, list(ir.walk(block.statements))
        non_escaping_uses = {
            x.base for x in nodes if isinstance(x, ir.Subscript) and not x.has_braces
        }
        non_escaping_uses |= {x.target for x in nodes if isinstance(x, ir.Assign)}
        if (
            node.echo
            or name in block.scope.outputs | block.scope.shared
            or any(
                isinstance(x, ir.Variable) and x.name == name and x not in non_escaping_uses
                for x in nodes
            )
            or not all(isinstance(x, ir.Variable) for x in function.captures.values())
        ):
            return None
        captures = {x: self.box(self.read_variable(x)) for x in sorted(function.captures)}
        definition = self.unit.definitions.setdefault(function, Definition(function))
        fields = tuple((x, value.hint) for x, value in captures.items())
        hint = Hint(HANDLE, fields=fields, definition=definition)
        closure = self.create_temporary(hint, memory.create_value, HANDLE, 1, len(captures), 1)
        self.check_failure()
        closure.term["tag"] = definition.tag
        for index, (captured, value) in enumerate(captures.items()):
            words = closure.term["data"]
            self.store_in_slot(words.offset(index, Pointer[Value]), value)
            words.offset(len(captures) + index, Pointer[int])[0] = get_name_code(captured)
        return closure

    def is_variable(self, callee: ir.Callee) -> bool:
        return isinstance(callee, ir.VariableOrFunction)

    def convert_for_variable(self, name: str, operand: Operand, may_reuse: bool = False) -> Operand:
        if not self.is_speculative and not isinstance(operand, Scalar):
            self.hints.boxed.add(name)
        return super().convert_for_variable(name, operand, may_reuse)

    def write_statement(self, node: ir.Statement) -> None:
        self.record_line(node)
        line_count, depth = len(self.builder.lines), self.branch_depth
        try:
            self.lower_statement(node)
        except Unsupported:
            if not depth:
                raise
            # Such a branch, as one that calls `error`, may never be taken.
            del self.builder.lines[line_count:]
            self.branch_depth = depth
            self.builder.jump(self.abort_label)

    def write_cleanup(self) -> None:
        self.builder.call(memory.release_temporaries, self.context)

    def write_return(self) -> None:
        self.builder.jump(self._return_label)

    def write_function(self, forms: Sequence[Form], result_count: int) -> list[Form]:
        function, builder, context = self._function, self.builder, self.context
        _, results, *parameters = builder.parameters
        outer_base = context["temporary_base"]
        context["temporary_base"] = context["temporary_count"]
        for name, form, term in zip(function.parameters, forms, parameters, strict=False):
            if name != "~":
                self.write_variable(name, form.create_operand(term))
        counts = {"nargin": len(forms), "nargout": result_count}
        for name in function.implicit_parameters:
            self.write_variable(name, self.create_number(float(counts[name])))
        self.complete_evaluation()
        with self.enter_block(function.block.statements):
            self.write_block(function.block.statements)
        builder.start_block(self._return_label)
        outputs = [self.read_variable(name) for name in function.outputs[:result_count]]
        context["temporary_base"] = outer_base
        for index, output in enumerate(outputs):
            held = self.hold(output)
            assert isinstance(held, Scalar | Boxed)
            builder.store(results.offset(index), to_float(held.term), "element")
        self._write_exit(context["has_failed"] == 0)
        builder.start_block(self.abort_label)
        context["temporary_base"] = outer_base
        self._write_exit(False)
        return [Form(x.hint, isinstance(x, Scalar)) for x in outputs]

    def _write_exit(self, has_succeeded: Term | bool) -> None:
        if self._slot_count:
            self.builder.call(memory.release_slots, self.context, self._slots, self._slot_count)
        self.builder.return_value(has_succeeded)


def _validate_call(function: ir.Function, argument_count: int, result_count: int) -> None:
    if function.nested or function.outer_variables or function.block.scope.is_open:
        raise Unsupported("nested functions, load or eval")
    if "varargin" in function.parameters or "varargout" in function.outputs:
        raise Unsupported("varargin or varargout")
    if argument_count > len(function.parameters) or result_count > len(function.outputs):
        raise Unsupported("too many arguments")


def _specialize(
    unit: CompilationUnit,
    function: ir.Function,
    forms: Sequence[Form],
    result_count: int,
    is_speculative: bool,
) -> Specialization | str:
    """Compile `function` for the argument `forms`, or return the reason that it is unsupported."""
    if function in unit.call_stack or len(unit.call_stack) >= MAX_CALL_DEPTH:
        raise Unsupported("recursion")
    hints, write_count = VariableHints(), unit.property_write_count
    parameter_types = [Context, Pointer[float], *(form.type for form in forms)]
    unit.call_stack.append(function)
    try:
        _validate_call(function, len(forms), result_count)
        while True:
            builder = FunctionBuilder(unit.module, "", parameter_types, bool)
            lowering = _FunctionLowering(unit, builder, hints, function)
            lowering.is_speculative = is_speculative
            results = lowering.write_function(forms, result_count)
            if lowering.is_stable:
                builder.symbol = f"function{len(unit.module.definitions)}"
                builder.finish(is_exported=False)
                writes_properties = unit.property_write_count != write_count
                return Specialization(builder.symbol, results, writes_properties)
    except Unsupported as error:
        return f"{error}, in {function.name}"
    finally:
        unit.call_stack.pop()
