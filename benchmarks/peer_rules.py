"""The batch training rules over a `Model`, with default parameters. Each returns the weights."""

from functools import partial
from typing import Any

from peer_models import Backend, Model


def train_descent(
    B: Backend, m: Model, w: Any, epoch_count: int, lr: float, mc: float = 0.0
) -> Any:
    if not mc:
        return B.fori_loop(0, epoch_count, lambda _, w: w - lr * m.compute_gradient(w)[1], w)

    def run_epoch(_: int, state: Any) -> Any:
        dw = mc * state[1] - (1 - mc) * lr * m.compute_gradient(state[0])[1]
        return state[0] + dw, dw

    return B.fori_loop(0, epoch_count, run_epoch, (w, -lr * m.compute_gradient(w)[1]))[0]


def train_adaptive(B: Backend, m: Model, w: Any, epoch_count: int, lr: float, mc: float) -> Any:
    def run_epoch(_: int, state: Any) -> Any:
        w, perf, g, dw, lr = state
        dw = mc * dw - (1 - mc) * lr * g
        new_perf, new_g = m.compute_gradient(w + dw)
        accepted_state = w + dw, new_perf, new_g, dw, B.select(new_perf < perf, 1.05 * lr, lr)
        return B.select(
            new_perf / perf <= 1.04, accepted_state, (w, perf, g, -0.7 * lr * g, 0.7 * lr)
        )

    perf, g = m.compute_gradient(w)
    return B.fori_loop(0, epoch_count, run_epoch, (w, perf, g, -lr * g, lr))[0]


def train_resilient(B: Backend, m: Model, w: Any, epoch_count: int, lr: float) -> Any:
    xp = B.xp

    def run_epoch(_: int, state: Any) -> Any:
        w, previous_g, delta = state
        g = m.compute_gradient(w)[1]
        factor = xp.where(g * previous_g > 0, 1.2, xp.where(g * previous_g < 0, 0.5, 1.0))
        delta = xp.minimum(delta * factor, 50)
        return w - delta * xp.sign(g), g, delta

    return B.fori_loop(
        0, epoch_count, run_epoch, (w, m.compute_gradient(w)[1], xp.full(len(w), 0.07))
    )[0]


def train_scaled_conjugate(B: Backend, m: Model, w: Any, epoch_count: int, lr: float) -> Any:
    def run_epoch(k: Any, state: Any) -> Any:
        w, perf, g, d, lam, applied_lambda, curvature, was_accepted = state
        q = d @ d
        h = 5e-5 / B.xp.sqrt(q)
        curvature = (
            B.select(was_accepted, d @ (m.compute_gradient(w + h * d)[1] - g) / h, curvature)
            + (lam - applied_lambda) * q
        )
        lam, curvature = B.select(
            curvature <= 0, (2 * (lam - curvature / q), lam * q - curvature), (lam, curvature)
        )
        u = -(d @ g)
        trial = w + u / curvature * d
        new_perf, new_g = m.compute_gradient(trial)
        ratio = 2 * curvature * (perf - new_perf) / u**2
        beta = B.select(k % len(w) > 0, (new_g @ new_g - new_g @ g) / u, 0.0)
        accepted_state = trial, new_perf, new_g, beta * d - new_g, 0.0
        w, perf, g, d, applied_lambda = B.select(ratio >= 0, accepted_state, (w, perf, g, d, lam))
        lam = B.select(
            ratio >= 0.75, lam / 4, B.select(ratio < 0.25, lam + curvature * (1 - ratio) / q, lam)
        )
        return w, perf, g, d, lam, applied_lambda, curvature, ratio >= 0

    perf, g = m.compute_gradient(w)
    return B.fori_loop(0, epoch_count, run_epoch, (w, perf, g, -g, 5e-7, 0.0, 0.0, True))[0]


