"""The types of the data files that a script names. Reading them runs none of the script."""

import io
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from importlib.util import find_spec
from pathlib import PureWindowsPath
from typing import Any

from nnclone.data.samples.catalog import SAMPLE_SETS

from ....analysis import ir
from ....analysis.expression_inference import POSSIBLY_UNSET
from ....analysis.type_table import Environment
from ....analysis.value_types import infer_value_type
from ....semantics.registry import get_builtin
from ....semantics.session import find_file
from ....semantics.values import get_class
from ....signatures.rules.data import infer_fread, infer_rmmissing
from ....signatures.rules.networks import describe_network, infer_ind2vec
from ....signatures.rules.text import infer_scanned
from ....typesystem.bounds import ANY_SIZE, ONE, UNBOUNDED, Bounds, create_constant
from ....typesystem.tables import create_table_type, is_table
from ....typesystem.types import (
    CELL,
    DOUBLE,
    NETWORK,
    UNKNOWN,
    Type,
    create_text_type,
    is_text_type,
    join_all_types,
)
from .file_patterns import find_matching_files

MAX_FILE_BYTES = 256 * 2**20
_READERS = (
    "load",
    "xlsread",
    "csvread",
    "dlmread",
    "readmatrix",
    "readtable",
    "importdata",
    "textread",
    "imread",
)
_DATA_SUFFIXES = frozenset({".mat", ".csv", ".txt", ".xlsx", ".png", ".jpg"})
_WRITERS = ("save", "xlswrite", "csvwrite", "dlmwrite", "writematrix", "writetable", "imwrite")


# Their results are assumed to have two rows or more: two classes, or two complete samples.
_ASSUMED_ROWS = {"ind2vec": infer_ind2vec, "rmmissing": infer_rmmissing}


def _get_stem(name: str) -> str:
    return PureWindowsPath(name).stem.lower()


def generalize_data(value_type: Type, keeps_sizes: bool) -> Type:
    """Widen `value_type` to cover other values, and other lengths unless `keeps_sizes`."""
    if value_type.classes == NETWORK:
        return value_type
    shape, content, fields = value_type.shape, value_type.content, value_type.fields
    if shape and not keeps_sizes:
        sizes = tuple(x if x.high == 1 else Bounds(min(x.low, 2.0), ANY_SIZE.high) for x in shape)
        shape = (sizes[0], shape[1]) if is_table(value_type) else sizes
    if value_type.classes == DOUBLE and not keeps_sizes:
        value_type = value_type._replace(is_integer=False, may_be_nan=True, bounds=UNBOUNDED)
    return value_type._replace(
        shape=shape,
        text=None,
        content=content and generalize_data(content, keeps_sizes),
        fields=fields and {name: generalize_data(x, keeps_sizes) for name, x in fields.items()},
    )


def _get_file_stem(call: ir.Node) -> str | None:
    name = call.arguments[0] if isinstance(call, ir.Call) and call.arguments else None
    return _get_stem(name.value) if isinstance(name, ir.Text) else None


def _find_reloaded_saves(
    blocks: Sequence[ir.Block], writers: Sequence[ir.Node]
) -> dict[ir.Node, tuple[str, list[str]]]:
    """Return the file name and variable names of each ``save`` whose data every ``load`` gets.

    It is the only one of `writers` for its file, and runs unconditionally before each ``load``.
    """
    stems = list(map(_get_file_stem, writers))
    loads = [
        (block, x)
        for block in blocks
        for x in ir.walk(block.statements)
        if ir.get_builtin_name(x) == "load"
    ]
    saves: dict[ir.Node, tuple[str, list[str]]] = {}
    for statement in blocks[0].statements if None not in stems else ():
        match statement:
            case ir.Evaluate(value=ir.Call(arguments=[ir.Text(value=file_name), *words]) as call):
                stem, names = _get_file_stem(call), [getattr(x, "value", "") for x in words]
                is_earlier = all(
                    block is blocks[0] and x.offset > call.offset
                    for block, x in loads
                    if _get_file_stem(x) in (stem, None)
                )
                is_sole_save = ir.get_builtin_name(call) == "save" and stems.count(stem) == 1
                if (
                    stem
                    and is_sole_save
                    and is_earlier
                    and all(str(x).isidentifier() for x in names)
                ):
                    saves[call] = file_name.removesuffix(".mat"), names
    return saves


