"""Tests of the live training view: frames, the Stop button, the window and the notebook output."""

import os
import shutil
import subprocess
import sys
import threading
import time
from importlib.util import find_spec

import numpy as np
import pytest
from lxml import etree

import nnclone
from nnclone.training.view import frame, reporter
from nnclone.training.view.window import WindowView

P = np.linspace(-1, 1, 40)[None]
T = np.sin(3 * P)


class RecordingView:
    is_ready = True

    def __init__(self):
        self.frames = []
        self.frame_limit = np.inf

    def show_frame(self, new_frame):
        self.frames.append(new_frame)

    @property
    def is_stop_requested(self):
        return len(self.frames) >= self.frame_limit


@pytest.fixture
def view(monkeypatch):
    """Return the view that every run opens at its first progress report."""
    recording_view = RecordingView()
    monkeypatch.setattr(reporter, "open_view", lambda: recording_view)
    monkeypatch.setattr(reporter, "VIEW_DELAY_SECONDS", 0)
    return recording_view


def create_endless_network(trainFcn="traingd"):
    net = nnclone.feedforwardnet(3, trainFcn)
    net.divideFcn = ""
    net.trainParam.update(epochs=1e9, time=60, goal=0, min_grad=0)
    return net


def list_texts(shown_frame):
    return [shape.text for shape in shown_frame.shapes if shape.kind == "text"]


def list_curves(shown_frame):
    lines = [shape.coordinates for shape in shown_frame.shapes if shape.kind == "line"]
    return [np.reshape(line, (-1, 2)) for line in lines if len(line) > 4]


@pytest.mark.parametrize("trainFcn", ["traingd", "trainrp"])
def test_stop_returns_the_network_of_the_last_epoch(view, trainFcn):
    view.frame_limit = 2
    initial = nnclone.configure(create_endless_network(trainFcn), P, T)
    net, tr = nnclone.train(initial, P, T)
    assert tr.stop == "User stop."
    assert [shown.is_running for shown in view.frames] == [True, True, False]
    assert {"User stop.", f"{tr.num_epochs:,}"} <= set(list_texts(view.frames[-1]))
    (curve,) = list_curves(view.frames[-1])
    assert len(curve) <= reporter.MAX_POINT_COUNT + 10
    assert curve[[0, -1], 0].tolist() == [frame.PLOT_LEFT, frame.PLOT_RIGHT]
    initial.trainParam.update(epochs=tr.num_epochs, showWindow=False)
    np.testing.assert_array_equal(net.weights, nnclone.train(initial, P, T).weights)


def test_stop_ends_unsupervised_training(view):
    view.frame_limit = 1
    net = nnclone.competlayer(2)
    net.trainParam.update(epochs=1e9, time=60)
    assert nnclone.train(net, P).tr.stop == "User stop."
    assert "There is no error to plot." in list_texts(view.frames[-1])


def test_script_continues_after_stop(view, tmp_path):
    view.frame_limit = 1
    (tmp_path / "fit.m").write_text(
        "net = feedforwardnet(3, 'traingd'); net.trainParam.epochs = 1e9; net.divideFcn = '';\n"
        "[net, tr] = train(net, -1:0.1:1, sin(-3:0.3:3)); reason = tr.stop;"
    )
    assert nnclone.run("fit.m")["reason"] == "User stop."


@pytest.mark.parametrize("fields", [{"showWindow": False}, {"show": np.nan}])
def test_view_can_be_disabled(view, fields):
    net = create_endless_network()
    net.trainParam.update(epochs=5000, **fields)
    nnclone.train(net, P, T)
    assert not view.frames


def test_view_opens_only_after_half_a_second(view, monkeypatch):
    monkeypatch.setattr(reporter, "VIEW_DELAY_SECONDS", 0.5)
    net = create_endless_network()
    net.trainParam.time = 0.3
    nnclone.train(net, P, T)
    assert not view.frames
    net.trainParam.time = 1.5
    view.frame_limit = 1
    assert nnclone.train(net, P, T).tr.time[-1] >= 0.5
    assert view.frames


def test_open_figures_process_events(view, monkeypatch):
    from matplotlib import pyplot

    calls = []
    monkeypatch.setattr(pyplot.figure().canvas, "flush_events", lambda: calls.append(1))
    net = create_endless_network()
    net.trainParam.update(epochs=5000, showWindow=False)
    nnclone.train(net, P, T)
    assert calls


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ((0, 250, 1000, False), 0.25),
        ((0, 5, np.inf, False), 0),
        ((1, 1e-2, 1e-4, True), 0.5),
        ((1, 1e-2, 0, True), 0.2),
        ((1, 0, 0, True), 1),
        ((1, 3, 1e-4, True), 0),
        ((1e-3, 1e-1, 10, True), 0.5),
    ],
)
def test_criterion_computes_progress_fraction(values, expected):
    with np.errstate(all="ignore"):
        assert frame.Criterion("", *values).get_fraction() == pytest.approx(expected)


