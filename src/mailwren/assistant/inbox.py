"""The inbox with suggested folders, and the evidence behind them."""

import zlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mailwren.assistant.batches import batches
from mailwren.assistant.home import Home
from mailwren.assistant.lookup import chosen_accounts, holding_accounts, message_by_id
from mailwren.assistant.model import is_ready, load_filer, method_tag, too_little_filed
from mailwren.assistant.queries import Query
from mailwren.assistant.rows import MessageRow, message_rows
from mailwren.assistant.rules import rule_reason, rules_in_force, rules_problem
from mailwren.assistant.rules_applying import decisions
from mailwren.assistant.rules_placing import UNRULED, Ruling, destinations, ruling_of, rulings
from mailwren.mail.message import Message
from mailwren.mail.roles import Role
from mailwren.store import folders, lessons, locations, matching, messages, snapshots, suggestions
from mailwren.store.accounts import Account
from mailwren.store.matching import Filter
from mailwren.store.suggestions import Ranked

if TYPE_CHECKING:
    from mailwren.filing import Explanation, Filer


@dataclass(frozen=True)
class Suggested:
    folder: str
    probability: float | None
    """None while the account has too little filed mail."""
    reasons: list[str]


@dataclass(frozen=True)
class InboxRow(MessageRow):
    account: str
    folder: str
    filed_in: list[str]
    never_filed: bool
    """Whether it was learned as mail that the owner leaves in the inbox, which makes every folder unlikely."""
    suggestions: list[Suggested]
    kept: str | None
    """Why a rule keeps it in the inbox, if one does."""


@dataclass(frozen=True)
class Inbox:
    rows: list[InboxRow]
    total: int
    more: bool
    notes: list[str]


Ranker = Callable[[Home, Account, Sequence[int], bool], dict[int, list[Ranked]]]


def inbox_folders(home: Home, account: Account, role: Role = Role.INBOX) -> list[int]:
    return [one.id for one in folders.of_account(home.db, account.id).values() if one.role is role]


def no_inbox(account: Account) -> str:
    return f"{account.name} has no inbox. To name one, run `mailwren folders set FOLDER --role inbox`."


def filer_for_backlog(home: Home, account: Account) -> "Filer":
    """A filer for this process alone, to which the pile in the inbox is no evidence against its own folders."""
    filer = load_filer(home, account)
    for fingerprint in lessons.unfiled_in(home.db, account.id, inbox_folders(home, account)):
        filer.forget(fingerprint, None)
    return filer


def newest_in(
    home: Home,
    folder_ids: Sequence[int],
    limit: int | None,
    before: int | None = None,
    only: str = "",
    without: Collection[int] = (),
) -> list[int]:
    """`only` is a search that they must match."""
    wanted = Query(home, only).filter() if only else Filter("", matching.Condition())
    lying_there = matching.in_folders(home.db, folder_ids) if limit else matching.all_in_folders(folder_ids)
    conditions = [lying_there, wanted.condition]
    conditions += [matching.negated(matching.one_of(without))] if without else []
    wanted = wanted._replace(condition=matching.joined(conditions))
    listing = matching.by_date if wanted.match else matching.newest
    return listing(home.db, matching.older_than(home.db, wanted, before) if before else wanted, limit)


def inbox(
    home: Home,
    account_name: str | None = None,
    limit: int | None = None,
    *,
    backlog: bool = False,
    before: int | None = None,
    rank: Ranker | None = None,
    role: Role = Role.INBOX,
    only: str = "",
    first: Sequence[tuple[int, int]] = (),
    without: Collection[int] = (),
) -> Inbox:
    """`before` is the id of the last message of the page before. With another `role`, it lists that.

    The pairs of account and message in `first` lead the rest, which goes by date and leaves out `without`.
    """
    named = chosen_accounts(home, account_name)
    inboxes = {account.id: inbox_folders(home, account, role) for account in named}
    listed = [
        (key, one)
        for key, ids in inboxes.items()
        for one in newest_in(home, ids, limit and limit + 1, before, only, without)
    ]
    if len(named) > 1:
        headers = messages.dates_and_senders(home.db, (message for _, message in listed))
        listed.sort(key=lambda pair: (headers[pair[1]][0], pair[1]), reverse=True)
    listed = [*first, *listed]
    listed, more = listed[:limit], bool(limit and len(listed) > limit)
    rows: dict[tuple[int, int], InboxRow] = {}
    notes = []
    for account in named:
        ids = [message for holder, message in listed if holder == account.id]
        known = folders.of_account(home.db, account.id).values()
        topics, listing = (
            {one.name for one in known if one.is_destination},
            {one.name for one in known if one.role is role},
        )
        ready = is_ready(home, account)
        if not inbox_folders(home, account):
            notes.append(no_inbox(account))
        elif not ready:
            notes.append(too_little_filed(home, account))
        ranked = (rank or _rankings)(home, account, ids, backlog) if ids and topics else {}
        taught = lessons.standing(home.db, account.id, ids)
        ruled = rulings(home, account, rules_in_force(home), ids) if role is Role.INBOX else {}
        for number, row in message_rows(home, ids).items():
            ruling = ruled.get(number, UNRULED)
            suggested = suggested_under(ruling, [one for one in ranked.get(number, []) if one.folder in topics], ready)
            holders = [one.folder for one in row.locations if one.account == account.name]
            rows[account.id, number] = InboxRow(
                **vars(row),
                account=account.name,
                folder=next((name for name in holders if name in listing), ""),
                filed_in=[name for name in holders if name in topics],
                never_filed=None in taught[number],
                suggestions=suggested,
                kept=ruling.note,
            )
    total = sum(locations.count_in_few(home.db, ids) for ids in inboxes.values())
    return Inbox([rows[key] for key in listed], total, more, notes)


