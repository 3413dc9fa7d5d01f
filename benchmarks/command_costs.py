"""Runs the series of `command_tables.py`, and finds what their placeholders stand for."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import command_tables
from generate import generate
from processes import Cost, cost_of

from mailwren.assistant.home import Home
from mailwren.cli.classify import STAYS_IN_INBOX
from mailwren.demo.business import deliver_business_mail
from mailwren.demo.diary import PROPOSAL, write_diary
from mailwren.demo.letters import create_folder
from mailwren.demo.spam import deliver_spam
from mailwren.store import accounts

_WIDTH = 56
_FILES = {
    "letter": "From: ada@example.net\nTo: owner@example.org\nSubject: Keys\n\nCould you return the cellar keys?\n",
    "sieve": 'require "fileinto";\nif address :is "from" "ada@example.net" { fileinto "Ada"; }\n',
    "form": "Dear {first name},\n\nThank you.\n",
    "template": "template: rooms\nslots: room\nsearch: room\n",
}
Ask = Callable[..., Any]
_LOOKUPS: dict[str, Callable[[Ask], object]] = {
    "arrived": lambda ask: ask("search", "in:inbox", "--sort", "date")[0]["id"],
    "meeting": lambda ask: ask("search", f'"{PROPOSAL}"')[0]["id"],
    "bill": lambda ask: ask("search", "RE-7730")[0]["id"],
    "run": lambda ask: next(one["id"] for one in ask("log") if not one["undoes"] and not one["undone"]),
    "finding": lambda ask: ask("topics", "upkeep")[0]["id"],
    "line": lambda ask: ask("rules")[-1]["line"],
    "todo": lambda ask: (ask("todo", "--closed") or ask("todo"))[0]["id"],
    "invoice": lambda ask: (ask("records", "invoice", "--dismissed") or ask("records", "invoice"))[0]["id"],
    "trip": lambda ask: ask("records", "trip")[0]["id"],
    "other_trip": lambda ask: ask("records", "trip")[1]["id"],
    "booking": lambda ask: ask("records", "trip")[0]["messages"][-1],
    "question": lambda ask: ask("records", "questions")[0]["id"],
}


class _Names(dict[str, str]):
    """What is not given is looked up, off the clock, each time it is needed."""

    def __init__(self, home: Path, scratch: Path, given: dict[str, str]) -> None:
        super().__init__(given, scratch=str(scratch))
        self.home = home
        for name, text in _FILES.items():
            (scratch / f"given.{name}").write_text(text)
            self[name] = str(scratch / f"given.{name}")

    def ask(self, *arguments: str) -> Any:
        environment = os.environ | {"MAILWREN_HOME": str(self.home)}
        return json.loads(subprocess.check_output(["mailwren", *arguments, "--json"], env=environment))

    def __missing__(self, name: str) -> str:
        return str(_LOOKUPS[name](self.ask))


def steps(series: str) -> list[str]:
    return [step.strip() for step in series.split(";")]


def _costs(step: str, names: _Names, times: int) -> list[Cost]:
    line, _, file = step.partition(" < ")
    command = ["mailwren", *(word.format_map(names) for word in shlex.split(line))]
    given = Path(file.format_map(names)).read_bytes() if file else b""
    fine = (0, STAYS_IN_INBOX) if command[1] == "classify" else (0,)
    return [cost_of(command, home=names.home, given=given, fine=fine) for _ in range(times)]


def _run(every: Sequence[str], names: _Names, only: str, times: int = 1) -> None:
    """A step that fails is named, so that one fault does not cost a long run's other figures."""
    print(f"{'seconds':{_WIDTH}}   clock     CPU      MB{'   again     CPU' * (times - 1)}")
    for step in (step for series in every if re.search(only, series) for step in steps(series)):
        try:
            first, *again = _costs(step, names, times)
            figures = f"{first.seconds:8.2f}{first.processor:8.2f}{first.megabytes:8.0f}"
            figures += "".join(f"{one.seconds:8.2f}{one.processor:8.2f}" for one in again)
        except (IndexError, StopIteration):
            figures = "   this mail has nothing for it to work on"
        except SystemExit:
            figures = "   FAILED"
        print(f"{step:{_WIDTH}}{figures}", flush=True)


def reading(folder: Path, given: dict[str, str], only: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        _run(steps(command_tables.READING), _Names(folder, Path(scratch), given), only, times=2)


def changing(folder: Path, given: dict[str, str], only: str) -> None:
    """The copy also gets the demo's invoices, bookings and spam, and a folder that is half of another."""
    os.environ["VISUAL"] = "touch"
    with _copy(folder, given) as (names, mail):
        now = datetime.now(UTC)
        deliver_spam(mail, now)
        deliver_business_mail(mail, now)
        write_diary(mail, Path(names["scratch"], "diary"), now)
        create_folder(mail / "Twin")
        for path in sorted((mail / names["folder"] / "cur").iterdir())[::2]:
            path.rename(mail / "Twin" / "cur" / path.name)
        names.ask("sync")
        names |= {"rule": f"from {names['sender']} -> {names['folder']}", "query": "invoice_gross(I, G)"}
        with _left_as_found(mail):
            _run([*command_tables.MOVING, *command_tables.CHANGING], names, only)


def long(folder: Path, given: dict[str, str], only: str) -> None:
    with _copy(folder, given) as (names, mail), _left_as_found(mail):
        generate(mail.with_name("colleague"), 1000, 10, seed=1)  # `org fit` needs two mailboxes
        names.ask("sync")
        _run(command_tables.LONG, names, only)


@contextmanager
def _copy(folder: Path, given: dict[str, str]) -> Iterator[tuple[_Names, Path]]:
    with Home(folder) as home:
        every = accounts.every(home.db)
    if [one.kind for one in every] != ["maildir"]:
        raise SystemExit("This needs a home with one account, a Maildir, so that it can work on a copy.")
    [account] = every
    with tempfile.TemporaryDirectory(prefix="interfaces-", dir=folder.parent) as made:
        scratch = Path(made).resolve()
        mail = shutil.copytree(account.address, scratch / "people" / account.name)
        with Home(shutil.copytree(folder, scratch / "home")) as home:
            accounts.set_address(home.db, account.id, str(mail))
        os.sync()  # or the first commands would wait for the copy to reach the disk
        names = _Names(home.folder, scratch, given | {"account": account.name, "people": str(mail.parent)})
        topics = sorted(
            (one["messages"], one["name"]) for one in names.ask("folders", "--all") if one["role"] == "topic"
        )
        names["folder"] = topics[len(topics) * 3 // 4][1]
        yield names, mail


@contextmanager
def _left_as_found(mail: Path) -> Iterator[None]:
    def places() -> set[str]:
        files = (path for one in ("cur", "new") for path in mail.rglob(f"{one}/*"))
        return {f"{path.parent.parent}/{path.name.partition(':')[0]}" for path in files}

    before = places()
    yield
    if missing := before - places():
        raise SystemExit(f"{len(missing):,} messages of the copy are not back where they were.")
    print("Every message of the copy is back where it was.")
