"""Tests of ``randn('state', n)`` against MATLAB's printed values and the normal distribution."""

import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

import nnclone as nn

# By index in the sequence of state 0. The values are from test vectors in public repositories.
STATE_ZERO_VALUES = {
    0: -0.4325648115282207,
    1: -1.665584378238097,
    9: 0.17463914282092452,
    52: 0.50774078534198552,  # the end of a strip
    58: -0.019510669530289293,  # the cap
    63: -1.8739902576409608,
    1129: 3.202524559238066,  # the tail
    1130: 0.4391976356955536,
}


@pytest.mark.parametrize(
    "seed_stream", [lambda: nn.randn("state", 0), lambda: nn.rng(0, "v5normal")]
)
def test_state_zero_matches_matlab(seed_stream):
    seed_stream()
    values = np.ravel(nn.randn(1, 1131))
    expected = list(STATE_ZERO_VALUES.values())
    np.testing.assert_allclose(values[list(STATE_ZERO_VALUES)], expected, rtol=1e-14)
    assert values[7] == pytest.approx(-0.037633276593317645, rel=1e-7)  # the base strip


def test_state_two_matches_textbook_fit():
    x = np.arange(-5, 6)
    nn.randn("state", 2)
    t = 3 * x - 7 + 1.5 * np.ravel(nn.randn(1, 11))
    assert np.polyfit(x, t, 1).round(4).tolist() == [2.9219, -6.6797]


def test_classic_release_starts_at_state_zero():
    code = "import nnclone; nnclone.release('classic'); print(nnclone.randn())"
    output = subprocess.check_output([sys.executable, "-c", code])
    assert float(output) == pytest.approx(STATE_ZERO_VALUES[0])


def test_saved_state_resumes_sequence():
    nn.randn("state", 5)
    nn.randn(1, 100)
    state, expected = nn.randn("state"), nn.randn(1, 100)
    nn.randn("state", state)
    assert np.size(state) == 2
    np.testing.assert_array_equal(nn.randn(1, 100), expected)


def test_values_are_normally_distributed():
    nn.randn("state", 1)
    values = np.ravel(nn.randn(1, 100_000))
    edges = np.array([-np.inf, -3.3, -2.8, -2, -1, -0.3, 0, 0.3, 1, 2, 2.8, 3.3, np.inf])
    expected_counts = len(values) * np.diff(stats.norm.cdf(edges))
    assert stats.chisquare(np.histogram(values, edges)[0], expected_counts).pvalue > 0.01
