"""Line searches, which select the step length a along a descent direction d.

Each evaluates f(a), the performance at w + a d, and its derivative f'(a) = g'd. Each takes the
point `start` at a = 0 and its gradient `g`, and returns the selected point and its gradient.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from nnclone.core.arrays import Array
from nnclone.core.releases import get_current_release
from nnclone.engine.linalg.vectors import dot, norm
from nnclone.engine.run_protocol import RunProtocol
from nnclone.jit.decorators import (
    allocating_inline_kernel,
    allocating_internal_kernel,
    inline_kernel,
)
from nnclone.network.model.parameters import LINE_SEARCH_FIELDS, LINE_SEARCHES

from ..setup import TrainingSetup

BACKTRACKING, BRENT, CHARALAMBOUS, GOLDEN_SECTION, HYBRID = range(len(LINE_SEARCHES))
MAX_ITERATIONS = 100  # in any one loop of a search
GOLDEN_FRACTION = (3 - math.sqrt(5)) / 2

SearchParameters = NamedTuple(  # type: ignore[misc]
    "SearchParameters", [(name, float) for name in (*LINE_SEARCH_FIELDS, "estimates_every_step")]
)


class Point(NamedTuple):
    a: float
    f: float
    derivative: float


def prepare_search(setup: TrainingSetup) -> None:
    fields = setup.net.trainParam
    method, *numbers = (fields[name] for name in LINE_SEARCH_FIELDS)
    estimates_every_step = get_current_release().estimates_every_step
    setup.arguments["search"] = SearchParameters._make(
        [float(LINE_SEARCHES.index(method)), *numbers, float(estimates_every_step)]
    )


@allocating_internal_kernel
def _evaluate_point(run: RunProtocol, w: Array, d: Array, a: float) -> tuple[Point, Array]:
    """Return the point at step length `a` from `w` along `d`, and its gradient."""
    f, g = run.gradient(w + a * d)
    return Point(a, f, dot(g, d)), g


@inline_kernel
def _satisfies_armijo(start: Point, point: Point, search: Any) -> bool:
    return point.f <= start.f + search.alpha * point.a * start.derivative


@inline_kernel
def _satisfies_curvature(start: Point, point: Point, search: Any) -> bool:
    return point.derivative >= search.beta * start.derivative


@inline_kernel
def _clamp_step(a: float, low: float, high: float) -> float:
    """Return `a` clamped between `low` and `high`, or their midpoint if `a` is NaN."""
    return (low + high) / 2 if math.isnan(a) else min(max(a, min(low, high)), max(low, high))


@inline_kernel
def _minimize_parabola(first: Point, second: Point) -> float:
    """Return the minimizer of the parabola fitted to f and f' at `first`, and f at `second`."""
    interval = second.a - first.a
    return first.a - first.derivative * interval * interval / (
        2 * (second.f - first.f - first.derivative * interval)
    )


@inline_kernel
def _minimize_cubic(first: Point, second: Point) -> float:
    """Return the minimizer of the cubic fitted to f and f' at `first` and `second`."""
    interval = second.a - first.a
    z = first.derivative + second.derivative - 3 * (second.f - first.f) / interval
    root = math.copysign(np.sqrt(z * z - first.derivative * second.derivative), interval)
    return second.a - interval * (second.derivative + root - z) / (
        second.derivative - first.derivative + 2 * root
    )


@inline_kernel
def _minimize_cubic_by_values(start: Point, first: Point, second: Point) -> float:
    """Return the minimizer of the cubic fitted to f and f' at `start`, and f at two points.

    The two points are `first` and `second`.
    """
    u = (first.f - start.f - start.derivative * first.a) / (first.a * first.a)
    v = (second.f - start.f - start.derivative * second.a) / (second.a * second.a)
    c3 = (u - v) / (first.a - second.a)
    c2 = u - c3 * first.a
    return -start.derivative / (c2 + np.sqrt(c2 * c2 - 3 * c3 * start.derivative))


@allocating_inline_kernel
def _search_backtracking(
    run: RunProtocol, w: Array, d: Array, start: Point, g: Array, initial_step: float, search: Any
) -> tuple[Point, Array]:
    """Run srchbac: Dennis and Schnabel (1983), algorithm A6.3.1 with the curvature condition.

    The book's first step is 1. MATLAB's can be longer, but its results show that two rules keep
    the constant: the first parabola, and the test for whether to refine a shortened step.
    """
    length = norm(d)
    min_a, max_a = search.min_step / length, search.max_step / length
    low = high = start  # steps that are too short and too long; `start` until one is known
    a = min(initial_step, max_a)
    for _ in range(MAX_ITERATIONS):
        (point, point_g), previous_high = _evaluate_point(run, w, d, a), high
        is_shortened = high.a > 0 and low.a == 0
        is_exempt = a >= max_a or (is_shortened and a >= 1)  # from the curvature condition
        if not _satisfies_armijo(start, point, search):
            high = point
        elif is_exempt or _satisfies_curvature(start, point, search):
            return point, point_g
        else:
            low, g = point, point_g
        interval = high.a - low.a
        if not high.a:  # expand
            a = min(2 * a, max_a)
        elif interval < min_a:
            break
        elif low.a:  # refine
            a = _minimize_parabola(low, high)
            a = _clamp_step(a, low.a + 0.2 * interval, high.a - 0.1 * interval)
        else:  # backtrack
            if previous_high.a:
                a = _minimize_cubic_by_values(start, high, previous_high)
            else:
                a = _minimize_parabola(start, Point(min(a, 1.0), high.f, high.derivative))
            a = _clamp_step(a, search.low_lim * high.a, search.up_lim * high.a)
    return low, g


