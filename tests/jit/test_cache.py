"""Tests of the kernel cache with concurrent writers, corrupt entries and read-only directories."""

import os
import shutil
import subprocess
import sys

import pytest
from helpers import ROOT

PROGRAM = """
import nnclone as nn
net = nn.newff([0, 1], [1], ['purelin'])
net.IW[1, 1], net.b[1] = 2, 1
print(nn.__file__.encode('ascii', 'replace'), net(3.0))
"""
NOTICE = "nnclone: compiling for this machine; later runs reuse the result.\n"


def start_process(**environment):
    return subprocess.Popen(
        [sys.executable, "-c", PROGRAM],
        env=os.environ | {name: str(value) for name, value in environment.items()},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def read_stderr(process):
    out, err = process.communicate(timeout=120)
    assert out.endswith("[7.]\n"), err
    return err


def test_cache_survives_concurrent_writers_and_corruption(tmp_path):
    cache = tmp_path / "кэш 缓存"
    processes = [start_process(NUMBA_CACHE_DIR=cache) for _ in range(2)]
    assert NOTICE in [read_stderr(process) for process in processes]
    assert read_stderr(start_process(NUMBA_CACHE_DIR=cache)) == ""
    for file in cache.rglob("*.nb?"):
        file.write_bytes(file.read_bytes()[:40])
    assert read_stderr(start_process(NUMBA_CACHE_DIR=cache)) == NOTICE
    assert read_stderr(start_process(NUMBA_CACHE_DIR=cache)) == ""


@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache is found differently")
@pytest.mark.parametrize("home_is_writable", [True, False])
def test_cache_supports_read_only_installation(tmp_path, home_is_writable):
    # A file at the path of a directory stops even root from writing there.
    site, home = tmp_path / "site", tmp_path / "home"
    shutil.copytree(
        ROOT / "nnclone", site / "nnclone", ignore=shutil.ignore_patterns("__pycache__")
    )
    (site / "nnclone/jit/__pycache__").touch()
    home.mkdir() if home_is_writable else home.touch()
    environment = {"PYTHONPATH": site, "XDG_CACHE_HOME": home, "NUMBA_CACHE_DIR": ""}
    assert read_stderr(start_process(**environment)) == NOTICE
    if home_is_writable:
        assert read_stderr(start_process(**environment)) == ""
