"""An account's record of predictions, which decides what may be filed automatically."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from mailwren.assistant.home import Home
from mailwren.filing.autonomy import Autonomy, Prediction, Verdict
from mailwren.store import addresses, automation, folders, predictions
from mailwren.store.accounts import Account
from mailwren.store.automation import Timing
from mailwren.store.folders import Folder, Mode
from mailwren.store.predictions import Lessoned

LESSONS_ON_RECORD = 5000


def autonomy_of(home: Home, account: Account) -> Autonomy:
    """Worked out from the newest lessons each time, so that it follows every move, undo and rename."""
    db = home.db
    names = {one.id: one.name for one in folders.of_account(db, account.id).values() if one.is_destination}
    autonomy, own = Autonomy(automation.get(db, account.id).target), addresses.own(db)
    by_message: dict[int, list[Lessoned]] = defaultdict(list)
    for lesson in predictions.newest_lessons(db, account.id, LESSONS_ON_RECORD):
        by_message[lesson.message].append(lesson)
    for taught in by_message.values():
        last = taught[-1]
        homes = tuple(names[one.folder] for one in taught if one.folder in names)
        if last.sender not in own and (homes or last.folder is None):
            autonomy.observe(Verdict(homes, last.sender, _prediction(last, names), bool(last.moved)))
    return autonomy


def _prediction(lesson: Lessoned, names: Mapping[int, str]) -> Prediction | None:
    if not lesson.guess or lesson.guess not in names:
        return None
    return Prediction(names[lesson.guess], lesson.probability, bool(lesson.continues_thread))


class Policy(NamedTuple):
    """All that automatic filing goes by."""

    autonomy: Autonomy
    timings: dict[int, Timing]

    def trusts(self, prediction: Prediction, folder: Folder) -> bool:
        return folder.mode is Mode.NORMAL and not self.autonomy.doubt(prediction)

    def files_on_arrival(self, folder: int | None, *, bulk: bool) -> bool:
        timing = self.timings.get(folder or 0, Timing.USUAL)
        return timing is Timing.ON_ARRIVAL or (bulk and timing is Timing.USUAL)

    def lets_rule_file_on_arrival(self, folder: int) -> bool:
        return self.timings.get(folder) is not Timing.AFTER_READING


def policy_of(home: Home, account: Account) -> Policy:
    return Policy(autonomy_of(home, account), automation.timings(home.db))
