"""Planning which mail of the inbox, or of Sent, to file."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from mailwren.assistant.batches import batches
from mailwren.assistant.executor import PlannedMove
from mailwren.assistant.home import Home
from mailwren.assistant.inbox import filer_for_backlog, inbox_folders, newest_in, no_inbox
from mailwren.assistant.kinds import is_writable, read_only_error
from mailwren.assistant.lookup import chosen_accounts
from mailwren.assistant.model import is_ready, load_filer, profiles_of, too_little_filed
from mailwren.assistant.rules import refuse_unsound_rules, rules_for_sent_mail, rules_in_force, rules_problem
from mailwren.assistant.rules_moving import rule_moves
from mailwren.assistant.rules_placing import UNRULED, Ruling, prediction_under, rulings
from mailwren.assistant.snoozing import snoozed
from mailwren.assistant.spam_judging import likely_spam
from mailwren.assistant.sync import refresh
from mailwren.assistant.teaching import DIGEST_SENDER, is_put_back
from mailwren.assistant.vetoes import against_the_owner
from mailwren.mail.flags import Flag
from mailwren.mail.roles import Role
from mailwren.sources.protocol import SourceUnavailableError
from mailwren.store import accounts, folders, lessons, locations, messages, placements
from mailwren.store.accounts import Account
from mailwren.store.folders import Folder, Mode
from mailwren.store.placements import Placer


class Stays(StrEnum):
    """Why a message stays where it is."""

    UNSURE = "unsure"
    FLAGGED = "flagged"
    ALREADY_FILED = "already_filed"
    PUT_BACK = "put_back"
    LEFT = "left"
    SPAM = "spam"
    SNOOZED = "snoozed"
    MANUAL_ONLY = "manual_only"
    RULE = "rule"


@dataclass
class Plan:
    min_probability: float
    can_apply: bool
    moves: list[PlannedMove] = field(default_factory=list)
    staying: Counter[Stays] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def plan_filing(
    home: Home,
    account_name: str | None = None,
    min_probability: float | None = None,
    *,
    backlog: bool = False,
    to_apply: bool = False,
    sent: bool = False,
    move_sent: bool = False,
) -> Plan:
    """Read-only accounts are planned for too, as advice, unless the plan is to be applied.

    With `sent` it plans for the mail in Sent instead of the inbox's: copies, or with `move_sent` moves.
    """
    named = chosen_accounts(home, account_name)
    can_apply = any(map(is_writable, named))
    if to_apply and not can_apply:
        raise read_only_error(named[0])
    plan = Plan(home.settings.min_probability if min_probability is None else min_probability, can_apply)
    rules = refuse_unsound_rules(home) if to_apply else rules_in_force(home)
    rules, keep = rules_for_sent_mail(rules) if sent else rules, sent and not move_sent
    plan.notes += filter(None, [rules_problem(home)])
    for account in named:
        if not is_writable(account):
            plan.notes.append(str(read_only_error(account)))
            if can_apply:
                continue
        try:
            plan.notes += refresh(home, account)
        except SourceUnavailableError as error:
            plan.problems.append(str(error))
            continue
        sources = inbox_folders(home, account, Role.SENT if sent else Role.INBOX)
        if not sources:
            plan.notes.append(no_sent_folder(account) if sent else no_inbox(account))
            continue
        ready = is_ready(home, account)
        if not ready:
            plan.notes.append(too_little_filed(home, accounts.get(home.db, account.id)))
        if ready or rules:
            ids = newest_in(home, sources, None)
            candidates = _candidates(home, plan, origins(home, account, ids, backlog=backlog, sent=sent))
            ruled = rulings(home, account, rules, list(candidates))
            if sent:
                ruled = {message: _only_to_topics(ruling) for message, ruling in ruled.items()}
            undecided = _plan_by_rules(home, account, plan, candidates, ruled, keep=keep)
            if ready and undecided:
                _plan_by_ranking(home, account, plan, undecided, ruled, backlog, keep=keep)
    return plan


def no_sent_folder(account: Account) -> str:
    return f"{account.name} has no folder for sent mail. To name one, run `mailwren folders set FOLDER --role sent`."


def _candidates(home: Home, plan: Plan, found: Mapping[int, Folder | Stays]) -> dict[int, Folder]:
    found = {**found, **dict.fromkeys(snoozed(home, found, int(time.time())), Stays.SNOOZED)}
    plan.staying.update(origin for origin in found.values() if isinstance(origin, Stays))
    return {message: origin for message, origin in found.items() if isinstance(origin, Folder)}


def _only_to_topics(ruling: Ruling) -> Ruling:
    """Sent mail stays where a rule names Junk or the archive."""
    return Ruling(ruling.rule) if ruling.target and not ruling.target.is_destination else ruling


def _plan_by_rules(
    home: Home,
    account: Account,
    plan: Plan,
    candidates: Mapping[int, Folder],
    ruled: Mapping[int, Ruling],
    *,
    keep: bool,
) -> dict[int, Folder]:
    """Returns the candidates that no certain rule decides."""
    moves = {move.message: move for move in rule_moves(home, account, ruled, candidates, keep=keep)}
    plan.moves += moves.values()
    for message, ruling in ruled.items():
        if ruling.rule and message not in moves:
            plan.staying[Stays.RULE if ruling.keeps else Stays.PUT_BACK if ruling.files else Stays.MANUAL_ONLY] += 1
    plan.notes += dict.fromkeys(one.note for one in ruled.values() if one.problem and one.note)
    return {message: origin for message, origin in candidates.items() if not ruled.get(message, UNRULED).rule}


def _plan_by_ranking(
    home: Home,
    account: Account,
    plan: Plan,
    candidates: Mapping[int, Folder],
    ruled: Mapping[int, Ruling],
    backlog: bool,
    *,
    keep: bool,
) -> None:
    known = folders.of_account(home.db, account.id)
    filer = filer_for_backlog(home, account) if backlog else load_filer(home, account)
    by_name = {folder.name: folder for folder in known.values() if folder.is_destination}
    profiles, moves = profiles_of(home, list(candidates)), []
    for done, ((message, origin), profile) in enumerate(zip(candidates.items(), profiles, strict=True), 1):
        ruling = ruled.get(message, UNRULED)
        suggested = filer.suggest(profile, limit=ruling.depth, backlog=backlog) if profile is not None else []
        best = prediction_under(ruling, suggested)
        if not best or best.probability < plan.min_probability or best.folder not in by_name:
            plan.staying[Stays.UNSURE] += 1
        elif by_name[best.folder].mode is Mode.MANUAL:
            plan.staying[Stays.MANUAL_ONLY] += 1
        else:
            target = by_name[best.folder]
            moves.append(PlannedMove(message, origin, target, Placer.MAILWREN, best.probability, keep=keep))
        home.progress(f"Ranking {account.name}", done, len(candidates))
    spam = likely_spam(home, account, [move.message for move in moves if move.origin.role is Role.INBOX])
    plan.staying.update(Stays.SPAM for _ in spam)
    moves = [move for move in moves if move.message not in spam]
    told = against_the_owner(home, account, {move.message: move.target for move in moves})
    plan.staying.update(Stays.UNSURE for _ in told)
    plan.moves += [move for move in moves if move.message not in told]


def origins(
    home: Home, account: Account, ids: Sequence[int], *, backlog: bool = False, sent: bool = False
) -> dict[int, Folder | Stays]:
    """For each of the messages that is in an inbox, or with `sent` in Sent and in no inbox: that folder, or why not."""
    db, known, role = home.db, folders.of_account(home.db, account.id), Role.SENT if sent else Role.INBOX
    found: dict[int, Folder | Stays] = {}
    for batch in batches(ids):
        located, placed = locations.of_messages(db, batch), placements.of_messages(db, batch)
        taught, headers = lessons.standing(db, account.id, batch), messages.dates_and_senders(db, batch)
        for message in batch:
            copies = [copy for copy in located[message] if copy.folder in known]
            holders = {known[copy.folder].role: known[copy.folder] for copy in copies}
            if role not in holders or (sent and Role.INBOX in holders) or headers[message][1] == DIGEST_SENDER:
                continue
            # Sent mail with any past was in a folder once, and the owner took it out.
            placers = {placement.placer for folder, placement in placed[message].items() if folder in known}
            if Role.TOPIC in holders:
                found[message] = Stays.ALREADY_FILED
            elif (placers - {Placer.UNDO} or taught[message]) if sent else is_put_back(placed[message], known):
                found[message] = Stays.PUT_BACK
            elif any(copy.flags & Flag.FLAGGED for copy in copies):
                found[message] = Stays.FLAGGED
            elif None in taught[message] and not backlog:
                found[message] = Stays.LEFT
            else:
                found[message] = holders[role]
    return found
