"""Tests of ONNX export, using ONNX Runtime and the onnx package's reference evaluator."""

import json
from pathlib import Path

import numpy as np
import pytest
from networks import generate_static_cases, randomize_weights

import nnclone as nn

onnx = pytest.importorskip("onnx", reason="ONNX export needs the extra 'onnx'")


@pytest.fixture(params=["onnxruntime", "reference"])
def load_model(request):
    if request.param == "reference":
        return pytest.importorskip("onnx.reference").ReferenceEvaluator
    return pytest.importorskip("onnxruntime", reason="it has no wheel here").InferenceSession


def export_model(net, **options):
    path = str(nn.genFunction(net, "my-model.onnx", **options))
    onnx.checker.check_model(path, full_check=True)
    return path


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=1e-12, atol=1e-12, strict=True)


@np.errstate(all="ignore")
def test_onnx_model_equals_sim(load_model):
    for net, x in generate_static_cases():
        assert_close(load_model(export_model(net)).run(["y"], {"x": x})[0], net(x))


def test_onnx_model_takes_samples_as_rows(load_model):
    x = nn.rand(3, 7)
    net = nn.configure(nn.fitnet(4), x, nn.rand(2, 7))
    actual = load_model(export_model(net, Samples="rows")).run(["y"], {"x": x.T.copy()})[0]
    assert_close(actual, net(x).T)


def test_onnx_model_has_port_for_each_signal(load_model):
    net = nn.network(2, 2, [1, 0], [[1, 1], [0, 1]], [[0, 0], [1, 0]], [1, 1])
    net.layers[1].size, net.layers[2].size, net.layers[1].transferFcn = 3, 2, "logsig"
    net.inputs[1].size, net.inputs[2].size = 2, 1
    net, x = randomize_weights(net), nn.rand(3, 5)
    actual = load_model(export_model(net)).run(["y1", "y2"], {"x1": x[:2], "x2": x[2:]})
    assert_close(np.vstack(actual), net(x))


def test_onnx_model_stores_row_names():
    net = nn.newff([[0, 1], [0, 1]], [1])
    net.input.rowNames = ["größe", 'a "b"']
    (entry,) = onnx.load(export_model(net)).metadata_props
    assert (entry.key, json.loads(entry.value)) == ("x_names", ["größe", 'a "b"'])


def test_onnx_export_rejects_delays_and_keeps_existing_file():
    Path("x.onnx").write_text("previous")
    with pytest.raises(ValueError, match="without delays"):
        nn.genFunction(nn.newlin([0, 1], 1, [0, 1]), "x.onnx")
    assert Path("x.onnx").read_text() == "previous"


def test_source_export_rejects_sample_rows():
    with pytest.raises(ValueError, match="is for .onnx files"):
        nn.genFunction(nn.newff([0, 1], [1]), "predict.py", Samples="rows")
