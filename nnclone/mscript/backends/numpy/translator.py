"""Translation of a resolved program to plain Python modules."""

import ast
import operator
from dataclasses import dataclass
from itertools import chain, dropwhile, pairwise
from pathlib import PureWindowsPath
from typing import NamedTuple

from nnclone.core.releases import get_current_release

from ...analysis import ir
from ...analysis.project import find_valid_source_file
from ...signatures.index import get_signatures
from ...syntax import nodes
from ...typesystem.types import STRING, UNKNOWN, Type
from .code import Form, Unsupported, format_call, format_string
from .context import CodeUnit, Line, Program, format_location
from .graphics.spatial_axes import bind_spatial_axes
from .layout import INDENT, break_line
from .names import Imports, mark_matlab, mark_toolbox, split_names, to_identifier
from .planning.program import analyze_program
from .planning.ranks import emit_with_best_ranks
from .planning.usage import guess_parameter_types
from .planning.webs import Web
from .statements.blocks import StatementEmitter
from .statements.definitions import emit_function
from .statements.unused_variables import format_directive

MAX_PASS_COUNT = 20  # each web's form and dtype can only widen a few times
_LABELING_FUNCTIONS = split_names(
    "title subtitle sgtitle suptitle xlabel ylabel zlabel legend text figure plot xticklabels "
    "disp fprintf"
)
_BLANK = Line("")


class PortedVariable(NamedTuple):
    """The representation in the port of a script's final variable or a function's result."""

    identifier: str
    is_column: bool
    is_zero_based: bool
    line_number: int  # of its last assignment
    is_loop_variable: bool
    is_string: bool = False  # a str that is MATLAB's string, and not a char row
    is_list: bool = False  # a cell, even if it holds only numbers


@dataclass
class PortedModule:
    module: ir.Module
    title: str
    prologue: list[Line]  # imports, settings and functions
    body: list[Line]
    variables: dict[str, PortedVariable]
    notices: list[str]  # about the whole program


def _join_parts(parts: list[list[Line]], blank_count: int) -> list[Line]:
    lines: list[Line] = []
    for part in parts:
        start = next((k for k, x in enumerate(part) if x.text), len(part))
        part = part[start:]
        while part and not part[-1].text:
            part = part[:-1]
        lines += [_BLANK] * blank_count * bool(lines and part) + part
    return lines


def _emit_unit(program: Program, unit: CodeUnit, seeds: dict[str, Type] | None) -> list[Line]:
    if unit.function:
        return emit_function(program, unit, seeds)
    emitter = StatementEmitter(program, unit)
    emitter.write_block(unit.block.statements)
    return emitter.lines


def _emit_units(program: Program, seeds: dict[str, Type] | None) -> dict[CodeUnit, list[Line]]:
    """Emit every unit of `program` repeatedly, until the representation of each web is stable."""
    units = list(program.units.values())
    for _ in range(MAX_PASS_COUNT):
        program.has_changed, program.general_locations = False, []
        failure, lines = None, {}
        for unit in units:
            try:
                lines[unit] = _emit_unit(program, unit, seeds if unit is units[0] else None)
            except Unsupported as error:  # it may be due to a form that is not final
                failure = failure or error
        if not program.has_changed:
            if failure:
                raise failure
            return {unit: bind_spatial_axes(program, unit, x) for unit, x in lines.items()}
    raise Unsupported("The representation of the variables does not settle.")


def _list_settings(program: Program) -> list[Line]:
    texts = []
    if (release := get_current_release().name) != "modern":
        texts.append(format_call(mark_toolbox("release"), format_string(release)))
    if any(c > "\u052f" and c.isalpha() for c in program.label_characters):
        texts.append(f"{mark_matlab('use_cjk_fonts')}()")
    if program.has_subplots:
        texts.append('plt.rcParams["figure.autolayout"] = True')
    if program.has_date_axes:
        texts.append('plt.rcParams["date.converter"] = "concise"')
    return list(map(Line, texts))


def _emit_entry_point(program: Program, function: ir.Function) -> list[Line]:
    arguments = [f"*{mark_matlab('parse_arguments')}()"] * bool(function.parameters)
    call = format_call(to_identifier(function.name), *arguments)
    unit = program.units[function]
    web = unit.analysis.final[function.outputs[0]] if function.outputs else None
    if web and web.is_assigned:
        if len(function.outputs) > 1:
            call += "[0]"
        if web.form is Form.COLUMN and not unit.is_escaping:
            call += "[:, None]"
        call = format_call(mark_matlab("display"), call, '"ans"')
    texts = [call, *([f"{mark_toolbox('show')}()"] * program.has_figures)]
    return [Line('if __name__ == "__main__":'), *(Line(text, 1) for text in texts)]


