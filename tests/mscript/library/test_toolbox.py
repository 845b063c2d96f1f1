"""Tests that toolbox builtins match the Python functions, with MATLAB's shapes and indices."""

import re
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from helpers import require_shared_path

import nnclone as nn
from nnclone.mscript.errors import ScriptError
from nnclone.mscript.graphics import figure_manager
from nnclone.mscript.runner import run, run_text
from nnclone.mscript.semantics.registry import get_builtin
from nnclone.mscript.semantics.undefined_names import OTHER_PRODUCTS
from nnclone.mscript.signatures.index import get_signatures

SETUP_SCRIPT = "x = [1:8; 3 1 4 1 5 9 2 6]; t = sum(x); net = configure(feedforwardnet(3), x, t);\n"
X = np.array([range(1, 9), [3, 1, 4, 1, 5, 9, 2, 6]], float)


@pytest.fixture(autouse=True)
def disable_rendering(monkeypatch):
    monkeypatch.setattr(figure_manager.FigureManager, "render_pending", lambda self: None)


def evaluate_script(script):
    return np.asarray(run_text(SETUP_SCRIPT + script)["a"]).tolist()


CASES = {
    # A network has value semantics.
    "n = net; n.IW{1,1}(2, 1) = 7; a = [n.iw{1}(2), net.IW{1,1}(2) == 7];": [[7, 0]],
    "w = net.LW{2,1}; w(1) = 7; a = net.LW{2,1}(1) == 7;": False,
    "s.n = net; c = {net}; s.n.b{2} = 1; c{1}.b{2} = 2; a = [s.n.b{2} c{1}.b{2}];": [[1, 2]],
    "n = init(net); a = isequal(n, net); n.IW = net.IW; n.LW = net.LW; n.b = net.b;"
    "a(2) = isequal(n(x), sim(net, x)); a(3) = isequal(net, net);": [[False, True, True]],
    "net.layers{:}.transferFcn = 'logsig'; a = net.layers{2}.transferFcn;": "logsig",
    "net.TrainParam.Epochs = 4; p = net.trainParam; a = p.epochs;": 4,
    "p = net.trainParam; p.goal = 2; net.trainParam = p; a = net.trainParam.goal;": 2,
    "net.inputs{1}.processParams{1}.ymin = 0; a = net.inputs{1}.processedRange;": [[0, 1], [0, 1]],
    "net.input.processFcns{end + 1} = 'mapstd'; a = net.input.processFcns{2};": "mapstd",
    "net.outputs{2}.processFcns = {}; a = size(net.outputs{2}.processSettings);": [[1, 0]],
    "net.biasConnect(1) = 0; a = [size(net.b{1}) net.biasConnect'];": [[0, 0, 0, 1]],
    "net.userdata.runs(3) = 1; a = net.userdata.runs;": [[0, 0, 1]],
    "a = [class(net) class(net.layers{1})];": "networknnetLayer",
    "a = size(net.inputWeights{2,1});": [[0, 0]],
    "n = network(1, 2, [1; 0], [1; 0], [0 0; 1 0], [0 1]); a = n.numOutputs;": 1,
    'n = newff([0 1], [2 1], {"logsig", @purelin}); a = n.layers{2}.transferFcn;': "purelin",
    "n = newff([0 1], [2 1], ['logsig '; 'purelin']); a = n.layers{1}.transferFcn;": "logsig",
    "a = [size(getwb(net)) size(net(x(:, 1))) size(net(con2seq(x)))];": [[13, 1, 1, 1, 1, 8]],
    "[b, IW, LW] = separatewb(net, 1:13); a = [b{2} LW{2,1}];": [[10, 11, 12, 13]],
    "n = fitnet(2); plot(t, n(x)); a = size(n(x));": [[0, 8]],
    # Indices are 1-based.
    "[p, q, r] = divideblock(4, 0.5, 0.25, 0.25); a = [p -q r];": [[1, 2, -3, 4]],
    "[p, q, r, i] = divideind(x, [2 8], 1, []); a = [p(1, :) i size(r)];": [[2, 8, 2, 8, 2, 0]],
    "a = getsamples(t, [1 8]);": [[4, 14]],
    "[~, ~, i] = confusion([1 0 0; 0 1 1], [1 1 0; 0 0 1]); a = [i{2, 1} i{2, 2}];": [[2, 3]],
    "[p, v] = dividevec(x, t, 0.25, 0); a = isequal(x(:, v.indices), v.P);": True,
    "[y, s] = removeconstantrows([1 1; 1 2]); a = [s.keep s.remove];": [[2, 1]],
    "[y, s] = removeconstantrows([1 1; 1 2]); a = removeconstantrows.reverse(5, s);": [[1], [5]],
    "net.divideFcn = 'divideind'; net.divideParam.trainInd = t > 9; net.divideParam.valInd = 1;"
    "[net, tr] = train(net, x, t); a = [tr.trainInd net.divideParam.valInd tr.valMask{1}(1)];": [
        [5, 6, 8, 1, 1]
    ],
    "n = timedelaynet(1:2, 2); n.divideFcn = 'divideind'; n.divideParam.trainInd = 1:4;"
    "n.divideParam.testInd = 5:8; [p, d, ~, q] = preparets(n, con2seq(t), con2seq(t));"
    "[n, tr] = train(n, p, q, d); a = tr.testInd;": [[5, 6]],
    # Call forms.
    "n = newff(minmax(x), t, 3); a = [n.inputs{1}.range; n.outputs{2}.range];": [
        [1, 8],
        [1, 9],
        [3, 15],
    ],
    "n = selforgmap([2 3], 'topologyfcn', 'gridtop'); a = n.layers{1}.topologyFcn;": "gridtop",
    "n = fitnet('trainFcn', 'trainbr', 'hiddenSizes', 2); a = n.trainFcn;": "trainbr",
    "n.trainParam.lr = 2; a = n.trainParam.lr; n = fitnet(2);": 2,
    "p = nngenc([0 1; 5 6], 3, 2, 0); a = [size(unique(p', 'rows')) floor(p(:, 6))'];": [
        [3, 2, 0, 5]
    ],
    "nnet.guis.closeAllViews(); a = [quant(7, 3) dhardlim(2) pnormc(3, 5)'];": [[6, 0, 3, 4]],
    "[y, s] = mapminmax([1 3]); a = [mapminmax.apply(2, s) mapminmax('reverse', 1, s)];": [[0, 3]],
    "a = [logsig.apply(0) feval('purelin', 2) cellfun(@sumsqr, {[1 2]})];": [[0.5, 2, 5]],
    "a = class(vec2ind(ind2vec(uint8([1 3]))));": "double",
    "n = train(net, x, t, 'useParallel', 'no', 'reduction', 2); a = class(n);": "network",
    "a = size(sim(newff([0 1], [3 2]), 0.5));": [[2, 1]],
    "a = ishandle(plotfit(net, x, t));": True,
    # load and save.
    "save w; y = net(x); clear net; load w; a = isequal(y, net(x));": True,
    "save('w.mat', 'x', 'n*'); s = load('W'); a = strjoin(fieldnames(s)');": "x net",
    "save w x; save w t -append; clear; load w t; a = [exist('x') t(1)];": [[0, 4]],
    "save w -regexp ^[tx]$; s = load('w', '-regexp', 't'); a = strjoin(fieldnames(s));": "t",
    "s.u = 1; s.v = 2; save w -struct s v; load w; a = [v exist('u')];": [[2, 0]],
    "save 2-x.txt x -ascii; load 2-x.txt; a = isequal(X2_x, x, load('2-x.txt'));": True,
    "save w.dat x; clear; load w.dat -mat; a = x(2);": 3,
    "s(2).c = {'é', int8(1), ['ab'; 'cd'], [], 2i, true, struct()}; u = s; save w s; load w;"
    "a = isequal(s, u) && isa(s(2).c{2}, 'int8') && islogical(s(2).c{6});": True,
    "[n, tr] = train(net, x, t); save w tr; s = load('w'); a = isequaln(s.tr, tr);": True,
    "f = inputParser; save w; a = isfield(load('w'), {'f', 'x'});": [[False, True]],
    "genFunction(net, 'mine', 'MatrixOnly', 'yes'); a = norm(mine(x) - net(x)) < 1e-12;": True,
}


