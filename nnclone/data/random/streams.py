"""The current random stream: seeding, saving, restoring, and thread-local streams."""

import os
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from nnclone.core.arrays import Array, to_float_array
from nnclone.core.nargout import select_results
from nnclone.core.releases import get_current_release
from nnclone.core.struct import Struct
from nnclone.core.suggestions import resolve_function_name

from .generators import (
    UINT32_MAX,
    Congruential,
    Generator,
    ShiftCongruential,
    SubtractWithBorrow,
    Twister,
    restore_generator,
)

GENERATORS = ("twister", "v5uniform", "v5normal", "v4")
LEGACY_FORMS = ("state", "seed", "twister")
DEFAULT_TWISTER_SEED = 5489  # which rng(0) selects


class Stream:
    """The uniform and normal generators of a random stream.

    `rand` and `randn` share one generator until a legacy call seeds either function.
    """

    def __init__(self, seed: int, uniforms: Generator, normals: Generator | None = None) -> None:
        self.seed = seed
        self.uniforms = uniforms
        self.normals = normals or uniforms
        self.lock = threading.Lock()


class _ThreadState(threading.local):
    stream: Stream | None = None
    idle_twister: Twister | None = None  # reseeding one costs a twentieth of creating one
    return_draws: Callable[[], None] | None = None


_thread_state = _ThreadState()
_shared_streams: dict[str, Stream] = {}  # by startup generator, or "seeded" after seeding


def _reclaim_draws() -> None:
    if return_draws := _thread_state.return_draws:
        _thread_state.return_draws = None
        return_draws()


@contextmanager
def defer_return_of_draws(return_draws: Callable[[], None]) -> Iterator[None]:
    """Register `return_draws` to be called if code in the block uses the random stream.

    The callback returns unused prefetched values to the stream.
    """
    _reclaim_draws()
    _thread_state.return_draws = return_draws
    try:
        yield
    finally:
        _thread_state.return_draws = None


def get_stream() -> Stream:
    _reclaim_draws()
    if stream := _thread_state.stream or _shared_streams.get("seeded"):
        return stream
    name = get_current_release().startup_generator
    if name not in _shared_streams:
        is_legacy = name == "state"
        initial_stream = (
            Stream(0, SubtractWithBorrow(0), ShiftCongruential(0))
            if is_legacy
            else _create_seeded_stream(0, "twister")
        )
        _shared_streams.setdefault(name, initial_stream)
    return _shared_streams[name]


def _set_stream(stream: Stream) -> None:
    _reclaim_draws()
    if _thread_state.stream:
        _thread_state.stream = stream
    else:
        _shared_streams["seeded"] = stream


def _create_seeded_stream(seed: int, generator: str) -> Stream:
    if generator == "v5uniform":
        return Stream(seed, SubtractWithBorrow(seed))
    if generator == "v4":
        return Stream(seed, Congruential(seed))
    normals = ShiftCongruential(seed) if generator == "v5normal" else None
    return Stream(seed, Twister(seed or DEFAULT_TWISTER_SEED), normals)


def _validate_seed(seed: Any) -> int:
    value = to_float_array(seed, "The seed")
    if value.size != 1 or not 0 <= value.item() < UINT32_MAX + 1:
        raise ValueError(f"The seed is {seed!r:.60}; expected one number from 0 to 2^32 - 1.")
    return int(value.item())


def draw_uniform(count: int) -> Array:
    """Return the next `count` uniform values of the current stream."""
    stream = get_stream()
    with stream.lock:
        return stream.uniforms.uniform(count)


def draw_normal(count: int) -> Array:
    """Return the next `count` standard normal values of the current stream."""
    stream = get_stream()
    with stream.lock:
        return stream.normals.normal(count)


@contextmanager
def use_local_stream(seed: Any) -> Iterator[None]:
    """Use a thread-local stream, initialized as by ``rng(seed)``, within the block."""
    previous, twister = _thread_state.stream, None
    if type(seed) is int and 0 <= seed <= UINT32_MAX:
        twister, _thread_state.idle_twister = _thread_state.idle_twister or Twister(0), None
        twister.reseed(seed or DEFAULT_TWISTER_SEED)
    _thread_state.stream = Stream(seed, twister) if twister else _create_stream(seed, "twister")
    try:
        yield
    finally:
        _thread_state.stream, _thread_state.idle_twister = previous, twister


