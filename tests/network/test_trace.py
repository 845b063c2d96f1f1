"""Tests of `trace_sample`, which prints the forward pass for one sample."""

import numpy as np
import pytest
from networks import generate_static_cases

import nnclone as nn


def test_trace_prints_hand_calculation():
    net = nn.configure(nn.fitnet(1), [0, 4], [10, 30])
    net.layers[1].transferFcn = "poslin"
    net = nn.setwb(net, [1, 2, -1, 0.25])
    assert str(nn.trace_sample(net, 3)).splitlines() == [
        "x",
        "    [3]",
        "x_mapminmax = (x - [0]) .* [0.5] + [-1]",
        "    [0.5]",
        "n1 = IW{1,1} * x_mapminmax + b{1}",
        "    [2]",
        "a1 = poslin(n1)",
        "    [2]",
        "n2 = LW{2,1} * a1 + b{2}",
        "    [-0.5]",
        "a2 = purelin(n2)",
        "    [-0.5]",
        "y_mapminmax = (a2 - [-1]) ./ [0.1] + [10]",
        "    [15]",
        "y = y_mapminmax",
        "    [15]",
    ]


def test_trace_ends_at_output_of_sim():
    for net, x in generate_static_cases():
        np.testing.assert_allclose(nn.trace_sample(net, x[:, 0]).y, net(x[:, 0]), atol=1e-12)


def test_trace_reads_delay_states():
    net = nn.setwb(nn.newlin([0, 9], 1, [0, 1]), [0, 1, 10])
    trace = nn.trace_sample(net, 2, nn.con2seq([[3]]))
    assert trace.y == 32
    assert "IW{1,1} * [x; x(t-1)]" in str(trace)


def test_trace_rejects_several_samples():
    with pytest.raises(ValueError, match="3 samples"):
        nn.trace_sample(nn.newff([0, 1], [1]), [1, 2, 3])
