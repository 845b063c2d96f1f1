"""The ``.mlx`` format: a zip archive whose document is WordprocessingML."""

import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from lxml import etree

from .script import (
    IMAGE_SCHEME,
    IMAGE_TYPES,
    CodeLine,
    Image,
    LiveScript,
    Paragraph,
    assemble_script,
)

type Element = Any

MAX_DOCUMENT_BYTES = 32 * 2**20
MAX_IMAGE_BYTES = 128 * 2**20  # of all images together
_DOCUMENT_PATH, _RELATIONSHIPS_PATH = "matlab/document.xml", "matlab/_rels/document.xml.rels"
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_HEADING_LEVELS = {"title": 1, "heading": 2, "heading2": 3, "heading3": 4}
_NUMBERED_LIST_ID = "2"
# What zipfile and lxml raise for corrupt data. An encrypted member raises RuntimeError.
_FORMAT_ERRORS = (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, EOFError, RuntimeError)


class TextRun(NamedTuple):
    """Inline Markdown, and the delimiter of its emphasis or code span."""

    text: str
    delimiter: str = ""


def read_live_archive(path: Path) -> LiveScript:
    """Read the code, prose and images of the ``.mlx`` file at `path`."""
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                document = _parse_member(archive, _DOCUMENT_PATH)
                images = _read_images(archive)
        except (*_FORMAT_ERRORS, ValueError, OSError) as error:
            raise ValueError(
                f"{path} is damaged, or is not a live script: {str(error).rstrip('.')}. "
                "Download or save it again."
            ) from None
        except MemoryError as error:
            raise MemoryError(f"{path} is too large: {error}") from None
    return assemble_script(list(_convert_paragraphs(document)), images)


def _read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    # Only these methods decompress incrementally, so that the declared size is a real bound.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} has an unsupported compression method")
    with archive.open(member) as stream:
        return stream.read(member.file_size)


def _parse_member(archive: zipfile.ZipFile, name: str) -> Element:
    if name not in archive.namelist():
        raise ValueError(f"it has no {name}")
    if archive.getinfo(name).file_size > MAX_DOCUMENT_BYTES:
        raise MemoryError(
            f"its text is over {MAX_DOCUMENT_BYTES >> 20} MB. Put its data in a data file."
        )
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
    root = etree.fromstring(_read_member(archive, name), parser)
    if root.getroottree().docinfo.doctype:
        raise ValueError(f"{name} has a document type declaration")
    if name == _DOCUMENT_PATH and root.find(f"{_W}body") is None:
        raise ValueError(f"{name} has no body")
    # A fallback repeats, for older releases, the content of its sibling.
    etree.strip_elements(root, "{*}Fallback")
    return root


def _read_images(archive: zipfile.ZipFile) -> dict[str, Image]:
    """Return the images in `archive` by relationship ID."""
    names = set(archive.namelist())
    members = {}
    for item in _parse_member(archive, _RELATIONSHIPS_PATH) if _RELATIONSHIPS_PATH in names else []:
        name = posixpath.normpath(posixpath.join("/matlab", item.get("Target", ""))).lstrip("/")
        if name in names and (media_type := IMAGE_TYPES.get(name.rpartition(".")[2].lower())):
            members[item.get("Id", "")] = media_type, name
    if sum(archive.getinfo(name).file_size for _, name in members.values()) > MAX_IMAGE_BYTES:
        raise MemoryError(f"its images are over {MAX_IMAGE_BYTES >> 20} MB. Remove some.")
    return {
        key: Image(image_type, _read_member(archive, name))
        for key, (image_type, name) in members.items()
    }


def _get_value(paragraph: Element, tag: str) -> str:
    element = paragraph.find(f".//{_W}{tag}")
    return "" if element is None else element.get(f"{_W}val", "")


