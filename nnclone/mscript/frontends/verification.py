"""``port --verify``: runs a script and its port, and compares their results."""

import os
import pickle
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from nnclone.core.releases import get_current_release

from ..backends.numpy.translator import PortedVariable
from ..backends.source_text import get_module_name
from .port_text import Port
from .snapshots import Array, Job, Snapshot

RELATIVE_TOLERANCE = 1e-9  # of an array's largest magnitude; sums may be added in another order
ABSOLUTE_TOLERANCE = 1e-12
MAX_DIRECTORY_BYTES = 4 * 2**30
_WORKER = "import sys; from nnclone.mscript.frontends.snapshots import main; main(sys.argv[1])"


class PortMismatch(ValueError):
    """Raised when a script succeeds, but its port fails or gives a different result."""


def _compare_numbers(expected: np.ndarray, actual: np.ndarray) -> str | None:
    if expected.dtype.kind not in "fc":
        matches = expected == actual
    else:
        scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        matches = np.isclose(
            actual, expected, 0, ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * scale, equal_nan=True
        )
    if matches.all():
        return None
    index = int(np.argmin(matches))
    element = f"({index + 1})" if expected.size > 1 else ""
    return f"{element} is {expected[index]} in the script, and {actual[index]} in the port"


def describe_difference(expected: Any, actual: Any) -> str | None:
    """Describe how `actual` differs from `expected`, as text that follows the variable's name."""
    if expected is None or actual is None:
        return None
    if isinstance(expected, dict) and isinstance(actual, dict):
        for name in expected | actual:
            if name not in expected or name not in actual:
                return f".{name} exists in only one of them"
            if difference := describe_difference(expected[name], actual[name]):
                return f".{name}{difference}"
        return None
    summaries = [
        f"{'x'.join(map(str, x.shape))} {x.class_name}" if isinstance(x, Array) else "struct"
        for x in (expected, actual)
    ]
    if all(isinstance(x, Array) and 0 in x.shape for x in (expected, actual)):
        return None  # a 1-D array does not tell 0x0 from 1x0
    if summaries[0] != summaries[1]:
        return f" is a {summaries[0]} in the script, and a {summaries[1]} in the port"
    if not isinstance(expected.elements, list):
        return _compare_numbers(expected.elements, actual.elements)
    differences = map(describe_difference, expected.elements, actual.elements, strict=False)
    return next((f"{{{k}}}{x}" for k, x in enumerate(differences, 1) if x), None)


def _split_output(output: str) -> list[str]:
    return re.sub("NaN|Inf", lambda word: word[0].lower(), output).splitlines()


def find_differences(
    expected: Snapshot, actual: Snapshot, variables: Mapping[str, PortedVariable]
) -> dict[str, str]:
    """Describe each of `variables` that differs between `expected` and `actual`, in line order."""
    differences = {}
    for name in sorted(
        expected.variables.keys() & variables, key=lambda x: variables[x].line_number
    ):
        value, variable = expected.variables[name], variables[name]
        if variable.is_loop_variable and isinstance(value, Array) and 0 in value.shape:
            continue  # an empty range assigns ``[]`` in MATLAB, and nothing in Python
        is_missing = name not in actual.variables
        difference = (
            " is missing from the port"
            if is_missing
            else describe_difference(value, actual.variables[name])
        )
        if difference:
            line = f"line {variable.line_number}: " * bool(variable.line_number)
            differences[name] = f"{line}{name}{difference}"
    lines = zip_longest(_split_output(expected.output), _split_output(actual.output), fillvalue="")
    for number, (a, b) in enumerate(lines, 1):
        if a != b:
            differences[f"output line {number}"] = (
                f"line {number} of the output is {a!r} in the script, and {b!r} in the port"
            )
    return differences


def _run_in_copy(directory: Path, job: Job, files: Mapping[str, str]) -> Snapshot:
    """Run `job` in another process, in a temporary copy of `directory` with `files` added."""
    with tempfile.TemporaryDirectory() as temporary:
        copy, exchange = Path(temporary, "copy"), Path(temporary, "exchange")
        ignored = shutil.ignore_patterns(".*", "__pycache__", Path(temporary).name)
        shutil.copytree(
            directory,
            copy,
            ignore=ignored,
            ignore_dangling_symlinks=True,
            copy_function=shutil.copyfile,
        )
        copy.chmod(0o700)
        for name, text in files.items():
            (copy / name).write_text(text, encoding="utf-8")
        exchange.write_bytes(pickle.dumps(job._replace(path=copy / job.path)))
        search_path = os.pathsep.join(
            str(Path(entry).resolve())
            for entry in sys.path
            if entry and Path(entry).resolve() != directory
        )
        environment = os.environ | {"MPLBACKEND": "agg", "PYTHONPATH": search_path}
        command = [sys.executable, "-P", "-c", _WORKER, str(exchange)]
        process = subprocess.run(
            command,
            cwd=copy,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
        if process.returncode:
            return Snapshot({}, "", f"exit status {process.returncode}. {process.stderr[-500:]}")
        return pickle.loads(exchange.read_bytes())


def _validate_size(directory: Path) -> None:
    total = 0
    for parent, directories, names in directory.walk():
        directories[:] = [name for name in directories if not name.startswith(".")]
        total += sum((parent / name).lstat().st_size for name in names)
        if total > MAX_DIRECTORY_BYTES:
            raise ValueError(
                f"--verify copies {directory}, which holds over {MAX_DIRECTORY_BYTES >> 30} GB. "
                "Move the script and its data to a directory of their own."
            )


def verify_port(path: Path, port: Port, arguments: Sequence[Any], encoding: str | None) -> str:
    """Run the script `path` and its `port`, and return a summary of the matching results.

    Raise ValueError with the first difference.
    """
    directory, module = path.resolve().parent, port.texts[0].module
    _validate_size(directory)
    name = "" if module.file.is_script else module.functions[0].name
    job = Job(
        Path(path.name),
        tuple(arguments),
        name,
        port.variables,
        encoding,
        get_current_release().name,
    )
    expected = _run_in_copy(directory, job, {})
    if expected.error:
        raise ValueError(f"The port cannot be verified, because the script fails: {expected.error}")
    file_name = f"{get_module_name(path.stem)}.py"
    files = {file_name: port.texts[0].format_module()} | port.list_helpers()
    actual = _run_in_copy(directory, job._replace(path=Path(file_name)), files)
    if actual.error:
        raise PortMismatch(f"The script runs, but its port fails: {actual.error}")
    variables = port.variables
    if variables is None:
        variables = {
            x: PortedVariable(x, False, False, 0, False) for x in expected.variables if not name
        }
    differences, varying = find_differences(expected, actual, variables), {}
    if differences:  # a script that reads the clock differs from itself too
        varying = find_differences(expected, _run_in_copy(directory, job, {}), variables)
    if first := next((text for key, text in differences.items() if key not in varying), None):
        raise PortMismatch(f"The port differs from {path.name}. First, {first}.")
    compared = [x for x in variables if expected.variables.get(x) is not None and x not in varying]
    summary = f"Verified: the printed output and {len(compared)} variable(s) agree"
    summary += f" ({', '.join(compared)})." if compared else "."
    return summary + (
        f"\nNot compared, since they vary between runs of the script: {', '.join(varying)}."
        if varying
        else ""
    )
