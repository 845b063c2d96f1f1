"""Compact LLVM IR for the array operations that kernels use most, because it compiles faster.

Numba's general lowering copies an array's descriptor to the stack for each subscript. For an
expression such as ``w - lr * g``, it compiles a function for the element and broadcasts the shapes.
"""

from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core import ir as numba_ir
from numba.core.lowering import Lower
from numba.np.arrayobj import load_item, store_item

VECTOR_TYPE = types.Array(types.float64, 1, "C")
ALIGNMENT = 64  # a cache line, in bytes


def emit_allocation(
    context: Any, builder: ir.IRBuilder, array_type: Any, shape: list[ir.Value]
) -> Any:
    """Return a new, uninitialized C-ordered float array of `shape`, aligned to a cache line."""
    array, strides = context.make_array(array_type)(context, builder), [shape[0].type(8)]
    for length in reversed(shape):
        strides.insert(0, builder.mul(length, strides[0]))
    memory = context.nrt.meminfo_alloc_aligned(builder, strides[0], ALIGNMENT)
    data = builder.bitcast(context.nrt.meminfo_data(builder, memory), array.data.type)
    context.populate_array(
        array, data=data, shape=shape, strides=strides[1:], itemsize=strides[-1], meminfo=memory
    )
    return array


def get_array_member(
    context: Any, builder: ir.IRBuilder, array_type: Any, array: ir.Value, name: str, *axis: int
) -> ir.Value:
    """Return the member `name` of `array`: "data", or one `axis` of "shape" or "strides"."""
    position = context.data_model_manager[array_type].get_field_position(name)
    return builder.extract_value(array, [position, *axis])


def get_matrix_layout(
    context: Any, builder: ir.IRBuilder, array_type: Any, array: ir.Value
) -> tuple[ir.Value, ir.Value]:
    """Return the data pointer and the row length of a C-ordered matrix."""
    get_member = partial(get_array_member, context, builder, array_type, array)
    return get_member("data"), get_member("shape", 1)


def get_element_pointer(
    context: Any, builder: ir.IRBuilder, array_type: Any, array: ir.Value, indices: Sequence[Any]
) -> ir.Value:
    """Return a pointer to ``array[*indices]``, for indices that are not negative."""
    get_member = partial(get_array_member, context, builder, array_type, array)
    data = get_member("data")
    if array_type.layout == "C":
        offset = indices[0]
        for axis, index in enumerate(indices[1:], 1):
            offset = builder.add(builder.mul(offset, get_member("shape", axis)), index)
        return builder.gep(data, [offset])
    offsets = [builder.mul(index, get_member("strides", k)) for k, index in enumerate(indices)]
    byte_pointer = builder.bitcast(data, cgutils.voidptr_t)
    return builder.bitcast(builder.gep(byte_pointer, [reduce(builder.add, offsets)]), data.type)


