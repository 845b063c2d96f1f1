"""NumPy ports of ``try``, ``persistent``, ``varargout``, ``echo`` and long string literals."""

import ast
from pathlib import Path

import numpy as np
import pytest
from port_checks import check_port, get_body
from scipy.io import savemat

from nnclone.mscript.backends.numpy.layout import break_line
from nnclone.mscript.frontends.port import create_port

IDENTITY = "\nfunction [a, b] = f(a, b)\nend\n"
COUNTER = (
    "\nfunction y = count(step)\npersistent total\nif isempty(total), total = 0; end\n"
    "total = total + step; y = total;\nend\n"
)


@pytest.fixture(autouse=True)
def change_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "source",
    [
        "x = 1:3; try, y = x(2:3) * x(1:2)'; catch ME, disp('failed'); rethrow(ME); end",
        "try, A = csvread('absent.csv'); x = A(:, 1) * 2; catch, x = [1; 2]; end",
        "try, chol(-1); catch ME, fprintf('No data: %s\\n', ME.message); end",
        "try, error('a:b', 'Got %d', 3); catch e, disp(e.message); disp(['> ' e.message]); end",
        "try, try, error('inner'); catch ME, rethrow(ME); end; catch, y = 1; end",
        "A = magic(4); try, y = A(:, 2:3) / 2; catch, y = 0; end",
        "try, chol([1 2; 2 1]); y = 1; catch, y = 0; end",
        "try, y = f(-1); catch, y = 0; end\nfunction y = f(x)\nassert(x > 0); y = 2 * x;\nend",
        "x = []; try, for k = 1:5, assert(k < 3); x = [x, k]; end; catch, end; n = sum(x);",
        "x = []; for k = 1:5, try, assert(k < 3); x = [x, k]; catch, end; end; n = sum(x);",
        "P = []; try, plot(P(1, :), P(2, :), 'o'); end; y = 1;",
        "c = {[1 2], 'a'}; x = c{:}; s = struct('a', {4, 5}); y = s.a;",
        "c = {[1; 2], [3; 4]}; x = c{1:2}; y = x' * x;",
        "s = [\"a\", '', true, 0.5]; n = numel(s);",
        "w = magic(3); v = w; w = w'; w(1, 2) = 0;",
        "w = magic(3); w(1, 1) = 5; v = w; w = w'; w(1, 2) = 0;",
        "w = magic(3); v = w; w = f(w); w(1, 2) = 0;\nfunction x = f(x)\nend",
        "w = magic(3); c = {1}; c{1} = w; w = w'; w(1, 2) = 0;",
        "w = magic(3); s.a = w; w = w'; w(1, 2) = 0;",
        "w = magic(3); f = @() w; w = w'; w(1, 2) = 0; y = f();",
        "w = magic(3); [w, v] = f(w, w); w(1, 2) = 0;" + IDENTITY,
        "w = magic(3); v = w; [w, v] = f(w, v); w(1, 2) = 0;" + IDENTITY,
        "w = magic(3); v = eye(3); [a, b] = f(w, v); a(1, 2) = 0; v(1, 2) = 7;" + IDENTITY,
        "[a, b] = f(); a(1, 2) = 0;\nfunction [a, b] = f()\nt = magic(3); a = t; b = t';\nend",
        "j = 3; q = []; for j = q, disp(j); end",
        "t = table(); n = height(t);",
        "for k = 1:3, y = count(k); end" + COUNTER,
        "clear all\na = count(1); b = count(2);" + COUNTER,
        "[a, b] = f(2); c = f(3);\nfunction varargout = f(x)\nvarargout{1} = x;\n"
        "if nargout > 1, varargout{2} = [x x]; end\nend",
        "[a, b] = f(2);\nfunction [y, varargout] = f(x)\ny = 1; varargout{1} = x;\nend",
        'k = 2; splitlines(compose(["Epoch " + num2str(k) + "\\nW: " + num2str(0.25)]))',
        'k = 2; s = compose("a\\tb" + num2str(k)); fprintf("k = " + num2str(k) + "\\n");',
    ],
)
def test_port_matches_script(source):
    check_port(source)


@pytest.mark.parametrize(
    "source",
    [
        "x = 1:3; try, y = x(2:5); catch, y = 0; end",
        "x = 1:3; k = randi(1) - 1; try, y = x(k); catch, y = 0; end",
        "x = 1:3; try, y = x(2:5); catch ME, disp(ME.message); return; end",
        "try, y = f(1:3); catch, y = 0; end\nfunction y = f(x)\ny = x(2:5);\nend",
        "if rand > 2, x = 1; end; try, y = x; catch, y = 0; end",
        "try, error('a:b', 'c'); catch ME, disp(ME.identifier); end",
        "try, error('c'); catch ME, y = strcmp(ME.message, 'c'); end",
        "e = 1; try, error('c'); catch e, disp(e.message); end",
        "a = count(1); clear count; b = count(2);" + COUNTER,
        "total = 5; a = count(1);" + COUNTER,
        "[a, b] = f();\nfunction varargout = f()\nfor k = 1:nargout, varargout{k} = k; end\nend",
    ],
)
def test_port_falls_back_to_literal_style(source):
    Path("script.m").write_text(source)
    port = create_port(Path("script.m"))
    assert port.variables is None
    assert "could not be analyzed" not in port.notices[-1]


