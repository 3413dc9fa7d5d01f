"""What topics are found from: the words, people and lists of each message, as hashed terms in blocks."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple
from zlib import crc32

import numpy as np
from scipy import sparse

from mailwren.learning.state import Array
from mailwren.mail.message import Message
from mailwren.mail.quotes import quoted_spans
from mailwren.mail.terms import FUNCTION_WORDS
from mailwren.mail.threads import Envelope, envelope
from mailwren.mail.tokens import bare_subject, words

MOST_CHARACTERS = 5000
_MOST_SUBJECT = 300
_MOST_WORDS = 250
_MOST_RECIPIENTS = 40
_OPENING_WORDS = 25
_LONGEST_WORD = 30
_MOST_TERMS = 60_000
_HASH_BITS = 29
_HASH_MASK = (1 << _HASH_BITS) - 1
# Added to a block's squared length, so that a block of nothing but commonplaces stays light.
_PADDING = 2.0


class Block(IntEnum):
    """The parts of a message's vector, each normalised by itself."""

    TEXT = 0
    SUBJECT = 1
    SENDER = 2
    PEOPLE = 3
    OPENING = 4


BLOCK_WEIGHTS = np.array([1.0, 0.4, 0.45, 0.5, 0.4], np.float32)


class Tokens(NamedTuple):
    terms: bytes
    """A 32-bit number for each: its block, then a hash."""
    counts: bytes
    words: str
    """The words of the text block, with spaces between."""


class Traits(NamedTuple):
    envelope: Envelope
    tokens: Tokens


def traits(message: Message) -> Traits:
    """Tokenise and hash a message. This is pure, so it may run in another process."""
    return Traits(envelope(message, quoted_spans(message.text[:MOST_CHARACTERS])), _tokens(message))


def _tokens(message: Message) -> Tokens:
    subject = words(bare_subject(message.subject[:_MOST_SUBJECT]))
    counted = Counter(subject + words(message.text[:MOST_CHARACTERS]))
    telling = _telling(counted)[:_MOST_WORDS]
    written = " ".join(telling)
    # The subject and the opening are the first of these words, so one hashing serves three blocks.
    hashes = np.array(list(map(crc32, written.encode(errors="replace").split())), np.uint32) & _HASH_MASK
    sender = message.sender
    people = [sender, *(message.to + message.cc)[:_MOST_RECIPIENTS]]
    names = {message.list_id, *(one.address or one.name for one in people), *(one.domain for one in people)}
    terms = np.concatenate(
        [
            hashes,
            hashes[: len(_telling(set(subject)))] | _mark(Block.SUBJECT),
            _terms(Block.SENDER, [sender.address or sender.name, sender.domain, message.list_id]),
            _terms(Block.PEOPLE, sorted(names)),
            hashes[:_OPENING_WORDS] | _mark(Block.OPENING),
        ]
    )
    counts = bytes([count if count < 255 else 255 for count in map(counted.__getitem__, telling)])
    return Tokens(terms.tobytes(), counts.ljust(len(terms), b"\1"), written)


def _telling(found: Iterable[str]) -> list[str]:
    return [word for word in found if word not in FUNCTION_WORDS and 1 < len(word) <= _LONGEST_WORD]


def _mark(block: Block) -> int:
    return block << _HASH_BITS


def _terms(block: Block, names: Iterable[str]) -> Array:
    mark = _mark(block)
    return np.array([crc32(name.encode(errors="replace")) & _HASH_MASK | mark for name in names if name], np.uint32)


def _all_terms(mail: Iterable[Tokens]) -> Array:
    return np.frombuffer(b"".join(one.terms for one in mail), np.uint32)


