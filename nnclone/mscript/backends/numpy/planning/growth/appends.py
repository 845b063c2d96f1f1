"""Finds the assignments such as ``x(k) = v`` that always add one element at the end of `x`."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from .....analysis import ir
from .....analysis.type_table import TypeTable
from .....typesystem.bounds import ANY_SIZE
from ..control_flow import StatementIndex
from ..webs import Web

MAX_LOOP_DEPTH = 5  # each level may quadruple the time of the analysis


class _LengthState(NamedTuple):
    """The constant length, counter and their difference at a program point; None means unknown."""

    length: int | None = None
    counter: int | None = None
    excess: int | None = None  # the length less the counter

    @classmethod
    def create(cls, length: int | None, counter: int | None) -> _LengthState:
        return cls(length, counter, None if length is None or counter is None else length - counter)

    def shift(self, length: int = 0, counter: int = 0) -> _LengthState:
        changes = zip(self, (length, counter, length - counter), strict=True)
        return _LengthState(
            *(None if value is None else value + change for value, change in changes)
        )


def _join_states(states: Iterable[_LengthState | None]) -> _LengthState | None:
    columns = list(zip(*filter(None, states), strict=True))
    return _LengthState(*(x[0] if len(set(x)) == 1 else None for x in columns)) if columns else None


def split_growing_index(target: ir.Target) -> tuple[ir.Expression, int | None] | None:
    """Return ``k`` and its axis, if `target` is ``x(k)``, ``x(k, :)``, ``x(1, k)`` or the like."""
    match target:
        case ir.Subscript(base=ir.Variable(), arguments=[index]):
            return index, None
        case ir.Subscript(base=ir.Variable(), arguments=[index, ir.Colon()]):
            return index, 0
        case ir.Subscript(base=ir.Variable(), arguments=[ir.Colon() | ir.Number(value=1), index]):
            return index, 1
        case ir.Subscript(base=ir.Variable(), arguments=[index, ir.Number(value=1)]):
            return index, 0
    return None


def get_colon_positions(target: ir.Target) -> tuple[bool, ...]:
    return tuple(isinstance(x, ir.Colon) for x in getattr(target, "arguments", ()))


def _list_counter_webs(reads: list[ir.Variable], index: StatementIndex) -> set[Web]:
    """Return the webs of the counter `reads`, and those of its name that they are computed from."""
    webs, pending = set[Web](), list(reads)
    while pending:
        if (web := index.analysis.find_read(pending.pop())) and web not in webs:
            webs.add(web)
            values = (x.value for x in web.definitions if isinstance(x, ir.Assign))
            bases = (ir.split_offset(x)[0] for x in values)
            pending += (x for x in bases if isinstance(x, ir.Variable) and x.name == web.name)
    return webs


class _AppendAnalysis:
    """Relates the length of `web` along `axis` to the variable that `counter_reads` read.

    It visits only the statements that change either, and the jumps of the loops around those.
    """

    def __init__(
        self,
        web: Web,
        axis: int | None,
        counter_reads: list[ir.Variable],
        index: StatementIndex,
        types: TypeTable,
    ) -> None:
        self._web, self._axis, self._index, self._types = web, axis, index, types
        self._counter = counter_reads[0].name if counter_reads else None
        self._changes: dict[ir.Statement, set[str]] = defaultdict(set)
        for other in (web, *_list_counter_webs(counter_reads, index)):
            for statement in [*other.definitions, *(x for x, _ in other.mutations)]:
                self._changes[statement].add(other.name)
        visited = {
            x for y in filter(None, [*self._changes, *web.resets]) for x in index.get_path(y)
        }
        jumps = [jump for x in (*visited, None) for jump in index.jumps.get(x, ())]
        visited.update(x for jump in jumps for x in index.get_path(jump))
        self._bodies: dict[int, list[ir.Statement]] = defaultdict(list)  # by the id of the whole
        for statement in sorted(visited, key=index.order.__getitem__):
            self._bodies[id(index.bodies[statement])].append(statement)
        self._jumps: list[tuple[list[_LengthState], list[_LengthState]]] = []  # breaks, continues
        self.is_append: dict[ir.Target, bool] = {}

    def visit_block(
        self, statements: list[ir.Statement], state: _LengthState | None
    ) -> _LengthState | None:
        for statement in self._bodies[id(statements)]:
            state = state and self._visit_statement(statement, state)
        return state

    def _is_counter(self, node: ir.Expression | None) -> bool:
        return isinstance(node, ir.Variable) and node.name == self._counter

    def _visit_element(
        self, target: ir.Target, index: ir.Expression, state: _LengthState
    ) -> _LengthState:
        base, offset = ir.split_offset(index)
        excess = state.length if base is None else state.excess if self._is_counter(base) else None
        excess = 0 if isinstance(base, ir.End) else excess
        self.is_append[target] = excess is not None and offset == excess + 1
        if self.is_append[target]:
            return state.shift(length=1)
        return (
            state
            if excess is not None and offset <= excess
            else _LengthState(counter=state.counter)
        )

    def _visit_assignment(
        self, node: ir.Assign | ir.AssignResults, state: _LengthState
    ) -> _LengthState | None:
        """Return the state after `node`, or None unless it has one of the tracked forms."""
        names = self._changes[node]
        match [x for x in ir.get_targets(node) if ir.get_target_name(x) in names]:
            case [ir.Variable(name=self._counter)] if isinstance(node, ir.Assign):
                base, offset = ir.split_offset(node.value)
                if self._is_counter(base):
                    return state.shift(counter=offset)
                return None if base else _LengthState.create(state.length, offset)
            case [ir.Variable()] if isinstance(node, ir.Assign):
                value = self._types[node.value]
                size = value.element_count
                if self._axis is not None:
                    size = value.matrix_shape[self._axis] if value.matrix_shape else ANY_SIZE
                if size.constant in (0, 1):  # a user may edit a longer literal
                    return _LengthState.create(int(size.low), state.counter)
            case [ir.Subscript(base=ir.Variable(name=self._web.name)) as target]:
                if subscript := split_growing_index(target):
                    return self._visit_element(target, subscript[0], state)
        return None

    def _visit_loop(self, node: ir.For | ir.While, state: _LengthState) -> _LengthState | None:
        is_counting = self._counter in self._changes.get(node, ())
        if isinstance(node, ir.For) and node in self._changes:
            values = node.values
            is_plain = is_counting and isinstance(values, ir.Range) and not values.step
            base, first = ir.split_offset(values.first) if is_plain else (values, 0)  # type: ignore[attr-defined]
            end_offset = self._index.get_end_offset(node)
            if base or self._index.is_changed(node.variable.name, node.offset + 1, end_offset):
                return self._skip(node)
            state = _LengthState.create(state.length, first - 1)
        self._jumps.append(([], []))
        while True:
            end = self.visit_block(node.body, state.shift(counter=int(is_counting)))
            head = _join_states([state, end, *self._jumps[-1][1]])
            if head is None or head == state:
                break
            state = head
        after = _join_states([state, *self._jumps.pop()[0]])
        return _LengthState(after.length) if after and is_counting else after

    def _skip(self, node: ir.Statement) -> _LengthState:
        """Return the state after `node`, a statement that is not analyzed."""
        for statement, target in self._web.mutations:
            if node in self._index.ancestors[statement]:
                self.is_append[target] = False
        for jumps in self._jumps[-1] if self._jumps else ():
            jumps.append(_LengthState())
        return _LengthState()

    def _visit_statement(self, node: ir.Statement, state: _LengthState) -> _LengthState | None:
        if node in self._web.resets:
            return _LengthState.create(0, state.counter)
        match node:
            case ir.Assign() | ir.AssignResults() if node in self._changes:
                if after := self._visit_assignment(node, state):
                    return after
            case ir.If() | ir.Switch():
                exits = [self.visit_block(branch.body, state) for branch in node.branches]
                is_exhaustive = any(branch.test is None for branch in node.branches)
                return _join_states(exits if is_exhaustive else [*exits, state])
            case ir.For() | ir.While() if len(self._jumps) < MAX_LOOP_DEPTH:
                return self._visit_loop(node, state)
            case ir.For() | ir.While() | ir.Try():
                return self._skip(node)
            case ir.Break() | ir.Continue() if self._jumps:
                self._jumps[-1][isinstance(node, ir.Continue)].append(state)
                return None
            case ir.Return():
                return None
        names = self._changes.get(node)
        if not names:
            return state
        return _LengthState(
            None if self._web.name in names else state.length,
            None if self._counter in names else state.counter,
        )


def find_appends(web: Web, index: StatementIndex, types: TypeTable) -> set[ir.Target]:
    """Return the targets among the mutations of `web` that add one element, row or column."""
    subscripts = {x: pair for _, x in web.mutations if (pair := split_growing_index(x))}
    axes = {axis for _, axis in subscripts.values()}
    if len(axes) != 1:
        return set()
    counters: dict[str | None, list[ir.Variable]] = defaultdict(list)
    for subscript, _ in subscripts.values():
        if isinstance(base := ir.split_offset(subscript)[0], ir.Variable):
            counters[base.name].append(base)
    counters.pop(web.name, None)
    appends: set[ir.Target] = set()
    for reads in counters.values() or [[]]:
        analysis = _AppendAnalysis(web, next(iter(axes)), reads, index, types)
        is_unset = None in web.resets and not web.is_parameter
        analysis.visit_block(index.statements, _LengthState(0 if is_unset else None))
        appends.update(x for x in subscripts if analysis.is_append.get(x))
    return appends
