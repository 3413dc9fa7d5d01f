"""Where the signature starts in a stretch of the sender's own lines."""

import re
from collections.abc import Sequence

from mailwren.mail.signature_lines import (
    contact_weight,
    has_phone,
    is_body,
    is_closing,
    is_name,
    is_online,
    is_postscript,
    is_rule,
)

_DEVICE = re.compile(
    r"\W{0,3}(?:(?:sent (?:from|via|with|using)|get outlook for|gesendet (?:von|mit)|envoyé de|enviado d\w++)"
    r"(?: [^\s,]++){1,7}|(?:von meinem|diese nachricht wurde von meinem) .{1,60} gesendet\.?|via mobile"
    r"|(?:发自|来自|從)我的.{1,20}|.{1,20}에서 (?:보냄|보냈습니다\.?)|.{1,20}から送信)",
    re.IGNORECASE,
)
_FOOTER = re.compile(
    r"unsubscribe|listinfo|mailing list(?: --|$)|list archives?:|you received this (?:message|e-?mail) because"
    r"|you are receiving this|for additional commands|to post to this group"
    r"|view this (?:message in context|discussion)|reply to this email directly"
    r"|sponsored by|do you yahoo|yahoo! (?:groups|mail)|get your free|msn\.com|hotmail\.com/"
    r"|(?:scanned|checked) for viruses|virus-free|no virus found|automatically generated (?:message|e-?mail)"
    r"|more majordomo info|(?:be|get) removed from (?:\w++ ){1,3}(?:list|mail)|mailing list archive"
    r"|before printing|intended (?:recipient|addressee)|intended (?:only|solely) for"
    r"|(?:e-?mail|message|communication|transmission) in error|confidential (?:and|or)\S* (?:\w++ ){0,3}privileged"
    r"|(?:is|are|contains?) (?:strictly )?confidential.{0,200}(?:recipient|addressee|sender)"
    r"|all rights reserved|copyright (?:\S{1,3} )?\d{4}|privacy (?:policy|statement)|do not (?:reply|respond) to this"
    r"|opt[- ]out|no longer wish to receive|not wish to receive|opinions expressed"
    r"|abbestellen|vertrauliche.{0,60}informationen|irrtümlich erhalten|sitz der gesellschaft|registergericht"
    r"|退订|保密信息|误收|免责声明|수신 ?거부|잘못 (?:전송|수신)",
    re.DOTALL,
)
_NOTICE_HEADING = re.compile(r"\W*+(?:\w++ )?(?:disclaimer|notice|hinweis)\W*+", re.IGNORECASE)
# Some lists append only this, right below the last line.
_LIST_LINK = re.compile(r"https?://\S{1,100}/listinfo/\S++")
_PERSONAL = re.compile(r"\b(?:I|me|[Ii]ch|mich)\b")
_MOST_LINES = 60
_MOST_DELIMITED_LINES = 25
_MOST_RULED_LINES = 10
_MOST_CARD_LINES = 16
_MOST_MOTTO_LINES = 4
_FOOTER_OPENING_LINES = 6
_FOOTER_OPENING_CHARS = 600


def signature_start(lines: Sequence[str]) -> int:
    """The index of the first line of the signature and footers that end `lines`, or their number.

    The lines are stripped. A closing, and the name with which the sender signs off, are own text.
    """
    floor = max(len(lines) - _MOST_LINES, 0)
    return floor + _start(lines[floor:])


def _start(lines: Sequence[str]) -> int:
    footers = _footers_start(lines)
    above = lines[:footers]
    delimiter = _delimiter(above)
    if delimiter is not None:
        return delimiter
    return min(_card_start(above), _after_sign_off(above))


def _filled(lines: Sequence[str]) -> list[int]:
    return [number for number, line in enumerate(lines) if line and not is_rule(line)]


def _footers_start(lines: Sequence[str]) -> int:
    """Programs, lists and employers add paragraphs below what the sender wrote. They are taken off from the end."""
    start = end = len(lines)
    passed: list[str] = []
    for number in reversed(range(len(lines))):
        line = lines[number]
        if not line or is_rule(line):
            if line and (not passed or _is_ruled_off(passed, lines[:number])):
                start, passed = number, []
            end = number
        elif not passed and end == number + 1 and len(line) < 120 and _is_added_line(line):
            start = end = number
            if number > 1 and not lines[number - 2] and " " in lines[number - 1] and is_name(lines[number - 1]):
                return number - 1
        elif number == 0 or not lines[number - 1] or is_rule(lines[number - 1]):
            paragraph = lines[number:end]
            ruled = number > 0 and bool(lines[number - 1])
            if not (ruled or passed) and _LIST_LINK.fullmatch(paragraph[-1]) and not _is_footer(paragraph[:-1]):
                return end - 1
            if _is_footer(paragraph) and (number or start < len(lines) or len(paragraph) > 1) and _may_pass(passed):
                start, passed = number, []
            else:
                passed += paragraph
                if len(passed) > _MOST_RULED_LINES:
                    break
    return start if _filled(lines[start:]) else len(lines)