class ArrayLower(Lower):
    """A compact lowering of array subscripts and vector expressions.

    No index is checked, and the vectors in an expression must have equal lengths.
    """

    def lower_getitem(
        self, result_type: Any, expression: Any, array: Any, index: Any, signature: Any
    ) -> ir.Value:
        if pointer := self._emit_subscript(array, index):
            array_type = self.typeof(array.name)
            element = load_item(self.context, self.builder, array_type, pointer)
            return self.context.cast(self.builder, element, array_type.dtype, result_type)
        return super().lower_getitem(result_type, expression, array, index, signature)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> None:
        if pointer := self._emit_subscript(array, index):
            array_type = self.typeof(array.name)
            element = self._cast_var(value, array_type.dtype)
            store_item(self.context, self.builder, array_type, element, pointer)
        else:
            super().lower_setitem(array, index, value, signature)

    def lower_call(self, result_type: Any, expression: Any) -> ir.Value:
        if getattr(self.typeof(expression.func.name), "typing_key", None) is len:
            array_type = self.typeof(name := expression.args[0].name)
            if isinstance(array_type, types.Array):
                array = self.loadvar(name)
                length = get_array_member(self.context, self.builder, array_type, array, "shape", 0)
                return self.context.cast(self.builder, length, types.intp, result_type)
        return super().lower_call(result_type, expression)

    def _emit_subscript(self, array_variable: Any, index_variable: Any) -> ir.Value | None:
        """Return a pointer to the element of `array_variable` at `index_variable`.

        Return None unless each axis has an integer index.
        """
        context, builder = self.context, self.builder
        array_type, index_type = self.typeof(array_variable.name), self.typeof(index_variable.name)
        is_tuple = isinstance(index_type, types.BaseTuple)
        index_types = list(index_type) if is_tuple else [index_type]
        if (
            not isinstance(array_type, types.Array)
            or len(index_types) != array_type.ndim
            or not all(isinstance(x, types.Integer) for x in index_types)
            or context.enable_boundscheck
        ):
            return None
        array, value = self.loadvar(array_variable.name), self.loadvar(index_variable.name)
        indices = []
        for axis, axis_type in enumerate(index_types):
            index = builder.extract_value(value, axis) if is_tuple else value
            index = context.cast(builder, index, axis_type, types.intp)
            if axis_type.signed:
                length = get_array_member(context, builder, array_type, array, "shape", axis)
                is_negative = builder.icmp_signed("<", index, index.type(0))
                index = builder.select(is_negative, builder.add(index, length), index)
            indices.append(index)
        return get_element_pointer(context, builder, array_type, array, indices)

    def lower_expr(self, result_type: Any, expression: Any) -> ir.Value:
        if expression.op == "arrayexpr" and result_type == VECTOR_TYPE:
            operand_types = {x.name: self.typeof(x.name) for x in expression.list_vars()}
            vector_names = [name for name, x in operand_types.items() if x == VECTOR_TYPE]
            scalar_names = [name for name, x in operand_types.items() if x in types.number_domain]
            if len(vector_names) + len(scalar_names) == len(operand_types):
                return self._emit_loop(expression.expr, vector_names, scalar_names)
        return super().lower_expr(result_type, expression)

    def _emit_loop(self, tree: Any, vector_names: list[str], scalar_names: list[str]) -> ir.Value:
        context, builder = self.context, self.builder
        operands = {name: (self.loadvar(name), self.typeof(name)) for name in scalar_names}
        get_member = partial(get_array_member, context, builder, VECTOR_TYPE)
        pointers = {name: get_member(self.loadvar(name), "data") for name in vector_names}
        length = get_member(self.loadvar(vector_names[0]), "shape", 0)
        result = emit_allocation(context, builder, VECTOR_TYPE, [length])
        result_pointer = result.data
        with cgutils.for_range(builder, length) as loop:
            for name, pointer in pointers.items():
                operands[name] = builder.load(builder.gep(pointer, [loop.index])), types.float64
            element = context.cast(builder, *self._emit_element(tree, operands), types.float64)
            builder.store(element, builder.gep(result_pointer, [loop.index]))
        return result._getvalue()

    def _emit_element(self, tree: Any, operands: dict[str, Any]) -> tuple[ir.Value, Any]:
        """Return the value and the type of one element of the expression `tree`."""
        context, builder, typing = self.context, self.builder, self.context.typing_context
        if isinstance(tree, numba_ir.Var):
            return operands[tree.name]
        if isinstance(tree, numba_ir.Const):
            constant_type = typing.resolve_value_type(tree.value)
            return context.get_constant(constant_type, tree.value), constant_type
        function, subtrees = tree
        arguments = [self._emit_element(subtree, operands) for subtree in subtrees]
        function_type = typing.resolve_value_type(function)
        signature = typing.resolve_function_type(function_type, [x for _, x in arguments], {})
        values = [
            context.cast(builder, *argument, parameter_type)
            for argument, parameter_type in zip(arguments, signature.args, strict=True)
        ]
        implementation = context.get_function(function_type, signature)
        return implementation(builder, values), signature.return_type
