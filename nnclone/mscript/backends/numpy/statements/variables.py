"""Assignments to whole variables: their form, copies and updates."""

from dataclasses import replace

from ....analysis import ir
from ....typesystem.types import NETWORK, STRUCT
from ..code import (
    ATOM,
    VECTORS,
    Code,
    DType,
    Form,
    Unsupported,
    add_constant,
    create_stored,
    format_call,
    split_constant,
)
from ..conversion import convert, restore_matrix, to_int, to_mutable
from ..expressions import ExpressionEmitter
from ..functions.arrays import create_filled, format_shape, get_sizes
from ..functions.calls import Call
from ..graphics.handles import SingleArtist
from ..indexing.indices import emit_index
from ..literals import EMPTY_MATRIX
from ..names import mark_matlab
from ..planning.index_variables import is_index_field
from ..planning.webs import Web

UNSET_INDEX = -1  # MATLAB's 0, in an array of zero-based indices


class VariableEmitter(ExpressionEmitter):
    def get_target_web(self, target: ir.Target) -> Web:
        assert self.statement is not None
        return self.unit.analysis.get_defined(self.statement, ir.get_target_name(target))

    def _may_change_later(self, web: Web) -> bool:
        start = (self.loops[0] if self.loops else self.statement or self.unit.function).offset  # type: ignore[union-attr]
        return any(x.offset >= start for x, _ in web.mutations)

    def _record_sharing(self, code: Code, owner: Web) -> None:
        """Record that `owner` holds the memory of `code`, which is not copied."""
        if others := [x for x in code.aliases if x.name != owner.name]:
            self.mark_shared([*others, owner])

    def copy_if_aliased(self, code: Code, owner: Web) -> Code:
        """Return `code`, copied if `owner` or a variable that it shares memory with may change."""
        if not code.aliases or not (
            self._may_change_later(owner)
            or any(map(self._may_change_later, code.aliases - {owner}))
        ):
            self._record_sharing(code, owner)
            return code
        fields = code.type.fields if code.type.classes == STRUCT and code.type.is_scalar else None
        has_method = code.form is Form.RECORD or "copy" not in (fields or ["copy"])
        if (
            (code.is_number and code.form is not Form.ANY)
            or code.type.classes == NETWORK
            or has_method
        ):
            return code.derive(f"{code.wrap()}.copy()", aliases=frozenset())
        return code.derive(f"copy.deepcopy({code})", aliases=frozenset(), is_numpy=code.is_numpy)

    def _format_snapshot(self, code: Code, owner: Web) -> str:
        """Return `code` as an array-like value that `owner` stores but never changes in place."""
        if any(map(self._may_change_later, code.aliases)):
            return self.copy_if_aliased(code, owner).text
        self.mark_shared(code.aliases - {owner})
        return code.display or code.text

    def prepare_value(self, web: Web, code: Code) -> Code:
        """Return `code` converted to the representation of the variable `web`."""
        if code.is_starred:
            raise Unsupported("A comma-separated list is assigned to one variable.")
        if not web.prefers_vector and len(web.definitions) == 1:
            code = restore_matrix(code)
        is_float_array = web.mutations and not web.is_zero_based
        if (is_float_array and code.form is not Form.SCALAR) or web.is_compounded:
            code = to_mutable(code)
        value = self.bind_web(web, code)
        if is_float_array and value.form is not Form.SCALAR:
            value = to_mutable(value)
        # The name's earlier value cannot change any more, unless something else holds it too.
        overwritten_webs = {
            x for x in value.aliases if x.name == web.name and x in self.unit.analysis.webs
        }
        unaliased_webs = {
            x
            for x in overwritten_webs
            if not x.is_shared and (x.mutations or not (x.may_alias or x.is_parameter))
        }
        return self.copy_if_aliased(replace(value, aliases=value.aliases - unaliased_webs), web)

    def format_empty(self, web: Web) -> str:
        """Return the value of ``[]`` for `web`, whose other assignments choose its form."""
        if web.is_struct_array:
            self.widen_web(web, Form.STRUCTS, DType.OTHER)
            return f"{mark_matlab('StructArray')}()"
        if web.is_zero_based and web.form in (None, *VECTORS):
            if not (web.mutations or len(web.definitions) > 1):
                self.widen_web(web, Form.ROW, DType.INT)
            return "np.array([], dtype=int)"
        self.make_one_based(web)
        if web in self.unit.growth.empty_shapes:
            self.widen_web(web, Form.MATRIX, DType.FLOAT)
            return f"np.empty({self.unit.growth.empty_shapes[web]})"
        if web.form in (None, Form.SCALAR):
            if web.form or not (web.mutations or len(web.definitions) > 1):
                self.widen_web(web, Form.MATRIX, DType.FLOAT)
            return EMPTY_MATRIX.text
        if web.form in VECTORS:
            return "np.array([], dtype=bool)" if web.dtype == DType.BOOL else "np.array([])"
        return "[]" if web.form in (Form.LIST, Form.ARTISTS) else EMPTY_MATRIX.text

    def emit_assigned(self, node: ir.Assign) -> Code:
        """Return the value that `node` assigns, as indices if its target is zero-based."""
        value, web = node.value, self.get_target_web(node.target)
        if not (web.is_zero_based or is_index_field(node.target)):
            code = self.emit(value)
            if code.is_starred:  # MATLAB assigns the first value of a comma-separated list
                return create_stored(f"{code.text[1:]}[0]", self.types[value])
            return code
        if isinstance(value, ir.Call) and ir.get_builtin_name(value) in ("zeros", "ones"):
            value_type = self.types[value]
            if not value_type.is_scalar and (sizes := get_sizes(Call(self, value, [value_type]))):
                indices = create_indices(sizes, 0 if value.callee.name == "ones" else UNSET_INDEX)
                return add_constant(replace(indices, type=value_type), 1)
        return emit_index(self, value)

    def _resembles_enumeration(self, web: Web) -> bool:
        """Return whether linters would take ``n += 1`` on `web` for a missing `enumerate`."""
        ancestors, loop = self.unit.growth.ancestors, self.loops[-1] if self.loops else None
        if not (isinstance(loop, ir.For) and self.statement in loop.body):
            return False
        later = (x for x in web.reads if x.offset > self.statement.offset)  # type: ignore[union-attr]
        return set(later) <= set(ir.walk(loop)) and any(
            isinstance(x, ir.Assign)
            and ancestors[x] == ancestors[loop]
            and ir.split_offset(x.value) == (None, int(web.is_zero_based))
            for x in web.definitions
        )

    def assign_variable(self, target: ir.Variable, code: Code) -> None:
        web = self.get_target_web(target)
        if web.is_count and code.is_number and code.dtype != DType.INT:
            code = _to_count(convert(code, Form.SCALAR))
        web.is_single_artist |= isinstance(code, SingleArtist)
        name, value = web.identifier, self.prepare_value(web, code)
        is_loop_counter = value.text == f"{name} + 1" and self._resembles_enumeration(web)
        if (
            web.form is Form.SCALAR
            and not is_loop_counter
            and value.precedence < ATOM
            and (update := format_update(name, value))
        ):
            self.write(update)
        elif web.is_shape and web.form is Form.ROW and value.display:
            self.write(f"{name} = {value.display}")
        elif value.text != name:
            self.write(f"{name} = {value}")


