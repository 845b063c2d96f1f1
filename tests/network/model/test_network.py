"""Tests of the network object: MATLAB's fields, value semantics, and input and output shapes."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from networks import REPORT_P as P
from networks import REPORT_T as T
from networks import create_report_network, disable_progress, simulate_reference

import nnclone as nn


def test_property_names_ignore_case():
    net = create_report_network()
    net.trainparam.EPOCHS = 7
    net.Layers[1].transferfcn = "TANSIG"
    assert net.trainParam.epochs == 7 and net.layers[1].transferFcn == "tansig"
    assert [x.shape for x in (net.iw[1, 1], net.IW[1], net.lw[2, 1], net.b[1])] == [
        (6, 1),
        (6, 1),
        (1, 6),
        (6, 1),
    ]
    assert net.LW[1, 2].size == 0 and net.outputs[1] is None and net.outputs[2].size == 1
    assert (net.numInputs, net.numLayers, net.numOutputs, net.numWeightElements) == (1, 2, 1, 19)
    assert np.asarray(net.layerConnect).tolist() == [[False, False], [True, False]]


def test_nguyen_widrow_spaces_centers_evenly():
    net = create_report_network()
    np.testing.assert_allclose(abs(net.IW[1, 1]), 4.8)
    np.testing.assert_allclose(
        np.sort(-net.b[1] / net.IW[1, 1], axis=0).ravel(), np.linspace(0, 7, 6), atol=1e-14
    )


def test_initial_weights_match_matlab():
    nn.rand(1, 54640)
    net = nn.configure(nn.feedforwardnet(4), [[0, 1, 2], [5, 3, 4]], [1, 2, 3])
    expected = [[-2.7851, 0.2880], [2.1169, -1.8327], [0.6403, -2.7258], [-1.8147, 2.1323]]
    np.testing.assert_allclose(net.IW[1, 1], expected, atol=5e-5)


def test_setwb_matches_manual():
    net = nn.setwb(nn.configure(nn.feedforwardnet(3), P, T), nn.rand(10, 1))
    np.testing.assert_allclose(net.b[1].ravel(), [0.5469, 0.9575, 0.9649], atol=5e-5)
    np.testing.assert_allclose(net.IW[1, 1].ravel(), [0.1576, 0.9706, 0.9572], atol=5e-5)


def test_weight_vectors_round_trip():
    net = nn.newcf([[0, 1]] * 2, [3, 2])
    assert np.array_equal(nn.formwb(net, *nn.separatewb(net, nn.getwb(net))), nn.getwb(net))
    assert np.array_equal(nn.getx(net)[:6], net.IW[1, 1].ravel(order="F"))
    assert np.array_equal(nn.getx(nn.setx(net, np.arange(21))), np.arange(21))


@pytest.mark.parametrize(
    "copy_function",
    [nn.Network.copy, copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))],
)
def test_copies_are_independent(copy_function):
    net = nn.train(disable_progress(nn.newff(P, T, 3), epochs=2), P, T)
    expected, net_copy = net(P), copy_function(net)
    assert np.array_equal(net_copy(P), expected)
    net_copy.IW[1, 1][0] = 9
    net_copy.trainParam.epochs, net_copy.biases[1].learnParam.lr = 5, 0.5
    net_copy.layers[1].transferFcn = "logsig"
    net_copy.input.processParams[0].ymin = 0
    assert np.array_equal(net(P), expected) and not np.allclose(net_copy(P), expected)
    assert (net.trainParam.epochs, net.biases[1].learnParam.lr) == (2, 0.01)
    assert nn.newff(P, T, 3).trainParam.epochs == 1000


def test_assignment_preserves_earlier_matrix_view():
    net = create_report_network()
    previous_matrix = net.IW[1, 1]
    net.IW[1, 1] = np.zeros(6)
    net.b[2] += 1
    assert previous_matrix.all() and not net.IW[1, 1].any()


def test_sim_reflects_property_changes():
    net, p = create_report_network(), P[None]
    net(p)
    net.layers[1].transferFcn = "radbas"
    net.layers[1].size = 8
    net.inputConnect[2, 1] = True
    net.IW[2, 1] = 3
    net.LW[2, 1][0, 7] = 2
    assert not net.IW[1, 1][6:].any()
    np.testing.assert_allclose(net(p), simulate_reference(net, p))


def test_assigning_function_resets_parameters():
    net = create_report_network(epochs=5)
    net.trainFcn = "trainlm"
    assert (net.trainParam.epochs, net.trainParam.mu, net.trainParam.min_grad) == (
        1000,
        0.001,
        1e-7,
    )
    with nn.release("classic"):
        classic = nn.newff([0, 1], [1]).trainParam
    assert (classic.epochs, classic.max_fail, classic.min_grad, classic.mem_reduc) == (
        100,
        5,
        1e-10,
        1,
    )


def test_output_shape_matches_input_form():
    single_input_net, multi_input_net = create_report_network(), nn.newff([[0, 1]] * 3, [4, 2])
    for _ in range(2):  # the second time takes the fast path
        assert (
            single_input_net(P).shape == (20,)
            and single_input_net(P[None]).shape == (1, 20)
            and single_input_net(2).shape == (1,)
        )
        assert multi_input_net(np.ones(3)).shape == (2,) and multi_input_net(
            np.ones((3, 1))
        ).shape == (2, 1)
        assert multi_input_net(np.empty((3, 0))).shape == (2, 0)
    x = np.arange(12).reshape(3, 4)
    read_only = x.astype(float)
    read_only.flags.writeable = False
    for equivalent_input in (
        x,
        x.tolist(),
        pd.DataFrame(x),
        np.asfortranarray(x, float),
        read_only,
        x.astype(">f8"),
    ):
        np.testing.assert_allclose(
            multi_input_net(equivalent_input), simulate_reference(multi_input_net, x)
        )
    assert np.isnan(multi_input_net([1, np.nan, 1])).all()


@pytest.mark.parametrize(
    "functions", [["mapstd"], ["mapstd", "mapminmax"], ["fixunknowns", "mapstd", "processpca"]]
)
def test_processing_steps_apply_in_order(functions):
    p = np.array([P, P**2, np.sin(P)])
    net = nn.newff(p, T, 3)
    net.input.processFcns = functions
    net = nn.train(disable_progress(nn.init(net), epochs=2), p, T)
    x = p
    for name in functions:
        x = getattr(nn, name)(x, nargout=1)
    expected = nn.mapminmax("reverse", simulate_reference(net, x), net.output.processSettings[0])
    np.testing.assert_allclose(net(p), expected, atol=1e-12)
    assert nn.mse((T - net(p)[0])[net.tr.trainInd]) == pytest.approx(net.tr.best_perf)


def test_sim_applies_input_delays():
    net = nn.network(1, 1, 0, 1, 0, 1)
    net.input.size = net.layers[1].size = 1
    net.inputWeights[1, 1].delays = [0, 1, 2]
    net.IW[1, 1] = [7, 8, 9]
    y, final_states = nn.sim(net, nn.con2seq([3, 4, 5, 6]), nn.con2seq([1, 2]), nargout=2)
    assert nn.cell2mat(y).tolist() == [[46, 70, 94, 118]] and nn.cell2mat(
        final_states
    ).tolist() == [[5, 6]]
    assert net([1, 2]).tolist() == [7, 14]


def test_patternnet_uses_logsig_for_one_output():
    net = nn.train(nn.patternnet(3), P, T > 0.5)
    assert net.layers[2].transferFcn == "logsig" and np.mean((net(P) > 0.5) == (T > 0.5)) > 0.8


def test_newff_accepts_both_call_forms():
    assert [layer.size for layer in nn.newff([[0, 1], [0, 1]], [2, 1]).layers] == [2, 1]
    assert [layer.size for layer in nn.newff([[0, 1], [0, 2]], [2, 1], 5).layers] == [5, 1]
    assert [layer.transferFcn for layer in nn.newff(P, T).layers] == ["purelin"]
    net = nn.newff(P, T, [3, 2], ["logsig", nn.radbas], "trainrp", PF="sse", DDF="divideblock")
    assert [layer.transferFcn for layer in net.layers] == ["logsig", "radbas", "purelin"]
    assert (net.trainFcn, net.performFcn, net.divideFcn) == ("trainrp", "sse", "divideblock")


def test_summary_shows_processing():
    text = repr(nn.newff(P, T, 3))
    for expected_text in (
        "p = mapminmax(x)",
        "a1 = tansig(IW[1, 1] @ p + b[1])",
        "y = reverse_mapminmax(a2)",
    ):
        assert expected_text in text


def test_performance_functions_match_expected_values():
    t, y = np.array([[1, 0, np.nan], [0, 1, 1]]), np.array([[0.5, 0.25, 0], [0.5, 0.75, 1]])
    assert nn.mse(t - y) == nn.mse(t, y) == 0.625 / 5 and nn.sse(t - y) == 0.625
    assert nn.mae(t - y) == pytest.approx(1.5 / 5) and nn.sae(t, y) == 1.5
    net = create_report_network()
    assert nn.crossentropy(net, t, y) == pytest.approx(-np.log(0.5 * 0.75) / 5)
    assert nn.crossentropy(net, [1, 0], [0.5, 0.25]) == pytest.approx(-np.log(0.5 * 0.75) / 2)
    weights = np.mean(nn.getwb(net) ** 2)
    assert nn.msereg(t - y, net) == pytest.approx(0.9 * 0.125 + 0.1 * weights)
    assert nn.mse(net, t, y, "regularization", 0.5) == pytest.approx((0.125 + weights) / 2)


def test_transfer_functions_match_expected_values():
    n = np.array([0, 1, -0.5, 0.5])
    np.testing.assert_allclose(nn.softmax(n), [0.1674, 0.4551, 0.1015, 0.2760], atol=5e-5)
    assert nn.compet(n).tolist() == [0, 1, 0, 0] and nn.hardlims(n).tolist() == [1, 1, -1, 1]
    np.testing.assert_allclose(nn.tansig(n), np.tanh(n), atol=1e-15)
    np.testing.assert_allclose(nn.dtansig(n, np.tanh(n)), np.cosh(n) ** -2)
    assert nn.logsig(0) == 0.5 and nn.logsig("dn", 0) == 0.25 and nn.logsig(-1000) == 0
