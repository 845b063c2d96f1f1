"""Tests of running, porting and publishing live scripts in archive and plain-text formats."""

import base64
import io
import json
import random
import runpy
import shutil
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from lxml import html
from PIL import Image

import nnclone
from nnclone.cli import main
from nnclone.io.live import archive

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
SECTION_BREAK = "<w:p><w:pPr><w:sectPr/></w:pPr></w:p>"
Image.new("RGB", (3, 2), "red").save(png_buffer := io.BytesIO(), "png")
PNG = png_buffer.getvalue()
PNG_BASE64 = base64.b64encode(PNG).decode()


def format_run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{escape(text)}</w:t></w:r>"


def format_paragraph(style, *contents, properties=""):
    runs = "".join(x if x.startswith("<w:") else format_run(x) for x in contents)
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{runs}</w:p>'


def format_object(kind, text="", **options):
    items = "".join(f'<w:attr w:name="{k}" w:val="{v}"/>' for k, v in options.items())
    return (
        f'<w:customXml w:element="{kind}"><w:customXmlPr>{items}</w:customXmlPr>'
        f"{format_run(text)}</w:customXml>"
    )


def write_archive(name, *paragraphs):
    document = f"<w:document {NAMESPACES}><w:body>{''.join(paragraphs)}</w:body></w:document>"
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("matlab/document.xml", document)
        file.writestr(
            "matlab/_rels/document.xml.rels",
            '<Relationships><Relationship Id="i1" Target="../media/image1.png"/></Relationships>',
        )
        file.writestr("media/image1.png", PNG)
    return name


def write_lesson_archive():
    numbered = '<w:numPr><w:numId w:val="2"/></w:numPr>'
    return write_archive(
        "lesson.mlx",
        format_paragraph("title", "Descent"),
        format_paragraph(
            "text", "Take ", format_run("small ", "<w:b/>"), format_object("equation", r"\eta_k")
        ),
        format_paragraph("code", "w = 3;\ndisp('first')"),
        SECTION_BREAK,
        '<w:p><mc:AlternateContent><mc:Choice><w:pPr><w:pStyle w:val="heading2"/></w:pPr>'
        '</mc:Choice><mc:Fallback><w:pPr><w:pStyle w:val="heading"/></w:pPr></mc:Fallback>'
        f"</mc:AlternateContent>{format_run('Step')}</w:p>",
        format_paragraph("text", format_object("equation", r"\frac{a}{b}", displayStyle="true")),
        format_paragraph("ListParagraph", "one", properties=numbered),
        format_paragraph("ListParagraph", "two", properties=numbered),
        format_paragraph("CodeExampleLine", "w = w_unused"),
        format_paragraph("text", format_object("image", relationshipId="i1", altText="A plot")),
        format_paragraph("code", "w = halve(w)"),
        format_paragraph("code", "function y = halve(x)"),
        format_paragraph("text", "Inside a function."),
        format_paragraph("code", "y = x / 2;\nend"),
    )


def write_lesson_text():
    image = json.dumps({"src": f"data:image/png;base64,{PNG_BASE64}"}).replace("/", "\\/")
    Path("lesson.m").write_text(rf"""%[text] %[text:anchor:T_1] # Descent
%[text:tableOfContents]{{"heading":"Contents"}}
%[text] Take **small** $\\eta\_k${{"editStyle":"visual"}}
w = 3; %[control:slider:12ab]{{"position":[5,6]}}
disp('first') %[output:1f]
%%
%[text] ### Step
%[text]{{"align":"center"}} $\\frac{{a}}{{b}}$
%[text] 1. one
%[text] 1. two \
%[text] ```matlabCodeExample
%[text] w = w_unused
%[text] ```
%[text] ![A plot](text:image:i1)
w = halve(w) %[output:2f] %[output:3f]
function y = halve(x)
%[text] Inside a function.
y = x / 2;
end

%[appendix]{{"version":"1.0"}}
%---
%[text:image:empty]
%   data: {{"src":""}}
%---
%[text:image:i1]
%   data: {image}
%---
""")
    return "lesson.m"


@pytest.fixture(params=[write_lesson_archive, write_lesson_text])
def lesson(request):
    return request.param()


def test_run_executes_only_code(lesson, capsys):
    assert nnclone.run("lesson") == {"w": 1.5}
    assert capsys.readouterr().out.split() == ["first", "w", "=", "1.5000"]


def test_notebook_has_markdown_cells_with_attachments(lesson):
    nbformat = pytest.importorskip("nbformat")
    nnclone.port(lesson, "lesson.ipynb")
    nbformat.validate(notebook := nbformat.read("lesson.ipynb", 4))
    first, second = [cell for cell in notebook.cells if cell.cell_type == "markdown"][1:]
    assert first.source == "# Descent\n\nTake **small** $\\eta_k$"
    assert second.source.split("\n\n") == [
        "### Step",
        r"$$\frac{a}{b}$$",
        "1. one\n1. two",
        "```matlab\nw = w_unused\n```",
        "![A plot](attachment:i1)",
    ]
    assert second.attachments == {"i1": {"image/png": PNG_BASE64}}
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    assert "# Inside a function." in code
    assert not any(text in code for text in ("Descent", "unused", "output:", "control:", "data:"))


def test_ported_file_has_prose_as_comments(lesson):
    assert "# Take **small** $\\eta_k$\n" in nnclone.port(lesson)[0].read_text()


