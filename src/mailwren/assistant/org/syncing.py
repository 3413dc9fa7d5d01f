"""Bringing the store of every mailbox up to date, changing none of the mailboxes."""

import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mailwren.assistant.accounts import add, sources
from mailwren.assistant.home import Home
from mailwren.assistant.kinds import open_source
from mailwren.assistant.org.exclusions import close_folders, is_excluded, patterns_in_use
from mailwren.assistant.org.running import Failure, Mailbox, Work
from mailwren.assistant.org.stores import Organisation
from mailwren.assistant.surveying import survey_folders
from mailwren.assistant.sync import sync
from mailwren.errors import MailwrenError
from mailwren.sources.maildir_layout import is_maildir
from mailwren.sources.protocol import SourceUnavailableError
from mailwren.store import accounts

_USUAL_MESSAGE_BYTES = 5000


@dataclass(frozen=True)
class Synced:
    mailbox: str
    new: int = 0
    deleted: int = 0
    set_aside: int = 0
    problems: list[str] = field(default_factory=list)


class _Done(NamedTuple):
    synced: Synced
    patterns: set[str]
    """The exclusions that name one of its folders."""


@dataclass(frozen=True)
class OrgSync:
    mailboxes: list[Synced]
    excluded: list[str]
    notes: list[str]


@dataclass(frozen=True)
class Standing:
    mailbox: str
    messages: int
    store_bytes: int
    synced_at: int | None
    """None until a sync has gone through."""
    problem: str | None


def mailbox_paths(org: Organisation, directory: Path) -> dict[str, Path]:
    """Each folder in the directory, by its name."""
    directory = directory.expanduser().resolve()
    if not directory.is_dir():
        raise MailwrenError(f"{directory} is not a folder", "Check the path, and that its disk is mounted")
    if org.folder.is_relative_to(directory) or directory.is_relative_to(org.stores):
        raise MailwrenError(f"The stores {org.folder} would lie among the mailboxes", "Name another --stores")
    if any(is_maildir(directory / name) for name in (".", "INBOX", "Inbox")):
        raise MailwrenError(f"{directory} is itself a Maildir", "Name the folder that holds a folder for each person")
    # One that cannot be looked at, or is a link to a missing disk, is tried all the same, so that it is named.
    with os.scandir(directory) as entries:
        names = [one.name for one in entries if one.is_symlink() or one.is_dir()]
    paths = {name: directory / name for name in sorted(names) if not name.startswith(".") and name != "lost+found"}
    if not paths and not org.stored():
        raise MailwrenError(f"There is no folder in {directory}", "It needs a folder for each person's mailbox")
    return paths


def sync_all(org: Organisation, paths: dict[str, Path], *, learn: bool = True) -> OrgSync:
    org.create()
    stored = set(org.stored())
    excluded = {name for name in stored.union(paths) if is_excluded(name, org.exclusions)}
    for name in excluded & stored:
        org.forget(name)
    for name in stored - excluded - paths.keys():
        remedy = f"Its mail is kept: bring it back, or run `mailwren org forget {name}`"
        org.failures[name] = Failure(f"The mailbox has vanished. {remedy}.")

    def effort(name: str) -> tuple[bool, int]:
        return (False, org.size(name)) if name in stored else (True, _size(paths[name]))

    # The largest goes first, or the end of the run would be one worker's.
    mailboxes = [org.mailbox(name, may_be_new=True) for name in sorted(paths.keys() - excluded, key=effort)[::-1]]
    jobs: dict[Mailbox, Work[_Done]] = {one: partial(_sync_one, one, paths[one.name], learn) for one in mailboxes}
    done = org.each("Syncing mailboxes", jobs).values()
    rows = [one.synced for one in done]
    notes = org.notes() if org.failures else org.notes() + _idle_patterns(org, excluded, done)
    rows += [Synced(name, problems=[failure.problem]) for name, failure in org.failures.items()]
    org.failures |= {row.mailbox: Failure(" ".join(row.problems)) for row in rows if row.problems}
    return OrgSync(sorted(rows, key=lambda row: row.mailbox), sorted(excluded), notes)


def _idle_patterns(org: Organisation, excluded: Collection[str], done: Iterable[_Done]) -> list[str]:
    """A mistyped pattern would let private mail in unnoticed."""
    used = {pattern for one in done for pattern in one.patterns}
    return [
        f'The pattern "{pattern}" in {org.patterns_path} names no mailbox or folder.'
        for pattern in org.exclusions
        if pattern not in used and not any(is_excluded(name, [pattern]) for name in excluded)
    ]


def _size(path: Path) -> int:
    """Roughly, in bytes, without asking about each message of a Maildir."""
    total = 0
    for directory, _, names in os.walk(path):
        if os.path.basename(directory) in ("cur", "new"):
            total += len(names) * _USUAL_MESSAGE_BYTES
        else:
            files = (os.path.join(directory, name) for name in names)
            total += sum(os.path.getsize(file) for file in files if os.path.isfile(file))
    return total


def _sync_one(mailbox: Mailbox, path: Path, learn: bool, home: Home) -> _Done:
    remedy = f"Its mail is kept: check its path and disk, or run `mailwren org forget {mailbox.name}`"
    for account in accounts.every(home.db):
        if not Path(account.address).is_relative_to(path.resolve()):
            raise MailwrenError(f"It was read from {account.address}, not from {path}", remedy)
    add(home, path)
    # New folders are listed and closed before the sync, so that what stays out is never read.
    for account in accounts.every(home.db):
        try:
            with home.sync_lock(account, 60), open_source(home, account) as source:
                survey_folders(home, account, source)
        except SourceUnavailableError as error:
            raise MailwrenError(error.cause, remedy) from None
    close_folders(home, mailbox.name, mailbox.exclusions)
    reports = sync(home, learn=learn)
    synced = Synced(
        mailbox.name,
        new=sum(one.new for one in reports),
        deleted=sum(one.deleted for one in reports),
        set_aside=sum(len(one.set_aside) for one in reports),
        problems=[problem for one in reports for problem in one.problems],
    )
    return _Done(synced, patterns_in_use(home, mailbox.name, mailbox.exclusions))


def standings(org: Organisation) -> list[Standing]:
    rows = []
    for mailbox, found in org.each("Counting", dict.fromkeys(org.mailboxes(), sources)).items():
        times = [one.synced_at or 0 for one in found]
        size = sum(path.stat().st_size for path in mailbox.store.rglob("*") if path.is_file())
        problem = next((one.problem for one in found if one.problem), None)
        rows.append(
            Standing(mailbox.name, sum(one.messages for one in found), size, min(times or [0]) or None, problem)
        )
    return rows
