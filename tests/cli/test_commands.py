"""Tests of every command with non-ASCII paths, a cp1252 console and a file size limit."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

SCRIPT = (
    "x = 1:5; disp('误差 ошибка'); plot(x); save 数据.mat x; clear; load 数据.mat; total = sum(x)"
)
ESCAPED = "误差 ошибка".encode("ascii", "backslashreplace").decode()


@pytest.fixture(autouse=True)
def non_ascii_directory(reset_global_state, monkeypatch):
    directory = Path("实验 один é").resolve()
    directory.mkdir()
    monkeypatch.chdir(directory)
    Path("脚本.m").write_text(SCRIPT, "utf-8")
    rows = "".join(f"{x},{np.sin(x)}\n" for x in np.linspace(0, 6, 40))
    Path("表.csv").write_text(f"温度,产量\n{rows}", "gbk")


def run_python(*arguments, **options):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, env=environment, capture_output=True, encoding="cp1252", **options
    )


def run_nnclone(command_line, **options):
    return run_python("-m", "nnclone", *command_line.split(), **options)


def test_run_and_port_escape_unencodable_output():
    assert run_nnclone("port 脚本.m -o 程序.py --style literal").returncode == 0
    for process in (run_nnclone("run 脚本.m"), run_python("程序.py")):
        assert process.returncode == 0, process.stderr
        assert process.stdout.split()[:5] == [*ESCAPED.split(), "total", "=", "15"]
    assert {path.name for path in Path().glob("*.png")} == {"脚本-figure1.png", "程序-figure1.png"}


def test_html_output_preserves_non_ascii_text():
    assert run_nnclone("publish 脚本.m -o 讲义.html").returncode == 0
    assert run_nnclone("compare 表.csv --target 产量 --seeds 2 -o 比较.html").returncode == 0
    assert re.sub("<.*?>", "", Path("讲义.html").read_text("utf-8")).count("误差 ошибка") == 2
    assert "产量" in Path("比较.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("command_line", "name"),
    [
        ("run 脚本.m", "数据.mat"),
        ("port 脚本.m --force -o old.py", "old.py"),
        ("publish 脚本.m -o old.html", "old.html"),
        ("compare 表.csv --target 产量 --seeds 2 --trainFcn traingd -o old.csv", "old.csv"),
    ],
)
def test_write_failure_preserves_existing_file(command_line, name):
    resource = pytest.importorskip("resource")
    Path(name).write_text("old")
    process = run_nnclone(
        command_line, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
    )
    assert process.returncode == 1
    assert "File too large" in process.stderr and "Traceback" not in process.stderr
    assert Path(name).read_text() == "old" and not list(Path().glob(".*"))