def _describe_reloaded(saved: Type) -> Type:
    """Return the type that a variable of the type `saved` has after ``save`` and ``load``."""
    is_preserved = saved.classes in (DOUBLE, NETWORK)
    return saved.map_bounds(Bounds.drop_terms) if is_preserved else UNKNOWN


class DataFiles:
    """A cache that reads each data file once, except files that the program may write."""

    def __init__(self, blocks: Sequence[ir.Block]) -> None:
        calls = [
            x
            for block in blocks
            for x in ir.walk(block.statements)
            if ir.get_builtin_name(x) in _WRITERS
        ]
        self._written_names = {x.value for x in ir.walk(calls) if isinstance(x, ir.Text)}
        self._candidates = {
            x: (
                find_matching_files(x.arguments[0], block),
                block.scope.mentioned | block.scope.outputs,
            )
            for block in blocks
            if "save" not in map(ir.get_builtin_name, calls)  # it may write or re-save any variable
            for x in ir.walk(block.statements)
            if isinstance(x, ir.Call) and ir.get_builtin_name(x) == "load" and x.arguments
        }
        self._reloaded_saves = _find_reloaded_saves(blocks, calls)
        self._saved_types: dict[tuple[str, bool], Environment] = {}
        self._results: dict[tuple[Any, ...], Any] = {}

    def _may_be_written(self, file_name: str) -> bool:
        suffix = PureWindowsPath(file_name).suffix.lower()
        return any(
            _get_stem(x) == _get_stem(file_name)
            and PureWindowsPath(x).suffix.lower() not in _DATA_SUFFIXES - {suffix}
            for x in self._written_names
        )

    def _read(self, name: str, arguments: Sequence[Type], result_count: int) -> Any:
        values = tuple(x.text if x.text is not None else x.constant for x in arguments)
        if not values or None in values or not isinstance(values[0], str):
            return None
        key = name, values, result_count
        if key not in self._results:
            self._results[key] = None
            path = find_file(values[0], ".mat", ".xlsx", ".xls")
            is_usable = path and path.is_file() and path.stat().st_size <= MAX_FILE_BYTES
            if not path:
                is_usable = name == "load" and _get_stem(values[0]) in SAMPLE_SETS
            if is_usable and not self._may_be_written(path.name if path else values[0]):
                self._results[key] = _call_reader(name, values, result_count)
        return self._results[key]

    def describe_call(
        self, name: str, arguments: Sequence[Type], result_count: int, keeps_sizes: bool
    ) -> list[Type] | None:
        if name == "fread":  # the file is assumed to hold what is asked for
            return [_assume_filled(x, arguments[1:2]) for x in infer_fread(arguments, result_count)]
        if name == "fscanf":
            results = infer_scanned(arguments, result_count)
            return [*(_assume_filled(x, arguments[2:3]) for x in results[:1]), *results[1:]]
        if name in _ASSUMED_ROWS and len(arguments) == 1 and arguments[0].bounds.high > 1:
            results = _ASSUMED_ROWS[name](arguments, result_count)
            return [_assume_several_rows(x, name, arguments[0]) for x in results]
        if name in SAMPLE_SETS:  # its variables are in the order of its results
            variables = self._describe_file([create_text_type(name)], keeps_sizes) or {}
            return [
                variables.get(key, UNKNOWN)
                for key in variables and SAMPLE_SETS[name].variable_names
            ]
        types = (
            self._read(name, arguments, result_count) if name in _READERS and result_count else None
        )
        return types and [generalize_data(x, keeps_sizes) for x in types]

    def describe_load(
        self, call: ir.Call, arguments: Sequence[Type], keeps_sizes: bool
    ) -> Mapping[str, Type] | None:
        """Return the variables that `call` loads, from whichever file its name may refer to."""
        if not arguments or arguments[0].text is not None or call not in self._candidates:
            return self._describe_file(arguments, keeps_sizes)
        paths, used_names = self._candidates[call]
        files = [
            self._describe_file([create_text_type(str(path)), *arguments[1:]], keeps_sizes) or {}
            for path in paths
        ]
        name_sets = {frozenset(x.keys() & used_names) for x in files}
        if len(name_sets) != 1 or not all(files):
            return None
        return {name: join_all_types(x[name] for x in files) for name in sorted(*name_sets)}

    def _describe_file(
        self, arguments: Sequence[Type], keeps_sizes: bool
    ) -> Mapping[str, Type] | None:
        words = [x.text or "" for x in arguments]
        if words and (saved := self._saved_types.get((words[0].removesuffix(".mat"), keeps_sizes))):
            names = words[1:] or saved
            return {name: saved[name] for name in names} if saved.keys() >= {*names} else None
        types = self._read("load", arguments, 0)
        return types and {name: generalize_data(x, keeps_sizes) for name, x in types.items()}

    def record_save(self, call: ir.Call, variables: Environment, keeps_sizes: bool) -> None:
        """Record the types of the `variables` that `call` saves, if the script loads them again."""
        if call in self._reloaded_saves:
            file_name, names = self._reloaded_saves[call]
            saved = {name: variables.get(name, POSSIBLY_UNSET) for name in names or variables}
            is_certain = not any(x.may_be_unset for x in saved.values())
            self._saved_types[file_name, keeps_sizes] = {
                name: _describe_reloaded(x) for name, x in saved.items() if is_certain
            }

    def is_text_file(self, arguments: Sequence[Type]) -> bool:
        """Return whether ``load`` with `arguments` returns a matrix rather than a struct."""
        return bool((types := self._read("load", arguments, 1)) and types[0].is_numeric)


