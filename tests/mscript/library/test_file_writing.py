"""Tests of the text, JSON and image writers, and of path resolution in append mode."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from nnclone.mscript.errors import ScriptError
from nnclone.mscript.execution.sections import collect_script_values
from nnclone.mscript.runner import run

TEXT_APPENDS = [
    "f = fopen('data.txt', 'a'); fprintf(f, '%s\\n', text); fclose(f);",
    "f = fopen('data.txt', 'r+'); fseek(f, 0, 'eof'); fprintf(f, '%s\\n', text); fclose(f);",
    "f = fopen('data.txt', 'a'); fwrite(f, [text newline], 'char'); fclose(f);",
    "dlmwrite('data.txt', text, '-append', 'delimiter', '');",
    "writecell({text}, 'DATA', 'WriteMode', 'append');",
    "diary data.txt; disp(text); diary off;",
]


def run_project_script(source):
    Path("project/main.m").write_text(source, "utf-8")
    return run("project/main.m")


@pytest.fixture
def project_directory():
    Path("project").mkdir()
    return Path("project")


@pytest.mark.parametrize("statement", TEXT_APPENDS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("text", ["end", "结束"])
def test_append_extends_file_beside_script(project_directory, statement, encoding, text):
    original_text = "温度和压力的测量数据，第一次实验\n"
    (project_directory / "data.txt").write_text(original_text, encoding)
    run_project_script(f"text = '{text}'; {statement}")
    assert (project_directory / "data.txt").read_bytes() == f"{original_text}{text}\n".encode(
        encoding
    )
    assert list(Path().iterdir()) == [project_directory]


@pytest.mark.parametrize(
    ("create", "update", "expression"),
    [
        ("xlswrite('d.xlsx', x)", "xlswrite('d', y, 1, 'A2')", "xlsread('d')"),
        ("save d.txt x -ascii", "save d.txt y -ascii -append", "load('d.txt')"),
        ("save d x", "save d y -append", "cell2mat(struct2cell(load('d')))"),
    ],
)
def test_update_does_not_shadow_file_beside_script(project_directory, create, update, expression):
    collect_script_values(f"cd project; x = 1; {create}")
    variables = run_project_script(f"y = 2; {update}; actual = {expression};")
    assert variables["actual"].tolist() == [[1], [2]]
    assert list(Path().iterdir()) == [project_directory]


def test_append_after_delete_starts_new_file(project_directory):
    (project_directory / "log.csv").write_text("1\n")
    source = "delete('*.csv'); dlmwrite('log.csv', 2, '-append'); actual = csvread('log.csv');"
    assert [run_project_script(source)["actual"] for _ in range(2)] == [2, 2]
    assert (project_directory / "log.csv").read_text() == "1\n"


def test_append_rejects_unencodable_text():
    with pytest.raises(ScriptError, match="Cannot write '温' to a.txt, whose encoding is cp1252"):
        collect_script_values("fprintf(fopen('a.txt', 'a', 'n', 'windows-1252'), '温');")


def test_writetable_append_writes_one_header_and_starts_new_line():
    script = "x = 1; writetable(table(x, 'VariableNames', {'x'}), 't.csv', 'WriteMode', 'append');"
    collect_script_values(script)
    Path("t.csv").write_text(Path("t.csv").read_text().rstrip())
    collect_script_values(script)
    assert Path("t.csv").read_text() == "x\n1\n1\n"


def test_fgetl_reads_utf16_lines():
    Path("a.txt").write_text("上\u0a41\n1 2\n", "utf-16")  # both characters contain the byte 10
    variables = collect_script_values("f = fopen('a.txt'); a = fgetl(f); b = fscanf(f, '%d');")
    assert (variables["a"], variables["b"].tolist()) == ("上\u0a41", [[1], [2]])


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("csvwrite(f, [1+2i 3; NaN -4i])", "1+2i,3+0i\nNaN+0i,-0-4i\n"),
        ("dlmwrite(f, {1, 2}, '%')", "1%2\n"),
        ("dlmwrite(f, intmax('int64'), 'precision', '%d')", "9223372036854775807\n"),
        ("writematrix([1+2i 3], f)", "1+2i,3+0i\n"),
        ("writematrix([NaN Inf -Inf], f)", "NaN,Inf,-Inf\n"),
        ("writematrix([true false], f)", "1,0\n"),
        ("writematrix(intmax('uint64'), f)", "18446744073709551615\n"),
        ("writematrix(single(0.1), f)", "0.1\n"),
        ("writematrix(reshape(1:8, 2, 2, 2), f)", "1,3,5,7\n2,4,6,8\n"),
        ("writematrix(zeros(3, 0), f)", ""),
        ("writecell({'a,b', 'a\"b', ' c', [], 1}, f)", '"a,b","a""b"," c",,1\n'),
        ("writecell({[1 2], 'a'; 3, 'b'}, f)", "1,2,a\n3,,b\n"),
        ("writecell({'a', 1}, f, 'QuoteStrings', true, 'Delimiter', 'tab')", '"a"\t1\n'),
        ("writetable(table(zeros(0, 2), 'VariableNames', {'x'}), f)", "x_1,x_2\n"),
        ("fprintf(fopen(f, 'w'), '%s', char([55357 56832]))", "\U0001f600"),
        ("fwrite(fopen(f, 'w'), 'ab', 'uint8', 1)", "\0a\0b"),
    ],
)
def test_text_writer_writes_expected_text(script, expected):
    collect_script_values(f"f = 'a.csv'; {script};")
    assert Path("a.csv").read_text("utf-8") == expected


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("writematrix(1, 'a.csv', 'Sheet', 2)", "Sheet does not apply"),
        ("writematrix(1, 'a.csv', 'WriteMode', 'inplace')", "does not support 'inplace'"),
        ("writematrix(1, 'a.ods')", "cannot write .ods"),
        ("writecell({struct('a', 1)}, 'a.csv')", "Cannot write a 1x1 struct"),
        ("imwrite(1, 'a.png', 'Quality', 50)", "Quality applies to JPEG"),
        ("imwrite(zeros(2, 2, 4), 'a.png')", "expected MxN or MxNx3"),
    ],
)
def test_writer_rejects_inapplicable_arguments(script, message):
    with pytest.raises(ScriptError, match=message):
        collect_script_values(script)
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("reshape(1:4, 2, 1, 2)", "[[[1,3]],[[2,4]]]"),
        ("{1e300, single(0.1), NaN}", "[1e+300,0.1,null]"),
        ("[NaN -Inf], 'ConvertInfAndNaN', false", "[NaN,-Infinity]"),
        ("containers.Map({'b', 'a'}, {1, 'x'})", '{"a":"x","b":1}'),
        (
            "table([1; 2], {'a'; 'b'}, 'VariableNames', {'x', 's'})",
            '[{"x":1,"s":"a"},{"x":2,"s":"b"}]',
        ),
    ],
)
def test_jsonencode_returns_expected_text(arguments, expected):
    assert collect_script_values(f"text = jsonencode({arguments});")["text"] == expected


def test_jsondecode_keeps_keys_with_same_identifier():
    assert collect_script_values("""s = jsondecode('{"a-b":1,"a_b":2}');""")["s"] == {
        "a_b": 1,
        "a_b_1": 2,
    }


@pytest.mark.parametrize("suffix", ["png", "gif", "bmp", "tif"])
@pytest.mark.parametrize("indices", ["uint8([0 3; 3 2])", "[1 4; 4 3]"])
def test_imwrite_writes_indexed_image(suffix, indices):
    variables = collect_script_values(f"""expected = [1 0 0; 0 1 0; 0 0 1; 1 1 0];
        imwrite({indices}, expected, 'a.{suffix}'); [x, map] = imread('a.{suffix}');""")
    assert variables["x"].tolist() == [[0, 3], [3, 2]]
    assert_array_equal(variables["map"][:4], variables["expected"])


@pytest.mark.parametrize(("mode", "level_count"), [("L", 256), ("1", 2)])
def test_imread_returns_gray_colormap_of_bmp(mode, level_count):
    Image.new(mode, (3, 2)).save("a.bmp")
    colormap = collect_script_values("[x, map] = imread('a.bmp');")["map"]
    assert colormap == pytest.approx(np.tile(np.linspace(0, 1, level_count), (3, 1)).T)


def test_imwrite_writes_alpha_channel():
    collect_script_values("imwrite(ones(1, 2, 3), 'a.png', 'Alpha', [0 1]);")
    with Image.open("a.png") as image:
        assert np.array(image).tolist() == [[[255, 255, 255, 0], [255] * 4]]