def _backtrack(B: Backend, m: Model, w: Any, d: Any, f0: Any, g0: Any, initial_step: Any) -> Any:
    """Search along `d` as srchbac does; return the step length, performance and gradient."""
    xp, s0, max_step = B.xp, g0 @ d, 100 / B.xp.sqrt(d @ d)

    def try_step(state: Any) -> Any:
        _, a, low, high, *_ = state
        f, g = m.compute_gradient(w + a * d)
        point, is_too_long = (a, f, g @ d), ~(f <= f0 + 0.001 * a * s0)
        is_unrefined = (high[0] > 0) & (low[0] == 0) & (a >= 1)
        is_done = ~is_too_long & ((point[2] >= 0.1 * s0) | (a >= max_step) | is_unrefined)
        is_first_backtrack, previous = high[0] == 0, high
        low, high = B.select(is_too_long, (low, point), (point, high))
        interval_width, unit = high[0] - low[0], xp.minimum(a, 1.0)
        quadratic_step = (
            -low[2] * interval_width**2 / (2 * (high[1] - low[1] - low[2] * interval_width))
        )
        u = (f - f0 - s0 * a) / a**2
        c3 = (u - (previous[1] - f0 - s0 * previous[0]) / previous[0] ** 2) / (a - previous[0])
        c2 = u - c3 * a
        cubic = -s0 / (c2 + xp.sqrt(c2 * c2 - 3 * c3 * s0))
        interpolated_step = B.select(
            is_first_backtrack, -s0 * unit**2 / (2 * (f - f0 - s0 * unit)), cubic
        )
        bracketed_step = low[0] + xp.minimum(
            xp.maximum(quadratic_step, 0.2 * interval_width), 0.9 * interval_width
        )
        reduced_step = B.select(
            low[0] > 0, bracketed_step, xp.minimum(xp.maximum(interpolated_step, 0.1 * a), 0.5 * a)
        )
        next_step = B.select(high[0] == 0, xp.minimum(2 * a, max_step), reduced_step)
        return is_done | (a < 1e-12), B.select(is_done, a, next_step), low, high, f, g

    start = (xp.float64(0), f0, s0)
    state = (xp.bool_(False), xp.minimum(initial_step, max_step), start, start, f0, g0)
    _, a, _, _, f, g = B.while_loop(lambda state: ~state[0], try_step, state)
    return a, f, g


def train_secant(B: Backend, m: Model, w: Any, epoch_count: int, lr: float, full: bool) -> Any:
    """Train by BFGS if `full`, or else by the one-step secant method."""
    xp = B.xp

    def run_epoch(_: int, state: Any) -> Any:
        w, perf, g, d, perf_decrease, H = state
        a, new_perf, new_g = _backtrack(
            B, m, w, d, perf, g, xp.maximum(1.0, -2 * perf_decrease / (g @ d))
        )
        s, y = a * d, new_g - g
        sy = s @ y
        if full:
            Hy = H @ y
            u = ((1 + y @ Hy / sy) / 2 * s - Hy) / sy
            H = H + xp.stack([s, u], 1) @ xp.stack([u, s])
            d = -(H @ new_g)
        else:
            b = s @ new_g / sy
            d = (y @ new_g / sy - (1 + y @ y / sy) * b) * s + b * y - new_g
        return w + s, new_perf, new_g, d, perf - new_perf, H

    perf, g = m.compute_gradient(w)
    return B.fori_loop(
        0, epoch_count, run_epoch, (w, perf, g, -g, perf, xp.eye(len(w) if full else 1))
    )[0]


def train_conjugate(B: Backend, m: Model, w: Any, epoch_count: int, lr: float, variant: str) -> Any:
    """Train by conjugate gradients, with srchbac as the line search."""
    xp = B.xp

    def run_epoch(_: int, state: Any) -> Any:
        w, perf, g, d, perf_decrease, step_count, has_third_term, d_t, y_t = state
        unit = d / xp.sqrt(d @ d)
        a, new_perf, h = _backtrack(
            B, m, w, unit, perf, g, xp.maximum(1.0, -2 * perf_decrease / (g @ unit))
        )
        y, q, step_count = h - g, h @ h, step_count + 1
        if variant == "b":
            two_term = h @ y / (d @ y) * d - h
            is_restart = (abs(g @ h) >= 0.2 * q) | (step_count >= len(w))
            third_term = B.select(has_third_term, h @ y_t / (d_t @ y_t), 0.0) * d_t
            d, step_count, d_t, y_t = B.select(
                is_restart, (two_term, 1, d, y), (two_term + third_term, step_count, d_t, y_t)
            )
            has_third_term |= is_restart
        else:
            d = (q if variant == "f" else h @ y) / (g @ g) * d - h
        d, step_count = B.select((step_count >= len(w)) | (h @ d >= 0), (-h, 0), (d, step_count))
        has_third_term &= step_count > 0
        return w + a * unit, new_perf, h, d, perf - new_perf, step_count, has_third_term, d_t, y_t

    perf, g = m.compute_gradient(w)
    return B.fori_loop(0, epoch_count, run_epoch, (w, perf, g, -g, perf, 0, xp.bool_(False), g, g))[
        0
    ]


