"""Runs a script or its port, and records the results in a form that can be compared.

When run as a program, it reads a pickled `Job` from a file and overwrites it with the `Snapshot`.
"""

import io
import pickle
import sys
import traceback
import warnings
from collections.abc import Mapping
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import numpy as np

from nnclone.core.releases import release
from nnclone.plots.support import display

from ..analysis.project import read_source_file
from ..backends.numpy.names import to_identifier
from ..backends.numpy.translator import PortedVariable
from ..execution.interpreter import Interpreter
from ..execution.sections import execute_file
from ..plain.conversion import Cell, cell_array, to_script_value
from ..semantics.session import get_session
from ..semantics.values import (
    MatlabObject,
    Value,
    as_array,
    create_string_array,
    get_class,
    get_elements,
)

_CLOCK_FIELDS = ("time",)  # of a training record


class Job(NamedTuple):
    path: Path  # of the ``.m`` file, or of the port
    arguments: tuple[Any, ...] = ()
    function_name: str = ""  # of a function file's main function
    variables: Mapping[str, PortedVariable] | None = None  # of a NumPy port
    encoding: str | None = None
    release: str | None = None


class Snapshot(NamedTuple):
    variables: dict[str, Any]
    output: str
    error: str = ""


class Array(NamedTuple):
    class_name: str
    shape: tuple[int, ...]
    elements: Any  # a flat array, or a list of recorded values


def record_value(value: Value) -> Any:
    """Convert `value` to dicts and `Array`s, or to None if it is not comparable, like a handle."""
    class_name = get_class(value)
    if class_name == "network":
        return {
            "weights": record_value(value.owner.weights[None, :]),
            "trainFcn": record_value(value.owner.trainFcn or ""),
        }
    if type(value) is dict:
        skipped = _CLOCK_FIELDS if "epoch" in value else ()
        return {name: record_value(x) for name, x in value.items() if name not in skipped}
    if isinstance(value, MatlabObject):
        return record_value(vars(value)["variables"]) if class_name == "table" else None
    array = as_array(value)
    if array.dtype.kind in "OV":
        return Array(class_name, array.shape, list(map(record_value, get_elements(array))))
    return Array(class_name, array.shape, array.ravel(order="F"))


def _run_script(job: Job) -> dict[str, Any]:
    with Interpreter(job.path, job.encoding) as interpreter, interpreter.activate():
        get_session().allows_echo = job.variables is None  # a NumPy port omits ``echo on``
        for _ in execute_file(interpreter, read_source_file(job.path), job.arguments, True):
            pass
        return {name: record_value(x) for name, x in interpreter.workspace.items()}


def _run_module(job: Job) -> dict[str, Any]:
    namespace: dict[str, Any] = {"__name__": "port", "__file__": str(job.path)}
    sys.path.insert(0, str(job.path.parent))
    # Figures are drawn, and not displayed.
    with suppress(SystemExit), mock.patch("nnclone.show"), mock.patch.object(display, "show"):
        exec(compile(job.path.read_bytes(), job.path, "exec"), namespace)
    return namespace


def _run_port(job: Job) -> dict[str, Any]:
    namespace = _run_module(job)
    if job.variables is None:  # the literal style
        from ..boxed.workspace import Workspace

        if job.function_name:
            namespace[job.function_name](*job.arguments, nargout=0)
        return {name: record_value(x) for name, x in Workspace(namespace).items()}
    if job.function_name:
        results = namespace[to_identifier(job.function_name)](*job.arguments)
        names = [x.identifier for x in job.variables.values()]
        namespace = dict(zip(names, results if len(names) > 1 else [results], strict=False))
    recorded = {}
    for name, variable in job.variables.items():
        if variable.identifier in namespace:
            value = namespace[variable.identifier]
            value = value + 1 if variable.is_zero_based else value
            if variable.is_list:
                value = cell_array(value).T if variable.is_column else Cell(value)
            elif variable.is_column:
                value = np.reshape(value, (-1, 1))  # an empty loop may leave a scalar
            value = (
                create_string_array([value]) if variable.is_string and type(value) is str else value
            )
            recorded[name] = record_value(to_script_value(value))
    return recorded


def _describe_failure(error: Exception, job: Job) -> str:
    frames = [
        x
        for x in traceback.extract_tb(error.__traceback__)
        if Path(x.filename).parent == job.path.parent
    ]
    location = f"{Path(frames[-1].filename).name}, line {frames[-1].lineno}: " if frames else ""
    return f"{location}{error}" if job.path.suffix == ".py" else str(error)


def take_snapshot(job: Job) -> Snapshot:
    """Run `job` in this process, in the working directory."""
    run = _run_port if job.path.suffix == ".py" else _run_script
    with (
        redirect_stdout(io.StringIO()) as output,
        release(job.release),
        warnings.catch_warnings(action="ignore"),
    ):
        try:
            return Snapshot(run(job), output.getvalue())
        except Exception as error:
            return Snapshot({}, output.getvalue(), _describe_failure(error, job) or repr(error))


def main(exchange_file: str) -> None:
    path = Path(exchange_file)
    path.write_bytes(pickle.dumps(take_snapshot(pickle.loads(path.read_bytes()))))
