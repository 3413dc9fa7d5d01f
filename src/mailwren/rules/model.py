"""Rules as values.

A `Test` is a field, an operator and a value:

| field | operators | value |
| --- | --- | --- |
| `from` `to` `cc` `recipient` (To or Cc) `delivered-to` | `domain`, and those of text | an address without its name |
| `from-name` `to-name` `cc-name` `list` `subject` `body` `filename` | those of text | text |
| `attachment` `bulk` | `is` | none |
| `size` | `over` `under` (both strict) | bytes, as an int |
| `date` | `before` `after` (both strict) `is` | a `date`, in the time zone of the message |
| `weekday` | `is` | one of `WEEKDAYS` |
| `priority` `importance` | `is` | one of `LEVELS` |
| `facet` | `is` | `"type:invoice"` |
| `derived` | `is` | the name of a predicate that the file's Datalog clauses define |

The operators of text are `words` (whole words in a row), `contains`, `is`, `starts`, `ends` and `matches` (`*` and `?`
as in Sieve). `domain` takes in subdomains. A field with several values passes if any of them does.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

from mailwren.errors import MailwrenError

ADDRESS_FIELDS = ("from", "to", "cc", "recipient", "delivered-to")
TEXT_FIELDS = ("from-name", "to-name", "cc-name", "list", "subject", "body", "filename")
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
LEVELS = ("low", "normal", "high")
BUILT_IN_FACETS = ("type", "act", "tone", "scope")

Case = Literal["any", "ascii", "exact"]


class RuleError(MailwrenError):
    """A mistake in the rule file. `line` and `column` count from 1; `problem` is the cause without them."""

    def __init__(self, problem: str, hint: str, line: int, column: int) -> None:
        super().__init__(f"Line {line}, column {column}: {problem}", hint)
        self.problem = problem
        self.hint = hint
        self.line = line
        self.column = column


@dataclass(frozen=True, slots=True)
class Test:
    __test__ = False  # Keeps pytest from collecting it.

    field: str
    operator: str = "is"
    value: str | int | date = ""
    case: Case = "any"
    """Whose case is ignored: that of every letter, of A to Z alone (as in Sieve), or of none.

    `words`, `domain` and addresses always ignore it."""


@dataclass(frozen=True, slots=True)
class And:
    parts: tuple["Condition", ...]


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple["Condition", ...]


@dataclass(frozen=True, slots=True)
class Not:
    part: "Condition"


Condition = Test | And | Or | Not
ALWAYS = And(())
NEVER = Or(())


def all_of(*parts: Condition) -> Condition:
    return parts[0] if len(parts) == 1 else And(parts)


def any_of(*parts: Condition) -> Condition:
    return parts[0] if len(parts) == 1 else Or(parts)


def tests_in(condition: Condition) -> Iterator[Test]:
    if isinstance(condition, Test):
        yield condition
    else:
        for part in (condition.part,) if isinstance(condition, Not) else condition.parts:
            yield from tests_in(part)


def requires(condition: Condition, fields: Collection[str]) -> bool:
    """Whether it can hold only if a test of one of these fields does."""
    if isinstance(condition, Test | Not):
        return isinstance(condition, Test) and condition.field in fields
    return (any if isinstance(condition, And) else all)(requires(part, fields) for part in condition.parts)


def derived_in(condition: Condition) -> set[str]:
    return {str(test.value) for test in tests_in(condition) if test.field == "derived"}


def facet_key(typed: str) -> str:
    """
    >>> facet_key("Press Release")
    'press-release'
    """
    return re.sub(r"[\s_-]+", "-", typed.strip().casefold())


@dataclass(frozen=True, slots=True)
class Actions:
    folder: str | None = None
    keep: bool = False
    """Keep it in the inbox. Never together with a folder."""
    facets: tuple[tuple[str, str], ...] = ()
    """Pairs of facet and value."""
    priority: str | None = None
    notify: bool = False

    @property
    def places(self) -> bool:
        return self.folder is not None or self.keep


@dataclass(frozen=True, slots=True)
class Rule:
    """Of the certain rules that match, the first that files or keeps decides where the message goes.

    Later ones still set facets, set a priority and notify, unless this one has `stop`.
    """

    condition: Condition
    actions: Actions
    weight: float = 1.0
    """Below 1 the rule is uncertain, and its only action is a folder."""
    stop: bool = False
    """No later rule applies to a message that this one matches."""
    line: int = field(default=0, compare=False)
    """Its first line in the file, from 1; 0 for a rule that is in no file."""
    last_line: int = field(default=0, compare=False)
    comment: str = field(default="", compare=False)
    """What follows `#` at its end."""
    clause: str = ""
    """For a Datalog clause about `folder`, its text. Its condition is then a `derived` test."""

    @property
    def certain(self) -> bool:
        return self.weight == 1


class Context(NamedTuple):
    """What other parts of mailwren have found out about a message."""

    facets: Mapping[str, str | Sequence[str]] = {}
    """For each facet its value or values, as in `{"type": "invoice", "act": ["request"]}`."""
    priority: str | None = None
    importance: str | None = None


class Needs(NamedTuple):
    """Which parts of a `Context` the rules read. `priority` covers importance."""

    facets: bool
    priority: bool


class WeightedFolder(NamedTuple):
    folder: str
    probability: float
    rules: tuple[Rule, ...]


@dataclass(frozen=True, slots=True)
class Decision:
    """What the rules say about one message. Where two set the same thing, the earlier one wins."""

    folder: str | None = None
    keep: bool = False
    rule: Rule | None = None
    """The certain rule that gave `folder` or `keep`."""
    weighted: tuple[WeightedFolder, ...] = ()
    """The likeliest first."""
    facets: tuple[tuple[str, str], ...] = ()
    priority: str | None = None
    notify: bool = False
    rules: tuple[Rule, ...] = ()
    """Every rule that matched, up to the first that stops."""
