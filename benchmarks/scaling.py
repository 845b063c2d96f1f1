"""Measure how time and memory grow with ten times the samples. Run this file as a script."""

import tracemalloc
from functools import partial

import numpy as np
from harness import measure_best_times

import nnclone


def create_workload(function: str, sample_count: int) -> partial:
    p = np.random.default_rng(0).uniform(-1, 1, (8, sample_count))
    net = nnclone.newff(p, np.sin(p.sum(axis=0)), 15, [], function.replace("sim", ""))
    net.trainParam.update(epochs=5, show=np.nan)
    if function == "sim":
        return partial(nnclone.sim, net, p)
    return partial(nnclone.train, net, p, np.sin(p.sum(axis=0)))


def measure_peak_bytes(call: partial) -> int:
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


if __name__ == "__main__":
    counts = [1000, 10_000, 100_000, 1_000_000]
    print("| Work | Time, for each tenfold from 1,000 samples | Peak memory over the data's |")
    print("|---|---|---|")
    for function in ("traingd", "trainscg", "trainlm", "sim"):
        workloads = {str(count): create_workload(function, count) for count in counts}
        workloads["1000"]()
        times = np.array(list(measure_best_times(workloads).values()))
        growth = ", ".join(f"{ratio:.1f}" for ratio in times[1:] / times[:-1])
        memory = measure_peak_bytes(workloads[str(counts[-1])]) / (9 * 8 * counts[-1])
        print(f"| `{function}` | {growth} | {memory:.1f} |", flush=True)
