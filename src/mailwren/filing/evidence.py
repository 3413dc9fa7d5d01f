"""Describes each pair of message and folder by numbers that mean the same in every mailbox."""

from dataclasses import dataclass
from itertools import accumulate
from math import exp, log1p

import numpy as np

from mailwren.filing.corrections import standing_correction
from mailwren.filing.folders import NAME_PLACES, Folders
from mailwren.filing.history import DAY, FIRST_FOLDER, NO_FOLDER, VACANT, History
from mailwren.filing.precedents import KEY_MEASURES, Precedents, key_evidence, precedents
from mailwren.filing.profiles import Key, Profile
from mailwren.filing.votes import VOTE_MEASURES, word_votes
from mailwren.learning.state import Array
from mailwren.learning.vectors import Vector

CANDIDATES = 10
_RECENT = 128
_DORMANT_DAYS = 1000
_LONG_WAIT_DAYS = 60
_FURTHEST_AHEAD = 30 * DAY
_RANKS = np.arange(_RECENT)
_RANK_DECAYS = np.array([0.3, 0.8, 0.97])[:, None] ** _RANKS * np.array([0.7, 0.2, 0.03])[:, None]
_TIME_RATES = -1 / (np.array([0.02, 0.5, 7])[:, None] * DAY)
_SIZE_EVIDENCE = np.array([(log1p(size) / 5, 1 / (1 + size), size == 0) for size in range(1000)], np.float32)
_NO_REAL_FOLDER = np.array([VACANT, NO_FOLDER])

_WIDTHS = {
    "svm": 3,
    "words": VOTE_MEASURES,
    **{key.name.lower(): KEY_MEASURES for key in Key},
    "name": 2 * len(NAME_PLACES),
    "use": len(_RANK_DECAYS) + len(_TIME_RATES) + 1,
    "size": 3,
    "kind": 2,
    "message": 8,
}
COLUMNS = {
    name: slice(end - width, end)
    for (name, width), end in zip(_WIDTHS.items(), accumulate(_WIDTHS.values()), strict=True)
}
"""Where each named piece of evidence lies in a candidate's row."""
WIDTH = sum(_WIDTHS.values())
_MEASURES = slice(COLUMNS["words"].start, COLUMNS["use"].stop)


def _promise() -> Array:
    """Rough weights for the first measures of each piece, which only have to get the right folder on the short list."""
    weights = np.zeros(WIDTH)
    pieces: dict[str, list[float]] = {key.name.lower(): [0.15] for key in Key}
    pieces |= {"thread": [1], "list": [1], "words": [0.2] * 4, "name": [0.15] * len(NAME_PLACES), "use": [0, 0.3, 0.3]}
    for piece, first in pieces.items():
        weights[COLUMNS[piece]][: len(first)] = first
    return weights[_MEASURES]


_PROMISE = _promise()


@dataclass(frozen=True, slots=True)
class Case:
    """The evidence on one message. The first two candidates are "some other folder" (VACANT) and NO_FOLDER."""

    labels: Array
    inputs: Array
    """A row for each candidate."""
    sizes: Array
    vector: Vector
    precedents: Precedents
    corrected: int | None
    """The place of the candidate that a correction points to."""
    left_unfiled: bool
    """Whether this very message was learned as belonging in no folder."""

    def idle_days(self, place: int) -> float:
        """The days between the message and the candidate's nearest mail."""
        return float(np.expm1((1 - self.inputs[place, COLUMNS["use"].stop - 1]) * np.log1p(_DORMANT_DAYS)))

    def place_of(self, label: int) -> int:
        return _place_of(self.labels, label)


