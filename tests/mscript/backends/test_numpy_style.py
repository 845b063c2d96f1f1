"""Tests of the code generated in the NumPy style, and of the fallback to the literal style."""

import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT
from port_checks import check_port, create_numpy_port, get_body

from nnclone import port
from nnclone.cli.dispatch import main


def test_port_generates_idiomatic_python():
    source = """\
% Fit a cosine
n = 20;
for i = 1:n
    p(i) = 2*pi*i/n;  % inputs
    t(i) = cos(p(i));
end
net = newff([0 7], [6 1], {'logsig' 'purelin'}, 'traingd');
net.trainParam.epochs = 10;
[net, tr] = train(net, p, t);
y = sim(net, p(2:end));
fprintf('%d samples, error %.3f\\n', n, mean((y - t(2:end)).^2));
"""
    assert get_body(check_port(source)) == [
        "# Fit a cosine",
        "n = 20",
        "p = np.zeros(n)",
        "t = np.zeros(n)",
        "for i in range(n):",
        "    p[i] = 2 * np.pi * (i + 1) / n  # inputs",
        "    t[i] = np.cos(p[i])",
        'net = newff([0, 7], [6, 1], ["logsig", "purelin"], "traingd")',
        "net.trainParam.epochs = 10",
        "net, tr = train(net, p, t)",
        "y = sim(net, p[1:])",
        'print(f"{n} samples, error {np.mean((y - t[1:]) ** 2):.3f}")',
    ]


@pytest.mark.parametrize(
    ("source", "line_counts"),
    [
        ("plot(1:2); plot(1:3);", [1]),
        ("plot(1:2); hold on; plot(1:3); hold off; figure; plot(1:2);", [2, 1]),
        ("for i = 1:3, plot(1:i); hold on; end", [3]),
        ("plot(1:2); for i = 1:3, plot(1:i); hold on; end", [3]),
        ("for i = 1:2, subplot(1, 2, i); plot(1:2); end, subplot(1, 2, 1); plot(1:2);", [1, 1]),
    ],
)
def test_plots_follow_hold_state(source, line_counts):
    from matplotlib import pyplot

    text = create_numpy_port(source).texts[0].format_module()
    exec(text.replace("show()", ""), {})
    figures = map(pyplot.figure, pyplot.get_fignums())
    assert [len(axes.lines) for figure in figures for axes in figure.axes] == line_counts


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("x = 1;\neval(['y' num2str(x) ' = 2;']);", "s.m, line 2: eval runs text as code"),
        ("y = feval(lower('F'), 1);\nfunction y = f(x)\ny = x;\nend", "line 1: feval may call"),
        ("x = 1;\n\nif x, global g, end", "s.m, line 3: A global variable"),
    ],
)
def test_unsupported_script_falls_back_with_reason(source, reason, capsys):
    Path("s.m").write_text(source)
    assert "nnclone.mscript.runtime" in port("s.m")[0].read_text()
    assert reason in capsys.readouterr().err


def test_verify_reports_variables_and_leaves_directory_unchanged(capsys):
    Path("s.m").write_text("x = [1 2];\ny = x';\nsave result y")
    assert main(["port", "s.m", "--verify"]) == 0
    assert "2 variable(s) agree (x, y)" in capsys.readouterr().out
    assert sorted(path.name for path in Path().iterdir()) == ["s.m", "s.py"]


def test_verify_reports_first_difference_with_line(monkeypatch, capsys):
    from nnclone.mscript.backends.numpy.functions import elementwise

    monkeypatch.setitem(elementwise._RENAMED, "cos", "sin")
    Path("s.m").write_text("x = [0 1];\nz = cos(x);\na = z + 1;")
    assert main(["port", "s.m", "--verify"]) == 1
    assert "line 2: z(1) is 1.0 in the script, and 0.0 in the port" in capsys.readouterr().err


def test_port_does_not_run_script():
    Path("s.m").write_text("x = 1; save made x, load made x")
    port("s.m")
    assert not Path("made.mat").exists()


def test_function_file_takes_command_line_arguments():
    Path("f.m").write_text("function y = f(n)\ny = sum(1:n);")
    port("f.m")
    assert subprocess.check_output([sys.executable, "f.py", "4"], text=True).split() == [
        "ans",
        "=",
        "10",
    ]


def test_readme_shows_actual_port():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    script, shown = (readme.split(f"```{x}\n")[1].partition("```")[0] for x in ("matlab", "python"))
    assert check_port(script).texts[0].format_module().endswith(shown)


def test_verify_accepts_literal_port_with_figure(capsys):
    Path("s.m").write_text("x = [1 2]; plot(x); disp(x)")
    port("s.m", style="literal", verify=True)
    assert "1 variable(s) agree (x)" in capsys.readouterr().out


def test_cla_keeps_labels():
    from matplotlib import pyplot

    text = create_numpy_port("plot(1:2); title('kept'); cla").texts[0].format_module()
    exec(text.replace("show()", ""), {})
    assert (pyplot.gca().get_title(), len(pyplot.gca().lines)) == ("kept", 0)


def test_history_that_starts_at_zero_is_preallocated():
    body = get_body(check_port("y = 0; for k = 2:9, y(k) = y(k - 1) + k; end"))
    assert body[:2] == ["y = np.zeros(9)", "for k in range(1, 9):"]


def test_array_filled_by_blocks_is_preallocated():
    source = "A = rand(4, 3); B(1:2, :) = A(1:2, :); B(3:6, :) = 2 * A; v(1:2) = [5 6]; v(4) = 1;"
    assert get_body(check_port(source))[1:] == [
        "B = np.zeros((6, A.shape[1]))",
        "B[:2, :] = A[:2, :]",
        "B[2:6, :] = 2 * A",
        "v = np.zeros(4)",
        "v[:2] = [5, 6]",
        "v[3] = 1",
    ]


@pytest.mark.parametrize(
    "source",
    [
        "A = rand(2, 3); B(1:2, :) = A; s = size(B); B(3:4, :) = A;",
        "A = rand(2, 3); B(1:2, :) = A; B(end+1:end+2, :) = A;",
        "A = rand(2, 3); B(1:2, :) = A; if rand > 2, B(3:4, :) = A; end; n = numel(B);",
        "B(1:3, :) = 7; C(:, 1:3) = [1 2 3]; D(2:3, 2:4) = 1; e(3:2) = 1;",
        "A = rand(3, 2); B(:, 1:2) = A; B(:, 4:5) = A; y = B(:, 2) + B(:, end);",
        "n = 2; for k = 1:2, v(1:n) = k; n = n + 1; end",
        "B(:, 1) = 7; B(4, 4) = 1;",
        "B(:, 1) = [7; 8]; B(2:4, 2:4) = 1;",
        "for k = 1:3, B(k, :) = k; end; B(3, 2) = 1;",
        "x = 0; n = floor(rand); for k = 1:n, x(k) = 1; end",
        "x = 0; for k = 2:4, x(k) = x(k - 1) + numel(x); end",
        "x = 0; y = x; for k = 2:4, x(k) = k > 2; end",
        "for j = 1:2, x = 0:0; for k = 2:3, x(k) = j > k; end; y(j, :) = x; end",
    ],
)
def test_preallocation_keeps_sizes(source):
    check_port(source)
