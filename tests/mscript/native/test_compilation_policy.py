"""Tests of the loop compilation policy, and of interrupts, threads and memory in compiled loops."""

import ctypes
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from compiled_runs import observe_script

from nnclone.mscript.execution.interpreter import Interpreter

TRAINING = """W = reshape(sin(1:90), 9, 10); x = cos(1:10)';
for epoch = 1:1000
    for n = 1:50
        W = W + 0.3 * sin(W * x) * x' + rand * 1e-3;
    end
    if epoch == 1000, fprintf('done\\n'); end
end
"""


def run_python(*arguments, directory=None):
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=directory, capture_output=True, text=True, check=True)


def test_short_script_does_not_load_llvm(tmp_path):
    (tmp_path / "short.m").write_text("x = 0; for k = 1:1000, x = x + k; end")
    program = "import sys, nnclone; nnclone.run('short.m'); print('llvmlite' in sys.modules)"
    assert run_python("-c", program, directory=tmp_path).stdout == "False\n"


def test_hot_nested_loop_compiles_once_and_is_deterministic():
    first, second = (observe_script(TRAINING, "auto") for _ in range(2))
    assert [runner.compilation_count for runner in first.runners] == [1]
    np.testing.assert_array_equal(first.variables["W"], second.variables["W"])


def test_growth_takes_linear_time():
    statements = "a(k) = k; b(k, :) = [k 1]; c = [c; k 2]; d{end + 1} = k; s.e(:, k) = [k; 3];"
    start = time.process_time()
    run = observe_script(f"c = []; d = {{}}; for k = 1:300000, {statements} end", "auto")
    assert time.process_time() - start < 15  # copying at each step would move 2 TB
    counts = np.arange(1, 300_001)
    for column in (run.variables["a"][0], run.variables["b"][:, 0], run.variables["c"][:, 0]):
        np.testing.assert_array_equal(column, counts)
    assert run.runners


def test_loop_falls_back_to_python_when_conversion_dominates():
    source = """c = num2cell(1:2000); total = 0;
    for k = 1:40000, c{1 + mod(k, 9)} = 2 + 0i; total = total + c{10}; end"""
    run = observe_script(source, "auto")
    assert run.variables["total"] == 4e5
    assert "converting" in run.state.monitors[0].reason


@pytest.mark.parametrize(
    "loop",
    [
        "while true, x = x + 1; end",
        "for k = 1:1e15, x = x + 1; end",
        "A = rand(300); while true, x = x + 1; B = A * A + A; end",
        "while true, x = x + 1; y = spin(x); end\nfunction y = spin(y)\nwhile y > 9e4, end\nend",
    ],
)
def test_interrupt_stops_compiled_loop_and_keeps_variables(loop, monkeypatch):
    monkeypatch.setenv("NNCLONE_COMPILE", "always")
    observe_script("for k = 1:2, end", "always")  # loads the support library
    with Interpreter() as interpreter:
        threading.Timer(1, signal.raise_signal, [signal.SIGINT]).start()
        start = time.process_time()
        with pytest.raises(KeyboardInterrupt):
            interpreter.execute(f"x = 0; {loop}")
        assert time.process_time() - start < 3  # BLAS may use two threads
        assert interpreter.get_variables()["x"] > 1


def test_threads_compile_and_run_independently():
    def sum_products(factor):
        source = f"x = zeros(1, 9); for k = 1:200000, x = x + {factor} * k; end"
        with Interpreter() as interpreter:
            interpreter.execute(source)
            return interpreter.get_variables()["x"][0, 0]

    with ThreadPoolExecutor(4) as executor:
        totals = list(executor.map(sum_products, range(4)))
    assert totals == [factor * 200_000 * 200_001 / 2 for factor in range(4)]


@pytest.mark.skipif(sys.platform != "linux", reason="it reads glibc's statistics")
def test_compiled_loop_frees_its_memory():
    class Statistics(ctypes.Structure):
        _fields_ = [("words", ctypes.c_size_t * 10)]

    def get_allocated_bytes():
        words = ctypes.CFUNCTYPE(Statistics)(("mallinfo2", ctypes.CDLL(None)))().words
        return words[4] + words[7]  # mapped, and in the heap

    source = """s = struct('a', 1); c = {};
    for k = 1:4000
        s.a = ones(70); c{2} = s; t = c; t{2}.a(9) = 1; y = swap(t{2}.a(1:4000), k);
        z = inv(k) + cumprod(y);
    end
    function y = swap(x, k)
    y = x; y(1) = k; if mod(k, 2), y = sqrt(-y); y = x; end
    end"""
    observe_script(source.replace("k = 1:4000", "k = 1:3"), "always")
    before = get_allocated_bytes()
    assert observe_script(source, "always").error is None
    assert get_allocated_bytes() - before < 30e6  # one leaked array an iteration is 128 MB


def test_profile_shows_lines_and_loops(tmp_path):
    (tmp_path / "hot.m").write_text(f"{TRAINING}for k = 1:3, y = k; end\n")
    result = run_python("-m", "nnclone", "run", "--profile", "hot.m", directory=tmp_path)
    assert result.stdout == "done\n"
    for expected in [
        "hot.m:4  W = W + 0.3",
        "hot.m:2  compiled in",
        "line 6 runs in Python: a call of fprintf",
        "hot.m:3  compiled as part of hot.m:2",
        "hot.m:8  not compiled",
    ]:
        assert expected in result.stderr


def test_invalid_mode_is_rejected(monkeypatch):
    monkeypatch.setenv("NNCLONE_COMPILE", "off")
    with Interpreter() as interpreter, pytest.raises(ValueError, match="auto, always, never"):
        interpreter.execute("x = 1;")
