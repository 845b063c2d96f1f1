"""A teacher's assignment: the problem, the starting network and the values to try."""

import math
import re
import textwrap
import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from nnclone.core.suggestions import format_suggestion, resolve_function_name
from nnclone.core.validation import require_integer, require_scalar
from nnclone.data.random.streams import use_local_stream
from nnclone.engine.transfer import TRANSFER
from nnclone.io.encoding import read_text
from nnclone.io.tables import read_table
from nnclone.lab.comparison.configurations import Settings
from nnclone.lab.comparison.datasets import create_dataset
from nnclone.network.model.input_warnings import warn_once
from nnclone.network.model.network import Network
from nnclone.network.model.parameters import TRAINING_FIELDS, create_default_parameters
from nnclone.training.progress import LEARNING_RULE_TRAINERS

from .expression import parse_expression
from .problems import (
    COSINE,
    CosineProblem,
    FunctionProblem,
    Problem,
    TableProblem,
    select_variant_samples,
)

FUNCTION_OPTIONS = ("function", "range", "noise")
READER_OPTIONS = ("sheet", "variables", "encoding", "delimiter", "decimal", "header")
TABLE_OPTIONS = ("data", "target", "inputs", "ignore", "classes", *READER_OPTIONS)
OPTIONS = (
    *(*FUNCTION_OPTIONS, *TABLE_OPTIONS),
    *("network", "steps", "values", "seeds", "title", "cover", "student", "variant", "language"),
    *("questions", "builtin_questions"),
)
DESCENT_SETTINGS = ("lr", "mc")
MOMENTUM_FUNCTION = "traingdm"  # tuned if the best training function has no lr or mc
# These change the goal, the model or the data, so held-out error ranks them, not training speed.
GENERALIZATION_SETTINGS = ("goal", "hidden", "samples")
MAX_SAMPLE_COUNT, MAX_VALUE_COUNT = 100_000, 30

COSINE_SETTINGS: Settings = {
    "transferFcn": "logsig",
    "trainFcn": "traingd",
    "goal": 1e-4,
    "lr": 0.1,
    "mc": 0.6,
    "hidden": 6,
    "samples": 20,
    "epochs": 10_000,
}
FUNCTION_SETTINGS = COSINE_SETTINGS | {"goal": 0.0, "epochs": 2000}
TABLE_SETTINGS: Settings = {
    "transferFcn": "tansig",
    "trainFcn": "traingd",
    "goal": 0.0,
    "lr": 0.1,
    "mc": 0.6,
    "hidden": 10,
    "epochs": 1000,
}
# The steps, in the order in which they run.
SEARCH_SPACE: dict[str, Sequence[Any]] = {
    "transferFcn": ("tansig", "logsig", "purelin"),
    "trainFcn": (
        *("traingd", "traingdm", "traingda", "traingdx", "trainc", "trainr", "trainrp"),
        *("traincgf", "traincgp", "traincgb"),
        *("trainscg", "trainoss", "trainbfg", "trainlm", "trainbr"),
    ),
    "goal": (1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7),
    "lr": (0.01, 0.03, 0.1, 0.3, 0.5, 1.0, 2.0),
    "mc": (0.0, 0.3, 0.6, 0.9, 0.97, 0.99),
    "hidden": (1, 2, 3, 4, 6, 10, 20),
    "samples": (5, 8, 12, 20, 40, 80),
}
# A table's runs are slower, so its steps have fewer values. trainlm needs a squared error.
CLASSIFIER_FUNCTIONS = ("traingd", "traingdm", "traingdx", "trainrp", "traincgb", "trainscg")
TABLE_SEARCH_SPACE: dict[str, Sequence[Any]] = {
    "transferFcn": SEARCH_SPACE["transferFcn"],
    "trainFcn": (*CLASSIFIER_FUNCTIONS, "trainlm"),
    "goal": (1e-1, 3e-2, 1e-2, 1e-3),
    "lr": (0.01, 0.1, 0.3, 1.0),
    "mc": (0.0, 0.6, 0.9),
    "hidden": (1, 2, 5, 10, 20),
}


