"""Tests that messages for common mistakes name the cause and the fix, in MATLAB's terms."""

import pytest

from nnclone.mscript.errors import ScriptError
from nnclone.mscript.execution.sections import collect_script_values
from nnclone.mscript.help.pages import format_help

SETUP = "X = rand(2, 30); labels = mod(1:30, 3) + 1; net = newff([0 1; 0 1], [3 1]);\n"


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        (
            "train(net, table(X'), labels)",
            "P holds a table; expected numbers. Convert it with table2",
        ),
        ("train(net, X, categorical(labels))", "ind2vec(double("),
        ("newff([0 1], [5 1], {tansig, purelin})", "need quotes: {'tansig', 'purelin'}"),
        ("newff([0 1], [5 1], ['tansig', 'purelin'])", "use braces: {'tansig', 'purelin'}"),
        ("perform(labels, labels)", "got 2; expected perform(net, t, y)."),
        ("getwb(net, 1, 2, 3)", "Too many input arguments: got 4"),
        ("sim(X, net)", "sim takes a network first, but got a 2x30 array."),
        ("plotperform(3)", "but got a number."),
        ("sum = 0; sum(X)", "If you meant the function sum, rename"),
        ("max = 4; y = max(labels);", "If you meant the function max, rename"),
        ("net.layers(1).transferFcn = 'logsig';", "net.layers{1}.transferFcn = ..."),
        ("net.layers{1}.transferFcn = 'relu';", "Did you mean 'poslin'?"),
        ("feedforwardnet(X')", "are a 30x2 array; expected integers"),
    ],
)
def test_error_names_fix(statement, expected):
    with pytest.raises(ScriptError) as failure:
        collect_script_values(SETUP + statement)
    assert expected in failure.value.reason


@pytest.mark.parametrize(
    ("network", "data", "expected"),
    [
        ("patternnet(2)", "X, labels", "train on ind2vec(t)"),
        ("newp([0 1; 0 1], 1)", "X, sign(labels - 1.5)", "Use 'hardlims' there"),
        ("net", "X, 5 * X(1, :)", "Use 'purelin' there, or scale"),
        ("timedelaynet(1:2, 3)", "labels, labels", "convert it with con2seq"),
    ],
)
def test_training_warning_names_fix(network, data, expected, capsys):
    collect_script_values(f"{SETUP}n = {network}; n.trainParam.epochs = 1; train(n, {data});")
    assert expected in "".join(capsys.readouterr())


def test_help_describes_train_parameters():
    assert "epochs = 1000" in format_help("net.trainParam")
