"""Images, surfaces and contours."""

from ....analysis import ir
from ....typesystem.types import Type
from ..code import Code, Form, Unsupported, add_constant, format_call
from ..conversion import convert, to_argument, to_array, to_float, to_int
from ..functions.calls import NO_CODE, Call, register
from ..names import mark_matlab
from ..planning.drawing_history import select_calls
from ..planning.hold_state import REPLACING
from .artists import (
    SURFACE_PLOTS,
    bind_temporary,
    create_artist,
    create_series,
    get_axes_calls,
    get_count,
    get_figure_calls,
    get_free_name,
    is_spatial,
    list_words,
)
from .colormaps import find_color_table, format_colormap, get_first_color_index
from .plot_styles import (
    PATCH_KEYWORDS,
    convert_properties,
    pop_option,
    split_line_spec,
    split_properties,
)
from .plots import format_flat, get_single_group, is_matrix
from .rulers import get_word
from .spatial_axes import AXES_3D

MAX_SAMPLED_SIZE = 50  # `plot_surface` skips rows and columns of a larger grid by default
_OVERLAYS = " ".join([*REPLACING, "text line patch xline yline xlim ylim set"])


@register("shading")
def emit_shading(call: Call) -> Code | None:
    """Return no code for ``shading interp`` or ``shading flat``, and None for other modes.

    matplotlib's surfaces and meshes have no edges by default.
    """
    return NO_CODE if get_word(call) in ("interp", "flat") else None


@register("alpha")
def emit_transparency(call: Call) -> Code | None:
    if len(call.arguments) != 1 or call.arguments[0].form is not Form.SCALAR:
        return None
    artists = "[*plt.gca().collections, *plt.gca().patches, *plt.gca().images]"
    return create_artist(call, format_call("plt.setp", artists, alpha=call.arguments[0]))


def _format_color_range(limits: Code | None) -> dict[str, str]:
    if limits is None or limits.type.element_count.high == 0:
        return {}
    return {"clim": format_flat(limits)}


def _has_known_range(pixels: Code) -> bool:
    return pixels.is_number or pixels.type.classes == {"uint8"}


def _format_display_range(pixels: Code) -> dict[str, str]:
    """Return the values of `pixels` that ``imshow`` displays as black and as white."""
    if _has_known_range(pixels):
        return {"vmin": "0", "vmax": "1" if pixels.is_number else "255"}
    return {"clim": format_call(mark_matlab("get_display_range"), pixels)}


def _format_extent(call: Call, pixels: Code, bounds: list[Code]) -> dict[str, str]:
    """Return the arguments that center `pixels` on the MATLAB coordinates in `bounds`."""
    images = select_calls([*get_axes_calls(call).before, call.node], "image imagesc imshow")
    is_upright = images[0] in call.cx.program.held_plots  # ``hold`` keeps the direction of y
    extent = format_call(
        mark_matlab("get_image_extent"),
        pixels,
        *map(to_argument, bounds),
        origin='"lower"' if is_upright else None,
    )
    return {"extent": extent} | ({"origin": '"lower"'} if is_upright else {})


def _uses_coordinates(call: Call) -> bool:
    """Return whether another call in the axes of the image `call` refers to its coordinates."""
    calls = get_axes_calls(call)
    limits = select_calls([*calls.before, *calls.after], "axis")
    has_limits = any(len(list_words(x)) < len(x.arguments) for x in limits)
    return has_limits or calls.includes(_OVERLAYS) or call.node in call.cx.program.held_plots


def _get_pixels(call: Call, code: Code, is_reused: bool = True) -> Code:
    if code.form is Form.TEXT:
        code = Code(format_call(mark_matlab("imread"), code), Form.MATRIX, is_pure=False)
    if code.form is Form.ARTISTS:
        raise Unsupported(f"{call.name} is given the axes to draw in.")
    if code.type.shape is None or len(code.type.shape) > 2:
        code = to_float(code)  # matplotlib reads RGB ints as 0 to 255
    pixels = convert(code, Form.MATRIX)
    pixels = pixels.derive(pixels.text)
    return bind_temporary(call, pixels, "pixels") if is_reused else pixels


