"""The state shared by the emitters of a program, and of each script or function in it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import PureWindowsPath
from typing import NamedTuple

from ...analysis import ir
from ...analysis.type_table import TypeTable
from ...signatures.rules.networks import is_sequence
from ...typesystem.types import Type
from .code import (
    NUMERIC_FORMS,
    VECTORS,
    Code,
    DType,
    Form,
    Unsupported,
    add_constant,
    get_narrowest_form,
)
from .conversion import convert, to_general
from .planning.drawing_history import CallSequences
from .planning.growth.plan import GrowthPlan
from .planning.parameters import ParameterPlan
from .planning.webs import Web, WebAnalysis

PLACEHOLDER = "\x03"  # stands for the variable that receives one of a call's results


class Line(NamedTuple):
    text: str
    depth: int = 0
    comment: str = ""  # after the code
    offset: int = 0  # of a comment, in the source text
    section: str | None = None  # the title, on the line that starts a section


class MultipleResults(NamedTuple):
    """An expression, `text`, that unpacks into `items`. Each item's text contains `PLACEHOLDER`."""

    text: str
    items: list[Code]


@dataclass(eq=False)
class CodeUnit:
    """A script or function, with its def-use webs."""

    module: ir.Module
    block: ir.Block
    function: ir.Function | None
    analysis: WebAnalysis
    call_sites: list[ir.Call] = field(default_factory=list)
    growth: GrowthPlan = field(default_factory=GrowthPlan)
    is_escaping: bool = False  # it has callers that pass and expect self-describing values
    parameter_plan: ParameterPlan | None = None  # of a function

    def format_location(self, offset: int) -> str:
        return format_location(self.module, offset)


def format_location(module: ir.Module, offset: int) -> str:
    source = module.file.source
    return f"{PureWindowsPath(source.name).name}, line {source.get_line_number(offset)}"


@dataclass(eq=False)
class Program:
    types: TypeTable  # these hold after a user edits a constant
    exact_types: TypeTable  # these hold for the present constants and data files
    units: dict[ir.Function | None, CodeUnit] = field(default_factory=dict)
    loaded_variables: dict[ir.Statement, dict[str, Type]] = field(default_factory=dict)
    text_loads: set[ir.Statement] = field(default_factory=set)  # ``load`` of a single matrix
    saved_variables: dict[ir.Statement, dict[str, ir.Variable]] = field(default_factory=dict)
    transposed_cells: set[ir.Statement] = field(default_factory=set)  # a list holds the column
    invalid_indices: dict[ir.Node, str] = field(default_factory=dict)  # each with its warning
    unordered_selections: set[ir.Node] = field(default_factory=set)  # as in ``sum(A(A > 0))``
    warnings: list[str] = field(default_factory=list)
    tuple_handles: set[ir.Node] = field(default_factory=set)  # they return all their results
    cleared_plots: set[ir.Call] | None = None  # None if only the run shows the ``hold`` state
    plots_after_figure: set[ir.Call] = field(default_factory=set)  # a figure may exist by then
    covering_subplots: set[ir.Call] = field(default_factory=set)  # they replace other axes
    sole_plots: set[ir.Call] = field(default_factory=set)  # they are alone in their figure
    panel_plots: set[ir.Call] = field(default_factory=set)  # toolbox plots in a subplot
    held_plots: set[ir.Call] = field(default_factory=set)  # ``hold`` is always on for them
    axes_selections: dict[ir.Call, bool | None] = field(default_factory=dict)  # see `HoldAnalysis`
    figure_numbers: dict[ir.Call, float | None] = field(default_factory=dict)
    figure_calls: CallSequences = field(default_factory=CallSequences)
    axes_calls: CallSequences = field(default_factory=CallSequences)
    has_3d_axes: bool = False
    # What emission finds out.
    has_changed: bool = False
    general_locations: list[str] = field(default_factory=list)  # of calls such as ``plus``
    has_figures: bool = False
    has_subplots: bool = False
    has_date_axes: bool = False
    label_characters: set[str] = field(default_factory=set)


def join_forms(a: Form | None, b: Form) -> Form:
    if a is None or a is b:
        return b
    if Form.ARTISTS in (a, b):
        raise Unsupported("A variable holds both a graphics handle and another value.")
    if a in NUMERIC_FORMS and b in NUMERIC_FORMS:
        return b if a is Form.SCALAR else a if b is Form.SCALAR else Form.MATRIX
    return Form.CELL if {a, b} == {Form.LIST, Form.CELL} else Form.ANY


