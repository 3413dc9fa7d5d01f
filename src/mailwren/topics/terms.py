"""Clusters of the words of some mail, and the words that each word goes with."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from mailwren.learning.term_clusters import LEAST_BITS, Closeness, TermClusters, cluster_terms, index_terms
from mailwren.mail.message import Message
from mailwren.mail.quotes import split_quoted
from mailwren.mail.terms import stem, term_of
from mailwren.mail.tokens import bare_subject, words

KeyOf = Callable[[str], str]
_CHARACTERS_READ = 2000
_MOST_RELATED = 6
_LEAST_CLOSENESS = 0.25
# In little mail one topic is a large share of all, and its words must not pass for stop words.
_LITTLE_MAIL, _BITS_IN_LITTLE_MAIL = 200, 1.5


class Term(NamedTuple):
    key: str
    word: str
    """Its most usual spelling."""
    related: list[str]
    """The words of its cluster that are closest to it."""


@dataclass(frozen=True)
class MailTerms:
    columns: dict[str, int]
    clusters: TermClusters
    groups: list[list[Term]]
    """Each cluster's terms, the most central first."""

    def transform(self, messages: Iterable[Message]) -> csr_array:
        """For each message, how often it uses the words of each cluster."""
        return self.clusters.transform(count_terms(list(map(words_read, messages)), self.columns))

    def tightest_first(self) -> list[list[Term]]:
        """The groups by how many related words their terms have, which puts those of everyday words last."""
        return sorted(self.groups, key=lambda group: -sum(len(term.related) for term in group) / (len(group) + 10))


def words_read(message: Message) -> list[str]:
    text = message.text[: 4 * _CHARACTERS_READ]
    own, _ = split_quoted(text)
    return words(f"{bare_subject(message.subject)}\n{(own.strip() or text)[:_CHARACTERS_READ]}")


def count_terms(documents: Sequence[Sequence[str]], columns: dict[str, int], key_of: KeyOf = term_of) -> csr_array:
    column_of = {word: columns.get(key_of(word), -1) for word in set().union(*documents)}
    found = np.array([column_of[word] for document in documents for word in document], np.intp)
    rows = np.repeat(np.arange(len(documents)), list(map(len, documents)))
    known = found >= 0
    return csr_array((np.ones(known.sum(), np.float32), (rows[known], found[known])), (len(documents), len(columns)))


def spellings(documents: Iterable[Sequence[str]], key_of: KeyOf = term_of) -> dict[str, str]:
    """Each term's most usual spelling."""
    usual: dict[str, str] = {}
    for word, _ in Counter(chain.from_iterable(documents)).most_common():
        if key := key_of(word):
            usual.setdefault(key, word)
    return dict(sorted(usual.items()))


def cluster_words(messages: Iterable[Message], count: int | None = None) -> MailTerms:
    """One message stands for all under its subject, or the words of a long thread would pass for a cluster."""
    by_subject = {bare_subject(one.subject).casefold() or one.fingerprint: one for one in messages}
    documents = sorted({tuple(words_read(message)) for message in by_subject.values()})
    # The measure of stop words lets the rarer ones through, such as "whom", which nobody wants to be offered.
    key_of = cache(lambda word: stem(word) and term_of(word))
    spelled = spellings(documents, key_of)
    keys, columns = list(spelled), {key: column for column, key in enumerate(spelled)}
    # A word that one long message repeats is no closer to the rest of that message for it.
    holds = count_terms(documents, columns, key_of).sign()
    bits = LEAST_BITS if len(documents) > _LITTLE_MAIL else _BITS_IN_LITTLE_MAIL
    clusters = cluster_terms(holds, count, terms=index_terms(holds, least_bits=bits))
    by_term, groups = csr_array(holds.T), []
    for cluster in range(clusters.count):
        members = clusters.members(cluster)
        shown = [spelled[keys[column]] for column in members]
        related = [[shown[other] for other in others] for others in _closest(by_term[members])]
        groups.append(list(map(Term, [keys[column] for column in members], shown, related)))
    return MailTerms(columns, clusters, groups)


def _closest(terms: csr_array) -> list[list[int]]:
    closeness = Closeness(terms)(terms.T.toarray())
    np.fill_diagonal(closeness, 0)
    order = np.argsort(-closeness, axis=1, kind="stable")[:, :_MOST_RELATED]
    return [best[row[best] >= _LEAST_CLOSENESS].tolist() for row, best in zip(closeness, order, strict=True)]
