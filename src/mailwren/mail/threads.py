"""Which messages make one conversation, and which answers which.

Reply headers decide where they lead to a message. Otherwise a reply is matched with mail of its subject, by what it
quotes, who takes part and when. The result depends on the messages alone, never on the order in which they came.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from mailwren.mail.message import Message
from mailwren.mail.quotes import split_at, split_quoted
from mailwren.mail.tokens import bare_subject, words

_DAY = 86_400
_QUOTE_REACH = 120 * _DAY
_PEOPLE_REACH = 21 * _DAY
_CLOCK_ERROR = _DAY
# Looking at this many neighbours keeps the work linear where thousands of messages share a subject.
_EARLIER, _LATER = 40, 3
_NEAREST_REFERENCES = 7
# An id that nobody holds and that more subjects than this refer to is some program's constant.
_MOST_SUBJECTS = 5
_LINE_START, _SHORTEST_LINE, _MOST_LINES = 24, 12, 60
_TAG = re.compile(r"\s*(?:\[[^\]\d]{1,30}\]|\*+[^*\d]{1,30}\*+|external\s*:)\s*", re.IGNORECASE)
_FORMER_SUBJECT = re.compile(r"(?:[(\[] ?wa[sr]\b|[:：])(.+)", re.IGNORECASE)
_LONG_LINE = re.compile(r"^[> \t]*+(?!\*?[\w-]++ ?[:：])(\w.{47})", re.MULTILINE)
_QUOTED_OPENINGS = 4
# Four different characters, which a rule or a border lacks.
_VARIED = re.compile(r"(.)\1*+(.)(?:\1|\2)*+(.)(?:\1|\2|\3)*+.", re.DOTALL)


class Envelope(NamedTuple):
    """What threading needs of a message, most of its text aside. They sort by date."""

    date: int
    fingerprint: bytes
    message_id: str
    references: tuple[str, ...]
    subject: str
    former_subject: str
    """The end of "New (was: Old)", or what follows a reply mark that is not known as one."""
    sender: str
    recipients: frozenset[str]
    list_id: str
    says_reply: bool
    quotes: bool
    opening: str
    """The start of its first long line, by which a reply under another subject is traced to it."""
    quoted_openings: tuple[str, ...]

    @property
    def may_reply(self) -> bool:
        # List archives drop the recipients, and with them the "Re:".
        return self.says_reply or self.quotes or not self.recipients


class Link(NamedTuple):
    thread: int
    """The lowest number among the conversation's messages."""
    parent: int | None


def envelope(message: Message, quotes: Sequence[Sequence[int]]) -> Envelope:
    """`quotes` are the spans of its text that quote other mail."""
    own, quoted = split_at(message.text, quotes)
    subject, marked = plain_subject(message.subject)
    former = _FORMER_SUBJECT.search(_unmarked(message.subject)[0]) if quotes else None
    return Envelope(
        int(message.date.timestamp()),
        message.fingerprint,
        message.message_id,
        message.references[:1] + message.references[1:][-_NEAREST_REFERENCES:],
        subject,
        plain_subject(former[1].lstrip(": "))[0] if former else "",
        message.sender.address or message.sender.name,
        frozenset([one.address or one.name for one in message.to + message.cc]),
        message.list_id,
        marked or bool(message.references),
        bool(quotes),
        next(_long_lines(own), ""),
        () if message.references else tuple(islice(_long_lines(quoted), _QUOTED_OPENINGS)),
    )


def _long_lines(text: str) -> Iterator[str]:
    return (line[1] for line in _LONG_LINE.finditer(text))


@lru_cache(4096)
def plain_subject(subject: str) -> tuple[str, bool]:
    """Its letters without the tags of lists and gateways, and whether it is marked as a reply or forward.

    >>> plain_subject("[Choir] AW: [EXT] Re: Tenors, at 7?")
    ('tenorsat7', True)
    """
    bare, marked = _unmarked(subject)
    return "".join(words(bare)), marked


def _unmarked(subject: str) -> tuple[str, bool]:
    marked = False
    while True:
        if (bare := bare_subject(subject)) != subject:
            subject, marked = bare, True
        elif (tag := _TAG.match(subject)) and tag.end() < len(subject):
            subject = subject[tag.end() :]
        else:
            return subject, marked


