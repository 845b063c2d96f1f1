"""Tests that training gives the same weights with BLAS products as with register tiles."""

import subprocess
import sys
from contextlib import nullcontext
from unittest.mock import Mock

import numpy as np
import pytest
from networks import disable_progress

import nnclone as nn
from nnclone.training.run import blas


@pytest.mark.parametrize(
    ("function", "sizes"), [("traingd", [101, 104, 100, 2]), ("trainlm", [14, 15, 2])]
)
def test_blas_products_change_no_result(monkeypatch, function, sizes):
    generator = np.random.default_rng(0)
    p, t = generator.normal(size=(sizes[0], 250)), generator.normal(size=(sizes[-1], 250))
    net = nn.newff(nn.minmax(p), sizes[1:], ["tansig"] * (len(sizes) - 2) + ["purelin"], function)
    net = disable_progress(net, epochs=3)
    actual = nn.train(net, p, t).weights
    enable_gemm = Mock(return_value=nullcontext())
    monkeypatch.setattr(blas, "_enable_gemm", enable_gemm)
    expected = nn.train(net, p, t).weights
    np.testing.assert_allclose(actual, expected, atol=1e-8)
    enable_gemm.assert_called_once()


def test_cached_small_trainlm_does_not_import_scipy_linalg():
    program = """
import sys, nnclone as nn
nn.train(nn.newff([0, 1], [20, 1]), [0, 0.5, 1], [0, 1, 0])
print("scipy.linalg" in sys.modules)
"""
    for _ in range(2):  # the first run may compile, and then Numba imports it
        output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output.split()[-1] == "False"
