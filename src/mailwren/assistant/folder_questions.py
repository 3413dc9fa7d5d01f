"""Asking where the messages belong that the filer would learn most from. An answer moves nothing."""

import math
from collections import Counter

from mailwren.assistant.home import Home
from mailwren.assistant.inbox import InboxRow, Ranker, inbox
from mailwren.assistant.lookup import chosen_accounts, existing_folder, holding_accounts, message_by_id
from mailwren.assistant.settling import settle_messages
from mailwren.assistant.teaching import DIGEST_SENDER
from mailwren.errors import MailwrenError
from mailwren.mail.tokens import bare_subject
from mailwren.store import answers, lessons
from mailwren.store.accounts import Account
from mailwren.store.lessons import Change, Verb

_POOL = 200
_LEAST_DOUBT = 0.1


def folder_questions(home: Home, count: int, rank: Ranker | None = None) -> list[InboxRow]:
    """An answer is worth the filer's doubt, and more where other waiting mail has the same sender."""
    rows = inbox(home, None, _POOL, rank=rank).rows
    taught = {
        (account.name, str(message))
        for account in chosen_accounts(home)
        for message in lessons.standing(home.db, account.id, (int(row.id) for row in rows))
    }
    doubtful = [
        row
        for row in rows
        if (row.account, row.id) not in taught and row.sender != DIGEST_SENDER and _doubt(row) >= _LEAST_DOUBT
    ]
    alike = Counter(row.sender for row in doubtful)
    chosen, covered = [], set[str]()
    for row in sorted(doubtful, key=lambda row: -_doubt(row) * math.sqrt(alike[row.sender])):
        if covered.isdisjoint(traits := {row.sender, bare_subject(row.subject)} - {""}):
            chosen.append(row)
            covered |= traits
    return chosen[:count]


def _doubt(row: InboxRow) -> float:
    """The Gini impurity of the suggestions. Until there are probabilities, everything is in doubt."""
    return sum(1 if one.probability is None else one.probability * (1 - one.probability) for one in row.suggestions)


def tell_folder(home: Home, short_id: str, name: str | None, account_name: str | None = None) -> str | None:
    """Learn that the message belongs in this folder, or with None in none. Returns the folder's full name."""
    number, holders = _holders(home, short_id, account_name)
    folder = existing_folder(home, name, holders[0].name if len(holders) == 1 else None) if name else None
    if folder and not folder.is_destination:
        raise MailwrenError(f'mailwren files no mail in "{folder.name}"', "Name a folder whose role is topic")
    told = [account for account in holders if not folder or folder.account == account.id]
    if not told:
        raise MailwrenError(f'"{name}" belongs to another account than message {short_id}', "Name one of its own")
    label = folder.id if folder else None
    with home.db.writing():
        for account in told:
            _take_back(home, account, number)
            answers.put(home.db, account.id, number, label)
            settle_messages(home, account.id, [number])
            if label not in lessons.standing(home.db, account.id, [number])[number]:
                raise MailwrenError(
                    f"You have already put message {short_id} somewhere else, which counts for more",
                    f"To change that, run `mailwren move {short_id} FOLDER`",
                )
    return folder.name if folder else None


def untell_folder(home: Home, short_id: str, account_name: str | None = None) -> None:
    number, holders = _holders(home, short_id, account_name)
    with home.db.writing():
        for account in holders:
            _take_back(home, account, number)
            settle_messages(home, account.id, [number])


def _take_back(home: Home, account: Account, message: int) -> None:
    """With its lesson, which would pass for an earlier filing once the message is archived or in the trash."""
    db = home.db
    said = set(answers.of_messages(db, account.id, [message]).values())
    taught = said & lessons.standing(db, account.id, [message])[message]
    lessons.add(db, account.id, [Change(message, folder, Verb.FORGET) for folder in taught])
    answers.remove(db, account.id, message)


def _holders(home: Home, short_id: str, account_name: str | None) -> tuple[int, list[Account]]:
    number, _ = message_by_id(home, short_id)
    return number, holding_accounts(home, number, account_name)
