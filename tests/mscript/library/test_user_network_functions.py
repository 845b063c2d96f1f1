"""Tests of transfer, performance and training functions in .m files against the built-ins."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import nnclone as nn
from nnclone.mscript.errors import ScriptError

FILES = {
    "mytanh": """
        function a = mytanh(n)
        if ischar(n)
            switch n
                case 'deriv', a = 'dmytanh';
                case 'output', a = [-1 1];
                case 'active', a = [-2 2];
            end
            return
        end
        a = tanh(n);""",
    "dmytanh": "function d = dmytanh(n, a)\nd = 1 - a .^ 2;",
    "plaintanh": "function n = plaintanh(n)\nn(:) = tanh(n(:));",
    "+packtanh/apply": "function a = apply(n, param)\na = tanh(param.gain * n);",
    "+packtanh/da_dn": "function d = da_dn(n, a, param)\nd = param.gain * (1 - a .^ 2);",
    "+packtanh/outputRange": "function r = outputRange()\nr = [-1 1];",
    "+packtanh/parameterInfo": """
        function info = parameterInfo()
        info = [nnetParamInfo('gain', 'Gain', 'nntype.pos_scalar', 1, 'The slope at 0.'), ...
                nnetParamInfo('unused', 'Unused', 'nntype.pos_scalar', 2, '')];""",
    "+packsoft/apply": "function a = apply(n, param)\na = exp(n) ./ sum(exp(n), 1);",
    "+packsoft/backprop": "function d = backprop(da, n, a)\nd = a .* (da - sum(a .* da, 1));",
    "+packmse/apply": "function perfs = apply(t, y, e, param)\nperfs = e .^ 2;",
    "+packmse/backprop": "function dy = backprop(t, y, e, param)\ndy = -2 * e;",
    "+packmse/perfwb": "function perf = perfwb(wb, param)\nperf = mean(wb .^ 2);",
    "+packsse/apply": "function perfs = apply(t, y, e, param)\nperfs = (t - y) .^ 2;",
    "+packsse/normalize": "function flag = normalize()\nflag = false;",
    "myreg": """
        function perf = myreg(E, X, PP)
        if ischar(E)
            if strcmp(E, 'deriv'), perf = 'dmyreg'; else, perf = struct('ratio', 0.9); end
            return
        end
        e = cell2mat(E);
        perf = PP.ratio * mean(e(:) .^ 2) + (1 - PP.ratio) * mean(X .^ 2);""",
    "dmyreg": """
        function d = dmyreg(code, E, X, perf, PP)
        if code == 'x', d = 2 * (1 - PP.ratio) * X / numel(X); return, end
        d = E;
        d{end} = 2 * PP.ratio * E{end} / numel(E{end});""",
    "mygd": """
        function [net, tr] = mygd(net, Pd, Tl, Ai, Q, TS, VV, TV)
        if ischar(net), net = struct('epochs', 100, 'lr', 0.01); return, end
        X = getx(net);
        tr = newtr(500, 'perf', 'vperf');
        for epoch = 0:net.trainParam.epochs
            [perf, El, Ac, N, BZ, IWZ, LWZ] = calcperf(net, X, Pd, Tl, Ai, Q, TS);
            tr.perf(epoch + 1) = perf;
            if ~isempty(VV)
                tr.vperf(epoch + 1) = calcperf(net, X, VV.Pd, VV.Tl, VV.Ai, VV.Q, VV.TS);
            end
            if epoch == net.trainParam.epochs, break, end
            X = X + net.trainParam.lr * calcgx(net, X, Pd, BZ, IWZ, LWZ, N, Ac, El, perf, Q, TS);
            net = setx(net, X);
        end
        tr = cliptr(tr, epoch);""",
}
DATA = """
    p = [linspace(0, 3, 12); cos(1:12)]; t = [sin(1:12); linspace(-1, 1, 12)];
    t = mapminmax(t);
