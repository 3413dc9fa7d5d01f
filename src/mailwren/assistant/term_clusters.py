"""Clusters of the words in the owner's mail, kept so that a search can offer related words without waiting."""

import time
from dataclasses import dataclass
from itertools import chain, zip_longest

from mailwren.assistant.home import Home
from mailwren.assistant.lookup import chosen_accounts
from mailwren.assistant.queries import Query
from mailwren.errors import MailwrenError
from mailwren.mail.roles import Role
from mailwren.mail.terms import stem, term_of
from mailwren.mail.tokens import words
from mailwren.store import folders, matching, messages, surveys, term_clusters
from mailwren.store.surveys import Survey

MOST_READ = 6000
_MOST_RELATED = 6
_GROWTH = 0.1
_WORTH_WATCHING = 200


@dataclass(frozen=True)
class Cluster:
    id: int
    words: list[str]
    """The most central first."""


def is_stale(home: Home) -> bool:
    survey = surveys.last(home.db, None)
    return not survey or messages.last_id(home.db) > (1 + _GROWTH) * survey.last_message


def work_out(home: Home, count: int | None = None) -> None:
    from mailwren.topics.sampling import spread
    from mailwren.topics.terms import cluster_words

    chosen_accounts(home)
    last_message = messages.last_id(home.db)
    wanted = [one.id for one in folders.every(home.db).values() if one.role not in (Role.JUNK, Role.TRASH)]
    ids = spread(surveys.messages_in(home.db, wanted), MOST_READ)
    home.progress("Clustering words", 0, len(ids))
    found = cluster_words(messages.load(home.db, ids).values(), count)
    with home.db.writing():
        term_clusters.replace(home.db, found.tightest_first())
        surveys.put(home.db, None, Survey(int(time.time()), last_message, len(ids)))


def keep_terms_current(home: Home) -> None:
    if messages.last_id(home.db) >= _WORTH_WATCHING and is_stale(home):
        work_out(home)


def clusters(home: Home, holding: str = "") -> list[Cluster]:
    """As last worked out, the tightest first: all, or those with any of some words."""
    every = term_clusters.every(home.db)
    wanted = term_clusters.holding(home.db, map(term_of, words(holding))) if holding.strip() else every
    return [Cluster(number, found) for number, found in every.items() if number in wanted]


def current_clusters(home: Home, holding: str = "", count: int | None = None, *, anew: bool = False) -> list[Cluster]:
    if anew or count or is_stale(home):
        work_out(home, count)
    found = clusters(home, holding)
    if not found and holding.strip():
        raise MailwrenError(
            f'No cluster holds "{holding}": it is too common or too rare in your mail', "Try another word"
        )
    return found


def related_words(home: Home, typed: str) -> list[str]:
    """Words that go with those of a search, taking turns. It only reads what is there."""
    terms = [term for term in Query(home, typed).words() if term.field in ("", "subject", "body")]
    keys = dict.fromkeys(term_of(word) for term in terms for word in words(term.text) if stem(word))
    offered = chain.from_iterable(zip_longest(*(term_clusters.related(home.db, key) for key in keys)))
    fresh = list(dict.fromkeys(word for word in offered if word and stem(word) and term_of(word) not in keys))
    still_there = matching.frequencies(home.db, fresh[:_MOST_RELATED], 1)
    return [word for word in fresh if word in still_there]
