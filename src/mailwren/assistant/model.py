"""An account's filer: its last snapshot, plus the lessons since."""

import zlib
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from mailwren.assistant.adopting import adopt_lessons
from mailwren.assistant.batches import batches
from mailwren.assistant.home import Home
from mailwren.assistant.kinds import is_writable
from mailwren.assistant.priors import FILING, filing_prior, prior_tag
from mailwren.assistant.settings import FILING_METHODS
from mailwren.store import accounts, folders, lessons, messages, snapshots, tutors
from mailwren.store.accounts import Account
from mailwren.store.folders import Folder, Presence
from mailwren.store.lessons import Change, Verb
from mailwren.store.locks import LockedError
from mailwren.store.messages import Stored
from mailwren.store.snapshots import Snapshot

if TYPE_CHECKING:
    from mailwren.filing import Filer, Lesson, Profile

# Every process applies the lessons since the snapshot; from this many on, writing a new one is cheaper.
_LESSONS_WORTH_SAVING = 30
_LARGE_MODEL = 60_000
# A long first sync saves this often, so that Ctrl-C loses little.
_LESSONS_A_SNAPSHOT = 100_000
_VERSIONS_A_METHOD = 1 << 16
ENOUGH_FILED = 10
"""Below this many filed messages, a probability would be a guess at a guess."""


def filed_lessons(home: Home, account: Account, up_to: int = -1) -> int:
    destinations = [one.id for one in folders.of_account(home.db, account.id).values() if one.is_destination]
    return lessons.count_filed(home.db, account.id, destinations, up_to)


def is_ready(home: Home, account: Account) -> bool:
    return filed_lessons(home, account, ENOUGH_FILED) >= ENOUGH_FILED


def too_little_filed(home: Home, account: Account, needed: int = ENOUGH_FILED) -> str:
    """What to tell the owner instead of percentages."""
    if account.synced_at is None:
        return f"{account.name} has not been read yet. Run `mailwren sync`."
    by_hand = " or with `mailwren move ID FOLDER`" if is_writable(account) else ""
    return (
        f"{account.name} has too little filed mail to go by ({filed_lessons(home, account)} of the {needed} messages "
        f"needed). File some into folders of your own in your mail program{by_hand}, then run `mailwren sync`."
    )


def pending_lessons(home: Home, account: Account) -> list[int]:
    snapshot = _snapshot(home, account)
    return lessons.numbers_after(home.db, account.id, snapshot.lesson if snapshot else 0)


def method_tag(home: Home) -> int:
    """A snapshot's version is this plus the model's. It can be read without loading a filer."""
    method = home.settings.method
    tag = prior_tag(home, FILING) if method == FILING_METHODS[0] else zlib.crc32(method.encode())
    return tag * _VERSIONS_A_METHOD


def _snapshot(home: Home, account: Account) -> Snapshot | None:
    """One of another method or general model does not count."""
    snapshot = snapshots.current(home.db, account.id)
    return snapshot if snapshot and 0 <= snapshot.version - method_tag(home) < _VERSIONS_A_METHOD else None


def keep_model_current(home: Home, account: Account) -> None:
    adopt_lessons(home, account)
    if _worth_saving(pending_lessons(home, account)):
        load_filer(home, account)
    if pupil := tutors.pupils(home.db).get(account.id):
        keep_model_current(home, accounts.get(home.db, pupil))


def _worth_saving(pending: Sequence[int]) -> bool:
    """A large model takes longer to write, so it waits for more lessons."""
    return bool(pending) and len(pending) >= _LESSONS_WORTH_SAVING * max(pending[0] / _LARGE_MODEL, 1)


def load_filer(home: Home, account: Account) -> "Filer":
    return LiveFiler().current(home, account)