def list_descent_settings(function: str) -> list[str]:
    """Return the subset of `lr` and `mc` that the training function `function` uses."""
    if function in LEARNING_RULE_TRAINERS:  # it reads them from learnParam
        return list(DESCENT_SETTINGS)
    return [name for name in DESCENT_SETTINGS if name in TRAINING_FIELDS[function]]


class Question(NamedTuple):
    """A teacher's question and its answer, in Markdown."""

    question: str
    answer: str = ""


@dataclass(frozen=True)
class Assignment:
    """A validated assignment.

    `settings` holds the starting script's values, and `search_space` the values of each step.
    """

    problem: Problem
    settings: Settings
    search_space: Mapping[str, Sequence[Any]]
    seed_count: int
    questions: Sequence[Question] = ()
    has_builtin_questions: bool = True

    @property
    def has_grid(self) -> bool:
        """Return whether `lr` and `mc` are also tuned together."""
        return {"lr", "mc"} <= self.search_space.keys()

    @property
    def descent_steps(self) -> list[str]:
        return [name for name in DESCENT_SETTINGS if name in self.search_space]

    @property
    def generalization_measure(self) -> str:
        return "val_error" if self.problem.has_validation_set else "test_error"

    def list_training_functions(self) -> list[str]:
        """Return every training function that the script or a step may use."""
        functions = [self.settings["trainFcn"], *self.search_space.get("trainFcn", ())]
        if not all(map(self.can_tune_descent, functions)):
            functions.append(MOMENTUM_FUNCTION)
        return list(dict.fromkeys(functions))

    def can_tune_descent(self, function: str) -> bool:
        """Return whether `function` uses every setting of `descent_steps`."""
        return {*self.descent_steps} <= {*list_descent_settings(function)}

    def ranks_by_speed(self, name: str) -> bool:
        """Return whether the step of the setting `name` measures the epochs to the goal."""
        follows_goal_step = "goal" in self.search_space and name in DESCENT_SETTINGS
        has_goal = self.settings["goal"] > 0 or follows_goal_step
        return (
            has_goal and not self.problem.has_validation_set and name not in GENERALIZATION_SETTINGS
        )

    def needs_max_fail(self, function: str) -> bool:
        """Return whether `function` would by default train on a table's validation samples."""
        if function != "trainbr" or not isinstance(self.problem, TableProblem):
            return False
        return create_default_parameters("training", function).max_fail in (0, math.inf)

    def create_network(self, settings: Settings) -> Network:
        """Create the script's network for `settings`, from the current random stream."""
        net, function = self.problem.create_network(settings), settings["trainFcn"]
        net.trainParam.update(epochs=settings["epochs"], goal=settings["goal"])
        groups = [net.trainParam]
        if function in LEARNING_RULE_TRAINERS:
            groups = [net.components[key].learnParam for key in net.weight_slices]
        for parameters in groups:
            parameters.update({name: settings[name] for name in list_descent_settings(function)})
        if self.needs_max_fail(function):
            net.trainParam.max_fail = settings["epochs"]
        return net

    def create_script_network(self, **overrides: Any) -> Network:
        """Create the starting script's network, with the script's initial weights."""
        with use_local_stream(self.problem.initial_seed):
            return self.create_network(self.settings | overrides)