"""


@pytest.fixture(autouse=True)
def write_function_files(reset_global_state):
    for name, text in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(f"{name}.m").write_text(text)


def run_script(text):
    Path("main.m").write_text(DATA + text)
    return nn.run("main.m")


def train_both(create, builtin_setting, user_setting, data="p, t"):
    variables = run_script(f"""
        first = {create}; second = first;
        first.{builtin_setting}; second.{user_setting};
        first.trainParam.epochs = 4; second.trainParam.epochs = 4;
        rng(1); [first, tr1] = train(first, {data});
        rng(1); [second, tr2] = train(second, {data});
        expected = [tr1.perf tr1.vperf]; actual = [tr2.perf tr2.vperf];""")
    np.testing.assert_allclose(variables["actual"], variables["expected"], rtol=1e-6, strict=True)


@pytest.mark.parametrize(
    ("builtin", "name"),
    [
        ("tansig", "mytanh"),
        ("tansig", "plaintanh"),
        ("tansig", "packtanh"),
        ("softmax", "packsoft"),
    ],
)
def test_transfer_file_trains_like_builtin(builtin, name):
    settings = (f"layers{{1}}.transferFcn = '{x}'" for x in (builtin, name))
    train_both("newff(p, t, 3)", *settings)


def test_transfer_file_ranges_set_initial_weights():
    variables = run_script("""
        rng(1); expected = getwb(newff(minmax(p), [3 2], {'tansig', 'purelin'}));
        rng(1); actual = getwb(newff(minmax(p), [3 2], {'mytanh', 'purelin'}));""")
    np.testing.assert_array_equal(variables["actual"], variables["expected"])


@pytest.mark.parametrize("trainFcn", ["trainscg", "trainlm"])
@pytest.mark.parametrize(
    ("builtin", "name"), [("msereg", "myreg"), ("mse", "packmse"), ("sse", "packsse")]
)
def test_performance_file_trains_like_builtin(builtin, name, trainFcn):
    settings = [f"performFcn = '{x}'" for x in (builtin, name)]
    if name != "myreg":
        settings[0] += "; first.performParam.regularization = 0.1"
        settings[1] += "; second.performParam.regularization = 0.1"
    train_both(f"newff(p, t, 3, {{}}, '{trainFcn}')", *settings)


@pytest.mark.parametrize(
    ("create", "data"),
    [
        ("newff(minmax(p), [3 2], {'tansig', 'purelin'}, 'traingd', 'learngd', 'msereg')", "p, t"),
        ("newff(p, t, 3)", "p, t"),
        ("configure(timedelaynet([0 2], 3), p, t)", "con2seq(p), con2seq(t), {[1; 2], [3; 4]}"),
        ("configure(layrecnet([1 2], 3), p, t)", "con2seq(p), con2seq(t)"),
    ],
)
def test_training_file_trains_like_traingd(create, data):
    train_both(create, "trainFcn = 'traingd'", "trainFcn = 'mygd'", data)


def test_calculation_utilities_match_closed_form():
    variables = run_script("""
        net = setx(newlin([0 9], 1, [0 1]), [1; 10; 100]);
        Pd = calcpd(net, 2, 1, {1, 2, 3});
        [Ac, N, LWZ, IWZ, BZ] = calca(net, Pd, {}, 1, 2);
        El = calce(net, Ac, {113, 125}, 2);
        J = calcjx(net, Pd, BZ, IWZ, LWZ, N, Ac, 1, 2);
        [je, jj] = calcjejj(net, Pd, BZ, IWZ, LWZ, N, Ac, El, 1, 2, 1);
        signals = [Ac{:} IWZ{:} BZ{:} El{:}];""")
    jacobian = -np.array([[2, 3], [1, 2], [1, 1]])
    assert variables["signals"].tolist() == [[112, 123, 12, 23, 100, 1, 2]]
    np.testing.assert_array_equal(variables["J"], jacobian)
    np.testing.assert_array_equal(variables["je"], jacobian @ [[1], [2]])
    np.testing.assert_array_equal(variables["jj"], jacobian @ jacobian.T)


def test_objective_function_reads_variables_of_training_function():
    variables = run_script("""
        net = setx(newlin([0 9], 1), [2; 1]);
        [~, name] = fileparts(gensimm(net));
        actual = search(net, name);
        function cost = search(net, name)
            Pd = {[1 2]}; Tl = {[3 7]}; Q = 2;
            cost = objective(name);
        end
        function cost = objective(name)
            net = evalin('caller', 'net'); Pd = evalin('caller', 'Pd');
            cost = feval(name, net, Pd, {}, evalin('caller', 'Tl'), ...
                         evalin('caller', 'Q + 0'), 1);
        end""")
    assert variables["actual"] == 2


def test_hint_indexes_weight_vector():
    variables = run_script("""
        net = newff(minmax(p), [3 2]); net.biases{1}.learn = false;
        X = getx(net); hint = net.hint; learns = hint.biasLearn;
        actual = X([hint.inputWeightInd{1, 1}, hint.layerWeightInd{2, 1}, hint.biasInd{2}]);
        expected = [net.IW{1}(:); net.LW{2, 1}(:); net.b{2}];""")
    np.testing.assert_array_equal(variables["actual"], variables["expected"])
    assert variables["learns"].tolist() == [[False], [True]]


SAVE_SCRIPT = """
    net = newff(minmax(p), [3 2], {'mytanh', 'purelin'}, 'mygd', 'learngd', 'myreg');
    net.trainParam.epochs = 2; net.performParam.ratio = 0.5;
    net = train(net, p, t);
    perf = perform(net, t, sim(net, p));
    save net.mat net perf
    fprintf('%.12f', perf);
