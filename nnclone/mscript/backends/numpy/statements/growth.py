"""The allocation of arrays that grow by assignment, and the test whether they may grow."""

from ....analysis import ir
from ....typesystem.types import DOUBLE, LOGICAL, NULL, STRUCT, UNKNOWN, Type
from ..code import (
    PRODUCT,
    SUM,
    Code,
    DType,
    Form,
    Unsupported,
    add_constant,
    create_integer,
    format_list,
)
from ..conversion import convert, to_float, to_int, to_scalar
from ..functions.arrays import create_filled
from ..indexing.indices import emit_index
from ..indexing.keys import SubscriptKey, emit_extent
from ..indexing.ranges import emit_integer_limits
from ..literals import EMPTY_MATRIX, is_null_literal
from ..names import mark_matlab
from ..operators import create_binary
from ..planning.control_flow import is_same_expression
from ..planning.growth.plan import Extent, Preallocation
from ..planning.webs import Web
from .variables import UNSET_INDEX, VariableEmitter, create_indices, is_field_path


class GrowthEmitter(VariableEmitter):
    def _emit_extent(self, extent: Extent) -> Code:
        if extent.source:
            code, axis = self.emit(extent.source[0]), extent.source[1]
            size = to_int(code) if axis is None else emit_extent(code, axis, 2)
            return add_constant(size, extent.offset)
        if not extent.loop:
            return create_integer(extent.offset)
        limits = not extent.is_descending and emit_integer_limits(self, extent.range, is_index=True)
        size = limits[2] if limits else to_int(self.emit(extent.limit))
        if extent.is_strided:
            assert limits
            size = _emit_last_element(*limits)
        if extent.factor:
            size = _combine(size, "*", to_int(self.emit(extent.factor)), PRODUCT)
        return add_constant(size, extent.offset)

    def write_allocations(self, statement: ir.Statement) -> None:
        """Write the initial values of the arrays that grow from `statement` on."""
        for web in self.unit.growth.allocations.get(statement, ()):
            if plan := self.unit.growth.preallocations.get(web):
                self._preallocate(web, plan)
            elif web in self.unit.growth.accumulations:
                self.write(f"{web.identifier} = []")
            else:
                self._initialize(web)

    def write_conversions(self, statement: ir.Statement) -> None:
        """Convert the lists that are complete after `statement` to arrays."""
        for web in self.unit.growth.conversions.get(statement, ()):
            plan, name = self.unit.growth.accumulations[web], web.identifier
            dtype = "int" if web.is_zero_based else "float"
            text = f"np.array({name}, dtype={dtype}){'.T' * plan.has_columns}"
            if plan.may_stay_null:
                text += f" if {name} else {EMPTY_MATRIX}"
            self.write(f"{name} = {text}")

    def _format_items(self, web: Web, value: Code, form: Form) -> str:
        """Return `value` in `form`, as items for the list `web`."""
        plan = self.unit.growth.accumulations[web]
        value = to_scalar(value) if form is Form.SCALAR else convert(value, form)
        if value.dtype != DType.INT:
            self.make_one_based(web)
        self.widen_web(web, plan.form, DType.INT if web.is_zero_based else DType.FLOAT)
        if web.is_zero_based:
            return self._format_snapshot(add_constant(value, -1), web)
        # An item that is read back must behave as a double, which ints and bools do not.
        return self._format_snapshot(to_float(value) if plan.is_read else value, web)

    def write_append(self, web: Web, value: Code) -> None:
        is_matrix = self.unit.growth.accumulations[web].form is Form.MATRIX
        if not (is_matrix or value.form is Form.SCALAR or value.type.is_scalar):
            value = require_element(value)
        item = self._format_items(web, value, Form.ROW if is_matrix else Form.SCALAR)
        self.write(f"{web.identifier}.append({item})")

    def write_planned_assignment(self, node: ir.Assign, web: Web) -> bool:
        """Write `node`, an assignment to the whole of `web`, if its growth plan determines it."""
        plan = self.unit.growth.accumulations.get(web)
        if plan is None:
            return web in self.unit.growth.preallocations  # the allocation replaces it
        source = plan.items.get(node, node.value)
        value = emit_index(self, source) if web.is_zero_based else self.emit(source)
        if node in plan.items:
            self.write_append(web, value)
            return True
        self.widen_web(web, plan.form, DType.NONE)
        if node.echo:
            self.make_one_based(web)  # a list has no arithmetic
        if is_null_literal(source):
            text = "[]"
        elif plan.form is Form.MATRIX or value.type.is_scalar:
            form = Form.ROW if plan.form is Form.MATRIX else Form.SCALAR
            text = format_list([self._format_items(web, value, form)])
        else:
            items = self._format_items(web, value, Form.ROW)
            text = items if items == value.display else f"list({items})"
        self.write(f"{web.identifier} = {text}")
        return True

    def _preallocate(self, web: Web, plan: Preallocation) -> None:
        sizes = list(map(self._emit_extent, plan.extents))
        sizes = [create_integer(1), *sizes] if len(sizes) == 1 else sizes
        if plan.has_braces:
            contents = (
                self.types.targets.get(x, UNKNOWN).content or UNKNOWN for _, x in web.mutations
            )
            may_keep_gap = any("double" in x.classes and x.may_be_empty for x in contents)
            filler = EMPTY_MATRIX.text if may_keep_gap else "None"
            code = Code(f"[{filler}] * {sizes[1].wrap()}", Form.LIST)
        elif web.is_zero_based:
            code = create_indices(sizes, UNSET_INDEX)
        else:
            code = create_filled("false" if web.dtype == DType.BOOL else "zeros", sizes)
        self.write(f"{web.identifier} = {convert(code, web.form or code.form)}")

    def _format_unset(self, web: Web) -> str:
        """Return an empty value for `web` that adopts the class of the first assigned elements."""
        first_classes = [
            self.types[statement.value].classes if isinstance(statement, ir.Assign) else None
            for statement, target in web.mutations
            if isinstance(target, ir.Subscript)
            and isinstance(target.base, ir.Variable)
            and not target.has_braces
            and ((base := self.types[target.base]) == NULL or base.may_be_unset)
        ]
        text = self.format_empty(web)
        if web.form is Form.ANY:
            return text if all(x == DOUBLE for x in first_classes) else "None"
        if web.dtype == DType.BOOL:
            return "np.empty((0, 0), dtype=bool)" if text == EMPTY_MATRIX.text else text
        if any(x and x >= LOGICAL for x in first_classes) and web.dtype & DType.BOOL:
            raise Unsupported(f"The class of {web.name} depends on which assignment creates it.")
        return text

    def _initialize(self, web: Web) -> None:
        """Write the empty value that `web` has before its first partial assignment."""
        first = min(web.mutations, key=lambda x: x[0].offset)[1]
        is_struct = self.types.targets.get(first, UNKNOWN).classes == STRUCT
        is_scalar = self.types.targets.get(first, UNKNOWN).is_scalar and is_field_path(first)
        is_scalar &= not web.is_struct_array
        is_scalar &= not web.is_struct_array
        value = f"{mark_matlab('Struct')}()" if is_struct and is_scalar else self._format_unset(web)
        self.write(f"{web.identifier} = {value}")

    def _is_in_bounds(self, target: ir.Subscript, position: int) -> bool:
        """Return whether the subscript at `position` in `target` is provably within bounds."""
        argument = target.arguments[position]
        if (
            isinstance(argument, ir.Binary)
            and self.emit(argument).dtype == DType.BOOL
            and is_same_expression(argument.left, target.base)
            and self.emit(argument.right).form is Form.SCALAR
            and len(target.arguments) == 1
        ):
            return True
        if isinstance(argument, ir.Colon):
            return self.prove(
                lambda base: any(x.low for x in base.shape or ()) and not base.may_be_unset,
                target.base,
            )
        if isinstance(argument, ir.End) or (
            isinstance(argument, ir.Range) and isinstance(argument.last, ir.End)
        ):
            return True

        if ir.get_builtin_name(argument) == "sub2ind":
            shape = argument.arguments[0]  # type: ignore[attr-defined]
            return ir.get_builtin_name(shape) == "size" and is_same_expression(
                shape.arguments, target.base
            )
        return any(table.is_within_bounds(target, position) for table in self.iterate_tables())

    def _list_growing_axes(self, target: ir.Subscript) -> list[int]:
        web = self.get_target_web(target)
        is_read = any(
            is_same_expression(x, target) for x in ir.walk(getattr(self.statement, "value", None))
        )
        growth = self.unit.growth
        if is_read or ((plan := growth.preallocations.get(web)) and self.statement in plan.sites):
            return []
        return [
            axis
            for axis in range(len(target.arguments))
            if not (web in growth.allocated and self._is_checked_by_numpy(target, axis))
            and not self._is_in_bounds(target, axis)
        ]

    def _is_checked_by_numpy(self, target: ir.Subscript, position: int) -> bool:
        """Return whether NumPy raises if the subscript at `position` in `target` is too large.

        It clips a slice, and then rejects only a value of several elements along that axis.
        """
        argument = target.arguments[position]
        if not isinstance(argument, ir.Range):
            return True
        is_flat = len(target.arguments) == 1 and self.types.targets[target].shape_class == "matrix"
        return (
            isinstance(self.statement, ir.Assign)
            and not is_flat
            and all(
                self.prove(lambda x: x.element_count.low > 1, node)
                for node in (argument, self.statement.value)
            )
        )

    def _is_append(self, target: ir.Subscript, owner: Code, key: SubscriptKey) -> bool:
        return (
            target in self.unit.growth.appends and len(target.arguments) == 1
        ) or key.text == emit_extent(owner).text

    def _is_row_or_null(self, web: Web, after: Type) -> bool:
        """Return whether `web` starts as ``[]`` and is only assigned through single subscripts.

        The result is a row, or stays 0x0 if the subscripts are empty.
        """
        return (
            after.matrix_shape is not None
            and after.matrix_shape[0].high <= 1
            and not web.is_parameter
            and all(is_null_literal(getattr(x, "value", None)) for x in web.definitions)
            and all(
                isinstance(x, ir.Assign)
                and [type(key) is ir.Colon for key in getattr(target, "arguments", ())] == [False]
                and self.types.targets.get(target, UNKNOWN).classes == DOUBLE
                for x, target in web.mutations
            )
        )


def _combine(a: Code, symbol: str, b: Code, precedence: int) -> Code:
    return create_binary(a, symbol, b, precedence, Form.SCALAR, DType.INT)


def _emit_last_element(first: Code, step: Code, last: Code) -> Code:
    """Return the last element of the nonempty range ``first:step:last``, where two are literals."""
    assert first.integer is not None and step.integer
    if last.integer is not None:
        return create_integer(range(first.integer, last.integer + 1, step.integer)[-1])
    remainder = _combine(add_constant(last, -(first.integer % step.integer)), "%", step, PRODUCT)
    return _combine(last, "-", remainder, SUM)


def require_element(value: Code) -> Code:
    """Return the only element of the array `value`; the port raises if it has more or none."""
    owner = f"np.asarray({value})" if value.form is Form.ANY else value.wrap()
    return value.derive(f"{owner}.item()", Form.SCALAR, aliases=frozenset())
