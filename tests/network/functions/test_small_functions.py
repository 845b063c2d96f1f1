"""Tests of the toolbox's utility functions against precomputed values."""

import numpy as np
import pytest

import nnclone as nn
from nnclone.core.unsupported import explain_unsupported_name

N = np.array([-2, -0.5, 0.25, 3])
EXPECTED_OUTPUTS = {
    "purelin": N,
    "poslin": [0, 0, 0.25, 3],
    "satlin": [0, 0, 0.25, 1],
    "satlins": [-1, -0.5, 0.25, 1],
    "hardlim": [0, 0, 1, 1],
    "tribas": [0, 0.5, 0.75, 0],
    "elliotsig": [-2 / 3, -1 / 3, 0.2, 0.75],
    "netinv": [-0.5, -2, 4, 1 / 3],
    "radbasn": np.exp(-N * N) / np.exp(-N * N).sum(),
}


@pytest.mark.parametrize("name", EXPECTED_OUTPUTS)
def test_transfer_function_matches_expected_values(name):
    assert getattr(nn, name)(N) == pytest.approx(EXPECTED_OUTPUTS[name])


@pytest.mark.parametrize(
    "name",
    ["tansig", "logsig", "purelin", "poslin", "satlin", "satlins", "radbas", "tribas", "hardlim"],
)
def test_derivative_matches_central_difference(name):
    f, derivative = getattr(nn, name), getattr(nn, f"d{name}")
    assert derivative(N, f(N)) == pytest.approx((f(N + 1e-6) - f(N - 1e-6)) / 2e-6, abs=1e-8)


def test_generalized_arithmetic_accepts_cells():
    x = nn.con2seq([4, 9])
    actual = [nn.gadd(x, 1), nn.gdivide(x, 2), nn.gnegate(x), nn.gsqrt(x)]
    assert [nn.cell2mat(y)[0].tolist() for y in actual] == [[5, 10], [2, 4.5], [-4, -9], [2, 3]]


def test_signals_concatenate_and_select():
    a, b = nn.con2seq([[1, 2], [3, 4]]), nn.con2seq([5, 6])
    both = nn.catsignals(a, b)
    assert nn.numsignals(both) == 2 and nn.numelements(both).tolist() == [2, 1]
    assert nn.cell2mat(nn.getsignals(both, 1)).tolist() == [[5, 6]]
    assert nn.cell2mat(nn.getelements(a, 1)).tolist() == [[3, 4]]
    assert nn.cell2mat(nn.cattimesteps(b, b)).tolist() == [[5, 6, 5, 6]]
    assert nn.tapdelay(both, 0, 1, [0, 1]).ravel().tolist() == [2, 4, 1, 3]
    with pytest.raises(IndexError):
        nn.tapdelay(both, 0, 1, [2])


def test_nncorr_supports_each_normalization():
    a, b = [1, 2, 3], [0, 1, 0.5]
    assert nn.nncorr(a, b).tolist() == [0.5, 2, 3.5, 3, 0]
    assert nn.nncorr(a, b, 1, "biased") == pytest.approx([2 / 3, 3.5 / 3, 1])
    assert nn.nncorr(a, b, 1, "unbiased") == pytest.approx([1, 3.5 / 3, 1.5])
    assert nn.nncorr(nn.con2seq(a), a, 1, "coeff") == pytest.approx([8 / 14, 1, 8 / 14])
    assert nn.nncorr([a, b], b, 0)[1, 0].tolist() == [[1.25]]
    with pytest.raises(ValueError, match="1x3 and 1x2"):
        nn.nncorr(a, [1, 2])


def test_initzero_and_randsmall_match_expected_values():
    assert nn.initzero(2, [[0, 1]] * 3).tolist() == [[0, 0, 0]] * 2
    nn.rng(3)
    expected = (2 * np.random.RandomState(3).rand(3, 2).T - 1) / 1000
    assert nn.randsmall(2, 3) == pytest.approx(expected)


def test_newdtdnn_accepts_both_call_forms():
    net = nn.newdtdnn([0, 1], [1, 1], [[0, 1], [0, 2]], ["purelin", "purelin"])
    net.IW[1, 1], net.LW[2, 1], net.b[1], net.b[2] = [1, 2], [1, 10], 0, 0
    assert nn.cell2mat(net(nn.con2seq([1, 2, 3]))).tolist() == [[1, 4, 17]]
    net = nn.newdtdnn(nn.con2seq([1, 2, 3]), nn.con2seq([0, 1, 5]), 3, [[0, 1], [0, 1, 2]])
    assert net.IW[1, 1].shape == (3, 2) and net.LW[2, 1].shape == (1, 9)


def test_newfit_equals_newff():
    nets = []
    for constructor in (nn.newfit, nn.newff):
        nn.rng(2)
        nets.append(constructor([1, 2, 4], [0, 1, 5], 3))
    assert nets[0](3.0) == nets[1](3.0)


def test_adaptwb_matches_manual():
    net = nn.newlin([[0, 3], [0, 3]], 1, 0, 0.1)
    net.adaptFcn = ""
    net = nn.adaptwb(net, [[1, 2, 2, 3], [2, 1, 3, 1]], [4, 5, 7, 7])
    assert nn.getwb(net) == pytest.approx([2.3, 4.9, 4.1])


def test_postreg_accepts_hide_option():
    assert nn.postreg([3, 5, 7], [1, 2, 3], "hide") == pytest.approx((2, 1, 1))
    with pytest.raises(ValueError, match="shown"):
        nn.postreg([3, 5, 7], [1, 2, 3], "shown")


@pytest.mark.parametrize("name, hint", [("trainbpx", "use train"), ("gensim", "genFunction")])
def test_unsupported_function_suggests_alternative(name, hint):
    with pytest.raises(AttributeError, match=f"{name}.*{hint}"):
        getattr(nn, name)
    assert not any(map(explain_unsupported_name, nn.__all__))


def test_extendts_truncates_and_pads():
    x = nn.con2seq([1, 2, 3, 4], 2)
    assert (nn.numsamples(x), nn.numtimesteps(nn.extendts(x, 1))) == (2, 1)
    assert nn.cell2mat(nn.extendts(x, 3, 9)).tolist() == [[1, 2, 3, 4, 9, 9]]
    assert nn.concur([1, 2], 2).tolist() == [[1, 1], [2, 2]]


def test_setdemorandstream_seeds_the_twister():
    nn.setdemorandstream(7)
    assert nn.rand() == np.random.RandomState(7).rand()


def test_sp2narx_feeds_the_output_back():
    net = nn.newnarxsp([[0, 1], [0, 1]], [0], [1], [1, 1], ["purelin", "purelin"])
    net.IW[1, 1], net.IW[1, 2], net.LW[2, 1], net.b[1], net.b[2] = 1, 0.5, 1, 0, 0
    assert nn.cell2mat(nn.sp2narx(net)(nn.con2seq([4, 0, 0]))).tolist() == [[4, 2, 1]]
