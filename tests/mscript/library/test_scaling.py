"""Tests that the memory use of builtins is proportional to their input and output sizes."""

import tracemalloc
from pathlib import Path

import pytest

from nnclone.mscript.execution.sections import collect_script_values
from nnclone.mscript.library.io.streams import OpenFile

MAX_PEAK_BYTES = 50 * 2**20  # a quadratic temporary array would need at least twice this


@pytest.mark.parametrize(
    "statement",
    [
        "regress(rand(n, 1), rand(n, 2))",
        "groupcounts(rand(3 * n, 1))",
        "knnsearch(rand(n, 1), (1:n)')",
        "movstd(rand(n, 1), n)",
        "interp2(rand(ceil(n / 25)), 1, 'spline')",
    ],
)
def test_peak_memory_is_not_quadratic(statement):
    collect_script_values(f"n = 100; {statement};")  # imports the libraries
    tracemalloc.start()
    try:
        collect_script_values(f"n = 4000; {statement};")
        assert tracemalloc.get_traced_memory()[1] < MAX_PEAK_BYTES
    finally:
        tracemalloc.stop()


def test_textscan_loop_does_not_reread_remainder(monkeypatch):
    lengths, unread_text = [], OpenFile.unread_text

    def record_unread_text(file, text):
        lengths.append(len(text))
        unread_text(file, text)

    monkeypatch.setattr(OpenFile, "unread_text", record_unread_text)
    Path("a.txt").write_text("1 2\n" * 2000)
    collect_script_values("f = fopen('a.txt'); for k = 1:20, textscan(f, '%f %f', 5); end")
    assert len(lengths) == 20 and max(lengths) < 400
