"""Lowers reads of elements, slices, cell contents and fields."""

from collections.abc import Sequence
from typing import TypeGuard

from nnclone.jit.llvm.builder import FunctionBuilder, Term

from ....analysis import ir
from ..hints import MANY, UNKNOWN, Hint, get_name_code
from ..support import construction, indexing, memory
from ..support.layout import CELL, COLON, DOUBLE, HANDLE, LOGICAL, OPAQUE, STRUCT
from .base import CompilationUnit
from .objects import read_property
from .operands import Boxed, Operand, Scalar, Unsupported
from .variables import VariableHints, VariableLowering

MAX_SUBSCRIPTS = 3
type Subscripted = ir.Subscript | ir.Call


def is_index(operand: Operand) -> bool:
    return isinstance(operand, Scalar) and operand.term.type is float


def is_colon(operand: Operand) -> bool:
    return operand.hint.kind == COLON


def predict_size(subscript: Operand, extent: int) -> int:
    """Return the expected number of indices that `subscript` selects in a dimension of `extent`."""
    if is_colon(subscript):
        return extent
    return 1 if subscript.hint.is_single and subscript.hint.kind != LOGICAL else MANY


def predict_selection(base: Hint, subscripts: Sequence[Operand]) -> Hint:
    if not all(x.hint.is_known for x in subscripts):
        return UNKNOWN
    if len(subscripts) > 1:
        sizes = list(map(predict_size, subscripts, (base.rows, base.columns, MANY), strict=False))
        return base.reshape(sizes[0], max(sizes[1:]))
    hint = subscripts[0].hint
    if predict_size(subscripts[0], MANY) == 1:
        return base.reshape(1, 1)
    if hint.kind == COLON or (hint.kind == LOGICAL and hint.rows != 1 and not base.is_vector):
        return base.reshape(MANY, 1)
    if base.is_vector and not base.is_single and hint.is_vector:
        return base
    return base.reshape(hint.rows, max(hint.columns, MANY if hint.is_single else 0))


def is_parenthesized(node: ir.Expression) -> TypeGuard[ir.Subscript]:
    return isinstance(node, ir.Subscript) and not node.has_braces


def _is_cell_expansion(node: ir.Expression) -> bool:
    """Return whether `node` has the form ``c{:}``."""
    match node:
        case ir.Subscript(has_braces=True, arguments=[ir.Colon()]):
            return True
    return False


def get_field_name(node: ir.Field) -> str:
    if not isinstance(node.name, str):
        raise Unsupported("a dynamic field name")
    return node.name


