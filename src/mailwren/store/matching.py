"""Finding the messages that meet a search, newest first. What the user typed only ever travels as a parameter."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from mailwren.store.database import LIST, Database, listed
from mailwren.store.fulltext import ID_MASK, row_number

ALL_TIME = (-(1 << 40), 1 << 40)
_FEW = 3000
_FIRST_LOOK = 64


class Condition(NamedTuple):
    """SQL that is true for some messages, with `{id}` for the message's id."""

    sql: str = "1"
    parameters: tuple[object, ...] = ()


class Filter(NamedTuple):
    match: str
    """An FTS5 expression, or none."""
    condition: Condition
    period: tuple[int, int] = ALL_TIME
    """No match is dated outside it, which saves looking there."""
    work_out: Callable[[Sequence[int]], None] | None = None
    """For a condition that is NULL until something costly is stored about a message: this stores it."""


def joined(conditions: Sequence[Condition], operator: str = "AND") -> Condition:
    sql = f" {operator} ".join(f"({one.sql})" for one in conditions) or "1"
    return Condition(sql, tuple(parameter for one in conditions for parameter in one.parameters))


def negated(condition: Condition) -> Condition:
    return condition._replace(sql=f"NOT ({condition.sql})")


def matching(expression: str) -> Condition:
    return Condition(f"{{id}} IN (SELECT rowid & {ID_MASK} FROM words WHERE words MATCH ?)", (expression,))


def dated(start: int, end: int) -> Condition:
    return Condition("(SELECT date >= ? AND date < ? FROM messages WHERE id = {id})", (start, end))


def one_of(ids: Iterable[int]) -> Condition:
    return Condition(f"{{id}} IN {LIST}", (listed(ids),))


def _among(db: Database, query: str, *parameters: object) -> Condition:
    """A few messages are quicker to list, and of many the newest are quicker to find by asking about each."""
    few = db.column(f"{query} LIMIT {_FEW}", *parameters)
    if len(few) < _FEW:
        return one_of(few)
    return Condition(f"EXISTS (SELECT 1 FROM ({query}) WHERE message = {{id}})", parameters)


def in_folders(db: Database, folders: Iterable[int]) -> Condition:
    numbers = listed(folders)
    few = db.column(f"SELECT message FROM locations WHERE folder IN {LIST} LIMIT {_FEW}", numbers)
    each = f"EXISTS (SELECT 1 FROM locations WHERE message = {{id}} AND +folder IN {LIST})"
    return one_of(few) if len(few) < _FEW else Condition(each, (numbers,))


def all_in_folders(folders: Iterable[int]) -> Condition:
    """As `in_folders`, and quicker for a listing without a limit."""
    return Condition(f"{{id}} IN (SELECT message FROM locations WHERE folder IN {LIST})", (listed(folders),))


def with_flag(db: Database, flag: int) -> Condition:
    return _among(db, "SELECT message FROM locations WHERE flags & ?", flag)


def without_flag(db: Database, flag: int) -> Condition:
    lacking = _among(db, "SELECT message FROM locations WHERE NOT flags & ?", flag)
    no_copy = Condition("NOT EXISTS (SELECT 1 FROM locations WHERE message = {id} AND flags & ?)", (flag,))
    return joined([lacking, no_copy])


def sized(db: Database, least: int, most: int) -> Condition:
    return _among(db, "SELECT id AS message FROM messages WHERE size BETWEEN ? AND ?", least, most)


def older_than(db: Database, wanted: Filter, message: int) -> Filter:
    """Narrowed to what follows a message in a listing by date. Unlike a row number, that holds while mail leaves."""
    date = db.value("SELECT date FROM messages WHERE id = ?", message) or 0
    follows = Condition("(SELECT (date, id) < (?, ?) FROM messages WHERE id = {id})", (date, message))
    period = wanted.period[0], min(wanted.period[1], date)
    return wanted._replace(condition=joined([wanted.condition, follows]), period=period)


