"""The reporter that opens the training view once a run is long enough, and updates it."""

import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

import numpy as np

from nnclone.core.arrays import Array
from nnclone.engine.stopping import STATES

from ..progress import VIEW_DELAY_SECONDS, ProgressReporter, is_in_notebook
from ..setup import TrainingSetup
from ..stop_reasons import STOP_MESSAGES

if TYPE_CHECKING:
    from .notebook import NotebookView
    from .window import WindowView

MIN_FRAME_SECONDS, MAX_FRAME_SECONDS = 0.25, 2
MAX_CPU_FRACTION = 0.005  # for creating and sending frames
MAX_POINT_COUNT = 500  # of a curve
FILE_BACKENDS = ("agg", "cairo", "pdf", "pgf", "ps", "svg", "template")
# Called when a run becomes long. A script sets it, to open the figures that it has drawn so far.
figure_updater: ContextVar[Callable[[], object] | None] = ContextVar("figure_updater", default=None)


def _has_display() -> bool:
    """Return whether a window can open. Selecting a file backend of matplotlib disables it."""
    matplotlib = sys.modules.get("matplotlib")
    backend = matplotlib.get_backend(auto_select=False) if matplotlib else os.getenv("MPLBACKEND")
    has_server = sys.platform in ("win32", "darwin") or bool(os.getenv("DISPLAY"))
    return has_server and (backend or "").lower() not in FILE_BACKENDS


def open_view() -> NotebookView | WindowView | None:
    if is_in_notebook():
        from .notebook import NotebookView

        return NotebookView()
    if _has_display():
        from .window import WindowView

        return WindowView.open()
    return None


def _process_figure_events() -> None:
    """Process the pending redraw, zoom and close events of matplotlib's open windows."""
    pylab_module: Any = sys.modules.get("matplotlib._pylab_helpers")
    if pylab_module and (manager := pylab_module.Gcf.get_active()):
        manager.canvas.flush_events()  # of all windows, which share an event loop


class ViewReporter(ProgressReporter):
    """A reporter that forwards progress to `console` and shows it in the training view."""

    def __init__(
        self, console: ProgressReporter, setup: TrainingSetup, states: Sequence[str]
    ) -> None:
        self._console, self._setup, self._states = console, setup, states
        self._view: NotebookView | WindowView | None = None
        self._has_delay_elapsed = False
        self._chunks: list[tuple[int, Array, Array]] = []  # not yet sampled
        self._samples: Array | None = None  # the columns are the epoch, the time and the states
        self._stride, self._frame_time, self._next_frame_cpu_time = 1, -np.inf, 0.0

    def report_epochs(self, first_epoch: int, history: Array, times: Array) -> None:
        self._console.report_epochs(first_epoch, history, times)
        if self._view or not self._has_delay_elapsed:
            self._chunks.append((first_epoch, history, times))

    def process_events(self, seconds: float) -> bool:
        if seconds < VIEW_DELAY_SECONDS or threading.current_thread() != threading.main_thread():
            return False
        if not self._has_delay_elapsed:
            self._has_delay_elapsed, train_param = True, self._setup.net.trainParam
            if update_figures := figure_updater.get():
                update_figures()
            if train_param.get("showWindow", True) and not np.isnan(train_param["show"]):
                self._view = open_view()
        _process_figure_events()
        if self._view and self._view.is_ready and self._is_frame_due(seconds):
            start_time = time.thread_time()
            self._show_frame(self._view)
            delay = (time.thread_time() - start_time) / MAX_CPU_FRACTION
            self._frame_time, self._next_frame_cpu_time = seconds, time.process_time() + delay
        return bool(self._view and self._view.is_stop_requested)

    def _is_frame_due(self, seconds: float) -> bool:
        is_within_budget = time.process_time() >= self._next_frame_cpu_time
        interval = MIN_FRAME_SECONDS if is_within_budget else MAX_FRAME_SECONDS
        return seconds - self._frame_time >= interval

    def finish(self, stop: int) -> None:
        self._console.finish(stop)
        if self._view:
            self._show_frame(self._view, STOP_MESSAGES[stop])

    def _sample_history(self) -> Array:
        """Return the history rows of evenly spaced epochs, including the first and the last."""
        parts = [] if self._samples is None else [self._samples]
        for first_epoch, history, times in self._chunks:
            self._stride = max(self._stride, 1 << (first_epoch // MAX_POINT_COUNT).bit_length())
            rows = np.r_[
                -first_epoch % self._stride : len(times) - 1 : self._stride, len(times) - 1
            ]
            parts.append(np.column_stack([first_epoch + rows, times[rows], history[rows]]))
        samples = np.concatenate(parts)
        is_kept = samples[:, 0] % self._stride == 0
        is_kept[-1] = True
        self._chunks, self._samples = [], samples[is_kept]
        return self._samples

    def _show_frame(self, view: NotebookView | WindowView, stop_message: str = "") -> None:
        from .frame import create_frame

        setup, net = self._setup, self._setup.net
        names = ("epoch", "time", *STATES, *self._states)
        columns = zip(names, self._sample_history().T, strict=True)
        series = {name: x for name, x in columns if name not in setup.unmeasured_states}
        if not setup.stops_early or np.isnan(series.get("vperf", np.nan)).all():
            series.pop("val_fail", None)
        fields = net.trainParam.get_declared_fields()
        limits = {name: value for name, value in net.trainParam.items() if name in fields}
        title = f"{net.trainFcn}: {setup.performFcn}" if "perf" in series else net.trainFcn
        view.show_frame(create_frame(title, series, limits, stop_message))
