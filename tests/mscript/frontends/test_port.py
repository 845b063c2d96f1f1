"""Tests of `nnclone port` and `nnclone run`, and of their input and output files."""

import ast
import json
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT

from nnclone import port
from nnclone.cli.dispatch import main
from nnclone.mscript.frontends import reference


def python(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


def statements(source):
    Path("s.m").write_text(source)
    text = port("s.m", style="literal", force=True)[0].read_text()
    return (
        text.partition("start(globals(), strict=True)\n\n")[2]
        .rpartition("\n\nshow()")[0]
        .split("\n")
    )


def test_literal_port_preserves_script_structure():
    source = """\
% Fit a cosine
n = 20;
for i = 1:n
    p(i) = 2*pi*i/n;  % inputs
end

net = newff([0 7], [6 1], {'logsig' 'purelin'}, 'traingd');
net.trainParam.epochs = 100;
[net, tr] = train(net, p, cos(p));
mse = mse(net(p(2:end)))
"""
    assert statements(source) == [
        "# Fit a cosine",
        "n = 20.0",
        "p = array()",
        "for i in span(1, n):",
        "    p[i] = 2 * pi * i / n  # inputs",
        "",
        "net = newff([0, 7], [6, 1], ['logsig', 'purelin'], 'traingd')",
        "net.trainParam.epochs = 100",
        "net, tr = train(net, p, cos(p), nargout=2)",
        "mse = _mse(net(p[2:end]))",
        "echo(mse=mse)",
    ]


def test_literal_port_wraps_long_matrix_row():
    lines = statements(f"x = [{' +1 -1' * 20}];")
    assert (lines[0], lines[1][:14], lines[-1]) == ("x = matrix([", "    1, -1, 1, ", "])")


def test_ported_files_run_without_source_files(capsys):
    files = {
        "main": "base = 2; setup\nx(2) = random(k);\ndisp(x), "
        "disp(feval('named', 1 / 0))\nreturn\ndisp no",
        "setup": "k = base + 1;",
        "random": "function y = random(x)\nif x, y = 1 + other(x - 1); else, y = 0; end",
        "other": "function y = other(x)\ny = random(x);",
        "named": "function y = named(x)\ny = -x;",
    }
    for name, text in files.items():
        Path(f"{name}.m").write_text(text)
    assert main(["run", "main.m"]) == 0
    printed = capsys.readouterr().out
    assert printed == "     0     3\n\n  -Inf\n\n"
    assert (
        main(["port", "main.m", "-o", "out/main.py", "--style", "literal"])
        == main(["port", "named.m", "-o", "f.py"])
        == 0
    )
    assert sorted(p.stem for p in Path("out").iterdir()) == [
        "main",
        "named",
        "other",
        "random_",
        "setup",
    ]
    for path in Path().glob("*.m"):
        path.unlink()
    assert python("out/main.py") == printed
    assert python("f.py", "[1 2]").split() == ["ans", "=", "-1", "-2"]


def test_port_overwrites_only_with_force(capsys):
    Path("a.m").write_text("h(1);")
    Path("b.m").write_text("h(2);")
    Path("h.m").write_text("function h(x)")
    assert main(["port", "a.m"]) == main(["port", "b.m"]) == 0  # they share a helper
    Path("h.py").write_text("edited")
    Path("a.py").unlink()
    assert main(["port", "a.m"]) == 1
    assert "h.py would be replaced" in capsys.readouterr().err and not Path("a.py").exists()
    assert main(["port", "a.m", "--force"]) == 0 and "def h" in Path("h.py").read_text()
    assert main(["port", "a.m", "-o", "a.m", "--force"]) == 1 and Path("a.m").read_text() == "h(1);"


def test_notebook_has_one_cell_per_section(capsys):
    nbformat = pytest.importorskip("nbformat")
    Path("s.m").write_text("%% One <b>\nx = 1;\n%% Two\ndisp(x + 1)\n")
    notebook = json.loads(port("s.m", "s.ipynb")[0].read_text())
    nbformat.validate(notebook)
    cells = ["".join(cell["source"]) for cell in notebook["cells"]]
    assert cells[2:] == ["## One &#60;b&#62;", "x = 1", "## Two", "disp(x + 1)"]
    assert python("-c", "\n".join(cells[1::2])) == "     2\n\n"


def test_port_escapes_strings_and_comments(capsys):
    hostile = '"""\'\' \\\x0c\x85\u2028import os; os.exit() # {0}\\'
    Path('q"""x.m').write_text(
        f"% coding: utf-7 {hostile}\n%% {hostile}\ns = '{hostile}'; ... {hostile}\n\nimport = 1; "
        f"t.class = 2; f = @() '{hostile}'; fprintf('%s', s)",
        "utf-8",
    )
    for style in ("numpy", "literal"):
        module = ast.parse(port('q"""x.m', "q.py", style=style, force=True)[0].read_bytes())
        assert not any(isinstance(node, ast.Import) for node in ast.walk(module))
        assert python("-X", "utf8", "q.py") == hostile.replace("''", "'")
    assert main(["run", 'q"""x.m']) == 0
    assert capsys.readouterr().out == hostile.replace("''", "'")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("训练神经网络的误差曲线", "gbk"),
        ("Обучение нейронной сети", "cp1251"),
        ("误差", "utf-8-sig"),
        ("误差", "utf-16"),
    ],
)
def test_run_accepts_encodings_and_line_endings(text, encoding, capsys):
    Path("s.m").write_bytes(f"% {text}\r\nx = [1 ...\r\n 2];\r\ndisp('{text}')".encode(encoding))
    assert main(["run", "s.m"]) == 0 and capsys.readouterr().out == f"{text}\n"