def suggested_under(ruling: Ruling, learned: Sequence[Ranked], ready: bool) -> list[Suggested]:
    """Until the account is `ready`, only a certain rule gives a probability."""
    return [
        Suggested(folder, probability if ready or ruling.target else None, reasons)
        for folder, probability, reasons in ruling.over(learned)
    ]


def _rankings(home: Home, account: Account, ids: Sequence[int], backlog: bool) -> dict[int, list[Ranked]]:
    """Stored rankings where nothing has been learned since, and new ones for the rest."""
    db = home.db
    topics = {one.name for one in folders.of_account(db, account.id).values() if one.is_destination}
    lesson, names = lessons.latest(db, account.id), zlib.crc32("\n".join(sorted(topics)).encode())

    def basis() -> str:
        snapshot = snapshots.current(db, account.id)
        return f"{lesson} {names} {backlog} {method_tag(home)} {snapshot.directory if snapshot else ''}"

    ranked = suggestions.recall(db, account.id, basis(), ids)
    if stale := [number for number in ids if number not in ranked]:
        filer = filer_for_backlog(home, account) if backlog else load_filer(home, account)
        for batch in batches(stale):
            fresh = {
                number: [
                    Ranked(one.folder, one.probability, one.reasons) for one in filer.suggest(message, backlog=backlog)
                ]
                for number, message in messages.load(db, batch).items()
            }
            suggestions.remember(db, account.id, basis(), fresh)
            ranked |= fresh
            home.progress(f"Ranking {account.name}", len(ranked), len(ids))
    return ranked


@dataclass(frozen=True)
class Case:
    """What speaks for and against one folder, the strongest first."""

    folder: str
    probability: float | None
    evidence_for: list[str]
    evidence_against: list[str]


@dataclass(frozen=True)
class Why(MessageRow):
    account: str
    folders: list[Case]
    no_folder: float | None
    rules: list[str]
    """Those of the owner's rules that apply to it."""
    notes: list[str]


def _explain(home: Home, account: Account, message: Message) -> "Explanation | None":
    return load_filer(home, account).explain(message)


def why(
    home: Home,
    short_id: str,
    account_name: str | None = None,
    explain: "Callable[[Home, Account, Message], Explanation | None]" = _explain,
) -> Why:
    number, message = message_by_id(home, short_id)
    row = message_rows(home, [number])[number]
    account = holding_accounts(home, number, account_name)[0]
    ready, explanation = is_ready(home, account), explain(home, account, message)
    decision = decisions(home, rules_in_force(home), [number]).get(number)
    ruling = ruling_of(decision, destinations(home, account)) if decision else UNRULED
    explained = explanation.folders if explanation else []
    learned = [Ranked(one.folder, one.probability, [fact.text for fact in one.evidence_for]) for one in explained]
    against = {one.folder: [fact.text for fact in one.evidence_against] for one in explained}
    cases = [
        Case(one.folder, one.probability, one.reasons, against.get(one.folder, []))
        for one in suggested_under(ruling, learned, ready)
    ]
    notes = [] if ready else [too_little_filed(home, account)]
    inboxes, copies = inbox_folders(home, account), locations.of_messages(home.db, [number])[number]
    notes += filter(None, [ruling.note if any(one.folder in inboxes for one in copies) else None, rules_problem(home)])
    if taught := lessons.standing(home.db, account.id, [number])[number]:
        where = "unfiled" if None in taught else "where you filed it"
        notes.append(f"mailwren has already learned from this message, as mail that belongs {where}.")
    no_folder = explanation.no_folder * ruling.left_to_learning if ready and explanation else None
    rules = list(map(rule_reason, decision.rules)) if decision else []
    return Why(**vars(row), account=account.name, folders=cases, no_folder=no_folder, rules=rules, notes=notes)