def _get_text(element: Element) -> str:
    text = "".join(node.text or "" for node in element.iter(f"{_W}t"))
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _convert_paragraphs(document: Element) -> Iterator[CodeLine | Paragraph]:
    line_count = 0  # the Live Editor numbers only the lines of code
    for style, group in groupby(document.iter(f"{_W}p"), lambda p: _get_value(p, "pStyle")):
        if style == "code":
            lines = "\n".join(map(_get_text, group)).split("\n")
            yield from (CodeLine(text, line_count + k) for k, text in enumerate(lines, 1))
            line_count += len(lines)
        elif style == "CodeExampleLine":
            example = "\n".join(map(_get_text, group))
            fence = _create_backticks(example, 3)
            yield Paragraph(f"{fence}matlab\n{example}\n{fence}")
        elif style == "ListParagraph":
            for index, item in enumerate(group):
                marker = "1." if _get_value(item, "numId") == _NUMBERED_LIST_ID else "-"
                yield Paragraph(f"{marker} {_format_inline(item)}", is_continuation=index > 0)
        elif not style.startswith("TOC"):  # the table of contents is generated
            prefix = "#" * _HEADING_LEVELS.get(style, 0)
            for paragraph in group:
                text = _format_inline(paragraph)
                is_display = paragraph.find(f".//{_W}attr[@{_W}val='true']") is not None
                if is_display and not prefix and re.fullmatch(r"\$[^$]+\$", text):
                    text = f"${text}$"
                yield Paragraph(f"{prefix} {text}".lstrip() if text else "")


def _create_backticks(content: str, min_length: int) -> str:
    return "`" * max([min_length, *(len(run) + 1 for run in re.findall("`+", content))])


def _escape_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<&$#~|]", r"\\\g<0>", text)


def _format_inline(paragraph: Element) -> str:
    """Return the content of `paragraph` as one line of Markdown."""
    runs = [
        TextRun("".join(run.text for run in group), delimiter)
        for delimiter, group in groupby(_list_runs(paragraph), lambda run: run.delimiter)
    ]
    texts = [" ", *(run.text for run in runs), " "]
    markdown = "".join(_apply_delimiter(run, texts[k], texts[k + 2]) for k, run in enumerate(runs))
    # These would start a list, a quotation or a rule.
    return re.sub(r"^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[-+>])", r"\1\\\2", " ".join(markdown.split()))


def _apply_delimiter(run: TextRun, previous_text: str, next_text: str) -> str:
    content = run.text.strip()
    if not content or not run.delimiter:
        return run.text
    if run.delimiter == "`":
        backticks, padding = _create_backticks(content, 1), " " if "`" in content else ""
        return run.text.replace(content, backticks + padding + content + padding + backticks, 1)
    prefix, suffix = run.text.split(content, 1)
    # A delimiter between a letter and punctuation is not markup, but one beside a space is.
    if previous_text[-1].isalnum() and not content[0].isalnum():
        prefix += " "
    if next_text[0].isalnum() and not content[-1].isalnum():
        suffix += " "
    return prefix + run.delimiter + content + run.delimiter + suffix


def _list_runs(paragraph: Element) -> Iterator[TextRun]:
    walker = etree.iterwalk(paragraph, events=("start",))
    for _, element in walker:
        if element.tag in (f"{_W}r", f"{_W}hyperlink", f"{_W}customXml"):
            walker.skip_subtree()
            if (run := _convert_element(element)).text:
                yield run


def _convert_element(element: Element) -> TextRun:
    text = _get_text(element)
    if element.get(f"{_W}element") == "equation":
        tex = " ".join(text.split())
        return TextRun(f"${tex}{'{}' if tex.endswith('\\') else ''}$" if tex else "")
    if element.get(f"{_W}element") == "image":
        options = {x.get(f"{_W}name"): x.get(f"{_W}val", "") for x in element.iter(f"{_W}attr")}
        name = quote(options.get("relationshipId", ""))
        return TextRun(f"![{_escape_text(options.get('altText', ''))}]({IMAGE_SCHEME}{name})")
    if re.match("https?://|mailto:", url := element.get(f"{_W}docLocation", "")):
        return TextRun(f"[{_escape_text(text)}]({quote(url, safe='%/:?#=&+@,;')})")
    if element.find(f".//{_W}rFonts[@{_W}cs='monospace']") is not None:
        return TextRun(text, "`")
    styles = [("b", "**"), ("i", "*")]
    delimiters = [mark for tag, mark in styles if element.find(f".//{_W}{tag}") is not None]
    return TextRun(_escape_text(text), "".join(delimiters))
