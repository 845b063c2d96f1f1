"""Selects the variables that hold zero-based indices, and the counts to convert to int."""

from collections import Counter, defaultdict
from enum import Enum, auto
from typing import NamedTuple

from ....analysis import ir
from ....typesystem.types import ARRAYS, DOUBLE, UNKNOWN, Type
from ..context import CodeUnit, Program
from ..names import split_names
from .webs import Web

INDEX_FIELDS = ("trainind", "valind", "testind")
SET_OPERATIONS = {
    "setdiff": "setdiff1d",
    "union": "union1d",
    "intersect": "intersect1d",
    "unique": "unique",
    "sort": "sort",
}
_REARRANGEMENTS = split_names("flip fliplr flipud") | SET_OPERATIONS.keys()
_MEASURES = split_names("size length numel isempty")
_REDUCTIONS = _MEASURES | split_names("sum mean nnz any all")  # independent of element order
_SIZED_CONSTRUCTORS = split_names("zeros ones nan NaN true false eye cell")
_INDEX_FUNCTIONS = split_names("find ind2sub dividerand divideblock divideint dividetrain")


class _Use(Enum):
    INDEX = auto()  # a zero-based value needs no arithmetic
    COMPARISON = auto()  # with another variable, which is probably an index too
    NEUTRAL = auto()
    VALUE = auto()  # a zero-based value needs ``+ 1``


type _Destination = _Use | Web  # of a value; a web is a variable that stores it


class _Source(NamedTuple):
    """An expression that creates indices, and its number of operations saved if zero-based."""

    destination: _Destination
    saving: int


def is_index_field(target: ir.Node) -> bool:
    return isinstance(target, ir.Field) and str(target.name).lower() in INDEX_FIELDS


def is_whole_number(value_type: Type) -> bool:
    """Return whether every element of a value of `value_type` converts to an int exactly."""
    is_integer = value_type.is_integer or (value_type.constant or 0.5).is_integer()
    return value_type.classes == DOUBLE and is_integer and value_type.is_finite


def _get_saving(node: ir.Node) -> int | None:
    """Return the operations saved by a zero-based `node`, or None unless it creates indices."""
    name = ir.get_builtin_name(node)
    if name in ("find", "randperm") or isinstance(node, ir.Range):
        return 1
    if name in ("randi", "ceil"):
        calls = map(ir.get_builtin_name, ir.walk(node))
        return None if {"rand", "randi"}.isdisjoint(calls) else -1
    if isinstance(node, ir.Concatenation):
        return 0 if all(isinstance(x, ir.Number) for row in node.rows for x in row) else None
    return None


