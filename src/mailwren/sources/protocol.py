"""What mailwren needs from a place where mail lies."""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple, Protocol, runtime_checkable

from mailwren.errors import MailwrenError
from mailwren.mail.roles import Role


class SourceUnavailableError(MailwrenError):
    """The whole source cannot be reached, so nothing may be concluded from what it seems to hold."""


class SignInError(SourceUnavailableError):
    """Trying again will not help: the login was refused, or the server cannot be trusted."""


class FolderError(MailwrenError):
    """One folder cannot be read, made or filed into."""


ALL_MAIL = "all mail"
"""The identity of a folder that shows the mail of all others too."""


class SourceFolder(NamedTuple):
    key: str
    """How the source finds the folder again."""
    name: str
    """As the owner sees it, with "/" between levels."""
    stamp: str | None = None
    """Changes whenever the contents do. None where that cannot be told."""
    role: Role | None = None
    """Set where the source itself says what the folder is for."""
    identity: str = ""
    """A hint that survives a rename, for folders that cannot be recognised by their mail."""
    ignored: bool = False
    """Whether it starts out ignored: a calendar, a view, or somebody else's."""
    messages: int = 0
    """How many it holds, from a source that is slow to list them."""


class Entry(NamedTuple):
    """One copy of a message in a folder."""

    key: str
    """Unique in its folder, and the same when flags change."""
    place: str
    """Where exactly it was last seen. Only a hint."""
    flags: int = 0
    twin: str = ""
    """Where the source can tell: equal for all its copies of one message, which is then read once."""
    size: int = 0
    """In bytes, from a source that is slow to read. It is not stored with a location."""


class Listing(NamedTuple):
    entries: list[Entry]
    stamp: str | None


class Fetched(NamedTuple):
    raw: bytes
    stored_at: float | None = None

    @property
    def size(self) -> int:
        return len(self.raw)


class InFile(NamedTuple):
    """A message that is a whole file, which a worker process can read for itself."""

    path: str
    size: int


class Unread(NamedTuple):
    """Why an entry gave no bytes. A lasting cause is not tried again."""

    cause: str
    lasting: bool = False


VANISHED = Unread("it was moved or removed while being read")
Raw = Fetched | InFile | Unread


class Action(StrEnum):
    MOVE = "move"
    COPY = "copy"
    """Add the target, and keep the origin. Where there are labels, it adds one."""
    UNCOPY = "uncopy"
    """Take a copy or a label away from the origin, but only once the message has been seen to lie elsewhere too."""


class Move(NamedTuple):
    """A move in the source's own terms, as the journal keeps it."""

    origin: str
    entry: Entry
    target: str
    ticket: str
    """From `reserve`: what lets `recover` tell, after a crash, whether the move happened."""
    fingerprint: bytes
    action: Action = Action.MOVE
    copies_in_origin: int = 1
    copies_in_target: int = 0
    """Both as before the move. They tell it from identical copies where the keys have changed since."""
    originals: tuple[Entry, ...] = ()
    """For UNCOPY: the message's entries in the target, of which one must still be there."""


class Source(Protocol):
    memo: str
    """What the source wants to be told when it is next opened."""

    def folders(self) -> list[SourceFolder]: ...

    def entries(self, folder: str, known: Mapping[str, Entry], stamp: str | None) -> Listing:
        """All of a folder's entries. `known` and `stamp` are from the last listing, to save work."""

    def fetch(self, folder: str, entries: Sequence[Entry]) -> Iterator[tuple[Entry, Fetched | Unread]]:
        """Each entry with its bytes, in any order. Marks nothing read."""

    def describe(self, folder: str, entry: Entry) -> str:
        """Where the owner can find an entry."""

    def close(self) -> None: ...


@runtime_checkable
class FileSource(Protocol):
    def files(self, folder: str, entries: Sequence[Entry]) -> Iterator[tuple[Entry, InFile]]:
        """Where each entry was last seen. `fetch` also finds those that have been renamed since."""


@runtime_checkable
class WritableSource(Source, Protocol):
    @property
    def has_labels(self) -> bool:
        """Whether one message can lie in several folders, as on Gmail."""

    def create_folder(self, name: str) -> SourceFolder: ...

    def remove_folder(self, name: str, identity: str | None) -> bool:
        """Remove a folder only if it holds no mail and no folder, and has this identity. Returns whether it is gone."""

    def check_target(self, folder: str) -> None:
        """Raise FolderError unless mail is safe in this folder."""

    def current(self, folder: str, entries: Sequence[Entry]) -> dict[str, Entry]:
        """Those of the entries that are still there, by key, with their flags as of now."""

    def reserve(self, entry: Entry, target: str, earlier: Entry | None) -> str:
        """The ticket for a move, changing nothing. `earlier` is what it was in the target, if it goes back there."""

    def move(self, move: Move) -> Entry | None:
        """Move or copy one message with its bytes and flags. None if it, or for UNCOPY its original, is gone."""

    def recover(self, move: Move) -> Entry | None:
        """After a crash: finish the move and return the new entry, or None if it had not begun."""

    def flush(self) -> list[str]:
        """Make the moves so far outlast a power cut. Returns what the owner should know about them."""

    def append(self, folder: str, raw: bytes, *, draft: bool = False) -> None:
        """Put a new message in a folder: unread, or else flagged as a draft and read."""
