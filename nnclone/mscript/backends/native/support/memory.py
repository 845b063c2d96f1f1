"""Allocation, reference counting and requests to Python."""

from typing import cast

from nnclone.jit.llvm.primitives import LANE_COUNT, WORD_SIZE, Pointer, native, store_vector

from ....semantics.values import MAX_ELEMENTS
from .layout import (
    ABANDONED,
    CALL_BUILTIN,
    CELL,
    DOUBLE,
    ELEMENTS_PER_STATEMENT,
    EXECUTE_STATEMENT,
    LOGICAL,
    MAX_TEMPORARIES,
    POLL,
    POLL_INTERVAL,
    POOLED_CLASS_COUNT,
    RECORD,
    UNSET,
    Context,
    Value,
)
from .libc import Py_DecRef, Py_IncRef, PyObject_CallNoArgs, free, malloc, memmove

ALIGNMENT = LANE_COUNT * WORD_SIZE
HEADER_SIZE = len(Value.__annotations__) * WORD_SIZE


@native
def fail(context: Context) -> Value:
    """Mark the statement as failed, and return an empty value that is safe for any function."""
    context.has_failed = 1
    return context.empty


@native
def request_python(context: Context, request: int, argument: int) -> int:
    """Send `request` and `argument` to Python, and return the reply.

    If Python raises an exception, return -1; the exception stays set until compiled code returns.
    """
    if not context.has_exception:
        context.request, context.argument = request, argument
        result = PyObject_CallNoArgs(context.handler)
        if result:
            Py_DecRef(result)
            return context.reply
    context.has_exception = context.has_failed = 1
    return -1


@native
def poll_python(context: Context) -> bool:
    """Let Python handle signals and switch threads; return whether to continue."""
    context.poll_budget = POLL_INTERVAL
    request_python(context, POLL, 0)
    return not context.has_exception


@native
def get_items(value: Value) -> Pointer[Value]:
    return cast(Pointer[Value], value.data)


@native
def get_integers(value: Value) -> Pointer[int]:
    return cast(Pointer[int], value.data)


@native
def is_unique(value: Value) -> bool:
    return value.references + value.owner == 1


@native
def set_shape(value: Value, kind: int, rows: int, columns: int, pages: int) -> None:
    value.kind, value.rows, value.columns, value.pages = kind, rows, columns, pages
    value.count, value.stride = rows * columns * pages, rows
    value.linear_limit = value.count if kind == DOUBLE else 0


@native
def allocate_value(context: Context, word_count: int) -> Value:
    """Allocate a value of `word_count` words without a shape, or return null on failure.

    The caller owns the reference.
    """
    size_class = 3
    while 1 << size_class < word_count:
        size_class += 1
    context.poll_budget -= word_count // ELEMENTS_PER_STATEMENT
    if size_class < POOLED_CLASS_COUNT and context.free_lists[size_class]:
        value = context.free_lists[size_class]
        context.free_lists[size_class] = value.next
    else:
        value = cast(Value, malloc(HEADER_SIZE + 2 * ALIGNMENT + (WORD_SIZE << size_class)))
        if not value:
            return value
        value.size_class = size_class
    value.references, value.owner, value.depth = 1, 0, 0
    value.data = cast(Pointer[float], (cast(int, value) + HEADER_SIZE + ALIGNMENT - 1) & -ALIGNMENT)
    store_vector(value.data + word_count, 0.0)  # stale bits could be slow subnormal numbers
    return value


@native
def dispose_value(context: Context, value: Value) -> None:
    if value.kind >= CELL:
        for k in range(value.count):
            release(context, get_items(value)[k])
    if value.owner:
        Py_DecRef(value.owner)
    if context and value.size_class < POOLED_CLASS_COUNT:
        value.next = context.free_lists[value.size_class]
        context.free_lists[value.size_class] = value
    else:
        free(cast(Pointer[float], value))