@register("imshow")
def emit_photograph(call: Call) -> Code | None:
    leading_arguments, pairs = split_properties(call.arguments)
    pop_option(pairs, "initialmagnification")  # it sizes the window
    limits = leading_arguments[1] if leading_arguments[1:] else pop_option(pairs, "displayrange")
    if (
        pairs
        or len(leading_arguments) > 2
        or (leading_arguments[1:] and get_count(call, call.node.arguments[1]) not in (0, 2))
    ):
        return None
    image = leading_arguments[0]
    is_reused = _uses_coordinates(call) or not (limits or _has_known_range(image))
    pixels = _get_pixels(call, image, is_reused)
    keywords = format_colormap(call, "gray")
    keywords |= _format_color_range(limits) if limits else _format_display_range(pixels)
    if _uses_coordinates(call):
        keywords |= _format_extent(call, pixels, [])
    return create_series(call, format_call("plt.imshow", pixels, **keywords), 'plt.axis("off")')


@register("image imagesc")
def emit_image(call: Call) -> Code | None:
    leading_arguments, pairs = split_properties(call.arguments)
    limits = (
        leading_arguments.pop()
        if call.name == "imagesc" and len(leading_arguments) in (2, 4)
        else None
    )
    if pairs or len(leading_arguments) not in (1, 3):
        return None
    pixels = _get_pixels(call, leading_arguments[-1])
    keywords = format_colormap(call) | _format_color_range(limits)
    neighbors = get_figure_calls(call)
    colormaps = select_calls([*neighbors.before, *neighbors.after], "colormap")
    # The values of ``image`` index the colormap. A computed colormap sets their range itself.
    first = get_first_color_index(pixels.type)
    if call.name == "image" and (table := find_color_table(call)):
        length = f"len({table.display or table})"
        keywords |= {"vmin": str(first), "vmax": f"{length} + 1" if first else length}
    elif call.name == "image" and ("cmap" in keywords or not colormaps):
        size = max((x.value for x in ir.walk(colormaps) if isinstance(x, ir.Number)), default=256)
        keywords |= {"vmin": str(first), "vmax": f"{first + size:g}"}
    calls = get_axes_calls(call)
    modes = {word for x in select_calls(calls.after, "axis") for word in list_words(x)}
    if "off" not in modes or leading_arguments[1:] or _uses_coordinates(call):
        keywords |= _format_extent(call, pixels, leading_arguments[:-1])
    if not modes & {"image", "equal"}:
        keywords["aspect"] = '"auto"'
    if select_calls(calls.before, "plot line"):
        keywords["zorder"] = "2"  # that of lines, so that the image covers the earlier ones
    return create_series(call, format_call("plt.imshow", pixels, **keywords))


def _format_grid(call: Call, codes: list[Code]) -> list[str]:
    if len(codes) == 3 and all(call.prove(is_matrix, k) for k in range(3)):
        return [to_array(x).text for x in codes]
    if len(codes) == 3 and all(x.form is Form.MATRIX for x in codes):
        return [x.text for x in codes]
    return [f"*{format_call(mark_matlab('get_grid'), *map(to_argument, codes))}"]


def _format_value_range(code: Code) -> str:
    return f"(np.nanmin({code}), np.nanmax({code}))"


def _is_small_grid(value_type: Type) -> bool:
    shape = value_type.matrix_shape
    return shape is not None and max(x.high for x in shape) <= MAX_SAMPLED_SIZE


def _format_depth_order(call: Call) -> list[str]:
    """Return the statements that keep other plots visible, if `call` draws the last surface."""
    calls = get_axes_calls(call)
    if select_calls(calls.after, SURFACE_PLOTS):
        return []
    statements = [f"{AXES_3D}.computed_zorder = False"] if calls.includes("plot3") else []
    changes = [
        x
        for x in select_calls(calls.after, "set delete alpha colormap colorbar caxis clim legend")
        if not any(ir.get_builtin_name(target) in ("gca", "gcf") for target in x.arguments)
    ]
    if select_calls(calls.before, SURFACE_PLOTS) and not changes:
        statements.append(format_call(mark_matlab("merge_surfaces"), AXES_3D))
    return statements


