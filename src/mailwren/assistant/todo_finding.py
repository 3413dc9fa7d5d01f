"""Keeping the to-do list up to date: reading new mail for items, and closing those that a reply has settled."""

import time
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

from mailwren.assistant.batches import batches
from mailwren.assistant.home import Home
from mailwren.assistant.threads import update_threads
from mailwren.facets.acts import ACTS_VERSION, Acts, acts_of
from mailwren.facets.todo import Gist, Kind, closes, gist, is_mass_mail, todos
from mailwren.mail.message import Message
from mailwren.mail.roles import Role
from mailwren.store import addresses, folders, messages, threads, todo
from mailwren.store.accounts import Account
from mailwren.store.database import TURN_SECONDS
from mailwren.store.todo import Found, Item

_FIRST_DAYS = 30
_DAY = 86_400
_MOST_CORRECTIONS = 500
_A_MOMENTS_WORK = 50


class Scope(NamedTuple):
    """The part of one account that the list covers."""

    since: int
    listed: list[int]
    """The folders whose mail has to-dos."""
    read: list[int]
    """The folders whose mail can close one: the trash too."""
    is_first_use: bool = False
    """Whether `since` would move on with new mail, unless it is kept now."""


def scope_of(home: Home, account: Account, since: int | None = None) -> Scope:
    every = folders.of_account(home.db, account.id).values()
    read = [one for one in every if one.is_read and one.role not in (Role.JUNK, Role.DRAFTS)]
    listed = [one.id for one in read if one.role is not Role.TRASH]
    since = todo.start_of(home.db, account.id) if since is None else since
    if since is not None:
        return Scope(since, listed, [one.id for one in read])
    now, span = int(time.time()), _FIRST_DAYS * _DAY
    dates = todo.newest_dates(home.db, listed, now + _DAY, 20)
    # A stray message with a wrong date, long after the rest, does not set the clock.
    in_company = (date for date, earlier in zip(dates, dates[3:], strict=False) if date - earlier < span)
    since = next(in_company, dates[0] if dates else now) - span
    return Scope(since, listed, [one.id for one in read], is_first_use=bool(dates and account.synced_at))


def load_acts(home: Home) -> Acts:
    """With the owner's corrections. One whose message is gone has gone with it."""
    acts = Acts()
    for sentence, verb in todo.corrections(home.db, _MOST_CORRECTIONS):
        acts.learn(sentence, verb)
    return acts


def is_far_behind(home: Home, scopes: Sequence[Scope]) -> bool:
    """Whether `catch_up` would take long enough to show."""
    unthreaded = len(threads.unentered(home.db, _A_MOMENTS_WORK)) + threads.count_stale(home.db)
    return unthreaded + len(_unread(home, scopes)) >= _A_MOMENTS_WORK


def read_unread(home: Home, scopes: Sequence[Scope]) -> None:
    if unread := _unread(home, scopes):
        acts = load_acts(home)
        for number, batch in enumerate(batches(unread, 200)):
            home.progress("Looking for to-dos", number * 200, len(unread))
            read_messages(home, batch, acts)


def catch_up(home: Home, scopes: Sequence[Scope]) -> None:
    read_unread(home, scopes)
    if open_items := [item for item in items_in(home, scopes) if item.state == "open"]:
        update_threads(home)
        _close_answered(home, open_items)


def catch_up_if_free(home: Home, scopes: Sequence[Scope]) -> bool:
    """For a reader. Returns False if a long write of another program's kept it from finishing."""
    with home.db.if_free(TURN_SECONDS):
        catch_up(home, scopes)
        return True
    return False


def items_in(home: Home, scopes: Sequence[Scope]) -> list[Item]:
    return list({item[:2]: item for one in scopes for item in todo.items(home.db, one.listed, one.since)}.values())


def _basis(home: Home) -> int:
    return crc32(repr((ACTS_VERSION, sorted(addresses.own(home.db)))).encode())


def _unread(home: Home, scopes: Sequence[Scope]) -> list[int]:
    basis = _basis(home)
    return list(dict.fromkeys(one for scope in scopes for one in todo.unread(home.db, scope.read, scope.since, basis)))


def own_mail(home: Home, mail: dict[int, Message]) -> set[int]:
    me = addresses.own(home.db)
    sent = [folder.id for folder in folders.every(home.db).values() if folder.role is Role.SENT]
    return todo.lying_in(home.db, mail, sent) | {number for number, one in mail.items() if one.sender.address in me}


def read_messages(home: Home, ids: Sequence[int], acts: Acts) -> None:
    mail, me, basis = messages.load(home.db, ids), addresses.own(home.db), _basis(home)
    own = own_mail(home, mail)
    results = {number: _read(message, acts, me, mine=number in own) for number, message in mail.items()}
    with home.db.writing():
        for number, (does, found) in results.items():
            todo.put(home.db, number, basis, number in own, does, found)


def _read(message: Message, acts: Acts, me: set[str], *, mine: bool) -> tuple[Gist, list[Found]]:
    said = acts.of(message) if mine or not is_mass_mail(message) else []
    kept = todos(message, said, me, mine=mine)
    # What only the corrections rule out is kept aside, so that taking a correction back restores it.
    aside = []
    if acts.is_corrected and (mine or not is_mass_mail(message)):
        starts = {act.start for _, act in kept}
        aside = [one for one in todos(message, acts_of(message), me, mine=mine) if one[1].start not in starts]
    found = [
        Found(act.start, act.end, kind, act.verb, act.noun, act.probability, doubted)
        for doubted, group in ((False, kept), (True, aside))
        for kind, act in group
    ]
    return gist(message, said, kept, mine=mine), sorted(found)


def _close_answered(home: Home, open_items: Sequence[Item]) -> None:
    db, sources = home.db, {item.message for item in open_items}
    later: defaultdict[int, list[todo.Reply]] = defaultdict(list)
    for reply in todo.replies(db, sources):
        later[reply.source].append(reply)
    mail = messages.load(db, {*later, *(one.message for group in later.values() for one in group)}, with_text=False)
    flagged = todo.flagged_answered(db, sources)

    def outcome(item: Item) -> tuple[str, int | None] | None:
        for reply in later.get(item.message, []):
            unseen = reply.message > (item.reply or 0)  # the owner reopened it in spite of the others
            if unseen and {item.message, reply.message} <= mail.keys():
                pair = mail[item.message], mail[reply.message]
                if closes(Kind(item.kind), item.verb, *pair, Gist(reply.gist), mine=bool(reply.mine)):
                    return "promised" if reply.gist == Gist.PROMISES else "answered", reply.message
        by_flag = item.kind == Kind.ASKED and item.message in flagged and not item.decided
        return ("answered", None) if by_flag else None

    for batch in batches([(item, result) for item in open_items if (result := outcome(item))]):
        with db.writing():
            for item, result in batch:
                if item in todo.of_message(db, item.message):  # unless the owner has decided meanwhile
                    todo.decide(db, item, *result)
