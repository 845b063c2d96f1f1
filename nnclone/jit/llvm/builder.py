"""A builder of LLVM IR as text.

llvmlite's builder takes longer to print a function than LLVM takes to compile it.
"""

import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from .primitives import LANE_COUNT, IntegerVector, Mask, Pointer, Vector, get_field_types

_TYPE_NAMES = {
    None: "void",
    bool: "i1",
    int: "i64",
    float: "double",
    Mask: f"<{LANE_COUNT} x i1>",
    IntegerVector: f"<{LANE_COUNT} x i64>",
    Vector: f"<{LANE_COUNT} x double>",
}
_VECTOR_TYPES = {bool: Mask, int: IntegerVector, float: Vector}
_PROMOTION_ORDER = [bool, int, float, Mask, IntegerVector, Vector]


def format_type(kind: Any) -> str:
    return _TYPE_NAMES.get(kind, "ptr")


def _define_operator(integer: str, real: str = "", is_reflected: bool = False) -> Any:
    def operate(self: Term, other: Any) -> Term:
        a, b = self.builder.promote(*((other, self) if is_reflected else (self, other)))
        opcode = real if a.type in (float, Vector) else integer
        is_vector = a.type in _VECTOR_TYPES.values()
        result = (Mask if is_vector else bool) if "cmp" in opcode else a.type
        return self.builder.emit(result, f"{opcode} {a}, {b.text}")

    return operate


def _define_operators(integer: str, real: str = "") -> tuple[Any, Any]:
    return _define_operator(integer, real), _define_operator(integer, real, is_reflected=True)


class Term:
    """A typed SSA value. Its operators append instructions to the current block."""

    __slots__ = ("builder", "type", "text")

    def __init__(self, builder: FunctionBuilder, kind: Any, text: str) -> None:
        self.builder, self.type, self.text = builder, kind, text

    def __str__(self) -> str:
        return f"{format_type(self.type)} {self.text}"

    __add__, __radd__ = _define_operators("add", "fadd")
    __sub__, __rsub__ = _define_operators("sub", "fsub")
    __mul__, __rmul__ = _define_operators("mul", "fmul")
    __truediv__, __rtruediv__ = _define_operators("", "fdiv")
    __floordiv__, __mod__ = _define_operator("udiv"), _define_operator("urem")
    __lshift__, __rshift__ = _define_operator("shl"), _define_operator("lshr")
    __and__, __or__ = _define_operator("and"), _define_operator("or")
    __xor__ = _define_operator("xor")
    __eq__ = _define_operator("icmp eq", "fcmp oeq")
    __ne__ = _define_operator("icmp ne", "fcmp une")
    __lt__ = _define_operator("icmp slt", "fcmp olt")
    __le__ = _define_operator("icmp sle", "fcmp ole")
    __gt__ = _define_operator("icmp sgt", "fcmp ogt")
    __ge__ = _define_operator("icmp sge", "fcmp oge")
    is_index_below = _define_operator("icmp ult")  # 0 <= self < other

    def __neg__(self) -> Term:
        return self.builder.emit(self.type, f"fneg {self}") if self.type is not int else 0 - self

    def __invert__(self) -> Term:
        return self ^ True

    def __abs__(self) -> Term:
        return self.apply("fabs")

    def apply(self, intrinsic: str, *operands: Any) -> Term:
        return self.builder.apply_intrinsic(intrinsic, self, *operands)

    def select(self, if_true: Any, if_false: Any) -> Term:
        return self.builder.select(self, if_true, if_false)

    def offset(self, count: Any, kind: Any = None) -> Term:
        """Return this pointer advanced by `count` words, optionally as a pointer of type `kind`."""
        index = self.builder.convert(count, int)
        return self.builder.emit(kind or self.type, f"getelementptr i64, {self}, {index}")

    def _locate(self, key: Any) -> tuple[Term, Any, str]:
        if isinstance(key, str):
            index, kind = get_field_types(self.type)[key]
            return self.offset(index), kind, key
        return self.offset(key), self.type.__args__[0], "element"

    def __getitem__(self, key: Any) -> Term:
        """Load the field of a record that `key` names, or the element at the index `key`."""
        return self.builder.load(*self._locate(key))

    def __setitem__(self, key: Any, value: Any) -> None:
        address, kind, alias_class = self._locate(key)
        self.builder.store(address, self.builder.convert(value, kind), alias_class)