@allocating_inline_kernel
def _search_by_derivatives(
    run: RunProtocol, w: Array, d: Array, start: Point, g: Array, initial_step: float, search: Any
) -> tuple[Point, Array]:
    """Run srchcha or srchhyb: bracket the minimum, then narrow the bracket by cubic interpolation.

    Charalambous (1992) tries 1, 3, 10, 30, ... times `initial_step`, and stops at the first step
    with sufficient decrease and ``|f'(a)| <= beta |f'(0)|``. The hybrid of Scales (1985) doubles
    the step, continues to its tolerance, and bisects whenever a cubic fails to halve the interval.
    """
    max_a = search.bmax / norm(d)
    is_hybrid = search.searchFcn == HYBRID
    max_derivative = -start.derivative * (1e-3 if is_hybrid else search.beta)
    best, other_end, a, width = start, start, min(initial_step, max_a), math.inf
    is_bracketed = False
    for trial_index in range(MAX_ITERATIONS):
        point, point_g = _evaluate_point(run, w, d, a)
        has_decreased = _satisfies_armijo(start, point, search)
        if has_decreased and abs(point.derivative) <= max_derivative:
            return point, point_g
        if not (has_decreased and point.f < best.f):
            other_end, is_bracketed = point, True
        else:
            if point.derivative * (point.a - best.a) > 0:
                other_end, is_bracketed = best, True
            best, g = point, point_g
        if not is_bracketed:
            if a >= max_a:
                break
            growth = 2.0 if is_hybrid else (3.0, 10 / 3)[trial_index % 2]
            a = min(growth * a, max_a)
            continue
        interval = other_end.a - best.a
        if abs(interval) < best.a / search.scale_tol or abs(interval) < 1e-12 * initial_step:
            break
        margin = 0.5 if is_hybrid and abs(interval) > width / 2 else search.gama
        a = _minimize_cubic(best, other_end)
        a = _clamp_step(a, best.a + margin * interval, other_end.a - margin * interval)
        width = abs(interval)
    return best, g


@allocating_inline_kernel
def _search_by_values(
    run: RunProtocol, w: Array, d: Array, start: Point, g: Array, initial_step: float, search: Any
) -> tuple[Point, Array]:
    """Run srchgol or srchbre: bracket the minimum by doubling, then apply golden sections.

    Brent (1973) uses the parabola through the three points while it narrows the bracket quickly.
    """
    max_a = search.bmax / norm(d)
    low, f_low, best, f_best = 0.0, start.f, 0.0, start.f
    high, f_high, a, width = math.inf, math.inf, min(initial_step, max_a), math.inf
    for _ in range(MAX_ITERATIONS):
        f = run.performance(w + a * d)
        if f < f_best:
            a, f, best, f_best = best, f_best, a, f
        if a < best:
            low, f_low = a, f
        else:
            high, f_high = a, f
        if high == math.inf:
            if best >= max_a:
                break
            a = min(2 * best, max_a)
            continue
        left, right, tolerance = best - low, high - best, best / search.scale_tol
        if high - low < 2 * tolerance or high < 1e-12 * initial_step:
            break
        a = best + GOLDEN_FRACTION * right if right > left else best - GOLDEN_FRACTION * left
        if search.searchFcn == BRENT and best and high - low < 0.8 * width:
            p, q = left * (f_high - f_best), right * (f_low - f_best)
            offset = (q * right - p * left) / (2 * (p + q)) if p + q > 0 else 0.0
            if abs(offset) > tolerance / 2:
                a = best + offset
            else:
                a = best + math.copysign(tolerance / 2, right - left)
        width = high - low
    return _evaluate_point(run, w, d, best) if best else (start, g)


@allocating_internal_kernel
def search_line(
    run: RunProtocol,
    w: Array,
    d: Array,
    perf: float,
    g: Array,
    last_step: float,
    last_decrease: float,
    search: Any,
) -> Any:
    """Search from `w` along `d`; return the step length, and its performance and gradient.

    The step length is 0 if no step lowers the performance. `last_step` and `last_decrease` come
    from the previous search; for the first search they are 0 and `perf`.
    """
    point = Point(0.0, perf, dot(g, d))
    estimate = 0.0
    if search.estimates_every_step or not last_step:
        # The minimizer of the parabola that repeats `last_decrease` (Fletcher, 1987).
        estimate = -2 * last_decrease / point.derivative
    initial_step = max(search.delta, last_step, estimate)
    if search.searchFcn == BACKTRACKING:
        point, g = _search_backtracking(run, w, d, point, g, max(1.0, estimate), search)
    elif search.searchFcn in (CHARALAMBOUS, HYBRID):
        point, g = _search_by_derivatives(run, w, d, point, g, initial_step, search)
    else:
        point, g = _search_by_values(run, w, d, point, g, initial_step, search)
    return point.a, point.f, g
