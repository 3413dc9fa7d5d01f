"""Filing methods side by side on one history."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from mailwren.filing.filer import Filer, Lesson, Suggestion
from mailwren.filing.profiles import Key, Profile
from mailwren.filing.replay import Past, Trial, lessons_of, tally, trials
from mailwren.mail.message import Message

BASELINE = "sender"
_ASSIGNED_FROM = 0.5


@dataclass(frozen=True)
class Marks:
    """Shares from 0 to 1. For F1, a message is assigned to its first folder if that is likelier than not."""

    right_first: float
    right_in_three: float
    micro_f1: float
    macro_f1: float
    moves: int
    """How many messages were sure enough for `file`."""
    wrong: int


class SendersLastFolder(Filer):
    """The baseline: the folders that the sender's mail last went to, and for a stranger those last used."""

    method = BASELINE

    def __init__(self) -> None:
        self._profiles = {}
        self._latest: dict[int | None, list[str]] = defaultdict(list)

    def suggest(self, message: Message | Profile, *, limit: int = 3, backlog: bool = False) -> list[Suggestion]:
        own = self._latest[self._profile(message).keys[Key.SENDER]]
        return [Suggestion(folder, float(folder in own[:1])) for folder in dict.fromkeys(own + self._latest[None])][
            :limit
        ]

    def learn_many(self, lessons: Iterable[Lesson], *, adapt: bool = True) -> None:
        for lesson in lessons:
            self._learn(lesson)

    def _learn(self, lesson: Lesson) -> None:
        if lesson.folder is not None:
            for key in (self._profile(lesson.message).keys[Key.SENDER], None):
                self._latest[key] = list(dict.fromkeys([lesson.folder, *self._latest[key]]))[:3]


def filer_of(method: str) -> Filer:
    return SendersLastFolder() if method == BASELINE else Filer(method)


def tried(method: str, history: Sequence[Past], ranked: int, warm_up: int) -> Iterator[Trial]:
    """A new filer learns the older messages, and ranks each of the newest `ranked` before it learns that."""
    filer, older = filer_of(method), history[:-ranked]
    filer.learn_many(lessons_of(older))
    # With every folder manual, all methods learn each message at the same moment.
    manual = {folder for past in history for folder in past.folders}
    return trials(history[-ranked:], filer, warm_up - sum(bool(past.folders) for past in older), 0.99, manual)


def marks(results: Sequence[Trial], min_probability: float) -> Marks:
    """There must be filed mail among the results."""
    score = tally(results, min_probability).overall
    shares = score.right_first / score.filed, score.right_in_three / score.filed
    return Marks(
        *shares, *f1(results), score.filed_alone_rightly + score.filed_alone_wrongly, score.filed_alone_wrongly
    )


def f1(results: Iterable[Trial]) -> tuple[float, float]:
    """Micro, which counts each message alike, and macro, which counts each folder alike."""
    right: Counter[str] = Counter()
    held_or_assigned: Counter[str] = Counter()
    for past, _, prediction, _ in results:
        held_or_assigned.update(past.folders)
        if prediction and prediction.probability >= _ASSIGNED_FROM:
            held_or_assigned[prediction.folder] += 1
            right[prediction.folder] += prediction.folder in past.folders
    macro = sum(2 * right[folder] / count for folder, count in held_or_assigned.items()) / len(held_or_assigned)
    return 2 * right.total() / held_or_assigned.total(), macro
