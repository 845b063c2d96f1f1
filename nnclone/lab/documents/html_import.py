"""Conversion of a user's HTML to document blocks. Text and structure are kept, but no tags."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import lxml.html
from lxml.html import HtmlElement

from .document import Handout
from .markup import apply_style, create_formula_span, create_link
from .model import ItemList, ListItem, Span, Style, remove_control_characters

MAX_COLUMN_SPAN = 50
STYLES: dict[str, Style] = {
    "b": "strong",
    "strong": "strong",
    "i": "em",
    "em": "em",
    "u": "u",
    "sub": "sub",
    "sup": "sup",
}
LIST_TAGS = ("ul", "ol")
HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCK_TAGS = ("p", "div", "pre", "table", "img", "li", "dt", "dd", *LIST_TAGS, *HEADING_TAGS)

type ImageLoader = Callable[[str], bytes | None]


def add_html(handout: Handout, source: str, load_image: ImageLoader) -> None:
    """Add the HTML fragment `source` to `handout`. An element of class ``math`` holds TeX.

    `load_image` returns the content of an image's URL, or None to show its description instead.
    """
    root = lxml.html.document_fromstring(f"<html><body>{remove_control_characters(source)}")
    for element in root.xpath("//script | //style | //title | //comment()"):
        element.drop_tree()
    _add_children(handout, root, load_image)


def _list_children(element: HtmlElement) -> Iterator[HtmlElement | str]:
    yield element.text or ""
    for child in element:
        yield child
        yield child.tail or ""


def _is_block(node: HtmlElement | str) -> bool:
    return not isinstance(node, str) and next(node.iter(*BLOCK_TAGS), None) is not None


def _add_children(handout: Handout, element: HtmlElement, load_image: ImageLoader) -> None:
    for is_block, nodes in itertools.groupby(_list_children(element), _is_block):
        if is_block:
            for node in nodes:
                _add_block(handout, node, load_image)
        else:
            handout.add_prose(_convert_content(nodes))


def _add_block(handout: Handout, element: HtmlElement, load_image: ImageLoader) -> None:
    text = element.text_content()
    if element.tag in HEADING_TAGS:
        if element.tag == "h1" and not handout.document.blocks:
            handout.set_title(" ".join(text.split()))
        elif text.strip():
            handout.add_section(" ".join(text.split()), 1 if element.tag in ("h1", "h2") else 2)
    elif "math" in element.classes:
        handout.add_equation(text)
    elif element.tag == "pre":
        handout.add_code(text, "text")
    elif element.tag == "img":
        handout.add_image(load_image(element.get("src", "")), element.get("alt", ""))
    elif element.tag in (*LIST_TAGS, "table"):
        if element.tag == "table":
            _add_table(handout, element)
        elif (item_list := _convert_list(element)).items:
            handout.document.blocks.append(item_list)
        for image in element.iter("img"):  # an item or a cell holds only spans
            _add_block(handout, image, load_image)
    else:
        _add_children(handout, element, load_image)


def _convert_list(element: HtmlElement) -> ItemList:
    items: list[ListItem] = []
    for child in element:
        if child.tag in LIST_TAGS and items:  # a sublist after its item, which browsers accept
            items[-1] = replace(items[-1], sublists=(*items[-1].sublists, _convert_list(child)))
            continue
        sublists = [x for x in child if x.tag in LIST_TAGS]
        spans = _convert_content(x for x in _list_children(child) if x not in sublists)
        items.append(ListItem(spans, [x for x in map(_convert_list, sublists) if x.items]))
    start = element.get("start", "")
    return ItemList(items, element.tag == "ol", int(start) if start.isdecimal() else 1)


def _add_table(handout: Handout, table: HtmlElement) -> None:
    row_elements = table.xpath("tr[td or th] | */tr[td or th]")
    rows: list[list[list[Span]]] = []
    merged_cell_indices: set[tuple[int, int]] = set()  # by merged cells, which become empty cells
    for i, row_element in enumerate(row_elements):
        row: list[list[Span]] = []
        rows.append(row)
        for cell in row_element.xpath("td | th"):
            while (i, len(row)) in merged_cell_indices:
                row.append([])
            row_count, column_count = (
                min(int(x), MAX_COLUMN_SPAN) if (x := cell.get(name, "")).isdecimal() else 1
                for name in ("rowspan", "colspan")
            )
            merged_cell_indices.update(
                (i + k, len(row) + j) for k in range(row_count) for j in range(column_count)
            )
            row.append(_convert_content(_list_children(cell)))
    for caption in table.findall("caption"):
        handout.add_prose(_convert_content(_list_children(caption)))
    if rows:
        column_count = max(map(len, rows))
        rows = [row + [[]] * (column_count - len(row)) for row in rows]
        has_header = len(rows) > 1 and not row_elements[0].findall("td")
        handout.add_table(rows.pop(0) if has_header else [], rows)


def _convert_content(nodes: Iterable[HtmlElement | str]) -> list[Span]:
    """Convert inline `nodes` to spans, stripping leading and trailing whitespace and breaks."""
    spans = [span for node in nodes for span in _convert_inline(node)]
    for index, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while spans and not spans[index].text.strip():
            del spans[index]
        if spans:
            spans[index] = replace(spans[index], text=strip(spans[index].text))
    return spans


def _convert_inline(node: HtmlElement | str) -> list[Span]:
    if isinstance(node, str):
        return [Span(re.sub(r"[ \t\r\n]+", " ", node))] if node else []
    if node.tag == "br":
        return [Span("", "break")]
    if "math" in node.classes:
        return [create_formula_span(node.text_content())]
    if node.tag in ("code", "tt", "kbd", "pre"):
        return [Span(" ".join(node.text_content().split()), "code")]
    spans = [span for child in _list_children(node) for span in _convert_inline(child)]
    if node.tag in STYLES:
        return apply_style(spans, STYLES[node.tag])
    if node.tag == "a":
        return create_link(spans, node.get("href", ""))
    return [*spans, Span(" ")] if node.tag in (*BLOCK_TAGS, "td", "th") else spans
