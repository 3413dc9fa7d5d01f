"""Decisions on notifications, as the status and the digest list them."""

from collections.abc import Sequence
from dataclasses import dataclass

from mailwren.assistant.home import Home
from mailwren.assistant.rows import MessageRow, message_rows
from mailwren.assistant.snoozing import in_an_inbox, snoozed
from mailwren.store import alerts
from mailwren.store.accounts import Account
from mailwren.store.alerts import Decided, Outcome
from mailwren.store.digests import Mark

_WHY: dict[str, str] = {
    Outcome.SENT: "notified",
    Outcome.UNCONFIRMED: "may not have reached you",
    Outcome.QUIET: "came in the quiet hours",
    Outcome.BUDGET: "the day's budget was short",
    Outcome.BUSY: "you seemed busy",
    Outcome.MINOR: "not pressing",
    Outcome.LATE: "seen too late",
}


@dataclass(frozen=True)
class Weighed(MessageRow):
    outcome: str
    why: str
    decided_at: int


def weighed_rows(home: Home, decided: Sequence[Decided]) -> list[Weighed]:
    rows = message_rows(home, [one.message for one in decided])
    return [
        Weighed(**vars(rows[one.message]), outcome=one.outcome, why=_WHY[one.outcome], decided_at=one.decided_at)
        for one in decided
    ]


def still_waiting(home: Home, account: Account, start: Mark, end: Mark) -> list[Decided]:
    """What was held back between two digests and lies unread in the inbox, the most pressing first."""
    held = alerts.waiting(home.db, account.id, start.alert, end.alert)
    there = set(in_an_inbox(home, (one.message for one in held), account.id))
    awake = there - snoozed(home, there, end.made_at)
    return [one for one in held if one.message in awake]
