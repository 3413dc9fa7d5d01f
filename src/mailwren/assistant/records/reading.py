"""Reading as much mail for records as a question needs, and no more."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from mailwren.assistant.home import Home
from mailwren.assistant.records.concepts import ontology
from mailwren.assistant.records.entering import enter, settle
from mailwren.assistant.records.loading import day_of, load
from mailwren.errors import MailwrenError
from mailwren.extraction.frames import TEMPLATES
from mailwren.extraction.records.combining import Record
from mailwren.extraction.records.ontology import Concept
from mailwren.search.periods import Period, parse_period
from mailwren.store import accounts
from mailwren.store import records as store

ALL = "all"
_RECENT = timedelta(days=365)
_EARLIEST, _LATEST = date(1900, 1, 1), date(9000, 1, 1)


@dataclass(frozen=True)
class Span:
    """What a listing covers."""

    period: Period
    label: str
    is_default: bool = False

    def period_of(self, concept: Concept) -> Period | None:
        """The default only spares reading old mail, so it does not limit a concept that reads none."""
        return None if self.is_default and concept.name not in TEMPLATES else self.period


def span_of(home: Home, typed: str | None) -> Span:
    """`2027`, `this-year`, `2026-10..2027-03` or `all`. The default begins a year before the newest mail."""
    text, today = (typed or "").strip(), date.today()
    if text.casefold() == ALL:
        return Span(Period(_EARLIEST, _LATEST), "of all time")
    if not text:
        newest = max((account.clock for account in accounts.every(home.db)), default=0)
        first = date.fromisoformat(day_of(min(newest, int(time.time())) or int(time.time()))) - _RECENT
        return Span(Period(first, _LATEST), f"since {first}", is_default=True)
    start, dots, end = (piece.strip() for piece in text.partition(".."))
    first = parse_period(start, today).first if start else _EARLIEST
    after = parse_period(end or start, today).after if end or not dots else _LATEST
    if after <= first:
        raise MailwrenError(f'The period "{text}" ends before it begins', "Put the earlier date first")
    if not end and dots:
        return Span(Period(first, after), f"since {first}")
    return Span(Period(first, after), f"from {first} to {after - timedelta(1)}")


def _mail_period(concept: Concept, period: Period) -> Period:
    """A trip is booked long before it begins, and an invoice may be sent weeks after its date."""
    first, after = (min(max(day, _EARLIEST), _LATEST) for day in period)
    return Period(first - timedelta(concept.mail_days[0]), after + timedelta(concept.mail_days[1]))


def read_mail(home: Home, ids: Sequence[int], names: Iterable[str] = TEMPLATES) -> None:
    """Enter what these messages say of the ready concepts."""
    from mailwren.assistant.extracting import frames_of

    concepts, found = ontology(home), frames_of(home, store.counting(home.db, ids))
    for name in names:
        frames = {message: [one for one in some if one.template == name] for message, some in found.items()}
        enter(home, concepts, name, frames)


def _read_candidates(home: Home, name: str, period: Period, after: int = 0) -> None:
    from mailwren.assistant.extracting import candidates

    if name in TEMPLATES:
        read_mail(home, [message for message in candidates(home, name, period) if message > after], [name])
    else:
        from mailwren.assistant.templates_records import enter_records

        enter_records(home, name, period, after)


def catch_up(home: Home, names: Iterable[str], period: Period) -> None:
    """Read the mail that may hold these concepts' records of a period. What has been read before is cached."""
    concepts = ontology(home)
    for name in names:
        _read_candidates(home, name, _mail_period(concepts[name], period))
    settle(home)


def catch_up_around(home: Home, concept: Concept, period: Period) -> None:
    """As `catch_up`, and within the same mail also for the concepts that this one is linked with by values."""
    concepts = ontology(home)
    pairs = [{one.name, way.target} for one in concepts.values() for way in one.relations.values() if way.by]
    for name in concepts:
        if name == concept.name or {name, concept.name} in pairs:
            _read_candidates(home, name, _mail_period(concept, period))
    settle(home)


def read_new_mail(home: Home, period: Period, after: int) -> None:
    """The mail of a period whose ids come after this one."""
    for name in ontology(home):
        _read_candidates(home, name, period, after)
    settle(home)


def listed_ids(home: Home, concept: Concept, period: Period | None, *, dismissed: bool = False) -> list[int]:
    """Newest first. Records without any date, such as projects, are in every period."""
    if period is None:
        return store.listing(home.db, concept.name, dismissed=dismissed)
    dated = store.listing(home.db, concept.name, str(period.first), str(period.after), dismissed=dismissed)
    return dated + store.listing(home.db, concept.name, after="0", dismissed=dismissed)


def records_of(home: Home, ids: Sequence[int]) -> list[Record]:
    """The records that these messages belong to, with what other mail that has been read says of them."""
    read_mail(home, ids)
    settle(home)
    return list(load(home, store.of_messages(home.db, ids)).values())
