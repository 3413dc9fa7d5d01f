"""The owner's facets and labels, and the cache of what the models guess."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from mailwren.store.database import LIST, Database, listed
from mailwren.store.matching import Condition

Described = tuple[str, str, float, str]
"""A facet, its value, the probability and the reason."""
LABELLED = Condition("{id} IN (SELECT message FROM facet_labels)")


class Basis(NamedTuple):
    """A model as of one lesson."""

    model: str
    version: int
    lesson: int = 0


class Guess(NamedTuple):
    terms: str
    labels: str


def guess(labels: Sequence[Described], terms: Iterable[tuple[str, str]]) -> Guess:
    """Made ready for the store, which a worker process can do."""
    written = "".join(f"{facet}:{value} " for facet, value in dict.fromkeys(terms))
    return Guess(f" {written}", json.dumps(labels, ensure_ascii=False, separators=(",", ":")))


def own_values(db: Database) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for facet, value in db.rows("SELECT facet, value FROM facet_values"):
        found.setdefault(facet, []).extend([value] if value else [])
    return found


def add_values(db: Database, facet: str, values: Iterable[str]) -> None:
    db.executemany("INSERT OR IGNORE INTO facet_values (facet, value) VALUES (?, ?)", [(facet, one) for one in values])


def remove_values(db: Database, facet: str, value: str | None) -> int:
    """One value, or with None the whole facet. Returns how many labels went with it."""
    which = "WHERE facet = ? AND value = coalesce(?, value)"
    db.run(f"DELETE FROM facet_values {which}", facet, value)
    db.run("DELETE FROM facet_guesses WHERE instr(terms, ?)", f" {facet}:{value} " if value else f" {facet}:")
    return db.execute(f"DELETE FROM facet_labels {which}", (facet, value)).rowcount


def first_lesson(db: Database, facet: str, value: str) -> int:
    return db.value("SELECT first_lesson FROM facet_values WHERE facet = ? AND value = ?", facet, value) or 0


def latest_lesson(db: Database) -> int:
    return int(db.value("SELECT lesson FROM facet_clock"))


def latest_lesson_of(db: Database, facet: str) -> int:
    return db.value("SELECT max(lesson) FROM facet_labels WHERE facet = ?", facet) or 0


def count_lessons(db: Database, count: int) -> None:
    db.run("UPDATE facet_clock SET lesson = lesson + ?", count)


def put_labels(db: Database, ids: Iterable[int], facet: str, values: Sequence[str]) -> None:
    lesson, value = latest_lesson(db), " ".join(values)
    db.executemany("INSERT OR REPLACE INTO facet_labels VALUES (?, ?, ?, ?)", [(n, facet, value, lesson) for n in ids])
    if value:
        first = "UPDATE facet_values SET first_lesson = ? WHERE facet = ? AND value = ? AND NOT first_lesson"
        db.run(first, lesson, facet, value)


def remove_labels(db: Database, ids: Iterable[int], facet: str) -> None:
    db.run(f"DELETE FROM facet_labels WHERE facet = ? AND message IN {LIST}", facet, listed(ids))


def labels(db: Database, ids: Iterable[int]) -> dict[int, dict[str, list[str]]]:
    """The owner's values for each facet, of those messages that have any."""
    found: dict[int, dict[str, list[str]]] = {}
    query = f"SELECT message, facet, value FROM facet_labels WHERE message IN {LIST}"
    for message, facet, value in db.rows(query, listed(ids)):
        found.setdefault(message, {})[facet] = value.split()
    return found


def label_counts(db: Database) -> list[tuple[str, str, int]]:
    return db.rows("SELECT facet, value, count(*) FROM facet_labels GROUP BY facet, value")


def newest_labels(db: Database, facet: str, most: int) -> dict[int, list[str]]:
    query = "SELECT message, value FROM facet_labels WHERE facet = ? ORDER BY lesson DESC, message LIMIT ?"
    return {message: value.split() for message, value in db.rows(query, facet, most)}


def examples(db: Database, without_facet: str, most_of_a_value: int) -> list[tuple[int, str, str]]:
    """The newest labels of each value, in the order in which they were given."""
    query = """SELECT message, facet, value FROM (
        SELECT facet_labels.*, row_number() OVER (PARTITION BY facet, value ORDER BY lesson DESC, message) AS age
        FROM facet_labels CROSS JOIN contents USING (message) WHERE facet != ?
    ) WHERE age <= ? ORDER BY lesson, message"""
    return db.rows(query, without_facet, most_of_a_value)


