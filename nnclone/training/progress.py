"""Training progress output: toolbox 4's lines, current MATLAB's lines, or a progress bar."""

import math
import sys
from collections.abc import Sequence
from typing import Any

from ..core.arrays import Array
from ..core.releases import get_current_release
from ..core.suggestions import find_closest_match
from ..engine import stopping
from ..engine.stopping import STATES
from ..network.model.input_warnings import get_diagnostic_stream, warn_once
from ..network.model.network import Network
from .stop_reasons import STOP_MESSAGES

VIEW_DELAY_SECONDS = 0.5  # before the training view opens
MISSED_GOAL_STOPS = (stopping.EPOCHS, stopping.TIME, stopping.GRADIENT, stopping.MU, stopping.STEP)
LEARNING_RULE_TRAINERS = ("trainb", "trainc", "trainr", "trains", "trainbu", "trainru")


def warn_unused_fields(net: Any, prefixes: Sequence[str] = ("train", "divide", "perform")) -> None:
    for prefix in prefixes:
        parameters = getattr(net, f"{prefix}Param")
        if not parameters.get_unused_fields():
            continue
        function = getattr(net, f"{prefix}Fcn")
        # Every release's display switches are harmless, and so are ratios with division off.
        unused_fields = [
            name
            for name in parameters.get_unused_fields()
            if name not in ("showWindow", "showCommandLine")
        ]
        if unused_fields and function and function != "dividetrain":
            names = []
            for name in unused_fields:
                closest_name = find_closest_match(name, parameters.get_declared_fields())
                names.append(
                    f"{prefix}Param.{name}"
                    + (f" (did you mean {closest_name}?)" if closest_name else "")
                )
            hint = ""
            if function in LEARNING_RULE_TRAINERS and {"lr", "mc"} & set(unused_fields):
                hint = " It reads each weight's and bias's learnParam."
            warn_once(f"{function} does not use {', '.join(names)}; ignored, as in MATLAB.{hint}")


def _format_number(value: float) -> str:
    return f"{value:g}".replace("inf", "Inf").replace("nan", "NaN")


def _format_like_num2str(value: float) -> str:
    if not math.isfinite(value) or not value:
        return _format_number(value)
    if float(value).is_integer() and abs(value) < 1e15:
        return str(int(value))
    return f"{value:.{min(max(5, math.floor(math.log10(abs(value))) + 5), 16)}g}"


class ProgressReporter:
    """The base reporter, which prints nothing."""

    def report_epochs(self, first_epoch: int, history: Array, times: Array) -> None:
        pass

    def process_events(self, seconds: float) -> bool:
        """Process user input at the elapsed time `seconds`; return whether a stop was requested."""
        return False

    def finish(self, stop: int) -> None:
        pass


class LineReporter(ProgressReporter):
    """A reporter that prints a line at epoch 0, every `show` epochs, and at the last epoch."""

    def __init__(self, net: Network, performFcn: str, states: Sequence[str]) -> None:
        self.net, self.train_param, self.performFcn = net, net.trainParam, performFcn
        self.name = net.trainFcn.upper()
        self._columns = (*STATES, *states)
        self._pending_row: tuple[int, Array, float] | None = None

    def report_epochs(self, first_epoch: int, history: Array, times: Array) -> None:
        interval, last_index = self.train_param["show"], len(history) - 1
        interval = int(interval) if 0 < interval < math.inf else sys.maxsize
        rows = range(-first_epoch % interval, last_index + 1, interval)
        if rows:
            print(
                "\n".join(self._format_row(first_epoch + k, history[k], times[k]) for k in rows),
                flush=True,
            )
        self._pending_row = (
            None
            if last_index in rows
            else (first_epoch + last_index, history[last_index], times[last_index])
        )

    def finish(self, stop: int) -> None:
        if self._pending_row:
            print(self._format_row(*self._pending_row))
        print(self.format_stop_message(stop), end="\n\n")

    def _format_row(self, epoch: int, row: Array, time: float) -> str:
        return self.format_line(epoch, dict(zip(self._columns, row.tolist(), strict=False)), time)

    def format_line(self, epoch: int, state: dict[str, float], time: float) -> str:
        raise NotImplementedError

    def format_stop_message(self, stop: int) -> str:
        raise NotImplementedError


