"""Tests of radial basis designs against MATLAB's results, closed forms and brute-force search."""

import numpy as np
import pytest
from helpers import require_shared_path
from numpy.testing import assert_allclose, assert_array_equal

import nnclone as nn
from nnclone.engine.linalg import center_selection
from nnclone.mscript.runner import run_text
from nnclone.network.constructors import radial
from nnclone.network.simulation import numpy_forward
from nnclone.network.simulation.plan import get_plan

DESIGN_FUNCTIONS = [nn.newrb, nn.newrbe, nn.newgrnn, nn.newpnn]
# The mean red, green and blue of 24 photographs, times 1e9. MATLAB designed a network on them:
# net_keluaran.mat in github.com/Axver/klasifikasisenjata.
MEAN_COLORS = """
853938090 838482808 827229262 901039292 892678927 895402603 903864381 891991616 882908209
924490047 911095144 897868675 862263475 864021109 874268644 883400990 866722943 860548920
900462579 880910455 867426377 769914177 756130645 746148938 850966594 843590889 834729862
918899804 896905266 882108755 762519057 732419767 713067259 799612183 799560567 799577230
905501389 905501389 905501389 781737940 781737940 781737940 769069121 773630912 774218921
800570285 801897913 803688001 811152874 811188860 810413033 705147477 705447454 705341103
804494551 807870116 807865774 844707717 844549318 845974983 825939387 825939387 827366956
891678813 898866016 901896212 721901885 722088904 724422559 844560995 846724547 847488630
"""


def create_problem(input_count=2, sample_count=30, output_count=2, seed=0):
    generator = np.random.default_rng(seed)
    p = generator.uniform(-2, 2, (input_count, sample_count))
    return p, np.sin(generator.normal(size=(output_count, input_count)) @ p) + 0.3


def compute_activations(points, p, spread):
    return 0.5 ** (((points[:, :, None] - p[:, None]) ** 2).sum(axis=0) / spread**2)


def compute_residual(columns, x):
    return x - columns @ np.linalg.lstsq(columns, x)[0] if columns.size else x


def test_newrb_matches_matlab_centers_and_weights():
    colors = np.array(MEAN_COLORS.split(), float).reshape(24, 3).T / 1e9
    p = np.vstack([colors, colors.mean(axis=0), np.zeros((2, 24))])
    net = nn.newrb(p, np.arange(24) >= 12, 1e-6, 1, 5, 20)
    assert_array_equal(net.IW[1, 1].T, p[:, [17, 10, 14, 13, 22]])
    expected = [90.40798689, 6100.99564, 3524.51253, 46463.8409, -38117.1211, -18102.0045]
    assert_allclose(nn.getwb(net)[-6:], expected, rtol=1e-6)


@pytest.mark.filterwarnings("ignore:trainParam has its defaults")
def test_newrbe_matches_matlab_when_rank_deficient():
    saved = nn.load(require_shared_path("matlab-truth/workspaces/rbe_exact.mat"))
    net = nn.newrbe(saved.ptrain, saved.ttrain, radial.HALF_AT_SPREAD / saved.mushbiorbe.b[1][0])
    assert_allclose(nn.getwb(net), nn.getwb(saved.mushbiorbe), rtol=0, atol=1e-13)
    assert_allclose(net(saved.ptest), saved.atest, rtol=0, atol=1e-13)


def test_newgrnn_and_newpnn_match_manual():
    assert nn.newgrnn([4, 5, 6], [1.5, 3.6, 6.7])(4.5) == pytest.approx(3.01111, abs=5e-6)
    p, t = [[0, 1, 0, 1, 3, 4, 4], [0, 1, 3, 4, 1, 1, 3]], nn.ind2vec([1, 1, 2, 2, 3, 3, 3])
    assert nn.vec2ind(nn.newpnn(p, t)([[1, 0, 5], [4, 1, 2]])).tolist() == [2, 1, 3]


@pytest.mark.parametrize(("classes", "expected_text"), [(11, "0.0826446"), (12, "0.0763889")])
def test_newrb_prints_initial_error(classes, expected_text, capsys):
    nn.newrb(np.arange(2 * classes), np.tile(np.eye(classes), 2), 0, 1, 4, 2)
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == f"NEWRB, neurons = 0, MSE = {expected_text}"
    assert [line.split(",")[1] for line in lines[1:]] == [" neurons = 2", " neurons = 4"]


