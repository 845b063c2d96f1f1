"""Tests that a local stream equals ``rng(seed)``, even when it reuses an earlier generator."""

import numpy as np
import pytest

import nnclone as nn
from nnclone.data.random.streams import use_local_stream


@pytest.mark.parametrize("seed", [0, 1, 2**32 - 1])
def test_nested_local_streams_match_rng(seed):
    nn.rng(seed)
    expected = np.ravel(nn.rand(1, 4))
    for _ in range(2):
        with use_local_stream(seed):
            first = nn.rand(1, 2)
            with use_local_stream(7):
                nn.randn(1, 3)
            assert np.array_equal(np.append(first, nn.rand(1, 2)), expected)
