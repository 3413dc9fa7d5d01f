"""Keeping what is costly to load or work out, in a process that stays open."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")
_MOST_PLACES = 8


class Kept(Generic[Value]):
    """One value for each place, such as a store or an account. Threads share the values, so nobody may change one."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[object, Value]] = {}

    def get(self, place: Hashable, basis: object, make: Callable[[], Value]) -> Value:
        """`basis` must name all that the value depends on: it is made anew when that differs."""
        kept = self._kept.get(place)
        if not kept or kept[0] != basis:
            kept = basis, make()
            if len(self._kept) >= _MOST_PLACES and place not in self._kept:
                self._kept.clear()
            self._kept[place] = kept
        return kept[1]
