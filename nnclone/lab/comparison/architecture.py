"""Applying the settings that change a network's layers: their sizes, count and functions."""

import re
from typing import Any

from nnclone.network.model.network import Network

LAYER_FIELD_PATTERN = re.compile(r"layers[\[{](\d+)[\]}]\.(size|transferFcn)", re.IGNORECASE)

Settings = dict[str, Any]


def _as_tuple(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


def _get_layer_settings(settings: Settings, field: str) -> dict[int, Any]:
    matches = ((LAYER_FIELD_PATTERN.fullmatch(name), value) for name, value in settings.items())
    return {int(match[1]): value for match, value in matches if match and match[2] == field}


def set_transfer_functions(net: Network, settings: Settings) -> None:
    """Set the transfer functions of `net` from `settings`.

    A single function applies to every hidden layer; several apply to the layers in order.
    """
    names = settings.get("transferFcn", ())
    if isinstance(names, str):
        names = (names,) * max(net.numLayers - 1, 1)
    if len(names) > net.numLayers:
        raise ValueError(f"Got the transfer functions {list(names)} for {net.numLayers} layers.")
    for i, name in (
        dict(enumerate(names, 1)) | _get_layer_settings(settings, "transferFcn")
    ).items():
        net.layers[i].transferFcn = name


def resize_layers(net: Network, settings: Settings) -> Network:
    hidden = _as_tuple(settings.get("hidden", ()))
    changes_layer_count = "hidden" in settings and len(hidden) != net.numLayers - 1
    net = _change_layer_count(net, len(hidden) + 1) if changes_layer_count else net.copy()
    for i, size in (dict(enumerate(hidden, 1)) | _get_layer_settings(settings, "size")).items():
        if ("outputs", i, 1) in net.components:
            raise ValueError(f"Layer {i} is an output, so the targets fix its size.")
        net.layers[i].size = size
    return net


def _change_layer_count(net: Network, layer_count: int) -> Network:
    """Return a copy of `net` with `layer_count` layers, repeating its last hidden layer."""
    old_count = net.numLayers
    sequential_keys = {("IW", 1, 1), *(("LW", i + 1, i) for i in range(1, old_count))}
    weight_keys = {key for key in net.weight_slices if key[0] != "b"}
    if old_count < 2 or layer_count < 2 or weight_keys != sequential_keys or net.numOutputs != 1:
        raise ValueError(
            f"hidden has a value for {layer_count - 1} hidden layers, and the network has "
            f"{old_count - 1}. The count can vary only if it is at least 1, and each layer "
            "is connected only to the next."
        )
    resized_net = net.copy()
    resized_net.numLayers = layer_count
    template_keys = {
        ("inputs", 1, 1): ("inputs", 1, 1),
        ("outputs", layer_count, 1): ("outputs", old_count, 1),
    }
    for i in range(1, layer_count + 1):
        template_layer = old_count if i == layer_count else min(i, old_count - 1)
        template_keys |= {(kind, i, 1): (kind, template_layer, 1) for kind in ("layers", "b")}
        source = max(template_layer, 2)
        template_keys |= {("LW", i, i - 1): ("LW", source, source - 1)} if i > 1 else {}
    template_keys["IW", 1, 1] = ("IW", 1, 1)
    resized_net.components.clear()
    resized_net.components.update(
        {
            k: net.components[template_key].copy_to(resized_net, k)
            for k, template_key in template_keys.items()
            if template_key in net.components
        }
    )
    resized_net.update_weight_layout()
    return resized_net
