"""Cross-validation indices and masks."""

import numpy as np

from nnclone.data.random import functions
from nnclone.mscript.semantics.options import (
    flatten_array,
    is_provided,
    match_keyword,
    parse_named_options,
    split_at_text,
    to_column,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    AnyArray,
    Value,
    as_array,
    get_class,
    to_doubles,
    to_integer,
    to_scalar,
    validate_shape,
)

from ..arrays.sets import ismember
from ..text.strings import cellstr
from .class_labels import floor_fraction, get_class_ids, is_sample_count, split_by_class


def _assign_class_folds(class_ids: AnyArray, fold_count: int) -> AnyArray:
    """Assign each of `class_ids` to one of `fold_count` folds, with crossvalind's random draws."""
    if fold_count < 1:
        raise ValueError(f"The number of folds is {fold_count}; expected 1 or more.")
    validate_shape([fold_count])
    fold_ids = np.zeros(len(class_ids))
    for members in split_by_class(class_ids):
        fold_order, member_order = functions.randperm(fold_count), functions.randperm(len(members))
        ranks = (fold_count * np.arange(1, len(members) + 1) - 1) // len(members)
        fold_ids[members[member_order]] = fold_order[ranks] + 1
    return fold_ids


def _select_fractions(
    class_ids: AnyArray, test_fraction: float, train_fraction: float | None = None
) -> tuple[AnyArray, AnyArray]:
    """Return training and test masks with minimal overlap, for the fractions of each class.

    If `train_fraction` is None, it is the complement of `test_fraction`.
    """
    is_train, is_test = np.zeros((2, len(class_ids)), bool)
    for members in split_by_class(class_ids):
        shuffled_members = members[functions.randperm(len(members))]
        test_count = floor_fraction(test_fraction, len(members))
        train_start = test_count
        if train_fraction is not None:
            train_start = floor_fraction(1 - train_fraction, len(members))
        is_test[shuffled_members[:test_count]] = is_train[shuffled_members[train_start:]] = True
    return is_train, is_test


def _select_leave_out(
    class_ids: AnyArray, test_count: int, min_count: int
) -> tuple[AnyArray, AnyArray]:
    """Return training and test masks, reserving `min_count` training samples per class."""
    candidate_indices = np.flatnonzero(class_ids)
    if not 0 < test_count < len(candidate_indices):
        raise ValueError(
            f"Cannot leave out {test_count} of {len(candidate_indices)} samples; "
            f"expected 1 to {len(candidate_indices) - 1}."
        )
    order = candidate_indices[functions.randperm(len(candidate_indices))]
    is_reserved = np.zeros(len(order), bool)
    for ranks in split_by_class(class_ids[order]):
        is_reserved[ranks[::-1][:min_count]] = True
    is_test = np.zeros(len(class_ids), bool)
    is_test[order[is_reserved.argsort(kind="stable")][:test_count]] = True
    return (class_ids > 0) & ~is_test, is_test


def _fill_training_set(class_ids: AnyArray, is_train: AnyArray, min_count: int) -> None:
    """Add samples to `is_train` until each class has `min_count`, or all of its samples."""
    for members in split_by_class(class_ids):
        shortfall = min_count - is_train[members].sum()
        if shortfall > 0:
            candidate_indices = members[~is_train[members]]
            is_train[candidate_indices[functions.randperm(len(candidate_indices))][:shortfall]] = (
                True
            )


def _parse_fractions(method: str, parameter: Value) -> list[float]:
    if method == "HoldOut":
        fraction = to_scalar(parameter, "The holdout fraction") if is_provided(parameter) else 0.5
        if not 0 < fraction < 1:
            raise ValueError(f"The holdout fraction is {fraction:g}; expected between 0 and 1.")
        return [fraction]
    fractions = (
        flatten_array(to_doubles(parameter)).tolist() if is_provided(parameter) else [1.0, 1.0]
    )
    if len(fractions) > 2 or not all(0 <= fraction <= 1 for fraction in fractions):
        raise ValueError(f"Resubstitution got {fractions}; expected [P Q], each from 0 to 1.")
    return fractions


@builtin
def crossvalind(method: Value, samples: Value, *arguments: Value) -> Value:
    method = match_keyword(
        "crossvalind", method, ["Kfold", "HoldOut", "LeaveMOut", "Resubstitution"]
    )
    parameters, pairs = split_at_text(arguments)
    if len(parameters) > 1:
        raise TypeError(f"crossvalind got {len(parameters)} parameters for {method}; expected one.")
    parameter, class_ids = parameters[0] if parameters else None, get_class_ids(samples)
    defaults = {"Classes": None} if method == "Kfold" else {"Classes": None, "Min": None}
    options = parse_named_options("crossvalind", pairs, defaults)
    if options["Classes"] is not None:
        if is_sample_count(samples):
            raise ValueError("crossvalind's 'Classes' needs a vector of labels, not a count.")
        labels, classes = (
            cellstr(x) if get_class(x) == "char" else x for x in (samples, options["Classes"])
        )
        class_ids = np.where(flatten_array(as_array(ismember(labels, classes)[0])), class_ids, 0)
    if not class_ids.any():
        raise ValueError("crossvalind has no samples: every label is missing or not in 'Classes'.")
    if method == "Kfold":
        fold_count = to_integer(parameter, "The number of folds") if is_provided(parameter) else 5
        return to_column(_assign_class_folds(class_ids, fold_count))
    min_count = 1 if options["Min"] is None else to_integer(options["Min"], "Min")
    if min_count < 0:
        raise ValueError(f"Min is {min_count}; expected 0 or more.")
    if method == "LeaveMOut":
        test_count = (
            to_integer(parameter, "The number of test samples") if is_provided(parameter) else 1
        )
        is_train, is_test = _select_leave_out(class_ids, test_count, min_count)
    else:
        is_train, is_test = _select_fractions(class_ids, *_parse_fractions(method, parameter))
    if options["Min"] is not None:  # this can train on test samples, so it is never a default
        _fill_training_set(class_ids, is_train, min_count)
    return to_column(is_train), to_column(is_test)
