"""The filer that `Filer(method=...)` gives for a classic method."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from mailwren.filing.classic.calibration import Calibration
from mailwren.filing.classic.examples import Example, Examples
from mailwren.filing.classic.features import Query, bag_of
from mailwren.filing.classic.fitted import Fitted
from mailwren.filing.classic.method import method_named
from mailwren.filing.classic.reasons import weighed_terms
from mailwren.filing.filer import Explanation, Filer, FolderExplanation, Lesson, Suggestion
from mailwren.filing.folders import Folders
from mailwren.filing.history import NO_FOLDER
from mailwren.filing.profiles import Key, Profile, wide_hash
from mailwren.filing.reasons import Evidence
from mailwren.learning.scorer import Network
from mailwren.learning.state import Array, from_arrays, to_arrays
from mailwren.mail.message import Message

_MOST_TRIED = 300
_TRIED_AT_ONCE = 4
_CORRECTED = 0.6
_MOST_REASONS = 3


@dataclass
class _State:
    folders: Folders = field(default_factory=Folders)
    calibration: Calibration = field(default_factory=Calibration)
    lessons: int = 0
    fitted_up_to: int = 0
    """The number of the last lesson that the fitted method has seen."""
    changes: int = 0
    """Lessons learned or forgotten since."""


class _Judgement(NamedTuple):
    """Later lessons change nothing in it, so its reasons can be worded at leisure."""

    no_folder: float
    chances: dict[int, float]
    """By label, best first."""
    corrected: int | None
    fitted: Fitted | None
    query: Query | None
    message: Message | None

    def evidence(self, label: int) -> list[Evidence]:
        found = weighed_terms(self.fitted, self.query, label, self.message) if self.fitted and self.query else []
        if self.corrected == label:
            return [Evidence("you moved a message like this here", 1.0), *found]
        return [Evidence("you moved a message like this elsewhere", -1.0), *found] if self.corrected else found

    def reasons(self, label: int) -> list[str]:
        return [one.text for one in self.evidence(label) if one.weight > 0][:_MOST_REASONS] or ["little points here"]


class ClassicFiler(Filer):
    """Learning only keeps the lesson. The method is fitted when it is next needed, if enough has changed."""

    def __init__(self, method: str, prior: Network | None = None) -> None:
        self.method, self._kind = method, method_named(method)
        self._state, self._examples = _State(), Examples()
        self._fitted: Fitted | None = None
        self._untried: deque[Example] = deque(maxlen=_MOST_TRIED)
        self._profiles = {}
        self._links: dict[int, list[Example]] | None = None

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "ClassicFiler":
        filer = cls(arrays["method"].item())
        filer._state, filer._examples = from_arrays(_State, arrays), Examples.from_arrays(arrays)
        filer._fitted = Fitted.from_arrays(filer._kind, arrays) if "labels" in arrays else None
        return filer

    def arrays(self) -> dict[str, Array]:
        self._catch_up()
        if self._untried:
            self._try(self._fitted, list(self._untried))
        fitted = self._fitted.arrays() if self._fitted else {}
        return {"method": np.array([self.method])} | to_arrays(self._state) | self._examples.arrays() | fitted

    @property
    def is_due_for_fitting(self) -> bool:
        return self._state.changes > (self._kind.PACE * len(self._examples) if self._fitted else 0)

    def suggest(self, message: Message | Profile, *, limit: int = 3, backlog: bool = False) -> list[Suggestion]:
        judgement, profiled = self._judge(message, limit, backlog=backlog), self._profile(message)
        thread = {one.label for key in (profiled.keys[Key.THREAD], *profiled.parents) for one in self._linked(key)}
        return [
            Suggestion(self._folders.names.item(label), chance, label in thread, partial(judgement.reasons, label))
            for label, chance in judgement.chances.items()
        ]

    def explain(self, message: Message | Profile, *, limit: int = 3) -> Explanation:
        judgement, folders = self._judge(message, limit, backlog=False), []
        for label, chance in judgement.chances.items():
            evidence = judgement.evidence(label)
            sides = [one for one in evidence if one.weight > 0], [one for one in evidence if one.weight < 0]
            folders.append(FolderExplanation(self._folders.names.item(label), chance, *sides))
        return Explanation(judgement.no_folder, folders)

    def learn_many(self, lessons: Iterable[Lesson], *, adapt: bool = True) -> None:
        for lesson in lessons:
            self._learn(lesson)

    def forget(self, message: Message | Profile | bytes, folder: str | None) -> None:
        label = NO_FOLDER if folder is None else self._folders.label(folder)
        known = self._examples.of(wide_hash(message if isinstance(message, bytes) else message.fingerprint))
        if label is not None and label in known:
            self._examples.remove(known[label])
            self._state.changes += 1

    @property
    def _folders(self) -> Folders:
        return self._state.folders

    def _label(self, folder: str | None) -> int:
        return NO_FOLDER if folder is None else self._folders.open(folder)

    def _merge(self, label: int, into: int) -> None:
        for one in self._examples:
            if one.label == label:
                self._examples.remove(one)
                if into not in self._examples.of(one.identity):
                    self._examples.add(one._replace(label=into))
                self._fitted = self._links = None
                self._state.changes += 1

    def _learn(self, lesson: Lesson) -> None:
        profiled, label, state = self._profile(lesson.message), self._label(lesson.folder), self._state
        identity = wide_hash(profiled.fingerprint)
        known = dict(self._examples.of(identity))
        if label in known or (known and label == NO_FOLDER):
            return
        if NO_FOLDER in known:
            self._examples.remove(known[NO_FOLDER])
        state.lessons += 1
        state.changes += 1
        keys = profiled.keys[Key.THREAD], profiled.message_id, profiled.keys[Key.PATTERN] * lesson.correction
        example = Example(identity, label, state.lessons, *keys, bag_of(profiled))
        if not known:
            self._untried.append(example)
        self._examples.add(example)
        if self._links is not None:
            _link(self._links, example)
        if self._examples.prune():
            self._links = None

    def _linked(self, key: int) -> list[Example]:
        """The standing lessons with this thread, Message-ID or corrected pattern, oldest first."""
        if self._links is None:
            self._links = {}
            for one in self._examples:
                _link(self._links, one)
        return [one for one in self._links.get(key, ()) if self._examples.of(one.identity).get(one.label) is one]

    def _catch_up(self) -> None:
        """Try the model on the lessons that it has not seen, which calibrates it. Then fit it, if that is due."""
        state, is_due = self._state, self.is_due_for_fitting
        if not is_due and len(self._untried) < _TRIED_AT_ONCE:
            return
        tester, tried = self._fitted, list(self._untried)
        if is_due:
            every, tried = list(self._examples), tried[-(len(self._examples) // 3 + 1) :]
            earlier = [one for one in every if tried and one.number < tried[0].number]
            if 2 * sum(one.number > state.fitted_up_to for one in earlier) > len(earlier):
                tester = Fitted.on(self._kind, earlier)
            self._fitted, state.fitted_up_to, state.changes = Fitted.on(self._kind, every), state.lessons, 0
        self._try(tester, tried)

    def _try(self, tester: Fitted | None, tried: list[Example]) -> None:
        trials = []
        for one in tried:
            if tester and (labels := self._examples.of(one.identity)):
                scored = tester.scored(one.bag)
                trials.append((scored.signs, scored.outcome(labels)))
        self._state.calibration = self._state.calibration.extended(trials)
        self._untried.clear()

    def _judge(self, message: Message | Profile, limit: int, *, backlog: bool) -> _Judgement:
        self._catch_up()
        profiled, sizes = self._profile(message), self._examples.sizes
        if self._fitted:
            query, labels, signs = self._fitted.scored(bag_of(profiled))
            no_folder, by_place = self._state.calibration.probabilities(signs, len(labels), backlog=backlog)
            chances = dict(zip(labels, by_place.tolist(), strict=True))
        else:
            # One folder's mail shows nothing of what does not belong there.
            query, chances = None, {label: size / len(self._examples) / 2 for label, size in sizes.items() if size}
            no_folder = chances.pop(NO_FOLDER, 0.0)
        corrected = next((one.label for one in reversed(self._linked(profiled.keys[Key.PATTERN]))), None)
        if corrected == NO_FOLDER and backlog:
            corrected = None
        # A correction cannot wait for the next fit. It comes first, but is not thereby sure enough to be filed.
        chances[NO_FOLDER] = no_folder
        if corrected and (own := chances.get(corrected, 0.0)) < _CORRECTED:
            chances = {label: chance * (1 - _CORRECTED) / (1 - own) for label, chance in chances.items()}
            chances[corrected] = _CORRECTED
        no_folder, existing = chances.pop(NO_FOLDER), self._folders.existing.tolist()
        best = sorted((one for one in chances if existing[one] and sizes[one]), key=lambda one: -chances[one])[:limit]
        readable = message if isinstance(message, Message) else None
        return _Judgement(no_folder, {one: chances[one] for one in best}, corrected, self._fitted, query, readable)


def _link(links: dict[int, list[Example]], example: Example) -> None:
    for key in {example.thread, example.message_id, example.corrects} - {0}:
        links.setdefault(key, []).append(example)