def create_indices(sizes: list[Code], fill_value: int) -> Code:
    """Return an int array of `sizes`, filled with `fill_value`."""
    zeros = create_filled("zeros", sizes)
    shape = format_shape(sizes) if zeros.form is Form.MATRIX else sizes[zeros.form is Form.ROW]
    text = f"np.full({shape}, {fill_value})" if fill_value else f"np.zeros({shape}, dtype=int)"
    return zeros.derive(text, dtype=DType.INT)


def _to_count(code: Code) -> Code:
    """Return the scalar `code` as an int; the port raises if an edit makes it fractional."""
    if code.type.is_integer:
        return to_int(code)
    text = format_call(mark_matlab("to_count"), code)
    return code.derive(text, dtype=DType.INT, is_numpy=False)


def is_field_path(target: ir.Expression) -> bool:
    """Return whether `target` starts with a field, as ``s.a(2)`` does."""
    while isinstance(target, ir.Field | ir.Subscript) and not isinstance(target.base, ir.Variable):
        target = target.base
    return isinstance(target, ir.Field)


def format_update(name: str, value: Code) -> str | None:
    """Return ``name += x`` if `value` is ``name + x`` and the order of operations is preserved."""
    base, offset = split_constant(value)
    if base.text == name and offset:
        return f"{name} {'+' if offset > 0 else '-'}= {abs(offset)}"
    left, symbol, right = value.operation or ("", "", "")
    return f"{name} {symbol}= {right}" if left == name and symbol in ("+", "-", "*", "/") else None
