"""The ways to narrow a search, each with the number of matches that it would leave."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from mailwren.assistant.facet_guesses import count_unguessed, labels_of
from mailwren.assistant.facet_names import SHIPPED, UnlabelledError, facet_names
from mailwren.assistant.home import Home
from mailwren.assistant.queries import Query
from mailwren.assistant.search import MOST_RANKED
from mailwren.mail.flags import Flag
from mailwren.mail.roles import Role
from mailwren.search.query import QUOTES, closed
from mailwren.store import folders, fulltext, locations, matching, messages
from mailwren.store.folders import Folder

_OF_A_KIND = 6
_OF_A_FACET = 4
_YEARS = 12
_READ_AT_A_GLANCE = 30
_LAST_LOCAL_TIME = 1 << 32


@dataclass(frozen=True)
class Narrowing:
    label: str
    count: int
    chosen: bool
    """Whether the query holds it already."""
    query: str
    """With it, or if it is chosen, without it."""


@dataclass(frozen=True)
class Narrowings:
    counted: int
    bounded: bool
    """Whether there are more matches than these newest ones."""
    groups: dict[str, list[Narrowing]]
    lacks_facets: bool


def narrowings(home: Home, typed: str, *, quickly: bool = False) -> Narrowings:
    """`quickly` leaves the facets out if much mail would have to be read for them."""
    ids, bounded = _matches(home, typed)
    lacks_facets = quickly and count_unguessed(home, ids) > _READ_AT_A_GLANCE
    headers, located = messages.dates_and_senders(home.db, ids).values(), locations.of_messages(home.db, ids)
    names = _findable_under(list(folders.every(home.db).values()))
    places = Counter(name for one in ids for name in {n for copy in located[one] for n in names.get(copy.folder, ())})
    senders = Counter(sender for _, sender in headers if sender)
    dates = [date for date, _ in headers]
    years = Counter(str(_year(date)) for date in dates if date > 0)
    period = min(dates, default=0), max(dates, default=0)
    attached = matching.Filter(f'marks : "{fulltext.HAS_ATTACHMENT}"', matching.one_of(ids), period)
    unread = sum(not any(copy.flags & Flag.SEEN for copy in copies) for copies in located.values() if copies)
    states = [
        ("Unread", unread, "is:unread"),
        ("With attachment", len(matching.newest(home.db, attached, None)), "has:attachment"),
    ]
    groups = {
        "State": states,
        "Folder": _terms("folder", places.most_common(_OF_A_KIND)),
        "Sender": _terms("from", senders.most_common(_OF_A_KIND)),
        "Year": _terms("date", sorted(years.items(), reverse=True)[:_YEARS]),
        **({} if lacks_facets else _facet_groups(home, ids)),  # last, so that nothing moves when they follow
    }
    offered = {
        kind: [_narrowing(typed, label, count, term) for label, count, term in terms if count]
        for kind, terms in groups.items()
    }
    return Narrowings(len(ids), bounded, {kind: rows for kind, rows in offered.items() if rows}, lacks_facets)


def _matches(home: Home, typed: str) -> tuple[list[int], bool]:
    wanted = Query(home, typed).filter()
    try:
        found = matching.newest(home.db, wanted, MOST_RANKED + 1)
    except UnlabelledError:  # counts are not worth reading older mail for
        return matching.newest(home.db, wanted._replace(work_out=None), MOST_RANKED), True
    return found[:MOST_RANKED], len(found) > MOST_RANKED


def _facet_groups(home: Home, ids: Sequence[int]) -> dict[str, list[tuple[str, int, str]]]:
    counts: dict[str, Counter[str]] = {facet: Counter() for facet in facet_names(home)}
    for labels in labels_of(home, ids).values():
        for one in labels:
            counts.setdefault(one.facet, Counter())[one.value] += 1
    return {
        facet.capitalize() if facet in SHIPPED else f"Your {facet}": _terms(facet, values.most_common(_OF_A_FACET))
        for facet, values in counts.items()
    }


def _year(date: int) -> int:
    moment = datetime.fromtimestamp(0, UTC) + timedelta(seconds=date)
    # Not every system knows its time zone for the distant past or future.
    return (moment.astimezone() if 86_400 < date < _LAST_LOCAL_TIME else moment).year


def _findable_under(every: Sequence[Folder]) -> dict[int, list[str]]:
    """The names by which `folder:` finds each folder: its own, and those of the folders above it."""
    tops = {(one.account, one.name) for one in every if one.role is not Role.INBOX}

    def above(one: Folder) -> Iterator[str]:
        names = (one.name[: slash.start()] for slash in re.finditer("/", one.name))
        return (name for name in names if (one.account, name) in tops)

    return {one.id: [one.name, *above(one)] for one in every}


def _terms(field: str, counts: Sequence[tuple[str, int]]) -> list[tuple[str, int, str]]:
    """A value with a quotation mark, or with no letter or digit, cannot be written in a query."""
    return [
        (value, count, f"{field}:{value}" if re.fullmatch(r"[\w@./-]+", value) else f'{field}:"{value}"')
        for value, count in counts
        if set(QUOTES).isdisjoint(value) and any(map(str.isalnum, value))
    ]


def _narrowing(typed: str, label: str, count: int, term: str) -> Narrowing:
    without, chosen = re.subn(rf"(?<!\S)(?<!OR )(?<!NOT ){re.escape(term)}(?!\S| OR )\s*", "", typed)
    return Narrowing(label, count, bool(chosen), without.strip() if chosen else f"{closed(typed)} {term}")
