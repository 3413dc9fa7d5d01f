"""The owner's answers to mail like this one, found with a bound on the work."""

import math
from dataclasses import dataclass
from heapq import nlargest

from mailwren.assistant.gathering import newest, postings, summed, without_junk
from mailwren.assistant.home import Home
from mailwren.assistant.posts import Post, read_posts
from mailwren.assistant.threads import members, thread_ids
from mailwren.extraction.drafting.details import Exchange, own_lines, words_of
from mailwren.extraction.drafting.values import MOST_READ, values_of
from mailwren.mail.message import Message
from mailwren.mail.subjects import is_forward
from mailwren.mail.terms import stems, topic_words
from mailwren.mail.tokens import bare_subject
from mailwren.people.names import name_parts
from mailwren.search.topical import telling_words
from mailwren.store import messages
from mailwren.store.fulltext import phrase
from mailwren.store.matching import Condition, Filter

_DEPTH = 250
_THREADS = 60
_READ = 30
_SAMPLE = 100
_LEAST_SIMILAR = 0.4
_LEAST_WORDS = 3
_RARE = 4
_ENOUGH_TO_TELL = 2000
"""In less mail than this, ordinary words are rare too."""


@dataclass(frozen=True)
class Precedent:
    answer: Post
    question: Post | None
    similarity: float = 0.0
    shared: tuple[str, ...] = ()

    @property
    def asked(self) -> str:
        """The answered message, or else what the answer quotes of it."""
        if self.question:
            return self.question.own[:MOST_READ]
        own = set(self.answer.own.split("\n"))
        return "\n".join(row for row in self.answer.message.text[:MOST_READ].split("\n") if row not in own)

    def exchange(self, home: Home) -> Exchange:
        rare = _rare_words(home, own_lines(self.answer.message, self.asked)[0])
        if not self.question:
            return Exchange(self.answer.message, self.asked, {}, rare=rare)
        message = self.question.message
        people = [
            str(one) for one in (message.sender, *message.cc) if one.address != self.answer.message.sender.address
        ]
        return Exchange(self.answer.message, self.asked, values_of(message, self.question.own), people, rare)


def _rare_words(home: Home, text: str) -> frozenset[str]:
    if messages.last_id(home.db) < _ENOUGH_TO_TELL:
        return frozenset()
    return frozenset(word for word in words_of(text) if len(newest(home, phrase(word), _RARE)) < _RARE)


def _from(own: set[str]) -> str:
    return "{sender} : (" + " OR ".join(map(phrase, sorted(own))) + ")"


def latest_sent(home: Home, own: set[str]) -> list[Message]:
    ids = without_junk(home, newest(home, _from(own), _SAMPLE)) if own else []
    return [one.message for one in read_posts(home, ids).values() if one.message.sender.address in own]


def answers_among(home: Home, ids: list[int], own: set[str]) -> list[Precedent]:
    """The owner's answers that are among these messages, or that answer one of them."""
    threads, wanted = thread_ids(home, ids), {number: place for place, number in enumerate(ids)}
    parents = {
        number: parent
        for thread in set(threads.values())
        for number, parent in members(home, thread)
        if number in wanted or parent in wanted
    }
    heads = messages.load(home.db, list(parents), with_text=False)
    written = [one for one, head in heads.items() if head.sender.address in own and not is_forward(head.subject)]
    written.sort(key=lambda one: min(wanted.get(one, len(ids)), wanted.get(parents[one] or 0, len(ids))))
    written = without_junk(home, written)[:_READ]
    posts = read_posts(home, [*written, *(parent for one in written if (parent := parents[one]))])
    found = []
    for number in written:
        question = posts.get(parents[number] or 0)
        if not question or question.message.sender.address not in own:
            found.append(Precedent(posts[number], question))
    return found


def precedents(home: Home, post: Post, own: set[str]) -> list[Precedent]:
    """Best first. What was said in the message's own thread is no answer to it."""
    message = post.message
    names = {part for one in (message.sender, *message.to[:6]) for part in name_parts(one.name or one.address)}
    telling = telling_words(bare_subject(message.subject), (" ".join(post.sentences) or post.own)[:MOST_READ])
    words = {f"{{subject own quoted}} : {phrase(word)}": word for word in telling if word not in names}
    if not (own and words):
        return []
    anywhere = postings(home, list(words), _DEPTH)
    thread = {number for number, _ in members(home, post.thread)}
    weights = {
        one: telling[words[one]] * rarity
        for one, rarity in anywhere.rarities.items()
        if set(anywhere.holders[one]) - thread
    }
    sent = postings(home, list(weights), _DEPTH, Filter(_from(own), Condition())).holders
    holders = {one: list({*anywhere.holders[one], *sent.get(one, ())} - thread) for one in weights}
    scores = summed(holders, weights)
    by_owner = {number for ids in sent.values() for number in ids} - thread
    ids = {one for among in (by_owner, scores) for one in nlargest(_THREADS, among, key=scores.__getitem__)}
    by_word = {words[one]: weight for one, weight in weights.items()}
    found = []
    for one in answers_among(home, sorted(ids, key=lambda number: -scores[number]), own):
        asked = one.asked
        theirs = set(topic_words(f"{one.answer.message.subject}\n{asked}"))
        rooted = set(stems(" ".join(theirs)))
        shared = sorted((word for word in by_word if rooted.intersection(stems(word))), key=lambda word: -by_word[word])
        share = sum(by_word[word] for word in shared) / sum(by_word.values())
        # A long message holds many words by chance.
        share *= min(1, math.sqrt(3 * len(telling) / max(len(theirs), 1)))
        says_something = len(own_lines(one.answer.message, asked)[0].split()) >= _LEAST_WORDS
        if asked.strip() and says_something and share >= _LEAST_SIMILAR and len(shared) >= min(3, len(words)):
            found.append(Precedent(one.answer, one.question, share, tuple(shared[:4])))
    return sorted(found, key=lambda one: (-one.similarity, -one.answer.time))
