"""Tests of NumPy ports of shared variables, evaluated text, included scripts and handles."""

from pathlib import Path

import pytest
from port_checks import check_port, create_numpy_port, get_body

from nnclone.mscript.frontends.port import create_port

SCALE = "function y = scale(x)\nglobal gain bias\ny = gain * x + bias;"
COUNT = "function y = count(x)\nglobal total\ntotal = total + 1;\ny = 2 * x;"
COST = "function [J, g] = cost(w, c)\nJ = sum((w - c).^2);\ng = 2 * (w - c);"
LAZY_COST = """function [J, g] = lazy(w)
J = sum((w - [1; 2]).^2);
if nargout > 1, g = 2 * (w - [1; 2]); end"""


def get_fallback_notice(source, **helpers):
    for name, text in {"script": source, **helpers}.items():
        Path(f"{name}.m").write_text(text)
    port = create_port(Path("script.m"))
    assert port.variables is None
    return port.notices[-1]


def test_global_variables_become_parameters():
    source = "clear all\nglobal gain bias\ngain = 2; bias = 1;\ny = outer(1:3);"
    port = check_port(source, scale=SCALE, outer="function y = outer(x)\ny = scale(x);")
    assert get_body(port) == ["gain = 2", "bias = 1", "y = outer(np.arange(1, 4), gain, bias)"]
    assert "def scale(x, gain, bias):" in port.list_helpers()["scale.py"]


def test_assigned_global_variable_becomes_result():
    source = "global total\ntotal = 0;\nfor k = 1:3\ny = count(k);\ncount(1);\nend"
    assert "    y, total = count(k, total)" in get_body(check_port(source, count=COUNT))


@pytest.mark.parametrize(
    "source",
    [
        "global gain bias\ngain = 2; bias = -1; x = fzero(@scale, 0); gain = 3;",
        "global gain bias\ngain = 2; bias = -1; x = fzero('scale', 0);",
        "global gain bias\ngain = 2; bias = -1; f = @(x) 1 + scale(x); y = f(2);",
        "global gain bias\ngain = 2; y = scale(1); n = size(y);",
    ],
)
def test_global_variables_reach_function(source):
    check_port(source, scale=SCALE)


@pytest.mark.parametrize(
    "source",
    [
        "global gain bias\ngain = 2; bias = 1; f = @scale; gain = 3; y = f(1);",
        "global gain bias\nbias = 1; for k = 1:2, gain = k; f{k} = @scale; end; y = f{1}(1);",
        "global gain\ngain = 2; bias = 1; y = scale(1);",
        "global gain bias\nclear\ngain = 2; bias = 1; y = scale(1);",
        "global gain bias\ngain = 2; bias = 1; f = @(gain) scale(gain); y = f(5);",
        "global total\ntotal = 0; y = count(1) + total;",
        "global total\ntotal = 0; y = arrayfun(@count, 1:3);",
        "count(1);\nglobal total\ny = total;",
    ],
)
def test_unliftable_global_variable_falls_back(source):
    notice = get_fallback_notice(source, scale=SCALE, count=COUNT)
    assert "shared" in notice or "global" in notice


def test_nested_functions_are_lifted():
    source = """function w = script()
w = 0; rate = 0.5;
for k = 1:3, update(k); end
    function update(x)
        w = w + step(x);
    end
    function y = step(x)
        y = rate * x;
    end
end"""
    assert "w = update(k, w, rate)" in check_port(source).texts[0].format_module()


def test_script_is_included():
    port = check_port(
        "n = 2;\nsetup;\nif n, run('setup.m'), end\ny = p * n;", setup="p = 1:n; % inputs"
    )
    assert get_body(port)[1:4] == [
        "# Start of setup.m",
        "p = np.arange(1, n + 1)  # inputs",
        "# End of setup.m",
    ]
    assert port.variables["y"].line_number == 4
    assert not port.list_helpers()


