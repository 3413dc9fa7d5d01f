"""The conditions of which learned rules are made: those that a reader can check at a glance and a server can test."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mailwren.mail.message import Message
from mailwren.mail.senders import is_provider
from mailwren.mail.terms import is_cjk, stem
from mailwren.mail.tokens import bare_subject, words
from mailwren.rules.facts import CASE_FORMS
from mailwren.rules.model import Test

_MOST_RECIPIENTS = 10
_SUBJECT_CHARACTERS = 100
_LONGEST_PHRASE = 3
_SHORTEST_WORD = 3
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~\u2010-\u2027\u3000-\u3011\uff01-\uff0f\uff1a-\uff1f]+")
_PLAIN_ADDRESS = re.compile(r"\w[\w.+=-]*@[\w-]+(?:\.[\w-]+)+", re.ASCII)
_TIMES = """january february march april may june july august september october november december jan feb mar apr jun
jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday today tomorrow januar februar
märz mai juni juli oktober dezember montag dienstag mittwoch donnerstag freitag samstag sonntag heute morgen"""
_PASSING = frozenset(_TIMES.split())


class Kind(NamedTuple):
    field: str
    operator: str
    merit: float
    """Among conditions that fit the past about as well, the learners take the one with more."""
    doubt: float
    """How many days of mistakes a rule with it is charged in advance."""


LIST = Kind("list", "is", 1.0, 0.7)
SENDER = Kind("from", "is", 0.99, 1)
DOMAIN = Kind("from", "domain", 0.96, 1)
PHRASE = Kind("subject", "contains", 0.93, 0.7)
WORD = Kind("subject", "contains", 0.9, 2)
RECIPIENT = Kind("recipient", "is", 0.8, 3)


class Cue(NamedTuple):
    kind: Kind
    text: str

    @property
    def test(self) -> Test:
        # Sieve ignores the case of A to Z only.
        return Test(self.kind.field, self.kind.operator, self.text, "any" if self.text.isascii() else "ascii")


def cues_of(message: Message) -> tuple[Cue, ...]:
    """
    >>> [cue.text for cue in cues_of(Message(b"", subject="Re: Minutes of the Board, May 2024"))]
    ['minutes', 'board']
    """
    found = [Cue(LIST, message.list_id)] if message.list_id else []
    sender = message.sender
    addresses = [(SENDER, sender.address)]
    addresses += [(RECIPIENT, party.address) for party in (message.to + message.cc)[:_MOST_RECIPIENTS]]
    found += [Cue(kind, address) for kind, address in addresses if _PLAIN_ADDRESS.fullmatch(address)]
    if _PLAIN_ADDRESS.fullmatch(sender.address) and not is_provider(sender.domain):
        found.append(Cue(DOMAIN, sender.domain))
    return tuple(dict.fromkeys([*found, *_subject_cues(message.subject)]))


def _subject_cues(subject: str) -> Iterator[Cue]:
    text = CASE_FORMS["ascii"](bare_subject(subject))
    spans = [found for found in _WORD.finditer(text[: _SUBJECT_CHARACTERS + 1]) if found.end() <= _SUBJECT_CHARACTERS]
    telling = [_tells(found[0]) for found in spans]
    for length in range(_LONGEST_PHRASE, 1, -1):
        for at, (first, last) in enumerate(zip(spans, spans[length - 1 :], strict=False)):
            phrase = text[first.start() : last.end()]
            if telling[at] and telling[at + length - 1] and not any(map(str.isdigit, phrase)):
                yield Cue(PHRASE, phrase)
    for found, tells in zip(spans, telling, strict=True):
        if is_cjk(found[0]):
            yield from (Cue(WORD, pair) for pair in words(found[0]) if _is_pair(pair) and pair in text)
        elif tells and len(found[0]) >= _SHORTEST_WORD:
            yield Cue(WORD, found[0])


def _tells(word: str) -> bool:
    """Numbers and dates fit the past well, and then never come again."""
    return not any(map(str.isdigit, word)) and word not in _PASSING and bool(stem(word.casefold()))


def _is_pair(word: str) -> bool:
    return len(word) == 2 and is_cjk(word) and bool(stem(word))
