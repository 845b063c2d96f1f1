"""Conversion of a document to Word, PDF or LaTeX, with the programs pandoc and typst."""

import io
import json
import re
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from lxml import etree

from nnclone.core.text_width import WIDE_RUN_PATTERN
from nnclone.io.atomic_write import open_atomic
from nnclone.network.model.input_warnings import warn_once
from nnclone.plots.support.fonts import find_font_family

from .html_writer import get_template_environment
from .model import Document
from .pandoc_ast import API_VERSION, Node, TreeBuilder, convert_text, create_node

TEMPLATE_DIRECTORY = Path(__file__).with_name("templates")
WORD_NAMESPACE = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
FOOTER_RELATIONSHIP = (
    b'<Relationship Id="rIdFooter" Target="footer1.xml" Type="http://schemas.openxmlformats.org/'
    b'officeDocument/2006/relationships/footer"/></Relationships>'
)
FOOTER_CONTENT_TYPE = (
    b'<Override PartName="/word/footer1.xml" ContentType="application/vnd.openxmlformats-'
    b'officedocument.wordprocessingml.footer+xml"/></Types>'
)


def convert_to_docx(document: Document) -> bytes:
    """Return `document` as a Word file, with native equations and a table of contents."""
    builder = TreeBuilder("docx")
    front_matter = _render_word_part("word-front-matter.xml", document)
    blocks = [
        create_node("RawBlock", "openxml", front_matter),
        *builder.convert_blocks(document.blocks),
    ]
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        _write_images(builder.images, directory)
        (directory / "reference.docx").write_bytes(_create_reference_docx(document))
        return _run_pandoc(blocks, {}, ["--to=docx", "--reference-doc=reference.docx"], directory)


def convert_to_pdf(document: Document) -> bytes:
    """Return `document` as a PDF file, typeset by typst."""
    builder = TreeBuilder("typst")
    blocks = builder.convert_blocks(document.blocks)
    characters = sorted(set("".join(WIDE_RUN_PATTERN.findall(repr(document)))))
    if missing_characters := [x for x in characters if find_font_family(x) is None]:
        warn_once(
            f"No installed font has the characters {''.join(missing_characters[:10])!r}, "
            "so the PDF shows "
            "them as boxes. Install Noto Serif CJK (Debian and Ubuntu: apt install fonts-noto-cjk)."
        )
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        _write_images(builder.images, directory)
        options = ["--to=typst", f"--template={TEMPLATE_DIRECTORY / 'handout.typ'}"]
        source = _run_pandoc(blocks, _create_metadata(document), options, directory)
        (directory / "document.typ").write_bytes(source)
        _run_program(["typst", "compile", "document.typ"], directory=directory)
        return (directory / "document.pdf").read_bytes()


def convert_to_latex(document: Document, path: Path) -> bytes:
    """Return `document` as XeLaTeX source for `path`, and write its images to ``NAME-figures``."""
    builder = TreeBuilder("latex", re.sub(r"[^\w-]", "_", path.stem) + "-figures")
    blocks = builder.convert_blocks(document.blocks)
    options = ["--to=latex-smart", f"--template={TEMPLATE_DIRECTORY / 'handout.tex'}"]
    source = _run_pandoc(blocks, _create_metadata(document), options)
    _write_images(builder.images, path.parent)
    return source


def _create_metadata(document: Document) -> dict[str, Node]:
    """Return the typst and LaTeX template variables for `document`."""

    def create_text(text: str) -> Node:
        return create_node("MetaInlines", convert_text(text))

    cover_fields = [
        create_node("MetaMap", {"label": create_text(label), "value": create_text(value)})
        for label, value in (document.cover or {}).items()
    ]
    has_cjk = WIDE_RUN_PATTERN.search(repr(document)) is not None
    return {
        "title": create_text(document.title),
        "subtitle": create_text(document.subtitle),
        "language": create_text(document.language),
        "contents-title": create_text(document.contents_title),
        "cover-fields": create_node("MetaList", cover_fields),
        "has-cover": create_node("MetaBool", document.cover is not None),
        "has-contents": create_node("MetaBool", bool(document.list_contents())),
        "has-cjk": create_node("MetaBool", has_cjk),
    }


def _write_images(images: dict[str, bytes], directory: Path) -> None:
    for relative_path, content in images.items():
        (directory / relative_path).parent.mkdir(exist_ok=True)
        with open_atomic(directory / relative_path) as file:
            file.write(content)


def _render_word_part(template: str, document: Document) -> str:
    return get_template_environment().get_template(template).render(document=document)


def _create_reference_docx(document: Document) -> bytes:
    """Return pandoc's reference file with the handout's styles, A4 pages and page numbers."""
    default_docx = _run_program(["pandoc", "--print-default-data-file=reference.docx"])
    with zipfile.ZipFile(io.BytesIO(default_docx)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    styles = etree.fromstring(parts["word/styles.xml"])
    for override in etree.fromstring(_render_word_part("word-styles.xml", document)):
        identifier = override.get(f"{WORD_NAMESPACE}styleId")
        matches = [
            x for x in styles.iter(override.tag) if x.get(f"{WORD_NAMESPACE}styleId") == identifier
        ]
        if matches:
            styles.replace(matches[0], override)
        else:
            styles.append(override)
    parts["word/styles.xml"] = etree.tostring(styles)
    for name in ("document", "footer1"):
        parts[f"word/{name}.xml"] = _render_word_part(f"word-{name}.xml", document).encode()
    for name, closing_tag, replacement in (
        ("word/_rels/document.xml.rels", b"</Relationships>", FOOTER_RELATIONSHIP),
        ("[Content_Types].xml", b"</Types>", FOOTER_CONTENT_TYPE),
    ):
        parts[name] = parts[name].replace(closing_tag, replacement)
    reference_docx = io.BytesIO()
    with zipfile.ZipFile(reference_docx, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return reference_docx.getvalue()


def _run_pandoc(
    blocks: list[Node], metadata: dict[str, Any], options: list[str], directory: Path | None = None
) -> bytes:
    tree = {"pandoc-api-version": API_VERSION, "meta": metadata, "blocks": blocks}
    command = ["pandoc", "--from=json", "--output=-", "--wrap=none", "--standalone", *options]
    return _run_program(command, json.dumps(tree).encode(), directory)


def _run_program(command: list[str], stdin: bytes = b"", directory: Path | None = None) -> bytes:
    """Run `command` in `directory`, and return its standard output."""
    program = command[0]
    executable = Path(shutil.which(program) or program).absolute()
    result = subprocess.run(
        [executable, *command[1:]], input=stdin, capture_output=True, cwd=directory, check=False
    )
    diagnostics = result.stderr.decode(errors="replace").strip()[:1000]
    if result.returncode:
        raise OSError(
            f"{program} failed with exit status {result.returncode}: {diagnostics}\n"
            "nnclone is tested with pandoc 3.12 and typst 0.15; update an older one."
        )
    if diagnostics and program == "pandoc":  # typst warns of every absent fallback font
        warn_once(f"pandoc: {diagnostics}")
    return result.stdout
