"""The Python side of a run: the clock, the history, progress and Ctrl-C.

A training loop reports to the driver about twenty times a second, however short its epochs are.
"""

import math
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from threading import Event
from time import perf_counter

import numpy as np

from ..core.arrays import Array
from ..core.releases import get_current_release
from ..engine import stopping
from ..engine.stopping import STATES, STATUS, TrainingState
from .progress import ProgressReporter
from .setup import TrainingSetup

REPORT_INTERVAL_SECONDS = 0.05  # between progress reports
MAX_BUFFERED_EPOCHS = 2000
# Only the main thread gets SIGINT. Code that trains on another thread sets this event.
cancellation: ContextVar[Event | None] = ContextVar("cancellation", default=None)
clock: ContextVar[Callable[[], float]] = ContextVar("clock", default=perf_counter)


class Driver:
    def __init__(
        self, setup: TrainingSetup, w: Array, state_count: int, reporter: ProgressReporter
    ) -> None:
        train_param = setup.net.trainParam
        self.reporter, self.time_limit = reporter, train_param.get("time", math.inf)
        epochs, max_fail = train_param["epochs"], train_param.get("max_fail", math.inf)
        max_fail = max(max_fail + get_current_release().extra_validation_failure_count, 1)
        max_fail = max_fail if setup.stops_early else math.inf
        counters = (0, 0, 1, stopping.RUNNING, stopping.RUNNING, 0, 0, 0)
        thresholds = (
            epochs,
            train_param.get("goal", -1),
            train_param.get("min_grad", -1),
            max_fail,
        )
        status = np.array([(*counters, math.inf, *thresholds, setup.gradient_unit)], STATUS)
        history = np.empty((len(STATES) + state_count, int(min(epochs + 1, MAX_BUFFERED_EPOCHS))))
        self.log = TrainingState(status, history, w.copy(), w.copy())
        self.failure: BaseException | None = None
        self._chunks: dict[int, Array] = {}  # by first epoch
        self._clock, self._start_time, self._last_time = clock.get(), 0.0, 0.0

    def start(self, seconds_per_epoch: float = math.inf) -> None:
        """Start the clock, and schedule the first report from the estimate `seconds_per_epoch`.

        With a finite estimate, a short run finishes before any report is due.
        """
        self._schedule_report(seconds_per_epoch, 0.0)
        self._start_time = self._clock()

    def _schedule_report(self, seconds_per_epoch: float, now: float) -> None:
        interval = min(REPORT_INTERVAL_SECONDS, (self.time_limit - now) / 2)
        self.log.status["report_interval"] = max(
            1, min(int(interval / seconds_per_epoch), self.log.history.shape[1])
        )

    def report_progress(self) -> None:
        if (cancel_event := cancellation.get()) and cancel_event.is_set():
            raise InterruptedError("Training was cancelled.")
        epoch_count, elapsed = self.collect_epochs()
        if self.log.status["stop"][0] == stopping.RUNNING:
            if self._last_time >= self.time_limit:
                self.log.status["stop"] = stopping.TIME
            elif self.reporter.process_events(self._last_time):
                self.log.status["stop"] = stopping.INTERRUPTED
        self._schedule_report(max(elapsed, 1e-9) / epoch_count, self._last_time)

    def collect_epochs(self) -> tuple[int, float]:
        """Store the epochs buffered since the last report. Return their count and duration."""
        epoch, epoch_count = self.log.status.item()[:2]
        now = self._clock() - self._start_time
        elapsed = now - self._last_time
        if epoch_count:
            chunk = np.empty((len(self.log.history) + 1, epoch_count))
            chunk[:-1] = self.log.history[:, :epoch_count]
            chunk[-1] = self._last_time + np.arange(1.0, epoch_count + 1) * (elapsed / epoch_count)
            self._chunks[epoch - epoch_count] = chunk  # idempotent, if repeated after Ctrl-C
            self.log.status["buffered_epochs"], self._last_time = 0, now
            self.reporter.report_epochs(epoch - epoch_count, chunk[:-1].T, chunk[-1])
        return epoch_count, elapsed

    def generate_progress_reports(self) -> Iterator[None]:
        """Report progress each time the generator resumes, and store any exception in `failure`.

        Compiled code resumes it, and cannot propagate an exception. KeyboardInterrupt is raised as
        soon as Python resumes; in a suspended generator, that point is inside the try block.
        """
        try:
            while True:
                yield
                self.report_progress()
        except GeneratorExit:
            return
        except BaseException as failure:
            self.failure = failure
            self.log.status["stop"] = stopping.INTERRUPTED
        yield

    def get_history(self) -> Array:
        """Return the complete history: a row for each state, and a last row for the time."""
        chunks = list(self._chunks.values())
        return chunks[0] if len(chunks) == 1 else np.concatenate(chunks, axis=1)