def merge_options(config: Any, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options of the TOML file `config`, overridden by the non-None `arguments`."""
    options: dict[str, Any] = {}
    if config is not None:
        try:
            options = _resolve_keys(tomllib.loads(read_text(config)), OPTIONS, str(config))
        except tomllib.TOMLDecodeError as error:
            raise ValueError(
                f"{config} is not valid TOML: {error}. Put text in quotes, and also a key that "
                'is not in ASCII: "姓名" = "". Text with a backslash needs single quotes.'
            ) from None
        if "data" in options:
            options["data"] = Path(config).parent / str(options["data"])
    for name, value in _resolve_keys(arguments, OPTIONS, "lab_report").items():
        if name == "network" and value is not None:
            valid_names = COSINE_SETTINGS.keys()
            defaults = _resolve_keys(options.get(name, {}), valid_names, name)
            options[name] = defaults | _resolve_keys(value, valid_names, name)
        elif value is not None:
            options[name] = value
    for name in ("student", "classes", "header", "builtin_questions"):
        if options.get(name, False) not in (True, False):
            raise TypeError(f"{name} is {options[name]!r:.40}; expected true or false.")
    return options


def create_assignment(options: Mapping[str, Any]) -> Assignment:
    """Validate `options`, and complete them with the defaults for the problem type."""
    variant = require_integer(options["variant"], "variant", 1) if "variant" in options else 0
    if variant >= 2**32:
        raise ValueError(f"variant is {variant}; expected at most 2^32 - 1. Use the last digits.")
    problem: Problem
    if "data" in options:
        _reject_options(options, FUNCTION_OPTIONS, "to a function, but data is set")
        problem, settings = _load_table_problem(options, variant), TABLE_SETTINGS
        space = TABLE_SEARCH_SPACE | (
            {"trainFcn": CLASSIFIER_FUNCTIONS} if problem.class_labels else {}
        )
    else:
        _reject_options(options, TABLE_OPTIONS, "to a table, but data is not set")
        problem, space = _create_function_problem(options, variant), SEARCH_SPACE
        settings = COSINE_SETTINGS if isinstance(problem, CosineProblem) else FUNCTION_SETTINGS
    network = _resolve_keys(options.get("network", {}), settings, "network")
    settings = settings | {name: _validate_setting(name, x) for name, x in network.items()}
    values = _resolve_keys(options.get("values", {}), space, "values")
    # Early stopping ends a run on a table, so its goal is tuned only on request.
    default_steps = [x for x in space if x != "goal" or "data" not in options or x in values]
    step_names = _ensure_list(options.get("steps", default_steps))
    steps = _resolve_keys(dict.fromkeys(map(str, step_names)), space, "steps")
    if not steps:
        raise ValueError(f"steps is empty; expected some of {', '.join(space)}.")
    if unused_names := values.keys() - steps:
        raise ValueError(f"values has {', '.join(sorted(unused_names))}; add that to steps too.")
    search_space = {
        name: _complete_values(name, values.get(name, space[name]), settings[name])
        for name in space
        if name in steps
    }
    for count in search_space.get("samples", [settings.get("samples", 0)]):
        problem.create_data(count)  # raises where the function is undefined
    seed_count = require_integer(options.get("seeds", 30), "seeds", 1)
    questions = [
        _validate_question(entry, f"Entry {number} of questions")
        for number, entry in enumerate(_ensure_list(options.get("questions", [])), 1)
    ]
    has_builtin_questions = options.get("builtin_questions", True)
    return Assignment(problem, settings, search_space, seed_count, questions, has_builtin_questions)


def _validate_question(entry: Any, source_name: str) -> Question:
    fields = {"question": entry} if isinstance(entry, str) else entry
    texts = {k: str(x) for k, x in _resolve_keys(fields, Question._fields, source_name).items()}
    if not texts.get("question", "").strip():
        raise ValueError(f"{source_name} has no question; expected question = 'TEXT'.")
    # In double quotes, TOML reads the start of \beta, \frac, \rho or \theta as an escape sequence.
    if match := re.search(r"[\b\f].*|(?<=\S) ?[\r\t][a-z]+[^$\n]*\$", "\n".join(texts.values())):
        raise ValueError(
            f"{source_name} has a control character in {match[0]!r:.40}. "
            "Put text with a backslash in "
            "single quotes."
        )
    return Question(**{name: textwrap.dedent(text).strip() for name, text in texts.items()})


def _reject_options(options: Mapping[str, Any], names: Sequence[str], reason: str) -> None:
    if provided_names := [name for name in names if name in options]:
        raise ValueError(f"The option {provided_names[0]} applies only {reason}.")


def _resolve_keys(table: Any, valid_names: Collection[str], source_name: str) -> dict[str, Any]:
    """Return `table` with its keys spelt as in `valid_names`."""
    if not isinstance(table, Mapping):
        raise TypeError(f"{source_name} is {table!r:.40}; expected a table of names and values.")
    names = {name.lower(): name for name in valid_names}
    if unknown_names := [str(key) for key in table if str(key).lower() not in names]:
        hint = format_suggestion(unknown_names[0], valid_names)
        if unknown_names[0].lower() in OPTIONS:
            hint = "In a TOML file, put it above the first [table] heading."
        raise ValueError(f"{source_name} has the unknown name {unknown_names[0]!r}. {hint}")
    return {names[key.lower()]: value for key, value in table.items()}


def _ensure_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple | range | np.ndarray) else [value]


def _validate_setting(name: str, value: Any) -> Any:
    if name == "trainFcn":
        return resolve_function_name(value, TRAINING_FIELDS, "training function")
    if name == "transferFcn":
        return resolve_function_name(value, TRANSFER, "transfer function")
    if name in ("hidden", "epochs", "samples"):
        count = require_integer(value, name, 2 if name == "samples" else 1)
        if name == "samples" and count > MAX_SAMPLE_COUNT:
            raise ValueError(f"samples is {count:,}; the limit is {MAX_SAMPLE_COUNT:,}.")
        return count
    number, limit = require_scalar(value, name), 1 if name == "mc" else math.inf
    if not 0 <= number < limit:
        raise ValueError(f"{name} is {number:g}; expected 0 or more, and less than {limit}.")
    return number


def _complete_values(name: str, values: Any, script_value: Any) -> list[Any]:
    """Return the distinct `values` of the setting `name`, including the baseline `script_value`."""
    validated_values = [_validate_setting(name, x) for x in _ensure_list(values)]
    distinct_values = list(dict.fromkeys([*validated_values, script_value]))
    if not 2 <= len(distinct_values) <= MAX_VALUE_COUNT:
        raise ValueError(
            f"values has {len(distinct_values)} for {name}, including the script's; expected 2 to "
            f"{MAX_VALUE_COUNT}."
        )
    return (
        distinct_values if name.endswith("Fcn") else sorted(distinct_values, reverse=name == "goal")
    )


def _create_function_problem(options: Mapping[str, Any], variant: int) -> FunctionProblem:
    noise = _validate_setting("noise", options.get("noise", 0))
    if not (variant or noise or {"function", "range"} & options.keys()):
        return CosineProblem()
    expression = COSINE
    if "function" in options:
        if not isinstance(options["function"], str):
            raise TypeError(
                f"function is {options['function']!r:.40}; expected MATLAB text such as 'sin(x)'."
            )
        expression = parse_expression(options["function"], "function")
        if not expression.has_variable:
            raise ValueError(f"function is {options['function']!r}; expected a variable in it.")
        if "range" not in options:
            raise ValueError("function needs a range of x, as in --range 0 3.")
    limits = options.get("range", (0, 2 * math.pi))
    bounds = [float(parse_expression(str(x), "range").evaluate()) for x in _ensure_list(limits)]
    if len(bounds) != 2 or not -1e150 < bounds[0] < bounds[1] < 1e150:
        raise ValueError(f"range is {limits!r:.60}; expected two numbers, the lower one first.")
    return FunctionProblem(expression, bounds[0], bounds[1], noise, variant)


def _load_table_problem(options: Mapping[str, Any], variant: int) -> TableProblem:
    path = Path(options["data"])
    reader_options: dict[str, Any] = {name: options.get(name) for name in READER_OPTIONS}
    if "variables" in options:
        reader_options["variables"] = _ensure_list(options["variables"])
    table = read_table(path, on_skip=warn_once, **reader_options)
    target, inputs, ignore = (
        list(map(str, _ensure_list(options.get(name, []))))
        for name in ("target", "inputs", "ignore")
    )
    if not target:
        raise ValueError(
            f"Specify with --target which column to predict: {', '.join(table.names)}."
        )
    dataset = create_dataset(table, target, inputs, ignore, bool(options.get("classes")))
    for note in dataset.notes:
        warn_once(note)
    p, t = dataset.p, dataset.t
    if variant:
        strata = t.argmax(axis=0) if dataset.is_classification else np.zeros(t.shape[1])
        indices = select_variant_samples(strata, variant)
        p, t = p[:, indices], t[:, indices]
    return TableProblem(path.name, p, t, dataset.schema, variant)
