"""The workbook part: its sheets, date styles and calculation settings."""

import copy
import re
from datetime import datetime, time, timedelta

from lxml import etree

from .package import (
    CONTENT_TYPE,
    RELATIONSHIP_NAMESPACE,
    SPREADSHEET_NAMESPACE,
    Package,
    append_child,
    find_unused_name,
)

MAX_NEW_SHEET_NUMBER = 255
_MAIN_TYPES = {
    ".xlsm": "application/vnd.ms-excel.sheet.macroEnabled.main+xml",
    ".xltm": "application/vnd.ms-excel.template.macroEnabled.main+xml",
    ".xltx": CONTENT_TYPE.format("template.main"),
}
_EMPTY_WORKBOOK = (
    f'<workbook xmlns="{SPREADSHEET_NAMESPACE}" xmlns:r="{RELATIONSHIP_NAMESPACE}">'
    "<sheets/></workbook>"
)
_DEFAULT_STYLES = (
    f'<styleSheet xmlns="{SPREADSHEET_NAMESPACE}">'
    '<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts><fills count="2">'
    '<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/>'
    '</fill></fills><borders count="1"><border/></borders><cellStyleXfs count="1">'
    '<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs><cellXfs count="1">'
    '<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/></cellXfs><cellStyles '
    'count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)
_DATE_FORMAT_ID, _DATETIME_FORMAT_ID = "14", "22"
# The schema fixes the order of a workbook's children; calcPr follows these.
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")


class Workbook:
    def __init__(self, data: bytes, suffix: str) -> None:
        """Open the package in `data`. If `data` is empty, create a workbook of type `suffix`."""
        self.package = Package(data)
        if not data:
            main_type = _MAIN_TYPES.get(suffix, CONTENT_TYPE.format("sheet.main"))
            self.package.add_part(
                "", "officeDocument", "xl/workbook.xml", _EMPTY_WORKBOOK, main_type
            )
        self.name = next(iter(self.package.find_targets("", "officeDocument").values()), "workbook")
        self.root = self.package.edit_part(self.name)
        self.date_styles: dict[tuple[str, str], str] = {}
        if not data:
            self._get_styles_name()

    def list_worksheets(self) -> dict[str, str]:
        """Map sheet titles to part names, in tab order and without chart sheets."""
        targets = self.package.find_targets(self.name, "worksheet")
        return {
            sheet.get("name"): targets[value]
            for sheet in self.root.iterfind("{*}sheets/{*}sheet")
            for key, value in sheet.items()
            if key.endswith("}id") and value in targets
        }

    def ensure_worksheet(self, sheet: str | int) -> str:
        """Return the title of `sheet`, a name or 1-based number. Add the worksheet if needed."""
        titles = list(self.list_worksheets())
        if isinstance(sheet, str):
            matches = (title for title in titles if title.strip().lower() == sheet.strip().lower())
            return sheet if sheet in titles else next(matches, None) or self._add_worksheet(sheet)
        limit = max(MAX_NEW_SHEET_NUMBER, len(titles))
        if not 1 <= sheet <= limit:
            raise ValueError(f"The sheet is {sheet}; expected a name or a number in 1..{limit}.")
        while len(titles) < sheet:
            used_titles = {title.capitalize() for title in self._list_titles()}
            title = find_unused_name("Sheet{}", used_titles, len(titles) + 1)
            titles.append(self._add_worksheet(title))
        return titles[sheet - 1]

    def _list_titles(self) -> list[str]:
        return [sheet.get("name") for sheet in self.root.iterfind("{*}sheets/{*}sheet")]

    def _add_worksheet(self, title: str) -> str:
        if not re.fullmatch(r"(?!')[^][:\\/?*\x00-\x1f]{1,31}(?<!')", title):
            raise ValueError(
                f"The sheet name {title!r} is invalid; expected 1 to 31 characters, "
                "without : \\ / ? * [ ] or an apostrophe at either end."
            )
        if title.lower() in map(str.lower, self._list_titles()):
            raise ValueError(f"The sheet {title!r} is a chart sheet; expected a worksheet.")
        namespace = etree.QName(self.root).namespace
        name = find_unused_name("xl/worksheets/sheet{}.xml", self.package.parts)
        xml = f'<worksheet xmlns="{namespace}"><dimension ref="A1"/><sheetData/></worksheet>'
        identifier = self.package.add_part(self.name, "worksheet", name, xml)
        sheets = self.root.find("{*}sheets")
        number = max((int(sheet.get("sheetId", 0)) for sheet in sheets), default=0) + 1
        entry = append_child(sheets, "sheet", name=title, sheetId=str(number))
        # Strict Open XML binds the prefix to another namespace.
        entry.set(f"{{{entry.nsmap.get('r', RELATIONSHIP_NAMESPACE)}}}id", identifier)
        return title

    def request_recalculation(self) -> None:
        settings = self.root.find("{*}calcPr")
        if settings is None:
            settings = append_child(self.root, "calcPr")
            predecessors = self.root.iterchildren(*(f"{{*}}{tag}" for tag in _BEFORE_CALCULATION))
            list(predecessors)[-1].addnext(settings)
        settings.set("fullCalcOnLoad", "1")

    def convert_date(self, value: datetime) -> float | None:
        """Return the serial day of `value`, or None if it precedes the workbook's date system."""
        properties = self.root.find("{*}workbookPr")
        if properties is not None and properties.get("date1904") in ("1", "true"):
            epoch = minimum = datetime(1904, 1, 1)
        else:
            epoch, minimum = datetime(1899, 12, 30), datetime(1900, 3, 1)
        return (value - epoch) / timedelta(days=1) if value >= minimum else None

    def ensure_date_style(self, style: str, value: datetime) -> str:
        """Return the index of a cell style that equals `style` but has a date format."""
        from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format

        key = style, _DATE_FORMAT_ID if value.time() == time() else _DATETIME_FORMAT_ID
        if key not in self.date_styles:
            root = self.package.edit_part(self._get_styles_name())
            styles = root.find("{*}cellXfs")
            date_style = copy.deepcopy(styles[int(style)])
            formats = BUILTIN_FORMATS | {
                int(item.get("numFmtId")): item.get("formatCode")
                for item in root.iterfind("{*}numFmts/{*}numFmt")
            }
            if not is_date_format(formats.get(int(date_style.get("numFmtId", 0)))):
                date_style.attrib.update({"numFmtId": key[1], "applyNumberFormat": "1"})
            serialized_styles = list(map(etree.tostring, [*styles, date_style]))
            index = serialized_styles.index(serialized_styles[-1])
            if index == len(styles):
                styles.append(date_style)
                styles.set("count", str(len(styles)))
            self.date_styles[key] = str(index)
        return self.date_styles[key]

    def _get_styles_name(self) -> str:
        for name in self.package.find_targets(self.name, "styles").values():
            return name
        self.package.add_part(self.name, "styles", "xl/styles.xml", _DEFAULT_STYLES)
        return "xl/styles.xml"