@pytest.mark.parametrize("seed", range(6))
def test_newrb_is_orthogonal_least_squares(seed):
    p, t = create_problem(1 + seed % 3, 17 + 5 * seed, 1 + seed % 2, seed)
    a, center_indices, errors = compute_activations(p, p, 0.6), [], [t.var(axis=1).mean()]
    for _ in range(7):
        residual = compute_residual(a[:, center_indices], a)
        explained_fractions = (t @ residual) ** 2 / np.outer(
            (t * t).sum(axis=1), (residual**2).sum(axis=0) + 1e-300
        )
        explained_fractions[:, center_indices] = 0
        center_indices.append((explained_fractions**2).sum(axis=0).argmax())
        errors.append(
            np.mean(compute_residual(np.c_[a[:, center_indices], np.ones(len(a))], t.T) ** 2)
        )
    net, tr = nn.newrb(p, t, 0, 0.6, 7, np.nan, nargout=2)
    assert_array_equal(net.IW[1, 1].T, p[:, center_indices])
    assert_allclose(tr.perf, errors, rtol=1e-8)
    assert nn.mse(t - net(p)) == pytest.approx(errors[-1])


def test_newrb_is_independent_of_chunk_size(monkeypatch):
    expected = nn.newrb(*create_problem(), 1e-3)
    monkeypatch.setattr(center_selection, "MAX_CHUNK_WORK", 1)
    assert_array_equal(nn.getwb(nn.newrb(*create_problem(), 1e-3)), nn.getwb(expected))


@pytest.mark.parametrize(("release", "error_function"), [("modern", nn.mse), ("classic", nn.sse)])
def test_newrb_stops_at_the_first_size_that_meets_the_goal(release, error_function):
    p, t = create_problem()
    with nn.release(release):
        net, tr = nn.newrb(p, t, 0.01)
    assert error_function(t - net(p)) == pytest.approx(tr.perf[-1])
    assert tr.perf[-1] < 0.01 <= tr.perf[-2]


@pytest.mark.parametrize("spread", [1e-200, 1e-3, 1, 50, 1e200])
@pytest.mark.parametrize("design", [nn.newrb, nn.newrbe])
def test_design_handles_duplicates_and_extreme_spreads(design, spread):
    p, t = (np.tile(x, 2) for x in create_problem(sample_count=12))
    net = design(p, t, spread=spread)
    assert nn.mse(t - net(p)) <= (1e-16 if spread <= 1 else 1.0001 * t.var(axis=1).mean())


@pytest.mark.parametrize("design", DESIGN_FUNCTIONS)
def test_design_fits_single_sample_and_constant_targets(design):
    assert_allclose(design([[1], [2]], [[0], [1]])([[1], [2]]), [[0], [1]], atol=1e-14)
    t = [[0, 0, 0], [1, 1, 1]]
    assert_allclose(design([1, 2, 3], t)([1, 2, 3]), t, atol=1e-12)


def test_newrbe_interpolates_with_one_zero_weight():
    p, t = create_problem()
    net = nn.newrbe(p, t, 0.7)
    assert_allclose(net(p), t, atol=1e-10)
    assert np.count_nonzero(nn.getwb(net)[90:] == 0) == len(t)
    assert_allclose(nn.radbas(0.7 * net.b[1]), 0.5)


@pytest.mark.parametrize(("center_count", "query_count"), [(1, 1), (5, 9), (30, 25), (403, 3000)])
def test_outputs_match_closed_forms(center_count, query_count):
    (p, t), x = create_problem(3, center_count), create_problem(3, query_count, seed=1)[0]
    a = compute_activations(p, x, 0.8)
    assert_allclose(nn.newgrnn(p, t, 0.8)(x), t @ a / a.sum(axis=0), atol=1e-12)
    classes = nn.ind2vec(np.arange(center_count) % 3 + 1, 3)
    assert_array_equal(nn.newpnn(p, classes, 0.8)(x), nn.compet(classes @ a))
    net = nn.newrb(p, t, 0, 0.8, 5, np.nan)
    a = compute_activations(net.IW[1, 1].T, x, 0.8)
    assert_allclose(net(x), net.LW[2, 1] @ a + net.b[2], atol=1e-12)


def test_distant_input_uses_nearest_sample():
    assert_allclose(nn.newgrnn([0, 1], [5, 7], 0.01)([-100, 100]), [5, 7])
    assert_array_equal(nn.newpnn([0, 1], np.eye(2))([100, -100]), [[0, 1], [1, 0]])


@pytest.mark.parametrize("design", DESIGN_FUNCTIONS)
def test_nan_input_affects_only_its_sample(design):
    p, t = create_problem()
    net, x = design(p, t), p.copy()
    x[0, 3] = np.nan
    y = net(x)
    assert np.isnan(y[:, 3]).all()
    assert_array_equal(np.delete(y, 3, 1), np.delete(net(p), 3, 1))


