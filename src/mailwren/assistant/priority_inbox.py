"""The inbox with what needs the owner first, and without what they snoozed."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from heapq import nlargest

from mailwren.assistant.home import Home
from mailwren.assistant.inbox import InboxRow, Ranker, inbox, inbox_folders, newest_in
from mailwren.assistant.lookup import chosen_accounts
from mailwren.assistant.priority import assessments, drop_outdated_guesses
from mailwren.assistant.priority_model import RESPONDED, flags_of, keep_prioritizer_current
from mailwren.assistant.snoozing import held, in_an_inbox, woke
from mailwren.attention import LEVELS, Assessment
from mailwren.mail.roles import Role
from mailwren.mail.tokens import bare_subject
from mailwren.store import addresses, locations, matching, messages, priority
from mailwren.store.accounts import Account
from mailwren.store.matching import Filter

MOST_NEEDING = 10
RECENT_SECONDS = 14 * 86_400
_MOST_RECENT = 300
_AHEAD_BY_DATE = 200
_MOST_CORRECTED = 200


@dataclass(frozen=True)
class RankedRow(InboxRow):
    priority: str | None = None
    """How soon: high, normal or low. None while the account's habits are being learned."""
    importance: str | None = None
    reason: str = ""
    needs_answer: bool = False
    needs_you: bool = False
    """Whether it was put ahead of the order by date."""
    back_from_snooze: bool = False


@dataclass(frozen=True)
class RankedInbox:
    rows: list[RankedRow]
    total: int
    more: bool
    notes: list[str]
    led: list[int]
    """The messages that the first page put ahead. Later pages leave them out."""
    snoozed: int
    general: list[str]
    """The accounts without sent mail, for which the general model is in use."""


def general_model_note(account_name: str) -> str:
    return f"{account_name} has no sent mail to learn your priorities from, so the general model is in use."


def has_sent_mail(home: Home, account: Account) -> bool:
    return bool(locations.count_copies(home.db, inbox_folders(home, account, Role.SENT), 1))


def ranked_inbox(
    home: Home,
    account_name: str | None,
    limit: int | None,
    now: int,
    *,
    by_date: bool = False,
    led: Collection[int] | None = None,
    backlog: bool = False,
    before: int | None = None,
    rank: Ranker | None = None,
    role: Role = Role.INBOX,
    only: str = "",
) -> RankedInbox:
    """With `led` from the first page, later pages skip and repeat nothing, whatever was learned in between."""
    named, is_inbox = chosen_accounts(home, account_name), role is Role.INBOX
    ends = held(home, now) if is_inbox else {}
    asleep = {one for account in named for one in in_an_inbox(home, ends, account.id) if ends[one] > now}
    first = []
    if is_inbox and not by_date and not only and (led is None or not before):
        # A page ends on a row that goes by date, where the next can take up.
        first = _needing(home, named, ends, now)[: limit and limit - 1]
        led = list(dict.fromkeys(number for _, number in first))
    first = [] if before else first
    listing = inbox(
        home,
        account_name,
        limit,
        backlog=backlog,
        before=before,
        rank=rank,
        role=role,
        only=only,
        first=first,
        without=asleep.union(led or ()),
    )
    assessed = {
        one.name: assessments(home, one, [int(row.id) for row in listing.rows if is_inbox and row.account == one.name])
        for one in named
    }
    rows = [
        _ranked(row, assessed[row.account].get(int(row.id)), place < len(first), ends.get(int(row.id)))
        for place, row in enumerate(listing.rows)
    ]
    general = [one.name for one in named if assessed[one.name] and not has_sent_mail(home, one)]
    return RankedInbox(rows, listing.total, listing.more, listing.notes, list(led or ()), len(asleep), general)


