import gzip
import io
import struct
import zlib
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from helpers import require_shared_path
from numpy.testing import assert_array_equal
from scipy.io import loadmat, savemat

from nnclone import read_idx, read_table
from nnclone.io.idx import MNIST_NAMES, find_mnist
from nnclone.io.mat import read_mat_variables
from nnclone.io.mat_validation import normalize_mat

REFERENCE_CSV = "x,y,kind\n1.5,1200.25,a\n-2.25,30,b\n0.125,4,a\n"
COLUMNS = [[1.5, -2.25, 0.125], [1200.25, 30, 4], ["a", "b", "a"]]
ROWS = [["x", "y", "kind"], *zip(*COLUMNS, strict=True)]


def write_and_read_table(data, name="data.csv", **options):
    Path(name).write_bytes(data.encode() if isinstance(data, str) else data)
    names, columns = read_table(name, **options)
    return names, [column.tolist() for column in columns]


def create_workbook(rows, **cells):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    for address, value in cells.items():
        workbook.active[address] = value
    workbook.save("made.xlsx")
    return Path("made.xlsx").read_bytes()


def create_mat_file(**arrays):
    savemat("made.mat", arrays)
    return Path("made.mat").read_bytes()


@pytest.mark.parametrize(
    "data",
    [
        REFERENCE_CSV,
        REFERENCE_CSV.replace(",", ";").replace(".", ","),
        REFERENCE_CSV.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        REFERENCE_CSV.replace(",", "   ").strip(),
        REFERENCE_CSV.replace("\n", ",,\n,,,,\n\n"),
        REFERENCE_CSV.replace("1200.25", '"1,200.25"').replace("-", "\u2212"),
        "\ufeffsep=|\n" + REFERENCE_CSV.replace(",", "|"),
        "Measurements\nYear, 2024\n\n" + REFERENCE_CSV + "Source: the lab\n",
        "# a comment\n# " + REFERENCE_CSV,
    ],
)
def test_read_table_accepts_text_variants(data):
    assert write_and_read_table(data) == (ROWS[0], COLUMNS)


def test_table_finds_gbk_columns_by_name_or_number():
    write_and_read_table(REFERENCE_CSV.replace("x,y,kind", "温度,压力,Kind").encode("gbk"))
    table = read_table("data.csv")
    assert [table.find_column_index(name) for name in ("压力", "KIND", 1)] == [1, 2, 0]
    with pytest.raises(LookupError, match="Did you mean 'Kind'"):
        table.column("kinds")


@pytest.mark.parametrize("header", ["900,902,octane", "0,1,target"])
def test_read_table_detects_numeric_header(header):
    assert write_and_read_table(f"{header}\n0.5,1.5,85\n0.25,1,88\n0,0.5,87\n")[0] == header.split(
        ","
    )


def test_read_table_fills_missing_values_and_names():
    names, columns = write_and_read_table("1,2\n#DIV/0!,4\n5,NA\n")
    assert names == ["Var1", "Var2"]
    assert_array_equal(columns, [[1, np.nan, 5], [2, 4, np.nan]])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "no rows of data"),
        (REFERENCE_CSV + "1,2,a,4\n", "line 5 has 4 fields"),
        (REFERENCE_CSV + "1,2O,a\n", "line 5, column 'y': '2O' is not a number"),
        ("1.5,2O,7\n2,30,5\n1,25,9\n", "line 1, column 'Var2': '2O' is not a number"),
        (REFERENCE_CSV + "Total,2,a\n", "looks like a total"),
        ("x;y\n1,234;1\n2,345;2\n", "decimal mark or a thousands mark"),
        (bytes(range(256)) * 4, "not text"),
    ],
)
def test_read_table_reports_malformed_text(data, message):
    with pytest.raises(ValueError, match=message):
        write_and_read_table(data)


def test_read_table_reads_and_validates_workbooks():
    data = create_workbook([["Results"], [], *([None, *row] for row in ROWS)])
    assert (
        write_and_read_table(data, "数据.xlsx")
        == write_and_read_table(REFERENCE_CSV, "text.xls")
        == (ROWS[0], COLUMNS)
    )
    with pytest.raises(LookupError, match="no sheet 'Other'"):
        write_and_read_table(data, "x.xlsx", sheet="Other")
    with pytest.raises(ValueError, match="spans over"):
        write_and_read_table(create_workbook(ROWS, XFD1000000=1), "x.xlsx")


def test_read_table_detects_mat_orientation():
    p, t = np.array(COLUMNS[:2]), [[7, 8, 9]]
    expected = ["p1", "p2", "t"], [*COLUMNS[:2], *t]
    assert (
        write_and_read_table(create_mat_file(p=p, t=t), "x.mat")
        == write_and_read_table(create_mat_file(p=p.T, t=t), "x.mat")
        == expected
    )
    with pytest.raises(ValueError, match="differ in length"):
        write_and_read_table(create_mat_file(p=p, t=[1, 2, 3, 4]), "x.mat")


