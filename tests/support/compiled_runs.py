"""Helpers that run a script with and without loop compilation, and compare the results."""

import io
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nnclone.data.random import streams
from nnclone.mscript.analysis.project import SourceFile, read_source_file
from nnclone.mscript.backends.native.state import NativeState
from nnclone.mscript.errors import ScriptError
from nnclone.mscript.execution.interpreter import Interpreter
from nnclone.mscript.execution.sections import execute_file
from nnclone.mscript.semantics import values
from nnclone.mscript.semantics.classes import Instance

MAX_OBJECT_DEPTH = 4  # handle objects can form cycles


class Observation(NamedTuple):
    variables: dict
    output: str
    error: tuple | None
    next_draws: list
    state: NativeState

    @property
    def runners(self):
        return [x.runner for x in self.state.monitors if x.runner and x.runner.code]

    @property
    def python_statements(self):
        """Return each reason why a compiled loop fell back to Python, including failed guards."""
        reasons = [site.reason for x in self.runners for site in x.code.sites if site.reason]
        return reasons + ["guard" for x in self.runners for _ in x.failure_counts]


def observe_script(source, mode, forced_start=0):
    path, error, output = source if isinstance(source, Path) else None, None, io.StringIO()
    with Interpreter(path) as interpreter, interpreter.activate() as session:
        state = session.state["native"] = NativeState(mode, forced_start)
        with streams.use_local_stream(0), redirect_stdout(output), redirect_stderr(output):
            try:
                file = read_source_file(path) if path else SourceFile.parse(source, "script.m")
                for _ in execute_file(interpreter, file, (), collects_outputs=False):
                    pass
            except ScriptError as failure:
                error = str(failure), failure.callers
            draws = [*streams.draw_uniform(2), *streams.draw_normal(2)]
        return Observation(dict(interpreter.workspace), output.getvalue(), error, draws, state)


def assert_same_value(actual, expected, name, tolerance):
    assert values.describe_value(actual) == values.describe_value(expected), (
        f"{name} is a {values.describe_value(actual)}, not a {values.describe_value(expected)}"
    )
    assert type(actual) is type(expected), name
    class_name = values.get_class(expected)
    if type(expected) is dict:
        assert list(actual) == list(expected), name
        for field in expected:
            assert_same_value(actual[field], expected[field], f"{name}.{field}", tolerance)
    elif isinstance(expected, Instance):
        assert actual.is_deleted == expected.is_deleted, name
        if name.count(".") < MAX_OBJECT_DEPTH:
            assert_same_value(actual.properties, expected.properties, name, tolerance)
    elif class_name in ("cell", "struct"):
        pairs = zip(values.get_elements(actual), values.get_elements(expected), strict=True)
        for index, pair in enumerate(pairs, 1):
            assert_same_value(*pair, f"{name}({index})", tolerance)
    elif class_name in values.DTYPES:
        a, b = values.to_numeric(actual), values.to_numeric(expected)
        scale = np.abs(b[np.isfinite(b)]).max(initial=1)
        np.testing.assert_allclose(a, b, tolerance, tolerance * scale, err_msg=name)
    elif class_name == "MException":
        assert vars(actual) == vars(expected), name


def assert_same_observation(actual, expected, tolerance=0.0):
    assert actual.error == expected.error, (actual.error, expected.error)
    assert actual.output == expected.output, (actual.output[-300:], expected.output[-300:])
    assert actual.variables.keys() == expected.variables.keys()
    for name, value in expected.variables.items():
        assert_same_value(actual.variables[name], value, name, tolerance)
    assert actual.next_draws == expected.next_draws


def compare_modes(source, tolerance=0.0, forced_starts=(0, 1)):
    """Assert that `source` gives equal results with and without compilation; return the last
    run."""
    expected = observe_script(source, "never")
    for forced_start in forced_starts:
        actual = observe_script(source, "always", forced_start)
        assert_same_observation(actual, expected, tolerance)
    return actual
