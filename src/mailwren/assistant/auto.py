"""Switching automatic filing on and off, and showing what each folder has earned."""

import time
from dataclasses import dataclass

from mailwren.assistant.bursts import daily_allowance
from mailwren.assistant.home import Home
from mailwren.assistant.kinds import is_writable, read_only_error
from mailwren.assistant.lookup import chosen_accounts, folder_family
from mailwren.assistant.record import LESSONS_ON_RECORD, autonomy_of
from mailwren.assistant.replay import ranked_history
from mailwren.assistant.rules import rules_problem
from mailwren.assistant.spam_judging import junk_folder, junk_standing
from mailwren.assistant.spam_model import BEARABLE, has_spam, is_far_behind, load_spam_filter
from mailwren.assistant.sync import sync_account
from mailwren.errors import MailwrenError
from mailwren.filing.autonomy import PROVEN, Standing
from mailwren.store import accounts, automation, digests, folders, messages, predictions, spam
from mailwren.store.accounts import Account
from mailwren.store.automation import Timing
from mailwren.store.folders import Folder, Mode
from mailwren.store.predictions import Fate, Predicted

_MANUAL_ONLY = "your leave: it is manual-only"


@dataclass(frozen=True)
class FolderRecord:
    folder: str
    earned: bool
    right: int
    wrong: int
    timing: str
    lacks: str | None


@dataclass(frozen=True)
class JunkRecord:
    earned: bool
    bar: float
    right: int
    wrong: int
    good: int
    """The good messages on the record, of which `wrong` were taken for spam."""
    lacks: str | None
    learned_good: int
    learned_spam: int


@dataclass(frozen=True)
class AutoStatus:
    account: str
    enabled: bool
    paused: str | None
    watching: bool
    target: float
    bar: float
    recent_right: int
    recent: int
    archives: bool
    daily_digest: bool
    folders: list[FolderRecord]
    junk: JunkRecord
    rules_problem: str | None
    """A mistake in the rule file, which pauses automatic filing until it is mended."""


def writable_accounts(home: Home, account_name: str | None) -> list[Account]:
    named = chosen_accounts(home, account_name)
    if writable := list(filter(is_writable, named)):
        return writable
    raise read_only_error(named[0])


def switch_on(
    home: Home,
    account_name: str | None = None,
    *,
    target: float | None = None,
    archives: bool | None = None,
    daily_digest: bool | None = None,
) -> list[AutoStatus]:
    """What is left as None stays as it was. All mail that is there by now is backlog, unless it was on already."""
    if target is not None:
        _check_target(target)
    db = home.db
    for account in writable_accounts(home, account_name):
        before = automation.get(db, account.id)
        starting = not before.enabled or before.paused
        if starting:
            sync_account(home, account, 60)
        if not before.enabled:
            _put_history_on_record(home, account)
        if has_spam(home, account):
            load_spam_filter(home, account, must_save=True)
        with db.writing(durable=True):
            state, now = automation.get(db, account.id), int(time.time())
            if starting:
                predictions.start_afresh(db, account.id)
                cursor, allowance = messages.last_id(db), daily_allowance(home, accounts.get(db, account.id))
                state = state._replace(enabled=True, paused=None, cursor=cursor, allowance=allowance, allowance_at=now)
            if daily_digest and not state.mails_digest:
                digests.set_mark(db, account.id, "inbox", digests.present_mark(db, account.id, now))
            state = state._replace(
                target=target or state.target,
                archives=state.archives if archives is None else archives,
                mails_digest=state.mails_digest if daily_digest is None else daily_digest,
            )
            automation.put(db, account.id, state)
    return auto_status(home, account_name)


def _check_target(target: float) -> None:
    if not 0.5 <= target < 1:
        raise MailwrenError("The target must be at least 50% and below 100%", "Write it as 0.95 or 95%")


def set_target(home: Home, target: float, account_name: str | None = None) -> None:
    """Automatic filing stays on or off, as it was."""
    _check_target(target)
    with home.db.writing(durable=True):
        for account in writable_accounts(home, account_name):
            automation.put(home.db, account.id, automation.get(home.db, account.id)._replace(target=target))


def _put_history_on_record(home: Home, account: Account) -> None:
    db = home.db
    numbers = {one.name: one.id for one in folders.of_account(db, account.id).values() if one.is_destination}
    rows = [
        Predicted(message, Fate.REPLAYED, numbers.get(trial.prediction.folder), *trial.prediction[1:])
        for trial in ranked_history(home, account, LESSONS_ON_RECORD)
        if trial.prediction and (message := messages.id_of(db, trial.past.message.fingerprint))
    ]
    with db.writing():
        predictions.drop_replayed(db, account.id)
        predictions.put(db, account.id, rows, replace=False)


def switch_off(home: Home, account_name: str | None = None) -> list[AutoStatus]:
    with home.db.writing(durable=True):
        for account in writable_accounts(home, account_name):
            state = automation.get(home.db, account.id)
            automation.put(home.db, account.id, state._replace(enabled=False, paused=None))
    return auto_status(home, account_name)


def set_timing(home: Home, name: str, timing: Timing, account_name: str | None = None) -> list[str]:
    """It holds for the folders that are below it now, too. Returns their names."""
    folder, below = folder_family(home, name, account_name)
    family = [one for one in [folder, *below] if one and one.is_destination]
    if not family:
        raise MailwrenError(f'Nothing is filed into "{name}"', "Name a topic from `mailwren folders`")
    with home.db.writing(durable=True):
        for one in family:
            automation.set_timing(home.db, one.id, timing)
    return [one.name for one in family]


def auto_status(home: Home, account_name: str | None = None) -> list[AutoStatus]:
    db, rows, watching = home.db, [], home.is_watched()
    timings = automation.timings(db)
    for account in writable_accounts(home, account_name):
        state, autonomy = automation.get(db, account.id), autonomy_of(home, account)
        records = [
            _record(folder, autonomy.standings.get(folder.name, Standing()), timings.get(folder.id, Timing.USUAL))
            for folder in folders.of_account(db, account.id).values()
            if folder.is_destination
        ]
        records.sort(key=lambda record: (not record.earned, -record.right))
        about = (state.enabled, state.paused, watching, state.target, autonomy.bar, *autonomy.recent())
        options = state.archives, state.mails_digest
        rows.append(
            AutoStatus(account.name, *about, *options, records, junk_record(home, account), rules_problem(home))
        )
    return rows


def junk_record(home: Home, account: Account) -> JunkRecord:
    """As of the filter's last catching up, which is made now unless it would be a long one."""
    if is_far_behind(home, account, 0) and not is_far_behind(home, account, BEARABLE):
        load_spam_filter(home, account)
    junk, standing = junk_folder(home, account), junk_standing(home, account)
    lacks = "a Junk folder" if not junk else _MANUAL_ONLY if junk.mode is Mode.MANUAL else standing.lacks
    counts = standing.right, standing.wrong, standing.good
    return JunkRecord(not lacks, standing.bar, *counts, lacks, *spam.count_lessons(home.db, account.id))


def _record(folder: Folder, standing: Standing, timing: Timing) -> FolderRecord:
    lacks = None
    if folder.mode is Mode.MANUAL:
        lacks = _MANUAL_ONLY
    elif standing.lacking:
        lacks = f"{standing.lacking} more right in a row"
    elif standing.rival:
        missing = PROVEN - standing.right_since_rival
        lacks = f"{missing} more right for anything but replies: {standing.rival} took mail from its people"
    earned = not standing.lacking and folder.mode is not Mode.MANUAL
    return FolderRecord(folder.name, earned, standing.right, standing.wrong, timing, lacks)
