"""Finds a subscript below 1: MATLAB rejects it, but NumPy would count it from the end."""

from collections.abc import Iterator

from ....analysis import ir
from ....analysis.type_table import TypeTable
from ....typesystem.types import ARRAYS, DOUBLE
from ..context import CodeUnit
from .control_flow import has_jump


def _iterate_unconditional_nodes(statements: list[ir.Statement]) -> Iterator[ir.Node]:
    """Yield the expressions in the loop body `statements` that no branch or earlier jump skips."""
    for statement in statements:
        nodes = list(ir.walk(statement))
        if has_jump(statement):
            return
        if isinstance(statement, ir.For):
            yield from _iterate_unconditional_nodes(statement.body)
        elif isinstance(statement, ir.Assign | ir.AssignResults | ir.Evaluate) and not any(
            isinstance(x, ir.ShortCircuit | ir.Lambda) for x in nodes
        ):
            yield from nodes


def _iterate_indices(node: ir.Node, types: TypeTable) -> Iterator[ir.Expression]:
    if isinstance(node, ir.Subscript) and types[node.base].classes <= ARRAYS:
        for x in node.arguments:
            if types[x].classes == DOUBLE and not types[x].may_be_empty:
                yield x.first if isinstance(x, ir.Range) else x


def iterate_invalid_indices(unit: CodeUnit, types: TypeTable) -> Iterator[tuple[ir.Node, float]]:
    """Yield each subscript in `unit` that is below 1, with its value.

    This includes subscripts that are below 1 only in a loop's first iteration.
    """
    for node in ir.walk(unit.block.statements):
        for index in _iterate_indices(node, types):
            if types[index].bounds.high < 1:
                yield index, types[index].bounds.high
        if not (isinstance(node, ir.For) and isinstance(node.values, ir.Range)):
            continue
        first = types[node.values.first].constant
        for inner in _iterate_unconditional_nodes(node.body) if first is not None else ():
            for index in _iterate_indices(inner, types):
                base, offset = ir.split_offset(index)
                sources = (
                    unit.analysis.list_definitions(base) if isinstance(base, ir.Variable) else []
                )
                if sources == [node] and first is not None and first + offset < 1:
                    yield index, first + offset
