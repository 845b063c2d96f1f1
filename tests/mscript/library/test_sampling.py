"""Tests of crossvalind, cvpartition, random streams, and ``object.method(arguments)`` calls.

Expected values follow MATLAB's manual, except where a test reads MATLAB's saved results.
"""

import numpy as np
import pytest
from helpers import require_shared_path

import nnclone as nn
from nnclone.cli.dispatch import main
from nnclone.mscript.errors import ScriptError
from nnclone.mscript.execution.sections import collect_script_values

LABELS = "g = [ones(10, 1); 2 * ones(20, 1); 3 * ones(30, 1)]; n = @(m) accumarray(g, m + 0)';"
MAP = "m = containers.Map({'a', 'b'}, {5, 7});"
STREAM = "s = RandStream('mt19937ar', 'Seed', 4);"


def evaluate_expression(setup, expression):
    result = collect_script_values(f"{LABELS} {setup}; result = double({expression});")["result"]
    return np.ravel(result).tolist()


@pytest.mark.parametrize("name", ["crossvalind_kfold", "randperm_k_equals_n"])
def test_draws_match_saved_matlab_results(name, capsys):
    script = require_shared_path(f"cases/faults/{name}.m")
    assert main(["run", str(script)]) == 0
    assert capsys.readouterr().out.split() == script.with_suffix(".expected").read_text().split()


def test_full_randperm_is_an_inside_out_shuffle():
    # The draws are .8147 .9058 .1270 .9134, so values 2 to 5 go to indices 2, 3, 1 and 5.
    assert (nn.randperm(5, 5) + 1).tolist() == [4, 2, 3, 1, 5]
    assert nn.rand() == pytest.approx(0.6324, abs=1e-4)
    assert nn.randperm(0, 0).size == 0


def test_kfold_draws_two_permutations_for_each_class():
    labels, expected = np.array([2, 1, 2, 2, 1, 1, 2, 1, 2]), np.zeros(9)
    for label in (1, 2):
        members = np.flatnonzero(labels == label)
        folds, order = nn.randperm(3) + 1, nn.randperm(len(members))
        for j, index in enumerate(members[order], 1):
            expected[index] = folds[int(np.ceil(3 * j / len(members))) - 1]
    assert (
        evaluate_expression("rng(0)", f"crossvalind('Kfold', {labels.tolist()}, 3)")
        == expected.tolist()
    )


@pytest.mark.parametrize(
    ("arguments", "expression", "expected"),
    [
        ("'HoldOut', g, 0.3", "[n(a), n(b), any(a & b)]", [7, 14, 21, 3, 6, 9, 0]),
        ("'HoldOut', 100, 0.29", "[sum(a), sum(b)]", [71, 29]),
        ("'HoldOut', 10", "[sum(a), sum(b)]", [5, 5]),
        ("'HoldOut', g, 0.5, 'Classes', [1 3]", "[n(a), n(b)]", [5, 0, 15, 5, 0, 15]),
        ("'HoldOut', g, 0.5, 'Min', 8", "[n(a), n(b)]", [8, 10, 15, 5, 10, 15]),
        ("'HoldOut', {'x', 'x', 'y', 'y', ''}, 'Class', 'y'", "a + b", [0, 0, 1, 1, 0]),
        ("'LeaveMOut', 10", "[sum(a), sum(b)]", [9, 1]),
        ("'LeaveMOut', g, 57", "[n(a), sum(b)]", [1, 1, 1, 57]),
        ("'LeaveMOut', g, 30, 'Min', 10", "[n(a), sum(b)]", [10, 10, 10, 30]),
        ("'LeaveMOut', 1:4, 2", "[sum(a), sum(b), any(a & b)]", [2, 2, 0]),
        ("'Resubstitution', 10", "[sum(a), sum(b)]", [10, 10]),
        ("'Resubstitution', 10, [0.6 0.7]", "[sum(a), sum(b), sum(a & b)]", [7, 6, 3]),
        ("'Resubstitution', 10, [0.2 0.3]", "[sum(a), sum(b), sum(a & b)]", [3, 2, 0]),
        ("'Resubstitution', 10, 0.2", "[sum(a), sum(b), sum(a & b)]", [8, 2, 0]),
    ],
)
def test_crossvalind_returns_expected_masks(arguments, expression, expected):
    assert evaluate_expression(f"[a, b] = crossvalind({arguments})", expression) == expected


