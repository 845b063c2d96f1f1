"""Prepares a program for emission: its types, webs, data files and ``hold`` states."""

from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache, partial
from typing import Any

from ....analysis import ir
from ....analysis.inference import infer_module
from ....analysis.type_table import InferenceOptions, TypeTable
from ....typesystem.types import UNKNOWN, Type, create_text_type
from ..code import Unsupported
from ..context import CodeUnit, Program, format_location
from ..desugaring.comments import attach_function_comments
from ..desugaring.graphics import rewrite_graphics
from ..desugaring.name_binding import bind_names, defer_undefined_calls, rewrite_feval
from ..desugaring.shared_variables import lift_shared_variables
from ..handles import find_tuple_handles
from .data_files import DataFiles
from .growth.planner import plan_growth
from .hold_state import HoldAnalysis
from .index_checks import iterate_invalid_indices
from .index_variables import plan_index_variables
from .parameters import ParameterPlan
from .rewriting import (
    normalize_file_names,
    remove_brackets,
    rewrite_bsxfun,
    rewrite_cell_concatenations,
    rewrite_cell_literals,
    rewrite_empty_allocations,
    transpose_column_cells,
)
from .usage import apply_usage, find_parents
from .webs import WebAnalysis, get_literal_words

_SPATIAL_PLOTS = ("plot3", "mesh", "surf", "scatter3", "zlabel", "zlim", "plotes")


def _iterate_blocks(
    modules: list[ir.Module],
) -> Iterator[tuple[ir.Module, ir.Block, ir.Function | None]]:
    for module in modules:
        if module is modules[0] and module.file.is_script:
            yield module, module.script, None
        for function in module.functions:
            yield module, function.block, function


def _find_loaded_variables(
    block: ir.Block, types: TypeTable, files: DataFiles, program: Program
) -> None:
    referenced_names = {x.name for x in ir.walk(block.statements) if isinstance(x, ir.Variable)}
    saves_all = any(ir.get_builtin_name(x) == "save" for x in ir.walk(block.statements))
    for node in ir.walk(block.statements):
        if (
            isinstance(node, ir.Evaluate)
            and isinstance(call := node.value, ir.Call)
            and ir.get_builtin_name(call) == "load"
        ):
            arguments = [
                create_text_type(x.value) if isinstance(x, ir.Text) else types[x]
                for x in call.arguments
            ]
            variables = files.describe_load(call, arguments, keeps_sizes=False)
            names = [x.text or "" for x in arguments[1:]]
            if variables is None and names and all(map(str.isidentifier, names)):
                variables = dict.fromkeys(names, UNKNOWN)
            if variables is not None:
                used = {
                    name: x
                    for name, x in variables.items()
                    if name in referenced_names or name in block.scope.outputs or saves_all
                }
                program.loaded_variables[node] = used
                if files.is_text_file(arguments):
                    program.text_loads.add(node)


def _expand_saves(block: ir.Block, types: TypeTable, program: Program) -> None:
    """Add to each ``save`` in `block` a read of every variable that it saves."""
    for node in ir.walk(block.statements):
        if not (isinstance(node, ir.Evaluate) and ir.get_builtin_name(node.value) == "save"):
            continue
        assert isinstance(node.value, ir.Call)
        words = get_literal_words(replace(node.value, arguments=node.value.arguments[1:]))
        if words is None or {"-struct", "-regexp"} & set(words):
            continue
        patterns = [word for word in words if not word.startswith("-")]
        existing = types.environments.get(node, {})
        names = [
            name
            for pattern in patterns or ["*"]
            for name in sorted(existing)
            if fnmatchcase(name, pattern)
        ]
        if (patterns and all(map(str.isidentifier, patterns))) or not any(
            existing[x].may_be_unset for x in names
        ):
            variables = {
                name: ir.Variable(node.offset, name)
                for name in names
                if name not in ("nargin", "nargout")
            }
            options = [
                x for x in node.value.arguments[1:] if getattr(x, "value", "").startswith("-")
            ]
            node.value.arguments[1:] = [*options, *variables.values()]
            if len(node.value.arguments) > len(options) + len(variables):
                program.saved_variables[node] = variables


