"""Tests of the lexer, the parser and the translator's errors."""

import random

import pytest
from octave_cases import read_blocks

from nnclone.mscript.analysis.project import SourceFile
from nnclone.mscript.analysis.resolver import resolve_file
from nnclone.mscript.backends.literal.translator import translate
from nnclone.mscript.errors import ScriptError
from nnclone.mscript.execution.interpreter import Interpreter
from nnclone.mscript.runner import run_text
from nnclone.mscript.syntax.nodes import NumberTable

WORDS = r"""
x y f 1 2.5 1e3 3i 'a' "b" ( ) [ ] { } , ; : = == ~ ~= + - * / \ ^ .* .^ .' ' . @ & && | || <
if else elseif end for while switch case otherwise try catch function global persistent break
return ... % %{ %} %% hold load clear varargin nargin ‘ é # !
"""
PIECES = [*WORDS.split(), *" " * 12, *"\n" * 8, "\0"]


def translate_source(source):
    with Interpreter().activate():
        return translate(resolve_file(SourceFile.parse(source, "t.m")), is_standalone=True).parse()


def generate_random_sources(generator):
    valid = list(read_blocks("language").values())
    for _ in range(2500):
        yield "".join(generator.choices(PIECES, k=generator.randrange(1, 14)))
    for _ in range(500):
        source = generator.choice(valid)
        offset = generator.randrange(len(source))
        yield source[:offset] + generator.choice(PIECES) + source[offset + generator.randrange(4) :]


def test_random_input_translates_or_raises_script_error():
    outcomes = []
    for source in generate_random_sources(random.Random(5)):
        try:
            outcomes.append(bool(translate_source(source)))
        except ScriptError as error:
            assert 1 <= error.line <= source.count("\n") + 1, source
            assert 0 <= error.column <= len(error.source), source
            assert str(error).endswith("^") and error.__cause__ is None, source
            outcomes.append(False)
    assert 300 < sum(outcomes) < 2700


@pytest.mark.parametrize(
    ("source", "line", "column", "message"),
    [
        ("x = 1;\ny = [1 2\n", 2, 4, "never closed"),
        ("x = (1 +\n2)", 1, 4, "'...'"),
        ("x = 'abc\n", 1, 4, "no closing quote"),
        ("for k = 1:3\n x = k;\n", 1, 0, "'for' has no 'end'"),
        ("x = 1;\nend", 2, 0, "is outside any block"),
        ("if x = 1\nend", 1, 5, "'=='"),
        (">> x = 1", 1, 0, "pasted prompt"),
        ("x = 1；", 1, 5, "Type ';'"),
        ("!rm -rf data", 1, 0, "Shell escapes"),
        ("spmd\nend", 1, 0, "spmd blocks are not supported"),
        ("function f\nend\nfunction g\n", 3, 0, "'function' has no 'end'"),
        ("1 + x = 2", 1, 2, "cannot be assigned"),
        ("x = sin(end)", 1, 8, "'end' has no array"),
        ("x = " + "(" * 5000 + "1" + ")" * 5000, 1, 37, "More than 32 brackets"),
        ("x = 1" + "+1" * 5000, 1, 305, "chained"),
        ("if 1\n" * 50 + "end\n" * 50, 18, 4, "More than 18 blocks"),
        ("c = {}; x = c" + "{abs(end)}" * 60, 1, None, "Split the expression"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_syntax_error_is_reported_before_execution(source, line, column, message, capsys):
    with pytest.raises(ScriptError, match=message) as failure:
        run_text(source if source.startswith("function") else source + "\ndisp ran")
    assert failure.value.line == line and column in (failure.value.column, None)
    assert capsys.readouterr().out == ""


def test_documented_limits_are_accepted():
    loops = "".join(f"for k{n} = 1\n" for n in range(17)) + "x = 1;" + "end\n" * 17
    assert run_text(loops)["x"] == 1
    assert run_text("x = " + "abs(" * 32 + "1" + ")" * 32 + ";")["x"] == 1
    assert run_text("z = 1 + 0; x = 1" + " / z" * 149 + ";")["x"] == 1
    assert (
        run_text("x = f(500);\nfunction y = f(n)\ny = 0; if n, y = 1 + f(n - 1); end\nend")["x"]
        == 500
    )


def test_caret_aligns_with_wide_characters():
    with pytest.raises(ScriptError) as failure:
        run_text("\tx = '中文' $")
    assert str(failure.value).split("\n")[1:] == ["    x = '中文' $", " " * 15 + "^"]


def test_unicode_punctuation_is_accepted():
    found = run_text("a = ‘x‘; b = [1\xa02]‘; c = 3 – 1; d = ‘it’; e = 'the ‘best’'; f = “s”;")
    assert [found[name] for name in "acde"] == ["x", 2, "it", "the ‘best’"]
    assert found["b"].tolist() == [[1], [2]] and found["f"].item() == "s"


def test_command_accepts_parent_directory():
    assert SourceFile.parse("cd ..\n", "t.m").syntax.body[0].value.arguments[0].value == ".."


def test_command_syntax_parses_after_condition(capsys):
    run_text("if (1) disp yes; end\nfor k = 1:2 disp 'a b', end")
    assert capsys.readouterr().out == "yes\na b\na b\n"


@pytest.mark.parametrize("separator", [";", "\n", ", ...\n7;\n"])
def test_long_matrix_is_one_token(separator):
    source = "x = [" + "".join(f"{k} -{k}.5e1, NaN{separator}" for k in range(900)) + "];"
    assert isinstance(SourceFile.parse(source, "t.m").syntax.body[0].value, NumberTable)
    x = run_text(source)["x"]
    assert x.shape == (900, 4 if "7" in separator else 3) and x[899, 1] == -8995


def test_long_matrix_evaluates_arithmetic():
    assert run_text("x = [" + "5 - 1 2-1;" * 400 + "];")["x"].tolist() == [[4, 1]] * 400
