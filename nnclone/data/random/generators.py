"""MATLAB's current and legacy random number generators.

Each has ``uniform(count)`` and ``normal(count)``, and exposes its `state` as a float vector.
"""

import ctypes
import math
from functools import cache
from typing import Any

import numpy as np

from nnclone.core.arrays import Array

UINT32_MAX = 2**32 - 1
TAIL_START = 3.6541528853610088  # the boundary between the ziggurat's base layer and the tail


def _compute_density(x: float) -> float:
    return math.exp(-0.5 * x * x)


@cache
def compute_layer_edges() -> Array:
    """Return 0 followed by the right edges of 256 equal-area layers under the normal density."""
    r = TAIL_START
    area = r * _compute_density(r) + math.sqrt(math.pi / 2) * math.erfc(r / math.sqrt(2))
    edges = [area / _compute_density(r), r]
    while len(edges) < 256:
        edges.append(math.sqrt(-2 * math.log(area / edges[-1] + _compute_density(edges[-1]))))
    return np.array([0.0, *reversed(edges)])


def _compute_ziggurat_point(a: Any, b: Any) -> tuple[Any, Any]:
    """Return the layer index and the abscissa that the 32-bit words `a` and `b` select."""
    layer = (b >> 24) + 1
    return layer, ((((a >> 3) << 24) + (b & 0xFFFFFF)) * 2.0**-52 - 1) * compute_layer_edges()[
        layer
    ]


@cache
def _get_placeholder_seed() -> Any:
    """Return an all-zero seed sequence, for a generator whose state will be overwritten.

    NumPy's default seed sequence hashes 624 words, which is slow.
    """

    class PlaceholderSeed(np.random.bit_generator.ISeedSequence):
        def generate_state(self, n_words: int, dtype: Any = np.uint32) -> Any:
            return [0] * n_words

    return PlaceholderSeed()


class Twister:
    """The Mersenne Twister, MATLAB's default since 2007, with Marsaglia and Tsang's ziggurat."""

    name = "twister"

    def __init__(self, seed: int) -> None:
        self._bit_generator = np.random.MT19937(_get_placeholder_seed())
        self._random_state = np.random.RandomState(self._bit_generator)
        self._random_state.seed(seed)
        self.uniform = self._random_state.random_sample
        self.reseed = self._random_state.seed

    def _view_state(self) -> Any:
        """Return a view of the state: the 624 words of the key, then the current index.

        NumPy's state accessors take 30 µs.
        """
        address = self._bit_generator.ctypes.state_address
        return np.frombuffer((ctypes.c_uint32 * 625).from_address(address), np.uint32)

    @property
    def state(self) -> Array:
        return self._view_state().astype(float)

    @state.setter
    def state(self, state: Array) -> None:
        words = self._view_state()
        words[:-1], words[-1] = state[:-1], min(int(state[-1]), 624)

    def draw_words(self, count: int) -> Any:
        """Return the next `count` 32-bit words, as unsigned 64-bit integers."""
        return self._bit_generator.random_raw(count)

    def normal(self, count: int) -> Array:
        values = np.empty(count)
        filled_count = 0
        while filled_count < count:
            # A value takes at least one pair of words, so a block never draws past what is needed.
            block = self._draw_normal_block(min(count - filled_count, 1 << 16))
            values[filled_count : filled_count + len(block)] = block
            filled_count += len(block)
        return values

    def _draw_normal_block(self, pair_count: int) -> Array:
        """Return the normal values that start within the next `pair_count` pairs of words."""
        edges = compute_layer_edges()
        words = self._bit_generator.random_raw(2 * pair_count).view(np.int64)
        a, b = words[::2], words[1::2]
        layer, z = _compute_ziggurat_point(a, b)
        is_accepted = np.abs(z) <= edges[layer - 1]
        next_index = 0

        def draw_uniform() -> float:
            """Return a uniform value from the next pair, and exclude that pair from the output."""
            nonlocal next_index
            k, next_index = next_index, next_index + 1
            if k >= pair_count:
                return self.uniform()
            is_accepted[k] = False
            return ((int(a[k]) >> 5) * 2**26 + (int(b[k]) >> 6)) * 2.0**-53

        for k in np.flatnonzero(~is_accepted).tolist():  # about one in seventy
            if k < next_index:
                continue
            next_index = k + 1
            if layer[k] < 256:
                low, high = _compute_density(edges[layer[k]]), _compute_density(edges[layer[k] - 1])
                is_accepted[k] = low + draw_uniform() * (high - low) < _compute_density(z[k])
                continue
            tail_offset = -math.log(draw_uniform()) / TAIL_START
            while -2 * math.log(draw_uniform()) <= tail_offset * tail_offset:
                tail_offset = -math.log(draw_uniform()) / TAIL_START
            z[k], is_accepted[k] = math.copysign(TAIL_START + tail_offset, z[k]), True
        return z[is_accepted]