def _find_damped_step(B: Backend, w: Any, mu: Any, step: Any, cost: Any, current_cost: Any) -> Any:
    """Increase `mu` until its step lowers `cost`; return the new weights and the next `mu`."""

    def try_step(mu: Any) -> Any:
        trial = w - step(mu)
        return mu, trial, cost(trial)

    def should_retry(state: Any) -> Any:
        return ~(state[2] < current_cost) & (state[0] < 1e10)

    mu, w, _ = B.while_loop(should_retry, lambda state: try_step(10 * state[0]), try_step(mu))
    return w, mu / 10


def _solve_shifted(B: Backend, H: Any, shift: Any, v: Any) -> Any:
    factor = B.linalg.cho_factor(H + shift * B.xp.eye(len(H)), check_finite=False)
    return B.linalg.cho_solve(factor, v, check_finite=False)


def train_marquardt(
    B: Backend, m: Model, w: Any, epoch_count: int, lr: float, dual: bool = False
) -> Any:
    def run_epoch(_: int, state: Any) -> Any:
        w, mu = state
        e, J = m.compute_jacobian(w)
        H, v = (J.T @ J, e) if dual else (J @ J.T, J @ e)

        def step(mu: Any) -> Any:
            solution = _solve_shifted(B, H, mu * len(e), v)
            return J @ solution if dual else solution

        return _find_damped_step(B, w, mu, step, m.compute_performance, e @ e / len(e))

    return B.fori_loop(0, epoch_count, run_epoch, (w, 0.001))[0]


def train_bayesian(B: Backend, m: Model, w: Any, epoch_count: int, lr: float) -> Any:
    n, N = len(w), m.t.size

    def run_epoch(_: int, state: Any) -> Any:
        w, mu, alpha, beta, H, v, E = state
        w, mu = _find_damped_step(
            B,
            w,
            mu,
            lambda mu: _solve_shifted(B, H, (mu + alpha) / beta, v + alpha / beta * w),
            lambda x: beta * N * m.compute_performance(x) + alpha * (x @ x),
            beta * E + alpha * (w @ w),
        )
        e, J = m.compute_jacobian(w)
        H = J @ J.T
        gamma = n - alpha / beta * B.xp.trace(_solve_shifted(B, H, alpha / beta, B.xp.eye(n)))
        return w, mu, gamma / (2 * (w @ w)), (N - gamma) / (2 * (e @ e)), H, J @ e, e @ e

    e, J = m.compute_jacobian(w)
    beta = (N - n) / (2 * (e @ e)) if n < N else 1 / N
    return B.fori_loop(
        0, epoch_count, run_epoch, (w, 0.005, n / (2 * (w @ w)), beta, J @ J.T, J @ e, e @ e)
    )[0]


RULES: dict[str, Any] = {
    "traingd": train_descent,
    "traingdm": partial(train_descent, mc=0.9),
    "traingda": partial(train_adaptive, mc=0.0),
    "traingdx": partial(train_adaptive, mc=0.9),
    "trainrp": train_resilient,
    "trainscg": train_scaled_conjugate,
    "traincgf": partial(train_conjugate, variant="f"),
    "traincgp": partial(train_conjugate, variant="p"),
    "traincgb": partial(train_conjugate, variant="b"),
    "trainbfg": partial(train_secant, full=True),
    "trainoss": partial(train_secant, full=False),
    "trainlm": train_marquardt,
    "trainbr": train_bayesian,
}
