"""Tests that the signature table matches the library's implementations."""

import ast
import inspect
from collections import Counter

from helpers import ROOT

from nnclone.mscript.semantics.registry import get_builtin, load_implementation
from nnclone.mscript.signatures.index import get_signatures
from nnclone.mscript.signatures.table import DECLARATIONS
from nnclone.mscript.signatures.traits import Effect

LIBRARY = ROOT / "nnclone" / "mscript" / "library"


def find_implementations():
    """Yield the name and module of each ``@builtin`` function or ``name = builtin(...)``."""
    for path in LIBRARY.rglob("*.py"):
        module = ".".join(path.relative_to(LIBRARY).with_suffix("").parts)
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.FunctionDef):
                name, decorator_nodes = node.name, node.decorator_list
            elif isinstance(node, ast.Assign):
                name, decorator_nodes = ast.unparse(node.targets[0]), [node.value]
            else:
                continue
            if any(
                ast.unparse(marker).partition("(")[0] == "builtin" for marker in decorator_nodes
            ):
                yield name.removesuffix("_"), module


def test_table_declares_each_implementation_once():
    names = [name for groups in DECLARATIONS.values() for group in groups for name in group.split()]
    assert [name for name, count in Counter(names).items() if count > 1] == []
    declared = {(name, signature.module) for name, signature in get_signatures().items()}
    assert set(find_implementations()) - declared == set()


def test_declared_builtins_load_with_declared_workspace_use():
    for name, signature in get_signatures().items():
        assert get_builtin(name).text == name
        has_workspace = "workspace" in inspect.signature(load_implementation(name)).parameters
        assert has_workspace == bool(signature.traits.effects & Effect.USES_WORKSPACE), name
