"""What was filed where since last time, what is still unread there, what was left in doubt, and what waited."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mailwren.assistant.file import origins
from mailwren.assistant.home import Home
from mailwren.assistant.lookup import chosen_accounts
from mailwren.assistant.notification_rows import Weighed, still_waiting, weighed_rows
from mailwren.assistant.rows import MessageRow, message_rows
from mailwren.assistant.runs import accept_guesses
from mailwren.store import automation, digests, folders, predictions
from mailwren.store.accounts import Account
from mailwren.store.database import TURN_SECONDS
from mailwren.store.digests import Mark
from mailwren.store.folders import Folder
from mailwren.store.predictions import Fate


@dataclass(frozen=True)
class FiledIn:
    folder: str
    messages: list[MessageRow]
    unread: int
    """Of all the mail that mailwren put there, earlier mail too."""


@dataclass(frozen=True)
class Doubted(MessageRow):
    folder: str
    probability: float


@dataclass(frozen=True)
class Digest:
    account: str
    since: int | None
    filed: list[FiledIn]
    unsure: list[Doubted]
    paused: str | None
    total_filed: int
    waited: list[Weighed]
    """Unread mail that got no notification, the most pressing first."""
    total_waited: int

    @property
    def has_news(self) -> bool:
        return bool(self.paused or self.unsure or self.waited or any(one.messages for one in self.filed))


def digest(
    home: Home, now: int, account_name: str | None = None, *, peek: bool = False, confirm: bool = False
) -> list[Digest]:
    """With `peek` the next digest starts where this one does. With `confirm` the listed moves teach."""
    db, found = home.db, []
    for account in chosen_accounts(home, account_name):
        start, end = digests.mark(db, account.id, "screen"), digests.present_mark(db, account.id, now)
        found.append(digest_between(home, account, start, end))
        if confirm:
            accept_between(home, account, start, end)
        if not peek:
            with db.if_free(TURN_SECONDS):  # or else the next digest repeats this one
                digests.set_mark(db, account.id, "screen", end)
    return found


def accept_between(home: Home, account: Account, start: Mark, end: Mark) -> int:
    known, guesses = folders.of_account(home.db, account.id), digests.guesses(home.db, account.id, start, end)
    return accept_guesses(home, [(message, known[folder]) for message, folder in guesses])


def digest_between(home: Home, account: Account, start: Mark, end: Mark, most: int | None = None) -> Digest:
    """With `most`, it names only that many of the latest filed messages, of the doubted and of those that waited."""
    db, known = home.db, folders.of_account(home.db, account.id)
    guesses, unread = digests.guesses(db, account.id, start, end), digests.unread_guesses(db, account.id)
    doubted = predictions.with_fate(db, account.id, Fate.DOUBTED, start.prediction)
    total = len(guesses)
    if most:
        guesses, doubted = guesses[-most:], doubted[-most:]
    fileable = origins(home, account, [row.message for row in doubted])
    doubted = [row for row in doubted if isinstance(fileable.get(row.message), Folder)]
    rows = message_rows(home, [message for message, _ in guesses] + [row.message for row in doubted])
    by_folder: dict[int, list[MessageRow]] = defaultdict(list)
    for message, folder in guesses:
        by_folder[folder].append(rows[message])
    filed = [
        FiledIn(folder.name, by_folder[number], _still_unread(by_folder[number], unread.get(number, 0)))
        for number, folder in known.items()
        if number in by_folder or number in unread
    ]
    unsure = [
        Doubted(**vars(rows[row.message]), folder=known[row.folder].name, probability=row.probability)
        for row in doubted
        if row.folder in known
    ]
    paused, held = automation.get(db, account.id).paused, still_waiting(home, account, start, end)
    waited = weighed_rows(home, held[:most])
    return Digest(account.name, start.made_at or None, filed, unsure, paused, total, waited, len(held))


def _still_unread(listed: Sequence[MessageRow], guesses: int) -> int:
    """Mail whose move was accepted is no guess any more, but may be listed and unread."""
    return max(guesses, sum(row.unread for row in listed))


def pause_notice(account: str, cause: str) -> str:
    return f"Automatic filing of {account} is paused: {cause}. Look at the inbox, then run `mailwren auto on`."


def digest_lines(report: Digest, limit: int | None) -> Iterator[str]:
    """The digest as plain text, naming up to `limit` messages under each heading."""
    if report.paused:
        yield from (pause_notice(report.account, report.paused), "")
    if report.waited:
        yield f"Waited without a notification: {report.total_waited}"
        yield from _listed([f"{_line(row)} ({row.why})" for row in report.waited], limit)
    for one in report.filed:
        yield f"{one.folder}: {len(one.messages) or 'none'} filed, {one.unread or 'none'} still unread"
        unread_first = sorted(one.messages, key=lambda row: not row.unread)
        yield from _listed([_line(row) for row in unread_first], limit)
    if report.unsure:
        yield f"Not sure, so left in the inbox: {len(report.unsure)}"
        yield from _listed([f"{_line(row)} (perhaps {row.folder})" for row in report.unsure], limit)


def _line(row: MessageRow) -> str:
    text = f"{(row.sender_name or row.sender)[:30]}: {row.subject[:70] or '(no subject)'}"
    return f"  {row.id:>6} {'*' if row.unread else ' '} {' '.join(text.split())}"


def _listed(lines: Sequence[str], limit: int | None) -> Iterator[str]:
    yield from lines[:limit]
    if limit and len(lines) > limit:
        yield f"  and {len(lines) - limit} more"
    yield ""
