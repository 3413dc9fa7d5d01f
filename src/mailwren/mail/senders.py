"""What an address alone says of who stands behind it."""

import re

PROVIDERS = frozenset(
    """gmail googlemail yahoo hotmail outlook live msn aol icloud me mac gmx web t-online freenet posteo mailbox proton
    protonmail fastmail mail qq 163 126 sina naver daum hanmail yandex earthlink comcast""".split()  # noqa: SIM905
)
"""Those who give anybody a mailbox, by the first label of their domains."""
_COUNTRY_OR_KIND = re.compile(r"(?:(?:co|com|ne|net)\.)?\w{2,3}")
_UNATTENDED = re.compile(r"no[-_.]?reply|not[-_.]?reply|notif|mailer-daemon|postmaster")


def is_provider(domain: str) -> bool:
    """Whether anybody may have an address there, so that the domain says nothing of its sender.

    >>> [is_provider(domain) for domain in ("gmx.de", "yahoo.co.uk", "mail.ibm.com", "web.mit.edu")]
    [True, True, False, False]
    """
    label, _, ending = domain.partition(".")
    return label in PROVIDERS and bool(_COUNTRY_OR_KIND.fullmatch(ending))


def is_unattended(address: str) -> bool:
    """Whether its name says that a program writes from it.

    >>> is_unattended("do-not-reply@shop.example"), is_unattended("eva@notify.example")
    (True, False)
    """
    return bool(_UNATTENDED.search(address.partition("@")[0]))
