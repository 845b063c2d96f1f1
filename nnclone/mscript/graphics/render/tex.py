r"""Conversion to matplotlib labels from MATLAB's TeX (``\alpha``, ``x^2``, ``w_{ij}``), or LaTeX.

A label that cannot be parsed is displayed literally, as in MATLAB.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from matplotlib._mathtext_data import tex2uni

from nnclone.plots.support.figures import escape_label
from nnclone.plots.support.mathtext import can_typeset, convert_to_mathtext

from ..model.colors import parse_color_name

MAX_LABEL_LENGTH = 2_000  # characters; a longer label is displayed literally
MAX_NESTING_DEPTH = 20
SYMBOLS = {name: chr(code) for name, code in tex2uni.items() if name.isalpha() and len(name) > 1}
SYMBOLS |= {"circ": "°", "o": "ο", "phi": "φ", "epsilon": "ε", "newline": "\n", "0": "∅"}
SYMBOLS |= {"le": "≤", "ge": "≥", "surd": "√", "neq": "≠", "copyright": "©"}
FONT_COMMANDS = {
    "bf": {"fontweight": "bold"},
    "it": {"fontstyle": "italic"},
    "sl": {"fontstyle": "italic"},
}
FONT_COMMANDS["rm"] = {"fontweight": "normal", "fontstyle": "normal"}
# A command ends where its name does, so ``\Deltat`` and ``\itx`` need no space.
_NAMES = "|".join(sorted([*SYMBOLS, *FONT_COMMANDS], key=len, reverse=True))
_TOKEN = re.compile(
    rf"\\(?:fontsize|fontname|color(?:\[rgb\])?)\{{[^{{}}]*\}}|\\(?:{_NAMES})|\\?.", re.DOTALL
)
_MATH_ESCAPES = {" ": r"\ ", "\\": r"\backslash ", "^": "ˆ", "~": r"\sim ", "'": "’", "\n": ""}
_MATH_ESCAPES |= {character: "\\" + character for character in "{}_%$#"}


def _apply_font_command(command: str, style: dict[str, Any]) -> None:
    name, _, argument = command[1:].removesuffix("}").partition("{")
    if name == "fontsize" and 0 < float(argument) < 500:
        style["fontsize"] = float(argument)
    elif name == "color[rgb]":
        red, green, blue = (min(max(float(x), 0), 1) for x in argument.replace(",", " ").split())
        style["color"] = red, green, blue
    elif name == "color" and (color := parse_color_name(argument)):
        style["color"] = color
    style.update(FONT_COMMANDS.get(name, {}))


class _TexParser:
    """A parser of MATLAB's TeX subset. Only font commands before the first character apply."""

    def __init__(self, text: str) -> None:
        self.tokens: Iterator[str] = iter(_TOKEN.findall(text))
        self.style: dict[str, Any] = {}
        self.has_output = False

    def parse_group(self, depth: int, is_math: bool) -> str:
        parts: list[str] = []
        for token in self.tokens:
            if token == "}" and depth:
                return "".join(parts)
            parts.append(self.parse_item(token, depth, is_math))
        if depth:
            raise ValueError("A brace is not closed.")
        return "".join(parts)

    def parse_item(self, token: str, depth: int, is_math: bool) -> str:
        if depth > MAX_NESTING_DEPTH or token in ("}", "", "\\"):
            raise ValueError("The braces do not match.")
        if token == "{":
            return self.parse_group(depth + 1, is_math)
        if token in "^_":
            script = f"{token}{{{self.parse_item(next(self.tokens, ''), depth + 1, True)}}}"
            return "{}" + script if is_math else rf"$\mathdefault{{{script}}}$"
        if token[1:] in FONT_COMMANDS or token.endswith("}") and len(token) > 2:
            _apply_font_command(token, {} if self.has_output or depth else self.style)
            return ""
        if token[0] == "\\" and token[1:] not in SYMBOLS and token[1] not in "\\{}_^":
            raise ValueError(f"{token} is not a command.")
        self.has_output = True
        character = SYMBOLS.get(token[1:], token[-1])
        if is_math:
            return _MATH_ESCAPES.get(
                character, character if character.isalnum() else f"{{{character}}}"
            )
        return character.replace("$", r"\$")


def _convert_tex(text: str) -> tuple[str, dict[str, Any]]:
    parser = _TexParser(re.sub(r"\^(\\circ|\{\\circ\})", "°", text))
    label = parser.parse_group(0, False)
    # Merge a subscript with the following superscript, so that they are stacked.
    label = re.sub(r"(\{_\{[^{}]*\})\}\$\$\\mathdefault\{(?=\^)", r"\1", label)
    return ("\u200b" if label.startswith("_") else "") + label, parser.style


def _convert_latex(text: str) -> str:
    text = re.sub(r"\$\$|\\[()\[\]]", "$", text)
    parts = re.split(r"(?<!\\)\$", text)
    if len(parts) % 2 == 0:
        raise ValueError("A dollar sign is not closed.")
    parts[1::2] = map(convert_to_mathtext, parts[1::2])
    parts[::2] = [re.sub(r"\\text\w\w\{([^{}]*)\}|\\([%_&#])", r"\1\2", p) for p in parts[::2]]
    return "".join(parts)


def _remove_unprintable(text: str) -> str:
    """Remove control characters from `text`, and narrow accents that follow wide characters.

    No font has glyphs for these.
    """
    characters: list[str] = []
    for character in text.expandtabs(4):
        follows_wide = characters and unicodedata.east_asian_width(characters[-1]) == "W"
        is_invalid_accent = (
            follows_wide
            and unicodedata.combining(character)
            and unicodedata.east_asian_width(character) != "W"
        )
        if not is_invalid_accent and (
            character.isprintable() or character.isspace() and character != "\r"
        ):
            characters.append(character)
    return "".join(characters)


@lru_cache(maxsize=1024)
def convert_label(text: str, interpreter: str = "tex") -> tuple[str, dict[str, Any]]:
    """Return `text` as a matplotlib label, and the font properties that its commands set."""
    text = _remove_unprintable(text)
    if interpreter != "none" and len(text) <= MAX_LABEL_LENGTH and re.search(r"[\\^_{$]", text):
        try:
            label, style = (
                _convert_tex(text) if interpreter == "tex" else (_convert_latex(text), {})
            )
        except ValueError:
            return escape_label(text), {}
        if all(map(can_typeset, label.split("\n"))):
            return label, style
    return escape_label(text), {}
