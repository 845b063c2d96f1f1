"""Abstract execution of statements, with each loop iterated to a fixed point."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from itertools import count

from ..typesystem import subscripts
from ..typesystem.bounds import ONE, Bounds, Term
from ..typesystem.subscripts import PathStep
from ..typesystem.types import (
    ARRAYS,
    CELL,
    NULL,
    SCALAR_SHAPE,
    STRUCT,
    UNKNOWN,
    Type,
    generalize_constant,
    get_truth_value,
    join_types,
    join_variables,
    limit_nesting,
    raise_lower_sizes,
    widen_type,
)
from . import ir
from .cell_fills import CellFill, find_cell_fills
from .expression_inference import POSSIBLY_UNSET, ExpressionInference, Program, Unreachable
from .scope import Scope
from .type_table import Environment

MAX_ITERATIONS = 16  # after which the variables that still change become unknown


def join_environments(environments: Iterable[Environment | None]) -> Environment | None:
    """Join the reachable `environments`; None represents unreachable code."""
    reachable = [x for x in environments if x is not None]
    return reduce(join_variables, reachable) if reachable else None


@dataclass
class _Loop:
    first_symbol: int  # the symbols from here on name values of a single iteration
    carried: Environment = field(default_factory=dict)  # kept, so nested loops converge quickly
    breaks: list[Environment] = field(default_factory=list)
    continues: list[Environment] = field(default_factory=list)


class StatementInference(ExpressionInference):
    """An abstract interpreter for one activation of a script or function."""

    def __init__(self, program: Program, scope: Scope, environment: Environment) -> None:
        super().__init__(program, scope, environment)
        self._return_environments: list[Environment] = []
        self._loops: dict[ir.Statement, _Loop] = {}
        self._active_loops: list[_Loop] = []
        self._adjacent_targets: set[ir.Target] = set()  # they fill an array without gaps
        self._failure_environments: list[
            Environment
        ] = []  # for each enclosing ``try``, all states so far

    def execute(self, statements: list[ir.Statement]) -> Environment | None:
        """Return the variable types after `statements`, or None if their end is unreachable."""
        return join_environments(
            [self._execute_block(statements, self.environment), *self._return_environments]
        )

    def _record_failure_state(self) -> None:
        self._failure_environments = [
            join_variables(state, self.environment) for state in self._failure_environments
        ]

    def _execute_block(
        self, statements: list[ir.Statement], entry: Environment
    ) -> Environment | None:
        self.environment = dict(entry)
        self._record_failure_state()
        for statement in statements:
            if isinstance(statement, ir.Comment | ir.Section):
                continue
            if self.program.options.records_environments:
                self.table.environments[statement] = dict(self.environment)
            try:
                self._execute_statement(statement)
            except Unreachable:
                return None
            finally:
                self._record_failure_state()
        return self.environment

    def _continue_with(self, exits: Iterable[Environment | None]) -> None:
        joined = join_environments(exits)
        if joined is None:
            raise Unreachable
        self.environment = dict(joined)

    def _execute_statement(self, node: ir.Statement) -> None:
        match node:
            case ir.Assign():
                self._assign(node.target, self.infer(node.value), node.value)
            case ir.Evaluate():
                self.infer_results(node.value, 0)
                if node.sets_ans:
                    self.environment["ans"] = POSSIBLY_UNSET
            case ir.For():
                self._execute_for(node)
            case ir.If() | ir.Switch():
                self._execute_branches(node)
            case ir.AssignResults():
                self._assign_results(node)
            case ir.Delete():
                self._delete(node.target)
            case ir.While():
                self._execute_while(node)
            case ir.Try():
                self._execute_try(node)
            case ir.RunScript():
                self.program.record_unknown_call(node)
                self.invalidate_variables()
            case ir.Break() | ir.Continue() | ir.Return():
                if isinstance(node, ir.Return) or not self._active_loops:
                    self._return_environments.append(self.environment)
                else:
                    loop = self._active_loops[-1]
                    (loop.breaks if isinstance(node, ir.Break) else loop.continues).append(
                        self.environment
                    )
                raise Unreachable

    def _infer_path(self, target: ir.Expression) -> tuple[list[PathStep], Type]:
        """Return the path from the root variable to `target`, and the current type of `target`."""
        if isinstance(target, ir.Variable):
            stored = self.get_variable(target.name)
            self.table.expressions[target] = stored or NULL
            return [], NULL if stored is None else join_types(
                stored, NULL
            ) if stored.may_be_unset else stored
        assert isinstance(target, ir.Subscript | ir.Field)
        path, base = self._infer_path(target.base)
        if isinstance(target, ir.Field):
            name = target.name if isinstance(target.name, str) else self.infer(target.name).text
            return [*path, (".", name)], UNKNOWN
        return [
            *path,
            ("{}" if target.has_braces else "()", self.infer_indices(target, base)),
        ], UNKNOWN

    def _store(self, target: ir.Target, value_type: Type) -> None:
        name = ir.get_target_name(target)
        if hints := self.program.options.size_hints:
            value_type = raise_lower_sizes(value_type, hints.targets.get(target))
        self.environment[name] = value_type
        self.table.targets[target] = self.get_variable(name) or value_type

    def _assign(self, target: ir.Target, value_type: Type, source: ir.Node | None = None) -> None:
        if isinstance(target, ir.Variable):
            is_unit_size = (
                source and ir.get_builtin_name(source) == "size" and value_type.constant == 1
            )
            is_editable = self.program.options.are_constants_editable and not is_unit_size
            self._store(target, generalize_constant(value_type) if is_editable else value_type)
            self.read_variable(target, target.name)  # its symbols then outlive a later loop
        else:
            path, _ = self._infer_path(target)
            stored = self.get_variable(ir.get_target_name(target))
            if target in self._adjacent_targets and isinstance(indices := path[0][1], list):
                path[0] = path[0][0], [indices[0]._replace(is_adjacent=True)]
            if self.program.options.are_constants_editable and path[-1][0] == ".":
                value_type = generalize_constant(value_type)
            self._store(target, subscripts.infer_assignment(stored, path, value_type))

    def _assign_results(self, node: ir.AssignResults) -> None:
        results = self.infer_results(node.value, len(node.targets))
        if node.value in self.table.comma_separated_lists:
            results = [*results] * len(node.targets)
        for index, target in enumerate(node.targets):
            if target and node.has_list_target:
                self._infer_path(target)
                is_cell = (
                    isinstance(target, ir.Subscript) and self.table[target.base].classes == CELL
                )
                self._store(target, Type(CELL) if is_cell else UNKNOWN)
            elif target:
                result = results[index] if index < len(results) else UNKNOWN
                if not isinstance(target, ir.Variable):
                    self.table.results[target] = result
                self._assign(target, result, node.value)

    def _delete(self, target: ir.Subscript) -> None:
        path, _ = self._infer_path(target)
        stored, (_, indices) = self.get_variable(ir.get_target_name(target)), path[-1]
        if stored is None or stored.may_be_unset or len(path) > 1 or isinstance(indices, str):
            self._store(target, UNKNOWN)
        else:
            self._store(target, subscripts.infer_deletion(stored, indices))

    def _execute_branches(self, node: ir.If | ir.Switch) -> None:
        if isinstance(node, ir.Switch):
            self.infer(node.subject)
        exits: list[Environment | None] = []
        may_prune = isinstance(node, ir.If) and self.program.options.prunes_branches
        with suppress(Unreachable):
            for branch in node.branches:
                is_taken: bool | None = True
                if branch.test:
                    test = self.infer(branch.test)
                    is_taken = get_truth_value(test) if may_prune else None
                remaining = self.environment
                if is_taken is not False:
                    exits.append(self._execute_block(branch.body, remaining))
                self.environment = remaining
                if is_taken:
                    break
            else:
                exits.append(self.environment)
        self._continue_with(exits)

    def _execute_try(self, node: ir.Try) -> None:
        self._failure_environments.append(dict(self.environment))
        finished = self._execute_block(node.body, self.environment)
        self.environment = self._failure_environments.pop()
        if node.variable:
            self._assign(node.variable, Type(frozenset({"object"}), SCALAR_SHAPE))
        self._continue_with([finished, self._execute_block(node.handler, self.environment)])

    def _iterate(
        self, node: ir.For | ir.While, begin_iteration: Callable[[], bool]
    ) -> tuple[Environment | None, list[Environment]]:
        """Iterate the loop `node` to a fixed point.

        Return the environment after the loop body, and the environment at each ``break``.
        """
        loop = self._loops.setdefault(node, _Loop(self.program.get_symbol_count()))
        entry = self.environment
        resumed = {name: entry[name] for name in loop.carried if name in entry}
        head = entry | join_variables(resumed, loop.carried)
        self._active_loops.append(loop)
        for iteration in count():
            self.environment, loop.breaks, loop.continues = dict(head), [], []
            if self.program.options.records_environments:
                self.table.environments[node] = dict(head)
            end = self._execute_block(node.body, self.environment) if begin_iteration() else None
            end = join_environments([end, *loop.continues])
            changes = self._find_changes(head, end, loop, iteration) if end is not None else {}
            if not changes:
                break
            head |= changes
            loop.carried |= changes
        self._active_loops.pop()
        return end, loop.breaks

    def _find_changes(
        self, head: Environment, end: Environment, loop: _Loop, iteration: int
    ) -> Environment:
        """Return the variable types in `head` that change when joined with `end` and widened."""
        changes = {}
        for name in head.keys() | end.keys():
            previous, current = head.get(name), end.get(name)
            if previous is current:
                continue
            if current:
                current = current.map_bounds(lambda x: x.forget_symbols(loop.first_symbol.__le__))
            (joined,) = join_variables(
                *({name: x} if x else {} for x in (previous, current))
            ).values()
            if joined == previous:
                continue
            if iteration >= MAX_ITERATIONS:
                joined = POSSIBLY_UNSET
            elif iteration and previous:
                joined = widen_type(previous, joined)
            changes[name] = joined
        return changes

    def _execute_while(self, node: ir.While) -> None:
        normal_exit: Environment | None = None

        def evaluate_test() -> bool:
            nonlocal normal_exit
            try:
                is_true = get_truth_value(self.infer(node.test))
            except Unreachable:
                return False
            normal_exit = None if is_true else dict(self.environment)
            return is_true is not False

        _, breaks = self._iterate(node, evaluate_test)
        self._continue_with([normal_exit, *breaks])

    def _execute_for(self, node: ir.For) -> None:
        values = self.infer(node.values)
        skipped = None
        if values.may_be_empty:  # the variable is then ``[]``, unless the range reads it
            previous = self.get_variable(node.variable.name) or NULL
            mentions = (x.name for x in ir.walk(node.values) if isinstance(x, ir.Variable))
            unused = join_types(previous, NULL) if node.variable.name in mentions else NULL
            skipped = self.environment | {node.variable.name: unused}
        element = UNKNOWN
        if values.classes <= ARRAYS:
            element = values.with_shape((values.shape[0], ONE) if values.shape else None)

        def bind_variable() -> bool:
            named = element
            if element.is_real_scalar:
                named = element._replace(
                    bounds=element.bounds._replace(equals=Term(self.program.get_symbol(node)))
                )
            self._store(node.variable, named)
            return values.element_count.high > 0

        fills = find_cell_fills(node)
        for fill in fills:
            stored = self.get_variable(fill.name)
            length = stored.element_count.low if stored and not stored.may_be_unset else 0
            self._adjacent_targets.discard(fill.target)
            if fill.first_index <= length + 1:
                self._adjacent_targets.add(fill.target)
        end, breaks = self._iterate(node, bind_variable)
        if end is not None and isinstance(node.values, ir.Range):
            end = self._apply_final_index(node, node.values, end)
            for fill in fills:
                end |= self._apply_complete_fill(fill, values, end)
        self._continue_with([end, skipped, *breaks])

    def _apply_complete_fill(self, fill: CellFill, values: Type, end: Environment) -> Environment:
        """Return the narrowed type of the array `fill.name`, keyed by variable name.

        The result is empty unless the loop over `values` overwrites every element.
        """
        array = end.get(fill.name, UNKNOWN)
        is_complete = fill.first_index == 1 and array.element_count.is_at_most(values.element_count)
        if not is_complete or fill.value in self.table.comma_separated_lists:
            return {}
        content = limit_nesting(self.table[fill.value].map_bounds(Bounds.drop_terms))
        if fill.field is None:
            return {fill.name: array._replace(content=content)} if array.classes == CELL else {}
        if array.classes != STRUCT or array.fields is None:
            return {}
        if self.program.options.are_constants_editable:
            content = generalize_constant(content)
        return {fill.name: array._replace(fields={**array.fields, fill.field: content})}

    def _apply_final_index(self, node: ir.For, values: ir.Range, end: Environment) -> Environment:
        """Return `end` with the index of the loop `node` replaced by the last of `values` in sizes.

        ``for i = 1:n`` ends with ``i == n``, so ``x(i) = v`` leaves at least ``n`` elements.
        """
        first, last = self.table[values.first], self.table[values.last]
        if values.step or not (first.is_integer and first.is_real_scalar and last.is_real_scalar):
            return end
        symbol = self.program.get_symbol(node)

        def substitute(stored: Type) -> Type:
            if stored.shape and any(Term(symbol) in size for size in stored.shape):
                shape = tuple(size.substitute_symbol(symbol, last.bounds) for size in stored.shape)
                stored = stored._replace(shape=shape)
            if stored.classes == STRUCT and stored.is_scalar and stored.fields:
                return stored._replace(fields={k: substitute(x) for k, x in stored.fields.items()})
            return stored

        return {name: substitute(stored) for name, stored in end.items()}
