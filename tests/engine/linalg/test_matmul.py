"""Tests of matrix products against NumPy, for every remainder size, instruction set and BLAS."""

import os
import platform
import subprocess
import sys
from itertools import product

import numpy as np
import pytest

from nnclone.engine.linalg.matmul import add_outer, add_product
from nnclone.jit import matmul_lowering, target
from nnclone.jit.decorators import Kernel, kernel
from nnclone.jit.lapack import MIN_GEMM_SIZE, limit_blas_threads


@kernel
def compute_both_products(y, w, g, x, count, size, width, gemm_address, overwrite, is_transposed):
    add_outer(y, (1, count), g, (3, count), x, (2, size), width, gemm_address)
    layout = (3, size, 1) if is_transposed else (3, 1, count)
    add_product(y, (1, count), w, layout, x, (2, size), width, gemm_address, overwrite)


def assert_products_match_numpy(compute, counts, sizes, widths, gemm_address=0):
    random = np.random.default_rng(0)
    for count, size, width, *flags in product(counts, sizes, widths, *[(False, True)] * 2):
        y, x = random.normal(size=(2, max(count, size) + 3, 56))
        w, g = random.normal(size=(2, count * size + 5))
        expected_y, expected_g = y.copy(), g.copy()
        arguments = x, count, size, width, gemm_address, *flags
        compute(y, w, g, *arguments)
        compute.python(expected_y, w, expected_g, *arguments)
        assert max(abs(y - expected_y).max(), abs(g - expected_g).max()) < 1e-12, arguments[1:]


@pytest.mark.parametrize(
    "registers", [("AVX-512", 8), ("AVX2", 4), ("NEON", 2), ("SSE2", 2)], ids=lambda x: x[0]
)
def test_register_tiles_match_numpy(registers, monkeypatch):
    """Check the tiles for `registers`; any processor can run them, as LLVM splits wide vectors."""
    monkeypatch.setattr(
        matmul_lowering, "get_vector_registers", lambda: target.VectorRegisters(*registers)
    )
    function = compute_both_products.python
    monkeypatch.setattr(function, "__name__", f"compute_{registers[0]}")  # in the cache key
    block_size = matmul_lowering.SOURCE_BLOCK_ROW_COUNT
    sizes = [*range(8), block_size, 2 * block_size + 1]
    assert_products_match_numpy(Kernel(function), range(14), sizes, range(0, 48, 8))


def test_blas_products_match_numpy():
    sizes = [MIN_GEMM_SIZE - 1, MIN_GEMM_SIZE, MIN_GEMM_SIZE + 3]
    with limit_blas_threads() as gemm_address:
        assert_products_match_numpy(compute_both_products, sizes, sizes, [8, 48], gemm_address)


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="names x86 processors")
@pytest.mark.parametrize(
    ("cpu_name", "expected"),
    [("generic", "SSE2 2"), ("haswell", "AVX2 4"), ("znver4", "AVX-512 8")],
)
def test_vector_registers_follow_cpu_name(cpu_name, expected):
    program = "from nnclone.jit.target import *; print(*get_vector_registers())"
    environment = os.environ | {"NUMBA_CPU_NAME": cpu_name, "NUMBA_CPU_FEATURES": ""}
    output = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert output.strip() == expected