@pytest.mark.parametrize("script", CASES)
def test_toolbox_call_returns_expected_value(script):
    assert evaluate_script(script) == CASES[script]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("net.trainParm.lr = 1;", "Did you mean 'trainParam'"),
        ("net.weights = 1;", "no property 'weights'"),
        ("net.IW{1,1} = ones(2, 3);", "must be 3x2"),
        ("net.divideParam.trainInd = 0:3;", "counting from 1"),
        ("train(net, x, t, 'CheckpointFile', 'f');", "does not support 'CheckpointFile'"),
        ("sim('plant', 10);", "Simulink"),
        ("sim('plant.slx');", "Simulink"),
        ("x1abel('a')", "Did you mean 'xlabel'"),
        ("y = entradas;", "variable 'entradas'.\n"),
        ("load magdata", "sample data"),
        ("[x, t] = maglev_dataset;", "sample data"),
        ("[w, b] = initff(x, 3, 'tansig');", "version 2.*newff"),
        ("save w nets", "Did you mean 'net'"),
        ("f = figure; save w f", "Cannot save f"),
    ],
)
def test_toolbox_call_rejects_invalid_input(script, message):
    with pytest.raises(ScriptError, match=message):
        run_text(SETUP_SCRIPT + script)


def test_train_plots_curve_only_for_classic_network(monkeypatch):
    plots = []
    monkeypatch.setattr(
        figure_manager.FigureManager, "add_tool_window", lambda self, plot: plots.append(plot)
    )
    run_text(
        SETUP_SCRIPT + "train(net, x, t); n = newff(minmax(x), [2 1]); n.trainParam.epochs = 1;"
        "train(n, x, t); n.trainParam.show = NaN; train(n, x, t);"
    )
    assert len(plots) == 1


