"""Taking a part that stands for the whole."""

from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")


def spread(items: Sequence[Item], most: int) -> list[Item]:
    """At even steps, from the first on.

    >>> spread(range(10), 4), spread("ab", 4)
    ([0, 2, 5, 7], ['a', 'b'])
    """
    count = min(len(items), most)
    return [items[step * len(items) // count] for step in range(count)]
