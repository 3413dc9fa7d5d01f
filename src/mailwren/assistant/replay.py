"""Showing on the owner's own history how often the filer would have been right."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice, tee

from mailwren.assistant.batches import batches
from mailwren.assistant.home import Home
from mailwren.assistant.lookup import chosen_accounts
from mailwren.assistant.model import ENOUGH_FILED, profiles_of, too_little_filed
from mailwren.assistant.priors import filing_prior
from mailwren.filing import Filer
from mailwren.filing.replay import Confusion, Past, Record, Score, Trial, lessons_of, tally, trials
from mailwren.mail.roles import Role
from mailwren.store import addresses, automation, folders, lessons, locations, messages
from mailwren.store.accounts import Account
from mailwren.store.folders import Mode

Taught = dict[int, tuple[str, ...]]
"""The folders of each message, oldest first."""
ENOUGH_SCORED = 20
_MOST_FOR_EACH_FILED = 4
_MOST_LEARNED_FIRST = 20_000
_FEWEST_OF_A_FOLDER = 30


@dataclass(frozen=True)
class Figures:
    """Shares run from 0 to 1 and are shares of the `filed` messages; None where there are none."""

    filed: int
    right_first: float | None
    right_in_three: float | None
    filed_alone: float | None
    moves: int
    """How many messages it would have moved by itself."""
    wrong: int
    wrong_never_filed: int


@dataclass(frozen=True)
class FolderFigures(Figures):
    folder: str


@dataclass(frozen=True)
class Automatic:
    """What `auto on` would have done, had every message been due."""

    target: float
    filed_alone: float
    moves: int
    wrong: int


@dataclass(frozen=True)
class AccountReplay:
    account: str
    overall: Figures | None = None
    never_filed: int = 0
    folders: list[FolderFigures] = field(default_factory=list)
    confusions: list[Confusion] = field(default_factory=list)
    automatic: Automatic | None = None
    note: str | None = None


@dataclass(frozen=True)
class Replay:
    min_probability: float
    accounts: list[AccountReplay]


def replay(
    home: Home, account_name: str | None = None, min_probability: float | None = None, last: int | None = None
) -> Replay:
    """With `last`, only that many of the newest messages are ranked; those before them are just learned."""
    bar = home.settings.min_probability if min_probability is None else min_probability
    return Replay(bar, [_replay_account(home, account, bar, last) for account in chosen_accounts(home, account_name)])


def _taught(home: Home, account: Account) -> Taught:
    known = folders.of_account(home.db, account.id)
    return {
        message: names
        for message, numbers in lessons.history(home.db, account.id).items()
        if (names := tuple(known[one].name for one in numbers if one and known[one].is_destination)) or None in numbers
    }


def ranked_history(home: Home, account: Account, last: int | None) -> Iterator[Trial]:
    return _trials(home, account, _taught(home, account), last)


def _trials(home: Home, account: Account, taught: Taught, last: int | None) -> Iterator[Trial]:
    history, rank = _prepared(home, account, taught, last)
    return rank(history)


def newest_history(home: Home, account: Account, last: int) -> tuple[list[Past], list[Trial]]:
    """The newest messages, and the trials of those that were ranked."""
    history, rank = _prepared(home, account, _taught(home, account), last)
    ranked, kept = tee(history)
    results = list(rank(ranked))
    return list(kept), results


def newest_filed(home: Home, account: Account, filed: int, earlier: int) -> tuple[list[Past], int]:
    """The stretch with the newest `filed` filed messages, after `earlier` more; and the length of that stretch.

    It is cut short where nearly all of it was never filed.
    """
    taught = list(_taught(home, account).items())
    places = [place for place, (_, names) in enumerate(taught) if names][-filed:] or [0]
    end = places[-1] + 1
    start = max(places[0], end - filed * _MOST_FOR_EACH_FILED)
    return list(_history(home, account, dict(taught[max(start - earlier, 0) : end]))), end - start


def _prepared(
    home: Home, account: Account, taught: Taught, last: int | None
) -> tuple[Iterator[Past], Callable[[Iterable[Past]], Iterator[Trial]]]:
    """What is left of the history once the older part is learned, and how to rank it."""
    taught = _shortened(taught, last + _MOST_LEARNED_FIRST) if last else taught
    unranked = max(0, len(taught) - last) if last else 0
    history, filer = _history(home, account, taught), Filer(home.settings.method, filing_prior(home))
    filer.learn_many(lessons_of(islice(history, unranked)))
    warm_up = ENOUGH_FILED - sum(map(bool, islice(taught.values(), unranked)))
    target, manual = automation.get(home.db, account.id).target, manual_only(home, account)
    return history, lambda rest: trials(rest, filer, warm_up, target, manual)


def _shortened(taught: Taught, newest: int) -> Taught:
    """That many messages, and enough older ones to keep the folders known that have been quiet since."""
    kept: Taught = {}
    sizes: Counter[str] = Counter()
    for message, names in reversed(taught.items()):
        if len(kept) < newest or any(sizes[name] < _FEWEST_OF_A_FOLDER for name in names):
            kept[message] = names
            sizes.update(names)
    return dict(reversed(kept.items()))


def manual_only(home: Home, account: Account) -> set[str]:
    return {one.name for one in folders.of_account(home.db, account.id).values() if one.mode is Mode.MANUAL}


def _replay_account(home: Home, account: Account, bar: float, last: int | None) -> AccountReplay:
    taught, target = _taught(home, account), automation.get(home.db, account.id).target
    record = tally(_trials(home, account, taught, last), bar, manual_only(home, account))
    if record.overall.filed < ENOUGH_SCORED:
        if sum(map(bool, taught.values())) < ENOUGH_FILED + ENOUGH_SCORED:
            return AccountReplay(account.name, note=too_little_filed(home, account, ENOUGH_FILED + ENOUGH_SCORED))
        step = "Raise --last" if last and last < len(taught) else "The rest counts as your own: check `mailwren me`"
        note = f"{account.name} has too little received and filed mail to go by ({record.overall.filed}). {step}."
        return AccountReplay(account.name, note=note)
    by_folder = [FolderFigures(**vars(_figures(score)), folder=name) for name, score in record.folders.items()]
    automatic = automatic_figures(record, target)
    return AccountReplay(
        account.name, _figures(record.overall), record.never_filed, by_folder, record.confusions, automatic
    )


def automatic_figures(record: Record, target: float) -> Automatic:
    right, wrong = record.automatic_right, record.automatic_wrong
    return Automatic(target, right / record.overall.filed, right + wrong, wrong)


def _history(home: Home, account: Account, taught: Taught) -> Iterator[Past]:
    db, own, done = home.db, addresses.own(home.db), 0
    inboxes = {one.id for one in folders.of_account(db, account.id).values() if one.role is Role.INBOX}
    profiles = profiles_of(home, list(taught))
    for batch in batches(list(taught)):
        headers, located = messages.dates_and_senders(db, batch), locations.of_messages(db, batch)
        for message in batch:
            (time, sender), profile = headers[message], next(profiles)
            was_left = not taught[message] and any(copy.folder in inboxes for copy in located[message])
            delay = home.settings.unfiled_after_days * 86_400 if was_left else 0
            if profile is not None:
                yield Past(profile, time, taught[message], time + delay, scored=sender not in own)
            done += 1
            home.progress(f"Replaying {account.name}", done, len(taught))


def _figures(score: Score) -> Figures:
    def share(count: int) -> float | None:
        return count / score.filed if score.filed else None

    return Figures(
        score.filed,
        share(score.right_first),
        share(score.right_in_three),
        share(score.filed_alone_rightly),
        score.filed_alone_rightly + score.filed_alone_wrongly,
        score.filed_alone_wrongly,
        score.of_those_never_filed,
    )
