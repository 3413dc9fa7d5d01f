"""What was predicted for each new message, and what became of it."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from mailwren.store.database import LIST, Database, listed


class Fate(StrEnum):
    WAITING = "waiting"
    PASSED = "passed"
    """No longer a matter for automatic filing: it was filed, or the owner dealt with it."""
    DOUBTED = "doubted"
    ANNOUNCED = "announced"
    """`classify` saw it on its way to the inbox."""
    DELIVERED = "delivered"
    """`classify` named a folder for a delivery agent to put it in."""
    REPLAYED = "replayed"


class Predicted(NamedTuple):
    message: int
    fate: str
    folder: int | None = None
    probability: float = 0.0
    continues_thread: bool = False
    read_at: int | None = None


class Lessoned(NamedTuple):
    """A lesson with the guess that came before it: a move that stands, or else a prediction."""

    message: int
    sender: str | None
    folder: int | None
    guess: int | None
    probability: float
    continues_thread: bool
    moved: bool


_COLUMNS = ", ".join(Predicted._fields)


def put(db: Database, account: int, rows: Iterable[Predicted], *, replace: bool = True) -> None:
    db.executemany(
        f"INSERT OR {'REPLACE' if replace else 'IGNORE'} INTO predictions (account, {_COLUMNS}) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        [(account, *row) for row in rows],
    )


def admit(db: Database, account: int, inboxes: Sequence[int], after: int) -> None:
    """Make the inbox's messages above an id wait for their turn."""
    in_inbox = f"SELECT DISTINCT message FROM locations WHERE +folder IN {LIST}"
    new = db.column(f"{in_inbox} AND message > ? ORDER BY message", listed(inboxes), after)
    put(db, account, [Predicted(message, Fate.WAITING) for message in new], replace=False)
    announced = "SELECT message FROM predictions WHERE account = ? AND fate = 'announced'"
    db.run(
        f"""UPDATE predictions SET fate = 'waiting'
        WHERE account = ? AND message IN ({in_inbox} AND message IN ({announced}))""",
        *(account, listed(inboxes), account),
    )


def note_arrival(db: Database, message: int) -> None:
    """A delivery is numbered anew when its message is found, as a digest before then could not tell of it."""
    db.run(
        f"""INSERT OR REPLACE INTO predictions (account, {_COLUMNS}) SELECT account, {_COLUMNS} FROM predictions
        WHERE account IN (SELECT id FROM accounts) AND message = ? AND +fate = 'delivered'""",
        message,
    )


def with_fate(db: Database, account: int, fate: Fate, after: int = 0) -> list[Predicted]:
    query = f"SELECT {_COLUMNS} FROM predictions WHERE account = ? AND fate = ? AND id > ? ORDER BY id"
    return [Predicted(*row) for row in db.rows(query, account, fate, after)]


def latest(db: Database) -> int:
    return db.value("SELECT max(id) FROM predictions") or 0


def start_afresh(db: Database, account: int) -> None:
    """Whatever was waiting becomes backlog."""
    db.run("UPDATE predictions SET fate = 'passed' WHERE account = ? AND fate IN ('waiting', 'announced')", account)


def drop_replayed(db: Database, account: int) -> None:
    db.run("DELETE FROM predictions WHERE account = ? AND fate = ?", account, Fate.REPLAYED)


def ever_moved(db: Database, messages: Iterable[int]) -> set[int]:
    return set(db.column(f"SELECT message FROM steps WHERE message IN {LIST}", listed(messages)))


def newest_lessons(db: Database, account: int, limit: int) -> list[Lessoned]:
    """Oldest first."""
    query = """SELECT lessons.message, sender, lessons.folder, coalesce(target, predictions.folder),
            coalesce(steps.probability, predictions.probability, 0), continues_thread,
            target IS NOT NULL OR fate = 'delivered'
        FROM lessons JOIN messages ON messages.id = lessons.message
        LEFT JOIN predictions ON predictions.account = ?1 AND predictions.message = lessons.message
        LEFT JOIN steps ON steps.id = (
            SELECT max(id) FROM steps WHERE message = lessons.message AND probability AND state IN ('done', 'kept')
            AND rule IS NULL AND +target IN (SELECT id FROM folders WHERE account = ?1)
        )
        WHERE lessons.account = ?1 AND standing AND verb != 'adopt'
        ORDER BY dated DESC, lessons.id DESC LIMIT ?2"""
    return [Lessoned(*row) for row in reversed(db.rows(query, account, limit))]
