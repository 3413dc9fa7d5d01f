"""A year in the mailbox of a made-up landscape architect. The words are in `wording.toml`."""

import re
import textwrap
import tomllib
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from pathlib import Path
from random import Random
from typing import Any

from mailwren.demo.letters import Letter, create_folder, deliver, pdf_of
from mailwren.mail.message import Address

Table = dict[str, Any]

_SLOT = re.compile(r"\{(\w+)\}")
_DAYS = 365
# Whatever is newer than this still lies in the inbox.
_UNSORTED = timedelta(days=4)
_SUM = re.compile(r"EUR [\d,]+\.\d\d")


def write_demo_mailbox(root: Path, *, seed: int = 0, now: datetime) -> None:
    """Write a nested Maildir of about 700 messages, over the year up to `now`. Equal arguments give equal files."""
    wording = _wording()
    author = _Author(wording, Random(seed))
    now = now.replace(microsecond=0, tzinfo=now.tzinfo or UTC)
    streams: dict[str, Table] = wording["streams"]
    for folder in {"INBOX", "Sent", "Drafts", *(folder for stream in streams.values() for folder in stream["folders"])}:
        create_folder(root / folder)
    latest = {name: _write_history(root, author, stream, now) for name, stream in streams.items()}
    for position, entry in enumerate(wording["inbox"], 1):
        date = now - _UNSORTED * (position - author.random.random()) / len(wording["inbox"])
        stream = streams[entry["stream"]] | entry
        if "subject" in entry:
            letter = author.opening(stream | {"letters": [[entry["subject"], entry["text"]]]}, date)
        else:
            letter = author.answer(stream, latest[entry["stream"]], date, entry["text"])
        deliver(letter, root / "INBOX", entry.get("flags", ""))


def deliver_new_mail(root: Path, now: datetime) -> None:
    """Two messages from lists, a newsletter and a letter from the family."""
    wording = _wording()
    author = _Author(wording, Random(1))
    for stream in ("trees", "maps", "newsletters", "family"):
        deliver(author.opening(wording["streams"][stream], now), root / "INBOX", "")


def _paper(sender: Address, subject: str, text: str, number: str, date: datetime) -> bytes:
    """An invoice if the letter names a sum, and otherwise a title page."""
    if not (total := _SUM.search(text)):
        return pdf_of([subject, f"Prepared by {sender.name} for the file"])
    details = [f"Invoice number: {number}", f"Invoice date: {date:%d %B %Y}", f"Total: {total[0]}"]
    return pdf_of([sender.name, "Invoice", *details])


def _wording() -> Table:
    return tomllib.loads(files(__package__).joinpath("wording.toml").read_text(encoding="utf-8"))


def _write_history(root: Path, author: "_Author", stream: Table, now: datetime) -> Letter:
    """Write the threads of a stream, and return the last letter of the last one."""
    random, end = author.random, now - _UNSORTED
    spacing = timedelta(days=stream.get("days", _DAYS) - 7) / stream["threads"]
    for remaining in range(stream["threads"], 0, -1):
        day = end - timedelta(days=1) - spacing * (remaining - random.random())
        letter = author.opening(stream, day.replace(hour=random.randrange(7, 20), microsecond=0))
        folder = root / random.choices(list(stream["folders"]), list(stream["folders"].values()))[0]
        thread = [letter]
        while random.random() < stream.get("answered", 0):
            date = letter.date + timedelta(minutes=random.randrange(10, 900))
            if date >= end:
                break
            owner_answers = letter.delivered_to and random.random() < stream.get("owner_answers", 0.6)
            letter = author.own_answer(stream, letter, date) if owner_answers else author.answer(stream, letter, date)
            thread.append(letter)
        for message, answer in zip(thread, [*thread[1:], None], strict=True):
            flags = "RS" if answer and not answer.delivered_to else "S"
            deliver(message, folder if message.delivered_to else root / "Sent", flags)
    return letter


