"""Tests that the compiled run and the Python runs implement one protocol with the same results."""

import inspect
from typing import get_protocol_members

import numpy as np
import pytest
from networks import create_random_problem

from nnclone.engine import stopping
from nnclone.engine.compiled_run import CompiledRun
from nnclone.engine.run_protocol import RunProtocol
from nnclone.jit.decorators import allocating_kernel
from nnclone.training.driver import Driver
from nnclone.training.progress import ProgressReporter
from nnclone.training.run import Run
from nnclone.training.run.compiled import create_compiled_run
from nnclone.training.run.numpy_run import NumpyRun
from nnclone.training.run.recurrent import BackpropThroughTimeRun, ElmanRun
from nnclone.training.setup import Dataset, TrainingSetup

METHOD_NAMES = sorted(get_protocol_members(RunProtocol))


@pytest.mark.parametrize("name", METHOD_NAMES)
@pytest.mark.parametrize(
    "run_class", [CompiledRun, Run, NumpyRun, ElmanRun, BackpropThroughTimeRun]
)
def test_run_accepts_protocol_arguments(run_class, name):
    parameters = inspect.signature(getattr(RunProtocol, name)).parameters
    required_names = [x.name for x in parameters.values() if x.default is x.empty]
    signature = inspect.signature(getattr(run_class, name))
    assert signature.bind(*required_names).arguments == {x: x for x in required_names}
    assert len(signature.bind(*parameters).args) == len(parameters)


@allocating_kernel
def call_every_method(run, w):
    perf, g = run.gradient(w)
    h = run.curvature(w)
    scores = perf, run.performance(w), run.score(1, w), run.score(2, w), run.determined(h, 0.1)
    continued_before_stop = run.continues(w, perf, g, 0.5)
    run.stop(stopping.STEP)
    decisions = continued_before_stop, run.continues(w, perf, g)
    return g, h, run.step(h, w, g, 0.1, 0.01), scores, run.errors(), decisions


def test_comparison_calls_every_protocol_method():
    assert set(METHOD_NAMES) <= set(call_every_method.python.__code__.co_names)


@pytest.mark.parametrize("run_class", [Run, NumpyRun])
@pytest.mark.parametrize("seed", range(3))
def test_python_run_matches_compiled_run(seed, run_class):
    net, p, t = create_random_problem(seed, 200)
    net.divideFcn, w = "dividerand", net.weights
    setup = TrainingSetup(net, Dataset(net, p, t))
    drivers = [Driver(setup, w, 1, ProgressReporter()) for _ in range(2)]
    for driver in drivers:
        driver.start(1e-9)  # so that no progress report is due
    compiled_run = create_compiled_run(setup, drivers[0], needs_curvature=True)
    expected = call_every_method.call_unchecked(compiled_run, w)
    actual = call_every_method.python(run_class(setup, drivers[1]), w)
    assert actual[-1] == expected[-1] == (True, False)
    for actual_value, expected_value in zip(actual, expected, strict=True):
        np.testing.assert_allclose(actual_value, expected_value, rtol=1e-9, atol=1e-12)
    np.testing.assert_allclose(*(driver.log.history[:, :2] for driver in drivers), rtol=1e-9)
