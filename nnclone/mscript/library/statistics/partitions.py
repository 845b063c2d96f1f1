"""Cross-validation partition objects."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from nnclone.data.random import functions, streams
from nnclone.mscript.semantics.options import (
    flatten_array,
    is_provided,
    match_keyword,
    to_column,
    to_integer_list,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    AnyArray,
    MatlabObject,
    Value,
    as_array,
    describe_value,
    get_class,
    get_elements,
    get_shape,
    is_text,
    is_true,
    normalize_value,
    to_integer,
    to_scalar,
    to_text,
    validate_shape,
)
from nnclone.mscript.semantics.warnings import warn

from .class_labels import floor_fraction, get_class_ids, is_sample_count, split_by_class

SCHEMES = {
    "KFold": "K-fold cross validation partition",
    "HoldOut": "Hold-out cross validation partition",
    "LeaveOut": "Leave-one-out cross validation partition",
    "Resubstitution": "Resubstitution (no partition of data)",
}


class Partition(MatlabObject):
    """A cvpartition.

    `fold_ids` holds the 1-based test fold of each sample: 0 for a training-only sample, and -1
    for an excluded one. `draw_fold_ids` is None for a custom partition.
    """

    class_name = "cvpartition"
    method_names = ("training", "test", "repartition")

    def __init__(
        self,
        scheme: str,
        fold_ids: AnyArray,
        draw_fold_ids: Callable[[], AnyArray] | None,
        flags: dict[str, bool],
    ) -> None:
        self.scheme, self.fold_ids, self.draw_fold_ids = scheme, fold_ids, draw_fold_ids
        self.flags, self.fold_count = flags, max(int(fold_ids.max()), 1)
        test_sizes = np.bincount(fold_ids[fold_ids > 0], minlength=2)[1:].astype(float)
        train_sizes = (
            test_sizes if scheme == "Resubstitution" else (fold_ids >= 0).sum() - test_sizes
        )
        self.properties: dict[str, Value] = {
            "Type": scheme.lower(),
            "NumObservations": float(len(fold_ids)),
            "NumTestSets": float(self.fold_count),
            "TrainSize": normalize_value(train_sizes),
            "TestSize": normalize_value(test_sizes),
            "IsCustom": draw_fold_ids is None,
            **flags,
        }

    def get_test_mask(self, folds: Value) -> AnyArray:
        """Return a mask column for each fold in `folds`, which is a vector or ``'all'``."""
        if is_text(folds) and match_keyword("The fold", folds, ["all"]):
            numbers: Sequence[int] = range(1, self.fold_count + 1)
        else:
            numbers = to_integer_list(folds, "The fold")
        for number in numbers:
            if not 1 <= number <= self.fold_count:
                raise IndexError(f"There is no fold {number} of {self.fold_count}.")
        validate_shape([len(self.fold_ids), len(numbers)])
        return to_column(self.fold_ids) == np.array(numbers)

    def get_training_mask(self, folds: Value) -> AnyArray:
        is_test = self.get_test_mask(folds)
        return (
            is_test if self.scheme == "Resubstitution" else to_column(self.fold_ids >= 0) & ~is_test
        )

    def get_field_names(self) -> list[str]:
        return list(self.properties)

    def get_field(self, name: str) -> Value:
        name = "NumObservations" if name == "N" else name  # its name in older MATLAB releases
        return self.properties[name] if name in self.properties else super().get_field(name)

    def describe(self) -> str:
        lines = [SCHEMES[self.scheme]]
        for name in ("NumObservations", "NumTestSets", "TrainSize", "TestSize"):
            sizes = to_integer_list(self.properties[name])
            text = " ".join(map(str, sizes[:10])) + (" ..." if len(sizes) > 10 else "")
            lines.append(f"{name:>18}: {text}")
        return "\n".join(lines)


def _shuffle_within_classes(class_ids: AnyArray) -> AnyArray:
    """Return the indices of the nonzero `class_ids`, sorted by class and shuffled within each."""
    order = np.lexsort([streams.draw_uniform(len(class_ids)), class_ids])
    return order[class_ids[order] > 0]


def _draw_folds(class_ids: AnyArray, fold_count: int) -> AnyArray:
    order, fold_ids = _shuffle_within_classes(class_ids), np.full(len(class_ids), -1)
    fold_ids[order] = np.arange(1, len(order) + 1) % fold_count + 1
    return fold_ids


def _draw_group_folds(group_ids: AnyArray, fold_count: int) -> AnyArray:
    """Assign each group in `group_ids`, largest first, to the smallest of `fold_count` folds."""
    groups = split_by_class(group_ids)
    groups = sorted((groups[k] for k in functions.randperm(len(groups))), key=len, reverse=True)
    fold_ids, fold_sizes = np.full(len(group_ids), -1), np.zeros(fold_count)
    for members in groups:
        fold = fold_sizes.argmin()
        fold_ids[members] = fold + 1
        fold_sizes[fold] += len(members)
    return fold_ids


def _draw_holdout(class_ids: AnyArray, test_count: int) -> AnyArray:
    """Sample `test_count` items systematically; each class's proportion is rounded up or down."""
    order, fold_ids = _shuffle_within_classes(class_ids), np.where(class_ids > 0, 0, -1)
    if class_ids.max() == 1:
        fold_ids[order[-test_count:]] = 1
        return fold_ids
    offset = functions.rand()  # with a fixed one, rounding would always favor the same classes
    fold_ids[order[((np.arange(test_count) + offset) * len(order) / test_count).astype(int)]] = 1
    return fold_ids