"""


def test_saved_network_uses_files_again():
    run_script(SAVE_SCRIPT)
    variables = run_script("load net.mat\nactual = perform(net, t, sim(net, p));")
    assert variables["actual"] == variables["perf"]


def test_load_runs_no_function_that_file_names(capsys):
    run_script(SAVE_SCRIPT)
    for name in ("mytanh", "mygd", "myreg"):
        Path(f"{name}.m").write_text(f"function x = {name}(varargin)\ndisp('executed'); x = 0;")
    run_script("load net.mat")
    assert nn.load("net.mat")["net"].trainParam.epochs == 2
    assert "executed" not in capsys.readouterr().out


@pytest.mark.parametrize("name", ["delete", "main"])
def test_builtin_or_script_is_not_network_function(name):
    with pytest.raises(ScriptError, match=f"Unknown transfer function '{name}'"):
        run_script(f"net = newff(minmax(p), 1, {{'{name}'}});")


def test_ported_script_uses_function_files(capsys):
    run_script(SAVE_SCRIPT)
    nn.port("main.m", "ported.py")
    output = subprocess.check_output([sys.executable, "ported.py"], text=True)
    assert output == capsys.readouterr().out


def test_ported_script_uses_package(capsys):
    run_script("net = newff(minmax(p), 2, {'packtanh'}); fprintf('%.9f', sim(net, p));")
    nn.port("main.m", "ported.py")
    output = subprocess.check_output([sys.executable, "ported.py"], text=True)
    assert output == capsys.readouterr().out


def test_script_traces_sample_and_keeps_variable_on_onnx_export(capsys):
    pytest.importorskip("onnx")
    variables = run_script("""
        net = setwb(newff([0 1], 1, {'purelin'}), [1; 2]); x = 3;
        genFunction(net, 'x.onnx');
        trace_sample(net, x)
        steps = trace_sample(net, x); y = steps.y;""")
    assert variables["y"] == 7
    assert "n1 = IW{1,1} * x + b{1}\n    [7]" in capsys.readouterr().out
