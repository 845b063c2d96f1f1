"""Expands a function's ``arguments`` block into equivalent ordinary statements."""

from collections.abc import Iterator
from typing import NamedTuple

from . import nodes
from .lexer import Source
from .nodes import Node, walk


class Declaration(NamedTuple):
    """An argument declaration: ``name.field (size) class_name {validators} = default``."""

    offset: int
    name: str
    field: str  # of a name-value argument
    size: str
    class_name: str
    validators: list[Node]
    default: Node | None


def _create_call(offset: int, name: str, *arguments: Node) -> Node:
    return nodes.Index(offset, nodes.Name(offset, name), list(arguments))


def _create_assignment(target: Node, value: Node) -> Node:
    return nodes.Assign(target.offset, [target], value, echo=False)


def _create_if(test: Node, body: list[Node], *else_body: Node) -> Node:
    else_branches = [nodes.Branch(test.offset, None, list(else_body))] if else_body else []
    return nodes.If(test.offset, [nodes.Branch(test.offset, test, body), *else_branches])


def _create_target(declaration: Declaration) -> Node:
    name = nodes.Name(declaration.offset, declaration.name)
    return nodes.Field(declaration.offset, name, declaration.field) if declaration.field else name


def create_checks(declaration: Declaration) -> Iterator[Node]:
    if declaration.size or declaration.class_name:
        texts = [
            nodes.Text(declaration.offset, x)
            for x in (
                declaration.field or declaration.name,
                declaration.size,
                declaration.class_name,
            )
        ]
        yield _create_assignment(
            _create_target(declaration),
            nodes.IntrinsicCall(
                declaration.offset, "conformed", [_create_target(declaration), *texts]
            ),
        )
    for check in declaration.validators:
        is_bare_name = isinstance(check, nodes.Name)
        call = (
            nodes.Index(declaration.offset, check, [_create_target(declaration)])
            if is_bare_name
            else check
        )
        yield nodes.Evaluate(declaration.offset, call, echo=False)


def _expand_name_value(declaration: Declaration) -> list[Node]:
    is_provided = _create_call(
        declaration.offset,
        "isfield",
        nodes.Name(declaration.offset, declaration.name),
        nodes.Text(declaration.offset, declaration.field),
    )
    checks = list(create_checks(declaration))
    if declaration.default is None:
        return [_create_if(is_provided, checks)] if checks else []
    return [
        _create_if(
            nodes.Unary(declaration.offset, "~", is_provided),
            [_create_assignment(_create_target(declaration), declaration.default)],
        ),
        *checks,
    ]


def _expand_positional(
    declaration: Declaration, argument_number: int, from_varargin: bool
) -> Iterator[Node]:
    offset = declaration.offset
    if declaration.default is not None:
        number, varargin = (
            nodes.Number(offset, float(argument_number)),
            nodes.Name(offset, "varargin"),
        )
        argument_count = (
            _create_call(offset, "numel", varargin)
            if from_varargin
            else nodes.Name(offset, "nargin")
        )
        provided_branch = (
            [
                _create_assignment(
                    _create_target(declaration),
                    nodes.Index(offset, varargin, [number], has_braces=True),
                )
            ]
            if from_varargin
            else []
        )
        yield _create_if(
            nodes.Binary(offset, "<", argument_count, number),
            [_create_assignment(_create_target(declaration), declaration.default)],
            *provided_branch,
        )
    yield from create_checks(declaration)


def _extract_name_value_pairs(
    function: nodes.Function, name_value_declarations: list[Declaration], optional_count: int
) -> Iterator[Node]:
    """Yield statements that move the name-value pairs of `function` from ``varargin`` to a struct.

    ``nargin`` does not count the pairs.
    """
    offset = function.offset
    varargin = nodes.Name(offset, "varargin")
    names = nodes.Matrix(
        offset,
        [[nodes.Text(offset, declaration.field) for declaration in name_value_declarations]],
        is_cell=True,
    )
    arguments = [varargin, names, nodes.Number(offset, float(optional_count))]
    yield _create_assignment(
        nodes.Name(offset, name_value_declarations[0].name),
        nodes.IntrinsicCall(offset, "named_arguments", arguments),
    )
    if optional_count or _reads_nargin(function):
        yield _create_assignment(
            varargin, nodes.IntrinsicCall(offset, "unnamed_arguments", arguments)
        )
    if _reads_nargin(function):
        required_count = nodes.Number(offset, len(function.parameters) - 1.0)
        argument_count = nodes.Binary(
            offset, "+", required_count, _create_call(offset, "numel", varargin)
        )
        yield _create_assignment(nodes.Name(offset, "nargin"), argument_count)


def _reads_nargin(function: nodes.Function) -> bool:
    return any(isinstance(x, nodes.Name) and x.name == "nargin" for x in walk(function.body))


def expand_declarations(
    function: nodes.Function, declarations: list[Declaration], source: Source
) -> list[Node]:
    """Return the statements for `declarations`; name-value arguments become ``varargin``."""
    name_value_declarations = [declaration for declaration in declarations if declaration.field]
    positional_declarations = [declaration for declaration in declarations if not declaration.field]
    struct_names = list(dict.fromkeys(declaration.name for declaration in name_value_declarations))
    if len(struct_names) > 1:
        raise source.create_error(
            "Only one struct of name-value arguments is supported.",
            name_value_declarations[-1].offset,
        )
    if [
        declaration.name for declaration in positional_declarations
    ] + struct_names != function.parameters:
        reason = f"The arguments block must list {', '.join(function.parameters)}, in that order."
        raise source.create_error(reason, function.offset)
    required_names = [
        declaration.name for declaration in positional_declarations if declaration.default is None
    ]
    if required_names != function.parameters[: len(required_names)]:
        raise source.create_error(
            "Arguments with defaults must follow those without.", function.offset
        )
    statements: list[Node] = []
    if name_value_declarations:
        function.parameters = [*required_names, "varargin"]
        statements += _extract_name_value_pairs(
            function, name_value_declarations, len(positional_declarations) - len(required_names)
        )
    for argument_number, declaration in enumerate(
        positional_declarations, 1 - len(required_names) if name_value_declarations else 1
    ):
        statements += _expand_positional(
            declaration, argument_number, from_varargin=bool(name_value_declarations)
        )
    return statements + [
        statement
        for declaration in name_value_declarations
        for statement in _expand_name_value(declaration)
    ]
