"""The to-do list: what others asked of the owner, what the owner promised, and what they are waiting for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Literal

from mailwren.assistant.home import Home
from mailwren.assistant.lookup import chosen_accounts, message_by_id
from mailwren.assistant.todo_finding import (
    Scope,
    catch_up,
    catch_up_if_free,
    is_far_behind,
    items_in,
    load_acts,
    own_mail,
    read_messages,
    scope_of,
)
from mailwren.errors import MailwrenError
from mailwren.facets.todo import Kind, is_sure, kind_of
from mailwren.search.periods import parse_period
from mailwren.store import messages, todo
from mailwren.store.database import TURN_SECONDS
from mailwren.store.todo import Found, Item

__all__ = ["add", "begin", "catch_up", "catch_up_if_free", "decide", "is_far_behind", "scopes", "todo_list"]

NOT_CAUGHT_UP = "Another program is writing to the store, so the newest mail has not been looked at."

HEADINGS = {"asked": "Asked of you", "promised": "You promised", "waiting": "Waiting for"}
STATES = {
    "done": "done",
    "dismissed": "not a to-do",
    "answered": "answered",
    "promised": "became a promise",
    "similar": "like one you dismissed",
}
Decision = Literal["done", "dismissed", "open"]
_MOST_RECONSIDERED = 2000


@dataclass(frozen=True)
class Todo:
    id: str
    """The message's id, a dot, and the item's number within the message."""
    kind: str
    sentence: str
    verb: str
    noun: str
    probability: float
    state: str
    closed_by: str | None
    """The id of the reply that closed it."""
    person: str
    """The other side."""
    date: str
    message: str
    message_id: str
    subject: str


@dataclass(frozen=True)
class TodoList:
    since: str
    counts: dict[str, int]
    """Of each kind, however many rows were asked for."""
    rows: list[Todo]


@dataclass(frozen=True)
class Decided:
    rows: list[Todo]
    similar: int
    """How many other items left the list, or came back, because of what this taught."""


def scopes(home: Home, account: str | None = None, since: str | None = None) -> list[Scope]:
    """`since` is a date as people type it. Without it, each account's list begins where it always has."""
    start = _seconds(since) if since and since.strip() else None
    return [scope_of(home, one, start) for one in chosen_accounts(home, account)]


def begin(home: Home, account: str | None = None) -> None:
    """Keep the date at which the list begins at first use, so that no item expires."""
    for one in chosen_accounts(home, account):
        if (scope := scope_of(home, one)).is_first_use:
            with home.db.if_free(TURN_SECONDS):  # or else the next use is the first
                todo.set_start(home.db, one.id, scope.since)


def _seconds(typed: str) -> int:
    first, _ = parse_period(typed, date.today())
    return int(datetime.combine(min(max(first, date(1970, 1, 3)), date(3000, 1, 1)), time()).timestamp())


def start_from(home: Home, account: str | None, since: str) -> str:
    """Move the beginning of the list, and give its date."""
    start = _seconds(since)
    for one in chosen_accounts(home, account):
        todo.set_start(home.db, one.id, start)
    return date.fromtimestamp(start).isoformat()


def todo_list(
    home: Home,
    covered: Sequence[Scope],
    kind: str | None = None,
    *,
    closed: bool = False,
    limit: int | None = None,
    offset: int = 0,
) -> TodoList:
    """As of the last `catch_up`. Newest first, or last closed first; `limit` and `offset` count within each kind."""
    items = [item for item in items_in(home, covered) if (item.state != "open") == closed]
    items.sort(key=lambda item: (-(item.decided or 0) * closed, -item.date, item.message, item.start))
    groups = {name: [item for item in items if item.kind == name] for name in HEADINGS}
    shown = [item for name, group in groups.items() if kind in (None, name) for item in group[offset:][:limit]]
    since = date.fromtimestamp(max(min(scope.since for scope in covered), 2 * 86_400))
    return TodoList(since.isoformat(), {name: len(group) for name, group in groups.items()}, _rows(home, shown))