@native
def release(context: Context, value: Value) -> None:
    """Release a reference to `value`.

    `context` may be null, so that a value can outlive its activation.
    """
    value.references -= 1
    if not value.references:
        dispose_value(context, value)


@native
def empty_pool(context: Context) -> None:
    for size_class in range(POOLED_CLASS_COUNT):
        while context.free_lists[size_class]:
            value = context.free_lists[size_class]
            context.free_lists[size_class] = value.next
            free(cast(Pointer[float], value))


@native
def push_temporary(context: Context, value: Value) -> Value:
    """Transfer the caller's reference to `value` to the current statement's temporaries."""
    if context.temporary_count == MAX_TEMPORARIES:
        release(context, value)
        return fail(context)
    context.temporaries[context.temporary_count] = value
    context.temporary_count += 1
    return value


@native
def hold(context: Context, value: Value) -> Value:
    """Keep `value` alive and unchanged until the statement ends."""
    value.references += 1
    return push_temporary(context, value)


@native
def pop_temporaries(context: Context, remaining_count: int) -> None:
    for k in range(remaining_count, context.temporary_count):
        release(context, context.temporaries[k])
    context.temporary_count = remaining_count


@native
def release_temporaries(context: Context) -> None:
    pop_temporaries(context, context.temporary_base)


@native
def save_variable(context: Context, slot: Pointer[Value]) -> None:
    """Save the value in `slot` in the undo log, so that a failed statement can restore it."""
    for k in range(0, context.undo_count, 2):
        if context.undo_log[k] == cast(int, slot):
            return
    slot[0].references += 1
    context.undo_log[context.undo_count] = cast(int, slot)
    context.undo_log[context.undo_count + 1] = cast(int, slot[0])
    context.undo_count += 2


@native
def clear_undo_log(context: Context, restores: bool) -> None:
    for k in range(0, context.undo_count, 2):
        slot = cast(Pointer[Value], context.undo_log[k])
        value = cast(Value, context.undo_log[k + 1])
        if restores:
            slot[0], value = value, slot[0]
        release(context, value)
    context.undo_count = 0


@native
def finish_statement(context: Context) -> None:
    """Commit a statement of the loop (not of a called function), including its random draws."""
    release_temporaries(context)
    clear_undo_log(context, False)
    context.uniforms.checkpoint = context.uniforms.position
    context.normals.checkpoint = context.normals.position


@native
def clear_failure(context: Context) -> None:
    release_temporaries(context)
    context.has_failed = context.has_exception


@native
def recover(context: Context) -> None:
    """Roll back a statement of the loop (not of a called function), except its random draws."""
    clear_undo_log(context, True)
    clear_failure(context)


@native
def execute_in_python(context: Context, site_index: int) -> int:
    """Roll back the statement `site_index`, execute it in Python, and return its outcome."""
    recover(context)
    outcome = request_python(context, EXECUTE_STATEMENT, site_index)
    return outcome if outcome >= 0 else ABANDONED


@native
def call_builtin(context: Context, site_index: int) -> None:
    """Call the Python builtin of `site_index`, whose results replace the operands."""
    if not context.has_failed and request_python(context, CALL_BUILTIN, site_index):
        fail(context)


@native
def is_valid_shape(rows: int, columns: int, pages: int) -> bool:
    return float(max(rows, 1)) * max(columns, 1) * max(pages, 1) <= MAX_ELEMENTS


@native
def create_value(context: Context, kind: int, rows: int, columns: int, pages: int) -> Value:
    """Return a temporary value of `kind`, with uninitialized numbers or empty items.

    After a failure, the returned value has no elements.
    """
    count = rows * columns * pages
    if context.has_failed or (
        (rows | columns | pages) >> 10 and not is_valid_shape(rows, columns, pages)
    ):
        return fail(context)
    value = allocate_value(context, 2 * count if kind >= RECORD else count)
    if not value:
        return fail(context)
    set_shape(value, kind, rows, columns, pages)
    if kind >= CELL:
        for k in range(count):
            get_items(value)[k] = context.empty  # immortal, so it needs no counting
    return push_temporary(context, value)


