"""Tests that every assignable attribute and argument is validated before it reaches a kernel."""

from contextlib import suppress

import numpy as np
import pytest
from networks import REPORT_P, REPORT_T, create_report_network, inspect_run, simulate_reference
from numpy.testing import assert_allclose, assert_array_equal

import nnclone as nn

EXPECTED_ERRORS = (ValueError, TypeError, LookupError, MemoryError)


@pytest.mark.parametrize(
    "name", ["weights", "initial_weights", "components", "weight_slices", "plan", "tr"]
)
@pytest.mark.parametrize("value", [np.zeros(3), np.zeros(20), np.zeros((19, 2)), "text"])
def test_invalid_state_is_rejected_and_changes_nothing(name, value):
    net = create_report_network()
    expected = net(REPORT_P)
    with pytest.raises((TypeError, ValueError), match=name):
        setattr(net, name, value)
    assert_array_equal(net(REPORT_P), expected)
    assert_array_equal(nn.revert(net)(REPORT_P), expected)


@pytest.mark.parametrize(
    "value",
    [
        list(range(19)),
        np.arange(19, dtype=np.float32),
        np.arange(19.0).repeat(2)[::2],
        np.arange(19.0).astype(">f8"),
        np.arange(19.0)[:, None],
    ],
)
def test_weights_are_converted_to_the_kernel_layout(value):
    net = create_report_network()
    net.weights = value
    assert nn.getwb(net).tolist() == list(range(19))
    assert_allclose(net(REPORT_P), simulate_reference(net, REPORT_P[None])[0])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "value", [None, -1, 0, 2, 2.5, np.nan, "text", [[0, 1]] * 3, [0, 1, 2], np.zeros((2, 2, 2))]
)
def test_property_assignment_raises_or_keeps_network_consistent(value):
    def get_owners(net):
        return [net, *net.components.values()]

    original = create_report_network(epochs=1)
    for index, owner in enumerate(get_owners(original)):
        for name in owner.get_properties():
            net = original.copy()
            net(REPORT_P)  # builds the plan, which the assignment must invalidate
            with suppress(*EXPECTED_ERRORS):
                setattr(get_owners(net)[index], name, value)
            assert len(net.weights) == sum(
                x.row_count * x.column_count for x in net.weight_slices.values()
            )
            p = np.tile(REPORT_P, (net.input.size if net.input else 1, 1))
            try:
                actual = net(p)
                nn.train(net, p, np.zeros_like(actual))
            except EXPECTED_ERRORS:
                continue
            if net.IW[1, 1].shape[1:] == (len(p),) and net.plan.direct_arguments:
                assert_allclose(actual, simulate_reference(net, p), atol=1e-12, err_msg=name)


@pytest.mark.parametrize(
    "call",
    [
        lambda run, w: run.record(np.zeros(3), 1, 1, 1),
        lambda run, w: run.step(np.eye(3), w, w, 1, 0),
        lambda run, w: run.step(np.eye(19), w[:3], w[:3], 1, 0),
        lambda run, w: run.determined(np.ones((19, 3)), 1),
        lambda run, w: run.score(-3, w),
        lambda run, w: run.stop(99),
    ],
)
def test_run_methods_validate_their_arguments(call):
    with pytest.raises(ValueError, match="expected"):
        inspect_run(create_report_network(), REPORT_P, REPORT_T, call)


@pytest.mark.parametrize("function", [nn.sim, nn.train, nn.adapt])
@pytest.mark.parametrize("constructor", [nn.lvqnet, nn.fitnet, nn.layrecnet])
def test_layer_without_neurons_is_rejected(constructor, function):
    p, t = np.arange(8.0).reshape(2, 4), nn.ind2vec([1, 2, 1, 2])
    net = nn.configure(constructor(4), p, t)
    net.layers[1].size = 0
    with pytest.raises(ValueError, match="Layer 1 has no neurons"):
        function(net, p, T=t)
