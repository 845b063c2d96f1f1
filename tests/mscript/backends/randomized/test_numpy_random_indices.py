"""Tests that seeded programs which compute indices and extend arrays match their NumPy ports."""

import random

import pytest
from port_checks import check_port

from nnclone.mscript.errors import ScriptError
from nnclone.mscript.runner import run_text

HEADER = "rng(1); x = rand(1, 30); A = rand(30, 3); n = 4; m = 0.7 * n; k = 1; j = 2;"
VECTORS = [
    "randperm(6)",
    "find(x > 0.6)",
    "1:n",
    "m - 0.8:6",
    "1:m",
    "[2 4 5]",
    "[]",
    "zeros(1, n)",
    "ones(1, n)",
    "q",
    "q'",
    "q + 2",
    "[q, k]",
    "[p, q]",
    "q(2:end)",
    "q(p)",
    "sort(q)",
    "setdiff(1:8, q)",
    "union(q, k)",
    "unique(q)",
    "fliplr(q)",
    "randi(5, 1, 3)",
    "k",
    "n:-1:2",
    "shift(q)",
]
SCALARS = [
    "1",
    "k + 1",
    "j",
    "p(1)",
    "q(end)",
    "randi(4)",
    "ceil(rand * n)",
    "pick(x(1:5))",
    "numel(p)",
    "mod(k, 3) + 1",
]
USES = [
    "s = x(p);",
    "s = x(q);",
    "s = A(p, :);",
    "s = x(k);",
    "s = A(j, 2);",
    "s = x(k:j + 2);",
    "s = x(m + 1:8);",
    "s = p * 2;",
    "s = size(p);",
    "s = k <= n;",
    "x(p) = 0;",
    "x(k) = x(j);",
    "p",
    "disp(q');",
    "s = x(p(k));",
    "[~, k] = max(x(1:4));",
    "[~, p] = sort(x(1:5));",
    "[~, p(k)] = min(x);",
    "q(1) = [];",
    "y(n) = 1;",
    "y(k + 1, :) = A(1, :);",
    "s = size(y);",
]
EXTENSIONS = [
    "p = [p, k];",
    "p = [p; k];",
    "p(end + 1) = j;",
    "p(k) = j;",
    "p(k) = k; k = k + 1;",
    "k = k + 1; y(k) = rand;",
    "y(k, :) = A(k, :); k = k + 1;",
    "y(:, k) = A(j, :);",
    "y = [y; A(j, :)];",
    "y = [y, A(j, :)'];",
    "y(j, 1) = rand;",
    "y(:, j + 1) = y(:, j) * 2;",
    "y(:, :, j) = rand(2, 3);",
    "y(end + 1, :) = A(j, :);",
    "y = [y, numel(y)];",
    "y(j) = x(j);",
    "y(2 * j) = 1;",
    "y(2 * j - 1:2 * j, :) = A(1:2, :);",
    "for i = 1:n, y((j - 1) * n + i) = i; end",
    "for i = 1:3, y(j, i) = i; end, s = y(j, :);",
    "if rand > 0.7, break, end",
    "if rand > 0.7, continue, end",
]
INITIALIZATIONS = [
    "",
    "y = [];",
    "y = [];",
    "y = 0;",
    "y = A(1, :);",
    "y(:, 1) = A(1, :);",
    "y = zeros(3, 9);",
]
LOOPS = [
    "for j = 1:n",
    "for j = 2:m",
    "for j = q",
    "for j = n:-1:1",
    "for j = 1:2:5",
    "while rand > 0.2",
]
FUNCTIONS = (
    "function k = pick(v)\n[~, k] = max(v);\nend\n"
    "function v = shift(v)\nif numel(v) > 1, v(1) = v(2) + 1; end\nend"
)


def generate_statement(rng, depth=0):
    match rng.choice(["vector", "scalar", "use", "use", "extension", "extension", "loop", "if"]):
        case "vector":
            return f"{rng.choice('pq')} = {rng.choice(VECTORS)};"
        case "scalar":
            return f"k = {rng.choice(SCALARS)};"
        case "extension" if depth:
            return rng.choice(EXTENSIONS)
        case "loop" | "extension" if depth < 2:
            body = [generate_statement(rng, depth + 1) for _ in range(rng.randint(0, 2))]
            body.insert(rng.randint(0, len(body)), rng.choice(EXTENSIONS))
            return "\n".join([rng.choice(LOOPS), *body, "end"])
        case "if":
            return f"if rand > 0.5\n{generate_statement(rng, depth)}\nend"
    return rng.choice(USES)


def generate_valid_program(seed):
    rng = random.Random(seed)
    while True:
        vectors = [f"{name} = {rng.choice(VECTORS[:9])};" for name in "pq"]
        statements = [generate_statement(rng) for _ in range(rng.randint(2, 4))]
        uses = rng.sample(USES[:5], 2)
        lines = [HEADER, *vectors, rng.choice(INITIALIZATIONS), *statements, *uses, FUNCTIONS]
        try:
            run_text(source := "\n".join(lines))
        except ScriptError:
            continue
        return source


@pytest.mark.parametrize("seed", range(60))
def test_index_program_matches_its_port(seed):
    check_port(generate_valid_program(seed))
