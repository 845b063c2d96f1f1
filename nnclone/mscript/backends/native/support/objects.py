"""Locates the properties of objects. The caller has checked the kind and the class."""

from nnclone.jit.llvm.primitives import Pointer, native

from .containers import fail_slot
from .indexing import find_field
from .layout import LOAD_PROPERTY, MAX_SAVED_VARIABLES, Context, Value
from .memory import (
    assign_value,
    copy_value,
    get_integers,
    get_items,
    is_unique,
    request_python,
    save_variable,
)


@native
def locate_handle_property(context: Context, instance: Value, name_code: int) -> Pointer[Value]:
    """Return the slot of the property `name_code` of the handle object `instance`.

    Python loads the property at its first use.
    """
    codes = get_integers(instance) + instance.columns
    for k in range(instance.columns):
        if codes[k] == name_code:
            slot = get_items(instance) + k
            if not slot[0] and not context.has_failed:
                context.operands[0] = instance
                request_python(context, LOAD_PROPERTY, k)
            if slot[0]:
                return slot
    return fail_slot(context)


@native
def save_property(context: Context, slot: Pointer[Value]) -> None:
    """Save `slot` with `save_variable`, or fail if the undo log is full."""
    if context.has_failed or context.undo_count >= 2 * MAX_SAVED_VARIABLES:
        fail_slot(context)
    else:
        save_variable(context, slot)


@native
def locate_value_property(context: Context, slot: Pointer[Value], name_code: int) -> Pointer[Value]:
    """Return the slot of the property `name_code` of the value object in `slot`.

    A shared object is copied first.
    """
    instance = slot[0]
    if not is_unique(instance):
        copy = copy_value(context, instance, 1, instance.count, 1)
        if not context.has_failed:
            copy.tag = instance.tag
        assign_value(context, slot, copy)
    property_slot = find_field(slot[0], name_code)
    if context.has_failed or not property_slot:
        return fail_slot(context)
    slot[0].depth = max(slot[0].depth, context.stored_depth)
    return property_slot
