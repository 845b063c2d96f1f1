"""TeX formulas: normalization to the subset that every writer supports, and MathML."""

import html
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from xml.etree import ElementTree

from latex2mathml import commands
from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol

from nnclone.core.text_width import WIDE_CHARACTERS

MAX_FORMULA_LENGTH = 4_000
MAX_BRACE_DEPTH = 30
EM_SPACE = "\u2003"
# latex2mathml accepts these, but they define macros or set attributes instead of typesetting.
REJECTED_COMMANDS = {
    *("def", "newcommand", "newenvironment", "DeclareMathOperator", "let"),
    *("href", "style", "class", "unicode", "verb"),
}
ENVIRONMENTS = {"array", "cases", "aligned", "smallmatrix"} | {
    f"{prefix}matrix" for prefix in ("", "p", "b", "B", "v", "V")
}
# Display environments cannot be nested in a formula, so they become their inner equivalents.
_SUBSTITUTIONS = (
    (r"\\(?:begin|end)\{(?:equation|displaymath|math)\*?\}", ""),
    (r"\\(?:nonumber|notag)\b|\\label\{[^{}]*\}", ""),
    (r"\\tag\{([^{}]*)\}", r"\\qquad\\text{(\1)}"),
    (r"\\(begin|end)\{(?:align\*?|split)\}", r"\\\1{aligned}"),
    (r"\\begin\{eqnarray\*?\}", r"\\begin{array}{rcl}"),
    (r"\\begin\{(?:gather\*?|gathered|multline\*?)\}", r"\\begin{array}{c}"),
    (r"\\end\{(?:eqnarray|gather|gathered|multline)\*?\}", r"\\end{array}"),
    (r"\\[mh]box\b", r"\\text"),
    (r"\\text\{([^{}$]*)\$([^$]+)\$([^{}$]*)\}", r"\\text{\1}\2\\text{\3}"),
    (r"\\textcolor(\{\w+\})\{", r"{\\color\1"),
    (r"\\(?:tiny|small|normalsize|large|Large|LARGE|huge|Huge|mathop)(?![A-Za-z])", ""),
    (r"\\arg(?![A-Za-z])", r"\\operatorname{arg}"),
    (r"\\bm\b", r"\\boldsymbol"),
    (r"\\cr\b", r"\\\\"),
    (r"(?<!\\left)(?<!\\right)\\\|((?:[^&\\|]|\\[A-Za-z])+?)\\\|", r"\\left\\|\1\\right\\|"),
    (r"(?<!\\)([%#])", r"\\\1"),
)
_TEXT_OR_WIDE_PATTERN = re.compile(
    rf"\\text(?:rm|bf|it|tt|sf)?\s*\{{[^{{}}]*\}}|([{WIDE_CHARACTERS}]+)"
)
_FUNCTION_NAME_PATTERN = re.compile(r"[A-Za-z]{2,}")


@cache
def _list_known_commands() -> set[str]:
    return set(re.findall(r"\\([A-Za-z]+)", repr(vars(commands)))) | {"begin", "end"}


def _is_supported_command(name: str) -> bool:
    is_known = name in _list_known_commands() or convert_symbol(f"\\{name}") is not None
    return is_known and name not in REJECTED_COMMANDS


def _has_balanced_braces(tex: str) -> bool:
    depth = 0
    for token in re.findall(r"\\.|[{}]", tex):
        depth += {"{": 1, "}": -1}.get(token, 0)
        if not 0 <= depth <= MAX_BRACE_DEPTH:
            return False
    return depth == 0


def _rewrite_plain_tex(tokens: Iterator[str]) -> str:
    r"""Rewrite ``\over``, ``\bf`` and ``\matrix`` for pandoc in the current group of `tokens`."""
    parts: list[str] = []
    for token in tokens:
        if token == "}":
            break
        if token != "{":
            parts.append(token)
        elif parts and parts[-1] in (r"\matrix", r"\pmatrix", r"\cases", r"\eqalign"):
            name = parts.pop()[1:].replace("eqalign", "aligned")
            parts.append(rf"\begin{{{name}}}{_rewrite_plain_tex(tokens)}\end{{{name}}}")
        else:
            parts.append(f"{{{_rewrite_plain_tex(tokens)}}}")
    if {r"\begin", "&", "\\\\"}.isdisjoint(parts):
        for index, token in reversed(list(enumerate(parts))):
            before, after = "".join(parts[:index]), "".join(parts[index + 1 :]).strip()
            if token in (r"\rm", r"\bf", r"\it", r"\cal", r"\sf", r"\tt"):
                parts[index:] = [rf"\math{token[1:]}{{{after}}}"]
            elif token in (r"\over", r"\choose"):
                return (r"\frac" if token == r"\over" else r"\binom") + f"{{{before}}}{{{after}}}"
    return "".join(parts)


def _normalize_text(match: re.Match[str]) -> str:
    """Wrap `match` in a text command if it consists of wide characters.

    If `match` is already a text command, escape the ``_`` and ``&`` in it.
    """
    return rf"\text{{{match[1]}}}" if match[1] else re.sub(r"(?<!\\)[_&]", r"\\\g<0>", match[0])


def adapt_formula_to_typst(tex: str) -> str:
    """Add spacing between the columns of `cases` and `array` environments in `tex`.

    Pandoc converts their column separators to alignment points.
    """

    def separate_columns(match: re.Match[str]) -> str:
        if match[1]:  # between brackets it becomes a matrix
            return match[0]
        return re.sub(r"(?<!\\)&(?:\s*(=)\s*&)?", lambda m: "&=" if m[1] else r"&\quad ", match[0])

    tex = (
        _remove_last_row_break(tex)
        .replace(r"\left\|", r"\left\Vert ")
        .replace(r"\right\|", r"\right\Vert ")
    )
    pattern = r"(\\left\s*[(\[|]\s*)?\\begin\{(?:cases|array)\}.*?\\end"
    return re.sub(pattern, separate_columns, tex)