class ModuleBuilder:
    def __init__(self) -> None:
        self.definitions: dict[str, str] = {}
        self.declarations: dict[str, str] = {}
        self._alias_classes: dict[str, int] = {}

    def get_alias_tag(self, alias_class: str) -> str:
        """Return the metadata for `alias_class`. Accesses with different classes never alias."""
        index = self._alias_classes.setdefault(alias_class, len(self._alias_classes))
        return f"!tbaa !{2 * index + 3}"

    def format(self) -> str:
        lines = [text for name, text in self.declarations.items() if name not in self.definitions]
        lines += [*self.definitions.values(), '!0 = !{!"root"}']
        lines.append('!1 = !{!"branch_weights", i32 2000, i32 1}')
        for name, index in self._alias_classes.items():
            node = 2 * index + 2
            lines.append(f'!{node} = !{{!"{name}", !0, i64 0}}')
            lines.append(f"!{node + 1} = !{{!{node}, !{node}, i64 0}}")
        return "\n".join(lines)


class FunctionBuilder:
    """A builder for the instructions of one function. It sets no floating-point flags."""

    def __init__(
        self, module: ModuleBuilder, symbol: str, parameter_types: Sequence[Any], result_type: Any
    ) -> None:
        self.module, self.symbol, self.result_type = module, symbol, result_type
        self.parameters = [Term(self, kind, f"%p{k}") for k, kind in enumerate(parameter_types)]
        self.prologue: list[str] = []
        self.lines: list[str] = []
        self._name_count = 0

    def finish(self, is_exported: bool = True) -> None:
        """Add the function to its module."""
        parameters = ", ".join(map(str, self.parameters))
        result = f"{'' if is_exported else 'internal '}{format_type(self.result_type)}"
        header = f"define {result} @{self.symbol}({parameters}) nounwind {{"
        lines = [header, *self.prologue, *self.lines, "unreachable", "}"]
        self.module.definitions[self.symbol] = "\n".join(lines)

    def create_label(self) -> str:
        self._name_count += 1
        return f"n{self._name_count}"

    def emit(self, kind: Any, instruction: str) -> Term:
        name = f"%{self.create_label()}"
        self.lines.append(instruction if kind is None else f"{name} = {instruction}")
        return Term(self, kind, name)

    @contextmanager
    def write_prologue(self) -> Iterator[None]:
        """Direct the enclosed instructions to the start of the function."""
        body, self.lines = self.lines, self.prologue
        yield
        self.lines = body

    def allocate(self, kind: Any, count: int = 1) -> Term:
        """Return the address of `count` elements on the stack."""
        with self.write_prologue():
            return self.emit(Pointer[kind], f"alloca [{count} x {format_type(kind)}]")

    def wrap(self, value: Any) -> Term:
        """Return the Python constant `value` as a `Term`."""
        if isinstance(value, Term):
            return value
        if isinstance(value, bool):
            return Term(self, bool, str(value).lower())
        if isinstance(value, int):
            return Term(self, int, str(int(value)))
        return Term(self, float, f"0x{struct.pack('>d', value).hex()}")

    def convert(self, value: Any, kind: Any) -> Term:
        """Convert `value` to the type `kind` with C's semantics.

        A float outside the range of `int` gives an arbitrary integer.
        """
        if not isinstance(value, Term) and kind in (bool, int, float):
            return self.wrap(kind(value))
        term = self.wrap(value)
        source, target = format_type(term.type), format_type(kind)
        if source == target:
            return Term(self, kind, term.text)
        if kind in _VECTOR_TYPES.values() and term.type in _VECTOR_TYPES:
            lane = self.convert(value, next(k for k, v in _VECTOR_TYPES.items() if v is kind))
            first = self.emit(kind, f"insertelement {target} poison, {lane}, i64 0")
            zeros = f"<{LANE_COUNT} x i32> zeroinitializer"
            return self.emit(kind, f"shufflevector {first}, {target} poison, {zeros}")
        if kind is bool:
            return (self.convert(term, int) if source == "ptr" else term) != 0
        if term.type in (bool, Mask) and kind in (float, Vector):
            return self.select(term, 1.0, 0.0)
        if (term.type, kind) == (float, int):
            return self.emit(int, f"freeze {self.emit(int, f'fptosi {term} to i64')}")
        opcode = {"ptr": "ptrtoint", "i1": "zext"}.get(source)
        opcode = opcode or ("inttoptr" if target == "ptr" else "sitofp")
        return self.emit(kind, f"{opcode} {term} to {target}")

    def cast(self, kind: Any, term: Term) -> Term:
        """Reinterpret the bits of `term` as the type `kind`."""
        if "ptr" in (format_type(kind), format_type(term.type)):
            return self.convert(term, kind)
        return self.emit(kind, f"bitcast {term} to {format_type(kind)}")

    def promote(self, *values: Any) -> list[Term]:
        """Convert `values` to their common type."""
        kinds = [self.wrap(x).type for x in values]
        pointers = [kind for kind in kinds if kind not in _PROMOTION_ORDER]
        common = pointers[0] if pointers else max(kinds, key=_PROMOTION_ORDER.index)
        return [self.convert(x, common) for x in values]

    def select(self, condition: Term, if_true: Any, if_false: Any) -> Term:
        a, b = self.promote(if_true, if_false)
        if condition.type is Mask:
            a, b = (self.convert(x, _VECTOR_TYPES.get(x.type, x.type)) for x in (a, b))
        return self.emit(a.type, f"select {condition}, {a}, {b}")

    def load(self, address: Term, kind: Any, alias_class: str) -> Term:
        tag = self.module.get_alias_tag(alias_class)
        return self.emit(kind, f"load {format_type(kind)}, {address}, align 8, {tag}")

    def store(self, address: Term, value: Any, alias_class: str) -> None:
        tag = self.module.get_alias_tag(alias_class)
        self.lines.append(f"store {self.wrap(value)}, {address}, align 8, {tag}")

    def load_vector(self, address: Term) -> Term:
        return self.load(address, Vector, "element")

    def store_vector(self, address: Term, vector: Any) -> None:
        self.store(address, self.convert(vector, Vector), "element")

    def get_lane(self, vector: Term, index: Any) -> Term:
        return self.emit(float, f"extractelement {vector}, {self.wrap(index)}")

    def call_symbol(
        self, symbol: str, result_type: Any, arguments: Sequence[Term], attributes: str = ""
    ) -> Term:
        head = f"{format_type(result_type)} @{symbol}"
        if symbol not in self.module.declarations:
            types = ", ".join(format_type(x.type) for x in arguments)
            self.module.declarations[symbol] = f"declare {head}({types}) nounwind {attributes}"
        return self.emit(result_type, f"call {head}({', '.join(map(str, arguments))})")

    def call(self, function: Callable[..., Any], *arguments: Any) -> Term:
        """Emit a call of the `native` or `external` `function` with `arguments`."""
        *parameter_types, result_type = function.__annotations__.values()
        terms = list(map(self.convert, arguments, parameter_types, strict=True))
        # LLVM must not replace a call of the C library by a formula that rounds differently.
        is_mathematical = hasattr(function, "is_external") and result_type is float
        attributes = "nobuiltin willreturn memory(none)" if is_mathematical else ""
        return self.call_symbol(vars(function)["symbol"], result_type, terms, attributes)

    def apply_intrinsic(self, name: str, *operands: Any) -> Term:
        terms = self.promote(*operands)
        suffix = f"v{LANE_COUNT}f64" if terms[0].type is Vector else "f64"
        return self.call_symbol(f"llvm.{name}.{suffix}", terms[0].type, terms)

    def start_block(self, label: str) -> None:
        """Begin the block `label`; the current block falls through to it."""
        self.lines.append(f"br label %{label}\n{label}:")

    def _terminate(self, instruction: str) -> None:
        self.lines.append(f"{instruction}\n{self.create_label()}:")

    def jump(self, label: str) -> None:
        self._terminate(f"br label %{label}")

    def return_value(self, value: Any = None) -> None:
        result = "void" if value is None else self.convert(value, self.result_type)
        self._terminate(f"ret {result}")

    def jump_unless(self, condition: Term, label: str, is_rare: bool = False) -> None:
        following, weights = self.create_label(), ", !prof !1" if is_rare else ""
        self.lines.append(f"br {condition}, label %{following}, label %{label}{weights}")
        self.lines.append(f"{following}:")

    @contextmanager
    def write_if(self, condition: Term) -> Iterator[None]:
        end = self.create_label()
        self.jump_unless(condition, end)
        yield
        self.start_block(end)

    @contextmanager
    def write_loop(self, start: Any, stop: Any, step: int = 1) -> Iterator[tuple[Term, str, str]]:
        """Emit a loop over ``range(start, stop, step)``.

        Yield the loop index, the continue label and the break label.
        """
        counter = self.allocate(int)
        head, following, end = (self.create_label() for _ in range(3))
        counter[0] = start
        self.start_block(head)
        index = counter[0]
        self.jump_unless(index < stop, end)
        yield index, following, end
        self.start_block(following)
        counter[0] = index + step
        self.jump(head)
        self.start_block(end)