@dataclass(frozen=True)
class Space:
    """The terms that recur in some mail, and how rare each is."""

    terms: Array
    rarity: Array
    """One more than there are terms: the last is that of any other term."""

    @classmethod
    def of(cls, mail: Sequence[Tokens], me: Iterable[str] = ()) -> "Space":
        terms, spread = np.unique(_all_terms(mail), return_counts=True)
        terms, spread = terms[spread > 1], spread[spread > 1]
        if len(terms) > _MOST_TERMS:
            kept = np.sort(np.argsort(-spread, kind="stable")[:_MOST_TERMS])
            terms, spread = terms[kept], spread[kept]
        rarity = np.log((len(mail) + 1) / np.append(spread, 1)).astype(np.float32)
        addresses = [address.strip().lower() for address in me]
        for block in (Block.SENDER, Block.PEOPLE):
            rarity[:-1][np.isin(terms, _terms(block, addresses))] = 0
        return cls(terms, rarity)

    @property
    def text_columns(self) -> int:
        """How many of the first columns are words of the text."""
        return int(self.terms.searchsorted(_mark(Block.SUBJECT)))

    def vectors(self, mail: Sequence[Tokens]) -> sparse.csr_array:
        """Tf-idf rows that would have length 1 if the terms outside the space had columns too."""
        terms = _all_terms(mail)
        counts = np.frombuffer(b"".join(one.counts for one in mail), np.uint8)
        rows = np.arange(len(mail), dtype=np.int32).repeat([len(one.counts) for one in mail])
        distinct, places = np.unique(terms, return_inverse=True)
        is_known = np.isin(distinct, self.terms, assume_unique=True)
        columns = np.where(is_known, self.terms.searchsorted(distinct), -1).astype(np.int32)[places]
        values = (1 + np.log(counts, dtype=np.float32)) * self.rarity[columns]
        blocks = terms >> _HASH_BITS
        cells = rows * len(Block) + blocks
        values *= BLOCK_WEIGHTS[blocks] / np.sqrt(np.bincount(cells, values * values) + _PADDING)[cells]
        values /= np.sqrt(np.bincount(rows, values * values) + 1e-12)[rows]
        kept = (columns >= 0) & (values > 0)
        starts = rows[kept].searchsorted(np.arange(len(mail) + 1)).astype(np.int32)
        return sparse.csr_array((values[kept], columns[kept], starts), shape=(len(mail), len(self.terms)))

    def words(self, vocabulary: Counter[str]) -> list[str]:
        """The word of each text column. Of two words with one hash, the commoner."""
        ordered = sorted(sorted(vocabulary), key=vocabulary.__getitem__)
        by_term = dict(zip(_terms(Block.TEXT, ordered).tolist(), ordered, strict=True))
        return [by_term[term] for term in self.terms[: self.text_columns].tolist()]


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    return scaled_rows(matrix, 1 / np.maximum(row_lengths(matrix), 1e-12))


def row_lengths(matrix: sparse.csr_array) -> Array:
    squares = sparse.csr_array((np.square(matrix.data), matrix.indices, matrix.indptr), shape=matrix.shape)
    lengths: Array = np.sqrt(squares @ np.ones(matrix.shape[1], np.float32))
    return lengths


def scaled_rows(matrix: sparse.csr_array, factors: Array) -> sparse.csr_array:
    values = matrix.data * factors.astype(np.float32).repeat(np.diff(matrix.indptr))
    # SciPy sorts indices in place, so two matrices must not share them.
    return sparse.csr_array((values, matrix.indices.copy(), matrix.indptr), shape=matrix.shape)


def vectors(messages: Iterable[Message | Traits], *, me: Iterable[str] = ()) -> sparse.csr_array:
    """A row of length 1 for each message, or of zeros if it shares nothing with the others.

    The columns are the terms that recur among these messages, so only the rows of one call can be compared.
    """
    mail = [one.tokens if isinstance(one, Traits) else _tokens(one) for one in messages]
    matrix = Space.of(mail, me).vectors(mail)
    matrix.sum_duplicates()
    return unit_rows(matrix)
