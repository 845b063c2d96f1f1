"""Expansion of source text: included scripts, and constant text that is evaluated as code.

The expanded text is parsed again, so that names resolve and offsets keep the order of execution.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from ....analysis import ir
from ....analysis.project import SourceFile, find_valid_source_file, read_source_file
from ....analysis.resolver import resolve_program
from ....analysis.scope import find_mentioned_names
from ....errors import ScriptError
from ....semantics.session import get_session
from ....signatures.index import get_signatures
from ....signatures.traits import Effect
from ....syntax import nodes
from ....syntax.lexer import Source
from ....syntax.parser import parse
from ..names import split_names
from .graphics import FUNCTION_PLOT_ARITIES

MAX_ROUND_COUNT = 8  # scripts may run each other recursively
MAX_TEXT_LENGTH = 2**21
_TEXT = r"""(?:'(?:[^'\n]|'')*'|"[^"\n]*")"""
_CALL = rf"\w+\s*\(\s*(?:\w+|{_TEXT})(?:\s*,\s*{_TEXT})*\s*\)"
_TERMINATOR = r"[ \t]*[;,]?"
_OUTPUT_ITEM = r"varargout\{ *\d+ *\}"
_FUNCTION_CONSUMERS = split_names(
    "feval fminsearch fminunc fmincon fminbnd fzero fsolve lsqnonlin lsqcurvefit ga ode45 ode23 "
    "ode15s quad quadl integral"
)


class Edit(NamedTuple):
    offset: int
    pattern: str  # matches the replaced text at `offset`
    text: str


class _ExpandedSource(Source):
    """Source text whose line numbers refer to the original file."""

    def __init__(self, text: str, name: str, line_numbers: list[int]) -> None:
        super().__init__(text, name)
        self._line_numbers = line_numbers

    def get_line_number(self, offset: int) -> int:
        return self._line_numbers[super().get_line_number(offset) - 1]


def _has_nonlocal_exit(body: list[nodes.Node]) -> bool:
    """Return whether a jump in `body` leaves `body`."""
    loops = [x for x in nodes.walk(body) if isinstance(x, nodes.For | nodes.While)]
    in_loops = set(nodes.walk(loops))
    jumps = (x for x in nodes.walk(body) if isinstance(x, nodes.Jump))
    return any(x.keyword == "return" or x not in in_loops for x in jumps)


def _parse_line(text: str) -> list[nodes.Node]:
    """Return the statements in `text`, or none if it cannot be inserted into a line of code."""
    try:
        syntax = SourceFile.parse(text, "text").syntax
    except ScriptError:
        return []
    has_comment = any(isinstance(x, nodes.Comment) for x in nodes.walk(syntax.body))
    is_unsafe = has_comment or "\n" in text or "..." in text or _has_nonlocal_exit(syntax.body)
    return [] if is_unsafe or syntax.functions else syntax.body


def _find_included_script(node: ir.Node) -> tuple[SourceFile | None, str]:
    """Return the script that the statement `node` runs, and the pattern of that statement."""
    match node:
        case ir.RunScript(file=file):
            return file, r"\w+(?:\(\))?"
        case ir.Evaluate(value=ir.Call(callee=ir.Builtin(name="run"), arguments=[ir.Text() as x])):
            name = x.value.removesuffix(".m")
            found = find_valid_source_file(name) if name.isidentifier() else None
            return found, rf"(?:{_CALL}|run +[\w.']+)"
    return None, ""


def _include_scripts(module: ir.Module, block: ir.Block) -> Iterator[Edit]:
    source = module.file.source
    for node in ir.walk(block.statements):
        file, pattern = _find_included_script(node)
        if not file or file.syntax.functions or file is module.file or file.source.live_script:
            continue
        if not _has_nonlocal_exit(file.syntax.body):
            name = PureWindowsPath(file.source.name).name
            line_break = "\n" * bool(
                source.text[source.get_line_start(node.offset) : node.offset].strip()
            )
            text = f"{line_break}% Start of {name}\n{file.source.text.rstrip()}\n% End of {name}\n"
            yield Edit(node.offset, pattern + _TERMINATOR, text)


def _expand_statements(module: ir.Module, block: ir.Block) -> Iterator[Edit]:
    for node in ir.walk(block.statements):
        match node:
            case ir.Evaluate(
                value=ir.Call(callee=ir.Builtin(name="eval"), arguments=[ir.Text(value=text)])
            ) if _parse_line(text):
                separator = "" if text.rstrip().endswith((";", ",")) else ","
                yield Edit(node.offset, _CALL + _TERMINATOR, text + separator)


