"""Why a classic method likes a folder, or does not: its own reason, and the terms that weigh most."""

import numpy as np

from mailwren.filing.classic.features import Query
from mailwren.filing.classic.fitted import Fitted
from mailwren.filing.profiles import Block, hashed, readable_words
from mailwren.filing.reasons import Evidence
from mailwren.mail.message import Message

_MOST_TERMS = 4
_SLIGHT = 0.05
_PARTS = {
    Block.TEXT: ("words in the text", "“{}” in the text"),
    Block.SUBJECT: ("words in the subject", "“{}” in the subject"),
    Block.SENDER: ("the sender", "from {}"),
    Block.RECIPIENTS: ("the recipients", "to {}"),
}


def weighed_terms(fitted: Fitted, query: Query, label: int, message: Message | None) -> list[Evidence]:
    """Strongest first. A weight is a share of all that the terms say, for and against."""
    if label not in fitted.labels:
        return []
    target, texts = int(fitted.labels.searchsorted(label)), _texts(message) if message else {}
    found = [texts.get(term & 0xFFFFFFFF) for term in fitted.vocabulary.terms[query.columns].tolist()]
    telling, blocks = fitted.method.telling(query, target), query.blocks.tolist()
    evidence = []
    for block, (part, _) in _PARTS.items():
        share = float(telling[query.blocks == block].sum() / (np.abs(telling).sum() or 1))
        if abs(share) >= _SLIGHT:
            places = (-telling * share).argsort(kind="stable").tolist()
            named = [text for at in places if blocks[at] == block and telling[at] * share > 0 and (text := found[at])]
            verb = "point" + "s" * (block is Block.SENDER) + (" here" if share > 0 else " elsewhere")
            evidence.append(Evidence(f"{part} {verb}" + f": {', '.join(named[:_MOST_TERMS])}" * bool(named), share))
    names = {
        column: _PARTS[block][1].format(text) if text else _PARTS[block][0]
        for column, block, text in zip(query.columns.tolist(), blocks, found, strict=True)
    }
    if reason := fitted.method.reason(query, target, names):
        evidence.append(Evidence(reason, 1.0))
    return sorted(evidence, key=lambda item: -abs(item.weight))


def _texts(message: Message) -> dict[int, str]:
    """The message's words and addresses, by their hashes."""
    people = (message.sender, *message.to, *message.cc)
    texts = [*readable_words(message), message.list_id, message.delivered_to]
    texts += [text for person in people for text in (person.address, person.domain)]
    return dict(zip(hashed(texts).tolist(), texts, strict=True))
