"""The structured intermediate representation (IR) that every backend reads.

Unlike the syntax tree, it says what each name refers to: ``f(x)`` is a `Subscript` or a `Call`.
Types are kept beside it, in a `TypeTable`, because one function may be inferred several times.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ..signatures.index import Signature
from ..signatures.traits import Effect
from .definite_assignment import AssignmentState
from .project import SourceFile
from .scope import Scope


@dataclass(eq=False)
class Builtin:
    name: str
    signature: Signature


@dataclass(eq=False)
class UserFunction:
    name: str
    file: SourceFile | None  # None for a function in the calling file
    has_outputs: bool
    get_function: Callable[[], Function]  # resolves another file only on demand


@dataclass(eq=False)
class LateBound:
    """A function that is looked up when it is called, and may not exist."""

    name: str


@dataclass(eq=False)
class VariableOrFunction:
    """A name that is a variable if one exists when it is reached, and otherwise `function`."""

    name: str
    function: Builtin | UserFunction | LateBound


@dataclass(eq=False)
class Intrinsic:
    """An internal run-time function for ``arguments`` blocks, which scripts cannot reference."""

    name: str


type Callee = Builtin | UserFunction | LateBound | VariableOrFunction | Intrinsic


@dataclass(eq=False)
class Node:
    offset: int  # in the source text


class Expression(Node):
    pass


@dataclass(eq=False)
class Number(Expression):
    """A numeric literal, with its sign."""

    value: float
    is_imaginary: bool = False


@dataclass(eq=False)
class NumberTable(Expression):
    """A large matrix of literals, stored as text with one space-separated row per line."""

    text: str


@dataclass(eq=False)
class Text(Expression):
    value: str
    is_string: bool = False


@dataclass(eq=False)
class Variable(Expression):
    name: str
    is_definite: bool = True  # assigned on every path to here


class Colon(Expression):
    """A lone ``:`` among subscripts or arguments."""


@dataclass(eq=False)
class End(Expression):
    """``end`` in the subscript of `owner` whose zero-based index is `position`."""

    owner: Subscript | Call = field(repr=False)
    position: int


@dataclass(eq=False)
class Range(Expression):
    first: Expression
    step: Expression | None
    last: Expression

    @property
    def limits(self) -> list[Expression]:
        return [x for x in (self.first, self.step, self.last) if x]


@dataclass(eq=False)
class Unary(Expression):
    operator: str  # + - ~ ' .'
    operand: Expression


@dataclass(eq=False)
class Binary(Expression):
    operator: str
    left: Expression
    right: Expression


@dataclass(eq=False)
class ShortCircuit(Expression):
    """A short-circuit operation: ``&&`` or ``||``, or ``&`` or ``|`` in a condition.

    ``&`` and ``|`` short-circuit only if `left` is a scalar.
    """

    operator: str
    left: Expression
    right: Expression


@dataclass(eq=False)
class Concatenation(Expression):
    rows: list[list[Expression]]


@dataclass(eq=False)
class CellLiteral(Expression):
    rows: list[list[Expression]]


@dataclass(eq=False)
class Subscript(Expression):
    """``base(arguments)`` or ``base{arguments}``. Parentheses call a handle or a network."""

    base: Expression
    arguments: list[Expression]
    has_braces: bool = False


@dataclass(eq=False)
class Field(Expression):
    base: Expression
    name: str | Expression


@dataclass(eq=False)
class Call(Expression):
    """A call. It has one result, unless it is the whole value of a statement or a lambda."""

    callee: Callee
    arguments: list[Expression]


@dataclass(eq=False)
class FunctionHandle(Expression):
    callee: Builtin | UserFunction | LateBound


@dataclass(eq=False)
class Lambda(Expression):
    """An anonymous function. Each capture is evaluated once, when the function is created."""

    parameters: list[str]
    captures: dict[str, Variable | VariableOrFunction]
    body: Expression
    text: str
    reads_nargin: bool = False


type Target = Variable | Subscript | Field


@dataclass(eq=False)
class Statement(Node):
    assigned: AssignmentState = field(init=False, repr=False)  # before the statement


@dataclass(eq=False)
class Comment(Statement):
    text: str | None  # None for a blank line
    is_trailing: bool = False


@dataclass(eq=False)
class Section(Statement):
    title: str


@dataclass(eq=False)
class Evaluate(Statement):
    """An expression statement. A call in this position requests no results."""

    value: Expression
    echo: bool
    sets_ans: bool = False  # only where some statement can read ``ans``


@dataclass(eq=False)
class RunScript(Statement):
    file: SourceFile


@dataclass(eq=False)
class Assign(Statement):
    target: Target
    value: Expression
    echo: bool


@dataclass(eq=False)
class AssignResults(Statement):
    """A multiple assignment, ``[a, ~, c] = value``.

    If `has_list_target` is true, as in ``[c{:}] = f()``, the result count is dynamic.
    """

    targets: list[Target | None]
    value: Expression
    echo: bool
    has_list_target: bool = False


@dataclass(eq=False)
class Delete(Statement):
    """A deletion, ``target = []``, where `target` has subscripts in parentheses."""

    target: Subscript
    echo: bool


@dataclass(eq=False)
class Branch(Node):
    test: Expression | None  # None for ``else`` and ``otherwise``
    body: list[Statement]


@dataclass(eq=False)
class If(Statement):
    branches: list[Branch]


@dataclass(eq=False)
class Switch(Statement):
    subject: Expression
    branches: list[Branch]


@dataclass(eq=False)
class For(Statement):
    variable: Variable
    values: Expression
    body: list[Statement]


@dataclass(eq=False)
class While(Statement):
    test: Expression
    body: list[Statement]


@dataclass(eq=False)
class Try(Statement):
    body: list[Statement]
    variable: Variable | None
    handler: list[Statement]


class Break(Statement):
    pass


class Continue(Statement):
    pass


class Return(Statement):
    pass


@dataclass(eq=False)
class Declare(Statement):
    keyword: str  # global or persistent
    names: list[str]


@dataclass(eq=False)
class Block:
    """The statements of a script or function, with its variables."""

    statements: list[Statement]
    scope: Scope
    assigned: AssignmentState  # after the last statement


@dataclass(eq=False)
class Function:
    offset: int
    name: str  # the file's name, for its main function
    parameters: list[str]
    outputs: list[str]
    implicit_parameters: list[str]  # nargin and nargout, where the body reads them
    nested_variables: frozenset[str]  # those shared between nested functions
    outer_variables: frozenset[str]  # the ones among them that an enclosing function owns
    nested: list[Function]
    block: Block = field(repr=False)


@dataclass(eq=False)
class Module:
    """One resolved file."""

    file: SourceFile
    script: Block  # only comments, in a function file
    functions: list[Function]
    variable_names: frozenset[str]  # of all its scopes
    mentioned_names: frozenset[str]
    dependencies: dict[SourceFile, frozenset[str]]  # with the variables that a script inherits
    undefined_names: dict[str, int]  # with the offset of the first use


def walk(root: Any) -> Iterator[Node]:
    """Yield every node in `root`, a node or a list of nodes, in source order."""
    pending = [root]
    while pending:
        item = pending.pop()
        if isinstance(item, list):
            pending += reversed(item)
        elif isinstance(item, Node):
            yield item
            if not isinstance(item, End):
                pending += reversed(vars(item).values())


def get_root(target: Expression) -> Expression:
    """Return the base expression of `target`, such as ``s`` for ``s.a(2).b``."""
    while isinstance(target, Subscript | Field):
        target = target.base
    return target


def get_target_name(target: Target) -> str:
    root = get_root(target)
    assert isinstance(root, Variable)
    return root.name


def get_targets(node: Node) -> list[Target]:
    """Return the assignment targets of `node`, excluding its nested statements."""
    match node:
        case Assign(target=target) | Delete(target=target):
            return [target]
        case AssignResults(targets=targets):
            return [target for target in targets if target]
        case For(variable=variable) | Try(variable=Variable() as variable):
            return [variable]
    return []


def get_builtin_name(node: Node) -> str | None:
    """Return the name of the builtin that `node` certainly calls."""
    return node.callee.name if isinstance(node, Call) and isinstance(node.callee, Builtin) else None


def get_effects(node: Node) -> Effect:
    """Return the declared effects of the builtin that `node` may call."""
    if isinstance(node, RunScript):
        return Effect.EXECUTES_CODE | Effect.USES_WORKSPACE
    callee = node.callee if isinstance(node, Call) else None
    callee = callee.function if isinstance(callee, VariableOrFunction) else callee
    return callee.signature.traits.effects if isinstance(callee, Builtin) else Effect.NONE


def get_default_result_count(callee: Callee) -> int:
    """Return 0 if `callee` is normally called as a statement, and otherwise 1."""
    match callee:
        case Builtin(signature=signature):
            return signature.traits.default_result_count
        case UserFunction(has_outputs=has_outputs):
            return int(has_outputs)
        case VariableOrFunction(function=function):
            return get_default_result_count(function)
    return 1


def split_offset(node: Expression) -> tuple[Expression | None, int]:
    """Split `node` into an expression (None for a constant) and an integer offset."""
    match node:
        case Number(value=value, is_imaginary=False) if value.is_integer():
            return None, int(value)
        case Binary(operator="+" | "-", right=Number()):
            rest, offset = split_offset(node.right)
            if rest is None:
                return node.left, offset if node.operator == "+" else -offset
    return node, 0
