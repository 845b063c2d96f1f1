"""Objects as tagged structs: plain structs whose field `CLASS_FIELD` names their class.

nnclone saves objects in this form, and converts MATLAB's objects to it for scripts.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..data.sequences import create_cell
from ..io.mat import CLASS_FIELD

TABLE_PROPERTIES = ("Description", "UserData", "VariableDescriptions", "VariableUnits")
Fields = dict[str, Any]


def tag_strings(x: np.ndarray) -> Fields:
    texts = (text if isinstance(text, str) else "" for text in x.flat)
    return {CLASS_FIELD: "string", "values": create_cell(texts, x.shape)}


def untag_strings(fields: Fields) -> np.ndarray:
    return fields["values"].astype(np.dtypes.StringDType())


def _get_variable_names(fields: Fields, default: Any) -> Any:
    """Return the original variable names in `fields` if MATLAB stored any, otherwise `default`."""
    for field in ("VariableNames2048", "VariableNamesOriginal", "varNames2048", "varNamesOrig"):
        if fields.get(f"use{field[0].upper()}{field[1:]}"):
            return fields[field]
    return default


def _convert_table(properties: Fields) -> Fields:
    metadata = properties.get("props", {})
    return {
        CLASS_FIELD: "table",
        "names": _get_variable_names(metadata, properties["varnames"]),
        "rows": properties["rownames"],
        "values": properties["data"],
        "properties": {name: metadata[name] for name in TABLE_PROPERTIES if name in metadata},
    }


def _convert_timetable(properties: Fields) -> Fields:
    """Convert a timetable's `properties` to a table, because scripts have no timetable class."""
    fields = properties["any"]
    names = _get_variable_names(fields, fields["varNames"])
    return {CLASS_FIELD: "table", "names": names, "rows": create_cell([]), "values": fields["data"]}


def _convert_categorical(properties: Fields) -> Fields:
    codes = np.atleast_2d(properties["codes"])
    values = np.where(codes == 0, np.nan, codes.astype(float))
    return {CLASS_FIELD: "categorical", "names": properties["categoryNames"], "values": values}


def _convert_datetime(properties: Fields) -> Fields:
    milliseconds = np.atleast_2d(properties.get("data", np.empty((0, 0)))).real
    if time_zone := _get_text(properties, "tz"):  # stored in UTC; scripts have local time only
        import pandas as pd  # installed with mat-io

        utc = pd.to_datetime(milliseconds.ravel(), unit="ms", utc=True)
        offsets = utc.tz_convert(time_zone).tz_localize(None) - utc.tz_localize(None)
        seconds = offsets.total_seconds().to_numpy().reshape(milliseconds.shape)
        milliseconds = milliseconds + 1000 * seconds
    return {CLASS_FIELD: "datetime", "format": _get_text(properties, "fmt"), "values": milliseconds}


def _convert_duration(properties: Fields) -> Fields:
    pattern = _get_text(properties, "fmt")
    is_supported = len(pattern) == 1 or pattern in ("hh:mm", "mm:ss")
    values = properties.get("millis", 0.0)
    return {CLASS_FIELD: "duration", "format": pattern if is_supported else "", "values": values}


def _convert_map(properties: Fields) -> Fields:
    fields = properties["serialization"]
    return {CLASS_FIELD: "containers.Map"} | {
        name: fields[name] for name in ("keyType", "keys", "values")
    }


def _get_text(properties: Fields, name: str) -> str:
    return text if isinstance(text := properties.get(name), str) else ""


CONVERTERS: dict[str, Callable[[Fields], Fields]] = {
    "table": _convert_table,
    "timetable": _convert_timetable,
    "categorical": _convert_categorical,
    "datetime": _convert_datetime,
    "duration": _convert_duration,
    "containers.Map": _convert_map,
}
