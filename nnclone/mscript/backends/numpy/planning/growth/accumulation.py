"""Chooses the initial value of an array that a loop extends: a list or an empty matrix."""

from collections.abc import Set
from typing import NamedTuple

from .....analysis import ir
from .....analysis.type_table import TypeTable
from .....typesystem.bounds import ANY_SIZE
from .....typesystem.concatenation import infer_concatenation
from .....typesystem.types import DOUBLE, REAL_SCALAR, UNKNOWN, Type, is_plain
from ...code import Form
from ...literals import is_null_literal
from ..control_flow import StatementIndex, always_runs
from ..webs import Web
from .appends import get_colon_positions, split_growing_index
from .plan import Accumulation


class _Extension(NamedTuple):
    """``x = [x; rows]`` or ``x = [x, rows]``, where `read` is ``x``."""

    read: ir.Variable
    axis: int
    rows: list[list[ir.Expression]]

    def infer_added(self, types: TypeTable) -> Type:
        rows = [infer_concatenation([types[x] for x in row], 1) for row in self.rows]
        return infer_concatenation(rows, 0)


def _split_extension(web: Web, statement: ir.Statement) -> _Extension | None:
    match statement:
        case ir.Assign(value=ir.Concatenation(rows=[[ir.Variable() as read, *rest]])) if rest:
            extension = _Extension(read, 1, [rest])
        case ir.Assign(value=ir.Concatenation(rows=[[ir.Variable() as read], *rows])) if rows:
            extension = _Extension(read, 0, rows)
        case _:
            return None
    return extension if read in web.reads else None


def _get_layout(item: Type, axis: int) -> tuple[Form, int] | None:
    """Return the form of an array that grows by `item` along `axis`, with that axis."""
    if not is_plain(item):
        return None
    if item.is_scalar:
        return Form.ROW if axis else Form.COLUMN, axis
    is_vector = item.shape_class == ("column" if axis else "row") and item.element_count.low > 1
    return (Form.MATRIX, axis) if is_vector else None


