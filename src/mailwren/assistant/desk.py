"""Suggestions for a program that stays open. The filers stay loaded, and an answer never waits for learning."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple

from mailwren.assistant.home import Home
from mailwren.assistant.inbox import inbox_folders, newest_in
from mailwren.assistant.model import LiveFiler, pending_lessons
from mailwren.assistant.priority_inbox import assess_ahead
from mailwren.mail.roles import Role
from mailwren.store import accounts, messages
from mailwren.store.accounts import Account
from mailwren.store.suggestions import Ranked

if TYPE_CHECKING:
    from mailwren.filing import Explanation, Filer
    from mailwren.mail.message import Message

KEPT_RANKED = 200
"""How many of each inbox's newest messages are ranked ahead of time."""
_MOST_KEPT = 1000
_SENT_KEPT_RANKED = 30
_LONGEST_GIVING_WAY = 1.0
_SECONDS_BETWEEN_LOOKS = 2.0
# More than this is a first learning, which the sync that brought it is still to do.
_MOST_PENDING = 3000


class _Key(NamedTuple):
    message: int
    backlog: bool


class _Shelf:
    """One account's filer and rankings, for one thread at a time."""

    def __init__(self) -> None:
        self.turn, self.live = threading.Lock(), LiveFiler()
        self.filer: Filer | None = None
        self.rankings: dict[_Key, tuple[object, list[Ranked]]] = {}

    def rank(self, key: _Key, message: "Message") -> None:
        with self.turn:
            if self.filer:
                best = self.filer.suggest(message, backlog=key.backlog)
                ranked = [Ranked(one.folder, one.probability, one.reasons) for one in best]
                self.rankings[key] = self.live.basis, ranked
                if len(self.rankings) > _MOST_KEPT:
                    del self.rankings[next(iter(self.rankings))]


class Desk:
    def __init__(self, open_home: Callable[[], Home]) -> None:
        self._open_home = open_home
        self._shelves: dict[int, _Shelf] = {}
        self._wake, self._closed = threading.Event(), False
        self._requests, self._request_ended = 0, threading.Condition()
        self._thread = threading.Thread(target=self._keep_fresh, daemon=True)

    def prepare(self) -> None:
        """Load the filers, and from then on keep the rankings fresh in the background."""
        with self._open_home() as home:
            for account in accounts.every(home.db):
                self._learn(home, account)
        self._thread.start()

    def close(self) -> None:
        self._closed = True
        self.nudge()
        if self._thread.is_alive():
            self._thread.join(5)

    @contextmanager
    def giving_way(self) -> Iterator[None]:
        """Around a request, whose speed background work would halve."""
        with self._request_ended:
            self._requests += 1
        try:
            yield
        finally:
            with self._request_ended:
                self._requests -= 1
                self._request_ended.notify_all()

    def _give_way(self) -> None:
        with self._request_ended:
            self._request_ended.wait_for(lambda: not self._requests, _LONGEST_GIVING_WAY)

    def nudge(self) -> None:
        """Something was learned."""
        self._wake.set()

    def rankings(self, home: Home, account: Account, ids: Sequence[int], backlog: bool) -> dict[int, list[Ranked]]:
        """They may be a moment behind the last lesson. There are none during an account's first learning."""
        shelf = self._shelf(home, account)
        for number, message in messages.load(home.db, [n for n in ids if (n, backlog) not in shelf.rankings]).items():
            shelf.rank(_Key(number, backlog), message)
        return {number: kept[1] for number in ids if (kept := shelf.rankings.get(_Key(number, backlog)))}

    def explanation(self, home: Home, account: Account, message: "Message") -> "Explanation | None":
        shelf = self._shelf(home, account)
        with shelf.turn:
            return shelf.filer.explain(message) if shelf.filer else None

    def _shelf(self, home: Home, account: Account) -> _Shelf:
        shelf = self._shelves.get(account.id)
        return shelf if shelf and shelf.filer else self._learn(home, account)

    def _learn(self, home: Home, account: Account) -> _Shelf:
        shelf = self._shelves.setdefault(account.id, _Shelf())
        if account.synced_at is not None and len(pending_lessons(home, account)) <= _MOST_PENDING:
            with shelf.turn:
                shelf.filer = shelf.live.current(home, account)
        return shelf

    def _keep_fresh(self) -> None:
        seen = None
        with self._open_home() as home:
            while not self._closed:
                if (version := home.db.value("PRAGMA data_version")) != seen:
                    seen = version
                    with suppress(Exception):  # a page that meets the same fault reports it
                        self._refresh(home)
                if self._wake.wait(_SECONDS_BETWEEN_LOOKS):
                    seen = None
                self._wake.clear()

    def _refresh(self, home: Home) -> None:
        self._give_way()
        every = accounts.every(home.db)
        for gone in self._shelves.keys() - {account.id for account in every}:
            del self._shelves[gone]
        for account in every:
            shelf = self._learn(home, account)
            newest = [_Key(one, False) for one in newest_in(home, inbox_folders(home, account), KEPT_RANKED)]
            sent = newest_in(home, inbox_folders(home, account, Role.SENT), _SENT_KEPT_RANKED)
            newest += [_Key(one, True) for one in sent]
            with shelf.turn:
                outdated = {key for key, (basis, _) in shelf.rankings.items() if basis != shelf.live.basis}
                for key in outdated.difference(newest):
                    del shelf.rankings[key]
            for key in newest if shelf.filer else ():
                if self._wake.is_set():
                    return  # it would be outdated again
                if key in outdated or key not in shelf.rankings:
                    self._give_way()
                    for message in messages.load(home.db, [key.message]).values():
                        shelf.rank(key, message)
            if shelf.filer:
                self._give_way()
                assess_ahead(home, account, int(time.time()))
