"""Adding, listing and removing the places where the owner's mail lies."""

import math
import shutil
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from mailwren.assistant.batches import batches
from mailwren.assistant.erasing import finish_erasing
from mailwren.assistant.home import Home
from mailwren.assistant.home_files import REPLACED, remove_scratch
from mailwren.assistant.kinds import KINDS, open_source
from mailwren.assistant.lookup import chosen_accounts
from mailwren.assistant.owner import follow_logins
from mailwren.assistant.surveying import survey_folders
from mailwren.errors import MailwrenError
from mailwren.sources.imap_url import is_url, parse_url
from mailwren.sources.protocol import SourceUnavailableError
from mailwren.store import (
    accounts,
    addresses,
    changes,
    copying,
    folders,
    locations,
    messages,
    records,
    servers,
    snapshots,
)
from mailwren.store.accounts import Account
from mailwren.store.folders import Presence

_ERASED_AT_ONCE = 2000


@dataclass(frozen=True)
class SourceRow:
    account: str
    kind: str
    address: str
    writable: bool
    folders: int
    messages: int
    synced_at: int | None
    problem: str | None


def describe(home: Home, account: Account) -> SourceRow:
    present = [one.id for one in folders.of_account(home.db, account.id).values() if one.presence is not Presence.GONE]
    return SourceRow(
        account.name,
        account.kind,
        account.address,
        KINDS[account.kind].writable,
        len(present),
        locations.count_messages(home.db, present),
        account.synced_at,
        account.problem,
    )


def sources(home: Home) -> list[SourceRow]:
    return [describe(home, account) for account in accounts.every(home.db)]


def add(home: Home, path: Path, name: str | None = None) -> list[SourceRow]:
    """Add the accounts at a path and list their folders, so that some can be ignored before any mail is read."""
    from mailwren.sources.files import readable
    from mailwren.sources.recognition import recognise

    path = path.expanduser().resolve()
    if readable(path) != str(path):
        raise MailwrenError(f"The path {readable(path)} is not valid Unicode", "Rename it")
    found = recognise(path)
    known = {(account.kind == "maildir", account.address): account for account in accounts.every(home.db)}
    if name and len(found) > 1:
        raise MailwrenError(f"{path} holds {len(found)} accounts", "Leave --name out, or add them one by one")
    added = []
    with home.db.writing(durable=True):
        for kind, root in found:
            account = known.get((kind == "maildir", str(root)))
            if not account:
                _refuse_overlap(home, kind, root)
                usual = (root.stem if root.is_file() else root.name).lstrip(".")
                account = accounts.add(home.db, free_name(home, usual, name), kind, str(root))
            refuse_other_name(account, name)
            added.append(account)
    new = [account for account in added if account not in known.values()]
    try:
        for account in new:
            with open_source(home, account) as source:
                survey_folders(home, account, source)
    except SourceUnavailableError:
        # A refused add must not leave an account behind that fails every sync.
        for account in new:
            forget(home, account)
        raise
    return [describe(home, account) for account in added]


def _refuse_overlap(home: Home, kind: str, root: Path) -> None:
    """Two accounts over the same files would each take the other's moves for the owner's."""
    for other in accounts.every(home.db):
        nested = root.is_relative_to(other.address) or Path(other.address).is_relative_to(root)
        if nested and (kind == "maildir") == (other.kind == "maildir"):
            raise MailwrenError(
                f"{root} overlaps the account {other.name} at {other.address}",
                f"Run `mailwren remove {other.name}` first if this is to replace it",
            )


def refuse_other_name(account: Account, name: str | None) -> None:
    if name and name.casefold() != account.name.casefold():
        raise MailwrenError(f"{account.address} is already added as {account.name}", "Leave --name out")


def free_name(home: Home, usual: str, wanted: str | None) -> str:
    taken = {account.name.casefold() for account in accounts.every(home.db)}
    if wanted and wanted.casefold() in taken:
        raise MailwrenError(f'There is already an account "{wanted}"', "Choose another --name")
    base = wanted or usual or "mail"
    names = (base if number == 1 else f"{base}-{number}" for number in count(1))
    return next(name for name in names if name.casefold() not in taken)


def named(home: Home, name: str) -> list[Account]:
    """The accounts with this name, path or URL: at least one."""
    address = str(parse_url(name) if is_url(name) else Path(name).expanduser().resolve())
    found = [one for one in chosen_accounts(home) if one.name.casefold() == name.casefold()]
    return found or [one for one in chosen_accounts(home) if one.address == address] or chosen_accounts(home, name)


def remove(home: Home, name: str, warn: Callable[[str], None] = lambda _: None) -> list[SourceRow]:
    """Forget an account with its text, lessons, runs and keyring entry. Its mail is not touched."""
    from mailwren.assistant.logins import forget_secret

    removed = []
    for account in named(home, name):
        removed.append(describe(home, account))
        login = servers.get(home.db, account.id)
        forget(home, account)
        for problem in forget_secret(login):
            warn(problem)
    finish_erasing(home, math.inf)
    remove_scratch(home.folder)
    try:
        copying.compact(home.db)
    except sqlite3.OperationalError as error:
        warn(f"The store could not be compacted ({error}). `mailwren rebuild` does that.")
    if (home.folder / REPLACED).exists():
        warn(f"{home.folder / REPLACED} holds the store from before a restore. Delete it if that is to go too.")
    return removed


def forget(home: Home, account: Account) -> None:
    db = home.db
    with home.sync_lock(account, 60), home.account_lock(account):
        known = folders.of_account(db, account.id)
        copies = [copy for folder in known for copy in locations.in_folder(db, folder).values()]
        copies.sort(key=lambda copy: copy.message)  # as the store lies, so that each page is written once
        for number, batch in enumerate(batches(copies, _ERASED_AT_ONCE)):
            home.progress(f"Removing {account.name}", number * _ERASED_AT_ONCE, len(copies))
            with db.writing():
                for folder in {copy.folder for copy in batch}:
                    folders.set_stamp(db, folder, None)  # in case this is interrupted and the account stays
                locations.remove(db, batch)
                messages.erase_unlocated(db, [copy.message for copy in batch])
        with db.writing():
            messages.erase_unlocated(db, changes.unsettled(db, account.id))
            accounts.remove(db, account.id)
            addresses.forget_unsupported(db)
            records.forget_orphans(db)
            follow_logins(home)
    snapshots.remove_unused(db, home.models, account.id)
    for models in (home.spam_models(account), home.priority_models(account)):
        shutil.rmtree(models, ignore_errors=True)
    for report in (home.insights_path(account), home.comparison_path(account), home.plan_path(account)):
        report.unlink(missing_ok=True)
