"""An account's prioritizer: its last snapshot, the mail and flags since, and on top the owner's corrections."""

import zlib
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import partial, reduce
from operator import or_

from mailwren.assistant.batches import batches
from mailwren.assistant.home import Home
from mailwren.assistant.kept import Kept
from mailwren.assistant.priors import PRIORITY, prior_tag, priority_prior
from mailwren.assistant.teaching import DIGEST_SENDER
from mailwren.attention import MODEL_VERSION, Prioritizer
from mailwren.mail.flags import Flag
from mailwren.mail.roles import Role
from mailwren.store import addresses, folders, locations, messages, priority, snapshots
from mailwren.store.accounts import Account
from mailwren.store.locks import LockedError
from mailwren.store.priority import Correction, Model

MOST_OBSERVED = 2500
"""One catching up takes no more messages than this: the newest."""
BEARABLE = 100
"""How many it may take while a page waits."""
RESPONDED = Flag.ANSWERED | Flag.FORWARDED
_SILENT = (Role.JUNK, Role.DRAFTS)
_MOST_FOLLOWED = 600
_MOST_CORRECTIONS = 500
_WORTH_SAVING = 25
_LATE_SECONDS = 7 * 86_400
_loaded: Kept[tuple[Prioritizer, str]] = Kept()


@dataclass(frozen=True)
class Arrears:
    """What a snapshot lacks. Without a snapshot, that is everything."""

    kind: str
    model: Model | None
    cursor: int
    dates: dict[int, int]
    """Of the messages to observe, in order."""
    flags: dict[int, int]
    """Of those, and of the latest that it has observed."""
    reflagged: list[int]
    corrections: dict[int, Correction]

    def __len__(self) -> int:
        return len(self.dates) + len(self.reflagged)

    @property
    def is_worth_saving(self) -> bool:
        """Looking past much mail of other accounts takes time too."""
        return len(self) >= _WORTH_SAVING or self.cursor - (self.model.cursor if self.model else 0) > MOST_OBSERVED

    @property
    def basis(self) -> str:
        """Equal for two prioritizers that have learned the same."""
        learned = self.kind, self.model and self.model.directory, sorted(self.flags.items()), self.corrections
        return f"{zlib.crc32(repr(learned).encode()):x}"


def flags_of(home: Home, ids: Iterable[int]) -> dict[int, int]:
    """Flagged, answered and forwarded, in any copy."""
    ids = list(ids)
    located = locations.of_messages(home.db, ids)
    return {one: reduce(or_, (copy.flags for copy in located[one]), 0) & (Flag.FLAGGED | RESPONDED) for one in ids}


def arrears(home: Home, account: Account, *, afresh: bool = False) -> Arrears:
    db = home.db
    kind, model, cursor = _kind(home), priority.model(db, account.id), messages.last_id(db)
    if afresh or (model and model.kind != kind):
        model = None
    dates = priority.arrivals(db, _telling(home, account), model.cursor if model else 0, cursor, MOST_OBSERVED)
    if model and sum(date < model.newest - _LATE_SECONDS for date in dates.values()) >= _WORTH_SAVING:
        return arrears(home, account, afresh=True)  # history has come in, and it learns in the order of time
    seen = priority.seen(db, account.id) if model else {}
    flags = flags_of(home, [*seen, *dates])
    reflagged = [one for one in seen if flags[one] != seen[one]]
    return Arrears(kind, model, cursor, dates, flags, reflagged, priority.latest_corrections(db, _MOST_CORRECTIONS))


def is_far_behind(home: Home, account: Account) -> bool:
    """For callers that cannot wait, and so not for `arrears` either."""
    model, last = priority.model(home.db, account.id), messages.last_id(home.db)
    after = model.cursor if model and model.kind == _kind(home) else 0
    return len(priority.arrivals(home.db, _telling(home, account), after, last, BEARABLE + 1)) > BEARABLE


def load_prioritizer(home: Home, account: Account) -> Prioritizer:
    return caught_up(home, account, arrears(home, account))[0]


def caught_up(home: Home, account: Account, owed: Arrears) -> tuple[Prioritizer, str]:
    """The prioritizer and its basis. A process keeps it until there is more to learn, so it must not be taught."""
    basis = owed.basis, owed.is_worth_saving and home.catches_up
    return _loaded.get(home.priority_models(account), basis, lambda: _catch_up(home, account, owed, patient=False))


def keep_prioritizer_current(home: Home, account: Account, *, patient: bool = False) -> None:
    """For the watcher, so that mail is observed before it is deleted."""
    if (owed := arrears(home, account)).is_worth_saving:
        _catch_up(home, account, owed, patient=patient)


def _catch_up(home: Home, account: Account, owed: Arrears, *, patient: bool) -> tuple[Prioritizer, str]:
    """Corrections are never saved with the prioritizer, so that taking one back leaves no trace.

    Unless it is `patient`, it saves nothing while another process writes to the store.
    """
    me, prior = sorted(addresses.own(home.db)), priority_prior(home)
    if not owed.model:
        prioritizer = Prioritizer(me=me, prior=prior)
    elif restored := snapshots.restore(
        home.priority_models(account) / owed.model.directory, partial(Prioritizer.from_arrays, me=me, prior=prior)
    ):
        prioritizer = restored
    else:
        is_damaged = priority.model(home.db, account.id) == owed.model  # or another process has just replaced it
        return _catch_up(home, account, arrears(home, account, afresh=is_damaged), patient=patient)
    _learn(home, account, prioritizer, owed)
    if owed.is_worth_saving and home.catches_up:
        with suppress(LockedError), home.priority_lock(account), nullcontext() if patient else home.db.if_free():
            owed = _save(home, account, prioritizer, owed)
    corrected = messages.load(home.db, owed.corrections, with_text=False)
    for number, correction in reversed(owed.corrections.items()):
        if number in corrected:
            prioritizer.correct(corrected[number], **correction._asdict())
    return prioritizer, owed.basis


def _kind(home: Home) -> str:
    return f"{MODEL_VERSION} {zlib.crc32(' '.join(sorted(addresses.own(home.db))).encode(), prior_tag(home, PRIORITY))}"


def _telling(home: Home, account: Account) -> list[int]:
    """The folders whose mail shows the owner's habits."""
    return [one.id for one in folders.of_account(home.db, account.id).values() if one.role not in _SILENT]


def _learn(home: Home, account: Account, prioritizer: Prioritizer, owed: Arrears) -> None:
    done = 0
    for batch in batches([*owed.reflagged, *owed.dates]):
        loaded = messages.load(home.db, batch)
        for number in batch:
            if (message := loaded.get(number)) and message.sender.address != DIGEST_SENDER:
                flags, learn = owed.flags[number], prioritizer.observe if number in owed.dates else prioritizer.note
                learn(message, flagged=bool(flags & Flag.FLAGGED), answered=bool(flags & RESPONDED))
        home.progress(f"Learning what matters in {account.name}", done := done + len(batch), len(owed))


def _save(home: Home, account: Account, prioritizer: Prioritizer, owed: Arrears) -> Arrears:
    models = home.priority_models(account)
    directory = snapshots.write_arrays(models, "", prioritizer.to_arrays())
    newest = max([owed.model.newest if owed.model else 0, *owed.dates.values()])
    model = Model(directory.name, owed.kind, owed.cursor, newest)
    followed = dict(list(owed.flags.items())[-_MOST_FOLLOWED:])
    with home.db.writing():
        priority.put_model(home.db, account.id, model, followed)
    snapshots.keep_only(directory)
    return Arrears(owed.kind, model, owed.cursor, {}, followed, [], owed.corrections)