def test_frame_has_logarithmic_curves_and_applicable_criteria():
    series = {
        "epoch": np.arange(4.0),
        "perf": np.array([1, 0.1, 0.01, 0]),
        "vperf": np.full(4, np.nan),
        "mu": np.ones(4),
    }
    shown = frame.create_frame("a < b", series, {"epochs": 10, "goal": 0, "min_grad": 0})
    (curve,) = list_curves(shown)
    np.testing.assert_allclose(np.diff(curve[:, 1]), (frame.PLOT_BOTTOM - frame.PLOT_TOP) / 3)
    texts = set(list_texts(shown))
    assert {"Train", "Performance"} <= texts
    assert not {"Validation", "Gradient", "Mu"} & texts
    pytest.importorskip("IPython")
    from nnclone.training.view.notebook import format_svg

    assert "a < b" in list(etree.fromstring(format_svg(shown)).itertext())


def test_notebook_stop_button_works_while_the_kernel_is_busy():
    pytest.importorskip("ipywidgets")
    from jupyter_client.manager import run_kernel

    code = (
        "import nnclone; net = nnclone.feedforwardnet(3, 'traingd'); net.divideFcn = ''\n"
        "net.trainParam.update(epochs=1e9, time=30, min_grad=0)\n"
        "print(nnclone.train(net, [range(9)], [[0, 1, 0] * 3]).tr.stop)"
    )
    images, printed = [], []

    def handle_output(message):
        content, data = message["content"], message["content"].get("data", {})
        if widget := data.get("application/vnd.jupyter.widget-view+json"):
            click = {"method": "custom", "content": {"event": "click"}}
            request = {"comm_id": widget["model_id"], "data": click}
            client.shell_channel.send(client.session.msg("comm_msg", request))
        elif "image/svg+xml" in data:
            images.append((message["msg_type"], data["image/svg+xml"]))
        elif content.get("name") == "stdout":
            printed.append(content["text"])

    with run_kernel() as client:
        client.execute_interactive(code, output_hook=handle_output, timeout=120)
    assert "".join(printed) == "User stop.\n"
    assert [kind for kind, _ in images].count("display_data") == 1
    assert "User stop." in images[-1][1]


@pytest.fixture
def x_display(monkeypatch):
    """Start a private X server, and set DISPLAY to it."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool") and find_spec("_tkinter")):
        pytest.skip("Xvfb, xdotool or tkinter is not installed")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-dpi", "96"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        monkeypatch.setenv("MPLBACKEND", "TkAgg")
        monkeypatch.delitem(sys.modules, "matplotlib", raising=False)
        yield
        WindowView.close_current()
        server.terminate()


def click_stop_until(event):
    search = ["xdotool", "search", "--onlyvisible", "--name", "Neural Network Training"]
    while not event.wait(0.2):
        if window := subprocess.run(search, capture_output=True, text=True).stdout.strip():
            # The button is beside the status line, below the four criteria.
            x, y = frame.WIDTH - 40, frame.FIRST_BAR_TOP + 4 * frame.BAR_SPACING + 12
            subprocess.run(f"xdotool mousemove --window {window} {x} {y} click 1".split())


@pytest.mark.usefixtures("x_display")
def test_window_stop_button_ends_training():
    is_finished = threading.Event()
    (clicker := threading.Thread(target=click_stop_until, args=[is_finished])).start()
    try:
        assert nnclone.train(create_endless_network(), P, T).tr.stop == "User stop."
    finally:
        is_finished.set()
        clicker.join()
    time.sleep(0.3)  # for a click in progress
    window, net = WindowView.current, create_endless_network()
    net.trainParam.time = 1
    assert nnclone.train(net, P, T).tr.stop == "Maximum time elapsed."
    assert WindowView.current is window


def test_training_continues_if_the_window_cannot_open(monkeypatch, capfd):
    monkeypatch.setattr(reporter, "_has_display", lambda: True)
    monkeypatch.delenv("DISPLAY", raising=False)
    net = create_endless_network()
    net.trainParam.time = 1.2
    assert nnclone.train(net, P, T).tr.stop == "Maximum time elapsed."
    WindowView.close_current()
    assert "Error" not in capfd.readouterr().err


def test_file_backend_disables_the_window(monkeypatch):
    monkeypatch.setenv("DISPLAY", "unused")
    assert os.environ["MPLBACKEND"] == "Agg"
    assert reporter.open_view() is None
