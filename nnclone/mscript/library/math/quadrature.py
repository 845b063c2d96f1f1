"""Numerical integration."""

from contextlib import suppress

from scipy import integrate

from nnclone.mscript.semantics.options import parse_named_options
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.session import resolve_function
from nnclone.mscript.semantics.values import (
    AnyArray,
    Handle,
    Value,
    as_array,
    describe_value,
    drop_zero_imaginary,
    is_true,
    to_doubles,
    to_scalar,
)


class _ComplexIntegrandError(Exception):
    """Raised for a complex integrand, which QUADPACK does not support."""


def _require_real(value: complex) -> complex:
    if isinstance(value, complex):
        raise _ComplexIntegrandError
    return value


@builtin
def integral(function: Value, low: Value, high: Value, *pairs: Value) -> Value:
    options = parse_named_options(
        "integral", pairs, {"AbsTol": 1e-10, "RelTol": 1e-6, "ArrayValued": False}
    )
    integrand, is_array_valued = resolve_function(function), is_true(options["ArrayValued"])

    def evaluate_integrand(x: float) -> AnyArray:
        y = to_doubles(integrand(float(x)), "The integrand")
        if y.size != 1 and not is_array_valued:
            raise ValueError(
                f"The integrand returned a {describe_value(y)} for one point; "
                "expected a scalar. Add 'ArrayValued', true."
            )
        return y

    limits = to_scalar(low, "The lower limit"), to_scalar(high, "The upper limit")
    settings = {"epsabs": to_scalar(options["AbsTol"]), "epsrel": to_scalar(options["RelTol"])}
    if not is_array_valued:
        with suppress(_ComplexIntegrandError):
            return integrate.quad(
                lambda x: _require_real(evaluate_integrand(x).item()),
                *limits,
                limit=650,
                **settings,
            )[0]
    return drop_zero_imaginary(
        as_array(integrate.quad_vec(evaluate_integrand, *limits, **settings)[0])
    )


quadgk = builtin(integral)
quad = builtin(lambda f, low, high, tolerance=1e-6: integral(f, low, high, "AbsTol", tolerance))
quadl = builtin(quad)


@builtin
def integral2(
    function: Value, left: Value, right: Value, low: Value, high: Value, *pairs: Value
) -> Value:
    integrand = resolve_function(function)

    def integrate_over_y(x: float, nargout: int) -> Value:
        y_limits = (end(x) if isinstance(end, Handle) else end for end in (low, high))
        return integral(Handle(lambda y, nargout: integrand(x, y), "integrand"), *y_limits, *pairs)

    return integral(Handle(integrate_over_y, "integrand"), left, right, *pairs)


quad2d = builtin(integral2)
dblquad = builtin(integral2)
