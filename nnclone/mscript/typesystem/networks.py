"""The types of a network's properties, and of a network after a property assignment.

The type of a network has the field `OUTPUT_SIZE`, the row count of its outputs, if it has inputs or
is a Hopfield network. A weight or bias of known size has a field named by `format_weight_key`.
"""

from collections.abc import Sequence
from itertools import product

from .bounds import ANY_SIZE, MAX_SIZE, ONE, ZERO_OR_ONE, Bounds
from .types import (
    CELL,
    DOUBLE,
    MATRIX_SHAPE,
    NETWORK,
    REAL_SCALAR,
    TEXT,
    UNKNOWN,
    Type,
    create_count_type,
)

OUTPUT_SIZE = "output size"
UNCONFIGURED = "unconfigured"  # a field that marks a network which may have no sizes yet
AUTONOMOUS = "autonomous"  # a field that marks a network which may have no inputs

_MARKERS = (OUTPUT_SIZE, UNCONFIGURED, AUTONOMOUS)
# Assigning to these properties changes no size.
_SIZE_PRESERVING_PROPERTIES = frozenset(
    {"trainfcn", "trainparam", "dividefcn", "divideparam", "dividemode", "performfcn"}
    | {"performparam", "adaptfcn", "adaptparam", "plotfcns", "name", "iw", "lw", "b", "initfcn"}
)
# Nor does assigning to these properties of a layer, an input or a weight.
_SIZE_PRESERVING_DETAILS = frozenset(
    {"transferfcn", "initfcn", "learnfcn", "learnparam", "learn", "name", "lr", "mc"}
)
_TOPOLOGY_PROPERTIES = ("numinputs", "numlayers", "outputconnect")
_MATRIX_CELL = Type(CELL, MATRIX_SHAPE, content=Type(DOUBLE, MATRIX_SHAPE, is_real=True))
_PROPERTIES = {
    "iw": _MATRIX_CELL,
    "lw": _MATRIX_CELL,
    "b": Type(CELL, MATRIX_SHAPE, content=Type(DOUBLE, (ANY_SIZE, ZERO_OR_ONE), is_real=True)),
    **dict.fromkeys(("trainfcn", "performfcn"), TEXT),
    "numlayers": create_count_type(ANY_SIZE),
    "numinputs": create_count_type(ANY_SIZE),
    "numweightelements": create_count_type(ANY_SIZE),
}
_REAL_MATRIX = Type(DOUBLE, MATRIX_SHAPE, is_real=True)
_DETAILS = {
    **dict.fromkeys(
        product(["trainparam"], ["epochs", "goal", "lr", "mc", "mu", "max_fail", "min_grad"]),
        REAL_SCALAR,
    ),
    **dict.fromkeys(product(["inputs", "layers"], ["size"]), create_count_type(ANY_SIZE)),
    **dict.fromkeys([("layers", "distances"), ("layers", "positions")], _REAL_MATRIX),
    ("layers", "transferfcn"): TEXT,
}
_SERIES = Type(DOUBLE, (ONE, Bounds(1.0, MAX_SIZE)), is_real=True)
RECORD_FIELDS = {
    **dict.fromkeys(("epoch", "perf", "vperf", "tperf", "time", "gradient", "mu", "lr"), _SERIES),
    **dict.fromkeys(("best_epoch", "num_epochs"), create_count_type(ANY_SIZE)),
    **dict.fromkeys(("best_perf", "best_vperf", "best_tperf"), REAL_SCALAR),
    **dict.fromkeys(("trainMask", "valMask", "testMask"), _MATRIX_CELL),
    **dict.fromkeys(
        ("trainInd", "valInd", "testInd"), create_count_type(Bounds(1.0, MAX_SIZE), (ONE, ANY_SIZE))
    ),
}


def is_record_series(name: str | None, value: Type) -> bool:
    """Return whether `name` is a series of a training record, and `value` has its type."""
    is_row = value.shape_class == "row" and not value.may_be_empty
    is_series = is_row and value.classes == DOUBLE and value.is_real
    return is_series and RECORD_FIELDS.get(name or "") is _SERIES


def format_weight_key(name: str, row: float, column: float = 1) -> str:
    return f"{name}{{{row:g}, {column:g}}}"


def get_weight_fields(network: Type) -> dict[str, Type]:
    return {key: x for key, x in (network.fields or {}).items() if key not in _MARKERS}


def infer_property(name: str) -> Type:
    return _PROPERTIES.get(name.lower(), UNKNOWN)


def infer_detail(name: object, detail: object) -> Type | None:
    """Return the type of ``network.name.detail`` or ``network.name{i}.detail``, if it is known."""
    return _DETAILS.get((str(name).lower(), str(detail).lower()))


def infer_weight(network: Type, name: object, labels: Sequence[float | None]) -> Type | None:
    """Return the type of ``network.name{labels}``, if it is a weight or bias of known size."""
    known = [label for label in labels if label is not None]
    if network.classes != NETWORK or not isinstance(name, str) or not 0 < len(labels) < 3:
        return None
    if len(known) < len(labels):
        return None
    weight = get_weight_fields(network).get(format_weight_key(name.lower(), *known))
    return weight if weight and not weight.may_be_unset else None


def infer_property_assignment(network: Type, name: str, detail: str) -> Type:
    """Return the type of `network` after ``network.name...detail = value``.

    `name` is empty if the property is unknown.
    """
    name, detail = name.lower(), detail.lower()
    if name in _SIZE_PRESERVING_PROPERTIES or detail in _SIZE_PRESERVING_DETAILS:
        return network
    if not (network.fields and name) or name in _TOPOLOGY_PROPERTIES:
        return network._replace(fields=None)
    markers = {key: x for key, x in network.fields.items() if key in _MARKERS}
    if name != "biasconnect" and detail != "delays":
        markers = dict.fromkeys(markers, create_count_type(ANY_SIZE))
    return network._replace(fields=markers)
