"""The fields of the query language. A capability adds its own by adding to these tables."""

import re
from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime, time
from typing import TypeVar

from mailwren.assistant.home import Home
from mailwren.assistant.lookup import below_level, chosen_accounts, folders_named, message_by_id, similar_name
from mailwren.mail.flags import Flag
from mailwren.search.periods import parse_period
from mailwren.search.query import QueryError, Term
from mailwren.store import facets, folders, fulltext, matching
from mailwren.store.matching import ALL_TIME, Condition

Choice = TypeVar("Choice")

COLUMNS = {
    "": "",
    "subject": "subject",
    "body": "own quoted",
    "from": "sender",
    "to": "recipients",
    "cc": "copied",
    "list": "list",
    "filename": "filenames",
    "attachment": "attachments",
}
"""The fields that hold words, with their columns in the index."""
NAME_FIELDS = frozenset({"from", "to", "cc", "list", "filename"})
MARKS = {"attachment": fulltext.HAS_ATTACHMENT, "attachments": fulltext.HAS_ATTACHMENT}
"""The values of `has:`."""

_STATES: dict[str, Callable[[Home], Condition]] = {
    "unread": lambda home: matching.without_flag(home.db, Flag.SEEN),
    "read": lambda home: matching.with_flag(home.db, Flag.SEEN),
    "flagged": lambda home: matching.with_flag(home.db, Flag.FLAGGED),
    "starred": lambda home: matching.with_flag(home.db, Flag.FLAGGED),
    "answered": lambda home: matching.with_flag(home.db, Flag.ANSWERED),
    "spam": lambda home: _spam(home),
    "labelled": lambda home: facets.LABELLED,
}
_SIZE = re.compile(r"(\d{1,12}(?:[.,]\d{1,2})?) ?([kmg]?)(?:i?b)?")
_LARGEST = 1 << 62


def chosen(field: str, value: str, choices: Mapping[str, Choice]) -> Choice:
    if value.lower() not in choices:
        remedy = f"Choose from {', '.join(choices)}" if choices else "There is nothing to choose from yet"
        raise QueryError(f'"{field}:{value}" has no meaning', remedy)
    return choices[value.lower()]


def _in_folder(home: Home, name: str) -> Condition:
    """With those below it. Where no folder has the name, a role such as sent will do."""
    every = list(folders.every(home.db).values())
    named = folders_named(every, name) or [one for one in every if one.role == name.lower()]
    named = named or below_level(every, name)
    if not named:
        similar = similar_name(every, name)
        raise QueryError(f'There is no folder "{name}"', f'Try "{similar}"' if similar else "Run `mailwren folders`")
    # Some servers keep every folder below the inbox.
    above = {(one.account, f"{one.name}/") for one in named if one.role != "inbox"}
    below = [one for one in every if any(one.account == key and one.name.startswith(top) for key, top in above)]
    return matching.in_folders(home.db, {one.id for one in named + below})


def _in_account(home: Home, name: str) -> Condition:
    return matching.in_folders(home.db, folders.of_account(home.db, chosen_accounts(home, name)[0].id))


def _in_thread(home: Home, short_id: str) -> Condition:
    from mailwren.assistant.threads import conversation

    return matching.one_of(member.message for member in conversation(home, message_by_id(home, short_id)[0]))


def _in_topic(home: Home, name: str) -> Condition:
    from mailwren.assistant.organizing.plan import topic_messages

    return matching.one_of(topic_messages(home, name))


def _spam(home: Home) -> Condition:
    from mailwren.assistant.spam import spam_ids

    return matching.one_of(spam_ids(home))


def _at_level(home: Home, field: str, value: str) -> Condition:
    from mailwren.assistant.priority_inbox import at_level

    level = chosen(field, value, {name: name for name in ("high", "normal", "low")})
    return matching.one_of(at_level(home, field, level, int(datetime.now().timestamp())))


def caveat(home: Home, term: Term) -> str | None:
    """For a term that looks at only a part of the mail that it could hold for."""
    if (term.field, term.text.lower()) == ("is", "spam"):
        from mailwren.assistant.spam import spam_ids_caveat

        return spam_ids_caveat(home)
    if term.field in ("priority", "importance"):
        from mailwren.assistant.priority_inbox import at_level_caveat

        return at_level_caveat(home, term.field, int(datetime.now().timestamp()))
    return None


def _bytes(typed: str) -> int:
    if not (size := _SIZE.fullmatch(typed.lower())):
        raise QueryError(f'"{typed}" is not a size', "Write it as 500K or 2.5M")
    return min(int(float(size[1].replace(",", ".")) * 1024 ** " kmg".index(size[2] or " ")), _LARGEST)


CONDITIONS: dict[str, Callable[[Home, str], Condition]] = {
    "folder": _in_folder,
    "in": _in_folder,
    "label": _in_folder,
    "account": _in_account,
    "thread": _in_thread,
    "topic": _in_topic,
    "is": lambda home, value: chosen("is", value, _STATES)(home),
    "priority": lambda home, value: _at_level(home, "priority", value),
    "importance": lambda home, value: _at_level(home, "importance", value),
    "larger": lambda home, value: matching.sized(home.db, _bytes(value) + 1, _LARGEST),
    "smaller": lambda home, value: matching.sized(home.db, 0, _bytes(value) - 1),
}


def _midnight(day: date) -> int:
    # Not every system knows its time zone for the distant past or future.
    return int(datetime.combine(day, time(), None if 1971 <= day.year < 3000 else UTC).timestamp())


def _during(typed: str) -> tuple[int, int]:
    start, dots, end = typed.partition("..")
    end, today = end if dots else start, date.today()
    return (
        _midnight(parse_period(start, today).first) if start else ALL_TIME[0],
        _midnight(parse_period(end, today).after) if end else ALL_TIME[1],
    )


def _since(typed: str) -> tuple[int, int]:
    return _during(typed)[0], ALL_TIME[1]


def _before(typed: str) -> tuple[int, int]:
    return ALL_TIME[0], _during(typed)[0]


PERIODS = {"after": _since, "newer_than": _since, "before": _before, "older_than": _before, "date": _during}
FIELDS = frozenset([*filter(None, COLUMNS), *CONDITIONS, *PERIODS, "has", "saved"])
