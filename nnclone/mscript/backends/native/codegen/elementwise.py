"""Lowering rules for element-wise operations on scalars, on vectors and in fused loops."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from nnclone.jit.llvm.builder import Term

from ..support import arithmetic, exponentials, libc
from ..support.layout import DOUBLE, LOGICAL
from .base import Lowering, to_float
from .operands import Fused, Operand, Scalar


class Rule(NamedTuple):
    compute: Callable[..., Term]  # of the lowering and one float term for each operand
    operand_count: int = 1
    kind: int = DOUBLE
    is_vectorizable: bool = True


def _define(function: Callable[..., Any], operand_count: int = 1, kind: int = DOUBLE) -> Rule:
    return Rule(lambda _, *terms: function(*terms), operand_count, kind)


def _define_call(function: Any, is_complex: Callable[..., Term] | None = None) -> Rule:
    """Return a rule that calls the scalar `function`.

    The predicate `is_complex` detects inputs with a complex result, which Python then computes.
    """

    def compute(lowering: Lowering, *terms: Term) -> Term:
        if is_complex:
            lowering.require(~is_complex(*terms))
        return lowering.builder.call(function, *terms)

    return Rule(compute, len(function.__annotations__) - 1, is_vectorizable=False)


def _compute_sqrt(lowering: Lowering, x: Term) -> Term:
    lowering.require(~(x < 0))
    return x.apply("sqrt")


def _compute_power(lowering: Lowering, base: Term, exponent: Term) -> Term:
    lowering.require(~((base < 0) & (exponent.apply("floor") < exponent)))
    return (exponent == 2).select(base * base, lowering.builder.call(libc.pow, base, exponent))


def _define_step(low: float) -> Rule:
    def compute(lowering: Lowering, n: Term) -> Term:
        lowering.require(n == n)
        return (n >= 0).select(1.0, low)

    return Rule(compute, is_vectorizable=False)


def _compute_round(x: Term) -> Term:
    truncated = x.apply("trunc")
    return (abs(x - truncated) >= 0.5).select(
        truncated + x.builder.wrap(1.0).apply("copysign", x), truncated
    )


def _compute_exp(lowering: Lowering, x: Term) -> Term:
    if x.type is float:
        return lowering.builder.call(libc.exp, x)
    return lowering.builder.call(exponentials.compute_exp, x, lowering.element_count)


def _compute_tanh(lowering: Lowering, x: Term) -> Term:
    if x.type is float:
        return lowering.builder.call(libc.tanh, x)
    return lowering.builder.call(exponentials.compute_tanh, x, lowering.element_count)


INFINITY = float("inf")
RULES = {
    "plus": _define(operator.add, 2),
    "minus": _define(operator.sub, 2),
    "times": _define(operator.mul, 2),
    "rdivide": _define(operator.truediv, 2),
    "ldivide": _define(lambda a, b: b / a, 2),
    "power": Rule(_compute_power, 2, is_vectorizable=False),
    "uminus": _define(operator.neg),
    **{x: _define(getattr(operator, x), 2, LOGICAL) for x in ("eq", "ne", "lt", "le", "gt", "ge")},
    **dict.fromkeys(("uplus", "double", "real", "conj", "purelin"), _define(lambda x: x)),
    "abs": _define(abs),
    "sign": _define(lambda x: (x > 0).select(1.0, (x < 0).select(-1.0, x + 0.0))),
    "floor": _define(lambda x: x.apply("floor")),
    "ceil": _define(lambda x: x.apply("ceil")),
    "fix": _define(lambda x: x.apply("trunc")),
    "round": _define(_compute_round),
    "isnan": _define(lambda x: x != x, kind=LOGICAL),
    "isinf": _define(lambda x: abs(x) == INFINITY, kind=LOGICAL),
    "isfinite": _define(lambda x: abs(x) < INFINITY, kind=LOGICAL),
    "xor": _define(lambda a, b: (a != 0) ^ (b != 0), 2, LOGICAL),
    "max": _define(lambda a, b: ((a >= b) | (b != b)).select(a, b), 2),
    "min": _define(lambda a, b: ((a <= b) | (b != b)).select(a, b), 2),
    "sqrt": Rule(_compute_sqrt, is_vectorizable=False),
    "exp": Rule(_compute_exp),
    "tanh": Rule(_compute_tanh),
    "logsig": Rule(lambda lowering, n: 1 / (1 + _compute_exp(lowering, -n))),
    "tansig": Rule(lambda lowering, n: 2 / (1 + _compute_exp(lowering, -2 * n)) - 1),
    "hardlim": _define_step(0.0),
    "hardlims": _define_step(-1.0),
    "mod": _define_call(arithmetic.compute_modulus),
    "rem": _define_call(arithmetic.compute_remainder),
    **{
        name: _define_call(getattr(libc, name))
        for name in ("expm1", "sin", "cos", "tan", "atan", "atan2", "sinh", "cosh")
    },
    "log": _define_call(libc.log, lambda x: x < 0),
    "log10": _define_call(libc.log10, lambda x: x < 0),
    "log1p": _define_call(libc.log1p, lambda x: x < -1),
    "asin": _define_call(libc.asin, lambda x: abs(x) > 1),
    "acos": _define_call(libc.acos, lambda x: abs(x) > 1),
}
LOGICAL_RULES: dict[str, tuple[Callable[..., Term], int]] = {
    "and": (operator.and_, 2),
    "or": (operator.or_, 2),
    "not": (operator.invert, 1),
    "logical": (lambda x: x, 1),
}
_SQUARE = _define(lambda x: x * x)
_INTEGER_OPERATORS = {"plus": operator.add, "minus": operator.sub}


def apply_logical_rule(lowering: Lowering, name: str, operands: list[Operand]) -> Operand:
    parts: list[Operand] = []
    is_vectorizable = True
    for operand in map(lowering.narrow, operands):
        is_logical = operand.hint.kind == LOGICAL
        if isinstance(operand, Scalar):
            operand = Scalar(lowering.to_truth(operand.term))
        elif is_logical and lowering.is_speculative and not isinstance(operand, Fused):
            operand = lowering.fuse(operand, is_logical=True)
        elif not (is_logical and isinstance(operand, Fused)):
            is_vectorizable = False
        parts.append(operand)

    def compute(*terms: Term) -> Term:
        return LOGICAL_RULES[name][0](*map(lowering.to_truth, terms))

    return lowering.apply_elementwise(compute, parts, LOGICAL, is_vectorizable)


def apply_rule(lowering: Lowering, name: str, operands: list[Operand]) -> Operand:
    rule, last = RULES[name], operands[-1]
    if name == "power" and isinstance(last, Scalar) and last.constant == 2:
        rule, operands = _SQUARE, operands[:1]

    def compute(*terms: Term) -> Term:
        return rule.compute(lowering, *map(to_float, terms))

    result = lowering.apply_elementwise(compute, operands, rule.kind, rule.is_vectorizable)
    integers = [x.integer for x in operands if isinstance(x, Scalar) and x.integer is not None]
    if name in _INTEGER_OPERATORS and len(integers) == 2 and isinstance(result, Scalar):
        result.integer = _INTEGER_OPERATORS[name](*integers)
    return result
