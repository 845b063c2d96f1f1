"""The harness that times nnclone and its peers after warm-up, and prints the times and ratios."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

Workload = Callable[[], Any]


@dataclass
class Case:
    """One benchmark. Each callable runs the whole workload, and returns numbers to compare."""

    name: str
    nnclone: Workload
    peers: dict[str, Workload]
    unchecked_peers: dict[str, Workload] = field(default_factory=dict)  # results may differ
    tolerance: float = 1e-6  # relative to the largest number in the result
    unit_count: int = 1  # times are divided by this, such as the epoch count
    goal: float = 2.0
    agreement_case: Case | None = None  # a shorter run to compare, if rounding errors grow
    measure: Callable[[], dict[str, float]] | None = None  # times too long to take repeatedly


def measure_best_times(
    workloads: dict[str, Workload], round_count: int = 5, time_budget: float = 1.0
) -> dict[str, float]:
    """Return the minimum run time of each of `workloads`.

    Runs are interleaved, so that system load affects all workloads equally.
    """
    best, elapsed = dict.fromkeys(workloads, np.inf), dict.fromkeys(workloads, 0.0)
    for _ in range(round_count):
        for name, workload in workloads.items():
            if elapsed[name] > 2 * time_budget:
                continue
            time.sleep(0.15)  # the previous workload's threads may still be spinning
            start = now = time.perf_counter()
            while now - start < time_budget / 10:
                before = now
                workload()
                now = time.perf_counter()
                best[name] = min(best[name], now - before)
            elapsed[name] += now - start
    return best


def format_duration(seconds: float) -> str:
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    return f"{seconds * scale:.3g} {unit}"


def check_agreement(case: Case) -> None:
    """Check that each peer's result for `case` matches nnclone's result.

    This also compiles every implementation.
    """
    if case.agreement_case:
        check_agreement(case.agreement_case)
        for work in (case.nnclone, *case.peers.values()):
            work()
        return
    actual = np.ravel(case.nnclone())
    for name, work in case.peers.items():
        difference = np.abs(np.ravel(work()) - actual).max() / max(np.abs(actual).max(), 1e-300)
        if not difference <= case.tolerance:
            raise AssertionError(f"{case.name}: {name} differs from nnclone by {difference:.1e}")
    for work in case.unchecked_peers.values():
        work()


def print_report(cases: Iterable[Case], name_filter: str = "") -> None:
    print("| Work | nnclone | Peers | Ratio to the fastest | Goal |\n|---|---|---|---|---|")
    for case in cases:
        if name_filter not in case.name:
            continue
        if case.measure:
            times = case.measure()
        else:
            check_agreement(case)
            workloads = {"nnclone": case.nnclone, **case.peers, **case.unchecked_peers}
            times = measure_best_times(workloads)
        nnclone_time = times.pop("nnclone")
        ranked = sorted(times.items(), key=lambda item: item[1])
        peers = ", ".join(f"{name} {format_duration(t / case.unit_count)}" for name, t in ranked)
        ratio = ranked[0][1] / nnclone_time
        goal = f"{case.goal:g}" + ("" if ratio >= case.goal else ", missed")
        cells = [
            case.name,
            format_duration(nnclone_time / case.unit_count),
            peers,
            f"{ratio:.{2 if ratio < 1 else 1 if ratio < 100 else 0}f}",
            goal,
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