def _is_frame_column(x: Type) -> bool:
    is_text = x.classes == CELL and x.content is not None and is_text_type(x.content)
    return x.shape_class == "column" and (is_text or (x.classes == DOUBLE and x.is_real))


def _describe_value(value: Any) -> Type:
    value_type = infer_value_type(value)
    if get_class(value) == "table" and not value.row_names and find_spec("pandas"):
        columns = {name: infer_value_type(x) for name, x in value.variables.items()}
        if columns and all(map(_is_frame_column, columns.values())):
            return create_table_type(columns, create_constant(value.shape[0]))
    return describe_network(value.owner) if value_type.classes == NETWORK else value_type


def _call_reader(name: str, arguments: Sequence[Any], result_count: int) -> Any:
    workspace: dict[str, Any] = {}
    context = {"workspace": workspace} if name == "load" else {}
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            results = get_builtin(name).call(*arguments, nargout=result_count, **context)
    except ValueError, TypeError, LookupError, OSError, ImportError, MemoryError:
        return None  # the port reports it when it runs
    if not result_count:
        return {key: _describe_value(x) for key, x in workspace.items()}
    return list(map(_describe_value, results if result_count > 1 else [results]))


def _assume_filled(result: Type, sizes: Sequence[Type]) -> Type:
    """Return `result` with the sizes that it has if the file holds the requested `sizes`."""
    is_column = result.shape is not None and result.shape[1].high == 1
    several = Bounds(2.0, ANY_SIZE.high)
    is_single = any((x.elements or [x.bounds])[0].constant == 1 for x in sizes)
    return result.with_shape((ONE if is_single else several, ONE if is_column else several))


def _assume_several_rows(result: Type, name: str, argument: Type) -> Type:
    samples = argument.element_count if name == "ind2vec" else (argument.shape or (ANY_SIZE,))[0]
    if not result.matrix_shape or samples.low < 2:
        return result
    rows, columns = result.matrix_shape
    rows = rows._replace(low=2.0)
    return (
        create_table_type(result.fields, rows)
        if result.fields
        else result.with_shape((rows, columns))
    )
