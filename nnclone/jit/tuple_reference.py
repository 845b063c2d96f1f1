"""Named tuples that compiled code passes as one pointer, without counting references.

Numba would pass every member of every array as an argument of its own: over a hundred for a
training run. The caller keeps the tuple and its arrays alive throughout the call.
"""

from typing import Any, cast

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel import models, register_default
from numba.core.imputils import impl_ret_borrowed, lower_builtin, lower_getattr_generic
from numba.core.pythonapi import NativeValue, unbox
from numba.core.typing.typeof import typeof_impl

from .registry import PassedByReference, hash_signature

INT32 = ir.IntType(32)


class TupleReferenceType(types.NamedTuple):
    def __init__(self, value_type: Any) -> None:
        member_types = [convert_to_reference(member) for member in value_type.types]
        super().__init__(member_types, value_type.instance_class)
        self.value_type, self.name = value_type, f"&{self.name}"

    def __unliteral__(self) -> TupleReferenceType:
        return self

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return f"{self.instance_class.__name__}{hash_signature(self)}", ()


def convert_to_reference(numba_type: Any) -> Any:
    """Return the reference type for a tuple of a `PassedByReference` class, else `numba_type`."""
    is_value = type(numba_type) in (types.NamedTuple, types.NamedUniTuple)
    if is_value and issubclass(numba_type.instance_class, PassedByReference):
        return TupleReferenceType(numba_type)
    return numba_type


def _convert_to_value(numba_type: Any) -> Any:
    return numba_type.value_type if isinstance(numba_type, TupleReferenceType) else numba_type


@typeof_impl.register(PassedByReference)
def _infer_type(value: Any, context: Any) -> TupleReferenceType:
    member_types = [_convert_to_value(typeof_impl(member, context)) for member in value]
    return TupleReferenceType(types.BaseTuple.from_types(member_types, type(value)))


@register_default(TupleReferenceType)
class _TupleReferenceModel(models.PrimitiveModel):
    def __init__(self, manager: Any, reference_type: TupleReferenceType) -> None:
        pointer_type = manager[reference_type.value_type].get_value_type().as_pointer()
        super().__init__(manager, reference_type, pointer_type)


@unbox(TupleReferenceType)
def _unbox_tuple(reference_type: TupleReferenceType, tuple_object: Any, unboxer: Any) -> Any:
    builder = unboxer.builder
    pointer = cgutils.alloca_once(builder, unboxer.context.get_value_type(reference_type).pointee)
    is_error = _unbox_into(pointer, reference_type.value_type, tuple_object, unboxer)
    with cgutils.if_unlikely(builder, is_error):
        class_name = reference_type.instance_class.__name__
        unboxer.pyapi.err_set_string("PyExc_TypeError", f"A member of {class_name} changed type.")
    return NativeValue(pointer, is_error)


def _unbox_into(pointer: ir.Value, value_type: Any, value_object: Any, unboxer: Any) -> ir.Value:
    """Unbox `value_object`, a tuple, array or number, to `pointer`; return an error flag."""
    builder, api = unboxer.builder, unboxer.pyapi
    if isinstance(value_type, types.Array):  # with no owner, so that it needs no release
        function_type = ir.FunctionType(INT32, [api.pyobj, api.voidptr])
        adapt = cgutils.get_or_insert_function(builder.module, function_type, "numba_adapt_ndarray")
        status = builder.call(adapt, [value_object, builder.bitcast(pointer, api.voidptr)])
        return cgutils.is_not_null(builder, status)
    if not isinstance(value_type, types.BaseTuple):
        native = unboxer.unbox(value_type, value_object)
        builder.store(native.value, pointer)
        return native.is_error
    is_error = cgutils.false_bit
    for index, member_type in enumerate(cast(Any, value_type)):
        member_pointer = builder.gep(pointer, [INT32(0), INT32(index)], inbounds=True)
        member = api.tuple_getitem(value_object, index)
        is_error = builder.or_(is_error, _unbox_into(member_pointer, member_type, member, unboxer))
    return is_error


def _load_member(
    context: Any, builder: ir.IRBuilder, reference_type: Any, pointer: ir.Value, index: int
) -> ir.Value:
    member_type = reference_type[index]
    if isinstance(member_type, TupleReferenceType):
        return builder.gep(pointer, [INT32(0), INT32(index)], inbounds=True)
    member = _load_invariant(builder, pointer, index)
    if isinstance(member_type, types.Array):
        # LLVM drops the invariance of a nested array's elements when it splits the load.
        shape_index = context.data_model_manager[member_type].get_field_position("shape")
        for axis in range(member_type.ndim):
            length = _load_invariant(builder, pointer, index, shape_index, axis)
            member = builder.insert_value(member, length, [shape_index, axis])
    return impl_ret_borrowed(context, builder, member_type, member)


def _load_invariant(builder: ir.IRBuilder, pointer: ir.Value, *indices: int) -> ir.Value:
    """Load the member of `pointer` at `indices` as invariant, so LLVM may hoist it out of loops."""
    value = builder.load(builder.gep(pointer, [INT32(k) for k in (0, *indices)], inbounds=True))
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


@lower_getattr_generic(TupleReferenceType)
def _emit_getattr(
    context: Any, builder: ir.IRBuilder, reference_type: Any, pointer: ir.Value, name: str
) -> ir.Value:
    return _load_member(
        context, builder, reference_type, pointer, reference_type.fields.index(name)
    )


@lower_builtin("static_getitem", TupleReferenceType, types.IntegerLiteral)
def _emit_getitem(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
    return _load_member(context, builder, signature.args[0], *values)
