"""Execution plans for networks whose first layer computes distances (`engine.batch.distance`)."""

import numpy as np

from nnclone.engine.batch.distance import DISTANCE_LAYER, DistancePlan
from nnclone.engine.transfer import TRANSFER

from ..model.interface import NetworkLike
from .plan import Plan, get_plan

SIGNS = {"dist": 1.0, "negdist": -1.0}


def create_distance_plan(net: NetworkLike, plan: Plan) -> DistancePlan | None:
    """Return the `DistancePlan` of `net`, or None if the distance kernel does not support it."""
    first, wiring = plan.wiring.order[0], plan.wiring
    weights = [key for key in net.weight_slices if key[0] != "b"]
    first_layer_keys, later_keys = (
        [key for key in weights if (key[1] == first) is x] for x in (True, False)
    )
    if (
        len(first_layer_keys) != 1
        or net.components[first_layer_keys[0]].weightFcn not in SIGNS
        or len(wiring.taps) != 1
        or plan.has_user_transfer
    ):
        return None
    layers, supported_functions = wiring.graph.layers, {"dotprod"}
    is_product, is_gaussian = net.layers[first].netInputFcn == "netprod", False
    if _is_scale_invariant(net, plan, first, later_keys):
        # Far from all centers radbas underflows to 0; its normalized form does not.
        layers, supported_functions = layers.copy(), {"dotprod", "normprod"}
        is_gaussian = is_product
        name = "softmax" if is_gaussian else "radbasn"
        layers[0].transfer = list(TRANSFER).index(name)
        layers[0].normalization = TRANSFER[name].normalization
    if any(net.components[key].weightFcn not in supported_functions for key in later_keys) or any(
        net.layers[i].netInputFcn != "netsum" for i in wiring.order[1:]
    ):
        return None
    bias = net.weight_slices.get(("b", first, 1))
    distance_layer = (
        net.weight_slices[first_layer_keys[0]].offset,
        bias.offset if bias else -1,
        is_product,
        is_gaussian,
        SIGNS[net.components[first_layer_keys[0]].weightFcn],
    )
    output_rows = [wiring.first_rows[i] + np.arange(net.layers[i].size) for i in plan.output_layers]
    return DistancePlan(
        layers,
        wiring.graph.links,
        np.array([distance_layer], DISTANCE_LAYER),
        np.concatenate(output_rows),
    )


def get_evaluated_transfer(net: NetworkLike, i: int) -> str:
    """Return the transfer function of layer `i` in `sim`, where radbasn may replace radbas."""
    plan, name = get_plan(net), net.layers[i].transferFcn
    if name == "radbas" and i == plan.wiring.order[0] and not plan.recurrent:
        distance_plan = create_distance_plan(net, plan)
        if distance_plan and distance_plan.layers[0].normalization:
            return "radbasn"
    return name


def _is_scale_invariant(net: NetworkLike, plan: Plan, first: int, later_keys: list) -> bool:
    """Return whether the outputs of `net` are invariant to scaling the radbas layer `first`."""
    if (
        net.layers[first].transferFcn != "radbas"
        or first in plan.output_layers
        or len(later_keys) != 1
    ):
        return False
    kind, target, source = key = later_keys[0]
    is_competitive = net.layers[target].transferFcn == "compet" and not net.biasConnect[target]
    return (kind, source) == ("LW", first) and (
        is_competitive or net.components[key].weightFcn == "normprod"
    )