@register(SURFACE_PLOTS)
def emit_surface(call: Call) -> Code | None:
    leading_arguments, pairs = split_properties(call.arguments)
    if len(leading_arguments) not in (1, 3) or leading_arguments[0].form is Form.ARTISTS:
        return None
    for name in ("facecolor", "edgecolor"):
        if (color := pop_option(list(pairs), name)) and color.string in ("flat", "interp"):
            pop_option(pairs, name)  # the colormap applies by default
    keywords = convert_properties(pairs, PATCH_KEYWORDS)
    if "facecolor" not in keywords:
        keywords = format_colormap(call, "viridis") | keywords
        if call.name.startswith("mesh"):  # without faces, the colormap applies to the edges
            keywords = {"facecolor": '"none"', "linewidth": "0.5"} | keywords
    if not call.prove(_is_small_grid, len(leading_arguments) - 1):
        keywords |= {"rstride": "1", "cstride": "1"}
    has_scale = select_calls(get_axes_calls(call).after, "colorbar caxis clim")
    if has_scale:  # by default, it spans only the mean heights of the faces
        leading_arguments[-1] = bind_temporary(call, leading_arguments[-1], "heights")
        keywords["clim"] = _format_value_range(leading_arguments[-1])
    has_contours = call.name.endswith("c")
    if has_contours:
        names = ("x_grid", "y_grid", "heights")[-len(leading_arguments) :]
        leading_arguments = [
            bind_temporary(call, *x) for x in zip(leading_arguments, names, strict=True)
        ]
    grid = _format_grid(call, leading_arguments)
    text = format_call(f"{AXES_3D}.plot_surface", *grid, **keywords)
    statements = []
    if has_scale and call.result_count:
        statements.append(f"plt.sci({AXES_3D}.collections[-1])")
    elif has_scale:
        name = get_free_name(call, "surface")
        text, statements = f"{name} = {text}", [f"plt.sci({name})"]
    if has_contours:
        offset = f"np.nanmin({leading_arguments[-1]})"
        colormap = format_colormap(call)
        statements.append(format_call(f"{AXES_3D}.contour", *grid, offset=offset, **colormap))
    return create_series(call, text, *statements, *_format_depth_order(call))


@register("pcolor")
def emit_colored_cells(call: Call) -> Code | None:
    if len(call.arguments) not in (1, 3) or call.arguments[0].form is Form.ARTISTS:
        return None
    values = _get_pixels(call, call.arguments[-1])
    corners = format_call(mark_matlab("get_grid"), *map(to_argument, call.arguments[:-1]), values)
    # The coordinates are the cells' corners, so the last row and column are not drawn.
    keywords = format_colormap(call) | {"clim": _format_value_range(values)}
    text = format_call(
        "plt.pcolormesh", f"*{corners}[:2]", f"{values.wrap()}[:-1, :-1]", **keywords
    )
    return create_series(call, text)


def _format_levels(call: Call, levels: Code | None, z: Code) -> str | None:
    if levels is None:
        return None
    if levels.form is not Form.SCALAR:
        return f"np.unique({format_flat(levels)})"  # ``[v v]`` selects one level
    spaced = f"np.linspace({_format_value_range(z)[1:-1]}, {add_constant(to_int(levels), 2)})"
    return spaced if call.name == "contourf" else f"{spaced}[1:-1]"


@register("contour contourf")
def emit_contours(call: Call) -> Code | None:
    data, spec, pairs = get_single_group(call, 4)
    codes = [code for _, code in data]
    levels = codes.pop() if len(codes) in (2, 4) else None
    if call.result_count:
        return None
    if levels and levels.form is Form.SCALAR:
        codes[-1] = bind_temporary(call, codes[-1], "heights")
    has_labels = (option := pop_option(pairs, "showtext")) and option.string == "on"
    style = split_line_spec(spec)
    if color := pop_option(pairs, "linecolor"):
        pairs += [Code('"Color"', Form.TEXT, string="color"), color]
    style |= convert_properties(pairs, frozenset({"color", "linewidth", "linestyle"}))
    keywords = {f"{name}s": f"[{x}]" if x[0] == "[" else x for name, x in style.items()}
    if call.name == "contourf":  # matplotlib draws no lines between the bands
        if keywords.keys() - {"linestyles", "colors"} or has_labels:
            return None
        keywords = {"extend": '"max"'} if levels and levels.form is not Form.SCALAR else {}
    keywords |= {} if "colors" in keywords else format_colormap(call)
    keywords |= {"offset": "0"} if is_spatial(call) else {}
    if "colors" in keywords and "linestyles" not in keywords:
        keywords["linestyles"] = '"-"'  # or negative levels are dashed
    text = format_call(
        f"plt.{call.name}",
        *_format_grid(call, codes),
        levels=_format_levels(call, levels, codes[-1]),
        **keywords,
    )
    return create_artist(call, f"plt.clabel({text})" if has_labels else text)
