"""Tests of line search training functions against MATLAB's printed logs and saved records."""

from types import SimpleNamespace

import numpy as np
import pytest
from helpers import require_shared_path
from networks import disable_progress

import nnclone as nn
from nnclone.training.optimizers.line_search import prepare_search, search_line

# The chapter "Backpropagation" of toolbox 4's user's guide trains one 2-3-1 network by each
# function. Each item is the number of draws since rand('state', 0), and {epoch: (mse, gradient)}.
# The values are model-recalled, and not checked against a copy of the guide.
USER_GUIDE_LOGS = {
    "traincgf": (
        120,
        {
            0: (2.15911, 3.17681),
            5: (0.111081, 0.602109),
            10: (0.0095015, 0.197436),
            15: (0.000508668, 0.0439273),
            17: (1.33611e-6, 0.00562836),
        },
    ),
    "traincgp": (
        140,
        {
            0: (1.21966, 1.77008),
            5: (0.227447, 0.86507),
            10: (0.000237395, 0.0174276),
            15: (9.28243e-5, 0.00485746),
            20: (1.46146e-5, 0.000912838),
            25: (1.05893e-5, 0.00238173),
            26: (9.10561e-6, 0.00197441),
        },
    ),
    "traincgb": (160, {0: (2.5245, 3.66882), 5: (4.86255e-7, 0.00145878)}),
    "trainbfg": (
        200,
        {0: (0.492231, 2.16307), 5: (0.000744953, 0.0196826), 8: (7.69867e-6, 0.00497404)},
    ),
    "trainoss": (
        240,
        {0: (0.665136, 1.61966), 5: (0.000321921, 0.0261425), 7: (7.85697e-6, 0.00527342)},
    ),
}


@pytest.mark.parametrize("function", USER_GUIDE_LOGS)
def test_classic_training_matches_user_guide_log(function):
    draw_count, expected = USER_GUIDE_LOGS[function]
    p, t = [[-1, -1, 2, 2], [0, 5, 0, 5]], [-1, -1, 1, 1]
    with nn.release("classic"):
        nn.rand("state", 0)
        nn.rand(1, draw_count)
        net = nn.newff(nn.minmax(p), [3, 1], ["tansig", "purelin"], function)
        _, tr = nn.train(disable_progress(net, goal=1e-5), p, t)
    assert tr.num_epochs == max(expected)
    actual = {k: (float(f"{tr.perf[k]:g}"), float(f"{tr.gradient[k]:g}")) for k in expected}
    assert actual == expected


def get_trial_steps(function, start, last_step, last_decrease, trial_results):
    """Return the step lengths that the search `function` tries.

    `start` and each of `trial_results` are (f, f') pairs.
    """
    setup = SimpleNamespace(net=nn.feedforwardnet(1, function), arguments={})
    prepare_search(setup)
    steps = []

    def compute_gradient(w):
        f, derivative = trial_results[len(steps)]
        steps.append(w.item())
        return f, np.array([derivative])

    run, w, d = SimpleNamespace(gradient=compute_gradient), np.zeros(1), np.ones(1)
    perf, g = start[0], np.array([start[1]])
    a, _, _ = search_line(run, w, d, perf, g, last_step, last_decrease, setup.arguments["search"])
    assert a == steps[-1]
    return steps


@pytest.mark.parametrize(
    ("function", "start", "last_step", "last_decrease", "trial_results", "matlab_step"),
    [
        pytest.param(
            "traincgf",
            (5.439548172, -33.62560726),
            0.0,
            5.439548172,
            [(1.287197383, 3.50147229), (1.204517522, 0.14)],
            0.2792655728,
            id="cgf_digits-epoch-1-estimate-from-performance",
        ),
        pytest.param(
            "trainoss",
            (0.2017235918, -0.09898749977),
            2.602180231,
            0.2983826122 - 0.2017235918,
            [(0.1270533527, 0.0128)],
            1.952954074,
            id="oss_letters-epoch-3-estimate-from-decrease",
        ),
        pytest.param(
            "trainoss",
            (0.184533531, -0.007909414976),
            1.645482592,
            0.3133696119 - 0.184533531,
            [(0.6875, 0.0292), (0.1685575943, -0.00178)],
            3.257790401,
            id="oss_letters_24_epochs-epoch-3-no-refinement",
        ),
    ],
)
def test_modern_search_selects_saved_step(
    function, start, last_step, last_decrease, trial_results, matlab_step
):
    steps = get_trial_steps(function, start, last_step, last_decrease, trial_results)
    assert steps[-1] == pytest.approx(matlab_step, rel=1e-8)


def test_srchcha_expands_by_half_decades():
    expected = 0.01 * np.array([1, 3, 10, 30])
    parabola = [((a - 0.3) ** 2, 2 * (a - 0.3)) for a in expected]
    assert get_trial_steps("traincgf", (0.09, -0.6), 0.01, 0.0, parabola) == pytest.approx(expected)


def load_workspace(name):
    return nn.load(require_shared_path(f"matlab-truth/workspaces/{name}.mat"))


def replay_record(net, matlab_record, p, t, **fields):
    net.divideFcn = "divideind"
    net.divideParam.update({key: matlab_record[key] for key in ("trainInd", "valInd", "testInd")})
    return nn.train(disable_progress(net, **fields), p, t).tr


def assert_records_match(tr, matlab_record, keys, rtol):
    for key in keys:
        expected = np.ravel(matlab_record[key])[: tr.num_epochs + 1]
        np.testing.assert_allclose(tr[key], expected, rtol=rtol, err_msg=key)


def test_traincgf_matches_saved_record():
    saved = load_workspace("cgf_digits")
    net, p, t = nn.revert(saved["net_2"]), saved["my_inputs"], saved["target"]
    tr = replay_record(net, saved["tr"], p, t, epochs=30)
    assert tr.num_epochs == 30
    assert_records_match(tr, saved["tr"], ("a", "perf", "vperf", "gradient"), rtol=1e-6)


@pytest.mark.parametrize(
    ("name", "init_offset", "rtol"),
    [
        ("oss_letters", None, 1e-8),
        ("oss_letters_24_epochs", None, 1e-4),
        # The file's record is of an earlier run than its network. These draws end where the
        # record's division of the samples starts.
        ("oss_letters_backtracking", 5_470_814, 1e-10),
    ],
)
def test_trainoss_matches_saved_record(name, init_offset, rtol):
    saved = load_workspace(name)
    net = nn.revert(saved["net"])
    if init_offset:
        nn.rng(0)
        nn.rand(1, init_offset)
        net = nn.init(net)
    tr = replay_record(net, saved["tr"], saved["x"], saved["t"])
    assert (tr.num_epochs, tr.stop) == (saved["tr"].num_epochs, saved["tr"].stop)
    assert_records_match(tr, saved["tr"], ("a", "perf", "vperf", "gradient", "dperf"), rtol)
