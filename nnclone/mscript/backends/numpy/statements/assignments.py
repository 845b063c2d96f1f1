"""Assignments to elements, items and fields."""

from dataclasses import replace

from ....analysis import ir
from ....typesystem.subscripts import infer_field
from ....typesystem.types import CELL, DOUBLE, LOGICAL, UNKNOWN, Type, is_plain
from .. import containers
from ..code import (
    VECTORS,
    Code,
    DType,
    Form,
    add_constant,
    create_stored,
    format_call,
    format_list,
    format_string,
    get_dtype,
    get_narrowest_form,
)
from ..conversion import (
    convert,
    narrow_form,
    restore_matrix,
    to_argument,
    to_float,
    to_int,
    to_stored,
)
from ..functions.toolbox import format_toolbox_argument
from ..graphics.handles import store_artist
from ..indexing.keys import emit_keys
from ..indexing.selection import Selection, format_item, format_matlab_subscripts, select
from ..literals import is_null_literal
from ..names import mark_matlab
from ..planning.control_flow import has_only_pure_calls
from ..planning.growth.appends import get_colon_positions
from ..planning.index_variables import INDEX_FIELDS
from ..planning.webs import Web
from .fields import FieldEmitter
from .growth import require_element
from .variables import format_update


class AssignmentEmitter(FieldEmitter):
    def _widen_for_part(self, target: ir.Field | ir.Subscript, web: Web, after: Type) -> None:
        """Give `web` a form that can hold the variable after the assignment to `target`."""
        is_element = isinstance(target, ir.Subscript) and isinstance(target.base, ir.Variable)
        if is_element and is_plain(after) and after.shape:
            form = get_narrowest_form(after) or Form.MATRIX
            if self._is_row_or_null(web, after):
                form = Form.ROW
            if form is Form.SCALAR and web.form in (None, Form.SCALAR):  # it must be an array
                form = Form.ROW if len(getattr(target, "arguments", ())) == 1 else Form.MATRIX
            self.widen_web(web, form, get_dtype(after, _get_element_dtype(web)))
        elif (
            after.classes == CELL
            and after.shape_class in ("scalar", "row")
            and web.form in (None, Form.LIST)
        ):
            self.widen_web(web, Form.LIST, DType.OTHER)
        elif web.is_struct_array:
            self.widen_web(web, Form.STRUCTS, DType.OTHER)
        elif not (after.classes == CELL and web.form is Form.CELL):
            self.widen_web(web, Form.ANY, get_dtype(after, DType.FLOAT))

    def assign_part(self, target: ir.Field | ir.Subscript, value: Code) -> None:
        web = self.get_target_web(target)
        after = self.types.targets.get(target, UNKNOWN)
        if web.form is Form.ARTISTS or value.form is Form.ARTISTS:
            store_artist(self, target, web, value)
            return
        if not (value.is_pure or has_only_pure_calls(target)):  # the value is evaluated first
            self.write(f"_value = {value}")
            value = value.derive("_value", is_pure=True, is_numpy=value.is_numpy)
        if web.form is Form.RECORD and after.is_training_record and isinstance(target, ir.Field):
            series = self.copy_if_aliased(convert(value, Form.ROW), web)
            self.write(f"{web.identifier}.{target.name} = {series}")
            return
        if web in self.unit.growth.accumulations:
            self.write_append(web, value)
            return
        if isinstance(target, ir.Subscript) and self._assign_masked_scalar(target, web, value):
            return
        if value.dtype != DType.INT:
            self.make_one_based(web)
        self._widen_for_part(target, web, after)
        if containers.find_network(self, target) is ir.get_root(target):
            is_written = self._assign_property(target, web, value)
        elif path := containers.format_connection(self, target, web.identifier):
            if is_written := value.form is Form.SCALAR:
                self.write(f"{path} = {value}")
        elif isinstance(target, ir.Field):
            is_written = self.assign_field(target, web, value)
        elif target.has_braces:
            is_written = self._assign_item(target, web, value)
        elif web.form is Form.STRUCTS and isinstance(target.base, ir.Variable):
            is_written = self.assign_struct(target, web, value)
        else:
            is_written = self._assign_elements(target, web, value, after)
            is_written = is_written or self._grow_field(target, web, value, after)
        if not is_written:
            self._assign_generally(target, web, to_argument(value), after)

    def _assign_masked_scalar(self, target: ir.Subscript, web: Web, value: Code) -> bool:
        """Write ``x(x < 0) = 0`` as an ``if`` statement, for a scalar ``x``."""
        if not (isinstance(target.base, ir.Variable) and len(target.arguments) == 1):
            return False
        (mask,), after = target.arguments, self.types.targets.get(target, UNKNOWN)
        are_scalars = web.form is value.form is Form.SCALAR and after.is_scalar
        are_doubles = self.types[target.base].classes == value.type.classes == DOUBLE
        is_mask = isinstance(mask, ir.Binary) and self.types[mask].classes == LOGICAL
        if not (are_scalars and are_doubles and is_mask and value.is_pure):
            return False
        self.subscripted[target] = self.read_web(web, self.types[target.base])
        if (condition := self.emit(mask)).form is not Form.SCALAR:
            return False
        self.write(f"if {condition}:")
        self.depth += 1
        self.write(f"{web.identifier} = {self.bind_web(web, value)}")
        self.depth -= 1
        return True

    def _assign_property(self, target: ir.Field | ir.Subscript, web: Web, value: Code) -> bool:
        path = containers.format_property_path(self, target, web.identifier)
        node = getattr(self.statement, "value", None)
        name = str(
            getattr(target if isinstance(target, ir.Field) else target.base, "name", "")
        ).lower()
        if path is None or not isinstance(self.statement, ir.Assign) or node is None:
            return False
        if name in INDEX_FIELDS and not is_null_literal(node):
            if value.dtype & (DType.BOOL | DType.OTHER):
                return False
            indices = add_constant(to_int(convert(narrow_form(value), Form.ROW)), -1)
            text: str | None = self._format_snapshot(indices, web)
        elif isinstance(target, ir.Subscript):
            is_bias = name == "b" and value.form is Form.COLUMN
            text = (value.display or value.text) if is_bias else to_argument(restore_matrix(value))
            text = text if value.is_number and name in containers.WEIGHT_PROPERTIES else None
        elif name in containers.WEIGHT_PROPERTIES or name.endswith(("param", "params", "settings")):
            return False
        else:
            text = format_toolbox_argument(
                self, node, accepts_row=name.endswith(("delays", "dimensions"))
            )
        if text is not None:
            self.write(f"{path} = {text}")
        return text is not None

    def _assign_item(self, target: ir.Subscript, web: Web, value: Code) -> bool:
        owner = self.emit_container(target.base, web)
        if owner is None or owner.form not in (Form.LIST, Form.CELL):
            return False
        keys = emit_keys(self, target, owner)
        item = format_item(owner, keys)
        if not (item and keys) or (owner.form is Form.CELL and not value.is_number):
            return False
        is_list = owner.form is Form.LIST
        stored = (
            to_stored(value, self.has_exact_types)
            if is_list
            else convert(to_float(value), Form.MATRIX)
        )
        stored = self.copy_if_aliased(stored, web)
        if self._list_growing_axes(target):
            if not is_list:
                return False
            if self._is_append(target, owner, keys[-1]):
                self.write(f"{owner}.append({stored})")
                return True
            self.write(
                f"{owner} = {format_call(mark_matlab('assign'), owner, keys[-1].text, stored)}"
            )
            return True
        self.write(f"{item} = {stored}")
        return True

    def _assign_elements(self, target: ir.Subscript, web: Web, value: Code, after: Type) -> bool:
        owner = self.emit_container(target.base, web)
        if owner is None or owner.form not in (*VECTORS, Form.MATRIX):
            return False
        is_logical = DType.BOOL in owner.dtype
        if not (owner.is_number and value.is_number) or (
            is_logical and owner.dtype | value.dtype != DType.BOOL
        ):
            return False
        if web.is_zero_based:
            value = replace(add_constant(value, -1), type=value.type)
        is_variable = isinstance(target.base, ir.Variable)
        owner = replace(owner, type=after) if is_variable else owner
        if mask := self._emit_whole_mask(target, owner, value):
            self.write(f"{owner}[{mask}] = {value}")
            return True
        keys = emit_keys(self, target, owner)
        # A float array would drop an imaginary part.
        is_real = value.type.is_real or value.dtype == DType.INT or (is_variable and after.is_real)
        selection = keys and select(owner, keys, is_target=True)
        is_direct = is_real and not self._list_growing_axes(target)
        is_row = is_direct and [key.kind for key in keys or ()] == ["scalar", "slice"]
        fitted = selection and _fit_value(value, selection.form, is_row)
        if selection and selection.form is value.form is Form.MATRIX and self._copies_block(target):
            fitted = value
        if not (keys and selection and fitted):
            return False
        if is_direct:
            is_whole = selection.text == f"{owner}[:]"
            update = (fitted.form in VECTORS or fitted.form is selection.form) and format_update(
                owner.text if is_whole else selection.text, fitted
            )
            self.write(update or f"{selection.text} = {fitted.display or fitted}")
        elif owner.form in VECTORS and len(keys) == 1 and self._is_append(target, owner, keys[0]):
            self.write(f"{owner} = np.append({owner}, {fitted})")
        else:
            self.make_one_based(web)  # `assign` pads with zeros
            grown = _format_growth(owner, selection, fitted)
            if not (is_variable and grown):
                return False
            if owner.form is Form.MATRIX and len(keys) == 1 and self._may_lose_size(target, web):
                return False
            self.write(f"{owner} = {grown}")
        return True

    def _grow_field(self, target: ir.Subscript, web: Web, value: Code, after: Type) -> bool:
        """Write an assignment such as ``s.w(k, :) = v``, which may enlarge the field."""
        if not isinstance(target.base, ir.Field) or self.types[ir.get_root(target)].may_be_unset:
            return False
        field, result = self.emit_container(target.base, web), _get_field_type(target.base, after)
        if not (field and field.type.matrix_shape and result.matrix_shape and value.is_number):
            return False
        if not field.type.classes == result.classes == DOUBLE or len(target.arguments) > 2:
            return False
        form = Form.MATRIX if len(target.arguments) == 2 else Form.ROW
        is_row = field.type.matrix_shape[0].high <= 1 and result.shape_class in ("scalar", "row")
        if form is Form.ROW and not is_row:
            return False
        array = convert(field, form)
        keys = emit_keys(self, target, array)
        if not keys or (form is Form.ROW and keys[0].is_colon):
            return False
        selection = select(replace(array, type=result), keys, is_target=True)
        fitted = selection and _fit_value(to_float(value), selection.form, False)
        if not (selection and fitted and (grown := _format_growth(array, selection, fitted))):
            return False
        code = Code(grown, form, DType.FLOAT, type=result, is_numpy=True)
        self.write(f"{field} = {to_stored(code, self.has_exact_types)}")
        return True

    def _may_lose_size(self, target: ir.Subscript, web: Web) -> bool:
        """Return whether `web` may be 0xN or Nx0 at `target`, where one subscript discards N."""
        shape = self.types[target.base].matrix_shape
        if shape and all(size.low or other.high <= 1 for size, other in (shape, shape[::-1])):
            return False
        starts_null = all(is_null_literal(getattr(x, "value", None)) for x in web.definitions)
        is_linear = all(get_colon_positions(x) == (False,) for _, x in web.mutations)
        return web.is_parameter or not (starts_null and is_linear)

    def _copies_block(self, target: ir.Subscript) -> bool:
        """Return whether `target` is assigned a block, as in ``A(:, a:b) = B(:, c:d)``.

        Such an assignment needs no transpose.
        """
        value = getattr(self.statement, "value", None)
        kinds = [list(map(type, getattr(x, "arguments", ()))) for x in (target, value)]
        is_selection = isinstance(value, ir.Subscript) and self.types[value.base].is_numeric
        return is_selection and kinds[0] == kinds[1] and set(kinds[0]) == {ir.Colon, ir.Range}

    def _emit_whole_mask(self, target: ir.Subscript, owner: Code, value: Code) -> Code | None:
        """Return the mask in `target`, as in ``A(A < 0) = 0``, if it has the shape of `owner`."""
        match target.arguments:
            case [ir.Binary(left=ir.Variable() as left, right=right) as node] if (
                owner.form is Form.MATRIX and value.form is Form.SCALAR and value.type.is_real
            ):
                mask = self.emit(node)
                is_whole = (
                    self.emit(left).text == owner.text and self.emit(right).form is Form.SCALAR
                )
                return mask if is_whole and mask.dtype == DType.BOOL else None
        return None

    def _format_path(self, node: ir.Expression, root: Code) -> tuple[list[str], Code]:
        """Return the `subsasgn` subscripts from `root` to `node`, and code that reads `node`."""
        if not isinstance(node, ir.Field | ir.Subscript):
            return [], root
        steps, base = self._format_path(node.base, root)
        if isinstance(node, ir.Field):
            name = (
                format_string(node.name)
                if isinstance(node.name, str)
                else self.emit(node.name).text
            )
            return [*steps, name], Code(
                format_call(mark_matlab("get_field"), to_argument(base), name)
            )
        subscripts = format_matlab_subscripts(self, node, base)
        step = (
            f"({', '.join(subscripts)}{',' * (len(subscripts) == 1)})"
            if node.has_braces
            else format_list(subscripts)
        )
        reader = mark_matlab("get_content" if node.has_braces else "subsref")
        return [*steps, step], Code(format_call(reader, to_argument(base), *subscripts))

    def _assign_generally(
        self, target: ir.Target, web: Web, value: str | None, after: Type
    ) -> None:
        self.make_one_based(web)
        root = self.read_web(web, self.types[ir.get_root(target)])
        steps, _ = self._format_path(target, root)
        arguments = [to_argument(root), *steps]
        function = "subsasgn" if value else "delete_items"
        is_element = (
            isinstance(target, ir.Subscript)
            and not (target.has_braces or steps[1:])
            and not any(isinstance(x, ir.Colon | ir.Range) for x in target.arguments)
        )
        is_repeated = value and is_element and self.loops and "double" in after.classes
        text = format_call(
            mark_matlab(function),
            *filter(None, [*arguments, value]),
            copy=False if is_repeated else None,
        )
        result = create_stored(text, after, DType.FLOAT)
        if web.form is Form.LIST and result.form is not Form.LIST:
            self.widen_web(web, Form.ANY, DType.OTHER)
        self.write(f"{web.identifier} = {convert(result, web.form or Form.ANY)}")

    def delete(self, target: ir.Subscript) -> None:
        web, after = self.get_target_web(target), self.types.targets.get(target, UNKNOWN)
        owner = (
            self.emit_container(target.base, web) if isinstance(target.base, ir.Variable) else None
        )
        keys = emit_keys(self, target, owner) if owner and owner.is_number else None
        partial = [(axis, key) for axis, key in enumerate(keys or ()) if key.text != ":"]
        if owner and keys and len(partial) == 1:
            axis, key = partial[0]
            if owner.form in VECTORS and len(keys) == 2 and axis == (owner.form is Form.ROW):
                keys = [key]
            index = f"np.s_[{key.text}]" if key.kind == "slice" else key.text
            if (
                owner.form in VECTORS
                and len(keys) == 1
                or (owner.form is Form.MATRIX and len(keys) == 2 and after.matrix_shape)
            ):
                text = format_call("np.delete", owner, index, axis=axis if len(keys) == 2 else None)
                self.write(f"{owner} = {text}")
                return
        form = get_narrowest_form(after) or (Form.MATRIX if is_plain(after) else Form.ANY)
        self.widen_web(web, form, get_dtype(after, DType.FLOAT))
        self._assign_generally(target, web, None, after)


