"""The plain-text live script format of R2025a: a ``.m`` file with Markdown in its comments."""

import base64
import json
import re
from contextlib import suppress

from .script import (
    IMAGE_SCHEME,
    IMAGE_TYPES,
    CodeLine,
    Image,
    LiveScript,
    Paragraph,
    assemble_script,
)

_MARKER_PATTERN = re.compile(r"^[ \t]*+%\[(?:text[\]:]|appendix\])", re.MULTILINE)
_APPENDIX_PATTERN = re.compile(r"^%\[appendix\]", re.MULTILINE)
_TEXT_LINE = re.compile(r"\s*%\[text(?P<kind>:[\w:]+)?\](?P<options>\{[^}]*\})? ?(?P<text>.*)")
_CODE_ANNOTATION = re.compile(r" ?%\[(?:output|control|task|text:anchor)[\w:]*\](?:\{[^{}]*\})?")
_IMAGE_ENTRY = re.compile(r"^%\[text:image:(\w+)\]\n% +data: (.*)", re.MULTILINE)
_LIST_ITEM = re.compile(r"\s*(?:-|\d+\.) ")
_INLINE_MARKUP = re.compile(
    r"""\\. | `[^`]*+`
      | \$(?P<tex>(?:\\.|[^$\\])++)\$(?:\{"(?:altText|editStyle)":"(?:\\.|[^"\\])*+"[^{}]*+\})?
      | \]\(text:image:(?P<image>\w+)\)
      | (?P<ignored>%\[text:anchor:\w+\]\ ? | </?u>)""",
    re.VERBOSE,
)


def is_live_text(text: str) -> bool:
    """Return whether the ``.m`` file `text` has the markup of a live script."""
    return "%[" in text and bool(_MARKER_PATTERN.search(text))


def parse_live_text(text: str) -> LiveScript:
    """Separate the code of `text` from its prose, and discard its stored outputs."""
    body, *appendix = _APPENDIX_PATTERN.split(text, maxsplit=1)
    images = _read_images("".join(appendix))
    items: list[CodeLine | Paragraph] = []
    is_in_example, previous_text = False, ""
    for line_number, line in enumerate(body.rstrip().split("\n"), 1):
        match = _TEXT_LINE.fullmatch(line)
        if section := re.fullmatch(r"\s*%%(?:\s(.*))?", line):
            items.append(Paragraph(f"## {section[1]}" if (section[1] or "").strip() else ""))
        elif not match:
            items.append(CodeLine(_remove_annotations(line), line_number))
        elif match["kind"]:  # the delimiter of a table, an anchor, or the table of contents
            items.append(Paragraph(""))
        elif match["text"].startswith("```"):
            fence = match["text"].replace("matlabCodeExample", "matlab")
            items.append(Paragraph(fence, is_in_example))
            is_in_example = not is_in_example
        elif is_in_example:
            items.append(Paragraph(match["text"], is_continuation=True))
        else:
            items.append(_convert_paragraph(match["text"], previous_text, match["options"] or ""))
        is_in_example = is_in_example and bool(match)
        previous_text = match["text"] if match else ""
    return assemble_script(items, images)


def _remove_annotations(line: str) -> str:
    """Remove the annotations at the end of `line`; elsewhere they are part of a text literal."""
    end = len(line.rstrip())
    for match in reversed(list(_CODE_ANNOTATION.finditer(line))):
        if match.end() == end:
            end = match.start()
    return line[:end]


def _convert_paragraph(text: str, previous_text: str, options: str) -> Paragraph:
    markdown = _INLINE_MARKUP.sub(_convert_inline_markup, text).rstrip()
    if _LIST_ITEM.match(markdown):  # a backslash marks the last item
        follows_item = bool(_LIST_ITEM.match(previous_text)) and not previous_text.endswith(" \\")
        return Paragraph(markdown.removesuffix(" \\"), follows_item)
    if "center" in options and re.fullmatch(r"\$[^$]+\$", markdown):
        markdown = f"${markdown}$"
    return Paragraph(markdown.lstrip(), markdown.startswith("|") and previous_text.startswith("|"))


def _convert_inline_markup(match: re.Match[str]) -> str:
    if match["tex"]:  # unlike in other Markdown, the characters of a formula are escaped
        tex = re.sub(r"\\([\\_*\[\]<>#+\-`|&!.~n])", lambda m: m[1].replace("n", " "), match["tex"])
        return f"${tex.strip()}$" if tex.strip() else ""
    if match["image"]:
        return f"]({IMAGE_SCHEME}{match['image']})"
    return "" if match["ignored"] else match[0]


def _read_images(appendix: str) -> dict[str, Image]:
    images = {}
    for name, entry in _IMAGE_ENTRY.findall(appendix):
        # MATLAB itself writes entries with no data. The description then stands for the image.
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            media_type, data = json.loads(entry)["src"].removeprefix("data:").split(";base64,")
            if media_type in IMAGE_TYPES.values():
                images[name] = Image(media_type, base64.b64decode(data))
    return images
