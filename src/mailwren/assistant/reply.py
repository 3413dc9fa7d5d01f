"""Preparing the answer to a message. It is shown or put in Drafts, and never sent."""

from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from email.utils import make_msgid

from mailwren.assistant.executor import append_draft
from mailwren.assistant.home import Home
from mailwren.assistant.kinds import is_writable
from mailwren.assistant.lookup import accounts_holding, message_by_id
from mailwren.assistant.originals import Missing, Originals
from mailwren.assistant.posts import read_posts
from mailwren.assistant.reply_checks import check_against_records
from mailwren.assistant.reply_forms import form_named, forms
from mailwren.assistant.reply_precedents import Precedent, answers_among, latest_sent, precedents
from mailwren.assistant.rows import Place
from mailwren.errors import MailwrenError
from mailwren.extraction.drafting.composing import compose, is_usable, reply_subject
from mailwren.extraction.drafting.details import as_form, habits_of
from mailwren.extraction.drafting.forms import Piece, Wording, count_gaps, fill, read_form
from mailwren.extraction.drafting.values import MOST_READ, values_of
from mailwren.extraction.entities import language_of
from mailwren.mail.addresses import parse_addresses
from mailwren.mail.headers import first
from mailwren.mail.message import Address, Message
from mailwren.mail.roles import Role, takes_drafts
from mailwren.people.names import is_robot, is_service
from mailwren.store import accounts, addresses, folders
from mailwren.store.folders import Folder, Presence

_OFFERED = 4
_MOST_RECIPIENTS = 20
_BARE = {"en": "Hello {first name},\n\n[[your answer]]", "de": "Hallo {first name},\n\n[[Antwort]]"}


@dataclass(frozen=True)
class Basis:
    kind: str
    """`form` or `answer`."""
    name: str
    """The form's name, or the answer's id."""
    title: str
    reason: str


@dataclass(frozen=True)
class Draft:
    id: str
    to: list[str]
    subject: str
    text: str
    pieces: list[Piece]
    gaps: int
    notes: list[str]
    basis: Basis | None
    alternatives: list[Basis]


@dataclass(frozen=True)
class Saved(Place):
    gaps: int


def draft(home: Home, short_id: str, form: str | None = None, like: str | None = None) -> Draft:
    """From the named form or earlier answer, or else from what fits best. A form goes before an answer."""
    if form and like:
        raise MailwrenError("A draft has one basis", "Name a form or an earlier answer, not both")
    number, message = message_by_id(home, short_id)
    post, own = read_posts(home, [number])[number], addresses.own(home.db)
    to, notes = _recipients(home, number, message, own)
    asked = f"{message.subject}\n{post.own[:MOST_READ]}"
    offers: dict[Basis, Wording | Precedent] = dict(_fitting_forms(home, asked, notes))
    offers |= {_basis_of(one): one for one in precedents(home, post, own)[:_OFFERED]}
    basis, chosen = _named(home, own, form, like) or next(iter(offers.items()), (None, None))
    is_person = message.sender.address not in own and not is_service(message.sender)
    values = values_of(message, post.own, is_person=is_person)
    notes += check_against_records(home, post, values)
    if isinstance(chosen, Precedent):
        chosen = as_form(chosen.exchange(home), habits_of(latest_sent(home, own)), asked)
    pieces = fill(chosen or read_form(_BARE.get(language_of(asked), _BARE["en"])).wording, values)
    text = "".join(one.text for one in pieces)
    others = [one for one in offers if not basis or (one.kind, one.name) != (basis.kind, basis.name)]
    subject = reply_subject(message.subject)
    return Draft(str(number), list(map(str, to)), subject, text, pieces, count_gaps(text), notes, basis, others)


