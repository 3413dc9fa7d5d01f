"""Saying what a message is, and the owner's own facets."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from mailwren.assistant.batches import batches
from mailwren.assistant.facet_guesses import labels_of, load_facets, model_for
from mailwren.assistant.facet_names import (
    ACT,
    ANY,
    NONE,
    SHIPPED,
    categories,
    facet_named,
    plain,
    plain_facet,
    value_named,
)
from mailwren.assistant.gathering import without_junk
from mailwren.assistant.home import Home
from mailwren.assistant.kept import Kept
from mailwren.assistant.lookup import message_by_id
from mailwren.assistant.search import matching_ids
from mailwren.assistant.search_fields import FIELDS
from mailwren.errors import MailwrenError
from mailwren.facets import Label
from mailwren.store import facets, fulltext, matching, messages
from mailwren.store.matching import Condition, Filter
from mailwren.wording import counted

__all__ = [
    "add",
    "facet_questions",
    "facets_of",
    "label",
    "label_matches",
    "labels_of",
    "matches",
    "overview",
    "remove",
    "unlabel",
]

COUNTED = 1000
MOST_MATCHES = 200
_RECONSIDERED = 1000
_MOST_SENDERS = 50
_ASKED_AMONG = 500
_LONGEST_NAME = 30
# A search for "Re:budget" or for a link must stay a search for words.
_NO_FACETS = frozenset({"re", "fw", "fwd", "aw", "wg", "http", "https", "ftp", "mailto", "file", "tel"})
_questions: Kept[list[tuple[int, str, list[Label]]]] = Kept()


@dataclass(frozen=True)
class Labelled:
    ids: list[str]
    facet: str
    values: list[str]


@dataclass(frozen=True)
class Category:
    facet: str
    value: str
    own: bool
    """Whether the owner added it."""
    messages: int
    labelled: int
    """How many messages the owner gave it to."""


@dataclass(frozen=True)
class Overview:
    facets: list[str]
    categories: list[Category]
    counted: int
    bounded: bool
    """Whether there is more mail than these newest messages."""


@dataclass(frozen=True)
class MessageFacets:
    labels: list[Label]
    given: list[str]
    """The facets that the owner has decided, even if as none."""
    categories: dict[str, list[str]]


def facets_of(home: Home, message: int) -> MessageFacets:
    given = facets.labels(home.db, [message]).get(message, {})
    return MessageFacets(labels_of(home, [message], anew=True)[message], list(given), categories(home))


def label(home: Home, ids: Sequence[int | str], facet: str, value: str | None) -> Labelled:
    """None or "none" says that no value fits. Several acts have commas between them."""
    facet, numbers = facet_named(home, facet), _numbers(home, ids)
    allowed = [*categories(home)[facet], NONE]
    typed = [one for one in (NONE if value is None else value).split(",") if one.strip()] or [""]
    values = list(dict.fromkeys(value_named(facet, one, allowed) for one in typed))
    if len(values) > 1 and (facet != ACT or NONE in values):
        raise MailwrenError(f"A message cannot be both {values[0]} and {values[1]}", "Name one value")
    values = [one for one in values if one != NONE]
    with home.db.writing(durable=True):
        _teach(home, facet, numbers)
        facets.put_labels(home.db, numbers, facet, values)
    return Labelled(list(map(str, numbers)), facet, values)


def matches(home: Home, query: str, most: int | None) -> list[int]:
    if ids := matching_ids(home, query, most, by_date=True):
        return ids
    raise MailwrenError("No message matches that search", "Try fewer words")


def label_matches(home: Home, query: str, facet: str, value: str) -> Labelled:
    """Label the newest matches of a search, leaving alone those that the owner has labelled already."""
    facet = facet_named(home, facet)
    ids = matches(home, query, MOST_MATCHES)
    given = facets.labels(home.db, ids)
    return label(home, [number for number in ids if facet not in given.get(number, ())], facet, value)


def unlabel(home: Home, ids: Sequence[int | str], facet: str) -> Labelled:
    """Take the owner's label back, and with it what it taught."""
    facet = facet_named(home, facet)
    given = facets.labels(home.db, _numbers(home, ids))
    numbers = [number for number, chosen in given.items() if facet in chosen]
    with home.db.writing(durable=True):
        _teach(home, facet, numbers)
        facets.remove_labels(home.db, numbers, facet)
    return Labelled(list(map(str, numbers)), facet, [])


def _numbers(home: Home, ids: Sequence[int | str]) -> list[int]:
    return list(dict.fromkeys(one if isinstance(one, int) else message_by_id(home, one)[0] for one in ids))