class _IndexFlow:
    """The flow of values between the webs of a program, and into subscripts."""

    def __init__(self, program: Program, parents: dict[ir.Node, ir.Node]) -> None:
        self._program, self._parents = program, parents
        self.destinations: dict[Web, list[_Destination]] = defaultdict(list)
        self.sources: list[_Source] = []
        for unit in program.units.values():
            self._visit_unit(unit)

    def _visit_unit(self, unit: CodeUnit) -> None:
        for web in unit.analysis.webs:
            self.destinations[web] += [self._trace(x, unit) for x in web.reads]
            statements = [*web.definitions, *(x for x, _ in web.mutations)]
            self.destinations[web] += [_Use.VALUE for x in statements if getattr(x, "echo", False)]
        for node in ir.walk(unit.block.statements):
            if isinstance(node, ir.AssignResults):
                results = [self._get_stored(node, x, unit) for x in node.targets]
                self._visit_call(node.value, results)
            elif isinstance(node, ir.Call) and isinstance(node.callee, ir.UserFunction):
                if not isinstance(self._parents.get(node), ir.AssignResults):
                    self._visit_call(node, [self._trace(node, unit)])
            elif (saving := _get_saving(node)) is not None:
                is_loop_range = isinstance(self._parents.get(node), ir.For)
                self.sources.append(
                    _Source(self._trace(node, unit), 0 if is_loop_range else saving)
                )
            elif is_index_field(node):
                self.sources.append(_Source(self._trace(node, unit), 1))

    def _visit_call(self, call: ir.Expression, results: list[_Destination]) -> None:
        name, callee = ir.get_builtin_name(call), getattr(call, "callee", None)
        if name in ("max", "min", "sort"):
            self.sources += [_Source(x, 1) for x in results[1:]]
        elif name in _INDEX_FUNCTIONS:
            self.sources += [_Source(x, 1) for x in results]
        elif isinstance(callee, ir.UserFunction):
            function = callee.get_function()
            final = self._program.units[function].analysis.final
            for output, destination in zip(function.outputs, results, strict=False):
                self.destinations[final[output]].append(destination)

    def _get_stored(
        self, statement: ir.Statement, target: ir.Target | None, unit: CodeUnit
    ) -> _Destination:
        """Return the destination of the value that `statement` assigns to `target`."""
        if target is None or not unit.analysis.is_reachable(statement):
            return _Use.NEUTRAL
        if is_index_field(target):
            return _Use.INDEX
        return unit.analysis.get_defined(statement, ir.get_target_name(target))

    def _trace(self, node: ir.Node, unit: CodeUnit) -> _Destination:
        """Return the destination of `node`, through the operations that keep an offset of 1."""
        parent = self._parents.get(node)
        match parent:
            case ir.Subscript() if node is not parent.base:
                is_layer = parent.has_braces and isinstance(parent.base, ir.Field)
                is_array = self._program.types[parent.base].classes <= ARRAYS
                return _Use.INDEX if is_array and not is_layer else _Use.VALUE
            case ir.Binary(operator="-", right=ir.Number(value=1)):
                return self._trace_decrement(parent, unit)
            case ir.Binary(operator="==" | "~=", left=ir.Variable(), right=ir.Variable()):
                return _Use.COMPARISON
            case ir.Binary(operator="<" | "<=" | ">" | ">=") if isinstance(
                self._parents.get(parent), ir.While
            ):
                return _Use.NEUTRAL
            case ir.Range() if node is parent.first:
                is_loop_range = isinstance(self._parents.get(parent), ir.For)
                return _Use.COMPARISON if is_loop_range else self._trace(parent, unit)
            case ir.Assign() | ir.For() if node not in ir.get_targets(parent):
                return self._get_stored(parent, ir.get_targets(parent)[0], unit)
            case ir.Call(callee=ir.UserFunction() as callee):
                function = callee.get_function()
                parameters = self._program.units[function].analysis.parameters
                names = dict(zip(parent.arguments, function.parameters, strict=False))
                return parameters.get(names.get(node, ""), _Use.VALUE)  # type: ignore[call-overload]
            case ir.Call(callee=ir.Builtin(name=name)) if name in _MEASURES:
                return _Use.NEUTRAL if node is parent.arguments[0] else _Use.VALUE
            case ir.Call(callee=ir.Builtin(name="ind2sub")) if node is not parent.arguments[0]:
                return _Use.INDEX
            case ir.Call(callee=ir.Builtin(name="sub2ind")) if node is not parent.arguments[0]:
                return _Use.INDEX if self._trace(parent, unit) is _Use.INDEX else _Use.VALUE
            case ir.Call(callee=ir.Builtin(name=name)) if name in _REARRANGEMENTS:
                return self._trace(parent, unit)
            case ir.Subscript() | ir.Concatenation() | ir.Unary(operator="'" | ".'"):
                return self._trace(parent, unit)
            case ir.Binary(operator="+" | "-"):
                return self._trace(parent, unit)
        return _Use.VALUE

    def _trace_decrement(self, node: ir.Binary, unit: CodeUnit) -> _Destination:
        """Return the destination of `node`, ``k - 1``, which is a zero-based ``k`` itself."""
        destination = self._trace(node, unit)
        return _Use.COMPARISON if destination is _Use.VALUE else destination


def _is_integer_valued(web: Web, program: Program) -> bool:
    """Return whether `web` may be an array of ints, judged by its assignments."""
    targets = [x for _, x in web.mutations]
    if not all(
        isinstance(x, ir.Subscript) and isinstance(x.base, ir.Variable) and not x.has_braces
        for x in targets
    ):
        return False
    targets += [x.target for x in web.definitions if isinstance(x, ir.Assign)]
    types = (program.types.targets.get(x, UNKNOWN) for x in targets)
    return all(x.classes == DOUBLE and x.is_integer for x in types)


def _list_candidates(program: Program) -> set[Web]:
    """Return the webs whose representation no external caller depends on."""
    units = list(program.units.values())
    return {
        web
        for unit in units
        for web in unit.analysis.webs
        if not (web.is_parameter or web.is_output)
        or (unit is not units[0] and unit.call_sites and not unit.is_escaping)
        if _is_integer_valued(web, program) and not web.is_compounded
    }


