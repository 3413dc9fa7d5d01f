"""Mail that machines send: newsletters, notifications and receipts. Headers decide which mail is read for it."""

from collections.abc import Sequence

from mailwren.assistant.batches import batches
from mailwren.assistant.facet_guesses import DESCRIBING, lacking, since, work_out
from mailwren.assistant.home import Home
from mailwren.assistant.organizing.draft import Kind
from mailwren.mail.subjects import is_forward, is_reply
from mailwren.store import addresses, facets, messages

_KINDS = {
    "invoice": Kind.RECEIPTS,
    "order": Kind.RECEIPTS,
    "shipping": Kind.RECEIPTS,
    "newsletter": Kind.NEWSLETTERS,
    "notification": Kind.NOTIFICATIONS,
}
_SURE_WITHOUT_HEADERS = 0.8
# A list on which this share of the mail is answers is a discussion, which makes a topic.
_ANSWERS_IN_A_DISCUSSION = 0.1


def easy_wins(home: Home, ids: Sequence[int]) -> dict[int, Kind]:
    by_headers = _candidates(home, ids)
    candidates, basis = list(by_headers), since(DESCRIBING)
    work_out(home, DESCRIBING, lacking(home, basis, candidates))
    found = {}
    for batch in batches(candidates):
        guessed, given = facets.recall(home.db, basis, batch), facets.labels(home.db, batch)
        for message in batch:
            bar = 0 if by_headers[message] else _SURE_WITHOUT_HEADERS
            labels = sorted(facets.described(guessed.get(message, "[]")), key=lambda label: -label[2])
            types = [value for facet, value, probability, _ in labels if facet == "type" and probability >= bar]
            types = given.get(message, {}).get("type", types)
            if kind := next((_KINDS[one] for one in types if one in _KINDS), by_headers[message]):
                found[message] = kind
    return found


def _candidates(home: Home, ids: Sequence[int]) -> dict[int, Kind | None]:
    """Those that no person seems to have written, each with what its headers say, if anything."""
    own = addresses.own(home.db)
    found: dict[int, tuple[str, Kind | None]] = {}
    answers: dict[str, list[bool]] = {}
    for batch in batches(ids):
        for number, message in messages.load(home.db, batch, with_text=False).items():
            is_answer = bool(message.references) or is_reply(message.subject) or is_forward(message.subject)
            if message.list_id:
                answers.setdefault(message.list_id, []).append(is_answer)
            if not is_answer and message.sender.address not in own:
                kind = Kind.NEWSLETTERS if message.unsubscribe or message.list_id else Kind.NOTIFICATIONS
                found[number] = message.list_id, kind if message.bulk else None
    discussions = {name for name, told in answers.items() if sum(told) >= _ANSWERS_IN_A_DISCUSSION * len(told)}
    return {number: kind for number, (list_id, kind) in found.items() if list_id not in discussions}
