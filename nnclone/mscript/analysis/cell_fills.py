"""Detection of the loop statements, ``c{i} = v`` and ``s(i).name = v``, that fill an array."""

from collections import Counter
from typing import NamedTuple

from ..signatures.traits import CREATES_VARIABLES, Effect
from . import ir


class CellFill(NamedTuple):
    name: str
    field: str | None  # None for a cell array
    target: ir.Target
    value: ir.Expression
    first_index: int  # in the first iteration


def _may_disrupt_fill(node: ir.Node) -> bool:
    """Return whether `node` may skip an assignment, or create or clear a variable."""
    return (
        isinstance(node, ir.Continue)
        or isinstance(getattr(node, "callee", None), ir.LateBound | ir.VariableOrFunction)
        or bool(ir.get_effects(node) & (CREATES_VARIABLES | Effect.CLEARS_VARIABLES))
    )


def _match_fill(statement: ir.Statement, loop: ir.For, first: int) -> CellFill | None:
    match statement:
        case ir.Assign(target=ir.Subscript(has_braces=True) as element):
            field = None
        case ir.Assign(
            target=ir.Field(base=ir.Subscript(has_braces=False) as element, name=str(field))
        ):
            pass
        case _:
            return None
    if not isinstance(element.base, ir.Variable) or len(element.arguments) != 1:
        return None
    counter, offset = ir.split_offset(element.arguments[0])
    if not (isinstance(counter, ir.Variable) and counter.name == loop.variable.name):
        return None
    return CellFill(element.base.name, field, statement.target, statement.value, first + offset)


def find_cell_fills(loop: ir.For) -> list[CellFill]:
    """Return the fills that run in every iteration of `loop`.

    A fill is included only if all assignments to its array in `loop` are fills of the same
    element, each of another field.
    """
    if not isinstance(loop.values, ir.Range) or loop.values.step:
        return []
    start, first = ir.split_offset(loop.values.first)
    fills = [fill for x in loop.body if start is None and (fill := _match_fill(x, loop, first))]
    nodes = list(ir.walk(loop.body)) if fills else []
    counts = Counter(ir.get_target_name(x) for node in nodes for x in ir.get_targets(node))
    if counts[loop.variable.name] or any(map(_may_disrupt_fill, nodes)):
        return []

    def is_exclusive(fill: CellFill) -> bool:
        siblings = [x for x in fills if (x.name, x.first_index) == (fill.name, fill.first_index)]
        return counts[fill.name] == len({x.field for x in siblings})

    return list(filter(is_exclusive, fills))
