"""Locates the cell item or struct field that an assignment replaces, copying shared containers."""

from nnclone.jit.llvm.primitives import Pointer, native

from ....semantics.values import MAX_ELEMENTS
from .assignment import create_record, resize, resize_linear
from .indexing import find_field
from .layout import (
    CELL,
    DOUBLE,
    MAX_DEPTH,
    STRUCT,
    UNSET,
    Context,
    Value,
)
from .memory import (
    assign_value,
    copy_value,
    copy_words,
    create_value,
    fail,
    get_integers,
    get_items,
    is_unique,
    retain_items,
)


@native
def is_blank(value: Value) -> bool:
    """Return whether `value` is unset or ``[]``, which an assignment may turn into a container."""
    return value.kind == UNSET or (
        value.kind == DOUBLE and not (value.rows | value.columns) and value.pages == 1
    )


@native
def begin_nested_store(context: Context, new: Value, step_count: int) -> None:
    context.stored_depth = new.depth + 2 * step_count
    if context.stored_depth > MAX_DEPTH:
        fail(context)


@native
def fail_slot(context: Context) -> Pointer[Value]:
    """Mark the statement as failed, and return a dummy slot that is safe to read."""
    context.operands[0] = fail(context)
    return context.operands


@native
def locate_item(
    context: Context, slot: Pointer[Value], kind: int, row: int, column: int, may_create: bool
) -> Pointer[Value]:
    """Return the slot of the item at `row` and `column` of the CELL or STRUCT in `slot`.

    If `column` is -1, `row` is a linear index.
    """
    old = model = slot[0]
    if old.kind != kind:
        if not (may_create and kind == CELL and is_blank(old)):
            return fail_slot(context)
        model = create_value(context, CELL, 0, 0, 1)
    is_inside = row < old.count if column < 0 else row < old.rows and column < old.columns
    if (
        not 0 <= row < MAX_ELEMENTS
        or column >= MAX_ELEMENTS
        or old.pages != 1
        or not (is_inside or may_create)
    ):
        return fail_slot(context)
    if is_inside and is_unique(old):
        target = old
    elif column < 0:
        target = resize_linear(context, slot, model, row + 1)
    else:
        rows, columns = max(old.rows, row + 1), max(old.columns, column + 1)
        target = resize(context, slot, model, rows, columns, 1)
    if context.has_failed:
        return fail_slot(context)
    target.depth = max(target.depth, context.stored_depth)
    return get_items(target) + (max(column, 0) * target.rows + row)


@native
def add_field(context: Context, slot: Pointer[Value], name_code: int) -> None:
    old = slot[0]
    record = create_record(context, old, old.count + 1)
    if record.count:
        copy_words(record.data, old.data, old.count)
        get_integers(record)[2 * record.count - 1] = name_code
        assign_value(context, slot, retain_items(context, record, old))
        record.references, context.temporary_count = 1, context.temporary_count - 1  # a move


@native
def locate_element_field(
    context: Context, slot: Pointer[Value], row: int, column: int, name_code: int, may_create: bool
) -> Pointer[Value]:
    """Return the slot of ``s(i).name``; `row` and `column` are as for `locate_item`."""
    if may_create and is_blank(slot[0]) and row == 0 and column <= 0:
        struct = create_value(context, STRUCT, 1, 1, 1)
        if struct.count:
            assign_value(context, get_items(struct), create_record(context, context.empty, 0))
        assign_value(context, slot, struct)
    if slot[0].kind != STRUCT:
        return fail_slot(context)
    is_new = not find_field(get_items(slot[0])[0], name_code)
    if is_new and not may_create:
        return fail_slot(context)
    record_slot = locate_item(context, slot, STRUCT, row, column, may_create)
    if context.has_failed:
        return record_slot
    for k in range(slot[0].count if is_new else 0):
        add_field(context, get_items(slot[0]) + k, name_code)
    record = record_slot[0]
    if not is_unique(record):
        assign_value(context, record_slot, copy_value(context, record, 1, record.count, 1))
    if context.has_failed:
        return fail_slot(context)
    record_slot[0].depth = max(record_slot[0].depth, context.stored_depth)
    return find_field(record_slot[0], name_code)


@native
def locate_field(
    context: Context, slot: Pointer[Value], name_code: int, may_create: bool
) -> Pointer[Value]:
    if slot[0].count > 1:
        return fail_slot(context)
    return locate_element_field(context, slot, 0, -1, name_code, may_create)