def newest(db: Database, wanted: Filter, limit: int | None) -> list[int]:
    """With words, the order is by day and no finer."""
    if wanted.work_out:
        return _newest_worked_out(db, wanted, wanted.work_out, limit)
    (sql, parameters), (start, end) = wanted.condition, wanted.period
    if not wanted.match:
        query = f"""SELECT id FROM messages AS found WHERE date BETWEEN ? AND ? AND sender IS NOT NULL
            AND {sql.format(id="found.id")} ORDER BY date DESC, id DESC LIMIT ?"""
        return db.column(query, start, end, *parameters, limit or -1)
    query = f"""SELECT rowid FROM words AS found WHERE words MATCH ? AND rowid BETWEEN ? AND ?
        AND {sql.format(id=f"(found.rowid & {ID_MASK})")} ORDER BY rowid DESC LIMIT ?"""
    first, last = row_number(start, 0), row_number(end, ID_MASK)
    return [row & ID_MASK for row in db.column(query, wanted.match, first, last, *parameters, limit or -1)]


def _newest_worked_out(
    db: Database, wanted: Filter, work_out: Callable[[Sequence[int]], None], limit: int | None
) -> list[int]:
    """SQL's logic of NULL tells which messages are still in question, whatever NOT and OR stand around a term."""
    sql, parameters = wanted.condition
    possible = Filter(wanted.match, Condition(f"({sql}) IS NOT FALSE", parameters), wanted.period)
    verdicts = f"SELECT found.value, ({sql.format(id='found.value')}) FROM json_each(?) AS found ORDER BY found.key"
    depth = limit
    while True:
        candidates = newest(db, possible, depth)
        judged = db.rows(verdicts, *parameters, listed(candidates))
        if open_ones := [number for number, verdict in judged if verdict is None]:
            work_out(open_ones)
            judged = db.rows(verdicts, *parameters, listed(candidates))
        found = [number for number, verdict in judged if verdict]
        if not (limit and depth) or len(found) >= limit or len(candidates) < depth:
            return found[:limit]
        depth += max(depth // 2, _FIRST_LOOK)


def by_date(db: Database, wanted: Filter, limit: int | None) -> list[int]:
    found = newest(db, wanted, limit)
    if wanted.match and len(found) == limit:
        # Within a day the index runs by id, so that day may hold later mail than was found.
        date = db.value("SELECT date FROM messages WHERE id = ?", found[-1])
        found += newest(db, wanted._replace(period=(date, date)), None)
    query = f"SELECT id FROM messages WHERE id IN {LIST} ORDER BY +date DESC, id DESC LIMIT ?"
    return db.column(query, listed(found), limit or -1)


def own_lengths(db: Database, ids: Iterable[int]) -> dict[int, int]:
    return dict(db.rows(f"SELECT id, own_length FROM messages WHERE id IN {LIST}", listed(ids)))


def occurring(db: Database, words: Sequence[str]) -> list[str]:
    """Those that are in any message. The words must be tokens of ASCII letters.

    It asks the index for its next word, which passes over many that begin alike and occur nowhere.
    """
    db.run("CREATE VIRTUAL TABLE IF NOT EXISTS temp.vocabulary USING fts5vocab (main, words, instance)")
    query = "SELECT term FROM vocabulary WHERE term >= ? AND term <= ? LIMIT 1"
    left, found = sorted(words), set()
    while left and (following := db.value(query, left[0], left[-1])):
        found.add(following)
        del left[: bisect_right(left, following)]
    return [word for word in words if word in found]


def frequencies(db: Database, words: Iterable[str], up_to: int) -> dict[str, int]:
    """In how many messages each word is, for those that are in any. The words must be tokens."""
    query = """SELECT value, (SELECT count(*) FROM (SELECT 1 FROM words WHERE words MATCH '"' || value || '"' LIMIT ?))
        FROM json_each(?)"""
    return {word: count for word, count in db.rows(query, up_to, listed(words)) if count}