def _find_constant_text(node: ir.Expression, block: ir.Block) -> str | None:
    """Return the text of `node`, a literal or a variable that `block` assigns only once."""
    if not isinstance(node, ir.Variable):
        return node.value if isinstance(node, ir.Text) else None
    if not node.is_definite or node.name in block.scope.inherited | block.scope.shared:
        return None
    statements = list(ir.walk(block.statements))
    match [x for x in statements if node.name in map(ir.get_target_name, ir.get_targets(x))]:
        case [ir.Assign(target=ir.Variable(), value=ir.Text(value=text)) as assignment]:
            loads = (x for x in statements if ir.get_effects(x) & Effect.LOADS_VARIABLES)
            is_constant = assignment in block.statements and assignment.offset < node.offset
            if is_constant and all(x.offset < assignment.offset for x in loads):
                return text
    return None


def _expand_formulas(module: ir.Module, block: ir.Block) -> Iterator[Edit]:
    commands = {x.value for x in ir.walk(block.statements) if isinstance(x, ir.Evaluate)}
    for node in ir.walk(block.statements):
        name = ir.get_builtin_name(node)
        if name not in ("eval", "inline") or node in commands:
            continue
        assert isinstance(node, ir.Call)
        texts = [_find_constant_text(x, block) for x in node.arguments]
        if not texts or None in texts:
            continue
        formula, *parameters = (str(x).strip() for x in texts)
        formula = formula.removesuffix(";")
        if len(body := _parse_line(f"x = {formula}")) != 1:
            continue
        if name == "eval" and not parameters:
            yield Edit(node.offset, _CALL, f"({formula})")
        elif name == "inline" and all(map(str.isidentifier, parameters)):
            names = find_mentioned_names(vars(body[0])["value"])
            parameters = parameters or sorted(names - get_signatures().keys()) or ["x"]
            if module.variable_names.isdisjoint(names - {*parameters}):  # it captures nothing
                yield Edit(node.offset, _CALL, f"(@({', '.join(parameters)}) {formula})")


def _convert_plotted_formulas(module: ir.Module, block: ir.Block) -> Iterator[Edit]:
    """Yield the edits that replace the formula in ``ezplot('x^2')`` by an anonymous function."""
    for call in (x for x in ir.walk(block.statements) if isinstance(x, ir.Call)):
        is_plot = ir.get_builtin_name(call) in FUNCTION_PLOT_ARITIES and call.arguments
        formula = (is_plot and _find_constant_text(call.arguments[0], block)) or ""
        formula += "(x)" if formula.isidentifier() and len(formula) > 1 else ""
        if "=" in formula or not formula or len(body := _parse_line(f"x = {formula}")) != 1:
            continue
        names = find_mentioned_names(vars(body[0])["value"])
        parameters = sorted(
            set(re.findall(r"\b\w+\b(?!\s*\()", formula)) & names - get_signatures().keys()
        )
        if parameters and module.variable_names.isdisjoint(names - {*parameters}):
            text = f"@({', '.join(parameters)}) {formula}"
            yield Edit(call.arguments[0].offset, rf"{_TEXT}|\w+", text)


def _list_function_positions(callee: ir.Callee) -> list[int]:
    """Return the indices of the arguments that `callee` only calls."""
    if not isinstance(callee, ir.UserFunction):
        return [0] if isinstance(callee, ir.Builtin) and callee.name in _FUNCTION_CONSUMERS else []
    function = callee.get_function()
    body = list(ir.walk(function.block.statements))
    called = {
        x
        for call in body
        if ir.get_builtin_name(call) == "feval"
        for x in vars(call)["arguments"][:1]
    }
    variables = [x for x in body if isinstance(x, ir.Variable)]
    names = {x.name for x in variables if x in called} - {
        x.name for x in variables if x not in called
    }
    return [k for k, x in enumerate(function.parameters) if x in names - {*function.outputs}]


