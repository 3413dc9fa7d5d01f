"""A replay of the newest mail, kept so that it can be looked at without waiting."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from mailwren.assistant.home import Home
from mailwren.assistant.lookup import chosen_accounts
from mailwren.assistant.own_files import replace_file
from mailwren.assistant.replay import ENOUGH_SCORED, Automatic, automatic_figures, manual_only, newest_history
from mailwren.filing.replay import Trial, at_target, tally
from mailwren.store import accounts, automation
from mailwren.store.accounts import Account

REPLAYED = 3000
_TARGETS = frozenset(percent / 100 for percent in range(80, 100))
_MOST_PERIODS = 12
_MOST_CONFUSIONS = 10


@dataclass(frozen=True)
class Period:
    """A stretch of filed mail. The shares are of its `filed` messages."""

    start: int
    end: int
    filed: int
    right_first: float
    right_in_three: float


@dataclass(frozen=True)
class Confused:
    folder: str
    mistaken_for: str
    messages: int
    of: int
    """How many messages belonged in `folder`."""


@dataclass(frozen=True)
class Insights:
    made_at: int
    overall: Period | None = None
    """None where there is too little filed mail to go by."""
    never_filed: int = 0
    periods: list[Period] = field(default_factory=list)
    targets: list[Automatic] = field(default_factory=list)
    confusions: list[Confused] = field(default_factory=list)


@dataclass(frozen=True)
class AccountInsights:
    account: str
    target: float
    insights: Insights | None


_FORMAT = TypeAdapter(Insights)


def make_insights(home: Home, account_name: str | None = None) -> None:
    for account in chosen_accounts(home, account_name):
        keep_report(home, account, home.insights_path(account), _FORMAT.dump_json(_replayed(home, account)))


def keep_report(home: Home, account: Account, path: Path, text: bytes) -> None:
    """Unless the account was removed while the report was being made."""
    with home.account_lock(account):
        if (account.id, account.name) in {(one.id, one.name) for one in accounts.every(home.db)}:
            replace_file(path, text)


def kept_insights(home: Home, account: Account) -> AccountInsights:
    kept = None
    with suppress(FileNotFoundError, ValidationError):  # it is a cache
        kept = _FORMAT.validate_json(home.insights_path(account).read_bytes())
    return AccountInsights(account.name, automation.get(home.db, account.id).target, kept)


def _replayed(home: Home, account: Account) -> Insights:
    history, results = newest_history(home, account, REPLAYED)
    filed = [trial for trial in results if trial.past.folders]
    if len(filed) < ENOUGH_SCORED:
        return Insights(int(time.time()))
    record, manual = tally(results, 1), manual_only(home, account)
    count = min(len(filed) // ENOUGH_SCORED, _MOST_PERIODS)
    edges = [len(filed) * number // count for number in range(count + 1)]
    targets = [
        automatic_figures(tally(at_target(history, results, target, manual), 1), target)
        for target in sorted(_TARGETS | {automation.get(home.db, account.id).target})
    ]
    confusions = [Confused(*one, record.folders[one.folder].filed) for one in record.confusions[:_MOST_CONFUSIONS]]
    periods = [_period(filed[start:end]) for start, end in pairwise(edges)]
    return Insights(int(time.time()), _period(filed), record.never_filed, periods, targets, confusions)


def _period(filed: Sequence[Trial]) -> Period:
    score = tally(filed, 1).overall
    shares = score.right_first / score.filed, score.right_in_three / score.filed
    return Period(filed[0].past.time, filed[-1].past.time, score.filed, *shares)
