"""Benchmarks of script loops in nnclone, Octave and numbl, as processes, including compile time.

numbl takes part if NUMBL_PACKAGE names its directory in a ``node_modules``.
"""

import gzip
import math
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import loop_scripts
from harness import Case
from scripts import NNCLONE_COMMAND, OCTAVE_COMMAND

SHARED = Path(__file__).resolve().parents[2] / "shared"
MIN_PEER_SECONDS, TARGET_PEER_SECONDS = 5, 5.8
ROUND_COUNT = 2  # of nnclone, whose best time counts
SAMPLE_COUNT = 60_000  # in MNIST
# The script, the size to try first, and the peer to size it by.
WORKLOADS = {
    "Scalar backpropagation": (loop_scripts.SCALAR_BACKPROPAGATION, 9000, "numbl"),
    "Vectorized backpropagation": (loop_scripts.VECTORIZED_BACKPROPAGATION, 18_000, "numbl"),
    "Cell-array backpropagation": (loop_scripts.CELL_BACKPROPAGATION, 900, "Octave"),
    "Online controller": (loop_scripts.ONLINE_CONTROLLER, 35_000, "Octave"),
    "Particle swarm": (loop_scripts.PARTICLE_SWARM, 2500, "Octave"),
    "Self-organizing map": (loop_scripts.SELF_ORGANIZING_MAP, 500, "numbl"),
}


def time_command(command: list[str], directory: Path, timeout: float | None = None) -> tuple:
    """Return the run time of `command` in seconds, and its output (None after `timeout`)."""
    start = time.perf_counter()
    try:
        output = subprocess.run(
            command, cwd=directory, check=True, capture_output=True, text=True, timeout=timeout
        ).stdout
    except subprocess.TimeoutExpired:
        output = None
    return time.perf_counter() - start, output


def time_nnclone(directory: Path, *arguments: str) -> tuple:
    return min(time_command([*NNCLONE_COMMAND, *arguments], directory) for _ in range(ROUND_COUNT))


def find_peers() -> dict[str, list[str]]:
    peers = {}
    if shutil.which("octave"):
        peers["Octave"] = [*OCTAVE_COMMAND, "workload"]
    else:
        print("Octave is not installed, so it is skipped.\n")
    if os.environ.get("NUMBL_PACKAGE") and shutil.which("node") and SHARED.exists():
        peers["numbl"] = ["node", str(SHARED / "numbl.mjs"), "workload.m"]
    else:
        print("numbl is skipped: it needs Node.js, NUMBL_PACKAGE and ../shared/numbl.mjs.\n")
    return peers


def measure_workload(
    directory: Path, peers: dict[str, list[str]], source: str, count: int, leader: str
) -> dict[str, float]:
    """Time the script `source`, increasing `count` until every peer needs `MIN_PEER_SECONDS`.

    `leader` is the expected fastest peer; its run time is the timeout for the other peers.
    """
    if leader not in peers:
        leader, count = next(iter(peers)), math.ceil(count / 500)
    while True:
        (directory / "workload.m").write_text(source.replace("COUNT", str(count)))
        results = {leader: time_command(peers[leader], directory)}
        if results[leader][0] >= MIN_PEER_SECONDS:
            for name in peers.keys() - {leader}:
                results[name] = time_command(peers[name], directory, results[leader][0])
        leader = min(results, key=lambda name: results[name][0])
        seconds, expected = results[leader]
        if seconds >= MIN_PEER_SECONDS:
            break
        count = math.ceil(count * TARGET_PEER_SECONDS / seconds)
    nnclone_seconds, actual = time_nnclone(directory, "workload.m")
    if not math.isclose(float(actual), float(expected), rel_tol=1e-6):
        raise AssertionError(f"nnclone printed {actual!r}, and {leader} printed {expected!r}.")
    times = {name if x[1] else f"{name} over": x[0] for name, x in results.items()}
    return {"nnclone": nnclone_seconds, **times}


def copy_coursework(directory: Path) -> None:
    for path in (SHARED / "coursework").glob("bp*.m"):
        shutil.copyfile(path, directory / path.name)
    for path in (SHARED / "mnist").glob("*.gz"):
        data = gzip.decompress(path.read_bytes())
        (directory / path.stem.replace("-idx", ".idx")).write_bytes(data)


def write_portable_copy(directory: Path, name: str, sample_count: int = SAMPLE_COUNT) -> None:
    """Write ``portable.m``: the function `name` with straight quotes and no plot, for Octave."""
    text = (directory / f"{name}.m").read_text("utf-8").replace("‘", "'")
    text = re.sub(r"^(plot|xlabel|ylabel).*", "", text.replace(name, "portable"), flags=re.M)
    text = text.replace("nums=1:numimages/", f"nums=1:{sample_count}/")
    if "sumsqr" in text:  # which Octave lacks
        text += "\nfunction total = sumsqr(x)\ntotal = sum(x(:) .^ 2);\nend\n"
    (directory / "portable.m").write_text(text, "utf-8")


def measure_bpback1(directory: Path) -> dict[str, float]:
    """Time the unmodified bpback1.m in nnclone; extrapolate Octave's time from two short runs."""
    settings, counts, times = ["30", "0.1", "10", "1"], (10, 60), []
    for count in counts:
        write_portable_copy(directory, "bpback1", count)
        command = [*OCTAVE_COMMAND, f"portable({', '.join(settings)})"]
        times.append(time_command(command, directory)[0])
    sample_seconds = (times[1] - times[0]) / (counts[1] - counts[0])
    return {
        "nnclone": time_nnclone(directory, "bpback1.m", *settings)[0],
        "Octave (extrapolated)": times[0] + sample_seconds * (SAMPLE_COUNT - counts[0]),
    }


def measure_bpback2(directory: Path) -> dict[str, float]:
    settings = ["30", "0.05", "10", "3", "0.1"]
    write_portable_copy(directory, "bpback2")
    command = [*OCTAVE_COMMAND, f"portable({', '.join(settings)})"]
    return {
        "nnclone": time_nnclone(directory, "portable.m", *settings)[0],
        "Octave": time_command(command, directory)[0],
    }


def create_case(name: str, goal: float, measure: Callable[[], dict[str, float]]) -> Case:
    return Case(name, measure, {}, goal=goal, measure=measure)


def iterate_cases(peers: dict[str, list[str]]) -> Iterator[Case]:
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        (directory / "rastrigin.m").write_text(loop_scripts.RASTRIGIN)
        for name, workload in WORKLOADS.items() if peers else ():
            yield create_case(name, 5, partial(measure_workload, directory, peers, *workload))
        if "Octave" in peers and SHARED.exists():
            copy_coursework(directory)
            yield create_case("bpback1.m, 1 epoch", 1000, partial(measure_bpback1, directory))
            yield create_case("bpback2.m, 3 epochs", 5, partial(measure_bpback2, directory))


def generate_cases() -> Iterator[Case]:
    return iterate_cases(find_peers())  # so that any note precedes the table
