"""The class IDs of samples, for stratified partitions."""

import numpy as np

from nnclone.mscript.semantics.options import flatten_array, is_provided
from nnclone.mscript.semantics.values import (
    AnyArray,
    Value,
    describe_value,
    get_class,
    get_elements,
    get_shape,
    to_integer,
    validate_shape,
)

from .grouping import grp2idx, split_by_group

ROUNDING_TOLERANCE = 1e-9  # 0.29 * 100 is just below 29


def is_sample_count(samples: Value) -> bool:
    return get_shape(samples) == (1, 1) and get_class(samples) not in ("cell", "string", "char")


def get_class_ids(samples: Value) -> AnyArray:
    """Return the one-based class ID of each of `samples`, or 0 for a missing label.

    If `samples` is a sample count, all samples belong to class 1.
    """
    if is_sample_count(samples):
        sample_count = to_integer(samples, "The number of samples")
        if sample_count < 1:
            raise ValueError(f"The number of samples is {sample_count}; expected 1 or more.")
        return np.ones(validate_shape([sample_count]), np.intp)
    if 0 in get_shape(samples) or (min(get_shape(samples)) > 1 and get_class(samples) != "char"):
        raise ValueError(
            f"The labels are a {describe_value(samples)}; "
            "expected a vector with one label per sample, "
            "or the number of samples. vec2ind converts one-hot targets."
        )
    ids, names, _ = grp2idx(samples)
    empty_ids = [k for k, name in enumerate(get_elements(names), 1) if not is_provided(name)]
    ids = np.nan_to_num(flatten_array(ids)).astype(np.intp)
    return np.where(np.isin(ids, empty_ids), 0, ids)


def split_by_class(class_ids: AnyArray) -> list[AnyArray]:
    """Return the sample indices of each non-empty class in `class_ids`, in class order."""
    members = split_by_group(class_ids, int(class_ids.max(initial=0)))
    return [indices for indices in members if len(indices)]


def floor_fraction(fraction: float, sample_count: int) -> int:
    return int(fraction * sample_count + ROUNDING_TOLERANCE)
