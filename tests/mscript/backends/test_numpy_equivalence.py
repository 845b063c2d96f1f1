"""Tests that a NumPy port produces the same variables and output as its script."""

from pathlib import Path

import numpy as np
import pytest
from port_checks import check_port, get_body

SCRIPTS = {
    "copy on assignment": "a = [1 2 3]; b = a; b(1) = 9; c = a'; a(2) = 7; d = b(2:3); b(3) = 0;",
    "copy in a loop": "x = [0 0]; for i = 1:3, old = x; x(1) = x(1) + 1; d = x - old; end",
    "copy of a network": "a = newff([0 1], [2 1]); b = a; b.trainParam.epochs = 3; b.b{2} = 5;"
    "n = a.trainParam.epochs;",
    "copy of containers": "s.w = [1 2]; t = s; t.w(1) = 5; c = {[1 2], 'a'}; d = c; d{1} = 3;",
    "int array takes a fraction": "x = [1 2 3]; x(2) = 0.5; k = 1:3; k(1) = 1 / 4;",
    "int power": "x = [1 2 3]; a = x .^ -1; b = x .^ 50; c = 2 .^ -x; d = 2 ^ -2;",
    "large product": "f = 1; for k = 1:30, f = f * k; end, g = mod(f, 7);",
    "logical arithmetic": "x = [1 2 3]; a = (x > 1) + (x > 2); b = -(x > 1); c = exp(x > 1);"
    "d = (x > 1) * (x > 0)'; e = true + true;",
    "division by zero": "n = 0; a = 1 / n; b = n / n; c = n ^ -1;",
    "complex results": "x = [-4 4]; a = sqrt(x); b = log(-1); c = x .^ 0.5; d = a';",
    "column order": "A = [1 2 3; 4 5 6]; a = A(:); b = A(3); c = reshape(A, 3, 2); A(2) = 0;",
    "implicit expansion": "a = [1; 2] + [10 20 30]; b = a - [1; 2]; c = a ./ [1 2 3];",
    "products": "u = [1; 2]; v = [3 4]; a = u * v; b = v * u; c = a * u; d = v * a;",
    "slices": "x = 1:6; n = 1; a = x(2:end-1); b = x(end:-1:1); c = x(1:n-2); d = x(1:2:end);",
    "two index arrays": "A = magic(4); a = A([1 3], [2 4]); b = A(A > 10); c = A(:, [4 1]);",
    "zero-trip loop": "n = 0; x = []; for i = 1:n, x(i) = i; end, m = numel(x);",
    "growth": "k = 0; while k < 4, k = k + 2; x(k) = k; A(k, :) = [k 1]; end, x(end + 1) = 1;",
    "growth that is read whole": "for i = 1:3, x(i) = i; s(i) = mean(x); end",
    "growth with a break": "for i = 1:9, x(i) = i; if i == 3, break, end, end",
    "concatenation onto []": "r = []; A = []; for i = 1:3, r = [r i]; A = [A; i 2*i]; end",
    "deletion": "x = 1:5; x([1 3]) = []; A = magic(3); A(:, 2) = []; A(1, :) = [];",
    "extrema ignore NaN": "x = [NaN 3 1]; [a, i] = max(x); b = min(x, 2); [c, j] = min(x * NaN);",
    "halves round away": "a = round([0.5 1.5 -2.5]); b = round(2.5); c = mod(-7, 3);"
    "d = rem(-7, 3);",
    "fractional range": "x = 0:0.1:1; n = 0; for t = 1:0.29 * 100, n = n + 1; end",
    "random stream": "a = rand(2, 3); k = randperm(5); b = a(k(1)); c = randn; d = randi(9, 1, 3);",
    "indices from find and sort": "x = [3 1 2]; [s, k] = sort(x); y = x(k);"
    "f = find(x > 1); z = x(f);",
    "formats": r"fprintf('%d %5.2f %s%%\n', 3, pi, 'a'); fprintf('%d\n', 1.5, [1 2]);"
    "disp(['n = ' num2str(3) ' {' num2str(pi)]); x = [1; 2], y = x' > 1",
    "switch": "for k = 1:3, switch k, case 1, a = 1; case {2, 4}, b = 2; otherwise, c = 3;end, end",
    "captured variable": "a = 2; f = @(x) a * x; a = 3; y = f(5); z = arrayfun(@(v) v + a, 1:3);",
    "cells": "c = {}; for i = 1:3, c{end + 1} = i * [1 2]; end, n = length(c); x = c{2}(1);",
    "struct array": "for i = 1:2, p(i).x = i; end, a = p(2).x; b = [p.x];",
    "tables": "x = [1; 2]; name = {'a'; 'b'}; T = table(x, name), T.y = 2 * T.x; m = T{2, 'y'};",
    "overflow": "x = 1; for k = 1:200, x = x * -9.5; y = x ^ 2 + x^3; end, z = 2^1100; w = 3^40;",
    "growth to three dimensions": "B = eye(2); B(:, :, 2) = [1 2; 3 4]; q(2, 2, 2) = 1;",
    "endless range": "for k = 1:inf, if k > 3, break, end, end",
    "unfilled cell": "c = cell(1, 2); c{1} = 1; n = sum(c{2}, 2); d = {1, 2};",
    "empty accumulator": "c = []; c(end + 1, 3) = 2; r = []; if rand > 2, r = [r 1]; end, r",
    "string addition": 'k = 2; s = "k = " + k + ", " + pi, disp(s)',
    "grid": "[a, b, c] = ndgrid(1:2, 1:3, 1:2); x = [a(:) b(:) c(:)]'; [u, v] = meshgrid(1:3);",
    "handle object": "m = containers.Map(); same = m; same('a') = 1; n = m.Count;",
    "recurrence": "a = 1; b = 1; for k = 1:1500, c = a + b; a = b; b = c; end, z = 1 / -0;",
    "unconfigured network": "net = feedforwardnet(2); y = sim(net, 1:3); n = size(y, 1);",
    "subscripted scalar": "x = 3; a = x(1) + x(1, 1); k = 0:0; k(2) = 0.5; v = [4 5]; b = v(2:2);",
    "reserved names": "lambda = 1; sum = 2; np = 3; len = [lambda sum np]; n = length(len);",
    "save and load": "a = [1; 2]; b = 'text'; save data a b, clear, load data a, c = a * 2;",
    "sample indices": "[a, b, c] = dividerand(10, 0.6, 0.2, 0.2); x = 11:20; y = x(a);"
    "net = feedforwardnet(2); net.divideFcn = 'divideind'; net.divideParam.trainInd = 1:6;"
    "net.divideParam.valInd = [7 8]; net.divideParam.testInd = 9:10; net.trainParam.epochs = 2;"
    "[net, tr] = train(net, x, x); z = x(tr.valInd); k = tr.testInd",
    "sequences": "P = {1 2 3}; T = {2 4 6}; net = newlin([0 3], 1, [0 1], 0.1);"
    "[net, Y] = adapt(net, P, T); y = cell2mat(Y); first = Y{2};",
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_port_matches_script(name):
    check_port(SCRIPTS[name])


def test_data_file_table_is_data_frame():
    pytest.importorskip("pandas")
    Path("data.csv").write_text("a,b,kind\n1,4,x\n2,5,y\n3,6,x\n")
    port = check_port(
        "T = readtable('data.csv'); a = T.a; a(1) = 0; X = T{2:end, 1:2}; b = T{:, 2};"
        "Y = table2array(T(:, 1:end-1)) * 2; n = size(T, 1); kind = T.kind; U = T([3 1], :);"
    )
    assert "X = T.iloc[1:, :2].to_numpy(copy=True)" in get_body(port)


def test_function_does_not_change_its_argument():
    check_port(
        "x = [1 2 3]; [y, n] = bump(x); z = same(x); z(1) = 0; w = bump(x, 5);",
        bump="function [v, n] = bump(v, k)\nif nargin < 2, k = 0.5; end\nv(1) = k; n = numel(v);",
        same="function v = same(v)",
    )


def test_function_is_called_with_different_shapes():
    check_port(
        "a = twice(2); b = twice([1 2]); c = twice([1; 2]); d = twice(eye(2)); e = a + b * c;",
        twice="function y = twice(x)\ny = 2 * x;",
    )


def test_main_function_converts_its_arguments():
    source = "function y = script(X, n)\ny = zeros(n, 1);\nfor i = 1:n, y(i) = sum(X(:, i)); end"
    check_port(source, np.array([[1.0, 2.0], [3.0, 4.0]]), 2.0)
