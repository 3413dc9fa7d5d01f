"""What the filer reads from a message: everything that needs no knowledge of the mailbox."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from hashlib import blake2b
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from mailwren.learning.hashing import Texts, short
from mailwren.learning.state import Array
from mailwren.learning.vectors import BLOCKS, terms_of
from mailwren.mail.message import UNKNOWN_DATE, Message
from mailwren.mail.tokens import bare_subject, references, spaced_words, words

_MOST_CHARACTERS = 12_000
_MOST_SUBJECT = 300
_MOST_RECIPIENTS = 40
_OPENING_WORDS = 60
_OPENING_CHARACTERS = 400
_STEM = 5
_MOST_PARENTS = 4
_MOST_KEY = 4000
# So many messages are hashed together. More would not fit the processor's cache.
_GROUP = 40
_TERM_BITS = 32 + (BLOCKS - 1).bit_length()
_DIGITS = re.compile(r"\d+")


class Block(IntEnum):
    """The parts of a message's vector, each normalised by itself."""

    TEXT = 0
    SUBJECT = 1
    SENDER = 2
    RECIPIENTS = 3
    OPENING = 4
    PEOPLE = 5
    STEMS = 6
    FORM = 7


BLOCK_WEIGHTS = np.array([1.0, 0.45, 0.4, 0.4, 0.35, 0.3, 0.3, 0.2])


class Key(IntEnum):
    """What two messages can have exactly in common."""

    SENDER = 0
    DOMAIN = 1
    SUBJECT = 2
    RECIPIENTS = 3
    CIRCLE = 4
    """The same people, whichever of them wrote."""
    PATTERN = 5
    """The same sender, and a subject that starts alike but for its numbers."""
    THREAD = 6
    LIST = 7
    DELIVERY = 8


@dataclass(frozen=True, slots=True, eq=False)
class Profile:
    """Hashes only. In `keys`, `message_id` and `time`, 0 stands for unknown."""

    fingerprint: bytes
    time: float
    terms: Array
    """Sorted and distinct."""
    counts: Array
    keys: tuple[int, ...]
    message_id: int
    parents: tuple[int, ...]
    """The nearest messages that this one follows, parent first."""
    is_reply: bool
    recipients: int
    length: int

    def __reduce__(self) -> tuple[object, ...]:
        """For the way back from a worker process, on which arrays and frozen fields are slow."""
        rest = self.keys, self.message_id, self.parents, self.is_reply, self.recipients, self.length
        return _received, (self.fingerprint, self.time, self.terms.tobytes(), self.counts.tobytes(), rest)


def _received(fingerprint: bytes, time: float, terms: bytes, counts: bytes, rest: tuple[Any, ...]) -> Profile:
    return Profile(fingerprint, time, np.frombuffer(terms, np.int64), np.frombuffer(counts, np.float32), *rest)


class _Wording(NamedTuple):
    """A message as texts of tokens. The first two give the most terms, and the others those of one block each."""

    subject: str
    body: str
    in_text: str
    in_subject: str
    sender: str
    recipients: str
    in_opening: str
    people: str
    form: str


def _term_starts(*blocks: Block) -> Array:
    """For each message of a group and each of these blocks, the bits that stand above a hash."""
    return terms_of(np.array(blocks), np.arange(_GROUP)[:, None] << _TERM_BITS).ravel()


_WORDINGS = len(_Wording._fields)
_PLAIN_TERMS = _term_starts(Block.TEXT, Block.TEXT, *(block for block in Block if block is not Block.STEMS))
_HEAD_TERMS = _term_starts(Block.SUBJECT, Block.OPENING)
_STEM_TERMS = _term_starts(Block.STEMS, Block.STEMS)
_FORM_TERMS = _term_starts(Block.FORM)
_IS_SUBJECT = np.array([True, False] * _GROUP)
# Odd factors keep the kinds of key apart, and leave 0 as it is. Message ids, which follow, are of one kind.
_KINDS = np.array([2 * key + 3 for key in Key] + [1] * (1 + _MOST_PARENTS), np.uint64)


def profile(message: Message) -> Profile:
    """Tokenise and hash a message. This is pure, so it may run in another process."""
    return _profile_group([message])[0]


def profiles(messages: Sequence[Message]) -> Iterator[Profile]:
    """The same as `profile` gives for each, in about a third of the time."""
    for start in range(0, len(messages), _GROUP):
        yield from _profile_group(messages[start : start + _GROUP])


def hashed(tokens: Sequence[str]) -> Array:
    texts = Texts(tokens)
    return short(texts.hashes(texts.wholes()))


def stems(tokens: Iterable[str]) -> list[str]:
    """Cutting words short is a crude stemmer, but one that suits most languages."""
    return [token[:_STEM] for token in tokens]


def readable_words(message: Message) -> list[str]:
    """The distinct words that `profile` hashes."""
    return list(dict.fromkeys(words(f"{message.subject[:_MOST_SUBJECT]} {message.text[:_MOST_CHARACTERS]}")))


def wide_hash(data: bytes) -> int:
    return int.from_bytes(blake2b(data, digest_size=8).digest())


