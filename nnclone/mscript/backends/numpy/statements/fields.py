"""Assignments to the fields of structs, and to the elements of struct arrays."""

from dataclasses import replace

from ....analysis import ir
from ....typesystem.types import NULL, SCALAR_SHAPE, STRUCT, UNKNOWN, Type
from ..code import Code, DType, Form, create_stored, split_constant
from ..containers import format_attribute, select_struct
from ..conversion import to_stored
from ..indexing.keys import emit_keys
from ..indexing.selection import format_item
from ..names import mark_matlab
from ..planning.webs import Web
from .growth import GrowthEmitter
from .variables import is_field_path


def _is_struct(value_type: Type) -> bool:
    """Return whether `value_type` is certainly one struct, with known field names."""
    is_single = value_type.classes == STRUCT and value_type.is_scalar
    return is_single and value_type.fields is not None and not value_type.may_be_unset


class FieldEmitter(GrowthEmitter):
    def emit_container(self, node: ir.Expression, web: Web) -> Code | None:
        """Return the part of a variable that `node` names, if it exists and can be changed."""
        if isinstance(node, ir.Variable):
            return split_constant(self.read_web(web, self.types[node]))[0] if web.form else None
        assert isinstance(node, ir.Field | ir.Subscript)
        if isinstance(node, ir.Subscript) and (element := self._emit_element(node, web)):
            return element
        owner = self.emit_container(node.base, web)
        if owner is None:
            return None
        if isinstance(node, ir.Field):
            field = (owner.type.fields or {}).get(node.name) if isinstance(node.name, str) else None
            if (
                owner.type.classes != STRUCT
                or not owner.type.is_scalar
                or not field
                or field.may_be_unset
            ):
                return None
            self.types.expressions[node] = field
            return create_stored(format_attribute(owner.text, str(node.name)), field, DType.FLOAT)
        content = owner.type.content
        if node.has_braces and content and not content.may_be_empty and owner.form is Form.LIST:
            self.types.expressions[node] = content
            item = format_item(owner, emit_keys(self, node, owner))
            return (
                create_stored(item, content, DType.FLOAT)
                if item and not self._list_growing_axes(node)
                else None
            )
        return None

    def _emit_element(self, node: ir.Subscript, web: Web) -> Code | None:
        """Return the code of `node`, if it is one element of the struct array `web`."""
        if not isinstance(node.base, ir.Variable):
            return None
        array = self.types[node.base]
        element = select_struct(self, node, self.read_web(web, UNKNOWN))
        fields = {} if array == NULL else array.fields
        if fields and not self._is_in_bounds(node, 0):  # a new element has no values yet
            fields = {name: x._replace(may_be_unset=True) for name, x in fields.items()}
        return element and replace(element, type=Type(STRUCT, SCALAR_SHAPE, fields=fields))

    def assign_struct(self, target: ir.Subscript, web: Web, value: Code) -> bool:
        """Write the assignment of the struct `value` to `target`, an element of a struct array."""
        element = self._emit_element(target, web)
        if not (element and _is_struct(value.type)):
            return False
        self.write(f"{element} = {self.copy_if_aliased(value, web)}")
        return True

    def _is_initialized_struct(self, target: ir.Field, web: Web) -> bool:
        """Return whether `target` is in the first assignment to `web`, a new scalar `Struct`."""
        statement, first = min(web.mutations, key=lambda x: x[0].offset)
        is_unset = not self.unit.analysis.list_reaching(statement, web.name)
        is_scalar = self.types.targets.get(first, UNKNOWN).is_scalar
        return is_unset and is_scalar and target in ir.walk(first)

    def _emit_struct(self, target: ir.Field, web: Web, after: Type) -> Code | None:
        """Return the struct that has the field `target`, after code that creates it if needed.

        `after` is the type of `web` after the assignment.
        """
        base = target.base
        owner = self.emit_container(base, web)
        if owner and isinstance(base, ir.Variable):
            if owner.form is Form.STRUCTS:  # it is empty, or has one element
                owner = owner.derive(f"{owner}[0]", Form.ANY)
            if self._is_initialized_struct(target, web):
                return replace(owner, type=Type(STRUCT, SCALAR_SHAPE, fields={}))
            if not web.definitions:
                is_single = after.classes == STRUCT and after.is_scalar
                are_fields = all(is_field_path(x) for _, x in web.mutations)
                return owner if is_single and are_fields else None
        if owner:
            return owner if _is_struct(owner.type) else None
        if not (isinstance(base, ir.Field) and isinstance(base.name, str)):
            return None
        parent = self._emit_struct(base, web, after)
        if (
            not (parent and parent.is_pure)
            or parent.type.fields is None
            or base.name in parent.type.fields
        ):
            return None
        text = format_attribute(parent.text, base.name)
        self.write(f"{text} = {mark_matlab('Struct')}()")
        return Code(text, type=Type(STRUCT, SCALAR_SHAPE, fields={}))

    def assign_field(self, target: ir.Field, web: Web, value: Code) -> bool:
        if not isinstance(target.name, str) or web.form is Form.RECORD:
            return False
        # Creating a nested struct first would change a value that reads the outer one.
        start = len(self.lines)
        owner = self._emit_struct(target, web, self.types.targets.get(target, UNKNOWN))
        if not owner or (len(self.lines) > start and web in value.aliases):
            del self.lines[start:]
            return False
        stored = self.copy_if_aliased(to_stored(value, self.has_exact_types), web)
        self.write(f"{format_attribute(owner.text, target.name)} = {stored}")
        return True
