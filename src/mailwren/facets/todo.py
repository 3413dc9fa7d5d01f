"""Which acts are to-dos, whose they are, and which replies close them."""

import re
from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum

from mailwren.facets.acts import Act
from mailwren.mail.message import Address, Message
from mailwren.mail.senders import is_unattended
from mailwren.mail.tokens import words

_ASKING = ("request", "remind")
_BAR = 0.7
_MOST_ITEMS = 5
_MOST_RECIPIENTS = 15
_FEWEST_WORDS = 4
_MASS_SENDER = re.compile(
    r"mailer|newsletter|announce|bounce|administrator"
    r"|^(?:billing|invoices?|receipts?|orders?|bookings?|tickets?|alerts?|news|marketing)$"
)
_MAILING = re.compile(r"unsubscribe|abbestellen|to be removed from|opt.out", re.IGNORECASE)
_AUTOMATIC = re.compile(
    r"out of (?:the )?office|auto(?:matic)?[ -]?reply|abwesen|automatische antwort|undeliver|unzustellbar",
    re.IGNORECASE,
)
_CALLED = re.compile(r"@?(\w+) ?(?:[,:]|-+ )")
# An offer for a case that may never arise, unlike "if you get a chance".
_CONTINGENT = re.compile(
    r"(?:\w+[,:] )?(?:(?:if|should|in case|falls|wenn|sollten?|bei bedarf)\b(?! (?:we|i|these|this)\b.*\?)"
    r"(?!.{0,25}\b(?:could|would please|chance|(?:have|get|find) (?:some |the )?time"
    r"|minute|moment|possible|agree|ok|zeit|möglich)\b)"
    r"|to \w+ [^,]{0,60}, )|.*\bif you(?:'d| would| wish| want| need| can ?not| can't| are (?:unable|interested))\b",
    re.IGNORECASE,
)
# Directions for whoever needs them, forms, and pasted headers.
_NO_TASK = re.compile(
    r"^\(?(?:for [^,]{1,70}, (?:please )?(?:call|contact|dial|e-?mail|go|visit|advise)|when prompted)\b"
    r"|\bplease (?:dial|use|log ?[io]n|go to|(?:be sure to )?follow the|contact the)\b"
    r"|\bin case\b|\b(?:this|that|which) will let (?:me|us) know|___|^received: ",
    re.IGNORECASE,
)
_SMALL_TALK = re.compile(
    r"\b(?:(?:good|nice|great|fun) (?:christmas|holiday|weekend|vacation|trip|time|visit)|having fun|still there"
    r"|can you believe|did you (?:hear|see|enjoy)|how(?:'s| is| are| was| were| did)|what's up|guess what)|\?\?\?"
    r"|^(?:isn't|aren't|wasn't|wouldn't) (?:that|it|this)\b|^\(.*\?\)$",
    re.IGNORECASE,
)
# A reminder without any of this only recalls a fact.
_DUTY = re.compile(
    r"\b(?:please|need|must|due|forget|remember|you were|you to|your|bitte|vergiss|vergess|denk|fällig|noch)",
    re.IGNORECASE,
)
_BARE = re.compile(r"(?:please |just )*(?:let (?:me|us) know|advise|do the following)\W*", re.IGNORECASE)
_YOU = frozenset({"you", "your", "dir", "dich", "ihnen", "euch"})


class Kind(StrEnum):
    ASKED = "asked"
    PROMISED = "promised"
    WAITING = "waiting"


class Gist(StrEnum):
    """What a message does as a reply."""

    ANSWERS = "answers"
    PROMISES = "promises"
    """It delivers nothing, and its promise is a to-do of its own."""
    DEFERS = "defers"
    """The same, but its promise is no to-do."""
    ASKS = "asks"
    AUTOMATIC = "automatic"


def is_mass_mail(message: Message) -> bool:
    """By its headers or, where an export has lost them, by its sender, its footer or the number of its recipients."""
    return bool(
        message.bulk
        or len(message.to) > _MOST_RECIPIENTS
        or is_unattended(message.sender.address)
        or _MASS_SENDER.search(message.sender.address.partition("@")[0])
        or _AUTOMATIC.match(message.subject)
        or _MAILING.search(message.text[-1500:])
    )


def kind_of(verb: str, *, mine: bool) -> Kind | None:
    if verb == "commit":
        return Kind.PROMISED if mine else Kind.WAITING
    if verb in _ASKING:
        return Kind.WAITING if mine else Kind.ASKED
    return None


