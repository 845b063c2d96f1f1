"""SciPy's BLAS and LAPACK, called by address and without the global interpreter lock."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from importlib import import_module
from typing import Any

import numpy as np

NOT_TRANSPOSED, TRANSPOSED, LOWER = ord("N"), ord("T"), ord("L")
MIN_GEMM_SIZE = 100  # rows and columns of a matrix, below which register tiles are faster


class _FortranRoutine:
    """A Fortran routine, loaded at its first use. It reads a C-ordered matrix as its transpose."""

    def __init__(self, library: str, name: str) -> None:
        self.module, self.name = f"scipy.linalg.cython_{library}", name

    @cached_property
    def address(self) -> int:
        from numba import extending

        return extending.get_cython_function_address(self.module, self.name)

    def __call__(self, *arguments: Any) -> None:
        arrays = [np.asarray(argument) for argument in arguments]
        function = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * len(arrays))(self.address)
        function(*(array.ctypes.data for array in arrays))


dgemm = _FortranRoutine("blas", "dgemm")
dpotrf = _FortranRoutine("lapack", "dpotrf")
dtrsv = _FortranRoutine("blas", "dtrsv")
dtrtri = _FortranRoutine("lapack", "dtrtri")


@cache
def _get_blas_libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    import_module(dgemm.module)  # loads SciPy's library, so that threadpoolctl finds it
    return ThreadpoolController().select(user_api="blas").lib_controllers


def _set_thread_counts(counts: list[int]) -> None:
    from threadpoolctl import OpenBLASController

    for library, count in zip(_get_blas_libraries(), counts, strict=True):
        library.set_num_threads(count)
    OpenBLASController.clear_controlling_thread()  # the last run may end on another thread


_lock = threading.Lock()
_saved_thread_counts: list[list[int]] = []  # for each active run, the thread counts to restore


@contextmanager
def limit_blas_threads() -> Iterator[int]:
    """Limit BLAS to one thread inside the `with` block; yield the address of dgemm.

    Its idle threads would spin on the cores that the engine's threads need, and its rounding would
    depend on the thread count.
    """
    with _lock:
        _saved_thread_counts.append(
            _saved_thread_counts[0]
            if _saved_thread_counts
            else [library.num_threads for library in _get_blas_libraries()]
        )
        _set_thread_counts([1] * len(_get_blas_libraries()))
    try:
        yield dgemm.address
    finally:
        with _lock:
            counts = _saved_thread_counts.pop()
            if not _saved_thread_counts:
                _set_thread_counts(counts)
