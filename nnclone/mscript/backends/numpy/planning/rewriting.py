"""Rewrites of the IR into equivalent forms that translate to shorter Python."""

from itertools import pairwise
from typing import Any

from ....analysis import ir
from ....analysis.type_table import TypeTable
from ....signatures.index import get_signatures
from ....typesystem.types import CELL, DOUBLE
from ..names import split_names
from ..operators import FUNCTION_NAMES
from .control_flow import (
    always_runs,
    has_jump,
    has_only_pure_calls,
    is_same_expression,
    iterate_ancestors,
    list_blocks,
)
from .usage import find_parents

_LINE_READERS = ("title", "sgtitle", "xlabel", "ylabel", "legend", "xticklabels", "yticklabels")
_FILE_READERS = split_names(
    "load xlsread csvread dlmread readmatrix readtable importdata textread imread"
)


def replace_nodes(root: Any, replacements: dict[ir.Node, ir.Node]) -> None:
    def substitute(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(substitute, value))
        return replacements.get(value, value) if isinstance(value, ir.Node) else value

    for node in [*ir.walk(root), *replacements.values()]:
        vars(node).update({name: substitute(value) for name, value in vars(node).items()})


def remove_brackets(block: ir.Block) -> None:
    """Remove the redundant brackets of expressions such as ``[1:n]`` and ``[a + b]`` in `block`."""
    replacements: dict[ir.Node, ir.Node] = {}
    for node in ir.walk(block.statements):
        match node:
            case ir.Concatenation(rows=[[ir.Range() | ir.Binary() | ir.Number() as content]]):
                replacements[node] = content
    replace_nodes(block.statements, replacements)


def rewrite_bsxfun(block: ir.Block) -> None:
    """Replace ``bsxfun(@minus, a, b)`` by ``a - b``."""
    operators = {
        name: x for x, name in FUNCTION_NAMES.items() if not name.startswith("m") or x == "-"
    }
    replacements: dict[ir.Node, ir.Node] = {}
    for node in ir.walk(block.statements):
        match node:
            case ir.Call(
                callee=ir.Builtin(name="bsxfun"),
                arguments=[ir.FunctionHandle(callee=ir.Builtin(name=name)), a, b],
            ) if name in operators:
                replacements[node] = ir.Binary(node.offset, operators[name], a, b)
    replace_nodes(block.statements, replacements)


def rewrite_cell_literals(block: ir.Block) -> None:
    """Replace ``cell()`` by ``{}``, and ``legend(["a", "b"])`` by ``legend({'a', 'b'})``."""
    replacements: dict[ir.Node, ir.Node] = {}
    for node in ir.walk(block.statements):
        match node:
            case ir.Call(
                callee=ir.Builtin(name="cell"),
                arguments=[] | [ir.Number(value=0)] | [ir.Number(value=0), ir.Number(value=0)],
            ):
                replacements[node] = ir.CellLiteral(node.offset, [])
            case ir.Call(arguments=[ir.Concatenation(rows=rows) as labels, *_]) if (
                ir.get_builtin_name(node) in _LINE_READERS and 1 in (len(rows), *map(len, rows[:1]))
            ):
                items = [x for row in rows for x in row]
                texts = [x for x in items if isinstance(x, ir.Text) and x.is_string]
                if len(texts) == len(items) > 1:
                    row: list[ir.Expression] = [ir.Text(x.offset, x.value) for x in texts]
                    replacements[labels] = ir.CellLiteral(labels.offset, [row])
    replace_nodes(block.statements, replacements)


def normalize_file_names(block: ir.Block) -> None:
    """Rewrite the literal file names in `block` as char rows with forward slashes."""
    for node in ir.walk(block.statements):
        match node:
            case ir.Call(arguments=[ir.Text() as name, *_]) if (
                ir.get_builtin_name(node) in _FILE_READERS
            ):
                name.value, name.is_string = name.value.replace("\\", "/"), False


def _find_concatenated_cell(node: ir.Node) -> ir.Expression | None:
    """Return the cell ``c`` if `node` is ``[c{:}]``, ``horzcat(c{:})`` or ``cat(2, c{:})``."""
    match node:
        case (
            ir.Concatenation(rows=[[items]])
            | ir.Call(callee=ir.Builtin(name="horzcat"), arguments=[items])
            | ir.Call(callee=ir.Builtin(name="cat"), arguments=[ir.Number(value=2), items])
        ):
            match items:
                case ir.Subscript(arguments=[ir.Colon()], has_braces=True):
                    return items.base
    return None


