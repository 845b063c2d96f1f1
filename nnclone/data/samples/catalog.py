"""The sample data sets that scripts can call or ``load``, with MATLAB's variable names."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from . import public, substitutes

SUBSTITUTE_VARIABLE = "NNCLONE_SUBSTITUTE_DATA"  # the environment variable that allows stand-ins


class SampleSet(NamedTuple):
    variable_names: tuple[str, ...]
    create: Callable[[], tuple[Any, ...]]
    is_substitute: bool = False
    is_sequence: bool = False  # each column is a cell


def _create_fisheriris() -> tuple[Any, ...]:
    x, t = public.iris_dataset()
    return x.T, np.array(["setosa", "versicolor", "virginica"], object)[t.argmax(axis=0), None]


def _name_variables(stem: str) -> tuple[str, str]:
    return f"{stem}Inputs", f"{stem}Targets"


SAMPLE_SETS = {
    "iris_dataset": SampleSet(_name_variables("iris"), public.iris_dataset),
    "wine_dataset": SampleSet(_name_variables("wine"), public.wine_dataset),
    "bodyfat_dataset": SampleSet(_name_variables("bodyfat"), public.bodyfat_dataset),
    "cancer_dataset": SampleSet(_name_variables("cancer"), public.cancer_dataset),
    "glass_dataset": SampleSet(_name_variables("glass"), public.glass_dataset),
    "fisheriris": SampleSet(("meas", "species"), _create_fisheriris),
    "simplefit_dataset": SampleSet(_name_variables("simplefit"), substitutes.generate_curve, True),
    "simplenar_dataset": SampleSet(
        ("simplenarTargets",), substitutes.generate_autoregression, True, True
    ),
    "prprob": SampleSet(("alphabet", "targets"), substitutes.generate_alphabet, True),
}
for _stem in ("simplecluster", "simpleclass"):
    SAMPLE_SETS[f"{_stem}_dataset"] = SampleSet(
        _name_variables(_stem), substitutes.generate_clusters, True
    )
for _stem in ("simplenarx", "simpleseries"):
    SAMPLE_SETS[f"{_stem}_dataset"] = SampleSet(
        _name_variables(_stem), substitutes.generate_driven_series, True, True
    )