def gather(history: History, folders: Folders, profile: Profile, candidates: int = CANDIDATES) -> Case:
    present = history.present()
    # After a long silence the last habits are still the best guess.
    now = min(profile.time or present, present + _FURTHEST_AHEAD)
    (vector,), count = history.vectors_of([profile]), len(folders)
    scores = history.svm.scores(vector)[:count]
    # A message that was left unfiled would otherwise count most against the very folders that suit it.
    itself = history.lessons_of(profile.fingerprint).get(NO_FOLDER, 0)
    if itself:
        scores -= history.svm.duals_of(itself)[:count] * history.vectors.products(vector, np.array([itself]))
        history.labels[itself] = VACANT
    try:
        found, holders = precedents(history, profile, now), history.postings.holders(vector)
        use = _use(history, now, count)
        by_words = word_votes(vector, history.labels.take(holders), count)
        corrected = standing_correction(history, vector, found, holders)
    finally:
        history.labels[itself] = NO_FOLDER if itself else VACANT
    measures = np.concatenate(
        [by_words, key_evidence(found, count), folders.name_matches(profile, history.vectors), use]
    )

    promise = scores + _PROMISE @ measures
    promise[corrected or VACANT] = np.inf
    open_labels = folders.existing.nonzero()[0]
    labels = np.concatenate([_NO_REAL_FOLDER, open_labels[(-promise[open_labels]).argsort(kind="stable")[:candidates]]])

    inputs = np.zeros((len(labels), WIDTH), np.float32)
    known, sizes = labels[1:], history.sizes[labels]
    inputs[1:, _MEASURES] = measures.T[known]
    inputs[1:, COLUMNS["svm"]] = _standings(scores[known].tolist())
    inputs[:, COLUMNS["size"]] = _SIZE_EVIDENCE.take(sizes, axis=0, mode="clip")
    inputs[VACANT, COLUMNS["kind"].start] = inputs[NO_FOLDER, COLUMNS["kind"].start + 1] = 1
    inputs[:, COLUMNS["message"]] = _circumstances(history, profile, now, present, len(open_labels))
    place = _place_of(labels, corrected) if corrected else VACANT
    return Case(labels, inputs, sizes, vector, found, place or None, bool(itself))


def _place_of(labels: Array, label: int) -> int:
    listed: list[int] = labels.tolist()
    return listed.index(label) if label in listed else VACANT


def _standings(scores: list[float]) -> list[tuple[float, float, float]]:
    """Each score, its lead over the best of the others, and its share of a softmax."""
    second, first = sorted([0.0, *scores])[-2:]
    odds = [exp(6 * (score - first)) for score in scores]
    total = sum(odds) + 1e-9
    return [
        (score, score - (second if score == first else first), share / total)
        for score, share in zip(scores, odds, strict=True)
    ]


def _use(history: History, now: float, count: int) -> Array:
    """How much each folder was used around this time, by measure and label."""
    rows = history.timeline.around(now, _RECENT)
    rows = rows[history.labels[rows] != VACANT]
    ages = history.ages(rows, now)
    order = ages.argsort()[:_RECENT]
    ages, labels = ages.take(order), history.labels.take(rows.take(order))
    # Past this floor the result is subnormal, which is very slow.
    decays = np.concatenate([_RANK_DECAYS[:, : len(labels)], np.exp(np.maximum(ages * _TIME_RATES, -100))])
    cells = labels + count * np.arange(len(decays))[:, None]
    sums = np.bincount(cells.ravel(), decays.ravel(), count * len(decays)).reshape(-1, count)
    # A folder with none of these rows was idle for at least as long as they span.
    idle = np.maximum(now - history.last_used, ages[-1] if len(ages) else 0)
    np.minimum.at(idle, labels, ages)
    return np.concatenate(
        [
            sums[: len(_RANK_DECAYS)],
            np.log1p(sums[len(_RANK_DECAYS) :]) / 2,
            np.maximum(1 - np.log1p(idle / DAY) / log1p(_DORMANT_DAYS), 0)[None],
        ]
    )


def _circumstances(history: History, profile: Profile, now: float, present: float, folders: int) -> list[float]:
    last_filed = min(history.last_used[FIRST_FOLDER:].max(initial=0), present)
    return [
        log1p(max(now - present, 0) / DAY) / 2,
        # Mail that waits in a pile while later mail is thrown away is not the kind that gets thrown away.
        log1p(min(max(present - now, 0) / DAY, _LONG_WAIT_DAYS)) / 2,
        log1p(min((present - last_filed) / DAY, _LONG_WAIT_DAYS)) / 2,
        log1p(min(history.vectors.documents, 2000)) / 7,
        log1p(min(folders, 100)) / 4,
        log1p(profile.recipients) / 3,
        log1p(profile.length) / 6,
        profile.is_reply,
    ]
