"""One round of automatic filing. Only the holder of the watcher's lock runs it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mailwren.assistant.bursts import give_back, refilled
from mailwren.assistant.executor import Outcome, PlannedMove, execute
from mailwren.assistant.file import Stays, origins
from mailwren.assistant.home import Home
from mailwren.assistant.inbox import inbox_folders
from mailwren.assistant.model import is_ready, load_filer, profiles_of
from mailwren.assistant.priority import assessments
from mailwren.assistant.record import Policy, policy_of
from mailwren.assistant.rules import refuse_unsound_rules
from mailwren.assistant.rules_moving import rule_moves
from mailwren.assistant.rules_placing import UNRULED, Ruling, prediction_under, rulings
from mailwren.assistant.snoozing import held
from mailwren.assistant.spam_judging import earned_junk, junk_folder, likely_spam
from mailwren.assistant.sync import sync_account
from mailwren.errors import MailwrenError
from mailwren.mail.flags import Flag
from mailwren.mail.roles import Role
from mailwren.sources.protocol import Source, WritableSource
from mailwren.store import accounts, addresses, automation, folders, locations, messages, predictions
from mailwren.store.accounts import Account
from mailwren.store.folders import Folder
from mailwren.store.placements import Placer
from mailwren.store.predictions import Fate, Predicted

DAY_AFTER_READING = 86_400


@dataclass
class _Waiting:
    row: Predicted
    inbox: Folder | None
    """None while it is flagged or held back."""
    bulk: bool

    def was_read(self, now: int) -> bool:
        return self.row.read_at is not None and now - self.row.read_at >= DAY_AFTER_READING

    def is_due(self, policy: Policy, now: int) -> bool:
        on_arrival = policy.files_on_arrival(self.row.folder, bulk=self.bulk)
        return self.inbox is not None and (on_arrival or self.was_read(now))


def file_automatically(home: Home, account: Account, source: Source, now: int, *, inbox_only: bool = False) -> Outcome:
    """`inbox_only` says that the sync before it read no other folder."""
    account = accounts.get(home.db, account.id)
    try:
        rules = refuse_unsound_rules(home)
    except MailwrenError as mistake:
        return Outcome(
            problems=[f"Automatic filing is paused. {mistake}"] * automation.get(home.db, account.id).enabled
        )
    # Before a sync is complete, the store cannot tell what is already filed.
    if account.synced_at is None or account.syncing or not _admit_new_mail(home, account, now):
        return Outcome()
    waiting = _still_waiting(home, account, now)
    if not waiting:
        return Outcome()
    policy = policy_of(home, account)
    keep = isinstance(source, WritableSource) and source.has_labels and not automation.get(home.db, account.id).archives
    ruled = rulings(home, account, rules, [one.row.message for one in waiting])
    by_rule = _follow_rules(home, account, waiting, ruled, policy, now, keep)
    decided = [one for one in waiting if one.row.message in by_rule]
    waiting = [one for one in waiting if not ruled.get(one.row.message, UNRULED).rule]
    # Each message is ranked when it comes, for the record, and again when it is due.
    junk = inbox_folders(home, account, Role.JUNK)
    ranked = [one for one in waiting if not one.row.folder or one.row.folder in junk or one.is_due(policy, now)]
    _hold_back(home, account, ranked, now)
    plan, wanted = _set_spam_apart(home, account, ranked)
    if wanted and is_ready(home, account):
        plan += _decide(home, account, wanted, ruled, policy, now, keep)
    plan += by_rule.values()
    ranked += decided
    with home.db.writing():
        predictions.put(home.db, account.id, (one.row for one in ranked))
        if not _spend_allowance(home, account, len(plan)):
            return Outcome()
    outcome = _carry_out(home, account, source, plan, inbox_only) if plan else Outcome()
    refused = {move.message for move, _ in outcome.skipped}
    with home.db.writing():
        rows = (one.row._replace(fate=Fate.DOUBTED) for one in ranked if one.row.message in refused)
        predictions.put(home.db, account.id, rows)
    return outcome


def _carry_out(home: Home, account: Account, source: Source, plan: Sequence[PlannedMove], inbox_only: bool) -> Outcome:
    notes = []
    try:
        if inbox_only:
            # A rule on the server may have put a copy there already.
            targets = {move.target.id for move in plan}
            notes = sync_account(home, account, 60, source, inbox_only=True, also=targets).notes
        outcome = execute(home, "auto", plan, source=source)
    except Exception:
        # The next round plans them again, and paying twice would look like a burst.
        give_back(home, account, len(plan) - len(predictions.ever_moved(home.db, (move.message for move in plan))))
        raise
    outcome.note(notes)
    return outcome


def _admit_new_mail(home: Home, account: Account, now: int) -> bool:
    """Returns whether automatic filing is running."""
    db = home.db
    with db.writing():
        state = automation.get(db, account.id)
        if not state.enabled or state.paused:
            return False
        predictions.admit(db, account.id, inbox_folders(home, account), state.cursor)
        cursor = automation.last_message(db, account.id, state.cursor)
        automation.put(db, account.id, refilled(home, account, state, now)._replace(cursor=cursor))
    return True


def _still_waiting(home: Home, account: Account, now: int) -> list[_Waiting]:
    """Note what has been read, and let go of what has been dealt with or has grown old."""
    db = home.db
    rows = predictions.with_fate(db, account.id, Fate.WAITING)
    ids, own = [row.message for row in rows], addresses.own(db)
    found, moved, located = origins(home, account, ids), predictions.ever_moved(db, ids), locations.of_messages(db, ids)
    headers, known = messages.load(db, found, with_text=False), folders.of_account(db, account.id)
    waiting, changed = [], []
    for row in rows:
        origin, message = found.get(row.message), headers.get(row.message)
        if (
            not message
            or not (isinstance(origin, Folder) or origin is Stays.FLAGGED)
            or row.message in moved
            or message.sender.address in own
            or message.date.timestamp() < account.left_before
        ):
            changed.append(row._replace(fate=Fate.PASSED))
            continue
        is_read = any(copy.flags & Flag.SEEN for copy in located[row.message] if copy.folder in known)
        current = row._replace(read_at=(row.read_at or now) if is_read else None)
        changed += [current] * (current != row)
        waiting.append(_Waiting(current, origin if isinstance(origin, Folder) else None, message.bulk))
    with db.writing():
        predictions.put(db, account.id, changed)
    return waiting


def _follow_rules(
    home: Home,
    account: Account,
    waiting: Sequence[_Waiting],
    ruled: Mapping[int, Ruling],
    policy: Policy,
    now: int,
    keep: bool,
) -> dict[int, PlannedMove]:
    """The moves of certain rules. They need no record, and are due on arrival unless their folder is set otherwise."""
    asleep, due = held(home, now) if ruled else {}, {}
    for one in waiting:
        target = ruled.get(one.row.message, UNRULED).target
        is_due = target and (one.was_read(now) or policy.lets_rule_file_on_arrival(target.id))
        if is_due and one.inbox and one.row.message not in asleep:
            due[one.row.message] = one.inbox
    return {move.message: move for move in rule_moves(home, account, ruled, due, keep=keep)}


def _hold_back(home: Home, account: Account, ranked: Sequence[_Waiting], now: int) -> None:
    """What is snoozed or has just come back stays, and so does unread mail that needs an answer."""
    unread = assessments(home, account, [one.row.message for one in ranked if one.inbox and one.row.read_at is None])
    staying = held(home, now).keys() | {number for number, one in unread.items() if one.needs_answer}
    for one in ranked:
        if one.row.message in staying:
            one.inbox = None


def _set_spam_apart(
    home: Home, account: Account, ranked: Sequence[_Waiting]
) -> tuple[list[PlannedMove], list[_Waiting]]:
    """The moves to Junk that are trusted, and the mail that may go to a topic. Other likely spam stays in the inbox."""
    spam = likely_spam(home, account, [one.row.message for one in ranked])
    if not spam:
        return [], list(ranked)
    junk, standing, plan = junk_folder(home, account), earned_junk(home, account), []
    for one in ranked:
        if judged := spam.get(one.row.message):
            # What the owner marked has no probability and is not trusted, since `spam mark` moves nothing.
            one.row = one.row._replace(folder=junk.id if junk else None, probability=judged.probability or 1.0)
            if junk and standing and one.inbox and judged.outcome == "spam" and standing.trusts(judged.probability):
                plan.append(PlannedMove(one.row.message, one.inbox, junk, Placer.MAILWREN, judged.probability))
            else:
                one.row = one.row._replace(fate=Fate.DOUBTED)
    return plan, [one for one in ranked if one.row.message not in spam]


def _decide(
    home: Home,
    account: Account,
    ranked: Sequence[_Waiting],
    ruled: Mapping[int, Ruling],
    policy: Policy,
    now: int,
    keep: bool,
) -> list[PlannedMove]:
    """Write each one's prediction into its row, and return the moves that are due and trusted."""
    by_name = {one.name: one for one in folders.of_account(home.db, account.id).values() if one.is_destination}
    filer, plan = load_filer(home, account), []
    for one, profile in zip(ranked, profiles_of(home, [one.row.message for one in ranked]), strict=True):
        ruling = ruled.get(one.row.message, UNRULED)
        prediction = prediction_under(ruling, filer.suggest(profile, limit=ruling.depth)) if profile else None
        if not prediction or prediction.folder not in by_name:
            continue
        target, (_, probability, continues_thread) = by_name[prediction.folder], prediction
        one.row = one.row._replace(folder=target.id, probability=probability, continues_thread=continues_thread)
        if not one.inbox or not one.is_due(policy, now):
            continue
        if policy.trusts(prediction, target):
            plan.append(PlannedMove(one.row.message, one.inbox, target, Placer.MAILWREN, probability, keep=keep))
        else:
            one.row = one.row._replace(fate=Fate.DOUBTED)
    return plan


def _spend_allowance(home: Home, account: Account, moves: int) -> bool:
    """Within the caller's transaction, so that `auto off` in another process has the last word."""
    state = automation.get(home.db, account.id)
    if state.enabled and moves > state.allowance:
        state = state._replace(paused="far more mail than usual was about to be filed")
    automation.put(home.db, account.id, state._replace(allowance=max(state.allowance - moves, 0)))
    return state.enabled and not state.paused
