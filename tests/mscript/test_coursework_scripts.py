"""Compare the coursework's backpropagation scripts with the same equations in NumPy."""

import gzip
import struct
from pathlib import Path

import numpy as np
import pytest
from helpers import require_shared_path
from port_checks import check_port

import nnclone


def read_leading_bytes(name, count):
    with gzip.open(require_shared_path(f"mnist/{name}-ubyte.gz")) as file:
        return file.read(count)


def write_digit_subset(name, count):
    """Write the first `count` digits of the MNIST set `name`; return their pixels and labels.

    The files have the names that the scripts expect.
    """
    pixels = read_leading_bytes(f"{name}-images-idx3", 16 + 784 * count)[16:]
    labels = read_leading_bytes(f"{name}-labels-idx1", 8 + count)[8:]
    Path(f"{name}-images.idx3-ubyte").write_bytes(struct.pack(">4i", 2051, count, 28, 28) + pixels)
    Path(f"{name}-labels.idx1-ubyte").write_bytes(struct.pack(">2i", 2049, count) + labels)
    return np.frombuffer(pixels, "u1").reshape(count, 784) / 255, np.frombuffer(labels, "u1")


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


@pytest.mark.parametrize(("script", "count", "eta"), [("bpback1", 20, 3), ("bpback2", 600, 1)])
def test_coursework_accuracy_matches_numpy(script, count, eta, capsys):
    train, test = write_digit_subset("train", count), write_digit_subset("t10k", 1000)
    is_bpback2 = script == "bpback2"
    # bpback2 seeds from the clock; a clock.m in the working directory makes it constant.
    Path("clock.m").write_text("function t = clock\nt = 1;")
    nnclone.run(require_shared_path(f"coursework/{script}.m"), 8, eta, 10, 1, *[0.1] * is_bpback2)

    nnclone.rng(0)
    if is_bpback2:
        nnclone.rand("state", 100)
    w1, b1, w2, b2 = (nnclone.randn(*size) for size in [(8, 784), (8, 1), (10, 8), (10, 1)])
    w1, w2 = (w1 / 28, w2 / np.sqrt(8)) if is_bpback2 else (w1, w2)
    decay, bias_step = (1 - eta * 0.1 / count, eta / 10) if is_bpback2 else (1, eta)
    for x, label in zip(train[0][:, :, None], train[1], strict=True):
        hidden = sigmoid(w1 @ x + b1)
        o = sigmoid(w2 @ hidden + b2)
        delta3 = (np.eye(10)[:, [label]] - o) * (1 if is_bpback2 else o * (1 - o))
        delta2 = w2.T @ delta3 * hidden * (1 - hidden)
        w2, w1 = w2 * decay + eta / 10 * delta3 @ hidden.T, w1 * decay + eta / 10 * delta2 @ x.T
        b2, b1 = b2 + bias_step * delta3, b1 + bias_step * delta2
    correct_count = ((w2 @ sigmoid(w1 @ test[0].T + b1) + b2).argmax(0) == test[1]).sum()
    assert capsys.readouterr().out == f"epoch 1:{correct_count}/1000\n"


@pytest.mark.parametrize(
    ("script", "arguments"),
    [("report", ()), ("bpback1", (4, 3, 10, 1)), ("bpback2", (8, 1, 10, 2, 0.1))],
)
def test_coursework_port_is_plain_and_prints_same(script, arguments):
    write_digit_subset("train", 20)
    write_digit_subset("t10k", 1000)
    helpers = {"clock": "function t = clock\nt = 1;"}
    for name in (script, "bpimages", "bplabels"):
        helpers[name] = require_shared_path(f"coursework/{name}.m").read_text(encoding="utf-8")
    port = check_port(helpers.pop(script), *arguments, **helpers)
    assert not port.notices
    assert all("nnclone.mscript" not in text.format_module() for text in port.texts)
