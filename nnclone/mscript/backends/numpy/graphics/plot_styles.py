"""Conversion of MATLAB's line specifications, labels and graphics properties to matplotlib."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ....graphics.plot_arguments import parse_line_spec
from ..code import VECTORS, Code, Form, Unsupported, create_string, format_call, format_string
from ..conversion import convert, narrow_form, to_argument
from ..names import mark_matlab, split_names

_MARKERS = {"diamond": "D", "pentagram": "*", "hexagram": "", "square": "s"}
_MARKERS |= {name[0]: symbol for name, symbol in _MARKERS.items()}
_HEXAGRAM = "(6, 1, 0)"  # matplotlib has no format character for it
_FILLABLE_MARKERS = frozenset({*"o^v<>", "square", "diamond", "pentagram", "hexagram"})
_COLORS = {"black": "k", "blue": "b", "red": "r", "green": "g", "yellow": "y", "cyan": "c"}
_COLORS |= {"magenta": "m", "white": "w"}
_SPEC_TOKEN = re.compile("|".join([*_COLORS, *_MARKERS, "--", r"-\.", r"\S"]))
# An underscore inside a word, as in ``train_data``, is not taken for a subscript.
MARKUP = re.compile(r"[\\^$]|_(\{|\w\b|\d|$)")
_SAME_NAME = (
    "color linewidth linestyle marker markersize markerfacecolor markeredgecolor fontsize "
    "fontweight fontname rotation facecolor edgecolor backgroundcolor"
)
PROPERTIES = {name: name for name in _SAME_NAME.split()}
PROPERTIES |= {"displayname": "label", "fontangle": "fontstyle", "facealpha": "alpha"}
PROPERTIES |= {"horizontalalignment": "ha", "verticalalignment": "va"}
PROPERTIES |= {"xdata": "xdata", "ydata": "ydata", "interpreter": ""}
_LINE_KEYWORDS = "color linewidth linestyle marker markersize markerfacecolor markeredgecolor label"
_PATCH_KEYWORDS = "facecolor edgecolor linewidth linestyle alpha label"
_TEXT_KEYWORDS = "color fontsize fontweight fontname fontstyle rotation ha va backgroundcolor"
# The keyword arguments that each kind of matplotlib artist accepts.
LINE_KEYWORDS, PATCH_KEYWORDS, TEXT_KEYWORDS = (
    frozenset(x.split()) for x in (_LINE_KEYWORDS, _PATCH_KEYWORDS, _TEXT_KEYWORDS)
)
# These change no data, label or limit, so matplotlib's defaults replace them.
_COSMETIC_PROPERTIES = split_names(
    "tag clipping erasemode linesmoothing linejoin fontsmoothing fontunits margin edgealpha "
    "markeredgealpha facelighting edgelighting ambientstrength diffusestrength specularstrength "
    "hittest pickableparts maxheadsize"
)
_TEXT_BOX_PROPERTIES = split_names("edgecolor linewidth linestyle")


@dataclass(frozen=True)
class LineSpec(Code):
    """A matplotlib format string."""

    marker: str = "none"  # MATLAB's name

    @property
    def has_line(self) -> bool:
        return not {"-", ":"}.isdisjoint(self.text)

    @property
    def keywords(self) -> dict[str, str]:
        """Return the arguments for the parts of the line spec that the format string lacks."""
        if self.marker != "hexagram":
            return {}
        return {"marker": _HEXAGRAM} | ({} if self.has_line else {"linestyle": '"none"'})


def convert_line_spec(code: Code) -> LineSpec | None:
    """Return the matplotlib format for `code`, or None if `code` is not a line specification."""
    if code.form is not Form.TEXT:
        return None
    if code.string is None:
        marker = "none" if code.type.is_scalar else "o"  # a single character is usually a color
        return LineSpec(code.text, Form.TEXT, marker=marker)
    if (style := parse_line_spec(code.string)) is None:
        return None
    tokens = _SPEC_TOKEN.findall(code.string.lower())
    text = "".join((_COLORS | _MARKERS).get(token, token) for token in tokens)
    return LineSpec(format_string(text), Form.TEXT, string=text, marker=style.get("Marker", "none"))


def find_property(code: Code) -> str | None:
    """Return the property that `code` names, in full or by a unique prefix."""
    word = (code.string or "").lower().strip()
    matches = [name for name in PROPERTIES if word and name.startswith(word)]
    return word if word in PROPERTIES else matches[0] if len(matches) == 1 else None


def split_line_spec(spec: LineSpec | None) -> dict[str, str]:
    """Return the ``color``, ``linestyle`` and ``marker`` arguments set by the converted `spec`."""
    if spec and spec.string is None:
        raise Unsupported(f"The line style {spec} is not known before the script runs.")
    keywords = {}
    for token in re.findall(r"--|-\.|.", (spec and spec.string) or ""):
        name = "color" if token in "rgbcmykw" else "linestyle" if token[0] in "-:" else "marker"
        keywords[name] = f'"{token}"'
    return keywords | (spec.keywords if spec else {})


def convert_line_style(specs: Sequence[LineSpec | None], pairs: Sequence[Code]) -> dict[str, str]:
    """Return the keyword arguments of lines with the format strings `specs` and options `pairs`.

    As in MATLAB, markers are unfilled by default.
    """
    keywords = {k: x for spec in specs if spec for k, x in spec.keywords.items()}
    keywords |= convert_properties(pairs, LINE_KEYWORDS)
    options = zip(pairs[::2], pairs[1::2], strict=True)
    markers = [*specs, *(convert_line_spec(x) for k, x in options if find_property(k) == "marker")]
    is_fillable = any(x and x.marker in _FILLABLE_MARKERS for x in markers)
    has_only_markers = all(
        x and x.string and x.marker not in ("none", ".") and not x.has_line for x in specs
    )
    if specs and has_only_markers and "linewidth" in keywords and "linestyle" not in keywords:
        keywords["markeredgewidth"] = keywords.pop("linewidth")
    is_hollow = is_fillable and "markerfacecolor" not in keywords
    return keywords | ({"mfc": '"none"'} if is_hollow else {})


def format_value(value: Code) -> str:
    return to_argument(convert(value, Form.ROW) if narrow_form(value).form in VECTORS else value)


def _convert_value(name: str, value: Code) -> str:
    if value.string is None and name == "displayname" and re.search(r"[\\^$]|_\{", value.text):
        return format_call(mark_matlab("format_label"), value)
    if value.string is None:
        return format_value(value)
    if name == "displayname":
        return create_string(convert_markup(value.string)[0]).text
    word = value.string if name == "fontname" else value.string.lower()
    if name.endswith("color") and word in ("flat", "interp"):
        raise Unsupported(f"The color {value} has no counterpart in matplotlib.")
    if name == "marker" and _MARKERS.get(word) == "":
        return _HEXAGRAM
    renamed = _MARKERS if name == "marker" else {"middle": "center", "cap": "top"}
    return create_string((renamed | {"demi": "demibold"}).get(word, word)).text


def convert_properties(
    pairs: Sequence[Code], accepted_properties: frozenset[str]
) -> dict[str, str]:
    """Return the keyword arguments for the ``name, value`` `pairs`.

    Raise `Unsupported` for a property that is neither cosmetic nor in `accepted_properties`.
    """
    keywords = {}
    for label, value in zip(pairs[::2], pairs[1::2], strict=False):
        name, word = find_property(label), (label.string or "").lower()
        is_box_style = word in _TEXT_BOX_PROPERTIES and "fontsize" in accepted_properties
        if (word in _COSMETIC_PROPERTIES or is_box_style) and value.is_pure:
            continue
        if name is None or PROPERTIES[name] not in accepted_properties | {""}:
            raise Unsupported(f"The graphics property {label} has no counterpart in matplotlib.")
        keywords[PROPERTIES[name]] = _convert_value(name, value)
    if len(pairs) % 2:
        raise Unsupported(f"The graphics property {pairs[-1]} has no value.")
    keywords.pop("", None)
    return keywords


def pop_option(pairs: list[Code], name: str) -> Code | None:
    """Remove the lower-case property `name` from `pairs`, and return its value."""
    for index in range(0, len(pairs) - 1, 2):
        if (pairs[index].string or "").lower() == name:
            pairs.pop(index)
            return pairs.pop(index)
    return None


def convert_markup(text: str, interpreter: str = "tex") -> tuple[str, dict[str, Any]]:
    """Return `text` with its TeX markup as mathtext, and the font properties that it sets."""
    if not MARKUP.search(text):
        return text, {}
    from ....graphics.render import tex

    label, style = tex.convert_label(text, interpreter)
    return re.sub(r"\$\\mathdefault\{(.*?)\}\$", r"$\1$", label), style


def split_properties(arguments: Sequence[Code], start: int = 1) -> tuple[list[Code], list[Code]]:
    """Split `arguments` at the first property name into leading arguments and name-value pairs."""
    for index in range(start, len(arguments) - 1):
        is_name = len(arguments[index].string or "") > 2 and (len(arguments) - index) % 2 == 0
        if is_name and (find_property(arguments[index]) or not convert_line_spec(arguments[index])):
            return list(arguments[:index]), list(arguments[index:])
    return list(arguments), []


def get_interpreter(pairs: Sequence[Code]) -> str:
    values = (
        v
        for name, v in zip(pairs[::2], pairs[1::2], strict=False)
        if find_property(name) == "interpreter"
    )
    return next(((x.string or "tex").lower() for x in values), "tex")
