"""Says what a message is along each facet, from shipped evidence and the user's examples."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from mailwren.facets.cues import CATEGORIES
from mailwren.facets.evidence import UNSUPPORTED, Evidence, weigh
from mailwren.facets.examples import Example, Index, Shift, likeness_vector
from mailwren.facets.names import BUILT_IN, Doubt, Label
from mailwren.facets.reading import Reading, read
from mailwren.facets.wordweights import WordWeights, shipped
from mailwren.learning.state import Array
from mailwren.mail.message import Message

BAR = 0.7
"""The least probability at which a facet speaks."""
_MOST_EXAMPLES = 1000
_GUESSES = 3
_OVERLAPPING = {"type", "tone"}
"""A message can fit two of their categories, so a close second casts less doubt on the first."""
_SUREST_GUESS = 0.99
_CANDIDATES_PER_DOUBT = 10


@dataclass
class _Facet:
    name: str
    values: list[str] = field(default_factory=list)
    built_in: slice = field(default_factory=lambda: slice(0, 0))
    """Where its first values are in `CATEGORIES`."""
    examples: dict[bytes, Example] = field(default_factory=dict)
    _shift: Shift | None = None

    def add(self, fingerprint: bytes, example: Example) -> None:
        if example.value is not None and example.value not in self.values:
            self.values.append(example.value)
        self.examples.pop(fingerprint, None)
        self.examples[fingerprint] = example
        self._shift = None

    def prior(self, log_odds: Array) -> Array:
        """The log odds of the built-in values, then of the user's."""
        added = len(self.values) - len(log_odds)
        return np.concatenate([log_odds, [UNSUPPORTED] * added]) if added else log_odds

    def shift(self) -> Shift:
        if self._shift is None:
            newest = list(self.examples.values())[-_MOST_EXAMPLES:]
            self._shift = Shift(newest, self.values, np.array([self.prior(example.log_odds) for example in newest]))
        return self._shift


class _Opinion(NamedTuple):
    facet: _Facet
    evidence: Evidence
    prior: Array
    log_odds: Array
    likeness: Array | None

    def probabilities(self) -> Array:
        """A softmax in which "none of them" has log odds 0."""
        odds = np.exp(np.minimum(self.log_odds, 30))
        rivals = (odds.sum() - odds) / (2 if self.facet.name in _OVERLAPPING else 1)
        probabilities: Array = np.minimum(odds / (1 + odds + rivals), _SUREST_GUESS)
        return probabilities

    def label(self, column: int, probability: float) -> Label:
        facet = self.facet
        reason = ""
        if column < facet.built_in.stop - facet.built_in.start:
            reason = self.evidence.reason(facet.built_in.start + column)
        if self.likeness is not None and self.log_odds[column] > self.prior[column] + 1:
            reason = "like mail that you labelled" + (f", {reason}" if reason else "")
        return Label(facet.name, facet.values[column], probability, reason or "little speaks for it")


class Facets:
    """Labels messages from the first day, and follows corrections at once.

    >>> from mailwren import parse
    >>> bill = parse(b"Subject: Your invoice 2041\\n\\nThe amount due is $84.00, payable within 14 days.")
    >>> Facets().describe(bill)[0][:2]
    ('type', 'invoice')
    """

    def __init__(self, *, prior: WordWeights | None = None) -> None:
        """`prior` replaces the shipped word weights, so that a benchmark can leave out the mail that it scores."""
        self._words = prior or shipped()
        self._facets: dict[str, _Facet] = {}
        for name, values in BUILT_IN.items():
            start = CATEGORIES.index((name, values[0]))
            self._facets[name] = _Facet(name, list(values), slice(start, start + len(values)))

    def categories(self) -> dict[str, list[str]]:
        return {name: list(facet.values) for name, facet in self._facets.items()}

    def describe(self, message: Message) -> list[Label]:
        """At most one label for each facet. A facet that is below its bar says nothing."""
        labels = []
        for opinion in self._opinions(read(message)):
            if taught := opinion.facet.examples.get(message.fingerprint):
                if taught.value is not None:
                    labels.append(Label(opinion.facet.name, taught.value, 1.0, "you labelled it"))
            elif opinion.log_odds[best := int(opinion.log_odds.argmax())] > 0:
                probability = float(opinion.probabilities()[best])
                if probability >= BAR:
                    labels.append(opinion.label(best, probability))
        return labels

    def describe_many(self, messages: Iterable[Message]) -> list[list[Label]]:
        return [self.describe(message) for message in messages]

    def learn(self, message: Message, facet: str, value: str | None) -> None:
        """`None` says that none of the facet's categories fits. A new facet or value is created.

        A later lesson on the same message and facet replaces the earlier one.
        """
        reading = read(message)
        known = self._facets.setdefault(facet, _Facet(facet))
        log_odds = weigh(reading, self._words).log_odds[known.built_in]
        known.add(message.fingerprint, Example(likeness_vector(reading, self._words.vocabulary), log_odds, value))

    def learn_many(self, lessons: Iterable[tuple[Message, str, str | None]]) -> None:
        for message, facet, value in lessons:
            self.learn(message, facet, value)

    def doubts(self, messages: Sequence[Message], count: int) -> list[Doubt]:
        """The questions that would teach most: near the bar, unlike each other, and at most one for a message."""
        candidates: list[tuple[float, int, _Opinion, Reading]] = []
        for position, message in enumerate(messages):
            reading = read(message)
            if unasked := [one for one in self._opinions(reading) if message.fingerprint not in one.facet.examples]:
                worth, opinion = max(((_worth_asking(each), each) for each in unasked), key=lambda pair: pair[0])
                candidates.append((worth, position, opinion, reading))
        candidates.sort(key=lambda candidate: -candidate[0])
        del candidates[max(count, 0) * _CANDIDATES_PER_DOUBT :]
        if not candidates:
            return []
        worths = np.array([candidate[0] for candidate in candidates])
        vectors = [likeness_vector(candidate[3], self._words.vocabulary) for candidate in candidates]
        index = Index(vectors)
        doubts = []
        for _ in range(min(count, len(candidates))):
            _, position, opinion, _ = candidates[chosen := int(worths.argmax())]
            probabilities = opinion.probabilities()
            columns = (-opinion.log_odds).argsort(kind="stable")[:_GUESSES].tolist()
            guesses = [opinion.label(column, float(probabilities[column])) for column in columns]
            doubts.append(Doubt(position, opinion.facet.name, guesses))
            # The answer will also settle the messages that resemble this one.
            worths *= np.maximum(1 - index.likeness(vectors[chosen]), 1e-9)
            worths[chosen] = -np.inf
        return doubts

    def _opinions(self, reading: Reading) -> list[_Opinion]:
        evidence = weigh(reading, self._words)
        compared = any(facet.examples for facet in self._facets.values())
        vector = likeness_vector(reading, self._words.vocabulary) if compared else None
        opinions = []
        for facet in self._facets.values():
            if not facet.values:
                continue
            log_odds = prior = facet.prior(evidence.log_odds[facet.built_in])
            likeness = None
            if facet.examples and vector is not None:
                likeness = facet.shift().index.likeness(vector)
                log_odds = prior + facet.shift().of(likeness)
            opinions.append(_Opinion(facet, evidence, prior, log_odds, likeness))
        return opinions


def _worth_asking(opinion: _Opinion) -> float:
    best = opinion.probabilities().max()
    covered = 0 if opinion.likeness is None else opinion.likeness.max()
    return float(best * (1 - best) * (1 - covered))
