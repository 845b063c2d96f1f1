"""Categorical arrays."""

from collections.abc import Sequence

import numpy as np

from nnclone.mscript.semantics.options import flatten_array, parse_axis, resolve_axis
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    EMPTY,
    AnyArray,
    Value,
    as_array,
    create_cell_array,
    create_string_array,
    describe_value,
    get_class,
    normalize_value,
    to_texts,
)

from ..text.strings import map_to_array, string
from .coded_arrays import EncodedArray


class Categorical(EncodedArray):
    """A categorical array, whose codes are one-based indices into `names`."""

    class_name = "categorical"

    def __init__(self, names: Sequence[str], codes: Value) -> None:
        super().__init__(codes)
        self.names = list(names)

    def as_numbers(self) -> AnyArray:
        return self.codes

    def get_labels(self) -> AnyArray:
        return create_string_array(["<undefined>", *self.names])[
            0, np.nan_to_num(self.codes).astype(int)
        ]

    def with_codes(self, codes: Value) -> Categorical:
        return Categorical(self.names, codes)

    def with_categories(self, names: Sequence[str]) -> Categorical:
        """Re-encode the labels with `names`. A label that is not in `names` becomes undefined."""
        numbers = _encode_labels(create_string_array(["", *self.names]), names)[0]
        return Categorical(names, numbers[np.nan_to_num(self.codes).astype(int)])

    def encode_values(self, values: Sequence[Value]) -> tuple[Categorical, list[Value]]:
        arrays = [categorical(x) for x in values]
        names = list(dict.fromkeys(name for x in (self, *arrays) for name in x.names))
        return Categorical(names, EMPTY), [
            normalize_value(x.with_categories(names).codes) for x in arrays
        ]

    def to_python(self) -> AnyArray:
        return self.get_labels()


def _encode_labels(labels: AnyArray, names: Sequence[str]) -> AnyArray:
    numbers = {name: k for k, name in enumerate(names, 1)}
    codes = [numbers.get(label.strip(), np.nan) for label in labels.flat]
    return np.array(codes, float).reshape(labels.shape)


@builtin
def categorical(x: Value, values: Value = None, names: Value = None) -> Value:
    if isinstance(x, Categorical) and values is None:
        return x
    labels = string(x)
    if values is not None:
        if get_class(values) == "char":
            raise ValueError(f"categorical does not support the option {values!r}.")
        category_values = _to_names(values)
    elif get_class(x) in ("char", "cell", "string"):
        category_values = sorted({label.strip() for label in labels.flat} - {""})
    elif isinstance(x, EncodedArray):
        category_values = _to_names(x.apply_to_codes("unique", 1, x, nargout=1))
    else:
        category_values = _to_names(np.unique(as_array(x)[as_array(x) == x])[None])
    return Categorical(
        category_values if names is None else to_texts(names),
        _encode_labels(labels, category_values),
    )


nominal = builtin(categorical)
iscategorical = builtin(lambda x: isinstance(x, Categorical))


def _require_categorical(x: Value) -> Categorical:
    if not isinstance(x, Categorical):
        raise TypeError(f"Expected a categorical array, not a {describe_value(x)}.")
    return x


categories = builtin(lambda x: create_cell_array(_require_categorical(x).names, (-1, 1)))
isundefined = builtin(lambda x: _require_categorical(x).get_missing_mask())


@builtin
def reordercats(x: Value, order: Value = None) -> Value:
    names = sorted(_require_categorical(x).names) if order is None else _to_names(order)
    if sorted(names) != sorted(_require_categorical(x).names):
        raise ValueError(f"The new order must list each category once: {', '.join(x.names)}.")
    return x.with_categories(names)


def _to_names(x: Value) -> list[str]:
    return flatten_array(string(x)).tolist()


setcats = builtin(lambda x, names: _require_categorical(x).with_categories(_to_names(names)))
addcats = builtin(
    lambda x, names: _require_categorical(x).with_categories(
        [*dict.fromkeys(x.names + _to_names(names))]
    )
)
iscategory = builtin(
    lambda x, names: map_to_array(names, _require_categorical(x).names.__contains__)
)


@builtin
def removecats(x: Value, names: Value = None) -> Value:
    x = _require_categorical(x)
    retained_names = {*x.get_labels().flat} if names is None else {*x.names} - {*_to_names(names)}
    return x.with_categories([name for name in x.names if name in retained_names])


@builtin
def renamecats(x: Value, old_categories: Value, new_categories: Value = None) -> Value:
    old_names, new_names = (
        (_require_categorical(x).names, _to_names(old_categories))
        if new_categories is None
        else (_to_names(old_categories), _to_names(new_categories))
    )
    if len(old_names) != len(new_names) or not {*old_names} <= {*_require_categorical(x).names}:
        raise ValueError(
            f"Expected one new name per old name, and old names among: {', '.join(x.names)}."
        )
    replacements = dict(zip(old_names, new_names, strict=True))
    names = [replacements.get(name, name) for name in x.names]
    return Categorical(names, x.codes).with_categories(list(dict.fromkeys(names)))


@builtin
def mergecats(x: Value, old_categories: Value, new_categories: Value = None) -> Value:
    name = _to_names(old_categories if new_categories is None else new_categories)[0]
    return renamecats(x, old_categories, create_cell_array([name] * len(_to_names(old_categories))))


@builtin
def countcats(x: Value) -> Value:
    codes, axis = resolve_axis(_require_categorical(x).codes)
    indices = np.nan_to_num(codes).astype(np.intp)
    counts = np.apply_along_axis(np.bincount, axis, indices, minlength=len(x.names) + 1)
    return np.delete(counts, 0, axis).astype(float)


@builtin
def onehotencode(x: Value, dim: Value) -> Value:
    codes, axis = resolve_axis(_require_categorical(x).codes, dim)
    if codes.shape[axis] != 1:
        raise ValueError(
            f"onehotencode needs length 1 along dimension {axis + 1} of a {describe_value(x)}."
        )
    return np.concatenate(
        [np.where(x.get_missing_mask(), np.nan, codes == k + 1) for k in range(len(x.names))], axis
    )


@builtin
def onehotdecode(scores: Value, classes: Value, dim: Value) -> Value:
    class_indices = as_array(scores).argmax(parse_axis(dim), keepdims=True)
    return Categorical(_to_names(classes), class_indices + 1.0)
