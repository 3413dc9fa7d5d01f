"""An account's spam filter: its last snapshot, brought up to date with what the owner has done since."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING

from mailwren.assistant.batches import batches
from mailwren.assistant.home import Home
from mailwren.assistant.inbox import inbox_folders, newest_in
from mailwren.assistant.spam_teaching import KEEPING, labels_of
from mailwren.mail.roles import Role
from mailwren.store import folders, locations, messages, snapshots, spam
from mailwren.store.accounts import Account
from mailwren.store.database import TURN_SECONDS
from mailwren.store.locks import LockedError
from mailwren.store.spam import Lesson, Model

if TYPE_CHECKING:
    from mailwren.spam import SpamFilter

MOST_OF_A_CLASS = 3000
"""One catching up learns no more good messages than this, nor spams: the newest."""
BEARABLE = 100
"""How many changed messages the filter may look at while a page waits."""
_MOST_LOOKED_AT = 10 * MOST_OF_A_CLASS
_PATIENCE = 120
_LARGEST_STEP = 50
_WORTH_SAVING = 20


def has_spam(home: Home, account: Account) -> bool:
    """Without any, there is no point in learning the good mail, or in loading the learner."""
    db = home.db
    return bool(
        spam.model(db, account.id)
        or locations.count_copies(db, inbox_folders(home, account, Role.JUNK), 1)
        or spam.has_marked_spam(db, account.id)
    )


def is_far_behind(home: Home, account: Account, bearable: int) -> bool:
    """For callers that cannot wait for a long learning."""
    if not has_spam(home, account):
        return False
    model = spam.model(home.db, account.id)
    return not model or model.kind != _kind(home) or spam.count_queued(home.db, account.id) > bearable


def load_spam_filter(
    home: Home, account: Account, *, catch_up: bool = True, must_save: bool = False, patience: float = _PATIENCE
) -> "SpamFilter":
    from mailwren.spam import SpamFilter

    spam_filter = _restore(home, account)
    is_behind = not spam_filter or spam.count_queued(home.db, account.id)
    if catch_up and is_behind and has_spam(home, account):
        with home.spam_lock(account, patience):
            return _catch_up(home, account, must_save)
    return spam_filter or SpamFilter(home.settings.spam_method)


def keep_spam_filter_current(home: Home, account: Account) -> None:
    """For the watcher, so that spam is learned before Junk is emptied."""
    if is_far_behind(home, account, 0):
        with suppress(LockedError):
            load_spam_filter(home, account, must_save=True, patience=0)


def _kind(home: Home) -> str:
    from mailwren.spam import MODEL_VERSION

    return f"{home.settings.spam_method} {MODEL_VERSION}"


def _restore(home: Home, account: Account) -> "SpamFilter | None":
    from mailwren.spam import SpamFilter

    model = spam.model(home.db, account.id)
    if model and model.kind == _kind(home):
        return snapshots.restore(home.spam_models(account) / model.directory, SpamFilter.from_arrays)
    return None


def _catch_up(home: Home, account: Account, must_save: bool) -> "SpamFilter":
    from mailwren.spam import SpamFilter

    db, restored = home.db, _restore(home, account)
    is_queueing = bool(restored)
    if not restored:
        with nullcontext() if must_save else db.if_free(TURN_SECONDS):
            spam.put_model(db, account.id, Model("", ""))  # what changes from now on is queued
            is_queueing = True
    queue = spam.queued(db, account.id)
    if restored:
        labels = _newest(home, account, _labels(home, account, list(queue)))
        earlier = spam.lessons(db, account.id, labels)
        labels = {one: label for one, label in labels.items() if one not in earlier or earlier[one].spam != label}
    else:
        labels, earlier = _newest(home, account, spam.labels(db, account.id) | _first_labels(home, account)), {}
    spam_filter = restored or SpamFilter(home.settings.spam_method)
    waiting = labels if restored and restored.knows_enough and _can_wait(home, account, labels, earlier) else {}
    if waiting and len(waiting) == len(queue):
        return spam_filter
    learned, doubts = _learn(home, account, spam_filter, {} if waiting else labels, earlier)
    if not is_queueing:
        return spam_filter  # a snapshot would never learn what has changed meanwhile
    # What takes a moment to learn again is not worth any wait.
    with nullcontext() if must_save else db.if_free(0 if restored and len(learned) <= BEARABLE else TURN_SECONDS):
        with db.writing():
            directory = None
            if learned or not restored:
                directory = snapshots.write_arrays(home.spam_models(account), "", spam_filter.to_arrays())
                spam.put_model(db, account.id, Model(directory.name, _kind(home)))
            if not restored:
                spam.drop_lessons(db, account.id)
            spam.put_lessons(db, account.id, learned)
            spam.put_doubts(db, account.id, doubts)
            spam.dequeue(db, account.id, max(queue.values(), default=0), waiting)
        if directory:
            snapshots.keep_only(directory)
    return spam_filter


def _can_wait(home: Home, account: Account, labels: Mapping[int, bool], earlier: Mapping[int, Lesson]) -> bool:
    """A snapshot is megabytes, which a little more of the usual good mail is not worth."""
    is_usual = not any(labels.values()) and not labels.keys() & earlier.keys()
    return is_usual and len(labels) < _WORTH_SAVING and not spam.marks(home.db, account.id, labels)


def _labels(home: Home, account: Account, ids: Sequence[int]) -> dict[int, bool]:
    return {one: label for batch in batches(ids) for one, label in labels_of(home, account, batch).items()}


def _first_labels(home: Home, account: Account) -> dict[int, bool]:
    db = home.db
    named = spam.marked(db, account.id, MOST_OF_A_CLASS)
    labels = _labels(home, account, named + newest_in(home, inbox_folders(home, account, Role.JUNK), MOST_OF_A_CLASS))
    keeping = [one.id for one in folders.of_account(db, account.id).values() if one.role in KEEPING]
    kept: dict[int, bool] = {}
    for batch in batches(newest_in(home, keeping, _MOST_LOOKED_AT)):
        kept |= labels_of(home, account, batch)
        if len(kept) >= MOST_OF_A_CLASS:
            break
    return labels | kept


def _newest(home: Home, account: Account, labels: Mapping[int, bool]) -> dict[int, bool]:
    """The newest of each class that still have their text, and what the owner marked, oldest first."""
    headers = messages.dates_and_senders(home.db, labels)
    by_date = sorted((one for one in headers if headers[one][1] is not None), key=lambda one: (headers[one][0], one))
    chosen = set(spam.marked(home.db, account.id, MOST_OF_A_CLASS))
    for wanted in (False, True):
        chosen.update([one for one in by_date if labels[one] == wanted][-MOST_OF_A_CLASS:])
    return {one: labels[one] for one in by_date if one in chosen}


def _learn(
    home: Home, account: Account, spam_filter: "SpamFilter", labels: Mapping[int, bool], earlier: Mapping[int, Lesson]
) -> tuple[dict[int, Lesson], dict[int, list[str]]]:
    """Each message is predicted before it is learned. Returns the lessons, and the reasons to doubt some spam."""
    from mailwren.spam.filter import GOOD_BELOW

    learned: dict[int, Lesson] = {}
    doubts = {}
    moved = spam.moved_with(home.db, labels, inbox_folders(home, account, Role.JUNK))
    for step in _steps(list(labels), spam_filter):
        loaded = messages.load(home.db, step)
        mail = {number: loaded[number] for number in step if number in loaded}
        scores = spam_filter.score_many(mail.values()) if spam_filter.knows_enough else [None] * len(mail)
        for (number, message), score in zip(mail.items(), scores, strict=True):
            predicted = earlier[number].predicted if number in earlier else moved.get(number, score)
            learned[number] = Lesson(labels[number], predicted)
            if labels[number] and number not in earlier and score is not None and score < GOOD_BELOW:
                doubts[number] = spam_filter.judge(message).reasons
        spam_filter.learn_many(list(mail.values()), [labels[number] for number in mail])
        home.progress(f"Learning spam from {account.name}", len(learned), len(labels))
    return learned, doubts


def _steps(ids: Sequence[int], spam_filter: "SpamFilter") -> Iterator[Sequence[int]]:
    """Small while the filter is young, so that each prediction has nearly all that came before it to go by."""
    start = 0
    while start < len(ids):
        size = min(max(min(spam_filter.examples) // 5, 5), _LARGEST_STEP)
        yield ids[start : start + size]
        start += size