def _rows(home: Home, items: Sequence[Item]) -> list[Todo]:
    mail = messages.load(home.db, {item.message for item in items})
    rows = []
    for item in items:
        if message := mail.get(item.message):
            mine = item.kind == kind_of(item.verb, mine=True) or item.kind == Kind.PROMISED
            others = [one.name or one.address for one in (message.to if mine else [message.sender])] or [""]
            rows.append(
                Todo(
                    id=f"{item.message}.{item.number}",
                    kind=item.kind,
                    sentence=" ".join(message.text[item.start : item.stop].split()),
                    verb=item.verb,
                    noun=item.noun,
                    probability=item.probability,
                    state=item.state,
                    closed_by=str(item.reply) if item.reply and item.state != "open" else None,
                    person=others[0] + f" +{len(others) - 1}" * (len(others) > 1),
                    date=message.date.isoformat(),
                    message=str(item.message),
                    message_id=message.message_id,
                    subject=message.subject,
                )
            )
    return rows


def decide(home: Home, ids: Sequence[str], state: Decision) -> Decided:
    """A message's id stands for all its items. Nothing changes if any id is wrong."""
    db = home.db
    with db.writing(durable=True):
        items = list(dict.fromkeys(item for typed in ids for item in _named(home, typed)))
        for item in items:
            todo.decide(db, item, state, messages.last_id(db) if state == "open" else None)
    taught = state == "dismissed" or any(item.state == "dismissed" for item in items)
    return Decided(
        _rows(home, [_again(home, item.message, item.start) for item in items]), _reconsider(home) if taught else 0
    )


def _named(home: Home, typed: str) -> list[Item]:
    parts = re.fullmatch(r"#?([0-9]{1,18})(?:\.([0-9]{1,9}))?,?", typed.strip())
    every = todo.of_message(home.db, int(parts[1])) if parts else []
    if parts and (found := [item for item in every if not parts[2] or item.number == int(parts[2])]):
        return found
    raise MailwrenError(f'There is no to-do "{typed}"', "Take an id from `mailwren todo`")


def _again(home: Home, message: int, start: int) -> Item:
    return next(item for item in todo.of_message(home.db, message) if item.start == start)


def _reconsider(home: Home) -> int:
    """Judge the undecided items anew after a correction, and count those that change."""
    acts = load_acts(home)
    undecided = [item for item in items_in(home, scopes(home)) if not item.decided]
    changed = [
        item
        for item in sorted(undecided, key=lambda item: -item.date)[:_MOST_RECONSIDERED]
        if is_sure(acts.of_sentence(todo.sentence(home.db, item.message, item.start, item.stop)))
        == (item.state == "similar")
    ]
    with home.db.writing():
        for item in changed:
            todo.doubt(home.db, item, item.state != "similar")
    return len(changed)


def add(home: Home, short_id: str, quoted: str, *, promise: bool = False) -> Todo:
    """Make a to-do of the sentence that holds these words, and learn from it."""
    number, message = message_by_id(home, short_id)
    verb, acts = "commit" if promise else "request", load_acts(home)
    act = acts.learn_from(message, quoted, verb)
    if not act:
        raise MailwrenError(
            f'The sender of message {number} wrote no sentence with "{quoted}"',
            f"Take a few words from `mailwren show {number}`",
        )
    kind = kind_of(verb, mine=bool(own_mail(home, {number: message})))
    with home.db.writing(durable=True):
        read_messages(home, [number], acts)
        todo.put_item(home.db, number, Found(act.start, act.end, str(kind), verb, act.noun, act.probability, False))
        todo.decide(home.db, _again(home, number, act.start), "open", messages.last_id(home.db), verb)
    return _rows(home, [_again(home, number, act.start)])[0]