@pytest.mark.parametrize(
    "draw",
    ["[~, b] = crossvalind('LeaveMOut', g, 1)", "b = test(cvpartition(g, 'HoldOut', 1))"],
)
def test_single_test_sample_is_uniform_over_classes(draw):
    counts = evaluate_expression(
        f"total = 0; for k = 1:600, {draw}; total = total + n(b); end", "total"
    )
    assert counts == pytest.approx([100, 200, 300], abs=40)


@pytest.mark.parametrize(
    "labels",
    [
        "[1 1 2 2 NaN NaN]",
        "{'a'; 'a'; 'b'; 'b'; ''; ''}",
        '["a"; "a"; "b"; "b"; ""; ""]',
        "categorical([1; 1; 2; 2; NaN; NaN])",
    ],
)
def test_samples_with_missing_labels_are_in_no_set(labels):
    expected = [1, 1, 1, 1, 0, 0]
    for scheme in ("'KFold', 2", "'HoldOut', 0.5", "'LeaveOut'", "'k', 2, 'Stratify', false"):
        setup = f"c = cvpartition({labels}, {scheme})"
        assert evaluate_expression(setup, "c.training(1) + c.test(1)") == expected
    assert evaluate_expression("", f"crossvalind('Kfold', {labels}, 2) > 0") == expected


@pytest.mark.parametrize(
    ("arguments", "expression", "expected"),
    [
        ("g, 'KFold', 5", "[n(c.test(2)), n(c.training(5))]", [2, 4, 6, 8, 16, 24]),
        ("g, 'KFold'", "[c.NumTestSets, c.N, c.IsStratified]", [10, 60, 1]),
        ("g, 'Stratify', false, 'KFold', 2", "[c.TestSize, c.IsStratified]", [30, 30, 0]),
        ("6, 'KFold', 3", "sum(c.test('all'), 2)", [1] * 6),
        ("6, 'KFold', 3", "size(training(c, [1 3]))", [6, 2]),
        ("6, 'KFold', 3", "[size(c.test(1:2)), isequal(c.test, test(c, 1))]", [6, 2, 1]),
        ("3, 'KFold', 5", "c.TestSize", [1, 1, 1]),
        ("g, 'HoldOut', 0.2", "[n(c.test), n(c.test(1)), n(c.test())]", [2, 4, 6] * 3),
        ("g, 'HoldOut', 12", "[c.TrainSize, numel(g(c.training(1))), sum(~c.test)]", [48] * 3),
        ("50, 'HoldOut'", "[c.TestSize, strcmp(c.Type, 'holdout')]", [5, 1]),
        ("50000, 'LeaveOut'", "[c.NumTestSets, sum(c.training(9))]", [50000, 49999]),
        ("4, 'Resubstitution'", "[sum(c.test), sum(c.training(1)), c.TrainSize]", [4, 4, 4]),
        (
            "60, 'KFold', 2, 'GroupingVariables', g",
            "sort(n(c.test(2)) + n(c.training(1)))",
            [0, 20, 40],
        ),
        ("'CustomPartition', [1 2 2 1]", "c.test(2)", [0, 1, 1, 0]),
        ("'CustomPartition', logical([0 1 0])", "c.training", [1, 0, 1]),
        ("'CustomPartition', logical([1 0; 0 1; 1 0])", "[c.TestSize, c.IsCustom]", [2, 1, 1]),
        ("g, 'HoldOut', 0.5", "n(test(c.repartition))", [5, 10, 15]),
        ("g, 'HoldOut', 0.5", "isequal(test(repartition(c)), c.test)", [0]),
    ],
)
def test_cvpartition_returns_expected_sets(arguments, expression, expected):
    assert evaluate_expression(f"c = cvpartition({arguments})", expression) == expected


