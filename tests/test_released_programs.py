"""Tests that programs written for release 0.1.0, or ported by it, still work.

release_0_1_0/ holds that release's port of coursework.m, its output and the names that it offered.
Do not regenerate these files with a later release.
"""

import importlib
import subprocess
import sys
import tomllib

import pytest
from helpers import ROOT

RELEASE_DIRECTORY = ROOT / "tests" / "release_0_1_0"
RELEASED_NAMES = tomllib.loads((RELEASE_DIRECTORY / "names.toml").read_text("utf-8"))


def test_ported_program_prints_released_output():
    command = [sys.executable, RELEASE_DIRECTORY / "coursework.py"]
    actual = subprocess.check_output(command, text=True, timeout=300)
    expected = (RELEASE_DIRECTORY / "coursework.txt").read_text("utf-8")
    # Blank lines differ on purpose: see `disp` in the upgrade steps of CHANGELOG.md.
    assert [*filter(None, actual.splitlines())] == [*filter(None, expected.splitlines())]


@pytest.mark.parametrize("module_name", RELEASED_NAMES)
def test_released_names_import(module_name):
    module = importlib.import_module(module_name)
    assert [name for name in RELEASED_NAMES[module_name].split() if not hasattr(module, name)] == []
