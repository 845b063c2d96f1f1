"""Polynomials and polygons."""

from functools import reduce

import numpy as np

from nnclone.mscript.semantics.operators import mldivide
from nnclone.mscript.semantics.options import (
    flatten_array,
    is_provided,
    is_vector,
    orient_like,
    resolve_axis,
    to_column,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    AnyArray,
    Value,
    as_array,
    describe_value,
    drop_zero_imaginary,
    normalize_value,
    to_doubles,
    to_integer,
)


def _to_coefficients(p: Value) -> AnyArray:
    return flatten_array(to_doubles(p, "The polynomial"))


def trim_leading_zeros(p: AnyArray) -> AnyArray:
    return np.trim_zeros(p, "f") if p.any() else np.zeros(1)


@builtin
def polyfit(x: Value, y: Value, degree: Value, *, nargout: int = 1) -> Value:
    points, values = flatten_array(to_doubles(x)), to_column(to_doubles(y))
    if len(points) != len(values):
        raise ValueError(
            f"polyfit got a {describe_value(x)} and a {describe_value(y)}; lengths must match."
        )
    scaling = np.array([[points.mean()], [points.std(ddof=1)]]) if nargout > 2 else None
    if scaling is not None:
        points = (points - scaling[0]) / scaling[1]
    powers = np.vander(points, to_integer(degree, "The degree") + 1)
    q, r = np.linalg.qr(powers)
    p = as_array(mldivide(r, q.conj().T @ values))
    fit = {"R": normalize_value(r), "df": float(max(len(points) - len(p), 0))}
    return p.T, fit | {"normr": float(np.linalg.norm(values - powers @ p))}, scaling


@builtin
def polyval(
    p: Value, x: Value, fit: Value = None, scaling: Value = None, *, nargout: int = 1
) -> Value:
    points = to_doubles(x)
    if is_provided(scaling):
        points = (points - scaling.flat[0]) / scaling.flat[1]
    y = drop_zero_imaginary(np.polyval(_to_coefficients(p), points))
    if nargout < 2 or not is_provided(fit):
        return y
    leverage = np.linalg.solve(as_array(fit["R"]).T, np.vander(flatten_array(points), np.size(p)).T)
    standard_error = np.sqrt((1 + (leverage**2).sum(axis=0)) / fit["df"]) * fit["normr"]
    return y, standard_error.reshape(y.shape, order="F")


@builtin
def polyvalm(p: Value, x: Value) -> Value:
    a = to_doubles(x)
    return reduce(lambda y, c: y @ a + c * np.eye(len(a)), _to_coefficients(p), np.zeros(a.shape))


@builtin
def roots(p: Value) -> Value:
    return to_column(drop_zero_imaginary(np.roots(_to_coefficients(p))))


@builtin
def poly(x: Value) -> Value:
    a = to_doubles(x)
    return np.poly(flatten_array(a) if is_vector(a) or not a.size else a)


@builtin
def polyder(p: Value, q: Value = 1.0, *, nargout: int = 1) -> Value:
    a, b = _to_coefficients(p), _to_coefficients(q)
    if nargout < 2:
        return trim_leading_zeros(np.polyder(np.convolve(a, b)))
    numerator = np.polysub(np.polymul(polyder(p), b), np.polymul(a, polyder(q)))
    return trim_leading_zeros(numerator), trim_leading_zeros(np.convolve(b, b))


@builtin
def polyint(p: Value, constant: Value = 0.0) -> Value:
    return np.polyint(_to_coefficients(p), k=_to_coefficients(constant))


@builtin
def deconv(b: Value, a: Value) -> Value:
    from scipy.signal import deconvolve

    quotient, remainder = deconvolve(_to_coefficients(b), _to_coefficients(a))
    return orient_like(np.array(quotient if len(quotient) else [0.0]), as_array(b)), orient_like(
        remainder, as_array(b)
    )


@builtin
def polyarea(x: Value, y: Value) -> Value:
    (x, axis), y = resolve_axis(to_doubles(x)), to_doubles(y)
    return np.abs((x * (np.roll(y, -1, axis) - np.roll(y, 1, axis))).sum(axis, keepdims=True)) / 2


@builtin
def inpolygon(x: Value, y: Value, vertices_x: Value, vertices_y: Value) -> Value:
    points = (to_doubles(x) + 1j * to_doubles(y))[..., None]
    a = flatten_array(to_doubles(vertices_x)) + 1j * flatten_array(to_doubles(vertices_y)) - points
    rotations = np.roll(a, -1, -1) * a.conj()
    is_on_edge = ((rotations.imag == 0) & (rotations.real <= 0)).any(axis=-1)
    return is_on_edge | (np.abs(np.angle(rotations).sum(axis=-1)) > np.pi), is_on_edge
