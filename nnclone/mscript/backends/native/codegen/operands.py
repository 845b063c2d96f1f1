"""The compile-time forms of the value of an expression."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from nnclone.jit.llvm.builder import Term

from ..hints import BOOLEAN, NUMBER, Hint


class Unsupported(Exception):
    """Raised for a statement that cannot be compiled. The profile shows the message."""


@dataclass(eq=False)
class Scalar:
    """A double or logical scalar in a register."""

    term: Term
    integer: Term | None = None  # the same number, if it is certainly an integer
    constant: float | None = None

    @property
    def hint(self) -> Hint:
        return BOOLEAN if self.term.type is bool else NUMBER


@dataclass(eq=False)
class Boxed:
    """A pointer to a `Value` of any kind."""

    term: Term
    hint: Hint
    is_temporary: bool = False  # no variable holds it, and no other operand refers to it
    text: str | None = None  # if it is a literal; "" also for []
    shape_hint: Hint | None = None  # for ``size(x)``, the shape of x


@dataclass(eq=False)
class Fused:
    """An element-wise expression whose loop has not been written yet."""

    leaves: list[Boxed]
    compute: Callable[[Mapping[Boxed, Term]], Term]  # from one element, or vector, of each leaf
    hint: Hint
    is_vectorizable: bool  # it needs neither a guard nor a scalar function


@dataclass(eq=False)
class Transposed:
    """A transposition, which a matrix product can apply without a copy."""

    operand: Boxed

    @property
    def hint(self) -> Hint:
        hint = self.operand.hint
        return hint.reshape(hint.columns, hint.rows)


type Operand = Scalar | Boxed | Fused | Transposed
