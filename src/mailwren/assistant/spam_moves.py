"""Moving spam to Junk, and good mail out of it. Each call is one run that can be undone."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from mailwren.assistant.executor import Outcome, PlannedMove, create_folder, execute
from mailwren.assistant.home import Home
from mailwren.assistant.kinds import is_writable, read_only_error
from mailwren.assistant.lookup import chosen_accounts, holding_accounts
from mailwren.assistant.move import check_undoable
from mailwren.assistant.rules import refuse_unsound_rules, rule_reason
from mailwren.assistant.rules_placing import UNRULED, rulings
from mailwren.assistant.runs import RunReport, report
from mailwren.assistant.spam import SpamListing, good_in_junk, inbox_spam
from mailwren.assistant.spam_judging import junk_folder
from mailwren.assistant.sync import refresh
from mailwren.errors import MailwrenError
from mailwren.mail.roles import Role
from mailwren.sources.protocol import SourceUnavailableError
from mailwren.store import accounts, folders, locations, spam
from mailwren.store.accounts import Account
from mailwren.store.folders import Folder, Presence
from mailwren.store.placements import Placer

_ORIGINS = (Role.INBOX, Role.TOPIC, Role.ARCHIVE, Role.TRASH)


def _refreshed(home: Home, named: Sequence[Account]) -> tuple[dict[str, Account], list[str]]:
    """The writable ones by name, once a sync has seen what the owner did since; and why others were not reached."""
    writable = list(filter(is_writable, named))
    if not writable:
        raise read_only_error(named[0])
    reached, errors = {}, []
    for account in writable:
        try:
            refresh(home, account)
            reached[account.name] = account
        except SourceUnavailableError as error:
            errors.append(error)
    if not reached:
        raise errors[0]
    return reached, list(map(str, errors))


def _reported(home: Home, outcome: Outcome, problems: list[str]) -> RunReport:
    return report(home, replace(outcome, problems=problems + outcome.problems))


def _execute_once(home: Home, kind: str, plan: Sequence[PlannedMove]) -> Outcome:
    """A Maildir may mirror a server, and then a move on both sides would double the message."""
    named = {one.id: one for one in accounts.every(home.db)}
    first = {move.message: named[move.origin.account] for move in reversed(plan)}

    def is_echo(move: PlannedMove) -> bool:
        return named[move.origin.account].kind != first[move.message].kind

    outcome = execute(home, kind, [move for move in plan if not is_echo(move)])
    outcome.skipped += [(move, f"it may follow from {first[move.message].name}") for move in filter(is_echo, plan)]
    return outcome


def _holder(home: Home, account: Account, message: int, roles: Sequence[Role]) -> Folder | None:
    known = folders.of_account(home.db, account.id)
    holders = [known[one.folder] for one in locations.of_messages(home.db, [message])[message] if one.folder in known]
    return next((folder for role in roles for folder in holders if folder.role is role), None)


def _junk(home: Home, account: Account) -> Folder:
    if junk := junk_folder(home, account):
        return junk
    known = folders.of_account(home.db, account.id).values()
    ignored = [one for one in known if one.role is Role.JUNK and one.presence is not Presence.GONE]
    junk = ignored[0] if ignored else create_folder(home, account, "Junk")
    check_undoable(junk)
    if junk.role is not Role.JUNK:
        raise MailwrenError(f"{account.name} has no folder for spam", "Run `mailwren folders set FOLDER --role junk`")
    return junk


def _inbox(home: Home, account: Account) -> Folder:
    for folder in folders.of_account(home.db, account.id).values():
        if folder.role is Role.INBOX and folder.is_read:
            return folder
    raise MailwrenError(f"{account.name} has no inbox", "Run `mailwren folders set FOLDER --role inbox`")


def junk_sure_spam(
    home: Home, account_name: str | None = None, *, everything: bool = False, only: Collection[str] | None = None
) -> tuple[RunReport, SpamListing]:
    """Also returns what stays in the inbox. With `only`, mail that the owner has not been shown is not moved."""
    rules = refuse_unsound_rules(home)
    writable, problems = _refreshed(home, chosen_accounts(home, account_name))
    listing, plan, spared = inbox_spam(home, account_name, everything=everything), [], list[tuple[PlannedMove, str]]()
    sure = [row for row in listing.rows if row.outcome == "spam" and (only is None or row.id in only)]
    for name, account in writable.items():
        chances = {int(row.id): row.probability for row in sure if row.account == name}
        origins = {number: origin for number in chances if (origin := _holder(home, account, number, [Role.INBOX]))}
        if not origins:
            continue
        junk, ruled = _junk(home, account), rulings(home, account, rules, list(origins))
        for number, origin in origins.items():
            chance, ruling = chances[number], ruled.get(number, UNRULED)
            move = PlannedMove(number, origin, junk, Placer.OWNER if chance is None else Placer.MAILWREN, chance)
            if chance is not None and ruling.rule and not (ruling.target and ruling.target.role is Role.JUNK):
                spared.append((move, f"it is decided by {rule_reason(ruling.rule)}"))
            else:
                plan.append(move)
    outcome = _execute_once(home, "spam", plan)
    outcome.skipped += spared
    result = _reported(home, outcome, problems)
    moved = {(row.account, row.id) for row in result.moves}
    return result, replace(listing, rows=[row for row in listing.rows if (row.account, row.id) not in moved])


def junk_by_hand(home: Home, message: int, account_name: str | None = None) -> RunReport:
    """The owner's own word, so it teaches."""
    writable, problems = _refreshed(home, holding_accounts(home, message, account_name))
    plan = [
        PlannedMove(message, origin, _junk(home, account), Placer.OWNER)
        for account in writable.values()
        if (origin := _holder(home, account, message, _ORIGINS))
    ]
    if not plan:
        raise MailwrenError(f"Message {message} is no longer in the inbox or a folder", "Run `mailwren spam`")
    return _reported(home, _execute_once(home, "spam", plan), problems)


