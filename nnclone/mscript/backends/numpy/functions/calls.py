"""The representation of a builtin call, and the registry of rules that translate such calls."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from ....analysis import ir
from ....semantics.registry import reads_nargout
from ....signatures.traits import Effect
from ....typesystem.types import UNKNOWN, Type
from ..code import Code, DType, Form, create_stored, format_call
from ..context import PLACEHOLDER, Context, MultipleResults
from ..conversion import expand_list, restore_matrix, to_argument
from ..literals import EMPTY_MATRIX
from ..names import mark_matlab

NO_CODE = Code("")  # of a statement that has no effect in Python, or that wrote its own lines

type EmittedCode = Code | MultipleResults | list[Code]  # a list has an expression for each result
type Rule = Callable[[Call], EmittedCode | None]  # None leaves the call to `nnclone.matlab`

RULES: dict[str, Rule] = {}


@dataclass
class Call:
    cx: Context
    node: ir.Call
    result_types: list[Type]  # empty for a statement that uses no result

    @property
    def name(self) -> str:
        return self.node.callee.name

    @property
    def result_count(self) -> int:
        return len(self.result_types)

    @property
    def type(self) -> Type:
        return self.result_types[0] if self.result_types else UNKNOWN

    @cached_property
    def arguments(self) -> list[Code]:
        return list(map(self.cx.emit, self.node.arguments))

    @property
    def is_pure(self) -> bool:
        return not ir.get_effects(self.node) and all(x.is_pure for x in self.arguments)

    def prove(self, predicate: Callable[[Type], object], position: int = 0) -> bool:
        is_evident = predicate(self.arguments[position].type)
        return bool(is_evident) or self.cx.prove(predicate, self.node.arguments[position])

    def create(self, text: str, form: Form, dtype: DType = DType.FLOAT, **fields: object) -> Code:
        """Return the code of a new NumPy value that this call computes."""
        values = {"is_numpy": True, "is_pure": self.is_pure, "type": self.type} | fields
        return Code(text, form, dtype, **values)  # type: ignore[arg-type]


def register(names: str) -> Callable[[Rule], Rule]:
    """Return a decorator that registers a rule for the space-separated builtin `names`."""

    def add_rule(rule: Rule) -> Rule:
        RULES.update(dict.fromkeys(names.split(), rule))
        return rule

    return add_rule


def prints_without_result(node: ir.Expression) -> bool:
    """Return whether `node` calls a function, such as ``toc``, that prints if no result is used."""
    if not (isinstance(node, ir.Call) and isinstance(node.callee, ir.Builtin)):
        return False
    traits = node.callee.signature.traits
    is_external = Effect.EXTERNAL in traits.effects and not traits.is_toolbox
    return is_external and traits.default_result_count > 0 and reads_nargout(node.callee.name)


def emit_library_call(call: Call) -> EmittedCode:
    """Return `call` as a call of the `nnclone.matlab` function, which accepts any arguments."""
    default_count = ir.get_default_result_count(call.node.callee)
    count = call.result_count if call.result_count not in (0, default_count) else None
    count = 0 if not call.result_count and prints_without_result(call.node) else count
    arguments = (
        "[]" if x.text == EMPTY_MATRIX.text else to_argument(restore_matrix(expand_list(x)))
        for x in call.arguments
    )
    text = format_call(mark_matlab(call.name), *arguments, nargout=count)
    if call.result_count > 1:
        items = [create_stored(PLACEHOLDER, x, DType.FLOAT) for x in call.result_types]
        return MultipleResults(text, items)
    return create_stored(text, call.type, DType.FLOAT, is_pure=call.is_pure)
