"""Benchmarks of MATLAB scripts in nnclone and in Octave, each timed as a separate process."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Case

NNCLONE_COMMAND = [sys.executable, "-m", "nnclone", "run"]
OCTAVE_COMMAND = ["octave", "--quiet", "--norc", "--no-window-system", "--eval"]

ARITHMETIC = """
total = 0;
for k = 1:2000000
    if mod(k, 3) == 0
        total = total + sin(k) / k;
    else
        total = total + k^2 / (k^3 + 1);
    end
end
fprintf('%.12g\\n', total);
"""
ELEMENTS = """
w = zeros(30, 784); x = (1:784) / 784; delta = cos(1:30); eta = 0.01; batch = 10;
for sample = 1:60
    for i = 1:30
        for j = 1:784
            w(i, j) = w(i, j) + eta * delta(i) * x(j) / batch;
        end
    end
end
fprintf('%.12g\\n', sum(w(:)));
"""
GROWTH = """
for k = 1:{count}
    x(k) = k;
    A(k, :) = [k, 1];
end
y = [];
for k = 1:{count}
    y = [y, k];
end
fprintf('%d\\n', sum(x) + sum(A(:, 2)) + sum(y));
"""


def run_and_parse_number(command: list[str], directory: Path) -> float:
    """Run `command`, and return the number that it prints."""
    output = subprocess.run(
        command, cwd=directory, check=True, capture_output=True, text=True
    ).stdout
    return float(output)


def create_script_case(name: str, directory: Path, script: str) -> Case:
    run_nnclone = [*NNCLONE_COMMAND, f"{script}.m"]
    octave_command = [*OCTAVE_COMMAND, script]
    peers = {"Octave": partial(run_and_parse_number, octave_command, directory)}
    return Case(name, partial(run_and_parse_number, run_nnclone, directory), peers)


def generate_cases() -> Iterator[Case]:
    if not shutil.which("octave"):
        print("Octave is not installed, so these cases are skipped.")
        return
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        for script, source in {"arithmetic": ARITHMETIC, "elements": ELEMENTS}.items():
            (directory / f"{script}.m").write_text(source)
            yield create_script_case(f"Scalar loop: {script}", directory, script)
        for count in (50_000, 100_000):  # linear growth at most doubles the time
            (directory / "growth.m").write_text(GROWTH.format(count=count))
            yield create_script_case(f"Growing three arrays to {count:,}", directory, "growth")
