"""A NumPy port keeps the script's comments and figures, and writes them in idiomatic Python."""

from pathlib import Path

import numpy as np
import pytest
from figure_checks import DEFAULT_DESCRIPTIONS, describe_figures, draw_both
from matplotlib import pyplot
from port_checks import check_port, create_numpy_port, get_body
from scipy.io import savemat

from nnclone import matlab
from nnclone.mscript.frontends.port import create_port

DATA = "x = 1:4; y = [2 5 3 4]; A = [1 2 3; 4 6 5];\n"
FIGURES = {
    "plot(A(1, :), 'r', A(2, :), 'b')": [],
    "plot(A(1, :))": ["plt.plot(range(1, A.shape[1] + 1), A[0, :])"],
    "plot([0, y])  % padded": ["plt.plot(range(1, len(y_values) + 1), y_values)  # padded"],
    "plot([A; A])": ["plt.plot(range(1, len(A_values) + 1), A_values)"],
    "n = 3; stem(rand(1, n), 'LineWidth', 2); figure; plot(rand(1, 2))": [],
    "n = 3; plot(rand(1, n), rand(1, n), 'r', rand(1, n), 'b')": [],
    "a = plot(x, y); hold on; b = plot(A); legend([a; b], 'p', 'q', 'r', 's')": [
        "(a,) = plt.plot(x, y)",
        'plt.legend([a, *b], ["p", "q", "r", "s"])',
    ],
    "a = plot(x, y); legend(a, 'p')": ["(a,) = plt.plot(x, y)"],
    "plot(y); title('One'); subtitle('Two')": ['plt.title("One\\n" + "Two")'],
    "plot3(x, y, x); xlabel('u'); zlabel('w')": ['ax.set_xlabel("u")'],
    "plot(y); axis([0 5 0 6]); axis manual": ["plt.autoscale(False)"],
    "plot(y); set(gcf, 'Position', [0 0 880 390])": ["plt.gcf().set_size_inches(8.8, 3.9)"],
    "plot(y); hold on; plotpv([0 1; 0 1], [0 1])": [],
    "for k = 1:2, plot(k * y); drawnow; end": ["    drawnow()"],
    "plot(y); plotregression(x, y); ploterrhist(y)": [],
    "plotregression(x, y, 'a', y, x, 'b'); plot(y)": [],
    "ploterrhist(y); plot(y)": [],
    "subplot(1, 2, 1); plot(y); subplot(1, 2, 2); plotregression(x, y)": [],
    "subplot(1, 2, 1); plotregression(x, y); subplot(1, 2, 2); ploterrhist(y)": [],
}


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


@pytest.mark.parametrize("source", FIGURES)
def test_figure_idioms_draw_the_same_figures(source):
    expected, actual, text = draw_both(DATA + source)
    assert describe_figures(actual, DEFAULT_DESCRIPTIONS) == describe_figures(
        expected, DEFAULT_DESCRIPTIONS
    ), text
    assert set(FIGURES[source]) <= set(text.splitlines()), text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("goal = 0.1; lr = 30; % rate", ["goal = 0.1", "lr = 30  # rate"]),
        ("y = 1; pause(0) % output", ["y = 1  # output", "pause(0)"]),
        ("y = 1; % noise of 20%", ["y = 1  # noise of 20%"]),
        ("%% Setup\nclear\n%% Data\ny = 1;", ["# %% Setup", "# %% Data", "y = 1"]),
        ("%% I. Setup\nclear\n%% Data\ny = 1;", ["# %% I. Setup", "# %% Data", "y = 1"]),
        ("%% Test\n%% Error\ny = 1;", ["# %% Test", "# %% Error", "y = 1"]),
        ("%% Test\n%%\ny = 1;", ["# %% Test", "y = 1"]),
        ("e = rand; fprintf('e: %d\\n', e);", ["e = rand()", 'fprintf("e: %d\\n", e)']),
        ('n = 50; s = "Runs: " + n;', ["n = 50", 's = f"Runs: {n}"']),
    ],
)
def test_statements_and_comments(source, expected):
    assert get_body(check_port(source)) == expected


def test_table_options_become_keywords():
    port = check_port("a = [1; 2]; t = table(a, 'RowNames', {'p', 'q'}); disp(t)")
    assert 'VariableNames=["a"], RowNames=["p", "q"])' in port.texts[0].format_module()


def test_banner_precedes_the_functions():
    banner = "%%%%%%%%%%%%\n% %      % %\n% % Lab 6  % %\n%%%%%%%%%%%%\n\n"
    port = create_numpy_port(f"{banner}y = f(1);\nfunction y = f(x)\ny = x;\nend")
    assert port.texts[0].format_module().splitlines()[2:4] == ["# Lab 6", ""]


def test_directory_does_not_hide_the_data_file_of_a_script():
    Path("data").mkdir()
    Path("lab").mkdir()
    savemat("lab/data.mat", {"data": np.eye(3)})
    Path("lab/main.m").write_text("load data\ny = data(1, :);")
    assert get_body(create_port(Path("lab/main.m").resolve()))[0] == 'data = load("data").data'


def test_title_is_not_taken_for_a_training_function():
    source = "y = tansig(SSA(1)); plot(y); title('SSA'); legend({'SSA'})"
    port = create_numpy_port(source, SSA="function y = SSA(x)\ny = x;")
    assert 'plt.title("SSA")' in get_body(port)


def test_pause_draws_only_figures_that_have_windows(monkeypatch):
    intervals = []
    monkeypatch.setattr(pyplot, "pause", intervals.append)
    figure = pyplot.figure()
    matlab.pause(0)
    assert not intervals
    monkeypatch.setattr(figure.canvas, "required_interactive_framework", "tk")
    matlab.pause(0)
    matlab.drawnow()
    pyplot.close(figure)
    assert len(intervals) == 2


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("x = [3 9 4]; [m, k] = max(x); disp([m k])", "m = np.max(x)\nk = np.argmax(x) + 1\n"),
        ("x = [3 9 4]; [x, k] = max(x); disp([x k])", "x, k = np.max(x), np.argmax(x) + 1\n"),
        ("[a, b] = textread('d.txt', '%f%f'); disp(a(1) + b(2))", "a, b = map(np.ravel, textread("),
    ],
)
def test_multiple_results_are_assigned_plainly(script, expected):
    Path("d.txt").write_text("1 2\n3 4\n")
    assert expected in check_port(script).texts[0].format_module()


def test_unassigned_output_is_not_displayed():
    text = create_numpy_port("function y = script()\ndisp(1)").texts[0].format_module()
    assert text.endswith('"__main__":\n    script()\n')
