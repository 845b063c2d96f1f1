"""The Python side of a monitored loop: its variables, and its statements as code objects."""

import ast
import textwrap
from collections.abc import Callable, MutableMapping
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType, FrameType
from typing import Any

from ...analysis import ir
from ...boxed.array import Array, box_unless_scalar, box_value
from ...boxed.boxes import unbox_value
from ...boxed.workspace import get_global_variables, is_matlab_variable, to_python_name
from ...semantics.values import Value
from ..literal.statements import Line, StatementEmitter
from ..literal.translator import STATEMENT_CODE_NAME, Translation
from .support.layout import BREAK, COMPLETED, CONTINUE, RETURN

GLOBAL_PREFIX = "global "  # names a global variable that the scope has not declared
# Python reports how a statement ended through `_outcome`.
_WRAPPER = f"""
_outcome = {BREAK}
for _is_repeated in (False, True):
    if _is_repeated:
        _outcome = {CONTINUE}
        break
    ...
    _outcome = {COMPLETED}
    break
"""


class _Returned(BaseException):
    """Raised by a ``return`` statement that is executed outside its function."""


class _ReturnRewriter(ast.NodeTransformer):
    def visit_Return(self, node: ast.Return) -> ast.stmt:
        return ast.copy_location(_create_raise("_Returned", node), node)


def _create_raise(name: str, location: ast.AST) -> ast.stmt:
    return ast.copy_location(ast.Raise(ast.Name(name)), location)


@dataclass(eq=False)
class HostScope:
    """The Python code that the literal backend generated for a script or function."""

    emitter: StatementEmitter
    register: Callable[[Translation], str]  # returns the file name for code objects
    lines: dict[ir.Statement, list[Line]] = field(default_factory=dict)  # of those in loops
    monitors: dict[ir.Statement, Any] = field(default_factory=dict)  # of the loops
    _codes: dict[tuple[ir.Statement, str], CodeType] = field(default_factory=dict)

    def get_code(self, statement: ir.Statement, form: str) -> CodeType:
        """Return `statement` compiled as module code, in the variant that `form` names.

        "whole" is the complete statement. "remainder" is a ``for`` loop over ``_argument``. "raise"
        raises ``_argument`` at the statement's line. "handler" is a ``try`` whose body raises
        ``_argument``.
        """
        if (statement, form) not in self._codes:
            lines = self.lines[statement]
            translation = Translation(self.emitter.names.module, "", lines, 0)
            body = ast.parse(textwrap.dedent("\n".join(line.text for line in lines))).body
            last = next((x for x in body if isinstance(x, ast.For)), body[-1])
            if form == "remainder" and isinstance(last, ast.For):
                last.iter = ast.copy_location(ast.Name("_argument"), last)
                body = body[body.index(last) :]
            elif form == "handler" and isinstance(last, ast.Try):
                last.body = [_create_raise("_argument", last)]
            elif form == "raise":
                body = [_create_raise("_argument", last)]
            module = ast.parse(_WRAPPER)
            loop = module.body[-1]
            assert isinstance(loop, ast.For)
            loop.body[1:2] = map(_ReturnRewriter().visit, body)
            code = compile(ast.fix_missing_locations(module), self.register(translation), "exec")
            self._codes[statement, form] = code.replace(co_name=STATEMENT_CODE_NAME)
        return self._codes[statement, form]


class Host:
    """The running frame of a `HostScope`."""

    def __init__(self, scope: HostScope, frame: FrameType) -> None:
        self._scope, self._frame = scope, frame
        emitter = scope.emitter
        self._locals: MutableMapping[str, Any] = frame.f_locals
        self._variables = vars(self._locals[emitter.holder]) if emitter.holder else self._locals
        self._boxed, self._shared = emitter.storage.boxed, emitter.scope.shared
        self._globals = get_global_variables()

    @cached_property
    def _namespace(self) -> dict[str, Any]:
        """Return the globals for statements, which hold a function's variables until `close`."""
        if self._locals is self._frame.f_globals:
            return self._frame.f_globals
        hidden = set(map(to_python_name, self._scope.emitter.scope.variables))
        namespace = {k: x for k, x in self._frame.f_globals.items() if k not in hidden}
        namespace.update(self._locals)
        if self._variables is self._locals:
            self._variables = namespace
            for key in hidden.intersection(namespace) - set(map(to_python_name, self._shared)):
                self._locals[key] = 0.0  # a stale reference would force copies
        return namespace

    def close(self) -> None:
        namespace: Any = vars(self).get("_namespace")
        if namespace is self._variables and namespace is not self._locals:
            for key in map(to_python_name, self._scope.emitter.scope.variables):
                if key in self._variables:
                    self._locals[key] = self._variables[key]

    def _find_object(self, name: str) -> Any:
        if name.startswith(GLOBAL_PREFIX):
            return self._globals.get(name.removeprefix(GLOBAL_PREFIX))
        return self._variables.get(to_python_name(name))

    def read(self, name: str) -> Value | None:
        """Return the value of the variable `name`, or None if it is unset."""
        x = self._find_object(name)
        return unbox_value(x) if is_matlab_variable(name, x) else None

    def is_global(self, name: str) -> bool:
        box = self._globals.get(name.removeprefix(GLOBAL_PREFIX))
        return box is not None and box is self._find_object(name)

    def is_shared(self, name: str) -> bool:
        """Return whether the variable `name` is shared with other functions."""
        is_declared = name in self._shared and isinstance(self._find_object(name), Array)
        return is_declared or self.is_global(name)

    def write(self, name: str, value: Value) -> None:
        if self.is_shared(name):
            self._find_object(name)[...] = box_value(value)
        else:
            box = box_value if name in self._boxed else box_unless_scalar
            self._variables[to_python_name(name)] = box(value)

    def execute(self, statement: ir.Statement, form: str = "whole", argument: Any = None) -> int:
        """Execute `statement` in a `form` of `HostScope.get_code`, and return its outcome."""
        namespace = self._namespace
        outer = {x: namespace.get(x) for x in ("_outcome", "_argument")}
        namespace["_argument"], namespace["_Returned"] = argument, _Returned
        try:
            exec(self._scope.get_code(statement, form), namespace)
            return namespace["_outcome"]
        except _Returned:
            return RETURN
        finally:
            namespace.update(outer)
