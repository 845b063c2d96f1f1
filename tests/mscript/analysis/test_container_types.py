"""Tests of the field and content types of struct arrays and cell arrays."""

import random
from contextlib import suppress

import pytest

from nnclone.mscript.analysis import ir
from nnclone.mscript.analysis.inference import infer_module
from nnclone.mscript.analysis.project import SourceFile
from nnclone.mscript.analysis.resolver import resolve_file
from nnclone.mscript.errors import ScriptError
from nnclone.mscript.execution.type_checking import TypeCheckReport, run_with_type_checks

INITIALIZERS = [
    "",
    "s = []; c = {}; p = [];",
    "s = struct([]); c = cell(1, n);",
    "s = struct('a', {}, 'b', {}); c = cell(n, 1);",
    "s = struct('a', {1, 2}, 'b', 'x'); c = {1, 2};",
    "s(1:n) = struct('a', 1, 'b', [1 2]); c(1:n) = {3};",
    "s(2:n + 1) = struct('a', 1, 'b', 2); c(2:n + 1) = {3};",
    "s = repmat(struct('a', 1, 'b', 2), n, 1); c = repmat({[1 2]}, 1, n);",
]
ASSIGNMENTS = [
    "s({index}).a = {value};",
    "s({index}).b = {value};",
    "s({index}).a(2) = 5;",
    "s({index}) = struct('a', {value}, 'b', 1);",
    "s = [s, struct('a', {value}, 'b', 1)];",
    "c{{{index}}} = {value};",
    "c{{{index}}}(2) = 5;",
    "c({index}) = {{{value}}};",
    "p(:, :, {index}) = {value};",
]
INDICES = ["i", "i", "i", "i + 1", "n", "2"]
VALUES = ["i", "rand(2, 3)", "rand(1, i)", "[1; 2]", "[]", "'ab'"]


def generate_program(seed):
    choose = random.Random(seed).choice

    def generate_assignment():
        return choose(ASSIGNMENTS).format(index=choose(INDICES), value=choose(VALUES))

    loops = [
        f"for i = {choose(['1:n', '1:n', '2:n', '1:n - 1'])}\n"
        + "\n".join(generate_assignment() for _ in range(choose([1, 2, 3])))
        + "\nend"
        for _ in range(2)
    ]
    return "\n".join([f"n = {choose(['randi(3)', '3'])};", choose(INITIALIZERS), *loops, "n;"])


@pytest.mark.parametrize("first_seed", range(0, 200, 50))
def test_random_container_programs_have_inferred_types(first_seed):
    for source in map(generate_program, range(first_seed, first_seed + 50)):
        report = TypeCheckReport()
        with suppress(ScriptError):  # such as a size mismatch
            run_with_type_checks(source, report)
        assert report.violations == [], source


@pytest.mark.parametrize(
    ("source", "shape_class"),
    [
        ("for i = 1:n, s(i).w = rand(3, 1); s(i).b = 0; end; y = s(1).w;", "column"),
        ("for i = 1:n, s(i).w = rand(3, 1); s(i).b = 0; end; y = s(1).b;", "scalar"),
        ("s = []; for i = 1:n, s(i).w = rand(1, 3); end; y = s(1).w;", "row"),
        ("s(1:n) = struct('w', 0); for i = 1:n, s(i).w = i; end; y = s(1).w;", "scalar"),
        ("s = [struct('w', 1), struct('w', 2)]; y = s(n).w;", "scalar"),
        ("c = cell(1, n); for i = 1:n, c{i} = rand(3, 1); end; y = c{1};", "column"),
        ("for i = 2:n + 1, s(i).w = 1; end; y = s(1).w;", "matrix"),  # s(1).w is []
    ],
)
def test_filled_container_has_expected_element_shape(source, shape_class):
    module = resolve_file(SourceFile.parse(f"n = randi(9);\n{source}", "script.m"))
    last = [x for x in module.script.statements if isinstance(x, ir.Assign)][-1]
    assert infer_module(module)[last.value].shape_class == shape_class
