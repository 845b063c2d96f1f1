"""Conditional statements: ``if``, ``switch`` and ``try``."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import replace

from ....analysis import ir
from ..code import (
    AND,
    COMPARISON,
    NOT,
    Code,
    Form,
    format_call,
)
from ..context import Line
from ..conversion import to_argument
from ..names import mark_matlab, to_identifier
from ..operators import (
    emit_condition,
)
from ..planning.control_flow import is_same_expression
from ..planning.error_handling import find_exception_uses, validate_try
from .loops import LoopEmitter


class BranchEmitter(LoopEmitter):
    _try_depth = 0

    @abstractmethod
    def write_block(self, statements: Iterable[ir.Statement]) -> None:
        """Write `statements` at the current depth."""

    def _write_clipping(self, node: ir.If) -> bool:
        """Write ``if x > limit, x = limit; end`` as ``x = min(x, limit)``."""
        test, body = node.branches[0].test, node.branches[0].body
        comments = [x for x in body if isinstance(x, ir.Comment)]
        match test, [x for x in body if x not in comments], node.branches[1:]:
            case ir.Binary(operator="<" | "<=" | ">" | ">="), [
                ir.Assign(echo=False) as assignment
            ], []:
                assert isinstance(test, ir.Binary)
            case _:
                return False
        is_reversed = is_same_expression(test.right, assignment.target)
        operands = [test.right, test.left] if is_reversed else [test.left, test.right]
        if not all(
            map(is_same_expression, operands, (assignment.target, assignment.value), strict=True)
        ):
            return False
        value, limit = map(self.emit, operands)
        start = len(self.lines)
        self.write_block([assignment])
        is_plain_assignment = self.lines[start:] == [Line(f"{value} = {limit}", self.depth)]
        del self.lines[start:]
        if not (
            is_plain_assignment
            and all(x.form is Form.SCALAR and x.type.is_real and x.is_pure for x in (value, limit))
        ):
            return False
        function = "min" if (test.operator[0] == ">") != is_reversed else "max"
        self.write(f"{value} = {function}({value}, {limit})")
        self.write_block(x for x in comments if x.text)
        return True

    def _write_if(self, node: ir.If) -> None:
        if self._write_clipping(node):
            return
        match node.branches:
            case [
                ir.Branch(test=ir.Expression() as condition, body=skipped),
                ir.Branch(test=None) as other,
            ] if _is_blank(skipped) and not _is_blank(other.body):
                self.write(f"if {_format_negation(emit_condition(self, condition))}:")
                self.write_body(other.body)
                return
        for index, branch in enumerate(node.branches):
            test, body = branch.test and emit_condition(self, branch.test), branch.body
            while test and branch is node.branches[-1] and (inner := _find_nested_if(body)):
                assert inner.branches[0].test
                text = (
                    f"{test.wrap(AND)} and {emit_condition(self, inner.branches[0].test).wrap(AND)}"
                )
                test, body = replace(test, text=text, precedence=AND), inner.branches[0].body
            if test or not _is_blank(body):
                self.write(f"{'elif' if index else 'if'} {test}:" if test else "else:")
                self._has_written = True
                self.write_body(body)

    def _write_switch(self, node: ir.Switch) -> None:
        subject = self.emit(node.subject)
        if self._write_match(node, subject):
            return
        if not subject.is_pure:
            self.write(f"_subject = {subject}")
            subject = subject.derive("_subject")
        for index, branch in enumerate(node.branches):
            test = branch.test and self._format_case(subject, branch.test)
            self.write(
                f"{'elif' if index else 'if'} {test}:" if test else "else:" if index else "if True:"
            )
            self._has_written = True
            self.write_body(branch.body)

    def _write_match(self, node: ir.Switch, subject: Code) -> bool:
        """Write `node` as a ``match`` statement, if every label is a literal like `subject`."""
        patterns = []
        for branch in node.branches:
            labels = self._emit_labels(branch.test) if branch.test else []
            is_literal = all(
                x.form is subject.form and (x.string or x.integer is not None) for x in labels
            )
            if not (is_literal and labels) and (branch.test or branch is not node.branches[-1]):
                return False
            patterns.append(" | ".join(map(str, labels)) or "_")
        if len(patterns) < 2:
            return False
        self.write(f"match {subject}:")
        self.depth += 1
        for pattern, branch in zip(patterns, node.branches, strict=True):
            self.write(f"case {pattern}:")
            self._has_written = True
            self.write_body(branch.body)
        self.depth -= 1
        return True

    def _emit_labels(self, case: ir.Expression) -> list[Code]:
        rows = case.rows if isinstance(case, ir.CellLiteral) else [[case]]
        return [self.emit(x) for row in rows for x in row]

    def _format_case(self, subject: Code, case: ir.Expression) -> str:
        labels = self._emit_labels(case)
        if (
            subject.form in (Form.SCALAR, Form.TEXT)
            and labels
            and all(x.form is subject.form for x in labels)
        ):
            if len(labels) > 1:
                return f"{subject.wrap(COMPARISON + 1)} in ({', '.join(map(str, labels))})"
            return f"{subject.wrap(COMPARISON + 1)} == {labels[0].wrap(COMPARISON + 1)}"
        return format_call(
            mark_matlab("matches_case"), to_argument(subject), to_argument(self.emit(case))
        )

    def _write_try(self, node: ir.Try) -> None:
        validate_try(node, self.unit, self.program)
        uses = find_exception_uses(node, self.unit.block)
        self.write("try:")
        self._try_depth += 1
        self.write_body(node.body)
        self._try_depth -= 1
        self.exception_uses |= uses
        has_message = any(isinstance(x, ir.Field) for x in uses)
        name = to_identifier(node.variable.name) if node.variable and has_message else None
        self.write(f"except {mark_matlab('ERRORS')}{f' as {name}' if name else ''}:")
        outer, self.exception_name = self.exception_name, name
        self.write_body(node.handler)
        self.exception_name = outer


def _is_blank(body: list[ir.Statement]) -> bool:
    return all(isinstance(x, ir.Comment) and not x.text for x in body)


def _format_negation(test: Code) -> str:
    if test.precedence == NOT:
        return test.text.removeprefix("not ")
    left, symbol, right = test.operation or ("", "", "")
    opposite = {"==": "!=", "!=": "=="}.get(symbol)
    return f"{left} {opposite} {right}" if opposite else f"not {test.wrap(COMPARISON + 1)}"


def _find_nested_if(body: list[ir.Statement]) -> ir.If | None:
    """Return the only statement of `body`, if it is an ``if`` without other branches."""
    statements = [x for x in body if not (isinstance(x, ir.Comment) and x.text is None)]
    is_simple = (
        len(statements) == 1
        and isinstance(statements[0], ir.If)
        and len(statements[0].branches) == 1
    )
    return statements[0] if is_simple else None  # type: ignore[return-value]