def _get_element_dtype(web: Web) -> DType:
    return DType.INT if web.is_zero_based else DType.FLOAT


def _get_field_type(node: ir.Expression, root: Type) -> Type:
    """Return the type of the field path `node`, given the type `root` of its variable."""
    if not isinstance(node, ir.Field):
        return root if isinstance(node, ir.Variable) else UNKNOWN
    return infer_field(_get_field_type(node.base, root), str(node.name))


def _format_growth(owner: Code, selection: Selection, value: Code) -> str | None:
    """Return the call of `assign` that stores `value` in `selection` of `owner`, if one exists."""
    prefixes = f"{owner}[", f"np.atleast_3d({owner})["  # `assign` adds dimensions itself
    prefix = next(filter(selection.text.startswith, prefixes), None)
    if prefix is None or "np.ix_" in (index := selection.text[len(prefix) : -1]):
        return None
    if ":" in index:
        index = f"np.s_[{index}]"
    elif owner.form is Form.MATRIX:
        index = f"({index})"
    return format_call(mark_matlab("assign"), owner, index, value)


def _fit_value(value: Code, form: Form, is_matrix_row: bool) -> Code | None:
    """Return `value` in a shape that NumPy assigns to a selection of `form` as MATLAB does."""
    if value.form is Form.SCALAR:
        return value
    if form is Form.SCALAR:
        return require_element(value)
    if form in VECTORS:
        if value.form is Form.MATRIX and value.type.shape_class == "row" and is_matrix_row:
            return value  # NumPy drops its leading axis
        if value.form in VECTORS or value.type.shape_class in ("row", "column"):
            return convert(value, form)
        return value.derive(f'np.ravel({value}, order="F")', form)
    shape = value.type.matrix_shape
    is_matrix = shape is not None and value.type.shape_class == "matrix" and shape[0].low > 1
    return value if value.form is Form.MATRIX and is_matrix else None
