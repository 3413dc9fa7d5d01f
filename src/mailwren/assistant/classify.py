"""Naming the folder for one message that is handed in from outside, as by a delivery agent."""

from dataclasses import dataclass, replace
from pathlib import Path

from mailwren.assistant.executor import PlannedMove, execute
from mailwren.assistant.file import origins
from mailwren.assistant.home import Home
from mailwren.assistant.inbox import Suggested, suggested_under
from mailwren.assistant.kinds import is_writable
from mailwren.assistant.lookup import chosen_accounts
from mailwren.assistant.model import is_ready, load_filer, pending_lessons, too_little_filed
from mailwren.assistant.record import policy_of
from mailwren.assistant.rules import refuse_unsound_rules, rules_in_force, rules_problem
from mailwren.assistant.rules_applying import decision_on_arrival
from mailwren.assistant.rules_placing import UNRULED, Ruling, destinations, prediction_under, ruling_of
from mailwren.assistant.spam_judging import LIKELY, Judged, earned_junk, junk_folder, likely_spam
from mailwren.assistant.spam_model import BEARABLE, has_spam, is_far_behind, load_spam_filter
from mailwren.assistant.sync import refresh
from mailwren.errors import MailwrenError
from mailwren.filing.autonomy import Prediction
from mailwren.mail.message import Message
from mailwren.mail.parsing import parse
from mailwren.sources.files import from_key
from mailwren.store import automation, folders, locations, messages, placements, predictions
from mailwren.store.accounts import Account
from mailwren.store.folders import Folder, Mode
from mailwren.store.placements import Placement, Placer
from mailwren.store.predictions import Fate, Predicted
from mailwren.store.suggestions import Ranked

# A delivery agent is waiting, so it cannot be made to sit through a first learning.
_MOST_PENDING = 3000


@dataclass(frozen=True)
class Classified:
    account: str
    folder: str | None
    """None: it stays in the inbox."""
    path: str | None
    """The folder's directory, in a Maildir."""
    suggestions: list[Suggested]
    run: int | None = None
    spam: Judged | None = None
    """The spam filter's verdict, if the message is likely spam."""
    rule: str | None = None
    """The owner's certain rule that decided."""
    note: str | None = None
    """Why the rules keep it in the inbox."""


def classify(
    home: Home,
    raw: bytes,
    account_name: str | None = None,
    min_probability: float | None = None,
    *,
    earned: bool = False,
    record: bool = True,
    apply: bool = False,
) -> Classified:
    """With `record`, a message that is not stored yet is taken to be on its way to the folder, as mailwren's guess."""
    message, account = parse(raw), _only_account(home, account_name)
    rules, mistake = refuse_unsound_rules(home) if apply else rules_in_force(home), rules_problem(home)
    if apply:
        refresh(home, account)
    ruling = UNRULED
    if rules:
        ruling = ruling_of(decision_on_arrival(home, rules, account, message), destinations(home, account))
    if ruling.rule:
        return _by_rule(home, account, message, ruling, earned, record, apply)
    if judged := _as_spam(home, account, message):
        junk = _junk_if_earned(home, account, message, judged) if earned and not mistake else None
        if not junk or judged.probability is None:
            return Classified(account.name, None, None, [], spam=judged)
        result = Classified(account.name, junk.name, _path(account, junk), [], spam=judged)
        return _act(home, account, message, Prediction(junk.name, judged.probability), junk, result, record, apply)
    if not is_ready(home, account):
        raise MailwrenError(too_little_filed(home, account).removesuffix("."))
    if len(pending_lessons(home, account)) > _MOST_PENDING:
        raise MailwrenError(f"{account.name} has not been learned yet", "Run `mailwren sync`")
    suggestions = load_filer(home, account).suggest(message)
    listed = suggested_under(ruling, [Ranked(one.folder, one.probability, one.reasons) for one in suggestions], True)
    if mistake:
        return Classified(account.name, None, None, listed, note=mistake)
    prediction, known = prediction_under(ruling, suggestions), folders.of_account(home.db, account.id).values()
    target = next((one for one in known if prediction and one.is_destination and one.name == prediction.folder), None)
    bar = min_probability if min_probability is not None else 0 if earned else home.settings.min_probability
    if not (prediction and target and target.mode is Mode.NORMAL and prediction.probability >= bar) or (
        earned and not _is_earned(home, account, message, prediction, target)
    ):
        if prediction and target and record and not apply:
            _record(home, account, message, prediction, target, Fate.ANNOUNCED)
        return Classified(account.name, None, None, listed)
    result = Classified(account.name, target.name, _path(account, target), listed)
    return _act(home, account, message, prediction, target, result, record, apply)


def _by_rule(
    home: Home, account: Account, message: Message, ruling: Ruling, earned: bool, record: bool, apply: bool
) -> Classified:
    result = Classified(account.name, None, None, suggested_under(ruling, [], True), rule=ruling.text, note=ruling.note)
    target, state = ruling.target, automation.get(home.db, account.id)
    if not target or not ruling.files:
        return result
    number = messages.id_of(home.db, message.fingerprint)
    if apply and number and not target.is_destination and predictions.ever_moved(home.db, [number]):
        raise MailwrenError("The message stays in the inbox (put back)", "Move it in your mail program")
    if earned and not (
        state.enabled and not state.paused and policy_of(home, account).lets_rule_file_on_arrival(target.id)
    ):
        return result
    result = replace(result, folder=target.name, path=_path(account, target))
    return _act(home, account, message, None, target, result, record, apply)


def _act(
    home: Home,
    account: Account,
    message: Message,
    prediction: Prediction | None,
    target: Folder,
    result: Classified,
    record: bool,
    apply: bool,
) -> Classified:
    """Without a prediction it follows a rule, which puts nothing on the filer's record."""
    if apply:
        probability = prediction.probability if prediction else 1.0
        return replace(result, run=_move(home, account, message, probability, target, result.rule))
    if record:
        _record(home, account, message, prediction, target, Fate.DELIVERED)
    return result


def _as_spam(home: Home, account: Account, message: Message) -> Judged | None:
    if not has_spam(home, account):
        return None
    spam_filter = load_spam_filter(home, account, catch_up=not is_far_behind(home, account, BEARABLE))
    number = messages.id_of(home.db, message.fingerprint)
    if number and locations.of_messages(home.db, [number])[number]:
        return likely_spam(home, account, [number], spam_filter).get(number)
    verdict = spam_filter.judge(message)
    return (
        Judged(verdict.outcome, verdict.probability, verdict.reasons) if (verdict.probability or 0) >= LIKELY else None
    )


def _junk_if_earned(home: Home, account: Account, message: Message, judged: Judged) -> Folder | None:
    """A message that is not stored yet has no conversation to look at, so no reply goes to Junk."""
    state, standing = automation.get(home.db, account.id), earned_junk(home, account)
    number = messages.id_of(home.db, message.fingerprint)
    if not state.enabled or state.paused or message.references or predictions.ever_moved(home.db, [number or 0]):
        return None
    is_trusted = standing and judged.outcome == "spam" and standing.trusts(judged.probability)
    return junk_folder(home, account) if is_trusted else None


def _only_account(home: Home, name: str | None) -> Account:
    named = chosen_accounts(home, name)
    named = list(filter(is_writable, named)) or named
    if len(named) > 1:
        choices = ", ".join(account.name for account in named)
        raise MailwrenError("There are several accounts", f"Add --account with one of {choices}")
    return named[0]


def _is_earned(home: Home, account: Account, message: Message, prediction: Prediction, target: Folder) -> bool:
    state = automation.get(home.db, account.id)
    if not state.enabled or state.paused:
        return False
    policy = policy_of(home, account)
    return policy.trusts(prediction, target) and policy.files_on_arrival(target.id, bulk=message.bulk)


def _path(account: Account, folder: Folder) -> str | None:
    return str(Path(account.address, from_key(folder.key))) if account.kind == "maildir" else None


def _record(
    home: Home, account: Account, message: Message, prediction: Prediction | None, target: Folder, fate: Fate
) -> None:
    """Without this, a sync would take the delivery for the owner's own filing, and learn from it."""
    db = home.db
    with db.writing(durable=True):
        number = messages.expect(db, message)
        known = folders.of_account(db, account.id)
        if any(copy.folder in known for copy in locations.of_messages(db, [number])[number]):
            return
        row = Predicted(number, fate, target.id, *prediction[1:]) if prediction else Predicted(number, fate)
        predictions.put(db, account.id, [row])
        if fate is Fate.DELIVERED:
            placements.put(db, number, target.id, Placement(Placer.MAILWREN, unread=True))


def _move(
    home: Home, account: Account, message: Message, probability: float, target: Folder, rule: str | None
) -> int | None:
    number = messages.id_of(home.db, message.fingerprint) or 0
    origin = origins(home, account, [number] if number else [], backlog=True).get(number)
    if not isinstance(origin, Folder):
        cause = f"stays in the inbox ({origin.replace('_', ' ')})" if origin else f"is not in {account.name}'s inbox"
        raise MailwrenError(f"The message {cause}", "Move it in your mail program")
    outcome = execute(home, "file", [PlannedMove(number, origin, target, Placer.MAILWREN, probability, rule=rule)])
    if outcome.skipped:
        raise MailwrenError(f"The message was not moved: {outcome.skipped[0][1]}")
    return outcome.run
