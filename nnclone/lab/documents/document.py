r"""A builder for documents of prose, code, output, figures, tables and equations.

page = Handout("Backpropagation", "A 1-6-1 network learns a cosine")
page.add_section("The rule")
page.add_prose("The step is **downhill**, by $-\alpha g$, as in `traingd`.")
page.add_equation(r"\Delta w = -\alpha \, \partial E / \partial w")
page.add_figure(plotperf(tr), "The training curve.")
page.save("report.docx")
"""

import io
import os
import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import PIL.Image
import PIL.ImageOps
from matplotlib import pyplot
from matplotlib.figure import Figure

from nnclone.network.model.input_warnings import warn_once

from . import model
from .formats import write_document
from .markup import create_formula_span, parse_markup
from .model import Span, Spans, get_plain_text, remove_control_characters
from .translation import get_language, translate

DOTS_PER_INCH = 144  # sufficient for high-density screens and print
IMAGE_PIXELS_PER_INCH = 96
HANDWRITING_LINE_HEIGHT = 7  # millimeters
_NUMERIC_PATTERN = re.compile(r"[-−+<>≈~(\[]?\s?(\d|\.\d|inf|nan|∞)|[-–—]?$", re.IGNORECASE)


class Handout:
    """A document, built from top to bottom, with numbered sections, figures and tables.

    In prose, lists and captions, ``**bold**``, ``*italic*``, backticks and ``$TeX$`` are markup;
    pass user text through `markup.escape_markup`. Titles and table cells have no markup.
    `cover` maps the labels of a cover page to their values.
    """

    def __init__(
        self,
        title: str,
        subtitle: str = "",
        cover: Mapping[str, str] | None = None,
        numbers_sections: bool = True,
    ) -> None:
        clean = remove_control_characters
        self.document = model.Document(
            clean(title),
            clean(subtitle),
            cover=None if cover is None else {clean(k): clean(x) for k, x in cover.items()},
            language=get_language(),
            contents_title=translate("Contents"),
        )
        self._numbers_sections = numbers_sections
        self._counts: Counter[str] = Counter()

    def set_title(self, title: str) -> None:
        self.document.title = remove_control_characters(title)

    def add_section(self, title: str, level: int = 1) -> None:
        """Start a section named `title`, or a subsection if `level` is 2."""
        if level == 1:
            self._counts["subsection"] = 0
            number = str(self._increment("section"))
        else:
            number = f"{self._counts['section']}.{self._increment('subsection')}"
        self.document.blocks.append(
            model.Heading(
                remove_control_characters(title),
                level,
                number if self._numbers_sections else "",
                self._increment("heading"),
            )
        )

    def add_prose(self, text: str | Spans) -> None:
        """Add `text`: paragraphs separated by blank lines, or one paragraph of spans."""
        paragraphs = re.split(r"\n\s*\n", text.strip()) if isinstance(text, str) else [text]
        self.document.blocks += [model.Paragraph(_ensure_spans(x)) for x in paragraphs if x]

    def add_list(self, items: Iterable[str | Spans], numbered: bool = False) -> None:
        """Add `items` as a list, which is numbered if `numbered` is true and otherwise bulleted."""
        if entries := [model.ListItem(_ensure_spans(item)) for item in items]:
            self.document.blocks.append(model.ItemList(entries, numbered))

    def add_equation(self, tex: str) -> None:
        """Add `tex` as a display equation. Invalid TeX is shown as source text."""
        span = create_formula_span(tex)
        if span.kind == "math":
            self.document.blocks.append(model.Equation(span.text))
        else:
            self.add_code(tex, "text")

    def add_code(self, source: str, language: str = "python") -> None:
        """Add `source`, highlighted as `language`: ``'python'``, ``'matlab'`` or ``'text'``."""
        if source.strip():
            self.document.blocks.append(model.Code(_clean_lines(source, 4), language))

    def add_output(self, text: str, error: bool = False) -> None:
        """Add `text` as program output, styled as an error if `error` is true."""
        if text.strip():
            self.document.blocks.append(model.Output(_clean_lines(text, 8), error))

    def add_space(self, line_count: int) -> None:
        """Add space for `line_count` lines of handwriting."""
        self.document.blocks.append(model.Space(line_count * HANDWRITING_LINE_HEIGHT))

    def add_figure(self, figure: Figure, caption: str = "", close: bool = True) -> int:
        """Embed `figure` as a PNG image, and return its number.

        The number is displayed only if there is a `caption`.
        """
        png = io.BytesIO()
        figure.savefig(png, format="png", dpi=DOTS_PER_INCH)
        if close:
            pyplot.close(figure)
        number = self._increment("figure")
        label = translate("Figure {number}.", number=number)
        titles = [figure.get_suptitle(), *(ax.get_title() for ax in figure.axes)]
        description = get_plain_text(parse_markup(caption)) or "; ".join(filter(None, titles))
        self.document.blocks.append(
            model.Image(
                png.getvalue(),
                "png",
                (figure.get_figwidth(), figure.get_figheight()),
                _create_caption(label, caption),
                remove_control_characters(description or label),
            )
        )
        return number

    def add_image(self, content: bytes | None, description: str) -> None:
        """Embed the `content` of an image file, or show `description` if it cannot be read."""
        if content is None:
            self.add_prose([Span(description)] if description else [])
            return
        try:
            with PIL.Image.open(io.BytesIO(content)) as source_image:
                image, image_buffer = PIL.ImageOps.exif_transpose(source_image), io.BytesIO()
                is_photograph = source_image.format == "JPEG"
                resolution = max(IMAGE_PIXELS_PER_INCH, float(source_image.info.get("dpi", [0])[0]))
        except OSError, PIL.Image.DecompressionBombError:
            warn_once(
                f"Cannot read the image {description!r}; expected PNG, JPEG, GIF, BMP or TIFF."
            )
            self.add_image(None, description)
            return
        if is_photograph:
            image.convert("RGB").save(image_buffer, "jpeg", quality=92)
        else:
            image.convert("RGBA").save(image_buffer, "png")
        self.document.blocks.append(
            model.Image(
                image_buffer.getvalue(),
                "jpeg" if is_photograph else "png",
                (image.width / resolution, image.height / resolution),
                [],
                remove_control_characters(description),
            )
        )

    def add_table(
        self,
        header: Sequence[Any],
        rows: Iterable[Sequence[Any]],
        caption: str = "",
        highlight: Container[int] = (),
    ) -> int:
        """Add a table and return its number. `highlight` holds the indices of emphasized rows.

        A cell is a value or a list of spans. Its second line is set in a small font, as for
        quartiles under a median. `header` may be empty.
        """
        cells = [list(map(_create_cell, row)) for row in rows]
        column_count = len(header) or max(map(len, cells), default=0)
        if invalid_rows := [row for row in cells if len(row) != column_count]:
            raise ValueError(
                f"A row has {len(invalid_rows[0])} cells, but the header has {column_count}."
            )
        number = self._increment("table")
        self.document.blocks.append(
            model.Table(
                list(map(_create_cell, header)),
                cells,
                [
                    all(_NUMERIC_PATTERN.match(get_plain_text(row[k])) for row in cells)
                    for k in range(column_count)
                ],
                frozenset(k for k in range(len(cells)) if k in highlight),
                _create_caption(translate("Table {number}.", number=number), caption),
            )
        )
        return number

    def save(self, path: str | os.PathLike[str], producer: str = "handout") -> Path:
        """Write the document atomically, in the format of the suffix of `path`.

        An HTML page gets the signature of `producer`.
        """
        write_document(self.document, Path(path), producer)
        return Path(path)

    def _increment(self, counter: str) -> int:
        self._counts[counter] += 1
        return self._counts[counter]


def _ensure_spans(text: str | Spans) -> Spans:
    spans = parse_markup(text) if isinstance(text, str) else text
    return [replace(x, text=remove_control_characters(x.text).replace("\n", " ")) for x in spans]


def _clean_lines(text: str, tab_size: int) -> str:
    return remove_control_characters(text).strip("\n").expandtabs(tab_size)


def _create_caption(label: str, caption: str) -> Spans:
    return (
        [Span(label, styles=("strong",)), Span("\u2002"), *_ensure_spans(caption)]
        if caption
        else []
    )


def _create_cell(value: Any) -> Spans:
    if isinstance(value, list) and all(isinstance(x, Span) for x in value):
        return _ensure_spans([Span(" ") if x.kind == "break" else x for x in value])
    if isinstance(value, Real) and not isinstance(value, Integral):
        value = f"{float(value):.4g}"
    first, _, remainder = ("" if value is None else str(value)).partition("\n")
    second_line = [Span("", "break"), Span(remainder)] if remainder else []
    return _ensure_spans([Span(first), *second_line])
