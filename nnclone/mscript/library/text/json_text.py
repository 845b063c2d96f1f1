"""JSON encoding and decoding."""

import json
import math
from functools import partial
from typing import Any

import numpy as np

from nnclone.io.tables import deduplicate_names
from nnclone.mscript.semantics.options import parse_named_options
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    EMPTY,
    AnyArray,
    MatlabObject,
    Value,
    as_array,
    create_cell_array,
    describe_value,
    get_class,
    get_elements,
    is_cell,
    is_text,
    is_true,
    normalize_value,
    to_text,
    to_texts,
)

from ..containers.coded_arrays import EncodedArray
from ..containers.maps import Map
from ..containers.table import Table, select_row_value
from ..io.import_options import make_valid_name


def _convert_number(number: Any, convert_nonfinite: bool) -> Any:
    if number.dtype.kind != "f":
        return number.item()
    number = float(str(number))  # the shortest decimal of a single
    if not math.isfinite(number):
        return None if convert_nonfinite else number
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def _convert_to_json(x: Value, convert_nonfinite: bool) -> Any:
    """Return `x` as the objects that `json.dumps` takes."""
    convert = partial(_convert_to_json, convert_nonfinite=convert_nonfinite)

    def convert_array(array: AnyArray) -> list[Any]:
        return list(
            map(convert_array, array) if array.ndim > 1 else map(convert, get_elements(array))
        )

    if is_text(x):
        return to_text(x)
    if type(x) is dict:
        return {name: convert(item) for name, item in x.items()}
    if isinstance(x, EncodedArray):
        return convert(x.get_labels())
    if isinstance(x, Map):
        return {convert(key): convert(x.items[key]) for key in sorted(x.items)}
    if isinstance(x, Table):
        return [convert(_extract_record(x, row + 1.0)) for row in range(x.shape[0])]
    if isinstance(x, MatlabObject) or np.iscomplexobj(x):
        description = "complex numbers" if np.iscomplexobj(x) else f"a {describe_value(x)}"
        raise TypeError(f"jsonencode cannot encode {description}.")
    if get_class(x) == "char":
        return to_texts(x)
    array = as_array(x)
    if is_cell(x) or (array.size != 1 and array.size in (0, *array.shape)):
        return list(map(convert, get_elements(x)))
    if array.size > 1:
        return convert_array(array)
    return _convert_number(array.flat[0], convert_nonfinite)


def _extract_record(table: Table, row: float) -> dict[str, Value]:
    return {name: select_row_value(x, row) for name, x in table.variables.items()}


@builtin
def jsonencode(x: Value, *pairs: Value) -> Value:
    options = parse_named_options(
        "jsonencode", pairs, {"PrettyPrint": False, "ConvertInfAndNaN": True}
    )
    is_pretty, convert_nonfinite = map(is_true, options.values())
    layout: dict[str, Any] = {"indent": 2} if is_pretty else {"separators": (",", ":")}
    return json.dumps(_convert_to_json(x, convert_nonfinite), ensure_ascii=False, **layout)


def _convert_from_json(x: Any) -> Value:
    if isinstance(x, dict):
        names = deduplicate_names(list(map(make_valid_name, x)))
        return dict(zip(names, map(_convert_from_json, x.values()), strict=True))
    if not isinstance(x, list) or not x:
        return EMPTY if x in (None, []) else x
    if all(item is None or type(item) is float for item in x):
        return normalize_value(np.array(x, float)[:, None])
    items = list(map(_convert_from_json, x))
    arrays = list(map(as_array, items))
    is_uniform = len({(array.dtype, array.shape) for array in arrays}) == 1
    if is_uniform and arrays[0].size and get_class(items[0]) in ("double", "logical", "struct"):
        return normalize_value(np.stack(arrays))
    return create_cell_array(items, (-1, 1))


@builtin
def jsondecode(text: Value) -> Value:
    try:
        return _convert_from_json(json.loads(to_text(text, "The JSON"), parse_int=float))
    except json.JSONDecodeError as error:
        raise ValueError(f"Invalid JSON: {error}.") from None
