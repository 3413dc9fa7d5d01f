"""An online linear SVM, one class against the rest, whose examples can be taken back.

Each visit is one step of Hsieh et al., "A Dual Coordinate Descent Method for Large-scale Linear SVM", with the
squared hinge loss. The weights are always the sum of each example's vector times its duals. One visit an
example is enough for a stream.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from mailwren.learning.state import Array, with_room
from mailwren.learning.vectors import HASHES, Vector

SLOTS = 8
"""An example keeps duals for its own class and for the rivals that it is most easily taken for."""
SOFTNESS = 0.6
_TOLERANCE = 0.01


@dataclass
class Svm:
    """A class should score 1 on its own examples and at most 0 on others, so a class without examples is neutral."""

    weights: Array = field(default_factory=lambda: np.zeros((HASHES, SLOTS), np.float32))
    classes: Array = field(default_factory=lambda: np.zeros((1, SLOTS), np.int32))
    duals: Array = field(default_factory=lambda: np.zeros((1, SLOTS), np.float32))

    def reserve(self, classes: int) -> None:
        self.weights = with_room(self.weights, classes, axis=1, spare=7)

    def scores(self, vector: Vector) -> Array:
        scores: Array = vector.values @ self.weights.take(vector.features & (HASHES - 1), axis=0)
        return scores

    def contributions(self, vector: Vector, label: int) -> Array:
        """What each feature adds to one class's score."""
        parts: Array = vector.values * self.weights[vector.features & (HASHES - 1), label]
        return parts

    def duals_of(self, row: int) -> Array:
        """The example's dual for every class: for a vector of length 1, its part in its own scores."""
        duals = np.zeros(self.weights.shape[1], np.float32)
        duals[self.classes[row]] = self.duals[row]
        return duals

    def visit(self, row: int, vector: Vector, label: int, spared: Sequence[int] = ()) -> None:
        """Fit one example, new or old, of length 1. It does not count against the `spared` classes."""
        if row >= len(self.duals):
            self.classes, self.duals = with_room(self.classes, row + 1), with_room(self.duals, row + 1)
        old = self.duals_of(row)
        wanted = (old - self.scores(vector)) / (1 + SOFTNESS)
        own = max(wanted.item(label) + 1 / (1 + SOFTNESS), 0.0)
        for other in spared:
            wanted[other] = 0
        wanted[label] = -np.inf
        classes = wanted.argsort(kind="stable")[:SLOTS]
        duals = wanted[classes]
        duals[duals > -_TOLERANCE] = 0
        duals[0] = own
        change = -old
        change[classes] += duals
        if spared or np.abs(change).max() > _TOLERANCE:
            self._shift(vector, change)
            self.classes[row], self.duals[row] = classes, duals

    def remove(self, row: int, vector: Vector) -> None:
        self._shift(vector, -self.duals_of(row))
        self.duals[row] = 0

    def _shift(self, vector: Vector, change: Array) -> None:
        classes = change.nonzero()[0]
        cells = classes[:, None] + (vector.features & (HASHES - 1)) * self.weights.shape[1]
        np.add.at(self.weights.reshape(-1), cells.ravel(), (change[classes, None] * vector.values).ravel())