def test_handler_chains_exception():
    port = check_port("try, x = iris_dataset; catch ME, error('No data: %s', ME.message); end")
    assert get_body(port)[-2:] == [
        "except ERRORS as ME:",
        '    raise ValueError(f"No data: {ME}") from ME',
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('names = ["a" "bc"]; for s = names, t = s + "!", n = numel(s); end', 't = f"{s}!"'),
        ("A = eye(2); tic; A * A; t = toc; t = 0;", "A @ A"),
        ("c = cell(); c{end + 1} = 2;", "c = []"),
        ('plot(magic(2)); legend(["a", "b"]);', 'plt.legend(["a", "b"])'),
        ("k = 2; s = [\"a\", 'b', k]", 's = string(["a", "b", k])'),
        ('s = ["a"; "b"]', 's = string(["a", "b"]).T'),
        ("x = rand; if x == 2, else, y = 1; end", "if x != 2:"),
        ("x = NaN; if x < 2, else, y = 1; end", "if not (x < 2):"),
        ("rand('seed', 0)", 'rand("seed", 0)'),
        ("for k = 1:4, switch k, case {1, 2}, y = 1; otherwise, break; end; end", "case 1 | 2:"),
        ("s = 'b'; switch s, case 'a', y = 1; case 'b', y = 2; end", 'case "b":'),
        ("k = 1; n = 2; switch k, case n, y = 1; case 1, y = 2; end", "if k == n:"),
        ('k = 2; s = compose("a\\n" + num2str(k));', 's = string(f"a\\n{k}")'),
    ],
)
def test_port_contains_line(source, expected):
    assert expected in map(str.strip, get_body(check_port(source)))


def test_comment_above_function_becomes_docstring():
    source = "y = f(g(1));\n% Double\nfunction y = f(x)\ny = 2 * x;\nend\n\n% Halve\n"
    text = check_port(source + "function y = g(x)\ny = x / 2;\nend").texts[0].format_module()
    assert 'def f(x):\n    """Double"""' in text
    assert 'def g(x):\n    """Halve"""' in text


def test_unread_loaded_variable_is_omitted():
    port = check_port("a = 1; b = 2; save data a b; a = 3; load data; y = b;")
    assert get_body(port)[-2] == 'b = load("data").b'


def test_long_target_list_is_wrapped():
    statement = ", ".join(f"weight_{k}" for k in range(12)) + " = update(x)"
    lines = break_line(statement, 0)
    assert max(map(len, lines)) <= 88
    assert ast.dump(ast.parse("\n".join(lines))) == ast.dump(ast.parse(statement))


def test_results_from_distinct_arguments_are_not_copied():
    loop = "for k = 1:2, [w, v] = f(w, v); w(1, k) = 0; v(k, 1) = 2; end"
    port = check_port(f"w = magic(3); v = eye(3); {loop}{IDENTITY}")
    assert "copy" not in port.texts[0].format_module()


@pytest.mark.parametrize(
    "loop",
    [
        "for k = 1:2, load(['run' num2str(k) '.mat']);",
        "for k = 1:2, load(sprintf('run%d', k));",
        'for k = ["1" "2"], load("run" + k);',
    ],
)
def test_load_with_computed_name(loop):
    savemat("run1.mat", {"X": np.eye(2), "unused": 1.0})
    savemat("run2.mat", {"X": np.ones((1, 3))})
    savemat("other.mat", {"Y": 1.0})
    check_port(f"{loop} disp(sum(X)); end")


def test_load_of_files_with_different_variables_falls_back():
    savemat("run1.mat", {"X": 1.0})
    savemat("run2.mat", {"X": 2.0, "y": 3.0})
    Path("script.m").write_text("y = 0; for k = 1:2, load(['run' num2str(k)]); y = y + X; end")
    assert create_port(Path("script.m")).variables is None


def test_load_ignores_written_file_of_another_format():
    savemat("result.mat", {"X": np.eye(2)})
    check_port("load result; csvwrite('result.csv', X);")


def test_echo_is_omitted_with_notice():
    port = check_port("echo on\nx = 1\necho off\n")
    assert "line 1: 'echo on' is omitted" in port.notices[0]


@pytest.mark.parametrize(
    "statement",
    [
        'print("' + "several words " * 12 + '")',
        'print(f"' + '{g("a b", 1 + 2): .3f} {{x}} and\\\\n ' * 6 + '", end="")',
        'text = f"' + "weight: {w}\\n" * 12 + "no field " * 12 + '"',
    ],
)
def test_long_string_is_split_into_equal_literals(statement):
    lines = break_line(statement, 0)
    assert max(map(len, lines)) <= 88
    assert ast.dump(ast.parse("\n".join(lines))) == ast.dump(ast.parse(statement))