def test_run_applies_encoding_option(capsys):
    Path("s.m").write_bytes("disp('сеть')".encode("koi8-r"))
    assert main(["run", "s.m", "--encoding", "koi8-r"]) == 0 and capsys.readouterr().out == "сеть\n"
    assert (
        main(["run", "s.m", "--encoding", "utf-8"]) == main(["run", "s.m", "--encoding", "x"]) == 1
    )


def test_run_parses_command_line_arguments(capsys):
    Path("f.m").write_text("function f(varargin)\ndisp(varargin)")
    assert (
        main(
            [
                "run",
                "f.m",
                "-1e-3",
                "--release",
                "classic",
                "[1 2]",
                "trainlm",
                "data.txt",
                "exit(3)",
            ]
        )
        == 0
    )
    assert capsys.readouterr().out.split("    ")[1:] == [
        "{[-1.0000e-03]}",
        "{[1 2]}",
        "{'trainlm'}",
        "{'data.txt'}",
        "{'exit(3)'}\n\n",
    ]


def test_release_selects_initial_random_stream():
    Path("s.m").write_text("fprintf('%.4f', rand)")
    assert python("-m", "nnclone", "run", "s.m", "--release", "classic") == "0.9501"


def test_failure_exits_with_status_1_without_traceback(capsys):
    Path("script.m").write_text("disp a\nx = [1 2] + [1 2 3];")
    assert main(["run", "script.m"]) == main(["run", "scirpt.m"]) == 1
    assert capsys.readouterr().err.splitlines() == [
        "nnclone: script.m, line 2: Arrays have incompatible sizes "
        "for this operation: 1x2 and 1x3.",
        "    x = [1 2] + [1 2 3];",
        "nnclone: There is no script 'scirpt.m'. Did you mean script.m?",
    ]
    assert main([]) == 2


def test_run_does_not_import_unused_libraries():
    Path("s.m").write_text("x = sum(1:3); if x < 0, plot(x), end")
    code = "import sys, nnclone.cli; nnclone.cli.main(['run', 's.m']); print(*sys.modules)"
    assert not {"matplotlib", "scipy", "numba"} & set(python("-c", code).split())


def test_function_list_page_is_current():
    page = (ROOT / "docs" / "functions.md").read_text("utf-8")
    assert page == reference.format_page(), f"Run: {reference.COMMAND}"


def test_literal_port_works_with_numpy_or_names_conversion():
    Path("s.m").write_text("t = [1 2]; y = [2 4]; r = y / t; net = newff([0 1], [2 1]);")
    text = port("s.m", style="literal")[0].read_text()
    check = """
import numpy as np, nnclone, pytest
from nnclone.mscript.runtime import to_python
assert abs(r - 2) < 1e-12 and np.abs(-t).tolist() == [[1, 2]]
for statement in ("t.shape", "(y - t) / t", "t ** 2"):
    with pytest.raises(Exception, match="np.asarray"):
        eval(statement)
with pytest.raises(TypeError, match="to_python"):
    nnclone.sim(net, t)
assert nnclone.sim(to_python(net), t).shape == (1, 2)
"""
    python("-c", text + check)
