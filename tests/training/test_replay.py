"""Tests that reproduce MATLAB's saved runs, from the seed to the final weights."""

import json
import re

import numpy as np
import pytest
from helpers import SHARED, require_shared_path
from networks import disable_progress

import nnclone as nn

CASES_PATH = SHARED / "matlab-truth/cases.json"
CASES = (
    {case["name"]: case for case in json.loads(CASES_PATH.read_text())}
    if CASES_PATH.exists()
    else {}
)
EXPECTED_STOP_MESSAGES = {
    "epochs": "Maximum epoch reached.",
    "val": "Validation stop.",
    "goal": "Performance goal met.",
}
SEPARATELY_TESTED_CASES = ("lm_narnet", "gdm_5000_epochs", "scg_wine_sensitive", "oss_letters")


def parametrize_cases(*fields, excluded=()):
    names = [
        name for name, case in CASES.items() if set(fields) <= set(case) and name not in excluded
    ]
    return pytest.mark.parametrize("name", names)


def load_case(name):
    return CASES.get(name), nn.load(require_shared_path(f"matlab-truth/workspaces/{name}.mat"))


def get_variable(workspace, name):
    return np.transpose(workspace[name[:-1]]) if name.endswith("'") else workspace[name]


def seed_random_stream(case):
    nn.rng(0) if case["stream"] == "rng(0)" else nn.rand("state", 0)
    nn.rand(1, case["init_offset"])


def get_tolerance(case, quantity):
    """Return 100 times the error that an independent implementation reached for `quantity`."""
    match = re.search(rf"{quantity} (\de-\d+)", case["reached"])
    return 100 * float(match[1]) if match else 1e-13


def load_dataset(case, workspace):
    if "data" in case:
        data = np.loadtxt(require_shared_path(f"matlab-truth/{case['data']}"), delimiter=",").T
        return data[:-1], data[-1]
    return get_variable(workspace, case["inputs"]), get_variable(workspace, case["targets"])


def replay_case(name, **fields):
    case, workspace = load_case(name)
    saved, matlab_record = workspace[case["net"]], workspace.get(case.get("tr", ""))
    if "init_offset" in case:
        seed_random_stream(case)
        net = nn.init(saved)
    else:
        net = nn.revert(saved)
        net.divideFcn = "divideind"
        net.divideParam.update(
            {key: matlab_record[key] for key in ("trainInd", "valInd", "testInd")}
        )
    return (
        case,
        saved,
        matlab_record,
        nn.train(disable_progress(net, **fields), *load_dataset(case, workspace)),
    )


@parametrize_cases("net", "init_offset")
@pytest.mark.filterwarnings("ignore:trainParam has its defaults")  # one file lacks them
def test_initial_weights_match_matlab(name):
    case, workspace = load_case(name)
    saved = workspace[case["net"]]
    seed_random_stream(case)
    actual, expected = nn.getwb(nn.init(saved)), nn.getwb(nn.revert(saved))
    next_draw = nn.rand()
    assert np.abs(actual - expected).max() < 1e-14 * np.abs(expected).max()
    seed_random_stream(case)
    assert nn.rand(1, case["init_draws"] + 1).flat[-1] == next_draw


@parametrize_cases("num_epochs", excluded=SEPARATELY_TESTED_CASES)
def test_training_matches_matlab(name):
    case, saved, matlab_record, (net, tr) = replay_case(name)
    assert (tr.num_epochs, tr.best_epoch) == (case["num_epochs"], case["best_epoch"])
    assert tr.stop == EXPECTED_STOP_MESSAGES[case["stop"]]
    assert np.abs(nn.getwb(net) - nn.getwb(saved)).max() <= get_tolerance(case, "weights")
    if matlab_record is None:
        return
    for key in ("trainInd", "valInd", "testInd", "val_fail"):
        np.testing.assert_array_equal(tr[key], np.ravel(matlab_record[key]))
    np.testing.assert_allclose(
        tr.perf, np.ravel(matlab_record.perf), rtol=get_tolerance(case, "perf")
    )
    for key in {"vperf", "tperf", "gradient", "mu", "lr", "gamk", "ssX"} & set(
        matlab_record.states
    ):
        np.testing.assert_allclose(
            tr[key], np.ravel(matlab_record[key]), rtol=1e4 * get_tolerance(case, "perf")
        )


def test_ill_conditioned_run_matches_first_epochs():
    _, _, matlab_record, (_, tr) = replay_case("scg_wine_sensitive")
    np.testing.assert_allclose(tr.perf[:21], np.ravel(matlab_record.perf)[:21], rtol=1e-5)


def test_traingdm_matches_matlab_after_5000_epochs():
    case, saved = load_case("gdm_5000_epochs")
    seed_random_stream(case)
    net = nn.newff(nn.minmax(saved["x"]), [168, 4], ["logsig", "purelin"], "traingdm")
    net = nn.train(
        disable_progress(net, lr=0.1, mc=0.9, goal=1e-4, epochs=5000), saved["x"], saved["y"]
    )
    for actual, key in (
        (net.IW[1, 1], "IW"),
        (net.LW[2, 1], "LW"),
        (net.b[1], "b1"),
        (net.b[2], "b2"),
    ):
        np.testing.assert_allclose(actual, np.reshape(saved[key], actual.shape), atol=5e-11)


@pytest.mark.parametrize(
    ("name", "build_network"),
    [
        ("lm_feedforwardnet", lambda p, t: nn.feedforwardnet(10)),
        (
            "gdx_fresh_start",
            lambda p, t: nn.newff(nn.minmax(p), [10, 1], ["logsig", "purelin"], "traingdx"),
        ),
    ],
)
def test_replay_from_constructor_matches_matlab(name, build_network):
    case, workspace = load_case(name)
    saved, (p, t) = workspace[case["net"]], load_dataset(case, workspace)
    seed_random_stream(case)
    net = build_network(p, t)
    net.trainParam = saved.trainParam
    net = nn.train(disable_progress(net), p, t)
    np.testing.assert_allclose(nn.getwb(net), nn.getwb(saved), atol=1e-11)
    assert net.input.processFcns == saved.input.processFcns


@pytest.mark.parametrize("name", ["trainr_sample_order", "trainc_last_epoch", "randtop_positions"])
def test_script_prints_the_values_that_matlab_saved(name, capsys):
    script = require_shared_path(f"cases/faults/{name}.m")
    nn.run(script)
    assert capsys.readouterr().out == script.with_suffix(".expected").read_text()
