"""UID FETCH and its answers. IMAPClient's general parser would take longer than parsing the mail itself."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from functools import lru_cache
from typing import Any

from imapclient import IMAPClient

from mailwren.mail.flags import Flag
from mailwren.sources.imap.connection import Connection
from mailwren.sources.protocol import Entry

# Even scattered ten-digit UIDs then stay well within the 8,000 bytes a line that servers take.
UIDS_A_COMMAND = 400
_DELETED = 1 << 30
_FLAGS = {
    rb"\seen": Flag.SEEN,
    rb"\flagged": Flag.FLAGGED,
    rb"\answered": Flag.ANSWERED,
    rb"$forwarded": Flag.FORWARDED,
    rb"\draft": Flag.DRAFT,
    rb"\deleted": _DELETED,
}
_DATE = re.compile(rb'" ?(\d\d?-\w{3}-\d{4}) (\d\d):(\d\d):(\d\d) ([+-]\d{4})"')
_ITEM = re.compile(rb'([A-Za-z][\w.\[\]-]*) (\d+|\([^)]*\)|"(?:[^"\\]|\\.)*+")')


@dataclass(slots=True)
class Item:
    """What the server told of one message."""

    uid: int
    fields: dict[bytes, bytes]
    body: bytes | None = None

    @property
    def is_deleted(self) -> bool:
        return bool(_flags(self.fields.get(b"FLAGS", b"")) & _DELETED)

    @property
    def flags(self) -> int:
        return _flags(self.fields.get(b"FLAGS", b"")) & ~_DELETED

    @property
    def size(self) -> int:
        return int(self.fields.get(b"RFC822.SIZE", 0))

    @property
    def stored_at(self) -> float | None:
        if not (told := _DATE.fullmatch(self.fields.get(b"INTERNALDATE", b""))):
            return None
        midnight = _midnight(told[1], told[5])
        return None if midnight is None else midnight + 3600 * int(told[2]) + 60 * int(told[3]) + int(told[4])

    def entry(self, validity: int) -> Entry:
        twin = self.fields.get(b"X-GM-MSGID", b"").decode()
        return Entry(key_of(validity, self.uid), "", self.flags, twin, self.size)


def key_of(validity: int, uid: int) -> str:
    """A UID means something only together with its folder's UIDVALIDITY."""
    return f"{validity}.{uid}"


def numbers_of(key: str) -> tuple[int, int]:
    validity, _, uid = key.partition(".")
    return int(validity), int(uid)


def by_uid(entries: Iterable[Entry], validity: int) -> dict[int, Entry]:
    """Those of the entries that are numbered under this UIDVALIDITY."""
    prefix = f"{validity}."
    return {int(entry.key[len(prefix) :]): entry for entry in entries if entry.key.startswith(prefix)}


@lru_cache(256)
def _flags(listed: bytes) -> int:
    return sum(_FLAGS.get(name, 0) for name in set(listed[1:-1].lower().split()))


@lru_cache(256)
def _midnight(day: bytes, zone: bytes) -> int | None:
    """
    >>> _midnight(b"2-Jan-1970", b"+0100")
    82800
    """
    date = parsedate_tz(f"{day.decode().replace('-', ' ')} 00:00 {zone.decode()}")
    return mktime_tz(date) if date else None


def entry_fields(connection: Connection) -> str:
    return "FLAGS RFC822.SIZE X-GM-MSGID" if connection.can("X-GM-EXT-1") else "FLAGS RFC822.SIZE"


def fetch_from(connection: Connection, first: int, fields: str, changed_since: int = 0) -> dict[int, Item]:
    """`n:*` names the last message even when its UID is below n."""
    modifier = f"(CHANGEDSINCE {changed_since})" if changed_since else None
    items = connection.ask(lambda client: _fetch(client, f"{first}:*", fields, modifier))
    return {uid: item for uid, item in items.items() if uid >= first}


def fetch_these(connection: Connection, uids: Iterable[int], fields: str) -> dict[int, Item]:
    def window(wanted: Sequence[int]) -> dict[int, Item]:
        items = connection.ask(lambda client: _fetch(client, ",".join(_ranges(wanted)), fields, None))
        return {uid: items[uid] for uid in wanted if uid in items}

    ordered, found = sorted(uids), {}
    for start in range(0, len(ordered), UIDS_A_COMMAND):
        found.update(window(ordered[start : start + UIDS_A_COMMAND]))
    return found


def _ranges(uids: Sequence[int]) -> Iterator[str]:
    """
    >>> list(_ranges([1, 2, 3, 7, 9, 10]))
    ['1:3', '7', '9:10']
    """
    first = uids[0]
    for uid, following in zip(uids, [*uids[1:], 0], strict=True):
        if following != uid + 1:
            yield str(uid) if uid == first else f"{first}:{uid}"
            first = following


def _fetch(client: Any, uids: str, fields: str, modifier: str | None) -> dict[int, Item]:
    status, lines = client._imap.uid("FETCH", uids, f"(UID {fields}) {modifier or ''}".rstrip())
    if status != "OK":
        raise IMAPClient.Error(lines[-1].decode("latin-1"))
    return parse_items(lines)


def parse_items(lines: Iterable[bytes | tuple[bytes, bytes] | None]) -> dict[int, Item]:
    r"""imaplib gives a line with a literal as a pair, and then the rest of that line.

    >>> parse_items([(b"1 (BODY[] {2}", b"Hi"), b" UID 7)", b"2 (FLAGS (UID 9))", b'3 (UID 8 BODY[] "")'])
    {7: Item(uid=7, fields={}, body=b'Hi'), 8: Item(uid=8, fields={}, body=b'')}
    """
    items: dict[int, Item] = {}
    start, body = b"", None
    for line in lines:
        if isinstance(line, tuple):
            start, body = line
        elif line:
            fields = {name.upper(): value for name, value in _ITEM.findall(start + line)}
            if (quoted := fields.pop(b"BODY[]", None)) is not None:
                body = re.sub(rb"\\(.)", rb"\1", quoted[1:-1])
            # A server may split its answer, and put in news of other messages.
            if uid := int(fields.pop(b"UID", 0)):
                if earlier := items.get(uid):
                    fields, body = earlier.fields | fields, earlier.body if body is None else body
                items[uid] = Item(uid, fields, body)
            start, body = b"", None
    return items
