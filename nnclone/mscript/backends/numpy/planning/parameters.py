"""A function's required and optional parameters, from its tests of ``nargin`` and ``exist``.

An omitted argument is None in Python, unless its parameter has a default value.
"""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ....analysis import ir
from ....signatures.traits import Effect

_MIRRORED_OPERATORS = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "~=": "~="}


class CountTest(NamedTuple):
    """A test of whether the argument count is between `low` and `high`, both included."""

    low: int
    high: float = math.inf
    is_negated: bool = False

    @property
    def missing_index(self) -> int | None:
        """Return `k` if the test holds exactly when the argument at index `k` is omitted."""
        if self.is_negated:
            return self.low - 1 if self.high == math.inf else None
        return int(self.high) if self.low <= 0 and self.high < math.inf else None


def _is_nargin(node: ir.Node) -> bool:
    name = node.name if isinstance(node, ir.Variable) else ir.get_builtin_name(node)
    return name == "nargin" and not getattr(node, "arguments", None)


def get_tested_variable(node: ir.Node) -> str | None:
    """Return the name that `node`, a call of ``exist``, may look up as a variable."""
    match node:
        case ir.Call(
            callee=ir.Builtin(name="exist"),
            arguments=[ir.Text(value=name)] | [ir.Text(value=name), ir.Text(value="var")],
        ):
            return name
    return None


def _parse_count_test(node: ir.Node, parameters: list[str]) -> CountTest | None:
    match node:
        case ir.Unary(operator="~") if test := _parse_count_test(node.operand, parameters):
            return test._replace(is_negated=not test.is_negated)
        case ir.Call() if (name := get_tested_variable(node)) in parameters:
            return CountTest(parameters.index(str(name)) + 1)
        case ir.Binary(operator=operator, left=left, right=right) if (
            operator in _MIRRORED_OPERATORS
        ):
            if _is_nargin(right):
                left, operator, right = right, _MIRRORED_OPERATORS[operator], left
            if _is_nargin(left) and isinstance(right, ir.Number) and right.value.is_integer():
                count = int(right.value)
                low = {"<": 0, "<=": 0, ">": count + 1}.get(operator, count)
                high = {"<": count - 1, ">": math.inf, ">=": math.inf}.get(operator, count)
                return CountTest(low, high, operator == "~=")
    return None


def _list_code(statements: list[ir.Statement]) -> list[ir.Statement]:
    return [x for x in statements if not isinstance(x, ir.Comment | ir.Section)]


