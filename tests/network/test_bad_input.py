"""Tests that error messages state the received value, the expected value and the likely fix."""

import numpy as np
import pytest
from networks import REPORT_P as P
from networks import REPORT_T as T
from networks import create_report_network

import nnclone as nn

ROWS = np.ones((250, 3))
CASES = {
    "nn.train(net, P[:, None], T[:, None])": (ValueError, r"20x1.*20x1.*P\.T and T\.T"),
    "nn.train(net, P, T[:5])": (ValueError, "P is 1x20 and T is 1x5"),
    "nn.train(net, P, [T, T])": (ValueError, "2x20.*1 output.*neuron for each row"),
    "nn.train(net, P)": (TypeError, "needs targets"),
    "nn.train(net, [], [1])": (ValueError, "P is 1x0"),
    "nn.train(net, np.r_[P[1:], np.inf], T)": (ValueError, "P is infinite in row 1, column 20"),
    "nn.train(net, P, np.r_[T[1:], -np.inf])": (ValueError, "T is infinite"),
    "nn.train(net, P, T * np.nan)": (ValueError, "NaN"),
    "nn.train(net, ['a', 'b'], [1, 2])": (TypeError, "P holds text"),
    "nn.train(net, P, T * 1e200)": (ValueError, "not finite.*Scale"),
    "nn.train(net, P, T, [], [], {'P': [P, P], 'T': T})": (ValueError, "In VV: P is 2x20"),
    "nn.train(net, P, T, [], [], {'P': P})": (TypeError, "expected P and T"),
    "nn.train(net, P, T, EW=[1, 2])": (ValueError, "error weights are 1x2"),
    "nn.train(P, T, net)": (TypeError, "network first"),
    "nn.train(nn.feedforwardnet(), ROWS, ROWS[:, :1])": (
        ValueError,
        r"250x3.*250x1.*P\.T and T\.T",
    ),
    "nn.train(nn.feedforwardnet(), ROWS, ROWS[:, 0])": (ValueError, r"P\.T"),
    "nn.sim(nn.newff([[0, 1]] * 3, [1]), ROWS)": (ValueError, r"250x3.*3 inputs.*P\.T"),
    "nn.sim(net, P); nn.sim(net, np.array([np.inf]))": (ValueError, "infinite"),
    "nn.train(nn.fitnet(), P[:, None], T[:, None])": (ValueError, r"both 20x1.*P\.T"),
    "nn.newff(P[:, None], T[:, None], 5)": (ValueError, r"both 20x1.*P\.T"),
    "nn.sim(nn.feedforwardnet(), P)": (ValueError, "configure"),
    "nn.newff([0, 7], [6, 1], {'logsig', 'purelin'})": (TypeError, r"\['logsig', 'purelin'\]"),
    "nn.newff([0, 7], [6, 1], {'purelin' 'logsig'})": (TypeError, r"\['purelin', 'logsig'\]"),
    "nn.newff([0, 7], [6, 1], ['logsig' 'purelin'])": (ValueError, r"\['logsig', 'purelin'\]"),
    "nn.newff([0, 7], [6, 1], ['logsg', 'purelin'])": (ValueError, "Did you mean 'logsig'"),
    "nn.newff([0, 7], [6, 1], [], 'trainln')": (ValueError, "Did you mean 'trainlm'"),
    "nn.newff([7, 0], [6, 1])": (ValueError, "min <= max"),
    "nn.newff([0, np.inf], [6, 1])": (ValueError, "finite"),
    "nn.newff(P, [6, 1], ['logsig', 'purelin'])": (ValueError, r"1x20.*minmax\(p\)"),
    "nn.newff([0, 7], [6.5, 1])": (ValueError, "integers"),
    "nn.newff([0, 7], [10**9, 1])": (MemoryError, "limit"),
    "nn.newff([0, 7], [1] * 5000)": (ValueError, "limit is 200"),
    "net.IW[1, 1] = np.ones((1, 6))": (ValueError, "6x1.*1x6. Transpose"),
    "net.b[1] = [np.nan] * 6": (ValueError, "finite"),
    "net.LW[1, 2] = 1": (ValueError, "not connected"),
    "net.IW[0, 0]": (IndexError, "count from 1"),
    "net.layers[0]": (IndexError, "count from 1"),
    "net.b[-1]": (IndexError, "count from 1"),
    "nn.setwb(net, np.ones(18))": (ValueError, "18.*19"),
    "net.trainParam.lr = -1": (ValueError, "lr is -1; expected"),
    "net.trainParam.epochs = 2.5": (ValueError, "an integer"),
    "net.trainParam.goal = 'low'": (TypeError, "goal is 'low'; expected a number"),
    "net.trainFnc = 'trainlm'": (LookupError, "Did you mean 'trainFcn'"),
    "net.input.processFcns.append('mapstd')": (TypeError, "whole new list"),
    "net.layerConnect[1, 2] = True; net(P)": (ValueError, "no delay"),
    "a, b = net": (TypeError, "train returned"),
}


@pytest.mark.filterwarnings("ignore:The targets span")
@pytest.mark.parametrize("code", CASES)
def test_invalid_call_raises_and_preserves_weights(code):
    net = create_report_network()
    error_type, message = CASES[code]
    initial_weights = net.IW[1, 1].copy()
    with pytest.raises(error_type, match=message):
        exec(code, {"nn": nn, "np": np, "net": net, "P": P, "T": T, "ROWS": ROWS})
    assert np.array_equal(net.IW[1, 1], initial_weights)


def test_masked_values_are_treated_as_nan():
    masked = np.ma.masked_greater(T, 0.9)
    net = create_report_network(epochs=3)
    actual, expected = (nn.train(net, P, t).tr.perf for t in (masked, masked.filled(np.nan)))
    assert np.array_equal(actual, expected) and actual[0] != nn.train(net, P, T).tr.perf[0]


def test_train_rejects_tuple_as_validation_set():
    t = np.ones((2, 3))
    with pytest.raises(TypeError, match="VV is a pair.*'P'"):
        nn.train(nn.newff([0, 3], [2, 2]), [1, 2, 3], t, [], [], ([1, 2, 3], [1, 2, 3]))