class AccumulationPlanner:
    def __init__(self, index: StatementIndex, types: TypeTable, exact_types: TypeTable) -> None:
        self._index, self._types, self._exact_types = index, types, exact_types

    def _is_list_read(self, read: ir.Variable) -> bool:
        """Return whether `read` is measured or selects one element, as is valid on a list too."""
        if self._index.is_in_lambda(read):
            return False
        if ir.get_builtin_name(self._index.parents[read]) in ("numel", "length", "isempty"):
            return True
        match self._index.get_subscript(read):
            case ir.Subscript(arguments=[index]) if not isinstance(index, ir.Range):
                return self._types[index].is_scalar and self._types[index].classes == DOUBLE
        return False

    def _get_append_layout(
        self, statement: ir.Statement, target: ir.Target
    ) -> tuple[Form, int] | None:
        subscript = split_growing_index(target)
        assert subscript is not None
        axis = 1 if subscript[1] is None else subscript[1]
        value = self._types[statement.value] if isinstance(statement, ir.Assign) else UNKNOWN
        if not any(get_colon_positions(target)):  # MATLAB requires a scalar
            is_number = is_plain(value) or isinstance(statement, ir.AssignResults)
            return _get_layout(REAL_SCALAR, axis) if is_number else None
        if value.shape_class in ("row", "column"):  # MATLAB accepts either orientation
            sizes = value.element_count, REAL_SCALAR.element_count
            value = value.with_shape(sizes if axis else sizes[::-1])
        return _get_layout(value, axis)

    def _fits_initial_value(self, origin: ir.Statement, form: Form, axis: int) -> bool:
        """Return whether `origin` assigns ``[]``, one item, or numbers along `axis`."""
        if not isinstance(origin, ir.Assign) or (origin.echo and form is not Form.ROW):
            return False
        value = self._types[origin.value]
        if is_null_literal(origin.value):
            return isinstance(origin.value, ir.Concatenation)
        is_vector = form is not Form.MATRIX and value.shape_class == ("row" if axis else "column")
        is_item = _get_layout(value, axis) == (form, axis)
        return value.classes == DOUBLE and (is_item or (is_vector and not value.may_be_empty))

    def _find_end(
        self, origin: ir.Statement | None, sites: list[ir.Statement]
    ) -> ir.Statement | None:
        """Return the last loop around `sites`, if every path from `origin` runs to its end."""
        index = self._index
        outer = index.ancestors[origin] if origin else ()
        body = index.bodies[origin] if origin else index.statements
        paths = [index.get_path(x)[len(outer) :] for x in sites]
        if not all(x and index.bodies[x[0]] is body for x in paths):
            return None
        roots = sorted((x[0] for x in paths), key=lambda x: x.offset)
        start, end = origin.offset if origin else -1, index.get_end_offset(roots[-1])
        if start > roots[0].offset or index.has_exit(outer, start, end):
            return None
        is_guarded = any(isinstance(x, ir.Try) for x in outer)
        return roots[-1] if isinstance(roots[-1], ir.For | ir.While) and not is_guarded else None

    def _create_item(self, extension: _Extension) -> ir.Expression:
        if list(map(len, extension.rows)) == [1]:
            return extension.rows[0][0]
        item = ir.Concatenation(extension.rows[0][0].offset, extension.rows)
        for table in (self._types, self._exact_types):
            table.expressions[item] = extension.infer_added(table)
        return item

    def plan(self, web: Web, appends: Set[ir.Target]) -> Accumulation | None:
        """Return the plan for `web` as a list, if only concatenations and `appends` change it."""
        extensions = {x: y for x in web.definitions if (y := _split_extension(web, x))}
        origins = [*(x for x in web.definitions if x not in extensions), *web.resets]
        sites = [*extensions, *(x for x, _ in web.mutations)]
        if len(origins) != 1 or web.is_parameter or not sites:
            return None
        targets = [*(ir.get_targets(x)[0] for x in extensions), *(x for _, x in web.mutations)]
        results = (self._types.targets.get(x, UNKNOWN) for x in targets)
        if not all(x.classes == DOUBLE and x.is_real for x in results):
            return None
        if any(getattr(x, "echo", False) for x in sites) or any(
            x not in appends for _, x in web.mutations
        ):
            return None
        layouts = {_get_layout(x.infer_added(self._types), x.axis) for x in extensions.values()}
        layouts.update(self._get_append_layout(*x) for x in web.mutations)
        (origin,), layout = origins, layouts.pop()
        if layouts or not layout or not (end := self._find_end(origin, sites)):
            return None
        if origin and not web.resets and not self._fits_initial_value(origin, *layout):
            return None
        start, stop = origin.offset if origin else -1, self._index.get_end_offset(end)
        extended = {x.read for x in extensions.values()}
        reads = [x for x in web.reads if start < x.offset <= stop and x not in extended]
        form, axis = layout
        if not all(form is not Form.MATRIX and self._is_list_read(x) for x in reads):
            return None
        items = {x: self._create_item(y) for x, y in extensions.items()}
        may_stay_null = (
            form is Form.MATRIX
            and origin is not None
            and is_null_literal(getattr(origin, "value", None))
            and not self._always_extends(origin, sites)
        )
        is_columns = form is Form.MATRIX and axis == 1
        return Accumulation(end, form, is_columns, items, bool(reads), may_stay_null)

    def _always_extends(self, origin: ir.Statement, sites: list[ir.Statement]) -> bool:
        """Return whether one of `sites` always runs after `origin`, for the present constants."""
        depth, first = len(self._index.ancestors[origin]), min(sites, key=lambda x: x.offset)
        roots = self._index.get_path(first)[depth : depth + 1]
        if not roots or self._index.bodies[roots[0]] is not self._index.bodies[origin]:
            return False
        siblings = (
            x for x in self._index.bodies[origin] if origin.offset < x.offset <= first.offset
        )
        has_jump = any(self._index.has_jump(x, first.offset) for x in siblings)
        return not has_jump and always_runs(list(roots), set(sites), self._exact_types)

    def find_empty_shape(self, web: Web) -> tuple[int, int] | None:
        """Return an empty shape to replace ``[]`` in `web`, if only concatenations read it."""
        if len(web.definitions) < 2 or web.mutations or web.is_parameter:
            return None
        origin, *others = sorted(web.definitions, key=lambda x: x.offset)
        if not is_null_literal(getattr(origin, "value", None)) or getattr(origin, "echo", False):
            return None
        extensions = [x for statement in others if (x := _split_extension(web, statement))]
        widths = {(x.axis, self._get_constant_width(x)) for x in extensions}
        if len(extensions) < len(others) or len(widths) > 1:
            return None
        ((axis, width),), extended = widths, {x.read for x in extensions}
        if any(self._exact_types[x].may_be_empty for x in web.reads if x not in extended):
            return None
        if width < 2 or not self._always_extends(origin, others):
            return None
        sizes = ANY_SIZE, ANY_SIZE._replace(low=float(width), high=float(width))
        for read in extended:  # so that NumPy's concatenation is known to apply
            self._exact_types.expressions[read] = self._exact_types[read].with_shape(
                sizes[::-1] if axis else sizes
            )
        return (width, 0) if axis else (0, width)

    def _get_constant_width(self, extension: _Extension) -> int:
        """Return the size of the added doubles across the concatenation axis, or 0 if unknown."""
        added = extension.infer_added(self._exact_types)
        if added.classes != DOUBLE or added.may_be_empty or not added.matrix_shape:
            return 0
        return int(added.matrix_shape[1 - extension.axis].constant or 0)
