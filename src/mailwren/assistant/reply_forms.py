"""The owner's answer forms: a text file each, in the folder `forms` of the home."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from mailwren.assistant.home import Home
from mailwren.assistant.own_files import replace_file
from mailwren.documents.kinds import plain_text
from mailwren.errors import MailwrenError
from mailwren.extraction.drafting.forms import Blank, read_form

MOST_CHARACTERS = 20_000
_NAME = re.compile(r"\w[\w -]{0,59}")


@dataclass(frozen=True)
class FormRow:
    name: str
    path: str
    text: str
    when: list[str]
    placeholders: list[str]
    problem: str = ""


def forms_folder(home: Home) -> Path:
    return home.folder / "forms"


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold().removesuffix(".txt")


def _row(path: Path) -> FormRow:
    text = ""
    try:
        text = plain_text(path.read_bytes())
        form = read_form(text)
    except (MailwrenError, OSError) as error:
        return FormRow(path.stem, str(path), text, [], [], str(error))
    labels = dict.fromkeys(one.label for one in form.wording if isinstance(one, Blank))
    return FormRow(path.stem, str(path), text, form.when, list(labels))


def forms(home: Home) -> list[FormRow]:
    return [_row(path) for path in sorted(forms_folder(home).glob("[!.]*.[tT][xX][tT]"))]


def form_named(home: Home, name: str) -> FormRow:
    every = forms(home)
    for one in every:
        if _key(one.name) == _key(name):
            return one
    remedy = f"Choose from {', '.join(one.name for one in every)}" if every else "Add one first"
    raise MailwrenError(f'There is no answer form "{name}"', remedy)


def save_form(home: Home, name: str, text: str, *, replace: bool = False) -> FormRow:
    name = unicodedata.normalize("NFC", name).strip()
    same = [Path(one.path) for one in forms(home) if _key(one.name) == _key(name)]
    if same and not replace:
        raise MailwrenError(f'There is a form "{name}" already', "Choose another name, or replace that one")
    if not same and not _NAME.fullmatch(name):
        raise MailwrenError(f'"{name}" cannot name a form', "Use up to 60 letters, digits, spaces and dashes")
    if len(text) > MOST_CHARACTERS:
        raise MailwrenError("The form is too long", f"Keep it within {MOST_CHARACTERS:,} characters")
    read_form(text)
    path = same[0] if same else forms_folder(home) / f"{name}.txt"
    replace_file(path, "".join(f"{line}\n" for line in text.strip().splitlines()).encode())
    return _row(path)


def remove_form(home: Home, name: str) -> FormRow:
    found = form_named(home, name)
    Path(found.path).unlink()
    return found
