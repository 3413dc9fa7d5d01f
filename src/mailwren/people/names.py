"""Names as mail programs and lists write them, and the addresses that are nobody's own."""

import re
from functools import lru_cache

from mailwren.mail.folding import UMLAUTS_SPELT_OUT, index_tokens
from mailwren.mail.message import Address
from mailwren.mail.senders import is_unattended
from mailwren.mail.terms import is_cjk

_LONGEST_NAME = 200
_RELAYED = re.compile(r"\s\(?(?:via|über|through|通过)\s.*", re.IGNORECASE)
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\S+@\S+")
_TITLES = frozenset(["dr", "prof", "mr", "mrs", "ms", "phd", "herr", "frau", "dipl", "ing"])
_DOCTORATE = re.compile(r",? ph\.? ?d\.?", re.IGNORECASE)
_MAILING = re.compile(r"bounces?\b|newsletter|alerts?$")


def plain_name(name: str) -> str:
    """
    >>> plain_name("'Eva Lind' via Choir")
    'Eva Lind'
    """
    return _RELAYED.sub("", name[:_LONGEST_NAME]).strip(" '\"")


@lru_cache(maxsize=4096)
def name_parts(name: str) -> tuple[str, ...]:
    """Folded, given name first, without titles.

    >>> name_parts("Müller, Dr. Eva K. (Sales)"), name_parts("王 小明")
    (('eva', 'k', 'mueller'), ('王小明',))
    """
    family, _, given = _DOCTORATE.sub("", _ASIDE.sub(" ", plain_name(name))).partition(",")
    parts = [
        part for part in index_tokens(f"{given} {family}".lower().translate(UMLAUTS_SPELT_OUT)) if part not in _TITLES
    ]
    return ("".join(parts),) if parts and all(map(is_cjk, parts)) else tuple(parts)


def is_full(parts: tuple[str, ...]) -> bool:
    return sum(len(part) > 1 for part in parts) > 1 or any(is_cjk(part) and len(part) > 1 for part in parts)


def shortens(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    """Whether one name may be the other with parts left out or cut short.

    >>> shortens(("rob", "lind"), ("robert", "k", "lind")), shortens(("rob", "a", "lind"), ("rob", "k", "lind"))
    (True, False)
    """
    if set(short) <= set(long):
        return True
    left = iter(long)
    return short[-1] in long and all(any(whole.startswith(part) for whole in left) for part in short)


def is_robot(address: str) -> bool:
    return is_unattended(address) or bool(_MAILING.search(address.partition("@")[0]))


def is_shared(mailbox: Address, list_id: str = "") -> bool:
    """Whether the address is a list's or a service's, and so says nothing of who wrote."""
    address = mailbox.address
    return (
        not address or is_robot(address) or address.replace("@", ".") == list_id or bool(_RELAYED.search(mailbox.name))
    )


def told_apart_by(mailbox: Address, *, shared: bool) -> str:
    """The words that set this person's mail apart: the address, with the name where others use the address too."""
    return f"{mailbox.address} {plain_name(mailbox.name)}".strip() if shared else mailbox.address


def is_service(mailbox: Address) -> bool:
    """Whether no person stands behind it: "Shop News <no-reply@shop.example>", but not a colleague's comment."""
    parts = name_parts(mailbox.name)
    if not is_robot(mailbox.address):
        return not (mailbox.address or parts)
    return not is_full(parts) or not set(parts).isdisjoint(index_tokens(mailbox.address))
