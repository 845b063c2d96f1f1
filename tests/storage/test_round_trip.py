"""Tests of `save` and `load` for every class and shape, and of files from other programs."""

import random
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from helpers import require_matio

import nnclone as nn
from nnclone.io.mat_tables import read_mat_columns
from nnclone.mscript.errors import ScriptError
from nnclone.mscript.runner import run_text
from nnclone.storage import reader

CLASSES = ["double", "single", "logical", "char", "int8", "uint16", "int32", "uint64"]
SHAPES = ["0, 0", "1, 0", "0, 1", "0, 3", "2, 0, 3", "1, 1", "1, 3", "3, 1", "2, 3", "2, 1, 3"]
ARRAYS = [f"{name}(randi([0 300], {shape}))" for name in CLASSES for shape in SHAPES]
ARRAYS += [f"cell({shape})" for shape in SHAPES]
ARRAYS += [f"repmat({x}, {shape})" for x in ("struct('a', 1)", "struct()") for shape in SHAPES]
ARRAYS += ["[1i NaN -Inf]", "single([1i 2])", "intmax('int64')", "char([0 0])", "'é 网 '"]
OBJECTS = [f"strings({shape})" for shape in SHAPES]
OBJECTS += ['"a"', '["a" ""; "é" "bc"]', "'a \U0001f44d'", "['\U0001f44d'; 'a']"]
OBJECTS += ["categorical({'b', 'a'})", "datetime(2020, 1, 2:3)", "hours([1 2])", "table()"]
OBJECTS += ["table([1 2; 3 4], [\"a\"; \"b\"], 'RowNames', {'x'; 'y'})"]
COMPARISON_SOURCE = """
function result = is_identical(a, b)
result = strcmp(class(a), class(b)) && isequal(size(a), size(b)) && isequaln(a, b);
if result && isstruct(a), a = struct2cell(a(:)); b = struct2cell(b(:)); end
if result && iscell(a)
  for k = 1:numel(a), result = result && is_identical(a{k}, b{k}); end
end
end
"""
requires_octave = pytest.mark.skipif(not shutil.which("octave"), reason="Octave is not installed")


def run_octave(script):
    subprocess.run(["octave", "--norc", "--quiet", "--eval", script], check=True, timeout=120)


def find_changed_values(expressions, between_save_and_load=None, options=""):
    assignments = "rng(0);" + "".join(f"v{k} = {x};\n" for k, x in enumerate(expressions))
    run_text(f"{assignments} save x.mat {options}")
    if between_save_and_load:
        between_save_and_load()
    checks = " ".join(f"is_identical(v{k}, s.v{k})" for k in range(len(expressions)))
    results = run_text(f"{assignments} s = load('x.mat'); r = [{checks}];{COMPARISON_SOURCE}")["r"]
    return [x for x, is_same in zip(expressions, results.flat, strict=True) if not is_same]


@pytest.mark.parametrize("template", ["{}", "{{1, {}}}", "struct('field', {{{}}})"])
def test_every_class_and_shape_round_trips(template):
    assert find_changed_values([template.format(x) for x in ARRAYS + OBJECTS]) == []


def test_random_nested_values_round_trip():
    generator = random.Random(0)

    def generate_value(depth):
        if not depth:
            return generator.choice(ARRAYS + OBJECTS)
        items = ", ".join(
            f"{{{generate_value(depth - 1)}}}" for _ in range(generator.randint(1, 3))
        )
        return generator.choice(["vertcat({})", "struct('a', horzcat({}), 'b', 1)"]).format(items)

    assert find_changed_values([generate_value(3) for _ in range(20)], options="-v6") == []


@requires_octave
def test_octave_reads_and_rewrites_every_class():
    # Octave has no non-ASCII char matrices, and saves empty text and structs in other shapes.
    expressions = [x for x in ARRAYS if not x.startswith(("char", "repmat(struct()"))]
    expressions += ["['ab'; 'cd']", "'a \U0001f44d'", '["a" "bc"]']
    assert find_changed_values(expressions, lambda: run_octave("load x.mat; save -v7 x.mat")) == []


