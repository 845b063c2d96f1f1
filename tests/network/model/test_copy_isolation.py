"""Tests that network copies share derived state, yet each change affects only one network."""

import numpy as np
import pytest
from networks import REPORT_P, create_report_network, simulate_reference
from numpy.testing import assert_allclose, assert_array_equal

import nnclone as nn
from nnclone.network.model import templates


def test_component_reference_does_not_modify_copies():
    net = create_report_network()
    layer = net.layers[1]
    before = net.copy()
    layer.transferFcn = "satlin"
    after = net.copy()
    layer.transferFcn = "radbas"
    actual = [x.layers[1].transferFcn for x in (before, after, net, net.copy())]
    assert actual == ["logsig", "satlin", "radbas", "radbas"]
    for x in (before, after, net):
        assert_allclose(x(REPORT_P), simulate_reference(x, REPORT_P[None])[0])


def test_learn_param_reference_does_not_modify_copies():
    net = create_report_network().copy()
    parameters, copies = net.biases[1].learnParam, []
    for rate in (0.1, 0.2, 0.3):
        parameters.lr = rate
        copies.append(net.copy())
    sibling = copies[0].copy()
    sibling.biases[1].learnParam.lr = 0.9
    assert [x.biases[1].learnParam.lr for x in copies] == [0.1, 0.2, 0.3]
    assert create_report_network().biases[1].learnParam.lr == 0.01


def test_userdata_mutation_does_not_modify_copies():
    original = create_report_network()
    original.layers[1].userdata = [1]
    net = original.copy()
    values = net.layers[1].userdata
    before = net.copy()
    values.append(2)
    actual = [x.layers[1].userdata for x in (original, before, net.copy())]
    assert actual == [[1], [1], [1, 2]]


def test_weight_mutation_affects_sim_but_not_copies():
    net = create_report_network()
    net_copy, expected = net.copy(), net(REPORT_P)
    net.b[2][0, 0] += 1
    assert_allclose(net(REPORT_P), expected + 1)
    assert_array_equal(net_copy(REPORT_P), expected)


@pytest.mark.parametrize("index", [(2, 1), (2.0, 1.0), 2, (np.int64(2), np.array(1))])
@pytest.mark.parametrize("value", [np.arange(6.0), np.arange(6)[None], [[0, 1, 2, 3, 4, 5]]])
def test_matrix_assignment_forms_agree(index, value):
    net = create_report_network()
    net.LW[index] = value
    assert nn.getwb(net)[-6:].tolist() == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize("scale", [1, 3])
def test_repeated_configuration_follows_data_and_properties(scale):
    p, t = scale * REPORT_P, np.sin(REPORT_P)
    for _ in range(3):  # later passes use the cached configuration
        net = nn.configure(nn.feedforwardnet(3), p, t)
        assert net.input.range.tolist() == [[p.min(), p.max()]]
        assert (net.layers[1].size, net.input.processFcns) == (3, ["mapminmax"])
        y = simulate_reference(net, nn.mapminmax(p[None])[0])
        assert_allclose(net(p), nn.mapminmax("reverse", y, nn.mapminmax(t)[1])[0])
        net.layers[1].size, net.input.processFcns = 4, ["mapstd"]


def test_cached_constructor_draws_the_same_weights_and_follows_the_release():
    def create_network():
        nn.rng(5)
        return nn.newff([[0, 7], [-2, 2]], [3, 1])

    first, second = create_network(), create_network()
    assert_array_equal(first.weights, second.weights)
    with nn.release("classic"):
        assert create_network().trainParam.epochs == 100
    assert create_network().trainParam.epochs == 1000


def test_constructor_uses_mutated_argument():
    ranges = np.array([[0.0, 1.0]])
    nn.newff(ranges, [2, 1])
    ranges[0, 1] = 5
    assert nn.newff(ranges, [2, 1]).input.range.tolist() == [[0, 5]]


@pytest.mark.parametrize("name", ["userdata", "learnParam"])
def test_network_with_mutable_component_adds_no_template(name):
    net = nn.newff([[0, 1]], [2, 1])
    setattr(net.inputWeights[1, 1], name, getattr(net.inputWeights[1, 1], name))
    template_count = len(templates._templates)
    for _ in range(3):
        nn.configure(net, [0, 1, 2], [1, 0, 1])
    assert len(templates._templates) == template_count


def test_collection_and_deletion_errors_name_fix():
    net = nn.feedforwardnet(3)
    with pytest.raises(AttributeError, match=r"net.layers\[1\].size = "):
        net.layers.size = 4
    with pytest.raises(AttributeError, match="Assign another value"):
        del net.layers[1].transferFcn
