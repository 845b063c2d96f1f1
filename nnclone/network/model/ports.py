"""A network's inputs and outputs, and their pre- and post-processing."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from nnclone.core.arrays import Array, format_shape, to_matrix
from nnclone.core.struct import Struct
from nnclone.core.validation import require_integer
from nnclone.data.processing import PROCESSES, compute_row_limits
from nnclone.data.row_names import get_row_names

from ..simulation.signals import is_empty
from .components import Component
from .parameters import PROCESSING_FIELDS, Parameters, create_default_parameters
from .properties import (
    ImmutableList,
    create_choice_validator,
    make_read_only,
    parse_function_names,
    validate_text,
)

# These preserve the order in each row, so the minima and maxima of the data suffice to fit them.
RANGE_PROCESSES = ("removeconstantrows", "mapminmax")


def validate_range(value: Any, name: str) -> Array:
    """Return `value` as a read-only R x 2 matrix of minima and maxima."""
    ranges = np.array(to_matrix(value, name))
    if ranges.shape[1] != 2:
        raise ValueError(
            f"{name} is {format_shape(ranges)}; expected one row [min, max] for each input, "
            "as minmax(p) returns."
        )
    is_ordered = ranges[:, 0] <= ranges[:, 1]
    if not is_ordered.all():
        row = int(np.argmin(is_ordered))
        raise ValueError(f"{name} has the row {ranges[row]}; expected [min, max], with min <= max.")
    return make_read_only(ranges)


def compute_row_ranges(x: Array) -> Array:
    return make_read_only(np.array(compute_row_limits(x)).T)


def _validate_optional_number(value: Any, name: str) -> int | None:
    return None if is_empty(value) else require_integer(value, name, minimum=1)


class _ProcessParameters(Parameters):
    """Processing parameters that refit their port whenever a field is assigned."""

    __slots__ = ("_port", "_step_index")
    _port: Port
    _step_index: int

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        parameter_list = list(self._port.processParams)
        parameter_list[self._step_index] = self
        self._port.processParams = parameter_list


class Port(Component):
    """A network input or output, with its range and processing steps."""

    name: str
    _has_user_steps = False  # True: keep steps that change nothing, as the user listed them
    _steps: tuple[tuple[str, Mapping[str, float]], ...] = ()  # functions and their parameters
    _settings: tuple[Struct, ...] = ()  # one for each step, once fitted
    _range: Array | None = None
    _processed_range: Array | None = None
    _example: Array | None = None
    _row_names: tuple[str, ...] = ()

    @property
    def rowNames(self) -> list[str]:
        """Return the names by which a data frame's rows are matched, if any are known."""
        return ImmutableList(self._row_names if len(self._row_names) == self.size else ())

    @rowNames.setter
    def rowNames(self, value: Any) -> None:
        labels: Any = [] if is_empty(value) else np.ravel(np.array(value, object))
        names = tuple(validate_text(label, "An item of rowNames") for label in labels)
        if names and len(names) != self.size:
            raise ValueError(f"rowNames has {len(names)} names; expected {self.size} or none.")
        self._row_names = names

    @property
    def processFcns(self) -> list[str]:
        return ImmutableList(function for function, _ in self._steps)

    @processFcns.setter
    def processFcns(self, value: Any) -> None:
        names = (
            [] if is_empty(value) else parse_function_names(value, PROCESSES, "processing function")
        )
        self._refit_steps(tuple((name, PROCESSES[name].defaults) for name in names))
        self._has_user_steps = True
        self._sync_feedback_port()

    @property
    def processParams(self) -> list[Parameters]:
        parameter_list = [_ProcessParameters("processing", *step) for step in self._steps]
        for step, parameters in enumerate(parameter_list):
            object.__setattr__(parameters, "_port", self)
            object.__setattr__(parameters, "_step_index", step)
        return ImmutableList(parameter_list)

    @processParams.setter
    def processParams(self, value: Sequence[Mapping[str, Any]]) -> None:
        if len(value) != len(self._steps):
            raise ValueError(f"Got {len(value)} sets of parameters for {self.processFcns}.")
        steps = []
        for name, values in zip(self.processFcns, value, strict=True):
            parameters = create_default_parameters("processing", name)
            parameters.update(values)
            steps.append((name, {field: parameters[field] for field in PROCESSING_FIELDS[name]}))
        self._refit_steps(tuple(steps))
        self._sync_feedback_port()

    @property
    def processSettings(self) -> list[Struct]:
        """Return copies of the fitted settings, as for ``mapminmax('apply', x, settings)``."""
        return ImmutableList(settings.copy() for settings in self._settings)

    @property
    def range(self) -> Array:
        if self._range is None:
            return make_read_only(np.full((self.size, 2), [-np.inf, np.inf]))
        return self._range

    @range.setter
    def range(self, value: Any) -> None:
        self.fit(validate_range(value, "The range"))

    @property
    def processedRange(self) -> Array:
        return self.range if self._processed_range is None else self._processed_range

    @property
    def processedSize(self) -> int:
        return self.size if self._processed_range is None else len(self._processed_range)

    def is_configured(self) -> bool:
        return self.size > 0 and len(self._settings) == len(self._steps)

    def get_fitted_steps(self) -> list[tuple[str, Struct]]:
        """Return the name and settings of each processing step that changes the data."""
        steps = zip(self._steps, self._settings, strict=False)
        return [(step[0], settings) for step, settings in steps if not settings.get("no_change")]

    def apply_processing(self, x: Array) -> Array:
        for name, settings in self.get_fitted_steps():
            x = PROCESSES[name].apply(x, settings)
        return x

    def reverse_processing(self, y: Array) -> Array:
        for name, settings in reversed(self.get_fitted_steps()):
            y = PROCESSES[name].reverse(y, settings)
        return y

    def set_default_steps(self, *names: str) -> None:
        """Set the default processing functions to `names`. `fit` removes redundant steps."""
        self._steps = tuple((name, PROCESSES[name].defaults) for name in names)
        self._net.discard_derived_state()

    def has_default_steps(self) -> bool:
        """Return whether the steps are a constructor's defaults, not set by the user."""
        return not self._has_user_steps

    def is_fitted_by_range(self) -> bool:
        """Return whether `fit` needs only the range of the data, and no example is stored."""
        return self._example is None and all(name in RANGE_PROCESSES for name, _ in self._steps)

    def fit(self, x: Array) -> None:
        """Set the size, range and processing settings from the data `x`."""
        self._fit_steps(self._steps, x)
        self._example = None

    def store_example(self, x: Array) -> None:
        """Store a copy of `x`, so that processing assigned later can be fitted to it."""
        self._example = make_read_only(x.copy())

    def restore_settings(
        self, ranges: Array, processed_ranges: Array, settings: Sequence[Struct]
    ) -> None:
        """Set previously fitted ranges and `settings`, one for each of `processFcns`."""
        self._range, self._processed_range = (
            make_read_only(ranges),
            make_read_only(processed_ranges),
        )
        self._settings = tuple(settings)
        self._update_sizes()

    def clear_configuration(self) -> None:
        self._range = self._processed_range = self._example = None
        self._settings = self._row_names = ()
        self._net.update_weight_layout()

    def _refit_steps(self, steps: tuple[Any, ...]) -> None:
        example = self._range if self._example is None else self._example
        if example is None:
            self._steps, self._settings = steps, ()
            self._net.update_weight_layout()
        else:
            self._fit_steps(steps, example, prune=False)

    def _fit_steps(self, steps: tuple[Any, ...], x: Array, prune: bool = True) -> None:
        ranges = compute_row_ranges(x)
        if all(name in RANGE_PROCESSES for name, _ in steps):
            x = ranges
        retained_steps, fitted_settings = [], []
        for name, parameters in steps:
            settings = PROCESSES[name].fit(x, **parameters)
            if not (prune and self._is_redundant_step(name, settings)):
                retained_steps.append((name, parameters))
                fitted_settings.append(settings)
                x = PROCESSES[name].apply(x, settings)
        self._steps = tuple(retained_steps)
        self.restore_settings(
            ranges, ranges if x is ranges else compute_row_ranges(x), fitted_settings
        )

    def _is_redundant_step(self, name: str, settings: Struct) -> bool:
        # Removing every row would leave nothing to train, as when one sample configures a network.
        is_redundant = settings.no_change or not settings.yrows
        return name == "removeconstantrows" and is_redundant and not self._has_user_steps

    def _update_sizes(self) -> None:
        self._net.update_weight_layout()

    def _get_feedback_port(self) -> Port | None:
        """Return the port at the other end of an open feedback loop, or None."""
        raise NotImplementedError

    def _sync_feedback_port(self) -> None:
        """Copy the processing steps to the other port of an open loop, as `closeloop` requires."""
        if feedback_port := self._get_feedback_port():
            feedback_port.copy_processing(self)

    def copy_processing(self, other: Port) -> None:
        """Copy the processing steps and settings of the port `other`."""
        for name in ("_steps", "_has_user_steps", "_example"):
            setattr(self, name, getattr(other, name))
        if other._range is None:
            self.clear_configuration()
        else:
            self.restore_settings(other.range, other.processedRange, other._settings)

    @property
    def _example_data(self) -> Array:
        return np.empty((0, 0)) if self._example is None else self._example

    @_example_data.setter
    def _example_data(self, value: Any) -> None:
        example = to_matrix(value, "The example")
        self.fit(example)
        self.store_example(example)
        self._row_names = get_row_names(value)


