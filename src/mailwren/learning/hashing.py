"""Hashing the tokens of many texts at once, without making an object of any token.

A stretch's hash is a polynomial in its characters, so that it follows from two running sums, however long it is.
"""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate

import numpy as np

from mailwren.learning.state import Array

_BASE = 0x9E3779B97F4A7C15
_MIXER = np.uint64(0xBF58476D1CE4E5B9)


class Texts:
    """Texts laid end to end. A stretch of them is given by the place before it, and its last.

    >>> texts = Texts(["to be", "", "or not to"])
    >>> tokens, firsts = texts.tokens(3)
    >>> hashes = texts.hashes(tokens).tolist()
    >>> firsts.tolist(), hashes[0] == hashes[4], len(set(hashes))
    ([0, 2, 2, 5], True, 4)
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self._codes = np.frombuffer(" ".join(["", *texts, ""]).encode("utf-32-le", "surrogatepass"), "<u4")
        self._gaps = np.array([0, *accumulate([len(text) + 1 for text in texts])])
        powers, self._inverses = _powers(max(len(self._codes).bit_length(), 12))
        self._sums = (self._codes * powers[: len(self._codes)]).cumsum()

    def wholes(self, first: int = 0) -> Array:
        """The stretch of each text from this one on: two rows, as `hashes` takes them."""
        return np.array([self._gaps[first:-1], self._gaps[first + 1 :] - 1])

    def tokens(self, count: int) -> tuple[Array, Array]:
        """The stretches between white space in the first so many texts, and where among them each text starts."""
        is_inside = self._codes[: self._gaps[count] + 1] > ord(" ")
        stretches = (is_inside[1:] != is_inside[:-1]).nonzero()[0].reshape(-1, 2).T
        return stretches, stretches[0].searchsorted(self._gaps[: count + 1])

    def hashes(self, stretches: Array) -> Array:
        """64 bits for each, and 0 for an empty one."""
        sums = self._sums.take(stretches)
        hashes: Array = (sums[1] - sums[0]) * self._inverses.take(stretches[0])
        hashes ^= hashes >> 29
        hashes *= _MIXER
        hashes ^= hashes >> 32
        return hashes


def short(hashes: Array) -> Array:
    """32 bits of each, as signed 64-bit numbers."""
    return hashes.view(np.int64) & 0xFFFFFFFF


@cache
def _powers(bits: int) -> tuple[Array, Array]:
    """The first 2^bits powers of the base, and their inverses, modulo 2^64."""
    powers, inverses = (np.full(1 << bits, one, np.uint64).cumprod() for one in (_BASE, pow(_BASE, -1, 1 << 64)))
    return powers, inverses
