"""Tests of lattices and competitive constructors: documented examples and invalid input."""

import numpy as np
import pytest
from networks import disable_progress
from numpy.testing import assert_allclose, assert_array_equal

import nnclone as nn
from nnclone.mscript.runner import run_text

CENTERS = np.array([[0.0, 4, 0], [0, 0, 4]])
LABELS = np.arange(90) % 3
P = CENTERS[:, LABELS] + np.random.default_rng(0).normal(0, 0.3, (2, 90))
T = nn.ind2vec(LABELS + 1)
CONSTRUCTORS = {
    "newc": lambda: (nn.newc(nn.minmax(P), 3, 0.05), None),
    "competlayer": lambda: (nn.competlayer(3, 0.05), None),
    "classic newsom": lambda: (nn.newsom(nn.minmax(P), [4, 4], "randtop", "dist"), None),
    "newsom": lambda: (nn.newsom(P, [3, 3], "gridtop", "boxdist", 20, 2), None),
    "selforgmap": lambda: (nn.selforgmap([3, 4], 20), None),
    "newlvq": lambda: (nn.newlvq(P, 3, [1 / 3] * 3), T),
    "lvqnet": lambda: (nn.lvqnet(6), T),
}


def test_topologies_match_manual():
    assert nn.gridtop(2, 3).tolist() == [[0, 1, 0, 1, 0, 1], [0, 0, 1, 1, 2, 2]]
    expected = [[0, 1, 0.5, 1.5, 0, 1], [0, 0, 0.866, 0.866, 1.7321, 1.7321]]
    assert_allclose(nn.hextop([2, 3]), expected, atol=5e-5)
    assert nn.boxdist(nn.gridtop(2, 3))[0].tolist() == [0, 1, 1, 1, 2, 2]


def test_initial_weights_match_manual():
    net = nn.newc([[0, 1], [0, 1]], 2)
    assert_allclose(nn.getwb(net), [5.4366] * 2 + [0.5] * 4, atol=5e-5)
    assert_array_equal(net.b[1], nn.initcon(2))
    assert_array_equal(nn.newsom([[0, 2], [0, 1]], [2, 3]).IW[1, 1], [[1, 0.5]] * 6)
    assert_array_equal(nn.midpoint(6, [[0, 2], [0, 1]]), [[1, 0.5]] * 6)
    net = nn.newlvq([[-3, 3], [-2, 2]], 4, [0.6, 0.4])
    assert nn.init(net).LW[2, 1].tolist() == [[1, 1, 0, 0], [0, 0, 1, 1]]


@pytest.mark.parametrize(
    ("topology", "dimensions", "neighbor_count"),
    [
        (nn.gridtop, [5, 5], 4),
        (nn.gridtop, [3, 3, 3], 6),
        (nn.hextop, [7], 2),
        (nn.hextop, [5, 5], 6),
        (nn.hextop, [5, 5, 5], 12),
        (nn.tritop, [6, 5], 3),
    ],
)
def test_topology_has_unit_neighbor_distance(topology, dimensions, neighbor_count):
    positions = topology(dimensions)
    distances = nn.dist(positions)
    assert distances[distances > 0].min() == pytest.approx(1)
    assert (nn.linkdist(positions) == 1).sum(axis=0).max() == neighbor_count
    assert nn.linkdist(positions).max() < len(distances)


def test_linkdist_equals_mandist_on_grid():
    positions = nn.gridtop(15, 17)
    assert_array_equal(nn.linkdist(positions), nn.mandist(positions))
    assert nn.linkdist([0, 1, 1, 5])[0].tolist() == [0, 1, 1, 4]


def test_randtop_is_seeded_and_connected():
    positions = nn.randtop(8, 8)
    assert positions.min(axis=1).tolist() == [0, 0] and nn.linkdist(positions).max() < 20
    assert not np.array_equal(nn.randtop(8, 8), positions)
    nn.rng(0)
    assert_array_equal(nn.selforgmap([8, 8], topologyFcn="randtop").layers[1].positions, positions)


