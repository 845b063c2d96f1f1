"""A live script as MATLAB source text plus the Markdown of its prose."""

import re
from base64 import b64encode
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

IMAGE_SCHEME = "attachment:"  # as in Jupyter's Markdown cells
IMAGE_TYPES = {"png": "image/png", "jpeg": "image/jpeg", "jpg": "image/jpeg", "gif": "image/gif"}
IMAGE_TYPES |= {"bmp": "image/bmp", "svg": "image/svg+xml"}


class Image(NamedTuple):
    media_type: str
    data: bytes


class CodeLine(NamedTuple):
    text: str
    number: int  # as the user's editor shows it


class Paragraph(NamedTuple):
    """A Markdown block. If `is_continuation`, no blank line precedes it."""

    markdown: str
    is_continuation: bool = False


class Prose(NamedTuple):
    """The Markdown of the comment at ``text[start:end]``, which starts with a ``%%`` line."""

    markdown: str
    start: int
    end: int


@dataclass(frozen=True)
class LiveScript:
    """The source text of a live script, in which each prose block is a section comment.

    Attributes
    ----------
    text
        The code and the comments.
    line_numbers
        For each line of `text`, the number that error messages show.
    prose
        CommonMark with tables, ``$TeX$`` and ``$$TeX$$``, in order. Raw HTML is not markup.
    images
        The images by name. The prose refers to one as ``![description](attachment:NAME)``.
    """

    text: str
    line_numbers: list[int]
    prose: list[Prose]
    images: dict[str, Image] = field(repr=False)

    def split_blocks(self, start: int, end: int) -> Iterator[Prose | str]:
        """Yield the prose and the code of ``text[start:end]`` in order."""
        first_index, end_index = (
            bisect_left(self.prose, x, key=lambda p: p.start) for x in (start, end)
        )
        for prose in [*self.prose[first_index:end_index], Prose("", end, end)]:
            if (code := self.text[start : prose.start]).strip():
                yield code
            if prose.markdown:
                yield prose
            start = prose.end

    def find_prose(self, offset: int) -> Prose | None:
        """Return the prose whose comment contains `offset`."""
        index = bisect_left(self.prose, offset + 1, key=lambda prose: prose.start) - 1
        return self.prose[index] if index >= 0 and offset < self.prose[index].end else None

    def find_images(self, markdown: str) -> dict[str, Image]:
        """Return the images that `markdown` refers to."""
        names = re.findall(rf"\]\({IMAGE_SCHEME}([\w.]+)\)", markdown)
        return {name: self.images[name] for name in names if name in self.images}

    def create_attachments(self, markdown: str) -> dict[str, Any]:
        """Return the entries that embed the images of `markdown` in its notebook cell."""
        attachments = {
            name: {
                media_type: data.decode(errors="replace")
                if "svg" in media_type
                else b64encode(data).decode()
            }
            for name, (media_type, data) in self.find_images(markdown).items()
        }
        return {"attachments": attachments} if attachments else {}


def assemble_script(items: list[CodeLine | Paragraph], images: dict[str, Image]) -> LiveScript:
    """Join the code lines and paragraphs in `items`. An empty paragraph is a section break."""
    chunks, line_numbers, prose, offset = [], list[int](), [], 0
    for is_code, group in groupby(items, lambda item: isinstance(item, CodeLine)):
        members = list(group)
        if is_code:
            code_lines = [item for item in members if isinstance(item, CodeLine)]
            chunk = "".join(f"{line.text}\n" for line in code_lines)
            line_numbers += [line.number for line in code_lines]
        else:
            markdown = "".join(
                ("\n" if item.is_continuation else "\n\n") + item.markdown
                for item in members
                if isinstance(item, Paragraph) and (item.markdown or item.is_continuation)
            ).strip("\n")
            comments = ["%%", *(f"% {line}".rstrip() for line in markdown.splitlines())]
            chunk = "".join(f"{comment}\n" for comment in comments)
            line_numbers += [line_numbers[-1] if line_numbers else 1] * len(comments)
            prose.append(Prose(markdown, offset, offset + len(chunk)))
        chunks.append(chunk)
        offset += len(chunk)
    line_numbers.append(line_numbers[-1] if line_numbers else 1)  # after the last newline
    return LiveScript("".join(chunks), line_numbers, prose, images)
