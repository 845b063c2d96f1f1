"""Conversion between a script's objects and their tagged structs in .mat files."""

from collections.abc import Callable
from typing import Any

from nnclone.io.mat import CLASS_FIELD
from nnclone.mscript.boxed.calls import get_captures
from nnclone.mscript.semantics.values import (
    Handle,
    Value,
    create_cell_array,
    create_object_array,
    get_elements,
    to_text,
    to_texts,
)
from nnclone.storage.objects import TABLE_PROPERTIES

from ..containers.categorical import Categorical
from ..containers.maps import Map
from ..containers.table import Table
from ..time.datetime_types import TimeArray
from .saved_handles import LoadedHandle


def tag_object(x: Value, convert_contents: Callable[[Value], Any]) -> Any:
    """Return the tagged struct of `x`, or `x` itself if its class has no tagged form."""
    if isinstance(x, Table):
        properties = x.get_field("Properties")
        fields = {
            "names": create_cell_array(x.names),
            "rows": create_cell_array(x.row_names),
            "values": create_cell_array(x.variables.values()),
            "properties": {name: properties[name] for name in TABLE_PROPERTIES},
        }
    elif isinstance(x, Categorical):
        fields = {"names": create_cell_array(x.names), "values": x.codes}
    elif isinstance(x, TimeArray):
        fields = {"format": x.pattern, "values": x.codes}
    elif isinstance(x, Map):
        keys, values = create_cell_array(x.items), create_cell_array(x.items.values())
        fields = {"keyType": x.key_type, "keys": keys, "values": values}
    elif isinstance(x, Handle):
        variables = x.variables if isinstance(x, LoadedHandle) else get_captures(x)
        fields = {"text": x.text, "values": variables}
    else:
        return x
    return {CLASS_FIELD: x.class_name, **convert_contents(fields)}


def restore_object(fields: dict[str, Any]) -> Value:
    """Return the object for the tagged struct `fields`, whose contents are script values."""
    class_name, values = fields[CLASS_FIELD], fields["values"]
    if class_name == "table":
        variables = zip(to_texts(fields["names"]), get_elements(values), strict=True)
        table = Table(dict(variables), to_texts(fields["rows"]) if fields["rows"].size else [])
        properties = table.get_field("Properties") | fields.get("properties", {})
        return table.with_field("Properties", properties)
    if class_name == "categorical":
        return Categorical(to_texts(fields["names"]), values)
    if class_name == "containers.Map":
        container = Map("KeyType", fields["keyType"])
        keys = map(container.convert_key, get_elements(fields["keys"]))
        container.items = dict(zip(keys, get_elements(values), strict=True))
        return container
    if class_name == "function_handle":
        return LoadedHandle(to_text(fields["text"]), values)
    if class_name == "object array":
        return create_object_array(get_elements(values), values.shape)
    return TimeArray(class_name, values, fields["format"])
