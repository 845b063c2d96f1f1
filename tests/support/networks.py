"""Networks and problems that several test modules use."""

import numpy as np

import nnclone as nn
from nnclone.engine.transfer import TRANSFER
from nnclone.network.functions.weight_functions import WEIGHT_FUNCTIONS

REPORT_P = 2 * 3.1415926 * np.arange(1, 21) / 20
REPORT_T = 0.5 * (1 + np.cos(REPORT_P))
SMOOTH_TRANSFER_FUNCTIONS = [
    "tansig",
    "logsig",
    "purelin",
    "radbas",
    "elliotsig",
    "softmax",
    "radbasn",
]


def disable_progress(net, **fields):
    net.trainParam.update(show=np.nan, **fields)
    return net


def create_report_network(function="traingd", **fields):
    return disable_progress(nn.newff([0, 7], [6, 1], ["logsig", "purelin"], function), **fields)


def create_random_problem(seed, sample_count=None):
    """Return a random network, with skip connections and missing biases, and its data P and T."""
    generator = np.random.default_rng(seed)
    sizes = generator.integers(1, 8, generator.integers(1, 5)).tolist()
    input_count, sample_count = (
        int(generator.integers(1, 7)),
        sample_count or int(generator.integers(1, 40)),
    )
    net = nn.newff(
        [[-1, 1]] * input_count,
        sizes,
        generator.choice(SMOOTH_TRANSFER_FUNCTIONS, len(sizes)).tolist(),
    )
    for i in range(1, len(sizes) + 1):
        net.biasConnect[i] = generator.random() < 0.8
        net.inputConnect[i, 1] = i == 1 or generator.random() < 0.3
        for j in range(1, i - 1):
            net.layerConnect[i, j] = generator.random() < 0.4
    net = nn.setwb(net, generator.normal(0, 0.7, net.numWeightElements))
    p, t = (
        generator.normal(size=(input_count, sample_count)),
        generator.uniform(0.1, 0.9, (sizes[-1], sample_count)),
    )
    return disable_progress(net), p, t


def simulate_reference(net, p):
    """Compute the outputs of the static network `net` for `p` directly from its matrices.

    `net` must have no input or output processing.
    """
    a = {}
    for i in range(1, net.numLayers + 1):
        n = np.zeros((net.layers[i].size, p.shape[1]))
        n += net.b[i] if net.biasConnect[i] else 0
        n += net.IW[i, 1] @ p if net.inputConnect[i, 1] else 0
        n += sum(net.LW[i, j] @ a[j] for j in a if net.layerConnect[i, j])
        a[i] = getattr(nn, net.layers[i].transferFcn)(n)
    return a[net.numLayers]


def compute_central_differences(function, w, h=1e-6):
    """Return the central differences of `function` at `w`, with a row for each weight."""
    return np.array([(function(w + d) - function(w - d)) / (2 * h) for d in h * np.eye(len(w))])


def inspect_run(net, p, t, callback, **options):
    """Return the result of ``callback(run, w)``, called inside a training run."""
    results = []

    def trainprobe(run, w):
        results.append(callback(run, w))
        run.continues(w, 0.0)

    net = net.copy()
    net.trainFcn = nn.training_function(trainprobe)
    nn.train(disable_progress(net), p, t, **options)
    return results[0]


def randomize_weights(net):
    return nn.setwb(net, nn.randn(net.numWeightElements, 1))


def generate_static_cases():
    """Yield networks and inputs that cover each processing, weight and transfer function."""
    x, t = nn.rand(4, 12) * 50, nn.rand(3, 12) * 9
    x[1], t[1] = 7, 2
    x_with_nan = np.where(nn.rand(4, 12) < [[0.3], [0], [0], [0.3]], np.nan, x)
    yield nn.configure(nn.feedforwardnet([3, 2]), x, t), x
    yield nn.configure(nn.cascadeforwardnet([3, 2]), x, t), x
    yield nn.configure(nn.patternnet(3), x, t), x
    steps = ["fixunknowns", "removeconstantrows", "mapstd", "processpca"]
    yield nn.newff(x_with_nan, t, 3, IPF=steps, OPF=["mapstd", "processpca"]), x_with_nan
    x = nn.randn(2, 12)
    x[0, 3] = np.nan
    for function in TRANSFER:
        yield randomize_weights(nn.newff([[0, 1], [0, 1]], [3], [function])), x
    for function in WEIGHT_FUNCTIONS:
        net = randomize_weights(nn.newff([[0, 1], [0, 1]], [3, 1], ["radbas", "purelin"]))
        net.inputWeights[1, 1].weightFcn, net.layers[1].netInputFcn = function, "netprod"
        yield net, nn.rand(2, 5)
    centers = nn.rand(2, 6)
    for net in (nn.newgrnn(centers, nn.rand(2, 6), 0.1), nn.newpnn(centers, np.eye(6), 0.1)):
        yield net, nn.randn(2, 8) * 3  # far from the centers, where radbas underflows
