"""Rendering of a document as a self-contained HTML page without scripts."""

import base64
from functools import cache

import jinja2
import pygments
from markupsafe import Markup, escape
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from nnclone.core.text_width import WIDE_RUN_PATTERN

from .formulas import convert_to_mathml
from .model import Document, split_at_break

MAX_HIGHLIGHTED_LENGTH = 200_000  # characters; longer code is mostly data, and is not highlighted


@cache
def get_template_environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("nnclone.lab.documents"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "base64": lambda content: base64.b64encode(content).decode(),
        "block_type": lambda block: type(block).__name__,
        "highlight": _highlight_code,
        "mathml": lambda tex, is_display=False: Markup(convert_to_mathml(tex, is_display)),
        "monospace": _align_wide_characters,
        "split_at_break": split_at_break,
    }
    return environment


def render_html(document: Document) -> str:
    highlighting = "\n".join(HtmlFormatter(style="xcode").get_token_style_defs(".code"))
    template = get_template_environment().get_template("handout.html")
    return template.render(document=document, highlighting=Markup(highlighting))


def _highlight_code(source: str, language: str) -> Markup:
    # Pygments' MATLAB lexer parses the second row of ``[0 1; 1 0]`` as a command.
    language = "octave" if language == "matlab" else language
    lexer = get_lexer_by_name(language if len(source) <= MAX_HIGHLIGHTED_LENGTH else "text")
    highlighted_html = pygments.highlight(source, lexer, HtmlFormatter(nowrap=True))
    return _align_wide_characters(Markup(highlighted_html.rstrip("\n")))


def _align_wide_characters(text: str) -> Markup:
    """Escape `text`, and mark its wide characters, which the CSS pads to two columns."""
    return Markup(WIDE_RUN_PATTERN.sub(r'<span class="wide">\1</span>', str(escape(text))))
