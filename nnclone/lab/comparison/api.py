"""``compare``: train several configurations over many seeds, and rank them."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from nnclone.core.validation import require_integer
from nnclone.network.functions.initialization import require_network
from nnclone.network.model.input_warnings import warn_once
from nnclone.network.model.network import Network
from nnclone.training.progress import is_interactive
from nnclone.training.train import store_interrupted

from .configurations import Configuration, create_configurations
from .result import Comparison
from .runs import Run
from .scoring.folds import Trial
from .statistics import describe_untrained_runs

MAX_RUN_COUNT = 1_000_000


def compare(
    net: Network,
    p: Any,
    t: Any,
    vary: Mapping[str, Any] | None = None,
    seeds: int | Iterable[int] = 30,
    test: tuple[Any, ...] | None = None,
    *,
    folds: int | None = None,
    baseline: bool = False,
    Pi: Any = None,
    Ai: Any = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> Comparison:
    """Train every combination of the settings in `vary` from each seed.

    For one seed, configurations of the same shape start from the same weights, and all train on
    the same samples. After Ctrl-C, `interrupted` returns the comparison of the finished runs.

    Parameters
    ----------
    net : Network
        The base network; it is not modified. A field set on ``net.trainParam`` applies to every
        training function that has the field.
    p, t : array_like
        Inputs (R x Q) and targets (S x Q), as in `train`.
    vary : dict, optional
        A list of values for 'trainFcn', 'transferFcn' (of the hidden layers), 'hidden' (their
        sizes), 'performFcn', 'regularization', or any field of trainParam. 'net' takes a list or
        dict of whole networks, or of functions of ``(p, t)`` that design one.
    seeds : int or iterable of int, default 30
        The number of seeds, or the seeds themselves.
    test : tuple, optional
        Test inputs and targets, then optionally their Pi and Ai. The default is the test set of
        the network's data division.
    folds : int, optional
        The number of cross-validation folds; each seed gives one run for each. Folds are
        stratified for classes, and in time order for a sequence or with 'divideblock'.
    baseline : bool, default False
        Whether to add linear regression, or logistic regression for classes, on the same splits.
    Pi, Ai : cell array, optional
        Initial input and layer delay states, as in `train`.
    workers : int, optional
        The number of cores; all by default. It affects only the measured times.
    progress : bool, optional
        Whether to show a progress bar. The default shows it on a terminal or in a notebook.

    Returns
    -------
    Comparison
        The runs, with methods to tabulate, rank, plot and export them.

    Examples
    --------
    >>> result = compare(net, p, t, vary={'trainFcn': ['traingd', 'trainlm']}, test=(p2, t2))
    >>> result.table(), result.plot(), result.best(), result.runs
    """
    states = () if Pi is None and Ai is None else (Pi, Ai)
    net, vary = require_network(net, "compare"), {} if vary is None else vary
    configurations = create_configurations(
        net, p, t, vary, test, states, folds=folds, baseline=baseline
    )
    result = run_comparison(configurations, seeds, workers, progress)
    if untrained_note := describe_untrained_runs(result.summaries):
        warn_once(untrained_note)  # `best`, `ranking` and `plot` do not show the table's note
    return result


def run_comparison(
    configurations: Sequence[Configuration],
    seeds: Any,
    workers: int | None = None,
    progress: bool | None = None,
) -> Comparison:
    """Train each of `configurations` from each of `seeds`, and return the runs."""
    from .scheduler import run_tasks

    if workers is not None and not (workers := require_integer(workers, "workers", None)):
        raise ValueError("workers is 0; expected 1 or more, or None for all cores.")
    # Ordered by seed, so that an interrupted comparison has balanced run counts.
    folds = configurations[0].evaluation.list_folds()
    tasks = [
        (configuration, Trial(seed, fold))
        for seed in _parse_seeds(seeds, len(configurations) * len(folds))
        for fold in folds
        for configuration in configurations
    ]
    finished_runs: dict[int, Run] = {}
    show_progress = is_interactive() if progress is None else progress
    progress_bar = _create_progress_bar(len(tasks)) if show_progress else None

    def record_run(task_index: int, run: Run) -> None:
        if run.configuration is None:  # it failed, or ran in another process
            run = replace(run, configuration=tasks[task_index][0])
        finished_runs[task_index] = run
        if progress_bar is not None:
            progress_bar.update()

    def collect_finished_runs() -> Comparison:
        order = sorted(
            finished_runs, key=lambda task_index: (task_index % len(configurations), task_index)
        )
        return Comparison([finished_runs[task_index] for task_index in order])

    try:
        run_tasks(tasks, workers, record_run)
    except KeyboardInterrupt:
        store_interrupted(collect_finished_runs())
        raise KeyboardInterrupt(
            f"Stopped after {len(finished_runs)} of {len(tasks)} runs. "
            "nnclone.interrupted() gives their comparison."
        ) from None
    finally:
        if progress_bar is not None:
            progress_bar.close()
    result = collect_finished_runs()
    if failed_runs := [run for run in finished_runs.values() if run.outcome == "failed"]:
        warn_once(
            f"{len(failed_runs)} of {len(tasks)} runs failed, the first with {failed_runs[0].stop}"
        )
    return result


def _create_progress_bar(run_count: int) -> Any:
    from tqdm import tqdm

    return tqdm(total=run_count, unit=" runs", delay=0.3, leave=False)


def _parse_seeds(argument: Any, runs_per_seed: int) -> Sequence[int]:
    seeds: Sequence[int]
    if isinstance(argument, range):
        seeds = argument
    elif isinstance(argument, Iterable) and not isinstance(argument, str):
        seeds = [require_integer(seed, "A seed") for seed in argument]
    else:
        seeds = range(min(require_integer(argument, "seeds", 1), sys.maxsize))
    if len(seeds) * runs_per_seed > MAX_RUN_COUNT:
        raise ValueError(
            f"seeds, folds and vary give {len(seeds) * runs_per_seed:,} runs; the limit is "
            f"{MAX_RUN_COUNT:,}."
        )
    if not seeds or len(set(seeds)) < len(seeds) or min(seeds) < 0 or max(seeds) >= 2**32:
        raise ValueError(
            f"seeds is {argument!r:.60}; expected a count, or different numbers from 0 to 2^32 - 1."
        )
    return seeds
