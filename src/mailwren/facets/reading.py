"""The bounded part of a message that facets look at, as words and as signs."""

import re
from typing import NamedTuple

from mailwren.mail.message import Message
from mailwren.mail.quotes import split_quoted
from mailwren.mail.senders import is_provider, is_unattended
from mailwren.mail.subjects import was_forwarded
from mailwren.mail.tokens import bare_subject, words

_HEAD = 2000
_TAIL = 400
_SUBJECT = 200
_MOST_PEOPLE = 20
_SHORT_NOTE = 40
_LONG_TEXT = 2500
_LIST_TAG = re.compile(r"\[(?!(?i:ext))[A-Za-z][\w-]+\] ")
_LINK = re.compile(r"https?://\S+")
_CURRENCIES = ("$", "€", "£", "EUR", "USD", "CHF", "GBP")
_AMOUNT = re.compile(r"\d(?:[.,]\d\d ?(?:€|EUR|USD|CHF|GBP)|(?:(?<=[$€£]\d)|(?<=[$€£] \d))[\d,]*+\.\d\d)")
_TIME = re.compile(r"[0-9](?::[0-5][05]\b(?!:)| ?(?:[ap]\.?m\b|[AP]\.?M\b|Uhr\b))")
_DOCUMENT = re.compile(r"\.(?:docx?|DOCX?|odt|rtf|pptx?|xlsx?|wpd)\b")
_MACHINE = re.compile(r"daemon|automat|^(?:alerts?|root|cron|system|bot|jenkins)\b")
_PUBLISHER = re.compile(r"news|digest|marketing|^(?:angebote|offers|deals|promo|editor|redaktion|update|webmaster)")


class Reading(NamedTuple):
    subject: list[str]
    own: list[str]
    quoted: list[str]
    footer: list[str]
    files: list[str]
    """The words in the names of the attachments."""
    people: list[str]
    signs: frozenset[str]
    """What holds of its headers and its shape."""


def read(message: Message) -> Reading:
    head, tail = message.text[:_HEAD], message.text[-_TAIL:]
    own, quoted = split_quoted(head)
    prose, links = _LINK.subn(" ", own)
    own_words = words(prose)
    subject = message.subject[:_SUBJECT]
    bare = bare_subject(subject)
    attachments = message.attachments[:_MOST_PEOPLE]
    files = " ".join(attachment.filename[:_SUBJECT] for attachment in attachments)
    kinds = {attachment.content_type for attachment in attachments}
    name, _, domain = message.sender.address[:_SUBJECT].partition("@")
    recipients = message.to[:_MOST_PEOPLE] + message.cc[:_MOST_PEOPLE]
    domains = {recipient.domain for recipient in recipients}
    forward = was_forwarded(subject.removesuffix(bare))
    reply = not forward and (bare != subject or bool(message.references))
    private = is_provider(domain)
    robot, publisher = is_unattended(name) or bool(_MACHINE.search(name)), bool(_PUBLISHER.search(name))
    signs = {
        "reply": reply,
        "forward": forward,
        "passed-on": bool(quoted) and not reply and len(own_words) < _SHORT_NOTE,
        "bulk": message.bulk and not reply,
        "list": bool(message.list_id or _LIST_TAG.match(bare)),
        "automatic": message.bulk and not message.list_id and not reply,
        "robot": robot,
        "publisher": publisher,
        "colleague": not (private or robot or message.bulk) and domains == {domain} and bool(domain),
        "private-sender": private and not message.bulk,
        "calendar": "text/calendar" in kinds or "application/ics" in kinds,
        "pdf": "application/pdf" in kinds,
        "document": bool(_DOCUMENT.search(f"{files} {tail}")),
        "amount": any(currency in own for currency in _CURRENCIES) and bool(_AMOUNT.search(own)),
        "time": bool(_TIME.search(own, 0, 600)),
        "question": "?" in prose,
        "exclamations": prose.count("!") > 1,
        "links": links > 2,
        "long": not quoted and len(message.text) > _LONG_TEXT,
        "crowd": len(recipients) > 5,
    }
    return Reading(
        words(bare),
        own_words,
        words(quoted),
        words(tail) if len(message.text) > _HEAD and not quoted else [],
        words(files),
        [person for person in (message.sender.address, domain * (not private), message.list_id) if person],
        frozenset(sign for sign, holds in signs.items() if holds),
    )