@native
def create_like(context: Context, kind: int, model: Value) -> Value:
    return create_value(context, kind, model.rows, model.columns, model.pages)


@native
def box_number(context: Context, kind: int, number: float) -> Value:
    value = create_value(context, kind, 1, 1, 1)
    if value.count:
        value.data[0] = number
    return value


@native
def copy_words(target: Pointer[float], source: Pointer[float], count: int) -> None:
    if count == 1:
        target[0] = source[0]
    else:
        memmove(target, source, count * WORD_SIZE)


@native
def import_block(
    context: Context,
    kind: int,
    rows: int,
    columns: int,
    pages: int,
    owner: int,
    source: Pointer[float],
    is_borrowed: int,
) -> Value:
    """Create a value of `kind` from the words at `source`, for import from Python.

    The words are copied unless `is_borrowed`. Return an owned reference, or null on failure.
    """
    word_count = 0 if is_borrowed else rows * columns * pages * (1 + int(kind >= RECORD))
    value = allocate_value(context, word_count)
    if value:
        set_shape(value, kind, rows, columns, pages)
        if is_borrowed:
            value.data = source
        elif word_count:
            copy_words(value.data, source, word_count)
        if owner:
            Py_IncRef(owner)
            value.owner = owner
    return value


@native
def compact(value: Value) -> Value:
    """Make `value` contiguous in place, by removing the padding between its columns."""
    if value.stride != value.rows:
        for j in range(1, value.columns * value.pages):
            copy_words(value.data + j * value.rows, value.data + j * value.stride, value.rows)
        set_shape(value, value.kind, value.rows, value.columns, value.pages)
    return value


@native
def require_numbers(context: Context, value: Value) -> Value:
    """Return `value` in contiguous storage, or fail unless it is double or logical."""
    if value.linear_limit:
        return value
    return compact(value) if value.kind <= LOGICAL else fail(context)


@native
def require_array(context: Context, value: Value) -> Value:
    """Fail unless the shape and the elements of `value` are known."""
    return fail(context) if LOGICAL + 1 < value.kind < CELL or value.kind >= RECORD else value


@native
def retain_items(context: Context, target: Value, source: Value) -> Value:
    """Add a reference to each item that was copied from `source` to `target` as a raw word."""
    if target.kind >= CELL:
        target.depth = max(target.depth, source.depth)
        for k in range(target.count):
            get_items(target)[k].references += 1
        if target.kind != CELL and not target.count:
            return fail(context)  # an empty struct would lose its field names
    return target


@native
def copy_value(context: Context, value: Value, rows: int, columns: int, pages: int) -> Value:
    """Return a temporary copy of `value`, reshaped to `rows` x `columns` x `pages`."""
    result = create_value(context, value.kind, rows, columns, pages)
    if context.has_failed:
        return result
    word_count = 2 * result.count if value.kind >= RECORD else result.count
    copy_words(result.data, compact(value).data, word_count)
    return retain_items(context, result, value)


@native
def assign_value(context: Context, slot: Pointer[Value], value: Value) -> None:
    if not context.has_failed:
        previous = slot[0]
        value.references += 1
        slot[0] = value
        release(context, previous)


@native
def assign_number(context: Context, slot: Pointer[Value], kind: int, number: float) -> None:
    value = slot[0]
    if value.kind == kind and value.count == 1 and is_unique(value) and not context.has_failed:
        value.data[0] = number
    else:
        assign_value(context, slot, box_number(context, kind, number))


@native
def release_slots(context: Context, slots: Pointer[Value], count: int) -> None:
    for k in range(count):
        if slots[k].kind != UNSET:
            release(context, slots[k])
