"""Spam by hand: what in the inbox looks like it, what in Junk does not, and teaching the filter."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, field
from typing import TYPE_CHECKING, Literal

from mailwren.assistant.batches import batches
from mailwren.assistant.home import Home
from mailwren.assistant.inbox import inbox_folders, newest_in
from mailwren.assistant.lookup import chosen_accounts, holding_accounts, message_by_id
from mailwren.assistant.rows import MessageRow, message_rows
from mailwren.assistant.spam_judging import (
    BROUGHT_BACK,
    IN_OWN_THREAD,
    MARKED_SPAM,
    Judged,
    in_own_threads,
    suspects,
)
from mailwren.assistant.spam_model import BEARABLE, has_spam, is_far_behind, load_spam_filter
from mailwren.assistant.spam_teaching import labels_of
from mailwren.mail.roles import Role
from mailwren.store import addresses, folders, locations, messages, spam
from mailwren.store.accounts import Account
from mailwren.store.spam import put_marks
from mailwren.wording import counted

if TYPE_CHECKING:
    from mailwren.spam import SpamFilter

NEWEST = 500
"""How much of each inbox, and of each Junk, is looked at unless all is asked for."""
_MARKED_GOOD = Judged("good", None, ["you marked it as good"])


@dataclass(frozen=True)
class SpamRow(MessageRow):
    account: str
    outcome: Literal["good", "unsure", "spam"]
    probability: float | None
    """The chance of spam. For mail that has been learned, it is the one from before that."""
    reasons: list[str]

    @property
    def certainty(self) -> float | None:
        """The chance to show beside the outcome: that of being good, for good mail."""
        if self.probability is None:
            return None
        return min(1 - self.probability, 0.99) if self.outcome == "good" else self.probability


@dataclass
class SpamListing:
    rows: list[SpamRow] = field(default_factory=list)
    looked_at: int = 0
    total: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def is_partial(self) -> bool:
        return self.looked_at < self.total


@dataclass(frozen=True)
class SpamWhy(SpamRow):
    learned_as: Literal["good", "spam"] | None
    in_junk: bool
    knows_enough: bool
    notes: list[str]


def _too_few_examples(account: Account, spam_filter: "SpamFilter") -> str:
    if account.synced_at is None:
        return f"{account.name} has not been read yet. Run `mailwren sync`."
    good, spams = spam_filter.examples
    seen = f"only {counted(spams, 'spam')} and {counted(good, 'good message')}" if spams else "no spam"
    return (
        f"The spam filter of {account.name} does not know yet: it has seen {seen}. "
        "It learns from what is in Junk, and from the mail that you file, answer or keep."
    )


def _rows(home: Home, account: Account, judged: dict[int, Judged]) -> list[SpamRow]:
    rows = message_rows(home, list(judged))
    return [SpamRow(**vars(rows[number]), account=account.name, **vars(one)) for number, one in judged.items()]


def _looked_at(home: Home, account: Account, role: Role, listing: SpamListing, everything: bool) -> list[int]:
    holders = inbox_folders(home, account, role)
    ids = newest_in(home, holders, None if everything else NEWEST)
    listing.looked_at += len(ids)
    listing.total += locations.count_in_few(home.db, holders)
    return ids


def inbox_spam(home: Home, account_name: str | None = None, *, everything: bool = False) -> SpamListing:
    """Spam first, then what it is unsure of, each with the likeliest first."""
    listing = SpamListing()
    for account in chosen_accounts(home, account_name):
        spam_filter = load_spam_filter(home, account)
        ids = _looked_at(home, account, Role.INBOX, listing, everything)
        listing.rows += _rows(home, account, suspects(home, account, ids, spam_filter))
        listing.notes += [] if spam_filter.knows_enough else [_too_few_examples(account, spam_filter)]
    listing.rows.sort(key=lambda row: (row.outcome != "spam", -(row.probability or 1)))
    return listing


def good_in_junk(home: Home, account_name: str | None = None, *, everything: bool = False) -> SpamListing:
    """It goes by what the filter made of each message before it learned it as spam. The likeliest come first."""
    from mailwren.spam.filter import GOOD_BELOW

    db, listing = home.db, SpamListing()
    for account in chosen_accounts(home, account_name):
        spam_filter = load_spam_filter(home, account, must_save=is_far_behind(home, account, BEARABLE))
        ids = _looked_at(home, account, Role.JUNK, listing, everything)
        marks, doubts = spam.marks(db, account.id, ids), spam.doubts(db, account.id)
        learned, labels = spam.lessons(db, account.id, ids), labels_of(home, account, ids)
        judged = {one: Judged("good", learned[one].predicted, doubts[one]) for one in learned if one in doubts}
        for batch in batches([one for one in ids if one not in learned and spam_filter.knows_enough]):
            for number, message in messages.load(db, batch).items():
                if spam_filter.score(message) < GOOD_BELOW:
                    judged[number] = Judged(*astuple(spam_filter.judge(message)))
        judged |= {one: Judged("good", None, [IN_OWN_THREAD]) for one in in_own_threads(home, account, ids)}
        judged |= {one: _MARKED_GOOD for one, is_spam in marks.items() if not is_spam}
        # A copy of what is filed elsewhere needs no rescue.
        settled = {one for one in ids if marks.get(one, labels.get(one) is False)}
        listing.rows += _rows(home, account, {one: judged[one] for one in ids if one in judged and one not in settled})
        listing.notes += [] if spam_filter.knows_enough else [_too_few_examples(account, spam_filter)]
    listing.rows.sort(key=lambda row: row.probability or 0)
    return listing


def spam_why(home: Home, short_id: str, account_name: str | None = None, *, wait: bool = True) -> SpamWhy:
    """Without `wait`, a filter that is far behind answers as it is."""
    db, (number, message) = home.db, message_by_id(home, short_id)
    account = holding_accounts(home, number, account_name)[0]
    spam_filter = load_spam_filter(home, account, catch_up=wait or not is_far_behind(home, account, BEARABLE))
    verdict, lesson = spam_filter.judge(message), spam.lessons(db, account.id, [number]).get(number)
    judged, notes = Judged(verdict.outcome, verdict.probability, verdict.reasons), []
    label, known = labels_of(home, account, [number]).get(number), folders.of_account(db, account.id)
    roles = {known[one.folder].role for one in locations.of_messages(db, [number])[number] if one.folder in known}
    if (is_spam := spam.marks(db, account.id, [number]).get(number)) is not None:
        judged = MARKED_SPAM if is_spam else Judged("good", None, ["you marked it as good, or took it out of Junk"])
    elif label is False and verdict.outcome != "good":
        judged = Judged("good", None, ["you filed, answered, flagged or kept it"])
    elif verdict.outcome != "good" and has_spam(home, account) and in_own_threads(home, account, [number]):
        judged = Judged("good", None, [IN_OWN_THREAD])
    elif label is None and lesson and lesson.spam and roles == {Role.INBOX}:
        judged = BROUGHT_BACK
    elif label and (doubt := spam.doubts(db, account.id).get(number)) and lesson:
        judged = Judged("good", lesson.predicted, doubt)
        notes.append("This is how it looked before it was learned as spam, for lying in Junk.")
    elif not spam_filter.knows_enough:
        notes.append(_too_few_examples(account, spam_filter))
    [row] = _rows(home, account, {number: judged})
    return SpamWhy(
        **vars(row),
        learned_as=None if not lesson else "spam" if lesson.spam else "good",
        in_junk=Role.JUNK in roles,
        knows_enough=spam_filter.knows_enough,
        notes=notes,
    )


def mark(home: Home, ids: Iterable[int], spam: bool) -> None:
    """Teach without moving, in every account that holds them. The filter takes it in when it is next needed."""
    holding = [(number, account) for number in ids for account in holding_accounts(home, number)]
    with home.db.writing(durable=True):
        for number, account in holding:
            put_marks(home.db, account.id, [number], spam=spam)


def mark_and_learn(home: Home, ids: Sequence[int], spam: bool) -> None:
    """At once, since what is marked as spam is often deleted next."""
    mark(home, ids, spam)
    for account in {one.id: one for number in ids for one in holding_accounts(home, number)}.values():
        load_spam_filter(home, account, must_save=True)


def spam_ids(home: Home) -> list[int]:
    """For `is:spam`: the sure spam among the newest inbox mail."""
    return [int(row.id) for row in inbox_spam(home).rows if row.outcome == "spam"]


def spam_ids_caveat(home: Home) -> str | None:
    inboxes = [inbox_folders(home, account) for account in chosen_accounts(home)]
    is_partial = any(locations.count_copies(home.db, one, NEWEST + 1) > NEWEST for one in inboxes)
    return f"is:spam looks only at the newest {NEWEST} messages of each inbox." if is_partial else None


def spam_questions(home: Home, count: int) -> list[int]:
    """The unlabelled inbox mail that the filters would learn most from, taking the accounts in turn."""
    ranked: list[tuple[int, int]] = []
    for account in chosen_accounts(home):
        mail = messages.load(home.db, _unlabelled(home, account, newest_in(home, inbox_folders(home, account), NEWEST)))
        own = addresses.own(home.db)
        ids = [number for number in sorted(mail, reverse=True) if mail[number].sender.address not in own]
        if ids:
            places = load_spam_filter(home, account).most_informative([mail[number] for number in ids], count)
            ranked += enumerate(ids[place] for place in places)
    return list(dict.fromkeys(number for _, number in sorted(ranked)))[:count]


def _unlabelled(home: Home, account: Account, ids: Sequence[int]) -> list[int]:
    labelled = {number for batch in batches(ids) for number in labels_of(home, account, batch)}
    return [number for number in ids if number not in labelled]
