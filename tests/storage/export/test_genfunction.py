import runpy
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from networks import generate_static_cases, randomize_weights

import nnclone as nn

requires_octave = pytest.mark.skipif(not shutil.which("octave"), reason="Octave is not installed")


def create_dynamic_case():
    """Return a network with two inputs, two outputs, input delays and feedback, and its data."""
    net = nn.network(2, 2, [1, 1], [[1, 1], [0, 1]], [[0, 1], [1, 0]], [1, 1])
    net.layers[1].size, net.layers[2].size, net.layers[1].transferFcn = 3, 2, "tansig"
    net.inputs[1].range, net.inputs[2].range = [[0, 5], [0, 9]], [[-3, 3]]
    net.inputs[1].processFcns = ["mapminmax"]
    net.inputWeights[1, 1].delays, net.layerWeights[1, 2].delays = [0, 2], [1, 3]

    def create_sequence(sizes, steps):
        items = (nn.rand(size, 2) for size in sizes for _ in range(steps))
        return np.fromiter(items, object).reshape(len(sizes), steps)

    return (
        randomize_weights(net),
        create_sequence([2, 1], 5),
        create_sequence([2, 1], 2),
        create_sequence([3, 2], 3),
    )


def export_function(net):
    return runpy.run_path(nn.genFunction(net, "predict.py"))["predict"]


def assert_close(actual, expected):
    if expected.dtype == object:
        actual, expected = (np.block([list(row) for row in x]) for x in (actual, expected))
    np.testing.assert_allclose(actual, expected, rtol=1e-12, atol=1e-12, strict=True)


def test_numpy_function_equals_sim():
    for net, x in generate_static_cases():
        predict = export_function(net)
        assert_close(predict(x), net(x))
        assert_close(predict(x[:, 0]), net(x[:, 0]))
    assert "import nnclone" not in Path("predict.py").read_text()


def test_numpy_function_equals_dynamic_sim():
    net, *data = create_dynamic_case()
    for arguments in (data, data[:1]):
        for actual, expected in zip(
            export_function(net)(*arguments), net(*arguments, nargout=3), strict=True
        ):
            assert_close(actual, expected)


def test_genfunction_exports_network_without_inputs():
    net, initial_states = nn.newhop([[1, -1], [-1, 1], [1, 1]]), nn.con2seq(nn.rands(3, 2), 1)
    expected = net([2, 4], [], initial_states)
    assert_close(
        runpy.run_path(nn.genFunction(net, "f.py"))["f"]([2, 4], None, initial_states)[0], expected
    )
    if shutil.which("octave"):
        nn.genFunction(net, "recall.m")
        nn.save("in.mat", Ai=initial_states)
        script = "load in.mat; Y = recall({2 4}, {}, Ai); save -v7 out.mat"
        subprocess.run(["octave", "--norc", "--quiet", "--eval", script], check=True, timeout=120)
        assert_close(nn.load("out.mat").Y, expected)


@requires_octave
def test_matlab_function_equals_sim_in_octave():
    cases, (recurrent_net, X, Xi, Ai) = list(generate_static_cases()), create_dynamic_case()
    for k, (net, _) in enumerate(cases):
        net.name = "\n%}\nerror('the name ran');\r%{"
        nn.genFunction(net, f"f{k}")
    nn.genFunction(recurrent_net, "looped.m")
    nn.save("in.mat", {f"x{k}": x for k, (_, x) in enumerate(cases)}, X=X, Xi=Xi, Ai=Ai)
    calls = "".join(f"y{k} = f{k}(x{k});" for k in range(len(cases)))
    calls += "[Y, Xf, Af] = looped(X, Xi, Ai); Y0 = looped(X); c = f0({x0, x0});"
    script = f"load in.mat; {calls} save -v7 out.mat"
    subprocess.run(["octave", "--norc", "--quiet", "--eval", script], check=True, timeout=120)
    results = nn.load("out.mat")
    for k, (net, x) in enumerate(cases):
        assert_close(results[f"y{k}"], net(x))
    for name, expected in zip(("Y", "Xf", "Af"), recurrent_net(X, Xi, Ai, nargout=3), strict=True):
        assert_close(results[name], expected)
    assert_close(results["Y0"], recurrent_net(X))
    assert_close(results["c"][0, 1], results["y0"])


def test_genfunction_escapes_network_name():
    net = nn.newff([0, 1], [2, 1])
    net.name = '"""\nraise SystemExit\r\u2028 {{ 1 / 0 }} coding: nonsense \0'
    assert_close(export_function(net)([0.5, 1]), net([0.5, 1]))


def test_exported_function_rejects_transposed_inputs():
    with pytest.raises(ValueError, match="Samples are columns"):
        export_function(nn.newff([[0, 1], [0, 1]], [2, 1]))(np.ones((4, 2)))


@pytest.mark.parametrize("name", ["my net.py", "2net.m", "net.c", "tansig.m", "np.py", "for.m"])
def test_genfunction_rejects_invalid_name(name):
    with pytest.raises(ValueError, match="name"):
        nn.genFunction(nn.newff([0, 1], [2, 1]), name)
    assert not Path(name).exists()


def test_genfunction_reports_unsupported_network():
    with pytest.raises(ValueError, match="no input and output sizes"):
        nn.genFunction(nn.fitnet(3))
    with pytest.raises(ValueError, match="MatrixOnly"):
        nn.genFunction(create_dynamic_case()[0], "f", "MatrixOnly", "yes")
    with pytest.raises(ValueError, match="'fixunknowns' for an output"):
        nn.genFunction(nn.newff([1, 2, 3], [1, np.nan, 2], 2, OPF=["fixunknowns"]))


def test_exported_function_documents_and_aligns_named_rows():
    pd = pytest.importorskip("pandas")
    names = ["cement", 'water """ \\', "age\nraise SystemExit"]
    x = pd.DataFrame(nn.rand(3, 6), names)
    net = nn.configure(nn.fitnet(2), x, nn.rand(1, 6))
    predict = export_function(net)
    for data in (x, x[::-1], x[::-1][0], x.reset_index(drop=True)):
        assert_close(predict(data), np.asarray(net(data)))
    with pytest.raises(ValueError, match="expected .*cement"):
        predict(x.rename(index={"cement": "sand"}))
    assert f"1. cement\n  2. {names[1]}\n" in predict.__doc__
    assert "%   3. age raise SystemExit\n" in nn.genFunction(net, "predict.m").read_text()
