"""Learning the organisation's own general models. They weigh kinds of evidence, and hold no name or word."""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mailwren.assistant.batches import batches
from mailwren.assistant.home import Home
from mailwren.assistant.org.exclusions import visible
from mailwren.assistant.org.stores import Organisation
from mailwren.assistant.own_files import replace_file
from mailwren.assistant.priors import FILING, PRIORITY
from mailwren.assistant.replay import newest_filed
from mailwren.attention.fitting import cases_of, fit_general
from mailwren.attention.waiting import Case
from mailwren.errors import MailwrenError
from mailwren.filing.fitting import Mail, examples_of, fit
from mailwren.filing.prior import prior_to_json
from mailwren.learning.scorer_training import Examples
from mailwren.store import accounts, addresses, matching, messages
from mailwren.store.matching import Condition, Filter

FEWEST_MAILBOXES = 2
FEWEST_FILED = 100
FEWEST_ANSWERED = 10
_MOST_FILED = 2000
_MOST_OBSERVED = 5000
_CREDIT = "Fitted by `mailwren org fit`."


@dataclass(frozen=True)
class Fitted:
    model: str
    path: str | None
    """None where too few mailboxes had enough to learn from."""
    mailboxes: int
    examples: int


class _Evidence(NamedTuple):
    filing: Examples | None
    priority: list[Case]


def fit_models(org: Organisation, output: Path, most: int, without: tuple[str, ...] = ()) -> list[Fitted]:
    """From at most `most` mailboxes, drawn by their names, which bounds time and memory."""
    left_out = org.mailboxes(without) if without else []
    usable = [one for one in org.mailboxes() if one not in left_out]
    drawn = sorted(usable, key=lambda one: zlib.crc32(one.name.encode(errors="replace")))[:most]
    found = org.each("Gathering evidence", dict.fromkeys([one for one in usable if one in drawn], _evidence)).values()
    filing = [one.filing for one in found if one.filing]
    priority = [one.priority for one in found if one.priority]
    if max(len(filing), len(priority)) < FEWEST_MAILBOXES:
        raise MailwrenError(
            f"It takes {FEWEST_MAILBOXES} mailboxes with {FEWEST_FILED} filed or {FEWEST_ANSWERED} answered messages",
            "".join(f"{line} " for line in org.problems()) + "Sync more mail, or keep the models that ship",
        )
    output.mkdir(parents=True, exist_ok=True)
    paths = {}
    if len(filing) >= FEWEST_MAILBOXES:
        paths[FILING] = _write(output / FILING, prior_to_json(fit(filing)))
    if len(priority) >= FEWEST_MAILBOXES:
        paths[PRIORITY] = _write(output / PRIORITY, fit_general(priority).to_json(_CREDIT))
    return [
        Fitted("filing", paths.get(FILING), len(filing), sum(len(one.right) for one in filing)),
        Fitted("priority", paths.get(PRIORITY), len(priority), sum(map(len, priority))),
    ]


def _write(path: Path, text: str) -> str:
    replace_file(path, text.encode(), 0o644)  # for colleagues to copy
    return str(path)


def _evidence(home: Home) -> _Evidence:
    parts = []
    for account in accounts.every(home.db):
        mails = [Mail(past.message, past.folders) for past in newest_filed(home, account, _MOST_FILED, 0)[0]]
        if sum(bool(mail.folders) for mail in mails) >= FEWEST_FILED:
            parts.append(examples_of(mails))
    ids = visible(home, matching.newest(home.db, Filter("", Condition()), _MOST_OBSERVED)[::-1])
    loaded = ((batch, messages.load(home.db, batch)) for batch in batches(ids))
    cases = cases_of(sorted(addresses.own(home.db)), (some[number] for batch, some in loaded for number in batch))
    is_enough = sum(case.answered for case in cases) >= FEWEST_ANSWERED
    return _Evidence(Examples.joined(parts) if parts else None, cases if is_enough else [])
