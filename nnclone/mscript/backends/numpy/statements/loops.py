"""Loops over ranges, elements and columns."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import replace

from ....analysis import ir
from ....typesystem.types import SCALAR_SHAPE, STRING, UNKNOWN, Type
from ..code import (
    VECTORS,
    Code,
    DType,
    Form,
    Unsupported,
    add_constant,
    format_call,
    get_dtype,
    split_constant,
)
from ..context import Line
from ..conversion import convert, narrow_form, to_argument, to_int
from ..indexing.indices import emit_index
from ..indexing.ranges import emit_integer_limits, format_range_arguments
from ..literals import EMPTY_MATRIX
from ..names import mark_matlab
from ..operators import transpose
from ..planning.webs import Web
from .results import ResultEmitter


class LoopEmitter(ResultEmitter):
    _has_written = False  # whether the last line belongs to the statement before a comment

    @abstractmethod
    def write_body(self, statements: Iterable[ir.Statement]) -> None:
        """Write `statements` as an indented block."""

    def _write_loop(self, node: ir.For | ir.While, header: str, prologue: str = "") -> None:
        self.write(header)
        self.loops.append(node)
        if prologue:
            self.lines.append(Line(prologue, self.depth + 1))
        self._has_written = not prologue
        self.write_body(node.body)
        self.loops.pop()

    def _reset_loop_variable(self, node: ir.For, web: Web) -> None:
        """Assign ``[]`` to `web` before the loop `node`, if it may be read after zero iterations.

        After an empty range, MATLAB's loop variable is ``[]``, but Python's keeps its old value.
        """
        inside, analysis = set(ir.walk(node.body)), self.unit.analysis
        is_read_after = any(
            x not in inside and node in analysis.list_definitions(x) for x in web.reads
        )
        if (
            not (is_read_after or web.is_output)
            or not self.program.exact_types[node.values].may_be_empty
        ):
            return
        if any(getattr(x, "name", None) == web.name for x in ir.walk(node.values)):
            raise Unsupported(f"{web.name} is read after a loop that may not run.")
        is_empty = self.program.exact_types[node.values].element_count.high == 0
        if is_empty or analysis.list_reaching(node, web.name):
            empty = self.bind_web(web, replace(EMPTY_MATRIX, form=Form.ANY, type=UNKNOWN))
            self.write(f"{web.identifier} = {empty}")

    def _write_for(self, node: ir.For) -> None:
        web, values = self.get_target_web(node.variable), node.values
        self._reset_loop_variable(node, web)
        name = web.identifier
        element_type = self.types.targets.get(node.variable, UNKNOWN)
        limits = isinstance(values, ir.Range) and emit_integer_limits(self, values, is_index=True)
        if limits:
            first, step, last = limits
            if first.integer == 0 or not (web.reads or first.integer == 1):
                self.make_one_based(web)
            if web.is_zero_based:
                first, last = add_constant(first, -1), add_constant(last, -1)
            source = format_call("range", *format_range_arguments(first, step, last))
            element = Code(name, Form.SCALAR, DType.INT, type=element_type)
            element = add_constant(element, int(web.is_zero_based))
        elif counter := self._emit_endless_range(values):
            source, element = counter, Code(name, Form.SCALAR, DType.INT, type=element_type)
        else:
            source, element = self._emit_columns(web, self._emit_loop_values(values, web), name)
            element = replace(element, type=element_type)
        if not element.offset_terms:
            self.make_one_based(web)
        value = self.prepare_value(web, element)
        self._write_loop(
            node, f"for {name} in {source}:", "" if value.text == name else f"{name} = {value}"
        )

    def _emit_loop_values(self, values: ir.Expression, web: Web) -> Code:
        """Return `values` for the loop variable `web`, as ints if they are indices or a range."""
        code = emit_index(self, values) if web.is_zero_based and web.reads else self.emit(values)
        is_whole = isinstance(values, ir.Range) and code.is_number and code.type.is_integer
        return (
            to_int(code) if is_whole and not self.program.exact_types[values].may_be_nan else code
        )

    def _emit_endless_range(self, values: ir.Expression) -> str | None:
        if not isinstance(values, ir.Range) or self.emit(values.last).text != "np.inf":
            return None
        limits = [self.emit(x) for x in values.limits[:-1]]
        if any(x.dtype != DType.INT for x in limits):
            raise Unsupported("An endless range has fractional values.")
        return format_call("itertools.count", *limits)

    def _emit_columns(self, web: Web, values: Code, name: str) -> tuple[str, Code]:
        """Return the iterable over the columns of `values`, and the code of a column."""
        is_shifted = web.is_zero_based and values.offset_terms and values.form is Form.ROW
        values, offset = split_constant(values) if is_shifted else (values, 0)
        if values.aliases and (web.mutations or any(x.mutations for x in values.aliases)):
            values = values.derive(f"copy.deepcopy({values})")
        row = narrow_form(values)
        if row.is_number and row.form in (Form.SCALAR, Form.ROW):
            row = convert(row, Form.ROW)
            element = row.derive(name, Form.SCALAR, aliases=frozenset(), is_numpy=not row.display)
            return row.display or row.text, add_constant(element, offset)
        shape = values.type.matrix_shape  # a loop over 0xN does not run
        if values.is_number and values.form in (Form.MATRIX, *VECTORS) and shape and shape[0].low:
            columns = transpose(convert(values, Form.MATRIX))
            return columns.text, values.derive(name, Form.COLUMN)
        if (
            values.type.classes == STRING
            and values.type.shape_class == "row"
            and not values.type.may_be_empty
        ):
            return f"{values.wrap()}.flat", Code(name, Form.TEXT, type=Type(STRING, SCALAR_SHAPE))
        source = format_call(mark_matlab("list_columns"), to_argument(values))
        return source, Code(name, Form.ANY, get_dtype(values.type))
