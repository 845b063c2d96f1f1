"""The problems of the lab: the course's cosine, a teacher's function, and a teacher's table."""

import csv
import hashlib
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from nnclone.core.arrays import Array
from nnclone.core.releases import get_current_release
from nnclone.data.processing import mapminmax
from nnclone.data.random.functions import rand, randn
from nnclone.data.random.streams import use_local_stream
from nnclone.lab.comparison.configurations import Settings
from nnclone.lab.comparison.datasets import Schema
from nnclone.network.constructors.feedforward import fitnet, newff, patternnet
from nnclone.network.functions.initialization import configure
from nnclone.network.model.network import Network

from .expression import Expression, parse_expression

PI = 3.1415926  # the course script's literal
COSINE = parse_expression("0.5*(1 + cos(x))", "function")
VALIDATION_SAMPLE_COUNT = 40
VARIANT_FRACTION = 0.8  # of a table's rows
CURVE_POINT_COUNT = 400

type Samples = tuple[Array, Array]


class ProblemData(NamedTuple):
    """The data sets of a problem. A set that is None may come from the network's data division."""

    training: Samples
    validation: Samples | None = None
    test: Samples | None = None


class Scaling(NamedTuple):
    """The map from `x` to ``(x - offset) / divisor``."""

    offset: float = 0.0
    divisor: float = 1.0

    def apply(self, x: Any) -> Any:
        return (x - self.offset) / self.divisor


def _select_scaling(low: float, high: float, min_span: float, max_magnitude: float) -> Scaling:
    """Return a map of [low, high] to about [-1, 1], with rounded constants.

    It is the identity if the range is at least `min_span` wide and within `max_magnitude`.
    """
    if high - low >= min_span and max(-low, high) <= max_magnitude:
        return Scaling()
    digits = 1 - math.floor(math.log10((high - low) / 2))
    return Scaling(round((low + high) / 2, digits), round((high - low) / 2, digits))


@dataclass(frozen=True)
class FunctionProblem:
    """A regression problem that samples `expression` from `low` to `high`.

    With a `variant`, the sample positions are random.
    """

    expression: Expression
    low: float
    high: float
    noise: float = 0.0
    variant: int = 0

    has_validation_set = True
    test_sample_count = 50
    error_name = "mse"

    @cached_property
    def input_scaling(self) -> Scaling:
        return _select_scaling(self.low, self.high, 1, 10)

    @cached_property
    def target_scaling(self) -> Scaling:
        t = self._evaluate(np.linspace(self.low, self.high, CURVE_POINT_COUNT + 1))
        if np.ptp(t) <= 1e-12 * np.abs(t).max():
            raise ValueError("function is constant over the range; expected one that varies.")
        return _select_scaling(float(t.min()), float(t.max()), 0.5, 3)

    @property
    def input_range(self) -> list[float]:
        """Return the input range, in the form of the first argument of `newff`."""
        return [float(f"{self.input_scaling.apply(x):.6g}") for x in (self.low, self.high)]

    @property
    def initial_seed(self) -> int | str:
        return self.variant

    def sample_curve(self) -> Samples:
        x = np.linspace(self.low, self.high, CURVE_POINT_COUNT + 1)
        return self._scale(x, self._evaluate(x))

    def create_data(self, sample_count: int) -> ProblemData:
        """Draw the samples in the order of the starting script. The test samples have no noise."""

        def divide_range(count: int, offset: Any) -> Array:
            return self.low + (self.high - self.low) * (np.arange(1, count + 1) - offset) / count

        def sample_with_noise(x: Array) -> Samples:
            noise = self.noise * randn(1, len(x)).ravel() if self.noise else 0
            return self._scale(x, self._evaluate(x) + noise)

        with use_local_stream(self.variant):
            validation = sample_with_noise(divide_range(VALIDATION_SAMPLE_COUNT, 0.5))
            training = sample_with_noise(
                divide_range(sample_count, rand(1, sample_count).ravel())
                if self.variant
                else np.linspace(self.low, self.high, sample_count)
            )
        x = divide_range(self.test_sample_count, 0.5)
        return ProblemData(training, validation, self._scale(x, self._evaluate(x)))

    def create_network(self, settings: Settings) -> Network:
        layers = [settings["hidden"], 1], [settings["transferFcn"], "purelin"]
        return newff(self.input_range, *layers, settings["trainFcn"])

    def _scale(self, x: Array, t: Array) -> Samples:
        return self.input_scaling.apply(x), self.target_scaling.apply(t)

    def _evaluate(self, x: Array) -> Array:
        t = self.expression.evaluate(x)
        if not (is_finite := np.abs(t) < 1e150).all():
            raise ValueError(
                f"function has no finite real value at x = {x[is_finite.argmin()]:.6g}. Choose a "
                "range without that point."
            )
        return t


