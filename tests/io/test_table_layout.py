"""Tests of which rows and labels `read_table` and `compare` keep or skip."""

import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_array_equal

from nnclone import read_table
from nnclone.lab.comparison.datasets import create_dataset

SAMPLES = "id,x,y\na,1,10.5\nb,2,20\nc,6,31\n"


def parse_text(text, **options):
    Path("data.csv").write_text(text, "utf-8")
    names, columns = read_table("data.csv", **options)
    return dict(zip(names, (column.tolist() for column in columns), strict=True))


@pytest.mark.parametrize("labels", ["#A1 B2 C3", "A1 #B2 %C3", "#1 #2 #3", "#f00 #0f0 #00f"])
@pytest.mark.parametrize("header", ["", "id,x\n"])
def test_keeps_records_that_start_with_comment_mark(header, labels):
    text = "".join(f"{label},{k}\n" for k, label in enumerate(labels.split()))
    assert list(parse_text(header + text).values()) == [labels.split(), [0, 1, 2]]


def test_reports_comments_among_samples():
    messages = []
    table = parse_text("x,y\n1,2\n# 3,4\n# sensor replaced\n5,6\n", on_skip=messages.append)
    assert table == {"x": [1, 5], "y": [2, 6]}
    assert "line 3 ('# 3'), line 4" in messages[0]


@pytest.mark.parametrize(
    "footer",
    [
        "Average,3,20.5",
        "TOTAL:,9,61.5",
        "平均值,3,20.5",
        "Mean,,20.5\nStd dev,2.65,10.26\nMin,1,10.5\nMax,6,31\nSource: the lab,,",
    ],
)
def test_skips_summary_rows(footer):
    messages = []
    assert parse_text(f"{SAMPLES}{footer}\n", on_skip=messages.append) == parse_text(SAMPLES)
    assert "line 5" in messages[0]


def test_rejects_summary_label_with_other_values():
    with pytest.raises(ValueError, match=r"line 5 \('Average'\) looks like a total"):
        parse_text(SAMPLES + "Average,70,80\n")


@pytest.mark.parametrize("labels", ["Good Average Good Average", "Ann Bo Eve Max"])
def test_keeps_samples_named_like_summaries(labels):
    rows = zip(labels.split(), [1, 3, 2, 2], strict=True)
    assert parse_text("name,x\n" + "".join(f"{a},{b}\n" for a, b in rows))["name"] == labels.split()


@pytest.mark.parametrize("classes", ["+-", "ab-", "x."])
def test_dash_is_class_label_but_missing_number(classes):
    rows = [f"{k * k if k else '-'},{classes[k % len(classes)]}\n" for k in range(12)]
    Path("data.csv").write_text("x,kind\n" + "".join(rows))
    assert create_dataset(read_table("data.csv"), ["kind"]).t.shape == (len(classes), 11)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('1.5  8\t"a b"\n2.5  ?\t"c"\n', [[1.5, 2.5], [8, np.nan], ["a b", "c"]]),
        ("1 107\t5\n2 114\t6\n", [[1, 2], [107, 114], [5, 6]]),
        ("x\ty\n1 107\t5\n2 114\t6\n", [[1107, 2114], [5, 6]]),
        ("x\ty\n1\t\t107\n2\t114\n", [[1, 2], [107, 114]]),
        ("x\ty\tz\n1\t\t3\n4\t5\t\n", [[1, 4], [np.nan, 5], [3, np.nan]]),
        ("x y\n1 107;\n2 114;\n", [[1, 2], [107, 114]]),
        ("x;y\n1 200,5;3\n2 000;4\n", [[1200.5, 2000], [3, 4]]),
        (
            "name\nNew York\nSan Luis Obispo\nNew York\nSan Luis Obispo\n",
            [["New York", "San Luis Obispo"] * 2],
        ),
        ("p,x\ne,y\np,y\ne,x\n", [list("pepe"), list("xyyx")]),
        ("?,a\n1,b\n2,c\n", [[np.nan, 1, 2], list("abc")]),
        ("x,y\nNA,NA\n1,2\n3,4\n", [[np.nan, 1, 3], [np.nan, 2, 4]]),
        ("x,kind\n,a\n1,b\n2,c\n", [[np.nan, 1, 2], list("abc")]),
        ("x,y\n-,-\n1,2\n3,4\n", [[1, 3], [2, 4]]),
        ("?,1,2\n1,3,5\n2,4,7\n", [[np.nan, 1, 2], [1, 3, 4], [2, 5, 7]]),
    ],
)
def test_keeps_every_record_and_field(text, expected):
    for actual_column, expected_column in zip(parse_text(text).values(), expected, strict=True):
        assert_array_equal(actual_column, expected_column)


def test_header_accepts_unnamed_index_column():
    assert parse_text(",y\n0,5\n1,7\n") == {"Var1": [0, 1], "y": [5, 7]}


def test_decimal_comma_is_not_a_delimiter():
    assert parse_text("1,5\n2,25\n", decimal=",") == {"Var1": [1.5, 2.25]}


def test_default_sheet_is_first_with_numbers():
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes on the experiment"])
    sheet = workbook.create_sheet("Data")
    for row in ["time", "y"], [datetime.time(6), "1.5"], [datetime.time(18), 2]:
        sheet.append(row)
    workbook.save("data.xlsx")
    assert_array_equal(read_table("data.xlsx").columns, [[0.25, 0.75], [1.5, 2]])


def test_keeps_many_trailing_samples_named_like_summary():
    labels = ["Good"] * 3000 + ["Average"] * 3000
    text = "kind,x\n" + "".join(f"{label},{k % 7}\n" for k, label in enumerate(labels))
    assert parse_text(text)["kind"] == labels
