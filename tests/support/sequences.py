"""Networks with delays, and a reference simulation of them, for several test modules."""

import numpy as np
from networks import SMOOTH_TRANSFER_FUNCTIONS, disable_progress

import nnclone as nn


def simulate_plant(step_count=120):
    """Return the input and output sequences of a small nonlinear system over `step_count` steps."""
    x, y = np.random.default_rng(0).uniform(-1, 1, step_count), np.zeros(step_count)
    for k in range(2, step_count):
        y[k] = 0.5 * y[k - 1] - 0.2 * y[k - 2] + np.sin(x[k - 1])
    return nn.con2seq(x), nn.con2seq(y)


def create_random_cell(generator, sizes, step_count, sample_count):
    cell = np.empty((len(sizes), step_count), object)
    for i, ts in np.ndindex(cell.shape):
        cell[i, ts] = generator.uniform(0.1, 0.9, (sizes[i], sample_count))
    return cell


def create_random_recurrent_problem(seed):
    """Return a network with random loops, delays and ports, and its X, T, Xi and Ai."""
    generator = np.random.default_rng(seed)
    layer_count, input_count = int(generator.integers(1, 4)), int(generator.integers(0, 3))
    net = nn.Network(input_count, layer_count)
    for j in range(1, input_count + 1):
        net.inputs[j].size = int(generator.integers(1, 4))

    def draw_delays(min_delay):
        return generator.permutation(np.arange(min_delay, 4))[: generator.integers(1, 3)]

    for i in range(1, layer_count + 1):
        net.layers[i].size = int(generator.choice([1, 2, 3, 9], p=[0.3, 0.3, 0.3, 0.1]))
        net.layers[i].transferFcn = str(generator.choice(SMOOTH_TRANSFER_FUNCTIONS))
        net.biasConnect[i] = generator.random() < 0.8
        net.outputConnect[i] = i == layer_count or generator.random() < 0.3
        for j in range(1, input_count + 1):
            if i == 1 or generator.random() < 0.3:
                net.inputConnect[i, j] = True
                net.inputWeights[i, j].delays = draw_delays(0)
        for j in range(1, layer_count + 1):
            if j == i - 1 or (i, j) == (1, layer_count) or generator.random() < 0.4:
                net.layerConnect[i, j] = True
                net.layerWeights[i, j].delays = draw_delays(int(j >= i))
    net = nn.setwb(net, generator.normal(0, 0.4, net.numWeightElements))
    net.trainFcn = "trainlm"
    step_count, sample_count = (
        int(generator.integers(1, 12)),
        int(generator.choice([1, 1, 3, 9, 30])),
    )
    input_sizes, layer_sizes, output_sizes = (
        [x.size for x in t if x] for t in (net.inputs, net.layers, net.outputs)
    )
    shapes = [
        (input_sizes, step_count),
        (output_sizes, step_count),
        (input_sizes, net.numInputDelays),
        (layer_sizes, net.numLayerDelays),
    ]
    return disable_progress(net), *(
        create_random_cell(generator, *shape, sample_count) for shape in shapes
    )


def simulate_recurrent_reference(net, X, Xi, Ai, frozen_outputs=None):
    """Return each layer's outputs by time step. Delayed reads use `frozen_outputs` if passed."""
    p = {(j + 1, ts - Xi.shape[1]): x for (j, ts), x in np.ndenumerate(np.hstack([Xi, X]))}
    a = {(i + 1, ts - Ai.shape[1]): x for (i, ts), x in np.ndenumerate(Ai)}
    layers = range(1, net.numLayers + 1)
    for ts in range(X.shape[1]):
        for i in layers:
            n = np.zeros_like(Ai[i - 1, 0]) + (net.b[i] if net.biasConnect[i] else 0)
            for j in range(1, net.numInputs + 1):
                if weight := net.inputWeights[i, j]:
                    n += net.IW[i, j] @ np.vstack([p[j, ts - d] for d in weight.delays])
            for j in layers:
                if weight := net.layerWeights[i, j]:
                    delayed_outputs = [
                        (frozen_outputs if frozen_outputs and d else a)[j, ts - d]
                        for d in weight.delays
                    ]
                    n += net.LW[i, j] @ np.vstack(delayed_outputs)
            a[i, ts] = getattr(nn, net.layers[i].transferFcn)(n)
    return a


def stack_outputs(net, a, step_count):
    output_layers = [i for i in range(1, net.numLayers + 1) if net.outputConnect[i]]
    return np.block([[a[i, ts] for ts in range(step_count)] for i in output_layers])
