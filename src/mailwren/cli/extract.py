"""`extract`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mailwren.cli.output import say, say_json, say_notes, say_table, shorten
from mailwren.cli.session import all_option, json_option, located, opened

if TYPE_CHECKING:
    from mailwren.extraction.frames import Frame, Value

_MOST_ENTITIES = 25
_LIKELY = 0.7


@click.command()
@click.argument("message", metavar="ID|FILE")
@all_option
@json_option
def extract(message: str, everything: bool, as_json: bool) -> None:
    """Read the invoice, order, parcel, trip, meeting or contact in a message or a file."""
    from mailwren.assistant.extract import extract_file, extract_message

    if message.isdecimal():
        with opened() as home:
            found = extract_message(home, message)
    else:
        with located():  # for the wording of failures
            found = extract_file(Path(message).expanduser())
    if as_json:
        say_json(found)
        return
    if found.subject:
        say(shorten(found.subject, 100), bold=True)
        say()
    for frame in found.frames:
        _say_frame(frame, found.notes)
    if not found.frames:
        say("It holds no invoice, order, parcel, trip, meeting or contact.")
    say_notes(found.notes)
    if found.entities:
        if found.notes or not found.frames:
            say()
        _say_entities(found.entities, None if everything else _MOST_ENTITIES)


def _say_frame(frame: "Frame", said_later: list[str]) -> None:
    from mailwren.extraction.frames import TEMPLATES

    slots = TEMPLATES[frame.template]
    rows = [
        (slot, shorten(_in_words(one, slots[slot].type), 100), one.source, _trust(one))
        for slot, values in frame.slots.items()
        for one in values
    ]
    say_table([frame.template.capitalize(), "", "From", "Trust"], rows)
    say_notes(note for note in frame.notes if note not in said_later)
    say()


def _in_words(value: "Value", kind: str) -> str:
    from mailwren.extraction.records.showing import written

    zone = str(value.value)[len("2027-03-04T09:30:00") :] if kind == "time" else ""
    return f"{written(value.value, kind)} {zone}".rstrip()


def _trust(value: "Value") -> str:
    if value.flag:
        return f"check: {value.flag}"
    return "sure" if value.is_sure else "likely" if value.confidence >= _LIKELY else "a guess"


def _say_entities(entities: list[dict[str, Any]], most: int | None) -> None:
    distinct = list({(one["kind"], one["value"]): one for one in entities}.values())
    rows = [
        (one["kind"].replace("_", " "), shorten(one["value"], 55), shorten(one["text"], 40), one["flag"])
        for one in distinct[:most]
    ]
    say_table(["Mentions", "", "Written as", ""], rows)
    if len(rows) < len(distinct):
        say(f"And {len(distinct) - len(rows)} more. Add --all to see them.")