class LiveFiler:
    """An account's filer, kept loaded and brought up to date on request."""

    def __init__(self) -> None:
        self._filer: Filer | None = None
        self._cursor = 0
        self._loaded_from: object = None
        self.basis: object = None
        """Changes whenever the filer's answers may."""

    def current(self, home: Home, account: Account) -> "Filer":
        known = folders.of_account(home.db, account.id)
        labels = {number: _label(number, known) for number in known}
        destinations = [folder.name for folder in known.values() if folder.is_destination]
        source = _snapshot(home, account), method_tag(home), labels, destinations
        if not self._filer or source != self._loaded_from:
            self._filer, self._cursor = _restore(home, account, known)
            self._loaded_from = source
        filer, pending = self._filer, lessons.numbers_after(home.db, account.id, self._cursor)
        for chunk in batches(pending, _LESSONS_A_SNAPSHOT):
            for fingerprint, folder in lessons.forgotten(home.db, account.id, self._cursor, chunk[-1]):
                filer.forget(fingerprint, _label(folder, known) if folder else None)
            learned, done = lessons.learned(home.db, account.id, self._cursor, chunk[-1]), pending.index(chunk[0])
            stream = _lessons(home, account, learned, known, done, len(pending))
            filer.learn_many(stream, adapt=chunk[-1] == pending[-1])
            self._cursor = chunk[-1]
            if _worth_saving(pending) or filer.is_due_for_fitting:
                _save(home, account, filer, self._cursor, labels)
        filer.set_folders(destinations)
        self.basis = self._cursor, hash(repr(source))
        return filer


def _label(number: int, known: Mapping[int, Folder]) -> str:
    """A folder that is gone frees its name for another."""
    folder = known.get(number)
    return folder.name if folder and folder.presence is not Presence.GONE else f"(gone {number})"


def _restore(home: Home, account: Account, known: Mapping[int, Folder]) -> "tuple[Filer, int]":
    """The filer and the number of its last lesson. A snapshot that is unusable is a cache miss."""
    from mailwren.filing import MODEL_VERSION, Filer

    tried: Snapshot | None = None
    # Another process may replace the snapshot between our reading its name and its files.
    while (snapshot := _snapshot(home, account)) and snapshot != tried:
        tried = snapshot
        if snapshot.version == MODEL_VERSION + method_tag(home):
            with suppress(OSError, ValueError, EOFError, KeyError):
                filer = Filer.from_arrays(snapshots.load(home.models, snapshot))
                now = {label: _label(number, known) for number, label in snapshot.labels.items()}
                filer.rename_folders({old: new for old, new in now.items() if old != new})
                return filer, snapshot.lesson
    return Filer(home.settings.method, filing_prior(home)), 0


def _save(home: Home, account: Account, filer: "Filer", lesson: int, labels: dict[int, str]) -> None:
    from mailwren.filing import MODEL_VERSION

    arrays, version = filer.arrays(), MODEL_VERSION + method_tag(home)
    with suppress(LockedError), home.model_lock(account):
        snapshots.save(home.db, home.models, account.id, arrays, version=version, lesson=lesson, labels=labels)


def profiles_of(home: Home, ids: Sequence[int]) -> "Iterator[Profile | None]":
    """One for each id, in order; None where the text is gone."""
    wanted: deque[Sequence[int]] = deque()

    def jobs() -> Iterator[dict[int, Stored]]:
        for batch in batches(ids, 200):
            wanted.append(batch)
            yield messages.stored(home.db, batch)

    for profiles in home.workers.map(_profile_all, jobs(), len(ids)):
        yield from map(profiles.get, wanted.popleft())


def _profile_all(stored: dict[int, Stored]) -> "dict[int, Profile]":
    from mailwren.filing import profiles

    return dict(zip(stored, profiles([one.message() for one in stored.values()]), strict=True))


def _lessons(
    home: Home, account: Account, learned: list[Change], known: Mapping[int, Folder], done: int, total: int
) -> "Iterator[Lesson]":
    from mailwren.filing import Lesson

    profiles = profiles_of(home, [change.message for change in learned])
    for count, (change, profile) in enumerate(zip(learned, profiles, strict=True), done + 1):
        if profile is not None:
            yield Lesson(profile, _label(change.folder, known) if change.folder else None, change.verb == Verb.CORRECT)
        home.progress(f"Learning from {account.name}", count, total)
