"""Tests that every builtin has a help page whose call forms match its implementation."""

import inspect
import re
from pathlib import Path

import pytest

import nnclone
from nnclone.cli import main
from nnclone.mscript.execution.interpreter import Interpreter
from nnclone.mscript.help import pages
from nnclone.mscript.help.catalog import TOPICS, get_entries
from nnclone.mscript.semantics.registry import load_implementation
from nnclone.mscript.signatures.index import get_signatures
from nnclone.mscript.syntax.lexer import KEYWORDS


def count_arguments(form, name):
    """Return the number of arguments in the call `form`, or None if it is not a plain call."""
    call = re.search(rf"(?:^|= ){name}\((.*)\)$", form)
    if not call:
        return None
    arguments = re.sub(r"'[^']*'|\[[^]]*\]|\{[^}]*\}", "x", call[1]).removesuffix(", ...")
    return len(arguments.split(",")) if arguments else 0


def test_every_builtin_has_description():
    """Check that every builtin has a help entry.

    To fix a failure, add the name to its topic's file in nnclone/mscript/help/entries/.
    """
    undocumented_names = [
        name for name in get_signatures() if "A MATLAB function (" in pages.format_help(name)
    ]
    assert undocumented_names == []


def test_catalog_lists_only_builtins_and_keywords():
    assert set(get_entries()) - set(get_signatures()) - KEYWORDS == {"ans", "arguments"}


def test_call_forms_match_argument_counts():
    mismatches = []
    for name, signature in get_signatures().items():
        functions = [load_implementation(name)]
        if signature.module == "toolbox.bindings" and name in dir(nnclone):
            functions.append(getattr(nnclone, name))
        for form in pages.get_call_forms(name):
            for function in functions if (count := count_arguments(form, name)) is not None else ():
                python_signature = inspect.signature(function)
                keywords = dict.fromkeys({"nargout", "workspace"} & {*python_signature.parameters})
                try:
                    python_signature.bind(*range(count), **keywords)
                except TypeError:
                    mismatches.append(form)
    assert mismatches == []


def test_builtin_without_entry_uses_signature_and_docstring(monkeypatch):
    def circshift(x, shift, dim=None, *, nargout):
        """Rotate `x`."""

    monkeypatch.setattr(pages, "get_entries", dict)
    monkeypatch.setattr(pages, "load_implementation", lambda name: circshift)
    assert pages.format_help("circshift") == (
        "circshift  Rotate x.\n\n    circshift(x, shift)\n    circshift(x, shift, dim)"
    )


def test_toolbox_help_uses_script_conventions():
    assert "[net, tr] = train(net, P, T)" in pages.format_help("train")
    assert "mu_max" in pages.format_help("trainlm")
    assert "[c, cm, ind, per] = confusion(targets, outputs)" in pages.format_help("confusion")
    for name, signature in get_signatures().items():
        if signature.traits.is_toolbox:
            assert not re.search(r"nargout|0-based|ndarray|>>>|`|\*\*", pages.format_help(name)), (
                name
            )


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("function y = f(x)\n% F Doubles.\n%  Twice x.\n\n% no\ny = 2*x;", "F Doubles.\n Twice x."),
        ("% Above.\nfunction y = f(x)\ny = 1 +;", "Above.\n\n    y = f(x)"),
        ("%% A script\n% with help.\nx = 1; % no", "A script\nwith help."),
        ("x = 1;", "f.m has no help comments."),
    ],
)
def test_user_file_help_is_first_comment_block(source, expected):
    Path("f.m").write_text(source)
    with Interpreter() as interpreter:
        interpreter.execute("text = help('f');")
        text = interpreter.get_variables()["text"]
    assert text.startswith(expected) and "% no" not in text and "\nno" not in text


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("sort", "[B, index] = sort(A)"),
        ("NEWFF", "net = newff(P, T, hidden)"),
        ("while", "Repeat a block"),
        ("containers.Map", "map = containers.Map()"),
        ("arrays", "  zeros "),
        ("text/", "  sprintf "),
        ("", "toolbox"),
    ],
)
def test_help_command_prints_page(name, expected, capsys):
    assert main(["help", name]) == 0
    assert expected in capsys.readouterr().out


def test_help_command_suggests_similar_name(capsys):
    assert main(["help", "linspce"]) == 1
    assert "Did you mean 'linspace'?" in capsys.readouterr().err


def test_lookfor_searches_descriptions(capsys):
    with Interpreter() as interpreter:
        interpreter.execute("lookfor marquardt")
    assert "trainlm" in capsys.readouterr().out


def test_every_library_package_is_a_topic():
    packages = {signature.module.partition(".")[0] for signature in get_signatures().values()}
    assert packages | {"keywords"} == set(TOPICS)
