"""Matching the rows of data frames to a network's inputs and outputs by name."""

from typing import Any

from nnclone.data.row_names import align_rows, get_row_names

from .interface import NetworkLike


def align_to_ports(net: NetworkLike, kind: str, data: Any, name: str) -> Any:
    """Reorder the rows of a data frame `data` to match the `kind` ports of `net`.

    `kind` is 'inputs' or 'outputs'.
    """
    if not hasattr(data, "iloc"):
        return data
    ports = net.get_components(kind).values()
    if not all(port.rowNames for port in ports):
        return data
    return align_rows(data, [label for port in ports for label in port.rowNames], name)


def record_row_names[N: NetworkLike](net: N, P: Any, T: Any = None) -> N:
    """Store the row names of `P` and `T` on the ports of `net` that have none. Return `net`."""
    for kind, data in (("inputs", P), ("outputs", T)):
        if not (names := get_row_names(data)):
            continue
        ports = net.get_components(kind).values()
        if len(names) == sum(port.size for port in ports):
            for port in ports:
                port.rowNames, names = port.rowNames or names[: port.size], names[port.size :]
    return net
