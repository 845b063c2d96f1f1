"""MATLAB's functions on plain arrays: ``from nnclone.matlab import num2str, xlsread``.

Every function that a script can call is here, except those that draw or that work on a script's
variables. A name that Python reserves takes an underscore (``class_``).

Arguments are numbers, text, arrays and lists. A 1-D array is a row, so a column is
``x[:, None]``. A list of numbers is an array, and any other list is a row cell. In results, 1x1
is a number, a row is 1-D, a row cell is a list, and a struct is a `Struct`. Indices in
arguments and results count from 1, as in MATLAB. ``nargout=n`` asks for n results, and
other keyword arguments are name-value pairs.
"""

from typing import Any

from .mscript.plain.arrays import (
    argmax,
    argmin,
    assign,
    colon,
    delete_items,
    floor_limit,
    get_content,
    get_extent,
    get_field,
    hstack,
    is_true,
    list_columns,
    list_contents,
    list_field,
    matches_case,
    round_half_away,
    round_to_int,
    subsasgn,
    subsref,
    to_slice,
    vstack,
)
from .mscript.plain.conversion import Cell, cell_array, cell_matrix, simplify, to_toolbox
from .mscript.plain.functions import (
    create_function,
    display,
    display_handle,
    format_number,
    is_available,
    load,
    parse_arguments,
    save,
    to_count,
)
from .mscript.plain.plotting.artists import (
    get_colors,
    list_series,
    merge_surfaces,
    remove_artists,
    set_colors,
    store_artist,
)
from .mscript.plain.plotting.axes import (
    clear_axes,
    create_subfigure,
    gca3,
    hold,
    newplot,
    remove_covered_axes,
    reset_axes,
    set_limits,
    yyaxis,
)
from .mscript.plain.plotting.charts import (
    add_fitted_lines,
    hist,
    plot_areas,
    plot_arrows,
    plot_bars,
    plot_boxes,
    plot_confusion_chart,
    plot_groups,
    plot_heatmap,
    plot_stems,
)
from .mscript.plain.plotting.coordinates import (
    get_display_range,
    get_grid,
    get_image_extent,
    get_series,
    plot_columns,
    to_axis_values,
)
from .mscript.plain.plotting.labels import (
    add_texts,
    format_label,
    list_labels,
    set_tick_labels,
    use_cjk_fonts,
)
from .mscript.plain.plotting.windows import drawnow, gensim, pause, view_network
from .mscript.plain.structs import Struct, StructArray
from .mscript.signatures.index import get_signatures

# What MATLAB's ``catch`` catches: the exceptions of NumPy, of files and of the functions here.
ERRORS = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    ImportError,
    LookupError,
    MemoryError,
    NameError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)

__all__ = [
    "ERRORS",
    "Cell",
    "Struct",
    "StructArray",
    "add_fitted_lines",
    "add_texts",
    "argmax",
    "argmin",
    "assign",
    "cell_array",
    "cell_matrix",
    "clear_axes",
    "colon",
    "create_subfigure",
    "delete_items",
    "display",
    "display_handle",
    "drawnow",
    "floor_limit",
    "format_label",
    "format_number",
    "gca3",
    "gensim",
    "get_colors",
    "get_content",
    "get_display_range",
    "get_extent",
    "get_field",
    "get_grid",
    "get_image_extent",
    "get_series",
    "hist",
    "hold",
    "hstack",
    "is_true",
    "list_columns",
    "list_contents",
    "list_field",
    "list_labels",
    "list_series",
    "load",
    "matches_case",
    "merge_surfaces",
    "newplot",
    "parse_arguments",
    "pause",
    "plot_areas",
    "plot_arrows",
    "plot_bars",
    "plot_boxes",
    "plot_columns",
    "plot_confusion_chart",
    "plot_groups",
    "plot_heatmap",
    "plot_stems",
    "remove_artists",
    "remove_covered_axes",
    "reset_axes",
    "round_half_away",
    "round_to_int",
    "save",
    "set_colors",
    "set_limits",
    "set_tick_labels",
    "simplify",
    "store_artist",
    "subsasgn",
    "subsref",
    "to_axis_values",
    "to_count",
    "to_slice",
    "to_toolbox",
    "use_cjk_fonts",
    "view_network",
    "vstack",
    "yyaxis",
]


def __getattr__(attribute: str) -> Any:
    name = attribute.removesuffix("_")
    if not is_available(name):
        raise AttributeError(f"nnclone.matlab has no function {attribute!r}.")
    return create_function(name)


def __dir__() -> list[str]:
    return sorted({*__all__, *filter(is_available, get_signatures())})