@requires_octave
def test_octave_char_matrix_with_multibyte_characters_loads():
    run_octave("x = ['é'; 'ab']; y = 1; save -v7 x.mat")
    assert nn.load("x.mat").x.tolist() == [["é", " "], ["a", "b"]]


def test_text_length_counts_utf16_units():
    run_text("x = 'a\U0001f44d'; save x.mat -nocompression")
    data = Path("x.mat").read_bytes()
    assert struct.pack("<2i", 1, 3) in data and "a\U0001f44d".encode("utf-16-le") in data
    assert nn.load("x.mat").x == "a\U0001f44d"


def test_unset_element_loads_as_0_by_0():
    scipy.io.savemat("x.mat", {"x": np.array([[None]], object)[:, :0]})
    data = bytearray(Path("x.mat").read_bytes().replace(struct.pack("2i", 1, 0), b"\1\0\0\0" * 2))
    data[132:136] = struct.pack("I", len(data) - 128)
    Path("x.mat").write_bytes(data + struct.pack("2I", 14, 0))
    assert nn.load("x.mat").x[0, 0].shape == (0, 0)


def test_map_and_table_metadata_round_trip():
    workspace = run_text(
        'm = containers.Map([3 1], {"a", fitnet(4)}); t = table([1; 2]);'
        "t.Properties.VariableUnits = {'kg'}; save x.mat; clear; load x.mat; net = m(1);"
        "units = t.Properties.VariableUnits;"
        "actual = sprintf('%s %d %s', class(m(3)), net.layers{1}.size, units{1});"
    )
    assert workspace["actual"] == "string 4 kg"


def test_load_keeps_fields_beside_unsaved_object():
    run_text("s.rate = 0.5; s.f = inputParser; save x.mat")
    assert run_text("load x.mat; rate = s.rate;")["rate"] == 0.5
    with pytest.raises(ScriptError, match="inputParser.*not saved"):
        run_text("load x.mat; s.f(1)")


def test_saved_strings_load_as_text_and_labels():
    run_text('x = [1; 2]; label = ["a"; "bc"]; name = "n"; save x.mat')
    assert nn.load("x.mat").name == "n"
    assert read_mat_columns("x.mat")["label"].tolist() == ["a", "bc"]


def test_version_4_option_writes_version_4():
    assert find_changed_values(["[1 2; 3 4i]", "'ab'", "['ab'; 'cd']"], options="-v4") == []
    assert scipy.io.matlab.matfile_version("x.mat") == (0, 0)
    assert run_text("y = 2; save x.mat y -append; load x.mat")["v1"] == "ab"


def test_append_keeps_objects_that_cannot_be_read():
    fields = np.array([[(1.0,)]], [("a", object)])
    scipy.io.savemat("x.mat", {"f": scipy.io.matlab.MatlabObject(fields, "inline"), "x": 1.0})
    run_text("x = 2; save x.mat x -append")
    variables = scipy.io.loadmat("x.mat")
    assert variables["f"].classname == "inline" and variables["x"] == 2


def test_lvq_output_processing_loads():
    x, t = np.array([[0.0, 1, 5, 6]]), np.array([[1.0, 1, 0, 0], [0, 0, 1, 1]])
    net = nn.lvqnet(2)
    net.outputs[2].processFcns, net.trainParam.epochs = ["lvqoutputs"], 20
    nn.save("x.mat", net=nn.train(net, x, t))
    loaded_net = nn.load("x.mat").net
    assert loaded_net.outputs[2].processFcns == ["lvqoutputs"] and np.array_equal(loaded_net(x), t)


@pytest.fixture
def save_matlab_objects():
    matio, pd = require_matio(), pytest.importorskip("pandas")
    from matio.utils.converters.mattables import table_to_mat
    from matio.utils.matclass import MatlabOpaque

    frame = pd.DataFrame({"m": [1.0, 2], "c": pd.Categorical(["b", None])}, index=["p", "q"])
    properties = table_to_mat(frame)
    properties["data"][0, 0] = np.array([[1.0, 2], [3, 4]])
    variables = {
        "t": MatlabOpaque(properties, "table"),
        "c": pd.Categorical(["low", "high"]),
        "s": np.array([["a", "bc"]], np.dtypes.StringDType()),
        "d": MatlabOpaque({"data": np.zeros((1, 1)), "tz": np.array(["+08:00"])}, "datetime"),
        "h": np.array([[2]], "timedelta64[h]"),
        "e": np.empty((1, 0)),
    }
    return lambda version: matio.save_to_mat("x.mat", variables, version=version)