def _describe_web(web: Web, unit: CodeUnit, program: Program) -> PortedVariable:
    offsets = [x.offset for x in [*web.definitions, *(s for s, _ in web.mutations)]]
    targets = (x for s in web.definitions for x in ir.get_targets(s))
    return PortedVariable(
        web.identifier,
        (web.form is Form.COLUMN and not unit.is_escaping)
        or not program.transposed_cells.isdisjoint(web.definitions),
        web.is_zero_based,
        unit.module.file.source.get_line_number(max(offsets, default=0)),
        any(isinstance(x, ir.For) for x in web.definitions),
        any(
            program.types.targets.get(x, UNKNOWN).classes == STRING
            for x in targets
            if ir.get_target_name(x) == web.name
        ),
        web.form is Form.LIST,
    )


def _describe_variables(unit: CodeUnit, program: Program) -> dict[str, PortedVariable]:
    """Describe each final variable of `unit` whose representation is the same on every path."""
    variables, analysis = {}, unit.analysis
    for name in unit.function.outputs if unit.function else analysis.final:
        webs = {analysis.final[name], *(x for x in analysis.final_webs if x.name == name)}
        described = [_describe_web(web, unit, program) for web in webs]
        representations = {x._replace(line_number=0, is_loop_variable=False) for x in described}
        is_omitted = any(
            web.form is Form.ARTISTS
            or (web.is_unused and not program.loaded_variables.keys().isdisjoint(web.definitions))
            for web in webs
        )
        if len(representations) == 1 and not is_omitted:
            variables[name] = max(described)._replace(
                is_loop_variable=any(x.is_loop_variable for x in described)
            )
    return variables


def _remove_empty_sections(lines: list[Line]) -> list[Line]:
    """Return `lines` without each untitled section marker that is next to another marker."""
    redundant = set()
    for a, b in pairwise(k for k, line in enumerate(lines) if line.text):
        if lines[a].section is None or lines[b].section is None:
            continue
        if not lines[a].section:
            redundant.add(a)
        elif not lines[b].section:
            redundant.add(b)
    return [
        line
        for k, line in enumerate(lines)
        if k not in redundant and (line.text or k - 1 not in redundant)
    ]


