"""Conversion of the markup in MATLAB's published comments to document blocks."""

import itertools
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from nnclone.core.text_width import WIDE_CHARACTERS
from nnclone.io.encoding import decode_text
from nnclone.network.model.input_warnings import warn_once

from .document import Handout
from .formulas import normalize_formula
from .html_import import add_html
from .markup import apply_style, create_formula_span, create_link
from .model import Span

type FileLoader = Callable[[str], bytes | None]

# A delimiter is not next to a letter or digit outside it, so ``a*b*c`` and ``x_1_y`` are text.
# Chinese has no spaces, so its characters do not count as letters.
_LETTER = rf"[^\W_{WIDE_CHARACTERS}]"
_INLINE_PATTERN = re.compile(
    r"\$\$(?P<display>[^$]{1,4000})\$\$"
    r"|(?<![\\$])\$(?P<math>(?!\s)[^$]{1,4000}(?<!\s)|\s[^$]{0,4000}\s)\$(?!\d)"
    r"|(?<!<)<(?P<link>(?:https?://|ftp://|mailto:|matlab:|file:)[^<>]{1,2000})>"
    rf"|(?<!{_LETTER})(?<![)\]])(?:"
    r"(?<!\*)\*(?P<strong>(?!\s)[^*]{1,1000}(?<!\s))\*(?!\*)"
    r"|(?<!_)_(?P<em>(?![\s_]).{1,1000}?(?<![\s_]))_(?!_)"
    r"|(?<!\|)\|(?P<code>(?!\s)[^|]{1,1000}(?<!\s))\|(?!\|)"
    rf")(?!{_LETTER})"
)
_BLOCK_PATTERN = re.compile(
    r"^ ?<(?P<tag>html|latex)>(?P<content>.*?)</(?P=tag)>"
    r"|^ ?<include>(?P<include>[^<>\n]+)</include>"
    r"|^ ?<<(?P<image>[^<>\n]+)>> *$",
    re.MULTILINE | re.DOTALL | re.IGNORECASE,
)
_LINE_BREAK_IN_CJK_PATTERN = re.compile(rf"(?<=[{WIDE_CHARACTERS}])\n(?=[{WIDE_CHARACTERS}])")


def add_comment_text(handout: Handout, lines: Sequence[str], load_file: FileLoader) -> None:
    """Add comment `lines`, without their ``%``, to `handout`.

    `load_file` returns the content of an image or an included file, or None if there is none.
    """
    text, offset = "\n".join(lines), 0
    for match in _BLOCK_PATTERN.finditer(text):
        _add_paragraphs(handout, text[offset : match.start()])
        offset = match.end()
        if name := match["image"]:
            _add_image(handout, name.strip(), load_file)
        elif name := match["include"]:
            _add_included_file(handout, name.strip(), load_file)
        elif match["tag"].lower() == "html":
            add_html(handout, match["content"], load_file)
        else:
            _add_latex(handout, textwrap.dedent(match["content"]).strip())
    _add_paragraphs(handout, text[offset:])


def _add_image(handout: Handout, name: str, load_file: FileLoader) -> None:
    if re.match(r"https?://", name):  # a document loads nothing from the network
        handout.add_prose(create_link([Span(name)], name))
    else:
        handout.add_image(load_file(name), name)


def _add_included_file(handout: Handout, name: str, load_file: FileLoader) -> None:
    content = load_file(name)
    if content is None:
        handout.add_prose([Span(name)])
    else:
        handout.add_code(
            decode_text(content, name), "matlab" if Path(name).suffix == ".m" else "text"
        )


def _add_latex(handout: Handout, source: str) -> None:
    """Add the ``<latex>`` block `source`, typeset if a formula or table, otherwise as code."""
    formula = re.sub(r"(?s)^(?:\$\$?|\\\[)(.*?)(?:\$\$?|\\\])$", r"\1", source)
    table = re.fullmatch(r"(?s)\\begin\{tabular\}\{[^{}]*\}(.*)\\end\{tabular\}", source)
    if table:
        body = re.sub(r"\\(?:hline|toprule|midrule|bottomrule)\b", "", table[1])
        rows = [re.split(r"(?<!\\)&", row) for row in body.split("\\\\") if row.strip()]
        if len(rows) > 1 and len(set(map(len, rows))) == 1:
            header, *cells = ([_parse_latex_text(cell) for cell in row] for row in rows)
            handout.add_table(header, cells)
            return
    if (formula != source or source.startswith(r"\begin")) and normalize_formula(formula):
        handout.add_equation(formula)
    elif re.search(r"\\[A-Za-z]", re.sub(r"\$[^$]*\$|\\text(?:bf|it|tt)\b", "", source)):
        warn_once(f"The <latex> block {source[:40]!r} is shown as source.")
        handout.add_code(source, "text")
    else:
        handout.add_prose(_parse_latex_text(source))