class Input(Port):
    name: str = "Input"
    feedbackOutput: int | None = None  # the layer whose output this input carries, in an open loop
    _size = 0

    _validators = {"name": validate_text, "feedbackOutput": _validate_optional_number}
    exampleInput = Port._example_data

    @property
    def size(self) -> int:
        return self._size if self._range is None else len(self._range)

    @size.setter
    def size(self, value: Any) -> None:
        if (size := require_integer(value, "size")) != self.size:
            self._size = size
            self.clear_configuration()

    def _get_feedback_port(self) -> Port | None:
        return self._net.components.get(("outputs", self.feedbackOutput or 0, 1))


class Output(Port):
    name: str = "Output"
    feedbackInput: int | None = None
    feedbackDelay: int = 0
    feedbackMode: str = "none"

    _validators = {
        "name": validate_text,
        "feedbackInput": _validate_optional_number,
        "feedbackDelay": lambda value, name: require_integer(value, name, None),
        "feedbackMode": create_choice_validator(
            dict.fromkeys(["none", "open", "closed"]), "feedback mode"
        ),
    }
    exampleOutput = Port._example_data

    @property
    def size(self) -> int:
        return self._get_layer().size if self._range is None else len(self._range)

    def fit(self, x: Array) -> None:
        super().fit(x)
        self._sync_feedback_port()

    def _get_feedback_port(self) -> Port | None:
        return self._net.components.get(("inputs", self.feedbackInput or 0, 1))

    def _get_layer(self) -> Any:
        return self._net.components["layers", self._key[1], 1]

    def _update_sizes(self) -> None:
        layer = self._get_layer()
        if self.processedSize == 1 and layer.size == 0 and layer.transferFcn == "softmax":
            layer.transferFcn = "logsig"  # the softmax of one number is always 1
        layer.size = self.processedSize