def test_lattice_updates_with_layer_properties():
    net = nn.newsom([[0, 1]], [2, 3])
    net_copy = net.copy()
    layer = net_copy.layers[1]
    layer.topologyFcn, layer.distanceFcn, layer.dimensions = "gridtop", "dist", [3, 4]
    assert net_copy.IW[1, 1].shape == (12, 1)
    assert_array_equal(layer.distances, nn.dist(nn.gridtop(3, 4)))
    layer.positions = 2 * nn.gridtop(12)
    layer.distanceFcn = "mandist"
    assert layer.distances.max() == 22
    layer.size = 5
    assert layer.dimensions.tolist() == [5] and layer.distances.max() == 4
    assert_array_equal(net.layers[1].distances, nn.linkdist(nn.hextop(2, 3)))
    assert not nn.fitnet().layers[1].positions.size


@pytest.mark.parametrize("input_count", [3, 40])
def test_som_initializes_along_principal_components(input_count):
    x = (
        np.random.default_rng(0).normal(size=(input_count, 20))
        * np.arange(1, input_count + 1)[:, None]
        + 5
    )
    net = nn.configure(nn.selforgmap([3, 5], topologyFcn="gridtop"), x)
    w = net.IW[1, 1]
    variances, axes = np.linalg.eigh(np.cov(x, bias=True))
    assert_allclose(w[7], x.mean(axis=1))
    for k, side in ((-1, w[12] - w[0]), (-2, w[2] - w[0])):
        assert_allclose(abs(side), abs(4 * np.sqrt(variances[k]) * axes[:, k]), atol=1e-9)
    assert_array_equal(nn.init(net).IW[1, 1], w)
    assert_array_equal(nn.initsompc(x, [3, 5], nn.gridtop(3, 5)), w)


def test_lvqnet_allocates_neurons_by_class_frequency():
    t = nn.ind2vec([1, 1, 1, 2, 3])
    assert nn.configure(nn.lvqnet(10), P[:, :5], t).LW[2, 1].sum(axis=1).tolist() == [6, 2, 2]
    with pytest.warns(UserWarning, match=r"classes \[2\] get none of the 2 neurons"):
        nn.configure(nn.lvqnet(2), P[:, :5], t)


@pytest.mark.parametrize("kind", CONSTRUCTORS)
def test_network_separates_clusters_and_survives_save(kind):
    initial_net, t = CONSTRUCTORS[kind]()
    nn.save("start.mat", net=disable_progress(initial_net, epochs=60))
    loaded, seed = nn.load("start.mat").net, nn.rng()
    net = nn.train(initial_net, P, t)
    assert not (net(P) @ T.T > 0).sum(axis=1).max() > 1  # no output serves two clusters
    nn.rng(seed)
    assert_array_equal(nn.getwb(nn.train(loaded, P, t)), nn.getwb(net))
    nn.save("net.mat", net=net)
    loaded = nn.load("net.mat").net
    assert_array_equal(loaded(P), net(P))
    assert_array_equal(nn.getwb(nn.init(loaded)), nn.getwb(nn.revert(net)))
    assert "compet" in [text.get_text() for text in nn.view(net).axes[0].texts]


def test_one_dimensional_som_becomes_monotonic():
    net = nn.train(disable_progress(nn.newsom([0, 1], 10), epochs=30), nn.rand(1, 100))
    assert abs(np.sign(np.diff(net.IW[1, 1][:, 0])).sum()) == 9


def test_batch_som_converges_to_cluster_means():
    net = nn.train(nn.selforgmap(3), P)
    assert_allclose(net.IW[1, 1][net(CENTERS).argmax(axis=0)], T @ P.T / 30)
    assert net.tr.num_epochs == 200 and np.isnan(net.tr.perf).all()


def test_learncon_activates_dead_neuron():
    win_counts = []
    for conscience_rate in (0, 0.001):
        net = disable_progress(nn.newc(P, 2, 0.05, conscience_rate), epochs=100)
        net.IW[1, 1] = [[1, 1], [30, 30]]
        win_counts.append(nn.train(net, P)(P).sum(axis=1).min())
    assert win_counts[0] == 0 and win_counts[1] >= 30


def test_unconfigure_keeps_the_lattice():
    net = nn.unconfigure(nn.newsom(P, [2, 3]))
    assert nn.train(net, np.vstack([P, P])).IW[1, 1].shape == (6, 4)


