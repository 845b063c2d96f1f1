"""Type rules for the objects of ``cvpartition``, whose `content` is the type of their masks."""

from collections.abc import Sequence

from .bounds import MAX_SIZE, ONE, Bounds
from .types import LOGICAL_ARRAY, UNKNOWN, Type, create_count_type

MASK_METHODS = ("training", "test")
_PARTITION = frozenset({"object"})


def create_partition_type(sample_count: Bounds) -> Type:
    return Type(_PARTITION, content=LOGICAL_ARRAY.with_shape((sample_count, ONE)))


def is_partition(x: Type) -> bool:
    return x.classes == _PARTITION and x.content is not None


def infer_mask(partition: Type, folds: Sequence[Type]) -> Type:
    """Return the type of ``training(partition, *folds)`` or ``test(partition, *folds)``."""
    is_single = is_partition(partition) and all(x.is_real_scalar for x in folds)
    return partition.content if is_single and partition.content else UNKNOWN


def infer_partition_field(partition: Type, name: str | None) -> Type:
    """Return the type of ``partition.name``."""
    mask = infer_mask(partition, [])
    if name == "NumTestSets":
        return create_count_type(Bounds(1.0, MAX_SIZE))
    if name == "NumObservations":
        return create_count_type(mask.element_count)
    return mask if name in MASK_METHODS else UNKNOWN
