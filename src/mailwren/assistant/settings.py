"""The settings file: commented TOML that people edit by hand."""

import difflib
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from mailwren.assistant.own_files import read_typed
from mailwren.errors import MailwrenError

SPAM_METHODS = ("svm", "multinomial", "bernoulli", "poisson")
"""As `mailwren.spam.METHODS`, which is too heavy to import for every command."""
FILING_METHODS = (
    *("evidence", "mailcat", "svm", "bayes", "unigram", "winnow"),
    *("tree", "rules", "knn", "megadocument", "neural", "genetic"),
)
"""Likewise, as `mailwren.filing.methods.METHODS`."""
TEMPLATE = """\
# mailwren's settings. Each line shows its default; remove the leading "#" to change it.

# `mailwren file` moves a message only when it is at least this sure, from 0 to 1.
# min_probability = 0.9

# Mail that you read and then leave in the inbox for this many days counts as never filed.
# unfiled_after_days = 30

# How folders are ranked. `mailwren replay --compare` tries every method on your own mail.
# method = "evidence"

# How the spam filter learns: "svm", or naive Bayes as "multinomial", "bernoulli" or "poisson".
# spam_method = "svm"

# How many rows a listing shows without --all.
# rows = 20

# `mailwren watch` looks at every folder this often, in seconds, even if nothing has announced a change.
# poll_seconds = 300

# Automatic filing pauses when it would move this many times the mail of a usual day.
# burst_factor = 5

# The hour of the day, from 0 to 23, from which the daily digest is put in the inbox.
# digest_hour = 7

# Mail with attachments is fetched from a server a second time, to read them. That stops for the day once this
# many megabytes have come from the server, new mail included; 0 leaves such attachments unread.
# daily_download_mb = 1000

# Your calendars and contacts: .ics and .vcf files, or folders of them. They are only read.
# Write paths in single quotes, as ['~/calendars', '~/work.ics'].
# calendars = []
# contacts = []

# The folder with your organisation's general models, from `mailwren org fit`, in place of those that ship.
# general_models = []

# How many extra processes read mail during a large sync; 0 uses none. Default: up to 4, by processor.
# workers = 2
"""


@dataclass(frozen=True)
class Settings:
    min_probability: float = 0.9
    unfiled_after_days: int = 30
    rows: int = 20
    poll_seconds: int = 300
    burst_factor: float = 5
    digest_hour: int = 7
    daily_download_mb: int = 1000
    workers: int | None = None
    method: str = FILING_METHODS[0]
    spam_method: str = SPAM_METHODS[0]
    calendars: tuple[str, ...] = ()
    contacts: tuple[str, ...] = ()
    general_models: tuple[str, ...] = ()


class Allowed(NamedTuple):
    kind: type
    lowest: float
    highest: float
    label: str
    hint: str
    choices: tuple[str, ...] = ()

    def takes(self, value: Any) -> bool:
        if self.choices:
            return self.read(value) in self.choices
        if self.kind is tuple:
            paths = self.read(value)
            return isinstance(paths, tuple) and all(
                type(one) is str and one.strip() and "\0" not in one for one in paths
            )
        return type(value) in (int, self.kind) and self.lowest <= value <= self.highest

    def read(self, value: Any) -> Any:
        """One path may stand for a list of them, and a choice may be in any letter case."""
        if self.choices and isinstance(value, str):
            return value.strip().lower()
        if self.kind is tuple and isinstance(value, str | list):
            return (value,) if isinstance(value, str) else tuple(value)
        return value

    @property
    def wanted(self) -> str:
        if self.kind is tuple:
            return "a list of paths, as ['~/one', '~/two']"
        if self.choices:
            return "one of " + ", ".join(f'"{choice}"' for choice in self.choices)
        return f"{'a number' if self.kind is float else 'a whole number'} from {self.lowest} to {self.highest}"


ALLOWED = {
    "min_probability": Allowed(
        float, 0, 1, "Certainty for filing in bulk", "From 0 to 1. Mail with a less sure folder is left alone."
    ),
    "unfiled_after_days": Allowed(
        int, 1, 36_500, "Days until mail counts as never filed", "For mail that you read and then leave in the inbox."
    ),
    "burst_factor": Allowed(
        float, 1, 1_000_000, "Pause at a burst", "Automatic filing pauses at this many times the mail of a usual day."
    ),
    "digest_hour": Allowed(int, 0, 23, "Hour of the daily digest", "From 0 to 23. It arrives from this hour on."),
    "poll_seconds": Allowed(
        int, 1, 86_400, "Seconds between full checks", "Every folder is looked at this often, even if all is quiet."
    ),
    "daily_download_mb": Allowed(
        int, 0, 10_000_000, "Megabytes a day from a server", "Past this, attachments wait a day. 0 leaves them unread."
    ),
    "workers": Allowed(int, 0, 60, "Extra processes for a large sync", "Left empty, it is up to 4, by processor."),
    "method": Allowed(
        str, 0, 0, "How folders are ranked", "The first measures best. A change learns your mail again.", FILING_METHODS
    ),
    "spam_method": Allowed(
        str, 0, 0, "How the spam filter learns", "The first measures best. A change starts it afresh.", SPAM_METHODS
    ),
    "calendars": Allowed(tuple, 0, 0, "Calendars", "Each is an .ics file or a folder of them."),
    "contacts": Allowed(tuple, 0, 0, "Contacts", "Each is a .vcf file or a folder of them."),
    "general_models": Allowed(tuple, 0, 0, "General models", "Each is a folder that `mailwren org fit` wrote."),
    "rows": Allowed(int, 1, 1_000_000, "Rows in a command's listing", "It does not change these pages."),
}


def setting_name(key: str) -> str:
    return re.sub(r"[- ]", "_", key.lower())


def read_settings(path: Path) -> Settings:
    try:
        typed = tomllib.loads(read_typed(path))
    except FileNotFoundError:
        return Settings()
    except tomllib.TOMLDecodeError as error:
        raise MailwrenError(f"The settings file {path} has a mistake: {error}", "Correct that line") from None
    values: dict[str, Any] = {}
    for key, value in typed.items():
        name = setting_name(key)
        if name not in ALLOWED:
            close = difflib.get_close_matches(name, ALLOWED, 1)
            remedy = f"Write {close[0]} if you meant that" if close else f"The settings are {', '.join(ALLOWED)}"
            raise MailwrenError(f'The settings file {path} has an unknown setting "{key}"', remedy)
        if name in values:
            raise MailwrenError(f"The settings file {path} sets {name} twice", "Remove one of the lines")
        values[name] = _checked(path, name, value)
    return Settings(**values)


def _checked(path: Path, name: str, value: Any) -> Any:
    if not ALLOWED[name].takes(value):
        remedy = f"Write {ALLOWED[name].wanted}" + ", without quotes" * (ALLOWED[name].kind in (int, float))
        raise MailwrenError(f"The settings file {path} sets {name} to {value!r}", remedy)
    return ALLOWED[name].read(value)