def test_read_table_uses_struct_fields_without_arrays():
    data = {"x": [1, 2, 3], "y": [4, 5, 6], "note": "trial"}
    assert write_and_read_table(create_mat_file(s=data), "x.mat") == (
        ["s.x", "s.y"],
        [[1, 2, 3], [4, 5, 6]],
    )
    assert write_and_read_table(create_mat_file(s=data, t=[7, 8]), "x.mat") == (["t"], [[7, 8]])


@pytest.mark.parametrize("name", ["x.xlsx", "x.mat"])
def test_read_table_rejects_truncated_file(name):
    data = create_workbook(ROWS) if name == "x.xlsx" else create_mat_file(p=np.eye(9))
    for length in range(10, len(data) - 30, len(data) // 20):
        with pytest.raises(ValueError, match=name):
            write_and_read_table(data[:length], name)


def test_mat_reader_handles_any_corrupt_byte():
    data = create_mat_file(p=np.eye(2), labels=np.array(["a", "b"], dtype=object), s={"f": 1})
    rejection_count = 0
    for offset in range(128, len(data)):
        try:
            write_and_read_table(data[:offset] + b"\x7f" + data[offset + 1 :], "x.mat")
        except ValueError as error:
            rejection_count += "x.mat" in str(error)
    assert rejection_count > 200


def test_normalize_mat_accepts_matlab_files():
    for path in require_shared_path("matlab-truth/workspaces").glob("*.mat"):
        assert loadmat(io.BytesIO(normalize_mat(path.read_bytes()))).keys() == loadmat(path).keys()


IDX = struct.pack(">HBB3I", 0, 8, 3, 2, 2, 3) + bytes(range(12))


@pytest.mark.parametrize("encode", [bytes, gzip.compress])
def test_read_idx_reads_file_and_rejects_truncation(encode):
    data = encode(IDX)
    Path("x").write_bytes(data)
    assert_array_equal(read_idx("x"), np.arange(12).reshape(2, 2, 3))
    for length in range(len(data)):
        Path("x").write_bytes(data[:length])
        with pytest.raises(ValueError, match="truncated"):
            read_idx("x")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (struct.pack(">HBB3I", 0, 8, 3, *[2**32 - 1] * 3), "over the limit"),
        (IDX + b"more", "has trailing data"),
        (b"<html>Not found</html>", "not an IDX file"),
    ],
)
def test_read_idx_rejects_invalid_file(data, message):
    Path("x").write_bytes(data)
    with pytest.raises(ValueError, match=message):
        read_idx("x")


def test_find_mnist_accepts_name_variants():
    with pytest.raises(FileNotFoundError, match="lacks train-images.*published"):
        find_mnist(".")
    names = [name.replace("-idx", ".idx") for name in MNIST_NAMES[:2]]
    names += [f"{name}.gz" for name in MNIST_NAMES[2:]]
    for name in names:
        Path(name).touch()
    assert [path.name for path in find_mnist(".")] == names


def test_read_idx_reads_mnist():
    images, labels = map(read_idx, find_mnist(require_shared_path("mnist"))[2:])
    assert (images.shape, labels[:5].tolist()) == ((10000, 28, 28), [7, 2, 1, 0, 4])


@pytest.mark.parametrize("is_compressed", [False, True])
def test_mat_reader_accepts_octave_char_size_error(tmp_path, is_compressed):
    def encode_array(size_error, array_class, shape, name, contents):
        body = struct.pack("<8I2H4s", 6, 8, array_class, 1, 5, 8, *shape, 1, 1, name) + contents
        return struct.pack("<2I", 14, len(body) + size_error) + body

    text = encode_array(4, 4, (2, 2), b"a", struct.pack("<2H4s", 16, 4, b"acbd"))
    arrays = [text, encode_array(8, 1, (1, 2), b"c", text * 2)]
    arrays.append(encode_array(0, 6, (1, 1), b"x", struct.pack("<2Id", 9, 8, 2.5)))
    if is_compressed:
        arrays = [struct.pack("<2I", 15, len(z)) + z for z in map(zlib.compress, arrays)]
    path = tmp_path / "octave.mat"
    path.write_bytes(b"MATLAB 5.0".ljust(124) + b"\0\1IM" + b"".join(arrays))
    variables = read_mat_variables(path)
    assert (
        variables["a"].tolist() == variables["c"][0, 1].tolist() == ["ab", "cd"]
        and variables["x"] == 2.5
    )
