"""Tests of loading workspaces that MATLAB saved."""

import json

import numpy as np
import pytest
from helpers import SHARED, require_matio, require_shared_path

import nnclone as nn
from nnclone.storage import reader

CASES_PATH = SHARED / "matlab-truth" / "cases.json"
CASES = (
    [case for case in json.loads(CASES_PATH.read_text()) if "net" in case]
    if CASES_PATH.exists()
    else []
)
# Two workspaces are excerpts without the subsystem data that holds their parameters.
pytestmark = pytest.mark.filterwarnings("ignore:trainParam has its defaults")


def load_workspace(name, *names):
    return nn.load(require_shared_path(f"matlab-truth/workspaces/{name}.mat"), *names)


def get_variable(variables, name):
    return variables[name[:-1]].T if name.endswith("'") else variables[name]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_loaded_network_matches_matlab_outputs(case):
    if case["name"] == "classdef_2024":
        require_matio()
    variables = load_workspace(case["name"])
    net = variables[case["net"]]
    assert net.numWeightElements > 0
    if "sim_output" in case:
        expected = get_variable(variables, case["sim_output"])
        actual = net(get_variable(variables, case["sim_input"]))
        np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-13 * abs(expected).max())
    if "tr" in case:
        tr = variables[case["tr"]]
        assert tr.perf.shape == tr.epoch.shape == (tr.num_epochs + 1,)
        assert min(np.concatenate([tr.trainInd, tr.valInd, tr.testInd])) == 0
    nn.save("again.mat", net=net)
    assert np.array_equal(nn.load("again.mat").net.weights, net.weights)


def test_revert_restores_seeded_initial_weights():
    net = load_workspace("init_fitnet_fresh").net1
    nn.rng(0)
    expected_net = nn.configure(nn.fitnet(10), net.input.range, net.output.range)
    np.testing.assert_allclose(nn.getwb(nn.revert(net)), nn.getwb(expected_net), atol=1e-14)


def test_loaded_record_has_zero_based_indices():
    case = next((case for case in CASES if case["name"] == "scg_bodyfat"), {})
    variables = load_workspace("scg_bodyfat")
    net, tr = variables[case["net"]], variables[case["tr"]]
    x, t = (get_variable(variables, case[name])[:, tr.valInd] for name in ("inputs", "targets"))
    assert nn.mse(t, net(x)) == pytest.approx(tr.best_vperf, rel=1e-12)
    assert np.array_equal(np.flatnonzero(tr.valMask == 1), tr.valInd)


@pytest.mark.parametrize("uses_matio", [True, False])
def test_opaque_parameters_are_read(uses_matio, monkeypatch):
    if uses_matio:
        require_matio()
    else:
        monkeypatch.setattr(reader, "find_spec", lambda name: None)
    parameters = load_workspace("nntool_opaque_params").fg.trainParam
    assert (parameters.show, parameters.max_fail) == (26, 15)


def test_load_without_matio_names_the_extra(monkeypatch):
    monkeypatch.setattr(reader, "find_spec", lambda name: None)
    with pytest.raises(ValueError, match=r"nnclone\[matio\]"):
        load_workspace("classdef_2024")
    assert load_workspace("classdef_2024", "veri").veri.shape == (9, 1030)
