"""Special functions and number theory."""

import itertools
import math
from collections.abc import Callable

import numpy as np

from nnclone.mscript.semantics.options import flatten_array, to_float_array
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    AnyArray,
    Value,
    as_array,
    to_doubles,
    to_integer,
    to_scalar,
    validate_shape,
)

from .elementary import create_binary, create_class_preserving


def _wrap_special_function(name: str, is_x_last: bool = False) -> Callable[..., Value]:
    def apply_function(*arguments: Value) -> Value:
        from scipy import special

        ufunc = getattr(special, name)
        if len(arguments) != ufunc.nin:
            raise TypeError(f"Expected {ufunc.nin} argument(s), not {len(arguments)}.")
        x, *parameters = map(to_float_array, arguments)
        return ufunc(*parameters, x) if is_x_last else ufunc(x, *parameters)

    return apply_function


erf = builtin(_wrap_special_function("erf"), scalar=math.erf)
erfc = builtin(_wrap_special_function("erfc"), scalar=math.erfc)
erfinv = builtin(_wrap_special_function("erfinv"))
erfcinv = builtin(_wrap_special_function("erfcinv"))
gammaln = builtin(_wrap_special_function("gammaln"))
gammainc = builtin(_wrap_special_function("gammainc", is_x_last=True))
beta = builtin(_wrap_special_function("beta"))
betaln = builtin(_wrap_special_function("betaln"))
betainc = builtin(_wrap_special_function("betainc", is_x_last=True))
erfcx = builtin(_wrap_special_function("erfcx"))
expint = builtin(_wrap_special_function("exp1"))
ellipke = builtin(
    lambda m: (_wrap_special_function("ellipk")(m), _wrap_special_function("ellipe")(m))
)
psi = builtin(_wrap_special_function("psi"))
besselj = builtin(_wrap_special_function("jv"))
bessely = builtin(_wrap_special_function("yv"))
besseli = builtin(_wrap_special_function("iv"))
besselk = builtin(_wrap_special_function("kv"))
heaviside = builtin(lambda x: np.heaviside(to_float_array(x), 0.5))


@builtin(scalar=math.gamma)
def gamma(x: Value) -> Value:
    x = to_float_array(x)
    return np.where((x < 0) & (x % 1 == 0), np.inf, _wrap_special_function("gamma")(x))


def _require_integers(x: AnyArray, function: str, minimum: float = -math.inf) -> AnyArray:
    invalid_values = x[(x % 1 != 0) | (x < minimum)]
    if invalid_values.size:
        bound = f", {minimum} or more" if minimum > -math.inf else ""
        raise ValueError(f"{function} got {invalid_values[0]:g}; expected integers{bound}.")
    return x.astype(np.int64)


_FACTORIALS = np.array([*(float(math.factorial(n)) for n in range(171)), math.inf])
factorial = builtin(
    create_class_preserving(
        lambda x: _FACTORIALS[_require_integers(x, "factorial", 0).clip(0, 171)]
    )
)
gcd = builtin(
    create_binary(lambda a, b: np.gcd(_require_integers(a, "gcd"), _require_integers(b, "gcd")))
)
lcm = builtin(
    create_binary(lambda a, b: np.lcm(_require_integers(a, "lcm"), _require_integers(b, "lcm")))
)


@builtin
def nchoosek(items: Value, k: Value) -> Value:
    elements, subset_size = flatten_array(as_array(items)), to_integer(k, "k")
    if len(elements) == 1:
        if not 0 <= subset_size <= to_integer(items, "n"):
            raise ValueError(f"nchoosek cannot choose {subset_size} of {to_integer(items)}.")
        return float(math.comb(to_integer(items), subset_size))
    shape = validate_shape([math.comb(len(elements), subset_size), subset_size])
    indices = itertools.chain.from_iterable(
        itertools.combinations(range(len(elements)), subset_size)
    )
    return elements[np.fromiter(indices, np.intp).reshape(shape)]


combnk = builtin(nchoosek)


@builtin
def primes(limit: Value) -> Value:
    sieve = np.ones(validate_shape([max(int(to_scalar(limit)), 1) + 1]), bool)
    sieve[:2] = False
    for n in range(2, math.isqrt(len(sieve)) + 1):
        if sieve[n]:
            sieve[n * n :: n] = False
    return np.flatnonzero(sieve).astype(float)


@builtin
def isprime(x: Value) -> Value:
    numbers = _require_integers(to_doubles(x), "isprime", 0)
    divisors = primes(math.sqrt(numbers.max(initial=0))).astype(np.int64)
    return np.vectorize(lambda n: n > 1 and (n % divisors[divisors < n]).all(), [bool])(numbers)


@builtin
def factor(x: Value) -> Value:
    n, factors = _require_integers(as_array(to_scalar(x)), "factor", 0).item(), []
    for p in map(int, primes(math.sqrt(n))):
        while n % p == 0:
            factors.append(p)
            n //= p
    if n > 1 or not factors:
        factors.append(n)
    return np.array(factors, float)
