"""Tests that trainlm's gradient from the Jacobian equals backpropagation through time."""

import numpy as np
import pytest
from sequences import create_random_recurrent_problem

import nnclone as nn


@pytest.mark.parametrize("seed", range(20))
def test_initial_gradient_matches_backpropagation(seed):
    net, *data = create_random_recurrent_problem(seed)
    net.performParam.regularization = 0.1 * (seed % 2)
    net.divideFcn, net.divideMode = "dividerand", "sampletime"
    gradients = []
    for function in ("trainlm", "traingd"):
        net.trainFcn = function
        net.trainParam.update(epochs=0, show=np.nan)
        nn.rng(seed)
        gradients.append(nn.train(net, *data).tr.gradient[0])
    assert gradients[0] == pytest.approx(gradients[1], rel=1e-10)