def rewrite_cell_concatenations(block: ir.Block, types: TypeTable) -> None:
    """Replace ``[c{:}]`` by ``cell2mat(c)``, for a row cell of real matrices."""
    replacements: dict[ir.Node, ir.Node] = {}
    callee = ir.Builtin("cell2mat", get_signatures()["cell2mat"])
    for node in ir.walk(block.statements):
        if (cell := _find_concatenated_cell(node)) and types[cell].classes == CELL:
            content = types[cell].content
            is_real = content and content.classes == DOUBLE and content.is_real
            is_filled = content and content.matrix_shape and content.matrix_shape[0].low > 0
            if is_real and is_filled and types[cell].shape_class == "row":
                replacements[node] = ir.Call(node.offset, callee, [cell])
    replace_nodes(block.statements, replacements)


def _fills_row(loop: ir.Statement, name: str, length: ir.Expression, types: TypeTable) -> bool:
    """Return whether `loop` sets elements 1 to `length` of `name`, and never reads that array."""
    match loop:
        case ir.For(values=ir.Range(first=ir.Number(value=1), step=None, last=last)):
            if not is_same_expression(last, length) or has_jump(loop.body):
                return False
        case _:
            return False
    sites: set[ir.Statement] = set()
    for node in ir.walk(loop.body):
        if loop.variable.name in map(ir.get_target_name, ir.get_targets(node)):
            return False
        match node:
            case ir.Assign(
                target=ir.Subscript(
                    base=ir.Variable() as base, arguments=[ir.Variable() as index], has_braces=False
                ),
                echo=False,
            ) if (base.name, index.name) == (name, loop.variable.name):
                if types[node.value].classes == DOUBLE:
                    sites.add(node)
    use_count = sum(isinstance(x, ir.Variable) and x.name == name for x in ir.walk(loop))
    return use_count == len(sites) and always_runs(loop.body, sites, types)


def rewrite_empty_allocations(block: ir.Block, types: TypeTable) -> None:
    """Replace ``x = zeros(0, n)`` in `block` by ``x = []``, where a loop then sets ``x(1:n)``.

    `types` must show that the elements are doubles.
    """
    nested = (body for x, _ in iterate_ancestors(block.statements) for body in list_blocks(x))
    for body in (block.statements, *nested):
        statements = (x for x in body if not isinstance(x, ir.Comment | ir.Section))
        for statement, loop in pairwise(statements):
            match statement:
                case ir.Assign(
                    target=ir.Variable(name=name),
                    value=ir.Call(
                        callee=ir.Builtin(name="zeros"), arguments=[ir.Number(value=0), length]
                    ),
                    echo=False,
                ) if has_only_pure_calls(length) and _fills_row(loop, name, length, types):
                    statement.value = ir.Concatenation(statement.value.offset, [])


def _ignores_orientation(node: ir.Node, parent: ir.Node | None) -> bool:
    if isinstance(parent, ir.Subscript):
        is_content = parent.has_braces and len(parent.arguments) == 1
        return is_content and node is parent.base
    return parent is not None and ir.get_builtin_name(parent) in ("numel", "length", *_LINE_READERS)


def _is_column_cell(node: ir.Expression) -> bool:
    """Return whether `node` is ``cell(n, 1)``, or a literal ``{a; b}`` of single values."""
    match node:
        case ir.Call(callee=ir.Builtin(name="cell"), arguments=[length, ir.Number(value=1)]):
            return not (isinstance(length, ir.Number) and length.value <= 1)  # it grows as a row
        case ir.CellLiteral(rows=rows) if set(map(len, rows)) == {1}:
            return not any(isinstance(item, ir.Subscript | ir.Field) for (item,) in rows)
    return False


def transpose_column_cells(block: ir.Block) -> set[ir.Statement]:
    """Rewrite ``c = {a; b}`` and ``c = cell(n, 1)`` in `block` as rows; return those statements.

    A cell is rewritten only if all its uses are ``c{k}``, its length or a label.
    """
    parents = find_parents(block.statements)
    columns = {
        x.target: (x, x.value)
        for x in ir.walk(block.statements)
        if isinstance(x, ir.Assign) and isinstance(x.target, ir.Variable) and not x.echo
        if _is_column_cell(x.value)
    }
    is_saved = any(ir.get_builtin_name(x) == "save" for x in parents)
    allocated_names = {x.name for x, (_, cell) in columns.items() if isinstance(cell, ir.Call)}
    assigned_variables = {
        ir.get_root(x) for node in ir.walk(block.statements) for x in ir.get_targets(node)
    }
    excluded_names = {*block.scope.outputs} | {
        x.name
        for x in parents
        if isinstance(x, ir.Variable) and x not in columns
        if (x in assigned_variables and x.name not in allocated_names)
        or not _ignores_orientation(x, parents[x])
    }
    if is_saved:  # the file would hold a row
        excluded_names |= allocated_names
    statements = set[ir.Statement]()
    for target, (statement, cell) in columns.items():
        if target.name not in excluded_names:
            if isinstance(cell, ir.CellLiteral):
                cell.rows = [[item for (item,) in cell.rows]]
            elif isinstance(cell, ir.Call):
                cell.arguments.reverse()
            statements.add(statement)
    return statements
