"""The translator from `native` functions, a subset of Python with C's semantics, to LLVM IR.

The subset has assignment, ``if``, ``while``, ``for`` over ``range`` with a constant positive step,
and calls of `native`, `external` and primitive functions. A variable has the type of its
annotation or first value. Integers have 64 bits, and ``//``, ``%`` and ``>>`` are unsigned.
``typing.cast`` reinterprets bits. Nothing is checked at run time.
"""

import ast
import inspect
import operator
import typing
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

from . import primitives
from .builder import FunctionBuilder, ModuleBuilder, Term

_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    **{ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul},
    **{ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod},
    **{ast.LShift: operator.lshift, ast.RShift: operator.rshift, ast.Pow: operator.pow},
    **{ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: operator.xor},
    **{ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le},
    **{ast.Gt: operator.gt, ast.GtE: operator.ge},
}


class _FunctionTranslator:
    def __init__(self, module: ModuleBuilder, function: Any, body: list[ast.stmt]) -> None:
        *parameter_types, result_type = function.__annotations__.values()
        self._builder = FunctionBuilder(module, function.symbol, parameter_types, result_type)
        self._globals = function.__builtins__ | function.__globals__
        self._variables: dict[str, Term] = {}
        self._loops: list[tuple[str, str]] = []  # the labels for ``continue`` and ``break``
        for name, term in zip(function.__annotations__, self._builder.parameters, strict=False):
            self._assign(ast.Name(name), term)
        self._write_block(body)
        if result_type is None:
            self._builder.return_value()
        self._builder.finish()

    def _assign(self, target: ast.expr, value: Any) -> None:
        match target:
            case ast.Name(id=name):
                if name not in self._variables:
                    self._variables[name] = self._builder.allocate(self._builder.wrap(value).type)
                self._variables[name][0] = value
            case ast.Attribute():
                self._evaluate(target.value)[target.attr] = value
            case ast.Subscript():
                self._evaluate(target.value)[self._evaluate(target.slice)] = value
            case ast.Tuple():
                for element, item in zip(target.elts, value, strict=True):
                    self._assign(element, item)

    def _write_block(self, body: list[ast.stmt]) -> None:
        for statement in body:
            self._write_statement(statement)

    def _write_loop_body(self, body: list[ast.stmt], following: str, end: str) -> None:
        self._loops.append((following, end))
        self._write_block(body)
        self._loops.pop()

    def _write_statement(self, node: ast.stmt) -> None:
        builder = self._builder
        match node:
            case ast.Assign():
                value = self._evaluate(node.value)
                for target in node.targets:
                    self._assign(target, value)
            case ast.AnnAssign(value=ast.expr() as initial):
                kind = self._evaluate(node.annotation)
                self._assign(node.target, builder.convert(self._evaluate(initial), kind))
            case ast.AugAssign():
                self._assign(
                    node.target, self._evaluate(ast.BinOp(node.target, node.op, node.value))
                )
            case ast.Expr():
                self._evaluate(node.value)
            case ast.Return():
                builder.return_value(node.value and self._evaluate(node.value))
            case ast.If():
                end = builder.create_label()
                with builder.write_if(self._evaluate_condition(node.test)):
                    self._write_block(node.body)
                    builder.jump(end)
                self._write_block(node.orelse)
                builder.start_block(end)
            case ast.While():
                head, end = builder.create_label(), builder.create_label()
                builder.start_block(head)
                builder.jump_unless(self._evaluate_condition(node.test), end)
                self._write_loop_body(node.body, head, end)
                builder.jump(head)
                builder.start_block(end)
            case ast.For(iter=ast.Call(func=ast.Name(id="range"), args=arguments)):
                limits = [0] * (len(arguments) == 1) + list(map(self._evaluate, arguments))
                with builder.write_loop(*limits) as (index, following, end):
                    self._assign(node.target, index)
                    self._write_loop_body(node.body, following, end)
            case ast.Continue() | ast.Break():
                builder.jump(self._loops[-1][isinstance(node, ast.Break)])
            case _:
                raise SyntaxError(f"A native function cannot contain {ast.unparse(node)!r}.")

    def _evaluate_condition(self, node: ast.expr) -> Term:
        return self._builder.convert(self._evaluate(node), bool)

    def _evaluate_conditional(self, test: ast.expr, if_true: ast.expr, if_false: ast.expr) -> Term:
        builder = self._builder
        end = builder.create_label()
        with builder.write_if(self._evaluate_condition(test)):
            value = builder.wrap(self._evaluate(if_true))
            result = builder.allocate(value.type)
            result[0] = value
            builder.jump(end)
        result[0] = self._evaluate(if_false)
        builder.start_block(end)
        return result[0]

    def _evaluate_call(self, function: Any, arguments: list[Any]) -> Any:
        builder = self._builder
        if function in (bool, int, float, primitives.Vector):
            return builder.convert(arguments[0], function)
        if function in (min, max):
            a, b = builder.promote(*arguments)
            return builder.select(a < b if function is min else a > b, a, b)
        if function is abs:
            return abs(arguments[0])
        if function is typing.cast:
            return builder.cast(arguments[0], builder.wrap(arguments[1]))
        if function.__module__ == primitives.__name__:
            return getattr(builder, function.__name__)(*arguments)
        return builder.call(function, *arguments)

    def _evaluate(self, node: ast.expr) -> Any:
        """Return the `Term` for the expression `node`, or a Python object if it is constant."""
        match node:
            case ast.Constant():
                return node.value
            case ast.Name(id=name):
                return self._variables[name][0] if name in self._variables else self._globals[name]
            case ast.Tuple():
                return list(map(self._evaluate, node.elts))
            case ast.Attribute():
                base = self._evaluate(node.value)
                return base[node.attr] if isinstance(base, Term) else getattr(base, node.attr)
            case ast.Subscript():
                return self._evaluate(node.value)[self._evaluate(node.slice)]
            case ast.UnaryOp(op=ast.Not()):
                return ~self._evaluate_condition(node.operand)
            case ast.UnaryOp(op=ast.USub()):
                return -self._evaluate(node.operand)
            case ast.BinOp():
                left, right = self._evaluate(node.left), self._evaluate(node.right)
                if typing.get_origin(getattr(left, "type", None)) is primitives.Pointer:
                    return left.offset(right)
                left = self._builder.wrap(left) if isinstance(right, Term) else left
                return _OPERATORS[type(node.op)](left, right)
            case ast.Compare(ops=[comparison], comparators=[other]):
                left = self._builder.wrap(self._evaluate(node.left))
                return _OPERATORS[type(comparison)](left, self._evaluate(other))
            case ast.Compare():
                pairs = zip(
                    [node.left, *node.comparators], node.ops, node.comparators, strict=False
                )
                tests: list[ast.expr] = [ast.Compare(a, [test], [b]) for a, test, b in pairs]
                return self._evaluate(ast.BoolOp(ast.And(), tests))
            case ast.BoolOp(values=[only]):
                return self._evaluate_condition(only)
            case ast.BoolOp(values=[first, *others]):
                rest = ast.BoolOp(node.op, others)
                if isinstance(node.op, ast.And):
                    return self._evaluate_conditional(first, rest, ast.Constant(False))
                return self._evaluate_conditional(first, ast.Constant(True), rest)
            case ast.IfExp():
                return self._evaluate_conditional(node.test, node.body, node.orelse)
            case ast.Call():
                arguments = list(map(self._evaluate, node.args))
                return self._evaluate_call(self._evaluate(node.func), arguments)
        raise SyntaxError(f"A native function cannot contain {ast.unparse(node)!r}.")


def translate_modules(modules: Iterable[ModuleType]) -> str:
    """Return the LLVM IR of the `native` functions that `modules` define."""
    output = ModuleBuilder()
    for module in modules:
        for node in ast.parse(inspect.getsource(module)).body:
            if isinstance(node, ast.FunctionDef):
                function = getattr(module, node.name)
                if hasattr(function, "symbol") and not hasattr(function, "is_external"):
                    _FunctionTranslator(output, function, node.body)
    return output.format()
