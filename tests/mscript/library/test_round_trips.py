"""Seeded property tests that each reader returns the value passed to the matching writer.

The generators cover the values that the format preserves in MATLAB, at its precision.
"""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nnclone.mscript.library.containers.table import Table
from nnclone.mscript.library.time.datetime_types import TimeArray
from nnclone.mscript.semantics.registry import get_builtin
from nnclone.mscript.semantics.values import (
    DTYPES,
    INTEGERS,
    as_array,
    create_cell_array,
    create_string_array,
    create_struct_array,
    get_class,
    get_elements,
    get_field_names,
    get_shape,
    normalize_value,
)

SEED_COUNT = 25
TEXT_FRAGMENTS = ["a", "Z", "é", "温", " ", ",", ";", '"', "'", "=", "<", "&", "%", "#", "\\", "7"]
NUMERIC_CLASSES = ["double", "single", *INTEGERS]


@pytest.fixture(params=range(SEED_COUNT))
def rng(request):
    return np.random.default_rng(request.param)


def call_builtin(name, *arguments, nargout=1, **context):
    return get_builtin(name).call(*map(normalize_value, arguments), nargout=nargout, **context)


def choose_item(rng, items):
    return items[rng.integers(len(items))]


def generate_shape(rng, minimum=1, dimension_count=2):
    return tuple(rng.integers(minimum, 5, dimension_count).tolist())


def generate_doubles(rng, shape, special_values=(np.nan, np.inf, -np.inf)):
    values = rng.normal(size=shape) * 10.0 ** rng.integers(-20, 20, shape)
    values = np.where(rng.random(shape) < 0.3, rng.integers(-2000, 2000, shape), values)
    return np.where(rng.random(shape) < 0.2, rng.choice([0, *special_values], shape), values)


def generate_text(rng):
    """Return text that cannot be read as a number or as a missing value."""
    fragments = rng.choice(TEXT_FRAGMENTS, rng.integers(6))
    return f"{rng.choice(['q', '=q'])}{''.join(fragments)}z"


def generate_array(rng, class_name, shape):
    element_count = np.prod(shape, dtype=int)
    if class_name in INTEGERS:
        limits = np.iinfo(class_name)
        return rng.integers(limits.min, limits.max, shape, class_name, endpoint=True)
    match class_name:
        case "logical":
            return rng.random(shape) < 0.5
        case "complex":
            return generate_doubles(rng, shape, ()) + 1j * rng.normal(size=shape)
        case "char":
            return rng.choice(TEXT_FRAGMENTS, shape)
        case "string":
            return create_string_array([generate_text(rng) for _ in range(element_count)], shape)
        case "cellstr":
            return create_cell_array([generate_text(rng) for _ in range(element_count)], shape)
        case "datetime":
            return TimeArray("datetime", rng.integers(0, 2 * 10**9, shape) * 1000.0)
    return generate_doubles(rng, shape).astype(DTYPES[class_name])


def generate_mat_value(rng, depth=2):
    classes = [*NUMERIC_CLASSES, "logical", "complex", "char"]
    class_name = choose_item(rng, classes + ["cell", "struct"] * 3 * depth)
    shape = generate_shape(rng, 0, rng.integers(2, 4) if class_name in NUMERIC_CLASSES else 2)
    indices = range(np.prod(shape))
    if class_name == "cell":
        return create_cell_array([generate_mat_value(rng, depth - 1) for _ in indices], shape)
    if class_name == "struct":
        records = [{name: generate_mat_value(rng, depth - 1) for name in "ba"} for _ in indices]
        return normalize_value(create_struct_array(records, shape, "ba"))
    return normalize_value(generate_array(rng, class_name, shape))


def generate_json_value(rng, depth=2):
    """Return a value as jsondecode would: vectors are columns, and cells mix classes."""
    value_type = choose_item(
        rng, ["double", "logical", "text", "empty"] + ["cell", "struct"] * depth
    )
    shape = (rng.integers(2, 4), *generate_shape(rng, 1, rng.integers(1, 3)))
    if value_type == "cell":
        return create_cell_array([generate_text(rng), generate_json_value(rng, depth - 1)], (2, 1))
    if value_type == "struct":
        record_count = rng.integers(1, 4)
        records = [
            {n: generate_json_value(rng, depth - 1) for n in "ba"} for _ in range(record_count)
        ]
        return normalize_value(create_struct_array(records, (record_count, 1)))
    if value_type == "double":
        return normalize_value(generate_doubles(rng, shape, [np.nan]))
    if value_type == "logical":
        return normalize_value(generate_array(rng, value_type, shape))
    return generate_text(rng) + "\n\t" if value_type == "text" else np.empty((0, 0))


