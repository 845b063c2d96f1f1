"""The elements of a document. Their strings are plain text, which each writer escapes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

type Style = Literal["strong", "em", "u", "sub", "sup"]


@dataclass(frozen=True)
class Span:
    """A run of inline content. The text of a ``math`` span is TeX that `formulas` accepts."""

    text: str
    kind: Literal["text", "code", "math", "break"] = "text"
    styles: tuple[Style, ...] = ()
    url: str = ""


type Spans = Sequence[Span]


@dataclass(frozen=True)
class Heading:
    title: str
    level: int
    number: str  # such as "2.1", or empty
    index: int  # 1-based, among all headings

    @property
    def anchor(self) -> str:
        return f"section-{self.index}"

    @property
    def text(self) -> str:
        return f"{self.number}\u2002{self.title}" if self.number else self.title


@dataclass(frozen=True)
class Paragraph:
    spans: Spans


@dataclass(frozen=True)
class ListItem:
    spans: Spans
    sublists: Sequence[ItemList] = ()


@dataclass(frozen=True)
class ItemList:
    items: Sequence[ListItem]
    is_numbered: bool
    start: int = 1


@dataclass(frozen=True)
class Equation:
    tex: str


@dataclass(frozen=True)
class Code:
    source: str
    language: str


@dataclass(frozen=True)
class Output:
    text: str
    is_error: bool


@dataclass(frozen=True)
class Image:
    content: bytes = field(repr=False)
    format: Literal["png", "jpeg"]
    size: tuple[float, float]  # inches
    caption: Spans
    description: str


@dataclass(frozen=True)
class Table:
    """A table block. Cell content after a ``break`` span is set in a small font."""

    header: Sequence[Spans]  # empty if there is no header row
    rows: Sequence[Sequence[Spans]]
    is_numeric: Sequence[bool]  # for each column
    highlighted_rows: frozenset[int]
    caption: Spans


@dataclass(frozen=True)
class Space:
    """Vertical space for a handwritten answer."""

    height: float  # millimeters


type Block = Heading | Paragraph | ItemList | Equation | Code | Output | Image | Table | Space


@dataclass
class Document:
    """A title and blocks. `cover` holds the labels and values of a cover page, if there is one."""

    title: str
    subtitle: str = ""
    blocks: list[Block] = field(default_factory=list)
    cover: dict[str, str] | None = None
    language: str = "en"
    contents_title: str = "Contents"

    def list_contents(self) -> list[Heading]:
        """Return the headings of the table of contents; a short document has none."""
        headings = [x for x in self.blocks if isinstance(x, Heading) and x.level == 1]
        return headings if len(headings) > 2 else []


def get_plain_text(spans: Iterable[Span]) -> str:
    return "".join("\n" if span.kind == "break" else span.text for span in spans)


def split_at_break(spans: Spans) -> tuple[Spans, Spans]:
    """Split `spans` at the first line break, and return both parts."""
    index = next((k for k, span in enumerate(spans) if span.kind == "break"), len(spans))
    return spans[:index], spans[index + 1 :]


def remove_control_characters(text: str) -> str:
    """Remove from `text` terminal escape sequences and characters that XML and LaTeX reject."""
    return re.sub(r"\x1b\[[\d;]*m|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "", text)
