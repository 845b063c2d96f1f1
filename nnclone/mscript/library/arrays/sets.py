"""Set operations."""

from collections.abc import Sequence

import numpy as np

from nnclone.mscript.semantics.concatenation import concatenate
from nnclone.mscript.semantics.options import is_row, split_flags, to_column, to_one_based
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    DTYPES,
    INTEGERS,
    AnyArray,
    Value,
    as_array,
    create_cell_array,
    describe_value,
    get_class,
    to_doubles,
    to_text,
    to_texts,
)

from ..containers.categorical import Categorical
from .sorting import argsort_rows, compute_sort_key

SET_FLAGS = ("rows", "sorted", "stable")


def _to_member_rows(x: AnyArray, flags: set[str]) -> AnyArray:
    """Reshape `x` to one set member per row."""
    return x if "rows" in flags else to_column(x)


def _rank_rows(members: AnyArray) -> AnyArray:
    """Return each row's index among the sorted distinct rows of `members`. NaNs are distinct."""
    keys = compute_sort_key(members)
    order = argsort_rows([(key, False) for key in keys.T], len(keys))
    ranks = np.zeros(len(keys), np.intp)
    ranks[order[1:]] = (keys[order[1:]] != keys[order[:-1]]).any(axis=1).cumsum()
    return ranks


def _find_first_indices(ranks: AnyArray, flags: set[str], mask: Value = True) -> AnyArray:
    """Return the index of the first occurrence of each distinct rank that `mask` selects."""
    candidate_indices = np.flatnonzero(np.broadcast_to(mask, ranks.shape))
    candidate_indices = candidate_indices[::-1] if "last" in flags else candidate_indices
    first_indices = candidate_indices[np.unique(ranks[candidate_indices], return_index=True)[1]]
    return np.sort(first_indices) if "stable" in flags else first_indices


def _to_index_column(indices: AnyArray) -> AnyArray:
    return to_column(to_one_based(indices))


@builtin
def unique(x: Value, *options: Value) -> Value:
    _, flags = split_flags("unique", options, (*SET_FLAGS, "first", "last"))
    array = as_array(x)
    members = _to_member_rows(array, flags)
    ranks = _rank_rows(members)
    first_indices = _find_first_indices(ranks, flags)
    unique_members = (
        members[first_indices].T
        if is_row(array) and "rows" not in flags
        else members[first_indices]
    )
    inverse_indices = np.argsort(ranks[first_indices])[ranks]
    return (
        unique_members if array.shape != (0, 0) else array,
        _to_index_column(first_indices),
        _to_index_column(inverse_indices),
    )


class _SetPair:
    """Two sets, with their members ranked together."""

    def __init__(self, function: str, a: Value, b: Value, options: Sequence[Value]) -> None:
        _, self.flags = split_flags(function, options, SET_FLAGS)
        if any(get_class(x) in ("cell", "string", "categorical") for x in (a, b)):
            a, b = (_to_text_array(x) for x in (a, b))
        a, b = as_array(a), as_array(b)
        self.shape, self.is_row = a.shape, [is_row(x) or x.shape == (0, 0) for x in (a, b)]
        a, b = _to_member_rows(a, self.flags), _to_member_rows(b, self.flags)
        if a.size and b.size and a.shape[1] != b.shape[1]:
            raise ValueError(
                f"{function} got rows of a {describe_value(a)} and of a {describe_value(b)}."
            )
        self.members = as_array(concatenate([a, b], 0))
        self.ranks = _rank_rows(self.members)
        self.is_in_a = np.arange(len(self.ranks)) < len(a)
        self.a_ranks, self.b_ranks = self.ranks[: len(a)], self.ranks[len(a) :]
        self.is_shared = np.isin(self.ranks, np.intersect1d(self.a_ranks, self.b_ranks))

    def select_members(self, mask: Value, as_row: bool) -> tuple[AnyArray, AnyArray, AnyArray]:
        """Return the distinct members that `mask` selects, and their indices in each set."""
        indices, a_count = _find_first_indices(self.ranks, self.flags, mask), len(self.a_ranks)
        members = (
            self.members[indices].T
            if as_row and "rows" not in self.flags
            else self.members[indices]
        )
        return (
            members,
            _to_index_column(indices[indices < a_count]),
            _to_index_column(indices[indices >= a_count] - a_count),
        )

    def find_indices_in_b(self, ranks: AnyArray) -> AnyArray:
        """Return the first one-based index of each of `ranks` in the second set, or 0."""
        indices = np.zeros(len(self.ranks))
        unique_ranks, first_indices = np.unique(self.b_ranks, return_index=True)
        indices[unique_ranks] = to_one_based(first_indices)
        return indices[ranks]


def _to_text_array(x: Value) -> Value:
    if isinstance(x, Categorical):
        return x.get_labels()
    return create_cell_array(to_texts(x), (-1, 1)) if get_class(x) == "char" else x


def _is_single_row_query(a: Value, b: Value) -> bool:
    both_double = all(type(x) is np.ndarray and x.dtype == float for x in (a, b))
    return both_double and a.ndim == 2 and b.shape == (1, a.shape[1])


@builtin
def ismember(a: Value, b: Value, *options: Value) -> Value:
    # This query is common in loops, so it bypasses sorting.
    if _is_single_row_query(a, b) and list(map(to_text, options)) == ["rows"]:
        is_member = (a == b).all(axis=1, keepdims=True)
        return is_member, is_member.astype(float)
    classes = {get_class(a), get_class(b)}
    if len(classes) > 1 and classes & set(INTEGERS) and classes <= DTYPES.keys():
        a, b = to_doubles(a), to_doubles(b)  # concatenation would round to the integer class
    pair = _SetPair("ismember", a, b, options)
    shape = (-1, 1) if "rows" in pair.flags else pair.shape
    indices = pair.find_indices_in_b(pair.a_ranks).reshape(shape, order="F")
    return indices > 0, indices


@builtin
def union(a: Value, b: Value, *options: Value) -> Value:
    pair = _SetPair("union", a, b, options)
    return pair.select_members(True, all(pair.is_row))


@builtin
def intersect(a: Value, b: Value, *options: Value) -> Value:
    pair = _SetPair("intersect", a, b, options)
    members, a_indices, _ = pair.select_members(pair.is_shared, all(pair.is_row))
    return members, a_indices, pair.find_indices_in_b(pair.a_ranks[a_indices.astype(np.intp) - 1])


@builtin
def setdiff(a: Value, b: Value, *options: Value) -> Value:
    pair = _SetPair("setdiff", a, b, options)
    return pair.select_members(pair.is_in_a & ~pair.is_shared, pair.is_row[0])[:2]


@builtin
def setxor(a: Value, b: Value, *options: Value) -> Value:
    pair = _SetPair("setxor", a, b, options)
    return pair.select_members(~pair.is_shared, all(pair.is_row))
