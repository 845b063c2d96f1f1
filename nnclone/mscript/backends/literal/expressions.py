"""Translation of IR expressions to Python, using Python operators where they are equivalent."""

import builtins

from nnclone.mscript.boxed.boxes import to_attribute_name
from nnclone.mscript.boxed.workspace import to_python_name

from ...analysis import ir
from ...analysis.type_table import TypeTable
from ...signatures.traits import Effect
from ...typesystem.operators import COMPARISONS
from ...typesystem.types import ALL_CLASSES, DOUBLE, HANDLE, LOGICAL, NETWORK
from .code import (
    AND,
    ATOM,
    BIT_AND,
    BIT_OR,
    COMPARISON,
    NOT,
    OR,
    PRODUCT,
    SIGN,
    SUM,
    Code,
    format_call,
    format_items,
    format_number,
)
from .names import ModuleNames
from .storage import Storage

OPERATOR_FUNCTIONS = {
    **{".*": "times", "./": "rdivide", "/": "mrdivide", "\\": "mldivide", ".\\": "ldivide"},
    **{"^": "mpower", ".^": "power", "&": "and_", "|": "or_"},
}
CONSTANT_NAMES = {"pi": "pi", "eps": "eps", "inf": "inf", "Inf": "inf", "nan": "nan", "NaN": "nan"}
BOOLEAN_LITERALS = {"true": "True", "false": "False"}
MAX_END_BASE_LENGTH = 10_000  # each ``end`` repeats its array, so a chain of them doubles in size


def format_parameters(names: list[str], keywords: list[str]) -> str:
    parameters = [
        f"_{k}" if name == "~" else to_python_name(name) for k, name in enumerate(names, 1)
    ]
    if names[-1:] == ["varargin"]:
        parameters[-1] = "*varargin"
    elif keywords:
        parameters.append("*")
    return ", ".join(parameters + keywords)


def _is_constant(node: ir.Expression) -> bool:
    name = ir.get_builtin_name(node)
    return (
        isinstance(node, ir.Call)
        and not node.arguments
        and (name in CONSTANT_NAMES or name in BOOLEAN_LITERALS)
    )


def is_call_syntax(node: ir.Expression) -> bool:
    """Return whether `node` has call syntax, and so accepts a result count."""
    return isinstance(node, ir.Call) or (isinstance(node, ir.Subscript) and not node.has_braces)


