"""Sparse tf-idf vectors made of separately normalised blocks, and a compact store for them.

A feature is 20 bits: its block, then a hash of its term. A stored entry is the feature, then 12 bits of value.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from mailwren.learning.state import Array, with_room

BLOCKS = 8
HASH_BITS = 17
HASHES = 1 << HASH_BITS
FEATURES = BLOCKS * HASHES
MOST_ENTRIES = 320
_VALUE_BITS = 12
_LEVELS = (1 << _VALUE_BITS) - 1
_PAGE = 1 << 20
_PLACE_BITS = 24


class Vector(NamedTuple):
    features: Array
    values: Array


def terms_of(blocks: Array, hashes: Array) -> Array:
    """Terms are a block and a 32-bit hash in one number: wide enough to be told apart, unlike features."""
    terms: Array = blocks << 32 | hashes
    return terms


def features_of(terms: Array) -> Array:
    blocks = terms >> 32
    # The offset gives one word a different hash in each block, for learners that ignore the block.
    features: Array = blocks << HASH_BITS | (terms + blocks * 40503) & (HASHES - 1)
    return features


def _heaviest(values: Array, owners: Array, sizes: Array) -> Array:
    """The places of each owner's MOST_ENTRIES greatest values. Of equals the first win."""
    # Positive floats sort as their bits do, and sorting numbers is far quicker than sorting places by them.
    places = np.arange(len(values))
    ranked = (owners << 31 | 0x7FFFFFFF - values.astype(np.float32).view(np.int32)) << _PLACE_BITS | places
    ranked.sort()
    kept: Array = ranked[places < (sizes.cumsum() - sizes + MOST_ENTRIES).take(owners)] & (1 << _PLACE_BITS) - 1
    return kept


@dataclass
class Vectors:
    """Vectors by row, as they were when they were added, and how many of them hold each feature."""

    pages: list[Array] = field(default_factory=list)
    """Pages never move, so growing copies nothing."""
    spans: Array = field(default_factory=lambda: np.zeros((1, 3), np.int32))
    """The page, start and end of each row."""
    filled: int = _PAGE
    frequencies: Array = field(default_factory=lambda: np.zeros(FEATURES, np.int32))
    documents: int = 0

    def __getitem__(self, row: int) -> Vector:
        page, start, end = self.spans[row].tolist()
        entries = self.pages[page][start:end]
        values = np.multiply(entries & _LEVELS, 1 / _LEVELS, dtype=np.float32)
        return Vector((entries >> _VALUE_BITS).astype(np.intp), values)

    def rarity(self, features: Array) -> Array:
        """The inverse document frequency."""
        rarity: Array = np.log((self.documents + 2) / (self.frequencies.take(features) + 1.0)) + 0.5
        return rarity

    def weigh(self, bags: Sequence[tuple[Array, Array]], block_weights: Array) -> list[Vector]:
        """Vectors of length 1 in which each block has its given share, cut down to their heaviest entries.

        A bag is terms and their counts. There may be up to 256.
        """
        terms, counts = map(np.concatenate, zip(*bags, strict=True))
        sizes = np.array([len(one) for one, _ in bags])
        owners, features = np.arange(len(bags)).repeat(sizes), features_of(terms)
        cells = owners * BLOCKS + (features >> HASH_BITS)
        values = (1 + np.log(counts)) * self.rarity(features)
        lengths = np.sqrt(np.bincount(cells, values * values, len(bags) * BLOCKS) + 1e-9)
        values *= (block_weights / lengths.reshape(-1, BLOCKS)).take(cells)
        if sizes.max() > MOST_ENTRIES:
            kept = _heaviest(values, owners, sizes)
            owners, features, values, sizes = owners[kept], features[kept], values[kept], sizes.clip(max=MOST_ENTRIES)
        values *= (_LEVELS / np.sqrt(np.bincount(owners, values * values) + 1e-9)).take(owners)
        values = np.multiply(np.rint(values), 1 / _LEVELS, dtype=np.float32)
        return [Vector(features[a:b], values[a:b]) for a, b in pairwise(accumulate(sizes.tolist(), initial=0))]

    def add(self, row: int, vector: Vector) -> None:
        size = len(vector.features)
        if self.filled + size >= _PAGE:
            self.pages.append(np.zeros(_PAGE, np.uint32))
            self.filled = 0
        start, self.filled = self.filled, self.filled + size
        levels = (vector.values * _LEVELS + 0.5).astype(np.intp)
        self.pages[-1][start : self.filled] = vector.features << _VALUE_BITS | levels
        self.spans = with_room(self.spans, row + 1)
        self.spans[row] = len(self.pages) - 1, start, self.filled
        self.frequencies[vector.features] += 1
        self.documents += 1

    def remove(self, row: int) -> None:
        self.frequencies[self[row].features] -= 1
        self.documents -= 1

    def products(self, query: Vector, rows: Array) -> Array:
        """The dot product of the query with each row."""
        order = query.features.argsort()
        features, values = query.features[order], query.values[order]

        def product(other: Vector) -> float:
            places = features.searchsorted(other.features).clip(max=len(features) - 1)
            return float((values[places] * (features[places] == other.features)) @ other.values)

        return np.array([product(self[row]) for row in rows.tolist()])
