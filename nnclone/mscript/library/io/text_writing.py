"""Writing matrices to text files."""

from collections.abc import Sequence

import numpy as np

from nnclone.mscript.semantics.options import (
    match_keyword,
    parse_named_options,
    require_matrix,
    split_at_text,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    Value,
    get_class,
    is_cell,
    is_text,
    to_doubles,
    to_integer,
    to_numeric,
    to_text,
)
from nnclone.mscript.semantics.warnings import warn

from ..containers.cells import cell2mat
from ..text.formatting import expand_escapes, format_values
from .directories import find_update_path, resolve_output_path
from .text_output import append_text, write_text


def format_ascii_matrices(
    values: Sequence[Value], use_double: bool = False, use_tabs: bool = False
) -> str:
    """Return the text that ``save -ascii`` writes for the matrices in `values`."""
    field = ("%25.16e" if use_double else "%16.7e") + ("\t" if use_tabs else "")
    matrices = [require_matrix(to_doubles(x), "save -ascii") for x in values]
    if any(np.iscomplexobj(x) for x in matrices):
        warn("save -ascii writes only real parts, as in MATLAB. Use a .mat file or writematrix.")
    return "".join(format_values(field * x.shape[1] + "\n", [x.T]) for x in matrices if x.size)


def save_text(name: Value, text: str, append: bool) -> None:
    if append:
        append_text(find_update_path(name), text)
    else:
        write_text(resolve_output_path(name), text)


@builtin
def dlmwrite(name: Value, x: Value, *arguments: Value) -> None:
    append = any(is_text(argument) and to_text(argument) == "-append" for argument in arguments)
    remaining_arguments = [
        argument
        for argument in arguments
        if not is_text(argument) or to_text(argument) != "-append"
    ]
    defaults = {
        "delimiter": ",",
        "roffset": 0.0,
        "coffset": 0.0,
        "precision": 5.0,
        "newline": "unix",
    }
    if remaining_arguments and len(expand_escapes(to_text(remaining_arguments[0]))) <= 1:
        offsets, pairs = split_at_text(remaining_arguments[1:])
        if len(offsets) > 2:
            raise TypeError(f"dlmwrite got {len(offsets)} offsets; expected a row and a column.")
        defaults |= dict(zip(defaults, [remaining_arguments[0], *offsets], strict=False))
        remaining_arguments = list(pairs)
    options = parse_named_options("dlmwrite", remaining_arguments, defaults)
    delimiter, precision = expand_escapes(to_text(options["delimiter"])), options["precision"]
    field = (
        to_text(precision) if is_text(precision) else f"%.{to_integer(precision, 'The precision')}g"
    )
    x = cell2mat(x) if is_cell(x) else x
    matrix = require_matrix(to_numeric(x), "dlmwrite")
    row_count, column_count = matrix.shape
    if get_class(x) == "char":
        field = "%c"
    elif np.iscomplexobj(matrix):
        field += field.replace("%", "%+", 1) + "i"
        matrix = np.stack([matrix.real, matrix.imag], -1).reshape(row_count, 2 * column_count)
    column_offset = to_integer(options["coffset"], "coffset")
    lines = [delimiter * (column_offset + column_count - 1)] * to_integer(
        options["roffset"], "roffset"
    )
    escaped_delimiter = delimiter.replace("\\", "\\\\").replace("%", "%%")
    template = escaped_delimiter * column_offset + escaped_delimiter.join([field] * column_count)
    lines += [format_values(template, [row[None]]) for row in matrix]
    newline = (
        "\r\n" if match_keyword("dlmwrite", options["newline"], ["pc", "unix"]) == "pc" else "\n"
    )
    save_text(name, "".join(line + newline for line in lines), append)


@builtin
def csvwrite(name: Value, x: Value, row: Value = 0.0, column: Value = 0.0) -> None:
    dlmwrite(name, x, ",", row, column)
