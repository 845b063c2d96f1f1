"""Tests of the digit recipes against NumPy references of their update rules, and on MNIST."""

import re
import struct
from pathlib import Path

import numpy as np
import pytest
from helpers import require_shared_path
from networks import disable_progress

import nnclone as nn
from nnclone.cli.dispatch import main
from nnclone.io.idx import MNIST_NAMES


def generate_images(count):
    """Return `count` sparse 28 x 28 images (noisy copies of ten prototypes), and their labels."""
    generator = np.random.default_rng(0)
    labels, shapes = generator.integers(0, 10, count), generator.random((10, 28, 28)) < 0.2
    return (shapes[labels] * generator.integers(0, 256, (count, 28, 28))).astype("u1"), labels


def write_digits(count):
    images, labels = generate_images(count)
    for name, array in zip(MNIST_NAMES, [images, labels.astype("u1")] * 2, strict=True):
        header = struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape)
        Path(name).write_bytes(header + array.tobytes())


def sigmoid(n):
    return 1 / (1 + np.exp(-n))


def train_reference(recipe, p, t, eta, mini_size=10, numda=0.1):
    w1, b1, w2, b2 = nn.randn(30, 784), nn.randn(30, 1), nn.randn(10, 30), nn.randn(10, 1)
    decay_factor, bias_rate = 1, eta
    if recipe == "bpback2":
        w1, w2 = w1 / 28, w2 / np.sqrt(30)
        decay_factor, bias_rate = 1 - eta * numda / p.shape[1], eta / mini_size
    for q in range(p.shape[1] // mini_size * mini_size):
        hidden = sigmoid(w1 @ p[:, [q]] + b1)
        y = sigmoid(w2 @ hidden + b2)
        output_delta = (t[:, [q]] - y) * (1 if recipe == "bpback2" else y * (1 - y))
        hidden_delta = w2.T @ output_delta * hidden * (1 - hidden)
        w2, b2 = (
            decay_factor * w2 + eta / mini_size * output_delta @ hidden.T,
            b2 + bias_rate * output_delta,
        )
        w1, b1 = (
            decay_factor * w1 + eta / mini_size * hidden_delta @ p[:, [q]].T,
            b1 + bias_rate * hidden_delta,
        )
    return np.concatenate([x.ravel("F") for x in (b1, w1, b2, w2)])


@pytest.mark.parametrize(
    ("recipe", "eta", "count"),
    [("bpback1", 0.01, 500), ("bpback1", 3, 500), ("bpback2", 0.05, 500), ("bpback2", 0.05, 507)],
)
def test_recipe_matches_reference(recipe, eta, count):
    write_digits(count)
    data = p, t, _, _ = nn.load_mnist(".")
    expected = train_reference(recipe, p, t, eta)
    nn.rng(0)
    run = nn.lab_digits(data, recipe, 1, **({"eta": 3} if eta == 3 else {}))
    assert np.abs(nn.getwb(run.net) - expected).max() < 1e-10
    y = run.net(p)
    cost = (y - t) ** 2 / 2 if recipe == "bpback1" else -t * np.log(y) - (1 - t) * np.log(1 - y)
    assert run.cost + run.test_cost == pytest.approx([cost.sum() / count] * 2)
    assert run.correct == [np.sum(y.argmax(0) == t.argmax(0))]
    if count == 500:
        nn.rng(0)
        net = nn.train(disable_progress(nn.recipe_network(recipe, p, t, eta=eta), epochs=1), p, t)
        assert np.abs(nn.getwb(net) - expected).max() < 1e-10


def test_command_prints_counts_and_saves_plot(capsys):
    write_digits(1200)
    assert main(["lab", "digits", "--data", ".", "--ny", "12", "--eta", "0.5"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [re.fullmatch(r"epoch (\d+):\d+/1000", x)[1] for x in lines] == [*map(str, range(1, 11))]
    assert lines[-1] == "epoch 10:1000/1000"
    assert Path("digits.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("digits", "train-images-idx3-ubyte.*published at"),
        ("digits --recipe bpback3", "bpback"),
        ("digits --recipe bpback1 --numda 1", "bpback1 has no numda"),
        ("digits --eta -1", "eta is -1"),
        ("digits --epochs 0", "epochs is 0"),
        ("digits --seeds 3", "does not take --seeds; lab report does"),
        ("report --eta 3", "does not take --eta; lab digits does"),
    ],
)
def test_command_rejects_invalid_options(arguments, message, capsys):
    assert main(["lab", *arguments.split()]) == 1
    assert re.search(message, capsys.readouterr().err)


def test_load_mnist_rejects_label_count_mismatch():
    write_digits(20)
    Path(MNIST_NAMES[1]).write_bytes(struct.pack(">HBBI", 0, 8, 1, 3) + bytes(3))
    with pytest.raises(ValueError, match="a label for each image"):
        nn.load_mnist(".")


@pytest.fixture(scope="module")
def mnist():
    return nn.load_mnist(require_shared_path("mnist"))


def test_bpback2_reaches_94_percent_on_mnist(mnist):
    run = nn.lab_digits(mnist, "bpback2")
    assert run.correct[-1] >= 940
    assert run.cost == sorted(run.cost, reverse=True)


def test_trainsgd_exceeds_97_percent_on_mnist(mnist):
    net = nn.recipe_network("bpback2", mnist.p, mnist.t, hidden=100)
    net.trainFcn = "trainsgd"
    net = nn.train(disable_progress(net, epochs=10, lr=2, decay=5e-6), mnist.p, mnist.t)
    assert np.mean(net(mnist.test_p).argmax(0) == mnist.test_t.argmax(0)) >= 0.975
