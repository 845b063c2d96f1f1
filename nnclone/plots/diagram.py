"""The function `view`, which draws a network diagram.

Blocks are arranged in columns: the inputs, one column for each layer, then the outputs. A wire to
the next column is direct. Skip connections are routed in lanes above the blocks, and feedback
connections in lanes below. Lengths are in inches.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..core.validation import create_network_error
from . import diagram_symbols
from .diagram_symbols import (
    LINE_COLOR,
    SECONDARY_COLOR,
    draw_box,
    draw_label,
    draw_labeled_box,
    draw_wire,
)
from .support.figures import COLORS, create_figure

ROW_SPACING = 0.5  # between the weights of one layer
WIRE_SPACING = 0.16  # between parallel wires
LINE_SPACING = 0.16  # between the names of processing steps
WEIGHT_WIDTH = 0.62
MAX_LAYER_COUNT = 100


@dataclass(eq=False)
class Block:
    """An input, a layer or an output. Its signal enters and leaves at height `y`."""

    title: str
    column: int
    size: int
    steps: list[str] = field(default_factory=list)
    ports: list[Port] = field(default_factory=list)
    layer: Any = None
    bias: str = ""
    left: float = 0
    width: float = 0
    y: float = 0
    top: float = 0
    bottom: float = 0
    exit_x: float = 0  # x coordinate of the bend in its outgoing wires


@dataclass(eq=False)
class Port:
    """The connection from `source` into a block, with its optional delays and weight."""

    source: Block
    weight: str = ""
    function: str = "dotprod"
    delays: str = ""
    y: float = 0
    lane_exit_x: float = 0  # x coordinate at which the wire leaves its lane


def view(net: Any, *, figure: Figure | None = None) -> Figure:
    """Draw a network's inputs, processing steps, weights, delays, layers and outputs.

    Parameters
    ----------
    net : Network
        A network of up to 100 layers.
    figure : Figure, optional
        A figure to clear and reuse.

    Returns
    -------
    Figure
    """
    if not hasattr(net, "layerConnect"):
        raise create_network_error("view", net)
    if net.numLayers > MAX_LAYER_COUNT:
        raise ValueError(f"view draws up to {MAX_LAYER_COUNT} layers; this has {net.numLayers}.")
    columns = _create_columns(net)
    blocks = [block for column in columns for block in column]
    right = _compute_layout(columns)
    upper_lanes, lower_lanes = _assign_lanes(blocks)
    top = max([0.5, *(block.top for block in blocks), *upper_lanes.values()]) + 0.6
    bottom = min([-0.5, *(block.bottom for block in blocks), *lower_lanes.values()]) - 0.25

    figure = create_figure("Network", (right, top - bottom), figure)
    figure.set_layout_engine("none")
    ax = figure.add_axes((0, 0, 1, 1), xlim=(0, right), ylim=(bottom, top), aspect="equal")
    ax.set_axis_off()
    draw_label(ax, right / 2, top - 0.27, str(net.name), 11, weight="bold")
    for block in blocks:
        (_draw_signal if block.layer is None else _draw_layer)(ax, block)
    _draw_wires(ax, blocks, upper_lanes, lower_lanes)
    return figure


def _format_delays(delays: Any) -> str:
    steps = np.ravel(delays).astype(int)
    if not steps.any():
        return ""
    if len(steps) > 1 and (np.diff(steps) == 1).all():
        return f"{steps[0]}:{steps[-1]}"
    return ",".join(map(str, steps if len(steps) < 5 else [*steps[:2], "…", steps[-1]]))


def _create_port(source: Block, name: str, weight: Any) -> Port:
    return Port(source, name, weight.weightFcn, _format_delays(weight.delays))


def _create_columns(net: Any) -> list[list[Block]]:
    layer_numbers = range(1, net.numLayers + 1)
    inputs = {}
    for j in range(1, net.numInputs + 1):
        title = "Input" if net.numInputs == 1 else f"Input {j}"
        inputs[j] = Block(title, 0, net.inputs[j].size, list(net.inputs[j].processFcns))
    layers = {
        i: Block(f"Layer {i}", i, net.layers[i].size, layer=net.layers[i]) for i in layer_numbers
    }
    for i, block in layers.items():
        block.bias = f"b {i}" if net.biasConnect[i] else ""
        for j, source in inputs.items():
            if net.inputConnect[i, j]:
                block.ports.append(_create_port(source, f"IW {i},{j}", net.inputWeights[i, j]))
        for j, source in layers.items():
            if net.layerConnect[i, j]:
                block.ports.append(_create_port(source, f"LW {i},{j}", net.layerWeights[i, j]))
    output_layers = [i for i in layer_numbers if net.outputConnect[i]]
    outputs = []
    for k, i in enumerate(output_layers, 1):
        steps = [f"undo {name}" for name in reversed(net.outputs[i].processFcns)]
        title = "Output" if len(output_layers) == 1 else f"Output {k}"
        outputs.append(Block(title, len(layers) + 1, net.outputs[i].size, steps, [Port(layers[i])]))
    return [list(inputs.values()), *([block] for block in layers.values()), outputs]


def _get_delay_width(block: Block) -> float:
    max_length = max((len(port.delays) for port in block.ports), default=0)
    return 0.42 + 0.07 * max_length if max_length else 0


def _measure_layer(block: Block) -> None:
    # The last forward connection is level with the transfer function, so most wires are straight.
    aligned_port_index = max(sum(port.source.column < block.column for port in block.ports) - 1, 0)
    for row, port in enumerate(block.ports):
        port.y = (aligned_port_index - row) * ROW_SPACING
    lowest_y = (aligned_port_index + 1 - max(len(block.ports), 1) - bool(block.bias)) * ROW_SPACING
    block.top, block.bottom = (
        max(aligned_port_index * ROW_SPACING + 0.3, 0.45) + 0.27,
        min(lowest_y - 0.33, -0.6) - 0.27,
    )
    block.width = 2.35 + (_get_delay_width(block) + 0.2 if _get_delay_width(block) else 0)


def _layout_signal_column(column: list[Block]) -> None:
    width = max([1.0, *(0.2 + 0.058 * len(step) for block in column for step in block.steps)])
    previous_top = None
    for block in reversed(column):
        lower_extent = 0.22 + (LINE_SPACING * len(block.steps) + 0.1 if block.steps else 0)
        block.y = 0 if previous_top is None else previous_top + 0.15 + lower_extent
        block.width, block.top, block.bottom = width, block.y + 0.49, block.y - lower_extent
        previous_top = block.top
        for port in block.ports:
            port.y = block.y


def _compute_layout(columns: list[list[Block]]) -> float:
    """Set the coordinates of the blocks and wires in `columns`, and return the diagram's width."""
    _layout_signal_column(columns[0])
    _layout_signal_column(columns[-1])
    for (layer,) in columns[1:-1]:
        _measure_layer(layer)
    wires = [(port, block) for column in columns for block in column for port in block.ports]
    bent_sources = {
        p.source for p, b in wires if p.source.column != b.column - 1 or p.y != p.source.y
    }
    x = 0.05
    for column in filter(None, columns):
        routed_ports = [
            p for block in column for p in block.ports if p.source.column != block.column - 1
        ]
        # The outermost port takes the track nearest to the block, so that the wires do not cross.
        for port in sorted(routed_ports, key=lambda port: abs(port.y)):
            port.lane_exit_x = x = x + WIRE_SPACING
        for block in column:
            block.left = x + 0.2
        x = column[0].left + column[0].width
        for block in column:
            block.exit_x = x = x + (WIRE_SPACING if block in bent_sources else 0)
        x += 0.1
    return max(x + 0.15, 3.5)