def rescue(home: Home, ids: Sequence[int], account_name: str | None = None) -> RunReport:
    """Bring these back to the inbox, as good mail."""
    named = {one.id: one for message in ids for one in holding_accounts(home, message, account_name)}
    writable, problems = _refreshed(home, list(named.values()))
    plan = []
    for message in dict.fromkeys(ids):
        moves = [move for account in writable.values() if (move := _way_back(home, account, message))]
        if not moves and not problems:
            raise MailwrenError(f"Message {message} is not in Junk", "Take an id from `mailwren spam rescue`")
        plan += moves
    return _reported(home, _bring_back(home, plan), problems)


def rescue_all(home: Home, account_name: str | None = None, *, everything: bool = False) -> RunReport:
    """What only the filter speaks for is a guess, which teaches nothing until the owner accepts it."""
    writable, problems = _refreshed(home, chosen_accounts(home, account_name))
    listing = good_in_junk(home, account_name, everything=everything)
    plan = [
        move if row.probability is None else replace(move, placer=Placer.MAILWREN)
        for row in listing.rows
        if row.account in writable and (move := _way_back(home, writable[row.account], int(row.id)))
    ]
    result = _reported(home, _bring_back(home, plan), problems)
    return replace(result, notes=listing.notes + result.notes)


def _way_back(home: Home, account: Account, message: int) -> PlannedMove | None:
    origin = _holder(home, account, message, [Role.JUNK])
    # As the owner's own placing, it would count as mail that belongs in no folder.
    return PlannedMove(message, origin, _inbox(home, account), Placer.UNDO) if origin else None


def _bring_back(home: Home, plan: Sequence[PlannedMove]) -> Outcome:
    outcome = _execute_once(home, "rescue", plan)
    with home.db.writing(durable=True):
        for move in outcome.moved:
            if move.placer is not Placer.MAILWREN:
                spam.put_marks(home.db, move.target.account, [move.message], spam=False, by_move=True)
    return outcome
