"""A Maildir tree, where a move is one atomic rename, and a copy is delivered like new mail."""

import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from mailwren.mail.flags import Flag
from mailwren.sources import maildir_layout as layout
from mailwren.sources.copies import is_spare
from mailwren.sources.files import from_key, read_message_file, readable, stamp_of, state_of, to_key
from mailwren.sources.maildir_keywords import carried
from mailwren.sources.protocol import (
    VANISHED,
    Action,
    Entry,
    Fetched,
    FolderError,
    InFile,
    Listing,
    Move,
    SourceFolder,
    SourceUnavailableError,
    Unread,
)

_INFO = re.compile(r"[:!;]2,([A-Za-z]*)$")
_SIZES = re.compile(r",[SW]=\d+")
_LETTERS = {"S": Flag.SEEN, "F": Flag.FLAGGED, "R": Flag.ANSWERED, "P": Flag.FORWARDED, "D": Flag.DRAFT}
_LISTING_TRIES = 3
_BOOKKEEPING = re.compile(r"maildirfolder|dovecot[.-].*|courierimap(?:uiddb|acl)")


@cache
def _flags(letters: str) -> int:
    return sum(flag for letter, flag in _LETTERS.items() if letter in letters)


def _info(place: str) -> str:
    """The end of a file name, from the separator on."""
    info = _INFO.search(place)
    return info[0] if info else ""


def _fresh_name() -> str:
    return f"{int(time.time())}.R{secrets.token_hex(12)}.mailwren"


def new_file_name(flags: int) -> str:
    """For a file in cur. Windows allows no colon in a name."""
    letters = sorted(letter for letter, flag in _LETTERS.items() if flags & flag)
    return f"{_fresh_name()}{'!' if os.name == 'nt' else ':'}2,{''.join(letters)}"


