"""Parses ``classdef`` and expands it to ordinary functions.

The class ``C`` becomes the main function ``C``, which constructs an object, the function
``C__define``, which describes the class to the run-time, and one function for each method.
"""

from dataclasses import dataclass, field

from . import nodes
from .arguments_block import create_checks
from .lexer import Token
from .nodes import Node
from .statement_parser import StatementParser

DEFINITION_SUFFIX = "__define"
_MEMBER_BLOCKS = ("properties", "methods", "events", "enumeration")
# The attributes that change behaviour, then those that only restrict what valid code may do.
_EFFECTIVE_ATTRIBUTES = ("Abstract", "Constant", "Dependent", "Hidden", "Static")
_RESTRICTING_ATTRIBUTES = ("Access", "GetAccess", "SetAccess", "Sealed", "Transient", "NonCopyable")


@dataclass
class _ClassDefinition:
    offset: int
    name: str
    superclass: str
    functions: list[nodes.Function] = field(default_factory=list)
    members: list[list[Node]] = field(default_factory=list)  # kind, name, attributes, function
    method_names: list[str] = field(default_factory=list)

    def add_member(
        self, kind: str, name: str, attributes: set[str], function: nodes.Function | None = None
    ) -> None:
        implementation: Node = nodes.Matrix(self.offset, [])
        if function:
            function.name = f"{self.name}__{name if kind == 'method' else f'{kind}__{name}'}"
            self.functions.append(function)
            implementation = nodes.FunctionHandle(function.offset, function.name)
        if kind == "method":
            self.method_names.append(name)
        texts = kind, name, " ".join(sorted(attributes))
        self.members.append([*(nodes.Text(self.offset, x) for x in texts), implementation])


def _create_function(offset: int, name: str, parameters: list[str], value: Node) -> nodes.Function:
    assignment = nodes.Assign(offset, [nodes.Name(offset, "result")], value, echo=False)
    return nodes.Function(offset, name, parameters, ["result"], [assignment])


class ClassParser(StatementParser):
    def _parse_attributes(self) -> set[str]:
        """Return the attributes that are true; a non-public read access implies ``Hidden``."""
        attributes, separator = set(), "("
        while self.accept(separator):
            separator = ","
            is_true = not self.accept("~")
            _, name, offset = self.expect("name", "an attribute")
            if name not in (*_EFFECTIVE_ATTRIBUTES, *_RESTRICTING_ATTRIBUTES):
                raise self.source.create_error(f"The attribute {name} is not supported.", offset)
            value = self.parse_expression() if self.accept("=") else None
            value_text = getattr(value, "name", None) or getattr(value, "value", None)
            if name in ("Access", "GetAccess") and value_text != "public":
                attributes.add("Hidden")
            elif name in _EFFECTIVE_ATTRIBUTES and is_true and value_text not in ("false", 0):
                attributes.add(name)
            if self.accept(")"):
                break
        return attributes

    def _parse_property(self, definition: _ClassDefinition, attributes: set[str]) -> None:
        declaration = self.parse_declaration()
        offset, name, default = declaration.offset, declaration.name, declaration.default
        if default is None and declaration.size:  # a fixed size is filled with zeros
            sizes = (0.0 if n == ":" else float(n) for n in declaration.size.split(","))
            default = nodes.Index(
                offset, nodes.Name(offset, "zeros"), [nodes.Number(offset, n) for n in sizes]
            )
        getter = _create_function(offset, "", [], default) if default else None
        definition.add_member("property", name, attributes, getter)
        if checks := list(create_checks(declaration)):
            definition.add_member(
                "validator", name, set(), nodes.Function(offset, "", [name], [name], checks)
            )

    def _parse_method(self, definition: _ClassDefinition, attributes: set[str]) -> None:
        if not (opener := self.accept("function")):
            # Abstract, or declared for subclasses to define.
            definition.add_member(
                "method", self.parse_signature(self.next_token.offset).name, attributes
            )
            return
        function = self.parse_function(opener)
        kind, _, name = function.name.rpartition(".")
        if function.name == definition.name:
            _prepare_constructor(function)
            calls_superclass = any(_is_superclass_constructor(x) for x in nodes.walk(function.body))
            definition.add_member(
                "constructor", name, {"CallsSuperclass"} if calls_superclass else set(), function
            )
        else:
            definition.add_member(kind or "method", name, attributes, function)

    def _parse_members(self, definition: _ClassDefinition, opener: Token) -> None:
        if opener.kind not in ("properties", "methods"):
            raise self.source.create_error(
                f"'{opener.kind}' blocks are not supported.", opener.offset
            )
        parse_member = self._parse_property if opener.kind == "properties" else self._parse_method
        attributes = self._parse_attributes()
        self.skip_separators()
        while self.next_token.kind not in ("end", "eof"):
            parse_member(definition, attributes)
            self.skip_separators()
        self.expect_end(opener)

    def parse_class(self) -> nodes.File:
        opener = self.expect("classdef")
        offset, attributes = opener.offset, self._parse_attributes()
        name = self.expect("name", "the class's name").text
        definition = _ClassDefinition(
            offset, name, self.parse_dotted_name() if self.accept("<") else ""
        )
        if self.accept("&"):
            raise self.source.create_error("Only single inheritance is supported.", offset)
        if "Abstract" in attributes:
            definition.add_member("class", name, attributes)
        self.skip_separators()
        while block := self.accept(*_MEMBER_BLOCKS):
            self._parse_members(definition, block)
            self.skip_separators()
        self.expect_end(opener)
        description: list[Node] = [
            nodes.Text(offset, name),
            nodes.Text(offset, definition.superclass),
            nodes.Matrix(offset, definition.members, is_cell=True),
        ]
        definition_function = _create_function(
            offset,
            name + DEFINITION_SUFFIX,
            [],
            nodes.IntrinsicCall(offset, "define_class", description),
        )
        arguments = [
            nodes.FunctionHandle(offset, definition_function.name),
            nodes.Name(offset, "varargin"),
        ]
        main_function = _create_function(
            offset, name, ["varargin"], nodes.IntrinsicCall(offset, "construct", arguments)
        )
        return nodes.File(
            [],
            [main_function, definition_function, *definition.functions],
            name,
            definition.method_names,
        )


def _is_superclass_constructor(node: Node) -> bool:
    return isinstance(node, nodes.IntrinsicCall) and node.name == "construct_superclass"


def _prepare_constructor(function: nodes.Function) -> None:
    """Initialize the output of `function` to a new object, and expand ``obj@Base(...)`` calls."""
    offset, name = function.offset, next(iter(function.outputs), "")
    for statement in nodes.walk(function.body):
        if isinstance(statement, nodes.Assign | nodes.Evaluate):
            value = statement.value
            reference, arguments = (
                (value.base, value.arguments) if isinstance(value, nodes.Index) else (value, [])
            )
            if (
                isinstance(reference, nodes.Field)
                and isinstance(reference.base, nodes.IntrinsicCall)
                and reference.name == name
            ):
                statement.value = nodes.IntrinsicCall(
                    value.offset,
                    "construct_superclass",
                    [nodes.Name(offset, name), *reference.base.arguments, *arguments],
                )
                statement.echo = False
    new_object = nodes.IntrinsicCall(offset, "get_new_object", [])
    function.body.insert(
        0, nodes.Assign(offset, [nodes.Name(offset, name)], new_object, echo=False)
    )
