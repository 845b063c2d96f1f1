import os
import signal
import sys

import pytest

import nnclone
from nnclone.network.functions.performance import PERFORMANCE_FUNCTIONS
from nnclone.network.model.function_tables import PYTHON_FUNCTIONS
from nnclone.network.model.parameters import PERFORMANCE_FIELDS
from nnclone.network.model.user_transfer import TRANSFER_FUNCTIONS

os.environ["MPLBACKEND"] = "Agg"
# A shell's background job ignores SIGINT, and so would the tests of Ctrl-C and their subprocesses.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def reset_global_state(tmp_path, monkeypatch):
    """Run each test from `rng(0)` in an empty directory, and close its figures afterwards."""
    monkeypatch.chdir(tmp_path)
    with nnclone.release("modern"):
        nnclone.rng(0)
        yield
    if windows := sys.modules.get("nnclone.mscript.plain.plotting.windows"):
        windows._pending_diagrams.clear()
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
        pyplot.rcdefaults()  # a port may select a font


@pytest.fixture(autouse=True)
def unregister_user_functions():
    """Remove the transfer and performance functions that a test registered."""
    tables = (PYTHON_FUNCTIONS, TRANSFER_FUNCTIONS, PERFORMANCE_FUNCTIONS, PERFORMANCE_FIELDS)
    previous_keys = [set(table) for table in tables]
    yield
    for table, keys in zip(tables, previous_keys, strict=True):
        for key in set(table) - keys:
            del table[key]