def _write_durably(path: Path, raw: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    with open(path, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        file.write(raw)
        file.flush()
        os.fsync(file.fileno())


class Maildir:
    has_labels = False

    def __init__(self, root: Path, memo: str = "") -> None:
        self.root = root
        self.memo = memo
        self._changed: set[Path] = set()
        self._keys: dict[str, set[str]] = {}

    def _path(self, folder: str) -> Path:
        return self.root / from_key(folder)

    def _parts(self, folder: str) -> list[Path]:
        # Mail goes from new to cur, so in this order a listing cannot miss it on its way.
        return [self._path(folder) / "new", self._path(folder) / "cur"]

    def _folder(self, relative: str) -> SourceFolder:
        key, inode = to_key(relative), (self.root / relative).stat().st_ino
        return SourceFolder(key, layout.folder_name(relative), stamp_of(self._parts(key)), identity=str(inode))

    def folders(self) -> list[SourceFolder]:
        # What was remembered for the last run may be stale for a source that is kept open.
        self._keys.clear()
        vars(self).pop("_kept_in_step", None)
        found = layout.find_maildirs(self.root)
        for lost in set(self.memo.splitlines()).difference(map(to_key, found)):
            if any(path.is_symlink() and not path.exists() for path in [self._path(lost), *self._path(lost).parents]):
                raise SourceUnavailableError(
                    f"{readable(self._path(lost))} is behind a link that leads nowhere",
                    "Mount its disk, or remove the link",
                )
        self.memo = "\n".join(map(to_key, found))
        return [self._folder(relative) for relative in found]

    def entries(self, folder: str, known: Mapping[str, Entry], stamp: str | None) -> Listing:
        parts = self._parts(folder)
        try:
            for _ in range(_LISTING_TRIES):  # a file that is renamed during a listing can be missing from it
                before, stamp = state_of(parts), stamp_of(parts)
                entries = self._scan(folder)
                if state_of(parts) == before:
                    break
        except OSError as error:
            raise FolderError(
                f"{readable(self._path(folder))} cannot be read ({error.strerror})", "Check its owner and permissions"
            ) from error
        if not before:
            raise FolderError(f"{readable(self._path(folder))} went away while being read", "Run `mailwren sync` again")
        return Listing(list(entries.values()), stamp)

    def _scan(self, folder: str) -> dict[str, Entry]:
        entries: dict[str, Entry] = {}
        for part in filter(Path.is_dir, self._parts(folder)):
            with os.scandir(part) as files:
                names = sorted(to_key(file.name) for file in files if file.name[0] != "." and file.is_file())
            prefix = part.name + "/"
            for name in names:
                info = _INFO.search(name)
                key, letters = (name[: info.start()], info[1]) if info else (name, "")
                if "T" not in letters:
                    key = prefix + name if key in entries else key
                    entries[key] = Entry(key, prefix + name, _flags(letters))
        return entries

    def fetch(self, folder: str, entries: Sequence[Entry]) -> Iterator[tuple[Entry, Fetched | Unread]]:
        base, missed = f"{self._path(folder)}{os.sep}", []
        for entry in entries:
            fetched = read_message_file(base + from_key(entry.place))
            if fetched is VANISHED:
                missed.append(entry)
            else:
                yield entry, fetched
        renamed = self.current(folder, missed)
        for entry in missed:
            found = renamed.get(entry.key)
            yield (found, read_message_file(base + from_key(found.place))) if found else (entry, VANISHED)

    def files(self, folder: str, entries: Sequence[Entry]) -> Iterator[tuple[Entry, InFile]]:
        base = f"{self._path(folder)}{os.sep}"
        for entry in entries:
            path = base + from_key(entry.place)
            try:
                size = os.stat(path).st_size
            except OSError:  # reading will tell the cause
                size = 0
            yield entry, InFile(path, size)

    def describe(self, folder: str, entry: Entry) -> str:
        return readable(self._path(folder) / from_key(entry.place))

    def close(self) -> None:
        self.flush()

    @cached_property
    def _kept_in_step(self) -> bool:
        return any(layout.is_synchronised(self.root / relative) for relative in layout.find_maildirs(self.root))

    def _refuse_unsynchronised(self, name: str) -> FolderError:
        return FolderError(
            f'mbsync or offlineimap keeps this Maildir but has not synced "{name}", so mail moved there '
            "could be expunged from the server",
            "Make the folder on the server, put a message in it, and run that program and `mailwren sync`",
        )

    def create_folder(self, name: str) -> SourceFolder:
        if self._kept_in_step:
            raise self._refuse_unsynchronised(name)
        relative = layout.directory_for(name, layout.find_maildirs(self.root))
        path = self.root / relative
        mode = self.root.stat().st_mode & 0o777
        try:
            for part in reversed(layout.PARTS):
                (path / part).mkdir(mode, parents=True, exist_ok=True)
            if relative.startswith("."):
                (path / "maildirfolder").touch()
        except OSError as error:
            raise FolderError(
                f'The folder "{name}" cannot be made ({error.strerror})', f"Check {readable(path.parent)}"
            ) from error
        self._changed.update([path, path.parent])
        return self._folder(relative)

    def remove_folder(self, name: str, identity: str | None) -> bool:
        named = {layout.folder_name(relative): relative for relative in layout.find_maildirs(self.root)}
        if name not in named:
            return True
        path = self.root / named[name]
        if self._kept_in_step or any(other.startswith(f"{name}/") for other in named):
            return False
        if identity not in (None, self._folder(named[name]).identity):
            return False
        others = [one for one in path.iterdir() if one.name not in layout.PARTS]
        if not all(_BOOKKEEPING.fullmatch(one.name) and one.is_file() for one in others):
            return False
        # rmdir refuses a directory that holds anything. In the order that mail travels, none can slip past.
        parts, mode = [path / part for part in ("tmp", "new", "cur")], path.stat().st_mode & 0o777
        try:
            for part in filter(Path.exists, parts):
                part.rmdir()
            for file in others:
                file.unlink()
            path.rmdir()
        except OSError:
            for part in parts:
                part.mkdir(mode, exist_ok=True)
            return False
        self._changed.add(path.parent)
        return True

    def check_target(self, folder: str) -> None:
        name = layout.folder_name(from_key(folder))
        if not layout.is_maildir(self._path(folder)):
            raise FolderError(f'The folder "{name}" is no longer there', "Run `mailwren sync`")
        if self._kept_in_step and not layout.is_synchronised(self._path(folder)):
            raise self._refuse_unsynchronised(name)

    def current(self, folder: str, entries: Sequence[Entry]) -> dict[str, Entry]:
        base = self._path(folder)
        if all((base / from_key(entry.place)).exists() for entry in entries):
            return {entry.key: entry for entry in entries}
        listed = self._scan(folder)
        return {entry.key: listed[entry.key] for entry in entries if entry.key in listed}

    def reserve(self, entry: Entry, target: str, earlier: Entry | None) -> str:
        # A UID in a name belongs to one folder at one time, and mbsync fails on a stale one.
        if earlier and ",U=" not in earlier.key and "/" not in earlier.key and earlier.key not in self._taken(target):
            self._taken(target).add(earlier.key)
            return earlier.key
        return _fresh_name() + "".join(_SIZES.findall(entry.key))

    def _taken(self, folder: str) -> set[str]:
        """The keys in a folder, read once for a whole run. `move` checks again, and never overwrites."""
        if folder not in self._keys:
            parts = filter(Path.is_dir, self._parts(folder))
            self._keys[folder] = {_INFO.sub("", to_key(name)) for part in parts for name in os.listdir(part)}
        return self._keys[folder]

    def move(self, move: Move) -> Entry | None:
        if move.action is Action.UNCOPY:
            return self._remove_copy(move)
        entry: Entry | None = move.entry
        while entry:
            old = self._path(move.origin) / from_key(entry.place)
            try:
                place = f"{entry.place[:4]}{move.ticket}{self._carried_info(move, entry)}"
                new = self._path(move.target) / from_key(place)
                new.parent.mkdir(exist_ok=True)
                if os.path.lexists(new):
                    raise FileExistsError(0, "a file of that name is there")
                if old.exists():
                    if move.action is Action.COPY:
                        self._copy(old, self._draft(move), new)
                    else:
                        old.rename(new)
                        self._keys.pop(move.origin, None)
                    self._changed.update([old.parent, new.parent])
                    return Entry(move.ticket, place, entry.flags)
            except OSError as error:
                if old.exists():
                    raise FolderError(
                        f"Nothing can be moved to {readable(self._path(move.target))} ({error.strerror})",
                        "Check that it may be written to, and lies on the same disk with room to spare",
                    ) from error
            entry = self.current(move.origin, [entry]).get(entry.key)
        return None

    def _carried_info(self, move: Move, entry: Entry) -> str:
        info = _info(entry.place)
        return info[:3] + carried(info[3:], self._path(move.origin), self._path(move.target))

    def _draft(self, move: Move) -> Path:
        return self._path(move.target) / "tmp" / from_key(move.ticket)

    @staticmethod
    def _copy(old: Path, draft: Path, new: Path) -> None:
        try:
            _write_durably(draft, old.read_bytes())
            shutil.copystat(old, draft)  # mail programs take the file's time for that of its arrival
            draft.rename(new)
        except OSError:
            with suppress(OSError):
                draft.unlink()
            raise

    def _remove_copy(self, move: Move) -> Entry | None:
        entry = self.current(move.origin, [move.entry]).get(move.entry.key) if is_spare(self, move) else None
        if not entry:
            return None
        path = self._path(move.origin) / from_key(entry.place)
        try:
            path.unlink()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise FolderError(
                f"Nothing can be taken out of {readable(path.parent)} ({error.strerror})",
                "Check that it may be written to",
            ) from error
        self._changed.add(path.parent)
        self._keys.pop(move.origin, None)
        return entry

    def recover(self, move: Move) -> Entry | None:
        if not self.root.is_dir():
            raise SourceUnavailableError(f"{readable(self.root)} is not there", "If it is on another disk, mount that")
        if move.action is Action.COPY:
            with suppress(OSError):
                self._draft(move).unlink()
        elif self.current(move.origin, [move.entry]):
            return None
        elif move.action is Action.UNCOPY:
            return move.entry
        expected = Entry(move.ticket, f"{move.entry.place[:4]}{move.ticket}{_info(move.entry.place)}", move.entry.flags)
        try:
            arrived = self.current(move.target, [expected]).get(move.ticket)
        except PermissionError:  # a step that stayed begun would stop every sync
            return expected if move.action is Action.MOVE else None
        if arrived:
            self._changed.add((self._path(move.target) / from_key(arrived.place)).parent)
        return arrived

    def append(self, folder: str, raw: bytes, *, draft: bool = False) -> None:
        self.check_target(folder)
        name = _fresh_name()
        unfinished, delivered = (self._path(folder) / part / name for part in ("tmp", "new"))
        if draft:
            delivered = self._path(folder) / "cur" / new_file_name(Flag.DRAFT | Flag.SEEN)
            raw = raw.replace(b"\r\n", b"\n")
        try:
            delivered.parent.mkdir(exist_ok=True)
            _write_durably(unfinished, raw)
            unfinished.rename(delivered)
        except OSError as error:
            with suppress(OSError):
                unfinished.unlink()
            raise FolderError(
                f"Nothing can be put in {readable(self._path(folder))} ({error.strerror})",
                "Check that it may be written to and that its disk is not full",
            ) from error
        self._changed.add(delivered.parent)
        self.flush()

    def flush(self) -> list[str]:
        while self._changed:
            directory = self._changed.pop()
            # Windows cannot open a directory, and some network disks cannot sync one.
            with suppress(OSError):
                descriptor = os.open(directory, os.O_RDONLY)
                try:
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)
        return []
