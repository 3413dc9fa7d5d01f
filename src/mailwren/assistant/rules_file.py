"""The rule file as text. A change replaces it at one stroke, and leaves every other line as it was typed."""

import codecs
import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from mailwren.assistant.own_files import replace_file
from mailwren.errors import MailwrenError

if TYPE_CHECKING:
    from mailwren.assistant.home import Home

RULES_NAME = "rules.txt"
EXAMPLE = """\
# Your rules, one on each line. A line that starts with # is a comment.
# Of the rules that name a place, the first that matches decides. Some examples:
#
#   from anna@example.org -> Family
#   from shop.example and subject (invoice or receipt) -> Bills
#   subject newsletter -> Reading, 80%
#   from boss@example.org -> keep, priority high, notify
#   from bank.example and has attachment -> set type invoice
#
# `mailwren rules test` shows what they would have done to your mail so far.

"""
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_LINE_END = re.compile(r"\r\n|\r|\n")


@dataclass(frozen=True)
class RuleText:
    text: str
    """Bytes that cannot be decoded are in it as lone surrogates, so that they are written back as they were."""
    mark: bytes = b""

    @classmethod
    def of(cls, raw: bytes) -> "RuleText":
        mark = next(filter(raw.startswith, _MARKS), b"")
        encoding = _MARKS.get(mark, "utf-8")
        return cls(raw[len(mark) :].decode(encoding, "surrogateescape" if encoding == "utf-8" else "replace"), mark)

    @property
    def raw(self) -> bytes:
        return self.mark + self.text.encode(_MARKS.get(self.mark, "utf-8"), "surrogateescape")

    @property
    def readable(self) -> str:
        return self.text.encode(errors="surrogateescape").decode(errors="replace")

    @property
    def version(self) -> str:
        return hashlib.sha256(self.raw).hexdigest()[:16]

    @property
    def line_end(self) -> str:
        return found[0] if (found := _LINE_END.search(self.text)) else "\n"

    @property
    def lines(self) -> list[str]:
        """With their ends."""
        return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", self.text)

    @property
    def is_blank(self) -> bool:
        return all(line.lstrip()[:1] in ("", "#") for line in self.lines)

    def in_own_style(self, text: str) -> str:
        return _LINE_END.sub(self.line_end, text)


def rules_path(home: "Home") -> Path:
    return home.settings_path.with_name(RULES_NAME)


def read_rule_text(home: "Home") -> RuleText:
    """A file that is not there yet reads as the commented example."""
    path = rules_path(home)
    try:
        return RuleText.of(path.read_bytes())
    except FileNotFoundError:
        return RuleText(EXAMPLE)
    except OSError as error:
        raise MailwrenError(f"The rule file {path} cannot be read: {error.strerror}") from None


def change_rule_text(home: "Home", change: Callable[[RuleText], str], version: str | None = None) -> None:
    """With the `version` that the owner was looking at, a change that was made since is not overwritten."""
    with home.rules_lock():
        old = read_rule_text(home)
        if version not in (None, old.version):
            raise MailwrenError(
                "The rule file was changed meanwhile, so nothing was saved",
                "Copy what you typed, and load the page again",
            )
        new = RuleText(change(old), old.mark)
        if new != old or not rules_path(home).exists():
            replace_file(rules_path(home), new.raw)


def created_rules_path(home: "Home") -> Path:
    if not rules_path(home).exists():
        change_rule_text(home, lambda old: old.text)
    return rules_path(home)