def generate_table(rng, classes):
    shape = (rng.integers(1, 6), 1)
    columns = {"id": generate_doubles(rng, shape, ())}
    for index in range(rng.integers(4)):
        columns[f"v{index}"] = generate_array(rng, choose_item(rng, classes), shape)
    return Table(columns)


def assert_same_value(actual, expected, rtol=0):
    expected = normalize_value(expected)
    assert (get_class(actual), get_shape(actual)) == (get_class(expected), get_shape(expected))
    if get_class(expected) == "table":
        assert_same_value(actual.variables, expected.variables, rtol)
    elif get_class(expected) == "datetime":
        assert_array_equal(actual.codes, expected.codes)
    elif type(expected) is dict:
        assert list(actual) == list(expected)
        for name, value in expected.items():
            assert_same_value(actual[name], value, rtol)
    elif get_class(expected) in ("cell", "struct"):
        if get_class(expected) == "struct":
            assert get_field_names(actual) == get_field_names(expected)
        for pair in zip(get_elements(actual), get_elements(expected), strict=True):
            assert_same_value(*pair, rtol)
    elif rtol and get_class(expected) == "double":
        assert_allclose(actual, expected, rtol)
    else:
        assert_array_equal(actual, expected)


def save_and_load(name, value, *flags):
    call_builtin("save", name, "x", *flags, nargout=0, workspace={"x": normalize_value(value)})
    return call_builtin("load", name, workspace={})


def test_save_load_mat(rng):
    expected = {name: generate_mat_value(rng) for name in "abcd"}
    assert_same_value(save_and_load("a.mat", expected)["x"], expected)


@pytest.mark.parametrize(("flags", "rtol"), [([], 1e-7), (["-double", "-tabs"], 0)])
def test_save_load_ascii(rng, flags, rtol):
    expected = generate_doubles(rng, generate_shape(rng))
    assert_same_value(save_and_load("a.txt", expected, "-ascii", *flags), expected, rtol)


@pytest.mark.parametrize("class_name", ["double", "complex"])
def test_csvwrite_csvread(rng, class_name):
    expected = generate_array(rng, class_name, generate_shape(rng))
    call_builtin("csvwrite", "a.csv", expected, nargout=0)
    assert_same_value(call_builtin("csvread", "a.csv"), expected, 1e-4)


def test_dlmwrite_dlmread(rng):
    expected, delimiter = generate_doubles(rng, generate_shape(rng)), choose_item(rng, ",; \t")
    for row in expected:
        options = "-append", "delimiter", delimiter, "precision", 17
        call_builtin("dlmwrite", "a.txt", row, *options, nargout=0)
    assert_same_value(call_builtin("dlmread", "a.txt"), expected)


@pytest.mark.parametrize("class_name", ["double", "complex", "int32"])
def test_writematrix_readmatrix_text(rng, class_name):
    values = generate_array(rng, class_name, generate_shape(rng))
    delimiter = choose_item(rng, ["comma", "semi", "space", "tab"])
    call_builtin("writematrix", values, "a.txt", "Delimiter", delimiter, nargout=0)
    assert_same_value(call_builtin("readmatrix", "a.txt"), values * 1.0, 1e-14)


def generate_sheet_matrix(rng, special_values):
    """Return a matrix with two finite corners, which fix its size because NaN is an empty cell."""
    values = generate_doubles(rng, generate_shape(rng), special_values)
    values[0, 0], values[-1, -1] = 1.5, 2.5
    return values


def test_writematrix_readmatrix_workbook(rng):
    expected = generate_sheet_matrix(rng, [np.nan, np.inf, -np.inf])
    call_builtin("writematrix", expected, "a.xlsx", nargout=0)
    assert_same_value(call_builtin("readmatrix", "a.xlsx"), expected)


