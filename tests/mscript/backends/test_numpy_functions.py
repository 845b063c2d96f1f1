"""Tests of signatures, errors, text and comments in NumPy ports."""

from pathlib import Path

import pytest
from port_checks import check_port, create_numpy_port, get_body

from nnclone.mscript.frontends.port import create_port


def port_function(body, calls="a = f(1); b = f(1, 2); c = f(1, 2, 3);"):
    port = check_port(calls, f=f"function y = f(x, n, m)\n{body}")
    text = port.list_helpers()["f.py"]
    return [line.strip() for line in text[text.index("def f") :].splitlines()]


@pytest.mark.parametrize(
    "prologue",
    [
        "if nargin < 2, n = 5; end\nif nargin < 3, m = 1e-3; end",
        "if nargin < 1, error('No input.'); end\n"
        "if 2 > nargin, n = 5; end\nif nargin <= 2, m = 1e-3; end",
        "narginchk(1, 3)\nif nargin == 1, n = 5; end\nif ~exist('m', 'var'), m = 1e-3; end",
    ],
)
def test_nargin_tests_become_default_arguments(prologue):
    assert port_function(f"{prologue}\ny = x + n + m;")[:2] == [
        "def f(x, n=5, m=1e-3):",
        "y = x + n + m",
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("if nargin < 2, n = x; end\ny = n;", "if n is None:"),
        ("if nargin < 2, n = [1 2]; end\ny = n;", "if n is None:"),
        ("if nargin < 2, n = 5; end\ny = x + n + nargin;", "def f(x, n=None, m=None):"),
        ("if nargin < 2, n = 5; end\ny = x + n + (nargin > 1);", "def f(x, n=None, m=None):"),
        ("if nargin < 3, n = 5; m = 1; end\ny = n + m;", "if m is None:"),
        ("if nargin < 3, m = 1; end\nif nargin == 2, y = m; else, y = 0; end", "if nargin == 2:"),
        ("y = 0; if nargin == 2, y = n; end", "if n is not None and m is None:"),
        ("y = 0; if nargin ~= 2, y = x; end", "if n is None or m is not None:"),
        ("if ~exist('n', 'var') || isempty(n), n = 4; end\ny = n;", "def f(x, n=None, m=None):"),
        ("y = exist('n', 'var');", "y = int(n is not None)"),
        ("y = 0; for k = 1:2, if nargin < 2, n = k; end; y = y + n; end", "if nargin < 2:"),
        ("switch nargin, case 1, y = x; otherwise, y = n; end", "match nargin:"),
    ],
)
def test_other_nargin_tests_keep_none_defaults(body, expected):
    assert expected in port_function(body)


def test_main_function_keeps_its_defaults():
    source = "function y = script(x, n)\nif nargin < 2, n = 3; end % count\ny = x * sum(1:n);"
    text = check_port(source, 2.0).texts[0].format_module()
    assert "def script(x, n=3):" in text
    assert "# n: count" in text
    check_port("function y = script(a, b)\nif nargin < 2, a = 1; b = 0; end\ny = a * sum(1:b);")


def test_exist_of_script_variable():
    check_port("x = 1; a = exist('x', 'var'); b = exist('z', 'var'); c = exist('script.m');")
    Path("script.m").write_text("if rand > 0.5, x = 1; end; a = exist('x', 'var');")
    assert "exist tests" in create_port(Path("script.m")).notices[0]


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("error('Bad size.')", 'raise ValueError("Bad size.")'),
        ("error('net:size', 'Got %d.', n)", 'raise ValueError(f"Got {n}.")'),
        ("error(['Got ' num2str(n)])", 'raise ValueError(f"Got {n}")'),
        ("error('')", 'error("")'),
        ("assert(n > 1, 'Too few: %d', n)", 'assert n > 1, f"Too few: {n}"'),
        ("disp(num2str(x, 4))", 'print(f"{x:.4g}")'),
        ("disp(['x = ' num2str(x, '%.2f')])", 'print(f"x = {x:.2f}")'),
        (r"fprintf(['n = ' num2str(n) ', ' num2str(x) '\n'])", 'print(f"n = {n}, {num2str(x)}")'),
        ("y = 0.0001 + 1E-4 - .5 * -2.50;", "y = 0.0001 + 1e-4 - 0.5 * -2.50"),
        ("toc", "toc(nargout=0)"),
    ],
)
def test_statement_has_python_form(statement, expected):
    port = create_numpy_port(f"n = 3; x = rand;\n{statement}")
    assert get_body(port)[2:] == [expected]


@pytest.mark.parametrize(
    "source",
    [
        "for x = [pi, -1e-7, 123456, 0], disp(num2str(x, 3)), disp(num2str(x, '%.1e')), end",
        r"s = 'a\n'; fprintf([num2str(s) '%%\n']); fprintf([s num2str(2)])",
        r"fprintf([num2str(1:2) '\n'])",
        "try, assert(false); y = 1; catch, y = 2; end; try, error('x'); catch, z = 3; end",
        "c = {1, 'a', [2 3]}; c{:}",
        "s = struct('a', {1, 2}); s.a",
        "f = @(x) x + 1\ng = @sin",
    ],
)
def test_output_is_preserved(source):
    check_port(source)


def test_file_name_is_portable():
    Path("data").mkdir()
    source = 'T = 1; save data/t.mat T; x = load("data\\t.mat");'
    assert 'x = load("data/t.mat")' in get_body(check_port(source))


def test_comments_stay_with_their_statements():
    terms = " + ".join(["1.25 * x"] * 12)
    source = f"x = 1;\nx; % the input\nf = @(t) t; % identity\ny = {terms}; % a long sum\nz = f(y);"
    lines = "\n".join(get_body(check_port(source))).splitlines()
    assert lines[1:6] == [
        "_ = x  # the input",
        "def f(t):  # identity",
        "    return t",
        "# a long sum",
        "y = (",
    ]


def test_docstring_starts_with_summary():
    lines = port_function("%F Add numbers\n%  y = f(x) adds.\ny = x;")
    assert lines[1:4] == ['"""F Add numbers', "", "y = f(x) adds."]
    assert port_function("% x - the input\ny = x;")[1] == "# x - the input"


def test_unused_variable_keeps_its_name():
    lines = port_function("[largest, y] = max([x 3 2]);")
    assert any(line.startswith("largest = ") for line in lines)
