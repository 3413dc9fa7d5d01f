"""All that the ready templates read of one message."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from mailwren.extraction.frames import SUBJECT, TEXT, Value, attachment_source
from mailwren.extraction.ready.sheet import MOST_CHARS, Sheet, cue
from mailwren.mail.message import UNKNOWN_DATE, Message
from mailwren.mail.quotes import quoted_spans
from mailwren.mail.subjects import is_forward, is_reply

_ROLE_NAME = re.compile(r"(?i)no-?reply|do not reply|^(?:billing|service|info|support|buchhaltung|rechnung)$")
_CANCELLED = cue(
    r"""(?:has|have) been cancell?ed|(?:was|is|were) cancell?ed|cancell?ation confirm\w+
    |(?:wurden?|ist|haben)(?: \S+){0,6} (?:storniert|abgesagt|annulliert)|storn\w+bestätigung"""
)
_CHANGED = cue(
    r"""(?:has|have) (?:been )?(?:changed|rebooked|rescheduled|modified|moved)|schedule change
    |(?:wurden?|hat sich|haben)(?: \S+){0,6} (?:geändert|umgebucht|verschoben)|umbuchungsbestätigung"""
)
_CANCELLED_SUBJECT = cue(r"(?<!free )cancell?(?:ed|ation)|storn\w+|abgesagt|absage|annull\w+|fällt aus")
_CHANGED_SUBJECT = cue(
    r"changed?|rebook\w+|reschedul\w+|modified|updated|\w*änderung|geändert|um(?:ge)?buch\w+|verschoben"
)
_CONDITION = cue("if|when|unless|should|case|falls|wenn|sofern|sollte|not|nicht")


class File(NamedTuple):
    number: int
    """Among the attachments, from 1."""
    name: str
    kind: str
    """pdf, xml, calendar, card, text or picture."""
    text: str = ""
    embedded: Sequence[str] = ()
    problem: str = ""
    """Why it could not be read."""

    @property
    def source(self) -> str:
        return attachment_source(self.number)

    @property
    def is_scan(self) -> bool:
        """A scanner may stamp a few words on its pictures."""
        return self.kind == "pdf" and not self.problem and len("".join(self.text.split())) < 40


class Letter:
    def __init__(self, message: Message, html: str = "", files: Sequence[File] = ()) -> None:
        self.message, self.html, self.files = message, html, files
        self.sent = None if message.date == UNKNOWN_DATE else message.date
        self.subject = Sheet(message.subject, SUBJECT, self.sent)
        self.is_forward = is_forward(message.subject)
        self.is_talk = is_reply(message.subject)
        """A reply speaks of an invoice or a booking, but is none."""

    @cached_property
    def body(self) -> Sheet:
        """A forward is read whole."""
        return Sheet(self.message.text, TEXT, self.sent) if self.is_forward else self.own

    @cached_property
    def own(self) -> Sheet:
        """What it quotes is blanked, so that positions stay."""
        text, pieces, position = self.message.text[:MOST_CHARS], [], 0
        for start, end in quoted_spans(text):
            pieces += [text[position:start], "\n" * (end - start)]
            position = end
        return Sheet(("".join(pieces) + text[position:]).rstrip(), TEXT, self.sent)

    @cached_property
    def papers(self) -> list[tuple[File, Sheet]]:
        printed = (one for one in self.files if one.kind in ("pdf", "text") and one.text and not one.is_scan)
        return [(one, Sheet(one.text, one.source, self.sent)) for one in printed]

    def code(self, sheet: Sheet, label: re.Pattern[str]) -> Value | None:
        return sheet.code(label) or self.subject.code(label, 0.9)

    def sender(self) -> Value | None:
        """As a vendor. Whoever forwards a message is not that."""
        sender = self.message.sender
        name = sender.domain if not sender.name or _ROLE_NAME.search(sender.name) else sender.name
        return None if self.is_forward or not name else Value(name, "from", confidence=0.7)

    def status(self, otherwise: str = "confirmed") -> Value:
        """The small print on what happens if something is cancelled does not count."""
        for status, in_subject in (("cancelled", _CANCELLED_SUBJECT), ("changed", _CHANGED_SUBJECT)):
            if found := in_subject.search(self.subject.low):
                return self.subject.value(status, found.span(), 0.9)
        low = self.body.low[:1200]
        for status, in_text in (("cancelled", _CANCELLED), ("changed", _CHANGED)):
            for found in in_text.finditer(low):
                if not _CONDITION.search(re.split(r"[.!?]\s|\n\n", low[: found.end()])[-1]):
                    return self.body.value(status, found.span(), 0.8)
        return Value(otherwise, confidence=0.8)
