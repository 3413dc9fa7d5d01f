"""Topics for mail that has no folders."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mailwren.errors import MailwrenError
from mailwren.learning.state import Array
from mailwren.mail.message import Message
from mailwren.topics.conversations import Conversations, members
from mailwren.topics.features import Space, Traits, unit_rows
from mailwren.topics.hierarchy import Hierarchy
from mailwren.topics.methods import SMALLEST_TOPIC, Assign, Batch, by_factorising, by_neighbours
from mailwren.topics.naming import name_topics
from mailwren.topics.sampling import spread

METHODS = ("neighbours", "nmf")
MOST_TOPICS = 500
_SAMPLED_THREADS = 4000
_SAMPLED_OF_THREAD = 8
_NAMED_FROM = 40


@dataclass(frozen=True, eq=False, repr=False)
class Topics:
    assignment: list[int]
    """A topic for each message: 0 is the largest, and -1 is none."""
    fit: Array
    """The cosine of each message and its topic's centroid, or 0."""
    terms: list[str]
    weights: Array
    """Topics by `terms`, none negative."""
    centroids: Array
    """A row of length 1 for each topic."""
    _positions: Array
    """The messages in an order that does not depend on that of the input."""
    _messages: Sequence[Message | Traits] = ()
    _me: Sequence[str] = ()

    def __repr__(self) -> str:
        return f"<Topics: {self.count} for {len(self.assignment)} messages>"

    @property
    def count(self) -> int:
        return len(self.centroids)

    @cached_property
    def sizes(self) -> list[int]:
        return [len(found) for found in self._ranked]

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self.weights)

    @cached_property
    def names(self) -> list[str]:
        """A folder name for each topic. It reads the messages again, so they must have come as a list or tuple."""
        messages = [one for one in self._messages if isinstance(one, Message)]
        if len(messages) != len(self.assignment):
            raise MailwrenError(
                "Topics are named from whole messages, and these were not kept",
                "Give propose_topics a list of messages, or call name_topics with samples",
            )
        samples = [self.sample(topic, _NAMED_FROM) for topic in range(self.count)]
        return name_topics([[messages[at] for at in sample] for sample in samples], me=self._me)

    def typical(self, topic: int, n: int = 5) -> list[int]:
        """The positions of the `n` messages that fit the topic best, the best first."""
        return self._ranked[topic][:n]

    def sample(self, topic: int, n: int) -> list[int]:
        """The positions of `n` messages from the whole breadth of the topic, the best fit first."""
        return spread(self._ranked[topic], n)

    @cached_property
    def _ranked(self) -> list[list[int]]:
        ranked: list[list[int]] = [[] for _ in range(self.count)]
        for at in self._positions[np.argsort(-self.fit[self._positions], kind="stable")].tolist():
            if self.assignment[at] >= 0:
                ranked[self.assignment[at]].append(at)
        return ranked


def propose_topics(
    messages: Iterable[Message | Traits],
    count: int | None = None,
    *,
    method: str = METHODS[0],
    me: Iterable[str] = (),
) -> Topics:
    """Groups mail into `count` topics, or fewer if it has too little variety; by default, as many as it shows.

    `messages` is read once, and may be a stream. `me` has the owner's addresses, which are no evidence.
    """
    _check(count, method)
    me = (me,) if isinstance(me, str) else tuple(me)
    mail = Conversations.of(messages)
    sampled = mail.sample(_SAMPLED_THREADS, _SAMPLED_OF_THREAD)
    tokens = [mail.tokens[at] for at in sampled]
    space = Space.of(tokens, me)
    sample = Batch(space.vectors(tokens), mail.threads[sampled])
    topic_of, fit = np.full(len(mail.tokens), -1), np.zeros(len(mail.tokens), np.float32)
    centroids = np.zeros((0, len(space.terms)), np.float32)
    if sample.messages.nnz:
        assign = _learned(method, sample, space, mail, count)
        found = assign(sample)
        centroids = unit_rows(members(found, found.max() + 1) @ sample.vectors).toarray()
        topic_of[mail.positions], fit[mail.positions] = _assigned(mail, space, assign, centroids)

    sizes = np.bincount(topic_of[topic_of >= 0], minlength=len(centroids))
    kept = [topic for topic in _first_seen(topic_of[mail.positions]) if centroids[topic].any()]
    kept = sorted((topic for topic in kept if count or sizes[topic] >= SMALLEST_TOPIC), key=lambda at: -sizes[at])
    numbers = np.full(len(centroids) + 1, -1)
    numbers[kept] = range(len(kept))
    assignment, centroids = numbers[topic_of], centroids[kept]
    words = space.words(mail.vocabulary)
    readable = [column for column, word in enumerate(words) if not word.isdigit()]
    return Topics(
        assignment.tolist(),
        fit * (assignment >= 0),
        [words[column] for column in readable],
        centroids[:, readable],
        centroids,
        mail.positions,
        tuple(messages) if isinstance(messages, list | tuple) else (),
        me,
    )


def _check(count: int | None, method: str) -> None:
    if method not in METHODS:
        raise MailwrenError(f"There is no method {method!r} of finding topics", f"Choose {' or '.join(METHODS)}")
    if count is not None and not 1 <= count <= MOST_TOPICS:
        raise MailwrenError(f"Cannot propose {count} topics", f"Ask for 1 to {MOST_TOPICS}, or leave the number open")


def _learned(method: str, sample: Batch, space: Space, mail: Conversations, count: int | None) -> Assign:
    if method != "nmf":
        return by_neighbours(sample, mail.days, count)
    # The paper takes the number of topics as given.
    count = count or int(by_neighbours(sample, mail.days, None)(sample).max()) + 1
    return by_factorising(sample, space.text_columns, min(max(count, 1), len(sample.numbers)))


def _assigned(mail: Conversations, space: Space, assign: Assign, centroids: Array) -> tuple[Array, Array]:
    """The topic and the fit of each message."""
    topics, fit = np.full(len(mail.tokens), -1), np.zeros(len(mail.tokens), np.float32)
    # The row of zeros is for topic -1, and for any topic that the sample did not show.
    table = np.vstack([centroids, np.zeros(len(space.terms), np.float32)])
    for part in mail.batches():
        batch = Batch(space.vectors(mail.tokens[part]), mail.threads[part])
        found = assign(batch)[batch.places]
        topics[part] = found = np.where(found < len(centroids), found, -1)
        entries = batch.messages.tocoo()
        fit[part] = np.bincount(entries.row, entries.data * table[found[entries.row], entries.col], len(found))
    return topics, fit


def _first_seen(topics: Array) -> list[int]:
    return [topic for topic in dict.fromkeys(topics.tolist()) if topic >= 0]