def meeting_points(one: Envelope) -> dict[str, bool]:
    """Names under which a message meets others, and whether it looks for them there or is only to be found.

    Messages bear on each other's links only through a name that somebody looks under. So the messages that are
    connected in this way can be threaded apart from all others.
    """
    points = {f"{one.date // _QUOTE_REACH} {name}": False for name in _found_under(one)}
    if one.may_reply:
        periods = range((one.date - _QUOTE_REACH) // _QUOTE_REACH, (one.date + _CLOCK_ERROR) // _QUOTE_REACH + 1)
        points |= {f"{period} {name}": True for period in periods for name in _subjects(one) + _quoted(one)}
    return points | {f"<{name}": True for name in (one.message_id, *one.references) if name}


def _found_under(one: Envelope) -> list[str]:
    return [one.subject, f">{one.opening}"] if one.opening else [one.subject]


def _quoted(one: Envelope) -> list[str]:
    return [f">{opening}" for opening in one.quoted_openings]


def _subjects(one: Envelope) -> list[str]:
    return [one.subject, one.former_subject] if one.former_subject else [one.subject]


def link(envelopes: Mapping[int, Envelope], text_of: Callable[[int], str]) -> dict[int, Link]:
    """The thread and the parent of each numbered message. Text is asked for only where headers do not tell."""
    numbers = sorted(envelopes, key=envelopes.__getitem__)
    mail = [envelopes[number] for number in numbers]
    headers, groups = _Headers(mail), _Groups(len(mail))
    ancestors = [headers.ancestors(at) for at in range(len(mail))]
    guesses = _guesses(mail, [not found for found in ancestors], lambda at: text_of(numbers[at]))
    parents: dict[int, int] = {}
    # Newest first, so that it is the oldest message of a loop that goes without a parent.
    for at in reversed(range(len(mail))):
        parent = ancestors[at][-1] if ancestors[at] else guesses.get(at)
        if parent is not None and groups.join(at, parent):
            parents[at] = numbers[parent]
    for at, found in enumerate(ancestors):
        for relative in (*found, *headers.peers(at)):
            groups.join(at, relative)
    lowest: dict[int, int] = {}
    for at in sorted(range(len(mail)), key=numbers.__getitem__):
        lowest.setdefault(groups.find(at), numbers[at])
    return {number: Link(lowest[groups.find(at)], parents.get(at)) for at, number in enumerate(numbers)}


class _Groups:
    """Union-find."""

    def __init__(self, size: int) -> None:
        self._above = list(range(size))

    def find(self, at: int) -> int:
        above = self._above
        while above[at] != at:
            above[at] = above[above[at]]
            at = above[at]
        return at

    def join(self, one: int, other: int) -> bool:
        """Returns whether they were apart."""
        first, second = sorted((self.find(one), self.find(other)))
        self._above[second] = first
        return first != second


class _Headers:
    """What Message-IDs and references say. A message is its position in `mail`, which is in the order of time."""

    def __init__(self, mail: Sequence[Envelope]) -> None:
        self._mail = mail
        self._holders: dict[str | tuple[str, str], list[int]] = defaultdict(list)
        self._first_version: dict[tuple[str, str, int, str], int] = {}
        self._first_to_refer: dict[str, dict[str, int]] = defaultdict(dict)
        for at, one in enumerate(mail):
            if one.message_id and self._first_version.setdefault(self._identity(one), at) == at:
                self._holders[one.message_id].append(at)
                self._holders[one.message_id, one.subject].append(at)
            for name in one.references:
                self._first_to_refer[name].setdefault(one.subject, at)

    @staticmethod
    def _identity(one: Envelope) -> tuple[str, str, int, str]:
        """Shared by the copy in Sent and the one that came back from a list with a footer."""
        return one.message_id, one.sender, one.date, one.subject

    def ancestors(self, at: int) -> list[int]:
        """Those that are there, the nearest last. A reused id means its latest holder, of this subject if any is."""
        one, found = self._mail[at], []
        for name in one.references:
            if holders := self._holders.get((name, one.subject)) or self._holders.get(name):
                found.append(holders[max(bisect_left(holders, at) - 1, 0)])
        return found

    def peers(self, at: int) -> Iterator[int]:
        """Another version of the message, and replies to the same missing messages."""
        one = self._mail[at]
        yield self._first_version.get(self._identity(one), at)
        for name in one.references:
            if name not in self._holders:
                firsts = self._first_to_refer[name]
                yield firsts[one.subject] if len(firsts) > _MOST_SUBJECTS else next(iter(firsts.values()))


class _Lines:
    """How the lines of a text start, which survives quoting and most rewrapping. Often only one side is needed."""

    def __init__(self, text: str) -> None:
        self._own, self._quoted = split_quoted(text)

    @cached_property
    def own(self) -> frozenset[str]:
        return _line_starts(self._own)

    @cached_property
    def quoted(self) -> frozenset[str]:
        return _line_starts(self._quoted)


def _line_starts(text: str) -> frozenset[str]:
    lines = text.replace(">", "").replace(" ", "").replace("\t", "").split("\n", 4 * _MOST_LINES)
    starts = [line[:_LINE_START] for line in lines if len(line) >= _SHORTEST_LINE]
    return frozenset(islice(filter(_VARIED.match, starts), _MOST_LINES))


def _guesses(mail: Sequence[Envelope], is_loose: Sequence[bool], text_of: Callable[[int], str]) -> dict[int, int]:
    """A likely parent for each reply that headers lead nowhere from."""
    by_name: dict[str, list[int]] = defaultdict(list)
    loose: dict[str, list[int]] = defaultdict(list)
    for at, one in enumerate(mail):
        for name in _found_under(one):
            by_name[name].append(at)
        if is_loose[at] and one.may_reply:
            loose[one.subject].append(at)

    @lru_cache(4 * _EARLIER)
    def lines_of(at: int) -> _Lines:
        return _Lines(text_of(at))

    guesses = {}
    for at in (at for replies in loose.values() for at in replies):
        reply = mail[at]
        near = [other for subject in _subjects(reply) for other in _near(mail, by_name[subject], at)]
        if (parent := _likeliest(mail, at, near, lines_of)) is None:
            quoted = (other for name in _quoted(reply) for other in _near(mail, by_name[name], at))
            parent = max((other for other in quoted if other < at and _share_people(reply, mail[other])), default=None)
        if parent is not None:
            guesses[at] = parent
    return guesses


def _near(mail: Sequence[Envelope], positions: Sequence[int], at: int) -> list[int]:
    middle, date = bisect_left(positions, at), mail[at].date
    around = positions[max(middle - _EARLIER, 0) : middle + 1 + _LATER]
    return [other for other in around if other != at and -_CLOCK_ERROR <= date - mail[other].date <= _QUOTE_REACH]


def _likeliest(mail: Sequence[Envelope], at: int, near: Sequence[int], lines_of: Callable[[int], _Lines]) -> int | None:
    reply = mail[at]
    if len(near) == 1 and near[0] < at and _share_people(reply, mail[near[0]]) and _may_follow(reply, mail[near[0]]):
        return near[0]  # no text could change that
    quoted = lines_of(at).quoted if reply.quotes and near else frozenset()
    ranked = []
    for other in near:
        candidate = mail[other]
        is_quoted = bool(quoted) and not quoted.isdisjoint(lines_of(other).own)
        if other > at:
            # Only a wrong clock puts the start of a conversation after a reply that quotes it.
            if is_quoted and not candidate.says_reply and not candidate.quotes:
                ranked.append((False, False, False, -other, other))
            continue
        same_people = _share_people(reply, candidate)
        quote_alike = reply.says_reply and bool(quoted) and not quoted.isdisjoint(lines_of(other).quoted)
        if is_quoted or (same_people and (quote_alike or _may_follow(reply, candidate))):
            answers = is_quoted or candidate.sender != reply.sender
            ranked.append((is_quoted and same_people, is_quoted, answers, other, other))
    return max(ranked)[-1] if ranked else None


def _share_people(reply: Envelope, earlier: Envelope) -> bool:
    """One shared address is not enough: the owner is on all of the owner's mail."""
    if not reply.recipients and not earlier.recipients:
        return True
    if reply.list_id and reply.list_id == earlier.list_id:
        return True
    if reply.list_id or earlier.list_id:
        return not reply.recipients.isdisjoint(earlier.recipients)
    if reply.sender == earlier.sender:
        return not reply.recipients.isdisjoint(earlier.recipients)
    if reply.sender in earlier.recipients:
        return earlier.sender in reply.recipients or len(reply.recipients & earlier.recipients - {reply.sender}) > 0
    return earlier.sender in reply.recipients and not reply.recipients.isdisjoint(earlier.recipients)


def _may_follow(reply: Envelope, earlier: Envelope) -> bool:
    """Without a quote to go by. Mail that merely repeats a subject, as notifications do, follows nothing."""
    if not reply.subject or reply.subject != earlier.subject or reply.date - earlier.date > _PEOPLE_REACH:
        return False
    return reply.says_reply or (not reply.recipients and (reply.quotes or reply.sender != earlier.sender))