def test_newsom_selects_learning_function_by_call_form():
    def get_learning_settings(*arguments):
        weight = nn.newsom(*arguments).inputWeights[1, 1]
        return weight.learnFcn, *weight.learnParam.values()

    assert get_learning_settings(nn.minmax(P)) == ("learnsom", 0.9, 1000, 0.02, 1)
    assert get_learning_settings(P, 4, [], [], 0.5, 10, [], 2) == ("learnsom", 0.5, 10, 0.02, 2)
    assert get_learning_settings(P) == ("learnsomb", 3, 100)
    assert get_learning_settings(nn.minmax(P), 4, [], [], 50, 2) == ("learnsomb", 2, 50)
    with nn.release("classic"):
        assert get_learning_settings(P)[0] == "learnsom"


def test_som_plots_show_hits_and_distances():
    net = nn.train(nn.selforgmap([4, 3]), P)
    hits = [int(text.get_text()) for text in nn.plotsomhits(net, P).axes[0].texts]
    assert hits == net(P).sum(axis=1).tolist()
    first, second = np.nonzero(np.triu(net.layers[1].distances == 1))
    distances = nn.dist(net.IW[1, 1].T)[first, second]
    assert_allclose(nn.plotsomnd(net).axes[0].collections[0].get_array(), distances)
    layer = nn.newc(P, 3)
    assert nn.plotsom(layer.IW[1, 1], layer.layers[1].distances).axes


def test_script_trains_competitive_networks(capsys):
    variables = run_text(
        "P = [.1 .8 .1 .9; .2 .9 .1 .8]; net = newc([0 1; 0 1], 2); net.trainParam.epochs = 50;"
        "net = train(net, P); c = vec2ind(sim(net, P));"
        "map = selforgmap([2 4], 'topologyFcn', 'gridtop'); map.layers{1}.dimensions = [2 3];"
        "x = map.layers{1}.positions; map = train(map, P); y = map(P);"
    )
    assert variables["c"].tolist() in ([[1, 2, 1, 2]], [[2, 1, 2, 1]]) and variables["y"].shape == (
        6,
        4,
    )
    assert_array_equal(variables["x"], nn.gridtop(2, 3))
    lines = capsys.readouterr().out.strip().splitlines()  # and no empty training curve is saved
    assert lines[-2:] == ["TRAINR, Epoch 50/50", "TRAINR, Maximum epoch reached."]


@pytest.mark.parametrize(
    "arguments",
    [([6, 1],), ([6, 1], ["logsig", "purelin"], "traingd"), (1, ["tansig"]), (T, 5), (T[0], 5)],
)
def test_newc_rejects_newcf_arguments(arguments):
    with pytest.raises(TypeError, match="use newcf"):
        nn.newc(P, *arguments)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: nn.newc(P, 0), ValueError, "above 0"),
        (lambda: nn.newc([], 2), ValueError, "no inputs"),
        (lambda: nn.newc([0, np.inf], 2), ValueError, "infinite"),
        (lambda: nn.competlayer([2, 3]), ValueError, "one number"),
        (lambda: nn.competlayer(2, 5), ValueError, "lr is 5"),
        (lambda: nn.selforgmap([2, 0]), ValueError, "above 0"),
        (lambda: nn.selforgmap([2, 2.5]), ValueError, "each axis"),
        (lambda: nn.selforgmap([2, 2], 9, 3, "hexagon"), ValueError, "hextop"),
        (lambda: nn.selforgmap([2, 2], "coverSteps"), ValueError, "without a value"),
        (lambda: nn.selforgmap([1000, 1000]), MemoryError, "limit .* is 10,000"),
        (lambda: nn.gridtop(10**6, 10**6), MemoryError, "positions"),
        (lambda: nn.selforgmap()(P), ValueError, "Train it first"),
        (lambda: nn.newlvq(P, 4, [30, 70]), ValueError, "summing to 1"),
        (lambda: nn.lvqnet(4, 0.1, "learnk"), ValueError, "learnlv1"),
        (lambda: nn.initsompc(P, [2, 2], nn.hextop(2, 3)), ValueError, "for each neuron"),
        (lambda: setattr(nn.selforgmap().layers[1], "positions", P), ValueError, "64 neurons"),
    ],
)
def test_invalid_argument_raises(call, error, message):
    with pytest.raises(error, match=message):
        call()
