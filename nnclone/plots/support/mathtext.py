"""Conversion of TeX to the subset that matplotlib's mathtext supports."""

import re

from matplotlib.cbook import is_math_text
from matplotlib.mathtext import MathTextParser

# Unsupported TeX commands, and their closest mathtext equivalents.
COMMAND_REPLACEMENTS = {
    "le": r"\leq",
    "ge": r"\geq",
    "mbox": r"\text",
    "textrm": r"\text",
    "tfrac": r"\frac",
}
COMMAND_REPLACEMENTS |= {"textbf": r"\mathbf", "textit": r"\mathit", "bm": r"\boldsymbol"}
COMMAND_REPLACEMENTS |= dict.fromkeys(
    ["displaystyle", "textstyle", "limits", "big", "Big", "bigg"], ""
)


def convert_to_mathtext(tex: str) -> str:
    """Return the formula `tex` as one line of mathtext between dollar signs."""
    source = re.sub(
        r"\\([A-Za-z]+)", lambda m: COMMAND_REPLACEMENTS.get(m[1], m[0]), " ".join(tex.split())
    )
    return f"${source}$"


def can_typeset(label: str) -> bool:
    """Return whether mathtext can parse the one-line `label`; matplotlib checks only on drawing."""
    if not is_math_text(label):
        return True
    # Fonts are chosen when the figure is drawn, so this check must ignore missing glyphs.
    try:
        MathTextParser("path").parse(label.encode("ascii", "replace").decode())
    except ValueError, RecursionError:
        return False
    return True