class ClassicLineReporter(LineReporter):
    def format_line(self, epoch: int, state: dict[str, float], time: float) -> str:
        train_param = self.train_param
        search = (
            f"-{train_param.searchFcn}" if "searchFcn" in train_param.get_declared_fields() else ""
        )
        fields = [self.name + search, f"Epoch {epoch}/{_format_like_num2str(train_param.epochs)}"]
        if 0 < train_param.get("time", math.inf) < math.inf:
            fields.append(f"Time {100 * time / train_param.time:.1f}%")
        if self.net.trainFcn in LEARNING_RULE_TRAINERS[1:]:
            return ", ".join(fields)
        if "goal" in train_param.get_declared_fields():
            fields.append(
                f"{self.performFcn.upper()} {_format_number(state['perf'])}/"
                f"{_format_number(train_param.goal)}"
            )
        if self.net.trainFcn == "trainb":
            return ", ".join(fields) + "."
        if "gamk" in state:
            fields.append(
                f"SSW {_format_number(state['ssX'])}, Grad {state['gradient']:.2e}/"
                f"{train_param.min_grad:.2e}"
            )
            fields.append(f"#Par {state['gamk']:.2e}/{self.net.numWeightElements}")
        elif "min_grad" in train_param.get_declared_fields():
            fields.append(
                f"Gradient {_format_number(state['gradient'])}/"
                f"{_format_number(train_param.min_grad)}"
            )
        return ", ".join(fields)

    def format_stop_message(self, stop: int) -> str:
        message = STOP_MESSAGES[stop]
        if stop in MISSED_GOAL_STOPS and self.net.trainFcn not in LEARNING_RULE_TRAINERS:
            message = message[:-1] + ", performance goal was not met."
        return f"{self.name}, {message}"


class ModernLineReporter(LineReporter):
    def format_line(self, epoch: int, state: dict[str, float], time: float) -> str:
        fields = [
            f"Epoch {epoch}/{_format_like_num2str(self.train_param.epochs)}",
            f"Time {_format_like_num2str(round(time, 3))}",
        ]
        for label, name, limit in (
            ("Performance", "perf", "goal"),
            ("Gradient", "gradient", "min_grad"),
            ("Mu", "mu", "mu_max"),
            ("Validation Checks", "val_fail", "max_fail"),
        ):
            if name in state and limit in self.train_param.get_declared_fields():
                fields.append(
                    f"{label} {_format_like_num2str(state[name])}/"
                    f"{_format_like_num2str(self.train_param[limit])}"
                )
        heading = f"Training {self.net.name} with {self.name}.\n" if epoch == 0 else ""
        return heading + ", ".join(fields)

    def format_stop_message(self, stop: int) -> str:
        return f"Training with {self.name} completed: {STOP_MESSAGES[stop]}"


class ProgressBarReporter(ProgressReporter):
    """A reporter that shows a progress bar once a run has lasted 0.2 seconds."""

    def __init__(self, net: Network) -> None:
        self._net = net
        self._bar: Any = None
        # A notebook's bar must follow the training view, which would split it in two.
        self._may_show_bar = not is_in_notebook()

    def report_epochs(self, first_epoch: int, history: Array, times: Array) -> None:
        epoch, net = first_epoch + len(history) - 1, self._net
        if self._bar is None and self._may_show_bar and times[-1] > 0.2:
            from tqdm import tqdm

            total = net.trainParam.epochs if net.trainParam.epochs < math.inf else None
            self._bar = tqdm(desc=net.trainFcn, total=total, initial=epoch, unit=" epochs")
        if self._bar is not None:
            if history[-1, 0]:  # training without targets measures nothing
                self._bar.set_postfix_str(f"{net.performFcn} {history[-1, 0]:.4g}", refresh=False)
            self._bar.update(epoch - self._bar.n)
        self._may_show_bar |= bool(times[-1] >= VIEW_DELAY_SECONDS)

    def finish(self, stop: int) -> None:
        if self._bar is not None:
            self._bar.set_postfix_str(
                ". ".join(filter(None, [self._bar.postfix, STOP_MESSAGES[stop]]))
            )
            self._bar.close()


def report_stop(net: Network) -> None:
    """Print the stop reason to standard error, unless the output of `net` is disabled."""
    train_param, tr = net.trainParam, net.tr
    is_enabled = train_param.get("showWindow", True) or train_param.get("showCommandLine")
    if is_enabled and not math.isnan(train_param["show"]):
        if sys.stdout is not None:
            sys.stdout.flush()
        reason = ": ".join(filter(None, [tr.stop.removesuffix("."), tr.stop_detail]))
        message = f"{net.trainFcn} stopped at epoch {tr.num_epochs}. {reason}."
        print(message, file=get_diagnostic_stream())


def is_in_notebook() -> bool:
    """Return whether this code runs in a Jupyter kernel, without importing IPython."""
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    return hasattr(shell, "kernel")


def is_interactive() -> bool:
    """Return whether output goes to a terminal or a notebook, which can show a progress bar."""
    return is_in_notebook() or (sys.stderr is not None and sys.stderr.isatty())


def create_reporter(net: Network, performFcn: str, states: Sequence[str]) -> ProgressReporter:
    train_param = net.trainParam
    if math.isnan(train_param["show"]):
        return ProgressReporter()
    if net.console == "classic" or get_current_release().name == "classic":
        return ClassicLineReporter(net, performFcn, states)
    if train_param.get("showCommandLine"):
        return ModernLineReporter(net, performFcn, states)
    return (
        ProgressBarReporter(net)
        if is_interactive() and train_param.get("showWindow", True)
        else ProgressReporter()
    )
