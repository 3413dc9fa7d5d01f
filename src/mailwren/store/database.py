"""Opening the store, migrating it, and taking turns at writing."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from mailwren.errors import MailwrenError

MIGRATIONS = Path(__file__).with_name("migrations")
BUSY_SECONDS = 10
TURN_SECONDS = 1.0
"""No ordinary transaction takes longer."""
# Binds a list of any length as one parameter: f"... WHERE id IN {LIST}", listed(ids)
LIST = "(SELECT value FROM json_each(?))"


class NewerStoreError(MailwrenError):
    """A later release has migrated the store."""


def listed(values: Iterable[int | str]) -> str:
    return json.dumps(list(values))


class Database(sqlite3.Connection):
    @contextmanager
    def writing(self, *, durable: bool = False) -> Iterator[None]:
        """A transaction, or part of the one that is open. A durable one is on the disk when it ends."""
        if self.in_transaction:
            yield
            return
        self.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        self.execute("BEGIN IMMEDIATE")
        with self:
            yield

    @contextmanager
    def if_free(self, patience: float = 0) -> Iterator[None]:
        """For a reader that fills a cache: the work is given up if it would have to wait longer for another writer."""
        usual = self.value("PRAGMA busy_timeout")
        self.execute(f"PRAGMA busy_timeout = {patience * 1000:.0f}")
        try:
            with suppress(sqlite3.OperationalError):
                yield
        finally:
            self.execute(f"PRAGMA busy_timeout = {usual}")

    def value(self, query: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        row = self.execute(query, parameters).fetchone()
        return row[0] if row else None

    def column(self, query: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.execute(query, parameters)]

    def rows(self, query: str, *parameters: object) -> list[Any]:
        return self.execute(query, parameters).fetchall()

    def run(self, statement: str, *parameters: object) -> int:
        """Execute a statement, and return the id of the row that it inserted, if any."""
        return self.execute(statement, parameters).lastrowid or 0


def open_database(path: Path) -> Database:
    if not path.exists():
        path.touch(0o600)  # SQLite gives its other files the same mode
    db = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None, factory=Database)
    try:
        _migrate(db, path)
        db.executescript(
            """PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA fullfsync = ON; PRAGMA temp_store = MEMORY;
            PRAGMA cache_size = -65536; PRAGMA wal_autocheckpoint = 2000; PRAGMA journal_size_limit = 0"""
        )
    except BaseException:
        db.close()
        raise
    return db


def _scripts() -> list[Path]:
    return sorted(MIGRATIONS.glob("*.sql"))


def refuse_newer(db: Database, path: Path) -> None:
    if db.value("PRAGMA user_version") > len(_scripts()):
        raise NewerStoreError(f"The store {path} was made by a newer mailwren", "Upgrade mailwren to open it")


def _migrate(db: Database, path: Path) -> None:
    scripts = _scripts()
    if db.value("PRAGMA user_version") == len(scripts):
        return
    refuse_newer(db, path)
    db.executescript("PRAGMA page_size = 16384; PRAGMA journal_mode = WAL")
    with db.writing(durable=True):
        # Another process may have migrated while this one waited for its turn.
        refuse_newer(db, path)
        for script in scripts[db.value("PRAGMA user_version") :]:
            for statement in _statements(script.read_text("utf-8")):
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {len(scripts)}")


def _statements(script: str) -> Iterator[str]:
    """`executescript` would commit first, and a migration must be all or nothing."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""


def damage(db: Database) -> str | None:
    """The first fault that SQLite finds in the file."""
    finding = str(db.value("PRAGMA quick_check(1)"))
    return None if finding == "ok" else finding