def _parse_latex_text(text: str) -> list[Span]:
    spans = []
    for k, token in enumerate(re.split(r"(\$[^$]+\$|\\text(?:bf|it|tt)\{[^{}]*\})", text.strip())):
        if k % 2 == 0:
            spans.append(Span(re.sub(r"\\([%&_#])", r"\1", token)))
        elif token.startswith("$"):
            spans.append(create_formula_span(token[1:-1]))
        elif token.startswith(r"\texttt"):
            spans.append(Span(token[8:-1], "code"))
        else:
            style = "strong" if token.startswith(r"\textbf") else "em"
            spans += apply_style(_parse_latex_text(token[8:-1]), style)  # type: ignore[arg-type]
    return [span for span in spans if span.text]


def _split_paragraphs(text: str) -> Iterator[list[str]]:
    """Split `text` at blank lines, except inside a preformatted block, and yield the parts."""
    preformatted_lines: list[str] = []
    for has_text, group in itertools.groupby(text.split("\n"), lambda line: bool(line.strip())):
        lines = list(group)
        if preformatted_lines and not has_text or has_text and _is_preformatted(lines):
            preformatted_lines += lines
        elif has_text:
            yield from filter(None, [preformatted_lines, lines])
            preformatted_lines = []
    if preformatted_lines:
        yield preformatted_lines


def _is_preformatted(lines: list[str]) -> bool:
    return all(line.startswith(("  ", "\t", " \t")) for line in lines if line.strip())


def _add_paragraphs(handout: Handout, text: str) -> None:
    for lines in _split_paragraphs(text):
        if _is_preformatted(lines):
            # Three spaces mark MATLAB code, and two mark plain text.
            for is_code, chunks in itertools.groupby(
                re.split(r"\n\s*\n", "\n".join(lines).rstrip()), lambda x: x.startswith("   ")
            ):
                handout.add_code(
                    textwrap.dedent("\n\n".join(chunks)), "matlab" if is_code else "text"
                )
            continue
        prose, *parts = re.split(r"(?m)^ ?([*#]) ", "\n".join(lines))
        _add_prose(handout, _join_lines(prose))
        items = zip(parts[::2], parts[1::2], strict=True)
        for bullet, group in itertools.groupby(items, lambda item: item[0]):
            handout.add_list([parse_inline_markup(_join_lines(x)) for _, x in group], bullet == "#")


def _join_lines(text: str) -> str:
    stripped_text = "\n".join(line.strip() for line in text.strip().split("\n"))
    return _LINE_BREAK_IN_CJK_PATTERN.sub("", stripped_text).replace("\n", " ")


def _add_prose(handout: Handout, text: str) -> None:
    for k, part in enumerate(re.split(r"\$\$(.{1,4000}?)\$\$", text)):
        if k % 2:
            handout.add_equation(part)
        else:
            handout.add_prose(parse_inline_markup(part.strip()))


def _create_text_span(text: str) -> Span:
    # A trademark follows a name and ends the word, unlike the argument in ``inv(R)*x``.
    text = re.sub(r"\b([A-Z][\w-]+)\(R\)(?![\w*/^])", r"\1®", text)
    return Span(text.replace("(TM)", "™"))


def parse_inline_markup(text: str) -> list[Span]:
    """Split `text` at ``*bold*``, ``_italic_``, ``|code|``, ``$TeX$`` and ``<URL label>``."""
    spans, offset = [], 0
    for match in _INLINE_PATTERN.finditer(text):
        spans.append(_create_text_span(text[offset : match.start()]))
        content, offset = match[str(match.lastgroup)], match.end()
        match match.lastgroup:
            case "strong" | "em" as style:
                spans += apply_style(parse_inline_markup(content), style)
            case "code":
                spans.append(Span(content, "code"))
            case "link":
                url, _, label = content.partition(" ")
                spans += create_link(parse_inline_markup(label) or [Span(url)], url)
            case _:
                spans.append(create_formula_span(content))
    return [span for span in [*spans, _create_text_span(text[offset:])] if span.text]