def _get_settings(stream: Stream) -> Struct:
    with stream.lock:
        state = stream.uniforms.state
        if stream.normals is stream.uniforms:
            return Struct(Type=stream.uniforms.name, Seed=stream.seed, State=state)
        combined_state = np.concatenate([[len(state)], state, stream.normals.state])
        return Struct(Type="Legacy", Seed=stream.seed, State=combined_state)


def _restore_stream(settings: Mapping[str, Any]) -> Stream:
    if not all(field in settings for field in ("Type", "Seed", "State")):
        raise ValueError("Random settings have Type, Seed and State. Pass what rng() returned.")
    seed, state = (
        _validate_seed(settings["Seed"]),
        to_float_array(settings["State"], "State").ravel(),
    )
    if settings["Type"] != "Legacy":
        return Stream(seed, restore_generator(state))
    return Stream(seed, *map(restore_generator, np.split(state[1:], [int(state[0])])))


def _create_stream(seed: Any, generator: str) -> Stream:
    if isinstance(seed, Mapping):
        return _restore_stream(seed)
    if not isinstance(seed, str):
        return _create_seeded_stream(_validate_seed(seed), generator)
    option = resolve_function_name(
        seed, dict.fromkeys(("default", "shuffle", *GENERATORS)), "rng option"
    )
    if option == "shuffle":
        return _create_seeded_stream(int.from_bytes(os.urandom(4)), generator)
    return _create_seeded_stream(0, "twister" if option == "default" else option)


def rng(seed: Any = None, generator: str | None = None, *, nargout: int | None = None) -> Any:
    """Seed, save or restore the stream of `rand`, `randn`, initial weights and data division.

    Parameters
    ----------
    seed : int, str or Struct, optional
        A number from 0 to 2^32 - 1; ``'default'``, which is 0; ``'shuffle'`` for an unpredictable
        seed; or settings to restore. If omitted, the stream is unchanged.
    generator : {'twister', 'v5uniform', 'v5normal', 'v4'}, optional
        The generator to seed. Default: ``'twister'``.
    nargout : int, optional
        With 1, a call that seeds returns the previous settings.

    Returns
    -------
    Struct or None
        The settings `Type`, `Seed` and `State`, if `seed` is omitted or `nargout` is 1.
    """
    is_shuffle = isinstance(seed, str) and seed.lower() == "shuffle"
    if generator and not is_shuffle and (seed is None or isinstance(seed, str | Mapping)):
        raise ValueError(f"rng takes the generator {generator!r} only after a number or 'shuffle'.")
    if seed is None:
        return select_results([_get_settings(get_stream())], nargout)
    previous = _get_settings(get_stream()) if nargout else None
    name = resolve_function_name(
        generator or "twister", dict.fromkeys(GENERATORS), "random generator"
    )
    _set_stream(_create_stream(seed, name))
    return select_results([previous], nargout)


def setdemorandstream(seed: Any = 0) -> None:
    """Seed the stream as the toolbox's examples do; equivalent to ``rng(seed)``.

    Parameters
    ----------
    seed : int, default 0
        A number from 0 to 2^32 - 1.
    """
    rng(seed)


def control_legacy_generator(role: str, form: str, seed: Any = None) -> Any:
    """Implement ``rand(form, seed)`` if `role` is 'uniforms', ``randn(form, seed)`` if 'normals'.

    The other function's generator is unchanged. If `seed` is None, return the generator's state.
    """
    form = resolve_function_name(form, dict.fromkeys(LEGACY_FORMS), "way to seed")
    stream = get_stream()
    if seed is None:
        with stream.lock:
            return getattr(stream, role).state
    value = to_float_array(seed, "The seed").ravel()
    generator: Generator
    if value.size > 1:
        generator = restore_generator(value)
    else:
        integer_seed = _validate_seed(np.abs(value) % (UINT32_MAX + 1))
        if form == "seed":
            generator = Congruential(integer_seed)
        elif form == "state" and role == "uniforms":
            generator = SubtractWithBorrow(integer_seed)
        elif form == "state":
            generator = ShiftCongruential(integer_seed)
        else:
            generator = Twister(integer_seed)
    with stream.lock:
        setattr(stream, role, generator)
    _set_stream(stream)
    return None