def _is_personal(line: str) -> bool:
    return bool(_PERSONAL.search(line)) or is_closing(line)


def _is_added_line(line: str) -> bool:
    return bool(_DEVICE.fullmatch(line) or _NOTICE_HEADING.fullmatch(line))


def _is_footer(paragraph: Sequence[str]) -> bool:
    """A footer says what it is in its first lines."""
    opening = "\n".join(paragraph[:_FOOTER_OPENING_LINES])[:_FOOTER_OPENING_CHARS].lower()
    if any(map(_is_personal, paragraph)) or opening.endswith("?"):
        return False
    return "mailing list\n" in opening or bool(_FOOTER.search(" ".join(opening.split())))


def _may_pass(below: Sequence[str]) -> bool:
    """Whether the lines below a footer can be more of it, rather than the sender going on."""
    return not any(map(_is_personal, below)) and len(below) <= _MOST_MOTTO_LINES


def _is_ruled_off(below: Sequence[str], above: Sequence[str]) -> bool:
    """A few lines with an address or link under a rule are a signature or an advertisement."""
    return (
        any(above)
        and any(map(contact_weight, below))
        and sum(map(is_body, below)) <= _MOST_MOTTO_LINES
        and not any(map(_is_personal, below))
    )


def _delimiter(lines: Sequence[str]) -> int | None:
    """The first "--" line that has only a little below it."""
    for number, line in enumerate(lines):
        if line in ("--", "- --") and 0 < len(_filled(lines[number:])) <= _MOST_DELIMITED_LINES:
            return number
    return None


def _card_start(lines: Sequence[str]) -> int:
    """A visiting card is a run of short lines that are no sentences. A motto may follow one."""
    filled = _filled(lines)
    for motto in range(min(_MOST_MOTTO_LINES, len(filled))):
        card = _card_ending(lines, filled[: len(filled) - motto])
        if card and _is_card(lines, card, needs_all=motto > 0):
            return card[0]
        last = lines[filled[-1 - motto]]
        if _is_personal(last) or is_postscript(last) or last.endswith("?"):
            break
    return len(lines)


def _card_ending(lines: Sequence[str], filled: list[int]) -> list[int]:
    card: list[int] = []
    for number in reversed(filled[-_MOST_CARD_LINES:]):
        if is_closing(lines[number]) or is_body(lines[number]):
            break
        card.insert(0, number)
    while card and not (_opens_card(lines, card[0]) and any(contact_weight(lines[number]) for number in card[:4])):
        del card[0]
    return card


def _is_card(lines: Sequence[str], card: list[int], *, needs_all: bool) -> bool:
    """Lists of firms, links or other people's numbers look much alike. `needs_all` asks for a name and a number."""
    rows = [lines[number] for number in card]
    above = next((line for line in reversed(lines[: card[0]]) if line), "")
    named = len(rows) > 1 and is_name(rows[0].split(",")[0].split(" |")[0])
    if above.endswith((":", "：")) or all("://" in row for row in rows):
        return False
    if needs_all or not above:
        return named and any(map(has_phone, rows))
    if not any(map(has_phone, rows)) and not any(map(is_online, rows)):
        return named and len(rows) <= _MOST_MOTTO_LINES
    return named or sum(map(contact_weight, rows)) >= (2 if is_name(above) else 3)


def _opens_card(lines: Sequence[str], number: int) -> bool:
    """A first name alone signs the message off; a full name heads a card."""
    line = lines[number]
    if contact_weight(line):
        return True
    repeated = any(later.startswith(line) for later in lines[number + 1 : number + 4])
    return is_name(line) and (" " in line.strip("-~ ") or not line.isascii()) and not repeated


def _after_sign_off(lines: Sequence[str]) -> int:
    """What follows a closing and a name is a signature, unless the sender goes on."""
    filled = _filled(lines)[-_MOST_CARD_LINES:]
    for place in reversed(range(len(filled) - 2)):
        if is_closing(lines[filled[place]]) and is_name(lines[filled[place + 1]]):
            rest = [lines[number] for number in filled[place + 2 :]]
            if any(map(is_postscript, rest)) or sum(map(is_body, rest)) > _MOST_MOTTO_LINES:
                break
            if any(contact_weight(line) and not is_body(line) for line in rest[:3]) and "://" not in rest[0][:9]:
                return filled[place + 2]
            break
    return len(lines)
