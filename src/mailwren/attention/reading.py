"""What a message says by itself, before any history is consulted."""

import re
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from math import log1p
from typing import NamedTuple
from zlib import crc32

import numpy as np

from mailwren.learning.state import Array
from mailwren.mail.message import Message
from mailwren.mail.quotes import split_quoted
from mailwren.mail.subjects import is_forward
from mailwren.mail.threads import plain_subject
from mailwren.mail.tokens import words

WORD_ROWS = 1 << 16
ADDRESSING = ("not named", "in copy", "among others", "to me alone")
ALONE = len(ADDRESSING) - 1
_READ_CHARACTERS, _READ_WORDS, _MOST_RECIPIENTS, _NEAREST_REFERENCES = 3000, 120, 20, 8
_QUESTION = re.compile(r"[?？](?![\w=&])")
_DIGITS = re.compile(r"\d+")
_REQUEST = re.compile(
    r" (?:(?:can|could|would|will|do|did|are|have) you|let (?:me|us) know|get back to|your (?:thoughts|comments|input)"
    r"|(?:please|pls) (?:advise|review|confirm|approve|send|reply|respond|check|call|forward|sign)"
    r"|(?:kannst|könntest|würdest|hast) du|(?:können|könnten|würden) sie|bescheid|bitte um) "
)
_DEADLINE = re.compile(
    r" (?:asap|urgent|urgently|deadline|as soon as possible|right away|overdue|eod|dringend|frist|spätestens|umgehend"
    r"|(?:by|before|until|due|bis) (?:today|tonight|tomorrow|noon|the end of|end of|close of|heute|morgen"
    r"|(?:mon|tues|wednes|thurs|fri)day|montag|dienstag|mittwoch|donnerstag|freitag)) "
)
_VOICES = {
    "I": "i me my ich mir mich",
    "you": "you your du dir dich ihnen",
    "we": "we our us wir uns",
    "thanks": "thanks thank thx danke dank",
    "please": "please pls bitte",
    "wish": "would like could need want möchte würde brauche",
    "doubt": "if whether think know what how ob wie",
    "meeting": "meet meeting lunch dinner available schedule visit interview termin treffen",
    "greeting": "hi hello dear hey hallo liebe lieber",
    "notice": "fyi info reminder announce announcement report",
    "attached": "attached attachment enclosed anbei anhang",
    "promotion": "unsubscribe click http https www free offer newsletter abmelden",
    "apology": "sorry hope apologize leider hoffe",
}
_VOICE_SETS = [frozenset(listed.split()) for listed in _VOICES.values()]
CUES = (
    *("reply", "forward", "bulk", "attachment", "quotes", "no text", "length", "short", "long", "subject length"),
    *("digits in subject", "question in subject", "questions", "early question", "requests", "exclaims", "digits"),
    *("closing question", "weekend", "named", "greeted", "colleague", *_VOICES),
)


class Reading(NamedTuple):
    """People and subjects are 63-bit keys, with 0 for none."""

    identity: int
    time: float
    sent: bool
    sender: int
    domain: int
    topic: int
    pattern: int
    """The start of the subject without its digits, which a series of reports shares."""
    message_id: int
    references: tuple[int, ...]
    """The parent first."""
    follows: bool
    recipients: tuple[int, ...]
    audience: int
    addressing: int
    to_count: int
    cc_count: int
    first: bool
    asks: bool = False
    deadline: bool = False
    cues: tuple[float, ...] = ()
    words: Array = np.zeros(0, np.intp)


@lru_cache(maxsize=4096)
def key(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest()) >> 1 if text else 0


def identity(message: Message) -> int:
    return key(message.fingerprint.hex())


class Reader:
    """Reads mail as one owner gets it."""

    def __init__(self, me: Iterable[str]) -> None:
        self._me = frozenset(address.strip().lower() for address in me) - {""}
        self._domains = {address.partition("@")[2] for address in self._me}
        self._names = {name for address in self._me for name in words(address.partition("@")[0]) if len(name) > 2}

    def envelope(self, message: Message) -> Reading:
        """Without the text, which costs most."""
        to = list(dict.fromkeys(one.address for one in message.to))
        cc = [one.address for one in message.cc if one.address not in to]
        topic, marked = plain_subject(message.subject)
        sent = message.sender.address in self._me
        everyone = (to + cc)[:_MOST_RECIPIENTS]
        return Reading(
            identity(message),
            message.date.timestamp(),
            sent,
            key(message.sender.address or message.sender.name),
            key(message.list_id or message.sender.domain),
            key(topic),
            key(_DIGITS.sub("", topic)[:12]),
            key(message.message_id),
            tuple(map(key, message.references[::-1][:_NEAREST_REFERENCES])),
            marked or bool(message.references),
            tuple(map(key, everyone)) if sent else (),
            key(" ".join(sorted(set(everyone) - self._me))),
            self._addressing(to, cc),
            len(to),
            len(cc),
            bool(to) and to[0] in self._me,
        )

    def read(self, message: Message) -> Reading:
        reading = self.envelope(message)
        if reading.sent:
            return reading
        own, quoted = split_quoted(message.text[:_READ_CHARACTERS])
        said, subject = words(own), words(message.subject[:200])
        opening = said[:_READ_WORDS]
        vocabulary, phrase = set(opening), f" {' '.join(subject + said[: 2 * _READ_WORDS])} "
        questions, requests = len(_QUESTION.findall(own)), len(_REQUEST.findall(phrase))
        forward = is_forward(message.subject)
        cues = (
            reading.follows and not forward,
            forward,
            message.bulk,
            bool(message.attachments),
            bool(quoted),
            not said,
            log1p(len(said)) / 2 - 2,
            len(said) < 12,
            len(said) > 250,
            log1p(len(subject)) - 1.5,
            bool(_DIGITS.search(message.subject)),
            "?" in message.subject,
            log1p(min(questions, 4)),
            bool(_QUESTION.search(own[:250])),
            log1p(min(requests, 3)),
            "!" in own,
            5 * sum(map(str.isdigit, opening)) / (len(opening) + 5),
            bool(_QUESTION.search(own[-120:])),
            message.date.weekday() > 4,
            not self._names.isdisjoint(vocabulary),
            not self._names.isdisjoint(said[:4]),
            message.sender.domain in self._domains,
            *[min(len(voice & vocabulary), 3) / 2 for voice in _VOICE_SETS],
        )
        terms = [*vocabulary, *[f"subject {word}" for word in subject]]
        return reading._replace(
            asks=bool(questions or requests),
            deadline=bool(_DEADLINE.search(phrase)),
            cues=cues,
            words=np.array(sorted({crc32(term.encode(errors="replace")) % WORD_ROWS for term in terms}), np.intp),
        )

    def _addressing(self, to: list[str], cc: list[str]) -> int:
        if self._me.isdisjoint(to):
            return int(not self._me.isdisjoint(cc))
        return ALONE if self._me.issuperset(to + cc) else ALONE - 1
