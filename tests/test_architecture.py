"""Tests that the package has no import cycle, and that no directory has too many modules."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from helpers import ROOT

MAX_MODULE_COUNT = 18
PATHS = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "nnclone").rglob("*.py")
}


def find_imports(module, path):
    """Yield the package's modules that `path` imports, also inside functions."""
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            submodules = (f"{source}.{alias.name}" for alias in node.names)
            yield from (name if name in PATHS else source for name in submodules)


def test_imports_form_no_cycle():
    graph = {name: set(find_imports(name, path)) & PATHS.keys() for name, path in PATHS.items()}
    order = list(TopologicalSorter(graph).static_order())  # raises CycleError
    assert order.index("nnclone.training.train") > order.index("nnclone.network.model.network")


def test_directory_module_count_is_within_limit():
    paths = [*PATHS.values(), *(ROOT / "tests").rglob("*.py")]
    counts = Counter(path.parent for path in paths if path.name != "__init__.py")
    assert {path: count for path, count in counts.items() if count > MAX_MODULE_COUNT} == {}
