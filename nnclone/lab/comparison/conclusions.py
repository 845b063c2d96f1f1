"""The conclusions of a comparison, as text for a handout or a terminal."""

import re
from collections.abc import Callable

from ..documents.document import Handout
from ..documents.markup import escape_markup
from .result import Comparison
from .verdict_text import TIED_GROUP_LEGEND, describe_verdict


def describe_ranking(
    result: Comparison, by: str | None = None, format_name: Callable[[str], str] = str
) -> str:
    """Describe the winner or the tied group of `result` by the measure `by`, with the evidence."""
    return describe_verdict(result.verdict(by), format_name)


def format_bold(label: str) -> str:
    """Return `label` in bold markup, or only escaped if it contains markup characters."""
    return f"**{label}**" if escape_markup(label) == label else escape_markup(label)


def add_comparison_table(
    handout: Handout, result: Comparison, caption: str, by: str | None = None
) -> int:
    """Add the table of `result` to `handout`, highlight the tied group, and return its number."""
    table, verdict = result.table(), result.verdict(by)
    tied_rows = set(verdict.tied if verdict.pairs else ())
    highlighted_indices = {k for k, row in enumerate(table.rows) if row in tied_rows}
    cells = [[re.sub(r" (?=[\[±])", "\n", cell) for cell in row] for row in table.cells]
    caption = f"{caption} {escape_markup(table.note)} {TIED_GROUP_LEGEND if tied_rows else ''}"
    return handout.add_table(table.header, cells, caption.strip(), highlighted_indices)
