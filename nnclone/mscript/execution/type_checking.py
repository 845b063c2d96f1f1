"""A test mode that checks inferred types against run-time values.

It checks every expression, and every variable before each statement, against two type tables: the
literal backend's table and the table of whole-program inference. To check a script, run ``python -m
nnclone.mscript.execution.type_checking FILE``.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..analysis import ir
from ..analysis.inference import infer_module
from ..analysis.project import SourceFile, read_source_file
from ..analysis.resolver import resolve_file, resolve_program
from ..analysis.type_table import InferenceOptions, TypeTable
from ..analysis.value_types import TypeChecker
from ..backends.literal.code import Code, format_call
from ..backends.literal.statements import StatementEmitter
from ..boxed.boxes import unbox_arguments
from ..boxed.workspace import Workspace
from ..semantics.session import get_session
from ..typesystem.types import UNKNOWN, ShapeClass, Type, join_all_types
from .interpreter import Interpreter
from .sections import execute_file

ALWAYS_CHECKED_COUNT = 20  # later executions of a site are checked at powers of two
_MODULE_NAME = __spec__.name


@dataclass
class TypeCheckReport:
    violations: list[str] = field(default_factory=list)
    check_count: int = 0
    shape_classes: Counter[ShapeClass] = field(default_factory=Counter)  # of the variables


@dataclass
class _Site:
    node: Any
    emitter: StatementEmitter
    execution_count: int = 0

    def is_due(self) -> bool:
        self.execution_count += 1
        return self.execution_count <= ALWAYS_CHECKED_COUNT or self.execution_count.bit_count() == 1


@dataclass
class _TypeCheck:
    table: TypeTable
    main: ir.Module
    report: TypeCheckReport
    sites: list[_Site] = field(default_factory=list)

    def record(
        self, site: _Site, subject: str, violations: Iterator[str], expected: Type | None
    ) -> None:
        self.report.check_count += 1
        source = site.emitter.names.module.file.source
        for violation in violations:
            location = f"{source.name}:{source.get_line_number(site.node.offset)}"
            self.report.violations.append(
                f"{location}: {subject}: {violation}; inferred {expected}"
            )
            site.execution_count = sys.maxsize + 2  # one report for each site
            return


def _get_type_check() -> _TypeCheck:
    return get_session().state["type check"]


def check_value(site_index: int, value: Any) -> Any:
    """Check `value` against the inferred type of the expression `site_index`, and return it."""
    check = _get_type_check()
    if (site := check.sites[site_index]).is_due():
        for table in (check.table, site.emitter.types):
            if (expected := table[site.node]) != UNKNOWN:
                for item in unbox_arguments([value]):
                    violations = TypeChecker().find_violations(item, expected)
                    check.record(site, type(site.node).__name__, violations, expected)
    return value


def check_variables(site_index: int, namespace: dict[str, Any]) -> None:
    """Check the variables in `namespace` before the statement `site_index`.

    They are checked together, so that their symbolic sizes must agree.
    """
    check = _get_type_check()
    if not (site := check.sites[site_index]).is_due():
        return
    scope, storage, workspace = site.emitter.scope, site.emitter.storage, Workspace(namespace)
    variables = check.table.environments.get(site.node)
    if variables is None:
        if scope is check.main.script.scope:
            check.record(site, "statement", iter(["it was inferred to be unreachable"]), None)
        return
    if scope.is_written_externally:
        return
    checker = TypeChecker()
    for name in scope.variables - scope.shared - storage.unobserved_loop_variables:
        expected = variables.get(name)
        if name in workspace:
            violations = (
                checker.find_violations(workspace[name], expected)
                if expected
                else iter(["it is set"])
            )
            check.record(site, name, violations, expected)
        elif expected and not expected.may_be_unset:
            check.record(site, name, iter(["it is unset"]), expected)


class _CheckingEmitter(StatementEmitter):
    def _emit_check(self, function: str, node: ir.Node, argument: str) -> Code:
        sites = _get_type_check().sites
        sites.append(_Site(node, self))
        return format_call(
            self.names.import_function(function, _MODULE_NAME), [str(len(sites) - 1), argument]
        )

    def emit_value(self, node: ir.Expression) -> Code:
        code = super().emit_value(node)
        if isinstance(node, ir.Number | ir.Text | ir.Colon):
            return code
        return self._emit_check("check_value", node, code.text)._replace(is_boxed=code.is_boxed)

    def write_statement(self, node: ir.Statement) -> None:
        if not isinstance(node, ir.Comment | ir.Section):
            self.write(self._emit_check("check_variables", node, self.namespace).text)
        super().write_statement(node)


def _count_shape_classes(modules: list[ir.Module], table: TypeTable) -> Iterator[ShapeClass]:
    """Yield the shape class of each variable in `modules`, joined over all its assignments.

    Network objects are skipped.
    """
    for module in modules:
        for block in (module.script, *(function.block for function in module.functions)):
            assigned = defaultdict(list)
            for node in ir.walk(block.statements):
                for target in filter(table.targets.__contains__, ir.get_targets(node)):
                    assigned[ir.get_target_name(target)].append(table.targets[target])
            joined = map(join_all_types, assigned.values())
            yield from (x.shape_class for x in joined if x.class_name != "network")


def run_with_type_checks(source: Path | str, report: TypeCheckReport) -> None:
    """Run `source`, a file or MATLAB code, and add the results of the type checks to `report`.

    `report` is updated even if `source` fails.
    """
    path = source if isinstance(source, Path) else None
    with Interpreter(path) as interpreter, interpreter.activate() as state:
        file = read_source_file(path) if path else SourceFile.parse(str(source), "script.m")
        main = resolve_file(file)
        table = infer_module(main, InferenceOptions(records_environments=True))
        report.shape_classes.update(_count_shape_classes(resolve_program(file), table))
        state.state["type check"] = _TypeCheck(table, main, report)
        state.state["emitter class"] = _CheckingEmitter
        for _ in execute_file(interpreter, file, (), collects_outputs=False):
            pass


if __name__ == "__main__":
    result = TypeCheckReport()
    try:
        run_with_type_checks(Path(sys.argv[1]), result)
    finally:
        counts = {str(name): count for name, count in result.shape_classes.items()}
        print(
            *result.violations,
            f"{result.check_count} checks; shape classes: {counts}",
            sep="\n",
            file=sys.stderr,
        )
    sys.exit(bool(result.violations))