def _recent(home: Home, account: Account, now: int) -> list[int]:
    """The inbox's recent mail, and older mail in it that the owner corrected."""
    db = home.db
    newest = messages.dates_and_senders(db, newest_in(home, inbox_folders(home, account), _MOST_RECENT))
    end = min(max((date for date, _ in newest.values()), default=now), now)
    ids = [number for number, (date, _) in newest.items() if date >= end - RECENT_SECONDS]
    ids += in_an_inbox(home, priority.latest_corrections(db, _MOST_CORRECTED), account.id)
    return list(dict.fromkeys(ids))


def recent_assessments(home: Home, account: Account, now: int) -> dict[int, Assessment]:
    return assessments(home, account, _recent(home, account, now))


def at_level(home: Home, field: str, level: str, now: int) -> list[int]:
    """The recent inbox mail whose priority or importance is at this level."""
    assessed = (recent_assessments(home, account, now) for account in chosen_accounts(home))
    return [number for found in assessed for number, one in found.items() if getattr(one, field) == level]


def at_level_caveat(home: Home, field: str, now: int) -> str | None:
    for account in chosen_accounts(home):
        if len(_recent(home, account, now)) < locations.count_in_few(home.db, inbox_folders(home, account)):
            days = RECENT_SECONDS // 86_400
            return f"{field}: looks only at each inbox's last {days} days, and at no more than {_MOST_RECENT} messages."
    return None


def assess_ahead(home: Home, account: Account, now: int) -> None:
    """So that a page finds its levels stored."""
    keep_prioritizer_current(home, account)
    recent_assessments(home, account, now)
    assessments(home, account, newest_in(home, inbox_folders(home, account), _AHEAD_BY_DATE))
    drop_outdated_guesses(home, account)


def _ranked(row: InboxRow, assessment: Assessment | None, needs_you: bool, snooze_end: int | None) -> RankedRow:
    return RankedRow(
        **vars(row),
        priority=assessment.priority if assessment else None,
        importance=assessment.importance if assessment else None,
        reason=woke(snooze_end) if snooze_end else assessment.reason if assessment else "",
        needs_answer=bool(assessment and assessment.needs_answer),
        needs_you=needs_you,
        back_from_snooze=bool(snooze_end),
    )


def _needing(home: Home, named: Sequence[Account], ends: dict[int, int], now: int) -> list[tuple[int, int]]:
    """Pairs of account and message: what has come back from a snooze, and then the most pressing."""
    back, pressing = [], []
    for account in named:
        woken = [one for one in in_an_inbox(home, ends, account.id) if ends[one] <= now]
        back += [(ends[one], account.id, one) for one in woken]
        wanting = {
            number: one
            for number, one in recent_assessments(home, account, now).items()
            if number not in ends and (one.priority == "high" or (one.needs_answer and one.priority != "low"))
        }
        for number in _unanswered(home, account, wanting):
            one = wanting[number]
            pressing.append((LEVELS.index(one.priority), LEVELS.index(one.importance), one.chance, account.id, number))
    return [row[-2:] for row in sorted(back, reverse=True)] + [row[-2:] for row in nlargest(MOST_NEEDING, pressing)]


def _unanswered(home: Home, account: Account, ids: Collection[int]) -> list[int]:
    """Many mail programs set no flag, so the sent mail is asked too."""
    db, own, flags = home.db, addresses.own(home.db), flags_of(home, ids)
    mail = messages.load(db, [one for one in ids if not flags[one] & RESPONDED], with_text=False)
    if not mail:
        return []
    period = int(min(one.date for one in mail.values()).timestamp()), matching.ALL_TIME[1]
    in_sent = matching.in_folders(db, inbox_folders(home, account, Role.SENT))
    sent = messages.load(db, matching.newest(db, Filter("", in_sent, period), _MOST_RECENT), with_text=False).values()
    parents = {one.references[-1] for one in sent if one.references}
    written = defaultdict(list)
    for reply in sent:
        for person in reply.to + reply.cc:
            written[person.address].append(reply)
    return [
        number
        for number, one in mail.items()
        if one.sender.address not in own
        and one.message_id not in parents
        and not any(
            reply.date > one.date and bare_subject(reply.subject) == bare_subject(one.subject)
            for reply in written[one.sender.address]
        )
    ]
