"""What the owner said about priority, their snoozes, and how far the prioritizer has got."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from mailwren.store.database import LIST, Database, listed


class Correction(NamedTuple):
    priority: str | None = None
    importance: str | None = None


class Model(NamedTuple):
    directory: str
    kind: str
    cursor: int
    newest: int


def corrections(db: Database, messages: Iterable[int]) -> dict[int, Correction]:
    query = f"SELECT message, priority, importance FROM priority_corrections WHERE message IN {LIST}"
    return {message: Correction(*levels) for message, *levels in db.rows(query, listed(messages))}


def latest_corrections(db: Database, limit: int) -> dict[int, Correction]:
    """Of messages that still have their text, newest first."""
    query = """SELECT message, priority, importance FROM priority_corrections CROSS JOIN contents USING (message)
        ORDER BY id DESC LIMIT ?"""
    return {message: Correction(*levels) for message, *levels in db.rows(query, limit)}


def put_correction(db: Database, message: int, correction: Correction) -> None:
    """One without levels takes the earlier one back."""
    db.run("DELETE FROM priority_corrections WHERE message = ?", message)
    if any(correction):
        db.run("INSERT INTO priority_corrections VALUES (NULL, ?, ?, ?)", message, *correction)


def people(db: Database) -> dict[str, bool]:
    return {address: bool(important) for address, important in db.rows("SELECT * FROM priority_people")}


def put_person(db: Database, address: str, important: bool | None) -> None:
    db.run("DELETE FROM priority_people WHERE address = ?", address)
    if important is not None:
        db.run("INSERT INTO priority_people VALUES (?, ?)", address, important)


def snoozes(db: Database, ending_after: int) -> dict[int, int]:
    """Each message with the end of its snooze, soonest first."""
    return dict(db.rows("SELECT * FROM snoozes WHERE until > ? ORDER BY until, message", ending_after))


def put_snooze(db: Database, message: int, until: int | None) -> None:
    db.run("DELETE FROM snoozes WHERE message = ?", message)
    if until is not None:
        db.run("INSERT INTO snoozes VALUES (?, ?)", message, until)


def model(db: Database, account: int) -> Model | None:
    rows = db.rows("SELECT directory, kind, cursor, newest FROM priority_models WHERE account = ?", account)
    return next(map(Model._make, rows), None)


def put_model(db: Database, account: int, new: Model, seen: Mapping[int, int]) -> None:
    db.run("INSERT OR REPLACE INTO priority_models VALUES (?, ?, ?, ?, ?)", account, *new)
    db.run("DELETE FROM priority_seen WHERE account = ?", account)
    query = "INSERT INTO priority_seen SELECT ?, message, ? FROM contents WHERE message = ?"
    db.executemany(query, [(account, flags, message) for message, flags in seen.items()])


def seen(db: Database, account: int) -> dict[int, int]:
    return dict(db.rows("SELECT message, flags FROM priority_seen WHERE account = ?", account))


def arrivals(db: Database, folders: Iterable[int], after: int, through: int, limit: int) -> dict[int, int]:
    """The newest messages with an id in the range, each with its date, oldest first."""
    # A short range is quicker to sort, and a long one to read by date.
    ids, dates = ("id", "+date") if through - after < 10 * limit else ("+id", "date")
    query = f"""SELECT id, date FROM messages WHERE {ids} > ? AND {ids} <= ? AND sender IS NOT NULL
        AND EXISTS (SELECT 1 FROM locations WHERE message = id AND +folder IN {LIST})
        ORDER BY {dates} DESC, {ids} DESC LIMIT ?"""
    return dict(reversed(db.rows(query, after, through, listed(folders), limit)))


def guesses(db: Database, account: int, messages: Iterable[int]) -> dict[int, tuple[str, dict[str, Any]]]:
    """Each with its basis."""
    query = f"SELECT message, basis, assessment FROM priority_guesses WHERE account = ? AND message IN {LIST}"
    return {message: (basis, json.loads(text)) for message, basis, text in db.rows(query, account, listed(messages))}


def put_guesses(db: Database, account: int, new: Mapping[int, tuple[str, dict[str, Any]]]) -> None:
    query = "INSERT OR REPLACE INTO priority_guesses SELECT ?, message, ?, ? FROM contents WHERE message = ?"
    db.executemany(query, [(account, basis, json.dumps(guess), message) for message, (basis, guess) in new.items()])


def drop_guesses(db: Database, account: int, *, unless_from: str) -> None:
    """All but those whose basis begins with this."""
    which = "FROM priority_guesses WHERE account = ? AND instr(basis, ?) != 1"
    if db.value(f"SELECT 1 {which}", account, unless_from):
        db.run(f"DELETE {which}", account, unless_from)
