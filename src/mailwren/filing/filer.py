"""The filer: suggests folders for a message, and learns from where messages went."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial

from mailwren.filing.evidence import CANDIDATES, COLUMNS, gather
from mailwren.filing.folders import Folders
from mailwren.filing.history import NO_FOLDER, History
from mailwren.filing.methods import CLASSIC, DEFAULT, METHODS
from mailwren.filing.prior import shipped_prior
from mailwren.filing.profiles import Profile, profile, profiles
from mailwren.filing.ranking import Ranking, best_places
from mailwren.filing.reasons import Evidence, reasons, weighed_facts
from mailwren.learning.scorer import Head, Network
from mailwren.learning.state import Array, from_arrays, to_arrays
from mailwren.learning.vectors import Vector
from mailwren.mail.message import Message

MODEL_VERSION = 2
"""Changes whenever the meaning of `Filer.arrays` does."""
_ADAPT_ON = 300
_LONGEST_RUN = 3000
_MOST_TOGETHER = 64
_PROFILES_KEPT = 128


@dataclass(frozen=True)
class Suggestion:
    folder: str
    probability: float
    continues_thread: bool = False
    """Whether the message replies in a thread that this folder holds."""
    _word_reasons: Callable[[], list[str]] = field(default=list, repr=False, compare=False)

    @cached_property
    def reasons(self) -> list[str]:
        """Why, strongest first. Wording them costs as much as ranking, so it waits until they are read."""
        return self._word_reasons()


@dataclass(frozen=True, slots=True)
class FolderExplanation:
    folder: str
    probability: float
    evidence_for: list[Evidence]
    evidence_against: list[Evidence]


@dataclass(frozen=True, slots=True)
class Explanation:
    no_folder: float
    """The probability that the owner would leave the message unfiled."""
    folders: list[FolderExplanation]


@dataclass(frozen=True, slots=True)
class Lesson:
    message: Message | Profile
    folder: str | None
    correction: bool = False


@dataclass
class _Model:
    network: Network
    head: Head
    history: History = field(default_factory=History)
    folders: Folders = field(default_factory=Folders)


class Filer:
    """Ranks one account's folders for a message. Use it from one thread at a time.

    >>> filer = Filer()
    >>> filer.learn(Message(b"1", subject="Your flight to Oslo"), "Travel")
    >>> filer.learn(Message(b"2", subject="Invoice for March"), "Bills")
    >>> filer.suggest(Message(b"3", subject="Your flight to Rome"))[0].folder
    'Travel'
    """

    method = DEFAULT
    _last: tuple[tuple[Profile, int], Ranking] | None

    def __new__(cls, method: str = DEFAULT, prior: Network | None = None) -> "Filer":
        return super().__new__(_classic_filer() if method in CLASSIC else cls)

    def __init__(self, method: str = DEFAULT, prior: Network | None = None) -> None:
        if method not in METHODS:
            raise ValueError(f"There is no filing method {method!r}. Choose from: {', '.join(METHODS)}.")
        network = prior or shipped_prior()
        self._start(_Model(network, Head.of(network)))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Filer":
        """Restore a filer. Arrays that are mapped with `mmap_mode="c"` are not copied."""
        if "method" in arrays:
            return _classic_filer().from_arrays(arrays)
        filer = cls.__new__(cls)
        filer._start(from_arrays(_Model, arrays))
        return filer

    def arrays(self) -> dict[str, Array]:
        """The whole state: hashes, numbers and folder names. These are no copies, so save them before learning on."""
        return to_arrays(self._model)

    @property
    def is_due_for_fitting(self) -> bool:
        """Whether the next ranking must first do costly work, which `arrays` also does, and would keep."""
        return False

    def suggest(self, message: Message | Profile, *, limit: int = 3, backlog: bool = False) -> list[Suggestion]:
        """The likeliest folders, best first. `backlog` assumes that the message is to be filed somewhere."""
        ranking = self.ranking(message, limit)
        probabilities = ranking.probabilities(backlog=backlog)
        readable = message if isinstance(message, Message) else None
        return [
            Suggestion(
                ranking.names.item(place),
                probabilities.item(place),
                ranking.case.inputs.item(place, COLUMNS["thread"].start) > 0.5,
                partial(reasons, ranking, place, readable),
            )
            for place in best_places(probabilities, limit)
        ]

    def explain(self, message: Message | Profile, *, limit: int = 3) -> Explanation:
        """The same ranking as `suggest`, with all the evidence for and against each folder."""
        ranking = self.ranking(message, limit)
        probabilities = ranking.probabilities()
        readable = message if isinstance(message, Message) else None
        folders = []
        for place in best_places(probabilities, limit):
            contributions = self._model.history.telling(ranking.case.vector, ranking.case.labels[place])
            facts = weighed_facts(ranking, place, readable, contributions)
            folders.append(FolderExplanation(ranking.names.item(place), probabilities.item(place), *facts))
        return Explanation(probabilities.item(NO_FOLDER), folders)

    def ranking(self, message: Message | Profile, limit: int = CANDIDATES) -> Ranking:
        """The candidates with their evidence as numbers, which is what a general model is fitted on."""
        model, profiled, candidates = self._model, self._profile(message), max(limit, CANDIDATES)
        question = (profiled, candidates)
        if self._last is None or self._last[0] != question:
            case = gather(model.history, model.folders, profiled, candidates)
            names, summary = model.folders.names[case.labels], model.network.summary(case.inputs)
            ranking = Ranking(case, names, model.network, model.head, summary)
            self._last = question, ranking
        return self._last[1]

    def learn(self, message: Message | Profile, folder: str | None, *, correction: bool = False) -> None:
        """Learn that the message belongs in the folder, or with None that the owner filed it nowhere.

        A second folder is added to the first, a folder replaces None, and None is ignored while a folder stands.
        A correction counts as the newest of all lessons, and prevails at once for very similar mail.
        """
        self._learn(Lesson(message, folder, correction))

    def learn_many(self, lessons: Iterable[Lesson], *, adapt: bool = True) -> None:
        """Learn a stream of lessons, oldest first. Only the newest are ranked to adapt the weights, if `adapt`."""
        waiting: deque[Lesson] = deque()
        unfiled_run = adapting = 0
        for lesson in lessons:
            waiting.append(lesson)
            unfiled_run = min(unfiled_run + 1, _LONGEST_RUN) if lesson.folder is None else 0
            adapting = (_ADAPT_ON + unfiled_run) * adapt
            if len(waiting) >= adapting + _MOST_TOGETHER:
                self._learn_together(waiting, _MOST_TOGETHER)
        while len(waiting) > adapting:
            self._learn_together(waiting, len(waiting) - adapting)
        for lesson in waiting:
            self._learn(lesson)

    def forget(self, message: Message | Profile | bytes, folder: str | None) -> None:
        """Take back a lesson, named by its message or that message's fingerprint."""
        history = self._model.history
        label = NO_FOLDER if folder is None else self._model.folders.label(folder)
        rows = history.lessons_of(message if isinstance(message, bytes) else message.fingerprint)
        if label in rows:
            history.remove(rows[label])
            self._last = None

    def set_folders(self, names: Iterable[str]) -> None:
        """Name the folders that exist now. No other is suggested until it is named or learned again."""
        labels = [self._label(name) for name in sorted(names)]
        self._folders.existing[:] = False
        self._folders.existing[labels] = True
        self._last = None

    def rename_folders(self, mapping: Mapping[str, str]) -> None:
        """Rename folders all at once. Folders that end up with one name are merged."""
        folders = self._folders
        names = {label: new for old, new in mapping.items() if (label := folders.label(old))}
        holders = {name: label for name in names.values() if (label := folders.label(name)) and label not in names}
        for label, name in list(names.items()):
            if (holder := holders.setdefault(name, label)) != label:
                self._merge(label, holder)
                folders.existing[holder] |= folders.existing[label]
                names[label] = ""
        folders.rename(names)
        self._last = None

    @property
    def _folders(self) -> Folders:
        return self._model.folders

    def _merge(self, label: int, into: int) -> None:
        self._model.history.merge(label, into)

    def _start(self, model: _Model) -> None:
        self._model = model
        self._profiles: dict[bytes, Profile] = {}
        self._last = None

    def _profile(self, message: Message | Profile) -> Profile:
        if isinstance(message, Profile):
            return message
        if message.fingerprint not in self._profiles:
            if len(self._profiles) >= _PROFILES_KEPT:
                del self._profiles[next(iter(self._profiles))]
            self._profiles[message.fingerprint] = profile(message)
        return self._profiles[message.fingerprint]

    def _label(self, folder: str | None) -> int:
        if folder is None:
            return NO_FOLDER
        label = self._model.folders.open(folder)
        if label >= len(self._model.history.sizes):
            self._model.history.reserve(label + 1)
        return label

    def _learn_together(self, waiting: deque[Lesson], most: int) -> None:
        """Learn some of the first lessons: so few that words are as rare after them as before."""
        history = self._model.history
        lessons = [waiting.popleft() for _ in range(min(most, _MOST_TOGETHER, 1 + history.rows // 16))]
        made = profiles([one.message for one in lessons if isinstance(one.message, Message)])
        profiled = [one.message if isinstance(one.message, Profile) else next(made) for one in lessons]
        for lesson, one, vector in zip(lessons, profiled, history.vectors_of(profiled), strict=True):
            self._add(lesson, one, vector)

    def _learn(self, lesson: Lesson) -> None:
        model, profiled = self._model, self._profile(lesson.message)
        # A long run of unfiled mail shows that the owner is behind with filing, not what the evidence is worth.
        if model.history.lessons_of(profiled.fingerprint) or not (lesson.folder or model.history.filed_lately()):
            self._add(lesson, profiled, *model.history.vectors_of([profiled]))
            return
        # Ranked before a new folder is opened, which is how the weights learn to leave room for one.
        ranking = self.ranking(profiled)
        model.head = model.head.adapted(ranking.summary, ranking.case.place_of(self._label(lesson.folder)))
        self._add(lesson, profiled, ranking.case.vector)

    def _add(self, lesson: Lesson, profiled: Profile, vector: Vector) -> None:
        self._last = None
        self._model.history.add(profiled, vector, self._label(lesson.folder), correction=lesson.correction)


def _classic_filer() -> type[Filer]:
    from mailwren.filing.classic.filer import ClassicFiler

    return ClassicFiler
