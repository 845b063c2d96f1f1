"""Translation of a document to pandoc's JSON syntax tree, in which text is never markup."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, Literal

from nnclone.core.text_width import WIDE_RUN_PATTERN, get_display_width

from . import model
from .formulas import adapt_formula_to_typst, adapt_formula_to_word
from .html_writer import MAX_HIGHLIGHTED_LENGTH
from .model import Span, Spans, get_plain_text

API_VERSION = [1, 23]
MAX_IMAGE_SIZE = (6.3, 8.0)  # inches, within A4's margins
# Two images of this height fit on a page. A taller one is reduced, at most by `MIN_IMAGE_SCALE`.
HALF_PAGE_HEIGHT, MIN_IMAGE_SCALE = 4.2, 0.6
TWIPS_PER_MILLIMETER = 1440 / 25.4
TABLE_COLUMN_CAPACITY = 92  # the characters that fit across a table
BOLD_WIDTH_FACTOR, SMALL_WIDTH_FACTOR = 1.1, 0.8
FIRST_BOOKMARK_ID = 1_000_000  # above those that pandoc assigns
STYLE_NODES = {
    "strong": "Strong",
    "em": "Emph",
    "u": "Underline",
    "sub": "Subscript",
    "sup": "Superscript",
}
NO_ATTRIBUTES: list[Any] = ["", [], []]

type Node = dict[str, Any]


def create_node(tag: str, *content: Any) -> Node:
    if not content:
        return {"t": tag}
    return {"t": tag, "c": content[0] if len(content) == 1 else list(content)}


def convert_text(text: str) -> list[Node]:
    return [
        create_node("Space") if token.startswith(" ") else create_node("Str", token)
        for token in re.findall(r" +|[^ ]+", text)
    ]


def _apply_word_style(tag: str, style: str, content: list[Node]) -> Node:
    return create_node(tag, ["", [], [["custom-style", style]]], content)


def _compute_column_widths(table: model.Table, is_full_width: bool) -> list[float]:
    """Return each column width of `table` as a fraction of the text width. Headers may wrap."""
    widths = []
    for k in range(len(table.is_numeric)):
        title = get_plain_text(table.header[k]) if table.header else ""
        title_width = max([get_display_width(title) / 2, *map(get_display_width, title.split())])
        text_width = BOLD_WIDTH_FACTOR * title_width
        for row in table.rows:
            first, second = (
                get_display_width(get_plain_text(line)) for line in model.split_at_break(row[k])
            )
            text_width = max(text_width, first, SMALL_WIDTH_FACTOR * second)
        widths.append(min(max(text_width, 5), 45) + 3)
    total = sum(widths)
    fraction = 1 if is_full_width else min(1, 1.35 * total / TABLE_COLUMN_CAPACITY)
    return [fraction * width / total for width in widths]


@dataclass
class TreeBuilder:
    """A converter of blocks for the pandoc `writer`. It collects `images` by relative path."""

    writer: Literal["docx", "typst", "latex"]
    image_directory: str = "figures"
    images: dict[str, bytes] = field(default_factory=dict)

    def convert_blocks(self, blocks: Sequence[model.Block]) -> list[Node]:
        """Convert `blocks` to pandoc nodes.

        In typst, a question is kept on the same page as the answer space that follows it.
        """
        nodes = []
        for block, next_block in zip_longest(blocks, blocks[1:]):
            is_question = isinstance(block, model.Paragraph) and isinstance(next_block, model.Space)
            if is_question and self.writer == "typst":
                start, end = (
                    create_node("RawBlock", "typst", x) for x in ("#block(sticky: true)[", "]")
                )
                nodes += [start, self.convert_block(block), end]
            else:
                nodes.append(self.convert_block(block))
        return nodes

    def convert_block(self, block: model.Block) -> Node:
        match block:
            case model.Heading():
                return self._convert_heading(block)
            case model.Paragraph(spans):
                return create_node("Para", self._convert_spans(spans))
            case model.ItemList(items, is_numbered, start):
                entries = [
                    [
                        self.convert_block(model.Paragraph(x.spans)),
                        *map(self.convert_block, x.sublists),
                    ]
                    for x in items
                ]
                if not is_numbered:
                    return create_node("BulletList", entries)
                numbering = [start, create_node("Decimal"), create_node("Period")]
                return create_node("OrderedList", numbering, entries)
            case model.Equation(tex):
                return create_node("Para", [self._convert_formula(tex, "DisplayMath")])
            case model.Code(source, language):
                if language == "text" or len(source) > MAX_HIGHLIGHTED_LENGTH:
                    return self._convert_preformatted(source)
                return create_node("CodeBlock", ["", [language], []], source)
            case model.Output(text, is_error):
                return self._convert_preformatted(text, is_error)
            case model.Image():
                return self._convert_image(block)
            case model.Table():
                return self._convert_table(block)
            case model.Space(height):
                return self._convert_space(height)

    def _convert_space(self, height: float) -> Node:
        if self.writer == "docx":  # an empty paragraph, so that a student can also type there
            spacing = f'<w:spacing w:after="{height * TWIPS_PER_MILLIMETER:.0f}"/>'
            return create_node("RawBlock", "openxml", f"<w:p><w:pPr>{spacing}</w:pPr></w:p>")
        source = rf"\vspace*{{{height}mm}}" if self.writer == "latex" else f"#space({height}mm)"
        return create_node("RawBlock", self.writer, source)

    def _convert_heading(self, heading: model.Heading) -> Node:
        nodes = convert_text(heading.text)
        if self.writer == "docx":  # pandoc renames its own bookmarks, so the contents use these
            identifier = f'w:id="{FIRST_BOOKMARK_ID + heading.index}"'
            bookmark = (
                f'<w:bookmarkStart {identifier} w:name="_Toc{heading.index}"/>'
                f"<w:bookmarkEnd {identifier}/>"
            )
            nodes.insert(0, create_node("RawInline", "openxml", bookmark))
        return create_node("Header", heading.level, [heading.anchor, [], []], nodes)

    def _convert_formula(self, tex: str, kind: str) -> Node:
        adapt = {"docx": adapt_formula_to_word, "typst": adapt_formula_to_typst}.get(self.writer)
        return create_node("Math", create_node(kind), adapt(tex) if adapt else tex)

    def _convert_span(self, span: Span) -> list[Node]:
        match span.kind:
            case "break":
                return [create_node("LineBreak")]
            case "code":
                nodes = [create_node("Code", NO_ATTRIBUTES, span.text or " ")]
            case "math":
                nodes = [self._convert_formula(span.text, "InlineMath")]
            case _:
                nodes = convert_text(span.text)
        for style in span.styles:
            nodes = [create_node(STYLE_NODES[style], nodes)]
        return [create_node("Link", NO_ATTRIBUTES, nodes, [span.url, ""])] if span.url else nodes

    def _convert_spans(self, spans: Spans) -> list[Node]:
        return [node for span in spans for node in self._convert_span(span)]

    def _create_caption(self, spans: Spans) -> list[Any]:
        return [None, [create_node("Plain", self._convert_spans(spans))] if spans else []]

    def _convert_preformatted(self, text: str, is_error: bool = False) -> Node:
        if self.writer == "latex":  # a highlighted block is escaped, unlike a verbatim one
            return create_node("CodeBlock", ["", ["default"], []], text)
        if self.writer == "typst":
            return create_node("CodeBlock", ["", ["error" if is_error else "output"], []], text)
        nodes = []
        for line in text.split("\n"):
            for k, run in enumerate(WIDE_RUN_PATTERN.split(line)):
                content = [create_node("Str", run)]
                nodes += [_apply_word_style("Span", "Wide", content)] if k % 2 else content
            nodes.append(create_node("LineBreak"))
        style = "Error Output" if is_error else "Output"
        return _apply_word_style("Div", style, [create_node("Para", nodes[:-1])])

    def _convert_image(self, image: model.Image) -> Node:
        # A content hash as the file name prevents overwriting a different image.
        digest = hashlib.sha256(image.content).hexdigest()[:10]
        path = f"{self.image_directory}/{digest}.{image.format}"
        self.images[path] = image.content
        scale = min(1, *(limit / x for limit, x in zip(MAX_IMAGE_SIZE, image.size, strict=True)))
        scale = min(scale, max(MIN_IMAGE_SCALE, HALF_PAGE_HEIGHT / image.size[1]))
        attributes = ["", [], [["width", f"{image.size[0] * scale:.2f}in"]]]
        # LaTeX's alt key is recent, and its value is not escaped reliably.
        description = [] if self.writer == "latex" else convert_text(image.description)
        body = create_node("Plain", [create_node("Image", attributes, description, [path, ""])])
        return create_node("Figure", NO_ATTRIBUTES, self._create_caption(image.caption), [body])

    def _convert_cell(self, spans: Spans, is_bold: bool, keeps_with_next: bool) -> list[Any]:
        first, second = map(self._convert_spans, model.split_at_break(spans))
        nodes = [create_node("Strong", first)] if is_bold and first else first
        if second:
            nodes = [*nodes, create_node("LineBreak"), *self._reduce_font_size(second)]
        content = create_node("Plain", nodes or convert_text("\u00a0"))
        if self.writer == "docx":
            style = "Table Text Keep" if keeps_with_next else "Table Text"
            content = _apply_word_style("Div", style, [create_node("Para", content["c"])])
        return [NO_ATTRIBUTES, create_node("AlignDefault"), 1, 1, [content]]

    def _reduce_font_size(self, nodes: list[Node]) -> list[Node]:
        if self.writer == "docx":
            return [_apply_word_style("Span", "Small", nodes)]
        start, end = (r"{\scriptsize ", "}") if self.writer == "latex" else ("#small[", "]")
        first, last = (create_node("RawInline", self.writer, x) for x in (start, end))
        return [first, *nodes, last]

    def _convert_table(self, table: model.Table) -> Node:
        def convert_row(cells: Any, is_bold: bool, keeps_with_next: bool) -> list[Any]:
            return [NO_ATTRIBUTES, [self._convert_cell(x, is_bold, keeps_with_next) for x in cells]]

        widths = _compute_column_widths(table, self.writer == "docx")  # pandoc cannot center it
        columns = [
            [create_node("AlignRight" if is_numeric else "AlignLeft"), create_node("ColWidth", x)]
            for is_numeric, x in zip(table.is_numeric, widths, strict=True)
        ]
        rows = [
            convert_row(row, k in table.highlighted_rows, k + 1 < len(table.rows) <= 20)
            for k, row in enumerate(table.rows)
        ]
        return create_node(
            "Table",
            NO_ATTRIBUTES,
            self._create_caption(table.caption),
            columns,
            [NO_ATTRIBUTES, [convert_row(table.header, True, True)] if table.header else []],
            [[NO_ATTRIBUTES, 0, [], rows]],
            [NO_ATTRIBUTES, []],
        )