@pytest.mark.parametrize("version", ["v7", "v7.3"])
@pytest.mark.parametrize("prelude", ["", "y = 1; save x.mat y -append;"])
def test_matlab_objects_load_in_a_script(save_matlab_objects, version, prelude):
    save_matlab_objects(version)
    workspace = run_text(
        f"{prelude} load x.mat; numbers = [size(t), t{{'q', 'm'}}, double(t.c)', double(c(:))', "
        "hour(d), minutes(h), size(e)]; text = [class(s), char(s(2))];"
    )
    np.testing.assert_equal(workspace["numbers"], [[2, 2, 3, 4, 1, np.nan, 2, 1, 8, 120, 1, 0]])
    assert workspace["text"] == "stringbc"


def test_matlab_objects_load_in_python(save_matlab_objects):
    save_matlab_objects("v7")
    variables = nn.load("x.mat")
    assert variables.t.index.tolist() == ["p", "q"] and variables.s.tolist() == [["a", "bc"]]
    assert np.ravel(variables.c).tolist() == ["low", "high"]


@pytest.mark.parametrize("expression", ["size(t)", "isempty(s)", "t.m", "c(1)", "t{1, 1}"])
def test_object_without_matio_names_the_extra(save_matlab_objects, monkeypatch, expression):
    save_matlab_objects("v7")
    monkeypatch.setattr(reader, "find_spec", lambda name: None)
    with pytest.raises(ScriptError, match=r"nnclone\[matio\]"):
        run_text(f"load x.mat; y = {expression};")


def test_network_with_opaque_parts_loads(monkeypatch):
    matio = require_matio()
    from matio.utils.matclass import MatlabObject, MatlabOpaque

    net = nn.newff([[0, 1]], [2, 1], ["tansig", "purelin"])
    nn.save("x.mat", net=net)
    fields = matio.load_from_mat("x.mat")["net"]
    layers = fields["layers"][0, 0]
    for index, record in np.ndenumerate(layers):
        properties = {name: record[name][0, 0] for name in ("size", "transferFcn")}
        layers[index] = MatlabOpaque(properties, "nnetLayer")
    matio.save_to_mat("x.mat", {"net": MatlabObject(fields, "network")}, version="v7")
    assert nn.load("x.mat").net(0.5) == net(0.5)
    monkeypatch.setattr(reader, "find_spec", lambda name: None)
    with pytest.raises(ValueError, match=r"nnetLayer.*nnclone\[matio\]"):
        nn.load("x.mat")


def test_opaque_parameters_load_without_matio(monkeypatch):
    matio = require_matio()
    from matio.utils.matclass import MatlabOpaque

    def create_parameters(epoch_count):
        values = np.array([[(np.array([[epoch_count]]),)]], [("epochs", object)])
        return MatlabOpaque({"fcn": np.array(["trainlm"]), "values": values}, "nnetParam")

    matio.save_to_mat("x.mat", {"a": create_parameters(7.0), "b": create_parameters(9.0)}, "v7")
    monkeypatch.setattr(reader, "find_spec", lambda name: None)
    assert reader.read_variables("x.mat") == {"a": {"epochs": 7}, "b": {"epochs": 9}}


def test_failed_load_invalidates_previous_value():
    nn.save("x.mat", net={"nnclone_network": 2})
    with pytest.raises(ScriptError, match="Loading it failed.*version 2"):
        run_text("net = @(x) x; load x.mat; y = net(1);")


def test_table_in_the_layout_of_release_0_1_0_loads():
    run_text(
        "t.nnclone_class = 'table'; t.names = {'a'}; t.rows = cell(1, 0); t.values = {[1; 2]};"
        "save x.mat t"
    )
    assert run_text("load x.mat; total = sum(t.a) + height(t);")["total"] == 5
