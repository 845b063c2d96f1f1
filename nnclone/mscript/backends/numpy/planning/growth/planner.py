"""Plans the allocation of each array that a script or function assigns elements to."""

from .....analysis import ir
from .....analysis.type_table import TypeTable
from .....typesystem.bounds import MAX_SIZE, Bounds
from .....typesystem.subscripts import Index, get_extents
from ...context import CodeUnit, Program
from ...names import split_names
from ..control_flow import StatementIndex
from ..hold_state import HANDLE_CREATORS
from ..webs import Web
from .accumulation import AccumulationPlanner
from .appends import find_appends
from .plan import GrowthPlan
from .preallocation import PreallocationPlanner

_ALLOCATORS = split_names("zeros ones nan NaN inf Inf true false eye rand randn cell")


def _is_allocation(node: ir.Node | None) -> bool:
    """Return whether `node` is an array of a requested size, such as ``-ones(1, n) * 2``."""
    if isinstance(node, ir.Unary):
        return _is_allocation(node.operand)
    if isinstance(node, ir.Binary):
        return _is_allocation(node.left) or _is_allocation(node.right)
    return isinstance(node, ir.Call) and ir.get_builtin_name(node) in _ALLOCATORS


def _evidently_exceeds(index: Bounds, extent: Bounds) -> bool:
    """Return whether a known limit of `index` is above `extent`, or `extent` is a placeholder."""
    if index.is_at_most(extent):
        return False
    upper, size = index.equals or index.at_most, extent.equals
    is_shifted = upper and size and upper.symbol == size.symbol
    are_known = max(index.high, extent.high) < MAX_SIZE / 2
    return bool(is_shifted) or are_known or extent.high < max(index.low, 2)


def _evidently_grows(target: ir.Subscript, value: ir.Expression, types: TypeTable) -> bool:
    """Return whether the assignment to `target` evidently enlarges the array `value`."""
    extents = get_extents(types[value].shape, len(target.arguments))
    return any(
        extent.high == 0
        if isinstance(argument, ir.Colon)
        else any(isinstance(x, ir.End) for x in ir.walk(argument))
        or _evidently_exceeds(Index(types[argument]).get_maximum(), extent)
        for argument, extent in zip(target.arguments, extents, strict=True)
    )


def _list_operands(root: object) -> set[str | float]:
    """Return the variable names in `root`, and its numbers above 1."""
    nodes = list(ir.walk(root))
    numbers = {x.value for x in nodes if isinstance(x, ir.Number) and x.value > 1}
    return {*numbers, *(x.name for x in nodes if isinstance(x, ir.Variable))}


def _has_free_counter(
    statement: ir.Statement, target: ir.Subscript, sizes: set[str | float], index: StatementIndex
) -> bool:
    """Return whether a subscript in `target` is a counter that no loop limits to one of `sizes`."""
    tests = (_list_operands(x.test) for x in index.ancestors[statement] if isinstance(x, ir.While))
    tested_names = {name for operands in tests if operands & sizes for name in operands}
    return any(
        getattr(ir.split_offset(source.value)[0], "name", None) == x.name
        for x in ir.walk(target.arguments)
        if isinstance(x, ir.Variable) and x.name not in tested_names
        for source in index.analysis.list_definitions(x)
        if isinstance(source, ir.Assign)
        if not all(isinstance(outer, ir.For) for outer in index.ancestors[source])
    )


def _keeps_allocated_size(web: Web, index: StatementIndex, types: TypeTable) -> bool:
    """Return whether the script allocates `web` itself, and no assignment evidently resizes it."""
    values = [getattr(x, "value", None) for x in web.definitions]
    if web.is_parameter or web.resets or not all(map(_is_allocation, values)):
        return False
    return all(
        isinstance(target, ir.Subscript)
        and isinstance(target.base, ir.Variable)
        and not isinstance(statement, ir.Delete)
        and not _has_free_counter(statement, target, _list_operands(values), index)
        and not any(_evidently_grows(target, x, types) for x in values if x)
        for statement, target in web.mutations
    )


def _find_initialization_point(
    web: Web, reset: ir.Statement | None, index: StatementIndex
) -> ir.Statement:
    """Return the statement before which `web`, left unset by `reset`, is set to empty."""
    if reset and index.ancestors[reset]:
        return reset
    statements = [*web.definitions, *(statement for statement, _ in web.mutations)]
    roots = (index.get_path(x)[0] for x in statements)
    return min((x for x in roots if not reset or x.offset > reset.offset), key=lambda x: x.offset)


def _holds_handles(web: Web) -> bool:
    values = (getattr(statement, "value", statement) for statement, _ in web.mutations)
    return any(ir.get_builtin_name(x) in HANDLE_CREATORS for x in values)


def plan_growth(unit: CodeUnit, program: Program) -> GrowthPlan:
    """Return the plan for `unit`; the types in `program` are refined to match it."""
    index = StatementIndex(unit.block, unit.analysis)
    preallocator = PreallocationPlanner(index, program.types, program.exact_types)
    accumulator = AccumulationPlanner(index, program.types, program.exact_types)
    plan = GrowthPlan(index.ancestors)
    for web in unit.analysis.webs:
        if _holds_handles(web):
            for reset in web.resets:
                point = _find_initialization_point(web, reset, index)
                plan.allocations.setdefault(point, []).append(web)
            continue
        preallocation, accumulation = preallocator.plan(web), None
        if not preallocation or any(x.is_inferred for x in preallocation.extents):
            plan.appends |= find_appends(web, index, program.types)
            accumulation = accumulator.plan(web, plan.appends)
        points = [_find_initialization_point(web, x, index) for x in web.resets]
        if accumulation:
            plan.accumulations[web] = accumulation
            plan.conversions.setdefault(accumulation.end, []).append(web)
        elif preallocation:
            plan.preallocations[web], points = preallocation, [preallocation.anchor]
            if len(preallocation.extents) > 2:
                preallocator.record_third_axis(web)
        elif shape := accumulator.find_empty_shape(web):
            plan.empty_shapes[web] = shape
        elif _keeps_allocated_size(web, index, program.exact_types):
            plan.allocated.add(web)
        for point in points:
            plan.allocations.setdefault(point, []).append(web)
    return plan
