"""Lowers assignments into elements, slices, cell contents and fields."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from nnclone.jit.llvm.builder import Term

from ....analysis import ir
from ..hints import BLANK, MANY, UNKNOWN, Hint, get_name_code, join_hints
from ..support import assignment, construction, containers, objects
from ..support.layout import CELL, DOUBLE, LOGICAL, MAX_SAVED_ELEMENTS, OPAQUE, STRUCT
from .base import is_unique, to_float
from .objects import require_property
from .operands import Operand, Scalar, Unsupported
from .subscripts import SubscriptLowering, get_field_name, is_colon, is_index


class Step(NamedTuple):
    """One step of an assignment target: ``(i)``, ``{i}``, ``.field`` or ``(i).field``."""

    subscripts: Sequence[Operand]
    field: str | None = None
    has_braces: bool = False

    @property
    def is_slice(self) -> bool:
        return self.field is None and not self.has_braces


def _predict_growth(old: Hint, subscripts: Sequence[Operand], new: Hint) -> tuple[int, int]:
    def predict_extent(subscript: Operand, extent: int, fitted: int) -> int:
        if is_colon(subscript):
            return extent or fitted
        is_first = isinstance(subscript, Scalar) and subscript.constant == 1
        return max(extent, 1 if is_first else MANY)

    if not subscripts:
        return 1, 1
    if len(subscripts) == 1:
        if old.rows > 1:
            return old.rows, old.columns
        return 1, predict_extent(subscripts[0], old.columns, 1)
    length = max(new.rows, new.columns)
    columns = max(predict_extent(x, old.columns, length) for x in subscripts[1:])
    return predict_extent(subscripts[0], old.rows, length), columns


def predict_assignment(old: Hint, steps: Sequence[Step], new: Hint) -> Hint:
    """Return the hint of `old` after `new` is assigned at the end of `steps`."""
    if not steps:
        return new
    step, old = steps[0], old if old.is_known else BLANK
    if step.field is not None:
        field = predict_assignment(old.get_field(step.field), steps[1:], new)
        added = Hint(OPAQUE if old.classes else STRUCT, fields=((step.field, field),))
    elif step.has_braces:
        added = Hint(CELL, content=predict_assignment(old.content or UNKNOWN, steps[1:], new))
    elif new.kind <= LOGICAL and old.kind in (DOUBLE, LOGICAL) and not old.is_blank:
        added = old
    else:
        added = new
    joined = join_hints(old, added) if added.is_known or not old.is_blank else Hint(DOUBLE)
    return joined.reshape(*_predict_growth(old, step.subscripts, new))


def is_same_expression(a: object, b: object) -> bool:
    """Return whether `a` and `b` are the same variable, field or subscript, and have no calls."""
    match a, b:
        case ir.Variable(name=x), ir.Variable(name=y):
            return x == y
        case ir.Number(value=u), ir.Number(value=v):
            return u == v
        case ir.Field(base=p, name=str(x)), ir.Field(base=q, name=str(y)):
            return x == y and is_same_expression(p, q)
        case ir.Subscript() as s, ir.Subscript() as t:
            are_alike = s.has_braces == t.has_braces and len(s.arguments) == len(t.arguments)
            pairs = [s.base, *s.arguments], [t.base, *t.arguments]
            return are_alike and all(map(is_same_expression, *pairs, strict=True))
    return False


class AssignmentLowering(SubscriptLowering):
    # A function's variables are discarded after a failure, so they may be left half assigned.
    needs_atomic_assignment = True

    def evaluate_steps(self, target: ir.Expression) -> list[Step]:
        if not isinstance(target, ir.Subscript | ir.Field):
            return []
        steps = self.evaluate_steps(target.base)
        subscripts: Sequence[Operand] = ()
        if steps and steps[-1].is_slice:
            if not isinstance(target, ir.Field):
                raise Unsupported("subscripts after parentheses")
            subscripts = steps.pop().subscripts
        if isinstance(target, ir.Field):
            return [*steps, Step(subscripts, get_field_name(target))]
        subscripts = list(map(self.hold, self.evaluate_subscripts(target, None)))
        return [*steps, Step(subscripts, has_braces=target.has_braces)]

    def _predict_containers(self, name: str, steps: Sequence[Step], is_whole: bool) -> list[Hint]:
        """Return the hint of the value to which each of `steps` applies, in the variable `name`."""
        hints = [self.get_hint(name)]
        for step in steps:
            hint = hints[-1]
            if hint.kind == OPAQUE and (step.subscripts or not hint.classes):
                raise Unsupported("assignment into an object, or an integer or complex array")
            hints.append(hint.get_field(step.field) if step.field else hint.content or UNKNOWN)
        if hints.pop().kind == OPAQUE and not is_whole:
            raise Unsupported("assignment into an object, or an integer or complex array")
        return hints

    def _limit_saved_size(self, slot: Term) -> None:
        """Abandon the statement if the value in `slot` is shared and too large to copy.

        A value that is saved in the undo log is shared, so a write would copy it.
        """
        self.require(is_unique(slot[0]) | (slot[0]["count"] <= MAX_SAVED_ELEMENTS))

    def locate_target(
        self,
        name: str,
        steps: Sequence[Step],
        new: Operand,
        is_whole: bool,
        is_undoable: bool = False,
    ) -> Term:
        """Return the slot that `steps` select in the variable `name`, for assigning `new`.

        If `is_whole`, the assignment replaces the whole value in the slot. A property of a handle
        object is saved in the undo log inside a function, or if `is_undoable`.
        """
        hints, slot = self._predict_containers(name, steps, is_whole), self.locate_container(name)
        positions: list[list[Any]] = [[*self.to_item_indices(x.subscripts), -1][:2] for x in steps]
        for step, position in zip(steps, positions, strict=True):
            if len(step.subscripts) == 2:  # -1 stands for no column
                self.require(position[1] >= 0)
        if steps:
            stored = self.context["empty"] if isinstance(new, Scalar) else self.box(new).term
            self.call(containers.begin_nested_store, stored, len(steps))
        is_saved = False
        for index, (step, position) in enumerate(zip(steps, positions, strict=True)):
            is_replaced = is_whole and index == len(steps) - 1
            may_create = not self.needs_atomic_assignment or is_replaced
            code = get_name_code(step.field or "")
            if step.field is None:
                slot = self.call(containers.locate_item, slot, CELL, *position, may_create)
            elif step.subscripts:
                slot = self.call(containers.locate_element_field, slot, *position, code, may_create)
            elif not hints[index].classes:
                slot = self.call(containers.locate_field, slot, code, may_create)
            elif not require_property(self, slot[0], hints[index], step.field, is_write=True):
                slot = self.call(objects.locate_value_property, slot, code)
            else:
                slot = self.call(objects.locate_handle_property, slot[0], code)
                self.unit.property_write_count += 1
                if is_saved := is_undoable or not self.needs_atomic_assignment:
                    self.call(objects.save_property, slot)
            if is_saved and not is_replaced:
                self._limit_saved_size(slot)
        if steps:
            self.check_failure()
        return slot

    def write_target(self, target: ir.Target, operand: Operand, is_undoable: bool = False) -> None:
        name = ir.get_target_name(target)
        if isinstance(target, ir.Variable):
            self.write_variable(name, operand)
            return
        is_element = isinstance(target, ir.Subscript) and not target.has_braces
        new = self.hold(self.narrow(operand) if is_element else operand)
        steps = self.evaluate_steps(target)
        if is_element:
            slot = self.locate_target(name, steps[:-1], new, False, is_undoable)
            self._store_elements(slot, steps[-1].subscripts, new)
        else:
            self.store_in_slot(self.locate_target(name, steps, new, True, is_undoable), new)
        self.update_hint(name, predict_assignment(self.get_hint(name), steps, new.hint))

    def _store_elements(self, slot: Term, subscripts: Sequence[Operand], new: Operand) -> None:
        if new.hint.kind == OPAQUE:
            raise Unsupported("assignment of an object, or of an integer or complex array")
        if isinstance(new, Scalar) and all(map(is_index, subscripts)):
            self._store_number(slot, subscripts, new)
            return
        value = self.box(new).term
        if len(subscripts) == 1:
            self.call(assignment.store_linear, slot, self.box(subscripts[0]).term, value)
        elif line := self.match_line(subscripts):
            self.call(assignment.store_line, slot, *line, value)
        else:
            self.set_operands(subscripts)
            self.call(assignment.store_block, slot, len(subscripts), value)

    def _store_number(self, slot: Term, subscripts: Sequence[Operand], new: Scalar) -> None:
        builder, number, indices = self.builder, to_float(new.term), self.to_indices(subscripts)
        self.check_failure()
        slow_path, end, value = builder.create_label(), builder.create_label(), slot[0]
        builder.jump_unless(is_unique(value), slow_path, is_rare=True)
        self.locate_number(value, indices, slow_path)[0] = number
        builder.jump(end)
        builder.start_block(slow_path)
        position = [*indices, 0, 0][:3]
        arguments = self.context, slot, len(indices), *position, new.hint.kind, number
        self.require(builder.call(assignment.store_number, *arguments))
        builder.start_block(end)

    def write_deletion(self, target: ir.Subscript) -> None:
        name, steps = ir.get_target_name(target), self.evaluate_steps(target)
        subscripts = steps[-1].subscripts
        partial = [axis for axis, x in enumerate(subscripts) if not is_colon(x)]
        if len(subscripts) > 2 or len(partial) != 1:
            raise Unsupported("this form of deletion")
        subscript = self.box(subscripts[partial[0]])
        slot = self.locate_target(name, steps[:-1], subscript, is_whole=False)
        axis = partial[0] if len(subscripts) == 2 else -1
        self.call(assignment.delete_elements, slot, subscript.term, axis)

    def write_append(self, target: ir.Target, addition: Operand, axis: int) -> None:
        """Lower ``target = [target; addition]``, or for `axis` 1 ``[target, addition]``."""
        name, value = ir.get_target_name(target), self.box(self.hold(addition))
        old = self.evaluate(target).hint
        steps = self.evaluate_steps(target)
        slot = self.locate_target(name, steps, value, is_whole=False)
        self.call(construction.append, slot, value.term, axis)
        hint = predict_concatenation([old, value.hint], axis)
        self.update_hint(name, predict_assignment(self.get_hint(name), steps, hint))


def predict_concatenation(hints: Sequence[Hint], axis: int) -> Hint:
    joined = BLANK
    for hint in hints:
        is_mixed = {joined.kind, hint.kind} == {DOUBLE, LOGICAL} and not joined.is_blank
        joined = join_hints(joined, hint)
        joined = joined._replace(kind=DOUBLE) if is_mixed else joined
    if joined.is_blank:
        return UNKNOWN
    return joined.reshape(joined.rows, MANY) if axis else joined.reshape(MANY, joined.columns)
