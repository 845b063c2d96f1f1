"""The data files that a computed name, such as ``['run' num2str(k) '.mat']``, may refer to."""

import re
from pathlib import Path

from ....analysis import ir
from ....semantics.session import find_file, get_session

MAX_MATCH_COUNT = 64
_WILDCARD = "\0"
_INTEGER_CONVERSION = re.compile(r"%\d*[di]")


def _has_no_directory(node: ir.Node, block: ir.Block, visited: frozenset[str]) -> bool:
    """Return whether `node` is built only from literals in `block` without a path separator."""
    match node:
        case ir.Text(value=text):
            return {*text}.isdisjoint("/\\.")
        case ir.Concatenation(rows=rows) | ir.CellLiteral(rows=rows):
            return all(_has_no_directory(x, block, visited) for row in rows for x in row)
        case ir.Subscript(base=base):
            return _has_no_directory(base, block, visited)
        case ir.Variable(name=name) if name not in visited | block.scope.inherited:
            values = [
                x.values if isinstance(x, ir.For) else getattr(x, "value", x)
                for x in ir.walk(block.statements)
                if name in map(ir.get_target_name, ir.get_targets(x))
            ]
            return bool(values) and all(
                _has_no_directory(x, block, visited | {name}) for x in values
            )
    return False


def _create_pattern(node: ir.Expression, block: ir.Block) -> str | None:
    """Return the text of `node` with `_WILDCARD` for each part that varies within a directory."""
    match node:
        case ir.Text(value=text):
            return text
        case ir.Call(callee=ir.Builtin(name="num2str" | "int2str"), arguments=[_]):
            return _WILDCARD
        case ir.Call(callee=ir.Builtin(name="sprintf"), arguments=[ir.Text(value=text), *_]):
            pattern = _INTEGER_CONVERSION.sub(_WILDCARD, text)
            return pattern if {*pattern}.isdisjoint("%\\") else None
        case (
            ir.Concatenation(rows=[items])
            | ir.Call(callee=ir.Builtin(name="strcat"), arguments=items)
        ):
            pass
        case ir.Binary(operator="+"):
            items = [node.left, node.right]
        case _:
            return _WILDCARD if _has_no_directory(node, block, frozenset()) else None
    parts = [x for item in items if (x := _create_pattern(item, block)) is not None]
    return "".join(parts) if len(parts) == len(items) else None


def find_matching_files(name: ir.Expression, block: ir.Block) -> list[Path]:
    """Return every ``.mat`` file that `name` in `block` may refer to, or none if it is unknown."""
    pattern = _create_pattern(name, block) or ""
    parent, _, stem = pattern.replace("\\", "/").removesuffix(".mat").rpartition("/")
    if _WILDCARD not in stem or _WILDCARD in parent or "." in stem:
        return []
    matcher = re.compile(".*".join(map(re.escape, stem.split(_WILDCARD))) + r"\.mat", re.IGNORECASE)
    directories = [find_file(parent)] if parent else [Path(), *get_session().directories]
    paths = {
        path.resolve()
        for directory in filter(None, directories)
        for path in directory.glob("*")
        if matcher.fullmatch(path.name)
    }
    return sorted(paths) if len(paths) <= MAX_MATCH_COUNT else []