def _parse_test_count(parameter: Value, sample_count: int) -> int:
    value = to_scalar(parameter, "HoldOut") if is_provided(parameter) else 0.1
    test_count = floor_fraction(value, sample_count) if 0 < value < 1 else value
    if not 0 < test_count < sample_count or test_count % 1:
        raise ValueError(
            f"HoldOut is {value:g}, which gives {test_count:g} test samples of {sample_count}; "
            f"expected a fraction or an integer that gives 1 to {sample_count - 1}."
        )
    return int(test_count)


def _parse_fold_count(parameter: Value, max_count: int) -> int:
    fold_count = to_integer(parameter, "The number of folds") if is_provided(parameter) else 10
    if min(fold_count, max_count) < 2:
        raise ValueError(
            f"Cannot make {fold_count} folds of {max_count} samples or groups; "
            "expected at least 2 of each."
        )
    if fold_count > max_count:
        warn(
            f"KFold is {fold_count}, but there are only {max_count} samples or groups, "
            f"so the partition has {max_count} folds.",
            "stats:cvpartition:KfoldGTN",
        )
    return min(fold_count, max_count)


def _get_group_ids(variables: Value, sample_count: int) -> AnyArray:
    """Return a one-based ID for each combination of values in `variables`, or 0 if incomplete."""
    if get_class(variables) == "cell" and not all(map(is_text, get_elements(variables))):
        columns = get_elements(variables)
    elif get_class(variables) in ("double", "logical") and min(get_shape(variables)) > 1:
        columns = list(map(to_column, as_array(variables).T))
    else:
        columns = [variables]
    id_columns = [get_class_ids(x) for x in columns]
    if wrong_lengths := {len(ids) for ids in id_columns} - {sample_count}:
        raise ValueError(
            f"GroupingVariables has {wrong_lengths.pop()} values; expected {sample_count}."
        )
    ids = np.column_stack(id_columns)
    return np.where(ids.all(axis=1), np.unique(ids, axis=0, return_inverse=True)[1].ravel() + 1, 0)


def _create_custom_partition(test_sets: Value) -> Partition:
    sets, flags = as_array(test_sets), {"IsGrouped": False, "IsStratified": False}
    if sets.dtype == bool and 1 in sets.shape and 0 < sets.sum() < sets.size:
        return Partition("HoldOut", flatten_array(sets).astype(np.intp), None, flags)
    fold_ids = np.zeros(0, np.intp)
    if sets.dtype == bool and (sets.sum(axis=1) == 1).all() and sets.any(axis=0).all():
        fold_ids = sets.argmax(axis=1) + 1
    elif sets.dtype != bool and 1 in sets.shape:
        fold_ids = np.array(to_integer_list(sets, "A fold number"))
    numbers = np.unique(fold_ids)
    if len(numbers) < 2 or numbers[0] != 1 or numbers[-1] != len(numbers):
        raise ValueError(
            f"CustomPartition got a {describe_value(test_sets)}; "
            "expected fold numbers 1 to K, a logical "
            "vector of test samples, or a logical matrix that puts each sample in one test set."
        )
    scheme = "LeaveOut" if len(numbers) == len(fold_ids) else "KFold"
    return Partition(scheme, fold_ids, None, flags)


