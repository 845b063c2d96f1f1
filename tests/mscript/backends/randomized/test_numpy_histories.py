"""Tests that seeded programs which extend arrays in loops match their NumPy ports."""

import random

import pytest
from port_checks import check_port

from nnclone.mscript.errors import ScriptError
from nnclone.mscript.runner import run_text

HISTORY = {
    "start": ["", "", "x = [];", "x = [];", "x = 0;", "x(1) = 5;", "x = {};", "clear x;"],
    "update": [
        *["k = k + 1; x(k) = rand;"] * 4,
        *["x(k + 1) = k; k = k + 1;", "x(end + 1) = rand;", "x(i) = i;", "x(i + 1) = rand;"] * 2,
        "k = k + 1; x{k} = [k, 2];",
        "x(k + 1) = 2;",
        "k = k + 1;",
        "k = 0;",
        "x = [];",
        "x(find(rand(1, 2) > 0.7)) = 1;",
    ],
    "read": ["s = 1 / x(end);", "s = x;", "s = size(x);", "s = x(1, 1) * 2;", "s = 1 / x(1);"],
}
CONCATENATION = {
    "start": ["x = [];"],
    "update": [
        *["x = [x; i, rand];", "x = [x, rand(2, 3)];"] * 3,
        "x = [x; rand(2, 2)];",
        "x = [x, [i; k]];",
        "x = [x; rand(1, 2) > 0.5];",
        "x = [x, rand(m, 2)];",
        "x = [x, 1:i];",
        "x = i;",
    ],
    "read": ["s = size(x);", "s = sum(x);", "s = x(x > 0.5);", "s = length(x);", "s = x';"],
}
ROWS = {
    "start": ["v = [1 2];", "v = [1 2];", "v = rand(2, 1); clear x;", "v = [1 2]; x = [];"],
    "update": [
        *["k = k + 1; x(k, :) = v;", "k = k + 1; x(:, k) = v;", "v(1) = rand;"] * 3,
        "x(i, :) = rand(1, 2);",
        "x(end + 1, :) = [k, i];",
        "x(k + 1, :) = 3;",
        "k = k + 1;",
    ],
    "read": ["s = size(x);", "s = x(end);", "s = x(1, :);"],
}
CELLS = {
    "start": ["", "x = {};", "x = cell(1, n);", "x = cell(1, 3);", "x = {7};", "x{1} = rand(2);"],
    "update": [
        *["x{i} = rand(2);", "x{i + 1} = rand(2);"] * 3,
        "x{i} = rand(1, i);",
        "x{i} = i;",
        "i = 1;",
    ],
    "read": ["s = x{1} * 2; s = size(s);", "s = sum(x{end});", "s = isempty(x{2});", "s = [x{:}];"],
}
LOOPS = ["1:3", "1:n", "1:n", "2:4", "1:m", "0:n / 2 - 1", "1:n * 0.7", "[2 1]"]


def generate_block(rng, fragments, depth):
    statements = []
    for _ in range(rng.choice([1, 1, 2, 3])):
        kinds = ["update", "read", "if"] + ["update", "jump"] * bool(depth)
        match rng.choice(kinds + ["for", "while"] * max(3 - 2 * depth, 0)):
            case "for":
                body = generate_block(rng, fragments, depth + 1)
                statements.append(f"for i = {rng.choice(LOOPS)}\n{body}\nend")
            case "while":
                statements.append(f"while rand > 0.2\n{generate_block(rng, fragments, 2)}\nend")
            case "if":
                statements.append(f"if rand > 0.4, {rng.choice(fragments['update'])} end")
            case "jump":
                statements.append(f"if rand > 0.7, {rng.choice(['break', 'continue'])}; end")
            case kind:
                statements.append(rng.choice(fragments[kind]))
    return "\n".join(statements)


def generate_valid_program(seed):
    rng = random.Random(seed)
    fragments = [HISTORY, CONCATENATION, ROWS, CELLS][seed % 4]
    while True:
        header = f"rng({seed}); n = 4; m = floor(2 * rand); k = 0; i = 1;"
        body = f"{rng.choice(fragments['start'])}\n{generate_block(rng, fragments, 0)}"
        if rng.random() < 0.2:
            body = f"for trial = 1:2\n{body}\nend"
        source = f"{header}\n{body}\n{rng.choice(fragments['read'])}\nresult = x;"
        try:
            run_text(source)
        except ScriptError:
            continue
        return source


@pytest.mark.parametrize("seed", range(90))
def test_extended_array_matches_its_port(seed):
    check_port(generate_valid_program(seed))
