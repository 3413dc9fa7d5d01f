"""The evidence in plain words. Each sentence states a fact of the history; its weight is what the model made of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mailwren.filing.evidence import COLUMNS
from mailwren.filing.folders import NAME_PLACES
from mailwren.filing.history import NO_FOLDER
from mailwren.filing.overrides import named_empty_folders
from mailwren.filing.precedents import MOST_PRECEDENTS
from mailwren.filing.profiles import Block, Key, hashed, readable_words
from mailwren.filing.ranking import Ranking
from mailwren.learning.state import Array
from mailwren.learning.vectors import features_of, terms_of
from mailwren.mail.message import Message

_MOST_REASONS = 3
_TELLING_WORDS = 5
_RESEMBLES = "its words and people resemble the mail here"
_MUCH_USED = 0.35
_SLIGHT = 0.02
_OVERRIDE_WEIGHT = 5.0
_BROAD = (Key.DELIVERY, Key.RECIPIENTS, Key.DOMAIN)
_PLACE_NAMES = {
    Block.SUBJECT: "the subject",
    Block.OPENING: "the opening lines",
    Block.TEXT: "the text",
    Block.PEOPLE: "the addresses",
}


@dataclass(frozen=True, slots=True)
class Evidence:
    text: str
    weight: float
    """Its part in the folder's log odds: positive for, negative against."""


class _Fact(NamedTuple):
    piece: str
    text: str
    favourable: bool


def reasons(ranking: Ranking, place: int, message: Message | None) -> list[str]:
    """The strongest facts in the candidate's favour; at least one."""
    favourable, _ = weighed_facts(ranking, place, message)
    # What can be checked comes before what cannot.
    favourable.sort(key=lambda item: item.text == _RESEMBLES)
    strong = [item.text for item in favourable[:_MOST_REASONS]]
    size = int(ranking.case.sizes[place])
    holds = f"holds {size} message{'s' * (size != 1)}" if size else "is empty"
    return strong or [f"little points here; this folder {holds}"]


def weighed_facts(
    ranking: Ranking, place: int, message: Message | None, contributions: Array | None = None
) -> tuple[list[Evidence], list[Evidence]]:
    """The evidence for and against, strongest first. With the SVM's `contributions`, the telling words are named."""
    facts = [*_key_facts(ranking, place, message), *_other_facts(ranking, place)]
    facts += _wording_facts(ranking, place, message, contributions)
    found = [
        Evidence(fact.text, max(worth, _SLIGHT) if fact.favourable else worth)
        for fact, worth in zip(facts, ranking.worth(place, [fact.piece for fact in facts]), strict=True)
        # A favourable fact is still true where other evidence had already said as much.
        if fact.favourable or worth < -_SLIGHT
    ]
    if ranking.case.corrected == place:
        found.append(Evidence("you moved a message like this here", _OVERRIDE_WEIGHT))
    elif ranking.case.corrected is not None:
        where = (
            "out of the folders"
            if ranking.case.corrected == NO_FOLDER
            else f"to {ranking.names[ranking.case.corrected]}"
        )
        found.append(Evidence(f"you moved a message like this {where}", -_OVERRIDE_WEIGHT))
    if place in named_empty_folders(ranking.case):
        found.append(Evidence("this folder is new, and the message names it", _OVERRIDE_WEIGHT / 2))
    found.sort(key=lambda item: -abs(item.weight))
    return [item for item in found if item.weight > 0], [item for item in found if item.weight < 0]


def _key_facts(ranking: Ranking, place: int, message: Message | None) -> Iterator[_Fact]:
    found, label = ranking.case.precedents, ranking.case.labels[place]
    told: set[tuple[int, ...]] = set()
    for key, kind in _kinds(message).items():
        rows = tuple(found.rows[found.keys == key].tolist())
        if not rows or rows in told:
            continue
        told.add(rows)
        labels = found.labels[found.keys == key]
        here, total = int((labels == label).sum()), len(rows)
        if key in _BROAD and 0 < here < 0.6 * total:
            continue  # most mail shares these with mail in every folder
        if key is Key.THREAD and here == total:
            text = "continues a thread filed here"
        elif total == 1:
            text = f"the one message {kind} went {'here' if here else 'elsewhere'}"
        else:
            last = "the last " if total == MOST_PRECEDENTS else ""
            text = f"{here or 'none'} of {last}{total} messages {kind} went here"
        usual = ranking.case.sizes[place] / ranking.case.sizes.sum()
        yield _Fact(key.name.lower(), text, here / total >= min(max(usual, 0.2), 0.5))


def _kinds(message: Message | None) -> dict[Key, str]:
    """Most specific first, as keys with the very same precedents are told only once."""
    sender = message and (message.sender.address or message.sender.name)
    return {
        Key.THREAD: "in this thread",
        Key.LIST: f"from the list {message.list_id}" if message else "from this list",
        Key.SENDER: f"from {sender or 'this sender'}",
        Key.SUBJECT: "with this subject",
        Key.PATTERN: "from this sender with a subject like this",
        Key.CIRCLE: "between these people",
        Key.DOMAIN: f"from anyone at {message.sender.domain if message else 'this domain'}",
        Key.DELIVERY: f"delivered to {message.delivered_to if message else 'this address'}",
        Key.RECIPIENTS: "with these recipients",
    }


def _other_facts(ranking: Ranking, place: int) -> Iterator[_Fact]:
    case = ranking.case
    shares = dict(zip(NAME_PLACES, case.inputs[place, COLUMNS["name"]].tolist(), strict=False))
    where = max(_PLACE_NAMES, key=lambda block: shares[block])
    if shares[where] >= 0.3:
        part = "the" if shares[where] > 0.99 else "part of the"
        yield _Fact("name", f"{part} folder's name is in {_PLACE_NAMES[where]}", True)
    idle = case.idle_days(place)
    if not case.sizes[place]:
        yield _Fact("size", "this folder is empty", False)
    elif case.inputs[place, COLUMNS["use"].start + 1] > _MUCH_USED:
        yield _Fact("use", "much of the mail filed around this time went here", True)
    elif idle > 60:
        yield _Fact("use", "this folder took no mail within two months of this", False)


def _wording_facts(ranking: Ranking, place: int, message: Message | None, contributions: Array | None) -> list[_Fact]:
    score, lead, _ = ranking.case.inputs[place, COLUMNS["svm"]]
    telling = "" if message is None or contributions is None else _telling_words(ranking, message, contributions)
    facts = [_Fact("words", f"words typical of this folder: {telling}", True)] if telling else []
    if score > 0.1:
        facts.append(_Fact("svm", _RESEMBLES, True))
    if lead < -0.1:
        facts.append(_Fact("svm", "its words and people are more like other mail", False))
    return facts


def _telling_words(ranking: Ranking, message: Message, contributions: Array) -> str:
    words = [word for word in readable_words(message) if not word.isdigit()]
    parts = dict(zip(ranking.case.vector.features.tolist(), contributions.tolist(), strict=True))
    blocks = np.array([Block.TEXT, Block.SUBJECT, Block.OPENING])
    features = features_of(terms_of(blocks, hashed(words)[:, None])).tolist()
    worth = {word: sum(parts.get(one, 0.0) for one in row) for word, row in zip(words, features, strict=True)}
    best = sorted(words, key=lambda word: -worth[word])[:_TELLING_WORDS]
    return ", ".join(word for word in best if worth[word] > 0.001)
