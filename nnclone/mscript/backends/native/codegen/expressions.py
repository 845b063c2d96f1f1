"""Lowers operators, literals and calls."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from nnclone.jit.llvm.builder import FunctionBuilder, Term

from ....analysis import ir
from ....semantics.values import normalize_value
from ....signatures.index import get_signatures
from ....signatures.traits import Effect
from ..hints import BLANK, MANY, UNKNOWN, Hint, broadcast_hints, get_name_code, join_all_hints
from ..support import arithmetic, construction, indexing, memory, products
from ..support.layout import CELL, DOUBLE, HANDLE, LOGICAL, OPAQUE, TEXT
from . import objects
from .assignments import AssignmentLowering, predict_concatenation
from .base import CompilationUnit, to_float
from .builtins import LOWERINGS, PARTIAL_LOWERINGS
from .elementwise import LOGICAL_RULES, RULES, apply_logical_rule, apply_rule
from .mapping import map_elements
from .operands import Boxed, Operand, Scalar, Transposed, Unsupported
from .subscripts import get_field_name, is_parenthesized
from .variables import VariableHints

UNARY_FUNCTIONS = {"-": "uminus", "+": "uplus", "~": "not", "'": "ctranspose", ".'": "transpose"}
BINARY_FUNCTIONS = {
    **{"+": "plus", "-": "minus", ".*": "times", "./": "rdivide", ".\\": "ldivide", ".^": "power"},
    **{"*": "mtimes", "/": "mrdivide", "\\": "mldivide", "^": "mpower", "&": "and", "|": "or"},
    **{"==": "eq", "~=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"},
}
# The element-wise form of a matrix operator, and which operands must be scalars for it.
SCALAR_FORMS = {
    "mrdivide": ("rdivide", [1]),
    "mldivide": ("ldivide", [0]),
    "mpower": ("power", [0, 1]),
}
# These only read the session's state, so a statement that calls one can be executed again.
REPEATABLE_BUILTINS = frozenset({"toc", "clock", "cputime", "now", "isKey"})


def _accepts_arguments(function: Any, count: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * count)
    except TypeError:
        return False
    return True


def _unwrap_indirect_call(
    callee: ir.Callee, arguments: list[ir.Expression]
) -> tuple[ir.Callee, list[ir.Expression]]:
    """Return the callee and the arguments of the direct call equivalent to `callee(arguments)`.

    This unwraps ``feval(@f, ...)``, and ``bsxfun(@f, a, b)`` for an element-wise ``f``.
    """
    match callee, arguments:
        case ir.Builtin(name="feval"), [ir.FunctionHandle() as handle, *rest]:
            return handle.callee, rest
        case ir.Builtin(name="bsxfun"), [ir.FunctionHandle(callee=ir.Builtin() as inner), a, b] if (
            inner.name in RULES and RULES[inner.name].operand_count == 2
        ):
            return inner, [a, b]
    return callee, arguments


class ExpressionLowering(AssignmentLowering):
    def __init__(
        self, unit: CompilationUnit, builder: FunctionBuilder, hints: VariableHints
    ) -> None:
        super().__init__(unit, builder, hints)
        self._bindings: dict[str, Operand] | None = None  # inside an anonymous function

    def is_variable(self, callee: ir.Callee) -> bool:
        """Return whether the name of `callee` refers to a variable instead of a function."""
        raise NotImplementedError

    def call_user_function(
        self, callee: ir.UserFunction, arguments: Sequence[Operand], result_count: int
    ) -> Sequence[Operand]:
        raise NotImplementedError

    def evaluate(self, node: ir.Expression) -> Operand:
        match node:
            case ir.Number(is_imaginary=False):
                return self.create_number(node.value)
            case ir.Text(is_string=False):
                return self.create_constant(node.value)
            case ir.Variable():
                return self._read_name(node.name)
            case ir.Binary():
                operands = [self.evaluate(node.left), self.evaluate(node.right)]
                return self.call_builtin(BINARY_FUNCTIONS[node.operator], operands, 1)[0]
            case ir.Unary():
                operands = [self.evaluate(node.operand)]
                return self.call_builtin(UNARY_FUNCTIONS[node.operator], operands, 1)[0]
            case ir.ShortCircuit():
                return self._evaluate_short_circuit(node)
            case ir.Subscript(has_braces=True):
                return self.evaluate_content(node)
            case ir.Subscript() | ir.Call() | ir.Field():
                return self.evaluate_results(node, 1)[0]
            case ir.End():
                return self.evaluate_end(node)
            case ir.Range():
                return self.evaluate_range(node)
            case ir.Concatenation():
                return self._evaluate_concatenation(node.rows)
            case ir.CellLiteral():
                return self._evaluate_cell(node.rows)
            case ir.Lambda() | ir.FunctionHandle():
                raise Unsupported("the creation of a function handle")
        raise Unsupported("a complex number, a string or a lone colon")

    def _read_name(self, name: str) -> Operand:
        if self._bindings is None:
            return self.read_variable(name)
        if name not in self._bindings:
            raise Unsupported(f"the undefined variable {name}")
        return self._bindings[name]

    def evaluate_condition(self, node: ir.Expression) -> Term:
        return self._to_condition(self.evaluate(node))

    def _evaluate_short_circuit(self, node: ir.ShortCircuit) -> Operand:
        is_elementwise = len(node.operator) == 1

        def to_flag(operand: Operand) -> Term:
            if is_elementwise and not isinstance(operand, Scalar):
                operand = self.to_number(operand)
            flag = self._to_condition(operand)
            self.check_failure()
            return flag

        left = self.evaluate(node.left)
        if (
            is_elementwise
            and not left.hint.is_number
            and (left.hint.is_known or not self.is_speculative)
        ):
            left = self.box(left)
            self.require(left.term["count"] != 1)  # a scalar would short-circuit
            operands = [left, self.evaluate(node.right)]
            return self.call_builtin(BINARY_FUNCTIONS[node.operator], operands, 1)[0]
        result = self.builder.allocate(bool)
        result[0] = flag = to_flag(left)
        with self.builder.write_if(flag if node.operator[0] == "&" else ~flag):
            result[0] = to_flag(self.evaluate(node.right))
        return Scalar(result[0])

    def _to_condition(self, operand: Operand) -> Term:
        if isinstance(operand, Scalar):
            return self.to_truth(operand.term)
        if operand.hint.kind == OPAQUE:
            raise Unsupported("an integer, single or complex condition")
        return self.call(arithmetic.is_true, self.box(operand).term)

    def _evaluate_concatenation(self, rows: list[list[ir.Expression]]) -> Operand:
        items = [item for row in rows for item in row]
        if not items:
            return Boxed(self.context["empty"], BLANK, text="")
        is_rectangular = len({*map(len, rows)}) == 1
        numbers = [x.value for x in items if isinstance(x, ir.Number) and not x.is_imaginary]
        if is_rectangular and 1 < len(numbers) == len(items):
            return self.create_constant(normalize_value(np.reshape(numbers, (len(rows), -1))))
        if len(items) == 1 and (collected := self.evaluate_list(items[0])):
            hint = predict_concatenation([collected[1]] * 2, 1)
            return self.create_temporary(hint, construction.concatenate_cell, collected[0].term, 1)
        operands = [[self.evaluate(item) for item in row] for row in rows]
        if len(rows) > 1 and all(len(row) == 1 for row in rows):
            return self.concatenate([row[0] for row in operands], 0)
        return self.concatenate([self.concatenate(row, 1) for row in operands], 0)

    def concatenate(self, operands: list[Operand], axis: int) -> Operand:
        if len(operands) == 1:
            return operands[0]
        kinds = {x.hint.kind for x in operands if x.hint.is_known and not x.hint.is_blank}
        if OPAQUE in kinds or (len(kinds) > 1 and max(kinds) > LOGICAL):
            return self._call_python_builtin("horzcat" if axis else "vertcat", operands, 1)[0]
        hint = predict_concatenation([x.hint for x in operands], axis)
        scalars = [x.term for x in operands if isinstance(x, Scalar)]
        if not operands or len(scalars) < len(operands):
            parts = self.set_operands(operands)
            return self.create_temporary(
                hint, construction.concatenate_values, parts, len(operands), axis
            )
        shape = (1, len(scalars), 1) if axis else (len(scalars), 1, 1)
        result = self.create_temporary(hint, memory.create_value, hint.kind, *shape)
        self.check_failure()
        data = result.term["data"]
        for index, term in enumerate(scalars):
            data[index] = to_float(term)
        return result

    def _evaluate_cell(self, rows: list[list[ir.Expression]]) -> Operand:
        if len({*map(len, rows)}) > 1 or not all(rows):
            raise Unsupported("a cell literal with rows of different lengths")
        items = [self.evaluate(item) for row in rows for item in row]
        shape = len(rows), len(rows[0]) if rows else 0
        content = join_all_hints(x.hint for x in items)
        hint = Hint(CELL, min(shape[0], MANY), min(shape[1], MANY), content)
        self.set_operands(items)
        return self.create_temporary(hint, construction.create_cell, *shape)

    def evaluate_results(self, node: ir.Expression, count: int) -> Sequence[Operand]:
        """Return at least `count` results if `node` is a call, or else the value of `node`."""
        has_read, write_count = self.has_property_read, self.unit.property_write_count
        results = self._evaluate_results(node, count)
        if has_read and self.unit.property_write_count != write_count:
            raise Unsupported("a call that may change a property that the statement has read")
        return results

    def _evaluate_member(
        self, member: ir.Field, subscript: ir.Subscript | None, count: int
    ) -> Sequence[Operand]:
        """Return `count` results of the property access or method call `member`.

        `member` is ``x.name``, and `subscript` is the enclosing ``x.name(...)``, if any.
        """
        name, arguments = get_field_name(member), subscript.arguments if subscript else []
        base: Operand
        if user_class := objects.find_qualifying_class(member.base):
            if self.is_variable(ir.LateBound(user_class.name)):
                raise Unsupported("a variable that hides a class")
            if method := objects.find_method(user_class, name):
                return self._call(method.function, list(map(self.evaluate, arguments)), count)
            base = objects.read_constant(self, user_class, name)
        elif is_parenthesized(member.base):
            base = self.evaluate_field(member)
        else:
            owner = self.box(self.evaluate(member.base))
            if objects.find_methods(owner.hint, name):
                return self._call_method(owner, name, list(map(self.evaluate, arguments)), count)
            base = self.select_field(owner, name)
        if not count:
            raise Unsupported("this kind of statement")
        if subscript:
            return self._apply_subscripts(subscript, base, count)
        if count > 1:
            raise Unsupported("a comma-separated list")
        return [base]

    def _call_method(
        self, owner: Boxed, name: str, arguments: list[Operand], count: int, has_dot: bool = True
    ) -> Sequence[Operand]:
        """Call the method `name` of `owner` with `arguments`, and return `count` results.

        If the call uses dot syntax (`has_dot`), a static method does not receive `owner`.
        """
        operands = [x if isinstance(x, Scalar) else self.box(x) for x in arguments]

        def call(method: objects.Method, receiver: Boxed) -> Sequence[Operand]:
            receivers = [] if method.is_static and has_dot else [receiver]
            return self.call_user_function(method.function, [*receivers, *operands], count)

        return objects.dispatch_method(self, owner, name, call)

    def _evaluate_results(self, node: ir.Expression, count: int) -> Sequence[Operand]:
        if isinstance(node, ir.Field):
            return self._evaluate_member(node, None, count)
        if is_parenthesized(node) and isinstance(node.base, ir.Field):
            return self._evaluate_member(node.base, node, count)
        if isinstance(node, ir.Call):
            callee = node.callee
            is_bound = self._bindings is not None and callee.name in self._bindings
            if not (is_bound or (self._bindings is None and self.is_variable(callee))):
                callee = callee.function if isinstance(callee, ir.VariableOrFunction) else callee
                if isinstance(callee, ir.Builtin) and callee.name == "arrayfun" and count == 1:
                    return [self._evaluate_arrayfun(node.arguments)]
                callee, arguments = _unwrap_indirect_call(callee, node.arguments)
                return self._call(callee, list(map(self.evaluate, arguments)), count)
            base = self._read_name(callee.name)
            if not node.arguments and base.hint.kind == HANDLE:
                raise Unsupported("a function handle that may be undefined")
        elif isinstance(node, ir.Subscript) and not node.has_braces:
            base = self.evaluate(node.base)
        elif count > 1:
            raise Unsupported("a comma-separated list")
        else:
            return [self.evaluate(node)]
        return self._apply_subscripts(node, base, count)

    def _apply_subscripts(
        self, node: ir.Subscript | ir.Call, base: Operand, count: int
    ) -> Sequence[Operand]:
        if base.hint.kind == HANDLE:
            return self._call_handle(base, list(map(self.evaluate, node.arguments)), count)
        if count > 1:
            raise Unsupported("several results of an unknown function")
        if isinstance(node, ir.Call) and not node.arguments:
            if not isinstance(base, Scalar):  # Python would call a handle
                self.require((base := self.box(base)).term["kind"] < OPAQUE)
            return [base]
        return [self.select_elements(node, base)]

    def _call(self, callee: ir.Callee, arguments: list[Operand], count: int) -> Sequence[Operand]:
        if isinstance(callee, ir.UserFunction):
            return self.call_user_function(callee, arguments, count)
        if arguments and objects.find_methods(arguments[0].hint, callee.name):
            owner = self.box(arguments[0])
            return self._call_method(owner, callee.name, arguments[1:], count, has_dot=False)
        if not isinstance(callee, ir.Builtin):
            raise Unsupported(f"a call of {callee.name}")
        if callee.name == "feval" and arguments and arguments[0].hint.kind == HANDLE:
            return self._call_handle(arguments[0], arguments[1:], count)
        return self.call_builtin(callee.name, arguments, max(count, 1))

    def _call_handle(
        self, handle: Operand, arguments: list[Operand], count: int
    ) -> Sequence[Operand]:
        self.unit.call_count += 1
        value, definition = self.box(handle).term, handle.hint.definition
        assert definition
        self.require((value["kind"] == HANDLE) & (value["tag"] == definition.tag))
        function = definition.callee
        if not isinstance(function, ir.Lambda):
            return self._call(function, arguments, count)
        self.require(value["count"] == len(handle.hint.fields))
        captures: dict[str, Operand] = {
            name: Boxed(self.call(indexing.get_record_field, value, get_name_code(name)), hint)
            for name, hint in handle.hint.fields
        }
        return self._inline_lambda(function, captures, arguments, count)

    def _evaluate_arrayfun(self, arguments: list[ir.Expression]) -> Operand:
        call: Callable[[list[Operand], int], Sequence[Operand]]
        match arguments[0] if arguments else None:
            case ir.Lambda() as function:
                if not all(isinstance(x, ir.Variable) for x in function.captures.values()):
                    raise Unsupported("an anonymous function whose captures may be undefined")
                captures = {name: self._read_name(name) for name in function.captures}
                call = partial(self._inline_lambda, function, captures)
            case ir.FunctionHandle(callee=callee):
                call = partial(self._call, callee)
            case node if node and (handle := self.evaluate(node)).hint.kind == HANDLE:
                call = partial(self._call_handle, handle)
            case _:
                raise Unsupported("arrayfun of an unknown function")
        arrays = list(map(self.evaluate, arguments[1:]))
        return map_elements(self, lambda elements: call(elements, 1)[0], arrays)

    def _inline_lambda(
        self,
        function: ir.Lambda,
        captures: dict[str, Operand],
        arguments: list[Operand],
        count: int,
    ) -> Sequence[Operand]:
        if len(arguments) != len(function.parameters) or "varargin" in function.parameters:
            raise Unsupported("an anonymous function with a variable number of arguments")
        if function in self.unit.call_stack or function.reads_nargin:
            raise Unsupported("a recursive anonymous function, or nargin in one")
        bindings = dict(captures)
        nodes = list(ir.walk(function.body))
        uses = [x.name for x in nodes if isinstance(x, ir.Variable)]
        is_conditional = any(isinstance(x, ir.ShortCircuit) for x in nodes)
        for name, argument in zip(function.parameters, arguments, strict=True):
            if not isinstance(argument, Scalar) and (uses.count(name) != 1 or is_conditional):
                argument = Boxed(self.box(argument).term, argument.hint)
            bindings[name] = argument
        outer, self._bindings = self._bindings, bindings
        self.unit.call_stack.append(function)
        try:
            return self.evaluate_results(function.body, count)
        finally:
            self._bindings = outer
            self.unit.call_stack.pop()

    def _multiply(self, left: Operand, right: Operand) -> Operand:
        hints = [left.hint, right.hint]
        if isinstance(left, Scalar) or isinstance(right, Scalar):
            return apply_rule(self, "times", [left, right])
        if not any(x.is_number for x in hints):
            known = all(x.is_known for x in hints)
            hint = Hint(DOUBLE, hints[0].rows, hints[1].columns) if known else UNKNOWN
        elif self.is_speculative:
            return apply_rule(self, "times", [left, right])
        else:
            hint = broadcast_hints(DOUBLE, hints)
        transposes = products.TRANSPOSE_LEFT if isinstance(left, Transposed) else 0
        transposes |= products.TRANSPOSE_RIGHT if isinstance(right, Transposed) else 0
        terms = [
            self.box(x.operand if isinstance(x, Transposed) else x).term for x in (left, right)
        ]
        return self.create_temporary(hint, products.multiply_matrices, *terms, transposes)

    def _apply_operator(self, name: str, operands: list[Operand]) -> Operand | None:
        """Apply the numeric function `name` to `operands`; return None if it has no native form."""
        if name in RULES and len(operands) == RULES[name].operand_count:
            return apply_rule(self, name, operands)
        if name in LOGICAL_RULES and len(operands) == LOGICAL_RULES[name][1]:
            return apply_logical_rule(self, name, operands)
        if name == "mtimes" and len(operands) == 2:
            return self._multiply(*operands)
        if name in SCALAR_FORMS and len(operands) == 2:
            rule, positions = SCALAR_FORMS[name]
            if all(
                isinstance(x, Scalar)
                or (self.is_speculative and (x.hint.is_number or not x.hint.is_known))
                for x in (operands[k] for k in positions)
            ):
                parts = [self.to_number(x) if k in positions else x for k, x in enumerate(operands)]
                return apply_rule(self, rule, parts)
        return None

    def call_builtin(self, name: str, arguments: list[Operand], count: int) -> Sequence[Operand]:
        kinds = [x.hint.kind for x in arguments if x.hint.is_known]
        is_numeric = max(kinds, default=DOUBLE) < TEXT
        if OPAQUE in kinds:
            return self._call_python_builtin(name, arguments, count)
        if name in LOWERINGS and (self.is_speculative or name not in PARTIAL_LOWERINGS):
            lowering, max_count = LOWERINGS[name]
            is_covered = count <= max_count and _accepts_arguments(lowering, len(arguments) + 2)
            if is_covered and (results := lowering(self, count, *arguments)):
                return results
        elif name in ("transpose", "ctranspose") and len(arguments) == count == 1:
            operand = self.narrow(arguments[0])
            return [operand if isinstance(operand, Scalar) else Transposed(self.box(operand))]
        elif count == 1 and is_numeric and (result := self._apply_operator(name, arguments)):
            return [result]
        return self._call_python_builtin(name, arguments, count)

    def _call_python_builtin(
        self, name: str, arguments: Sequence[Operand], count: int
    ) -> Sequence[Operand]:
        effects = (
            Effect.NONE if name in REPEATABLE_BUILTINS else get_signatures()[name].traits.effects
        )
        if effects & ~Effect.RANDOM:
            raise Unsupported(f"a call of {name}")
        return self.call_python(name, arguments, count, effects)
