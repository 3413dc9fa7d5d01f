"""The marks that replying and forwarding put before a subject."""

import re

_FORWARD = "fwd?|wg|tr|rv|enc|转发|轉寄|전달|転送"
_REPLY = "re|aw|sv|antw|odp|回复|回覆|答复|답장|회신|返信"
MARKS = f"{_REPLY}|{_FORWARD}|vs|res"
"""VS answers in Finnish and forwards in Norwegian, and RES may be a reservation."""
_FIRST_FORWARD = re.compile(rf"\s*(?:{_FORWARD})\s*[:：]", re.IGNORECASE)
_ANY_FORWARD = re.compile(rf"\b(?:{_FORWARD})\s*[:：]", re.IGNORECASE)
_FIRST_REPLY = re.compile(rf"\s*(?:\[[^\]]*\]\s*)?(?:{_REPLY})\s*[:：]", re.IGNORECASE)


def is_forward(subject: str) -> bool:
    """
    >>> is_forward("WG: Budget"), is_forward("Re: Fwd: Budget")
    (True, False)
    """
    return bool(_FIRST_FORWARD.match(subject))


def was_forwarded(marks: str) -> bool:
    """
    >>> was_forwarded("Re: Fwd: ")
    True
    """
    return bool(_ANY_FORWARD.search(marks))


def is_reply(subject: str) -> bool:
    """
    >>> is_reply("[choir] AW: Budget"), is_reply("Fwd: Re: Budget")
    (True, False)
    """
    return bool(_FIRST_REPLY.match(subject))
