"""The second part of a sync: reading new mail into the store, a batch at a time."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import tee

from mailwren.assistant.batches import batches
from mailwren.assistant.home import Home
from mailwren.assistant.ordering import Wanted, newest_first
from mailwren.assistant.surveying import Arrivals, location_of
from mailwren.sources.protocol import VANISHED, Entry, FileSource, InFile, Raw, Source, SourceUnavailableError, Unread
from mailwren.store import changes, folders, locations, messages
from mailwren.store.accounts import Account
from mailwren.store.folders import Folder
from mailwren.store.locations import SetAside
from mailwren.store.messages import Record

_BATCH_MESSAGES = 700
_BATCH_BYTES = 8 << 20

_Fetch = Callable[[str, Sequence[Entry]], Iterator[tuple[Entry, Raw]]]
_Origin = tuple[Folder, Entry, bool]
"""And whether it is read by its path."""


@dataclass
class Tally:
    """Every file read is one of these."""

    new: int = 0
    copies: int = 0
    set_aside: list[SetAside] = field(default_factory=list)


def read_arrivals(
    home: Home,
    account: Account,
    source: Source,
    arrivals: Iterable[Arrivals],
    total: int,
    after_batch: Callable[[], None],
) -> Tally:
    """`arrivals` may be listed only as they are asked for, and `total` is then an estimate."""
    reader = _Reader(home, account, source, total, after_batch)
    arrivals, listed = tee(arrivals)
    first_try = source.files if isinstance(source, FileSource) else source.fetch
    reader.read(newest_first((one.folder, one.entries) for one in arrivals), first_try)
    # A further round takes the copies whose twin could not be read, and the files that were renamed meanwhile.
    while reader.put_off or reader.missed:
        reader.read(reader.put_off + list(reader.missed.items()), source.fetch)
    with home.db.writing():
        for one in listed:
            if one.folder.id not in reader.incomplete:
                folders.set_stamp(home.db, one.folder.id, one.stamp)
    return reader.tally


class _Reader:
    def __init__(
        self, home: Home, account: Account, source: Source, total: int, after_batch: Callable[[], None]
    ) -> None:
        self.home, self.account, self.source, self.total = home, account, source, total
        self.tally = Tally()
        self.incomplete: set[int] = set()
        self.put_off: list[Wanted] = []
        """Copies that wait for their twin to be read."""
        self.missed: dict[Folder, list[Entry]] = defaultdict(list)
        """Files that were not at their path any more."""
        self._after_batch = after_batch
        self._done = 0
        self._failure: SourceUnavailableError | None = None

    def read(self, wanted: Iterable[Wanted], fetch: _Fetch) -> None:
        from mailwren.assistant.preparing import prepare

        self.put_off = []
        self.missed.clear()
        origins: deque[list[_Origin]] = deque()
        jobs = self._fetch(self._one_of_each(wanted), fetch, origins)
        for results in self.home.workers.map(prepare, jobs, self.total - self._done):
            self._store(origins.popleft(), results)
            left = [(folder, self._without_stored_twins(folder, entries)) for folder, entries in self.put_off]
            self.put_off = [one for one in left if one[1]]
            self._after_batch()
        if self._failure:
            raise self._failure

    def _one_of_each(self, wanted: Iterable[Wanted]) -> Iterator[Wanted]:
        twins: set[str] = set()
        for folder, entries in wanted:
            first: list[Entry] = []
            repeated: list[Entry] = []
            for entry in self._without_stored_twins(folder, entries):
                (repeated if entry.twin and entry.twin in twins else first).append(entry)
                twins.add(entry.twin)
            self.put_off += [(folder, repeated)] if repeated else []
            if first:
                yield folder, first

    def _without_stored_twins(self, folder: Folder, entries: list[Entry]) -> list[Entry]:
        db, unknown = self.home.db, []
        for batch in batches(entries, 5000):
            twins = locations.messages_of_twins(db, self.account.id, (entry.twin for entry in batch if entry.twin))
            unknown += [entry for entry in batch if entry.twin not in twins]
            if copies := [location_of(folder.id, entry, twins[entry.twin]) for entry in batch if entry.twin in twins]:
                with db.writing():
                    changes.record_arrivals(db, self.account.id, copies)
                self.tally.copies += len(copies)
                self._done += len(copies)
        return unknown

    def _fetch(self, wanted: Iterable[Wanted], fetch: _Fetch, origins: deque[list[_Origin]]) -> Iterator[list[Raw]]:
        """Batches of raw mail. Where each came from is appended to `origins`, and stays in this process."""
        batch: list[Raw] = []
        size = 0
        try:
            for folder, entries in wanted:
                for entry, fetched in fetch(folder.key, entries):
                    if not batch:
                        origins.append([])
                    origins[-1].append((folder, entry, isinstance(fetched, InFile)))
                    batch.append(fetched)
                    size += 0 if isinstance(fetched, Unread) else fetched.size
                    if len(batch) >= _BATCH_MESSAGES or size >= _BATCH_BYTES:
                        yield batch
                        batch, size = [], 0
        except SourceUnavailableError as error:
            self._failure = error  # what has come so far is stored first
        if batch:
            yield batch

    def _store(self, origins: list[_Origin], results: list[Record | Unread]) -> None:
        db, read, aside = self.home.db, [], []
        for (folder, entry, by_path), result in zip(origins, results, strict=True):
            if isinstance(result, Record):
                read.append((folder, entry, result))
                continue
            if by_path and result == VANISHED:
                self.missed[folder].append(entry)
                continue
            if not result.lasting:
                self.incomplete.add(folder.id)
            if result != VANISHED:
                aside.append(SetAside(folder.id, entry.key, self.source.describe(folder.key, entry), *result))
        with db.writing():
            ids, new = messages.add(db, [record for _, _, record in read])
            arrived = [location_of(folder.id, entry, id_) for (folder, entry, _), id_ in zip(read, ids, strict=True)]
            changes.record_arrivals(db, self.account.id, arrived)
            locations.put_aside(db, aside)
        self.tally.new += new
        self.tally.copies += len(read) - new
        self.tally.set_aside += aside
        self._done += len(results)
        self.home.progress(f"Reading {self.account.name}", self._done, max(self._done, self.total))
