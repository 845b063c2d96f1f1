"""The syntax tree of a ``.m`` file."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any


@dataclass(eq=False)
class Node:
    offset: int  # the offset in the source


@dataclass(eq=False)
class Number(Node):
    value: float
    is_imaginary: bool = False


@dataclass(eq=False)
class Text(Node):
    value: str
    is_string: bool = False  # in double quotes


@dataclass(eq=False)
class Name(Node):
    name: str


@dataclass(eq=False)
class Colon(Node):
    """A lone ``:`` among subscripts."""


@dataclass(eq=False)
class End(Node):
    pass


@dataclass(eq=False)
class Range(Node):
    parts: list[Node]  # first and last, or first, step and last


@dataclass(eq=False)
class Unary(Node):
    operator: str  # the transposes too
    operand: Node


@dataclass(eq=False)
class Binary(Node):
    operator: str
    left: Node
    right: Node


@dataclass(eq=False)
class Index(Node):
    """A subscript or call ``base(arguments)``, or a cell subscript ``base{arguments}``."""

    base: Node
    arguments: list[Node]
    has_braces: bool = False


@dataclass(eq=False)
class Field(Node):
    base: Node
    name: str | Node


@dataclass(eq=False)
class Matrix(Node):
    rows: list[list[Node]]
    is_cell: bool = False


@dataclass(eq=False)
class NumberTable(Node):
    """A long numeric matrix literal, stored as text with one space-separated line for each row."""

    text: str


@dataclass(eq=False)
class FunctionHandle(Node):
    name: str


@dataclass(eq=False)
class Lambda(Node):
    parameters: list[str]
    body: Node
    text: str


@dataclass(eq=False)
class Comment(Node):
    text: str | None  # None for a blank line
    is_trailing: bool = False


@dataclass(eq=False)
class Section(Node):
    title: str


@dataclass(eq=False)
class IntrinsicCall(Node):
    """A call of a `runtime` function that scripts cannot call by name."""

    name: str
    arguments: list[Node]


@dataclass(eq=False)
class Evaluate(Node):
    value: Node
    echo: bool


@dataclass(eq=False)
class Assign(Node):
    targets: list[Node | None]  # None for ``~``
    value: Node
    echo: bool
    is_bracketed: bool = False


@dataclass(eq=False)
class Branch(Node):
    test: Node | None  # None for ``else`` and ``otherwise``
    body: list[Node]


@dataclass(eq=False)
class If(Node):
    branches: list[Branch]


@dataclass(eq=False)
class Switch(Node):
    subject: Node
    branches: list[Branch]


@dataclass(eq=False)
class For(Node):
    variable: Name
    values: Node
    body: list[Node]


@dataclass(eq=False)
class While(Node):
    test: Node
    body: list[Node]


@dataclass(eq=False)
class Try(Node):
    body: list[Node]
    variable: Name | None
    handler: list[Node]


@dataclass(eq=False)
class Jump(Node):
    keyword: str  # break, continue or return


@dataclass(eq=False)
class Declare(Node):
    keyword: str  # global or persistent
    names: list[str]


@dataclass(eq=False)
class Function(Node):
    name: str
    parameters: list[str]
    outputs: list[str]
    body: list[Node]
    nested: list[Function] = field(default_factory=list)


@dataclass
class File:
    body: list[Node] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    class_name: str = ""
    method_names: list[str] = field(default_factory=list)

    @property
    def is_script(self) -> bool:
        return not self.functions or any(not isinstance(s, Comment | Section) for s in self.body)


def walk(root: Any) -> Iterator[Node]:
    """Yield every node under `root`, a node or a list of nodes, in source order."""
    pending = [root]
    while pending:
        item = pending.pop()
        if isinstance(item, list):
            pending += reversed(item)
        elif isinstance(item, Node):
            yield item
            pending += reversed(vars(item).values())


def get_root(target: Node) -> Node:
    """Return the innermost base of `target`: ``s`` for ``s.a(2).b``."""
    while isinstance(target, Index | Field):
        target = target.base
    return target