def _split_banner(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """Return the leading comments of `lines` that describe the whole file, and the other lines."""
    for index, line in enumerate(lines):
        if not line.text or line.section is not None:
            return lines[:index], lines[index:]
        if not line.text.startswith("#"):
            return [], lines
    return lines, []


def _finish_lines(lines: list[Line], imports: Imports) -> list[Line]:
    """Resolve the imported names in `lines` with `imports`, and break long lines."""
    finished, is_in_docstring, blank_count = [], False, 0
    for line in lines:
        text = imports.resolve(line.text)
        is_prose = is_in_docstring or text.startswith(("#", '"""')) or not text
        is_in_docstring ^= text.startswith('"""') and text.count('"""') == 1
        blank_count = 0 if text else blank_count + 1
        texts = (
            [(INDENT * line.depth + text).rstrip()] if is_prose else break_line(text, line.depth)
        )
        if line.comment and len(texts) > 1:  # it describes more than the first line
            finished.append(Line(INDENT * line.depth + line.comment, offset=line.offset))
        elif line.comment:
            texts[0] += f"  {line.comment}"
        if blank_count <= (1 if line.depth else 2):
            finished.append(Line("\n".join(texts), offset=line.offset, section=line.section))
    return finished


def _assemble_module(
    program: Program, module: ir.Module, emitted: dict[CodeUnit, list[Line]], is_standalone: bool
) -> PortedModule:
    units = [unit for unit in emitted if unit.module is module]
    is_main = units[0] is next(iter(emitted))
    functions = [emitted[unit] for unit in units if unit.function]
    settings = _list_settings(program) if is_main else []
    banner: list[Line] = []
    if module.file.is_script:
        closing = [Line(f"{mark_toolbox('show')}()")] * program.has_figures
        lines = emitted[units[0]]
        if not module.file.source.live_script:
            lines = _join_parts([_remove_empty_sections(lines)], 0)
            if functions:  # they would separate the banner from the top of the file
                banner, lines = _split_banner(lines)
        body = _join_parts([lines, closing], blank_count=1)
    else:
        comments = StatementEmitter(program, units[0])
        comments.write_block(module.script.statements)
        settings = _join_parts([settings, comments.lines], blank_count=1)
        body = _emit_entry_point(program, module.functions[0]) if is_main and is_standalone else []
    head = _join_parts([settings, *functions], blank_count=2)
    local_names = {to_identifier(x.name) for unit in units for x in unit.analysis.webs}
    local_names |= {
        to_identifier(x)
        for unit in units
        for node in ir.walk(unit.block.statements)
        for x in getattr(node, "parameters", ())
    }
    local_names |= {to_identifier(function.name) for function in module.functions}
    imports = Imports(local_names, (line.text for line in [*head, *body]))
    head, body = _finish_lines(head, imports), _finish_lines(body, imports)
    try:
        syntax = ast.parse("\n".join(line.text for line in [*head, *body]))
        compile(syntax, module.file.name, "exec")
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise Unsupported(f"Python cannot compile the result: {error}.") from error
    used_names = {node.id for node in ast.walk(syntax) if isinstance(node, ast.Name)}
    import_lines = list(map(Line, imports.format_lines(used_names)))
    texts = dropwhile(operator.not_, (x.text for x in [*head, *body]))
    starts_with_def = next((x for x in texts if not x.startswith("#")), "").startswith("def ")
    prologue = _join_parts([import_lines, head], blank_count=1 + starts_with_def)
    prologue = _join_parts([banner, [Line(format_directive(syntax))], prologue], blank_count=1)
    prologue += [_BLANK] * (2 if functions or starts_with_def else 1) * bool(prologue and body)
    name = PureWindowsPath(module.file.source.name).name
    title = f"Ported from {''.join(c if c.isalnum() or c in ' .-' else '_' for c in name)}."
    return PortedModule(
        module,
        title,
        prologue,
        body,
        _describe_variables(units[0], program),
        _list_notices(program),
    )


def _find_label_offsets(module: ir.Module) -> set[int]:
    """Return the offset of each text literal in `module` that is only printed or drawn."""
    blocks = [module.script, *(function.block for function in module.functions)]
    return {
        argument.offset
        for node in ir.walk([block.statements for block in blocks])
        if isinstance(node, ir.Call) and ir.get_builtin_name(node) in _LABELING_FUNCTIONS
        for x in node.arguments
        for argument in (chain(*x.rows) if isinstance(x, ir.CellLiteral) else [x])
        if isinstance(argument, ir.Text)
    }


def _reject_user_network_functions(modules: list[ir.Module]) -> None:
    """Raise if text in `modules` may name a user-defined network function.

    These are transfer, performance and training functions.
    """
    signatures = get_signatures()
    uses_toolbox = {
        module: any(
            signatures[x].traits.is_toolbox for x in module.mentioned_names & signatures.keys()
        )
        for module in modules
    }
    if not any(uses_toolbox.values()):
        return
    for module in modules:
        syntax, label_offsets = module.file.syntax, _find_label_offsets(module)
        for node in nodes.walk([syntax.body, syntax.functions]):
            name = node.value if isinstance(node, nodes.Text) else ""
            if not name.isidentifier() or name in signatures or node.offset in label_offsets:
                continue
            file = find_valid_source_file(name) or find_valid_source_file(f"{name}.apply")
            is_local = uses_toolbox[module] and any(x.name == name for x in syntax.functions)
            if (file and not file.is_script) or is_local:
                error = Unsupported(f"{name!r} may be a user-defined function of a network.")
                error.location = format_location(module, node.offset)
                raise error


def _list_notices(program: Program) -> list[str]:
    if warnings := [*program.invalid_indices.values(), *program.warnings]:
        return list(dict.fromkeys(warnings))
    locations = list(dict.fromkeys(program.general_locations))
    if not locations:
        return []
    others = f" So do {len(locations) - 1} more line(s)." * (len(locations) > 1)
    return [
        f"{locations[0]}: The class or size of a value is not known here, so the port calls "
        f"MATLAB's operators in nnclone.matlab.{others}"
    ]


def translate_program(modules: list[ir.Module], is_standalone: bool = True) -> list[PortedModule]:
    """Return `modules` in plain Python, or raise `Unsupported`. Their IR is changed in place.

    Parameters
    ----------
    modules
        The main file, then those that it depends on.
    is_standalone
        Whether a main function gets the lines that call it from the command line.
    """
    main = modules[0]
    seeds = None if main.file.is_script else guess_parameter_types(main.functions[0])
    try:
        _reject_user_network_functions(modules)
        program = analyze_program(modules, seeds)
        emitted = emit_with_best_ranks(program, lambda: _emit_units(program, seeds))
        return [
            _assemble_module(program, module, emitted, is_standalone)
            for module in modules
            if any(x.module is module for x in emitted)
        ]
    except Unsupported as error:
        error.location = error.location or format_location(main, 0)
        raise