@dataclass(frozen=True)
class CosineProblem(FunctionProblem):
    """The course's assignment, which has no validation set."""

    expression: Expression = COSINE
    low: float = 0.0
    high: float = 2 * PI

    has_validation_set = False
    test_sample_count = 30

    @property
    def input_range(self) -> list[float]:
        return [0, 7]

    @property
    def initial_seed(self) -> int | str:
        """Return the seed of MATLAB's start-up random state."""
        return "v5uniform" if get_current_release().startup_generator == "state" else 0

    def create_data(self, sample_count: int) -> ProblemData:
        p, p2 = (2 * PI * np.arange(1, n + 1) / n for n in (sample_count, self.test_sample_count))
        return ProblemData((p, self._evaluate(p)), None, (p2, self._evaluate(p2)))


@dataclass(frozen=True)
class TableProblem:
    """A problem defined by a data file. `schema` names the rows of `p` and `t`."""

    source_name: str
    p: Array = field(repr=False)
    t: Array = field(repr=False)
    schema: Schema
    variant: int = 0

    has_validation_set = True

    @property
    def class_labels(self) -> Sequence[str]:
        """Return the label of each row of `t`; empty for regression."""
        return self.schema.targets[0].categories

    @property
    def error_name(self) -> str:
        return "crossentropy" if self.class_labels else "mse"

    @property
    def initial_seed(self) -> int:
        return self.variant

    @property
    def target_half_ranges(self) -> Array:
        """Return the factors from errors on the scaled targets to errors in the file's units."""
        return np.ptp(self.t, axis=1) / 2

    @cached_property
    def csv_content(self) -> bytes:
        """Return the numeric table that the starting script reads, without a header."""
        text = io.StringIO()
        rows = np.vstack([self.p, self.t]).T.tolist()
        csv.writer(text).writerows([repr(x).removesuffix(".0") for x in row] for row in rows)
        return text.getvalue().encode()

    @property
    def csv_name(self) -> str:
        """Return the CSV file name, which includes a content hash to distinguish variants."""
        return f"lab-data-{hashlib.sha256(self.csv_content).hexdigest()[:8]}.csv"

    def create_data(self, sample_count: int | None = None) -> ProblemData:
        return ProblemData((self.p, self.t if self.class_labels else mapminmax(self.t)[0]))

    def create_network(self, settings: Settings) -> Network:
        constructor = patternnet if self.class_labels else fitnet
        net = constructor(settings["hidden"], settings["trainFcn"])
        net.layers[1].transferFcn = settings["transferFcn"]
        return configure(net, *self.create_data().training)


def select_variant_samples(strata: np.ndarray, variant: int) -> np.ndarray:
    """Return the sorted indices of a seeded `VARIANT_FRACTION` of the samples of each stratum."""
    with use_local_stream(variant):
        order = np.argsort(rand(1, len(strata)).ravel())
    groups = (order[strata[order] == stratum] for stratum in np.unique(strata))
    return np.sort(np.concatenate([x[: math.ceil(VARIANT_FRACTION * len(x))] for x in groups]))


type Problem = FunctionProblem | TableProblem