def _remove_last_row_break(tex: str) -> str:
    return re.sub(r"\\\\\s*(?=\\end)", "", tex.replace(r"\hline", ""))


def adapt_formula_to_word(tex: str) -> str:
    """Rewrite the normalized formula `tex`, so that Word and LibreOffice lay it out alike."""
    # LibreOffice prints the & of an array with the columns "rl".
    tex = _replace_aligned_by_array(_remove_last_row_break(tex), "ll")
    tex = re.sub(r"\\mathrm\{([A-Za-z]{2,})\}", r"\\text{\1}", tex)
    tex = re.sub(
        r"\\(q?)quad(?![A-Za-z])", lambda m: rf"\text{{{EM_SPACE * (1 + len(m[1]))}}}", tex
    )
    tex = re.sub(r"\\lim(?![A-Za-z])", r"\\text{lim}", tex)
    # A sum takes the next element as its operand, so a parenthesis must be one element.
    pattern = r"\\text\{[^{}]*\}|\\(?:left|right|[bB]ig+[lr]?)\s*[()]|([()])"
    parentheses = "".join(re.findall(pattern, tex))
    if re.fullmatch(r"(?:\((?:\((?:\(\))*\))*\))*", parentheses):
        delimiters = {"(": r"\left(", ")": r"\right)"}
        paired_tex = re.sub(pattern, lambda match: delimiters.get(match[1], match[0]), tex)
        tex = paired_tex if normalize_formula(paired_tex) else tex
    # LibreOffice needs an operand on both sides of a relation in a cell.
    return re.sub(r"&\s*=", "&\\\\text{\u200b}=", re.sub(r"=\s*&", "=\\\\text{\u200b}&", tex))


def _replace_aligned_by_array(tex: str, column_pair: str) -> str:
    column_count = 1 + max(row.count("&") for row in tex.split("\\\\"))
    alignment = (column_pair * column_count)[:column_count]
    tex = tex.replace(r"\begin{aligned}", rf"\begin{{array}}{{{alignment}}}")
    return tex.replace(r"\end{aligned}", r"\end{array}")


@lru_cache(maxsize=512)
def normalize_formula(tex: str) -> str | None:
    r"""Return `tex` in the supported subset, or None if it is not a valid formula.

    Only typesetting commands are supported, so a ``.tex`` file never runs a user's ``\input``.
    """
    if len(tex) > MAX_FORMULA_LENGTH or not _has_balanced_braces(tex):
        return None
    tex = " ".join(tex.split())
    for pattern, replacement in _SUBSTITUTIONS:
        tex = re.sub(pattern, replacement, tex)
    tex = _rewrite_plain_tex(iter(re.findall(r"\\[A-Za-z]+|\\?.", tex)))
    tex = _TEXT_OR_WIDE_PATTERN.sub(_normalize_text, tex).strip()
    if r"\begin" not in tex and r"\substack" not in tex and "\\\\" in tex:
        tex = rf"\begin{{aligned}}{tex}\end{{aligned}}"
    begin_names, end_names = (re.findall(rf"\\{x}\s*\{{(.*?)\}}", tex) for x in ("begin", "end"))
    tex_without_escapes = re.sub(r"\\.", "", tex)
    if (
        not tex
        or not all(map(_is_supported_command, filter(None, re.findall(r"\\([A-Za-z]+)|\\.", tex))))
        or sorted(begin_names) != sorted(end_names)
        or not ENVIRONMENTS.issuperset(begin_names)
        or re.search(r"\^\^|\$|\\$" if begin_names else r"\^\^|[$&]|\\$", tex_without_escapes)
    ):
        return None
    try:
        convert_to_mathml(tex)
    except Exception:  # latex2mathml's exceptions have no common base class
        return None
    return tex


def convert_to_mathml(tex: str, is_display: bool = False) -> str:
    """Convert the normalized formula `tex` to an escaped ``<math>`` element."""
    source = _replace_aligned_by_array(tex, "rl")
    root = convert_to_element(source, display="block" if is_display else "inline")
    for element in list(root.iter()):
        # The library's text holds character references, and its own serializer escapes nothing.
        element.text = element.text and html.unescape(element.text)
        if element.tag == "mtext" and element.text:
            element.text = re.sub(r"\\([%#&_$])", r"\1", element.text)
        if element.tag == "mi" and re.fullmatch("[Γ-Ω]", element.text or ""):
            element.set("mathvariant", "normal")  # upright, as in TeX
        if element.tag == "msup" and html.unescape(element[-1].text or "").startswith("′"):
            element.tag = "mrow"  # the glyph of a prime is raised already
        _separate_function_names(element)
    root.set("alttext", tex)
    return ElementTree.tostring(root, encoding="unicode", short_empty_elements=False)


def _separate_function_names(parent: ElementTree.Element) -> None:
    r"""Add thin spaces around function names such as ``\sin`` in the MathML element `parent`.

    TeX adds these spaces, but browsers do not.
    """
    if parent.tag != "mrow":
        return
    children = list(parent)
    for index in range(len(children) - 1, 0, -1):
        pair = children[index - 1 : index + 1]
        has_name = any(
            _FUNCTION_NAME_PATTERN.fullmatch(x.text or "") for x in pair if x.tag == "mi"
        )
        if has_name and all(x.tag not in ("mo", "mspace") for x in pair):
            parent.insert(index, ElementTree.Element("mspace", width="0.167em"))