class PolarNormals:
    """A base class that generates normal values by the polar method.

    As in MATLAB 4, only the first value of each pair is used.
    """

    def uniform(self, count: int) -> Array:
        raise NotImplementedError

    def normal(self, count: int) -> Array:
        blocks = [np.empty(0)]
        while count:
            a, b = (2 * self.uniform(2 * count) - 1).reshape(-1, 2).T
            t = a * a + b * b
            a, t = a[t <= 1], t[t <= 1]
            blocks.append(a * np.sqrt(-2 * np.log(t) / t))
            count -= len(a)
        return np.concatenate(blocks)


def _apply_xorshift(j: int) -> int:
    j ^= (j << 13) & UINT32_MAX
    j ^= j >> 17
    return j ^ (j << 5) & UINT32_MAX


class SubtractWithBorrow(PolarNormals):
    """Marsaglia's generator of MATLAB 5 to 7.3: ``rand('state', n)``."""

    name = "v5uniform"

    def __init__(self, seed: int) -> None:
        j = self._j = seed or 2**31
        self._i = self._borrow = 0
        self._z = [0] * 32
        for bit in range(32 * 53):
            j = _apply_xorshift(j)
            self._z[bit // 53] = 2 * self._z[bit // 53] + (j >> 19 & 1)

    @property
    def state(self) -> Array:
        return np.array([*self._z, self._borrow, self._i, self._j]) * 2.0**-53

    @state.setter
    def state(self, state: Array) -> None:
        *self._z, self._borrow, i, self._j = (int(x) for x in state * 2.0**53)
        self._i = i & 31

    def uniform(self, count: int) -> Array:
        z, i, j, borrow = self._z, self._i, self._j, self._borrow
        values, masks = np.empty(count), np.empty(count, np.int64)
        for k in range(count):
            x = z[(i + 20) & 31] - z[(i + 5) & 31] - borrow
            borrow = int(x < 0)
            values[k] = z[i] = x + (borrow << 53)
            i = (i + 1) & 31
            low, j = j, _apply_xorshift(j)
            masks[k] = (j & 0xFFFFF) << 32 | low
        self._i, self._j, self._borrow = i, j, borrow
        return ((values * 2.0**-53).view(np.int64) ^ masks).view(np.float64)


@cache
def _compute_strip_edges() -> list[float]:
    """Return the 65 edges of Marsaglia and Tsang's (1984) strips, to the 7 decimals of their table.

    Each strip has 1/64 of the area under the half-normal density, and the base holds three.
    """
    area = math.sqrt(math.pi / 2) / 64
    base_edge = 3.0
    for _ in range(50):  # solve x f(x) = 3 area by fixed-point iteration
        base_edge = math.sqrt(-2 * math.log(3 * area / base_edge))
    edges = [base_edge] * 4
    while len(edges) < 65:
        edges.append(math.sqrt(-2 * math.log(area / edges[-1] + _compute_density(edges[-1]))))
    return [round(edge, 7) for edge in reversed(edges)]


class ShiftCongruential:
    """The generator of ``randn('state', n)``, MATLAB's default for `randn` from 5 to 7.6.

    The sum of Marsaglia's congruential and shift-register generators drives the 64-strip ziggurat
    of Marsaglia and Tsang (1984). The constants are named as in that paper.
    """

    name = "v5normal"
    A, B, C = 12.37586, 0.4878992, 12.67706  # the shape of the cap above the top strip
    C1, C2 = 0.9689279, 1.301198  # the bounds on x + y that avoid evaluating the density
    PC, XN = 0.01958303, 2.776994  # the area of a strip, and the start of the tail

    def __init__(self, seed: int) -> None:
        self._congruential, self._shift_register = 362436069, seed or 521288629

    @property
    def state(self) -> Array:
        return np.array([self._congruential, self._shift_register], float)

    @state.setter
    def state(self, state: Array) -> None:
        self._congruential, self._shift_register = map(int, state)

    def _draw_word(self) -> int:
        """Return the next signed 32-bit integer."""
        self._congruential = (69069 * self._congruential + 1234567) & UINT32_MAX
        self._shift_register = _apply_xorshift(self._shift_register)
        return ((self._congruential + self._shift_register + 2**31) & UINT32_MAX) - 2**31

    def _draw_uniform(self) -> float:
        return 0.5 + self._draw_word() * 2.0**-32

    def _draw_normal(self) -> float:
        edges, word = _compute_strip_edges(), self._draw_word()
        inner, outer = edges[word & 63], edges[(word & 63) + 1]
        z = word * 2.0**-31 * outer
        if abs(z) <= inner:
            return z
        # A point (x, y) of the strip's end that lies above the density maps to the cap or the tail.
        x, y = (abs(z) - inner) / (outer - inner), self._draw_uniform()
        if x + y <= self.C1:
            return z
        cap = self.B - self.B * x
        if x + y > self.C2 or y > self.C - self.A * _compute_density(cap):
            return math.copysign(cap, z)
        if _compute_density(outer) + y * self.PC / outer <= _compute_density(z):
            return z
        while True:
            tail_offset = -np.log(self._draw_uniform()) / self.XN
            if -2 * np.log(self._draw_uniform()) > tail_offset * tail_offset:
                return math.copysign(self.XN + tail_offset, z)

    def uniform(self, count: int) -> Array:
        return np.fromiter((self._draw_uniform() for _ in range(count)), float, count)

    def normal(self, count: int) -> Array:
        return np.fromiter((self._draw_normal() for _ in range(count)), float, count)


def _swap_halves(n: int) -> int:
    return ((n & 0x7FFF) << 16) + (n & 0x8000) + (n >> 16 & 0x7FFF)


class Congruential(PolarNormals):
    """Park and Miller's generator of MATLAB 4: ``rand('seed', n)`` and ``randn('seed', n)``."""

    name = "v4"
    MODULUS = 2**31 - 1

    def __init__(self, seed: int) -> None:
        self._s = _swap_halves(seed) % self.MODULUS or 1144108930

    @property
    def state(self) -> Array:
        return np.array([float(_swap_halves(self._s))])

    @state.setter
    def state(self, state: Array) -> None:
        self._s = Congruential(int(state[0]))._s

    def uniform(self, count: int) -> Array:
        s = np.array([self._s])
        while len(s) <= count:  # jump ahead: s[k + n] = 16807^n s[k]
            s = np.append(s, s * pow(16807, len(s), self.MODULUS) % self.MODULUS)
        self._s = int(s[count])
        return s[1 : count + 1] / self.MODULUS


Generator = Twister | SubtractWithBorrow | ShiftCongruential | Congruential
_GENERATORS_BY_STATE_LENGTH: dict[int, type[Generator]] = {
    625: Twister,
    35: SubtractWithBorrow,
    2: ShiftCongruential,
    1: Congruential,
}


def restore_generator(state: Array) -> Generator:
    """Return a generator that resumes from the saved `state`."""
    if len(state) not in _GENERATORS_BY_STATE_LENGTH or not np.all(
        (state >= 0) & (state <= UINT32_MAX)
    ):
        raise ValueError(
            f"These {len(state)} numbers are not a saved random state. "
            "Pass one seed, or what rng() or rand('state') returned."
        )
    generator = _GENERATORS_BY_STATE_LENGTH[len(state)](0)
    generator.state = state
    return generator