@pytest.mark.parametrize("setup", ["p = 1;\nreturn\np = 2;", "p = 1; if rand > 2, setup, end"])
def test_script_with_return_or_recursion_falls_back(setup):
    assert "shares its caller's" in get_fallback_notice("setup\ny = p;", setup=setup)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("f = 'x + 1'; x = 2; y = 2 * eval(f);", "y = 2 * (x + 1)"),
        ("eval('x = 1'); eval('y = x + 1;')", "y = x + 1"),
        ("f = inline('a - b', 'b', 'a'); y = f(1, 2);", "def f(b, a):"),
        ("f = inline('sin(pi * t) + a'); y = f(1, 2);", "def f(a, t):"),
        ("f = @(x) x + 1; y = feval(f, 2);", "y = f(2)"),
    ],
)
def test_constant_text_becomes_code(source, expected):
    assert expected in get_body(check_port(source))


@pytest.mark.parametrize(
    "source",
    [
        "f = '1'; if rand < 2, f = '2'; end; y = eval(f);",
        "f = '1'; eval('f = ''2'';'); y = eval(f);",
        "f = '1'; f(1) = '2'; y = eval(f);",
        "for k = 1:2, eval(['x' num2str(k) ' = 1;']); end",
        "pi = 3; f = inline('pi * x'); y = f(1);",
    ],
)
def test_computed_text_falls_back(source):
    notice = get_fallback_notice(source)
    assert "eval" in notice or "inline" in notice


def test_function_name_becomes_handle():
    helpers = {
        "twice": "function y = twice(x)\ny = 2 * x;",
        "apply": "function y = apply(f, x)\ny = feval(f, x);",
    }
    assert get_body(check_port("a = apply('twice', 3);", **helpers)) == ["a = apply(twice, 3)"]
    assert get_body(check_port("b = feval('twice', 4);")) == ["b = twice(4)"]


@pytest.mark.parametrize(
    "source",
    [
        "c = [1; 2]; [w, J] = fminunc(@(t) cost(t, c), [0; 0], options);",
        "c = [1; 2]; f = @(t) cost(t, c); w = fminunc(f, [0; 0], options); J = f(w) + 1;",
        "w = fminunc(@lazy, [0; 0], options);",
        "w = fminunc(@(t) lazy(t), [0; 0], options);",
        "w = fmincon(@(t) t' * t, [1; 1], [], [], [], [], [], [], @(t) deal(1 - t(1), []));",
        "f = @cost; J = f([1; 2], 1); [K, g] = f([1; 3], 1); h = g';",
        "f = @lazy; J = f([1; 5]); [K, g] = f([1; 3]);",
        "f = @(t) cost(t, 1); [J, g] = f([1; 2]); g(1) = 0;",
        "f = @(t) cost(t, 1); J = f([1; 2]);",
        "a = descend(@(t) cost(t, 1), [0; 0]); b = descend(@lazy, [0; 0]);",
        "[J, g] = arrayfun(@(t) cost(t, 1), 1:3);",
    ],
)
def test_handle_returns_several_results(source):
    descend = "function w = descend(f, w)\n[~, g] = feval(f, w);\nw = w - g / f(w);"
    options = "options = optimset('GradObj', 'on', 'Display', 'off');\n"
    check_port(options + source, cost=COST, lazy=LAZY_COST, descend=descend)


@pytest.mark.parametrize(
    "source",
    [
        "n = sum(rand(1, 3) < 2); for k = 1:n, sim(:, k) = [k; 1]; end; y = 2 * sim;",
        "mode = 1; if mode == 1, eps = 0.1; end; y = eps;",
    ],
)
def test_variable_shadows_function(source):
    check_port(source)


@pytest.mark.parametrize(
    "source",
    [
        "f = @(t) cost(t, 1); g = @(t) f(t); w = fminunc(g, 0, optimset('GradObj', 'on'));",
        "[m, k] = cellfun(@(v) max(v), {[1 2], [4 3]});",
    ],
)
def test_forwarded_results_fall_back(source):
    assert "An anonymous function" in get_fallback_notice(source, cost=COST)


def test_ambiguous_name_falls_back():
    assert "may be a variable" in get_fallback_notice("if rand > 0.5, eps = 0.1; end; y = eps;")


def test_undefined_function_raises_only_when_reached():
    port = check_port("x = 1;\nif x > 1\n  y = missing_function(x);\nend")
    assert "line 3: missing_function is neither" in port.notices[0]
    with pytest.raises(ValueError, match="Undefined function 'missing_function'"):
        exec(create_numpy_port("y = missing_function(1);").texts[0].format_module(), {})