@pytest.mark.filterwarnings("default")
def test_toolbox_warnings_follow_script_warning_state(capsys):
    script = "train(newff([0 1], [1 1]), [0 1], [5 9]);"
    run_text(script)
    assert capsys.readouterr().err.startswith("Warning: The targets span")
    run_text("warning off;" + script)
    assert "Warning" not in capsys.readouterr().err


def test_every_toolbox_function_has_a_binding():
    stub = Path(nn.__file__).with_suffix(".pyi").read_text()
    names = set(
        re.findall(r"from \.(?:core|io|data|network|training|storage)\S+ import ([a-z]\w+)", stub)
    )
    python_only = {name for name in names if "_" in name and not name.endswith("_dataset")}
    python_only = python_only - {"trace_sample"} | {"release"}
    assert names - get_signatures().keys() == python_only
    assert all(get_builtin(name).text == name for name in names - python_only)


def test_script_training_and_saved_file_match_python():
    workspace = run_text(SETUP_SCRIPT + "[net, tr] = train(net, x, t); save w net tr")
    nn.rng(0)
    net, tr = nn.train(nn.configure(nn.feedforwardnet(3), X, X.sum(axis=0)), X, X.sum(axis=0))
    assert np.array_equal(workspace["net"].weights, net.weights)
    assert np.array_equal(workspace["tr"]["testInd"], tr.testInd[0] + 1)
    assert np.array_equal(nn.load("w").tr.trainInd, tr.trainInd)
    assert np.array_equal(nn.load("w").net(X), net(X))


def test_load_continues_after_unreadable_network(capsys):
    scipy.io.savemat("w.mat", {"old": {"nnclone_network": 2.0}, "a": 5.0})
    assert evaluate_script("load w") == 5
    assert "'old' was not loaded" in capsys.readouterr().err


def test_report_script_matches_python_version():
    workspace = run(require_shared_path("coursework/report.m"))
    nn.rng(0)
    net = nn.newff([0, 7], [6, 1], ["logsig", "purelin"], "traingd")
    net.trainParam.update(epochs=10000, goal=0.0001, lr=0.1)
    assert np.array_equal(
        nn.train(net, workspace["p"], workspace["t"])(workspace["p2"]), workspace["y2"]
    )


def test_unsupported_names_exclude_implemented_builtins():
    unsupported_names = " ".join(OTHER_PRODUCTS.values()).split()
    assert not get_signatures().keys() & set(unsupported_names)
