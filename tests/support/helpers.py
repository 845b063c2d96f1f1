"""Paths and skip conditions for several test modules."""

from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"


def require_shared_path(relative_path):
    """Return `relative_path` resolved under ../shared, or skip the test if it does not exist."""
    path = SHARED / relative_path
    if not path.exists():
        pytest.skip(f"../shared/{relative_path} is absent")
    return path


def require_matio():
    """Return the matio module, or skip the test where it is not installed."""
    return pytest.importorskip("matio", reason="mat-io needs h5py, which has no Python 3.15 wheel")
