"""A meeting that a message's own words propose or announce, and contact details that it hands over."""

import re
from datetime import datetime, time
from itertools import pairwise

from mailwren.extraction.entities import Entity, Range
from mailwren.extraction.frames import Frame, Value
from mailwren.extraction.ready.legs import clocks_of
from mailwren.extraction.ready.letter import Letter
from mailwren.extraction.ready.sheet import Sheet, cue, day_of
from mailwren.mail.tokens import bare_subject

_MEETING = cue(
    r"""meet|meetings?|(?:conference|video|phone|a|quick) call|appointment|interview|seminar|workshop|lunch|dinner
    |get together|\w*treffen|\w*besprechung|(?<!liefer)(?<!zustell)termin|telefonat|telko|\w*gespräch|sitzung
    |(?:mittag|abend)essen"""
)
_PAST = cue(r"met|was|were|had|missed|yesterday|last|war|waren|hatten?|gestern|wrote|schrieb|can.?t|cannot|unable")
_ASKS = re.compile(r"\?|\b(?:how about|propose|suggest|let.?s|vorschlag\w*|schlage)\b")
_SENTENCE_END = re.compile(r"(?<=[a-zäöüß]{3})[.!]\s|[?!]\s|\n\s*\n")
_WHEN = cue(r"(?:when|wann|date|datum|termin|time|zeit|uhrzeit)(?=:)")
_WHERE = cue(r"(?:where|location|place|venue|wo|ort|treffpunkt|room|raum)(?=:)")
_ROOM = re.compile(
    r"\b(?:in|at|im) (?:the )?((?:(?:[Cc]onference |[Mm]eeting )?[Rr]oom|\w*[Rr]aum|Zimmer|Saal) [A-Z\d][\w.-]*\w?"
    r"|[A-Z]{1,3} ?\d{2,4}\w{0,2}\b|(?:my|your) office|(?:Caf[eé]|Restaurant|Hotel)(?: [A-ZÄÖÜ]\w+){1,3})"
)
_CALL_LINK = re.compile(r"https://[\w.-]*(?:zoom|meet|teams|webex|jitsi|whereby)[^\s<>\"')\]]++")
_DETAILS = cue(
    r"""(?:my|our|his|her) (?:new )?contact (?:details|info\w*)|my new (?:phone |mobile |cell )?(?:number|address)
    |(?:meine|unsere|seine) (?:neuen? )?kontaktdaten|meine neue (?:\w*nummer|adresse|anschrift)"""
)
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]++(?:\.[\w-]++)++")
_NAME_LABEL, _ADDRESS_LABEL = cue("name"), cue("address|adresse|anschrift")
_READ_CHARS = 3000
_REACH = 120


def read_meeting(letter: Letter) -> Frame | None:
    """It takes a word for a meeting, with a day and a time that are still to come."""
    body, in_subject = letter.own, _MEETING.search(letter.subject.low)
    if not letter.sent or not (in_subject or _MEETING.search(body.low, 0, _READ_CHARS)):
        return None
    body = Sheet(body.text[:_READ_CHARS], body.source, body.sent)
    for sheet, start, end in _passages(letter, body, is_subject=bool(in_subject)):
        if moments := _moments(sheet, sheet.times_in(start, end), letter.sent):
            frame = Frame("meeting", {slot: [one] for slot, one in zip(("start", "end"), moments, strict=False)})
            asks = _ASKS.search(sheet.low, start, end + 1)
            frame.add("status", letter.status("proposed" if asks else "confirmed"))
            subject = letter.subject.text
            frame.add("title", letter.subject.quoted((len(subject) - len(bare_subject(subject)), len(subject)), 0.7))
            room, link = _ROOM.search(body.text), _CALL_LINK.search(body.text)
            place = next((span for span in body.after(_WHERE, alone=True) if span[1] - span[0] < 100), None)
            frame.add("place", body.quoted(place, 0.85) if place else room and body.quoted(room.span(1), 0.7))
            frame.add("link", link and body.quoted(link.span(), 0.85))
            frame.add("organizer", Value(str(letter.message.sender), "from", confidence=0.6))
            return frame
    return None


def _passages(letter: Letter, body: Sheet, *, is_subject: bool) -> list[tuple[Sheet, int, int]]:
    """Where the time may stand: in a form, in a sentence about a meeting, or in the subject."""
    passages = []
    if fields := list(body.after(_WHEN, alone=True))[:2]:
        passages.append((body, fields[0][0], min(fields[-1][1], fields[0][0] + _REACH)))
    bounds = [0, *(found.end() for found in _SENTENCE_END.finditer(body.low)), len(body.low)]
    for start, end in pairwise(bounds):
        word = _MEETING.search(body.low, start, end)
        if (word or (is_subject and end - start < _REACH)) and not _PAST.search(body.low, start, end):
            middle = word.start() if word else start
            passages.append((body, max(start, middle - _REACH), min(end, middle + _REACH)))
    return passages + [(letter.subject, 0, len(letter.subject.text))] * (
        is_subject and not (letter.is_talk or letter.is_forward)
    )


def _moments(sheet: Sheet, times: list[Entity], sent: datetime) -> list[Value]:
    timed = next((one for one in times if clocks_of(one) and re.search(r"\d|noon|uhr", one.text.lower())), None)
    dated = timed if timed and day_of(timed) else next((one for one in times if day_of(one)), None)
    if not timed or not dated or not (day := day_of(dated)) or day < sent.date():
        return []
    moments = []
    for one in timed.value if isinstance(timed.value, Range) else [timed.value]:
        moment = datetime.combine(day, one) if isinstance(one, time) else one
        if isinstance(moment, datetime):
            moments.append(moment if moment.tzinfo else moment.replace(tzinfo=sent.tzinfo))
    if not moments or moments[0] <= sent:
        return []
    span = min(timed.start, dated.start), max(timed.end, dated.end)
    flag = sheet.found(dated, "", 1).flag or sheet.found(timed, "", 1).flag
    return [sheet.value(moment.isoformat(), span, 0.5 if flag else 0.75, flag) for moment in moments]


def read_contact(letter: Letter) -> Frame | None:
    """Only details that the writer points out. A signature alone is no news."""
    body = letter.body
    if not (said := _DETAILS.search(body.low, 0, _READ_CHARS)):
        return None
    start, end = said.end(), said.end() + 3 * _REACH
    frame = Frame("contact")
    for one in body.entities("phone", "organisation"):
        if start <= one.start < end and (one.kind == "phone" or not frame.get("organisation")):
            frame.add("phones" if one.kind == "phone" else "organisation", body.found(one, one.value, 0.75))
    for found in _EMAIL.finditer(body.text, start, end):
        frame.add("emails", body.quoted(found.span(), 0.8))
    if not (frame.get("phones") or frame.get("emails")):
        return None
    is_own = not letter.is_forward and not said[0].startswith(("h", "s"))
    sender = Value(letter.message.sender.name, "from", confidence=0.7) if is_own else None
    frame.add("name", body.name(_NAME_LABEL) or sender)
    address = next(body.after(_ADDRESS_LABEL, alone=True), None)
    frame.add("address", address and body.quoted(address, 0.7))
    return frame
