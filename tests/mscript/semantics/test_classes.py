"""Tests of classes, packages, private directories and cleanup tasks, with hand-computed results."""

import subprocess
import sys
from pathlib import Path

import pytest

from nnclone import port, run
from nnclone.mscript.errors import ScriptError

FILES = {
    "Layer": """
        classdef (Abstract) Layer < handle
            properties, name = 'layer'; end
            properties (Constant), RATE = 0.5; DOUBLE_RATE = 2 * Layer.RATE; end
            properties (Access = private), secret = 7; end
            methods (Abstract)
                y = forward(obj, x)
            end
            methods
                function obj = Layer(name), if nargin, obj.name = name; end, end
                function text = describe(obj), text = obj.name; end
            end
            methods (Static)
                function y = square(x), y = x .^ 2; end
            end
        end""",
    "Dense": """
        classdef Dense < Layer
            properties
                W (:, :) double {mustBeFinite} = [1 2; 3 4]
            end
            properties (Dependent), count, end
            methods
                function obj = Dense(name), obj@Layer(['dense ' name]); end
                function [y, n] = forward(obj, x), y = obj.W * x; n = obj.count; end
                function text = describe(obj), text = [describe@Layer(obj) '!']; end
                function n = get.count(obj), n = numel(obj.W); end
                function y = train(obj, x), y = x; end
            end
        end""",
    "Point": """
        classdef Point
            properties, x = 0; history = []; end
            methods
                function p = Point(x), p.x = x; end
                function p = set.x(p, x), p.x = abs(x); end
                function p = plus(a, b), p = Point(a.x + b.x); end
                function p = move(p, step), p.x = p.x + step; p.history(end + 1) = step; end
                function disp(p), fprintf('<%d>\\n', p.x); end
            end
        end""",
    "Resource": """
        classdef Resource < handle
            properties, values = zeros(1, 3); end
            methods
                function delete(obj), disp('released'); end
            end
        end""",
    "+maths/twice": "function y = twice(x)\ny = 2 * x;",
    "+maths/+deep/twice": "function [y, z] = twice(x)\ny = maths.twice(x); z = -y;",
    "private/scale": "function y = scale(x)\ny = offset(10 * x);",
    "private/offset": "function y = offset(x)\ny = x + 1;",
    "lib/+extra/one": "function y = one()\ny = 1;",
    "lib/outer": "function y = outer(x)\ny = scale(x);",
    "lib/private/scale": "function y = scale(x)\ny = 100 * x;",
}


def write_project(script):
    for name, text in (FILES | {"main": script}).items():
        Path(f"{name}.m").parent.mkdir(parents=True, exist_ok=True)
        Path(f"{name}.m").write_text(text)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("a = Dense('a'); b = a; b.W(1) = 5; [y, n] = a.forward([1; 0]); x = [y' n];", [[5, 3, 4]]),
        ("a = Dense('a'); x = forward(a, [0; 1])' + train(a, 1);", [[3, 5]]),
        ("a = {Dense('a')}; x = a{1}.describe; a{1}.name = 'b';", "dense a!"),
        ("a = Dense('a'); x = [Layer.square(3), a.square(2), Dense.DOUBLE_RATE];", [[9, 4, 1]]),
        ("a = Dense('a'); x = [isa(a, 'Layer'), isa(a, 'handle'), isa(a, 'Point')];", [[1, 1, 0]]),
        ("a = Dense('a'); f = @a.forward; g = @Layer.square; x = g(f([1; 0]))';", [[1, 9]]),
        ("a = Dense('a'); x = [a == a, a == Dense('a'), ismethod(a, 'describe')];", [[1, 0, 1]]),
        ("x = strjoin(properties(Dense('a'))');", "W count name RATE DOUBLE_RATE"),
        ("p = Point(-1); q = p.move(2); r = p + q; x = [p.x q.x r.x q.history];", [[1, 3, 4, 2]]),
        ("p = [Point(1), Point(2)]; q = p; p(2).x = -5; x = [p.x, q(2).x];", [[1, 5, 2]]),
        ("r = Resource; v = r.values; r.values(2) = 1; x = [v r.values];", [[0, 0, 0, 0, 1, 0]]),
        ("[a, b] = maths.deep.twice(2); f = @maths.twice; x = [a b f(1)];", [[4, -4, 2]]),
        ("x = [feval('maths.twice', 4), scale(1)];", [[8, 11]]),
        ("addpath lib; x = [extra.one, outer(1), scale(1)];", [[1, 100, 11]]),
        ("function y = f(x)\ny = 2 * x;\nend\nx = [f(4) 1];", [[8, 1]]),
    ],
)
def test_script_returns_expected_value(script, expected):
    write_project(script)
    actual = run("main.m")["x"]
    assert (actual if isinstance(expected, str) else actual.tolist()) == expected


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("Layer('a')", "abstract"),
        ("a = Dense('a'); a.W = NaN;", "finite"),
        ("a = Dense('a'); a.RATE = 1;", "constant"),
        ("a = Dense('a'); a.w", "no property or method 'w'"),
        ("r = Resource; delete(r); r.values", "deleted"),
        ("maths.thrice(1)", "no function 'thrice'"),
    ],
)
def test_invalid_use_is_rejected(script, message):
    write_project(script)
    with pytest.raises(ScriptError, match=message):
        run("main.m")


def test_destructor_runs_when_last_reference_is_released(capsys):
    write_project("""
        try, fail(); catch, disp caught, end
        r = Resource; s = r; clear r; disp kept; clear s
        last = onCleanup(@() disp('closing')); disp(Point(3))
        function fail(), c = onCleanup(@() disp('cleanup')); error('failed'); end""")
    run("main.m")
    assert capsys.readouterr().out.split() == [
        "cleanup",
        "caught",
        "kept",
        "released",
        "<3>",
        "closing",
    ]


def test_ported_project_runs_without_originals():
    write_project(
        "a = Dense('a'); x = [a.forward([1; 0]); Layer.square(2); maths.twice(3); scale(1)];"
        "fprintf('%d ', x)"
    )
    port("main.m", "out/main.py")
    output = subprocess.check_output([sys.executable, "main.py"], cwd="out", text=True)
    assert output == "1 3 4 6 11 "
