"""Tests that writing to a workbook changes only the target cells, as read by openpyxl."""

import re
import resource
import zipfile
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.drawing.image import Image
from openpyxl.styles import Font
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table
from PIL.Image import new as create_image

from nnclone.mscript.errors import ScriptError
from nnclone.mscript.execution.sections import collect_script_values

SHEET = "xl/worksheets/sheet1.xml"
FORMULA_ROWS = """
<row r="1"><c r="A1" s="1"><v>1</v></c>
  <c r="B1"><f t="shared" ref="B1:B3" si="0">A1*2</f><v>2</v></c></row>
<row r="2"><c r="A2"><v>2</v></c><c r="B2"><f t="shared" si="0"/><v>4</v></c></row>
<row r="3"><c r="A3"><v>3</v></c><c r="B3"><f t="shared" si="0"/><v>6</v></c></row>
<row r="6"><c r="D6"><f t="array" ref="D6:E6">{7,8}</f><v>7</v></c><c r="E6"><v>8</v></c></row>
"""


def read_parts(name="book.xlsx"):
    with zipfile.ZipFile(name) as archive:
        return {part: archive.read(part) for part in archive.namelist()}


def write_parts(parts):
    with zipfile.ZipFile("book.xlsx", "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)


def read_values(name="book.xlsx", sheet=0, *, data_only=True):
    return list(openpyxl.load_workbook(name, data_only=data_only).worksheets[sheet].values)


def replace_rows(parts, rows):
    parts[SHEET] = re.sub(rb"(?s)(?<=<sheetData>).*(?=</sheetData>)", rows.encode(), parts[SHEET])


@pytest.fixture
def original_parts():
    """Create book.xlsx with cached formulas, a style, a chart, an image, macros and a calcChain."""
    workbook = openpyxl.Workbook()
    workbook.active["A1"].font = Font(bold=True)
    chart = BarChart()
    chart.add_data(Reference(workbook.active, 1, 1, 1, 3))
    workbook.active.add_chart(chart)
    create_image("L", (2, 2)).save("logo.png")
    workbook.active.add_image(Image("logo.png"))
    workbook.save("book.xlsx")
    parts = read_parts() | {"xl/vbaProject.bin": b"macros", "xl/calcChain.xml": b"<calcChain/>"}
    replace_rows(parts, FORMULA_ROWS)
    parts["xl/_rels/workbook.xml.rels"] = parts["xl/_rels/workbook.xml.rels"].replace(
        b"</Relationships>",
        b'<Relationship Id="c" Type="x/calcChain" Target="calcChain.xml"/></Relationships>',
    )
    write_parts(parts)
    return parts


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("'results'", {"[Content_Types].xml", "xl/_rels/workbook.xml.rels"}),
        ("1, 'H2'", {SHEET}),
    ],
)
def test_write_preserves_other_parts_and_cached_values(original_parts, arguments, expected, capsys):
    collect_script_values(f"xlswrite('book.xlsx', 9, {arguments});")
    parts = read_parts()
    changed_parts = {name for name, data in original_parts.items() if parts[name] != data}
    assert changed_parts == expected | {"xl/workbook.xml"}
    assert [row[:2] for row in read_values()[:3]] == [(1, 2), (2, 4), (3, 6)]
    assert b"<drawing " in parts[SHEET]
    assert not capsys.readouterr().err


def test_overwritten_input_keeps_style_and_requests_recalculation(original_parts, capsys):
    collect_script_values("writematrix(5, 'book.xlsx');")
    cell = openpyxl.load_workbook("book.xlsx").active["A1"]
    assert (cell.value, cell.font.bold) == (5, True)
    assert b'fullCalcOnLoad="1"' in read_parts()["xl/workbook.xml"]
    assert "formula in Sheet!B1" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("formula", "is_stale"),
    [
        ("=SUM('My data'!B:B)", True),
        ("='My data'!$A$1:$C$3", True),
        ("=gain*2", True),
        ("=B2+LOG10('My data'!B3)", False),
        ("=\"'My data'!B2\"", False),
    ],
)
def test_write_warns_only_about_dependent_formulas(formula, is_stale, capsys):
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = formula
    workbook.create_sheet("My data")
    workbook.defined_names["Gain"] = DefinedName("Gain", attr_text="'My data'!$B$2")
    workbook.save("book.xlsx")
    collect_script_values("xlswrite('book.xlsx', 1, 'my data', 'B2');")
    assert ("Sheet!A1" in capsys.readouterr().err) == is_stale


