"""Random numbers from prefetched draws; see `nnclone.data.random.generators`."""

from typing import cast

from nnclone.data.random.generators import TAIL_START
from nnclone.jit.llvm.primitives import Pointer, apply_intrinsic, native

from .layout import (
    DOUBLE,
    POLAR,
    PREFETCHED,
    REFILL_NORMALS,
    REFILL_UNIFORMS,
    UNDECIDED,
    Context,
    RandomBuffer,
    Value,
)
from .libc import exp, log
from .memory import create_value, fail, request_python

LAYER_COUNT = 256
MAX_CHOICE_TOTAL = 1000  # above it, Python may search for a gap rather than walk to it


@native
def take_draw(context: Context, buffer: RandomBuffer, request: int) -> Pointer[float]:
    if buffer.position == buffer.limit and request_python(context, request, 0) < 0:
        return context.empty.data
    buffer.position += 1
    return buffer.data + (buffer.position - 1)


@native
def draw_uniform(context: Context) -> float:
    draw = take_draw(context, context.uniforms, REFILL_UNIFORMS)
    if not context.uniforms.has_words:
        return draw[0]
    words = cast(Pointer[int], draw)[0]
    return (((words & 0xFFFFFFFF) >> 5 << 26) + (words >> 38)) * 2.0**-53


@native
def draw_ziggurat(context: Context) -> float:
    edges = context.layer_edges
    while not context.has_exception:
        words = cast(Pointer[int], take_draw(context, context.uniforms, REFILL_UNIFORMS))[0]
        layer = (words >> 56) + 1
        point = ((words & 0xFFFFFFFF) >> 3 << 24) + (words >> 32 & 0xFFFFFF)
        z = (point * 2.0**-52 - 1) * edges[layer]
        if abs(z) <= edges[layer - 1]:
            return z
        if layer == LAYER_COUNT:
            tail_offset = -log(draw_uniform(context)) / TAIL_START
            while (
                -2 * log(draw_uniform(context)) <= tail_offset * tail_offset
                and not context.has_exception
            ):
                tail_offset = -log(draw_uniform(context)) / TAIL_START
            return apply_intrinsic("copysign", TAIL_START + tail_offset, z)
        low = exp(-0.5 * edges[layer] * edges[layer])
        high = exp(-0.5 * edges[layer - 1] * edges[layer - 1])
        if low + draw_uniform(context) * (high - low) < exp(-0.5 * z * z):
            return z
    return 0.0


@native
def draw_normal(context: Context) -> float:
    if context.normal_method == UNDECIDED:
        request_python(context, REFILL_NORMALS, 0)
    if context.normal_method == PREFETCHED:
        return take_draw(context, context.normals, REFILL_NORMALS)[0]
    while context.normal_method == POLAR and not context.has_exception:
        a = 2 * draw_uniform(context) - 1
        b = 2 * draw_uniform(context) - 1
        t = a * a + b * b
        if t <= 1:
            return a * apply_intrinsic("sqrt", -2 * log(t) / t)
    return draw_ziggurat(context)


@native
def fill_random(context: Context, value: Value, is_normal: bool) -> Value:
    for k in range(value.count):
        value.data[k] = draw_normal(context) if is_normal else draw_uniform(context)
    return value


@native
def choose_indices(context: Context, total: int, count: int) -> Value:
    """Return ``randperm(total, count)``; see `nnclone.data.random.functions.randperm`."""
    if not 0 < count < total <= MAX_CHOICE_TOTAL:
        return fail(context)
    result, chosen = create_value(context, DOUBLE, 1, count, 1), 0
    context.poll_budget -= total
    for i in range(result.count):
        level, remaining = 1 - draw_uniform(context), total - chosen
        skip_count, skippable_count = 0, remaining - (count - i)
        probability = float(skippable_count) / remaining
        while probability > level:
            skip_count += 1
            probability *= float(skippable_count - skip_count) / (remaining - skip_count)
        chosen += 1 + skip_count
        j = int(draw_uniform(context) * (i + 1))
        result.data[i] = result.data[j]
        result.data[j] = chosen
    return result
