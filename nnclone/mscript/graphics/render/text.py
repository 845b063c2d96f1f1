"""The matplotlib keyword arguments for the text of a graphics object."""

from functools import cache
from typing import Any

from matplotlib.font_manager import fontManager

from ..model.objects import GraphicsObject
from .tex import convert_label

SERIF_FONTS = ("times", "georgia", "cambria", "palatino", "garamond")
VERTICAL_ALIGNMENTS = {"middle": "center", "cap": "top"}
MONOSPACE_FONTS = ("courier", "consolas", "fixedwidth", "mono")


@cache
def _resolve_font_family(name: str) -> str:
    """Return the font `name` if it is installed, or else its generic family."""
    lowercase_name = name.lower()
    for font in fontManager.ttflist:
        if font.name.lower() == lowercase_name and lowercase_name != "helvetica":
            return font.name
    if lowercase_name.startswith(SERIF_FONTS):
        return "serif"
    return "monospace" if lowercase_name.startswith(MONOSPACE_FONTS) else "sans-serif"


def get_font_style(node: GraphicsObject, scale: float = 1) -> dict[str, Any]:
    """Return the font of `node`. A label without a FontSize or FontName inherits its parent's."""
    role = "Title" if getattr(node.parent, "Title", None) is node else "Label"
    multiplier = getattr(node.parent, f"{role}FontSizeMultiplier", 1.1)
    size = node.FontSize or multiplier * getattr(node.parent, "FontSize", 11)
    return {
        "fontsize": min(max(size * scale, 1), 200),
        "fontfamily": _resolve_font_family(node.FontName or getattr(node.parent, "FontName", "")),
        "fontweight": "bold" if node.FontWeight in ("bold", "demi") else "normal",
        "fontstyle": "normal" if node.FontAngle == "normal" else "italic",
    }


def format_label(
    node: GraphicsObject, lines: list[str], scale: float = 1
) -> tuple[str, dict[str, Any]]:
    """Return the matplotlib label for `lines`, and the text style of `node`."""
    label, inline_style = convert_label("\n".join(lines), node.Interpreter)
    style = get_font_style(node, scale) | (
        {"color": node.Color} if type(node.Color) is tuple else {}
    )
    return label, style | inline_style


def get_placement_style(node: GraphicsObject) -> dict[str, Any]:
    """Return the alignment, rotation and bounding box arguments of the text object `node`."""
    vertical = VERTICAL_ALIGNMENTS.get(node.VerticalAlignment, node.VerticalAlignment)
    style = {"ha": node.HorizontalAlignment, "va": vertical, "in_layout": False}
    style |= {"rotation": node.Rotation, "rotation_mode": "anchor"}
    face, edge = (c if type(c) is tuple else "none" for c in (node.BackgroundColor, node.EdgeColor))
    if face != "none" or edge != "none":
        width = 0 if node.LineStyle == "none" else node.LineWidth
        style["bbox"] = {
            "facecolor": face,
            "edgecolor": edge,
            "linewidth": width,
            "pad": node.Margin,
        }
    return style


def draw_constant_line_label(node: GraphicsObject, ax: Any, font_scale: float) -> None:
    """Draw the Label of `node`, an ``xline`` or a ``yline``, on `ax`."""
    horizontal, vertical = node.LabelHorizontalAlignment, node.LabelVerticalAlignment
    label, style = format_label(node, node.Label, font_scale)
    fractions = {"left": 0.01, "bottom": 0.01, "right": 0.99, "top": 0.99}
    opposite = {"left": "right", "right": "left", "top": "bottom", "bottom": "top"}
    if node.InterceptAxis == "x":
        style |= {
            "ha": opposite.get(horizontal, horizontal),
            "va": vertical.replace("middle", "center"),
        }
        style |= {"rotation": 90 if node.LabelOrientation == "aligned" else 0}
        position, transform = (
            (node.Value, fractions.get(vertical, 0.5)),
            ax.get_xaxis_transform(),
        )
    else:
        style |= {"ha": horizontal, "va": opposite.get(vertical, "center")}
        position, transform = (
            (fractions.get(horizontal, 0.5), node.Value),
            ax.get_yaxis_transform(),
        )
    ax.text(*position, label, transform=transform, in_layout=False, **style)
