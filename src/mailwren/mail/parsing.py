"""From the bytes of a message to a `Message`."""

import re
from datetime import datetime
from functools import lru_cache

from mailwren.errors import UnreadableMessageError
from mailwren.mail import limits
from mailwren.mail.addresses import parse_addresses
from mailwren.mail.content import attachments_of, text_of
from mailwren.mail.dates import message_date
from mailwren.mail.fingerprint import fingerprint
from mailwren.mail.headers import Headers, first, header_text, unfold
from mailwren.mail.message import Address, Message
from mailwren.mail.mime import read_parts
from mailwren.mail.parts import Part

_BRACKETED = re.compile(r"<([^<>]++)>")
_LIST_FIELDS = frozenset({b"list-id", b"list-post", b"list-unsubscribe", b"mailing-list", b"x-mailing-list"})
_LIST_ADDRESS_FIELDS = (b"list-post", b"x-beenthere", b"x-mailing-list", b"mailing-list")
_DELIVERY_FIELDS = (b"delivered-to", b"x-original-to", b"envelope-to", b"x-delivered-to")
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w.-]++")
_MAX_DELIVERIES = 20
_MAX_DELIVERY_BYTES = 1000
_MAX_UNSUBSCRIBE_BYTES = 4000


def parse(raw: bytes, *, stored_at: datetime | None = None) -> Message:
    """Read a message, however malformed. `stored_at` is the date to use if its headers give no plausible one.

    Raises `UnreadableMessageError` if it is empty or past one of the limits.

    >>> message = parse(b"From: Eva <eva@example.org>\\nSubject: Lunch\\n\\nAt noon?")
    >>> message.sender.address, message.subject, message.text
    ('eva@example.org', 'Lunch', 'At noon?')
    """
    if len(raw) > limits.MAX_MESSAGE_BYTES:
        raise UnreadableMessageError(limits.TOO_LARGE)
    if not raw or raw.isspace():
        raise UnreadableMessageError("empty")
    root = read_parts(raw)
    headers = root.headers
    charset = _declared_charset(root)
    message_id = _message_id(headers)
    list_id = _list_id(headers)
    return Message(
        fingerprint=fingerprint(root),
        date=message_date(first(headers, b"date"), headers.get(b"received", ()), stored_at),
        subject=header_text(first(headers, b"subject"), charset)[: limits.MAX_SUBJECT_CHARS],
        sender=_sender(headers, charset),
        to=parse_addresses(b";".join(headers.get(b"to", ())), charset),
        cc=parse_addresses(b";".join(headers.get(b"cc", ())), charset),
        text=text_of(root),
        attachments=attachments_of(root),
        message_id=message_id,
        references=_references(headers, message_id),
        list_id=list_id,
        delivered_to=_delivered_to(headers, list_id),
        bulk=_is_bulk(headers),
        size=len(raw),
        unsubscribe=_unsubscribe(headers),
    )


def _declared_charset(root: Part) -> str:
    return next(filter(None, (part.charset for part in root.walk())), "") if root.children else root.charset


def _sender(headers: Headers, charset: str) -> Address:
    mailboxes = parse_addresses(first(headers, b"from") or first(headers, b"sender"), charset)
    for mailbox in mailboxes:
        if mailbox.address:
            return mailbox
    return Address("", ", ".join(mailbox.name for mailbox in mailboxes))


def _ids(value: bytes) -> list[str]:
    if not value:
        return []
    text = header_text(value)
    # Folding can break a long id in two, and some programs leave out the brackets.
    return _BRACKETED.findall(text.replace(" ", "")) or [word.strip("<>,") for word in text.split() if "@" in word]


def _message_id(headers: Headers) -> str:
    value = first(headers, b"message-id")
    ids = _ids(value)
    return ids[0] if ids else unfold(value).strip("<> ")


def _references(headers: Headers, message_id: str) -> tuple[str, ...]:
    if b"references" not in headers and b"in-reply-to" not in headers:
        return ()
    ids = _ids(first(headers, b"references"))
    parents = _ids(first(headers, b"in-reply-to"))
    # Old programs put the parent's sender into In-Reply-To too, so References is trusted where the two agree.
    if parents and set(parents).isdisjoint(ids):
        ids.append(parents[0])
    unique = [reference for reference in dict.fromkeys(ids) if reference != message_id]
    del unique[1 : max(1, len(unique) - limits.MAX_REFERENCES + 1)]
    return tuple(unique)


def _list_id(headers: Headers) -> str:
    if b"list-id" not in headers:
        return ""
    text = header_text(first(headers, b"list-id")).lower()
    bracketed = _BRACKETED.findall(text)
    return bracketed[-1].strip() if bracketed else text


def _delivered_to(headers: Headers, list_id: str) -> str:
    if headers.keys().isdisjoint(_DELIVERY_FIELDS):
        return ""
    deliveries = [value[:_MAX_DELIVERY_BYTES] for name in _DELIVERY_FIELDS for value in headers.get(name, ())]
    of_lists = b" ".join([first(headers, name)[:_MAX_DELIVERY_BYTES] for name in _LIST_ADDRESS_FIELDS])
    return _first_not_to_list(tuple(deliveries[:_MAX_DELIVERIES]), of_lists, list_id[:_MAX_DELIVERY_BYTES])


@lru_cache(maxsize=256)
def _first_not_to_list(deliveries: tuple[bytes, ...], of_lists: bytes, list_id: str) -> str:
    # The newest delivery comes first. Those below it may be to the list that passed the message on.
    lists = set(_ADDRESS.findall(unfold(of_lists).lower()))
    list_name = list_id.partition(".")[0]
    for value in deliveries:
        if value.lower().startswith((b"mailing list", b"moderator for")):
            continue
        for mailbox in parse_addresses(value):
            local, at, _ = mailbox.address.partition("@")
            if at and mailbox.address not in lists and local != list_name:
                return mailbox.address
    return ""


def _unsubscribe(headers: Headers) -> tuple[str, ...]:
    if b"list-unsubscribe" not in headers:
        return ()
    # RFC 2369 lets white space fall anywhere within the brackets.
    text = "".join(header_text(first(headers, b"list-unsubscribe")[:_MAX_UNSUBSCRIBE_BYTES]).split())
    offered = _BRACKETED.findall(text) or text.split(",")
    return tuple(one for one in offered if one.lower().startswith(("https://", "http://", "mailto:")))


def _is_bulk(headers: Headers) -> bool:
    return (
        not _LIST_FIELDS.isdisjoint(headers)
        or first(headers, b"precedence").strip().lower() in (b"bulk", b"list", b"junk")
        or first(headers, b"auto-submitted").lower().startswith(b"auto")
    )
