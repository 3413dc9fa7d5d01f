"""What is amiss in a set of folders, judged by which messages resemble which.

A layout is an array with the folder number of each message, or `INBOX`. Findings name messages by their position.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage

from mailwren.learning.state import Array
from mailwren.mail.message import Message
from mailwren.mail.tokens import bare_subject
from mailwren.topics.features import MOST_CHARACTERS, unit_rows, vectors

INBOX = -1
MOST_FILED = 12_000
MOST_IN_A_FOLDER = 1500
NEIGHBOURS = 10
_STRONGEST_TERMS = 60
_ROWS_AT_ONCE = 500


class Bars(NamedTuple):
    """How clear each finding must be."""

    mixing: float = 0.75
    together: float = 0.3
    crossing: float = 0.1
    overlap: float = 0.2
    agreement: float = 0.6
    gap: float = 0.28
    tidiness: float = 0.5
    cohesion: float = 0.05
    unfiled: float = 0.6


BARS = Bars()
_LEAST_TWIN = 8
_LEAST_PART = 12
_LEAST_SUBJECTS = 6
_LEAST_SHARE = 0.15


@dataclass(frozen=True)
class Likeness:
    """Mail, and for each message the most similar ones under other subjects: a thread proves nothing about a topic."""

    vectors: sparse.csr_array
    subjects: Array
    neighbours: sparse.csr_array

    @classmethod
    def of(cls, messages: Sequence[Message], me: Iterable[str] = ()) -> "Likeness":
        numbers: dict[str, int] = {}
        titles = (" ".join(bare_subject(one.subject).casefold().split()) or one.text for one in messages)
        subjects = np.array([numbers.setdefault(title, len(numbers)) for title in titles], np.intp)
        rows = vectors(messages, me=me)
        return cls(rows, subjects, _nearest(rows, subjects))

    def centre(self, members: Array) -> Array:
        total: Array = self.vectors[members].sum(axis=0)
        return total / max(float(np.linalg.norm(total)), 1e-12)

    def typical_first(self, members: Array) -> Array:
        return members[np.argsort(-(self.vectors[members] @ self.centre(members)), kind="stable")]

    def is_topic(self, members: Array) -> bool:
        return len(members) >= _LEAST_PART and len(set(self.subjects[members])) >= _LEAST_SUBJECTS


class Twins(NamedTuple):
    smaller: int
    larger: int
    mixing: float
    """How often their messages' neighbours are in the other one: 1 if as often as chance would have it."""


class Halves(NamedTuple):
    folder: int
    larger: Array
    smaller: Array
    crossing: float
    """The share of neighbours that are in the other half."""


class Stray(NamedTuple):
    message: int
    target: int
    alike: Array
    """Its neighbours in the target, the nearest first."""


class NewTopic(NamedTuple):
    members: Array
    unfiled: float
    """The share of their neighbours that are in no folder."""


def shortened(message: Message) -> Message:
    """With as much of its text as is compared, so that a sample fits in memory."""
    return replace(message, text=message.text[:MOST_CHARACTERS])


def quota(sizes: Iterable[int]) -> int:
    """How many messages of each folder can be looked at."""
    taken = np.minimum.outer(np.arange(1, MOST_IN_A_FOLDER + 1), np.array(list(sizes), np.intp)).sum(axis=1)
    return max(int((taken <= MOST_FILED).sum()), 1)


def twins(mail: Likeness, layout: Array, bars: Bars = BARS) -> list[Twins]:
    """Pairs of folders whose mail keeps together, and within which a neighbour says little about the folder."""
    holds = _holds(layout)
    sizes, links = holds.sum(axis=0), (holds.T @ mail.neighbours.sign() @ holds).toarray()
    own, across = links.diagonal(), links + links.T
    within = across + own[:, None] + own
    chance = 2 * np.outer(sizes, sizes) / np.maximum(np.add.outer(sizes, sizes), 1) ** 2
    mixing = across / np.maximum(within * chance, 1e-9)
    # Each must point at the pair, or any small and mixed folder would pass for the twin of a large one.
    keeps = (links + own[:, None]) / np.maximum(links.sum(axis=1, keepdims=True), 1)
    alike = (mixing >= bars.mixing) & (np.minimum(keeps, keeps.T) >= bars.together)
    pairs = np.argwhere(np.triu(alike & (np.minimum.outer(sizes, sizes) >= _LEAST_TWIN), 1)).tolist()
    ordered = (sorted(pair, key=sizes.__getitem__) for pair in pairs)
    return sorted((Twins(a, b, min(float(mixing[a, b]), 1)) for a, b in ordered), key=lambda one: -one.mixing)


def halves(mail: Likeness, layout: Array, folder: int, bars: Bars = BARS) -> Halves | None:
    """The folder's two parts, if each is a topic and they have next to nothing in common."""
    members = np.flatnonzero(layout == folder)
    if len(members) < 2 * _LEAST_PART:
        return None
    second = _two_means(mail.vectors[members])
    smaller, larger = sorted((members[second], members[~second]), key=len)
    if len(smaller) < _LEAST_SHARE * len(members) or not (mail.is_topic(smaller) and mail.is_topic(larger)):
        return None
    crossing = max(
        mail.neighbours[one][:, other].nnz / max(mail.neighbours[one][:, members].nnz, 1)
        for one, other in ((smaller, larger), (larger, smaller))
    )
    if crossing > bars.crossing or mail.centre(smaller) @ mail.centre(larger) > bars.overlap:
        return None
    return Halves(folder, mail.typical_first(larger), mail.typical_first(smaller), crossing)