@pytest.mark.parametrize("transfer", ["radbas", "radbasn", "tribas", "softmax"])
@pytest.mark.parametrize("weight", ["dist", "negdist", "mandist"])
def test_edited_network_matches_numpy_forward_pass(transfer, weight):
    p, t = create_problem()
    net = nn.newrbe(p, t, 0.5)
    net.layers[1].transferFcn, net.inputWeights[1, 1].weightFcn = transfer, weight
    net.layers[1].netInputFcn = "netsum" if transfer == "softmax" else "netprod"
    assert_allclose(net(p), numpy_forward.simulate_layers(net, [p], 30)[2], atol=1e-11)
    assert (get_plan(net).distance_plan is None) == (weight == "mandist")


@pytest.mark.parametrize("design", DESIGN_FUNCTIONS)
def test_design_supports_save_repr_and_view(design):
    p, t = create_problem()
    net = design(p, t)
    nn.save("net.mat", net=net)
    assert_array_equal(nn.load("net.mat").net(p), net(p))
    assert_array_equal(nn.init(net)(p), net(p))
    assert "radbas(dist(IW[1, 1], p) * b[1])" in repr(net) and "None" not in repr(net)
    assert "radbas" in [text.get_text() for text in nn.view(net).axes[0].texts]


def test_designs_do_not_share_cached_template():
    first = nn.newgrnn([1, 2], [3, 4])
    first.layers[2].transferFcn, first.b[1] = "tansig", [[9], [9]]
    assert_allclose(nn.newgrnn([1, 2], [3, 4])(1.5), 3.5)


def test_script_designs_radial_networks():
    variables = run_text(
        "P = -1:.1:1; T = sin(3*P); [net, tr] = newrb(P, T, 1e-4, 0.5); e = mse(T - sim(net, P));"
        "n = net.layers{1}.size; k = tr.epoch(end); g = sim(newgrnn(P, T, 0.001), 0.5);"
        "c = vec2ind(sim(newpnn([1 2 7], ind2vec([1 1 2])), [0 9]));"
    )
    assert variables["e"] < 1e-4 and variables["n"] == variables["k"] < 10
    assert variables["g"] == pytest.approx(np.sin(1.5)) and variables["c"].tolist() == [[1, 2]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nn.newrbe([1, 2], [1, 2], 0), "spread is 0"),
        (lambda: nn.newgrnn([1, 2], [1, 2], [1, 2]), "spread is 1x2"),
        (lambda: nn.newrb([1, 2], [1, 2], -1), "goal is -1"),
        (lambda: nn.newrb([1, 2], [1, 2], 0, 1, 1.5), "MN is 1.5"),
        (lambda: nn.newrb([1, np.nan], [1, 2]), "nan in row 1, column 2"),
        (lambda: nn.newgrnn([1, 2], [1, np.inf]), "T is inf"),
        (lambda: nn.newrbe(np.ones((5, 2)), np.ones((5, 1))), "samples are columns"),
        (lambda: nn.newrbe(np.ones((5, 1)), np.ones((5, 1))), "Samples are columns"),
        (lambda: nn.newrbe([], []), "at least one"),
        (lambda: nn.newpnn([1, 2, 3], [1, 2, 2]), "ind2vec"),
        (lambda: nn.newgrnn([1, 2], [1, 2])(np.ones((2, 3))), "has 1 input"),
        (lambda: nn.newgrnn([1, 2], [1, 2])(np.inf), "infinite"),
        (lambda: nn.train(nn.newrbe([1, 2], [1, 2]), [1, 2], [1, 2]), "no training function"),
        (lambda: nn.trainlm(nn.newpnn([1, 2], np.eye(2)), [1, 2], np.eye(2)), "compet"),
    ],
)
def test_invalid_argument_raises(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("design", [nn.newrb, nn.newrbe])
def test_design_rejects_too_many_samples(design):
    x = np.arange(radial.MAX_SAMPLE_COUNT + 1)
    with pytest.raises(MemoryError, match="newgrnn or fitnet"):
        design(x, x)


@pytest.mark.parametrize("design", [nn.newrbe, nn.newgrnn, nn.newpnn])
def test_nan_in_design_inputs_propagates_to_all_outputs(design, capsys):
    net = design([[0, 1, 2], [3, np.nan, 5]], np.eye(3))
    assert np.isnan(net(np.ones((2, 4)))).all()
    assert "P is NaN in row 2, column 2" in capsys.readouterr().err


@pytest.mark.parametrize("design", [nn.newrbe, nn.newgrnn])
def test_nan_in_design_targets_propagates_to_its_row(design):
    p = [0, 1, 2]
    y = design(p, [[1, np.nan, 3], [4, 5, 7]])(p)
    assert np.isnan(y[0]).all()
    assert_allclose(y[1], design(p, [4, 5, 7])(p))
