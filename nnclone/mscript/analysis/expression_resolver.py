"""Name resolution and lowering of expressions from the syntax tree to the IR."""

from ..signatures.traits import Effect
from ..syntax import nodes
from . import ir
from .definite_assignment import AssignmentState
from .project import get_dotted_name
from .scope import Scope, split_call
from .symbols import SymbolTable


class ExpressionResolver:
    """A resolver for the expressions of one scope. The caller must update `state`."""

    def __init__(self, symbols: SymbolTable, scope: Scope) -> None:
        self.symbols, self.scope, self.state = symbols, scope, AssignmentState.create()
        self._lambdas: list[ir.Lambda] = []  # the enclosing ones, innermost last
        self._end_owner: tuple[ir.Subscript | ir.Call, int] | None = None

    def _is_parameter(self, name: str) -> bool:
        return any(name in function.parameters for function in self._lambdas)

    def is_variable(self, name: str) -> bool:
        """Return whether `name` can only be a variable in the current state."""
        if name in self.state.definite or self._is_parameter(name):
            return True
        if self.symbols.find_function(name):
            return False
        may_be_on_path = name not in self.scope.variables and self.symbols.may_change_path
        return name in self.state.possible or (self.scope.is_open and not may_be_on_path)

    def _may_be_variable(self, name: str) -> bool:
        if name in self.state.possible or (
            self.scope.is_open and name in self.symbols.variable_names
        ):
            return True
        may_be_created = self.scope.is_open or self.scope.is_written_externally
        return may_be_created and not self.symbols.find_function(name)

    def _record_capture(self, capture: ir.Variable | ir.VariableOrFunction) -> None:
        for function in reversed(self._lambdas):
            if capture.name in function.parameters:
                break
            function.captures.setdefault(capture.name, capture)

    def _resolve_variable(self, node: nodes.Node, name: str) -> ir.Variable:
        is_definite = name in self.state.definite or self._is_parameter(name)
        self._record_capture(ir.Variable(node.offset, name, is_definite))
        return ir.Variable(node.offset, name, is_definite)

    def _resolve_arguments[T: ir.Subscript | ir.Call](
        self, owner: T, nodes: list[nodes.Node], owns_end: bool = True
    ) -> T:
        outer = self._end_owner
        for position, node in enumerate(nodes):
            self._end_owner = (owner, position) if owns_end else outer
            owner.arguments.append(self.resolve(node))
        self._end_owner = outer
        return owner

    def _resolve_reference(self, node: nodes.Node) -> ir.Expression:
        """Resolve `node`, which has the form ``name`` or ``name(...)``."""
        (name, arguments), offset = split_call(node), nodes.get_root(node).offset
        if name == "~":
            raise self.symbols.file.source.create_error(
                "'~' stands only for an unwanted output.", offset
            )
        if name == "nargin" and self._lambdas and not arguments and not self._is_parameter(name):
            self._lambdas[-1].reads_nargin = True
            return ir.Variable(offset, name)
        if self.is_variable(name):
            variable = self._resolve_variable(nodes.get_root(node), name)
            if isinstance(node, nodes.Name):
                return variable
            return self._resolve_arguments(ir.Subscript(node.offset, variable, []), arguments)
        if self._may_be_variable(name):
            callee = ir.VariableOrFunction(
                name, self.symbols.find_function(name) or ir.LateBound(name)
            )
            self._record_capture(callee)
            return self._resolve_arguments(ir.Call(offset, callee, []), arguments)
        call = ir.Call(offset, self.symbols.require_function(name, offset), [])
        # ``load`` may create a variable that hides the function.
        may_be_hidden = self.scope.is_open or isinstance(call.callee, ir.LateBound)
        self._resolve_arguments(call, arguments, owns_end=may_be_hidden and not self._end_owner)
        if ir.get_effects(call) & Effect.READS_ARGUMENT_NAME:
            match call.arguments:
                case [ir.Variable(name=argument_name)]:
                    call.arguments.append(ir.Text(offset, argument_name))
        return call

    def _find_package_function(self, node: nodes.Node) -> ir.UserFunction | None:
        """Return the function that `node`, of the form ``package.name``, refers to."""
        name = get_dotted_name(node) if isinstance(node, nodes.Field) else None
        if (
            name is None
            or name.partition(".")[0] in self.state.possible
            or self._is_parameter(name.partition(".")[0])
        ):
            return None
        callee = self.symbols.find_function(name)
        return callee if isinstance(callee, ir.UserFunction) else None

    def _resolve_field_owner(self, node: nodes.Node) -> ir.Expression:
        """Resolve `node` as the ``a`` in ``a.b``, without calling a class or package."""
        owner = self.resolve(node)
        if isinstance(owner, ir.Call) and not isinstance(node, nodes.Index):
            if isinstance(owner.callee, ir.UserFunction) and self.symbols.is_class(
                owner.callee.name
            ):
                owner.callee = ir.LateBound(owner.callee.name)
            callee = owner.callee
            if isinstance(
                callee.function if isinstance(callee, ir.VariableOrFunction) else callee,
                ir.LateBound,
            ):
                owner.arguments.append(ir.Call(node.offset, ir.Intrinsic("qualifier"), []))
        return owner

    def _resolve_lambda(self, node: nodes.Lambda) -> ir.Lambda:
        function = ir.Lambda(node.offset, node.parameters, {}, ir.Colon(node.offset), node.text)
        outer_end_owner, self._end_owner = self._end_owner, None
        self._lambdas.append(function)
        function.body = self.resolve(node.body)
        self._lambdas.pop()
        self._end_owner = outer_end_owner
        return function

    def _resolve_unary(self, node: nodes.Unary) -> ir.Expression:
        operand = self.resolve(node.operand)
        if isinstance(operand, ir.Number) and not operand.is_imaginary and node.operator in "+-":
            return ir.Number(node.offset, operand.value if node.operator == "+" else -operand.value)
        return ir.Unary(node.offset, node.operator, operand)

    def resolve_condition(self, node: nodes.Node) -> ir.Expression:
        """Resolve the ``if`` or ``while`` condition `node`; ``&`` and ``|`` short-circuit."""
        if isinstance(node, nodes.Binary) and node.operator in ("&", "|", "&&", "||"):
            left, right = self.resolve_condition(node.left), self.resolve_condition(node.right)
            return ir.ShortCircuit(node.offset, node.operator, left, right)
        return self.resolve(node)

    def resolve(self, node: nodes.Node) -> ir.Expression:
        match node:
            case nodes.Name() | nodes.Index(base=nodes.Name(), has_braces=False):
                return self._resolve_reference(node)
            case nodes.Number():
                return ir.Number(node.offset, node.value, node.is_imaginary)
            case nodes.Binary(operator="&&" | "||"):
                return self.resolve_condition(node)
            case nodes.Binary():
                return ir.Binary(
                    node.offset, node.operator, self.resolve(node.left), self.resolve(node.right)
                )
            case nodes.Unary():
                return self._resolve_unary(node)
            case nodes.Text():
                self.symbols.record_text(node.value)
                return ir.Text(node.offset, node.value, node.is_string)
            case nodes.Index(has_braces=False) if callee := self._find_package_function(node.base):
                return self._resolve_arguments(
                    ir.Call(node.offset, callee, []), node.arguments, owns_end=False
                )
            case nodes.Field() if callee := self._find_package_function(node):
                return ir.Call(node.offset, callee, [])
            case nodes.Index():
                subscript = ir.Subscript(node.offset, self.resolve(node.base), [], node.has_braces)
                return self._resolve_arguments(subscript, node.arguments)
            case nodes.Field(name=name):
                base = self._resolve_field_owner(node.base)
                return ir.Field(
                    node.offset, base, name if isinstance(name, str) else self.resolve(name)
                )
            case nodes.Colon():
                return ir.Colon(node.offset)
            case nodes.End():
                if self._end_owner is None:
                    raise self.symbols.file.source.create_error(
                        "'end' has no array to refer to here.", node.offset
                    )
                return ir.End(node.offset, *self._end_owner)
            case nodes.Range():
                first, *step, last = map(self.resolve, node.parts)
                return ir.Range(node.offset, first, step[0] if step else None, last)
            case nodes.Matrix():
                rows = [list(map(self.resolve, row)) for row in node.rows]
                return (
                    ir.CellLiteral(node.offset, rows)
                    if node.is_cell
                    else ir.Concatenation(node.offset, rows)
                )
            case nodes.NumberTable():
                return ir.NumberTable(node.offset, node.text)
            case nodes.FunctionHandle():
                return ir.FunctionHandle(
                    node.offset, self.symbols.require_function(node.name, node.offset)
                )
            case nodes.Lambda():
                return self._resolve_lambda(node)
            case nodes.IntrinsicCall():
                return ir.Call(
                    node.offset, ir.Intrinsic(node.name), list(map(self.resolve, node.arguments))
                )
        raise TypeError(f"{type(node).__name__} is not an expression.")
