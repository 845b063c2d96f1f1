"""Tests that scripts share no state between threads, and handle deeply nested or long data."""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from nnclone.mscript.runner import run_text


def test_concurrent_scripts_keep_their_own_state():
    template = """
        global offset; offset = {0}; x = [1 2 3]; total = 0; labels = {{}};
        for k = 1:3000
            y = {0} * (x + {0}); total = total + y(1) + read_offset();
            if mod(k, 100) == 0, labels{{end + 1}} = evalc('fprintf(''%d'', offset)'); end
        end
        labels = strjoin(unique(labels));
        function value = read_offset(), global offset; value = offset; end
    """
    interval, limit, stdout = sys.getswitchinterval(), sys.getrecursionlimit(), sys.stdout
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(2) as pool:
            first, second = pool.map(run_text, map(template.format, (1, 10)))
    finally:
        sys.setswitchinterval(interval)
    assert (first["total"], first["labels"]) == (9000, "1")
    assert (second["total"], second["labels"]) == (360000, "10")
    assert (sys.getrecursionlimit(), sys.stdout) == (limit, stdout)


@pytest.mark.parametrize(
    "step",
    [
        "c = {c, k};",
        "d = cell(1, 2); d{1} = c; c = d;",
        "c = struct('next', {c, 1});",
        "d = struct('next', {1, 2}); d(1).next = c; c = d;",
    ],
)
def test_deeply_nested_containers_are_freed(step):
    assert run_text(f"c = {{}}; for k = 1:12000, {step} end; clear c d") == {"k": 12000}


def test_nested_cell_keeps_value_semantics():
    result = run_text("a = {1, 2}; b = {a}; a{1} = 5; b{1}{2} = 7; x = [a{:}, b{1}{:}];")
    assert result["x"].tolist() == [[5, 2, 1, 7]]


def test_loop_does_not_allocate_its_range():
    assert run_text("for t = 0.5:0.25:1e12, if t > 3, break, end, end")["t"] == 3.25


@pytest.mark.parametrize("limits", ["0:0.001:10", "0.1:0.0007:7", "5:-0.001:-3.0005"])
def test_long_loop_range_equals_colon(limits):
    result = run_text(f"x = []; for t = {limits}, x(end + 1) = t; end; y = {limits};")
    assert np.array_equal(result["x"], result["y"])


def test_field_assignment_replaces_empty_cell():
    assert run_text("s = {}; s.weight = 1;")["s"] == {"weight": 1}