@pytest.mark.parametrize("name", ["a.xlsx", "a.xls"])
def test_xlswrite_xlsread(rng, name):
    sheets = {title: generate_sheet_matrix(rng, [np.nan]) for title in ("Sheet1", "a&b", "温度")}
    for title, values in sheets.items():
        call_builtin("xlswrite", name, values, title, f"C{rng.integers(1, 9)}", nargout=0)
    for title, expected in sheets.items():
        assert_same_value(call_builtin("xlsread", name, title), expected)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_writetable_readtable(rng, name):
    expected = generate_table(rng, ["double", "cellstr", "datetime"])
    call_builtin("writetable", expected, name, nargout=0)
    assert_same_value(call_builtin("readtable", name), expected, 1e-14)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_writecell_readcell(rng, name):
    shape = generate_shape(rng, 2)
    expected = generate_array(rng, "cellstr", shape)
    is_number = rng.random(shape) < 0.5
    expected[is_number] = generate_doubles(rng, shape, ())[is_number].tolist()
    call_builtin("writecell", expected, name, nargout=0)
    # With equally many semicolons in every row, the delimiter is ambiguous.
    semicolon_counts = {"".join(map(str, row)).count(";") for row in expected}
    is_ambiguous = name == "a.csv" and len(semicolon_counts) == 1 and 0 not in semicolon_counts
    options = ["Delimiter", ","] if is_ambiguous else []
    assert_same_value(call_builtin("readcell", name, *options), expected, 1e-14)


def write_and_read_stream(writer, write_arguments, reader, read_arguments):
    identifier = call_builtin("fopen", "a.dat", "w+")
    try:
        call_builtin(writer, identifier, *write_arguments)
        call_builtin("frewind", identifier, nargout=0)
        return call_builtin(reader, identifier, *read_arguments)
    finally:
        call_builtin("fclose", identifier)


def test_fprintf_fscanf(rng):
    expected = generate_doubles(rng, generate_shape(rng))
    size = np.array([len(expected), np.inf])
    actual = write_and_read_stream("fprintf", ["%.17g\n", expected], "fscanf", ["%f", size])
    assert_same_value(actual, expected)


def test_fwrite_fread(rng):
    for class_name in [*NUMERIC_CLASSES, "char"]:
        expected = generate_array(rng, class_name, generate_shape(rng))
        size, order = np.array(expected.shape, float), choose_item(rng, ["ieee-be", "ieee-le"])
        actual = write_and_read_stream(
            "fwrite", [expected, class_name, 0, order], "fread", [size, f"*{class_name}", 0, order]
        )
        assert_same_value(actual, expected)


def test_jsonencode_jsondecode(rng):
    expected = {name: generate_json_value(rng) for name in "abcd"} | {"e": {}}
    assert_same_value(call_builtin("jsondecode", call_builtin("jsonencode", expected)), expected)


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.bmp"])
def test_imwrite_imread(rng, name):
    shape = generate_shape(rng)
    image_types = [("uint8", shape), ("uint8", (*shape, 3)), ("logical", shape)]
    if name != "a.bmp":
        image_types.append(("uint16", shape))
    for image_type in image_types:
        expected = generate_array(rng, *image_type)
        call_builtin("imwrite", expected, name, nargout=0)
        assert_same_value(call_builtin("imread", name), expected)


@pytest.mark.parametrize("name", ["a.png", "a.gif", "a.tif", "a.bmp"])
def test_imwrite_imread_indexed(rng, name):
    expected_map = rng.integers(0, 256, (rng.integers(2, 257), 3)) / 255
    expected = rng.integers(0, len(expected_map), generate_shape(rng), np.uint8)
    call_builtin("imwrite", expected, expected_map, name, nargout=0)
    actual, actual_map = call_builtin("imread", name, nargout=2)
    assert_same_value(actual, expected)
    assert_same_value(as_array(actual_map)[: len(expected_map)], expected_map)


@pytest.mark.parametrize(
    ("writer", "reader", "name"),
    [
        ("writematrix", "readmatrix", "a.csv"),
        ("writematrix", "readmatrix", "a.xlsx"),
        ("writecell", "readcell", "a.csv"),
        ("writecell", "readcell", "a.xlsx"),
    ],
)
def test_empty_array_round_trip(writer, reader, name):
    expected = np.empty((0, 0), object if writer == "writecell" else float)
    call_builtin(writer, expected, name, nargout=0)
    assert_same_value(call_builtin(reader, name), expected)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_table_without_rows_keeps_its_variables(name):
    table = Table({"p": np.empty((0, 1)), "t": np.empty((0, 1))})
    call_builtin("writetable", table, name, nargout=0)
    actual = call_builtin("readtable", name)
    assert (actual.names, actual.shape) == (["p", "t"], (0, 2))