def test_page_interleaves_prose_code_and_output(lesson):
    assert main(["publish", lesson]) == 0
    page = html.parse("lesson.html").getroot()
    assert page.findtext(".//h1") == "Descent"
    assert [x.get("class") or x.tag for x in page.find(".//main")] == [
        *["p", "code", "output", "h3", "equation", "ol", "example", "figure"],
        *["code", "p", "code", "output"],
    ]
    assert [x.get("alttext") for x in page.iter("math")] == [r"\eta_k", r"\frac{a}{b}"]
    (source,) = page.xpath("//img[@alt='A plot']/@src")
    image = Image.open(io.BytesIO(base64.b64decode(source.removeprefix("data:image/png;base64,"))))
    assert image.size == (3, 2) and image.convert("RGB").getpixel((0, 0)) == (255, 0, 0)


def test_archive_prose_stays_text():
    generator = random.Random(0)
    pieces = [*"\\`*_[]()<>&$#~|!-+.:%{}", "1", "a", " ", "<b>", "&amp;", "http://a.b", "\u2028"]
    texts = ["".join(generator.choices(pieces, k=generator.randint(1, 6))) for _ in range(400)]
    write_archive("text.mlx", *(format_paragraph("text", format_run(text)) for text in texts))
    assert main(["publish", "text.mlx"]) == 0
    paragraphs = html.parse("text.html").find(".//main")
    assert [(p.tag, p.text, len(p)) for p in paragraphs] == [
        ("p", " ".join(text.split()), 0) for text in texts if text.strip()
    ]


def test_plain_text_page_has_no_raw_html_or_external_image():
    Path("text.m").write_text(
        "%[text] <script>x</script> ![remote](http://example.com/a.png) [local](file:./a.m)\n"
        "%[text:table]\n%[text] | a | b |\n%[text] | --- | --- |\n%[text] | 1 | 2 |\n%[text:table]"
    )
    assert main(["publish", "text.m"]) == 0
    page = html.parse("text.html")
    assert not page.xpath("//script | //img | //a[@href]")
    assert page.xpath("//td/text()") == ["1", "2"]


def test_annotation_inside_text_literal_is_kept():
    Path("text.m").write_text("%[text] Prose\ns = 'a %[output:1f]'; %[output:2f]\n")
    assert nnclone.run("text.m") == {"s": "a %[output:1f]"}


def test_errors_have_the_editors_line_numbers():
    write_archive(
        "bad.mlx",
        format_paragraph("text", "Prose"),
        format_paragraph("code", "a = 1;\nb = 2;"),
        format_paragraph("text", "Prose"),
        format_paragraph("code", "c = missing_name;"),
    )
    with pytest.raises(ValueError, match=r"bad.mlx, line 3: .*\n +c = missing_name;"):
        nnclone.run("bad.mlx")
    Path("bad.m").write_text("%[text] a\n%[text] b\nx = 1;\n%[text] c\nc = (;\n")
    with pytest.raises(ValueError, match=r"bad.m, line 5"):
        nnclone.run("bad.m")


def test_live_functions_and_scripts_are_callable():
    write_archive(
        "triple.mlx",
        format_paragraph("title", "Triple"),
        format_paragraph("code", "function y = triple(x)\ny = 3 * x;\nend"),
    )
    write_archive("define.mlx", format_paragraph("code", "k = 2;"))
    Path("triple.m").write_text("function y = triple(x)\ny = 0;")
    Path("main.m").write_text("run('define.mlx'); define\ny = triple(k); e = exist('define');")
    assert nnclone.run("main.m") == {"k": 2, "y": 6, "e": 2}
    assert nnclone.run("triple.mlx", 5) == {"y": 15}
    assert "triple.py" in [path.name for path in nnclone.port("main.m")]


def test_live_function_with_a_nested_function_is_ported():
    code = "function y = outer(x)\ny = inner;\nfunction z = inner\nz = 2 * x;\nend\nend"
    (path,) = nnclone.port(write_archive("outer.mlx", format_paragraph("code", code)))
    assert "def inner" in path.read_text()
    assert runpy.run_path(str(path))["outer"](3) == 6


def test_corrupt_archive_is_reported_or_intact(capsys):
    data = Path(write_archive("a.mlx", format_paragraph("code", "disp(1)"))).read_bytes()
    variants = [data[:length] for length in range(0, len(data), 37)]
    variants += [data[:k] + bytes([data[k] ^ 0x55]) + data[k + 1 :] for k in range(len(data))]
    for variant in variants:
        Path("a.mlx").write_bytes(variant)
        try:
            assert archive.read_live_archive(Path("a.mlx")).text == "disp(1)\n"
        except (ValueError, MemoryError) as error:
            assert str(error).startswith(("a.mlx is damaged", "a.mlx is too large"))  # noqa: PT017
    Path("a.mlx").write_text("<html>Not found</html>")
    assert main(["run", "a.mlx"]) == 1
    assert "a.mlx is damaged, or is not a live script" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("limit", "message"), [("MAX_DOCUMENT_BYTES", "text"), ("MAX_IMAGE_BYTES", "images")]
)
def test_oversized_archive_is_rejected(limit, message, monkeypatch, capsys):
    monkeypatch.setattr(archive, limit, 10)
    assert main(["run", write_lesson_archive()]) == 1
    assert f"lesson.mlx is too large: its {message}" in capsys.readouterr().err


@pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")
def test_word_file_has_equations_and_image(lesson):
    assert main(["publish", lesson, "-o", "lesson.docx"]) == 0
    with zipfile.ZipFile("lesson.docx") as docx:
        body = docx.read("word/document.xml").decode()
    assert "Descent" in body and body.count("<m:oMath>") == 2 and body.count("<w:drawing>") == 1
