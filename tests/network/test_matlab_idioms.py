"""Tests of MATLAB's call forms, default values and result forms."""

import numpy as np
import pytest
from helpers import require_shared_path
from numpy.testing import assert_allclose, assert_array_equal

import nnclone as nn

P = np.random.default_rng(0).random((4, 12))


@pytest.mark.parametrize("bias", [0.5, 0, True, "bias"])
def test_maxlinlr_treats_any_number_as_bias(bias):
    extended = np.vstack([P, np.ones(12)])
    assert nn.maxlinlr(P, bias) == pytest.approx(0.9999 / np.linalg.norm(extended, 2) ** 2)


@pytest.mark.parametrize("constructor", [nn.newff, nn.newcf, nn.newelm])
@pytest.mark.parametrize("extra_name", ["traingd", "logsig"])
def test_surplus_transfer_name_is_ignored_and_reported(constructor, extra_name, capsys):
    for arguments in (([-2, 2], [4, 1]), (P, P[:1], 4)):
        net = constructor(*arguments, ["tansig", "purelin", extra_name])
        assert [layer.transferFcn for layer in net.layers] == ["tansig", "purelin"]
        assert net.trainFcn != extra_name
    assert f"ignored, as in MATLAB: '{extra_name}'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("workspace", "constructor"),
    [
        ("lm_feedforwardnet", nn.feedforwardnet),
        ("init_fitnet_fresh", nn.fitnet),
        ("scg_cascade", nn.cascadeforwardnet),
        ("scg_patternnet", nn.patternnet),
        ("perceptron_sim", nn.perceptron),
        ("init_narx", nn.narxnet),
        ("lm_narnet", nn.narnet),
        ("gd_10000_epochs", lambda: nn.newff([0, 1], [2, 1])),
    ],
)
@pytest.mark.filterwarnings("ignore:.*has its default")
def test_default_plot_functions_match_saved_networks(workspace, constructor):
    variables = nn.load(require_shared_path(f"matlab-truth/workspaces/{workspace}.mat")).values()
    saved = next(value for value in variables if hasattr(value, "plotFcns"))
    assert list(constructor().plotFcns) == list(saved.plotFcns)


def test_feedforwardnet_has_default_plot_functions():
    expected = ["plotperform", "plottrainstate", "ploterrhist", "plotregression"]
    assert list(nn.feedforwardnet().plotFcns) == expected


def test_randtop_matches_matlab():
    nn.rand(1, 132447)
    assert_allclose(nn.randtop(6, 5)[:, :2], [[0.0113, 0.9708], [0.1089, 0.4299]], atol=5e-5)


def test_hopfield_final_state_matches_initial_state_format():
    patterns = np.array([[-1.0, 1], [-1, -1], [1, 1]])
    net = nn.newhop(patterns)
    assert_array_equal(net(2, [], patterns, nargout=3)[2], patterns)
    assert_array_equal(net(2, [], nn.con2seq(patterns, 1), nargout=3)[2][0, 0], patterns)


def test_matrix_final_states_continue_a_sequence():
    inputs, targets = nn.con2seq(P, 4), nn.con2seq(P[:1], 4)
    net = nn.configure(nn.layrecnet([1, 2], 3), inputs, targets)
    net.inputWeights[1, 1].delays = [0, 1, 2]
    net, Pf, Af = nn.init(net), None, None
    for step, expected in zip(inputs.flat, net(inputs).flat, strict=True):
        actual, Pf, Af = net(step, Pf, Af, nargout=3)
        assert_allclose(actual, expected)
    assert (Pf.shape, Af.shape) == ((4, 6), (4, 6))


def test_zero_width_range_is_reported(capsys):
    nn.newff([[0, 1], [5, 5], [0, 2], [0, 0]], [3, 1])
    assert "min == max in row(s) 2, 4 " in capsys.readouterr().err


def test_summary_names_removed_constant_rows():
    p = P.copy()
    p[2], p[0, 0] = 1, np.nan
    net = nn.fitnet(2)
    net.input.processFcns = ["fixunknowns", "removeconstantrows"]
    net = nn.configure(net, p, p[1:3])
    net.output.rowNames = ["mass", "dose"]
    assert "removed from the input (counting from 1): 3\n" in str(net)
    assert "removed from the output (counting from 1): 2 (dose)\n" in str(net)


def test_delay_states_of_a_static_network_are_reported(capsys):
    net = nn.newff(nn.minmax(P), [2, 1])
    net(P, [], [])
    assert "not used" not in capsys.readouterr().err
    net(P, P[:1])
    assert "Pi is not used" in capsys.readouterr().err
