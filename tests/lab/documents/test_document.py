"""Tests that the handout page is self-contained and escapes its text."""

import base64
import io
from html.parser import HTMLParser

import pytest
from matplotlib import pyplot
from PIL import Image

import nnclone as nn
from nnclone.lab.documents.document import Handout
from nnclone.lab.documents.html_writer import render_html
from nnclone.lab.documents.markup import escape_markup, parse_markup

MARKUP_TEXT = '</title></pre><script>alert("x")</script> {{ 7*7 }} & "quoted" 训练'


class ParsedPage(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(render_html(page.document))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def find_all(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]


def test_blocks_escape_text():
    page = Handout(MARKUP_TEXT, MARKUP_TEXT)
    page.add_section(MARKUP_TEXT)
    page.add_prose(escape_markup(MARKUP_TEXT))
    page.add_list([escape_markup(MARKUP_TEXT)])
    page.add_code(MARKUP_TEXT, "matlab")
    page.add_output(MARKUP_TEXT)
    page.add_table([MARKUP_TEXT], [[MARKUP_TEXT]], escape_markup(MARKUP_TEXT))
    page.add_figure(nn.plotv([[1], [1]]), escape_markup(MARKUP_TEXT))
    page.add_equation(MARKUP_TEXT + r"\nosuchcommand")
    parsed_page = ParsedPage(page)
    assert parsed_page.text.count(MARKUP_TEXT) == 13 and not parsed_page.find_all("script")


def test_page_is_self_contained():
    page = Handout("Title")
    for title in "ABC":
        page.add_section(title)
        page.add_prose(r"A step of $-\alpha g$.")
    assert page.add_figure(nn.plotv([[1], [1]])) == 1 and not pyplot.get_fignums()
    parsed_page = ParsedPage(page)
    sources = [image["src"] for image in parsed_page.find_all("img")]
    assert (
        len(parsed_page.find_all("math")) == 3
        and len(sources) == 1
        and all(source.startswith("data:image/") for source in sources)
    )
    assert Image.open(io.BytesIO(base64.b64decode(sources[-1].split(",")[1]))).width > 600
    assert [a["href"] for a in parsed_page.find_all("a")] == [
        f"#{h['id']}" for h in parsed_page.find_all("h2")
    ]
    assert not parsed_page.find_all("link") and "url(" not in render_html(page.document)


def test_parse_markup_returns_styled_spans():
    parsed_spans = parse_markup(r"**b** *i* `c` $m$, 2 * 3 * 4 and \$5")
    assert [(*s.styles, s.kind, s.text) for s in parsed_spans if s.styles or s.kind != "text"] == [
        ("strong", "text", "b"),
        ("em", "text", "i"),
        ("code", "c"),
        ("math", "m"),
    ]
    assert (
        "".join(s.text for s in parse_markup(escape_markup(r"a*b*c \$ `$x$`"))) == r"a*b*c \$ `$x$`"
    )


def test_tables_round_align_and_highlight():
    page = Handout("Title")
    page.add_table(["name", "error"], [["a", 0.123456], ["b", None]], highlight=[1])
    parsed_page = ParsedPage(page)
    assert "0.1235" in parsed_page.text
    assert [cell.get("class") for cell in parsed_page.find_all("td")] == [None, "number"] * 2
    assert [row.get("class") for row in parsed_page.find_all("tr")] == [None, None, "highlight"]
    with pytest.raises(ValueError, match="1 cells, but the header has 2"):
        page.add_table(["a", "b"], [[1]])


def test_save_writes_utf8():
    assert "训练" in Handout("训练").save("page.html").read_text("utf-8")
