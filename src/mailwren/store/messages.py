"""Messages, each stored once under a short id however many copies of it there are."""

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import partial
from itertools import starmap
from typing import NamedTuple

from mailwren.mail.message import Address, Attachment, Message
from mailwren.mail.quotes import quoted_spans
from mailwren.store import fulltext, predictions
from mailwren.store.database import LIST, Database, listed


class Record(NamedTuple):
    """A message made ready for the store, which a worker process can do."""

    fingerprint: bytes
    date: int
    sender: str
    delivered_to: str
    size: int
    own_length: int
    headers: str
    quotes: str
    text: str
    words: fulltext.Columns


class Stored(NamedTuple):
    """A message as it comes from the store, cheap to hand to a worker process."""

    fingerprint: bytes
    headers: str
    text: str

    def message(self) -> Message:
        fields, _ = _from_json(self.headers)
        fields["date"] = datetime.fromisoformat(fields["date"])
        fields["sender"] = _address(fields["sender"])
        fields["to"], fields["cc"] = tuple(map(_address, fields["to"])), tuple(map(_address, fields["cc"]))
        fields["attachments"] = tuple(starmap(Attachment, fields["attachments"]))
        for name in ("references", "unsubscribe"):
            fields[name] = tuple(fields.get(name, ()))
        return Message(self.fingerprint, text=self.text, **fields)


_HEADERS = [name for name in Message.__dataclass_fields__ if name not in ("fingerprint", "text", "date")]
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode
# Every learner decodes every message, so these two go round the wrappers that are written in Python.
_from_json = json.JSONDecoder().raw_decode
_address = partial(tuple.__new__, Address)


def record(message: Message) -> Record:
    headers = {name: getattr(message, name) for name in _HEADERS} | {"date": message.date.isoformat()}
    quotes = quoted_spans(message.text)
    words = fulltext.columns(message, quotes)
    return Record(
        message.fingerprint,
        int(message.date.timestamp()),
        message.sender.address,
        "" if message.list_id else message.delivered_to,
        message.size,
        len(words.subject) + len(words.own),
        _to_json(headers),
        _to_json(quotes) if quotes else "[]",
        message.text,
        words,
    )


def add(db: Database, records: Sequence[Record]) -> tuple[list[int], int]:
    """The id of each record, and how many of them were new."""
    ids, new = [], []
    for one in records:
        row = db.execute("SELECT id, sender FROM messages WHERE fingerprint = ?", one[:1]).fetchone()
        if not row:
            number = db.run("INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?)", *one[:6])
        else:
            number = row[0]
            if row[1] is None:
                refill = "UPDATE messages SET (date, sender, delivered_to, size, own_length) = (?, ?, ?, ?, ?)"
                db.run(f"{refill} WHERE id = ?", *one[1:6], number)
                predictions.note_arrival(db, number)
        ids.append(number)
        if not row or row[1] is None:
            new.append((number, one))
    db.executemany("INSERT INTO contents VALUES (?, ?, ?, ?)", [(number, *one[6:9]) for number, one in new])
    attached = [(number,) for number, one in new if fulltext.HAS_ATTACHMENT in one.words.marks]
    db.executemany("INSERT INTO attachment_queue (message) VALUES (?)", attached)
    fulltext.add(db, [(fulltext.row_number(one.date, number), one.words) for number, one in new])
    return ids, len(new)


def stored(db: Database, ids: Iterable[int], *, with_text: bool = True) -> dict[int, Stored]:
    """Those of the messages whose text is still there."""
    query = f"""SELECT id, fingerprint, headers, {"text" if with_text else "''"}
        FROM messages JOIN contents ON message = id WHERE id IN {LIST}"""
    return {number: Stored(*rest) for number, *rest in db.rows(query, listed(ids))}


def load(db: Database, ids: Iterable[int], *, with_text: bool = True) -> dict[int, Message]:
    return {number: one.message() for number, one in stored(db, ids, with_text=with_text).items()}


def fingerprint(db: Database, message: int) -> bytes:
    return bytes(db.value("SELECT fingerprint FROM messages WHERE id = ?", message))


def id_of(db: Database, fingerprint: bytes) -> int | None:
    number: int | None = db.value("SELECT id FROM messages WHERE fingerprint = ?", fingerprint)
    return number


def last_id(db: Database) -> int:
    return db.value("SELECT max(id) FROM messages") or 0


def all_stored(db: Database) -> list[int]:
    """Oldest first."""
    return db.column("SELECT id FROM messages WHERE sender IS NOT NULL ORDER BY date, id")


def expect(db: Database, message: Message) -> int:
    """Give an id to a message that lies nowhere yet. Its text is stored when a sync finds it."""
    date = int(message.date.timestamp())
    db.run("INSERT OR IGNORE INTO messages (fingerprint, date) VALUES (?, ?)", message.fingerprint, date)
    return id_of(db, message.fingerprint) or 0


def dates_and_senders(db: Database, ids: Iterable[int]) -> dict[int, tuple[int, str | None]]:
    query = f"SELECT id, date, sender FROM messages WHERE id IN {LIST}"
    return {number: (date, sender) for number, date, sender in db.rows(query, listed(ids))}


def sizes(db: Database, ids: Iterable[int]) -> dict[int, int]:
    return dict(db.rows(f"SELECT id, size FROM messages WHERE id IN {LIST}", listed(ids)))


class Indexed(NamedTuple):
    """All that the full-text index was told of a message."""

    message: Message
    quotes: list[list[int]]
    attachment_text: str

    def row(self, number: int) -> fulltext.Row:
        return fulltext.row_number(int(self.message.date.timestamp()), number), fulltext.columns(*self)


def indexed(db: Database, ids: Iterable[int]) -> dict[int, Indexed]:
    query = f"""SELECT id, fingerprint, headers, contents.text, quotes, coalesce(attachment_texts.text, '')
        FROM messages JOIN contents ON contents.message = id LEFT JOIN attachment_texts ON attachment_texts.message = id
        WHERE id IN {LIST}"""
    return {
        number: Indexed(Stored(*parts).message(), json.loads(quotes), attachment_text)
        for number, *parts, quotes, attachment_text in db.rows(query, listed(ids))
    }


def set_attachment_texts(db: Database, texts: Mapping[int, str]) -> None:
    """Make the text of these messages' attachments searchable, within the caller's transaction."""
    before = indexed(db, texts)
    fulltext.remove(db, [one.row(number) for number, one in before.items()])
    fulltext.add(db, [one._replace(attachment_text=texts[number]).row(number) for number, one in before.items()])
    db.executemany("INSERT OR REPLACE INTO attachment_texts VALUES (?, ?)", [(one, texts[one]) for one in before])


def erase_unlocated(db: Database, ids: Iterable[int]) -> int:
    """Take the text of those messages that lie nowhere any more out of the store and the index."""
    unlocated = db.column(
        f"SELECT id FROM messages WHERE id IN {LIST} AND NOT EXISTS (SELECT 1 FROM locations WHERE message = id)",
        listed(ids),
    )
    if erased := indexed(db, unlocated):
        fulltext.remove(db, [one.row(number) for number, one in erased.items()])
        fulltext.ask_for_scrub(db)
        for table in ("contents", "attachment_texts", "suggestions"):
            db.run(f"DELETE FROM {table} WHERE message IN {LIST}", listed(erased))
        db.run(f"UPDATE messages SET sender = NULL, delivered_to = NULL WHERE id IN {LIST}", listed(erased))
    return len(erased)