def strays(mail: Likeness, layout: Array, bars: Bars = BARS) -> list[Stray]:
    """Messages of otherwise tidy folders that have no kin there, and much in one other folder. The clearest first."""
    holds, filed = _holds(layout), np.flatnonzero(layout != INBOX)
    if not len(filed):
        return []
    own, rows = layout[filed], np.arange(len(filed))
    votes = (mail.neighbours[filed].sign() @ holds).toarray()
    target, at_home = votes.argmax(axis=1), votes[rows, own]
    tidiness = np.bincount(own, at_home / np.maximum(votes.sum(axis=1), 1)) / np.maximum(np.bincount(own), 1)
    _, thread, thread_sizes = np.unique(
        mail.subjects[filed] * holds.shape[1] + own, return_inverse=True, return_counts=True
    )
    suspect = (votes[rows, target] >= bars.agreement * NEIGHBOURS) & (at_home == 0) & (thread_sizes[thread] == 1)
    found = []
    for row in np.flatnonzero(suspect & (tidiness[own] >= bars.tidiness)):
        message = int(filed[row])
        similar = mail.vectors @ mail.vectors[[message]].toarray()[0]
        similar[message] = 0
        here, there = (np.sort(similar[layout == folder])[-3:].mean() for folder in (own[row], target[row]))
        if there - here >= bars.gap:
            near = mail.neighbours[[message]].indices
            alike = near[layout[near] == target[row]]
            found.append((there - here, Stray(message, int(target[row]), alike[np.argsort(-similar[alike])])))
    return [stray for _, stray in sorted(found, key=lambda one: -one[0])]


def new_topics(mail: Likeness, layout: Array, bars: Bars = BARS) -> list[NewTopic]:
    """Groups of inbox mail that resemble each other and no folder. The largest first."""
    found = []
    for members in filter(mail.is_topic, _groups(mail, np.flatnonzero(layout == INBOX), bars.cohesion)):
        near = mail.neighbours[members].indices
        if len(near) and np.isin(near, members).mean() >= bars.unfiled:
            found.append(NewTopic(mail.typical_first(members), float((layout[near] == INBOX).mean())))
    return sorted(found, key=lambda one: -len(one.members))


def resemble_second(first: Sequence[Message], second: Sequence[Message], others: Sequence[Message]) -> list[bool]:
    """For each of the others, whether it is more like the second group than the first."""
    rows, sides = vectors([*first, *second, *others]), np.repeat([0, 1], [len(first), len(second)])
    fit = (rows[len(sides) :] @ unit_rows(_holds(sides).T.tocsr() @ rows[: len(sides)]).T).toarray()
    return list(map(bool, fit[:, 1] > fit[:, 0]))


def _holds(layout: Array) -> sparse.csr_array:
    filed = np.flatnonzero(layout != INBOX)
    return sparse.csr_array((np.ones(len(filed)), (filed, layout[filed])), (len(layout), layout.max(initial=0) + 1))


def _nearest(rows: sparse.csr_array, subjects: Array) -> sparse.csr_array:
    size, most = len(subjects), min(NEIGHBOURS, len(subjects))
    if not size:
        return sparse.csr_array((0, 0))
    asking, by_term, blocks = _strongest(rows), sparse.csr_array(rows.T), []
    for start in range(0, size, _ROWS_AT_ONCE):
        similar = (asking[start : start + _ROWS_AT_ONCE] @ by_term).toarray()
        similar[subjects[start : start + _ROWS_AT_ONCE, None] == subjects] = 0
        best = np.argpartition(-similar, most - 1, axis=1)[:, :most]
        entries = np.take_along_axis(similar, best, 1).ravel(), best.ravel(), np.arange(len(best) + 1) * most
        blocks.append(sparse.csr_array(entries, similar.shape))
    nearest = sparse.vstack(blocks, "csr")
    nearest.eliminate_zeros()
    return nearest


def _strongest(rows: sparse.csr_array) -> sparse.csr_array:
    """The weak terms are the common ones, which cost the most to compare and change little."""
    owners = np.arange(rows.shape[0]).repeat(np.diff(rows.indptr))
    order = np.argsort(2.0 * owners - rows.data, kind="stable")  # row by row, as no value is above 1
    kept = order[np.arange(rows.nnz) - rows.indptr[owners] < _STRONGEST_TERMS]
    return sparse.csr_array((rows.data[kept], (owners[kept], rows.indices[kept])), rows.shape)


def _two_means(rows: sparse.csr_array) -> Array:
    """Which side each row is on, starting from the direction in which they differ most."""
    used, columns = np.unique(rows.indices, return_inverse=True)  # a folder has few of the terms
    rows = sparse.csr_array((rows.data, columns, rows.indptr), (rows.shape[0], len(used)))
    by_term = rows.T
    side = np.random.default_rng(0).standard_normal(rows.shape[0])
    for _ in range(20):
        side = rows @ (by_term @ (side - side.mean()))
        side /= max(np.linalg.norm(side), 1e-12)
    second: Array = side > side.mean()
    for _ in range(10):
        centres = by_term @ np.stack([~second, second], axis=1).astype(np.float32)
        fit = rows @ (centres / np.maximum(np.linalg.norm(centres, axis=0), 1e-12))
        second = fit[:, 1] > fit[:, 0]
    return second


def _groups(mail: Likeness, members: Array, cohesion: float) -> Iterator[Array]:
    if len(members) >= _LEAST_PART:
        similar = (mail.vectors[members] @ mail.vectors[members].T).toarray()
        distances = np.maximum(1 - similar[np.triu_indices(len(members), 1)], 0)
        groups = fcluster(linkage(distances, "average"), 1 - cohesion, "distance")
        yield from (members[groups == group] for group in np.unique(groups))
