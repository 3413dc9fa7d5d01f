"""Topics in stored mail, with their names, their map and their hierarchy at every alpha."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from mailwren.assistant.batches import batches
from mailwren.assistant.home import Home
from mailwren.assistant.organizing.draft import check_path
from mailwren.errors import MailwrenError
from mailwren.store import addresses, messages
from mailwren.store.messages import Stored

if TYPE_CHECKING:
    from mailwren.topics import Topics, Traits
    from mailwren.topics.hierarchy import Hierarchy

FEWEST_IN_A_FOLDER = 3
_SMALLEST_SHARE = 0.005
_ALWAYS_ENOUGH = 20
_NAMING_SAMPLE = 60
_BACKGROUND = 400
_KEYWORDS = 6
_EDGES_OF_A_TOPIC = 3


class Topic(NamedTuple):
    name: str
    messages: list[int]
    """The most typical first."""
    keywords: list[str]
    x: float
    y: float
    radius: float


@dataclass(frozen=True)
class Found:
    topics: list[Topic] = field(default_factory=list)
    hierarchy: "Hierarchy | None" = None

    @property
    def alpha(self) -> float:
        return round(self.hierarchy.default_alpha, 2) if self.hierarchy else 0.5

    def shapes(self, ids: Sequence[int]) -> dict[int, dict[str, Any]]:
        """By alpha in hundredths, the tree and the graph's strongest edges, with these ids for the topics."""
        shapes: dict[int, dict[str, Any]] = {}
        sizes = [len(topic.messages) for topic in self.topics]
        for stop in range(101) if self.hierarchy else ():
            assert self.hierarchy
            tree = self.hierarchy.tree(stop / 100, sizes=sizes)
            upward: dict[int, list[tuple[int, int, float]]] = {}
            for edge in sorted(self.hierarchy.graph(max(stop, 1) / 100), key=lambda edge: -edge.degree):
                if len(edges := upward.setdefault(edge.narrower, [])) < _EDGES_OF_A_TOPIC:
                    edges.append((ids[edge.broader], ids[edge.narrower], round(edge.degree, 3)))
            shapes[stop] = {
                "parents": [(ids[topic], None if up is None else ids[up]) for topic, up in enumerate(tree)],
                "edges": [edge for edges in upward.values() for edge in edges],
            }
        return shapes


def find_topics(home: Home, ids: Sequence[int], count: int | None, taken: Sequence[str]) -> Found:
    """Largest first. Their names differ from those that are `taken`."""
    from mailwren.topics import propose_topics
    from mailwren.topics.hierarchy import Hierarchy
    from mailwren.topics.layout import layout
    from mailwren.topics.naming import is_mixed

    mail, me = _read(home, ids), sorted(addresses.own(home.db))
    if len(mail) < FEWEST_IN_A_FOLDER:
        return Found()
    home.progress("Finding topics", 0, 1)
    proposed = propose_topics(list(mail.values()), count, me=me)
    members: dict[int, list[int]] = {topic: [] for topic in range(proposed.count)}
    for _, message, topic in sorted(zip((-proposed.fit).tolist(), mail, proposed.assignment, strict=True)):
        if topic >= 0:
            members[topic].append(message)
    fewest = max(FEWEST_IN_A_FOLDER, 0 if count else min(int(_SMALLEST_SHARE * len(mail)), _ALWAYS_ENOUGH))
    if not (kept := [topic for topic in members if len(members[topic]) >= fewest]):
        return Found()
    home.progress("Naming topics", 0, 1)
    names = dict(zip(kept, _names(home, [members[topic] for topic in kept], list(mail), me, taken), strict=True))
    # A group that has nothing in common is no topic, and every other would seem to lie within it.
    if not (kept := [topic for topic in kept if count or not is_mixed(names[topic])]):
        return Found()
    groups = [members[topic] for topic in kept]
    places = layout(proposed.centroids[kept], list(map(len, groups)))
    topics = [
        Topic(names[topic], group, _keywords(proposed, topic), *place)
        for topic, group, place in zip(kept, groups, places, strict=True)
    ]
    return Found(topics, Hierarchy(proposed.weights[kept]))


def _read(home: Home, ids: Sequence[int]) -> "dict[int, Traits]":
    """In an order that does not depend on which of them a sync met first."""
    read: dict[int, tuple[bytes, Traits]] = {}
    jobs = (messages.stored(home.db, batch) for batch in batches(ids, 400))
    for some in home.workers.map(_traits_of, jobs, len(ids)):
        read |= some
        home.progress("Reading", len(read), len(ids))
    return {number: read[number][1] for number in sorted(read, key=lambda number: read[number][0])}


def _traits_of(stored: dict[int, Stored]) -> "dict[int, tuple[bytes, Traits]]":
    from mailwren.topics import traits

    return {number: (one.fingerprint, traits(one.message())) for number, one in stored.items()}


def _names(
    home: Home, groups: Sequence[Sequence[int]], every: Sequence[int], me: Sequence[str], taken: Sequence[str]
) -> list[str]:
    from mailwren.topics.naming import name_topics
    from mailwren.topics.sampling import spread

    samples = [list(messages.load(home.db, spread(group, _NAMING_SAMPLE)).values()) for group in groups]
    background = list(messages.load(home.db, spread(every, _BACKGROUND)).values())
    names = name_topics(samples, background=background, me=me, taken=taken)
    return [name if _is_usable(name) else f"Topic {number}" for number, name in enumerate(names, 1)]


def _is_usable(name: str) -> bool:
    try:
        check_path(name, {})
    except MailwrenError:
        return False
    return True


def _keywords(proposed: "Topics", topic: int) -> list[str]:
    weights = proposed.weights[topic]
    best = [proposed.terms[at] for at in (-weights).argsort(kind="stable")[: 10 * _KEYWORDS] if weights[at] > 0]
    return [term for term in best if any(map(str.isalpha, term))][:_KEYWORDS]
