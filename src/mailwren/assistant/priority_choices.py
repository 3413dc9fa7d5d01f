"""Showing one message's levels, and what the owner says about them and about people."""

from dataclasses import dataclass
from typing import Literal

from mailwren.assistant.home import Home
from mailwren.assistant.lookup import accounts_holding, chosen_accounts, message_by_id
from mailwren.assistant.owner import typed_address
from mailwren.assistant.priority import assessments
from mailwren.assistant.priority_inbox import general_model_note, has_sent_mail
from mailwren.assistant.rows import MessageRow, message_rows
from mailwren.assistant.snoozing import held, in_an_inbox
from mailwren.errors import MailwrenError
from mailwren.store import priority
from mailwren.store.priority import Correction

Standing = Literal["always", "never"]


@dataclass(frozen=True)
class Levels(MessageRow):
    priority: str | None
    """None only for a page, while the account's habits are being learned."""
    importance: str | None
    chance: float | None
    reason: str
    needs_answer: bool
    corrected: bool
    sender_important: Standing | None
    in_inbox: bool
    snoozed_until: int | None
    """In the past for a message that has come back."""
    notes: list[str]


@dataclass(frozen=True)
class Person:
    address: str
    important: Standing


def levels_of(home: Home, short_id: str, now: int, account_name: str | None = None) -> Levels:
    number, _ = message_by_id(home, short_id)
    row = message_rows(home, [number])[number]
    account = (accounts_holding(home, number, account_name) or chosen_accounts(home, account_name))[0]
    one = assessments(home, account, [number]).get(number)
    return Levels(
        **vars(row),
        priority=one.priority if one else None,
        importance=one.importance if one else None,
        chance=one.chance if one else None,
        reason=one.reason if one else "Your habits are still being learned.",
        needs_answer=bool(one and one.needs_answer),
        corrected=bool(priority.corrections(home.db, [number])),
        sender_important=next((person.important for person in people(home) if person.address == row.sender), None),
        in_inbox=bool(in_an_inbox(home, [number])),
        snoozed_until=held(home, now).get(number),
        notes=[] if has_sent_mail(home, account) else [general_model_note(account.name)],
    )


def correct(home: Home, short_id: str, new: Correction) -> None:
    """A level that is not named keeps its earlier correction."""
    number, _ = message_by_id(home, short_id)
    if not any(new):
        raise MailwrenError("No level was named", "Name a priority, an importance or both: high, normal or low")
    with home.db.writing():
        old = priority.corrections(home.db, [number]).get(number, Correction())
        merged = Correction(new.priority or old.priority, new.importance or old.importance)
        priority.put_correction(home.db, number, merged)


def uncorrect(home: Home, short_id: str) -> None:
    number, _ = message_by_id(home, short_id)
    with home.db.writing():
        priority.put_correction(home.db, number, Correction())


def people(home: Home) -> list[Person]:
    return [Person(address, "always" if yes else "never") for address, yes in priority.people(home.db).items()]


def mark_person(home: Home, typed: str, important: Standing | None) -> str:
    """`typed` is an address, or the id of a message from them. Returns the address."""
    typed = typed.strip()
    address = typed_address(message_by_id(home, typed)[1].sender.address if typed.isdigit() else typed)
    with home.db.writing():
        if not important and address not in priority.people(home.db):
            raise MailwrenError(f"{address} is not marked", "Run `mailwren priority people` to see who is")
        priority.put_person(home.db, address, important == "always" if important else None)
    return address