def test_overwriting_shared_formula_master_expands_its_dependents(original_parts):
    collect_script_values("xlswrite('book.xlsx', 0, 1, 'B1');")
    assert [row[1] for row in read_values(data_only=False)[:3]] == [0, "=A2*2", "=A3*2"]
    assert [row[1] for row in read_values()[:3]] == [0, 4, 6]
    assert not any(b"calcChain" in name.encode() + data for name, data in read_parts().items())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("'Range', 'E6'", "part of the array formula in D6:E6"),
        ("'Sheet', 'a/b'", "sheet name 'a/b' is invalid"),
        ("'Range', 'XFE1'", "do not fit"),
        ("'Delimiter', ';'", "Delimiter does not apply"),
        ("'Range', 'B2', 'WriteMode', 'append'", "cannot be combined"),
    ],
)
def test_rejected_write_leaves_workbook_unchanged(original_parts, arguments, message):
    with pytest.raises(ScriptError, match=message):
        collect_script_values(f"writematrix(1, 'book.xlsx', {arguments});")
    assert read_parts() == original_parts


def test_write_rejects_binary_xls_without_changing_it():
    data = b"\xd0\xcf\x11\xe0" + bytes(600)
    Path("old.xls").write_bytes(data)
    with pytest.raises(ScriptError, match="not in the xlsx format"):
        collect_script_values("xlswrite('old.xls', 1);")
    assert Path("old.xls").read_bytes() == data


@pytest.mark.parametrize("name", ["book.xlsx", "log.csv"])
def test_failed_append_leaves_file_unchanged(name):
    collect_script_values(f"writematrix(1, '{name}');")
    original_bytes, limits = Path(name).read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        with pytest.raises(ScriptError, match="File too large"):
            collect_script_values(f"writematrix(rand(60), '{name}', 'WriteMode', 'append');")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {name: original_bytes}


def test_cells_keep_their_types():
    collect_script_values("""writecell({'=1+1', " a<b ", true, 0.1 + 0.2, ...
        intmax('int64'), 1-2i, -Inf, ...
        NaN, single(0.1), datetime(2020, 2, 29, 6, 0, 0)}, 'book.xlsx');""")
    text, numbers = ("=1+1", " a<b "), (True, 0.1 + 0.2, 2**63 - 1, "1-2i", "-Inf", None, 0.1)
    assert read_values() == [(*text, *numbers, datetime(2020, 2, 29, 6))]


def test_dates_follow_1904_system_and_reuse_their_style():
    workbook = openpyxl.Workbook()
    workbook.epoch = CALENDAR_MAC_1904
    workbook.save("book.xlsx")
    script = "writematrix(datetime(2020, 1, 2), 'book.xlsx', 'WriteMode', 'append');"
    collect_script_values(script)
    styles = read_parts()["xl/styles.xml"]
    collect_script_values(script)
    assert read_values() == [(datetime(2020, 1, 2),)] * 2
    assert read_parts()["xl/styles.xml"] == styles


def test_write_orders_rows_and_cells_without_addresses(original_parts):
    replace_rows(original_parts, '<row r="2"><c r="B2"><v>1</v></c><c><v>2</v></c></row><row/>')
    write_parts(original_parts)
    collect_script_values("xlswrite('book.xlsx', [7; 8]);")
    assert re.findall(rb'<c r="(\w+)"', read_parts()[SHEET]) == [b"A1", b"A2", b"B2", b"C2"]


@pytest.mark.parametrize(
    ("mode", "expected", "sheet_count"),
    [
        ("inplace", [(9, 2), (3, 4)], 2),
        ("append", [(1, 2), (3, 4), (9, None)], 2),
        ("overwritesheet", [(9, None), (None, None)], 2),
        ("replacefile", [(9,)], 1),
    ],
)
def test_write_mode_selects_cells_and_sheets(mode, expected, sheet_count):
    collect_script_values(f"""xlswrite('book.xlsx', [1 2; 3 4]); xlswrite('book.xlsx', 5, 2);
        writematrix(9, 'book.xlsx', 'WriteMode', '{mode}');""")
    assert read_values() == expected
    assert len(openpyxl.load_workbook("book.xlsx").sheetnames) == sheet_count


def test_new_workbook_has_expected_sheets_and_content_type():
    collect_script_values("xlswrite('a.xlsm', 1, 'R'); writematrix(1, 'b.xlsx', 'Sheet', 'R');")
    assert openpyxl.load_workbook("a.xlsm").sheetnames == ["Sheet1", "R"]
    assert openpyxl.load_workbook("b.xlsx").sheetnames == ["R"]
    assert b"macroEnabled" in read_parts("a.xlsm")["[Content_Types].xml"]


def test_overwriting_table_header_renames_its_column():
    workbook = openpyxl.Workbook()
    workbook.active.append(["a", "b"])
    workbook.active.add_table(Table(displayName="Data", ref="A1:B2"))
    workbook.save("book.xlsx")
    collect_script_values("writecell({7}, 'book.xlsx');")
    sheet = openpyxl.load_workbook("book.xlsx").active
    assert sheet.tables["Data"].column_names == [cell.value for cell in sheet[1]] == ["7", "b"]
