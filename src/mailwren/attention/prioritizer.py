"""Learns which mail the owner answers, from the mail itself."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from mailwren.attention import levels
from mailwren.attention.general import General, shipped
from mailwren.attention.habits import RECIPIENTS, Habits
from mailwren.attention.history import History, as_if_alone
from mailwren.attention.ledger import Ledger
from mailwren.attention.levels import Assessment
from mailwren.attention.nodes import OWN_MAIL, SOON, Situation, chance_of_answer, chance_of_haste
from mailwren.attention.opinions import Opinions
from mailwren.attention.personal import PersonalNetwork
from mailwren.attention.reading import ADDRESSING, ALONE, Reader, Reading, identity
from mailwren.attention.waiting import TIME_UNKNOWN, Case, Waiting
from mailwren.bayes import UNKNOWN, Network
from mailwren.learning.state import Array, from_arrays, to_arrays
from mailwren.mail.message import Message

MODEL_VERSION = 3
_REMEMBERED = 40_000
_ANSWERED, _FLAGGED = -2, -1
_SITUATION = len(Situation._fields)
_LOTS = 1024


class _Arrival(NamedTuple):
    message: Message
    reading: Reading
    situation: Situation
    evidence: Array


class Prioritizer:
    """Show it received and sent mail in time order. `me` has the owner's addresses.

    Several threads may score and assess at once, while none teaches.
    """

    def __init__(self, me: Iterable[str] = (), prior: General | None = None) -> None:
        self._prior = prior or shipped()
        self._reader = Reader([me] if isinstance(me, str) else me)
        self._history, self._waiting, self._opinions = History(), Waiting(), Opinions()
        self._habits = self._prior.habits()
        self._personal = PersonalNetwork(self._prior)
        self._observed = Ledger(_SITUATION + 2, _REMEMBERED)
        """By message: its situation on arrival, and whether it has been answered and flagged."""
        self._latest: _Arrival | None = None

    @property
    def is_personal(self) -> bool:
        """False until it has seen the owner send or answer something. Until then the general model is in use."""
        return self._waiting.owner_seen

    @property
    def base_rate(self) -> float:
        """The share of recent mail that was answered."""
        return self._history.base_rate

    @property
    def network(self) -> Network:
        return self._personal.network

    @property
    def general(self) -> Network:
        return self._prior.network

    def differences(self) -> list[str]:
        """How the owner's network differs from the general one, a sentence each."""
        return self._personal.differences()

    def observe(self, message: Message, *, flagged: bool = False, answered: bool = False) -> None:
        """A message that was observed before counts only once."""
        if identity(message) not in self._observed:
            _, reading, situation, evidence = self._arrival(message)
            self._latest = None
            self._learn_from(list(self._waiting.settled(reading.time)))
            if reading.sent:
                self._observe_sent(reading)
            else:
                self._observe_received(reading, situation, evidence)
            self._history.record(reading)
        if flagged or answered:
            self.note(message, flagged=flagged, answered=answered)

    def note(self, message: Message, *, flagged: bool = False, answered: bool = False) -> None:
        """Flags that were set after the message was observed. Each counts once, and teaches even if it is removed."""
        reading = self._reader.envelope(message)
        if reading.sent or reading.identity not in self._observed:
            return
        self._latest = None
        record = self._observed.edit(reading.identity)
        if flagged and not record[_FLAGGED]:
            record[_FLAGGED] = 1
            self._opinions.count_flag(reading)
        if answered and not record[_ANSWERED]:
            record[_ANSWERED] = 1
            if case := self._waiting.find(reading.identity):
                self._count_chances(self._waiting.owner_was_active(case.time))
                self._count_answer(case, TIME_UNKNOWN)
            else:
                self._history.count_answer(self._history.groups(reading))

    def score(self, message: Message) -> float:
        """The chance of an answer or forward within a week. Observed mail is judged by what was known on arrival."""
        return chance_of_answer(self.network, self._situation(message))

    def assess(self, message: Message, *, flagged: bool = False) -> Assessment:
        reading, situation = self._reader.envelope(message), self._situation(message)
        return levels.assess(
            levels.Facts(
                situation,
                chance=chance_of_answer(self.network, situation),
                haste=chance_of_haste(self.network, situation),
                base_rate=self.base_rate,
                personal=self.is_personal,
                bulk=message.bulk,
                answered=bool(self._observed[reading.identity][_ANSWERED]),
                flagged=flagged,
                sender_flagged=self._opinions.often_flagged(reading),
                sender_rate=self._history.sender_rate(reading),
                chosen=self._opinions.chosen(reading),
                taught=self._opinions.taught(reading),
            )
        )

    def correct(self, message: Message, *, priority: str | None = None, importance: str | None = None) -> None:
        """Sets levels for this message, and for like mail from its sender."""
        self._opinions.correct(self._reader.envelope(message), priority, importance)

    def to_arrays(self) -> dict[str, Array]:
        arrays = to_arrays(self._habits, "habits-") | self._observed.to_arrays("observed")
        for part in (self._history, self._waiting, self._opinions, self._personal):
            arrays |= part.to_arrays()
        return arrays

    @classmethod
    def from_arrays(
        cls, arrays: Mapping[str, Array], me: Iterable[str] = (), prior: General | None = None
    ) -> "Prioritizer":
        loaded = cls(me, prior)
        loaded._habits = from_arrays(Habits, arrays, "habits-")
        loaded._observed.load(arrays, "observed")
        for part in (loaded._history, loaded._waiting, loaded._opinions, loaded._personal):
            part.load(arrays)
        return loaded

    def _arrival(self, message: Message) -> _Arrival:
        latest = self._latest  # a message is usually scored and then observed
        if latest is None or latest.message is not message:
            reading = self._reader.read(message)
            latest = self._latest = _Arrival(message, reading, *self._weigh(reading))
        return latest

    def _situation(self, message: Message) -> Situation:
        if (key := identity(message)) in self._observed:
            odds, *states = self._observed[key][:_SITUATION]
            return Situation(odds, *map(int, states))
        return self._arrival(message).situation

    def _weigh(self, reading: Reading) -> tuple[Situation, Array]:
        if reading.sent:
            return OWN_MAIL, np.zeros(0)
        history = self._history
        evidence = np.array(
            [
                *(1, self._habits.word_score(reading.words), *history.evidence(reading), *reading.cues),
                *history.recipient_evidence(reading),
                *[reading.addressing == state for state in range(len(ADDRESSING))],
                reading.asks,
            ],
            float,
        )
        odds = self._habits.odds(evidence)
        if reading.addressing != ALONE:
            # The network's constraint would be empty if other recipients could raise its evidence instead.
            alone = history.recipient_evidence(as_if_alone(reading))
            odds -= max(float(self._habits.weights[RECIPIENTS] @ (evidence[RECIPIENTS] - alone)), 0)
        thread, sender, pace = history.standing(reading)
        situation = Situation(odds, reading.addressing, int(reading.asks), thread, sender, int(reading.deadline), pace)
        return situation, evidence

    def _observe_received(self, reading: Reading, situation: Situation, evidence: Array) -> None:
        self._habits.notice(evidence)
        self._observed.edit(reading.identity)[:_SITUATION] = situation
        self._opinions.count_message(reading)
        groups, states = list(self._history.groups(reading)), situation.states(reading.identity % _LOTS / _LOTS)
        self._waiting.add(
            Case(
                reading.identity,
                reading.topic,
                reading.message_id,
                reading.time,
                groups,
                states,
                evidence,
                reading.words,
            )
        )

    def _observe_sent(self, reading: Reading) -> None:
        self._observed.edit(reading.identity)[:_SITUATION] = OWN_MAIL
        self._count_chances(self._waiting.owner_was_active(reading.time))
        for case in self._waiting.answered_by(reading):
            self._count_answer(case, reading.time - case.time)
            self._history.count_pace(case.groups[0], case.delay <= SOON)

    def _count_chances(self, cases: list[Case]) -> None:
        for case in cases:
            if not case.counted:
                case.counted = True
                self._history.count_chance(case.groups)

    def _count_answer(self, case: Case, delay: float) -> None:
        if not case.answered:
            self._count_chances([case])
            self._history.count_answer(case.groups)
        case.delay = delay
        if case.identity in self._observed:
            self._observed.edit(case.identity)[_ANSWERED] = 1

    def _learn_from(self, cases: list[Case]) -> None:
        for case in cases:
            self._habits.learn(case.evidence, case.words, case.answered)
            self._personal.learn(network_case(case))
        if cases:
            self._habits.loosen(self._prior.covariance, len(cases))


def network_case(case: Case) -> list[int]:
    return [*case.states, int(case.answered), int(case.delay <= SOON) if case.delay >= 0 else UNKNOWN]
