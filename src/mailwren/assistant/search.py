"""Searching stored mail, which needs no source to be reachable."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mailwren.assistant.batches import batches
from mailwren.assistant.home import Home
from mailwren.assistant.lookup import chosen_accounts
from mailwren.assistant.queries import Query
from mailwren.assistant.rows import MessageRow, message_rows
from mailwren.mail.flags import Flag
from mailwren.mail.quotes import split_at
from mailwren.search.forms import slips
from mailwren.search.scoring import RANKED_FIELDS, Fields, score
from mailwren.search.snippets import Span, highlights, snippet
from mailwren.search.sought import Sought
from mailwren.store import locations, matching, messages
from mailwren.store.messages import Indexed

MOST_RANKED = 1000
_READ_CLOSELY = 40
_LEAST_LENGTH = 100
_LONGEST_CORRECTED = 24
_MOST_CORRECTED = 8


@dataclass(frozen=True)
class Found(MessageRow):
    snippet: str
    highlights: list[Span]
    subject_highlights: list[Span]


@dataclass(frozen=True)
class Results:
    rows: list[Found]
    more: bool
    """Whether there are matches beyond these rows."""
    bounded: bool
    """Whether there were too many matches to rank them all."""
    suggestion: str | None
    """Where nothing was found: the query with its misspellings put right."""
    notes: list[str]


class _Ranking(NamedTuple):
    ids: list[int]
    bounded: bool


class _Texts(dict[int, Fields]):
    """Ranking and snippets read the same messages."""

    def load(self, home: Home, ids: Sequence[int]) -> None:
        missing = [number for number in ids if number not in self]
        self.update((number, _fields(one)) for number, one in messages.indexed(home.db, missing).items())


def search(home: Home, typed: str, limit: int | None, *, by_date: bool = False, offset: int = 0) -> Results:
    chosen_accounts(home)
    query, texts = Query(home, typed), _Texts()
    ids, bounded = _ranked(home, query, limit and offset + limit + 1, by_date, texts)
    shown = ids[offset:][:limit]
    rows = _found(home, query, shown, texts)
    suggestion = None if ids else _corrected(home, typed, query)
    return Results(rows, len(ids) > offset + len(shown), bounded, suggestion, query.caveats())


def found_rows(home: Home, typed: str, ids: Sequence[int]) -> list[Found]:
    return _found(home, Query(home, typed), ids, _Texts())


def scored(home: Home, typed: str, limit: int | None, *, by_date: bool = False) -> tuple[dict[int, float], bool]:
    """The best matches, scored by their text alone and so alike in any store; and whether the ranking was bounded."""
    query, texts = Query(home, typed), _Texts()
    ids, bounded = _ranked(home, query, limit and max(limit, _READ_CLOSELY), by_date, texts)
    terms = _ranked_terms(query)
    scores: dict[int, float] = {}
    for batch in batches(ids):
        texts.load(home, batch)
        scores |= {one: score(texts.pop(one), terms, read=False, answered=False) for one in batch if one in texts}
    return scores, bounded


def _ranked_terms(query: Query) -> list[tuple[str, Sought]]:
    return [(term.field, query.sought(term)) for term in query.words() if term.field in RANKED_FIELDS]


def _found(home: Home, query: Query, shown: Sequence[int], texts: _Texts) -> list[Found]:
    terms = [query.sought(term) for term in query.words() if term.field in ("", "body", "attachment")]
    in_subject = [query.sought(term) for term in query.words() if term.field in RANKED_FIELDS]
    rows = []
    for batch in batches(shown):
        texts.load(home, batch)
        for number, row in message_rows(home, batch).items():
            if fields := texts.pop(number, None):
                text, marked = snippet([fields.own, fields.attachments, fields.quoted], terms)
                subject = highlights(row.subject, in_subject)
                rows.append(Found(**vars(row), snippet=text, highlights=marked, subject_highlights=subject))
    return rows


def matching_ids(home: Home, query: str, limit: int | None, *, by_date: bool = False) -> list[int]:
    chosen_accounts(home)
    return _ranked(home, Query(home, query), limit, by_date, _Texts()).ids


def _ranked(home: Home, query: Query, limit: int | None, by_date: bool, texts: _Texts) -> _Ranking:
    db, wanted = home.db, query.filter()
    terms = _ranked_terms(query)
    if by_date or not terms:
        return _Ranking(matching.by_date(db, wanted, limit), False)
    ids = matching.newest(db, wanted, limit and max(limit, MOST_RANKED + 1))
    bounded, ranked = len(ids) > MOST_RANKED, ids[:MOST_RANKED]
    if len(ranked) > _READ_CLOSELY:
        ranked = _roughly_ordered(home, query, ranked)
    best = ranked[:_READ_CLOSELY]
    texts.load(home, best)
    located = locations.of_messages(db, best)

    def worth(number: int) -> float:
        read, answered = (any(copy.flags & flag for copy in located[number]) for flag in (Flag.SEEN, Flag.ANSWERED))
        return score(texts[number], terms, read=read, answered=answered)

    best = sorted((number for number in best if number in texts), key=worth, reverse=True)
    return _Ranking(list(dict.fromkeys(best + ranked + ids))[:limit], bounded)


def _roughly_ordered(home: Home, query: Query, newest: list[int]) -> list[int]:
    """Without reading them: those that say the words themselves come first, and the shortest of those before others."""
    own = matching.newest(home.db, query.filter("subject own sender"), MOST_RANKED)
    wanted = query.filter("subject")
    if len(own) == MOST_RANKED and len(query.words()) > 1:
        # Common words seldom share a subject, so looking further back would read the whole index.
        oldest, _ = messages.dates_and_senders(home.db, own[-1:])[own[-1]]
        wanted = wanted._replace(period=(max(oldest, wanted.period[0]), wanted.period[1]))
    in_subject = matching.newest(home.db, wanted, MOST_RANKED // 5) if len(own) > _READ_CLOSELY else []
    ids, saying, titled = list(dict.fromkeys(in_subject + own + newest)), {*own, *in_subject}, set(in_subject)
    lengths = matching.own_lengths(home.db, ids)
    return sorted(ids, key=lambda one: (one not in saying, (lengths[one] + _LEAST_LENGTH) / (1 + 9 * (one in titled))))


def _fields(one: Indexed) -> Fields:
    message = one.message
    own, quoted = split_at(message.text, one.quotes)
    others = [part for person in message.to + message.cc for part in person]
    others += [attachment.filename for attachment in message.attachments]
    return Fields(message.subject, own, " ".join(message.sender), " ".join(others), quoted, one.attachment_text)


def _corrected(home: Home, typed: str, query: Query) -> str | None:
    corrected = typed
    for term in [term for term in query.words() if term.text.isalpha()][:_MOST_CORRECTED]:
        sought = query.sought(term)
        word = "".join(sought.spellings[0])
        known = sought.inflections or matching.frequencies(home.db, [word], 1)
        if not known and len(sought.spellings[0]) == 1 and 2 < len(word) <= _LONGEST_CORRECTED:
            counts = matching.frequencies(home.db, sorted(slips(word)), 200)
            likeliest = max(counts, key=counts.__getitem__, default=term.text)
            corrected = re.sub(rf"\b{term.text}\b(?!:)", likeliest, corrected)
    return corrected if corrected != typed and matching.newest(home.db, Query(home, corrected).filter(), 1) else None