_STANDING = "model = ? AND version = ? AND lesson >= ?"


def recall(db: Database, since: Basis, ids: Iterable[int]) -> dict[int, str]:
    query = f"SELECT message, labels FROM facet_guesses WHERE message IN {LIST} AND {_STANDING}"
    return dict(db.rows(query, listed(ids), *since))


def guessed(db: Database, since: Basis, ids: Iterable[int]) -> set[int]:
    return set(
        db.column(f"SELECT message FROM facet_guesses WHERE message IN {LIST} AND {_STANDING}", listed(ids), *since)
    )


def described(labels: str) -> list[Described]:
    return [tuple(one) for one in json.loads(labels)]


def remember(db: Database, basis: Basis, guesses: Mapping[int, Guess]) -> None:
    db.executemany(
        "INSERT OR REPLACE INTO facet_guesses SELECT message, ?, ?, ?, ?, ? FROM contents WHERE message = ?",
        [(*basis, *one, message) for message, one in guesses.items()],
    )


def start_search(db: Database) -> None:
    """Before `labelled_as`, which also sees the guesses that another writer kept this connection from storing."""
    columns = "message, model, version, lesson, terms"
    db.run(f"CREATE TEMP TABLE IF NOT EXISTS unstored_guesses ({columns}, PRIMARY KEY (message, model))")
    db.run("DELETE FROM unstored_guesses")


def remember_for_search(db: Database, basis: Basis, guesses: Mapping[int, Guess]) -> None:
    """It never waits."""
    with db.if_free(), db.writing():
        remember(db, basis, guesses)
        return
    rows = [(message, *basis, one.terms) for message, one in guesses.items()]
    db.executemany("INSERT OR REPLACE INTO unstored_guesses VALUES (?, ?, ?, ?, ?)", rows)


def forget_guesses(db: Database, model: str, ids: Iterable[int]) -> None:
    db.run(f"DELETE FROM facet_guesses WHERE model = ? AND message IN {LIST}", model, listed(ids))


def forget_guesses_taught_by(db: Database, ids: Iterable[int], facet: str) -> None:
    """Before these messages' labels are changed: the guesses that were made since, and that follow them."""
    query = f"SELECT value, min(lesson) FROM facet_labels WHERE facet = ? AND message IN {LIST} GROUP BY value"
    for value, lesson in db.rows(query, facet, listed(ids)):
        db.run("DELETE FROM facet_guesses WHERE lesson >= ? AND instr(terms, ?)", lesson, f" {facet}:{value} ")


def unguessed(since: Basis) -> Condition:
    return Condition(f"NOT EXISTS (SELECT 1 FROM facet_guesses WHERE message = {{id}} AND {_STANDING})", since)


def labelled_as(since: Basis, facet: str, value: str | None, rules: Basis | None = None) -> Condition:
    """With None, any value. It is NULL for a message that has neither the owner's label nor a guess.

    With `rules`, what they set comes before the guess, and it is NULL until that too has been stored.
    """
    by_owner = "SELECT value != '' AND instr(' ' || value || ' ', ?) FROM facet_labels WHERE facet = ?"
    word = f"{value} " if value else ""
    term = f" {facet}:{word}"
    guessed, parameters = _of_guess(Condition("instr(terms, ?) > 0", (term,)), since)
    if rules:
        ruled = Condition(f"iif(instr(terms, ?), instr(terms, ?) > 0, {guessed})", (f" {facet}:", term, *parameters))
        guessed, parameters = _of_guess(ruled, rules)
    return Condition(f"coalesce(({by_owner} AND message = {{id}}), {guessed})", (f" {word}", facet, *parameters))


def _of_guess(test: Condition, since: Basis) -> Condition:
    """A test of the `terms` of a message's guess, or NULL if it has none."""
    stored, unstored = (
        f"SELECT {test.sql} FROM {table} WHERE {_STANDING} AND message = {{id}}"
        for table in ("facet_guesses", "unstored_guesses")
    )
    return Condition(f"coalesce(({stored}), ({unstored}))", (*test.parameters, *since) * 2)
