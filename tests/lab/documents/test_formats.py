"""Tests that Word, PDF and LaTeX files contain the document's content and escape its text."""

import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from lxml import etree

import nnclone as nn
from nnclone.cli import main
from nnclone.lab.documents.document import Handout
from nnclone.lab.documents.markup import escape_markup

TEXT = r"\input{x} #panic() </w:t> $a$ _b_ *c* @d 5% & [e] // 训练"
requires_converters = pytest.mark.skipif(
    not (shutil.which("pandoc") and shutil.which("typst")), reason="needs pandoc and typst"
)


@pytest.fixture
def page():
    page = Handout(TEXT, TEXT, {TEXT: TEXT, "Name": ""})
    for title in (TEXT, "Two", "Three"):
        page.add_section(title)
    page.add_prose(escape_markup(TEXT))
    page.add_list([escape_markup(TEXT)])
    page.add_output(TEXT + "\x1b[0m\x00\n\\end{verbatim}\n```")
    page.add_table([TEXT], [[TEXT]], escape_markup(TEXT))
    page.add_figure(nn.plotv([[1], [1]]), escape_markup(TEXT))
    page.add_equation(r"\text{误差} = \begin{cases}\frac{a}{b} & x>0\\0 & x \le 0\end{cases}")
    return page


@requires_converters
def test_docx_has_text_native_equation_and_contents(page, capsys):
    with zipfile.ZipFile(page.save("a.docx")) as archive:
        parts = {x: etree.fromstring(archive.read(x)) for x in archive.namelist() if ".xml" in x}
        assert sum(name.endswith(".png") for name in archive.namelist()) == 1
    body = parts["word/document.xml"]
    assert "".join(x.text or "" for x in body.iter("{*}t")).count(TEXT) == 13
    (equation,) = body.iter("{*}oMath")
    assert equation.find(".//{*}f") is not None and "误差" in "".join(equation.itertext())
    references = [x.text.split()[1] for x in body.iter("{*}instrText")]
    bookmarks = {value for x in body.iter("{*}bookmarkStart") for value in x.values()}
    assert len(references) == 3 and bookmarks.issuperset(references)
    assert not capsys.readouterr().err


@requires_converters
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_pdf_has_text_cover_and_contents(page):
    pages = subprocess.check_output(["pdftotext", "-raw", page.save("a.pdf"), "-"], text=True)
    cover, contents, *body = ("".join(text.split()) for text in pages.split("\f"))
    expected = "".join(TEXT.split())
    assert cover.count(expected) == 4 and "Contents" in contents
    assert "".join(body).count(expected) == 8 and "误差" in "".join(body)


@requires_converters
def test_latex_escapes_text_and_writes_figures(page):
    source = page.save("my report.tex").read_text("utf-8")
    assert r"\input" not in source and r"\end{verbatim}" not in source
    assert r"\begin{cases}" in source and "ctex" in source
    (image,) = re.findall(r"\\includegraphics\[.*?\]\{(.*?)\}", source)
    assert image.startswith("my_report-figures/") and Path(image).is_file()


@requires_converters
@pytest.mark.parametrize(
    ("name", "signature"), [("a.docx", b"PK"), ("a.pdf", b"Typst"), ("a.figure.pdf", b"Matplotlib")]
)
def test_compare_writes_page_or_figure(name, signature):
    Path("data.csv").write_text("x,y\n" + "".join(f"{k / 7},{k * k}\n" for k in range(20)))
    options = ["--target", "y", "--trainFcn", "trainlm", "--seeds", "2", "-o", name]
    assert main(["compare", "data.csv", *options]) == 0
    assert signature in Path(name).read_bytes()


@pytest.mark.parametrize("suffix", ["docx", "pdf", "tex"])
def test_missing_converter_is_reported_before_running(suffix, monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    Path("s.m").write_text("fclose(fopen('ran', 'w'));")
    assert main(["publish", "s.m", "-o", f"s.{suffix}"]) == 1
    assert "conda install -c conda-forge pandoc" in capsys.readouterr().err
    assert not Path("ran").exists() and main(["publish", "s.m"]) == 0
