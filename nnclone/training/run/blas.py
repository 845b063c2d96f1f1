"""The selection of BLAS for a training run. BLAS loads slowly and must be limited to one thread."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from nnclone.engine.graph import has_wide_link
from nnclone.jit.lapack import MIN_GEMM_SIZE, limit_blas_threads

from ..algorithm import Algorithm
from ..setup import TrainingSetup

MAX_SINGLE_THREAD_WEIGHT_COUNT = 32  # BLAS would not use several threads for such matrices
MIN_GEMM_CURVATURE_SIZE = 200  # weights; about the fewest for a tile of J'J with MIN_GEMM_SIZE


def configure_blas(
    setup: TrainingSetup, algorithm: Algorithm, is_compiled: bool
) -> AbstractContextManager[None]:
    """Return the context in which to run `algorithm`. It may replace ``setup.problem``."""
    weight_count = len(setup.net.weights)
    if algorithm.curvature:  # a Python run also multiplies matrices in NumPy
        limit = MIN_GEMM_CURVATURE_SIZE if is_compiled else MAX_SINGLE_THREAD_WEIGHT_COUNT
        uses_blas = weight_count > limit
    elif algorithm.kernel is None:  # a learning rule has no `problem`, and may have no targets
        uses_blas = False
    else:
        uses_blas = weight_count >= MIN_GEMM_SIZE**2 and has_wide_link(*setup.problem.graph[:2])
    return _enable_gemm(setup) if uses_blas else nullcontext()


@contextmanager
def _enable_gemm(setup: TrainingSetup) -> Iterator[None]:
    with limit_blas_threads() as address:
        graph = setup.problem.graph._replace(gemm_address=address)
        setup.problem = setup.problem._replace(graph=graph)
        yield