def _convert_function_names(module: ir.Module, block: ir.Block) -> Iterator[Edit]:
    """Yield the edits that replace the names of user functions, as text arguments, by handles."""
    for call in (x for x in ir.walk(block.statements) if isinstance(x, ir.Call)):
        texts = {k: x for k, x in enumerate(call.arguments) if isinstance(x, ir.Text)}
        for index in texts.keys() & _list_function_positions(call.callee) if texts else ():
            name = texts[index].value
            if not name.isidentifier() or name in module.variable_names:
                continue
            file = find_valid_source_file(name, module.file)
            if (file and not file.is_script) or any(x.name == name for x in module.functions):
                yield Edit(texts[index].offset, _TEXT, f"@{name}")


def _name_variable_outputs(module: ir.Module, block: ir.Block) -> Iterator[Edit]:
    """Yield the edits that replace ``varargout{2} = x`` by an assignment to a named output."""
    function = next((x for x in module.functions if x.block is block), None)
    if not function or "varargout" not in function.outputs or function.nested:
        return
    indices = {}
    for node in ir.walk(block.statements):
        match node:
            case ir.Assign(
                target=ir.Subscript(
                    base=ir.Variable(name="varargout") as base,
                    arguments=[ir.Number(value=index)],
                    has_braces=True,
                ),
                echo=False,
            ):
                indices[base] = index
    variables = (x for x in ir.walk(block.statements) if isinstance(x, ir.Variable))
    names = {k: f"output{k}" for k in range(1, len({*indices.values()}) + 1)}
    text = module.file.source.text
    header = re.compile(r"function[\s\w,[]*?varargout\s*\]?").match(text, function.offset)
    if (
        header
        and names
        and names.keys() == {*indices.values()}
        and all(x in indices for x in variables if x.name == "varargout")
        and all(re.compile(_OUTPUT_ITEM).match(text, x.offset) for x in indices)
        and not any(name in text for name in names.values())
        and not any(ir.get_effects(x) & Effect.USES_WORKSPACE for x in ir.walk(block.statements))
    ):
        outputs = ", ".join([*function.outputs[:-1], *names.values()])
        yield Edit(function.offset, re.escape(header[0]), f"function [{outputs}]")
        yield from (Edit(x.offset, _OUTPUT_ITEM, names[int(k)]) for x, k in indices.items())


# An earlier kind of expansion may assign a variable that a later kind assumes to be constant.
_EXPANSIONS: tuple[Callable[[ir.Module, ir.Block], Iterator[Edit]], ...] = (
    _include_scripts,
    _expand_statements,
    _expand_formulas,
    _convert_plotted_formulas,
    _convert_function_names,
    _name_variable_outputs,
)


def _apply_edits(source: Source, edits: list[Edit]) -> Source:
    text = source.text
    starts = [0, *(x.end() for x in re.finditer("\n", text))]
    line_numbers = list(map(source.get_line_number, starts))
    for edit in sorted(edits, reverse=True):
        if match := re.compile(edit.pattern).match(text, edit.offset):
            index = text.count("\n", 0, edit.offset)
            replaced = slice(index + 1, index + 1 + match[0].count("\n"))
            line_numbers[replaced] = [line_numbers[index]] * edit.text.count("\n")
            text = text[: edit.offset] + edit.text + text[match.end() :]
    return _ExpandedSource(text, source.name, line_numbers)


def _expand_module(module: ir.Module) -> SourceFile | None:
    """Return the file of `module` after the first kind of expansion that applies, or None."""
    source = module.file.source
    blocks = [module.script, *(function.block for function in module.functions)]
    for expand in () if source.live_script else _EXPANSIONS:
        if edits := [edit for block in blocks for edit in expand(module, block)]:
            expanded = _apply_edits(source, edits)
            if expanded.text != source.text and len(expanded.text) <= MAX_TEXT_LENGTH:
                return SourceFile(module.file.name, expanded, parse(expanded, frozenset()))
    return None


def resolve_expanded_program(path: Path) -> list[ir.Module]:
    """Return the IR of the file `path` and its dependencies, with their source text expanded.

    The expanded files replace the original ones in the session's cache.
    """
    state = get_session().state
    for _ in range(MAX_ROUND_COUNT):
        modules = resolve_program(read_source_file(path))
        # An included script is expanded in its caller, whose variables it shares.
        owners = (x for x in modules if x is modules[0] or not x.file.is_script)
        if not (files := [file for x in owners if (file := _expand_module(x))]):
            return modules
        state["source files"] |= {Path(x.source.name).resolve(): x for x in files}
        del state["resolved files"]
    return resolve_program(read_source_file(path))