def _is_offset_source(web: Web) -> bool:
    """Return whether `web` is assigned ``n + 1``, and is not a count that starts below 1."""
    statements = [*web.definitions, *(x for x, _ in web.mutations)]
    terms = [ir.split_offset(x.value) for x in statements if isinstance(x, ir.Assign)]
    is_count = any(base is None and offset < 1 for base, offset in terms)
    return not is_count and any(base and offset > 0 for base, offset in terms)


def _find_reachable(roots: set[Web], edges: dict[Web, list[Web]], webs: set[Web]) -> set[Web]:
    reached, pending = roots & webs, list(roots & webs)
    while pending:
        added = webs.intersection(edges[pending.pop()]) - reached
        reached |= added
        pending += added
    return reached


def _select_zero_based(flow: _IndexFlow, webs: set[Web]) -> set[Web]:
    """Return those of `webs` that carry indices to subscripts, with no more arithmetic in all."""
    successors, predecessors = defaultdict[Web, list[Web]](list), defaultdict[Web, list[Web]](list)
    for web, destinations in flow.destinations.items():
        for other in (x for x in destinations if isinstance(x, Web) and x is not web):
            successors[web].append(other)
            predecessors[other].append(web)
    savings = Counter[Web]()
    for source in flow.sources:
        if isinstance(source.destination, Web):
            savings[source.destination] += source.saving
    sources = {*savings, *filter(_is_offset_source, webs)}
    sinks = {
        web
        for web in webs
        if _Use.INDEX in flow.destinations[web]
        or (web.definitions and all(isinstance(x, ir.For) for x in web.definitions))
    }
    for web in webs:
        uses = Counter(flow.destinations[web])
        savings[web] += uses[_Use.INDEX] + uses[_Use.COMPARISON] - uses[_Use.VALUE]
    while True:
        selected = {
            web
            for web in _find_reachable(sources, successors, webs)
            & _find_reachable(sinks, predecessors, webs)
            if savings[web]
            + sum(1 if x in webs else -1 for x in successors[web])
            + sum(x in webs for x in predecessors[web])
            >= 0
        }
        if selected == webs:
            return webs
        webs = selected


def _needs_int(node: ir.Node, parents: dict[ir.Node, ir.Node]) -> bool:
    """Return whether `node`, or its sum with another value, is a size or an index limit."""
    parent = parents.get(node)
    if isinstance(parent, ir.Binary):
        return parent.operator in ("+", "-") and _needs_int(parent, parents)
    if isinstance(parent, ir.Range):
        return parent.step is None or ir.split_offset(parent.step)[0] is None
    if isinstance(parent, ir.Subscript):
        return node is not parent.base
    return parent is not None and ir.get_builtin_name(parent) in _SIZED_CONSTRUCTORS


def _is_count(web: Web, program: Program, parents: dict[ir.Node, ir.Node]) -> bool:
    """Return whether `web` is a whole number that several of its reads would convert to int."""
    if web.mutations or web.is_parameter or web.is_compounded:
        return False
    for statement in web.definitions:
        targets = [x for x in ir.get_targets(statement) if ir.get_target_name(x) == web.name]
        if isinstance(statement, ir.For) or not targets:
            return False
        exact = program.exact_types.targets.get(targets[-1], UNKNOWN)
        is_integer = program.types.targets.get(targets[-1], UNKNOWN).is_integer
        if not (exact.is_scalar and is_whole_number(exact)):
            return False
        if not is_integer and exact.bounds.low < 1:
            return False
    return sum(_needs_int(x, parents) for x in web.reads) > 1


def plan_index_variables(program: Program, parents: dict[ir.Node, ir.Node]) -> None:
    """Set `is_zero_based` and `is_count` of each web of `program`, and its unordered selections.

    Emission makes a web one-based again if it is assigned a value that is not an int.
    """
    for web in _select_zero_based(_IndexFlow(program, parents), _list_candidates(program)):
        web.is_zero_based = True
    for unit in program.units.values():
        for web in unit.analysis.webs:
            web.is_count = _is_count(web, program, parents)
    program.unordered_selections = {
        node
        for node, parent in parents.items()
        if isinstance(parent, ir.Call) and ir.get_builtin_name(parent) in _REDUCTIONS
        if len(parent.arguments) == 1
    }
