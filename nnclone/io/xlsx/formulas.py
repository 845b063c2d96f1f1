"""Handling of the formulas that are overwritten or invalidated when cells are written."""

import re
from collections.abc import Iterator

from .package import Element
from .references import CellRange
from .workbook import Workbook

_CELL_PATTERN = r"\$?[A-Z]{1,3}\$?\d+"
_REFERENCE_PATTERN = re.compile(
    r'"[^"]*"'  # a string literal, consumed so that its content is not matched
    r"|(?<![\w.])(?:'((?:[^']|'')+)'!|([\w.]+)!)?"
    rf"({_CELL_PATTERN}(?::{_CELL_PATTERN})?|\$?[A-Z]{{1,3}}:\$?[A-Z]{{1,3}}|\$?\d+:\$?\d+)(?![\w(!])"
)


def _iterate_formulas(sheet: Element) -> Iterator[tuple[Element, str]]:
    """Yield each formula of `sheet` with its text. A shared formula is translated for each cell."""
    from openpyxl.formula.translate import Translator

    translators = {}
    for formula in sheet.iterfind("{*}sheetData/{*}row/{*}c/{*}f"):
        text, address = formula.text or "", formula.getparent().get("r")
        if formula.get("t") == "shared" and address:
            if text:
                translators[formula.get("si")] = Translator(f"={text}", address)
            elif translator := translators.get(formula.get("si")):
                text = translator.translate_formula(address)[1:]
        yield formula, text


def detach_formulas(sheet: Element, target: CellRange) -> None:
    """Make the formulas of `sheet` outside `target` independent of the formulas inside it.

    The cells in `target` are about to be cleared.
    """
    groups = set()
    for formula in sheet.iterfind("{*}sheetData/{*}row/{*}c/{*}f[@ref]"):
        extent = CellRange.parse(formula.get("ref"))
        if not extent.overlaps(target):
            continue
        if formula.get("t") == "shared":
            groups.add(formula.get("si"))
        elif target.merge(extent) != target:
            raise ValueError(
                f"The range {target} covers part of the array formula in {extent}. "
                "Write to another range, or over the whole array."
            )
    if groups:
        for formula, text in _iterate_formulas(sheet):
            if formula.get("si") in groups:
                formula.text = text
                for attribute in ("t", "si", "ref"):
                    formula.attrib.pop(attribute, None)


def _refers_to_range(text: str, formula_title: str, title: str, target: CellRange) -> bool:
    return any(
        (quoted_title.replace("''", "'") or unquoted_title or formula_title).lower()
        == title.lower()
        and CellRange.parse(reference).overlaps(target)
        for quoted_title, unquoted_title, reference in _REFERENCE_PATTERN.findall(text)
        if reference
    )


def find_dependent_formula(workbook: Workbook, title: str, target: CellRange) -> str | None:
    """Return the address of a formula that refers to `target` on the sheet `title`, if any."""
    names = {
        item.get("name").lower()
        for item in workbook.root.iterfind("{*}definedNames/{*}definedName")
        if _refers_to_range(item.text or "", "", title, target)
    }
    worksheets = workbook.list_worksheets()
    for name in workbook.package.find_targets(worksheets[title], "table").values():
        table = workbook.package.read_part(name)
        if CellRange.parse(table.get("ref")).overlaps(target):
            names.add(table.get("displayName", "").lower())
    for formula_title, name in worksheets.items():
        if not re.search(rb"[<:]f[ >]", workbook.package.parts[name]):
            continue
        for formula, text in _iterate_formulas(workbook.package.read_part(name)):
            uses_name = not names.isdisjoint(re.findall(r"[\w.]+", text.lower()))
            if uses_name or _refers_to_range(text, formula_title, title, target):
                return f"{formula_title}!{formula.getparent().get('r')}"
    return None