def _profile_group(messages: Sequence[Message]) -> list[Profile]:
    wordings: list[str] = []
    names: list[str] = []
    are_replies = []
    for message in messages:
        subject = message.subject[:_MOST_SUBJECT]
        bare = bare_subject(subject)
        wording = _wording(message, bare, subject.removesuffix(bare))
        wordings += wording
        names += _key_texts(message, wording.subject)
        are_replies.append(bare != subject or bool(message.references))
    texts = Texts(wordings + names)
    terms, lengths = _terms(texts, len(messages))
    terms, counts = _counted(terms)
    bounds = terms.searchsorted([number << _TERM_BITS for number in range(len(messages) + 1)]).tolist()
    terms &= (1 << _TERM_BITS) - 1
    all_keys = (texts.hashes(texts.wholes(len(wordings))).reshape(len(messages), -1) * _KINDS).tolist()
    return [
        Profile(
            fingerprint=message.fingerprint,
            time=max((message.date - UNKNOWN_DATE).total_seconds(), 0.0),
            terms=terms[start:end],
            counts=counts[start:end],
            keys=tuple(keys[: -1 - _MOST_PARENTS]),
            message_id=keys[-1 - _MOST_PARENTS],
            parents=tuple(filter(None, keys[-_MOST_PARENTS:])),
            is_reply=is_reply,
            recipients=min(len(message.to) + len(message.cc), _MOST_RECIPIENTS),
            length=length,
        )
        for message, (start, end), keys, is_reply, length in zip(
            messages, pairwise(bounds), all_keys, are_replies, lengths, strict=True
        )
    ]


def _wording(message: Message, subject: str, marks: str) -> _Wording:
    sender = message.sender
    addresses = [person.address for person in (message.to + message.cc)[:_MOST_RECIPIENTS]]
    domains = {address.partition("@")[2] for address in addresses}
    in_subject, in_opening = " ".join(references(subject)), " ".join(references(message.text[:_OPENING_CHARACTERS]))
    people = words(" ".join([sender.name, sender.address, message.list_id, message.delivered_to, *addresses])[:4000])
    # What kind of message it is, whatever it is about.
    form = f"marks:{marks[:2].lower()} to:{len(message.to).bit_length()} cc:{len(message.cc).bit_length()}"
    filenames = ""
    if message.attachments:
        form += "".join([f" type:{part.content_type[:100]}" for part in message.attachments[:5]])
        filenames = spaced_words(" ".join([part.filename[:100] for part in message.attachments[:10]]))
    return _Wording(
        " ".join(words(subject)),
        spaced_words(message.text[:_MOST_CHARACTERS])[: 3 * _MOST_CHARACTERS],  # folding can lengthen a text
        f"{in_subject} {in_opening} {filenames}",
        in_subject,
        f"{sender.address or sender.name} {sender.domain} {message.list_id}"[:_MOST_KEY],
        " ".join([*addresses, *domains, message.delivered_to, message.list_id])[:_MOST_CHARACTERS],
        in_opening,
        " ".join(set(people)),
        f"{form} bulk:{message.bulk}",
    )


def _terms(texts: Texts, messages: int) -> tuple[Array, list[int]]:
    """Every occurrence of a term, with its message's number in the bits above it; and the length of each body."""
    tokens, bounds = texts.tokens(messages * _WORDINGS)
    firsts: list[int] = bounds.tolist()
    subjects, bodies, rests = (firsts[wording:-1:_WORDINGS] for wording in range(3))
    lengths = [rest - body for body, rest in zip(bodies, rests, strict=True)]
    # The head is the subject and the body's opening, which follow each other. It is read again: in pairs and as stems.
    openings = [min(length, _OPENING_WORDS) for length in lengths]
    sizes = [
        size for one, body, opening in zip(subjects, bodies, openings, strict=True) for size in (body - one, opening)
    ]
    head = np.concatenate(
        [np.arange(one, body + size) for one, body, size in zip(subjects, bodies, openings, strict=True)]
    )
    starts = tokens.take(head, axis=1)
    np.minimum(starts[1], starts[0] + _STEM, out=starts[1])
    hashes = short(texts.hashes(np.concatenate([tokens, starts], axis=1)))
    whole, in_head, stem_hashes = hashes[: firsts[-1]], hashes.take(head), hashes[firsts[-1] :]
    blocks = _HEAD_TERMS[: 2 * messages].repeat(sizes)
    pairs = blocks[1:] | (in_head[:-1] * 1_000_003 + in_head[1:]) & 0xFFFFFFFF
    stem_terms = _STEM_TERMS[: 2 * messages].repeat(sizes) | stem_hashes
    terms = (
        _PLAIN_TERMS[: messages * _WORDINGS].repeat(bounds[1:] - bounds[:-1]) | whole,
        blocks | in_head,
        pairs[blocks[:-1] == blocks[1:]],
        stem_terms,
        stem_terms[_IS_SUBJECT[: 2 * messages].repeat(sizes)],
        _FORM_TERMS[:messages] | [length.bit_length() for length in lengths],
    )
    return np.concatenate(terms), lengths


def _counted(terms: Array) -> tuple[Array, Array]:
    """What `np.unique` gives, in a third of its time."""
    terms.sort()
    is_edge = np.empty(len(terms) + 1, np.bool_)
    is_edge[0] = is_edge[-1] = True
    np.not_equal(terms[1:], terms[:-1], out=is_edge[1:-1])
    (edges,) = is_edge.nonzero()
    return terms.take(edges[:-1]), (edges[1:] - edges[:-1]).astype(np.float32)


def _key_texts(message: Message, subject: str) -> list[str]:
    """One for each `Key`, then the message's id and those of its nearest parents."""
    sender = message.sender.address or message.sender.name
    addresses = {person.address or person.name for person in (message.to + message.cc)[:_MOST_RECIPIENTS]}
    parents = message.references[: -1 - _MOST_PARENTS : -1]
    texts = (
        sender,
        message.sender.domain,
        subject,
        " ".join(sorted(addresses)),
        " ".join(sorted(addresses | {sender})),
        sender and " ".join([sender, *_DIGITS.sub("", subject).split()[:2]]),
        message.references[0] if message.references else message.message_id,
        message.list_id,
        message.delivered_to,
        message.message_id,
        *parents,
        *[""] * (_MOST_PARENTS - len(parents)),
    )
    return [text[:_MOST_KEY] for text in texts]