@pytest.mark.parametrize(
    ("setup", "expression", "expected"),
    [
        ("c = cvpartition(4, 'HoldOut', 1); x = c.test", "numel(x(1))", [1]),
        ("q.c = {cvpartition(4, 'HoldOut', 1)}", "numel(q.c{1}.test(1))", [4]),
        (MAP, "cell2mat(m.values({'b'}))", [7]),
        (f"{MAP} m.remove('a')", "[m.isKey('a'), numel(m.keys), m.values{1}]", [0, 1, 7]),
        (f"{STREAM} a = s.rand(1, 3); rng(4)", "isequal(a, rand(1, 3))", [1]),
        (f"{STREAM} a = s.randn; s.reset", "a == s.randn()", [1]),
        (f"{STREAM} reset(s, 9); rng(9)", "isequal(s.randperm(6), randperm(6))", [1]),
        ("rng(3); a = rand; reset(RandStream.getGlobalStream)", "a == rand", [1]),
        ("e = MException('a:b', 'no'); try, e.throw; catch f, end", "f.message", [110, 111]),
        ("e = MException('a:b', 'no')", "e.getReport('basic')", [110, 111]),
        ("x = ones(1, 3)", "isequal(awgn(x, 3, 'measured', 7), awgn(x, 3, 0, 7))", [1]),
        ("[k, c] = kmeans([0; 2; NaN; 10], [], 'Start', [0; 9])", "[isnan(k(3)); c]", [1, 1, 10]),
    ],
)
def test_method_call_returns_expected_value(setup, expression, expected):
    assert evaluate_expression(setup, expression) == expected


def test_partition_display_lists_set_sizes(capsys):
    evaluate_expression("disp(cvpartition(6, 'KFold', 2))", "0")
    assert "TestSize: 3 3" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("crossvalind('Kfold', 10, 0)", "number of folds is 0"),
        ("crossvalind('Kfold', g, 2, 'Min', 3)", "does not support 'Min'"),
        ("crossvalind('Kfold', eye(3), 2)", "one label per sample"),
        ("crossvalind('HoldOut', 10, 30)", "between 0 and 1"),
        ("crossvalind('HoldOut', g, 0.5, 'Classes', 9)", "no samples"),
        ("crossvalind('LeaveMOut', 3, 3)", "expected 1 to 2"),
        ("cvpartition(10, 'LeaveOut', 3)", "takes no value"),
        ("cvpartition(10, 'HoldOut', 0.01)", "0 test samples"),
        ("cvpartition(10, 'KFold', 2, 'HoldOut', 0.5)", "expected one of"),
        ("cvpartition('CustomPartition', [1 3 3])", "fold numbers 1 to K"),
        ("c = cvpartition(10, 'HoldOut', 0.5); c.test(2)", "no fold 2 of 1"),
        ("c = cvpartition(10, 'HoldOut', 0.5); c.test(1) = 0", "test"),
        ("rng('default', 'v4')", "only after a number"),
        ("randsample(3, 2, true, [1 1])", "expected 3 finite values"),
        ("kmeans([0; 1; 2], 3, 'Start', [0; 1])", "expected k rows"),
    ],
)
def test_invalid_arguments_are_rejected(statement, message):
    with pytest.raises(ScriptError) as failure:
        evaluate_expression(statement, "0")
    assert message in failure.value.reason


def test_cvpartition_reproduces_manual_examples():
    result = collect_script_values("""
        rng('default'); c = cvpartition(10, 'Holdout', 0.3); held_out = find(test(c))';
        rng('default'); c = cvpartition(10, 'KFold', 3); sizes = c.TestSize;""")
    assert result["held_out"].tolist() == [[4, 9, 10]] and result["sizes"].tolist() == [[3, 4, 3]]
