"""Fallback fonts for characters that matplotlib's default font lacks, such as Chinese."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from matplotlib import cbook, font_manager
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.text import Text

# Tried before the other installed fonts: the default sans-serif faces of Linux, Windows and macOS.
PREFERRED_FAMILIES = (
    "DejaVu Sans",
    "Noto Sans CJK SC",
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Source Han Sans SC",
    "Noto Sans CJK JP",
    "WenQuanYi Micro Hei",
    "SimHei",
    "Malgun Gothic",
    "Arial Unicode MS",
)
MISSING_FONT_MESSAGE = (
    "No installed font has the characters {!r}, so figures show them as boxes. Install a font that "
    "has them; for Chinese, Japanese and Korean, Noto Sans CJK (Debian and Ubuntu: "
    "apt install fonts-noto-cjk)."
)


def _load_font(font: FontProperties) -> Any:
    return font_manager.get_font(font_manager.findfont(font))


@cache
def list_font_families() -> list[str]:
    """Return all font families, preferred first, including any missing from matplotlib's cache."""
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(OSError, RuntimeError):  # such as a bitmap font, which cannot be drawn
            fontManager.addfont(path)
    # The "Last Resort" font maps every character to a placeholder glyph.
    names = {
        font.name for font in fontManager.ttflist if "LastResort" not in font.name.replace(" ", "")
    }
    return [name for name in PREFERRED_FAMILIES if name in names] + sorted(
        names.difference(PREFERRED_FAMILIES)
    )


@cache
def find_font_family(character: str) -> str | None:
    """Return the first installed family that has `character`, or None."""
    for family in list_font_families():
        with suppress(OSError, RuntimeError):
            if _load_font(FontProperties(family=[family])).get_char_index(ord(character)):
                return family
    return None


def _find_missing_characters(text: Text) -> set[str]:
    if text.get_text().isascii():
        return set()
    face = _load_font(text.get_fontproperties())
    return {c for c in text.get_text() if c > "\x7f" and not face.get_char_index(ord(c))}


def _add_families(texts: Iterable[Text]) -> set[str]:
    """Add fallback font families to `texts`, and return the characters that no font supports."""
    missing_characters: set[str] = set()
    for text in texts:
        family_by_character = {
            character: find_font_family(character)
            for character in sorted(_find_missing_characters(text))
        }
        missing_characters.update(
            character for character, family in family_by_character.items() if family is None
        )
        current_families, fallback_families = (
            text.get_fontfamily(),
            [family for family in family_by_character.values() if family],
        )
        if fallback_families:
            # Plain text falls back a character at a time, and so keeps the first font's minus
            # sign. Text with mathematics in it is drawn with the first font alone.
            order = (
                [*fallback_families, *current_families]
                if cbook.is_math_text(text.get_text())
                else [*current_families, *fallback_families]
            )
            text.set_fontfamily(list(dict.fromkeys(order)))
    return missing_characters


class _MissingFontWarning:
    is_issued = False


@contextmanager
def use_fallback_fonts(figure: Figure) -> Iterator[None]:
    """Add fallback fonts to the texts of `figure`, and warn once about missing characters."""
    missing_characters = _add_families(figure.findobj(Text))
    if not missing_characters:
        yield
        return
    if not _MissingFontWarning.is_issued:
        _MissingFontWarning.is_issued = True
        warnings.warn(
            MISSING_FONT_MESSAGE.format("".join(sorted(missing_characters))[:10]), stacklevel=1
        )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield
