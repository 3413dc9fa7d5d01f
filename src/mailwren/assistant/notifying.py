"""Deciding on new mail, and announcing what is worth it. Only the holder of the watcher's lock runs a round."""

import hashlib
from collections.abc import Mapping, Sequence
from datetime import datetime
from operator import attrgetter

from mailwren.assistant.batches import batches
from mailwren.assistant.home import Home
from mailwren.assistant.notification_delivery import Announced, deliver
from mailwren.assistant.quiet_hours import QuietHours
from mailwren.assistant.rules_applying import decisions, rule_for, rules_that
from mailwren.assistant.snoozing import snoozed
from mailwren.assistant.spam_judging import likely_spam
from mailwren.assistant.teaching import DIGEST_SENDER
from mailwren.errors import MailwrenError
from mailwren.mail.flags import Flag
from mailwren.mail.message import Message
from mailwren.mail.roles import Role
from mailwren.store import accounts, addresses, alerts, folders, locations, messages
from mailwren.store.accounts import Account
from mailwren.store.alerts import Alerting, Decided, Outcome

_FRESH_SECONDS = 6 * 3600
_DIGESTED_SECONDS = 7 * 86_400
_TRANSIT_SECONDS = 15 * 60
_READING_SECONDS = 86_400
_DEALT_WITH = Flag.SEEN | Flag.ANSWERED | Flag.FORWARDED | Flag.DRAFT
_UNWANTED = (Role.JUNK, Role.TRASH, Role.SENT, Role.DRAFTS)
_OPEN_TO_RULES = (Outcome.MINOR, Outcome.BUSY, Outcome.BUDGET, Outcome.PASSED)
_NOTIFY = attrgetter("notify")
_OUTCOMES = {"alert": Outcome.UNCONFIRMED, "budget": Outcome.BUDGET, "busy": Outcome.BUSY, "minor": Outcome.MINOR}


def ask_for_notification(home: Home, account: Account, reasons: Mapping[int, str]) -> None:
    """For a rule of the owner's, from any process: have the watcher announce these messages, each with its reason.

    They skip the weighing and may have been filed. The budget, the quiet hours and all other limits hold.
    """
    if alerts.choices(home.db).enabled:
        with home.db.writing():
            alerts.request(home.db, account.id, reasons)


def start_from_here(home: Home, account: Account, now: int) -> None:
    """All that the account holds is old from now on. Before its first sync has ended, that cannot be told."""
    if account.synced_at is not None:
        with home.db.writing():
            known = alerts.undecided(home.db, account.id, now - _TRANSIT_SECONDS)
            alerts.put(home.db, account.id, (Decided(number, Outcome.OLD, now) for number in known))
            alerts.start(home.db, account.id, now)


def used_today(home: Home, now: int) -> int:
    midnight = datetime.fromtimestamp(now).replace(hour=0, minute=0, second=0, fold=0)
    return alerts.spent(home.db, int(midnight.timestamp()))


def is_quiet(choices: Alerting, now: int) -> bool:
    return QuietHours(choices.quiet_from, choices.quiet_until).cover(datetime.fromtimestamp(now))


def owner_state(home: Home, now: int) -> dict[str, float]:
    from mailwren.attention import busy

    return busy.owner_state(alerts.activity(home.db, addresses.own(home.db), now - busy.MEMORY_SECONDS), now)


def notify_of_new_mail(home: Home, account: Account, now: int) -> int:
    """One round, after a sync. Returns how many messages it announced."""
    db, account = home.db, accounts.get(home.db, account.id)
    if not alerts.choices(db).enabled or account.syncing:
        return 0
    since = alerts.started_at(db, account.id)
    if since is None:
        start_from_here(home, account, now)
        return 0
    alerts.note_reading(db, now - _READING_SECONDS, now)
    new = alerts.undecided(db, account.id, max(since - _TRANSIT_SECONDS, now - _DIGESTED_SECONDS))
    decided = decisions(home, rules_that(home, _NOTIFY), new) if new else {}
    if reasons := {number: f"Asked for by {rule_for(one, _NOTIFY)}" for number, one in decided.items() if one.notify}:
        ask_for_notification(home, account, reasons)
    asked = alerts.requests(db, account.id)
    if not new and not asked:
        return 0
    again = [number for number, outcome in alerts.outcomes(db, asked).items() if _is_open(outcome, True)]
    mail = _unattended(home, account, new + again, asked, now)
    chosen = _decide(home, account, mail, asked, now) if mail else []
    with db.writing():
        undecided = set(new) - alerts.outcomes(db, new).keys()
        alerts.put(db, account.id, (Decided(number, Outcome.PASSED, now) for number in undecided))
        alerts.drop_requests(db, account.id, asked)
    if chosen:
        _announce(home, chosen)
    return len(chosen)


def _unattended(
    home: Home, account: Account, ids: Sequence[int], asked: Mapping[int, str], now: int
) -> dict[int, Message]:
    """Those that the owner has not dealt with and that are good mail from others."""
    db = home.db
    known, own = folders.every(db), addresses.own(db) | {DIGEST_SENDER}
    located, asleep = locations.of_messages(db, ids), snoozed(home, ids, now)

    def awaits_owner(number: int) -> bool:
        copies = located[number]
        roles = {known[copy.folder].role for copy in copies if known[copy.folder].account == account.id}
        dealt_with = any(copy.flags & _DEALT_WITH for copy in copies) or not roles.isdisjoint(_UNWANTED)
        return not dealt_with and number not in asleep and (Role.INBOX in roles or number in asked)

    loaded = messages.load(db, filter(awaits_owner, ids), with_text=False)
    received = {number: message for number, message in loaded.items() if message.sender.address not in own}
    spam = likely_spam(home, account, list(received))
    return {number: message for number, message in received.items() if number not in spam}


def _decide(
    home: Home, account: Account, mail: Mapping[int, Message], asked: Mapping[int, str], now: int
) -> list[Announced]:
    """Record a decision for each, the most pressing first, and return those to announce."""
    from mailwren.assistant.priority import assessments
    from mailwren.assistant.priority_model import load_prioritizer
    from mailwren.attention.alerts import cost_of_delay, weigh

    db, chosen = home.db, []
    assessed = assessments(home, account, list(mail))
    base_rate, owner = load_prioritizer(home, account).base_rate, owner_state(home, now)
    worth = {number: cost_of_delay(one, base_rate) for number, one in assessed.items()}

    def outcome_of(number: int, choices: Alerting) -> Outcome:
        if alerts.was_announced(db, _likeness(mail[number])):
            return Outcome.PASSED
        if mail[number].date.timestamp() < now - _FRESH_SECONDS:
            return Outcome.LATE
        verdict = weigh(
            assessed[number], base_rate, owner, used_today(home, now), choices.budget, asked=number in asked
        )
        return Outcome.QUIET if verdict != "minor" and is_quiet(choices, now) else _OUTCOMES[verdict]

    for batch in batches(sorted(worth, key=lambda number: (number not in asked, -worth[number])), 100):
        # Within a transaction, the accounts' followers share one budget and `notify off` has the last word.
        with db.writing(durable=True):
            choices, earlier = alerts.choices(db), alerts.outcomes(db, batch)
            for number in batch:
                if choices.enabled and _is_open(earlier.get(number), number in asked):
                    message, outcome = mail[number], outcome_of(number, choices)
                    alerts.put(db, account.id, [Decided(number, outcome, now, worth[number], _likeness(message))])
                    if outcome is Outcome.UNCONFIRMED:
                        name, reason = message.sender.name, asked.get(number) or assessed[number].reason
                        chosen.append(
                            Announced(str(number), account.name, message.sender.address, name, message.subject, reason)
                        )
    return chosen


def _is_open(earlier: str | None, asked: bool) -> bool:
    return earlier is None or (asked and earlier in _OPEN_TO_RULES)


def _likeness(message: Message) -> bytes | None:
    named = f"{message.message_id} {message.date.timestamp()}".encode(errors="replace")
    return hashlib.sha256(named).digest()[:16] if message.message_id else None


def _announce(home: Home, chosen: Sequence[Announced]) -> None:
    try:
        deliver(alerts.choices(home.db), chosen)
    except MailwrenError as error:
        alerts.set_problem(home.db, str(error))
        raise
    with home.db.writing():
        alerts.mark_sent(home.db, (int(one.id) for one in chosen))
        alerts.set_problem(home.db, None)
