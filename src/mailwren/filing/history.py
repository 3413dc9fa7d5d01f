"""The lessons that a filer holds, a row each, and what is learned from them directly."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from mailwren.filing.profiles import BLOCK_WEIGHTS, Key, Profile, wide_hash
from mailwren.learning.lookup import Lookup
from mailwren.learning.postings import Postings
from mailwren.learning.state import Array, with_room
from mailwren.learning.svm import Svm
from mailwren.learning.timeline import Timeline
from mailwren.learning.vectors import Vector, Vectors

DAY = 86_400.0
VACANT = 0
"""The label of row 0 and of forgotten rows."""
NO_FOLDER = 1
FIRST_FOLDER = 2
_TYPICAL_SHARE = 0.6
_TIMES_KEPT = 9
_LATELY = 8
_LONGEST_PAUSE = 366 * DAY


@dataclass
class History:
    """A label is a folder's number. A message in two folders has two rows."""

    rows: int = 1
    labels: Array = field(default_factory=lambda: np.zeros(1, np.int32))
    times: Array = field(default_factory=lambda: np.zeros(1))
    corrections: Array = field(default_factory=lambda: np.zeros(1, np.bool_))
    identities: Array = field(default_factory=lambda: np.zeros(1, np.uint64))
    threads: Array = field(default_factory=lambda: np.zeros(1, np.uint64))
    sizes: Array = field(default_factory=lambda: np.zeros(FIRST_FOLDER, np.int64))
    """The number of lessons for each label."""
    last_used: Array = field(default_factory=lambda: np.zeros(FIRST_FOLDER))
    timeline: Timeline = field(default_factory=Timeline)
    by_key: Lookup = field(default_factory=Lookup)
    by_fingerprint: Lookup = field(default_factory=Lookup)
    by_message_id: Lookup = field(default_factory=Lookup)
    vectors: Vectors = field(default_factory=Vectors)
    postings: Postings = field(default_factory=Postings)
    svm: Svm = field(default_factory=Svm)

    def reserve(self, labels: int) -> None:
        self.sizes = np.pad(self.sizes, (0, labels - len(self.sizes)))
        self.last_used = np.pad(self.last_used, (0, labels - len(self.last_used)))
        self.svm.reserve(labels)

    def present(self) -> float:
        """The newest time known, not counting a few that lie far beyond the rest."""
        times = self.timeline.newest(_TIMES_KEPT)
        return times[bisect_right(times, times[(len(times) - 1) // 2] + _LONGEST_PAUSE) - 1] if times else 0.0

    def filed_lately(self) -> bool:
        return bool(self.labels[max(self.rows - _LATELY, 0) : self.rows].max() >= FIRST_FOLDER)

    def ages(self, rows: Array, now: float) -> Array:
        """How far each row lies from `now`, before or after. Of rows with one time, the last learned is nearest."""
        ages: Array = np.abs(self.times.take(rows) - now) + (self.rows - rows) * 1e-3
        return ages

    def lessons_of(self, fingerprint: bytes) -> dict[int, int]:
        """The row for each label that the message was learned with."""
        return self._labelled(wide_hash(fingerprint))

    def vectors_of(self, profiles: Sequence[Profile]) -> list[Vector]:
        return self.vectors.weigh([(one.terms, one.counts) for one in profiles], BLOCK_WEIGHTS)

    def telling(self, vector: Vector, label: int) -> Array:
        """What each feature adds to a label's score, if that label holds most of the mail that had it of late."""
        holders = self.labels.take(self.postings.holders(vector))
        typical = (holders == label).sum(axis=1) > _TYPICAL_SHARE * (holders != VACANT).sum(axis=1)
        parts: Array = self.svm.contributions(vector, label) * typical
        return parts

    def keys_of(self, profile: Profile) -> list[int]:
        """Its keys, with the thread of its nearest known parent: many replies name only that, not the first message."""
        keys = list(profile.keys)
        for parent in profile.parents:
            for row in self.by_message_id.rows(parent, limit=1):
                keys[Key.THREAD] = self.threads.item(row)
                return keys
        return keys

    def rows_with(self, key: int, limit: int) -> list[int]:
        """The lessons with this key that still stand, the last learned first."""
        return self.by_key.rows(key, limit, self.labels) if key else []

    def add(self, profile: Profile, vector: Vector, label: int, *, correction: bool) -> None:
        """A folder replaces "no folder", which adds nothing to a folder; nor does a lesson that stands already."""
        identity = wide_hash(profile.fingerprint)
        siblings = self._labelled(identity)
        if label in siblings or (siblings and label == NO_FOLDER):
            return
        if NO_FOLDER in siblings:
            self.remove(siblings.pop(NO_FOLDER))
        row, keys = self.rows, self.keys_of(profile)
        self.rows += 1
        if row >= len(self.labels):
            self.labels, self.times = with_room(self.labels, self.rows), with_room(self.times, self.rows)
            self.corrections, self.threads = with_room(self.corrections, self.rows), with_room(self.threads, self.rows)
            self.identities = with_room(self.identities, self.rows)
        time = max(self.present(), profile.time) if correction or not profile.time else profile.time
        self.timeline.add(time, row)
        self.times[row], self.last_used[label] = time, max(time, self.last_used.item(label))
        self.labels[row], self.corrections[row], self.threads[row] = label, correction, keys[Key.THREAD]
        self.by_key.add(keys, row)
        self.sizes[label] += 1
        self.identities[row] = identity
        self.by_fingerprint.add([identity], row)
        self.by_message_id.add([profile.message_id], row)
        self.vectors.add(row, vector)
        self.postings.add(row, vector)
        for sibling in siblings.values():
            self._revisit(sibling)
        self.svm.visit(row, vector, label, list(siblings))

    def remove(self, row: int) -> None:
        self.svm.remove(row, self.vectors[row])
        self.vectors.remove(row)
        self.sizes[self.labels[row]] -= 1
        self.labels[row] = VACANT

    def merge(self, label: int, into: int) -> None:
        """Give one label's lessons to another."""
        rows = (self.labels[: self.rows] == label).nonzero()[0].tolist()
        for row in rows:
            if into in self._labelled(self.identities.item(row)):
                self.remove(row)
            else:
                self.labels[row] = into
        self.sizes[into] += self.sizes[label]
        self.sizes[label] = 0
        self.last_used[into] = self.last_used[[into, label]].max()
        for row in rows:
            self._revisit(row)

    def _labelled(self, identity: int) -> dict[int, int]:
        return {label: row for row in self.by_fingerprint.rows(identity) if (label := self.labels.item(row))}

    def _revisit(self, row: int) -> None:
        if label := self.labels.item(row):
            others = [other for other in self._labelled(self.identities.item(row)) if other != label]
            self.svm.visit(row, self.vectors[row], label, others)
