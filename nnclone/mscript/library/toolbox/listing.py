"""The property listings that MATLAB displays for a network and its components."""

from collections.abc import Mapping, Sequence
from textwrap import wrap
from typing import Any

import numpy as np

from nnclone.mscript.semantics.session import get_session
from nnclone.network.model.network import Network

NAME_WIDTH, VALUE_WIDTH = 18, 50
MAX_LISTED_ELEMENTS = 12  # a larger matrix is shown by its size
_PROCESSING = "processFcns processParams processSettings processedRange processedSize range size"
COMPONENT_PROPERTIES = {
    "Input": f"name feedbackOutput {_PROCESSING}",
    "Output": f"name feedbackInput feedbackDelay feedbackMode {_PROCESSING}",
    "Layer": "name dimensions distanceFcn distanceParam distances initFcn netInputFcn "
    "netInputParam positions range size topologyFcn transferFcn transferParam",
    "Bias": "initFcn learn learnFcn learnParam size",
    "Weight": "delays initFcn initSettings learn learnFcn learnParam size weightFcn weightParam",
}
_DIMENSIONS = (
    "numInputs numLayers numOutputs numInputDelays numLayerDelays numFeedbackDelays "
    "numWeightElements sampleTime"
)
_FUNCTIONS = (
    "adaptFcn adaptParam derivFcn divideFcn divideParam divideMode initFcn performFcn "
    "performParam plotFcns plotParams trainFcn trainParam"
)
_METHODS = {
    "adapt": "Learn while in continuous use",
    "configure": "Configure inputs & outputs",
    "gensim": "Generate Simulink model",
    "init": "Initialize weights & biases",
    "perform": "Calculate performance",
    "sim": "Evaluate network outputs given inputs",
    "train": "Train network with examples",
    "view": "View diagram",
    "unconfigure": "Unconfigure inputs & outputs",
}
_USER_DATA = {"userdata": "(your custom info)"}
_PLURALS = {"bias": "biases", "matrix": "matrices"}


def _format_count(count: int, noun: str, qualifier: str = "") -> str:
    return f"{count} {qualifier}{noun if count == 1 else _PLURALS.get(noun, noun + 's')}"


def _format_cell(shape: tuple[int, ...], count: int, noun: str) -> str:
    return f"{{{shape[0]}x{shape[1]} cell array of {_format_count(count, noun)}}}"


def _wrap_list(text: str) -> str:
    return ("\n" + " " * (NAME_WIDTH + 2)).join(wrap(text, VALUE_WIDTH))


def _format_matrix(value: Any, is_summarized: bool = False) -> str:
    matrix = np.atleast_2d(value)
    if value is None or not matrix.size:
        return "[]"
    if is_summarized or matrix.size > MAX_LISTED_ELEMENTS or matrix.dtype.kind not in "biuf":
        kind = "boolean" if matrix.dtype == bool else "double"
        return f"[{matrix.shape[0]}x{matrix.shape[1]} {kind}]"
    if matrix.size == 1 and matrix.dtype == bool:
        return str(matrix.item()).lower()
    text = "; ".join(" ".join(f"{x:.15g}" for x in row) for row in matrix.tolist())
    return text if matrix.size == 1 else f"[{text}]"


def _format_property(owner: Any, name: str) -> str:
    # The functions that nnclone implements have no transferParam, weightParam and the like.
    value: Any = getattr(owner, name, {})
    if name.endswith("Params"):
        count = np.size(getattr(owner, name.replace("Params", "Fcns")))
        return _format_cell((1, count), count, "param")
    if name == "processSettings":
        return _format_cell((min(len(value), 1), len(value)), len(value), "setting")
    if name.endswith("Fcns"):
        return _wrap_list("{" + ", ".join(f"'{item}'" for item in np.ravel(value)) + "}")
    if name == "adaptParam" and owner.adaptFcn == "adaptwb" and dict(value) == {"passes": 1}:
        return "(none)"  # MATLAB's adaptwb has the field only once a script sets it
    if isinstance(value, Mapping):
        return _wrap_list(", ".join(f".{field}" for field in value)) or "(none)"
    if isinstance(value, str):
        return f"'{value}'" if value or name == "name" else "(none)"
    return _format_matrix(value, name in ("range", "processedRange", "positions", "distances"))


def _format_properties(owner: Any, names: str) -> dict[str, str]:
    return {name: _format_property(owner, name) for name in names.split()}


def _join_groups(groups: Sequence[str | dict[str, str]]) -> str:
    """Join `groups`, the headings and property groups of a listing."""
    blocks = [
        f"    {group}"
        if isinstance(group, str)
        else "\n".join(f"{name:>{NAME_WIDTH}}: {text}" for name, text in group.items())
        for group in groups
        if group
    ]
    return ("\n" if get_session().compact else "\n \n").join(blocks)


def format_component_listing(component: Any) -> str:
    kind = type(component).__name__
    properties = _format_properties(component, COMPONENT_PROPERTIES[kind])
    return _join_groups([f"Neural Network {kind}", properties | _USER_DATA])


def format_network_listing(net: Network) -> str:
    connections = {
        "inputs": ("input", np.ones((net.numInputs, 1), bool)),
        "layers": ("layer", np.ones((net.numLayers, 1), bool)),
        "outputs": ("output", np.reshape(net.outputConnect, (1, net.numLayers))),
        "biases": ("bias", np.reshape(net.biasConnect, (net.numLayers, 1))),
        "inputWeights": ("weight", np.asarray(net.inputConnect)),
        "layerWeights": ("weight", np.asarray(net.layerConnect)),
    }
    components = {
        name: _format_cell(mask.shape, mask.sum(), noun)
        for name, (noun, mask) in connections.items()
    }
    shorthands = {
        kind[:-1]: f"Equivalent to {kind}{{{min(numbers)}}}"
        for kind in ("inputs", "outputs")
        if len(numbers := net.get_components(kind)) == 1
    }
    values = {}
    for name, kind, noun, qualifier in [
        ("IW", "inputWeights", "matrix", "input weight "),
        ("LW", "layerWeights", "matrix", "layer weight "),
        ("b", "biases", "vector", "bias "),
    ]:
        mask = connections[kind][1]
        contents = _format_count(mask.sum(), noun, qualifier)
        values[name] = f"{{{mask.shape[0]}x{mask.shape[1]} cell}} containing {contents}"
    masks = {
        f"{name}Connect": _format_matrix(connections[kind][1])
        for name, kind in [
            ("bias", "biases"),
            ("input", "inputWeights"),
            ("layer", "layerWeights"),
            ("output", "outputs"),
        ]
    }
    return _join_groups(
        [
            *("Neural Network", _format_properties(net, "name") | _USER_DATA),
            *("dimensions:", _format_properties(net, _DIMENSIONS)),
            *("connections:", masks),
            *("subobjects:", shorthands, components),
            *("functions:", _format_properties(net, _FUNCTIONS)),
            *("weight and bias values:", values),
            *("methods:", _METHODS),
        ]
    )