class Context(ABC):
    """The state of the emission of one unit."""

    def __init__(self, program: Program, unit: CodeUnit) -> None:
        self.program, self.unit, self.types = program, unit, program.types
        self.lines: list[Line] = []
        self.depth = 0
        self.loops: list[ir.For | ir.While] = []  # those around the present statement
        self.statement: ir.Statement | None = None
        self.subscripted: dict[ir.Expression, Code] = {}  # what each ``end`` measures
        self.emitted: dict[ir.Expression, Code] = {}
        self.lambda_parameters: list[str] = []
        self.exception_uses: set[ir.Node] = set()  # each ``ME.message`` and ``rethrow(ME)``
        self.exception_name: str | None = None  # in the enclosing ``except`` clause

    @abstractmethod
    def emit(self, node: ir.Expression) -> Code:
        """Return the code of the single value of `node`."""

    def emit_equivalent(self, node: ir.Expression, original: ir.Expression) -> Code:
        """Return the code of a new `node` that has the same value as `original`."""
        for table in self.iterate_tables():
            table.expressions[node] = table[original]
        return self.emit(node)

    def write(self, text: str) -> None:
        self.lines.append(Line(text, self.depth))

    @property
    def has_exact_types(self) -> bool:
        """Return whether the current types are as precise as those known where values are read."""
        return len(self.unit.call_sites) < 2 and not self.lambda_parameters

    def iterate_tables(self) -> Iterator[TypeTable]:
        """Yield the current type table, then the program's exact type table.

        Use the exact table only for a proof whose failure after an edit raises an exception.
        """
        yield self.types
        yield self.program.exact_types

    def prove(self, predicate: Callable[..., object], *nodes: ir.Expression) -> bool:
        return any(predicate(*(table[x] for x in nodes)) for table in self.iterate_tables())

    def read_web(self, web: Web, value_type: Type, text: str | None = None) -> Code:
        """Return the code that reads the MATLAB value of `web`.

        If `text` is provided, read that expression, which has the representation of `web`.
        """
        form = web.form or get_narrowest_form(value_type) or Form.MATRIX
        code = Code(
            text or web.identifier,
            form,
            DType.INT if web.is_zero_based else web.dtype or DType.FLOAT,
            type=value_type,
            aliases=frozenset() if form in (Form.SCALAR, Form.TEXT) else frozenset({web}),
            is_numpy=web.is_numpy,
            may_be_null=form in VECTORS and web.starts_empty and value_type.may_be_empty,
        )
        if form is Form.STRUCTS and value_type.is_scalar:
            return code.derive(f"{code}[0]", Form.ANY)
        return add_constant(code, 1) if web.is_zero_based else code

    def widen_web(self, web: Web, form: Form, dtype: DType, is_numpy: bool = True) -> None:
        before = web.form, web.dtype, web.is_numpy
        web.form, web.dtype = join_forms(web.form, form), web.dtype | dtype
        web.is_numpy &= is_numpy or web.form in (*VECTORS, Form.MATRIX)
        self.program.has_changed |= before != (web.form, web.dtype, web.is_numpy)

    def mark_shared(self, webs: Iterable[Web]) -> None:
        for web in (x for x in webs if not x.is_shared):
            web.is_shared = self.program.has_changed = True

    def make_one_based(self, web: Web) -> None:
        self.program.has_changed |= web.is_zero_based
        web.is_zero_based = False

    def _select_form(self, web: Web, code: Code) -> Form:
        narrowest = get_narrowest_form(code.type)
        if web.is_struct_array:
            return Form.STRUCTS
        if code.form is Form.MATRIX and not web.prefers_vector:
            return Form.MATRIX
        if code.form is Form.SCALAR or narrowest in (Form.SCALAR, Form.TEXT):
            return narrowest if narrowest is Form.TEXT else Form.SCALAR
        if web.keeps_matrix and code.is_number:
            return Form.MATRIX
        if narrowest and web.prefers_vector:
            return narrowest
        if code.form is Form.COLUMN and code.matrix and web.reads and not web.prefers_vector:
            return Form.MATRIX
        if code.form is Form.ANY and code.is_number and (web.is_subscripted or web.is_output):
            return Form.MATRIX
        is_cell = code.form is Form.LIST or (code.form is Form.ANY and is_sequence(code.type))
        return Form.CELL if is_cell and web.is_signal else code.form

    def bind_web(self, web: Web, code: Code) -> Code:
        """Record that `code` is assigned to `web`, and return it in the web's representation."""
        if code.dtype != DType.INT:
            self.make_one_based(web)
        if web.is_zero_based:
            code = replace(add_constant(code, -1), type=code.type)
        self.widen_web(web, self._select_form(web, code), code.dtype, code.is_numpy)
        if sources := code.aliases - {web} - web.sources:
            web.sources |= sources
            self.program.has_changed = True
        return to_general(code) if web.form is Form.ANY else convert(code, web.form or code.form)
