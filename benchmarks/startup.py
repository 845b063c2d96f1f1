"""Benchmark process run time with a warm and a cold compilation cache.

Run this file as a script to print both times for each command.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from harness import Case

import nnclone

ROOT = Path(__file__).resolve().parents[1]
REPORT = [ROOT / "examples/report.py", "--no-plots"]


def run_python(*arguments: object, cache_directory: str | None = None) -> str:
    environment = os.environ | ({"NUMBA_CACHE_DIR": cache_directory} if cache_directory else {})
    with tempfile.TemporaryDirectory() as directory:
        command = [sys.executable, *map(str, arguments)]
        return subprocess.check_output(
            command, cwd=directory, env=environment, text=True, stderr=subprocess.DEVNULL
        )


def get_final_mse(*arguments: object, first_run: bool = False) -> float:
    with tempfile.TemporaryDirectory() as empty_cache:
        stdout = run_python(*arguments, cache_directory=empty_cache if first_run else None)
    return float(re.findall(r"Training mse (\S+),", stdout)[0])


def wait_for_output(command: list[str], prompt: str, statement: str = "") -> float:
    """Start `command` on a pseudo-terminal. Wait for `prompt`, then for a result of `statement`."""
    import pexpect

    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"HOME": home, "TERM": "xterm"}
        process = pexpect.spawn(command[0], command[1:], cwd=home, env=environment)
        process.expect_exact(prompt)
        if statement:
            process.delaybeforesend = None
            process.send(f"{statement}\r")
            process.expect_exact("ans =")
        process.kill(signal.SIGKILL)
        process.wait()
        process.ptyproc.delayafterclose = 0
        process.close()
    return 1.0


def generate_console_cases() -> Iterator[Case]:
    console = [sys.executable, "-m", "nnclone", "console"]
    octave = ["octave", "--quiet", "--norc", "--no-window-system"]
    yield Case(
        "The console's first prompt",
        lambda: wait_for_output(console, ">>"),
        {"Octave": lambda: wait_for_output(octave, "octave:1>")},
        goal=0.67,
    )
    yield Case(
        "The console's first result",
        lambda: wait_for_output(console, ">>", "6 * 7"),
        {"Octave": lambda: wait_for_output(octave, "octave:1>", "6 * 7")},
        goal=0.25,
    )


def generate_cases() -> Iterator[Case]:
    if shutil.which("octave") and os.name == "posix":
        yield from generate_console_cases()
    nnclone.rng(0)
    weights = nnclone.getwb(nnclone.newff([0, 7], [6, 1], ["logsig", "purelin"])).tolist()
    peers = {"JAX": lambda: get_final_mse(ROOT / "benchmarks/jax_report.py", *weights)}
    yield Case("The report as a process", lambda: get_final_mse(*REPORT), peers)
    name = "The report as a process, the very first time"
    yield Case(name, lambda: get_final_mse(*REPORT, first_run=True), peers, goal=0.25)


def print_startup_times() -> None:
    shared, command = ROOT.parent / "shared", ["-m", "nnclone"]
    table = shared / "matlab-truth/printed/trainlm_2006_data.csv"
    runs = {
        "`python examples/report.py`": REPORT[:1],
        "`nnclone port examples/fit.m`": [*command, "port", ROOT / "examples/fit.m", "-o", "x.py"],
        "`nnclone run examples/fit.m`": [*command, "run", ROOT / "examples/fit.m"],
        "`nnclone publish examples/fit.m`": [
            *command,
            "publish",
            ROOT / "examples/fit.m",
            "-o",
            "x.html",
        ],
        "`nnclone compare`, 89 samples": [*command, "compare", table, "--target", "10"],
        "`nnclone lab report`": [*command, "lab", "report", "-o", "x.html"],
        "`nnclone lab digits`, MNIST": [
            *command,
            "lab",
            "digits",
            "--data",
            shared / "mnist",
            "--recipe",
            "bpback2",
        ],
    }
    print("| Command | First run | Later |\n|---|---|---|")
    for name, arguments in runs.items():
        times = []
        with tempfile.TemporaryDirectory() as cache_directory:
            for _ in range(2):
                start = time.perf_counter()
                run_python(*arguments, cache_directory=cache_directory)
                times.append(f"{time.perf_counter() - start:.1f} s")
        print(f"| {name} | {' | '.join(times)} |", flush=True)


if __name__ == "__main__":
    print_startup_times()