def _assign_lanes(blocks: list[Block]) -> tuple[dict[Block, float], dict[Block, float]]:
    """Return the y coordinates of the upper and lower routing lanes, by source block."""
    column_spans = [
        (port.source, b.column - port.source.column) for b in blocks for port in b.ports
    ]
    skip_sources = [
        block for block in blocks if any(s is block and span > 1 for s, span in column_spans)
    ]
    feedback_sources = [
        block for block in blocks if any(s is block and span < 1 for s, span in column_spans)
    ]
    layers = [block for block in blocks if block.layer is not None]
    heights = [block.y + 0.1 for block in blocks] + [layer.top for layer in layers]
    top, bottom = max(heights, default=0), min((layer.bottom for layer in layers), default=0)
    upper_lanes = {
        source: top + WIRE_SPACING * k for k, source in enumerate(reversed(skip_sources), 1)
    }
    return upper_lanes, {
        source: bottom - WIRE_SPACING * k for k, source in enumerate(feedback_sources, 1)
    }


def _format_size(size: int, unit: str) -> str:
    return f"{size} {unit}{'' if size == 1 else 's'}" if size else "size not set"


def _draw_signal(ax: Axes, block: Block) -> None:
    middle = block.left + block.width / 2
    draw_box(
        ax,
        block.left,
        block.bottom,
        block.width,
        block.y + 0.22 - block.bottom,
        diagram_symbols.SIGNAL_COLORS,
    )
    draw_label(ax, middle, block.top - 0.13, block.title, 10, weight="bold")
    draw_label(ax, middle, block.y, _format_size(block.size, "row"))
    if block.steps:
        ends = [block.left, block.left + block.width]
        ax.plot(
            ends,
            [block.y - 0.2] * 2,
            color=diagram_symbols.SIGNAL_COLORS[1],
            linewidth=0.6,
            zorder=4,
        )
    for k, step in enumerate(block.steps):
        draw_label(ax, middle, block.y - 0.34 - LINE_SPACING * k, step, 7, color=SECONDARY_COLOR)


