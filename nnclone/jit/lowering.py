"""Numba lowering for calls from compiled code to other machine code and to Python."""

from collections.abc import Callable, Sequence
from functools import update_wrapper
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_new_ref
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, overload_method, register_jitable

from .array_lowering import emit_allocation
from .decorators import Kernel
from .pipeline import InlinePipeline
from .registry import OPTIONS, get_versioned_symbol
from .tuple_reference import convert_to_reference

_method_owners: dict[str, list[type]] = {}


def define_intrinsic(
    function: Any,
    infer_type: Callable[..., Any],
    generate: Callable[..., Any],
    patterns: Sequence[tuple[Any, ...]] = (),
) -> None:
    """Register `function` as an intrinsic, typed by `infer_type` and emitted by `generate`."""

    class Template(AbstractTemplate):
        key = staticmethod(function)

        def generic(self, arguments: Any, keywords: Any) -> Any:
            argument_types = [types.unliteral(numba_type) for numba_type in arguments]
            return_type = infer_type(*argument_types)
            return None if return_type is None else return_type(*argument_types)

    infer_global(function, types.Function(Template))
    for pattern in patterns or [(types.VarArg(types.Any),)]:
        lower_builtin(function, *pattern)(generate)


def _get_inline_options(allocates: bool) -> Any:
    options = {"forceinline": True, "no_cpython_wrapper": True, "pipeline_class": InlinePipeline}
    return {**OPTIONS, **options, "_nrt": allocates}


def define_inline_kernel(function: Callable[..., Any], allocates: bool) -> None:
    register_jitable(**_get_inline_options(allocates))(function)


def define_method(owner: type, name: str, allocates: bool) -> None:
    """Register the method `name` of the named tuple class `owner`.

    Numba uses only the first overload of an attribute, so one overload serves every class that has
    a method `name`. Those methods must agree in their parameters and in `allocates`.
    """
    owners = _method_owners.setdefault(name, [])
    owners.append(owner)
    if len(owners) > 1:
        return

    def select_method(self: Any, *arguments: Any, **keywords: Any) -> Any:
        return getattr(self.instance_class, name) if self.instance_class in owners else None

    update_wrapper(select_method, getattr(owner, name), (), ())  # Numba compares the signatures
    settings: dict[str, Any] = {"jit_options": _get_inline_options(allocates), "strict": False}
    overload_method(types.BaseNamedTuple, name, **settings)(select_method)


def define_kernel(kernel: Kernel, function: Callable[..., Any] | None = None) -> None:
    """Compile calls of `function`, by default `kernel` itself, as calls of the kernel's symbol."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        return_type = signature.return_type
        argument_types = tuple(map(convert_to_reference, signature.args))
        values = [
            value if passed_type == value_type else cgutils.alloca_once_value(builder, value)
            for value, value_type, passed_type in zip(
                values, signature.args, argument_types, strict=True
            )
        ]
        convention = context.call_conv
        function_type = convention.get_function_type(return_type, argument_types)
        symbol = get_versioned_symbol(kernel.symbol, argument_types)
        callee = cgutils.get_or_insert_function(builder.module, function_type, symbol)
        status, result = convention.call_function(
            builder, callee, return_type, argument_types, values
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    def infer_type(*argument_types: Any) -> Any:
        return kernel.link(tuple(map(convert_to_reference, argument_types)))

    define_intrinsic(function or kernel, infer_type, generate)


def emit_routine_call(builder: ir.IRBuilder, address: ir.Value, values: Sequence[Any]) -> None:
    """Emit a call of the function at `address`, passing the scalars in `values` by reference."""
    pointers = [
        value if value.type.is_pointer else cgutils.alloca_once_value(builder, value)
        for value in values
    ]
    function_type = ir.FunctionType(ir.VoidType(), [pointer.type for pointer in pointers])
    builder.call(builder.inttoptr(address, function_type.as_pointer()), pointers)


def define_callback(function: Callable[[int], None]) -> None:
    """Register ``function(address)``, which calls the C function at `address`."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        emit_routine_call(builder, values[0], [])
        return context.get_dummy_value()

    define_intrinsic(function, lambda *argument_types: types.none, generate)


def define_swap(function: Callable[..., int]) -> None:
    """Register ``function(array, expected, new)``, an atomic compare-and-swap of ``array[0]``."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        pointer = context.make_array(signature.args[0])(context, builder, values[0]).data
        double, word = ir.DoubleType(), ir.IntType(64)
        bits = (builder.bitcast(builder.sitofp(value, double), word) for value in values[1:])
        old = builder.cmpxchg(builder.bitcast(pointer, word.as_pointer()), *bits, "seq_cst")
        return builder.fptosi(builder.bitcast(builder.extract_value(old, 0), double), word)

    define_intrinsic(function, lambda *argument_types: types.int64, generate)


def define_allocation(function: Callable[..., Any]) -> None:
    """Register ``function(*shape)``, which allocates a cache-line-aligned float array."""

    def infer_type(*length_types: Any) -> Any:
        return types.Array(types.float64, len(length_types), "C")

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        numba_type = signature.return_type
        array = emit_allocation(context, builder, numba_type, list(values))
        return impl_ret_new_ref(context, builder, numba_type, array._getvalue())

    define_intrinsic(function, infer_type, generate)
