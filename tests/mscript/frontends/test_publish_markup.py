"""Tests that ``nnclone publish`` renders MATLAB's publishing markup."""

import unicodedata
from pathlib import Path

import pytest
from lxml import html
from PIL import Image

from nnclone.cli import main


def publish_source(source):
    Path("s.m").write_text(source, "utf-8")
    assert main(["publish", "s.m"]) == 0
    return html.fromstring(Path("s.html").read_text("utf-8")).find(".//main")


def publish_comment(text):
    return publish_source("%%\n" + "".join(f"% {line}\n" for line in text.split("\n")))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "这是*粗体*和_斜体_及|newff|函数",
            "这是<strong>粗体</strong>和<em>斜体</em>及<code>newff</code>函数",
        ),
        ("_*both*_", "<strong><em>both</em></strong>"),
        ("第一行\n第二行 one\ntwo", "第一行第二行 one two"),
        ("<https://a.example/b?c=1 the page>", '<a href="https://a.example/b?c=1">the page</a>'),
        ("<matlab:doc('sim') help>", "help"),
        ("MATLAB(R), Tool(TM), inv(R)", "MATLAB®, Tool™, inv(R)"),
        ("a*b*c, x_1_y, 2 * 3 * 4, $5 and $6, a||b||c", None),
        ("<b>text</b>", "&lt;b&gt;text&lt;/b&gt;"),
    ],
)
def test_inline_markup_renders_as_html(text, expected):
    (paragraph,) = publish_comment(text)
    assert html.tostring(paragraph, encoding="unicode").strip() == f"<p>{expected or text}</p>"


def test_equations_are_mathml():
    page = publish_comment("公式$e=t-y$之间\n$$\\text{误差} =\n\\frac{1}{2}$$\nafter")
    assert [x.get("display") for x in page.iter("math")] == ["inline", "block"]
    assert page.xpath("//mtext/text()") == ["误差"] and not page.xpath("//img")


def test_publish_renders_lists_and_preformatted_text():
    page = publish_comment("Intro\n* a\ncontinued\n* b\n\n# c\n\n plain\n\n  x = 1;\n\n  y = 2;")
    assert [x.get("class") or x.tag for x in page] == ["p", "ul", "ol", "example", "code"]
    assert page.xpath("//li/text()") == ["a continued", "b", "c"]
    assert page[-1].text_content() == "x = 1;\n\ny = 2;"


def test_publish_embeds_image_and_included_file(capsys):
    Image.new("RGB", (96, 48)).save("a b.bmp")
    Path("f.m").write_text("function f\nend")
    page = publish_comment("<<../a b.bmp>>\n\n<<absent.png>>\n\n<include>f.m</include>")
    assert [x.tag for x in page] == ["figure", "p", "pre"]
    assert page[2].text_content() == "function f\nend" and "absent.png" in capsys.readouterr().err


def test_html_and_latex_blocks_keep_only_structure():
    page = publish_comment(
        "<html>\n<table><tr><th>名称<th>值<tr><td onclick='f()'><b>lr</b><td>0.1</table>\n\n"
        "<script>f()</script><a href='javascript:f()'>link</a>\n</html>\n\n"
        "<latex>\n\\begin{tabular}{rr} \\hline n & m \\\\ 3 & 6 \\end{tabular}\n</latex>"
    )
    cells = [x.text_content() for x in page.iter("th", "td")]
    assert cells == ["名称", "值", "lr", "0.1", "n", "m", "3", "6"]
    assert "f()" not in html.tostring(page, encoding="unicode")


def test_publish_does_not_number_headings():
    page = publish_source("%% Title\n%% 1. Data\nx = 1;\n%%% 1.1 Part\n%% 二、训练 100%\ny = 2;")
    headings = [(x.tag, x.text) for x in page.iter("h2", "h3")]
    assert headings == [("h2", "1. Data"), ("h3", "1.1 Part"), ("h2", "二、训练 100%")]
    assert "counter(section)" not in Path("s.html").read_text("utf-8")


def test_function_file_has_sections():
    page = publish_source("function s\n%% First\n% *Text*\nx = 1;\n%% Second\ny = 2;")
    assert page.xpath("//h2/text() | //strong/text()") == ["First", "Text", "Second"]


def test_table_output_aligns_wide_characters():
    page = publish_source("disp(table({'学习率';'ab'}, [3;4], 'VariableNames', {'名称','c'}))")
    lines = [line.rstrip() for line in page[-1].text_content().splitlines() if line.strip()]
    widths = {sum(1 + (unicodedata.east_asian_width(c) == "W") for c in line) for line in lines}
    assert len(lines) == 4 and len(widths) == 1
