"""An immutable set of names as a bit mask, so that a set for each statement stays small."""

from collections.abc import Iterable, Iterator, Set


class NameSet(Set[str]):
    """A set of names as a bit mask. Derived sets share one table of bit indices."""

    __slots__ = ("_mask", "_positions")

    def __init__(self, mask: int = 0, positions: dict[str, int] | None = None) -> None:
        self._mask, self._positions = mask, {} if positions is None else positions

    @classmethod
    def _from_iterable(cls, names: Iterable[str]) -> frozenset[str]:  # type: ignore[override]
        return frozenset(names)

    def _create_mask(self, names: Iterable[str]) -> int:
        if isinstance(names, NameSet) and names._positions is self._positions:
            return names._mask
        positions = self._positions
        return sum(1 << positions.setdefault(name, len(positions)) for name in set(names))

    def __contains__(self, name: object) -> bool:
        return name in self._positions and bool(self._mask >> self._positions[str(name)] & 1)

    def __iter__(self) -> Iterator[str]:
        bits = f"{self._mask:b}"[::-1]
        return iter([name for name, bit in zip(self._positions, bits, strict=False) if bit == "1"])

    def __len__(self) -> int:
        return self._mask.bit_count()

    def union(self, names: Iterable[str]) -> NameSet:
        return NameSet(self._mask | self._create_mask(names), self._positions)

    def intersection(self, names: Iterable[str]) -> NameSet:
        return NameSet(self._mask & self._create_mask(names), self._positions)

    def difference(self, names: Iterable[str]) -> NameSet:
        return NameSet(self._mask & ~self._create_mask(names), self._positions)
