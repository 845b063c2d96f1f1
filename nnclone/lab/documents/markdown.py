"""Conversion of Markdown with TeX formulas to document blocks."""

from functools import cache

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from .document import Handout
from .html_import import ImageLoader, add_html
from .markup import parse_markup
from .model import Paragraph, Span


@cache
def _get_parser(allow_digits: bool = True) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.use(
        dollarmath_plugin, allow_labels=False, allow_digits=allow_digits, double_inline=True
    )


def add_markdown(handout: Handout, text: str, load_image: ImageLoader) -> None:
    """Add `text` to `handout`. A first-level heading that starts the page becomes its title."""
    add_html(handout, _get_parser().render(text), load_image)


def add_labeled_markdown(handout: Handout, label: str, text: str) -> None:
    """Add `text`, with the markup `label` before its first paragraph. ``$5 to $9`` stays text."""
    blocks, start = handout.document.blocks, len(handout.document.blocks)
    add_html(handout, _get_parser(allow_digits=False).render(text), lambda url: None)
    spans = parse_markup(label)
    if start < len(blocks) and isinstance(first := blocks[start], Paragraph):
        blocks[start] = Paragraph([*spans, Span(" "), *first.spans])
    else:
        blocks.insert(start, Paragraph(spans))
