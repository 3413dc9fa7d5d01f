"""Who a message is with: a list, a company or a person, and never the owner."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from mailwren.mail.message import Address, Message
from mailwren.mail.senders import PROVIDERS
from mailwren.topics.name_words import ROLES
from mailwren.topics.phrases import Key, key_of

_LONGEST_NAME = 200
_TAG = re.compile(r"\s*(?:\w{2,4}:\s*)*\[([^\W\d][\w .+-]{1,30})\]")
_GATEWAY_TAGS = frozenset(["ext", "external", "extern", "spam", "fwd", "patch", "ot", "urgent", "secure", "bulk"])
_HOSTS = PROVIDERS | {"yahoogroups", "googlegroups"}
_SECOND_LEVELS = frozenset(["co", "com", "org", "net", "ac", "edu", "gov", "or", "ne"])
_FULL_ADDRESS = re.compile(r"([a-z]{2,})[._](?:[a-z]?[._])?([a-z]{2,})@")
_DOMAIN_ENDING = re.compile(r"(?<=\w\w)(?:\.[a-z]{2,3})+\b")
_NAME_NOISE = re.compile(r"\(.*|<.*|\bvia\b.*|\S*@\S*|/.*|[\"']\s*$|^\s*[\"']|\b\w\b\.?(?!['’&-])")


def list_name(message: Message) -> str:
    """The tag that a list puts in its subjects, else the start of its id."""
    if (tag := _TAG.match(message.subject)) and tag[1].casefold() not in _GATEWAY_TAGS:
        return tag[1].strip()
    name = message.list_id.partition(".")[0]
    return "" if re.search(r"\d.*\d.*\d", name) or ROLES.issuperset(key_of(name)) else name


def company_label(address: Address) -> str:
    """The part of the domain that its owner chose; empty for a provider of private mail.

    >>> company_label(Address("a@mail.blue-fern.co.uk")), company_label(Address("a@gmail.com"))
    ('bluefern', '')
    """
    labels = address.domain.split(".")[:-1]
    if len(labels) > 1 and labels[-1] in _SECOND_LEVELS:
        labels.pop()
    return labels[-1].replace("-", "") if labels and labels[-1] not in _HOSTS else ""


def person_name(address: Address) -> str:
    """The name to call a sender by, given name first.

    >>> person_name(Address("x@y.example", "Roe, Ann B.")), person_name(Address("ann.roe@y.example"))
    ('Ann Roe', 'Ann Roe')
    """
    family, _, given = _NAME_NOISE.sub("", address.name[:_LONGEST_NAME]).partition(",")
    parts = (f"{given} {family}" if len(family.split()) == 1 else family).split()
    if not parts and (full := _FULL_ADDRESS.match(address.address)) and ROLES.isdisjoint(full.groups()):
        parts = list(full.groups())
    if ROLES.issuperset(key_of(" ".join(parts).replace("-", " "))):
        return ""
    name = _DOMAIN_ENDING.sub("", " ".join(parts))
    return name.title() if name.islower() or (name.isupper() and len(parts) > 1) else name


class Owner:
    """The owner's addresses and the words for them and their employer. Unless given, they are the usual recipient's."""

    def __init__(self, me: Iterable[str], mail: Sequence[Message]) -> None:
        self.addresses = {address.casefold() for address in me} or _usual_recipient(mail)
        spellings = {one for m in mail for one in (m.sender, *m.to[:20]) if one.address in self.addresses}
        spellings |= {Address(address) for address in self.addresses}
        self.employers = {company_label(one) for one in spellings} - {""}
        self._names = {key for one in spellings if (key := key_of(person_name(one)))}
        self._words = {word for key in self._names for word in key if len(word) > 1}
        logins = (address.partition("@")[0] for address in self.addresses)
        self._words |= {"".join(key) for key in (*self._names, *map(key_of, logins)) if not ROLES.issuperset(key)}
        self._words |= self.employers | {"".join(key_of(label)) for label in self.employers}
        self._family_names = tuple(key[-1][:7] for key in self._names if len(key[-1]) > 4)

    def is_in(self, key: Key) -> bool:
        """Whether a phrase holds a name of the owner or the employer, or a login such as "aroberts"."""
        runs = ("".join(key[start:end]) for start in range(len(key)) for end in range(start + 1, len(key) + 1))
        plain = [re.sub("['’]s?$|[-&]", "", run) for run in runs]
        return not self._words.isdisjoint(plain) or any(word[1:].startswith(self._family_names) for word in key)

    def is_called(self, key: Key) -> bool:
        return key in self._names or not self.employers.isdisjoint(key) or "".join(key) in self._words

    def other_party(self, message: Message) -> Address:
        """The sender, or the first recipient of the owner's own mail."""
        everyone = (message.sender, *message.to[:3])
        return next((one for one in everyone if not self._is(one)), Address())

    def _is(self, one: Address) -> bool:
        return one.address in self.addresses or self.is_called(key_of(person_name(one)))


def _usual_recipient(mail: Sequence[Message]) -> set[str]:
    personal = [message for message in mail if not list_name(message)]
    counts = Counter(one.address for message in personal for one in message.to[:20] if one.address)
    return {address for address, count in counts.most_common(1) if count >= len(personal) / 5}
