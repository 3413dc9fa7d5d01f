"""File-system details that Maildirs and archives share."""

import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from mailwren.mail.limits import MAX_MESSAGE_BYTES
from mailwren.sources.protocol import VANISHED, Fetched, SourceUnavailableError, Unread

# FAT keeps times to two seconds: a change within that span can leave the time as it was.
_SETTLING_NS = 2_100_000_000
TOO_LARGE = Unread(f"it is larger than the limit of {MAX_MESSAGE_BYTES >> 20} MiB", lasting=True)


def to_key(name: str) -> str:
    """A file name as text that SQLite can keep, even where the name is not valid Unicode."""
    return name if name.isascii() else os.fsencode(name).decode("latin-1")


def from_key(key: str) -> str:
    return key if key.isascii() else os.fsdecode(key.encode("latin-1"))


def readable(name: str | Path) -> str:
    return os.fsencode(name).decode("utf-8", "replace")


def state_of(paths: Iterable[Path]) -> list[tuple[int, int, int]]:
    """The time of the last change, the size and the inode of those paths that exist."""
    states = []
    for path in paths:
        try:
            status = path.stat()
        except FileNotFoundError:
            continue
        states.append((max(status.st_mtime_ns, status.st_ctime_ns), status.st_size, status.st_ino))
    return states


def stamp_of(paths: Iterable[Path]) -> str | None:
    """Text that changes when any of the paths does; None while one changed too recently to trust its time."""
    try:
        states = state_of(paths)
    except OSError:
        return None
    if any(abs(time.time_ns() - changed) < _SETTLING_NS for changed, _, _ in states):
        return None
    return " ".join(f"{changed:x}.{size:x}.{inode:x}" for changed, size, inode in states)


def read_message_file(path: str | Path) -> Fetched | Unread:
    try:
        with open(path, "rb", buffering=0) as file:
            status = os.fstat(file.fileno())
            if status.st_size > MAX_MESSAGE_BYTES:
                return TOO_LARGE
            raw = file.read(status.st_size + 1)  # `readall` makes three more system calls
            return Fetched(raw if len(raw) == status.st_size else raw + file.readall(), status.st_mtime)
    except FileNotFoundError:
        return VANISHED
    except OSError as error:
        return Unread(f"it cannot be read ({error.strerror})")


def walk(root: Path) -> Iterator[tuple[Path, list[str], list[str]]]:
    """Like `os.walk`, but sorted, following links once, and stopping at what it cannot see into.

    A folder that is passed over in silence would look deleted.
    """

    def stop(error: OSError) -> None:
        if error.filename == str(root) and isinstance(error, FileNotFoundError):
            raise SourceUnavailableError(f"{readable(root)} is not there", "If it is on another disk, mount that")
        if not isinstance(error, FileNotFoundError):
            raise SourceUnavailableError(
                f"{readable(error.filename)} cannot be read ({error.strerror})", "Check its owner and permissions"
            )

    inside, visited = root.resolve(), set()
    for directory, subdirectories, files in os.walk(root, onerror=stop, followlinks=True):
        path, target = Path(directory), os.path.realpath(directory)
        if target in visited or (os.path.islink(path) and path != root and Path(target).is_relative_to(inside)):
            subdirectories.clear()
            continue
        visited.add(target)
        subdirectories[:] = sorted(name for name in subdirectories if name not in ("lost+found", ".git", ".notmuch"))
        yield path, subdirectories, sorted(files)