class ExpressionEmitter:
    """A code generator for the expressions of one script or function."""

    def __init__(
        self, names: ModuleNames, types: TypeTable, block: ir.Block, storage: Storage
    ) -> None:
        self.names, self.types, self.scope, self.storage = names, types, block.scope, storage
        self.import_runtime = names.import_runtime
        self.holder = names.create_temporary("ws") if storage.needs_namespace else ""
        self.namespace = "locals()" if self.scope.is_function else "globals()"
        if self.holder:
            self.namespace = f"vars({self.holder})"
        self._lambda_names: set[str] = set()  # parameters and captures of the enclosing lambdas
        self._subscripted: dict[ir.Expression, str] = {}  # what each ``end`` measures

    def call_runtime(self, name: str, *arguments: str, is_boxed: bool = False) -> Code:
        return format_call(self.import_runtime(name), arguments, is_boxed)

    def format_variable(self, name: str) -> str:
        is_held = self.holder and name not in self._lambda_names
        return f"{self.holder}.{to_python_name(name)}" if is_held else to_python_name(name)

    def emit_value(self, node: ir.Expression) -> Code:
        """Return the code for `node` as an argument, where text can be a Python string."""
        code = self._emit_node(node)
        value_type = self.types[node]
        if code.is_boxed or isinstance(node, ir.Text | ir.Colon):
            return code
        is_unboxable = value_type.may_be_scalar and value_type.classes & (DOUBLE | LOGICAL)
        return code if is_unboxable else code._replace(is_boxed=True)

    def emit_operand(self, node: ir.Expression) -> Code:
        """Return the code for `node` as an operand that supports MATLAB's operators."""
        return self.emit_boxed(node) if isinstance(node, ir.Text) else self.emit_value(node)

    def emit_boxed(self, node: ir.Expression) -> Code:
        code = self.emit_value(node)
        return code if code.is_boxed else self.call_runtime("array", code.text, is_boxed=True)

    def emit_argument(self, node: ir.Expression) -> str:
        """Return the code for `node` as a call argument.

        A literal matrix of real numbers, or a cell array of text, becomes a Python list.
        """
        if isinstance(node, ir.Concatenation | ir.CellLiteral) and node.rows:
            items = [item for row in node.rows for item in row]
            if isinstance(node, ir.CellLiteral):
                is_list = len(node.rows) == 1 and all(
                    isinstance(x, ir.Text) and not x.is_string for x in items
                )
            else:
                are_reals = all(isinstance(x, ir.Number) and not x.is_imaginary for x in items)
                is_list = are_reals and len({*map(len, node.rows)}) == 1
            if is_list:
                rows = self._emit_rows(node.rows)
                return rows[0] if len(rows) == 1 else f"[{format_items(rows)}]"
        return self.emit_value(node).text

    def _is_flag(self, node: ir.Expression) -> bool:
        """Return whether `node` is a real non-NaN scalar, so Python's truth test is valid."""
        return self.types[node].is_real_scalar and not self.types[node].may_be_nan

    def emit_condition(self, node: ir.Expression) -> Code:
        if isinstance(node, ir.Unary) and node.operator == "~" and self._is_flag(node.operand):
            return Code(f"not {self.emit_operand(node.operand).parenthesize(NOT)}", NOT)
        if isinstance(node, ir.ShortCircuit) and (
            len(node.operator) == 2 or self._has_scalar_operands(node)
        ):
            word, precedence = ("and", AND) if node.operator[0] == "&" else ("or", OR)
            left, right = self.emit_condition(node.left), self.emit_condition(node.right)
            return Code(
                f"{left.parenthesize(precedence)} {word} {right.parenthesize(precedence)}",
                precedence,
            )
        code = self.emit_operand(node)
        if code.is_boxed or self.types[node].classes == LOGICAL or self._is_flag(node):
            return code
        return self.call_runtime("truth", code.text)  # Python would take NaN for true

    def _has_scalar_operands(self, node: ir.ShortCircuit) -> bool:
        return self.types[node.left].is_scalar and self.types[node.right].is_scalar

    def _emit_short_circuit(self, node: ir.ShortCircuit) -> Code:
        if len(node.operator) == 2 or self._has_scalar_operands(node):
            return self.call_runtime("truth", self.emit_condition(node).text)
        left, namespace = self.emit_operand(node.left), self.namespace
        if namespace == "locals()":  # which inside the lambda would be the lambda's
            self.namespace = "_locals"
        right, self.namespace = self.emit_operand(node.right).text, namespace
        header = (
            "lambda _locals=locals()"
            if namespace == "locals()" and "_locals" in right
            else "lambda"
        )
        return self.call_runtime(
            "both" if node.operator == "&" else "either", left.text, f"{header}: {right}"
        )

    def _may_be_python_int(self, node: ir.Expression, code: Code) -> bool:
        classes = self.types[node].classes
        return code.is_int_literal or (
            not code.is_boxed and "logical" in classes and classes != ALL_CLASSES
        )

    def _convert_to_float(self, node: ir.Expression, code: Code) -> Code:
        """Convert `code` so that arithmetic gives a float, as Python's int never overflows."""
        if code.is_int_literal or not self._may_be_python_int(node, code):
            return code.to_float_literal()
        return Code(f"1.0 * {code.parenthesize(SIGN)}", PRODUCT)

    def _emit_unary(self, node: ir.Unary) -> Code:
        operand = self.emit_operand(node.operand)
        if node.operator in "+-":
            return Code(
                node.operator + self._convert_to_float(node.operand, operand).parenthesize(SIGN),
                SIGN,
            )
        if node.operator == "~":
            return self.call_runtime("not_", operand.text)
        if node.operator == "'" and operand.is_boxed:
            return Code(f"{operand.parenthesize(ATOM)}.T", is_boxed=True)
        return self.call_runtime(
            "ctranspose" if node.operator == "'" else "transpose", operand.text, is_boxed=True
        )

    def _is_nonzero_scalar(self, node: ir.Expression) -> bool:
        return self.types[node].is_real_scalar and not self.types[node].bounds.contains(0)

    @staticmethod
    def _is_sigmoid_denominator(node: ir.Expression) -> bool:
        """Return whether `node` is like ``1 + exp(x)``, which is not zero as a Python float."""
        operands = (
            (node.left, node.right) if isinstance(node, ir.Binary) and node.operator == "+" else ()
        )
        return any(isinstance(x, ir.Number) and x.value > 0 for x in operands) and any(
            ir.get_builtin_name(x) in ("exp", "abs") for x in operands
        )

    def _emit_binary(self, node: ir.Binary) -> Code:
        symbol, left, right = (
            node.operator,
            self.emit_operand(node.left),
            self.emit_operand(node.right),
        )
        types = self.types[node.left], self.types[node.right]
        if symbol in COMPARISONS:
            parts = left.parenthesize(BIT_OR), symbol.replace("~", "!"), right.parenthesize(BIT_OR)
            return Code(" ".join(parts), COMPARISON)
        if symbol == ".*" and any(x.is_numeric and x.is_scalar for x in types):
            symbol = "*"
        # Python's division raises an error for a zero, where MATLAB gives Inf.
        is_safe = left.is_boxed or right.is_boxed or self._is_sigmoid_denominator(node.right)
        if (symbol in ("/", "./") and self._is_nonzero_scalar(node.right)) or (
            symbol == "/" and is_safe and any(x.is_scalar for x in types)
        ):
            symbol, precedence = "/", PRODUCT
        elif symbol in ("&", "|") and all(x.classes == LOGICAL for x in types):
            precedence = BIT_AND if symbol == "&" else BIT_OR
        elif symbol in ("+", "-", "*"):
            precedence = PRODUCT if symbol == "*" else SUM
            if self._may_be_python_int(node.right, right):
                if (
                    right.is_int_literal
                    and not left.is_int_literal
                    and self._may_be_python_int(node.left, left)
                ):
                    right = right.to_float_literal()
                else:
                    left = self._convert_to_float(node.left, left)
        else:
            return self.call_runtime(OPERATOR_FUNCTIONS[symbol], left.text, right.text)
        return Code(
            f"{left.parenthesize(precedence)} {symbol} {right.parenthesize(precedence + 1)}",
            precedence,
        )

    def _emit_rows(self, rows: list[list[ir.Expression]]) -> list[str]:
        return [f"[{format_items([self.emit_value(item).text for item in row])}]" for row in rows]

    def _emit_capture(self, capture: ir.Variable | ir.VariableOrFunction) -> str:
        name = capture.name
        if name in self._lambda_names:
            return to_python_name(name)
        if isinstance(capture, ir.VariableOrFunction):
            return self._emit_lookup(capture)
        if not capture.is_definite:
            return self.call_runtime("existing", self.namespace, repr(name)).text
        variable = self.format_variable(name)
        return (
            self.call_runtime("copy", variable).text if name in self.storage.mutated else variable
        )

    def _emit_lambda(self, node: ir.Lambda) -> Code:
        keywords = [
            f"{to_python_name(name)}={self._emit_capture(x)}" for name, x in node.captures.items()
        ]
        outer_names = self._lambda_names
        self._lambda_names = outer_names | {*node.parameters, *node.captures}
        if node.reads_nargin:
            self._lambda_names.add("nargin")
            keywords.append("nargin")
        if (
            is_call_syntax(node.body)
            and not _is_constant(node.body)
            and "nargout" not in self._lambda_names
        ):
            body = self.emit_results(node.body, "nargout").text
            keywords.append("nargout")
        else:
            body = self.emit_value(node.body).text
        self._lambda_names = outer_names
        if node.parameters[-1:] == ["varargin"]:
            body = f"(lambda varargin: {body})({self.import_runtime('cells')}(varargin))"
        header = f"lambda {format_parameters(node.parameters, keywords)}".rstrip()
        return self.call_runtime("handle", f"{header}: {body}", repr(node.text), is_boxed=True)

    def _emit_variable(self, node: ir.Variable) -> Code:
        name = node.name
        if name in self._lambda_names:
            return Code(to_python_name(name))
        if not node.is_definite and not self.holder and hasattr(builtins, name):
            # Unless it is assigned, the name would resolve to a Python builtin.
            return Code(
                f"{self.call_runtime('lookup', self.namespace, repr(name)).text}()", is_boxed=True
            )
        if node in self.storage.reads_before_calls:
            return self.call_runtime("copy", self.format_variable(name), is_boxed=True)
        return Code(self.format_variable(name), is_boxed=name in self.storage.boxed)

    def _emit_lookup(self, callee: ir.VariableOrFunction) -> str:
        if callee.name in self._lambda_names:
            return to_python_name(callee.name)
        fallback = (
            []
            if isinstance(callee.function, ir.LateBound)
            else [self.names.format_callee(callee.function)]
        )
        return self.call_runtime("lookup", self.namespace, repr(callee.name), *fallback).text

    def emit_results(self, node: ir.Expression, result_count: int | str) -> Code:
        """Return the code for the call or subscript `node`, requesting `result_count` results."""
        assert isinstance(node, ir.Call | ir.Subscript)
        default_count, is_boxed = 1, True
        if isinstance(node, ir.Subscript):
            function = self.emit_base(node.base)
        else:
            callee = node.callee
            function = (
                self._emit_lookup(callee)
                if isinstance(callee, ir.VariableOrFunction)
                else self.names.format_callee(callee)
            )
            default_count = ir.get_default_result_count(callee)
            is_boxed = returns_boxed(callee)
            if isinstance(callee, ir.VariableOrFunction) and not default_count:
                default_count = -1  # a variable's default differs from the function's
        self._subscripted[node] = function
        arguments = list(map(self.emit_argument, node.arguments))
        if result_count != default_count and not (
            isinstance(node, ir.Call) and isinstance(node.callee, ir.Intrinsic)
        ):
            arguments.append(f"nargout={result_count}")
        if ir.get_effects(node) & Effect.USES_WORKSPACE:
            arguments.append(f"workspace={self.namespace}")
        return format_call(function, arguments, is_boxed)

    def emit_base(self, node: ir.Expression) -> str:
        """Return the code for `node` as the base of a subscript."""
        if isinstance(node, ir.Variable) and node.name in self._lambda_names:
            return to_python_name(node.name)
        return self.emit_boxed(node).parenthesize(ATOM)

    def emit_part(self, base: str, node: ir.Subscript | ir.Field) -> str:
        """Return the field or subscripts of `node`, applied to the Python expression `base`."""
        if isinstance(node, ir.Field):
            if isinstance(node.name, str):
                return f"{base}.{to_attribute_name(node.name)}"
            return f"{self.import_runtime('field')}({base})[{self.emit_value(node.name).text}]"
        self._subscripted[node] = base
        keys = ", ".join(map(self._emit_subscript, node.arguments)) or "()"
        return f"{base}.at[{keys}]" if node.has_braces else f"{base}[{keys}]"

    def _emit_subscript(self, node: ir.Expression) -> str:
        if isinstance(node, ir.Colon):
            return ":"
        if isinstance(node, ir.Range) and node.step is None:
            return ":".join(map(self._emit_position, node.limits))
        return self._emit_position(node)

    def _emit_position(self, node: ir.Expression) -> str:
        match node:
            case ir.End():
                return self.import_runtime("end")
            case ir.Binary(operator="+" | "-", left=ir.End()):
                offset = self.emit_value(node.right).parenthesize(PRODUCT)
                return f"{self.import_runtime('end')} {node.operator} {offset}"
        return self.emit_argument(node)

    def _emit_end(self, node: ir.End) -> Code:
        base, count = self._subscripted[node.owner], len(node.owner.arguments)
        if len(base) > MAX_END_BASE_LENGTH:
            reason = "Too many subscripts with 'end' are chained here. Split the expression."
            raise self.names.module.file.source.create_error(reason, node.offset)
        return self.call_runtime(
            "last", base, *([] if count == 1 else [str(node.position + 1), str(count)])
        )

    def _emit_node(self, node: ir.Expression) -> Code:
        match node:
            case ir.Variable():
                return self._emit_variable(node)
            case ir.Number():
                code = format_number(node.value)
                return (
                    self.call_runtime("array", f"{code.text}j", is_boxed=True)
                    if node.is_imaginary
                    else code
                )
            case ir.Binary():
                return self._emit_binary(node)
            case ir.Call(callee=callee) if _is_constant(node):
                return Code(
                    BOOLEAN_LITERALS.get(callee.name)
                    or self.names.import_function(CONSTANT_NAMES[callee.name])
                )
            case ir.Call():
                return self.emit_results(node, 1)
            case ir.Subscript(has_braces=False) if (
                not node.arguments or self.types[node.base].classes <= HANDLE | NETWORK
            ):
                return self.emit_results(node, 1)
            case ir.Subscript() | ir.Field():
                return Code(
                    self.emit_part(self.emit_base(node.base), node),
                    is_boxed=not is_call_syntax(node),
                )
            case ir.Text():
                return (
                    self.call_runtime("quoted", repr(node.value), is_boxed=True)
                    if node.is_string
                    else Code(repr(node.value))
                )
            case ir.Unary():
                return self._emit_unary(node)
            case ir.Range():
                return self.call_runtime(
                    "colon", *map(self.emit_argument, node.limits), is_boxed=True
                )
            case ir.Concatenation() | ir.CellLiteral():
                rows = self._emit_rows(node.rows)
                function = "cells" if isinstance(node, ir.CellLiteral) else "matrix"
                return self.call_runtime(
                    function, rows[0] if len(rows) == 1 else format_items(rows), is_boxed=True
                )
            case ir.ShortCircuit():
                return self._emit_short_circuit(node)
            case ir.Colon():
                return Code("':'")
            case ir.End():
                return self._emit_end(node)
            case ir.NumberTable():
                return self.call_runtime("numbers", f'"""\n{node.text}\n"""', is_boxed=True)
            case ir.FunctionHandle():
                return self.call_runtime(
                    "handle", self.names.format_callee(node.callee), is_boxed=True
                )
            case ir.Lambda():
                return self._emit_lambda(node)
        raise TypeError(f"{type(node).__name__} is not an expression.")


def returns_boxed(callee: ir.Callee) -> bool:
    """Return whether every result of `callee` is an `Array`."""
    match callee:
        case ir.Builtin(signature=signature):
            return not signature.traits.returns_unboxed
        case ir.VariableOrFunction(function=function):
            return returns_boxed(function)
    return not isinstance(callee, ir.UserFunction)
