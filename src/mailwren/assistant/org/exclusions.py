"""What stays out of the stores: drafts, junk, trash, and what the operator names."""

import json
import unicodedata
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from mailwren.assistant.folders import ignore_folders
from mailwren.assistant.home import Home
from mailwren.assistant.own_files import read_typed, replace_file
from mailwren.mail.flags import Flag
from mailwren.mail.roles import Role
from mailwren.store import accounts, folders, locations
from mailwren.store.folders import Folder, Mode

PATTERNS_NAME = "exclude.txt"
_APPLIED_NAME = "excluded.json"
_PRIVATE = (Role.DRAFTS, Role.JUNK, Role.TRASH)


def read_patterns(path: Path) -> tuple[str, ...]:
    lines = map(str.strip, read_typed(path).splitlines() if path.exists() else [])
    return tuple(line for line in lines if line and not line.startswith("#"))


def _levels(path: str) -> list[str]:
    plain = unicodedata.normalize("NFC", path).casefold().replace("\\", "/")
    return [level.strip() for level in plain.split("/") if level.strip()]


def is_excluded(path: str, patterns: Iterable[str]) -> bool:
    """Whether a pattern names this mailbox or mailbox/folder, or one above it. A star may span levels.

    >>> [is_excluded(path, ["*/private"]) for path in ("ada/Private/2020", "ada/Home/Private", "ada/Privateers")]
    [True, True, False]
    >>> is_excluded("ada/[Gmail]/Starred", ["ada/[Gmail]"])
    True
    """
    levels = _levels(path)
    above = ["/".join(levels[:count]) for count in range(1, len(levels) + 1)]
    return any(fnmatchcase(one, _glob(typed)) for typed in patterns for one in above)


def _glob(pattern: str) -> str:
    """Quotes around it are a shell's, copied into the file or left on by cmd.exe."""
    bare = pattern[1:-1] if pattern[0] == pattern[-1] and pattern[0] in "'\"" else pattern
    return "/".join(_levels(bare)).replace("[", "[[]")


def patterns_in_use(home: Home, mailbox: str, patterns: Sequence[str]) -> set[str]:
    paths = [f"{mailbox}/{folder.name}" for folder in folders.every(home.db).values()]
    return {pattern for pattern in patterns if any(is_excluded(path, [pattern]) for path in paths)}


def close_folders(home: Home, mailbox: str, patterns: Sequence[str]) -> None:
    """Ignore the folders that stay out, which erases what was read of them, and open those that are let in again."""
    record = home.folder / _APPLIED_NAME
    applied = json.loads(record.read_text("utf-8")) if record.exists() else []

    def stays_out(folder: Folder, by: Sequence[str]) -> bool:
        return folder.role in _PRIVATE or is_excluded(f"{mailbox}/{folder.name}", by)

    for account in accounts.every(home.db):
        # Only a lifted pattern opens a folder, so one that its owner renames stays out.
        for folder in folders.of_account(home.db, account.id).values():
            if folder.mode is Mode.IGNORED and stays_out(folder, applied) and not stays_out(folder, patterns):
                with home.db.writing():
                    folders.set_mode(home.db, folder.id, Mode.NORMAL)
        closing = [one for one in folders.of_account(home.db, account.id).values() if stays_out(one, patterns)]
        if closing := [one for one in closing if one.is_read]:
            ignore_folders(home, account, closing)
    if applied != list(patterns):
        replace_file(record, json.dumps(patterns).encode())


def visible(home: Home, ids: Sequence[int]) -> list[int]:
    """Without drafts that lie among other mail, and without text that only waits to be erased."""
    located = locations.of_messages(home.db, ids)
    return [number for number in ids if any(not copy.flags & Flag.DRAFT for copy in located[number])]
