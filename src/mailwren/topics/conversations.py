"""Mail gathered into threads, in an order that depends on the mail alone."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from mailwren.learning.state import Array
from mailwren.mail.message import Message
from mailwren.mail.threads import Envelope, link
from mailwren.topics.features import Tokens, Traits, traits

_DAY = 86_400
_BATCH = 4000


@dataclass(frozen=True)
class Conversations:
    """The messages thread by thread, the oldest thread first."""

    tokens: list[Tokens]
    """Without their words, which are larger than all the rest."""
    vocabulary: Counter[str]
    positions: Array
    """Where each message stood in the input."""
    threads: Array
    """The thread of each message, from 0."""
    days: Array
    """When each thread began."""

    @classmethod
    def of(cls, messages: Iterable[Message | Traits]) -> "Conversations":
        envelopes: list[Envelope] = []
        tokens: list[Tokens] = []
        circles: dict[frozenset[str], frozenset[str]] = {}
        vocabulary: Counter[str] = Counter()
        for message in messages:
            one = message if isinstance(message, Traits) else traits(message)
            # Sets are large, and most mail goes to people who got other mail too.
            circle = circles.setdefault(one.envelope.recipients, one.envelope.recipients)
            envelopes.append(one.envelope._replace(recipients=circle, sender=sys.intern(one.envelope.sender)))
            tokens.append(Tokens(one.tokens.terms, one.tokens.counts, ""))
            vocabulary.update(one.tokens.words.split())
        by_date = sorted(range(len(tokens)), key=lambda at: (envelopes[at][:2], tokens[at]))
        links = link({rank: envelopes[at] for rank, at in enumerate(by_date)}, lambda _: "")
        firsts, threads = np.unique([links[rank].thread for rank in range(len(by_date))], return_inverse=True)
        order = threads.argsort(kind="stable")
        positions = np.array(by_date, np.intp)[order]
        days = np.array([envelopes[by_date[first]].date / _DAY for first in firsts], np.float32)
        return cls([tokens[at] for at in positions], vocabulary, positions, threads[order], days)

    def sample(self, threads: int, each: int) -> Array:
        """The first messages of at most so many threads, drawn from all times."""
        chosen = np.random.default_rng(0).permutation(len(self.days))[:threads]
        depths = np.arange(len(self.threads)) - self.threads.searchsorted(self.threads)
        return np.flatnonzero(np.isin(self.threads, chosen) & (depths < each))

    def batches(self) -> Iterator[slice]:
        """All messages, a few thousand at a time and in whole threads."""
        starts = np.unique(self.threads.searchsorted(self.threads[::_BATCH])).tolist()
        return (slice(start, end) for start, end in pairwise([*starts, len(self.threads)]))


def members(groups: Array | Sequence[int], count: int) -> sparse.csr_array:
    """Groups by items, with a 1 where the item is in the group. An item of group -1 is in none."""
    groups = np.asarray(groups)
    items = np.flatnonzero(groups >= 0)
    return sparse.csr_array((np.ones(len(items), np.float32), (groups[items], items)), shape=(count, len(groups)))
