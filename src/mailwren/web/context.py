"""What all requests share."""

import threading
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request

from mailwren.assistant.desk import Desk
from mailwren.assistant.doctor import Finding
from mailwren.assistant.home import Home
from mailwren.assistant.proposal import Proposal
from mailwren.assistant.rule_learning import ProposedRules
from mailwren.store.observer import Observer
from mailwren.web.jobs import Jobs

Value = TypeVar("Value")
_MOST_REMEMBERED = 200


class Shared:
    def __init__(self, folder: Path, settings_path: Path) -> None:
        self._paths = folder, settings_path
        self.jobs = Jobs(self.open)
        self.proposal: Proposal | None = None
        self.proposed_rules: ProposedRules | None = None
        self.desk = Desk(lambda: self.open(forgiving=True))
        self.findings: list[Finding] = []
        """Of the doctor's last check."""
        self.restart_watcher: Callable[[], None] = lambda: None
        with self.open(forgiving=True) as home:
            self._observer = Observer(home.store_path)
        self._turn = threading.Lock()
        self._remembered: dict[Hashable, Any] = {}
        self._version = 0

    def open(self, *, forgiving: bool = False) -> Home:
        """For one request, to be used in a `with` by the thread that opened it."""
        return Home(*self._paths, forgiving=forgiving)

    def glance(self) -> Home:
        """As `open`, for a page that leaves it to the watcher to work out conversations."""
        home = self.open()
        home.catches_up = False
        return home

    def remembered(self, key: Hashable, work: Callable[[], Value]) -> Value:
        """The result of `work`, which is done again only after something in the store has changed."""
        with self._turn:
            version = self._observer.version()
            if version != self._version or len(self._remembered) > _MOST_REMEMBERED:
                self._version, self._remembered = version, {}
            known = self._remembered
        if key not in known:
            known[key] = work()
        result: Value = known[key]
        return result

    def close(self) -> None:
        self.desk.close()
        self._observer.close()


async def _shared(request: Request) -> Shared:
    shared: Shared = request.app.state.shared
    return shared


Context = Annotated[Shared, Depends(_shared)]
