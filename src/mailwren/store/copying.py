"""Whole stores: copying one while it is in use, checking a copy, and putting it in another's place."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from mailwren.store import alerts
from mailwren.store.database import Database, refuse_newer
from mailwren.store.locks import LockedError

_MODELS = """SELECT 'models/' || directory FROM snapshots
    UNION SELECT 'spam-' || account || '/' || directory FROM spam_models WHERE directory != ''
    UNION SELECT 'priority-' || account || '/' || directory FROM priority_models"""


def copy(db: sqlite3.Connection, path: Path) -> None:
    """The store as of one moment. Writers go on meanwhile."""
    path.touch(0o600)
    with closing(sqlite3.connect(path)) as target:
        db.backup(target)


def models_in_use(db: Database) -> set[str]:
    """Directories, relative to mailwren's folder."""
    return set(db.column(_MODELS))


def disarm(db: Database) -> None:
    """Take out of an old copy whatever would act on mail that has changed since, or announce something twice."""
    with db.writing(durable=True):
        db.run("UPDATE automation SET enabled = 0, paused = NULL")
        db.run("UPDATE predictions SET fate = 'passed' WHERE fate = 'waiting'")
        db.run("DELETE FROM steps WHERE state = 'begun'")  # finishing one can remove an original from a server
        for table in ("plans", "findings", "surveys", "alert_requests"):
            db.run(f"DELETE FROM {table}")
        db.run("UPDATE folders SET stamp = NULL")
        db.run("UPDATE accounts SET syncing = 1 WHERE synced_at")
        db.run("UPDATE record_command SET since = ?", int(time.time()))
        alerts.stop_all(db)


@contextmanager
def alone_with(path: Path) -> Iterator[sqlite3.Connection | None]:
    """The only connection to a store. None if there is no store, or a file that SQLite cannot open as one."""
    if not path.exists():
        yield None
        return
    with closing(sqlite3.connect(path, timeout=0.5, isolation_level=None, factory=Database)) as db:
        try:
            db.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
            refuse_newer(db, path)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
                raise LockedError("Another program is using the store", "Stop it and try again") from None
            if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                raise
        else:
            yield db
            return
    yield None


def files_of(path: Path) -> list[Path]:
    """Those that SQLite keeps for a store, and no copy that the owner has put beside it."""
    files = (path.with_name(path.name + ending) for ending in ("", "-wal", "-shm", "-journal"))
    return [file for file in files if file.exists()]


def replace(current: sqlite3.Connection | None, path: Path, new: Path, kept: Path) -> None:
    """Put `new` in the place of the store at `path`, and that into the folder `kept`."""
    if current:
        copy(current, kept / path.name)
        with closing(sqlite3.connect(new)) as source:
            source.backup(current)  # one transaction, so that a crash leaves the one store or the other
        return
    for file in files_of(path):
        shutil.move(file, kept)
    new.replace(path)


def compact(db: Database) -> None:
    """Write the file anew, which gives free space back and leaves no scrap of what was deleted."""
    db.executescript("PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY; PRAGMA wal_checkpoint(TRUNCATE)")