class ParameterPlan:
    """The Python signature of `function`, whose known calls have `argument_counts`.

    Attributes
    ----------
    tests
        The conditions that can be written as comparisons of parameters with None.
    guards
        The statements that only reject argument counts which the signature rejects too.
    defaults
        The ``if`` statements that only assign to omitted parameters, with their assignments.
    """

    def __init__(
        self, function: ir.Function, argument_counts: list[int], has_unknown_callers: bool
    ) -> None:
        self._function, self._statements = function, _list_code(function.block.statements)
        self.names = [x for x in function.parameters if x != "varargin"]
        self._max_count = len(self.names) if self.names == function.parameters else math.inf
        self._max_required_count = min([len(self.names), *argument_counts])
        self.guards = dict(self._iterate_guards())
        self._nodes = list(ir.walk([x for x in self._statements if x not in self.guards]))
        self.tests = dict(self._iterate_tests())
        in_tests = set(ir.walk(list(self.tests)))
        self.needs_count = "nargin" in function.implicit_parameters and any(
            x not in in_tests and (_is_nargin(x) or ir.get_effects(x) & Effect.READS_NARGIN)
            for x in self._nodes
        )
        self.required_count = self._count_required(has_unknown_callers)
        self.defaults = {} if self.needs_count else dict(self._iterate_defaults())

    def _iterate_guards(self) -> Iterator[tuple[ir.Statement, int]]:
        """Yield each redundant check of the argument count, with the count that it requires."""
        for statement in self._statements:
            count = None
            match statement:
                case ir.Evaluate(
                    value=ir.Call(
                        callee=ir.Builtin(name="narginchk"),
                        arguments=[ir.Number() as low, ir.Number() as high],
                    )
                ) if high.value >= self._max_count:
                    count = int(low.value)
                case ir.If(branches=[ir.Branch(test=ir.Binary() as condition, body=body)]):
                    commands = [
                        ir.get_builtin_name(getattr(x, "value", x)) for x in _list_code(body)
                    ]
                    if commands == ["error"] and (test := _parse_count_test(condition, [])):
                        if test.missing_index is not None:
                            count = test.missing_index + 1
                        elif not test.is_negated and test.low > self._max_count:
                            count = 0
            if count is not None and count <= self._max_required_count:
                yield statement, count
            if any(isinstance(x, ir.Return) for x in ir.walk(statement)):
                return

    def _list_tested_indices(self, test: CountTest) -> list[int]:
        return [int(k) for k in (test.low - 1, test.high) if 0 <= k < len(self.names)]

    def _is_assigned_before(self, name: str, offset: int) -> bool:
        targets = (x for node in self._nodes if node.offset < offset for x in ir.get_targets(node))
        return name in map(ir.get_target_name, targets)

    def _iterate_tests(self) -> Iterator[tuple[ir.Node, CountTest]]:
        if "~" in self.names or "nargin" in self.names:
            return
        excluded = set(
            ir.walk([x for x in self._nodes if isinstance(x, ir.For | ir.While | ir.Lambda)])
        )
        for node in self._nodes:
            if node in excluded or not (test := _parse_count_test(node, self.names)):
                continue
            names = [self.names[k] for k in self._list_tested_indices(test)]
            is_decidable = test.low <= len(self.names) and (
                test.high < len(self.names) or test.high >= self._max_count
            )
            if (
                names
                and is_decidable
                and not any(self._is_assigned_before(x, node.offset) for x in [*names, "nargin"])
            ):
                excluded.update(ir.walk(node))
                yield node, test

    def _iterate_certain_reads(self) -> Iterator[ir.Variable]:
        """Yield the reads that every successful call of the function executes."""
        for statement in self._statements:
            root = statement.branches[0].test if isinstance(statement, ir.If) else None
            nodes = list(ir.walk(getattr(statement, "value", root)))
            if not any(isinstance(x, ir.ShortCircuit | ir.Lambda) for x in nodes):
                yield from (x for x in nodes if isinstance(x, ir.Variable))
            if any(isinstance(x, ir.Return) for x in ir.walk(statement)):
                return

    def _count_required(self, has_unknown_callers: bool) -> int:
        # ``nargin == 2`` suggests that the third parameter is optional, and not the second.
        limits = [x[-1] for x in map(self._list_tested_indices, self.tests.values())]
        count = min([self._max_required_count, *limits])
        if self.needs_count or (has_unknown_callers and self.tests):
            read_counts = [
                self.names.index(x.name) + 1
                for x in self._iterate_certain_reads()
                if x.name in self.names and not self._is_assigned_before(x.name, x.offset + 1)
            ]
            count = min(count, max(read_counts, default=0))
        return max([count, *self.guards.values()])

    def _iterate_defaults(self) -> Iterator[tuple[ir.Statement, list[ir.Assign]]]:
        test_counts = Counter(
            self.names[k] for x in self.tests.values() for k in self._list_tested_indices(x)
        )
        for statement in self._statements:
            match statement:
                case ir.If(branches=[ir.Branch(test=condition, body=body)]) if (
                    condition in self.tests
                ):
                    test = self.tests[condition]
                case _:
                    continue
            index = (
                test._replace(low=0)
                if test.low <= self.required_count and not test.is_negated
                else test
            ).missing_index
            if index is None or index < self.required_count:
                continue
            code = _list_code(body)
            assignments = [x for x in code if isinstance(x, ir.Assign) and not x.echo]
            names = [
                getattr(x.target, "name", "")
                for x in assignments
                if isinstance(x.target, ir.Variable)
            ]
            earlier = {
                x.name
                for x in self._nodes
                if isinstance(x, ir.Variable) and x.offset < statement.offset
            }
            if (
                len({*names}) == len(code)
                and self.names[index] in names
                and {*names} <= {*self.names[index:]} - earlier
                and sum(test_counts[x] for x in names) == 1
            ):
                yield statement, assignments

    def list_conditions(self, test: CountTest) -> list[tuple[str, bool]]:
        """Return the parameters that decide `test`, each with whether it must be omitted."""
        conditions = [(self.names[k], k == test.high) for k in self._list_tested_indices(test)]
        return (
            conditions[1:]
            if len(conditions) > 1 and test.low <= self.required_count
            else conditions
        )