def _teach(home: Home, facet: str, ids: Sequence[int]) -> None:
    """Drop the guesses that a lesson is likeliest to change or to be missed in. `watch` renews the others."""
    if not ids:
        return
    db = home.db
    senders = Counter(sender for _, sender in messages.dates_and_senders(db, ids).values() if sender)
    theirs = " OR ".join(f"sender : {fulltext.phrase(one)}" for one, _ in senders.most_common(_MOST_SENDERS))
    near = [one for match in {"", theirs} for one in matching.newest(db, Filter(match, Condition()), _RECONSIDERED)]
    facets.count_lessons(db, len(ids))
    facets.forget_guesses_taught_by(db, ids, facet)
    facets.forget_guesses(db, model_for(facet), [*ids, *near])


def add(home: Home, facet: str, values: Sequence[str]) -> tuple[str, list[str]]:
    """A new facet, or more values for one. Returns the names as they are kept."""
    name, known = plain_facet(facet), categories(home)
    if name == ACT:
        raise MailwrenError("The acts are a fixed list", "Make a facet of your own instead")
    if not re.fullmatch(rf"[a-z][a-z_]{{1,{_LONGEST_NAME - 1}}}", name):
        raise MailwrenError(f'"{facet}" cannot be the name of a facet', f"Use 2 to {_LONGEST_NAME} letters from a to z")
    if name not in known and (name in FIELDS or name in _NO_FACETS):
        raise MailwrenError(f'"{name}:" already has a meaning in a search', "Choose another name")
    wanted = list(dict.fromkeys(plain(one) for typed in values for one in typed.split(",") if one.strip()))
    for value in wanted:
        if value in (NONE, ANY):
            raise MailwrenError(f'Every facet knows "{value}" already', "Choose another name")
        if not re.fullmatch(rf"\w[\w.&+-]{{0,{_LONGEST_NAME - 1}}}", value):
            remedy = f"Use up to {_LONGEST_NAME} letters, digits and hyphens"
            raise MailwrenError(f'"{value}" cannot be the name of a value', remedy)
    with home.db.writing(durable=True):
        facets.add_values(home.db, name, ["", *(one for one in wanted if one not in known.get(name, ()))])
    return name, wanted


def remove(home: Home, facet: str, value: str | None = None, *, with_labels: bool = False) -> int:
    """One of the owner's values or facets, with its labels. Returns how many labels that were."""
    facet = facet_named(home, facet)
    value = None if value is None else value_named(facet, value, categories(home)[facet])
    if facet in SHIPPED and (value is None or value in SHIPPED[facet]):
        raise MailwrenError(f'"{value or facet}" comes with mailwren', "Only what you added can be removed")
    with home.db.writing(durable=True):
        removed = facets.remove_values(home.db, facet, value)
        if removed and not with_labels:
            raise MailwrenError(f"That would take {counted(removed, 'label')} of yours with it", "Add --yes to go on")
        facets.count_lessons(home.db, removed)
    return removed


def overview(home: Home, most: int | None = COUNTED) -> Overview:
    """Every value, with how many of the newest messages have it."""
    ids = matching.newest(home.db, Filter("", Condition()), most and most + 1)
    counts: Counter[tuple[str, str]] = Counter()
    for batch in batches(ids[:most], 20_000):
        counts.update((one.facet, one.value) for labels in labels_of(home, batch).values() for one in labels)
    given: Counter[tuple[str, str]] = Counter()
    for facet, values, count in facets.label_counts(home.db):
        given.update({(facet, value): count for value in values.split()})
    every, own = categories(home), facets.own_values(home.db)
    rows = [
        Category(facet, value, value in own.get(facet, ()), counts[facet, value], given[facet, value])
        for facet, values in every.items()
        for value in values
    ]
    return Overview(list(every), rows, len(ids[:most]), len(ids) > len(ids[:most]))


def facet_questions(home: Home, count: int) -> list[tuple[int, str, list[Label]]]:
    """The recent messages whose label would teach most, each with the facet in doubt and the guesses for it."""
    ids = without_junk(home, matching.newest(home.db, Filter("", Condition()), _ASKED_AMONG))
    basis = facets.latest_lesson(home.db), ids, count
    return _questions.get(home.store_path, basis, lambda: _questions_among(home, ids, count))


def _questions_among(home: Home, ids: Sequence[int], count: int) -> list[tuple[int, str, list[Label]]]:
    given = facets.labels(home.db, ids)
    mail = messages.load(home.db, [number for number in ids if number not in given])
    numbers = list(mail)
    doubts = load_facets(home).doubts(list(mail.values()), count) if mail else []
    return [(numbers[index], facet, guesses) for index, facet, guesses in doubts]
