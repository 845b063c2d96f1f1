"""Tests that type rules hold for the results of the builtins, on seeded random arguments."""

import random
from contextlib import suppress

import numpy as np
import pytest

from nnclone.mscript.analysis.value_types import TypeChecker, infer_value_type
from nnclone.mscript.execution.interpreter import Interpreter
from nnclone.mscript.semantics.registry import get_builtin
from nnclone.mscript.signatures.index import get_signatures
from nnclone.mscript.typesystem.bounds import ANY_SIZE, UNBOUNDED

MODULES = [
    "arrays.construction",
    "arrays.reductions",
    "arrays.reshaping",
    "arrays.sets",
    "arrays.sorting",
    "math.elementary",
    "math.linear_algebra",
    "math.polynomials",
    "math.signal_processing",
    "statistics.descriptive",
    "statistics.random_numbers",
]
SHAPES = [(1, 3), (3, 1), (3, 3), (2, 3), (3, 2), (0, 0), (1, 0), (0, 3), (2, 1, 3)]
CALL_COUNT = 60  # for each builtin


def generate_argument(generator):
    shape = generator.choice(SHAPES)
    integers = np.reshape(generator.choices([1.0, 2.0, 3.0], k=np.prod(shape)), shape)
    scalar = generator.choice([0.0, 0.5, 1.0, 2.0, 3.0])
    option = generator.choice(["all", "omitnan", "rows", "same"])
    return generator.choice([scalar, scalar, integers, integers - 1.5, integers > 1, option])


def generalize_type(value_type, generator):
    """Return `value_type`, or a supertype with less precise sizes and bounds."""
    if value_type.text is not None or generator.random() < 0.5:
        return value_type
    shape = [
        generator.choice([size, ANY_SIZE._replace(low=min(size.low, 1.0))])
        for size in value_type.shape
    ]
    return value_type._replace(shape=tuple(shape), bounds=UNBOUNDED)


def check_rule(name, rule):
    """Assert that `rule` holds for random calls of the builtin `name`; return their number."""
    generator, check_count = random.Random(name), 0
    for _ in range(CALL_COUNT):
        arguments = [generate_argument(generator) for _ in range(generator.choice([1, 1, 2, 3]))]
        types = [generalize_type(infer_value_type(x), generator) for x in arguments]
        result_count = generator.choice([1, 1, 2])
        results, expected_types = (), rule(types, result_count)
        with suppress(Exception):  # most random arguments are invalid
            if expected_types:
                returned = get_builtin(name).call(*arguments, nargout=result_count)
                results = returned if result_count > 1 else [returned]
        for result, expected in zip(results, expected_types, strict=False):
            violations = list(TypeChecker().find_violations(result, expected))
            assert violations == [], (name, arguments, expected)
            check_count += 1
    return check_count


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("module", MODULES)
def test_results_have_inferred_types(module):
    rules = {
        name: signature.traits.result
        for name, signature in get_signatures().items()
        if signature.module == module and callable(signature.traits.result)
    }
    with Interpreter(None) as interpreter, interpreter.activate():
        assert sum(check_rule(name, rule) for name, rule in rules.items()) > len(rules)