def _fitting_forms(home: Home, asked: str, notes: list[str]) -> list[tuple[Basis, Wording]]:
    found = []
    for row in forms(home):
        if row.problem:
            notes.append(f'The form "{row.name}" was passed over. {row.problem}')
        elif met := (form := read_form(row.text)).fit(asked):
            basis = Basis("form", row.name, f'your form "{row.name}"', f"the message has: {', '.join(met)}")
            found.append((len(" ".join(met).split()), basis, form.wording))
    return [(basis, wording) for _, basis, wording in sorted(found, key=lambda one: -one[0])]


def _basis_of(one: Precedent) -> Basis:
    reason = f"that mail shares the words {', '.join(one.shared)}" if one.shared else "you chose it"
    return Basis("answer", str(one.answer.number), f'your answer "{one.answer.message.subject}"', reason)


def _named(home: Home, own: set[str], form: str | None, like: str | None) -> tuple[Basis, Wording | Precedent] | None:
    if form:
        row = form_named(home, form)
        return Basis("form", row.name, f'your form "{row.name}"', "you chose it"), read_form(row.text).wording
    if not like:
        return None
    if not (found := answers_among(home, [message_by_id(home, like)[0]], own)):
        raise MailwrenError(f"Message {like} is no answer of yours", "Name one, or a message that you have answered")
    return _basis_of(found[0]), found[0]


def _recipients(home: Home, number: int, message: Message, own: set[str]) -> tuple[list[Address], list[str]]:
    if message.sender.address in own:
        return list(filter(is_usable, message.to)), ["This message is your own, so the draft goes to its recipients."]
    with closing(Originals(home)) as originals:
        [(_, found)] = originals.read([number])
    notes, asked_for = [], []
    if isinstance(found, Missing):
        notes.append(f"A Reply-To address could not be looked for, as {found.cause}.")
    else:
        asked_for = list(filter(is_usable, parse_addresses(first(found.root.headers, b"reply-to"))))
    to = asked_for[:_MOST_RECIPIENTS] or list(filter(is_usable, [message.sender]))
    if not to:
        notes.append("The message has no address to answer to.")
    elif [one.address for one in to] != [message.sender.address]:
        notes.append(f"The message is from {message.sender.address}, but asks for answers to go elsewhere.")
    elif is_robot(to[0].address):
        notes.append(f"Perhaps nobody reads mail to {to[0].address}.")
    return to, notes


def save_draft(home: Home, short_id: str, text: str) -> Saved:
    """In the Drafts folder of the account that holds the message."""
    number, message = message_by_id(home, short_id)
    if not text.strip():
        raise MailwrenError("The draft is empty", "Write something first")
    own = addresses.own(home.db)
    folder = _drafts_folder(home, number)
    account = accounts.get(home.db, folder.account)
    sender = _writer(home, message, own)
    to, _ = _recipients(home, number, message, own)
    identity = make_msgid(domain=sender.domain if is_usable(sender) and sender.domain.isascii() else "mailwren.invalid")
    raw = compose(message, sender, to, text, datetime.now().astimezone(), identity)
    append_draft(home, account, folder, raw)
    return Saved(account.name, folder.name, count_gaps(text))


def _drafts_folder(home: Home, number: int) -> Folder:
    for account in sorted(accounts_holding(home, number, None), key=lambda one: not is_writable(one)):
        present = [one for one in folders.of_account(home.db, account.id).values() if one.presence is not Presence.GONE]
        if fitting := [one for one in present if one.role is Role.DRAFTS and takes_drafts(one.name)]:
            return min(fitting, key=lambda one: one.name.count("/"))
    raise MailwrenError(
        f"The account of message {number} has no Drafts folder", "Make one in your mail program, and sync"
    )


def _writer(home: Home, message: Message, own: set[str]) -> Address:
    """The address that was written to, with the name that the owner last gave it."""
    used = [one.sender for one in latest_sent(home, own)]
    named = [message.sender.address, *(one.address for one in message.to + message.cc), message.delivered_to]
    address = next((one for one in (*named, *(one.address for one in used), *sorted(own)) if one in own), "")
    return next((one for one in used if one.address == address), Address(address))
