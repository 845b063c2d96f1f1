"""The inline markup of generated prose: ``**bold**``, ``*italic*``, backticks and ``$TeX$``."""

import re
from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import quote

from nnclone.network.model.input_warnings import warn_once

from .formulas import normalize_formula
from .model import Span, Style, remove_control_characters

_MARKUP_PATTERN = re.compile(
    r"\\(?P<text>[\\*`$])"
    r"|\*\*(?P<strong>(?!\s)(?:\\.|[^*\\])+)\*\*"
    r"|\*(?P<em>(?!\s)(?:\\.|[^*\\])+)\*"
    r"|`(?P<code>[^`]+)`"
    r"|\$(?P<math>[^\s$][^$]*)\$"
)


def escape_markup(text: object) -> str:
    """Escape the markup characters in `text`."""
    return re.sub(r"[\\*`$]", r"\\\g<0>", str(text))


def create_formula_span(tex: str) -> Span:
    """Return a ``math`` span, or a ``code`` span with the source if `tex` is not valid."""
    formula = normalize_formula(remove_control_characters(tex))
    if formula:
        return Span(formula, "math")
    warn_once(f"The formula {tex!r:.60} is invalid or unsupported TeX, so it is shown as source.")
    return Span(tex, "code")


def apply_style(spans: Iterable[Span], style: Style) -> list[Span]:
    return [replace(span, styles=tuple(dict.fromkeys([*span.styles, style]))) for span in spans]


def create_link(spans: Iterable[Span], url: str) -> list[Span]:
    """Link `spans` to `url`. Unless the scheme is http(s), ftp or mailto, they stay plain text."""
    if not re.match(r"(?i)(?:https?|ftp)://|mailto:", url):
        return list(spans)
    encoded_url = quote(url, safe="%/:=&?~#+!$,;'@()*[]", errors="replace")
    return [replace(span, url=encoded_url) for span in spans]


def parse_markup(text: str) -> list[Span]:
    """Split `text` into styled spans."""
    spans, offset = [], 0
    for match in _MARKUP_PATTERN.finditer(text):
        spans.append(Span(text[offset : match.start()]))
        content, offset = match[str(match.lastgroup)], match.end()
        match match.lastgroup:
            case "strong" | "em" as style:
                spans += apply_style(parse_markup(content), style)
            case "math":
                spans.append(create_formula_span(content))
            case kind:
                spans.append(Span(content, "code" if kind == "code" else "text"))
    return [span for span in [*spans, Span(text[offset:])] if span.text]
