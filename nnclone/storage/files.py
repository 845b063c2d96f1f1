"""Loading and saving variables in .mat files."""

import errno
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..core.struct import Struct
from ..core.suggestions import format_suggestion
from ..io.atomic_write import open_atomic
from ..io.mat import translate_read_errors
from ..io.mat_elements import get_byte_order
from ..io.mat_validation import MAX_DEPTH, MAX_UNPACKED_BYTES, StoredVariable, split_variables
from ..network.model.network import Network
from .conversion import MatlabConverter, map_elements, map_recursive, to_python_form
from .networks import deserialize_network, is_network, serialize_network
from .objects import tag_strings
from .reader import MATIO_HINT, UnreadableObject, read_variables
from .writer import write_mat

FilePath = str | os.PathLike[str]
IDENTIFIER_PATTERN = re.compile(r"[A-Za-z]\w{0,62}", re.ASCII)


class Variables(Struct):
    """The variables of a file. Unlike other structs, names are case-sensitive."""

    def _resolve_name(self, name: str) -> str:
        return name


def add_mat_suffix(file: FilePath) -> Path:
    path = Path(file)
    return path if path.suffix else Path(f"{path}.mat")


def load(file: FilePath, *names: str) -> Mapping[str, Any]:
    """Load variables from a .mat file: ``net = load('net.mat')['net']``.

    Networks are restored, whether MATLAB or nnclone saved them. No code in the file is executed.

    Parameters
    ----------
    file : str or path-like
        The file; the suffix .mat is optional.
    *names : str
        The variables to load. Default: all.

    Returns
    -------
    mapping of str to value
        A struct becomes a `Struct`, a cell array an object array, and a scalar a float. Indices
        such as ``tr.trainInd`` become 0-based.
    """
    path = add_mat_suffix(file) if add_mat_suffix(file).exists() else Path(file)
    if not path.exists():
        raise FileNotFoundError(errno.ENOENT, "There is no such file", str(add_mat_suffix(file)))
    stored_variables = read_variables(path)
    for name in names:
        if name not in stored_variables:
            raise LookupError(
                f"{path} has no variable {name!r}. {format_suggestion(name, stored_variables)}"
            )
    variables = {}
    for name in names or stored_variables:
        try:
            variables[name] = to_python_form(deserialize_networks(stored_variables[name]))
        except ValueError as error:
            other_name = next(
                (other_name for other_name in stored_variables if other_name != name), None
            )
            hint = (
                f" Other variables load by name: load({str(file)!r}, {other_name!r})."
                if other_name
                else ""
            )
            raise ValueError(f"Cannot load {name!r} from {path}: {error}{hint}") from None
    return Variables(variables)


def deserialize_networks(stored_value: Any) -> Any:
    """Return `stored_value` with each network in it deserialized."""

    def deserialize_value(x: Any) -> Any:
        if isinstance(x, UnreadableObject) and x.class_name == "network":
            raise ValueError(
                f"MATLAB has saved networks as opaque objects since 2024. {MATIO_HINT}"
            )
        return deserialize_network(x) if is_network(x) else x

    return map_recursive(stored_value, deserialize_value)


def save(
    file: FilePath, variables: Mapping[str, Any] | None = None, /, **named_variables: Any
) -> None:
    """Save variables to a .mat file: ``save('result.mat', net=net, tr=tr)``.

    A network is stored as plain structs, which SciPy, Octave and MATLAB can read. Indices such as
    ``tr.trainInd`` are 1-based in the file. If saving fails, an existing file is unchanged.

    Parameters
    ----------
    file : str or path-like
        The file; .mat is appended if it has no suffix.
    variables : mapping of str to value, optional
        Variables by name.
    **named_variables
        Additional variables: networks, numbers, text, and arrays, lists and dicts of these.
    """
    if not isinstance(variables, Mapping | None) or not (variables or named_variables):
        raise TypeError("save takes named variables, as in save('result.mat', net=net, tr=tr).")
    all_variables = {**(variables or {}), **named_variables}
    try:
        stored_variables = {
            name: MatlabConverter(keep_integers=True)(x) for name, x in all_variables.items()
        }
    except RecursionError:
        raise ValueError(f"A variable nests over {MAX_DEPTH} levels deep, the limit.") from None
    write_variables(add_mat_suffix(file), stored_variables)


def write_variables(
    path: Path, variables: Mapping[str, Any], append: bool = False, compress: bool = True
) -> None:
    """Write `variables`, which are networks or values in MATLAB's form, to `path`.

    `append` keeps the file's other variables.
    """
    existing_variables: list[StoredVariable] = []
    if append and path.exists():
        if get_byte_order(data := path.read_bytes()) == "<":
            with translate_read_errors(path):
                existing_variables = [x._replace(normalized=[]) for x in split_variables(data, "<")]
        else:  # another version or byte order, whose variables must be encoded again
            variables = deserialize_networks(read_variables(path, tag_objects=True)) | dict(
                variables
            )
    byte_counts: list[int] = []
    contents = _prepare_value(dict(variables), "", 0, byte_counts)
    if sum(byte_counts) >= MAX_UNPACKED_BYTES:
        raise ValueError(f"The variables hold over {MAX_UNPACKED_BYTES >> 30} GB, the limit.")
    with open_atomic(path) as file:
        write_mat(file, contents, existing_variables, compress)


def write_version_4(path: Path, variables: Mapping[str, Any]) -> None:
    """Write `variables` to `path` in version 4, which holds only doubles and Latin-1 text."""
    from scipy.io import savemat

    contents: dict[str, Any] = {}
    for name, x in variables.items():
        array = np.asarray(x)
        if array.dtype.kind not in "fcbiuU" or array.ndim > 2:
            raise TypeError(f"Cannot save {name} with -v4; expected a numeric or char matrix.")
        if array.dtype.kind == "U":
            contents[name] = ["".join(row) for row in np.atleast_2d(array)]
        else:
            contents[name] = array.astype(np.result_type(array, float))
    with open_atomic(path) as file:
        savemat(file, contents, format="4")


def _prepare_value(x: Any, location: str, depth: int, byte_counts: list[int]) -> Any:
    if depth > MAX_DEPTH:
        raise ValueError(f"{location[:40]} nests over {MAX_DEPTH} levels deep, the limit.")
    if isinstance(x, Network):
        x = serialize_network(x)
    if isinstance(x, dict):
        for name in x:
            if not isinstance(name, str) or not IDENTIFIER_PATTERN.fullmatch(name):
                raise ValueError(
                    f"{name!r} cannot be a name in a .mat file. Expected a letter, then up to 62 "
                    "letters, digits and underscores."
                )
        prefix = f"{location}." if location else ""
        return {name: _prepare_value(x[name], prefix + name, depth + 1, byte_counts) for name in x}
    if isinstance(x, float | bool | str):
        return x
    if not isinstance(x, np.ndarray) or x.dtype.kind in "mMS":
        class_name = getattr(x, "class_name", type(x).__name__)
        raise TypeError(
            f"Cannot save {location}: it holds a {class_name}. Expected networks, numbers, text, "
            "and arrays, lists and dicts of these."
        )
    if x.dtype.kind in "OV":
        return map_elements(x, lambda item: _prepare_value(item, location, depth + 1, byte_counts))
    byte_counts.append(x.nbytes)
    if x.dtype.kind == "T":
        return tag_strings(x)
    return x.astype(object) if x.dtype.kind == "U" and x.dtype != "U1" else x
