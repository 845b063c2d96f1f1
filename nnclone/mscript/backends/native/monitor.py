"""Monitors a loop in Python, and switches to compiled code if the estimated saving is positive.

The loop takes its values in chunks, so an iteration in Python costs nothing extra.
"""

import itertools
import math
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from ...analysis import ir
from ...boxed.array import Array, box_value
from ...boxed.boxes import unbox_value
from ...boxed.ranges import span
from ...semantics.operators import count_range_elements
from ...semantics.values import Handle, MatlabObject, get_shape
from . import costs
from .state import LoopRecord

if TYPE_CHECKING:
    from .hints import Definition
    from .runner import LoopRunner

MAX_CHUNK_SIZE, EARLY_END_CHUNK_SIZE = 4096, 4
NESTED_COST_FACTOR = 4  # an inner loop waits longer, since its parent may be compiled with it
UNKNOWN_REMAINDER = 4  # a loop that may end early is expected to run this multiple of its past


class LoopMonitor(LoopRecord):
    runner: LoopRunner | None = None
    has_run = False
    _chunk_size = 1

    @cached_property
    def _body_overhead(self) -> float:
        test = [self.loop.test] if isinstance(self.loop, ir.While) else []
        return costs.estimate_overhead([*test, *self.loop.body])

    @cached_property
    def _may_end_early(self) -> bool:
        return isinstance(self.loop, ir.While) or any(
            isinstance(x, ir.Break | ir.Return) for x in ir.walk(self.loop)
        )

    def _should_compile(self, index: int, count: float, overhead: float) -> bool:
        """Return whether switching to compiled code is estimated to save time.

        `overhead` is Python's overhead for the first `index` of `count` iterations.
        """
        if self.state.mode == "always":
            return index >= self.state.forced_start
        if not self.iteration_overhead:
            return False
        remaining = (count - index) * self.iteration_overhead
        if self.runner and self.runner.is_ready:
            return (overhead if self._may_end_early else remaining) > self.runner.entry_cost
        cost = self.compile_cost + (0 if self.state.has_compiled else costs.LOAD_COMPILER)
        if self.is_nested:
            cost *= NESTED_COST_FACTOR
        if self._may_end_early:
            remaining = min(remaining, UNKNOWN_REMAINDER * self.total_overhead)
        # A few iterations come first, so that the types of the variables are stable.
        return self.total_overhead > 2 * cost or (remaining > cost < 200 * self.total_overhead)

    def _iterate_chunks(
        self, iterator: Iterator[Any], values: Any, index: int, count: float
    ) -> Iterator[Iterable[Any]]:
        state, overhead, may_enter = self.state, 0.0, True
        size = EARLY_END_CHUNK_SIZE if self._may_end_early and self.has_run else self._chunk_size
        self.has_run = True
        while index < count and not self.reason:
            if may_enter and self._should_compile(index, count, overhead):
                if not self.runner:
                    from .runner import LoopRunner  # it loads LLVM

                    self.runner = LoopRunner(self)
                next_index = self.runner.run(sys._getframe(1), values, index)
                if next_index is None:
                    return
                deque(itertools.islice(iterator, next_index - index), maxlen=0)
                index, may_enter = next_index, next_index > index
                continue
            step_count = 1 if state.mode == "always" else int(min(size, count - index))
            start = state.overhead
            try:
                yield itertools.islice(iterator, step_count)
            finally:  # also after ``break``
                state.overhead += step_count * self._body_overhead
                self.total_overhead += state.overhead - start
            self.iteration_overhead = (state.overhead - start) / step_count
            index, overhead, may_enter = index + step_count, overhead + state.overhead - start, True
            if step_count == size:
                size = self._chunk_size = min(2 * size, MAX_CHUNK_SIZE)
        if self.reason:
            yield iterator

    def iterate(self, values: Any, start: int = 0) -> Iterable[Any]:
        """Return the values of the loop from the zero-based index `start`.

        `values` is the three limits of a range, an array, or None for a ``while`` loop.
        """
        iterable: Iterable[Any]
        if isinstance(self.loop, ir.While):
            iterable, count = itertools.repeat(None), math.inf
        elif isinstance(self.loop.values, ir.Range):
            iterable, count = span(*values), count_range_elements(*values)
        else:
            shape = get_shape(values)
            iterable, count = box_value(values), math.prod(shape[1:]) if shape[0] else 0
        iterator = itertools.islice(iterable, start, None) if start else iter(iterable)
        if self.reason:
            return iterator
        return itertools.chain.from_iterable(self._iterate_chunks(iterator, values, start, count))


class Hooks:
    """The entry points of instrumented code.

    A function that outlives its session runs unmonitored.
    """

    def __init__(self) -> None:
        self._objects: WeakValueDictionary[int, Any] = WeakValueDictionary()
        self._keys = itertools.count()

    def register(self, item: LoopMonitor | Definition) -> int:
        key = next(self._keys)
        self._objects[key] = item
        return key

    def iterate_range(self, key: int, *limits: Any) -> Iterable[Any]:
        values = list(map(unbox_value, limits))
        first, step, last = values if len(values) == 3 else (values[0], 1.0, values[1])
        monitor = self._objects.get(key)
        are_doubles = type(first) is type(step) is type(last) is float
        if monitor and are_doubles and math.isfinite(first + step) and not math.isnan(last):
            return monitor.iterate((first, step, last))
        return span(*limits)

    def iterate_columns(self, key: int, array: Array) -> Iterable[Any]:
        monitor = self._objects.get(key)
        if not monitor or not isinstance(array, Array) or isinstance(array._value, MatlabObject):
            return array
        return monitor.iterate(array._value)

    def iterate_while(self, key: int) -> Iterable[None]:
        monitor = self._objects.get(key)
        return monitor.iterate(None) if monitor else itertools.repeat(None)

    def has_returned(self, key: int) -> bool:
        """Return whether the loop with `key` has just ended by ``return`` in compiled code."""
        if (monitor := self._objects.get(key)) and monitor.has_returned:
            monitor.has_returned = False
            return True
        return False

    def define_handle(self, key: int, box: Array) -> Array:
        """Attach the `Definition` with `key` to the function handle in `box`."""
        handle = box._value
        if isinstance(handle, Handle) and not handle.definition:
            handle.definition = self._objects.get(key)
        return box


hooks = Hooks()
