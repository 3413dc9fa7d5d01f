"""The folders that a filer knows, and how well their names fit a message."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from mailwren.filing.history import FIRST_FOLDER
from mailwren.filing.profiles import Block, Profile, hashed, stems
from mailwren.learning.state import Array
from mailwren.learning.vectors import Vectors, features_of, terms_of
from mailwren.mail.tokens import references, words

NAME_PLACES = (Block.SUBJECT, Block.OPENING, Block.TEXT, Block.PEOPLE, Block.STEMS)
_PARENT_WEIGHT = 0.25
_REFERENCE_WEIGHT = 6.0


class _NameTerms(NamedTuple):
    labels: Array
    weights: Array
    terms: Array
    """Sorted and distinct, which makes them several times quicker to look for."""
    positions: Array
    """In `terms`, with a row for each of NAME_PLACES."""
    features: Array


@dataclass
class Folders:
    """Folders by label. One that is gone keeps its label and lessons, in case it comes back."""

    names: Array = field(default_factory=lambda: np.array([""] * FIRST_FOLDER))
    existing: Array = field(default_factory=lambda: np.zeros(FIRST_FOLDER, np.bool_))

    def __post_init__(self) -> None:
        self._labels = {name: label for label, name in enumerate(self.names.tolist()) if name}
        self._terms: _NameTerms | None = None

    def __len__(self) -> int:
        return len(self.names)

    def label(self, name: str) -> int | None:
        return self._labels.get(name)

    def open(self, name: str) -> int:
        """The label of a folder that is now known to exist."""
        if not name:
            raise ValueError("A folder needs a name; None stands for no folder.")
        if name not in self._labels:
            self._labels[name] = len(self.names)
            self.names, self.existing = np.append(self.names, name), np.append(self.existing, True)
            self._terms = None
        self.existing[self._labels[name]] = True
        return self._labels[name]

    def rename(self, names: dict[int, str]) -> None:
        """An empty name retires a label for good."""
        self.names = np.array([names.get(label, name) for label, name in enumerate(self.names.tolist())])
        self.existing &= self.names != ""
        self.__post_init__()

    def name_matches(self, profile: Profile, vectors: Vectors) -> Array:
        """For each label: the share of its name in each of NAME_PLACES, then how telling the words found there are."""
        if self._terms is None:
            self._terms = _name_terms(self.names.tolist())
        labels, weights, terms, positions, features = self._terms
        count, places = len(self.names), len(NAME_PLACES)
        matches = np.zeros((2 * places, count))
        is_held = profile.terms.take(profile.terms.searchsorted(terms), mode="clip") == terms
        place, token = is_held[positions].nonzero()
        if len(token):
            rarity = vectors.rarity(features) / np.log(vectors.documents + 4)
            worth = weights * rarity[NAME_PLACES.index(Block.TEXT)]
            owners = labels[token]
            cells = place * count + owners
            np.add.at(matches[:places].reshape(-1), cells, worth[token] / np.bincount(labels, worth)[owners])
            np.maximum.at(matches[places:].reshape(-1), cells, np.minimum(weights[token], 1) * rarity[place, token])
        return matches


def _name_terms(names: list[str]) -> _NameTerms:
    tokens = [
        (label, token, weight) for label, name in enumerate(names) for token, weight in _weighed_words(name).items()
    ]
    labels = np.array([label for label, _, _ in tokens], np.intp)
    texts = [token for _, token, _ in tokens]
    whole, short = hashed(texts), hashed(stems(texts))
    terms = np.array([terms_of(np.array(place), short if place is Block.STEMS else whole) for place in NAME_PLACES])
    # A word that many folders share says little about which of them is meant.
    _, kinds, sharers = np.unique(whole, return_inverse=True, return_counts=True)
    weights = np.array([weight for _, _, weight in tokens]) / np.sqrt(sharers[kinds])
    distinct = np.unique(terms)
    return _NameTerms(labels, weights, distinct, distinct.searchsorted(terms), features_of(terms))


def _weighed_words(name: str) -> dict[str, float]:
    *parents, leaf = name.split("/")
    return (
        dict.fromkeys(words(" ".join(parents[-1:])), _PARENT_WEIGHT)
        | dict.fromkeys(words(leaf), 1.0)
        | dict.fromkeys(references(leaf.replace("_", " ")), _REFERENCE_WEIGHT)
    )