def is_sure(act: Act | None) -> bool:
    """Whether it is a request or a promise, and likely enough to be listed."""
    return act is not None and act.verb in (*_ASKING, "commit") and act.probability >= _BAR


def todos(message: Message, acts: Iterable[Act], me: Collection[str], *, mine: bool) -> list[tuple[Kind, Act]]:
    """The surest few, in the order of the text."""
    found = [
        (kind, act)
        for act in acts
        if (kind := kind_of(act.verb, mine=mine))
        and is_sure(act)
        and len(act.sentence.split()) >= (_FEWEST_WORDS if act.sentence.endswith("?") or act.verb == "remind" else 2)
        and not (act.verb in _ASKING and _leaves_nothing_to_do(act))
        and (mine or _concerns_me(message, act, me))
    ]
    # A bare "Let me know." only points at the question beside it.
    found = [one for one in found if not _BARE.fullmatch(one[1].sentence)] or found[:1]
    if mine and message.to and all(one.address == message.sender.address for one in message.to):
        found = [(Kind.PROMISED, act) for _, act in found]  # a note to oneself
    return sorted(sorted(found, key=lambda one: -one[1].probability)[:_MOST_ITEMS], key=lambda one: one[1].start)


def _leaves_nothing_to_do(act: Act) -> bool:
    request = act.sentence
    if act.verb == "remind" and not _DUTY.search(request):
        return True
    return bool(_CONTINGENT.match(request) or _NO_TASK.search(request) or _SMALL_TALK.search(request))


def _concerns_me(message: Message, act: Act, me: Collection[str]) -> bool:
    addressed = {one for one in (*message.to, *message.cc) if _is_me(one, message, me)}
    if called := _CALLED.match(act.sentence):
        name = called[1].casefold()
        if named := {one for one in (*message.to, *message.cc) if name in _names(one)}:
            return bool(named & addressed)
    if me and message.to and addressed.isdisjoint(message.to):
        return False
    return act.verb in _ASKING or len(message.to) == 1 or not _YOU.isdisjoint(words(act.sentence))


def _is_me(one: Address, message: Message, me: Collection[str]) -> bool:
    """An address with the owner's surname at the owner's domain may be an alias, unless its first name differs."""
    return one.address in me or one.address == message.delivered_to or any(_alias(one, Address(own)) for own in me)


def _alias(one: Address, own: Address) -> bool:
    theirs, ours = (words(address.address.partition("@")[0]) for address in (one, own))
    if one.domain != own.domain or min(len(theirs), len(ours)) < 2 or theirs[-1] != ours[-1]:
        return False
    return ours[0].startswith(theirs[0]) or theirs[0].startswith(ours[0])


def _names(one: Address) -> list[str]:
    return words(f"{one.name} {one.address.partition('@')[0]}")


def gist(message: Message, acts: Sequence[Act], items: Iterable[tuple[Kind, Act]], *, mine: bool) -> Gist:
    if _AUTOMATIC.match(message.subject) or (message.bulk and not message.list_id and not mine):
        return Gist.AUTOMATIC
    verbs = {act.verb for act in acts}
    if message.attachments or verbs & {"deliver", "conclude", "refuse"}:
        return Gist.ANSWERS
    if "commit" in verbs:
        return Gist.PROMISES if any(act.verb == "commit" for _, act in items) else Gist.DEFERS
    return Gist.ASKS if verbs & {*_ASKING, "propose", "amend"} else Gist.ANSWERS


def closes(kind: Kind, verb: str, source: Message, reply: Message, does: Gist, *, mine: bool) -> bool:
    """Whether a later message of the same conversation, the owner's if `mine`, settles an item of `source`.

    It must come from the side that owes something. A promise hands the item on to that promise. A question in return
    answers a request, since the turn has passed, but keeps no promise.
    """
    if does in (Gist.AUTOMATIC, Gist.DEFERS) or mine == (kind is Kind.WAITING):
        return False
    if verb == "commit" and does is Gist.ASKS:
        return False
    if kind is Kind.WAITING:
        return verb != "commit" or reply.sender.address == source.sender.address
    owed = {source.sender.address} if kind is Kind.ASKED else _recipients(source)
    # Forwarding it to somebody else settles nothing.
    return not owed or not owed.isdisjoint(_recipients(reply))


def _recipients(message: Message) -> set[str]:
    return {one.address for one in (*message.to, *message.cc)}
