"""Queries on the nesting and order of statements."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from ....analysis import ir
from ....analysis.type_table import TypeTable
from .usage import find_parents
from .webs import WebAnalysis

_JUMPS = ir.Break | ir.Continue | ir.Return
_COMPARED = ("name", "value", "operator", "callee", "position", "has_braces")


def list_blocks(statement: ir.Statement) -> list[list[ir.Statement]]:
    if isinstance(statement, ir.If | ir.Switch):
        return [branch.body for branch in statement.branches]
    if isinstance(statement, ir.Try):
        return [statement.body, statement.handler]
    return [statement.body] if isinstance(statement, ir.For | ir.While) else []


def iterate_ancestors(
    statements: list[ir.Statement], ancestors: tuple[ir.Statement, ...] = ()
) -> Iterator[tuple[ir.Statement, tuple[ir.Statement, ...]]]:
    """Yield each statement in `statements` with its enclosing statements, outermost first."""
    for statement in statements:
        yield statement, ancestors
        for block in list_blocks(statement):
            yield from iterate_ancestors(block, (*ancestors, statement))


def has_jump(root: object) -> bool:
    return any(isinstance(x, _JUMPS) for x in ir.walk(root))


def always_runs(statements: list[ir.Statement], sites: set[ir.Statement], types: TypeTable) -> bool:
    """Return whether `statements` always run one of `sites`; `types` shows the nonempty loops."""
    for statement in statements:
        if statement in sites:
            return True
        is_nonempty = isinstance(statement, ir.For) and not types[statement.values].may_be_empty
        is_exhaustive = isinstance(statement, ir.If) and statement.branches[-1].test is None
        if (is_nonempty or is_exhaustive) and all(
            always_runs(block, sites, types) for block in list_blocks(statement)
        ):
            return True
    return False


def has_only_pure_calls(node: ir.Expression) -> bool:
    """Return whether each call in `node` is of a builtin that has no effects."""
    calls = (x for x in ir.walk(node) if isinstance(x, ir.Call))
    return all(ir.get_builtin_name(x) and not ir.get_effects(x) for x in calls)


def is_same_expression(a: ir.Node, b: ir.Node) -> bool:
    def describe(root: ir.Node) -> list[object]:
        return [
            (type(x), [getattr(v, "name", v) for k, v in vars(x).items() if k in _COMPARED])
            for x in ir.walk(root)
        ]

    return describe(a) == describe(b)


def _has_offset_between(offsets: list[int], start: float, end: float) -> bool:
    position = bisect_left(offsets, start)
    return position < len(offsets) and offsets[position] <= end


class StatementIndex:
    """Answers queries on the statements of one block, without traversing them for each array."""

    def __init__(self, block: ir.Block, analysis: WebAnalysis) -> None:
        self.statements, self.analysis = block.statements, analysis
        self.ancestors = dict(iterate_ancestors(block.statements))
        self.parents = find_parents(block.statements)
        bodies = [block.statements, *(body for x in self.ancestors for body in list_blocks(x))]
        self.bodies = {x: body for body in bodies for x in body}  # the list that holds each
        self.order = {x: position for position, x in enumerate(self.ancestors)}
        # The jumps out of each loop; for None, the returns.
        self.jumps: dict[ir.Statement | None, list[ir.Statement]] = defaultdict(list)
        jumps = [x for x in self.ancestors if isinstance(x, _JUMPS)]
        for jump in jumps:
            loops = [x for x in self.ancestors[jump] if isinstance(x, ir.For | ir.While)]
            is_local = loops and not isinstance(jump, ir.Return)
            self.jumps[loops[-1] if is_local else None].append(jump)
        self._jump_offsets = sorted(x.offset for x in jumps)
        self._change_offsets: dict[str, list[int]] = defaultdict(list)
        for web in analysis.webs:
            changes = [*web.definitions, *(x for x, _ in web.mutations)]
            self._change_offsets[web.name] += (x.offset for x in changes)
        for offsets in self._change_offsets.values():
            offsets.sort()
        self.get_end_offset = cache(lambda node: max(x.offset for x in ir.walk(node)))

    def get_path(self, statement: ir.Statement) -> tuple[ir.Statement, ...]:
        """Return the statements that enclose `statement`, outermost first, and `statement`."""
        return *self.ancestors[statement], statement

    def is_changed(self, name: str, start: int, end: int) -> bool:
        """Return whether a statement from offset `start` to `end` assigns to `name`."""
        return _has_offset_between(self._change_offsets[name], start, end)

    def has_jump(self, statement: ir.Statement, end: float = math.inf) -> bool:
        """Return whether `statement` contains a jump, up to the offset `end`."""
        end = min(end, self.get_end_offset(statement))
        return _has_offset_between(self._jump_offsets, statement.offset, end)

    def has_exit(self, outer: tuple[ir.Statement, ...], start: int, end: int) -> bool:
        """Return whether a jump from offset `start` to `end` leaves the loops of `outer`."""
        jumps = (jump for x in (*outer, None) for jump in self.jumps.get(x, ()))
        return any(start < x.offset <= end for x in jumps)

    def get_subscript(self, read: ir.Variable) -> ir.Subscript | None:
        parent = self.parents.get(read)
        return parent if isinstance(parent, ir.Subscript) and parent.base is read else None

    def is_in_lambda(self, node: ir.Node) -> bool:
        parent = self.parents.get(node)
        return isinstance(parent, ir.Expression) and (
            isinstance(parent, ir.Lambda) or self.is_in_lambda(parent)
        )
