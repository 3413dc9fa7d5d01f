"""The levels of stored messages: the prioritizer's, overruled by spam and by what the owner said or ruled."""

from collections.abc import Sequence
from copy import copy
from dataclasses import asdict, replace
from operator import attrgetter
from typing import Any

from mailwren.assistant import spam_model
from mailwren.assistant.batches import batches
from mailwren.assistant.home import Home
from mailwren.assistant.priority_model import arrears, caught_up, flags_of, is_far_behind
from mailwren.assistant.rules_applying import decisions, rule_for, rules_that
from mailwren.assistant.spam_judging import likely_spam
from mailwren.assistant.teaching import DIGEST_SENDER
from mailwren.attention import Assessment
from mailwren.mail.flags import Flag
from mailwren.store import addresses, messages, priority, spam
from mailwren.store.accounts import Account
from mailwren.store.priority import Correction

_PRIORITY = attrgetter("priority")


def assessments(home: Home, account: Account, ids: Sequence[int], *, ruled: bool = True) -> dict[int, Assessment]:
    """For a home that does not catch up, they may be a moment old, and are missing during a first learning."""
    db = home.db
    guessed = _guesses(home, account, ids)
    senders, people, own = messages.dates_and_senders(db, guessed), priority.people(db), addresses.own(db)
    marks, corrections = spam.marks(db, account.id, guessed), priority.corrections(db, guessed)
    decided = decisions(home, rules_that(home, _PRIORITY), list(guessed)) if ruled else {}
    found = {}
    for number, (assessment, looks_like_spam) in guessed.items():
        sender = senders[number][1] or ""
        if marks.get(number, looks_like_spam):  # before the people, whose addresses spam can forge
            assessment = _lowered(assessment, "You called it spam." if number in marks else "It looks like spam.")
        elif (decision := decided.get(number)) and decision.priority:
            assessment = _corrected(assessment, Correction(decision.priority))
            assessment = replace(assessment, reason=f"Set by {rule_for(decision, _PRIORITY)}.")
        elif people.get(sender):
            reason = "You marked the sender as always important."
            assessment = replace(assessment, priority="high", importance="high", reason=reason)
        elif sender in people:
            assessment = _lowered(assessment, "You marked the sender as never important.")
        elif sender == DIGEST_SENDER:
            assessment = _lowered(assessment, "It is mailwren's own digest.")
        elif sender in own:
            assessment = replace(assessment, needs_answer=False)
        found[number] = _corrected(assessment, corrections[number]) if number in corrections else assessment
    return found


def _lowered(assessment: Assessment, reason: str) -> Assessment:
    return replace(assessment, priority="low", importance="low", chance=0.0, reason=reason, needs_answer=False)


def _corrected(assessment: Assessment, correction: Correction) -> Assessment:
    levels: dict[str, Any] = {name: level for name, level in correction._asdict().items() if level}
    said = " and ".join(f"its {name} to {level}" for name, level in levels.items())
    needs_answer = assessment.needs_answer and correction.priority != "low"
    return replace(assessment, **levels, reason=f"You set {said}.", needs_answer=needs_answer)


def _guesses(home: Home, account: Account, ids: Sequence[int]) -> dict[int, tuple[Assessment, bool]]:
    """The model's own word, and whether the message looks like spam. Stored ones serve until something is learned."""
    db = home.db
    known = priority.guesses(db, account.id, ids)
    if ids and (home.catches_up or (len(known) < len(ids) and not is_far_behind(home, account))):
        owed, flags, filter_model = arrears(home, account), flags_of(home, ids), spam.model(db, account.id)

        def basis(learned: str, number: int) -> str:
            return f"{learned} {flags[number]} {filter_model and filter_model.directory}"

        learned = owed.basis
        stale = [n for n in ids if n not in known or (home.catches_up and known[n][0] != basis(learned, n))]
        if stale:
            prioritizer, learned = caught_up(home, account, owed)
        for batch in batches(stale):
            fresh = {
                number: prioritizer.assess(message, flagged=bool(flags[number] & Flag.FLAGGED))
                for number, message in messages.load(db, batch).items()
            }
            junk = _spam_among(
                home, account, [n for n, one in fresh.items() if one.priority != "low" or one.needs_answer]
            )
            rows = {n: (basis(learned, n), {"levels": asdict(one), "spam": n in junk}) for n, one in fresh.items()}
            known |= rows
            if home.catches_up:
                with db.if_free(), db.writing():
                    priority.put_guesses(db, account.id, rows)
    return {n: (Assessment(**known[n][1]["levels"]), known[n][1]["spam"]) for n in ids if n in known}


def drop_outdated_guesses(home: Home, account: Account) -> None:
    """A page takes a stored one as it is, so none may stay that nobody renews."""
    with home.db.if_free():
        priority.drop_guesses(home.db, account.id, unless_from=arrears(home, account).basis)


def _spam_among(home: Home, account: Account, ids: Sequence[int]) -> set[int]:
    if not ids or not spam_model.has_spam(home, account):
        return set()
    spam_filter = spam_model.load_spam_filter(home, account, catch_up=home.catches_up)
    hurried = copy(home)
    hurried.catches_up = False  # a listing does not wait until all conversations have been worked out
    return set(likely_spam(hurried, account, ids, spam_filter))
