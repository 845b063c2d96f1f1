"""Scheduling runs on threads or, through joblib, on processes or a cluster.

Compiled training releases the GIL, so runs start on threads. The pending runs move to processes
only if the estimated time lost to the GIL exceeds `PROCESS_STARTUP_SECONDS`. A backend that the
caller has selected with ``joblib.parallel_config`` executes all the runs instead.
"""

import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from dataclasses import replace
from pickle import PicklingError
from time import perf_counter, thread_time
from typing import Any

from joblib import Parallel, delayed, effective_n_jobs
from joblib.parallel import get_active_backend

from nnclone.core.releases import release
from nnclone.training.driver import cancellation

from .configurations import Configuration
from .runs import Run, create_failed_run, execute_run, warm_up_kernels
from .scoring.folds import Trial

SAMPLING_SECONDS = 0.2  # time on threads before their efficiency is estimated
PROCESS_STARTUP_SECONDS = 1.2
SIGNAL_POLL_SECONDS = 0.1  # on Windows, Ctrl-C cannot interrupt a wait

Task = tuple[Configuration, Trial]
RunCallback = Callable[[int, Run], None]

_lock = threading.Lock()
_active_contexts: list[ExitStack] = []


@contextmanager
def _suppress_warnings() -> Iterator[None]:
    """Ignore warnings. The filters are process-wide, so the last thread to exit restores them."""
    with _lock:
        exit_stack = _active_contexts[0] if _active_contexts else ExitStack()
        if not _active_contexts:
            exit_stack.enter_context(warnings.catch_warnings(action="ignore"))
        _active_contexts.append(exit_stack)
    try:
        yield
    finally:
        with _lock:
            _active_contexts.pop()
            if not _active_contexts:
                exit_stack.close()


def _execute_remote_run(
    task_index: int, configuration: Configuration, trial: Trial
) -> tuple[int, Run]:
    with release(configuration.release), _suppress_warnings():
        warm_up_kernels(configuration)
        return task_index, replace(execute_run(configuration, trial), configuration=None)


def run_tasks(tasks: Sequence[Task], workers: int | None, on_finish: RunCallback) -> None:
    """Execute `tasks`, and call ``on_finish(task_index, run)`` as each finishes."""
    backend, configured_workers = get_active_backend()
    is_user_backend = type(get_active_backend(prefer="threads")[0]) is type(backend)
    worker_count = effective_n_jobs(workers or configured_workers or -1)
    pending_tasks = dict(enumerate(tasks))

    def finish_task(task_index: int, run: Run) -> None:
        on_finish(task_index, run)
        del pending_tasks[task_index]

    if is_user_backend and not getattr(backend, "uses_threads", False):
        _run_on_backend(pending_tasks, workers or configured_workers or -1, finish_task)
        return
    with warnings.catch_warnings():  # warnings about the data are issued once, here
        warnings.filterwarnings("ignore", r"\w+ diverged at epoch")
        for configuration in {
            id(configuration): configuration for configuration, _ in tasks
        }.values():
            warm_up_kernels(configuration)
    with release(), _suppress_warnings():
        _run_tasks_on_threads(
            pending_tasks,
            worker_count,
            finish_task,
            may_switch_backend=worker_count > 1 and not is_user_backend,
        )
        try:
            _run_on_backend(pending_tasks, worker_count, finish_task)
        except PicklingError:  # a user's function references an object that cannot be pickled
            _run_tasks_on_threads(pending_tasks, 1, finish_task, may_switch_backend=False)


def _run_on_backend(
    pending_tasks: dict[int, Task], worker_count: int, finish_task: RunCallback
) -> None:
    def submit_tasks(task_indices: Iterable[int]) -> None:
        supports_generator = get_active_backend()[0].supports_return_generator
        return_type = "generator_unordered" if supports_generator else "list"
        calls = [
            delayed(_execute_remote_run)(task_index, *pending_tasks[task_index])
            for task_index in task_indices
        ]
        for task_index, run in Parallel(worker_count, return_as=return_type, max_nbytes=None)(
            calls
        ):
            finish_task(task_index, run)

    while pending_tasks:
        try:
            submit_tasks(pending_tasks)
        except BrokenExecutor:  # a worker died: submit tasks singly to find the cause
            for task_index in list(pending_tasks):
                try:
                    submit_tasks([task_index])
                except BrokenExecutor as error:
                    finish_task(task_index, create_failed_run(*pending_tasks[task_index], error))
                    break


class _WorkloadStatistics:
    """The total time of the finished runs, and the time in compiled code."""

    def __init__(self) -> None:
        self.start_time, self.run_count = perf_counter(), 0
        self.total_seconds = self.compiled_seconds = 0.0

    def execute_timed_run(self, configuration: Configuration, trial: Trial) -> Run:
        clock = thread_time if configuration.is_compiled else perf_counter
        start_time = clock()
        run = execute_run(configuration, trial)
        self.run_count, self.total_seconds = (
            self.run_count + 1,
            self.total_seconds + clock() - start_time,
        )
        self.compiled_seconds += run.time if configuration.is_compiled and run.epochs else 0
        return run

    def should_use_processes(self, pending_count: int, worker_count: int) -> bool:
        if (
            perf_counter() - self.start_time < SAMPLING_SECONDS
            or not self.total_seconds
            or pending_count < 2
        ):
            return False
        # Under the GIL, a small Python fraction causes queueing, and a large one bounds the speed.
        python_fraction = 1 - self.compiled_seconds / self.total_seconds
        overhead_fraction = max(
            python_fraction**2 / worker_count, python_fraction - 1 / worker_count
        )
        return (
            overhead_fraction * pending_count * self.total_seconds / self.run_count
            > PROCESS_STARTUP_SECONDS
        )


def _run_tasks_on_threads(
    pending_tasks: dict[int, Task],
    worker_count: int,
    finish_task: RunCallback,
    may_switch_backend: bool,
) -> None:
    """Execute `pending_tasks` on threads, until none remains or processes would be faster."""
    task_iterator, lock, cancel_event = (
        iter(list(pending_tasks.items())),
        threading.Lock(),
        threading.Event(),
    )
    workload = _WorkloadStatistics()
    # Python training functions gain nothing from threads, and would distort each other's times.
    all_compiled = all(configuration.is_compiled for configuration, _ in pending_tasks.values())
    thread_count = 1 if may_switch_backend and not all_compiled else worker_count

    def get_next_task() -> Any:
        with lock:
            should_switch = may_switch_backend and workload.should_use_processes(
                len(pending_tasks), worker_count
            )
            return None if should_switch or cancel_event.is_set() else next(task_iterator, None)

    def run_worker() -> None:
        cancellation.set(cancel_event)
        while task := get_next_task():
            task_index, (configuration, trial) = task
            run = workload.execute_timed_run(configuration, trial)
            with lock:
                if not cancel_event.is_set():
                    finish_task(task_index, run)

    # Not joblib's threads, whose results are polled only every 10 ms.
    executor = ThreadPoolExecutor(thread_count)
    try:
        if thread_count == 1:
            copy_context().run(run_worker)
            return
        futures = {executor.submit(copy_context().run, run_worker) for _ in range(thread_count)}
        while futures:
            finished_futures, futures = wait(futures, SIGNAL_POLL_SECONDS)
            for future in finished_futures:
                future.result()
    finally:
        with lock:
            cancel_event.set()
        executor.shutdown(wait=False)
