"""Execution of a ``.m`` file or MATLAB source text from Python."""

from typing import Any

import numpy as np

from .analysis.project import read_source_file
from .boxed.boxes import unbox_value
from .execution.interpreter import Interpreter
from .execution.sections import File, collect_script_values, execute_file, resolve_script_path
from .semantics.values import MatlabObject, Value, create_cell_array, normalize_value, to_python


def convert_argument(x: Any) -> Value:
    """Return the Python value `x` as a script value."""
    if type(x) is dict:
        return {name: convert_argument(item) for name, item in x.items()}
    if isinstance(x, list | tuple) and any(isinstance(item, str) for item in x):
        return create_cell_array(map(convert_argument, x))
    if hasattr(x, "trainParam") and not isinstance(x, MatlabObject):
        from .library.toolbox.conversion import from_python

        return from_python(x)
    if isinstance(x, list | tuple | range) or hasattr(x, "to_numpy"):
        x = np.asarray(x)
    is_int64 = isinstance(x, np.ndarray | np.generic) and x.dtype == np.int64
    return normalize_value(x.astype(float)) if is_int64 else unbox_value(x)


def run(file: File, *arguments: Any, encoding: str | None = None) -> dict[str, Any]:
    """Run a MATLAB script or function file. Scripts are not sandboxed.

    Figures stay open, for `nnclone.show`.

    Parameters
    ----------
    file : str or path-like
        The ``.m`` file. Helper and data files are found beside it.
    *arguments
        The arguments of a function file: numbers, arrays, lists, text or networks.
    encoding : str, optional
        The encoding of the source and data files. By default it is detected.

    Returns
    -------
    dict
        A script's variables, or a function's outputs by name. Matrices are 2-D arrays, scalars
        are floats, cells are object arrays, structs are dicts, and networks are networks.

    Raises
    ------
    ValueError
        If the script fails. The message names the line, and the attribute ``workspace`` holds
        the variables at that moment.
    """
    path = resolve_script_path(file)
    with Interpreter(path, encoding) as interpreter, interpreter.activate():
        values = tuple(map(convert_argument, arguments))
        for _ in execute_file(interpreter, read_source_file(path), values, collects_outputs=True):
            pass
        return interpreter.get_variables()


def run_text(source: str) -> dict[str, Any]:
    """Run the MATLAB code `source`, and return its variables as Python values."""
    return to_python(collect_script_values(source))
