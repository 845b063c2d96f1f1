"""Analysis of the variables that are definitely or possibly assigned before each statement.

This runs on the syntax tree, because the resolver needs it to tell subscripts from calls.
"""

from collections.abc import Collection, Iterable
from functools import reduce
from typing import NamedTuple

from ..syntax import nodes
from .name_set import NameSet
from .scope import (
    Scope,
    find_assigned_names,
    find_cleared_names,
    find_created_names,
    get_target_names,
    walk_statements,
)


class AssignmentState(NamedTuple):
    definite: NameSet
    possible: NameSet  # includes the definite ones

    @classmethod
    def create(cls, names: Iterable[str] = ()) -> AssignmentState:
        assigned = NameSet().union(names)
        return cls(assigned, assigned)

    def assign(self, names: Collection[str]) -> AssignmentState:
        if all(name in self.definite for name in names):
            return self
        return AssignmentState(self.definite.union(names), self.possible.union(names))

    def join(self, other: AssignmentState) -> AssignmentState:
        definite = self.definite.intersection(other.definite)
        return AssignmentState(definite, self.possible.union(other.possible))


class DefiniteAssignment:
    """The assignment state before each statement and at each ``while`` condition."""

    def __init__(self, body: list[nodes.Node], scope: Scope, initial: AssignmentState) -> None:
        self.states: dict[nodes.Node, AssignmentState] = {}
        self._scope = scope
        self.final_state = self._visit_block(body, initial)

    def _visit_block(self, body: list[nodes.Node], state: AssignmentState) -> AssignmentState:
        for statement in body:
            self.states[statement] = state
            state = self._visit_statement(statement, state)
        return state

    def _approximate_partial_run(
        self, body: list[nodes.Node], state: AssignmentState
    ) -> AssignmentState:
        """Return `state` after any part of `body` has run any number of times."""
        possible = state.possible.union(find_assigned_names(body) | {"ans"} & self._scope.mentioned)
        cleared = [
            name for s in walk_statements(body) for name in find_cleared_names(s, possible)[0]
        ]
        return AssignmentState(state.definite.difference(cleared), possible)

    def _visit_statement(self, node: nodes.Node, state: AssignmentState) -> AssignmentState:
        match node:
            case nodes.If(branches=branches) | nodes.Switch(branches=branches):
                exits = [self._visit_block(branch.body, state) for branch in branches]
                if not branches or branches[-1].test is not None:
                    exits.append(state)
                return reduce(AssignmentState.join, exits)
            case nodes.For(body=body) | nodes.While(body=body):
                head = self._approximate_partial_run([node], state.assign(get_target_names(node)))
                if isinstance(node, nodes.While):
                    self.states[node.test] = head
                self._visit_block(body, head.assign(get_target_names(node)))
                return head
            case nodes.Try(body=body, handler=handler):
                failed = self._approximate_partial_run(body, state).assign(get_target_names(node))
                return self._visit_block(body, state).join(self._visit_block(handler, failed))
            case nodes.Evaluate():
                return self._visit_evaluation(node, state)
        return state.assign(get_target_names(node))

    def _visit_evaluation(self, node: nodes.Evaluate, state: AssignmentState) -> AssignmentState:
        cleared, is_certain = find_cleared_names(node, state.possible)
        if cleared:
            possible = state.possible.difference(cleared) if is_certain else state.possible
            return AssignmentState(state.definite.difference(cleared), possible)
        if "ans" in self._scope.mentioned and "ans" not in state.possible:
            state = state._replace(possible=state.possible.union(["ans"]))
        return state.assign(find_created_names(node, state.possible) or ())
