"""Tests that Ctrl-C in ``nnclone run`` saves the workspace, partly trained network and figures."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

import nnclone
from nnclone.cli import main

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT to a process")

TRAINING = """p = -1:0.1:1; t = sin(3 * p); interrupted_net = 'mine'; f = @sin;
plot(p, t); mkdir('other'); cd('other');
net = newff([-1 1], [3 1], {'tansig', 'purelin'}, 'traingd');
net.trainParam.epochs = 1e9; net.trainParam.show = 1e9; net.trainParam.min_grad = 0;
net = train(net, p, t);
"""


def test_interrupted_training_is_saved_without_replacing_files():
    Path("fit.m").write_text(TRAINING)
    existing = [Path("fit-interrupted.mat"), Path("fit-interrupted-2-figure1.png")]
    for path in existing:
        path.write_text("unrelated")
    command = [sys.executable, "-m", "nnclone", "run", "fit.m"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        assert "Epoch 0/" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        output = process.stdout.read() + process.stderr.read()
    assert process.returncode == 130
    assert [path.read_text() for path in existing] == ["unrelated"] * 2
    assert "fit-interrupted-2.mat; interrupted_net_2 and interrupted_tr are" in output
    assert "fit-interrupted-2-figure1-2.png" in output
    assert Path("fit-interrupted-2-figure1-2.png").read_bytes().startswith(b"\x89PNG")
    saved = nnclone.load("fit-interrupted-2.mat")
    assert saved["interrupted_net"] == "mine"
    assert saved["interrupted_tr"].stop == "User stop."
    error = nnclone.mse(saved["t"] - saved["interrupted_net_2"](saved["p"]))
    assert error == pytest.approx(saved["interrupted_tr"].perf[-1])


class InterruptingStream:
    def readline(self, *_):
        raise KeyboardInterrupt

    def isatty(self):
        return False


@pytest.mark.parametrize("header", ["", "function count()\n"])
def test_variables_of_a_script_or_main_function_are_saved(header, monkeypatch, capsys):
    Path("count.m").write_text(
        f"{header}total = 0;\nfor k = 1:3\ntotal = total + k;\nend\ninput('');"
    )
    monkeypatch.setattr(sys, "stdin", InterruptingStream())
    assert main(["run", "count.m"]) == 130
    assert capsys.readouterr().out == "Saved the workspace as count-interrupted.mat\n"
    assert dict(nnclone.load("count-interrupted.mat")) == {"k": 3, "total": 6}


def test_empty_workspace_writes_no_file(monkeypatch):
    Path("ask.m").write_text("input('');")
    monkeypatch.setattr(sys, "stdin", InterruptingStream())
    assert main(["run", "ask.m"]) == 130
    assert list(Path().iterdir()) == [Path("ask.m")]
