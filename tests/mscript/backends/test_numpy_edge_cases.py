"""Scripts for which the obvious NumPy code would give another result, or raise."""

import subprocess
import sys

import pytest
from port_checks import check_port

from nnclone.mscript.frontends.port import create_port

SHARED_MEMORY = [
    "D = rand(4, 3); t = D(:, 3); D = D(:, 1:3); D(:, 3) = 0;",
    "W = zeros(2); s = struct('W', W, 'dW', W); s.dW(1, :) = [1 2];",
    "z = zeros(2); c = {z, z}; c{1}(1, 1) = 5;",
    "z = zeros(2); y = z; c = {z, y}; d = c; d{1}(1, 1) = 5;",
    "c = {zeros(2)}; d = [c c]; d{1}(1, 1) = 5;",
    "W = [1.5 2; 3 4]; row = @(k) W(k, :); d = row(1); d(1) = 7;",
    "F = arrayfun(@(k) @(x) x * k, 1:3, 'UniformOutput', false); y = F{1}(2);",
]
INTEGERS = [
    "x = [1 2 3]; f = []; for i = 1:3, f(end + 1) = x(i) > 1; t = f(end) + f(end); end",
    "x = [1 2 3]; f = []; for i = 1:3, f(end + 1) = x(i); s = 2^-f(end); end",
    "x = [-60000 70000]; y = x.^2; z = y.^2;",
    "x = [1 2 3]; k = 1; for i = 1:2, y = 2^-k; [~, k] = max(x); end",
    "x = [1 2 3]; s.k = x(2); y = 10^-s.k + 2^-min(x(1), 4);",
]
SIDE_EFFECTS = [
    "w = zeros(1, 9); w(randi(9)) = w(randi(9)) + 1; r = rand;",
    "y = []; y(randi(9)) = rand;",
    "w = eye(randi(5), randi(5)); r = rand;",
    "v = rand(2, 2) / rand(2, 2);",
]
EMPTY_ARRAYS = [
    "t = [0 0 0]; pos = find(t == 1); recall = 0 / length(pos);",
    "x = [1; 2]; for j = find(x > 5), disp('in'); end",
    "n = 0; E = []; for k = 1:n, E(k, :) = [1 2]; end, t = size(E);",
    "n = 0; for i = 1:n, y = 1; end, disp(isempty(i));",
]
SHAPES = [
    "x = [1 2; 3 4]; m = sum(x(x > 1), 2);",
    "x = [1 2 3]; y = x(x > 1); z = [4 6] / y;",
    "f = zeros(1, 10); k = 0; while k < 12, k = k + 1; f(k) = k; end",
]
TEXT = [
    "y = round([-0.2 0.2]); fprintf('%d %3d\\n', y(1), y(1));",
    "fprintf('%05s|%3s\\n', 'a', num2str(numel(1:2)));",
    'y = sprintf("%d", 512); n = length(y);',
    "z = [1i 2i]; y = z .* z, w = 1i * 2i, r = isreal(y);",
    "h = num2str(floor(1e17));",
    "try, assert(false); catch e, disp(e.message); end",
]


@pytest.mark.parametrize(
    "source", [*SHARED_MEMORY, *INTEGERS, *SIDE_EFFECTS, *EMPTY_ARRAYS, *SHAPES, *TEXT]
)
def test_port_gives_the_results_of_the_script(source):
    check_port(source)


@pytest.mark.parametrize(
    ("source", "function"),
    [
        ("[w, b] = f([1.5 2]); w(1) = 0;", "[w, best] = f(x)\nw = x * 2; best = w;"),
        (
            "x = [3 9 1]; k = f(x); a = x(k) + x(k); h = @(v) f(v); [b, c] = h(x);",
            "[k, j] = f(x)\n[~, k] = max(x); j = 2;",
        ),
        ("r = f(1, 2);", "r = f(x, ~)\nr = nargin;"),
        ("r = sqrt(f(25));", "r = f(n)\nif n <= 1, r = 1; else, r = n * f(n - 1); end"),
    ],
)
def test_function_gives_the_results_of_the_script(source, function):
    check_port(source, f=f"function {function}")


@pytest.mark.parametrize(
    "source",
    [
        "e = rand(1, 2); if ~isempty(e) && ~(e(1) ~= 2), disp(1), end",
        "t = rand; a = 0.1; b = 0.9; y = a < t && t <= b; z = b < t && t < a;",
        "m = 0; for v = [1 NaN 3 2], if v > m, m = v; end, end",
        "m = 9; for v = [4 NaN 3 5], if v <= m % smallest\n m = v; % so far\n end, end",
        "net = newp([0 1], 1); net.layers{1}; net.IW; y = 1:3; y(2);",
        "f(1);\nfunction r = f(x)\nunused = x; unused = 2; [m, n] = size(eye(x + 1)); disp(n)\nend",
        "y = f(1);\nfunction r = f(x)\nk = 0; for k = 1:2, r = x; end\nend",
        "try, x = load('absent.mat'); catch, end",
        f"n = 2; c = {{sprintf('{'long text ' * 9}%d', n), 'b'}};",
    ],
)
def test_port_passes_the_default_lint_rules(source):
    check_port(source)
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "ported.py"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout


def test_left_division_of_two_random_numbers_is_ported_literally(tmp_path):
    (tmp_path / "script.m").write_text("a = rand .\\ rand;")
    assert "side effects" in create_port(tmp_path / "script.m").notices[-1]
