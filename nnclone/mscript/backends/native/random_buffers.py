"""Prefetches draws for compiled code, and returns the unused ones to the stream."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np

from nnclone.core.arrays import Array
from nnclone.data.random import generators, streams
from nnclone.jit.llvm.primitives import WORD_SIZE

from . import costs
from .machine import ContextMemory
from .support.layout import POLAR, PREFETCHED, REFILL_NORMALS, UNDECIDED, ZIGGURAT

MIN_BLOCK_SIZE, MAX_BLOCK_SIZE = 64, 2**15


class _Prefetcher:
    """The prefetcher that fills one `layout.RandomBuffer` from a generator."""

    def __init__(self, buffer: Any, role: str) -> None:
        self._buffer, self._role = buffer, role
        self._snapshots: list[tuple[int, Array]] = []  # positions, with the generator's state
        self._block: Any = None
        self._block_size = MIN_BLOCK_SIZE
        self._final_state: Array | None = None

    def _draw(self, generator: generators.Generator, count: int) -> Any:
        if self._role == "normals":
            return generator.normal(count)
        if not isinstance(generator, generators.Twister):
            return generator.uniform(count)
        words = generator.draw_words(2 * count)
        return words[::2] | words[1::2] << np.uint64(32)

    def _take_snapshot(self, generator: generators.Generator) -> None:
        self._snapshots.append((self._buffer.limit, generator.state))
        while len(self._snapshots) > 1 and self._snapshots[1][0] <= self._buffer.checkpoint:
            del self._snapshots[0]

    def refill(self, stream: streams.Stream) -> None:
        buffer, generator = self._buffer, getattr(stream, self._role)
        self._take_snapshot(generator)
        self._block = np.ascontiguousarray(self._draw(generator, self._block_size))
        self._final_state = generator.state
        buffer.has_words = self._block.dtype.kind != "f"
        buffer.data = self._block.ctypes.data - WORD_SIZE * buffer.limit
        buffer.limit += self._block_size
        self._block_size = min(4 * self._block_size, MAX_BLOCK_SIZE)

    def seek(self, stream: streams.Stream, position: int) -> None:
        """Move the generator of `stream` to `position`, and discard the draws after it."""
        buffer, generator = self._buffer, getattr(stream, self._role)
        self._snapshots = [x for x in self._snapshots if x[0] <= position]
        # If another thread has drawn since, rewinding would repeat its numbers.
        if position != buffer.limit and (
            self._final_state is None or np.array_equal(generator.state, self._final_state)
        ):
            start, generator.state = self._snapshots[-1]
            self._draw(generator, position - start)
        buffer.position = buffer.limit = position
        self._block_size, self._final_state = MIN_BLOCK_SIZE, None

    def reserve_position(self, stream: streams.Stream) -> None:
        """Reserve one buffer position for Python's draws from `stream` within a statement."""
        self.seek(stream, self._buffer.position)
        self._take_snapshot(getattr(stream, self._role))
        self._buffer.position = self._buffer.limit = self._buffer.limit + 1


class RandomBuffers:
    def __init__(self, context: ContextMemory) -> None:
        self._context = context
        self.cost = 0.0
        self._stream: streams.Stream | None = None  # while it is ahead of the checkpoint
        self._uniforms = _Prefetcher(context.uniforms, "uniforms")
        self._normals = _Prefetcher(context.normals, "normals")

    def refill(self, request: int) -> None:
        stream, fields = streams.get_stream(), self._context.fields
        self._stream = stream
        if stream.normals is not stream.uniforms:
            fields.normal_method = PREFETCHED
        elif isinstance(stream.normals, generators.Twister):
            fields.normal_method = ZIGGURAT
            fields.layer_edges = generators.compute_layer_edges().ctypes.data
        else:
            fields.normal_method = POLAR
        with stream.lock:
            if request != REFILL_NORMALS:
                self._uniforms.refill(stream)
            elif fields.normal_method == PREFETCHED:
                self._normals.refill(stream)

    def reserve_position(self) -> None:
        """Reserve a position for a builtin's random draws, so that they can be undone."""
        stream = self._stream = streams.get_stream()
        with stream.lock:
            self._uniforms.reserve_position(stream)
            if stream.normals is not stream.uniforms:
                self._normals.reserve_position(stream)

    def rewind_stream(self) -> None:
        """Restore the stream to its state at the start of the current statement."""
        context, stream, self._stream = self._context, self._stream, None
        context.fields.normal_method = UNDECIDED  # Python may install another generator
        if stream:
            self.cost += costs.RETURN_DRAWS
            with stream.lock:
                self._uniforms.seek(stream, context.uniforms.checkpoint)
                self._normals.seek(stream, context.normals.checkpoint)

    def release_stream(self, keeps_draws: bool = False) -> AbstractContextManager[None]:
        """Return a context manager in which Python code may use the random stream.

        The draws of the current statement are undone first, unless `keeps_draws`.
        """
        buffers = self._context.uniforms, self._context.normals
        for buffer in buffers if keeps_draws else ():
            buffer.checkpoint = buffer.position
        if any(buffer.position != buffer.checkpoint for buffer in buffers):
            self.rewind_stream()
        return streams.defer_return_of_draws(self.rewind_stream) if self._stream else nullcontext()
