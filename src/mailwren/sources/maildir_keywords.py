"""Dovecot's keywords. A file name has a letter for each, and every folder has its own list of what the letters mean."""

import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string import ascii_lowercase

from mailwren.sources.files import readable
from mailwren.sources.protocol import FolderError

_LIST = "dovecot-keywords"
_LOCK = "dovecot-uidlist.lock"
_LINE = re.compile(rb"^(\d\d?) (\S+)$", re.MULTILINE)
_LOCK_SECONDS = 2.0


def carried(letters: str, origin: Path, target: Path) -> str:
    """The letters that mean in the target what these do in the origin. The target's list gains what it lacks."""
    named = _keywords(origin) if any(map(str.islower, letters)) else {}
    wanted = {named[letter].lower(): named[letter] for letter in letters if letter in named}
    if not wanted:
        return letters
    if wanted.keys() - _letters(target).keys():
        with _locked(target):
            _extend(target, [name for key, name in wanted.items() if key not in _letters(target)], like=origin / _LIST)
    there = _letters(target)
    return "".join(sorted({there[named[letter].lower()] if letter in named else letter for letter in letters}))


def _keywords(folder: Path) -> dict[str, bytes]:
    lines = _LINE.findall((folder / _LIST).read_bytes()) if (folder / _LIST).exists() else []
    return {ascii_lowercase[int(number)]: name for number, name in lines if int(number) < len(ascii_lowercase)}


def _letters(folder: Path) -> dict[bytes, str]:
    """IMAP ignores the case of a keyword."""
    return {name.lower(): letter for letter, name in _keywords(folder).items()}


def _extend(folder: Path, names: list[bytes], like: Path) -> None:
    path, draft, keywords = folder / _LIST, folder / f"{_LIST}.mailwren", _keywords(folder)
    free = [letter for letter in ascii_lowercase if letter not in keywords]
    if len(free) < len(names):
        raise FolderError(
            f"{readable(folder)} has no letter left for this message's keywords", "Move it in your mail program"
        )
    keywords.update(zip(free, names, strict=False))
    with draft.open("wb") as file:
        file.writelines(b"%d %s\n" % (ascii_lowercase.index(letter), keywords[letter]) for letter in sorted(keywords))
        file.flush()
        os.fsync(file.fileno())
    shutil.copymode(like, draft)
    if (owner := like.stat()).st_uid != draft.stat().st_uid:  # or Dovecot could not read what root has written
        shutil.chown(draft, owner.st_uid, owner.st_gid)
    # Dovecot reads the list again only if its time differs, in whole seconds.
    changed = max(time.time(), path.stat().st_mtime + 1 if path.exists() else 0)
    os.utime(draft, (changed, changed))
    draft.replace(path)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Dovecot's own lock for the folder. It clears one away that a crash has left."""
    lock, deadline = folder / _LOCK, time.monotonic() + _LOCK_SECONDS
    while True:
        try:
            lock.touch(exist_ok=False)
            break
        except FileExistsError:
            if time.monotonic() > deadline:
                raise FolderError(f"Dovecot holds {readable(lock)}", "Try again in two minutes") from None
            time.sleep(0.05)
    try:
        yield
    finally:
        lock.unlink(missing_ok=True)