def _parse_partition_options(arguments: Sequence[Value]) -> tuple[str, dict[str, Value]]:
    """Return the scheme and the options in `arguments`. A scheme's value is optional."""
    options: dict[str, Value] = {}
    remaining_arguments = list(arguments)
    while remaining_arguments:
        name = match_keyword(
            "cvpartition", remaining_arguments.pop(0), [*SCHEMES, "Stratify", "GroupingVariables"]
        )
        has_value = bool(remaining_arguments) and not (
            name in SCHEMES and is_text(remaining_arguments[0])
        )
        if not has_value and name not in SCHEMES:
            raise ValueError(f"cvpartition got the option {name!r} without a value.")
        options[name] = remaining_arguments.pop(0) if has_value else None
    schemes = [name for name in options if name in SCHEMES]
    if len(schemes) != 1:
        raise ValueError(f"cvpartition got {schemes}; expected one of {', '.join(SCHEMES)}.")
    (scheme,) = schemes
    if scheme in ("LeaveOut", "Resubstitution") and (
        len(options) > 1 or is_provided(options[scheme])
    ):
        raise ValueError(f"cvpartition's {scheme} takes no value and no other option.")
    return scheme, options


@builtin
def cvpartition(samples: Value, *arguments: Value) -> Value:
    if is_text(samples) and len(arguments) == 1 and to_text(samples).lower() == "custompartition":
        return _create_custom_partition(arguments[0])
    scheme, options = _parse_partition_options(arguments)
    class_ids, is_grouped = get_class_ids(samples), "GroupingVariables" in options
    is_stratified = scheme in ("KFold", "HoldOut") and not is_sample_count(samples)
    is_stratified &= is_true(options.get("Stratify", True))
    class_ids = class_ids if is_stratified else np.sign(class_ids)
    sample_count = int(np.count_nonzero(class_ids))
    draw_fold_ids: Callable[[], AnyArray]
    if is_grouped:
        if scheme != "KFold" or not is_sample_count(samples):
            raise ValueError("GroupingVariables needs the form cvpartition(n, 'KFold', k, ...).")
        group_ids = _get_group_ids(options["GroupingVariables"], sample_count)
        fold_count = _parse_fold_count(options[scheme], len(split_by_class(group_ids)))
        draw_fold_ids = partial(_draw_group_folds, group_ids, fold_count)
    elif scheme == "Resubstitution":
        draw_fold_ids = np.where(class_ids > 0, 1, -1).copy
    elif scheme == "HoldOut":
        test_count = _parse_test_count(options[scheme], sample_count)
        draw_fold_ids = partial(_draw_holdout, class_ids, test_count)
    else:
        parameter = float(sample_count) if scheme == "LeaveOut" else options[scheme]
        draw_fold_ids = partial(_draw_folds, class_ids, _parse_fold_count(parameter, sample_count))
    flags = {"IsGrouped": is_grouped, "IsStratified": is_stratified}
    return Partition(scheme, draw_fold_ids(), draw_fold_ids, flags)


def _require_partition(x: Value) -> Partition:
    if not isinstance(x, Partition):
        raise TypeError(f"Expected a cvpartition, not a {describe_value(x)}.")
    return x


@builtin
def repartition(partition: Value) -> Value:
    source_partition = _require_partition(partition)
    if source_partition.draw_fold_ids is None:
        raise ValueError("repartition got a custom partition, whose test sets are fixed.")
    return Partition(
        source_partition.scheme,
        source_partition.draw_fold_ids(),
        source_partition.draw_fold_ids,
        source_partition.flags,
    )


training = builtin(lambda c, folds=1.0: _require_partition(c).get_training_mask(folds))
test = builtin(lambda c, folds=1.0: _require_partition(c).get_test_mask(folds))