def _draw_layer(ax: Axes, block: Block) -> None:
    right, middle = block.left + block.width, block.left + block.width / 2
    draw_box(
        ax,
        block.left,
        block.bottom + 0.27,
        block.width,
        block.top - block.bottom - 0.54,
        diagram_symbols.LAYER_COLORS,
    )
    draw_label(ax, middle, block.top - 0.13, block.title, 10, weight="bold")
    draw_label(ax, middle, block.bottom + 0.13, _format_size(block.size, "neuron"))
    icon_x, sum_x, weights_x, radius = right - 0.47, right - 1.15, right - 1.89, 0.14

    def connect_to_sum(y: float) -> None:
        start = (weights_x + WEIGHT_WIDTH / 2, y)
        if y:
            draw_wire(ax, [start, (sum_x, y), (sum_x, np.sign(y) * radius)])
        else:
            draw_wire(ax, [start, (sum_x - radius, 0)])

    for port in block.ports:
        draw_labeled_box(
            ax, (weights_x, port.y), WEIGHT_WIDTH, port.weight, diagram_symbols.WEIGHT_COLORS, 8.5
        )
        if port.function != "dotprod":
            draw_label(ax, weights_x, port.y - 0.245, port.function, 7, color=SECONDARY_COLOR)
        if port.delays:
            width = _get_delay_width(block)
            center = block.left + 0.15 + width / 2
            draw_labeled_box(
                ax, (center, port.y), width, f"D {port.delays}", diagram_symbols.DELAY_COLORS, 8.5
            )
            draw_wire(ax, [(center, port.y), (weights_x - WEIGHT_WIDTH / 2, port.y)])
        connect_to_sum(port.y)
    if block.bias:
        y = min((port.y for port in block.ports), default=0) - ROW_SPACING
        draw_labeled_box(
            ax, (weights_x, y), WEIGHT_WIDTH, block.bias, diagram_symbols.BIAS_COLORS, 8.5
        )
        connect_to_sum(y)
    diagram_symbols.draw_operator(
        ax, (sum_x, 0), radius, "×" if block.layer.netInputFcn == "netprod" else "+"
    )
    draw_wire(ax, [(sum_x, 0), (icon_x - diagram_symbols.ICON_SIZE / 2, 0)])
    diagram_symbols.draw_transfer_icon(ax, (icon_x, 0), block.layer.transferFcn)


def _get_entry_x(block: Block, port: Port) -> float:
    if block.layer is None:
        return block.left
    return block.left + (0.15 if port.delays else block.width - 1.89 - WEIGHT_WIDTH / 2)


def _draw_wires(
    ax: Axes, blocks: list[Block], upper_lanes: dict[Block, float], lower_lanes: dict[Block, float]
) -> None:
    routed_sources = [block for block in blocks if block in upper_lanes or block in lower_lanes]
    for source in blocks:
        color = (
            COLORS[routed_sources.index(source) % len(COLORS)]
            if source in routed_sources
            else LINE_COLOR
        )
        start = source.left + source.width - (0 if source.layer is None else 0.3)
        targets = [(b, port) for b in blocks for port in b.ports if port.source is source]
        exits_by_lane: dict[float, list[float]] = {}
        for block, port in targets:
            path = [(start, source.y), (source.exit_x, source.y)]
            if block.column == source.column + 1:
                path.append((source.exit_x, port.y))
            else:
                lane = (upper_lanes if block.column > source.column else lower_lanes)[source]
                path += [
                    (source.exit_x, lane),
                    (port.lane_exit_x, lane),
                    (port.lane_exit_x, port.y),
                ]
                exits_by_lane.setdefault(lane, []).append(port.lane_exit_x)
            draw_wire(ax, [*path, (_get_entry_x(block, port), port.y)], color)
        if len(targets) > sum(map(len, exits_by_lane.values())) - len(exits_by_lane) + 1:
            diagram_symbols.draw_junction(ax, (source.exit_x, source.y), color)
        for lane, exit_coordinates in exits_by_lane.items():
            for exit_x in sorted(exit_coordinates, key=lambda x: abs(x - source.exit_x))[:-1]:
                diagram_symbols.draw_junction(ax, (exit_x, lane), color)