@dataclass(frozen=True)
class _Author:
    """Makes up letters from the wording."""

    wording: Table
    random: Random

    @property
    def owner(self) -> Address:
        return self._person("owner")

    def opening(self, stream: Table, date: datetime) -> Letter:
        sender, *others = map(self._person, self.random.sample(stream["people"], len(stream["people"])))
        slots = {"number": str(self.random.randrange(10_000, 100_000)), "sender": sender.name}
        subject, text = (self._filled(template, slots) for template in self.random.choice(stream["letters"]))
        list_address, number = stream.get("list", ""), slots["number"]
        attached = self.random.random() < stream.get("attached", 0)
        return Letter(
            message_id=self._message_id(sender),
            date=date.replace(microsecond=0),
            sender=sender,
            to=(Address(list_address) if list_address else self.owner,),
            cc=tuple(others[: self.random.randrange(stream.get("copied", 0) + 1)]),
            subject=f"[{list_address.partition('@')[0]}] {subject}" if list_address else subject,
            text=self._framed(stream, sender, [text, *self._remarks(stream, 2)]),
            list_address=list_address,
            delivered_to=self.owner.address,
            html=stream.get("html", False),
            attachment=(f"{number}.pdf", _paper(sender, subject, text, number, date)) if attached else None,
        )

    def answer(self, stream: Table, parent: Letter, date: datetime, text: str = "") -> Letter:
        people = [self._person(key) for key in stream["people"]]
        if not parent.list_address:
            people = [person for person in (parent.sender, *parent.to, *parent.cc) if person != self.owner]
        sender = self.random.choice([person for person in people if person != parent.sender] or people)
        paragraphs = [text] if text else [self._phrase(stream, "answers"), *self._remarks(stream, 1)]
        return self._reply(stream, parent, date, sender, self.owner, paragraphs)

    def own_answer(self, stream: Table, parent: Letter, date: datetime) -> Letter:
        return self._reply(stream, parent, date, self.owner, parent.sender, [self._phrase(stream, "answers")])

    def _reply(
        self, stream: Table, parent: Letter, date: datetime, sender: Address, to: Address, paragraphs: list[str]
    ) -> Letter:
        others = (person for person in (parent.sender, *parent.cc) if person not in (sender, to))
        return replace(
            parent,
            message_id=self._message_id(sender),
            date=date.replace(microsecond=0),
            sender=sender,
            to=parent.to if parent.list_address else (to,),
            cc=() if parent.list_address else tuple(others),
            subject=parent.reply_subject,
            text=f"{self._framed(stream, sender, paragraphs)}\n\n{parent.quoted}",
            references=parent.thread,
            delivered_to="" if sender == self.owner else self.owner.address,
            attachment=None,
        )

    def _person(self, key: str) -> Address:
        name, address = self.wording["people"][key]
        return Address(address, name)

    def _message_id(self, sender: Address) -> str:
        return f"{self.random.getrandbits(64):016x}@{sender.domain}"

    def _phrase(self, stream: Table, kind: str) -> str:
        return self._filled(self.random.choice(self.wording["voices"][stream["voice"]][kind]), {})

    def _remarks(self, stream: Table, most: int) -> list[str]:
        remarks = stream.get("remarks", [])
        chosen = self.random.sample(remarks, min(len(remarks), self.random.randint(0, most)))
        return [self._filled(remark, {}) for remark in chosen]

    def _framed(self, stream: Table, sender: Address, paragraphs: list[str]) -> str:
        name = sender.name if stream["voice"] == "company" else sender.name.split()[0]
        wrapped = [textwrap.fill(paragraph, 72) for paragraph in paragraphs]
        return "\n\n".join([*wrapped, f"{self._phrase(stream, 'closings')}\n{name}"])

    def _filled(self, template: str, slots: dict[str, str]) -> str:
        """Fill each slot, the same way wherever `slots` is used again."""

        def value(slot: re.Match[str]) -> str:
            if slot[1] not in slots:
                slots[slot[1]] = self.random.choice(self.wording["slots"][slot[1]])
            return slots[slot[1]]

        return _SLOT.sub(value, template)
