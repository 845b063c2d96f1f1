"""A thread pool that runs a large pass in chunks on all cores.

The chunks depend only on the amount of work and are combined in order, so a result never depends on
the thread count. Each chunk is short, so that Ctrl-C is handled promptly.
"""

import os
from collections.abc import Callable, Iterator
from functools import cache
from queue import SimpleQueue
from threading import Thread, current_thread, main_thread
from typing import Any

from nnclone.jit.decorators import JIT_ENABLED, get_thread_limit

# In multiply-adds. Waking a thread costs a tenth of the minimum; the maximum takes about 0.3 s.
MIN_CHUNK_WORK, MAX_CHUNK_WORK = 3e6, 3e9


def get_chunk_count(work: float) -> int:
    """Return the number of chunks for a pass of `work` multiply-adds."""
    for chunk_count, limit in ((1, 2), (2, 40), (4, 160)):
        if work < limit * MIN_CHUNK_WORK:
            return chunk_count
    return 8 * int(1 + work // (8 * MAX_CHUNK_WORK))


def get_chunk_slice(count: int, chunk: int, chunk_count: int) -> slice:
    """Return the slice of ``range(count)`` that belongs to chunk number `chunk`."""
    return slice(count * chunk // chunk_count, count * (chunk + 1) // chunk_count)


@cache
def get_thread_count() -> int:
    return min(get_thread_limit(), 8)


def _serve_queue(task_queue: SimpleQueue[Any]) -> None:
    while True:
        _run_task(*task_queue.get())


def _run_task(
    task: Callable[[int, int], Any], chunk: int, worker_index: int, reply: SimpleQueue[Any]
) -> None:
    try:
        reply.put((task(chunk, worker_index), None))
    except BaseException as error:
        reply.put((None, error))


@cache
def _get_task_queue(name: str, thread_count: int) -> SimpleQueue[Any]:
    """Start `thread_count` workers and return their task queue.

    Using futures instead would add 10% to the time of a small pass.
    """
    task_queue: SimpleQueue[Any] = SimpleQueue()
    for _ in range(thread_count):
        Thread(target=_serve_queue, args=[task_queue], name=name, daemon=True).start()
    return task_queue


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_get_task_queue.cache_clear)


def map_chunks[T](task: Callable[[int, int], T], chunk_count: int) -> Iterator[T]:
    """Yield ``task(chunk, worker_index)`` for each of `chunk_count` chunks, in order.

    Concurrent tasks receive distinct worker indices.
    """
    thread_count = get_thread_count()
    for first in range(0, chunk_count, thread_count):
        replies: list[SimpleQueue[Any]] = [
            SimpleQueue() for _ in range(1, min(thread_count, chunk_count - first))
        ]
        for worker_index, reply in enumerate(replies, 1):
            _get_task_queue("nnclone", thread_count - 1).put(
                (task, first + worker_index, worker_index, reply)
            )
        yield task(first, 0)
        for reply in replies:
            yield _receive_result(reply)


def can_reserve_core() -> bool:
    """Return whether a run may start a spin worker, which only the main thread may do."""
    return JIT_ENABLED and get_thread_count() > 1 and current_thread() is main_thread()


def start_on_reserved_core(task: Callable[[], None]) -> None:
    """Start `task` on a dedicated thread, so that it does not block `map_chunks` during a run."""
    _get_task_queue("nnclone spin worker", 1).put((lambda *_: task(), 0, 0, SimpleQueue()))


def run_interruptibly[T](work: float, task: Callable[[], T]) -> T:
    """Return ``task()``. If `work` is large, run it in a thread so that Ctrl-C is handled."""
    if work < MAX_CHUNK_WORK:
        return task()
    reply: SimpleQueue[Any] = SimpleQueue()
    Thread(target=_run_task, args=[lambda *_: task(), 0, 0, reply], daemon=True).start()
    return _receive_result(reply)


def _receive_result(reply: SimpleQueue[Any]) -> Any:
    result, error = reply.get()
    if error:
        raise error
    return result
