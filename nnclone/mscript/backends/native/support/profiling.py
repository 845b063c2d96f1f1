"""The sampler of ``run --profile``. It needs no GIL, which compiled loops hold."""

from nnclone.jit.llvm.primitives import Pointer, native

from .libc import PyThread_acquire_lock_timed

SAMPLE_MICROSECONDS = 1000
IS_RUNNING, CURRENT_LINE, FIRST_COUNT = range(3)  # the words of the sampler's state


@native
def sample_lines(state: Pointer[int], lock: int) -> None:
    """Increment the sample count of the current line in `state` until the profiler stops.

    A timed wait for `lock` sets the sampling interval.
    """
    while state[IS_RUNNING]:
        PyThread_acquire_lock_timed(lock, SAMPLE_MICROSECONDS, 0)
        state[FIRST_COUNT + state[CURRENT_LINE]] += 1