class SubscriptLowering(VariableLowering):
    def __init__(
        self, unit: CompilationUnit, builder: FunctionBuilder, hints: VariableHints
    ) -> None:
        super().__init__(unit, builder, hints)
        self._bases: dict[Subscripted, Boxed] = {}  # what each ``end`` measures

    def evaluate_range_limits(self, node: ir.Range) -> tuple[Scalar, Scalar, Scalar]:
        first, *step, last = (self.unbox(self.evaluate(x)) for x in node.limits)
        return first, step[0] if step else self.create_number(1.0), last

    def evaluate_range(self, node: ir.Range, is_subscript: bool = False) -> Boxed:
        first, step, last = (x.term for x in self.evaluate_range_limits(node))
        if is_subscript and node.step is None:  # as `boxes.resolve_subscripts` does
            self.require(first == first.apply("floor"))
            last = last.apply("floor")
        hint = Hint(DOUBLE, 1, MANY)
        return self.create_temporary(hint, construction.create_range, first, step, last)

    def evaluate_subscripts(self, node: Subscripted, base: Boxed | None) -> list[Operand]:
        """Evaluate the subscripts of `node`, in which ``end`` refers to `base`.

        If `base` is None, as for an assignment target, each ``end`` evaluates the base of `node`.
        """
        if not 1 <= len(node.arguments) <= MAX_SUBSCRIPTS:
            raise Unsupported(f"{len(node.arguments)} subscripts")
        if base:
            self._bases[node] = base
        subscripts = list(map(self._evaluate_subscript, node.arguments))
        self._bases.pop(node, None)
        return subscripts

    def _evaluate_subscript(self, node: ir.Expression) -> Operand:
        if isinstance(node, ir.Colon):
            return Boxed(self.context["colon"], Hint(COLON))
        if isinstance(node, ir.Range):
            return self.evaluate_range(node, is_subscript=True)
        return self.narrow(self.evaluate(node))

    def evaluate_end(self, node: ir.End) -> Scalar:
        owner, count = node.owner, len(node.owner.arguments)
        if owner in self._bases:
            base: Operand = self._bases[owner]
        elif isinstance(owner, ir.Subscript) and not any(
            isinstance(x, ir.Call) for x in ir.walk(owner.base)
        ):
            base = self.evaluate_subscripted(owner)
        else:
            raise Unsupported("'end' in this position")
        value = self.require_array(base)
        if count == 1:
            return self.create_count(value["count"])
        extent = value[("rows", "columns", "pages")[node.position]]
        is_folded = (node.position, count) == (1, 2)
        return self.create_count(extent * value["pages"] if is_folded else extent)

    def to_indices(self, subscripts: Sequence[Operand]) -> list[Term]:
        return [self.to_integer(x) - 1 for x in subscripts]

    def locate_number(self, value: Term, indices: list[Term], failure_label: str) -> Term:
        """Return the address of the element at `indices` in the DOUBLE array `value`.

        Jump to `failure_label` if the element does not exist.
        """
        sizes = ["linear_limit"] if len(indices) == 1 else ["rows", "columns", "pages"]
        if len(indices) > 1:
            self.builder.jump_unless(value["kind"] == DOUBLE, failure_label, is_rare=True)
        for index, size in zip(indices, sizes, strict=False):
            self.builder.jump_unless(index.is_index_below(value[size]), failure_label, is_rare=True)
        offset = indices[0]
        if len(indices) > 1:
            column = indices[1] + indices[2] * value["columns"] if indices[2:] else indices[1]
            offset = offset + column * value["stride"]
        return value["data"].offset(offset)

    def select_elements(self, node: Subscripted, operand: Operand) -> Operand:
        """Return the elements of `operand` that the subscripts of `node` select."""
        base = self.box(operand)
        if base.hint.kind in (OPAQUE, HANDLE):
            raise Unsupported("subscripts of an object, or of an integer, single or complex array")
        if any(map(_is_cell_expansion, node.arguments)):
            return self._select_with_list(node, base)
        subscripts = self.evaluate_subscripts(node, base)
        hint = predict_selection(base.hint, subscripts)
        is_double = base.hint.kind == DOUBLE or not base.hint.is_known
        if all(map(is_index, subscripts)) and is_double and self.is_speculative:
            self.guard_count += 1
            indices = self.to_indices(subscripts)
            return Scalar(self.locate_number(base.term, indices, self.failure_label)[0])
        if len(subscripts) == 1:
            subscript = self.box(subscripts[0]).term
            return self.create_temporary(hint, indexing.select_linear, base.term, subscript)
        if line := self.match_line(subscripts):
            axis, index = line
            function = indexing.select_row if axis else indexing.select_column
            return self.create_temporary(hint, function, base.term, index)
        self.set_operands(subscripts)
        return self.create_temporary(hint, indexing.select_block, base.term, len(subscripts))

    def _select_with_list(self, node: Subscripted, base: Boxed) -> Boxed:
        """Index `base` with the subscripts of `node`, which include a comma-separated list.

        ``base(c{:}, k)`` is the idiom for a slice of an array of any rank.
        """
        flags = list(map(_is_cell_expansion, node.arguments))
        if sum(flags) > 1 or any(isinstance(x, ir.End) for x in ir.walk(node.arguments)):
            raise Unsupported("several comma-separated lists, or one with 'end'")
        subscripts: list[Operand] = []
        for argument, is_list in zip(node.arguments, flags, strict=True):
            collected = self.evaluate_list(argument) if is_list else None
            subscripts.append(collected[0] if collected else self._evaluate_subscript(argument))
        index = flags.index(True)
        cell = self.box(subscripts.pop(index)).term
        self.set_operands(subscripts)
        arguments = base.term, cell, index, len(subscripts)
        return self.create_temporary(base.hint, indexing.select_with_list, *arguments)

    def match_line(self, subscripts: Sequence[Operand]) -> tuple[int, Term] | None:
        """Return the colon's axis and the index if `subscripts` are ``(:, j)`` or ``(i, :)``."""
        for axis in range(2) if len(subscripts) == 2 else ():
            if is_colon(subscripts[axis]) and is_index(subscripts[1 - axis]):
                return axis, self.to_integer(subscripts[1 - axis]) - 1
        return None

    def to_item_indices(self, subscripts: Sequence[Operand]) -> list[Term]:
        """Convert `subscripts` to the indices of one item of a cell or struct array."""
        if len(subscripts) > 2 or any(map(is_colon, subscripts)):
            raise Unsupported("a comma-separated list, or three subscripts of a container")
        return self.to_indices(subscripts)

    def _select_item(self, node: ir.Subscript, base: Boxed, kind: int) -> Term:
        if base.hint.kind == OPAQUE:
            raise Unsupported("subscripts of an object")
        if any(isinstance(x, ir.Range | ir.Concatenation) for x in node.arguments):
            raise Unsupported("a comma-separated list")
        indices = self.to_item_indices(self.evaluate_subscripts(node, base))
        if len(indices) == 2:
            indices = [self.builder.call(indexing.get_offset, base.term, *indices)]
        return self.call(indexing.get_item, base.term, kind, indices[0])

    def evaluate_content(self, node: ir.Subscript) -> Boxed:
        base = self.box(self.evaluate(node.base))
        return Boxed(self._select_item(node, base, CELL), base.hint.content or UNKNOWN)

    def evaluate_subscripted(self, node: ir.Subscript) -> Operand:
        """Evaluate the base of `node`. A method is unsupported, since it needs the arguments."""
        base = node.base
        return self.evaluate_field(base) if isinstance(base, ir.Field) else self.evaluate(base)

    def select_field(self, owner: Boxed, name: str) -> Boxed:
        if owner.hint.classes:
            return read_property(self, owner, name)
        if owner.hint.kind == OPAQUE:
            raise Unsupported("a property of an object")
        term = self.call(indexing.get_field, owner.term, get_name_code(name))
        return Boxed(term, owner.hint.get_field(name))

    def evaluate_field(self, node: ir.Field) -> Boxed:
        name, inner = get_field_name(node), node.base
        if not is_parenthesized(inner):
            return self.select_field(self.box(self.evaluate(inner)), name)
        base = self.box(self.evaluate_subscripted(inner))
        if base.hint.kind == HANDLE:
            raise Unsupported("a field of the result of a function handle")
        record = self._select_item(inner, base, STRUCT)
        term = self.call(indexing.get_record_field, record, get_name_code(name))
        return Boxed(term, base.hint.get_field(name))

    def evaluate_list(self, node: ir.Expression) -> tuple[Boxed, Hint] | None:
        """Return the comma-separated list `node` as a cell, and the hint of its items.

        Return None unless `node` is ``c{:}``, or ``s.name`` for a struct array.
        """
        match node:
            case ir.Subscript(has_braces=True, arguments=[ir.Colon()]):
                base = self.box(self.evaluate(node.base))
                code, hint = -1, base.hint.content or UNKNOWN
            case ir.Field(base=ir.Variable(), name=str(name)):
                base = self.box(self.evaluate(node.base))
                if base.hint.kind != STRUCT or base.hint.is_single:
                    return None
                code, hint = get_name_code(name), base.hint.get_field(name)
            case _:
                return None
        return self.create_temporary(UNKNOWN, indexing.collect_items, base.term, code), hint

    def hold(self, operand: Operand) -> Operand:
        """Return a reference to `operand` that later assignments in the statement cannot modify."""
        if isinstance(operand, Scalar) or is_colon(operand):
            return operand
        value = self.box(operand)
        return (
            value if value.is_temporary else Boxed(self.call(memory.hold, value.term), value.hint)
        )
