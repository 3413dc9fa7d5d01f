"""Changing the settings file line by line, so that its comments stay and a mistyped one can be put right."""

import json
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from mailwren.assistant.own_files import replace_file, typed_text
from mailwren.assistant.settings import ALLOWED, TEMPLATE, Settings, read_settings, setting_name
from mailwren.errors import MailwrenError


def settings_problem(path: Path) -> str | None:
    try:
        read_settings(path)
    except MailwrenError as error:
        return f"{error.cause}."
    return None


def sound_settings(path: Path) -> Settings:
    """What the lines without a mistake say."""
    return Settings(**dict(filter(None, map(_setting_in, reversed(_lines(path))))))


def save_settings(path: Path, values: Mapping[str, float | str | tuple[str, ...] | None]) -> None:
    """None stands for the default, and what is not named stays. A line that cannot stand becomes a comment."""
    for name, value in values.items():
        if name not in ALLOWED:
            raise MailwrenError(f'There is no setting "{name}"')
        if value is not None and not ALLOWED[name].takes(value):
            raise MailwrenError(f'"{ALLOWED[name].label}" must be {ALLOWED[name].wanted}')
    lines, seen = [], set()
    for line in _lines(path):
        name, old = _setting_in(line) or ("", None)
        value = values.get(name, old)
        if value is not None and name not in seen:
            seen.add(name)
            line = line if value == old else _with_value(line, value)
        elif not re.match(r"[ \t]*(#|$)", line):
            line = re.sub(r"(?m)^", "# ", line)
        lines.append(line)
    for name, value in values.items():
        if name not in seen and value not in (None, getattr(Settings(), name)):
            examples = (place + 1 for place, line in enumerate(lines) if re.match(rf"#\s*{name}\s*=", line))
            lines.insert(next(examples, len(lines)), f"{name} = {_written(value)}")
    replace_file(path, "".join(f"{line}\n" for line in lines).encode())


def _written(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _with_value(line: str, value: object) -> str:
    old = r"(?s:.+)" if isinstance(value, tuple) else r"[^\s#]+"
    return re.sub(rf"(=\s*){old}", lambda found: found[1] + _written(value), line, count=1)


def _lines(path: Path) -> list[str]:
    """A list that runs over several lines counts as one."""
    try:
        raw = path.read_bytes()
    except FileNotFoundError:
        return TEMPLATE.splitlines()
    text = re.sub(r"\r\n?", "\n", typed_text(raw, "replace"))
    # TOML allows no control character, not even in a comment.
    lines = re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", "", text).removesuffix("\n").split("\n")
    for start, line in enumerate(lines):
        if re.match(r"[^#=]+=\s*\[", line):
            ends = (end for end in range(start + 1, len(lines) + 1) if _setting_in("\n".join(lines[start:end])))
            end = next(ends, start + 1)
            lines[start:end] = ["\n".join(lines[start:end])]
    return lines


def _setting_in(line: str) -> tuple[str, Any] | None:
    with suppress(tomllib.TOMLDecodeError):
        for key, value in tomllib.loads(line).items():
            if (name := setting_name(key)) in ALLOWED and ALLOWED[name].takes(value):
                return name, ALLOWED[name].read(value)
    return None