def _link_calls(program: Program) -> None:
    for unit in program.units.values():
        if unit.function and unit.function.nested:
            error = Unsupported(f"{unit.function.name} has nested functions.")
            error.location = unit.format_location(unit.function.offset)
            raise error
        for node in ir.walk(unit.block.statements):
            callee = getattr(node, "callee", None)
            if isinstance(callee, ir.UserFunction):
                target = program.units[callee.get_function()]
                if isinstance(node, ir.Call):
                    target.call_sites.append(node)
                else:
                    target.is_escaping = True
    for function, unit in program.units.items():
        counts = [len(call.arguments) for call in unit.call_sites]
        is_open = unit.is_escaping or unit is next(iter(program.units.values())) or not counts
        unit.parameter_plan = ParameterPlan(function, counts, is_open) if function else None


def analyze_program(modules: list[ir.Module], seeds: dict[str, Type] | None) -> Program:
    """Return the analysis results for `modules`, whose IR is rewritten in place."""
    for module in modules:
        attach_function_comments(module)
    lift_shared_variables(modules)
    blocks = list(_iterate_blocks(modules))
    files = DataFiles([block for _, block, _ in blocks])

    may_vectorize = any(
        "vectorized" in str(x.value if isinstance(x, ir.Text) else x.name).lower()
        for _, block, _ in blocks
        for x in ir.walk(block.statements)
        if isinstance(x, ir.Text | ir.Field)
    )

    def infer_types(is_exact: bool, **changes: Any) -> TypeTable:
        options = InferenceOptions(
            are_constants_editable=not is_exact,
            prunes_branches=False,
            may_call_by_name=False,  # such a call is unsupported
            follows_callbacks=not may_vectorize,
            record_save=partial(files.record_save, keeps_sizes=is_exact),
            describe_call=partial(files.describe_call, keeps_sizes=is_exact),
            describe_load=partial(files.describe_load, keeps_sizes=is_exact),
        )
        return infer_module(modules[0], replace(options, **changes), seeds)

    for _, block, _ in blocks:
        remove_brackets(block)
        rewrite_bsxfun(block)
        rewrite_cell_literals(block)
        normalize_file_names(block)
    draft = infer_types(is_exact=False, records_environments=True)
    program = Program(draft, draft)
    get_exact_draft = cache(
        lambda: infer_types(is_exact=True, prunes_branches=True, records_environments=True)
    )
    for module, block, _ in blocks:
        bind_names(module, block, draft, get_exact_draft)
        rewrite_feval(block, draft)
        program.warnings += defer_undefined_calls(modules, module, block)
        program.tuple_handles |= find_tuple_handles(block)
        _expand_saves(block, draft, program)
        rewrite_cell_concatenations(block, draft)
        rewrite_empty_allocations(block, draft)
        program.transposed_cells |= transpose_column_cells(block)
    rewrite_graphics([block for _, block, _ in blocks])
    program.types = infer_types(is_exact=False, size_hints=infer_types(is_exact=True))
    program.exact_types = infer_types(is_exact=True, prunes_branches=True)
    for module, block, function in blocks:
        _find_loaded_variables(block, program.types, files, program)
        analysis = WebAnalysis(
            block, function, lambda x: program.loaded_variables.get(x, ()), program.types
        )
        program.units[function] = CodeUnit(module, block, function, analysis)
        for index, value in iterate_invalid_indices(program.units[function], program.exact_types):
            program.invalid_indices[index] = (
                f"Warning: {format_location(module, index.offset)}: A subscript is {value:g}; "
                "expected 1 or more. The port raises an error there, as MATLAB does."
            )
        apply_usage(program.units[function], program.types)
    _link_calls(program)
    for unit in program.units.values():
        unit.growth = plan_growth(unit, program)
    plan_index_variables(program, find_parents([x for _, y, _ in blocks for x in y.statements]))
    hold = HoldAnalysis(blocks[0][1].statements)
    program.cleared_plots = hold.find_clearing_plots()
    program.plots_after_figure, program.covering_subplots = hold.after_figure, hold.covering
    names = {ir.get_builtin_name(x) for _, block, _ in blocks for x in ir.walk(block.statements)}
    program.sole_plots = hold.find_sole_plots()
    program.figure_calls, program.axes_calls = hold.figure_calls, hold.axes_calls
    program.held_plots, program.figure_numbers = hold.find_held_plots(), hold.figure_numbers
    program.panel_plots, program.axes_selections = hold.panel_plots, hold.axes_selections
    program.has_3d_axes = not names.isdisjoint(_SPATIAL_PLOTS)
    return program
