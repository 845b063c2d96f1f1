"""Benchmark the time to reach a test error, against scikit-learn's MLPRegressor and MLPClassifier.

Each of scikit-learn's bundled tables is split 75/25 five times, and standardized. Every model has
one hidden layer of 10 tanh neurons. The target is the lowest mean test error of scikit-learn's
solvers at their defaults, plus its standard error. Each library is then timed with its fastest
algorithm that meets the target: first with its default stopping rule, and then with the fewest
epochs that suffice. A time is the mean of the five calls of ``fit``.
"""

import time
import warnings
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from harness import Case, print_report
from sklearn import datasets
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import StandardScaler

from nnclone.estimators import NetworkClassifier, NetworkRegressor

TABLES = ("diabetes", "iris", "wine", "breast_cancer", "digits")
SOLVERS = ("lbfgs", "adam", "sgd")
TRAINING_FUNCTIONS = ("trainscg", "trainrp", "trainoss", "trainlm", "trainbr")
MAX_JACOBIAN_FEATURES = 20  # above this, trainlm and trainbr are too slow to be the fastest
EPOCH_LIMITS = (2, 3, 5, 7, 10, 15, 25, 50, 100)
SPLIT_COUNT, HIDDEN_SIZE, GOAL = 5, 10, 10


class Result(NamedTuple):
    label: str
    fit_models: Any
    errors: np.ndarray  # for each split: 1 - R², or the fraction misclassified
    cpu_seconds: float


class Table:
    def __init__(self, name):
        inputs, targets = getattr(datasets, f"load_{name}")(return_X_y=True)
        self.is_regression, self.feature_count = name == "diabetes", inputs.shape[1]
        self.splits = []
        for seed in range(SPLIT_COUNT):
            strata = None if self.is_regression else targets
            x, x_test, y, y_test = train_test_split(
                inputs, targets, random_state=seed, stratify=strata
            )
            if self.is_regression:
                y, y_test = ((values - y.mean()) / y.std() for values in (y, y_test))
            scaler = StandardScaler().fit(x)
            self.splits.append((scaler.transform(x), y, scaler.transform(x_test), y_test))

    def create_mlp(self, solver, epochs, seed):
        model_class = MLPRegressor if self.is_regression else MLPClassifier
        options = {"max_iter": epochs} if epochs else {}
        return model_class(
            hidden_layer_sizes=(HIDDEN_SIZE,),
            activation="tanh",
            solver=solver,
            random_state=seed,
            **options,
        )

    def create_network(self, trainFcn, epochs, seed):
        model_class = NetworkRegressor if self.is_regression else NetworkClassifier
        options = {"epochs": epochs, "valRatio": 0} if epochs else {}
        return model_class(HIDDEN_SIZE, trainFcn=trainFcn, random_state=seed, **options)

    def evaluate_model(self, create_model, algorithm, epochs=None):
        def fit_models():
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                return [
                    create_model(algorithm, epochs, seed).fit(x, y)
                    for seed, (x, y, _, _) in enumerate(self.splits)
                ]

        start = time.process_time()
        models = fit_models()
        cpu_seconds = time.process_time() - start
        scores = [model.score(*split[2:]) for model, split in zip(models, self.splits, strict=True)]
        label = f"{algorithm}, {epochs} epochs" if epochs else algorithm
        return Result(label, fit_models, 1 - np.array(scores), cpu_seconds)


def select_fastest(results, target):
    successes = [result for result in results if result.errors.mean() <= target]
    return min(successes, key=lambda result: result.cpu_seconds, default=None)


def search_epoch_limits(evaluate, algorithms, target, fastest):
    """Return the fastest result that meets `target`, starting from the result `fastest`."""
    for algorithm in algorithms:
        for epochs in EPOCH_LIMITS:
            result = evaluate(algorithm, epochs)
            if fastest and result.cpu_seconds > 1.5 * fastest.cpu_seconds:
                break
            if result.errors.mean() <= target:
                fastest = select_fastest([result, fastest or result], target)
                break
    return fastest


def create_case(name, network_result, mlp_result):
    return Case(
        f"{name}; {network_result.label}, error {network_result.errors.mean():.3f}",
        network_result.fit_models,
        {},
        {f"{mlp_result.label}, error {mlp_result.errors.mean():.3f}:": mlp_result.fit_models},
        unit_count=SPLIT_COUNT,
        goal=GOAL,
    )


def generate_cases():
    for name in TABLES:
        table = Table(name)
        functions = TRAINING_FUNCTIONS[: 3 if table.feature_count > MAX_JACOBIAN_FEATURES else 5]
        evaluate_mlp = partial(table.evaluate_model, table.create_mlp)
        evaluate_network = partial(table.evaluate_model, table.create_network)
        for function in functions:  # loads the kernels
            evaluate_network(function, 1)
        mlp_results, network_results = (
            [*map(evaluate_mlp, SOLVERS)],
            [*map(evaluate_network, functions)],
        )
        errors = min((result.errors for result in mlp_results), key=np.mean)
        target = errors.mean() + errors.std(ddof=1) / np.sqrt(SPLIT_COUNT)
        title = f"{name} to {target:.3f}"
        mlp, network = select_fastest(mlp_results, target), select_fastest(network_results, target)
        closest = min(network_results, key=lambda result: result.errors.mean())
        closest = closest._replace(label=f"NOT REACHED: {closest.label}")
        yield create_case(f"{title}, default stops", network or closest, mlp)
        mlp = search_epoch_limits(evaluate_mlp, SOLVERS, target, mlp)
        network = search_epoch_limits(evaluate_network, functions, target, network)
        yield create_case(f"{title}, fewest epochs", network or closest, mlp)


if __name__ == "__main__":
    print_report(generate_cases())
