"""Formatting of the network summary that ``print(net)`` displays."""

from textwrap import wrap
from typing import Any

import numpy as np

from nnclone.core.struct import summarize_value
from nnclone.data.row_names import format_items

from .interface import NetworkLike


def _format_delays(weight: Any) -> str:
    delays = weight.delays.tolist()
    if len(delays) > 3 and delays == list(range(delays[0], delays[-1] + 1)):
        return f"(delays {delays[0]} to {delays[-1]})"
    return "" if delays == [0] else f"(delays {', '.join(map(str, delays))})"


def _format_net_input(net: NetworkLike, i: int) -> str:
    terms = []
    for kind, layer, j in sorted(net.weight_slices):  # IW, LW, b
        if layer != i:
            continue
        if kind == "b":
            terms.append(f"b[{i}]")
            continue
        weight = net.components[kind, i, j]
        name = f"{kind}[{i}, {j}]"
        source = (
            f"a{j}" if kind == "LW" else f"p{j}" if net.numInputs > 1 else "p"
        ) + _format_delays(weight)
        is_dot_product = weight.weightFcn == "dotprod"
        terms.append(
            f"{name} @ {source}" if is_dot_product else f"{weight.weightFcn}({name}, {source})"
        )
    return (" * " if net.layers[i].netInputFcn == "netprod" else " + ").join(terms)


def _format_nested_calls(functions: list[str], expression: str) -> str:
    for function in functions:
        expression = f"{function}({expression})"
    return expression


def _format_size(size: int, unit: str) -> str:
    return f"{size} {unit}{'' if size == 1 else 's'}" if size else "not sized yet"


def _describe_removed_rows(port: Any, label: str) -> list[str]:
    """Return lines that list the constant rows removed from `port`, by their original index."""
    rows = [str(row) for row in range(1, port.size + 1)]
    if port.rowNames:
        rows = [f"{row} ({name})" for row, name in zip(rows, port.rowNames, strict=True)]
    removed_rows = []
    for function, settings in port.get_fitted_steps():
        if function == "removeconstantrows":
            removed_rows += [rows[index] for index in np.ravel(settings["remove"]).astype(int)]
            rows = [rows[index] for index in np.ravel(settings["keep"]).astype(int)]
        elif function == "fixunknowns":
            for index in np.ravel(settings["unknown"]).astype(int)[::-1]:
                rows.insert(index + 1, f"the NaN flag of {rows[index]}")
        elif function == "processpca":
            rows = [f"component {row}" for row in range(1, int(settings["yrows"]) + 1)]
    if not removed_rows:
        return []
    return [f"  Constant rows removed from {label} (counting from 1): {format_items(removed_rows)}"]


def format_summary(net: NetworkLike) -> str:
    """Format `net` as the equations that `sim` evaluates, followed by its training settings."""
    rows = []
    for j, port in net.get_components("inputs").items():
        label = j if net.numInputs > 1 else ""
        equation = f"p{label} = {_format_nested_calls(port.processFcns, f'x{label}')}"
        if port.feedbackOutput:
            equation += ", the measured past values of y"
        rows.append((f"input {label}", _format_size(port.size, "row"), equation))
    for i, layer in net.get_components("layers").items():
        equation = f"a{i} = {layer.transferFcn}({_format_net_input(net, i)})"
        rows.append((f"layer {i}", _format_size(layer.size, "neuron"), equation))
    for i, port in net.get_components("outputs").items():
        reverse_functions = [f"reverse_{function}" for function in reversed(port.processFcns)]
        rows.append(
            (
                "output",
                _format_size(port.size, "row"),
                f"y = {_format_nested_calls(reverse_functions, f'a{i}')}",
            )
        )
    width = max((len(size) for _, size, _ in rows), default=0)
    lines = [f"{net.name}, with {net.numWeightElements} weights and biases", ""]
    lines += [f"  {name:<9} {size:>{width}}   {equation}" for name, size, equation in rows]
    for kind, noun in (("inputs", "input"), ("outputs", "output")):
        for number, port in (ports := net.get_components(kind)).items():
            lines += _describe_removed_rows(
                port, f"{noun} {number}" if len(ports) > 1 else f"the {noun}"
            )
    lines.append("")
    for prefix in ("train", "perform", "divide"):
        if function := getattr(net, f"{prefix}Fcn"):
            lines.append(f"  {prefix + 'Fcn':<13} {function}")
            fields = [
                f"{name}={summarize_value(x)}" for name, x in getattr(net, f"{prefix}Param").items()
            ]
            label = f"  {prefix + 'Param':<14}"
            lines += wrap(", ".join(fields), 88, initial_indent=label, subsequent_indent=" " * 16)
    if net.tr is not None and "num_epochs" in net.tr:  # newrb's record has none
        lines += ["", f"  Trained for {net.tr.get('num_epochs')} epochs. {net.tr.get('stop')}"]
        if detail := net.tr.get("stop_detail"):
            lines.append(f"  {detail}")
    return "\n".join(lines)
